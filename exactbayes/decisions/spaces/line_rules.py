"""The best rule for one feature: the upper envelope of the actions' scores."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from sympy import Expr, Integer, S

from exactbayes.analysis.piecewise import Piece, joined, weighted_sum
from exactbayes.analysis.roots.count_charts import Lines, count_chart, differ_linearly
from exactbayes.analysis.roots.isolated import are_same_root
from exactbayes.analysis.roots.sign_charts import line_chart
from exactbayes.analysis.terms import SignChart, Term, X
from exactbayes.decisions.rules import Comparison, Gains, Interval, Region, Rule
from exactbayes.distributions.base import Kind, OneFeature
from exactbayes.errors import NoClosedForm
from exactbayes.symbolic.build import ceiling, floor, maximum, minimum
from exactbayes.symbolic.signs.proved import compare, known_sign
from exactbayes.symbolic.simplify.tidy import tidy

Label = TypeVar("Label")
Other = TypeVar("Other")
# A step function: each label holds from its point to the next one's. The first point is the start of the range.
Steps = list[tuple[Expr, Label]]
Actions = tuple[int, ...]


def line_rule(likelihoods: Sequence[OneFeature], gains: Gains, symbolic: bool) -> Rule:
    densities = [likelihood.pieces() for likelihood in likelihoods]
    if likelihoods[0].kind is not Kind.COUNTS:
        return _envelope_rule(densities, gains, line_chart)
    if symbolic:
        return _symbolic_counts(densities, gains)
    return _envelope_rule(densities, gains, count_chart, _score_lines(densities, gains))


def _lone_terms(densities: Sequence[Sequence[Piece]]) -> list[Term] | None:
    """Each density's one term, if they have one support and their log-ratios are lines."""
    first = densities[0][0]
    for piece, *more in densities:
        is_alone = not more and len(piece.terms) == 1 and (piece.low, piece.high) == (first.low, first.high)
        if not (is_alone and differ_linearly(piece.terms[0], first.terms[0])):
            return None
    return [pieces[0].terms[0] for pieces in densities]


def _score_lines(densities: Sequence[Sequence[Piece]], gains: Gains) -> Lines | None:
    """The scores, if each is a positive multiple of such a term, as for coins. Then balls compare them."""
    if any(len(weights) != 1 for weights in gains) or (terms := _lone_terms(densities)) is None:
        return None
    scores = [terms[place].times(weight) for weights in gains for place, weight in weights.items()]
    return Lines(scores) if all(known_sign(score.weight) == 1 for score in scores) else None


def _envelope_rule(
    densities: Sequence[Sequence[Piece]],
    gains: Gains,
    chart: Callable[[Iterable[Term], Expr, Expr], SignChart],
    lines: Lines | None = None,
) -> Rule:
    support = support_of(densities) if lines is None else densities[0]
    start, stop = support[0].low, support[-1].high
    comparisons = {}
    known: dict[tuple[int, int], Steps[int | None]] = {}

    def signs(action: int, other: int) -> "Steps[int | None]":  # quoted, so that it is not evaluated for each rule
        if (action, other) not in known:
            comparisons[action, other] = pair = Comparison(densities, gains, (action, other), chart)
            if runs := lines and lines.runs(action, other, start.p, None if stop is S.Infinity else stop.p - 1):
                known[action, other] = [(Integer(outcome), side) for outcome, side in runs]
            else:
                labels = [(found.points, found.signs) for found in pair.charts]
                known[action, other] = piecewise_steps(pair.pieces, labels, start, stop, 0)
        return known[action, other]

    best = _envelope(signs, range(len(gains)), start, stop)
    return Rule(regions_of(best, support), len(gains), comparisons)


def _envelope(
    signs: Callable[[int, int], Steps[int | None]], actions: range, start: Expr, stop: Expr
) -> Steps[Actions]:
    """Merge the envelopes of halves of the actions, which takes O(k log k) comparisons where they cross k times."""
    if len(actions) == 1:
        return [(start, (actions[0],))]
    middle = len(actions) // 2
    first, second = _envelope(signs, actions[:middle], start, stop), _envelope(signs, actions[middle:], start, stop)
    merged: Steps[Actions] = []
    for low, high, left, right in overlaid(first, second, stop):
        winners: dict[int | None, Actions] = {1: left, -1: right, 0: left + right, None: ()}
        steps = within(signs(left[0], right[0]), low, high, stop) if left and right else [(low, None)]
        merged += [(point, winners[side]) for point, side in steps]
    return joined(merged)


