"""Proved order among points of the extended real line.

Where the order of two formulas depends on their symbols, a comparison inside `in_cases` *opens cases*: it assumes one
outcome, and the computation is run again for each of the others. Outside `in_cases` it raises CannotTell.
"""

from collections.abc import Iterable, Sequence
from functools import cmp_to_key

from sympy import Expr

from exactbayes.symbolic.nodes import INFINITIES
from exactbayes.symbolic.signs.proved import compare, is_positive


def is_less(left: Expr, right: Expr) -> bool:
    """Whether left < right. For formulas it opens at most the cases < and >=, where `compare` opens <, = and >."""
    if left in INFINITIES or right in INFINITIES or (left.is_Rational and right.is_Rational):
        return compare(left, right) < 0
    return left != right and is_positive(right - left)


def ranked(points: Iterable[Expr]) -> tuple[list[Expr], dict[Expr, int]]:
    """The distinct points in ascending order, and the index among them of every point given."""
    distinct: list[Expr] = []
    rank: dict[Expr, int] = {}
    for point in sorted(dict.fromkeys(points), key=cmp_to_key(compare)):
        if not distinct or compare(distinct[-1], point) != 0:
            distinct.append(point)
        rank[point] = len(distinct) - 1
    return distinct, rank


def indices_of_largest(scores: Sequence[Expr]) -> tuple[int, ...]:
    """The indices of all scores that tie for the largest."""
    best = [0]
    for index in range(1, len(scores)):
        order = compare(scores[index], scores[best[0]])
        if order > 0:
            best = [index]
        elif order == 0:
            best.append(index)
    return tuple(best)
