"""The monotone stretches of a periodic function such as sin, and the solutions of its equations on one.

A *stretch* runs from one multiple of the function's `monotone_step` to the next. Inside it the function is strictly
monotone and is not zero.
"""

from typing import NamedTuple

from sympy import Expr

from exactbayes.errors import CannotTell
from exactbayes.symbolic.balls import floor_of
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.functions.base import Function
from exactbayes.symbolic.printing.forms import quoted
from exactbayes.symbolic.signs.proved import known_sign, sign
from exactbayes.symbolic.simplify.tidy import tidy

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

    def solution(self, value: Expr) -> Expr:
        """The argument in the stretch at which the function has the value, which the caller knows it to take there."""
        period = self.function.period
        assert period is not None
        for solution in self.function.solutions_in_period(value) or ():
            periods = _whole_part_near(((self.start + self.stop + period) / 2 - solution) / period)
            if periods is not None and self.holds(solution + periods * period):
                return solution + periods * period
        raise CannotTell(f"cannot tell where {quoted(self.function)} is {quoted(value)}")


def stretch_near(function: Function, argument: Expr) -> Stretch | None:
    """The stretch that seems to hold the argument, which the caller must prove. None if none can be named."""
    step = function.monotone_step
    steps = None if step is None else _whole_part_near(argument / step)
    if step is None or steps is None:
        return None
    return Stretch(function, steps * step, (steps + 1) * step)


def _whole_part_near(number: Expr) -> int | None:
    """⌊number⌋, or a neighbour of it if the number is nearly whole. None if it has symbols, or is out of reach."""
    if number.free_symbols:
        number = tidy(number)
    if number.free_symbols:
        return None
    ball = ball_at(number, _BITS)
    return floor_of(ball.mid()) if ball.rad() < 1 else None
