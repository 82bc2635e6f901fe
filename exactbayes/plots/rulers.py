"""An axis that counts from a round origin, in a round unit, where plain floats would not do."""

import math
from dataclasses import dataclass

import numpy as np
from flint import fmpq
from sympy import Rational

from exactbayes.plots.canvas import number
from exactbayes.symbolic.value import Value


@dataclass(frozen=True)
class AxisScale:
    """The position t stands for origin + t * 10^power."""

    origin: fmpq
    power: int

    @classmethod
    def over(cls, low: fmpq, high: fmpq) -> "AxisScale":
        width, middle = decade(high - low), (low + high) / 2
        origin = fmpq(0)
        if abs(middle) > 1000 * (high - low):
            roundings = ((middle / unit).round() * unit for unit in (fmpq(10) ** (width + k) for k in (2, 1, 0, -1)))
            origin = next(point for point in roundings if abs(point - middle) < (high - low) / 2)
        size = decade(max(abs(low - origin), abs(high - origin)))
        return cls(origin, 0 if -4 < size < 6 else size)

    def position(self, point: fmpq) -> float:
        limit = fmpq(10) ** 100
        return float(min(limit, max(-limit, (point - self.origin) / fmpq(10) ** self.power)))

    def point(self, position: float) -> fmpq:
        return self.origin + fmpq(*np.float64(position).as_integer_ratio()) * fmpq(10) ** self.power

    def label(self, variable: str) -> str:
        """Both the variable and the label are for use between dollar signs."""
        if self.origin:
            variable += f" {'-' if self.origin > 0 else '+'} {_round_number(abs(self.origin))}"
        if not self.power:
            return variable
        return f"{f'({variable})' if self.origin else variable} \\,/\\, 10^{{{self.power}}}"


def decade(size: fmpq) -> int:
    """About the exponent of its leading digit."""
    return math.floor(math.log10(int(size.p)) - math.log10(int(size.q)) + 1e-12)


def _round_number(size: fmpq) -> str:
    """All of its digits, but for a long run of zeros."""
    zeros = next(power for power in range(decade(size) + 1, -(10**6), -1) if (size / fmpq(10) ** power).q == 1)
    digits = decade(size) - zeros + 1
    if zeros < 5:
        return number(Value(Rational(int(size.p), int(size.q))), digits + max(zeros, 0))
    figures = str(size / fmpq(10) ** zeros)
    mantissa = f"{figures[0]}.{figures[1:]}".rstrip(".")
    return rf"{mantissa} \times 10^{{{zeros + len(figures) - 1}}}".removeprefix(r"1 \times ")
