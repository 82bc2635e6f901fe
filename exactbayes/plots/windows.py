"""Which stretches of the line to show, so that every mode and every boundary can be seen."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from flint import fmpq

from exactbayes.plots.sampling import CentralRange, Curve, Span, heights, split_logs

_MOST_WINDOWS = 5
_LEAST_FILLED = fmpq(1, 5)  # an axis with less to see than this share is broken
_SWING = 10  # of the log-odds across a boundary's neighbourhood
_FEW_OUTCOMES = 31  # that are all shown, however unlikely
_MOST_NEIGHBOURHOODS = 20


def windows(
    curves: Sequence[Curve], bulks: Sequence[CentralRange], boundaries: Sequence[fmpq], *, every_mode: bool = True
) -> list[Span]:
    """One stretch, or several where the things to see are far apart for their size.

    Posteriors and ratios do not need `every_mode`: one that would hide how they change at the boundaries is left out.
    """
    start, stop = support(curves)
    if curves[0].is_count and start is not None and stop is not None and stop - start <= _FEW_OUTCOMES:
        return [(start, stop)]
    modes = [(bulk.low, bulk.high) for bulk in bulks]
    reach = max(high - low for low, high in modes) / 8
    near = [_neighbourhood(curves, point, reach) for point in boundaries[:_MOST_NEIGHBOURHOODS]]
    if near and not every_mode:
        modes = [(low, high) for low, high in modes if high - low < 12 * _length(near)]
    least = min(((high - low) / 2 for low, high in near), default=reach)  # round each of the other boundaries
    spans = _united([*modes, *near, *((point - least, point + least) for point in boundaries)])
    found = _united(spans, gap=_length(spans) / 2)
    if not every_mode:
        found = [(low, high) for low, high in found if any(low <= point <= high for point in boundaries)] or found
    is_sparse = _length(spans) < _LEAST_FILLED * (spans[-1][1] - spans[0][0])
    if not is_sparse or len(found) > _MOST_WINDOWS:
        found = [(spans[0][0], spans[-1][1])]
    return [_padded(span, (start, stop), curves[0].is_count) for span in found]


def support(curves: Sequence[Curve]) -> tuple[Any, Any]:
    """None is no end. An outcome r reaches from r - 1/2 to r + 1/2."""
    shift = fmpq(int(curves[0].is_count), 2)
    starts, stops = [curve.ends[0][0] for curve in curves], [curve.ends[-1][1] for curve in curves]
    return None if None in starts else min(starts) - shift, None if None in stops else max(stops) - shift


def _padded(span: Span, ends: tuple[Any, Any], is_count: bool) -> Span:
    """An edge of a density gets room beyond it, but an outcome that cannot occur gets none."""
    (low, high), (start, stop), pad = span, ends, (span[1] - span[0]) / 30
    if is_count:
        low, high, pad = (low - pad).ceil() - fmpq(1, 2), (high + pad).floor() + fmpq(1, 2), fmpq(0)
    return (low if start is None else max(low, start)) - pad, (high if stop is None else min(high, stop)) + pad


def _length(spans: Iterable[Span]) -> fmpq:
    return sum((high - low for low, high in spans), fmpq(0))


def _united(spans: Iterable[Span], gap: fmpq | int = 0) -> list[Span]:
    first, *others = sorted(spans)
    united = [first]
    for low, high in others:
        if low - united[-1][1] <= gap:
            united[-1] = (united[-1][0], max(high, united[-1][1]))
        else:
            united.append((low, high))
    return united


def _neighbourhood(curves: Sequence[Curve], point: fmpq, reach: fmpq) -> Span:
    """Within `reach`, the stretch over which the posteriors of the two likeliest classes change places."""

    def logs(*points: fmpq) -> np.ndarray:
        whole = [fmpq(each.round()) for each in points] if curves[0].is_count else points
        return split_logs(heights(curves, whole), curves[0].bits)[1]

    pair = np.argsort(logs(point)[:, 0])[-2:]
    least = fmpq(5) if curves[0].is_count else fmpq(0)
    while reach > least:
        before, after = logs(point - reach, point + reach)[pair].T
        if not np.isfinite([before, after]).all() or abs(np.diff(after - before)[0]) < 1.5 * _SWING:
            break
        reach *= fmpq(max(1, int(2**40 * _SWING / abs(np.diff(after - before)[0]))), 2**40)
    return point - max(reach, least), point + max(reach, least)
