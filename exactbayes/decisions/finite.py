"""The best rule for independent features with finitely many outcomes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import lcm
from operator import mul
from typing import Self

from sympy import Add, Expr, S

from exactbayes.decisions.rules import Gains, Region, Rule
from exactbayes.decisions.tallies import Label, Weights, halves, tally
from exactbayes.distributions.base import Distribution, common_outcomes
from exactbayes.distributions.ratios import Draws, Groups, aligned_features, is_finite, ratio_groups, rational_draws
from exactbayes.errors import CannotTell
from exactbayes.values.ordering import largest

_MOST_LISTED = 256  # outcomes that a rule names one by one


@dataclass(frozen=True)
class Tallied:
    """Outcomes that are too many to list, known by their mass in each class."""

    likelihoods: Sequence[Distribution]
    masses: Sequence[Expr]

    def mass(self, distribution: Distribution) -> Expr:
        return next(mass for own, mass in zip(self.likelihoods, self.masses, strict=True) if own is distribution)

    @classmethod
    def union(cls, neighbours: Sequence[Self]) -> Sequence[Self]:
        return neighbours


def is_worth_listing(likelihoods: Sequence[Distribution]) -> bool:
    """Whether the outcomes are few, or else cannot be split into features."""
    if not is_finite(likelihoods):
        raise CannotTell("no exact method is known for these several features; `posterior` and `bounds` still work")
    features, count = aligned_features(likelihoods), 1
    for feature, times in features.items():
        count *= len(common_outcomes(feature) or ()) ** min(times, _MOST_LISTED)
    return count <= _MOST_LISTED and features.total() <= _MOST_LISTED


def tallied_rule(likelihoods: Sequence[Distribution], gains: Gains) -> Rule:
    """A region for each set of actions that is best somewhere."""
    is_rational = all(weight.is_Rational for weights in gains for weight in weights.values())
    draws = rational_draws(likelihoods) if is_rational else None
    masses = _by_formulas(likelihoods, gains) if draws is None else _by_integers(draws, len(likelihoods), gains)
    return Rule(tuple(Region(Tallied(likelihoods, masses[label]), label) for label in sorted(masses)), len(gains))


def _by_formulas(likelihoods: Sequence[Distribution], gains: Gains) -> dict[Label, tuple[Expr, ...]]:
    rows: dict[Label, list[tuple[Expr, ...]]] = {}
    for row in ratio_groups(likelihoods):
        scores = [Add(*(weight * row[place] for place, weight in weights.items())) for weights in gains]
        rows.setdefault(largest(scores), []).append(row)
    return {label: tuple(Add(*column) for column in zip(*own, strict=True)) for label, own in rows.items()}


def _by_integers(draws: Sequence[Draws], class_count: int, gains: Gains) -> dict[Label, tuple[Expr, ...]]:
    gains = _sparse(gains, class_count)
    small, large = halves(draws, class_count, sum(max(1, len(weights)) for weights in gains))
    whole = Groups((), tuple(map(mul, small.denominators, large.denominators)))
    totals = tally(small, large, _integer_weights(gains, list(map(int, whole.denominators))))
    return {label: whole.masses(row) for label, row in totals.items()}


def _sparse(gains: Gains, class_count: int) -> Gains:
    """Taking the same from each action's weight for a class changes no decision. The commonest weight is taken."""
    columns = [[weights.get(place, S.Zero) for weights in gains] for place in range(class_count)]
    commonest = [Counter(column).most_common(1)[0][0] for column in columns]
    return [
        {
            place: weight - usual
            for place, (weight, usual) in enumerate(zip(row, commonest, strict=True))
            if weight != usual
        }
        for row in zip(*columns, strict=True)
    ]


def _integer_weights(gains: Gains, denominators: Sequence[int]) -> Weights:
    """A positive multiple of weight / denominator."""
    scale = lcm(*(weight.q * denominators[place] for weights in gains for place, weight in weights.items()))
    return [
        {place: weight.p * (scale // (weight.q * denominators[place])) for place, weight in weights.items()}
        for weights in gains
    ]
