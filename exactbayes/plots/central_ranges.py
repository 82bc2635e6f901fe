"""Where the mass of a density lies, estimated from its heights. The estimates only choose what a figure shows.

A *height* is the density's value at a point. A *cell* is the interval between two neighbouring points at which the
height was taken. A *piece* is an interval on which the density has one formula, and its finite ends are *edges*.
"""

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
from flint import fmpq

from exactbayes.distributions.base import OneFeature
from exactbayes.distributions.mixture import components_of
from exactbayes.plots.curves import (
    MOST_PARAMETER_BITS,
    DensityCurve,
    bits_for_heights,
    is_infinite_end,
    parameter_bits,
)
from exactbayes.plots.floats import Floats, IntArray, exact_point, float_log
from exactbayes.symbolic.precision import working_precision

_MOST_CELLS = 3000
_TAIL = 0.001  # the mass left out on each side
_FENCE = 3  # a heavy tail is cut this many interquartile ranges past its quartile
_MOST_CELL_MASS = 0.03


@dataclass(frozen=True)
class CentralRange:
    """From `low` to `high` lies nearly all of one component's mass. Its `points` are dense enough to show its shape."""

    low: fmpq
    high: fmpq
    points: Sequence[fmpq]

    @property
    def width(self) -> fmpq:
        """high - low."""
        return self.high - self.low


def central_ranges(distributions: Sequence[OneFeature]) -> list[CentralRange]:
    """The central range of each distribution, or of each component where it is a mixture."""
    components = dict.fromkeys(part for distribution in distributions for _, part in components_of(distribution))
    bits = bits_for_heights(distributions)
    return [_central_range(component, bits) for component in components]


def _central_range(distribution: OneFeature, bits: int) -> CentralRange:
    """The interval that holds nearly all of the mass: from the quantile `_TAIL` to the quantile 1 - `_TAIL`.

    It is cut short in a heavy tail, and stretched to an end of the support that is near. `bits` is the precision.
    """
    curve = DensityCurve(distribution, bits)
    points, masses = _points_and_masses(distribution, curve)
    totals = list(accumulate(masses))

    def quantile(probability: float) -> fmpq:
        """The outer end of the cell in which the distribution function passes the probability."""
        index = bisect_right(totals, probability * totals[-1])
        if probability > 0.5:
            index += 1
        return points[min(index, len(points) - 1)]

    lower_quartile, upper_quartile = quantile(0.25), quantile(0.75)
    fence = _FENCE * (upper_quartile - lower_quartile)
    low = max(quantile(_TAIL), lower_quartile - fence)
    high = min(quantile(1 - _TAIL), upper_quartile + fence)
    start, stop = curve.support
    if start is not None and low - start < (high - low) / 3:
        low = start
    if stop is not None and stop - high < (high - low) / 3:
        high = stop
    if curve.is_count:  # in a cell an outcome r reaches from r to r + 1, but it is drawn from r - 1/2 to r + 1/2
        low, high = low - fmpq(1, 2), high - fmpq(1, 2)
    return CentralRange(low, high, [point for point in points if low <= point <= high])


def _points_and_masses(distribution: OneFeature, curve: DensityCurve) -> tuple[list[fmpq], list[float]]:
    """Ascending points, and the masses of the cells between them. The search widens if it misses much of the mass."""
    parameters = [
        exact_point(number, curve.bits) for number in distribution.parameters() if not is_infinite_end(number)
    ]
    octaves = 24 + 2 * parameter_bits([distribution])
    points, masses = _refined(curve, [*parameters, *_points_at_every_scale(curve, octaves)])
    if sum(masses) > 0.9:
        return points, masses
    return _refined(curve, [*parameters, *_points_at_every_scale(curve, octaves + MOST_PARAMETER_BITS)])


def _points_at_every_scale(curve: DensityCurve, octaves: int) -> Iterator[fmpq]:
    """Trial points that find the mass whatever its scale.

    They are the edges, points from 2^-octaves to 2^octaves away from them, and even points across each bounded piece.
    """
    least = 0 if curve.is_count else -octaves
    steps = [fmpq(2) ** power for power in range(least, octaves, max(4, octaves // 25))]
    yield from curve.edges
    for low, high in curve.piece_ends:
        if low is not None and high is not None:
            yield from _points_within(low, high, steps)
        elif low is not None:
            yield from (low + step for step in steps)
        elif high is not None:
            yield from (high - step for step in steps)
        else:
            yield from (side * step for step in steps for side in (-1, 1))


def _points_within(low: fmpq, high: fmpq, steps: Sequence[fmpq]) -> Iterator[fmpq]:
    """Points ever nearer to each end of an interval, and sixteen even ones. Steps below 1 are shares of its width."""
    width = high - low
    distances = [width * step for step in steps if step < 1] or [step for step in steps if step < width]
    for distance in distances:
        yield low + distance
        yield high - distance
    yield from (low + width * sixteenths / 16 for sixteenths in range(16))


def _refined(curve: DensityCurve, seeds: Iterable[fmpq]) -> tuple[list[fmpq], list[float]]:
    """Ascending points, starting from the `seeds`, and the masses of the cells between them.

    Each cell that is too coarse is split in four, until none is left or the points are too many.
    """
    samples = _log_heights(curve, seeds)
    while True:
        samples.sort()
        samples = [samples[0], *(right for left, right in pairwise(samples) if left[0] != right[0])]
        points = [point for point, _ in samples]
        widths = [right - left for left, right in pairwise(points)]
        masses, coarse = _masses_and_coarse_cells(np.array([log for _, log in samples]), widths, curve.is_count)
        if not len(coarse) or len(points) > _MOST_CELLS + 20 * len(curve.edges):
            return points, masses.tolist()
        quarters = (points[cell] + widths[cell] * step / 4 for cell in coarse for step in (1, 2, 3))
        samples += _log_heights(curve, quarters)


def _log_heights(curve: DensityCurve, points: Iterable[fmpq]) -> list[tuple[fmpq, float]]:
    """Each point, rounded down for counts, with the logarithm of the height there."""
    if curve.is_count:
        points = (fmpq(point.floor()) for point in points)
    with working_precision(curve.bits):
        return [(point, float_log(curve.height(point, {}))) for point in points]


@np.errstate(all="ignore")
def _masses_and_coarse_cells(logs: Floats, widths: Sequence[fmpq], is_count: bool) -> tuple[Floats, IntArray]:
    """Each cell's estimated mass, its width times its greater height; and the indices of the cells to split.

    `logs` are the logarithms of the heights. A cell is split if it holds much mass, or is steep and beside a peak.
    """
    log_widths = np.array([math.log(int(width.p)) - math.log(int(width.q)) for width in widths])
    is_one_outcome = (log_widths == 0) & is_count
    log_heights = np.where(is_one_outcome, logs[:-1], np.maximum(logs[:-1], logs[1:]))
    masses = np.exp(np.minimum(log_heights + log_widths, 0))
    is_steep = np.abs(np.diff(logs)) > 0.5
    is_heavy = masses > np.where(is_steep, _TAIL / 3, _MOST_CELL_MASS)
    is_peak = np.r_[False, (logs[1:-1] >= logs[:-2]) & (logs[1:-1] >= logs[2:]), False]
    is_in_support = np.isfinite(logs[:-1]) & np.isfinite(logs[1:])
    is_beside_peak = is_steep & is_in_support & (is_peak[:-1] | is_peak[1:])
    return masses, np.flatnonzero((is_heavy | is_beside_peak) & ~is_one_outcome)
