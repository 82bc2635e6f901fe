"""The best rule for independent features whose outcomes are finitely many, but may be too many to list.

Action a scores Σ_i gains[a][i] P(x | ω_i), and the largest score decides. Outcomes of equal likelihood ratios are
decided alike, so they are handled as one *group*, which is known by its mass in each class.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from math import lcm
from operator import mul
from typing import Self

from sympy import Add, Expr, S

from exactbayes.decisions.rules import Actions, Gains, Region, Rule, score
from exactbayes.decisions.spaces.tallies import IntegerGains, halves, tally_pairs
from exactbayes.distributions.base import Distribution
from exactbayes.distributions.outcomes import common_outcomes
from exactbayes.distributions.ratios import Draws, Groups, aligned_features, ratio_groups, rational_draws
from exactbayes.errors import NoClosedForm
from exactbayes.reports.extents import Extent, Unlisted
from exactbayes.symbolic.ordering import indices_of_largest
from exactbayes.symbolic.signs.proved import known_sign

_MOST_LISTED = 256  # outcomes that a rule names one by one
_MOST_OPEN_SIGNS = 12  # the limit on (undecided comparisons) * (symbols in them)

MassesByActions = dict[Actions, tuple[Expr, ...]]  # the mass in each class of the outcomes where those actions are best


@dataclass(frozen=True)
class Tallied:
    """Outcomes that are too many to list, known by their mass under each of the likelihoods."""

    likelihoods: Sequence[Distribution]
    masses: Sequence[Expr]

    def mass(self, distribution: Distribution) -> Expr:
        """The probability of the outcomes under one of the likelihoods."""
        return self.masses[self.likelihoods.index(distribution)]

    def extent(self) -> Extent:
        """The set in a form that can be shown."""
        return Unlisted()

    @classmethod
    def union(cls, neighbours: Sequence[Self]) -> Sequence[Self]:
        """The sets as they are, since their masses are known already."""
        return neighbours


def is_worth_listing(likelihoods: Sequence[Distribution]) -> bool:
    """Whether the features and their outcomes, which must be finitely many, are few enough to name one by one."""
    features = aligned_features(likelihoods)
    outcome_count = 1
    for feature, times in features.items():
        outcome_count *= len(common_outcomes(feature) or ()) ** min(times, _MOST_LISTED)
    return outcome_count <= _MOST_LISTED and features.total() <= _MOST_LISTED


def check_cases_are_few(likelihoods: Sequence[Distribution], gains: Gains) -> None:
    """Raise NoClosedForm if too many comparisons of scores depend on the values of the symbols.

    The answer needs a separate formula for each way that those comparisons can come out. So each multiplies the number
    of such cases, and with several symbols they are slow to find.
    """
    open_gaps: set[Expr] = set()
    for masses in ratio_groups(likelihoods):
        gaps = (first - second for first, second in combinations(_scores(masses, gains), 2))
        open_gaps.update(gap for gap in gaps if gap.free_symbols and known_sign(gap) is None)
        symbols = {symbol for gap in open_gaps for symbol in gap.free_symbols}
        if len(open_gaps) * len(symbols) > _MOST_OPEN_SIGNS:
            raise NoClosedForm("the best decisions depend on the symbols in too many ways")


def tallied_rule(likelihoods: Sequence[Distribution], gains: Gains) -> Rule:
    """The best rule, with one `Tallied` region for each set of actions that is best somewhere."""
    is_rational = all(weight.is_Rational for weights in gains for weight in weights.values())
    draws = rational_draws(likelihoods) if is_rational else None
    masses = _by_formulas(likelihoods, gains) if draws is None else _by_integers(draws, len(likelihoods), gains)
    regions = (Region(Tallied(likelihoods, masses[actions]), actions) for actions in sorted(masses))
    return Rule(tuple(regions), len(gains))


def _scores(masses: Sequence[Expr], gains: Gains) -> list[Expr]:
    """The score of each action on a group that has these masses."""
    return [score(weights, masses) for weights in gains]


def _by_formulas(likelihoods: Sequence[Distribution], gains: Gains) -> MassesByActions:
    """The masses of the regions, by deciding each group in turn. They may be irrational, or hold symbols."""
    groups: dict[Actions, list[tuple[Expr, ...]]] = {}
    for masses in ratio_groups(likelihoods):
        groups.setdefault(indices_of_largest(_scores(masses, gains)), []).append(masses)
    return {actions: tuple(Add(*column) for column in zip(*rows, strict=True)) for actions, rows in groups.items()}


def _by_integers(draws: Sequence[Draws], class_count: int, gains: Gains) -> MassesByActions:
    """The masses of the regions where all numbers are rational, in integer arithmetic.

    The features are split into two halves, and each pair of groups, one from each half, is decided. `draws` has the
    groups of each kind of feature, with the number of such features.
    """
    gains = _sparse(gains, class_count)
    products_per_pair = sum(max(1, len(weights)) for weights in gains)
    small, large = halves(draws, class_count, products_per_pair)
    whole = Groups((), tuple(map(mul, small.denominators, large.denominators)))
    totals = tally_pairs(small, large, _integer_gains(gains, list(map(int, whole.denominators))))
    return {actions: whole.masses(numerators) for actions, numerators in totals.items()}


def _sparse(gains: Gains, class_count: int) -> Gains:
    """Gains that make the same decisions with the fewest nonzero weights, so that scores take fewer products.

    For each class, its commonest weight is subtracted from its weight in every action.
    """
    sparse: list[dict[int, Expr]] = [{} for _ in gains]
    for true_class in range(class_count):
        column = [weights.get(true_class, S.Zero) for weights in gains]
        commonest, _ = Counter(column).most_common(1)[0]
        for weights, weight in zip(sparse, column, strict=True):
            if weight != commonest:
                weights[true_class] = weight - commonest
    return sparse


def _integer_gains(gains: Gains, denominators: Sequence[int]) -> IntegerGains:
    """gains[a][i] / denominators[i], times one positive number that makes them all whole."""
    scale = lcm(*(weight.q * denominators[i] for weights in gains for i, weight in weights.items()))
    return [
        {i: weight.p * (scale // (weight.q * denominators[i])) for i, weight in weights.items()} for weights in gains
    ]
