"""A relation decided along each of its symbols, with the others held at a point. With one symbol that is all of it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from sympy import Expr

from exactbayes.claims import points, probing
from exactbayes.claims.lines import Outcome, Part, parts_along
from exactbayes.claims.points import Point
from exactbayes.claims.trials import Trial
from exactbayes.errors import CannotTell, InputError
from exactbayes.symbolic.cases.assumptions import Assumptions
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.nodes import has_closed_form
from exactbayes.symbolic.substitution import substitute

# Of isolating roots; 40,000 take about a second.
_STEPS = 100_000
_STEPS_OF_THE_ONLY_PROOF = 250_000
_STEPS_OF_ALL_SLICES = 16_000


@dataclass(frozen=True)
class Doubt:
    """A point at or around which the relation fails, or is not proved."""

    point: Point
    outcome: Outcome
    is_isolated: bool  # along its line
    is_inside: bool  # it is proved to be in the range

    @property
    def can_be_tried(self) -> bool:
        return self.is_inside and all(map(has_closed_form, self.point.values()))


@dataclass(frozen=True)
class Doubts:
    """If `is_complete`, the relation is proved on all of the range but at and around these places.

    `witnesses` are points of the range at which it holds; an equality may leave the range no rational ones.
    """

    places: list[Doubt]
    is_complete: bool
    witnesses: Sequence[Point] = ()


def doubts(trial: Trial, relation: Relation, known: Assumptions) -> Doubts:
    starts = probing.starts(trial, known)
    try:
        tied = known.knowledge().substitution
        relation = substitute(relation, tied)
        conditions = [substitute(each, tied) for each in known.relations]
    except (CannotTell, InputError):
        return Doubts([], is_complete=False)
    symbols = sorted(relation.free_symbols, key=str)
    if len(symbols) == 1:
        with suppress(CannotTell, InputError):
            steps = _STEPS_OF_THE_ONLY_PROOF if trial.link.operator == "!=" else _STEPS
            parts = parts_along(relation, symbols[0], Assumptions(tuple(conditions), known.whole), steps)
            is_alone = trial.symbols - tied.keys() == {symbols[0]}
            if is_alone or all(part.outcome is Outcome.HOLDS for part in parts):
                witnesses = _witnesses(parts, symbols[0], known) if is_alone else []
                return Doubts(_doubts(parts, {}, symbols[0], known), True, witnesses)
    found = []
    for start in starts:
        for symbol in symbols:
            trial.check_time()
            others = {other: value for other, value in start.items() if other != symbol}
            with suppress(CannotTell, InputError):
                line = Assumptions(tuple(substitute(each, others) for each in conditions), known.whole)
                steps = _STEPS_OF_ALL_SLICES // (len(starts) * len(symbols))
                found += _doubts(parts_along(substitute(relation, others), symbol, line, steps), others, symbol, known)
    return Doubts(found, is_complete=False)


def _witnesses(parts: list[Part], symbol: Expr, known: Assumptions) -> list[Point]:
    places = [part.place for part in parts if part.outcome is Outcome.HOLDS and has_closed_form(part.place)]
    return list(points.moved_inside({}, symbol, places[:1], known))


def _doubts(parts: list[Part], others: Point, symbol: Expr, known: Assumptions) -> list[Doubt]:
    found = []
    for part in parts:
        if part.outcome is not Outcome.HOLDS:
            point = points.solved({**others, symbol: part.place}, known)
            found.append(Doubt(point, part.outcome, part.is_point, points.is_inside(point, known)))
    return found
