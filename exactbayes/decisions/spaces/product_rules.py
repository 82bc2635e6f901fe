"""The best rule for independent features with finitely many outcomes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from math import lcm
from operator import mul
from typing import Self

from sympy import Add, Expr, S

from exactbayes.decisions.partition import score
from exactbayes.decisions.rules import Gains, Region, Rule
from exactbayes.decisions.spaces.tallies import Label, Weights, halves, tally
from exactbayes.distributions.base import Distribution, common_outcomes
from exactbayes.distributions.ratios import Draws, Groups, aligned_features, is_finite, ratio_groups, rational_draws
from exactbayes.errors import CannotTell, NoClosedForm
from exactbayes.symbolic.ordering import largest
from exactbayes.symbolic.signs.proved import known_sign

_MOST_LISTED = 256  # outcomes that a rule names one by one
_MOST_OPEN_SIGNS = 12  # times the symbols in them


@dataclass(frozen=True)
class Tallied:
    """Outcomes that are too many to list, known by their mass in each class."""

    likelihoods: Sequence[Distribution]
    masses: Sequence[Expr]

    def mass(self, distribution: Distribution) -> Expr:
        return self.masses[self.likelihoods.index(distribution)]

    @classmethod
    def union(cls, neighbours: Sequence[Self]) -> Sequence[Self]:
        return neighbours


def is_worth_listing(likelihoods: Sequence[Distribution]) -> bool:
    """Whether the outcomes are few. They must be finitely many."""
    if not is_finite(likelihoods):
        raise CannotTell("no exact method is known for these several features; `posterior` and `bounds` still work")
    features, count = aligned_features(likelihoods), 1
    for feature, times in features.items():
        count *= len(common_outcomes(feature) or ()) ** min(times, _MOST_LISTED)
    return count <= _MOST_LISTED and features.total() <= _MOST_LISTED


def check_cases_are_few(likelihoods: Sequence[Distribution], gains: Gains) -> None:
    """Each sign that the symbols leave open multiplies the cases, and with several symbols they are slow to find."""
    open_signs: set[Expr] = set()
    for row in ratio_groups(likelihoods):
        gaps = (first - second for first, second in combinations(_scores(row, gains), 2))
        open_signs.update(gap for gap in gaps if gap.free_symbols and known_sign(gap) is None)
        symbols = set().union(*(gap.free_symbols for gap in open_signs))
        if len(open_signs) * len(symbols) > _MOST_OPEN_SIGNS:
            raise NoClosedForm("the best decisions depend on the symbols in too many ways")


def _scores(masses: Sequence[Expr], gains: Gains) -> list[Expr]:
    return [score(weights, masses) for weights in gains]


def tallied_rule(likelihoods: Sequence[Distribution], gains: Gains) -> Rule:
    """A region for each set of actions that is best somewhere."""
    is_rational = all(weight.is_Rational for weights in gains for weight in weights.values())
    draws = rational_draws(likelihoods) if is_rational else None
    masses = _by_formulas(likelihoods, gains) if draws is None else _by_integers(draws, len(likelihoods), gains)
    return Rule(tuple(Region(Tallied(likelihoods, masses[label]), label) for label in sorted(masses)), len(gains))


def _by_formulas(likelihoods: Sequence[Distribution], gains: Gains) -> dict[Label, tuple[Expr, ...]]:
    rows: dict[Label, list[tuple[Expr, ...]]] = {}
    for row in ratio_groups(likelihoods):
        rows.setdefault(largest(_scores(row, gains)), []).append(row)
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
