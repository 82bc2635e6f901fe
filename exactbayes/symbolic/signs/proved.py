"""Proved signs, of numbers and of formulas under the assumptions in force.

The sign of a formula is its sign wherever it has a value. `known_sign` and `possible_signs` say what can be proved.
`sign`, `is_positive` and `compare` insist on an answer: inside `in_cases` they *open a case*, which is to assume one
answer and leave the others for later runs, and outside it they raise CannotTell. (`in_cases` runs a computation once
for each case of its symbols.) A *ball* is an interval that is proved to hold a number.
"""

from sympy import Expr, S

from exactbayes.errors import CannotTell
from exactbayes.symbolic.balls import strict_sign
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.nodes import has_symbols
from exactbayes.symbolic.printing.forms import quoted
from exactbayes.symbolic.signs.facts import current_scope
from exactbayes.symbolic.signs.formula_signs import formula_signs
from exactbayes.symbolic.signs.near_zero import sign_near_zero
from exactbayes.symbolic.signs.sign_sets import (
    ANY,
    NEGATIVE,
    NONPOSITIVE,
    POSITIVE,
    ZERO,
    Signs,
    first_containing,
    only_sign,
)


def ball_sign(number: Expr, bits: int = 64) -> int | None:
    """-1 or 1, if one ball of this precision around the number excludes zero; otherwise None."""
    return strict_sign(ball_at(number, bits))


def known_sign(expression: Expr) -> int | None:
    """-1, 0 or 1 if that can be proved; otherwise None. It never opens a case."""
    if expression.is_Rational:
        return int(expression.p > 0) - int(expression.p < 0)
    if has_symbols(expression):
        return only_sign(possible_signs(expression))
    return ball_sign(expression) or sign_near_zero(expression)


def possible_signs(expression: Expr) -> Signs:
    """The signs that could not be ruled out, such as 0 and 1 for a square. It never opens a case."""
    if expression.free_symbols:
        return formula_signs(expression)
    proved = known_sign(expression)
    return ANY if proved is None else frozenset({proved})


def sign(expression: Expr) -> int:
    """-1, 0 or 1. Inside `in_cases`, a formula of unknown sign opens a case for each sign that it may have."""
    proved = known_sign(expression)
    if proved is not None:
        return proved
    return min(_decide_or_refuse(expression, (NEGATIVE, POSITIVE, ZERO)))


def is_positive(expression: Expr) -> bool:
    """Whether expression > 0. It opens the cases > 0 and <= 0, where `sign` opens three."""
    proved = known_sign(expression)
    if proved is not None:
        return proved > 0
    return _decide_or_refuse(expression, (POSITIVE, NONPOSITIVE)) == POSITIVE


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


def decide(formula: Expr, answers: tuple[Signs, ...]) -> Signs | None:
    """Which of the `answers`, sets that partition the signs {-1, 0, 1}, holds the formula's sign; None if unknown.

    Inside `in_cases`, cases are opened until the sign is known to lie in one of them.
    """
    open_case = current_scope().open_case
    if open_case is None:
        return first_containing(answers, possible_signs(formula))
    return open_case(formula, answers)


def _decide_or_refuse(expression: Expr, answers: tuple[Signs, ...]) -> Signs:
    """The answer of `decide`, for an expression whose sign is not proved. Raises CannotTell if there is none."""
    if not expression.free_symbols:
        raise CannotTell(f"cannot tell the sign of {quoted(expression)}")
    answer = decide(expression, answers)
    if answer is None:
        remedy = "give its symbols values, or a bound with --assume"
        raise CannotTell(f"cannot tell the sign of {quoted(expression)}; {remedy}")
    return answer
