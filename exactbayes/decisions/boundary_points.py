"""The points of the line at which a rule's decision changes.

The *score* of action a at x is Σ_i gains[a][i] p(x | ω_i), and the best rule takes the action of the largest score. The
*gains* are weights: the priors for the least error, and -loss * prior for the least risk.

Where the decision changes between two consecutive counts, the boundary is the real point at which the formulas of the
two scores are equal. A *piece* is an interval on which a function has one formula, held as a sum of terms.
"""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cache, cmp_to_key, partial
from itertools import pairwise

from sympy import Expr

from exactbayes.analysis.piecewise import Piece
from exactbayes.analysis.roots.between_counts import real_crossing
from exactbayes.analysis.roots.count_charts import real_chart
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.rules import Gains, Interval, Region, Rule, advantage_pieces
from exactbayes.distributions.base import OneFeature
from exactbayes.errors import CannotTell
from exactbayes.symbolic.signs.proved import compare

_Difference = Callable[[int, int], Sequence[Piece]]  # one action's score less another's, piece by piece


def boundary_points(problem: Problem, gains: Gains, rule: Rule) -> tuple[Expr, ...]:
    """The boundary points of a rule for one feature: one wherever neighbouring intervals decide differently.

    If outcomes that no class can produce lie between two such intervals, the point is taken halfway between the
    intervals. It is also taken halfway between two consecutive counts if no real crossing of the scores is found.
    """
    if any(not region.actions for region in rule.regions):
        raise CannotTell("cannot prove the boundaries: two curves come so close that they may touch or cross")
    if rule.thresholds is not None:
        return rule.thresholds
    points: list[Expr] = []
    difference = cache(partial(_score_difference, problem, gains))
    for left, right in pairwise(rule.regions):
        if not (isinstance(left.outcomes, Interval) and isinstance(right.outcomes, Interval)):
            continue
        if left.actions == right.actions:
            continue
        end, start = left.outcomes.high, right.outcomes.low
        if problem.space.has_whole_outcomes:
            crossing = _crossing_before(start, difference, left, right) if end == start else None
            point = (end - 1 + start) / 2 if crossing is None else crossing
        else:
            point = start if end == start else (end + start) / 2
        if not points or points[-1] != point:
            points.append(point)
    return tuple(points)


def crossing_of_two(problem: Problem, gains: Gains) -> tuple[Expr, ...]:
    """For counts, the real point at which two actions score the same, even if it lies outside the possible counts.

    Empty unless the log-ratio of the two scores is linear in the count, over the whole support.
    """
    pieces = _score_difference(problem, gains, 0, 1)
    return _linear_crossing(pieces[0]) if len(pieces) == 1 else ()


def _score_difference(problem: Problem, gains: Gains, action: int, other: int) -> tuple[Piece, ...]:
    """The action's score less the other's, piece by piece."""
    likelihoods = [likelihood for likelihood in problem.likelihoods if isinstance(likelihood, OneFeature)]
    return advantage_pieces(lambda true_class: likelihoods[true_class].pieces(), gains, action, other)


def _crossing_before(start: Expr, difference: _Difference, left: Region, right: Region) -> Expr | None:
    """The real point in [start - 1, start] at which the actions of `left` and `right` score the same.

    `start` is the first count of the region `right`. None unless one formula for the difference of the scores holds at
    both start - 1 and start.
    """
    loser = next((action for action in left.actions if action not in right.actions), left.actions[0])
    winner = next((action for action in right.actions if action not in left.actions), right.actions[0])
    pieces, order = difference(loser, winner), cmp_to_key(compare)
    index = bisect_left(pieces, order(start), key=lambda piece: order(piece.high))
    if index == len(pieces):
        return None
    piece = pieces[index]
    if not compare(piece.low, start) < 0 < compare(piece.high, start):
        return None
    if loser in right.actions:  # they tie at an outcome
        return start
    if winner in left.actions:
        return start - 1
    if crossing := _linear_crossing(piece):
        return crossing[0]
    return real_crossing(piece.terms, start)


def _linear_crossing(piece: Piece) -> tuple[Expr, ...]:
    """The real zero of the piece's formula, if that is two terms whose log-ratio is a line in the count."""
    chart = real_chart(piece.terms)
    return chart.points if chart else ()
