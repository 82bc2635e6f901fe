"""The intervals on which a periodic function such as sin(2X) is monotone, and how to solve an equation on one.

A *stretch* is an interval of the function's argument, from one multiple of the function's `monotone_step` (π/2 for the
sine) to the next. Inside it the function is strictly monotone and is not zero. X is the variable.
"""

from typing import NamedTuple

from sympy import Expr

from exactbayes.analysis.polynomials import read_line
from exactbayes.analysis.terms import X
from exactbayes.errors import CannotTell, NoClosedForm
from exactbayes.symbolic.balls import floor_of
from exactbayes.symbolic.build import divide
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.functions.base import Function
from exactbayes.symbolic.nodes import INFINITIES
from exactbayes.symbolic.printing.forms import quoted
from exactbayes.symbolic.signs.proved import known_sign, sign
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.substitution import substitute

_BITS = 256


class Stretch(NamedTuple):
    """The arguments from `start` to `stop` of a periodic function."""

    function: Function
    start: Expr
    stop: Expr

    @property
    def sign(self) -> int:
        """The sign of the function inside the stretch."""
        return sign(self.function.rebuilt((self.start + self.stop) / 2))

    def holds(self, argument: Expr) -> bool:
        """True only if start <= argument <= stop is proved."""
        return known_sign(argument - self.start) in (0, 1) and known_sign(self.stop - argument) in (0, 1)


def stretch_at_middle(function: Function, low: Expr, high: Expr) -> Stretch:
    """The stretch that seems to hold the function's argument at X = (low + high) / 2.

    It is only a guess: the caller must prove that the argument stays in it, or cut the interval where it leaves.
    """
    step = function.monotone_step
    assert step is not None
    if low in INFINITIES or high in INFINITIES:
        raise CannotTell(f"cannot follow the signs of {quoted(function)} on an unbounded range")
    steps = _whole_part_near(substitute(function.argument, {X: (low + high) / 2}) / step)
    return Stretch(function, steps * step, (steps + 1) * step)


class MonotoneWave(NamedTuple):
    """multiple * f(slope (X - root)) for a periodic f, on an interval of X where the argument is in one stretch."""

    multiple: Expr
    stretch: Stretch
    slope: Expr
    root: Expr

    def inverse(self, value: Expr) -> Expr:
        """The X at which the wave has the value, which the caller knows it to take on the interval."""
        function, start, _ = self.stretch
        period = function.period
        assert period is not None
        turns = _whole_part_near(start / period)  # only a guess: `holds` proves which solution is in the stretch
        for solution in function.solutions_in_period(tidy(value / self.multiple)) or ():
            for shift in (turns, turns + 1, turns - 1):
                argument = solution + shift * period
                if self.stretch.holds(argument):
                    return self.root + divide(argument, self.slope)
        raise NoClosedForm("the boundary equation has no closed form")


def as_monotone_wave(formula: Expr, low: Expr, high: Expr) -> MonotoneWave | None:
    """The formula as a `MonotoneWave`, so that it can be inverted for low < X < high; None if it is not one.

    It must be c f(aX + b) for a periodic f, and aX + b must be proved to stay in one stretch.
    """
    multiple, function = formula.as_coeff_Mul()
    if not isinstance(function, Function) or function.monotone_step is None:
        return None
    line = read_line(function.argument)
    if line is None or low in INFINITIES or high in INFINITIES:
        return None
    stretch = stretch_at_middle(function, low, high)
    if not all(stretch.holds(substitute(function.argument, {X: end})) for end in (low, high)):
        return None
    return MonotoneWave(multiple, stretch, *line)


def _whole_part_near(number: Expr) -> int:
    """⌊number⌋, or a neighbour of it if the number is nearly whole. Any symbols must cancel."""
    if number.free_symbols:
        number = tidy(number)
    if number.free_symbols:
        raise NoClosedForm("the zeros of a periodic function cannot be counted until its symbols have values")
    ball = ball_at(number, _BITS)
    if not ball.rad() < 1:
        raise CannotTell("the argument of a periodic function is too large to place among its zeros")
    return floor_of(ball.mid())
