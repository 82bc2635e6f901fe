"""Judging a comparison that holds symbols: by a proof, and by trying it at points."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import pairwise

from sympy import Expr, S

from exactbayes import limits
from exactbayes.claims import points, probing, proofs
from exactbayes.claims.links import Link
from exactbayes.claims.numbers import AGREEING_DIGITS, finding_on_numbers, readings_of, verdict_on_numbers
from exactbayes.claims.points import Point
from exactbayes.claims.verdicts import Finding, Verdict, separated
from exactbayes.decisions.observations import observation_text, symbols_in
from exactbayes.distributions.base import Kind
from exactbayes.documents.blocks import Math, Prose, formula, joined
from exactbayes.documents.equations import Detail, conditions_math
from exactbayes.errors import CannotTell, InputError
from exactbayes.expressions import syntax
from exactbayes.expressions.names import symbol_key
from exactbayes.questions.lookup import Absent, Lookup
from exactbayes.questions.naming import values_in
from exactbayes.values.algebra.assumptions import Assumptions, assuming
from exactbayes.values.algebra.identities import has_value
from exactbayes.values.algebra.merging import without_redundancy
from exactbayes.values.build import INFINITIES
from exactbayes.values.conditions import Relation
from exactbayes.values.nodes import Binder
from exactbayes.values.printing.forms import conditions_text
from exactbayes.values.substitution import substitute

_FIRST_POINTS = 8  # tried before a proof is
_POINTS = 72  # the later ones are very large or small
_COSTLY_POINTS = 28  # where each point is a problem to solve
_POINTS_IN_A_CASE = 4
_LEAST_SHARE = 0.75  # of the points, which must be settled
_LARGEST_COSTLY_COUNT = 60
_EXACT_TRIES = 2  # differences that stayed undecided at full effort, after which balls alone are used


def judge_formulas(
    lookup: Lookup, link: Link, relation: Relation, ranges: Sequence[Assumptions], detail: Detail
) -> Finding:
    """`ranges` are where the values of the link exist."""
    symbols = frozenset(relation.free_symbols | set(lookup.problem.symbols))
    return _Trial(lookup, link, detail, ranges, symbols, (relation.right, relation.left), relation).finding()


def judge_without_formulas(lookup: Lookup, link: Link, detail: Detail) -> Finding:
    """For a problem that has answers only in numbers: it is solved anew at each point."""
    formulas = [part for side in reversed(link.sides) for part in _formulas_in(lookup, side)]
    symbols = frozenset(open_symbols(lookup, link).union(*(each.free_symbols for each in formulas)))
    known = lookup.problem.assumptions
    if observed_symbols(lookup, link) and lookup.problem.kind is Kind.COUNTS:
        known = Assumptions(known.relations, known.whole | observed_symbols(lookup, link))
    return _Trial(lookup, link, detail, [known], symbols, formulas, None).finding()


def _formulas_in(lookup: Lookup, tree: syntax.Syntax) -> Iterator[Expr]:
    """The largest parts of it that have formulas, for the sake of their kinks."""
    if isinstance(tree, syntax.Comparison):
        for left, right in pairwise(tree.operands):
            yield from _formulas_in(lookup, syntax.Call(tree.place, "max", (left, right)))
        return
    try:
        yield lookup.value(tree).expression
    except (CannotTell, InputError):
        for child in syntax.children(tree):
            yield from _formulas_in(lookup, child)


def observed_symbols(lookup: Lookup, link: Link) -> set[Expr]:
    """Those of the observation that have no value yet, if the link depends on it."""
    symbols = symbols_in(lookup.observation) - lookup.fixed.keys()
    keys = {"x", *(symbol_key(symbol.name) for symbol in symbols)}
    return symbols if link.observes(keys) else set()


def open_symbols(lookup: Lookup, link: Link) -> set[Expr]:
    return {*lookup.problem.symbols, *observed_symbols(lookup, link), *symbols_in(lookup.alpha)}


class _Lack(Enum):
    VALUE = auto()  # a value that is named does not exist
    FORMULA = auto()  # they all do, but what is made of them does not


@dataclass
class _Trial:
    """`formulas` are the two sides of the `relation` or, where there is none, those parts of them that have one."""

    lookup: Lookup
    link: Link
    detail: Detail
    ranges: Sequence[Assumptions]
    symbols: frozenset[Expr]
    formulas: Sequence[Expr]
    relation: Relation | None
    verdicts: dict[frozenset[tuple[Expr, Expr]], Verdict | None] = field(default_factory=dict)
    gaps: list[Point] = field(default_factory=list)  # where the claim's formula has no value
    crucial: list[Point] = field(default_factory=list)  # in the cases and at the kinks; each must be settled
    obstacle: str = ""  # to agreement
    trouble: str = "it could not be settled at some of the points tried"
    deadline: float = field(default_factory=lambda: time.process_time() + limits.CLAIM_SECONDS)

    def finding(self) -> Finding:
        for known in self.ranges:
            if refuted := self._refutation(known, points.spread(known, self.symbols, _FIRST_POINTS)):
                return refuted
        was_seen, proved = bool(self._settled), self._proof()
        for known in self.ranges:
            is_needless = proved and self._has_values(known)
            if not is_needless and (refuted := self._refutation(known, self._all_points(known))):
                return refuted
        gap = ("the formula has no value at ", *point_prose(self.gaps[0])) if self.gaps else ()
        if proved := proved if was_seen else self._proof():
            return Finding(proved).adding(gap)
        if refuted := self._probed():
            return refuted
        tried, settled = list(filter(None, self.verdicts.values())), self._settled
        if {Verdict.ROUNDED, Verdict.TRUNCATED} & set(tried):
            self.obstacle = "the printed digits are right at each point tried, but that is no proof"
        is_open = any(self.verdicts.get(frozenset(point.items())) is Verdict.UNDECIDED for point in self.crucial)
        if self.obstacle or is_open or not settled or settled < _LEAST_SHARE * len(tried):
            return Finding(Verdict.UNDECIDED, (self.obstacle or self.trouble,))
        closely = f"to {AGREEING_DIGITS} digits " * (self.link.operator == "=")
        return Finding(Verdict.AGREES).adding(f"{closely}at {settled} point{'s' * (settled > 1)}", gap)

    @property
    def _settled(self) -> int:
        return sum(verdict is not None and verdict.holds for verdict in self.verdicts.values())

    @property
    def _closed_form(self) -> Relation | None:
        return None if self.relation is None or self.relation.has(Binder) else self.relation

    def _proof(self) -> Verdict | None:
        """A proof counts only once the claim is known to have values somewhere."""
        if not self._settled or self.relation is None:
            return None
        readings = readings_of(self.link.printed, self.relation.left) if self.link.printed else {}
        for verdict, goal in ((Verdict.PROVED, (self.relation,)), *readings.items()):
            if all(proofs.is_proved(each, known) for known in self.ranges for each in goal):
                return verdict
        return None

    def _has_values(self, known: Assumptions) -> bool:
        """A side that is just a named value has one on all of the range."""
        sides = zip(self.formulas, reversed(self.link.sides), strict=True)
        with assuming(known):
            return all(tree in values_in(tree) or has_value(side) for side, tree in sides)

    def _all_points(self, known: Assumptions) -> list[Point]:
        spread = points.spread(known, self.symbols, _POINTS)
        ends = [relation.difference for relation in known.relations]
        if self._closed_form is None:  # its cases are not known, but they mostly turn on signs and on orders
            counts, ordered = known.whole & self.symbols, sorted(self.symbols - known.whole, key=str)
            small = [point for point in spread if all(abs(point[n].p) <= _LARGEST_COSTLY_COUNT for n in counts)]
            spread = small[:: 1 + len(small) // _COSTLY_POINTS] or spread[:_FIRST_POINTS]
            ends += [*ordered, *(first - second for first, second in pairwise(ordered))]
        starts = spread[1:2] + spread[_FIRST_POINTS : _FIRST_POINTS + (self._closed_form is not None)] or spread
        kinks = [edge for side in self.formulas for edge in points.edges_in(side)]
        relations = [Relation(part, "=", 0) for part in self.formulas] if self.relation is None else [self.relation]
        crucial = [point for relation in relations for point in self._in_cases(relation, known)]
        crucial += points.beside_edges(kinks, starts, known)
        if self.link.operator in ("<", ">") and self._closed_form is not None:
            crucial += probing.on_boundaries(self.lookup, starts, known)
        self.crucial += crucial
        return [*spread, *crucial, *points.beside_edges(ends, starts, known)]

    def _probed(self) -> Finding | None:
        """These points can refute the claim; if they are past a limit, that does not count against it."""
        before, is_equation = dict(self.verdicts), self.link.operator == "="
        for known in self.ranges:
            starts = points.spread(known, self.symbols, _FIRST_POINTS + 1)[1 :: _FIRST_POINTS - 1]
            probes = list(probing.far_from(starts, known, is_costly=self._closed_form is None, is_equation=is_equation))
            if self._closed_form is not None and not is_equation:
                probes += probing.tightest(self._closed_form, points.spread(known, self.symbols, _POINTS), known)
            if refuted := self._refutation(known, probes):
                return refuted
        self.verdicts = before
        return None

    def _in_cases(self, relation: Relation, known: Assumptions) -> Iterator[Point]:
        with suppress(CannotTell, InputError):
            for case in proofs.cases_of(relation, known):
                if case.condition and not case.result:
                    yield from (found := points.spread(known.given(case.condition), self.symbols, _POINTS_IN_A_CASE))
                    if not found and proofs.is_disproved(relation, known.given(case.condition)):
                        self.obstacle = (
                            f"no point was found at which to try it where {conditions_text([case.condition])}"
                        )

    def _refutation(self, known: Assumptions, candidates: Iterable[Point]) -> Finding | None:
        for point in points.simplest_first(candidates):
            if time.process_time() > self.deadline:
                self.obstacle = f"trying it at points takes more than {limits.CLAIM_SECONDS} s, the limit"
                break
            if self._verdict(point, known) is Verdict.REFUTED:
                return self._counterexample(point, known).adding(self._true_part())
        return None

    def _verdict(self, point: Point, known: Assumptions) -> Verdict | None:
        """None where there is nothing to judge."""
        if (key := frozenset(point.items())) not in self.verdicts:
            try:
                self.verdicts[key] = self._tried(point, known)
            except CannotTell as error:
                self.verdicts[key], self.trouble = Verdict.UNDECIDED, str(error)
        return self.verdicts[key]

    def _tried(self, point: Point, known: Assumptions) -> Verdict | None:
        """A formula may lack a value on an edge, as where it divides by a - b; it may not on a whole region."""
        sides = self._sides(point)
        if sides is _Lack.FORMULA:
            self.gaps.append(point)
            around = [self._sides(near) for near in points.nearby(point, known)]
            return Verdict.REFUTED if around and all(each is _Lack.FORMULA for each in around) else None
        if sides is _Lack.VALUE:
            return None
        open_signs = sum(verdict in (Verdict.AGREES, Verdict.UNDECIDED) for verdict in self.verdicts.values())
        return verdict_on_numbers(self.link, *sides, by_balls_only=open_signs >= _EXACT_TRIES)

    def _sides(self, point: Point) -> tuple[Expr, Expr] | _Lack:
        if (relation := self._closed_form) is not None:
            with suppress(InputError):
                left, right = substitute(relation.left, point), substitute(relation.right, point)
                if _is_number(left) and _is_number(right):
                    return left, right
        try:
            lookup = self.lookup.given(point)
        except InputError:
            return _Lack.VALUE
        try:
            left, right = (value.expression for value in lookup.values(self.link.sides)[0])
        except InputError as error:
            return _Lack.VALUE if isinstance(error, Absent) else _Lack.FORMULA
        if not (_is_number(left) and _is_number(right)):
            raise CannotTell("a side of the claim is not a number at the points tried")
        return left, right

    def _counterexample(self, point: Point, known: Assumptions) -> Finding:
        for symbol in sorted(point, key=str):
            with suppress(CannotTell):
                candidates = points.simpler(point, symbol, known)
                point = next((each for each in candidates if self._verdict(each, known) is Verdict.REFUTED), point)
        sides = self._sides(point)
        if isinstance(sides, _Lack):
            return Finding(Verdict.REFUTED, ("the formula has no value",)).at(point_prose(point))
        return finding_on_numbers(self.link, *sides, Verdict.REFUTED, self.detail).at(point_prose(point))

    def _true_part(self) -> Prose:
        """A part is named only if the claim is also seen to hold at points of it."""
        found = []
        for known in self.ranges:
            own = known.relations[len(self.lookup.problem.assumptions.relations) :]
            for condition in proofs.true_part(self.relation, known) if self.relation is not None else ():
                witnesses = points.spread(known.given(condition), self.symbols, _POINTS_IN_A_CASE)
                if witnesses and all(
                    self._verdict(each, known) in (Verdict.PROVED, Verdict.AGREES) for each in witnesses
                ):
                    found.append(without_redundancy((*own, *condition), self.lookup.problem.assumptions))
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
