"""A function of one variable as a list of steps, to be run many times and in any arithmetic."""

from collections.abc import Callable
from functools import reduce
from operator import add, mul
from typing import Any

from flint import arb
from sympy import Expr, S

from exactbayes.symbolic import functions as nodes
from exactbayes.symbolic.enclosure import enclose


class NoBound(Exception):
    """An arithmetic cannot enclose the function on the set that it was given. A smaller set may do."""


class Program:
    """Shared parts are computed once, and constants are enclosed once, at the precision in force when it is made.

    An arithmetic is a class with `+`, `*`, `constant(ball)`, `power(exponent)`, `exp()`, `log()`, `absolute()`,
    `sign()`, which is 0 where it is not known, and `through(node)` for the other functions of one argument.
    """

    def __init__(self, body: Expr, variable: Expr) -> None:
        self._variable = variable
        self._places = {variable: 0}
        self._steps: list[tuple[Callable[..., Any], list[int]]] = []
        self._result = self._place(body)

    def __call__(self, variable: Any) -> Any:
        values = [variable]
        for operation, places in self._steps:
            values.append(operation(*[values[place] for place in places]))
        return values[self._result]

    def _place(self, part: Expr) -> int:
        if part not in self._places:
            operation, arguments = self._step(part)
            self._steps.append((operation, [self._place(argument) for argument in arguments]))
            self._places[part] = len(self._steps)
        return self._places[part]

    def _step(self, part: Expr) -> tuple[Callable[..., Any], tuple[Expr, ...]]:
        if self._variable not in part.free_symbols:
            ball = enclose(part)
            return lambda variable: variable.constant(ball), (self._variable,)
        if part.is_Pow or isinstance(part, nodes.Power):
            if self._variable in part.args[1].free_symbols:
                return lambda base, exponent: (exponent * base.log()).exp(), part.args
            return lambda base: base.power(part.args[1]), part.args[:1]
        if part.func in _OPERATIONS or part.is_Add or part.is_Mul:
            return _OPERATIONS.get(part.func, _sum if part.is_Add else _product), part.args
        if isinstance(part, nodes.Function) and (len(part.args) == 1 or part.has_fixed_rest):
            return lambda argument: argument.through(part), part.args[:1]
        return _no_bound, ()


def _sum(*terms: Any) -> Any:
    return reduce(add, terms)


def _product(*factors: Any) -> Any:
    return reduce(mul, factors)


def _no_bound() -> None:
    raise NoBound


def _extreme(direction: int) -> Callable[..., Any]:
    def of_two(first: Any, second: Any) -> Any:
        difference = first + second * first.constant(-arb(1))
        if found := difference.sign():
            return first if found == direction else second
        return (first + second + difference.absolute() * first.constant(arb(direction))) * first.constant(arb(0.5))

    return lambda *arguments: reduce(of_two, arguments)


_OPERATIONS: dict[type, Callable[..., Any]] = {
    nodes.Exp: lambda argument: argument.exp(),
    nodes.Log: lambda argument: argument.log(),
    nodes.Abs: lambda argument: argument.absolute(),
    nodes.Min: _extreme(-1),
    nodes.Max: _extreme(1),
}


def power_near_zero(ball: arb, exponent: Expr) -> arb:
    """A positive power of a ball that holds zero. Of a fractional power, only the real values are meant."""
    exponent_ball = enclose(exponent)
    if not exponent_ball > 0 or ball < 0:
        raise NoBound
    most = ball.abs_upper() ** exponent_ball if not ball.is_zero() else ball
    return most.union(-most if exponent.is_Integer and exponent % 2 is S.One else arb(0))
