"""The outcomes of finite features, merged where their likelihood ratios are equal, since no rule need part those."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import comb, lcm, prod
from operator import add, mul
from typing import Any

from flint import fmpq, fmpz
from sympy import Add, Expr, S

from exactbayes import limits
from exactbayes.distributions.base import Distribution, common_outcomes
from exactbayes.distributions.independent import Repeated, factors_of
from exactbayes.errors import LimitError
from exactbayes.symbolic.exact_evaluation import exact_size_bits, written_out
from exactbayes.symbolic.rationals import bits_for, to_rational

Masses = tuple[Any, ...]  # one for each class
Feature = tuple[Distribution, ...]  # its distribution in each class
_SHORT_BITS = 600  # integers up to this length cost about the same


@dataclass(frozen=True)
class Groups:
    """Each row holds the masses of a group of outcomes in each class, as integers over that class's denominator."""

    rows: tuple[Masses, ...]
    denominators: Masses

    @classmethod
    def merged(cls, rows: Iterable[Masses], denominators: Masses) -> "Groups":
        """Rows that are in proportion are added, and rows of zeros are dropped."""
        groups: dict[Masses, Masses] = {}
        for row in rows:
            divisor = row[0]
            for mass in row[1:]:
                divisor = divisor.gcd(mass)
            if divisor:
                ratio = tuple([mass // divisor for mass in row])
                groups[ratio] = tuple(map(add, groups[ratio], row)) if ratio in groups else row
        return cls(tuple(groups.values()), denominators)

    @property
    def bits(self) -> int:
        return int(max(self.denominators).bit_length())

    def times(self, other: "Groups") -> "Groups":
        """The groups of two independent observations together."""
        rows = (tuple(map(mul, own, more)) for own in self.rows for more in other.rows)
        return Groups.merged(rows, tuple(map(mul, self.denominators, other.denominators)))

    def drawn(self, n: int) -> "Groups":
        """The groups of n draws, by the multinomial theorem."""
        return Groups.merged(_multinomial_terms(self.rows, n), tuple(each**n for each in self.denominators))

    def size_when_drawn(self, n: int) -> int:
        return comb(n + len(self.rows) - 1, n)

    def masses(self, row: Masses) -> tuple[Expr, ...]:
        return tuple(to_rational(fmpq(*parts)) for parts in zip(row, self.denominators, strict=True))


Draws = tuple[Groups, int]  # a feature, and how many independent ones are like it


def _multinomial_terms(rows: Sequence[Masses], n: int) -> Iterator[Masses]:
    pending = [(0, n, (fmpz(1),) * len(rows[0]))]  # the next group, the draws that are left, and the product so far
    last_powers = [tuple(mass**times for mass in rows[-1]) for times in range(n + 1)]
    while pending:
        place, left, term = pending.pop()
        if place == len(rows) - 1 or not left:
            yield tuple(map(mul, term, last_powers[left]))
            continue
        for taken in range(left + 1):
            pending.append((place + 1, left - taken, term))
            term = tuple(
                [part * (mass * (left - taken)) // (taken + 1) for part, mass in zip(term, rows[place], strict=True)]
            )


def aligned_features(likelihoods: Sequence[Distribution]) -> Counter[Feature]:
    """The independent parts that all the classes share, each with its count. Failing those, the whole observation."""
    repeated = [one for one in likelihoods if isinstance(one, Repeated)]
    if len(repeated) == len(likelihoods) and len({one.n for one in repeated}) == 1 and repeated[0].n.is_Integer:
        each = aligned_features([one.draw for one in repeated])
        return Counter({feature: times * int(repeated[0].n.p) for feature, times in each.items()})
    factors = list(map(factors_of, likelihoods))
    if len({tuple(part.dimension for part in own) for own in factors}) > 1:
        return Counter([tuple(likelihoods)])
    return Counter(zip(*factors, strict=True))


def is_finite(likelihoods: Sequence[Distribution]) -> bool:
    return all(one.outcomes() is not None for feature in aligned_features(likelihoods) for one in feature)


def _likelihood_rows(feature: Sequence[Distribution]) -> list[tuple[Expr, ...]]:
    outcomes = common_outcomes(feature) or ()
    longest = max(exact_size_bits(one.likelihood(outcomes[len(outcomes) // 2])) for one in feature)
    if len(outcomes) > limits.LISTED_VECTORS or len(outcomes) * longest > bits_for(limits.EXACT_DIGITS):
        raise too_many_groups(f"{limits.LISTED_VECTORS:,} for one feature, and fewer for long fractions")
    return [tuple(written_out(one.likelihood(outcome)) for one in feature) for outcome in outcomes]


def rational_draws(likelihoods: Sequence[Distribution]) -> list[Draws] | None:
    """The features that tell the classes apart, or None unless all their probabilities are rational."""
    draws: Counter[Groups] = Counter()
    for feature, times in aligned_features(likelihoods).items():
        if len(set(feature)) == 1:
            continue
        rows = _likelihood_rows(feature)
        if not all(mass.is_Rational for row in rows for mass in row):
            return None
        denominators = [lcm(*(mass.q for mass in column)) for column in zip(*rows, strict=True)]
        whole = (
            tuple(fmpz(mass.p * (over // mass.q)) for mass, over in zip(row, denominators, strict=True)) for row in rows
        )
        groups = Groups.merged(whole, tuple(map(fmpz, denominators)))
        if len(groups.rows) > 1:
            draws[Groups(tuple(sorted(groups.rows)), groups.denominators)] += times
    return list(draws.items())


def length_factor(draws: Iterable[Draws]) -> int:
    """How many times more than short integers those of these draws cost."""
    return 1 + sum(groups.bits * times for groups, times in draws) // _SHORT_BITS


def too_many_groups(limit: str) -> LimitError:
    return LimitError(
        f"the features have too many outcomes of different likelihood ratio: the limit is {limit}; "
        "`posterior` and `bounds` still work"
    )


def joint_groups(draws: Sequence[Draws], class_count: int, most: int) -> Groups | None:
    """The groups of all the draws together, or None if they would be many more than `most`."""
    if prod(groups.size_when_drawn(times) for groups, times in draws) > most:
        most //= 8  # only merging can help, and that gets a short trial
    ones = (fmpz(1),) * class_count
    joint = Groups((ones,), ones)
    for groups, times in draws:
        size = groups.size_when_drawn(times)
        if size > most or size * len(joint.rows) > 2 * most:
            return None
        joint = joint.times(groups.drawn(times)) if joint.denominators is not ones else groups.drawn(times)
    return joint


def ratio_groups(likelihoods: Sequence[Distribution]) -> list[tuple[Expr, ...]]:
    """For each group of outcomes of equal likelihood ratio, in no order, its mass in each class.

    The outcomes must be finitely many. Groups whose ratios are irrational or symbolic merge only if written alike.
    """
    if (draws := rational_draws(likelihoods)) is not None:
        groups = joint_groups(draws, len(likelihoods), limits.LISTED_VECTORS // length_factor(draws))
        if groups is None:
            raise too_many_groups(f"{limits.LISTED_VECTORS:,} for this question, and fewer for long fractions")
        return list(map(groups.masses, groups.rows))
    rows = [(S.One,) * len(likelihoods)]
    work = 0
    for feature, times in aligned_features(likelihoods).items():
        own = _merged_formulas(_likelihood_rows(feature))
        for _ in range(times if len(own) > 1 else 0):
            work += len(rows) * len(own)
            if work > limits.FORMULA_GROUPS:
                raise LimitError(
                    f"with symbols or irrational probabilities the limit is {limits.FORMULA_GROUPS:,} products of "
                    "outcomes; give fractions or decimals"
                )
            rows = _merged_formulas(tuple(map(mul, row, more)) for row in rows for more in own)
    return rows


def _merged_formulas(rows: Iterable[tuple[Expr, ...]]) -> list[tuple[Expr, ...]]:
    groups: dict[tuple[Expr, ...], list[tuple[Expr, ...]]] = {}
    for row in rows:
        if (first := next((mass for mass in row if mass is not S.Zero), None)) is not None:
            groups.setdefault(tuple(mass / first for mass in row), []).append(row)
    return [tuple(Add(*column) for column in zip(*alike, strict=True)) for alike in groups.values()]
