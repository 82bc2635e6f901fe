"""An axis that counts from a round origin, in a round unit, where plain floats would not do.

A *point* is an exact value of the variable, and its *position* is the float at which it is drawn.
"""

import math
from dataclasses import dataclass

from flint import fmpq
from sympy import Rational

from exactbayes.plots.canvas import proved_decimal
from exactbayes.symbolic.value import Value

_FARTHEST_POSITION = fmpq(10) ** 100
_MOST_ZEROS = 4  # that are written out at the end of an origin


@dataclass(frozen=True)
class AxisScale:
    """The position t stands for the point origin + t * 10^power."""

    origin: fmpq
    power: int

    @classmethod
    def over(cls, low: fmpq, high: fmpq) -> "AxisScale":
        """The scale for an axis from `low` to `high`.

        The origin is not 0 if the interval is far from 0 for its width. The unit is not 1 if the distances from the
        origin are huge or tiny.
        """
        width, middle = high - low, (low + high) / 2
        origin = fmpq(0)
        if abs(middle) > 1000 * width:
            units = (fmpq(10) ** (decade(width) + step) for step in (2, 1, 0, -1))
            roundings = (round(middle / unit) * unit for unit in units)
            origin = next(point for point in roundings if abs(point - middle) < width / 2)
        size = decade(max(abs(low - origin), abs(high - origin)))
        return cls(origin, 0 if -4 < size < 6 else size)

    def position(self, point: fmpq) -> float:
        """(point - origin) / 10^power, kept within the range of floats."""
        scaled = (point - self.origin) / fmpq(10) ** self.power
        return float(min(_FARTHEST_POSITION, max(-_FARTHEST_POSITION, scaled)))

    def label(self, variable: str) -> str:
        """The axis's label in LaTeX, such as (x - 5000) / 10^-6. Neither it nor `variable` has dollar signs."""
        if self.origin:
            sign = "-" if self.origin > 0 else "+"
            variable = f"{variable} {sign} {_round_number_latex(abs(self.origin))}"
        if not self.power:
            return variable
        numerator = f"({variable})" if self.origin else variable
        return rf"{numerator} \,/\, 10^{{{self.power}}}"


def decade(size: fmpq) -> int:
    """About floor(log10(size)): the exponent of a positive number's leading digit."""
    return math.floor(math.log10(int(size.p)) - math.log10(int(size.q)) + 1e-12)


def _round_number_latex(size: fmpq) -> str:
    """All the digits of a positive decimal, with a power of ten in place of a long run of zeros."""
    zeros = next(power for power in range(decade(size) + 1, -(10**6), -1) if (size / fmpq(10) ** power).q == 1)
    digits = decade(size) - zeros + 1
    if zeros <= _MOST_ZEROS:
        return proved_decimal(Value(Rational(int(size.p), int(size.q))), digits + max(zeros, 0))
    figures = str(size / fmpq(10) ** zeros)
    mantissa = f"{figures[0]}.{figures[1:]}".rstrip(".")
    return rf"{mantissa} \times 10^{{{zeros + len(figures) - 1}}}".removeprefix(r"1 \times ")
