"""The outcomes of features with finitely many values, merged where their likelihood ratios are equal.

Such outcomes have the same posteriors, so a Bayes rule need not tell them apart, and merging them shortens the sums.

A *group* is a set of outcomes with one likelihood ratio. It is held as a *row*: its mass (probability) in each class.
`Draws` is the groups of one feature, with the number of independent features that are distributed like it.
`likelihoods` has the distribution of the observation in each class.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import comb, lcm, prod
from operator import add, mul

from flint import fmpq, fmpz
from sympy import Add, Expr, S

from exactbayes import limits
from exactbayes.distributions.base import Distribution
from exactbayes.distributions.independent import Repeated, factors_of
from exactbayes.distributions.outcomes import common_outcomes
from exactbayes.errors import LimitError
from exactbayes.symbolic.exact_evaluation import exact_size_bits, written_out
from exactbayes.symbolic.rationals import bits_for, to_rational

Masses = tuple[fmpz, ...]  # a row of numerators, one for each class
ExactRow = tuple[Expr, ...]  # a row of the masses themselves
Feature = tuple[Distribution, ...]  # one feature's distribution in each class
_SHORT_BITS = 600  # integers up to this length cost about the same


@dataclass(frozen=True)
class Groups:
    """Groups with rational masses. Group g has the mass rows[g][i] / denominators[i] in class i."""

    rows: tuple[Masses, ...]
    denominators: Masses

    @classmethod
    def merged(cls, rows: Iterable[Masses], denominators: Masses) -> "Groups":
        """The groups of these rows: those that are in proportion are added, and rows of zeros are dropped."""
        by_ratio: dict[Masses, Masses] = {}
        for row in rows:
            divisor = row[0]
            for mass in row[1:]:
                divisor = divisor.gcd(mass)
            if not divisor:
                continue
            ratio = tuple([mass // divisor for mass in row])
            if ratio in by_ratio:
                row = tuple(map(add, by_ratio[ratio], row))
            by_ratio[ratio] = row
        return cls(tuple(by_ratio.values()), denominators)

    @property
    def bits(self) -> int:
        """The length of the longest denominator."""
        return max(self.denominators).bit_length()

    def times(self, other: "Groups") -> "Groups":
        """The groups of two independent observations together."""
        rows = (tuple(map(mul, first, second)) for first in self.rows for second in other.rows)
        return Groups.merged(rows, tuple(map(mul, self.denominators, other.denominators)))

    def drawn(self, n: int) -> "Groups":
        """The groups of n independent draws, by the multinomial theorem."""
        denominators = tuple(denominator**n for denominator in self.denominators)
        return Groups.merged(_multinomial_terms(self.rows, n), denominators)

    def size_when_drawn(self, n: int) -> int:
        """C(n + k - 1, n): the most groups that n draws from these k can make."""
        return comb(n + len(self.rows) - 1, n)

    def masses(self, row: Masses) -> ExactRow:
        """A row's masses, as fractions."""
        fractions = zip(row, self.denominators, strict=True)
        return tuple(to_rational(fmpq(numerator, denominator)) for numerator, denominator in fractions)


Draws = tuple[Groups, int]  # a feature's groups, and how many independent features have them


