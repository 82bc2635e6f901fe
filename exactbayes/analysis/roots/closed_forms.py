"""The closed form of the one root that an equation is known to have."""

from collections.abc import Callable
from itertools import pairwise

from sympy import Add, Expr, Mul, S

from exactbayes.analysis.products import is_power, varies
from exactbayes.analysis.roots.formula_pieces import signed_pieces
from exactbayes.analysis.terms import X
from exactbayes.errors import CannotTell, InputError
from exactbayes.symbolic import functions as nodes
from exactbayes.symbolic.build import FUNCTIONS, divide, exp, log, phi_inverse, power, tan
from exactbayes.symbolic.nodes import Node, has_closed_form
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.signs.sign_factors import sign_factors
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.substitution import substitute

_INVERSES: dict[type, Callable[[Expr], Expr]] = {
    nodes.Exp: log,
    nodes.Log: exp,
    nodes.Phi: phi_inverse,
    nodes.Erf: FUNCTIONS["erfinv"],
    nodes.Erfc: FUNCTIONS["erfcinv"],
    nodes.Atan: tan,
}
_ELEMENTARY = (nodes.Exp, nodes.Log, nodes.Power)


def closed_root(body: Expr, variable: Expr, low: Expr, high: Expr) -> Expr | None:
    """A point between `low` and `high` at which the caller knows the body to change sign, if just one can be that.

    Since the point exists, a step need only follow from the equation. None if no closed form is found.
    """
    try:
        root = _root(tidy(substitute(body, {variable: X})), low, high)
    except (CannotTell, InputError):
        return None
    return None if root is None or not has_closed_form(root) else tidy(root)


def _root(body: Expr, low: Expr, high: Expr) -> Expr | None:
    left, right = _peeled(body, S.Zero)
    if left != X:  # Φ(a) - Φ(b) has the sign of a - b, for one
        factors = [factor for factor in sign_factors(left - right) if varies(factor) and not known_sign(factor)]
        if len(factors) == 1:
            left, right = _peeled(tidy(factors[0]), S.Zero)
    if left == X:
        return right
    if not all(isinstance(node, _ELEMENTARY) for node in left.atoms(Node) if varies(node)):
        return None
    pieces = signed_pieces(left - right, low, high)
    changes = [piece.low for (_, before), (piece, after) in pairwise(pieces) if before != after]
    return changes[0] if len(changes) == 1 else None


def _peeled(left: Expr, right: Expr) -> tuple[Expr, Expr]:
    """Undo the outer operations of left = right, for as long as X is in just one of their arguments."""
    while len(inner := list(filter(varies, left.args))) == 1:
        others = [argument for argument in left.args if not varies(argument)]
        if left.is_Add:
            right = right - Add(*others)
        elif left.is_Mul:
            right = divide(right, Mul(*others))
        elif type(left) in _INVERSES:
            right = _INVERSES[type(left)](right)
        elif is_power(left) and inner[0] == left.args[1]:
            right = divide(log(right), log(others[0]))
        elif is_power(left) and others[0] is S.NegativeOne:
            right = power(right, -1)
        elif is_power(left) and (not others[0].is_Integer or known_sign(inner[0]) == 1):
            right = power(right, 1 / others[0])
        elif isinstance(left, nodes.Max) and all(known_sign(right - other) == 1 for other in others):
            pass
        else:
            break
        left, right = inner[0], tidy(right)
    return left, right
