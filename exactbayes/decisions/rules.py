"""A decision rule: a partition of the outcomes into regions, with an action for each.

Every error, risk and confusion matrix is a weighted sum of the classes' masses on a rule's regions.

Classes and actions go by their indices. The *score* of action a at the observation x is Σ_i gains[a][i] p(x | ω_i),
and the best rule takes the action of the largest score. With gains[a] = {a: prior_a} that rule has the least error.

The *mass* of a set is its probability. A *payoff* is a number for each action, such as its loss given one class, whose
expectation is wanted. A *piece* is an interval on which a function has one formula, held as a sum of terms.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, Protocol, Self

from sympy import Add, Expr, S

from exactbayes.analysis.piecewise import Piece, weighted_sum
from exactbayes.analysis.roots.charts import SignChart
from exactbayes.analysis.terms import Term
from exactbayes.caching import cached_property
from exactbayes.distributions.base import Distribution, OneFeature
from exactbayes.reports.extents import Extent, OutcomeList, RealInterval
from exactbayes.reports.observations import Observation
from exactbayes.symbolic.between import Between
from exactbayes.symbolic.build import maximum, minimum
from exactbayes.symbolic.value import Value
from exactbayes.symbolic.weighted_sums import weighted_total

Gains = Sequence[Mapping[int, Expr]]  # for each action, the weight of each class; one that is left out has weight 0
Actions = tuple[int, ...]  # those that tie for best
Payoff = Callable[[int], Expr]  # of each action
ChartOf = Callable[[Iterable[Term], Expr, Expr], SignChart]  # the signs of a sum of terms, from one end to the other


class Outcomes(Protocol):
    """A set of outcomes. Each sample space has its own kinds of set."""

    def mass(self, distribution: Any) -> Expr:
        """P(X in the set), where X has this distribution, which must be one on the set's sample space."""

    def extent(self) -> Extent:
        """A description of the set, for reports.

        Reports get it through `SampleSpace.extent`, which knows whether an interval is of whole numbers.
        """

    @classmethod
    def union(cls, neighbours: Sequence[Self]) -> Sequence[Self]:
        """The union of sets that are consecutive in a rule, in as few sets as possible, to shorten sums of masses."""


@dataclass(frozen=True)
class Interval:
    """The outcomes with low <= x < high. So for counts, `high` is the first one left out."""

    low: Expr
    high: Expr

    def mass(self, distribution: OneFeature) -> Expr:
        """The probability of the set under the distribution."""
        return distribution.mass(self.low, self.high)

    def extent(self) -> Extent:
        """The set in a form that can be shown."""
        return RealInterval(Value(self.low), Value(self.high))

    @classmethod
    def union(cls, neighbours: Sequence[Self]) -> Sequence[Self]:
        """The one interval from the first to the last."""
        return [cls(neighbours[0].low, neighbours[-1].high)]  # a gap between regions has no mass


@dataclass(frozen=True)
class Listed:
    """Finitely many outcomes, given one by one."""

    members: tuple[Observation, ...]

    def mass(self, distribution: Distribution) -> Expr:
        """The probability of the set under the distribution."""
        return Add(*map(distribution.likelihood, self.members))

    def extent(self) -> Extent:
        """The set in a form that can be shown."""
        return OutcomeList(self.members)

    @classmethod
    def union(cls, neighbours: Sequence[Self]) -> Sequence[Self]:
        """The sets as they are, since joining lists would not shorten the sum of their masses."""
        return neighbours


@dataclass(frozen=True)
class Region:
    """A set of outcomes, with the actions that tie for best on it.

    The first action is taken, unless `chances` gives each a probability. A region without actions is a sliver in
    which the best action could not be proved.
    """

    outcomes: Outcomes
    actions: Actions
    chances: tuple[Expr, ...] | None = None

    def average(self, payoff: Payoff) -> Expr | None:
        """The mean payoff of the action that is taken here, or None if the action is unknown."""
        if self.chances is not None:
            return Add(*(chance * payoff(action) for action, chance in zip(self.actions, self.chances, strict=True)))
        return payoff(self.actions[0]) if self.actions else None


