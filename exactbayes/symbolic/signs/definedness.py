"""Proofs that a formula has a value, under the assumptions in force."""

from sympy import Basic, S, preorder_traversal

from exactbayes.errors import CannotTell, InputError
from exactbayes.symbolic import functions as nodes
from exactbayes.symbolic.signs.formula_signs import apply_equalities
from exactbayes.symbolic.signs.proved import possible_signs
from exactbayes.symbolic.signs.sign_sets import NONNEGATIVE, NONZERO, POSITIVE, Signs

DEFINED_EVERYWHERE = (nodes.Exp, nodes.Phi, nodes.Erf, nodes.Erfc, nodes.Atan, nodes.Floor, nodes.Ceiling)
_TOTAL = (nodes.Abs, nodes.Min, nodes.Max, *DEFINED_EVERYWHERE)


def has_value(expression: Basic, wherever: Basic = S.Zero) -> bool:
    """True only if the expression is proved to have a value at each point where `wherever` has one."""
    try:
        expression, wherever = apply_equalities(expression), apply_equalities(wherever)
        if expression.has(S.NaN, S.ComplexInfinity) or (
            expression.has(S.Infinity, -S.Infinity) and expression != wherever
        ):
            return False
        parts = set(preorder_traversal(expression)) - set(preorder_traversal(wherever))
        return all(_is_in_domain(part) for part in parts if part.args and part.free_symbols)
    except (CannotTell, InputError):
        return False


def _is_in_domain(part: Basic) -> bool:
    def has_sign(signs: Signs) -> bool:
        return possible_signs(part.args[0]) <= signs

    if part.is_Pow or isinstance(part, nodes.Power):
        exponent = part.args[1]
        if exponent.is_Integer:
            return exponent.p > 0 or has_sign(NONZERO)
        return has_sign(NONNEGATIVE if possible_signs(exponent) <= NONNEGATIVE else POSITIVE)
    if isinstance(part, nodes.Log | nodes.Gamma | nodes.LogGamma | nodes.Digamma):
        return has_sign(POSITIVE)
    if isinstance(part, nodes.Choose):
        return has_sign(NONNEGATIVE)
    return bool(part.is_Add or part.is_Mul) or isinstance(part, _TOTAL)
