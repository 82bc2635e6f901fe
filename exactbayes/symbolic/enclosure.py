"""The one evaluator: from an expression to a ball, an interval that is proved to hold its value."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeVar, overload

from flint import acb, arb, arb_series, ctx
from sympy import Expr, S

from exactbayes.errors import CannotTell
from exactbayes.symbolic.nodes import Node, nodes_in
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.sympy_internals import arguments_of

Ball = TypeVar("Ball", arb, acb, arb_series)  # real, complex, or a power series whose coefficients are real balls

_FIRST_EXTRA_BITS = 128


@overload
def enclose(expression: Expr) -> arb: ...
@overload
def enclose(expression: Expr, at: Mapping[Expr, object] | None) -> Any: ...
def enclose(expression: Expr, at: Mapping[Expr, object] | None = None) -> Any:
    """A ball that holds the value, at the working precision.

    `at` gives symbols their values: real or complex balls, or power series. The result is then of that kind, except
    that a constant's is real. This is the hottest function of all, so it is kept in one piece.
    """
    if expression.is_Rational:
        return arb(expression.p) if expression.q == 1 else arb(expression.p) / expression.q
    if expression.is_Add:
        total = None
        for term in arguments_of(expression):
            total = enclose(term, at) if total is None else total + enclose(term, at)
        return total
    if expression.is_Mul:
        product = None
        for factor in arguments_of(expression):
            product = enclose(factor, at) if product is None else product * enclose(factor, at)
        return product
    if isinstance(expression, Node):
        if at and expression.free_symbols:
            return expression.enclose(lambda argument: enclose(argument, at))
        best = expression.best_ball
        if best is None or best[0] < ctx.prec:
            best = expression.best_ball = (ctx.prec, expression.enclose(enclose))
        return best[1]
    if expression.is_Pow:
        base, exponent = enclose(expression.base, at), expression.exp
        if exponent.q == 2:
            return integer_power(base.sqrt(), exponent.p)
        return integer_power(base, exponent.p) if exponent.q == 1 else base ** enclose(exponent)
    if expression is S.Pi:
        return arb.pi()
    if expression.is_Number and expression.is_infinite:
        return arb.pos_inf() if expression is S.Infinity else arb.neg_inf()
    if at and expression in at:
        return at[expression]
    raise CannotTell(f"{expression} needs a value before digits can be given")


def integer_power(ball: Ball, exponent: int) -> Ball | arb:
    """ball^exponent by repeated squaring, since `**` gives nan for a ball that holds zero."""
    if exponent < 0:
        return 1 / integer_power(ball, -exponent)
    if exponent <= 1:
        return ball if exponent else arb(1)
    power = ball
    for bit in bin(exponent)[3:]:  # the binary digits after the leading 1
        power = power * power * ball if bit == "1" else power * power
    return power


def ball_at(expression: Expr, bits: int) -> arb:
    """A ball that holds the value, computed at a precision of `bits` bits."""
    with working_precision(bits):
        return enclose(expression)


def precisions(expression: Expr, start: int) -> Iterator[int]:
    """The rising precisions, in bits, at which to try to prove a sign or digits of the expression.

    The first is `start`. The bits added to it about double each time, up to the least `spare_bits` of the expression's
    functions, which is lower for those that are costly to evaluate.
    """
    yield start
    spare = min((node.spare_bits for node in nodes_in(expression)), default=Node.spare_bits)
    extra = _FIRST_EXTRA_BITS
    while extra < spare:
        yield start + extra
        extra = min(spare, 2 * extra + start // 8)
    if extra == spare:
        yield start + spare
