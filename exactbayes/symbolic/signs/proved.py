"""Proved signs, of numbers and of formulas under the assumptions in force.

The sign of a formula is its sign wherever it has a value. The algebra behind the hard cases builds expressions, and so
asks for signs itself; it is imported when first needed.
"""

from sympy import Expr, S

from exactbayes.errors import CannotTell
from exactbayes.symbolic.balls import strict_sign
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.nodes import has_symbols
from exactbayes.symbolic.printing.forms import quoted
from exactbayes.symbolic.signs.facts import current_scope
from exactbayes.symbolic.signs.sign_sets import ANY, NEGATIVE, NONPOSITIVE, POSITIVE, ZERO, Signs, only


def ball_sign(number: Expr, bits: int) -> int | None:
    """-1 or 1, if one ball of this precision excludes zero."""
    return strict_sign(ball_at(number, bits))


def known_sign(expression: Expr) -> int | None:
    """-1, 0 or 1 if that can be proved; otherwise None. It never opens a case."""
    if expression.is_Rational:
        return int(expression.p > 0) - int(expression.p < 0)
    if has_symbols(expression):
        return only(possible_signs(expression))
    if proved := ball_sign(expression, 64):
        return proved
    from exactbayes.symbolic.signs.near_zero import close_sign

    return close_sign(expression)


def possible_signs(expression: Expr) -> Signs:
    """The signs that could not be ruled out, such as 0 and 1 for a square."""
    if expression.free_symbols:
        from exactbayes.symbolic.signs.formula_signs import formula_signs

        return formula_signs(expression)
    proved = known_sign(expression)
    return ANY if proved is None else frozenset({proved})


def decide(formula: Expr, answers: tuple[Signs, ...]) -> Signs | None:
    """The one of the `answers` that holds the formula's sign, or None. Inside `in_cases` it may open a case."""
    open_case = current_scope().open_case
    if open_case is not None:
        return open_case(formula, answers)
    possible = possible_signs(formula)
    return next((answer for answer in answers if possible <= answer), None)


def _decided(expression: Expr, answers: tuple[Signs, ...]) -> Signs:
    """Which of the answers, which part the three signs among them, holds."""
    answer = decide(expression, answers) if expression.free_symbols else None
    if answer is None:
        remedy = "; give its symbols values, or a bound with --assume" if expression.free_symbols else ""
        raise CannotTell(f"cannot tell the sign of {quoted(expression)}{remedy}")
    return answer


def sign(expression: Expr) -> int:
    """-1, 0 or 1. Inside `in_cases`, a formula of unknown sign opens a case for each sign that it may have."""
    proved = known_sign(expression)
    return min(_decided(expression, (NEGATIVE, POSITIVE, ZERO))) if proved is None else proved


def is_positive(expression: Expr) -> bool:
    """Like `sign(expression) > 0`, but it opens two cases where `sign` opens three."""
    proved = known_sign(expression)
    return _decided(expression, (POSITIVE, NONPOSITIVE)) == POSITIVE if proved is None else proved > 0


def compare(left: Expr, right: Expr) -> int:
    """The sign of left - right. Either may be infinite."""
    if left.is_Rational and right.is_Rational:
        cross = left.p * right.q - right.p * left.q
        return int(cross > 0) - int(cross < 0)
    if left is right:
        return 0
    if left is S.Infinity or right is S.NegativeInfinity:
        return 1
    if left is S.NegativeInfinity or right is S.Infinity:
        return -1
    return 0 if left == right else sign(left - right)
