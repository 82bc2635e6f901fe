"""The best rule for one feature: the upper envelope of the actions' scores, Σ_i gains[a][i] p(x | ω_i).

`densities` has each class's p(x | ω_i), as a sum of terms on each piece of its support. `Steps` are step functions:
lists of (point, the label from that point to the next).

A *term* is weight * exp(constant + Σ coefficient * statistic), where a *statistic* is a function of x, such as x² or ln
x. A *chart* of a function gives its zeros and its sign between them.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import cast

from sympy import Expr, Integer, S

from exactbayes.analysis.piecewise import Piece, merge_equal_steps
from exactbayes.analysis.roots.count_charts import LogLinearTerms, count_chart, differ_linearly
from exactbayes.analysis.roots.line_charts import line_chart
from exactbayes.analysis.terms import Term, X
from exactbayes.decisions.rules import (
    Actions,
    ChartOf,
    Gains,
    Interval,
    Rule,
    ScoreDifference,
)
from exactbayes.decisions.spaces.steps import (
    Steps,
    count_regions,
    overlaid,
    piecewise_steps,
    regions_of,
    steps_within,
    support_of,
)
from exactbayes.errors import NoClosedForm
from exactbayes.symbolic.build import ceiling, floor
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.simplify.tidy import tidy

Densities = Sequence[Sequence[Piece]]


def envelope_rule(densities: Densities, gains: Gains, chart_of: ChartOf, lines: LogLinearTerms | None = None) -> Rule:
    """The rule that takes the action of the largest score at each point of the classes' supports.

    `chart_of` finds the signs of a difference of scores. `lines` may be given for counts whose log-scores differ by
    linear functions of x, and is a quicker way to those signs.
    """
    support = support_of(densities) if lines is None else densities[0]
    envelope = _Envelope(densities, gains, chart_of, lines, support[0].low, support[-1].high)
    best = envelope.best_among(range(len(gains)))
    return Rule(regions_of(best, support), len(gains), envelope.comparisons)


class _Envelope:
    """The search for the largest score from `start` to `stop`. It compares each pair of actions at most once."""

    def __init__(
        self,
        densities: Densities,
        gains: Gains,
        chart_of: ChartOf,
        lines: LogLinearTerms | None,
        start: Expr,
        stop: Expr,
    ) -> None:
        self.densities, self.gains, self.chart_of, self.lines = densities, gains, chart_of, lines
        self.start, self.stop = start, stop
        self.comparisons: dict[tuple[int, int], ScoreDifference] = {}
        self._signs: dict[tuple[int, int], Steps[int | None]] = {}

    def best_among(self, actions: range) -> Steps[Actions]:
        """A step function of x with those of `actions` that tie for the largest score; none where that is not proved.

        It merges the envelopes of two halves, which takes O(k log k) comparisons where k actions cross k times.
        """
        if len(actions) == 1:
            return [(self.start, (actions[0],))]
        middle = len(actions) // 2
        first, second = self.best_among(actions[:middle]), self.best_among(actions[middle:])
        merged: Steps[Actions] = []
        for low, high, left, right in overlaid(first, second, self.stop):
            if not left or not right:
                merged.append((low, ()))
                continue
            winners: dict[int | None, Actions] = {1: left, -1: right, 0: left + right, None: ()}
            signs = steps_within(self._signs_of(left[0], right[0]), low, high, self.stop)
            merged += [(point, winners[sign]) for point, sign in signs]
        return merge_equal_steps(merged)

    def _signs_of(self, action: int, other: int) -> Steps[int | None]:
        """The sign of the action's score less the other's; None where it could not be proved."""
        pair = action, other
        if pair not in self._signs:
            self.comparisons[pair] = ScoreDifference(self.densities, self.gains, pair, self.chart_of)
            self._signs[pair] = self._signs_by_lines(action, other) or self._signs_by_charts(self.comparisons[pair])
        return self._signs[pair]

    def _signs_by_lines(self, action: int, other: int) -> Steps[int | None] | None:
        """The signs from the crossing of two log-scores that are lines, or None if that does not settle them."""
        if self.lines is None:
            return None
        last = None if self.stop is S.Infinity else self.stop.p - 1
        runs = self.lines.runs(action, other, self.start.p, last)
        return [(Integer(outcome), sign) for outcome, sign in runs] if runs else None

    def _signs_by_charts(self, comparison: ScoreDifference) -> Steps[int | None]:
        """The signs from the zeros of the difference on each piece. Outside the pieces both scores are 0."""
        labels = [(chart.points, chart.signs) for chart in comparison.charts]
        return piecewise_steps(comparison.pieces, labels, self.start, self.stop, 0)


def count_rule(densities: Densities, gains: Gains) -> Rule:
    """The best rule for a count, where the problem has no symbols."""
    return envelope_rule(densities, gains, count_chart, _score_lines(densities, gains))


def symbolic_count_rule(densities: Densities, gains: Gains) -> Rule:
    """The best rule for a count, where the problem has symbols and all log-likelihood ratios are linear in the count.

    The rule is found as if the count were a real number, and its thresholds are then rounded to whole counts.
    """
    terms = _single_terms(densities)
    if terms is None:
        raise NoClosedForm("the log-ratio of the classes is not linear in the count")
    support = densities[0][0]
    shared = Term(S.One, S.Zero, {statistic: factor for statistic, factor in terms[0].shape.items() if statistic != X})
    exponentials = [[Piece(S.NegativeInfinity, S.Infinity, (term.over(shared),))] for term in terms]
    real = envelope_rule(exponentials, gains, line_chart)
    thresholds = tuple(tidy(cast(Interval, region.outcomes).low) for region in real.regions[1:])
    runs = [(support.low, real.regions[0].actions)]
    for (left, right), threshold in zip(pairwise(real.regions), thresholds, strict=True):
        # An outcome on the threshold goes to the first of the two actions.
        start = floor(threshold) + 1 if left.actions < right.actions else ceiling(threshold)
        runs.append((start, right.actions))
    return Rule(count_regions(runs, [support]), len(gains), real.comparisons, thresholds)


def _single_terms(densities: Densities) -> list[Term] | None:
    """Each density as a single term, if all are single terms on one support with log-ratios linear in x; else None."""
    first = densities[0][0]
    for pieces in densities:
        piece = pieces[0]
        if len(pieces) > 1 or len(piece.terms) != 1 or (piece.low, piece.high) != (first.low, first.high):
            return None
        if not differ_linearly(piece.terms[0], first.terms[0]):
            return None
    return [pieces[0].terms[0] for pieces in densities]


def _score_lines(densities: Densities, gains: Gains) -> LogLinearTerms | None:
    """The log-scores as lines in x, apart from a part that they share, for a quick numerical comparison; or None.

    Each score must be a positive multiple of one of the `_single_terms`, as for binomials of one n under the 0-1 loss.
    """
    if any(len(weights) != 1 for weights in gains):
        return None
    terms = _single_terms(densities)
    if terms is None:
        return None
    scores = [terms[true_class].times(weight) for weights in gains for true_class, weight in weights.items()]
    return LogLinearTerms(scores) if all(known_sign(score.weight) == 1 for score in scores) else None
