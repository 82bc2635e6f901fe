"""Proved signs, of numbers and of formulas under the assumptions in force."""

from sympy import Expr, S

from exactbayes.errors import CannotTell
from exactbayes.values.enclosure import ball_at, precisions
from exactbayes.values.nodes import Node


def known_sign(expression: Expr) -> int | None:
    """-1, 0 or 1 if that can be proved; otherwise None. It never opens a case."""
    if expression.is_Rational:
        return int(expression.p > 0) - int(expression.p < 0)
    if expression is S.Infinity or expression is S.NegativeInfinity:
        return 1 if expression is S.Infinity else -1
    if expression.free_symbols:
        return None
    for bits in precisions(expression, 64):
        ball = ball_at(expression, bits)
        if ball > 0 or ball < 0:
            return 1 if ball > 0 else -1
        if bits == 64:
            expression = expression.xreplace({node: node.small_form() for node in expression.atoms(Node)})
            if expression.is_Rational:
                return known_sign(expression)
    return None


def sign(expression: Expr) -> int:
    """-1, 0 or 1. Inside `in_cases`, a formula of unknown sign opens a case for each sign that it may have."""
    proved = known_sign(expression)
    if proved is None:
        raise CannotTell(f"cannot tell the sign of {expression}")
    return proved


def is_positive(expression: Expr) -> bool:
    """Like `sign(expression) > 0`, but it opens two cases where `sign` opens three."""
    return sign(expression) > 0


def compare(left: Expr, right: Expr) -> int:
    """The sign of left - right. Either may be infinite."""
    if left.is_Rational and right.is_Rational:
        cross = left.p * right.q - right.p * left.q
        return int(cross > 0) - int(cross < 0)
    if left == right:
        return 0
    if left is S.Infinity or right is S.NegativeInfinity:
        return 1
    if left is S.NegativeInfinity or right is S.Infinity:
        return -1
    return sign(left - right)
