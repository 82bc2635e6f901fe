"""The likelihood ratio f₂ / f₁ of one feature, on the intervals that two tests decide differently.

A likelihood is a sum of terms, weight * exp(exponent), on each piece of its support. `Steps` is a step function: a
list of (point, label), where each label holds from its point to the next.

The search for a Neyman-Pearson or minimax test brackets the answer between two tests. An interval that they decide
differently is *disputed*, and only there is the answer's decision still unknown.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sympy import Add, Expr, S

from exactbayes.analysis.derivatives import derivative
from exactbayes.analysis.piecewise import merge_equal_steps
from exactbayes.analysis.roots.formula_pieces import UnusableFormula, signed_pieces
from exactbayes.analysis.terms import Term, X, combined, constant_ratio
from exactbayes.caching import cached_property
from exactbayes.decisions.rules import Actions, Interval, Rule
from exactbayes.decisions.spaces.ordered import OrderedSpace
from exactbayes.decisions.spaces.steps import (
    Steps,
    on_common_pieces,
    overlaid,
    piecewise_steps,
    regions_of,
    steps_within,
)
from exactbayes.errors import CannotTell, DomainError
from exactbayes.symbolic.build import divide, exp
from exactbayes.symbolic.cases.identities import is_zero
from exactbayes.symbolic.nodes import INFINITIES
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.substitution import substitute

_MOST_PAIRS = 9  # of terms, for which the sign of the ratio's slope is sought


@dataclass(frozen=True)
class RatioPiece:
    """An interval from `low` to `high`, on which f₁ and f₂ are the sums of the terms `first` and `second`."""

    low: Expr
    high: Expr
    first: Sequence[Term]
    second: Sequence[Term]

    def ratio_at(self, point: Expr) -> Expr:
        """f₂ / f₁ at the point. Both are first divided by one term's exponential, so common factors cancel."""
        first, second = (
            Add(*(term.weight * exp(substitute(_excess(term, self.first[0]), {X: point})) for term in terms))
            for terms in (self.first, self.second)
        )
        return divide(second, first)

    def edge_ratios(self) -> Iterator[Expr]:
        """The limits of the ratio at the two ends, where they are plainly finite and positive: thresholds to try."""
        statistics = {key for term in (*self.first, *self.second) for key in term.over(self.first[0]).shape}
        for edge in (self.low, self.high):
            if edge in INFINITIES:
                continue
            try:
                if not any(substitute(key, {X: edge}).has(*INFINITIES) for key in statistics):
                    yield tidy(self.ratio_at(edge))
            except DomainError:  # a pole
                continue

    @cached_property  # a piece lives within one case of one search, so what was proved of it stays true
    def slope_signs(self) -> Steps[int]:
        """The signs of the ratio's slope, which are those of f₂' f₁ - f₂ f₁'. Empty if they are not proved."""
        if len(self.first) * len(self.second) > _MOST_PAIRS:
            return []
        try:
            slope = Add(*(self._slope_part(above, below) for above in self.second for below in self.first))
            pieces = signed_pieces(slope, self.low, self.high)
        except (CannotTell, DomainError, UnusableFormula):
            return []
        return merge_equal_steps([(piece.low, side) for piece, side in pieces])

    def _slope_part(self, above: Term, below: Term) -> Expr:
        """a' b - a b' for a term a of f₂ and a term b of f₁, over a positive factor that all such pairs share."""
        size = exp(_excess(above, self.second[0]) + _excess(below, self.first[0]))
        return above.weight * below.weight * size * derivative(_excess(above, below), X)

    def flat_ratio(self) -> Expr | None:
        """The value of the ratio, if it is proved to be constant."""
        if (ratio := constant_ratio(self.second, self.first)) is not None:
            return tidy(ratio)
        if self.slope_signs == [(self.low, 0)]:
            return tidy(self.ratio_at(_point_between(self.low, self.high)))
        return None


def _excess(term: Term, other: Term) -> Expr:
    """The exponent of one term less that of the other."""
    return term.over(other).exponent


def _point_between(low: Expr, high: Expr) -> Expr:
    """A point inside an interval, whose ends may be infinite."""
    if low in INFINITIES:
        return S.Zero if high in INFINITIES else high - 1
    return low + 1 if high in INFINITIES else (low + high) / 2


@dataclass(frozen=True)
class DisputedInterval:
    """An interval within one piece, which two tests decide differently. Of counts, `high` is left out."""

    low: Expr
    high: Expr
    piece: RatioPiece

    def slope_signs(self) -> Steps[int]:
        """The signs of the ratio's slope on the interval. Empty if they are not proved."""
        signs = self.piece.slope_signs
        return steps_within(signs, self.low, self.high, self.piece.high) if signs else []

    def is_symmetric(self, centre: Expr) -> bool:
        """Whether the interval, and the ratio on it, are proved to be symmetric about the centre."""
        if self.low in INFINITIES or self.high in INFINITIES:
            is_centred = self.low == -self.high
        else:
            is_centred = is_zero(self.low + self.high - 2 * centre)
        return is_centred and is_zero(self.piece.ratio_at(2 * centre - X) - self.piece.ratio_at(X))


Dispute = Steps[Actions | DisputedInterval]  # the actions where two tests agree, and the intervals where they do not


def disputed_intervals(dispute: Dispute) -> list[DisputedInterval]:
    """The intervals on which the two tests disagree, from left to right."""
    return [label for _, label in dispute if isinstance(label, DisputedInterval)]


class LikelihoodRatio:
    """f₂ / f₁ for one numeric feature, on the pieces that the two likelihoods have in common."""

    def __init__(self, space: OrderedSpace) -> None:
        self.support, second = on_common_pieces(space.densities())
        self.pieces = [
            RatioPiece(one.low, one.high, combined(one.terms), combined(two.terms))
            for one, two in zip(self.support, second, strict=True)
        ]

    def dispute(self, one: Rule, other: Rule) -> Dispute:
        """A step function that has the actions where two rules agree, and a `DisputedInterval` where they do not."""
        start, stop = self.support[0].low, self.support[-1].high
        both = overlaid(_action_steps(one), _action_steps(other), stop)
        agreed = merge_equal_steps([(low, first if first == second else None) for low, _, first, second in both])
        labels: list[tuple[Sequence[Expr], Sequence[int | None]]] = [((), (i,)) for i in range(len(self.support))]
        piece_indices = piecewise_steps(self.support, labels, start, stop, None)
        dispute: Dispute = []
        for low, high, actions, index in overlaid(agreed, piece_indices, stop):
            if index is not None:
                dispute.append((low, DisputedInterval(low, high, self.pieces[index]) if actions is None else actions))
        return dispute

    def settled(self, dispute: Dispute, verdicts: Sequence[Steps[Actions]]) -> Rule:
        """The rule that keeps the agreed actions of the dispute, and decides the disputed intervals by `verdicts`.

        `verdicts` has a step function of actions for each disputed interval, from left to right.
        """
        remaining = iter(verdicts)
        steps: Steps[Actions] = []
        for low, label in dispute:
            steps += next(remaining) if isinstance(label, DisputedInterval) else [(low, label)]
        return Rule(regions_of(merge_equal_steps(steps), self.support), 2)


def _action_steps(rule: Rule) -> Steps[Actions]:
    """The actions of a rule whose regions are intervals, as a step function."""
    steps = []
    for region in rule.regions:
        assert isinstance(region.outcomes, Interval)
        steps.append((region.outcomes.low, region.actions))
    return steps
