"""Solve f(X) = c by undoing the operations of f from the outside in, as in exp(2X + 1) = c, so X = (log c - 1)/2.

The caller knows that a solution exists, so a step need only follow from the equation.
"""

from sympy import Add, Expr, Mul, S

from exactbayes.analysis.products import varies
from exactbayes.analysis.terms import X
from exactbayes.symbolic.build import divide, log, power
from exactbayes.symbolic.functions.base import Function
from exactbayes.symbolic.functions.piecewise import Extreme
from exactbayes.symbolic.nodes import is_power
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.simplify.tidy import tidy


def undo_outer_operations(left: Expr, right: Expr) -> tuple[Expr, Expr]:
    """The two sides of an equation that follows from left = right, with X isolated on the left as far as possible.

    The right side is simplified after each step.
    """
    while step := _undo_one(left, right, is_base_positive=False):
        left, right = step[0], tidy(step[1])
    return left, right


def inverse_at(statistic: Expr, value: Expr) -> Expr:
    """The X at which statistic = value, for a function `statistic` in which X occurs once.

    The base of any power in it must be positive.
    """
    while step := _undo_one(statistic, value, is_base_positive=True):
        statistic, value = step
    assert statistic == X
    return value


def _undo_one(left: Expr, right: Expr, *, is_base_positive: bool) -> tuple[Expr, Expr] | None:
    """(g, c) such that g = c follows from left = right, where g is the one argument of `left` that holds X."""
    varying = [argument for argument in left.args if varies(argument)]
    if len(varying) != 1:
        return None
    inner, others = varying[0], [argument for argument in left.args if argument is not varying[0]]
    if left.is_Add:
        return inner, right - Add(*others)
    if left.is_Mul:
        return inner, divide(right, Mul(*others))
    if is_power(left):
        value = _undo_power(left, right, is_base_positive)
    else:
        value = _undo_function(left, others, right)
    return None if value is None else (inner, value)


def _undo_power(left: Expr, right: Expr, is_base_positive: bool) -> Expr | None:
    """The value of whichever of b and e holds X, given b^e = right. None if b could have either sign."""
    base, exponent = left.args
    if varies(exponent):
        return divide(log(right), log(base))
    if exponent is S.NegativeOne:
        return power(right, -1)
    if is_base_positive or not exponent.is_Integer or known_sign(base) == 1:
        return power(right, 1 / exponent)
    return None


def _undo_function(left: Expr, others: list[Expr], right: Expr) -> Expr | None:
    """The value of the argument of the function `left` that holds X, given left = right; None if it is not known.

    `others` are the function's other arguments.
    """
    if isinstance(left, Extreme):  # a max above, or a min below, all other arguments equals this one
        return right if all(known_sign(right - other) == left.side for other in others) else None
    inverse = type(left).inverse if isinstance(left, Function) and not others else None
    return None if inverse is None else inverse(right)
