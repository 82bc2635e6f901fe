"""The mass of each region of the best rule, for many independent finite features, by meeting in the middle.

Outcomes of equal likelihood ratios make a *group*, which is known by a *row*: its mass in each class, as an integer
over that class's denominator. The features are split into two halves. A pair of groups, one from each half, has the
product of their rows for its masses, and goes to the actions of the largest score Σ_i gains[a][i] * mass[i].

All is in integers. Neither half has many groups, and the pairs are never stored.

Rows of the smaller half are *outer*, and those of the larger *inner*. For one outer row, a *subtotal* is the sum of the
inner rows with which it makes pairs that go to the same actions. `Draws` is one kind of feature: its groups, and the
number of independent features of that kind.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, combinations, compress, pairwise
from math import prod
from operator import add, eq, mul
from typing import cast

from exactbayes import limits
from exactbayes.decisions.rules import Actions
from exactbayes.distributions.ratios import Draws, Groups, Masses, joint_groups, length_factor, too_many_groups

IntegerGains = Sequence[Mapping[int, int]]  # for each action, the weight of each class
MassRow = Sequence[int]  # Python's integers, or flint's, which have the same operations
# The best actions, an outer row, and the sum of the inner rows that are decided so when they are paired with it.
_Subtotal = tuple[Actions, MassRow, MassRow]

_MOST_BITS_IN_PYTHON = 1000  # Python's integers are the quicker up to here, and flint's after it
_FEWEST_GROUPS_PRESUMED = 64  # to which merging might shrink a half


def halves(draws: Sequence[Draws], class_count: int, products_per_pair: int) -> tuple[Groups, Groups]:
    """The groups of two halves of the features, the smaller first. It refuses if the pairs would be too many.

    Scoring a pair takes `products_per_pair` multiplications. That counts against the limit except for two classes,
    whose pairs are not scored one by one.
    """
    first_draws, second_draws = _split(draws, class_count)
    if class_count == 2:
        stated_limit = most_pairs = limits.RATIO_GROUPS**2
    else:
        stated_limit = limits.SCORED_GROUPS // products_per_pair
        most_pairs = stated_limit // length_factor(draws)
    longest = max(length_factor(first_draws), length_factor(second_draws))
    fewest_groups = min(_group_count(first_draws), _group_count(second_draws), _FEWEST_GROUPS_PRESUMED)
    most_groups = min(
        limits.RATIO_GROUPS // (1 + longest // 5),  # long integers lower the limit, by the memory that they take
        most_pairs // fewest_groups,  # so that a hopeless problem is refused early
    )
    first = joint_groups(first_draws, class_count, most_groups)
    second = None if first is None else joint_groups(second_draws, class_count, most_groups)
    if first is None or second is None or len(first.rows) * len(second.rows) > most_pairs:
        raise too_many_groups(f"about those of {stated_limit.bit_length() - 1} unrelated binary features")
    return (first, second) if len(first.rows) <= len(second.rows) else (second, first)


def _split(draws: Sequence[Draws], class_count: int) -> list[list[Draws]]:
    """The features in two halves, chosen so that the larger half has few groups.

    For two classes the work grows with the groups and not with their pairs, so it is also tried to share the features
    of each kind between the halves.
    """
    splits = [_balanced(draws)]
    if class_count == 2:
        parted = [(groups, share) for groups, n in draws for share in (n // 2, n - n // 2) if share]
        splits.append(_balanced(parted))
    return min(splits, key=lambda sides: max(map(_group_count, sides)))


def _balanced(draws: Sequence[Draws]) -> list[list[Draws]]:
    """Two lists of about equally many groups. Each kind of feature, the largest first, joins the smaller list."""
    sides: list[list[Draws]] = [[], []]
    sizes = [1, 1]
    for part in sorted(draws, key=lambda part: -_group_count([part])):
        smaller = 1 if sizes[1] < sizes[0] else 0
        sides[smaller].append(part)
        sizes[smaller] *= _group_count([part])
    return sides


def _group_count(draws: Sequence[Draws]) -> int:
    """The number of groups of these features together, before any are merged."""
    return prod(groups.size_when_drawn(times) for groups, times in draws)


def tally_pairs(small: Groups, large: Groups, gains: IntegerGains) -> dict[Actions, Masses]:
    """For each set of actions that is best somewhere, the mass in each class of the outcomes where it is best.

    Each mass is a numerator, over the product of the two halves' denominators for that class.
    """
    outer, inner = cast(Sequence[MassRow], small.rows), cast(Sequence[MassRow], large.rows)
    if small.bits + large.bits < _MOST_BITS_IN_PYTHON:
        outer = [tuple(map(int, row)) for row in outer]
        inner = [tuple(map(int, row)) for row in inner]
    subtotals = _subtotals_by_sorting if len(small.denominators) == 2 else _subtotals_by_scoring
    totals: dict[Actions, Masses] = {}
    for actions, row, inner_sum in subtotals(outer, inner, gains):
        masses = tuple(map(mul, row, inner_sum))
        if any(masses):
            totals[actions] = tuple(map(add, totals[actions], masses)) if actions in totals else masses
    return totals


def _subtotals_by_scoring(
    outer: Sequence[MassRow], inner: Sequence[MassRow], gains: IntegerGains
) -> Iterator[_Subtotal]:
    """The subtotals for any number of classes, by scoring every pair. `map` keeps the loops over inner rows in C."""
    columns = list(zip(*inner, strict=True))
    # The masses of a row are packed into one integer, so that one addition serves all classes.
    width = max(sum(column).bit_length() for column in columns)
    shifts = range(0, width * len(columns), width)
    packed_rows = [sum(mass << shift for mass, shift in zip(row, shifts, strict=True)) for row in inner]
    for row in outer:
        scores = [_scores(row, columns, weights) for weights in gains]  # by action, then by inner row
        largest = list(map(max, scores[0], *scores))
        is_best_by_action = [map(eq, of_action, largest) for of_action in scores]
        sums: defaultdict[tuple[bool, ...], int] = defaultdict(int)
        for is_best, packed in zip(zip(*is_best_by_action, strict=True), packed_rows, strict=True):
            sums[is_best] += packed
        for is_best, packed in sums.items():
            actions = tuple(compress(range(len(is_best)), is_best))
            yield actions, row, [(packed >> shift) & ((1 << width) - 1) for shift in shifts]


def _scores(row: MassRow, columns: Sequence[MassRow], weights: Mapping[int, int]) -> list[int]:
    """Σ_i weights[i] * row[i] * inner[i] for each inner row. `columns[i]` has their masses in class i."""
    scores: list[int] = []
    for true_class, weight in weights.items():
        terms = map((weight * row[true_class]).__mul__, columns[true_class])
        scores = list(map(add, scores, terms) if scores else terms)
    return scores or [0] * len(columns[0])


def _subtotals_by_sorting(
    outer: Sequence[MassRow], inner: Sequence[MassRow], gains: IntegerGains
) -> Iterator[_Subtotal]:
    """The subtotals for two classes. In the order of their ratio, the inner rows that are decided alike make a run.

    So bisection finds the runs, and cumulative sums give their masses.
    """
    weights = [(of_action.get(0, 0), of_action.get(1, 0)) for of_action in gains]
    ties = _tie_conditions(weights)
    # Two different fractions differ by at least 1 / (the product of their denominators). So after multiplying by
    # 2^bits, which is no less than that product, their whole parts are in the same order and differ too.
    inner_bits = _longest_sum(inner)
    bits = inner_bits + max(inner_bits, _longest_sum(outer) + _longest_sum(ties))

    def key_of(first: int, second: int) -> int:
        """⌊2^bits * first / (first + second)⌋, which rises with the ratio first / second."""
        return (first << bits) // (first + second)

    keys, rows = zip(*sorted((key_of(*row), row) for row in inner), strict=True)
    firsts, seconds = (list(accumulate(column, initial=0)) for column in zip(*rows, strict=True))
    fixed_cuts = {0, bisect_right(keys, 0), bisect_left(keys, key_of(1, 0)), len(keys)}  # ratios 0 and ∞ stand apart
    for row in outer:
        cuts = set(fixed_cuts)
        for u, v in ties:  # two actions tie where u * row[0] * inner[0] = v * row[1] * inner[1]
            key = key_of(v * row[1], u * row[0])
            cut = bisect_left(keys, key)
            cuts.add(cut)
            if cut < len(keys) and keys[cut] == key:
                cuts.add(cut + 1)
        for low, high in pairwise(sorted(cuts)):
            run = firsts[high] - firsts[low], seconds[high] - seconds[low]
            first_mass, second_mass = row[0] * run[0], row[1] * run[1]
            scores = [first * first_mass + second * second_mass for first, second in weights]
            best = max(scores)
            yield tuple([action for action, score in enumerate(scores) if score == best]), row, run


def _tie_conditions(weights: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """The positive (u, v) for which two of the actions tie where u * (first mass) = v * (second mass)."""
    gaps = {(a - c, d - b) if a > c else (c - a, b - d) for (a, b), (c, d) in combinations(weights, 2)}
    return [(u, v) for u, v in gaps if u > 0 and v > 0]


def _longest_sum(rows: Sequence[MassRow]) -> int:
    """The number of bits in the largest sum of a row, which sets the precision needed to sort rows by their ratio."""
    return max((sum(row) for row in rows), default=0).bit_length()
