"""Proofs that a formula is zero, or has a value, under the assumptions in force."""

from sympy import Basic, Expr, S, preorder_traversal

from exactbayes.errors import CannotTell, InputError
from exactbayes.symbolic import functions as nodes
from exactbayes.symbolic.algebra.normal_form import normal_factors
from exactbayes.symbolic.build import with_arguments
from exactbayes.symbolic.cases.branching import explored
from exactbayes.symbolic.conditions import Cases, Relation
from exactbayes.symbolic.nodes import Binder
from exactbayes.symbolic.signs.facts import (
    current_facts,
)
from exactbayes.symbolic.signs.formula_signs import solved
from exactbayes.symbolic.signs.proved import decide, is_positive, known_sign, possible_signs
from exactbayes.symbolic.signs.sign_sets import ANY, NONNEGATIVE, NONZERO, POSITIVE, ZERO, Signs

_CASES = 40
_PIECEWISE = (nodes.Abs, nodes.Min, nodes.Max, Cases)
DEFINED_EVERYWHERE = (nodes.Exp, nodes.Phi, nodes.Erf, nodes.Erfc, nodes.Atan, nodes.Floor, nodes.Ceiling)
_TOTAL = (nodes.Abs, nodes.Min, nodes.Max, *DEFINED_EVERYWHERE)


def is_zero(expression: Expr) -> bool:
    """True only if the expression is proved to be zero wherever it has a value."""
    try:
        if _cancels(expression):
            return True
        if not (expression.free_symbols and expression.has(*_PIECEWISE)):
            return False
        cases = explored(lambda: _cancels_in_case(expression), current_facts(), _CASES)
        return all(cancels for _, cancels in cases)
    except (CannotTell, InputError):
        return False


def _cancels(expression: Expr) -> bool:
    expression = solved(expression)
    if expression.has(S.NaN, S.ComplexInfinity):
        return False
    if not expression.free_symbols:
        return known_sign(expression) == 0
    constant, factors = normal_factors(expression)
    return constant == 0 or any(exponent > 0 and _is_zero_factor(factor) for factor, exponent in factors)


def _is_zero_factor(factor: Expr) -> bool:
    """An irreducible formula is zero only by an assumed equality, or by a relation among its roots or logarithms."""
    is_assumed = ZERO in current_facts().signs.values()
    is_special = factor.has(nodes.Phi, nodes.Atan, nodes.Exp) and factor.free_symbols
    return (is_assumed or not is_special) and known_sign(factor) == 0


class NoValue(Exception):
    """No row of a formula by cases applies."""


def _cancels_in_case(expression: Expr) -> bool:
    try:
        return _cancels(one_piece(expression))
    except NoValue:
        return True


def one_piece(expression: Basic) -> Expr:
    """The expression without absolute values, extremes and cases, for which it opens cases."""
    if isinstance(expression, Binder) or not expression.has(*_PIECEWISE):
        return expression
    if isinstance(expression, Cases):
        for formula, condition in expression.rows:
            if all(map(_is_met, condition)):
                return one_piece(formula)
        raise NoValue
    first, *others = arguments = [one_piece(argument) for argument in expression.args]
    if isinstance(expression, nodes.Abs):
        return first if is_positive(first) else -first
    if isinstance(expression, nodes.Min | nodes.Max):
        for other in others:
            first = other if is_positive(other - first) == isinstance(expression, nodes.Max) else first
        return first
    return with_arguments(expression, arguments)


def _is_met(relation: Relation) -> bool:
    allowed = relation.allowed_signs
    answer = decide(one_piece(relation.difference), (allowed, ANY - allowed))
    if answer is None:
        raise CannotTell("cannot tell which case applies")
    return answer == allowed


def has_value(expression: Basic, wherever: Basic = S.Zero) -> bool:
    """True only if the expression is proved to have a value at each point where `wherever` has one."""
    try:
        expression, wherever = solved(expression), solved(wherever)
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