def _multinomial_terms(rows: Sequence[Masses], n: int) -> Iterator[Masses]:
    """n!/(k1! k2! ...) row1^k1 row2^k2 ..., class by class, for each way to write n = k1 + k2 + ..."""
    last_powers = [tuple(mass**times for mass in rows[-1]) for times in range(n + 1)]
    ones = (fmpz(1),) * len(rows[0])
    pending = [(0, n, ones)]  # the index of the next row, the draws that are left, and the product so far
    while pending:
        index, left, term = pending.pop()
        if index == len(rows) - 1 or left == 0:
            yield tuple(map(mul, term, last_powers[left]))
            continue
        for taken in range(left + 1):
            pending.append((index + 1, left - taken, term))
            # C(left, taken + 1) = C(left, taken) (left - taken)/(taken + 1)
            pairs = zip(term, rows[index], strict=True)
            term = tuple([part * (mass * (left - taken)) // (taken + 1) for part, mass in pairs])


def aligned_features(likelihoods: Sequence[Distribution]) -> Counter[Feature]:
    """The observation split into parts that are independent in every class, and how often each part occurs.

    A part is given as its distribution in each class. If the classes split differently, the whole observation is the
    one part.
    """
    repeated = [likelihood for likelihood in likelihoods if isinstance(likelihood, Repeated)]
    counts = {likelihood.n for likelihood in repeated}
    if len(repeated) == len(likelihoods) and len(counts) == 1 and repeated[0].n.is_Integer:
        in_one_draw = aligned_features([likelihood.draw for likelihood in repeated])
        return Counter({feature: times * repeated[0].n.p for feature, times in in_one_draw.items()})
    factors = [factors_of(likelihood) for likelihood in likelihoods]
    layouts = {tuple(factor.dimension for factor in of_one_class) for of_one_class in factors}
    if len(layouts) > 1:
        return Counter([tuple(likelihoods)])
    return Counter(zip(*factors, strict=True))


def is_finite(likelihoods: Sequence[Distribution]) -> bool:
    """Whether every feature has finitely many outcomes in every class."""
    return all(part.outcomes() is not None for feature in aligned_features(likelihoods) for part in feature)


def _likelihood_rows(feature: Feature) -> list[ExactRow]:
    """For each outcome of the feature, its probability in each class."""
    outcomes = common_outcomes(feature) or ()
    middle = outcomes[len(outcomes) // 2]
    typical_bits = max(exact_size_bits(distribution.likelihood(middle)) for distribution in feature)
    if len(outcomes) > limits.LISTED_VECTORS or len(outcomes) * typical_bits > bits_for(limits.EXACT_DIGITS):
        raise too_many_groups(f"{limits.LISTED_VECTORS:,} for one feature, and fewer for long fractions")
    rows = []
    for outcome in outcomes:
        rows.append(tuple(written_out(distribution.likelihood(outcome)) for distribution in feature))
    return rows


def rational_draws(likelihoods: Sequence[Distribution]) -> list[Draws] | None:
    """The groups of each feature that tells the classes apart, with the number of features like it.

    None unless all the probabilities of the features that differ between the classes are rational.
    """
    draws: Counter[Groups] = Counter()
    for feature, times in aligned_features(likelihoods).items():
        if len(set(feature)) == 1:
            continue
        rows = _likelihood_rows(feature)
        if not all(mass.is_Rational for row in rows for mass in row):
            return None
        groups = _rational_groups(rows)
        if len(groups.rows) > 1:
            draws[groups] += times
    return list(draws.items())


def _rational_groups(rows: list[ExactRow]) -> Groups:
    """The groups of rational rows, sorted so that features which differ only in their outcomes' names are equal."""
    denominators = [lcm(*(mass.q for mass in column)) for column in zip(*rows, strict=True)]
    numerators = []
    for row in rows:
        pairs = zip(row, denominators, strict=True)
        numerators.append(tuple(fmpz(mass.p * (denominator // mass.q)) for mass, denominator in pairs))
    groups = Groups.merged(numerators, tuple(map(fmpz, denominators)))
    return Groups(tuple(sorted(groups.rows)), groups.denominators)


def length_factor(draws: Iterable[Draws]) -> int:
    """The cost of arithmetic on the joint masses of these features, as a multiple of that on short integers.

    Limits on the number of groups are divided by it.
    """
    return 1 + sum(groups.bits * times for groups, times in draws) // _SHORT_BITS


def too_many_groups(limit: str) -> LimitError:
    """The error for features that make too many groups. `limit` states the limit in words."""
    return LimitError(
        f"the features have too many outcomes of different likelihood ratio: the limit is {limit}; "
        "`posterior` and `bounds` still work"
    )


def joint_groups(draws: Sequence[Draws], class_count: int, most: int) -> Groups | None:
    """The groups of the joint outcome of all the features; None if finding them would pass the limit `most`.

    If without merging there could be more than `most` groups, the attempt is given only an eighth of that limit.
    """
    if prod(groups.size_when_drawn(times) for groups, times in draws) > most:
        most //= 8  # only merging can help, and that gets a short trial
    ones = (fmpz(1),) * class_count
    joint = nothing_drawn = Groups((ones,), ones)
    for groups, times in draws:
        size = groups.size_when_drawn(times)
        if size > most or size * len(joint.rows) > 2 * most:
            return None
        drawn = groups.drawn(times)
        joint = drawn if joint is nothing_drawn else joint.times(drawn)
    return joint


def ratio_groups(likelihoods: Sequence[Distribution]) -> list[ExactRow]:
    """For each group of outcomes of equal likelihood ratio, in no order, its mass in each class.

    The outcomes must be finitely many. Groups whose ratios are irrational or symbolic merge only if written alike.
    """
    draws = rational_draws(likelihoods)
    if draws is None:
        return _groups_of_formulas(likelihoods)
    groups = joint_groups(draws, len(likelihoods), limits.LISTED_VECTORS // length_factor(draws))
    if groups is None:
        raise too_many_groups(f"{limits.LISTED_VECTORS:,} for this question, and fewer for long fractions")
    return [groups.masses(row) for row in groups.rows]


def _groups_of_formulas(likelihoods: Sequence[Distribution]) -> list[ExactRow]:
    """`ratio_groups` for irrational or symbolic probabilities. The features are multiplied in one at a time."""
    rows = [(S.One,) * len(likelihoods)]
    products = 0
    for feature, times in aligned_features(likelihoods).items():
        feature_rows = _merged_formulas(_likelihood_rows(feature))
        if len(feature_rows) <= 1:  # it tells nothing
            continue
        for _ in range(times):
            products += len(rows) * len(feature_rows)
            if products > limits.FORMULA_GROUPS:
                raise LimitError(
                    f"with symbols or irrational probabilities the limit is {limits.FORMULA_GROUPS:,} products of "
                    "outcomes; give fractions or decimals"
                )
            rows = _merged_formulas(tuple(map(mul, first, second)) for first in rows for second in feature_rows)
    return rows


def _merged_formulas(rows: Iterable[ExactRow]) -> list[ExactRow]:
    """The rows with those that are plainly in proportion added, and rows of zeros dropped."""
    by_ratio: dict[ExactRow, list[ExactRow]] = {}
    for row in rows:
        nonzero = [mass for mass in row if mass is not S.Zero]
        if nonzero:
            ratio = tuple(mass / nonzero[0] for mass in row)
            by_ratio.setdefault(ratio, []).append(row)
    return [tuple(Add(*column) for column in zip(*alike, strict=True)) for alike in by_ratio.values()]
