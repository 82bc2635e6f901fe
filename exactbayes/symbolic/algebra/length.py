"""How long a formula is to read. The length only chooses among equal expressions, so it never decides a value."""

from functools import lru_cache

from sympy import Basic, Expr, Mul, S

from exactbayes.symbolic.functions.piecewise import Abs
from exactbayes.symbolic.nodes import Node
from exactbayes.symbolic.rationals import bit_size

# What each part adds to the length. A rational also adds its bits.
_RATIONAL = 8
_SYMBOL = 32
_FUNCTION = 32
_ABSOLUTE_VALUE = 8
_FRACTION_IN_DENOMINATOR = 64


@lru_cache(maxsize=4096)
def length(expression: Basic) -> int:
    """About how much there is to read, where a symbol counts 32. It depends on no assumption.

    Minus signs add nothing, so that formulas which differ only in signs are simplified to the same shape.
    """
    if isinstance(expression, Expr) and expression.is_Rational:
        return _RATIONAL + bit_size(expression)
    if not expression.args:
        return _SYMBOL
    parts = [part for part in expression.args if expression.is_Add or part is not S.NegativeOne]
    return sum(map(length, parts)) + _length_of_operation(expression)


def shortest(*expressions: Expr) -> Expr:
    """The first of the expressions of least length."""
    return min(expressions, key=length)


def _length_of_operation(expression: Basic) -> int:
    """What the outermost operation adds to the length of its arguments."""
    if isinstance(expression, Node):
        return _ABSOLUTE_VALUE if isinstance(expression, Abs) else _FUNCTION
    if _is_denominator(expression) and expression.args[0].is_Add:
        fractions = [term for term in expression.args[0].args if any(map(_is_denominator, Mul.make_args(term)))]
        return _FRACTION_IN_DENOMINATOR * len(fractions)
    return 0


def _is_denominator(factor: Basic) -> bool:
    """Whether the factor is a power with a negative exponent."""
    return bool(factor.is_Pow and factor.args[1].p < 0)
