"""The mass that each choice of actions gets, over all pairs of a group from each half of the finite features.

All is in integers. An action's score is Σ weight * mass over the classes, and a label holds the actions that tie for
the largest. Neither half is large, and their product is never stored.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, combinations, compress, pairwise
from math import prod
from operator import add, eq, mul
from typing import Any

from exactbayes import limits
from exactbayes.distributions.ratios import Draws, Groups, Masses, joint_groups, length_factor, too_many_groups

IntegerGains = Sequence[Mapping[int, int]]  # for each action, by class
Label = tuple[int, ...]
Row = Sequence[int]


def halves(draws: Sequence[Draws], class_count: int, products: int) -> tuple[Groups, Groups]:
    """The smaller half first. Scoring a pair takes `products` multiplications, which two classes are spared."""
    plans = [draws, [(groups, share) for groups, n in draws for share in (n // 2, n - n // 2) if share]]
    sides = min(map(_balanced, plans[: 2 if class_count == 2 else 1]), key=lambda both: max(map(_size, both)))
    most = limits.RATIO_GROUPS // (1 + max(map(length_factor, sides)) // 5)
    pairs = limits.RATIO_GROUPS**2 if class_count == 2 else limits.SCORED_GROUPS // products
    most_pairs = pairs if class_count == 2 else pairs // length_factor(draws)
    most = min(most, most_pairs // min(*map(_size, sides), 64))  # so that a hopeless problem is refused early
    first = joint_groups(sides[0], class_count, most)
    second = first and joint_groups(sides[1], class_count, most)
    if first is None or second is None or len(first.rows) * len(second.rows) > most_pairs:
        raise too_many_groups(f"about those of {pairs.bit_length() - 1} unrelated binary features")
    return (first, second) if len(first.rows) <= len(second.rows) else (second, first)


def _size(draws: Sequence[Draws]) -> int:
    return prod(groups.size_when_drawn(times) for groups, times in draws)


def _balanced(draws: Sequence[Draws]) -> list[list[Draws]]:
    sides: list[list[Draws]] = [[], []]
    sizes = [1, 1]
    for part in sorted(draws, key=lambda part: -_size([part])):
        lighter = int(sizes[1] < sizes[0])
        sides[lighter].append(part)
        sizes[lighter] *= _size([part])
    return sides


def tally(small: Groups, large: Groups, weights: IntegerGains) -> dict[Label, Masses]:
    """Each label's mass in each class, over the product of the halves' denominators."""
    is_short = small.bits + large.bits < 1000  # Python's integers are the quicker up to here, and flint's after it
    outer, inner = ([tuple(map(int, row)) for row in half.rows] if is_short else half.rows for half in (small, large))
    pairs = _sorted_pairs if len(small.denominators) == 2 else _all_pairs
    totals: dict[Label, Masses] = {}
    for label, row, masses in pairs(outer, inner, weights):
        if any(joint := tuple(map(mul, row, masses))):
            totals[label] = tuple(map(add, totals[label], joint)) if label in totals else joint
    return totals


def _all_pairs(outer: Sequence[Row], inner: Sequence[Row], weights: IntegerGains) -> Iterator[tuple[Label, Row, Row]]:
    """Each outer row, with the total of the inner rows that give it each label."""
    columns = list(zip(*inner, strict=True))
    # The masses of a row are packed into one integer, so that one addition serves all classes.
    width = max(sum(column).bit_length() for column in columns)
    shifts = range(0, width * len(columns), width)
    packed = [sum(mass << shift for mass, shift in zip(row, shifts, strict=True)) for row in inner]
    for row in outer:
        scores = [_scores(row, columns, own) for own in weights]
        best = list(map(max, scores[0], *scores))
        sums: defaultdict[tuple[bool, ...], int] = defaultdict(int)
        for flags, masses in zip(zip(*(map(eq, own, best) for own in scores), strict=True), packed, strict=True):
            sums[flags] += masses
        for flags, total in sums.items():
            label = tuple(compress(range(len(flags)), flags))
            yield label, row, [(total >> shift) & ((1 << width) - 1) for shift in shifts]


def _scores(row: Row, columns: Sequence[Row], weights: Mapping[int, int]) -> list[int]:
    scores: list[int] = []
    for place, weight in weights.items():
        terms = map((weight * row[place]).__mul__, columns[place])
        scores = list(map(add, scores, terms) if scores else terms)
    return scores or [0] * len(columns[0])


def _sorted_pairs(
    outer: Sequence[Row], inner: Sequence[Row], weights: IntegerGains
) -> Iterator[tuple[Label, Row, Row]]:
    """Like `_all_pairs`, for two classes. In the order of their ratio, the inner rows of one label make a run."""
    lines = [(own.get(0, 0), own.get(1, 0)) for own in weights]
    gaps = {(a - c, d - b) if a > c else (c - a, b - d) for (a, b), (c, d) in combinations(lines, 2)}
    crossings = [(first, second) for first, second in gaps if first > 0 and second > 0]
    # Two different fractions differ by at least 1 / (the product of their denominators). So after multiplying by
    # 2^bits, which is no less than that product, their whole parts are in the same order and differ too.
    longest = [max(sum(row) for row in rows).bit_length() for rows in (inner, outer, [*crossings, (0,)])]
    bits = longest[0] + max(longest[0], longest[1] + longest[2])

    def share(first: Any, second: Any) -> Any:
        return (first << bits) // (first + second)

    keys, rows = zip(*sorted((share(*row), row) for row in inner), strict=True)
    firsts, seconds = (list(accumulate(column, initial=0)) for column in zip(*rows, strict=True))
    ends = {0, bisect_right(keys, 0), bisect_left(keys, share(1, 0)), len(keys)}
    for row in outer:
        cuts = set(ends)
        for first, second in crossings:  # two actions tie where first * row[0] * inner[0] = second * row[1] * inner[1]
            key = share(second * row[1], first * row[0])
            cut = bisect_left(keys, key)
            cuts.update((cut, cut + (keys[cut : cut + 1] == (key,))))
        for low, high in pairwise(sorted(cuts)):
            masses = firsts[high] - firsts[low], seconds[high] - seconds[low]
            one, two = row[0] * masses[0], row[1] * masses[1]
            scores = [slope * one + offset * two for slope, offset in lines]
            best = max(scores)
            yield tuple([action for action, score in enumerate(scores) if score == best]), row, masses
