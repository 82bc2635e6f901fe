"""The extent of a decision region: the set of observations that it covers, and how that set is printed.

Each kind of set is one class, which says how it reads in a report, in a derivation and in JSON. A report is the
short answer of a command, and a derivation is the worked solution. `Math` is mathematics as both text and LaTeX.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, Self

from sympy import Expr, S

from exactbayes.errors import InternalError
from exactbayes.reports.observations import Observation, feature_number, observation_text
from exactbayes.symbolic.conditions import Condition
from exactbayes.symbolic.nodes import has_closed_form
from exactbayes.symbolic.printing.forms import to_portable
from exactbayes.symbolic.printing.notation import Named, plus
from exactbayes.symbolic.rationals import integer_text
from exactbayes.symbolic.value import Value
from exactbayes.typesetting.blocks import RELATIONS, Math, joined
from exactbayes.typesetting.equations import (
    Detail,
    conditions_math,
    decimal_link,
    value_cell,
    with_decimal_coefficients,
)
from exactbayes.typesetting.notation import in_a_row, notation, typeset

_MOST_IN_WORDS = 32  # outcomes that a report lists
_MOST_IN_A_SET = 16  # outcomes that a derivation lists
_MOST_COUNTS_IN_A_SET = 3  # a longer run is written with dots


class SetNotation(Protocol):
    """The names that a derivation has given to points, for use in its sets."""

    def point(self, point: Expr, /) -> Expr:
        """The name of the point if it has one, and otherwise its simplest form."""

    def last_before(self, stop: Expr, /) -> Expr:
        """stop - 1, the last count of a range that ends just before `stop`, which is a result of `point`."""

    def observed(self, outcome: Observation, /) -> Math:
        """The outcome typeset, without brackets."""


class Extent:
    """A set of observations."""

    @property
    def ends(self) -> tuple[Value, ...]:
        """The low and the high end of an interval. Other sets have none."""
        return ()

    def with_ends(self, convert: Callable[[Value], Value]) -> Self:
        """The same set with each end converted, such as to its simplest form."""
        return self

    def in_words(self, letter: str, detail: Detail) -> str | Math:
        """Where it is, for a report or a cell, such as `0 ≤ r ≤ 4`. `letter` stands for the observation."""
        raise NotImplementedError

    def as_set(self, names: SetNotation) -> Math:
        """The set in a derivation's notation, such as {0, …, 4} or (-∞, x*)."""
        raise InternalError(f"{type(self).__name__} has no notation as a set")

    def json_members(self, detail: Detail) -> dict[str, str | list[str]]:
        """The members of a region's JSON object that say where it is."""
        raise NotImplementedError


@dataclass(frozen=True)
class FeatureRange(Extent):
    """The observations of one feature from `low` to `high`, either of which may be infinite."""

    low: Value
    high: Value

    @property
    def ends(self) -> tuple[Value, ...]:
        """The low and the high end."""
        return self.low, self.high

    def with_ends(self, convert: Callable[[Value], Value]) -> Self:
        """The same set with each end converted, such as to its simplest form."""
        return type(self)(convert(self.low), convert(self.high))

    def json_members(self, detail: Detail) -> dict[str, str | list[str]]:
        """The members of a region's JSON object that say where it is."""
        return {
            key: to_portable(end.expression) if end.is_symbolic else self._end_math(end, detail).text
            for key, end in (("from", self.low), ("to", self.high))
        }

    def _end_math(self, end: Value, detail: Detail) -> Math:
        """The formula of a symbolic end, or the decimal of a number."""
        return value_cell(end, detail) if end.is_symbolic else decimal_link(end, detail).side

    def _inequality(self, letter: str, relation: Math, detail: Detail) -> str | Math:
        """low < x < high, with `relation` in place of <. An infinite end is left out; two give "everywhere"."""
        sides = [Math(letter, letter)]
        if not self.low.expression.is_infinite:
            sides.insert(0, self._end_math(self.low, detail))
        if not self.high.expression.is_infinite:
            sides.append(self._end_math(self.high, detail))
        if len(sides) == 1:
            return "everywhere"
        return in_a_row(sides, Math(f" {relation.text} ", relation.latex))


class RealInterval(FeatureRange):
    """The open interval (low, high) of the real line."""

    def in_words(self, letter: str, detail: Detail) -> str | Math:
        """Where it is, for a report or a cell. `letter` stands for the observation."""
        return self._inequality(letter, RELATIONS["<"], detail)

    def as_set(self, names: SetNotation) -> Math:
        """The set in a derivation's notation."""
        inside = in_a_row([typeset(names.point(end.expression)) for end in self.ends], ", ")
        return Math(f"({inside.text})", rf"\left({inside.latex}\right)")


