"""Proofs that a formula is zero, under the assumptions in force.

The formula must cancel as a polynomial. One that is *piecewise*, with absolute values, minima, maxima or cases in it,
may instead cancel on each of its pieces. To try them all, the proof *opens cases*: it assumes one outcome of each
comparison that picks a piece, and is run again for the other outcomes. The *open case* is what the current run assumes.
"""

from sympy import Expr, S

from exactbayes.errors import CannotTell, DomainError
from exactbayes.symbolic.build import with_arguments
from exactbayes.symbolic.cases.branching import explore_cases
from exactbayes.symbolic.conditions import Cases, Relation
from exactbayes.symbolic.functions.base import Function
from exactbayes.symbolic.functions.piecewise import Abs, Kinked
from exactbayes.symbolic.nodes import Binder, nodes_in
from exactbayes.symbolic.signs.facts import current_facts
from exactbayes.symbolic.signs.formula_signs import apply_equalities
from exactbayes.symbolic.signs.normal_form import normal_factors
from exactbayes.symbolic.signs.proved import decide, is_positive, known_sign
from exactbayes.symbolic.signs.sign_sets import ANY, ZERO

_MAX_CASES = 40
_PIECEWISE = (Kinked, Cases)


class NoValue(Exception):
    """Raised where none of the conditions of a formula by cases holds, so that it has no value."""


def is_zero(expression: Expr) -> bool:
    """True only if the expression is proved to be zero wherever it has a value."""
    try:
        if _cancels(expression):
            return True
        if not (expression.free_symbols and expression.has(*_PIECEWISE)):
            return False
        cases = explore_cases(lambda: _cancels_in_case(expression), current_facts(), _MAX_CASES)
        return all(cancels for _, cancels in cases)
    except (CannotTell, DomainError):  # the algebra is too long, or a part has no value in some case: nothing is proved
        return False


def _cancels(expression: Expr) -> bool:
    """Whether the expression cancels as a polynomial, or has a factor that is proved to be zero."""
    expression = apply_equalities(expression)
    if expression.has(S.NaN, S.ComplexInfinity):
        return False
    if not expression.free_symbols:
        return known_sign(expression) == 0
    constant, factors = normal_factors(expression)
    return constant == 0 or any(exponent > 0 and _is_zero_factor(factor) for factor, exponent in factors)


def _is_zero_factor(factor: Expr) -> bool:
    """Whether an irreducible formula is proved zero.

    That can only be by an assumed equality, or by a relation among its roots or logarithms. So without an assumed
    equality, no proof is tried for a formula in exp, Φ or another function with a finite limit at infinity.
    """
    has_equality = ZERO in current_facts().signs.values()
    has_exp_or_sigmoid = any(isinstance(node, Function) and node.levels_off for node in nodes_in(factor))
    is_transcendental = has_exp_or_sigmoid and factor.free_symbols
    return (has_equality or not is_transcendental) and known_sign(factor) == 0


def _cancels_in_case(expression: Expr) -> bool:
    """Whether the piece that applies in the open case cancels to 0. True also if no piece applies."""
    try:
        return _cancels(resolve_piecewise(expression))
    except NoValue:
        return True


def resolve_piecewise(expression: Expr) -> Expr:
    """The expression with each absolute value, min, max and formula by cases replaced by the piece that applies.

    It opens cases to tell which does. Raises NoValue where a formula by cases has none.
    """
    if isinstance(expression, Binder) or not expression.has(*_PIECEWISE):
        return expression
    if isinstance(expression, Cases):
        for formula, condition in expression.rows:
            if all(map(_is_met, condition)):
                return resolve_piecewise(formula)
        raise NoValue
    arguments = [resolve_piecewise(argument) for argument in expression.args]
    if isinstance(expression, Abs):
        return arguments[0] if is_positive(arguments[0]) else -arguments[0]
    if isinstance(expression, Kinked):
        return expression.piece(_side_of_kink, *arguments)
    return with_arguments(expression, arguments)


def _side_of_kink(formula: Expr) -> int:
    """-1 if the formula is negative, and otherwise 1: which side of a kink, such as a = b in min(a, b), applies.

    The pieces agree where the formula is 0, so that needs no case of its own.
    """
    return -1 if is_positive(-formula) else 1


def _is_met(relation: Relation) -> bool:
    """Whether the relation holds in the open case, which is narrowed until that is known."""
    allowed = relation.allowed_signs
    answer = decide(resolve_piecewise(relation.difference), (allowed, ANY - allowed))
    if answer is None:
        raise CannotTell("cannot tell which case applies")
    return answer == allowed
