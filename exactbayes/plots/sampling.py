"""The heights of densities, and where their mass lies. These estimates only place and draw curves.

Points are exact and heights are balls, since floats would lose a width of 1 at a mean of 10^18.
"""

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from flint import arb, fmpq
from numpy.typing import NDArray
from sympy import Expr

from exactbayes.analysis.terms import X
from exactbayes.distributions.base import Distribution, Kind
from exactbayes.distributions.mixture import components_of
from exactbayes.errors import LimitError
from exactbayes.symbolic.enclosure import ball_at, enclose
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.rationals import to_flint

Floats = NDArray[np.float64]
Span = tuple[fmpq, fmpq]

_MOST_BITS = 3330  # of a parameter's size or of its reciprocal
_MOST_CELLS = 3000
_TAIL = 0.001  # the mass left out on each side
_FENCE = 3  # a heavy tail is cut this many interquartile ranges past its quartile


def size_in_bits(distributions: Iterable[Distribution]) -> int:
    """How far the parameters are from 1, or, for fractions, from each other."""
    size = 1
    for parameter in {parameter for each in distributions for parameter in each.parameters()}:
        if not parameter.is_Number or parameter.is_Rational:
            mantissa, exponent = ball_at(parameter, 64).mid().man_exp()
            if (own := abs(int(exponent) + mantissa.bit_length())) > _MOST_BITS:
                raise LimitError("a parameter is beyond 1e1000 or 1e-1000, the limit for a plot; change the unit of x")
            size = max(size, own, min(parameter.q.bit_length(), _MOST_BITS) if parameter.is_Rational else 0)
    return size


def bits_for_heights(distributions: Iterable[Distribution]) -> int:
    return 192 + 5 * size_in_bits(distributions)


def exact_point(number: Expr, bits: int) -> fmpq:
    """The number if it is rational, and otherwise a fraction that is very near."""
    if number.is_Rational:
        return to_flint(number)
    mantissa, exponent = ball_at(number, bits).mid().man_exp()
    return mantissa * fmpq(2) ** int(exponent)


def as_float(ball: arb) -> float:
    return float(ball.mid())


def log_of(height: arb) -> float:
    return as_float(height.log()) if height > 0 else -math.inf


class Curve:
    """A density of one feature, ready to be evaluated often."""

    def __init__(self, distribution: Any, bits: int) -> None:
        self.bits, self.is_count = bits, distribution.kind is Kind.COUNTS
        pieces = distribution.pieces()
        self.ends: list[tuple[Any, ...]] = [
            tuple(None if end.is_Number and end.is_infinite else exact_point(end, bits) for end in (one.low, one.high))
            for one in pieces
        ]
        self.edges = sorted({end for pair in self.ends for end in pair if end is not None})
        self._starts = [low for low, _ in self.ends[1:]]
        with working_precision(bits):
            self._terms = [
                [
                    (enclose(term.weight), enclose(term.constant), [(key, enclose(c)) for key, c in term.shape.items()])
                    for term in piece.terms
                ]
                for piece in pieces
            ]

    def height(self, point: fmpq, statistics: dict[Expr, arb]) -> arb:
        """Call it at the curve's precision. `statistics` keeps their values at this point, for other curves."""
        place, total = bisect_right(self._starts, point), arb(0)
        low, high = self.ends[place]
        if (low is not None and point < low) or (high is not None and point >= high):
            return total
        for weight, exponent, shape in self._terms[place]:
            for statistic, coefficient in shape:
                if statistic not in statistics:
                    statistics[statistic] = enclose(statistic, {X: arb(point)})
                exponent += coefficient * statistics[statistic]
            total += weight * exponent.exp()
        return total


def heights(curves: Sequence[Curve], points: Iterable[fmpq]) -> list[list[arb]]:
    """A row for each point."""
    with working_precision(curves[0].bits):
        known: Iterator[tuple[fmpq, dict[Expr, arb]]] = ((point, {}) for point in points)
        return [[curve.height(point, statistics) for curve in curves] for point, statistics in known]


def split_logs(rows: Sequence[Sequence[arb]], bits: int) -> tuple[Floats, Floats]:
    """At each point the logarithm of the greatest height, and each class's logarithm less that.

    Apart, they keep the ratios where every density is as small as exp(-10^18).
    """
    with working_precision(bits):
        tops = [max((height.mid() for height in row if height > 0), default=arb(1)) for row in rows]
        relative = [[log_of(height / top) for height in row] for row, top in zip(rows, tops, strict=True)]
        return np.array([log_of(top) for top in tops]), np.array(relative).T


