"""Step functions on the line, and the regions of a rule that is one.

A step function is a list of (point, label) in ascending order. Each label holds from its point to the next one. The
first point is the start of the range, and its end, `stop`, is passed separately.

A `Piece` is an interval from `low` to `high`, with the terms whose sum is a density's formula there.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from sympy import Expr, S

from exactbayes.analysis.piecewise import Piece, merge_equal_steps, weighted_sum
from exactbayes.analysis.roots.isolated import are_same_root
from exactbayes.decisions.rules import Actions, Interval, Region
from exactbayes.symbolic.build import maximum, minimum
from exactbayes.symbolic.signs.proved import compare

Label = TypeVar("Label")
Other = TypeVar("Other")
Steps = list[tuple[Expr, Label]]


def piecewise_steps(
    pieces: Sequence[Piece],
    labels: Sequence[tuple[Sequence[Expr], Sequence[Label]]],
    start: Expr,
    stop: Expr,
    elsewhere: Label,
) -> Steps[Label]:
    """One step function from start to stop, which is `elsewhere` outside the pieces.

    For each piece, `labels` has its inner points, and the labels of the intervals into which they split it.
    """
    steps: Steps[Label] = []
    reached = start
    for piece, (points, piece_labels) in zip(pieces, labels, strict=True):
        if compare(reached, piece.low):
            steps.append((reached, elsewhere))
        steps += zip((piece.low, *points), piece_labels, strict=True)
        reached = piece.high
    if compare(reached, stop):
        steps.append((reached, elsewhere))
    return merge_equal_steps(steps)


def overlaid(left: Steps[Label], right: Steps[Other], stop: Expr) -> Iterator[tuple[Expr, Expr, Label, Other]]:
    """(low, high, left label, right label) for each interval on which both step functions are constant."""
    i = j = 0
    low = left[0][0]
    while i + 1 < len(left) or j + 1 < len(right):
        if i + 1 == len(left):
            order = 1
        elif j + 1 == len(right):
            order = -1
        else:
            order = _order(left[i + 1][0], right[j + 1][0])
        high = left[i + 1][0] if order <= 0 else right[j + 1][0]
        yield low, high, left[i][1], right[j][1]
        low = high
        if order <= 0:
            i += 1
        if order >= 0:
            j += 1
    yield low, stop, left[i][1], right[j][1]


def steps_within(steps: Steps[Label], low: Expr, high: Expr, stop: Expr) -> Steps[Label]:
    """The part from low to high of a step function that ends at `stop`."""
    if low is steps[0][0] and high is stop:
        return list(steps)
    part = [(low, steps[0][1])]
    for point, label in steps[1:]:
        if len(part) == 1 and low != steps[0][0] and _order(point, low) <= 0:
            part = [(low, label)]
        elif high == stop or _order(point, high) < 0:
            part.append((point, label))
        else:
            break
    return part


def _order(point: Expr, other: Expr) -> int:
    """The sign of point - other. Digits cannot show that two numerical roots are equal, so that is tested first."""
    return 0 if are_same_root(point, other) else compare(point, other)


def support_of(densities: Iterable[Iterable[Piece]]) -> tuple[Piece, ...]:
    """The union of the densities' supports, as ascending pieces without terms."""
    blanks = ([Piece(piece.low, piece.high, ()) for piece in pieces] for pieces in densities)
    return weighted_sum((S.One, pieces) for pieces in blanks)


def on_common_pieces(densities: Sequence[Sequence[Piece]]) -> list[tuple[Piece, ...]]:
    """The densities, each cut at the edges of all of them. A piece outside a density's own support has no terms."""
    blank = [Piece(piece.low, piece.high, ()) for pieces in densities for piece in pieces]
    return [weighted_sum([(S.One, pieces), (S.One, blank)]) for pieces in densities]


def regions_of(actions: Steps[Actions], support: Sequence[Piece]) -> tuple[Region, ...]:
    """A region for each step of the actions, without the outcomes that lie outside the support."""
    start, stop = support[0].low, support[-1].high
    if len(support) == 1:
        return _adjoining_regions(actions, stop)
    is_inside = piecewise_steps(support, [((), (True,))] * len(support), start, stop, False)
    intervals = overlaid(actions, is_inside, stop)
    return tuple(Region(Interval(low, high), best) for low, high, best, is_possible in intervals if is_possible)


def count_regions(runs: Steps[Actions], support: Sequence[Piece]) -> tuple[Region, ...]:
    """`regions_of` for counts: the steps `runs` begin at whole numbers, which are first clipped to the support.

    A region whose ends hold symbols may be empty for some values of them.
    """
    start, stop = support[0].low, support[-1].high
    cuts = [start, *(minimum(stop, maximum(start, cut)) for cut, _ in runs[1:]), stop]
    steps = merge_equal_steps(
        [(low, run[1]) for low, high, run in zip(cuts, cuts[1:], runs, strict=False) if low != high]
    )
    if any(cut.free_symbols for cut in cuts):
        return _adjoining_regions(steps, stop)
    return regions_of(steps, support)


def _adjoining_regions(steps: Steps[Actions], stop: Expr) -> tuple[Region, ...]:
    """A region for each step, with no gaps between them."""
    ends = [*(low for low, _ in steps[1:]), stop]
    return tuple(Region(Interval(low, high), actions) for (low, actions), high in zip(steps, ends, strict=True))
