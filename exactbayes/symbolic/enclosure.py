"""The one evaluator: from an expression to a ball that holds its value."""

from collections.abc import Iterator, Mapping
from typing import Any

from flint import arb, ctx
from sympy import Expr, S

from exactbayes.errors import CannotTell
from exactbayes.symbolic.nodes import Node, nodes_in
from exactbayes.symbolic.precision import working_precision


def enclose(expression: Expr, at: Mapping[Expr, Any] | None = None) -> Any:
    """A ball at the working precision. `at` gives symbols their values: real or complex balls, or power series."""
    if expression.is_Rational:
        return arb(expression.p) if expression.q == 1 else arb(expression.p) / expression.q
    if (is_sum := expression.is_Add) or expression.is_Mul:
        ball = None
        for argument in expression._args:
            part = enclose(argument, at)
            ball = part if ball is None else ball + part if is_sum else ball * part
        return ball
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


def integer_power(ball: Any, exponent: int) -> Any:
    """By squaring, since `**` gives nan for a ball that holds zero."""
    if exponent < 0:
        return 1 / integer_power(ball, -exponent)
    if exponent <= 1:
        return ball if exponent else arb(1)
    power = ball
    for bit in bin(exponent)[3:]:
        power = power * power * ball if bit == "1" else power * power
    return power


def ball_at(expression: Expr, bits: int) -> arb:
    with working_precision(bits):
        return enclose(expression)


def precisions(expression: Expr, start: int) -> Iterator[int]:
    """The precisions at which a proof may try: doubling from `start`, as far as the costliest node allows."""
    yield start
    spare = min((node.spare_bits for node in nodes_in(expression)), default=Node.spare_bits)
    extra = 128
    while extra <= spare:
        yield start + extra
        extra = min(spare, 2 * extra + start // 8) if extra < spare else spare + 1