def support_of(densities: Iterable[Iterable[Piece]]) -> tuple[Piece, ...]:
    return weighted_sum((S.One, [Piece(piece.low, piece.high, ()) for piece in pieces]) for pieces in densities)


def regions_of(actions: Steps[Actions], support: Sequence[Piece]) -> tuple[Region, ...]:
    """The steps as regions, without the outcomes that no class can produce."""
    start, stop = support[0].low, support[-1].high
    if len(support) == 1:
        return _adjoining(actions, stop)
    possible = piecewise_steps(support, [((), (True,))] * len(support), start, stop, False)
    cells = overlaid(actions, possible, stop)
    return tuple(Region(Interval(low, high), best) for low, high, best, is_possible in cells if is_possible)


def piecewise_steps(
    pieces: Sequence[Piece],
    labels: Sequence[tuple[Sequence[Expr], Sequence[Label]]],
    start: Expr,
    stop: Expr,
    elsewhere: Label,
) -> Steps[Label]:
    """One step function from the inner points and the labels of each piece."""
    steps: Steps[Label] = []
    reached = start
    for piece, (points, piece_labels) in zip(pieces, labels, strict=True):
        if compare(reached, piece.low):
            steps.append((reached, elsewhere))
        steps += zip((piece.low, *points), piece_labels, strict=True)
        reached = piece.high
    if compare(reached, stop):
        steps.append((reached, elsewhere))
    return joined(steps)


def overlaid(left: Steps[Label], right: Steps[Other], stop: Expr) -> Iterator[tuple[Expr, Expr, Label, Other]]:
    """The cells on which both step functions are constant."""
    i = j = 0
    low = left[0][0]
    while i + 1 < len(left) or j + 1 < len(right):
        order = 1 if i + 1 == len(left) else -1 if j + 1 == len(right) else _order(left[i + 1][0], right[j + 1][0])
        high = left[i + 1][0] if order <= 0 else right[j + 1][0]
        yield low, high, left[i][1], right[j][1]
        low, i, j = high, i + (order <= 0), j + (order >= 0)
    yield low, stop, left[i][1], right[j][1]


def _order(point: Expr, other: Expr) -> int:
    return 0 if are_same_root(point, other) else compare(point, other)


def within(steps: Steps[Label], low: Expr, high: Expr, stop: Expr) -> Steps[Label]:
    part = [(low, steps[0][1])]
    for point, label in steps[1:]:
        if len(part) == 1 and low != steps[0][0] and _order(point, low) <= 0:
            part = [(low, label)]
        elif high == stop or _order(point, high) < 0:
            part.append((point, label))
        else:
            break
    return part


def _symbolic_counts(densities: Sequence[Sequence[Piece]], gains: Gains) -> Rule:
    """Where all log-ratios are lines, find their envelope over the reals, and cut the counts at its corners."""
    if (terms := _lone_terms(densities)) is None:
        raise NoClosedForm("the log-ratio of the classes is not linear in the count")
    first = densities[0][0]
    shared = Term(S.One, S.Zero, {key: value for key, value in terms[0].shape.items() if key != X})
    lines = [[Piece(S.NegativeInfinity, S.Infinity, (term.over(shared),))] for term in terms]
    real = _envelope_rule(lines, gains, line_chart)
    thresholds = tuple(tidy(region.outcomes.low) for region in real.regions[1:])  # type: ignore[attr-defined]
    runs = [(first.low, real.regions[0].actions)]
    for left, right, threshold in zip(real.regions, real.regions[1:], thresholds, strict=False):
        # An outcome on the threshold goes to the first of the two.
        runs.append((floor(threshold) + 1 if left.actions < right.actions else ceiling(threshold), right.actions))
    return Rule(count_regions(runs, [first]), len(gains), real.comparisons, thresholds)


def count_regions(runs: Steps[Actions], support: Sequence[Piece]) -> tuple[Region, ...]:
    """Regions from runs whose whole starts may lie outside the support. Symbolic runs may turn out to be empty."""
    start, stop = support[0].low, support[-1].high
    cuts = [start, *(minimum(stop, maximum(start, cut)) for cut, _ in runs[1:]), stop]
    steps = joined([(low, run[1]) for low, high, run in zip(cuts, cuts[1:], runs, strict=False) if low != high])
    return _adjoining(steps, stop) if any(cut.free_symbols for cut in cuts) else regions_of(steps, support)


def _adjoining(steps: Steps[Actions], stop: Expr) -> tuple[Region, ...]:
    ends = [*(low for low, _ in steps[1:]), stop]
    return tuple(Region(Interval(low, high), actions) for (low, actions), high in zip(steps, ends, strict=True))
