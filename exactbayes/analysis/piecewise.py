"""Functions that are a sum of terms on each of several intervals, and zero elsewhere; and step functions.

A term is weight * exp(constant + Σ coefficient * statistic), where a statistic is a function of the observation.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from sympy import Expr

from exactbayes.analysis.terms import Term
from exactbayes.symbolic.ordering import ranked

_Step = TypeVar("_Step", bound=tuple[object, object])  # where a label starts to hold, and the label


@dataclass(frozen=True)
class Piece:
    """An interval from `low` to `high`, on which a function is the sum of the terms.

    Over the integers `high` is left out.
    """

    low: Expr
    high: Expr
    terms: tuple[Term, ...]


def weighted_sum(functions: Iterable[tuple[Expr, Iterable[Piece]]]) -> tuple[Piece, ...]:
    """The pieces of Σ weight * function, in ascending order, from pairs (weight, the function's pieces)."""
    weighted = [(weight, piece) for weight, pieces in functions for piece in pieces]
    edges, rank = ranked(edge for _, piece in weighted for edge in (piece.low, piece.high))
    cells: dict[int, list[Term]] = {}  # the terms between edge i and edge i + 1
    for weight, piece in weighted:
        terms = [term.times(weight) for term in piece.terms]
        for index in range(rank[piece.low], rank[piece.high]):
            cells.setdefault(index, []).extend(terms)
    return tuple(Piece(edges[index], edges[index + 1], tuple(cells[index])) for index in sorted(cells))


def merge_equal_steps(steps: Sequence[_Step]) -> list[_Step]:
    """The same step function, without the steps at which its value does not change.

    A step is a pair (start, label): the function has the value `label` from `start` until the next step.
    """
    return [step for index, step in enumerate(steps) if not index or step[1] != steps[index - 1][1]]
