"""Which intervals of the line a figure shows, so that every mode and every decision boundary can be seen.

A *window* is one such interval. Where there are several, the axis is broken between them. A *central range* is the
interval that holds nearly all the mass of one class, or of one component of a mixture.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from flint import fmpq

from exactbayes.plots.central_ranges import CentralRange
from exactbayes.plots.curves import DensityCurve, Ends, heights_at, split_logs
from exactbayes.plots.floats import Floats

Window = tuple[fmpq, fmpq]

_MOST_WINDOWS = 5
_LEAST_FILLED = fmpq(1, 5)  # an axis with less to see than this share is broken
_SWING = 10  # the change of the log-odds across a boundary's neighbourhood
_FEW_OUTCOMES = 31  # that are all shown, however unlikely
_MOST_NEIGHBOURHOODS = 20


def windows_for(
    curves: Sequence[DensityCurve],
    ranges: Sequence[CentralRange],
    boundaries: Sequence[fmpq],
    *,
    every_mode: bool = True,
) -> list[Window]:
    """The windows to draw: one, or several where the modes and boundaries are far apart for their widths.

    Figures of posteriors and ratios do not need `every_mode`. A mode that would hide how they change at the boundaries
    is then left out.
    """
    is_count = curves[0].is_count
    start, stop = drawn_support(curves)
    if is_count and start is not None and stop is not None and stop - start <= _FEW_OUTCOMES:
        return [(start, stop)]
    wanted = _wanted_intervals(curves, ranges, boundaries, every_mode)
    windows = _united(wanted, gap=_total_length(wanted) / 2)
    if not every_mode:
        windows = _with_boundaries(windows, boundaries) or windows
    first, last = wanted[0][0], wanted[-1][1]
    is_sparse = _total_length(wanted) < _LEAST_FILLED * (last - first)
    if not is_sparse or len(windows) > _MOST_WINDOWS:
        windows = [(first, last)]
    return [_padded(window, (start, stop), is_count) for window in windows]


def _wanted_intervals(
    curves: Sequence[DensityCurve], ranges: Sequence[CentralRange], boundaries: Sequence[fmpq], every_mode: bool
) -> list[Window]:
    """The union of the central ranges and of a neighbourhood of each boundary."""
    radius = max(central.width for central in ranges) / 8
    neighbourhoods = [_neighbourhood(curves, point, radius) for point in boundaries[:_MOST_NEIGHBOURHOODS]]
    if neighbourhoods and not every_mode:
        ranges = [central for central in ranges if central.width < 12 * _total_length(neighbourhoods)]
    modes = [(central.low, central.high) for central in ranges]
    least_radius = min(((high - low) / 2 for low, high in neighbourhoods), default=radius)
    round_all_boundaries = [(point - least_radius, point + least_radius) for point in boundaries]
    return _united([*modes, *neighbourhoods, *round_all_boundaries])


def _with_boundaries(windows: Sequence[Window], boundaries: Sequence[fmpq]) -> list[Window]:
    """The windows that hold a boundary."""
    return [(low, high) for low, high in windows if any(low <= point <= high for point in boundaries)]


def drawn_support(curves: Sequence[DensityCurve]) -> Ends:
    """The ends of the union of the supports, as they are drawn: an outcome r reaches from r - 1/2 to r + 1/2."""
    shift = fmpq(1, 2) if curves[0].is_count else fmpq(0)
    starts, stops = zip(*(curve.support for curve in curves), strict=True)
    start = None if None in starts else min(starts) - shift
    stop = None if None in stops else max(stops) - shift
    return start, stop


def _padded(window: Window, support: Ends, is_count: bool) -> Window:
    """The window with a margin, which may pass an end of a density's support, but takes in no count outside it."""
    (low, high), (start, stop) = window, support
    pad = (high - low) / 30
    if is_count:
        low, high = (low - pad).ceil() - fmpq(1, 2), (high + pad).floor() + fmpq(1, 2)
        pad = fmpq(0)
    if start is not None:
        low = max(low, start)
    if stop is not None:
        high = min(high, stop)
    return low - pad, high + pad


def _total_length(intervals: Iterable[Window]) -> fmpq:
    """Σ (high - low)."""
    return sum((high - low for low, high in intervals), fmpq(0))


def _united(intervals: Iterable[Window], gap: fmpq | int = 0) -> list[Window]:
    """The union as ascending intervals, with those joined that are at most `gap` apart."""
    first, *others = sorted(intervals)
    united = [first]
    for low, high in others:
        last_low, last_high = united[-1]
        if low - last_high <= gap:
            united[-1] = (last_low, max(high, last_high))
        else:
            united.append((low, high))
    return united


def _neighbourhood(curves: Sequence[DensityCurve], boundary: fmpq, radius: fmpq) -> Window:
    """The interval to show round a boundary, so that the posteriors can be seen to cross there.

    It reaches `radius` to each side, and is narrowed until the log-odds of the two classes of greatest likelihood
    change across it by not much more than `_SWING`. For counts it reaches at least 5 to each side.
    """
    two_likeliest = np.argsort(_relative_logs(curves, [boundary])[:, 0])[-2:]
    least_radius = fmpq(5) if curves[0].is_count else fmpq(0)
    while radius > least_radius:
        before, after = _relative_logs(curves, [boundary - radius, boundary + radius])[two_likeliest].T
        if not np.isfinite([before, after]).all():
            break
        swing = abs(np.diff(after - before)[0])
        if swing < 1.5 * _SWING:
            break
        radius *= fmpq(max(1, int(2**40 * _SWING / swing)), 2**40)
    radius = max(radius, least_radius)
    return boundary - radius, boundary + radius


def _relative_logs(curves: Sequence[DensityCurve], points: Sequence[fmpq]) -> Floats:
    """ln(density / greatest density) at each point, with a row for each curve. Points are rounded for counts."""
    if curves[0].is_count:
        points = [fmpq(round(point)) for point in points]
    return split_logs(heights_at(curves, points), curves[0].bits)[1]
