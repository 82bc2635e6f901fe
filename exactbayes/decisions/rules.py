"""A rule is a partition of the outcomes with an action for each part. Every figure is a sum of its masses."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, Protocol, Self

from sympy import Add, Expr, S

from exactbayes.analysis.piecewise import Piece, weighted_sum
from exactbayes.analysis.terms import SignChart, Term
from exactbayes.caching import cached_property
from exactbayes.symbolic.build import maximum, minimum
from exactbayes.symbolic.functions import Between
from exactbayes.symbolic.weighted_sums import weighted_total

# An action scores Σ weight * likelihood over the classes in its mapping, and the largest score decides.
Gains = Sequence[Mapping[int, Expr]]


class Outcomes(Protocol):
    """A set of observations."""

    def mass(self, distribution: Any) -> Expr: ...

    @classmethod
    def union(cls, neighbours: Sequence[Self]) -> Sequence[Self]:
        """As few sets as hold the mass of these, which are consecutive in their rule."""


@dataclass(frozen=True)
class Interval:
    """From `low` to `high`. For counts, `high` is the first outcome left out."""

    low: Expr
    high: Expr

    def mass(self, distribution: Any) -> Expr:
        return distribution.mass(self.low, self.high)

    @classmethod
    def union(cls, neighbours: Sequence[Self]) -> Sequence[Self]:
        return [cls(neighbours[0].low, neighbours[-1].high)]  # a gap between regions has no mass


@dataclass(frozen=True)
class Listed:
    members: tuple[Any, ...]

    def mass(self, distribution: Any) -> Expr:
        return Add(*map(distribution.likelihood, self.members))

    @classmethod
    def union(cls, neighbours: Sequence[Self]) -> Sequence[Self]:
        return neighbours


@dataclass(frozen=True)
class Region:
    """`actions` are those that tie for best; the first is taken, unless `chances` gives each a probability.

    No actions mark a sliver in which the best action could not be proved.
    """

    outcomes: Outcomes
    actions: tuple[int, ...]
    chances: tuple[Expr, ...] | None = None

    def average(self, payoff: Callable[[int], Expr]) -> Expr | None:
        if self.chances is not None:
            return Add(*(chance * payoff(action) for action, chance in zip(self.actions, self.chances, strict=True)))
        return payoff(self.actions[0]) if self.actions else None


@dataclass(frozen=True)
class Comparison:
    """One action's score less another's, piece by piece, with the chart of its sign on each piece."""

    densities: Sequence[Sequence[Piece]]
    gains: Gains
    actions: tuple[int, int]
    chart_of: Callable[[Iterable[Term], Expr, Expr], SignChart]

    @cached_property
    def pieces(self) -> tuple[Piece, ...]:
        return advantage_pieces(self.densities.__getitem__, self.gains, *self.actions)

    @cached_property
    def charts(self) -> tuple[SignChart, ...]:
        return tuple(self.chart_of(piece.terms, piece.low, piece.high) for piece in self.pieces)


@dataclass(frozen=True)
class Rule:
    """`comparisons` holds the pairs of actions that were compared on the way, the lesser action first.

    `thresholds` are the real points between the regions of a symbolic rule for counts.
    """

    regions: tuple[Region, ...]
    action_count: int
    comparisons: Mapping[tuple[int, int], Comparison] = field(default_factory=dict, compare=False)
    thresholds: tuple[Expr, ...] | None = None

    def merged_regions(self, payoff: Callable[[int], Expr]) -> list[tuple[Expr | None, Outcomes]]:
        """The outcomes with a payoff that is not zero, joined where it is the same."""
        found: list[tuple[Expr | None, Outcomes]] = []
        for amount, regions in groupby(self.regions, lambda region: region.average(payoff)):
            if amount is not S.Zero:
                neighbours = [region.outcomes for region in regions]
                found += [(amount, outcomes) for outcomes in neighbours[0].union(neighbours)]
        return found

    def expectation(self, distribution: Any, payoff: Callable[[int], Expr]) -> Expr:
        """The mean payoff of the action taken, when the observation has this distribution."""
        return self._mean(distribution, payoff, self.merged_regions(payoff))

    def expectations(self, distributions: Iterable[Any], payoff: Callable[[int], Expr]) -> tuple[Expr, ...]:
        stretches = self.merged_regions(payoff)
        return tuple(self._mean(distribution, payoff, stretches) for distribution in distributions)

    def _mean(
        self, distribution: Any, payoff: Callable[[int], Expr], stretches: list[tuple[Expr | None, Outcomes]]
    ) -> Expr:
        parts = []
        for amount, outcomes in stretches:
            mass = outcomes.mass(distribution)
            if amount is None:
                payoffs = list(map(payoff, range(self.action_count)))
                amount, mass = S.One, Between(minimum(*payoffs) * mass, maximum(*payoffs) * mass)
            parts.append((amount, mass))
        return weighted_total(parts, in_order=False)


def advantage(gains: Gains, action: int, other: int) -> dict[int, Expr]:
    """The weights of the action's score less the other's."""
    weights = dict(gains[action])
    for true_class, weight in gains[other].items():
        weights[true_class] = weights[true_class] - weight if true_class in weights else -weight
    return {true_class: weight for true_class, weight in weights.items() if weight is not S.Zero}


def advantage_pieces(
    density_of: Callable[[int], Sequence[Piece]], gains: Gains, action: int, other: int
) -> tuple[Piece, ...]:
    """The action's score less the other's, for one feature."""
    return weighted_sum((weight, density_of(place)) for place, weight in advantage(gains, action, other).items())
