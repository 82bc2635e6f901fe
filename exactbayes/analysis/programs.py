"""A function of one variable compiled to a list of steps, to be run many times and in any arithmetic.

An arithmetic is a class whose objects each describe a function of the variable: its values at many points, its bounds
on an interval, or its growth at infinity. Run on the description of the variable itself, a program gives that of its
function. See `analysis.arithmetics`.

A ball is an interval that is proved to hold a number. To enclose a value is to find such a ball.
"""

from collections.abc import Callable
from functools import partial, reduce
from operator import add, mul
from typing import Any, Protocol, Self, TypeAlias, TypeVar

from flint import acb, arb
from sympy import Expr, S

from exactbayes.symbolic.enclosure import enclose
from exactbayes.symbolic.functions.base import Function
from exactbayes.symbolic.functions.exponential import Exp, Log
from exactbayes.symbolic.functions.piecewise import Abs, Extreme
from exactbayes.symbolic.nodes import is_power

AnyBall: TypeAlias = arb | acb  # a box: an interval of the real line, or a rectangle of the complex plane


class NoBound(Exception):
    """A method cannot enclose the function on the set that it was given. A smaller set may do."""


class Arithmetic(Protocol):
    """A description of a function f, with the operations that a `Program` needs. Each of them may raise NoBound."""

    def __add__(self, other: Self, /) -> Self: ...

    def __mul__(self, other: Self, /) -> Self: ...

    def constant(self, ball: arb, /) -> Self:
        """A constant function, on the same set as f."""

    def power(self, exponent: Expr, /) -> Self:
        """f^exponent, for a number as the exponent."""

    def exp(self) -> Self:
        """e^f."""

    def log(self) -> Self:
        """log f."""

    def absolute(self) -> Self:
        """|f|."""

    def sign(self) -> int:
        """1 or -1 if f is proved to keep that sign, and otherwise 0."""

    def through(self, node: Function, /) -> Self:
        """g(f), where `node` is an expression g(...) whose function g is none of those above."""


_A = TypeVar("_A", bound=Arithmetic)
_Operation: TypeAlias = Callable[..., Any]  # from objects of one arithmetic to another of them


class Program:
    """The expression `body` compiled to a list of steps. Called on a description of `variable`, it describes `body`.

    Shared parts are computed once. Constants are enclosed once, at the precision in force when the program is made.
    """

    def __init__(self, body: Expr, variable: Expr) -> None:
        self._variable = variable
        self._indices = {variable: 0}  # where each part's value stands in a run; step i gives the value i + 1
        self._steps: list[tuple[_Operation, list[int]]] = []  # each with the indices of its operands
        self._result_index = self._index_of(body)

    def __call__(self, variable: _A) -> _A:
        values = [variable]
        for operation, operands in self._steps:
            values.append(operation(*[values[index] for index in operands]))
        return values[self._result_index]

    def _index_of(self, part: Expr) -> int:
        """The index of the part's value. The steps that it still needs are appended."""
        if part not in self._indices:
            operation, operands = self._last_step(part)
            operand_indices = [self._index_of(operand) for operand in operands]
            self._steps.append((operation, operand_indices))
            self._indices[part] = len(self._steps)
        return self._indices[part]

    def _last_step(self, part: Expr) -> tuple[_Operation, tuple[Expr, ...]]:
        """The outermost operation of the part, and its operands."""
        if self._variable not in part.free_symbols:
            ball = enclose(part)
            return lambda variable: variable.constant(ball), (self._variable,)
        if part.is_Add:
            return _sum, part.args
        if part.is_Mul:
            return _product, part.args
        if is_power(part):
            base, exponent = part.args
            if self._variable in exponent.free_symbols:
                return _varying_power, part.args
            return lambda operand: operand.power(exponent), (base,)
        if isinstance(part, Extreme):
            return partial(_extreme, part.side), part.args
        if type(part) in _PRIMITIVES:
            return _PRIMITIVES[type(part)], part.args
        if isinstance(part, Function) and (len(part.args) == 1 or part.has_fixed_rest):
            return lambda operand: operand.through(part), part.args[:1]
        return _no_bound, ()


def _sum(*terms: _A) -> _A:
    """The sum of functions."""
    return reduce(add, terms)


def _product(*factors: _A) -> _A:
    """The product of functions."""
    return reduce(mul, factors)


def _varying_power(base: _A, exponent: _A) -> _A:
    """base^exponent = e^(exponent log base)."""
    return (exponent * base.log()).exp()


def _extreme(direction: int, *operands: _A) -> _A:
    """The maximum of functions for the direction 1, and their minimum for -1."""

    def of_two(first: _A, second: _A) -> _A:
        """One of the two if their order is known, and otherwise (first + second ± |first - second|) / 2."""
        difference = first + second * first.constant(-arb(1))
        order = difference.sign()
        if order:
            return first if order == direction else second
        return (first + second + difference.absolute() * first.constant(arb(direction))) * first.constant(arb(0.5))

    return reduce(of_two, operands)


def _no_bound() -> None:
    """The step for a subexpression that no arithmetic can evaluate: it raises NoBound when it is run."""
    raise NoBound


# The functions that every arithmetic has a method for. All others go by `through`.
_PRIMITIVES: dict[type[Expr], _Operation] = {
    Exp: lambda operand: operand.exp(),
    Log: lambda operand: operand.log(),
    Abs: lambda operand: operand.absolute(),
}


def power_near_zero(ball: arb, exponent: Expr) -> arb:
    """A ball for x^exponent, for all x in a ball that holds 0. Raises NoBound unless the exponent is positive.

    For a fractional exponent only the real values are covered, which are those at x >= 0.
    """
    exponent_ball = enclose(exponent)
    if not exponent_ball > 0 or ball < 0:
        raise NoBound
    most = ball if ball.is_zero() else ball.abs_upper() ** exponent_ball
    is_odd = exponent.is_Integer and exponent % 2 is S.One
    return most.union(-most if is_odd else arb(0))