@dataclass(frozen=True)
class CentralRange:
    """From `low` to `high` lies nearly all of one component's mass. Its `points` are dense enough to show its shape."""

    low: fmpq
    high: fmpq
    points: Sequence[fmpq]


def bulks(distributions: Sequence[Distribution]) -> list[CentralRange]:
    parts = dict.fromkeys(part for distribution in distributions for _, part in components_of(distribution))
    return [bulk(part, bits_for_heights(distributions)) for part in parts]


def bulk(distribution: Distribution, bits: int) -> CentralRange:
    curve, reach = Curve(distribution, bits), 24 + 2 * size_in_bits([distribution])
    seeds = [exact_point(each, bits) for each in distribution.parameters() if each.is_Rational or not each.is_Number]
    for octaves in (reach, reach + _MOST_BITS):
        points, masses = _surveyed(curve, [*seeds, *_ladders(curve, octaves)])
        if sum(masses) > 0.9:
            break
    totals = list(accumulate(masses))

    def quantile(chance: float) -> fmpq:
        return points[min(bisect_right(totals, chance * totals[-1]) + (chance > 0.5), len(points) - 1)]

    first, third = quantile(0.25), quantile(0.75)
    low = max(quantile(_TAIL), first - _FENCE * (third - first))
    high = min(quantile(1 - _TAIL), third + _FENCE * (third - first))
    if (start := curve.ends[0][0]) is not None and low - start < (high - low) / 3:
        low = start
    if (stop := curve.ends[-1][1]) is not None and stop - high < (high - low) / 3:
        high = stop
    if curve.is_count:  # an outcome r stands for the stretch from r to r + 1
        low, high = low - fmpq(1, 2), high - fmpq(1, 2)
    return CentralRange(low, high, [point for point in points if low <= point <= high])


def _ladders(curve: Curve, octaves: int) -> Iterator[fmpq]:
    """Points at every scale from each edge, and across each bounded piece."""
    steps = [fmpq(2) ** power for power in range(0 if curve.is_count else -octaves, octaves, max(4, octaves // 25))]
    yield from curve.edges
    for low, high in curve.ends:
        if low is not None and high is not None:
            inner = [(high - low) * step for step in steps if step < 1] or [s for s in steps if s < high - low]
            yield from (end for step in inner for end in (low + step, high - step))
            yield from (low + (high - low) * step / 16 for step in range(16))
        else:
            anchor = next((end for end in (low, high) if end is not None), fmpq(0))
            sides = [side for side, end in ((-1, low), (1, high)) if end is None]
            yield from (anchor + side * step for step in steps for side in sides)


def _surveyed(curve: Curve, seeds: Iterable[fmpq]) -> tuple[list[fmpq], list[float]]:
    """Points and the masses between them. Cells are split beside an unresolved peak, and where they hold much mass."""

    def measured(points: Iterable[fmpq]) -> list[tuple[fmpq, float]]:
        with working_precision(curve.bits):
            whole = (fmpq(point.floor()) for point in points) if curve.is_count else points
            return [(point, log_of(curve.height(point, {}))) for point in whole]

    found = measured(seeds)
    while True:
        found.sort()
        found = [found[0], *(right for left, right in pairwise(found) if left[0] != right[0])]
        points, logs = [point for point, _ in found], np.array([log for _, log in found])
        widths = [right - left for left, right in pairwise(points)]
        log_widths = np.array([math.log(int(width.p)) - math.log(int(width.q)) for width in widths])
        is_unit = (log_widths == 0) & curve.is_count
        with np.errstate(all="ignore"):
            greater = np.maximum(logs[:-1], logs[1:])
            masses = np.exp(np.minimum(np.where(is_unit, logs[:-1], greater) + log_widths, 0))
            is_steep = np.abs(np.diff(logs)) > 0.5
        is_peak = np.r_[False, (logs[1:-1] >= logs[:-2]) & (logs[1:-1] >= logs[2:]), False]
        is_inner = np.isfinite(logs[:-1]) & np.isfinite(logs[1:])
        is_coarse = (masses > np.where(is_steep, _TAIL / 3, 0.03)) | (
            is_steep & is_inner & (is_peak[:-1] | is_peak[1:])
        )
        cells = np.flatnonzero(is_coarse & ~is_unit)
        if not len(cells) or len(points) > _MOST_CELLS + 20 * len(curve.edges):
            return points, masses.tolist()
        found += measured(points[cell] + widths[cell] * step / 4 for cell in cells for step in (1, 2, 3))