@dataclass(frozen=True)
class ScoreDifference:
    """For one feature, the score of `actions[0]` less that of `actions[1]`, with where it is positive or negative.

    `densities` are the classes' likelihoods, and `chart_of` finds the zeros and signs of a sum of terms on an interval.
    A rule keeps these differences as a record of how it was found. With symbols the signs are worked out at once, while
    the conditions on the symbols that the rule holds under are in force; only for numbers may they wait until they are
    read.
    """

    densities: Sequence[Sequence[Piece]]
    gains: Gains
    actions: tuple[int, int]
    chart_of: ChartOf

    @cached_property
    def pieces(self) -> tuple[Piece, ...]:
        """The difference, as a sum of terms on each interval."""
        return advantage_pieces(self.densities.__getitem__, self.gains, *self.actions)

    @cached_property
    def charts(self) -> tuple[SignChart, ...]:
        """The zeros and signs of the difference on each of the pieces."""
        return tuple(self.chart_of(piece.terms, piece.low, piece.high) for piece in self.pieces)


@dataclass(frozen=True)
class Rule:
    """The regions of a decision rule, in ascending order where the outcomes have an order.

    `comparisons` holds the difference of scores for each pair of actions that was compared in finding the rule, with
    the lesser index first. `thresholds`, in a rule for counts with symbols, are the real points at which the best
    action changes, before they are rounded to whole counts.
    """

    regions: tuple[Region, ...]
    action_count: int
    comparisons: Mapping[tuple[int, int], ScoreDifference] = field(default_factory=dict, compare=False)
    thresholds: tuple[Expr, ...] | None = None

    def merged_regions(self, payoff: Payoff) -> list[tuple[Expr | None, Outcomes]]:
        """The sets on which the payoff is not zero, each with its payoff; neighbours of equal payoff are joined."""
        merged: list[tuple[Expr | None, Outcomes]] = []
        for amount, regions in groupby(self.regions, lambda region: region.average(payoff)):
            if amount is not S.Zero:
                neighbours = [region.outcomes for region in regions]
                merged += [(amount, outcomes) for outcomes in neighbours[0].union(neighbours)]
        return merged

    def expectation(self, distribution: Distribution, payoff: Payoff) -> Expr:
        """E[payoff(action at X)], where X has this distribution."""
        return self._mean(distribution, payoff, self.merged_regions(payoff))

    def expectations(self, distributions: Iterable[Distribution], payoff: Payoff) -> tuple[Expr, ...]:
        """`expectation` for each of the distributions."""
        merged = self.merged_regions(payoff)
        return tuple(self._mean(distribution, payoff, merged) for distribution in distributions)

    def _mean(self, distribution: Distribution, payoff: Payoff, merged: list[tuple[Expr | None, Outcomes]]) -> Expr:
        """Σ payoff * mass over the sets of `merged_regions`.

        A set on which the action is unknown adds a number known only to lie between its mass times the least payoff and
        its mass times the largest.
        """
        parts: list[tuple[Expr, Expr]] = []
        for amount, outcomes in merged:
            mass = outcomes.mass(distribution)
            if amount is None:
                payoffs = list(map(payoff, range(self.action_count)))
                parts.append((S.One, Between(minimum(*payoffs) * mass, maximum(*payoffs) * mass)))
            else:
                parts.append((amount, mass))
        return weighted_total(parts, in_order=False)


def score(weights: Mapping[int, Expr], likelihoods: Sequence[Expr]) -> Expr:
    """Σ_i weights[i] * likelihoods[i]: the score of the action that has these weights."""
    return Add(*(weight * likelihoods[true_class] for true_class, weight in weights.items()))


def advantage(gains: Gains, action: int, other: int) -> dict[int, Expr]:
    """The weights of the action's score less the other's, without those that are zero."""
    weights = dict(gains[action])
    for true_class, weight in gains[other].items():
        weights[true_class] = weights[true_class] - weight if true_class in weights else -weight
    return {true_class: weight for true_class, weight in weights.items() if weight is not S.Zero}


def advantage_pieces(
    density_of: Callable[[int], Sequence[Piece]], gains: Gains, action: int, other: int
) -> tuple[Piece, ...]:
    """The action's score less the other's, as a piecewise function of one feature."""
    weights = advantage(gains, action, other)
    return weighted_sum((weight, density_of(true_class)) for true_class, weight in weights.items())
