"""Limits on the exact arithmetic that is done while an expression is built.

flint, the arithmetic library, aborts the process on a number too large for memory. So a number such as 1000! or
2^(10^9) is held unevaluated, as a `Node`, until its exact form is asked for.
"""

from flint import fmpq, fmpz
from sympy import Expr

from exactbayes import limits
from exactbayes.errors import LimitError
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.nodes import Node
from exactbayes.symbolic.rationals import to_rational

EAGER_BITS = 2048  # larger rationals stay nodes until their exact form is asked for


def evaluated_if_small(node: Node) -> Expr:
    """The rational that the node stands for, if it has at most EAGER_BITS bits; otherwise the node."""
    bits = node.exact_size_bits()
    if bits is None or bits > EAGER_BITS:
        return node
    value = node.evaluate_exactly()
    return to_rational(value) if isinstance(value, fmpq) else value


def check_exponent(exponent: Expr) -> None:
    """Raise LimitError for a number that is too large to be an exponent."""
    if exponent.is_Rational:
        too_large = exponent.p.bit_length() - exponent.q.bit_length() > limits.EXPONENT_BITS
    else:
        too_large = not exponent.free_symbols and ball_at(exponent, 64).abs_lower() > fmpz(1) << limits.EXPONENT_BITS
    if too_large:
        raise LimitError(f"a power is too large: the limit on an exponent is 2^{limits.EXPONENT_BITS}")
