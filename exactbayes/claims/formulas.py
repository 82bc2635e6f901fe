"""Judging a comparison that holds symbols: by a proof, and by trying it at points."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from sympy import Expr, S

from exactbayes import limits
from exactbayes.claims import points, proofs
from exactbayes.claims.links import Link
from exactbayes.claims.numbers import AGREEING_DIGITS, finding_on_numbers, readings_of, verdict_on_numbers
from exactbayes.claims.points import Point
from exactbayes.claims.verdicts import Finding, Verdict, separated
from exactbayes.decisions.observations import observation_text, symbols_in
from exactbayes.documents.blocks import Math, Prose, formula, joined
from exactbayes.documents.equations import Detail, conditions_math
from exactbayes.errors import CannotTell, InputError
from exactbayes.expressions.names import symbol_key
from exactbayes.questions.lookup import Absent, Lookup
from exactbayes.questions.naming import values_in
from exactbayes.values.assumptions import Assumptions, assuming
from exactbayes.values.build import INFINITIES
from exactbayes.values.conditions import Relation
from exactbayes.values.identities import has_value
from exactbayes.values.nodes import Binder
from exactbayes.values.substitution import substitute

_FIRST_POINTS = 8  # tried before a proof is
_POINTS = 72  # the later ones are very large or small
_COSTLY_STRIDE = 4  # where each point is a problem to solve, only every so many are tried
_POINTS_IN_A_CASE = 4
_LEAST_SHARE = 0.75  # of the points, which must be settled
_LARGEST_COSTLY_COUNT = 60
_EXACT_TRIES = 2  # differences that stayed undecided at full effort, after which balls alone are used


@dataclass(frozen=True)
class _Range:
    """Where the values of a link exist. Without a `relation`, there are no formulas for its sides."""

    assumptions: Assumptions
    symbols: frozenset[Expr]
    relation: Relation | None
    edges: tuple[Expr, ...]


def judge_formulas(
    lookup: Lookup, link: Link, relation: Relation, ranges: Sequence[Assumptions], detail: Detail
) -> Finding:
    """`ranges` are where the values of the link exist."""
    edges = (*points.edges_in(relation.left), *points.edges_in(relation.right))
    symbols = frozenset(relation.free_symbols | set(lookup.problem.symbols))
    return _Trial(lookup, link, detail, [_Range(each, symbols, relation, edges) for each in ranges]).finding()


def judge_without_formulas(lookup: Lookup, link: Link, detail: Detail) -> Finding:
    """For a problem that has answers only in numbers: it is solved anew at each point."""
    symbols = open_symbols(lookup, link)
    edges: list[Expr] = []
    for side in link.sides:
        with suppress(CannotTell):
            expression = lookup.value(side).expression
            symbols, edges = symbols | expression.free_symbols, [*edges, *points.edges_in(expression)]
    whole_range = _Range(lookup.problem.assumptions, frozenset(symbols), None, tuple(edges))
    return _Trial(lookup, link, detail, [whole_range]).finding()


def observed_symbols(lookup: Lookup, link: Link) -> set[Expr]:
    """Those of the observation that have no value yet, if the link depends on it."""
    symbols = symbols_in(lookup.observation) - lookup.fixed.keys()
    keys = {"x", *(symbol_key(symbol.name) for symbol in symbols)}
    return symbols if link.observes(keys) else set()


def open_symbols(lookup: Lookup, link: Link) -> set[Expr]:
    return {*lookup.problem.symbols, *observed_symbols(lookup, link), *symbols_in(lookup.alpha)}


class _NoValue(Exception):
    """The values that are named exist, but what is made of them does not."""


@dataclass
class _Trial:
    lookup: Lookup
    link: Link
    detail: Detail
    ranges: Sequence[_Range]
    verdicts: dict[frozenset[tuple[Expr, Expr]], Verdict | None] = field(default_factory=dict)
    gaps: list[Point] = field(default_factory=list)  # where the claim's formula has no value
    trouble: str = "too few points could be tried"
    deadline: float = field(default_factory=lambda: time.process_time() + limits.CLAIM_SECONDS)

    def finding(self) -> Finding:
        for part in self.ranges:
            if refuted := self._refutation(part, points.spread(part.assumptions, part.symbols, _FIRST_POINTS)):
                return refuted
        proved = self._proof() if self._settled else None
        for part in self.ranges:
            is_needless = proved and self._has_values(part)
            if not is_needless and (refuted := self._refutation(part, self._all_points(part))):
                return refuted
        gap = ("the formula has no value at ", *point_prose(self.gaps[0])) if self.gaps else ()
        if proved := proved or self._proof():
            return Finding(proved).adding(gap)
        tried, settled = [verdict for verdict in self.verdicts.values() if verdict], self._settled
        if {Verdict.ROUNDED, Verdict.TRUNCATED} & set(tried):
            self.trouble = "the printed digits are right at each point tried, but that is no proof"
        elif settled and settled >= _LEAST_SHARE * len(tried) and time.process_time() < self.deadline:
            return Finding(Verdict.AGREES).adding(f"to {AGREEING_DIGITS} digits at {settled} points", gap)
        return Finding(Verdict.UNDECIDED, (self.trouble,))

    @property
    def _settled(self) -> int:
        return sum(verdict is not None and verdict.holds for verdict in self.verdicts.values())

    def _proof(self) -> Verdict | None:
        """A proof counts only once the claim is known to have values somewhere."""
        if not self._settled or (relation := self.ranges[0].relation) is None:
            return None
        goals = {Verdict.PROVED: (relation,)} if Verdict.ROUNDED not in self.verdicts.values() else {}
        if self.link.printed:
            goals |= readings_of(self.link.printed, relation.left)  # type: ignore[arg-type]
        for verdict, goal in goals.items():
            if all(proofs.is_proved(each, part.assumptions) for part in self.ranges for each in goal):
                return verdict
        return None

    def _has_values(self, part: _Range) -> bool:
        assert part.relation is not None
        with assuming(part.assumptions):
            own = [
                side
                for side, tree in zip(part.relation.args[::2], self.link.sides, strict=True)
                if tree not in values_in(tree)
            ]
            return all(map(has_value, own))

    def _all_points(self, part: _Range) -> Iterator[Point]:
        known, is_costly = part.assumptions, part.relation is None or part.relation.has(Binder)
        spread = points.spread(known, part.symbols, _POINTS)
        if is_costly:
            counts = known.whole & part.symbols
            small = [point for point in spread if all(abs(point[n].p) <= _LARGEST_COSTLY_COUNT for n in counts)]
            spread = small[:_FIRST_POINTS] + small[_FIRST_POINTS::_COSTLY_STRIDE]
        yield from spread
        if part.relation is not None:
            with suppress(CannotTell, InputError):
                for case in proofs.cases_of(part.relation, known):
                    if case.condition and not case.result:
                        yield from points.spread(known.given(case.condition), part.symbols, _POINTS_IN_A_CASE)
        ends = [relation.difference for relation in known.relations]
        starts = spread[1:2] + spread[_FIRST_POINTS : _FIRST_POINTS + (not is_costly)] or spread
        yield from points.beside_edges([*part.edges, *ends], starts, known)

    def _refutation(self, part: _Range, candidates: Iterable[Point]) -> Finding | None:
        for point in points.simplest_first(candidates):
            if (key := frozenset(point.items())) in self.verdicts:
                continue
            if time.process_time() > self.deadline:
                self.trouble = f"trying it at points takes more than {limits.CLAIM_SECONDS} s, the limit"
                break
            try:
                self.verdicts[key] = None
                if finding := self._tried(part, point, key):
                    return finding.at(point_prose(point)).adding(self._true_part())
            except CannotTell as error:
                self.verdicts[key], self.trouble = Verdict.UNDECIDED, str(error)
        return None

    def _tried(self, part: _Range, point: Point, key: frozenset[tuple[Expr, Expr]]) -> Finding | None:
        """A formula may lack a value on an edge, as where it divides by a - b; it may not on a whole region."""
        try:
            sides = self._sides(part, point)
        except _NoValue:
            self.gaps.append(point)
            around = points.nearby(point, part.assumptions)
            if around and all(self._has_no_value(part, near) for near in around):
                return Finding(Verdict.REFUTED, ("the formula has no value",))
            return None
        if sides is None:
            return None
        is_cheap = sum(verdict in (Verdict.AGREES, Verdict.UNDECIDED) for verdict in self.verdicts.values())
        verdict = self.verdicts[key] = verdict_on_numbers(self.link, *sides, by_balls_only=is_cheap >= _EXACT_TRIES)
        return finding_on_numbers(self.link, *sides, verdict, self.detail) if verdict is Verdict.REFUTED else None

    def _has_no_value(self, part: _Range, point: Point) -> bool:
        try:
            self._sides(part, point)
        except _NoValue:
            return True
        return False

    def _sides(self, part: _Range, point: Point) -> tuple[Expr, Expr] | None:
        """None where a value that is named does not exist."""
        if part.relation is not None and not part.relation.has(Binder):
            with suppress(InputError):
                left, right = (substitute(side, point) for side in (part.relation.left, part.relation.right))
                if _is_number(left) and _is_number(right):
                    return left, right
        try:
            lookup = self.lookup.given(point)
        except InputError:
            return None
        try:
            left, right = (value.expression for value in lookup.values(self.link.sides)[0])
        except Absent:
            return None
        except InputError:
            raise _NoValue from None
        if not (_is_number(left) and _is_number(right)):
            raise CannotTell("a side of the claim is not a number at the points tried")
        return left, right

    def _true_part(self) -> Prose:
        """A part is named only if the claim is also seen to hold at a point of it."""
        found = []
        for part in self.ranges:
            for condition in proofs.true_part(part.relation, part.assumptions) if part.relation is not None else ():
                inside = part.assumptions.given(condition)
                with suppress(CannotTell, InputError, _NoValue):
                    witnesses = [self._sides(part, point) for point in points.spread(inside, part.symbols, 4)]
                    if witnesses and all(each and verdict_on_numbers(self.link, *each).holds for each in witnesses):
                        own = part.assumptions.relations[len(self.lookup.problem.assumptions.relations) :]
                        found.append((*own, *condition) if len(self.ranges) > 1 else condition)
        return ("true for ", conditions_math(tuple(found))) if found else ()


def _is_number(side: Expr) -> bool:
    if side.free_symbols or side.has(S.NaN, S.ComplexInfinity):
        return False
    return side in INFINITIES or not any(term in INFINITIES for term in side.args if not isinstance(side, Binder))


def point_prose(point: Point) -> tuple[str | Math, ...]:
    def setting(symbol: Expr) -> Prose:
        if isinstance(value := point[symbol], str):
            return formula(symbol), f" = {observation_text(value)}"
        return joined(formula(symbol), " = ", formula(value, decimals=value.is_Rational and value.q % 10 == 0))

    return separated(map(setting, sorted(point, key=str)), ", ")
