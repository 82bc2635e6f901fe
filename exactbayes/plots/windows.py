"""Which stretches of the line to show, so that every mode and every boundary can be seen."""

from collections.abc import Iterable, Sequence

import numpy as np
from flint import fmpq

from exactbayes.plots.sampling import Bulk, Curve, Span, heights, split_logs

_MOST_WINDOWS = 5
_LEAST_FILLED = fmpq(1, 5)  # an axis with less to see than this share is broken
_SWING = 10  # of the log-odds across a boundary's neighbourhood
_FEW_OUTCOMES = 30


def windows(curves: Sequence[Curve], bulks: Sequence[Bulk], boundaries: Sequence[fmpq]) -> list[Span]:
    """One stretch, or several where the things to see are far apart for their size."""
    starts, stops = [curve.ends[0][0] for curve in curves], [curve.ends[-1][1] for curve in curves]
    start, stop = None if None in starts else min(starts), None if None in stops else max(stops)  # type: ignore[type-var]
    half = fmpq(1, 2) if curves[0].is_count else fmpq(0)
    if half and start is not None and stop is not None and stop - start <= _FEW_OUTCOMES + 1:
        return [(start - half, stop - half)]
    reach = max(bulk.high - bulk.low for bulk in bulks) / 8
    near = [_neighbourhood(curves, point, reach) for point in boundaries[: 2 * _MOST_WINDOWS]]
    spans = _united([*((bulk.low, bulk.high) for bulk in bulks), *near, *((point, point) for point in boundaries)])
    filled = sum((high - low for low, high in spans), fmpq(0))
    broken = _united(spans, gap=filled / 2)
    if filled > _LEAST_FILLED * (spans[-1][1] - spans[0][0]) or len(broken) > _MOST_WINDOWS:
        broken = [(spans[0][0], spans[-1][1])]
    padded = []
    for low, high in broken:
        pad = (high - low) / 30
        if half:  # no room for outcomes that cannot occur
            low, high = (low - pad).floor() + half, (high + pad).ceil() - half
            padded.append(
                (low if start is None else max(low, start - half), high if stop is None else min(high, stop - half))
            )
        else:
            low, high = low if start is None else max(low, start), high if stop is None else min(high, stop)
            padded.append((low - pad, high + pad))
    return padded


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