class CountRange(FeatureRange):
    """The whole numbers from `low` to `high`, both included."""

    def in_words(self, letter: str, detail: Detail) -> str | Math:
        """Where it is, for a report or a cell. `letter` stands for the observation."""
        if self.low.expression == self.high.expression and not self.low.expression.is_infinite:
            return in_a_row([Math(letter, letter), self._end_math(self.low, detail)], Math(" = ", "="))
        return self._inequality(letter, RELATIONS["<="], detail)

    def as_set(self, names: SetNotation) -> Math:
        """The set in a derivation's notation."""
        low, stop = names.point(self.low.expression), names.point(self.high.expression + 1)
        dots = notation("…")
        if stop is S.Infinity:
            second = plus(low, S.One) if isinstance(low, Named) else low + 1
            return _in_braces([typeset(low), typeset(second), dots])
        length = stop - low
        if length.is_Integer and length.p <= _MOST_COUNTS_IN_A_SET:
            return _in_braces([typeset(low + step) for step in range(length.p)])
        return _in_braces([typeset(low), dots, typeset(names.last_before(stop))])

    def _end_math(self, end: Value, detail: Detail) -> Math:
        """The end as it is printed. An integer is printed in full, however few digits were asked for."""
        if not end.expression.is_Integer:
            return super()._end_math(end, detail)
        text = integer_text(end.expression.p)
        return Math(text, text)


@dataclass(frozen=True)
class OutcomeList(Extent):
    """Finitely many outcomes, one by one."""

    members: tuple[Observation, ...]

    def in_words(self, letter: str, detail: Detail) -> str | Math:
        """Where it is, for a report or a cell. `letter` stands for the observation."""
        listed = "; ".join(map(observation_text, self.members[:_MOST_IN_WORDS]))
        if len(self.members) > _MOST_IN_WORDS:
            return f"{listed}; ... ({len(self.members)} outcomes)"
        return listed or "always"  # the only outcome of a problem without an observation has no text

    def as_set(self, names: SetNotation) -> Math:
        """The set in a derivation's notation."""
        members = [names.observed(member) for member in self.members[:_MOST_IN_A_SET]]
        if isinstance(self.members[0], tuple):
            members = [joined("(", member, ")") for member in members]
        if len(self.members) > _MOST_IN_A_SET:
            members.append(notation("…"))
        return _in_braces(members)

    def json_members(self, detail: Detail) -> dict[str, str | list[str]]:
        """The members of a region's JSON object that say where it is."""
        return {"outcomes": list(map(observation_text, self.members))}


@dataclass(frozen=True)
class Inequalities(Extent):
    """Where all the `relations` hold, each of which compares a formula in x1, x2, ... with 0."""

    relations: Condition

    def in_words(self, letter: str, detail: Detail) -> str | Math:
        """Where it is, for a report or a cell. `letter` stands for the observation."""
        if not self.relations:
            return "everywhere"
        return self._rounded(detail) or conditions_math((self.relations,))

    def json_members(self, detail: Detail) -> dict[str, str | list[str]]:
        """The members of a region's JSON object that say where it is."""
        rounded = self._rounded(detail)
        return {"where": [rounded.text] if rounded else list(map(to_portable, self.relations))}

    def _rounded(self, detail: Detail) -> Math | None:
        """The region's inequality with rounded decimal coefficients, for when those have no closed form.

        None if it can be shown exactly, if there is not just one, or if it has other symbols than the features.
        """
        if len(self.relations) != 1:
            return None
        (relation,) = self.relations
        if has_closed_form(relation) or not all(map(feature_number, relation.free_symbols)):
            return None
        left, rest = with_decimal_coefficients(relation.left, detail), f" {relation.operator} 0"
        return Math(left.text + rest, left.latex + rest)


@dataclass(frozen=True)
class Unlisted(Extent):
    """Outcomes that are too many to list."""

    def in_words(self, letter: str, detail: Detail) -> str | Math:
        """Where it is, for a report or a cell. `letter` stands for the observation."""
        return "not listed"

    def json_members(self, detail: Detail) -> dict[str, str | list[str]]:
        """The members of a region's JSON object that say where it is."""
        return {}


def _in_braces(members: Sequence[Math]) -> Math:
    """{a, b, c}."""
    return joined(notation("⟨"), in_a_row(list(members), ", "), notation("⟩"))
