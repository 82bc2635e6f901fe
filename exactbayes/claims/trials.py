"""Trying a comparison that holds symbols at points of their range."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from sympy import Basic, Expr, S

from exactbayes import limits
from exactbayes.caching import cached_property
from exactbayes.claims import points
from exactbayes.claims.domains import unconditional_parts
from exactbayes.claims.numbers import finding_on_numbers, verdict_on_numbers
from exactbayes.claims.points import Point, point_prose
from exactbayes.claims.relations import Link
from exactbayes.claims.verdicts import Finding, Verdict
from exactbayes.decisions.observations import symbols_in
from exactbayes.decisions.posterior import Impossible
from exactbayes.errors import CannotTell, InputError
from exactbayes.parsing import syntax
from exactbayes.questions.catalogue import QUESTIONS
from exactbayes.questions.lookup import Absent, Lookup
from exactbayes.questions.naming import values_in
from exactbayes.symbolic.build import INFINITIES, DivisionByZero
from exactbayes.symbolic.cases.assumptions import Assumptions
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.nodes import Binder
from exactbayes.symbolic.substitution import substitute
from exactbayes.typesetting.equations import Detail

INFINITE_QUOTIENT = "the formula divides by zero where the value is infinite"
_EXACT_TRIES = 2  # differences that stayed undecided at full effort, after which balls alone are used


class OutOfTime(Exception):
    """Not a CannotTell, which would pass for the failure of one point."""


class NoFormulaValue(Exception):
    """The values that the claim names exist at the point, but what it makes of them does not."""


@dataclass
class Trial:
    """A comparison, with its verdict at each point tried: None where a value that it names does not exist.

    `formulas` are the two sides of the `relation` or, where there is none, those parts of them that have one.
    """

    lookup: Lookup
    link: Link
    symbols: frozenset[Expr]
    formulas: Sequence[Expr]
    relation: Relation | None
    verdicts: dict[frozenset[tuple[Expr, Expr]], Verdict | None] = field(default_factory=dict)
    trouble: str = "it could not be settled at some of the points tried"
    deadline: float = field(default_factory=lambda: time.process_time() + limits.CLAIM_SECONDS)

    @cached_property
    def closed_form(self) -> Relation | None:
        """The relation, if a point can be put into it. Otherwise the problem is solved anew at each."""
        return None if self.relation is None or self.relation.has(Binder) else self.relation

    @cached_property
    def existing(self) -> frozenset[Basic]:
        """The values that the claim names, and their parts. They exist on all of its range."""
        named = (node for side in self.link.sides for node in _named_outside_sums(side))
        parts: set[Basic] = set()
        for node in named:
            with suppress(CannotTell, InputError):
                parts.update(unconditional_parts(self.lookup.value(node).expression))
        return frozenset(parts)

    def where(self, *verdicts: Verdict | None) -> list[Point]:
        """The points tried so far that have one of these verdicts."""
        return [dict(key) for key, verdict in self.verdicts.items() if verdict in verdicts]

    @property
    def settled(self) -> list[Point]:
        return self.where(*(verdict for verdict in Verdict if verdict.holds))

    def check_time(self) -> None:
        if time.process_time() > self.deadline:
            raise OutOfTime

    def failure(self, candidates: Iterable[Point]) -> Point | None:
        """The simplest of them at which the claim is false."""
        for point in points.simplest_first(candidates):
            self.check_time()
            if self.verdict(point) is Verdict.REFUTED:
                return point
        return None

    def verdict(self, point: Point) -> Verdict | None:
        if (key := frozenset(point.items())) not in self.verdicts:
            try:
                self.verdicts[key] = self._tried(point)
            except NoFormulaValue:
                self.verdicts[key] = Verdict.REFUTED
            except CannotTell as error:
                self.verdicts[key], self.trouble = Verdict.UNDECIDED, str(error)
        return self.verdicts[key]

    def _tried(self, point: Point) -> Verdict | None:
        if (sides := self.sides(point)) is None:
            return None
        open_signs = sum(verdict in (Verdict.AGREES, Verdict.UNDECIDED) for verdict in self.verdicts.values())
        by_balls_only = open_signs >= _EXACT_TRIES and not self.link.is_strict
        return verdict_on_numbers(self.link, *sides, by_balls_only=by_balls_only)

    def sides(self, point: Point) -> tuple[Expr, Expr] | None:
        """None where a value that the claim names does not exist."""
        if self.closed_form is not None:
            with suppress(InputError):
                left, right = substitute(self.closed_form.left, point), substitute(self.closed_form.right, point)
                if _is_number(left) and _is_number(right):
                    return left, right
        try:
            lookup = self.lookup.given(point)
        except InputError:
            return None
        try:
            left, right = (value.expression for value in lookup.values(self.link.sides)[0])
        except (Absent, Impossible):
            return None
        except InputError as error:
            if self._is_out_of_range(lookup):
                return None
            if divides_to_infinity(lookup, self.link, error):
                raise CannotTell(INFINITE_QUOTIENT) from None
            raise NoFormulaValue(str(error)) from None
        if not (_is_number(left) and _is_number(right)):
            raise CannotTell("a side of the claim is not a number at the points tried")
        return left, right

    def _is_out_of_range(self, lookup: Lookup) -> bool:
        """Whether the observation cannot occur or a named value is absent, so that the formula needs no value."""
        try:
            if not symbols_in(lookup.observation).isdisjoint(lookup.fixed):
                lookup.answer_at(QUESTIONS["posterior"], syntax.Name(self.link.left.place, "evidence"))
            for side in self.link.sides:
                for node in _named_outside_sums(side):
                    lookup.value(node)
        except (Absent, Impossible):
            return True
        except InputError:
            pass
        return False

    def counterexample(self, point: Point, known: Assumptions, detail: Detail) -> Finding:
        """What is found at a point where the claim is false, or at a simpler such point."""
        for symbol in sorted(point, key=str):
            with suppress(CannotTell):
                candidates = points.simpler(point, symbol, known)
                point = next((each for each in candidates if self.verdict(each) is Verdict.REFUTED), point)
        try:
            sides = self.sides(point)
        except NoFormulaValue as lack:
            return without_value(str(lack)).at(point_prose(point))
        assert sides is not None
        return finding_on_numbers(self.link, *sides, Verdict.REFUTED, detail).at(point_prose(point))


def divides_to_infinity(lookup: Lookup, link: Link, error: InputError) -> bool:
    """Whether the formula divides by zero where the value is infinite, as a likelihood ratio is by convention."""
    with suppress(CannotTell, InputError):
        return isinstance(error, DivisionByZero) and lookup.value(link.left).expression in INFINITIES
    return False


def without_value(reason: str = "") -> Finding:
    """The reason is that of an error, less its column."""
    cause = reason.partition(" (column ")[0].partition(";")[0]
    return Finding(Verdict.REFUTED, (f"the formula has no value ({cause})" if cause else "the formula has no value",))


def _named_outside_sums(tree: syntax.Syntax) -> Iterator[syntax.Syntax]:
    """Those under a condition are left out too, and so are those at an argument, which may have no value."""
    if tree in values_in(tree):
        if not getattr(tree, "arguments", ()):
            yield tree
    elif getattr(tree, "name", "") not in ("Sum", "Integral", "Piecewise"):
        for child in syntax.children(tree):
            yield from _named_outside_sums(child)


def _is_number(side: Expr) -> bool:
    if side.free_symbols or side.has(S.NaN, S.ComplexInfinity):
        return False
    return side in INFINITIES or not any(term in INFINITIES for term in side.args if not isinstance(side, Binder))
