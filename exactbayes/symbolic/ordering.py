"""Proved order among points of the extended line."""

from collections.abc import Iterable, Sequence
from functools import cmp_to_key

from sympy import Expr

from exactbayes.symbolic.build import INFINITIES
from exactbayes.symbolic.signs.proved import compare, is_positive


def is_less(left: Expr, right: Expr) -> bool:
    """Like `compare(left, right) < 0`, but for formulas it opens two cases, not three."""
    if left in INFINITIES or right in INFINITIES or (left.is_Rational and right.is_Rational):
        return compare(left, right) < 0
    return left != right and is_positive(right - left)


def ranked(points: Iterable[Expr]) -> tuple[list[Expr], dict[Expr, int]]:
    """The distinct points in ascending order, and the place among them of every point given."""
    distinct: list[Expr] = []
    rank: dict[Expr, int] = {}
    for point in sorted(dict.fromkeys(points), key=cmp_to_key(compare)):
        if not distinct or compare(distinct[-1], point):
            distinct.append(point)
        rank[point] = len(distinct) - 1
    return distinct, rank


def largest(scores: Sequence[Expr]) -> tuple[int, ...]:
    """The places of all that tie for the largest."""
    best = [0]
    for place in range(1, len(scores)):
        order = compare(scores[place], scores[best[0]])
        if order >= 0:
            best = [place] if order else [*best, place]
    return tuple(best)
