"""Writing an equation that ends in a value: how much of its exact form to show, and its decimal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sympy import Expr

from exactbayes.derivations.glossary import Glossary
from exactbayes.derivations.steps import Step
from exactbayes.symbolic.conditions import Cases
from exactbayes.symbolic.printing.forms import to_text
from exactbayes.symbolic.value import Value
from exactbayes.symbolic.value_domain import Domain
from exactbayes.typesetting.blocks import Equation, Link, Math, Prose
from exactbayes.typesetting.boxes import width
from exactbayes.typesetting.equations import Detail, conditions_math, decimal_link, value_cell, value_equation
from exactbayes.typesetting.notation import named, prefers_decimals, say, typeset

_TABLE_DIGITS = 6
_SHORT_FRACTION = 13  # characters of a fraction that is worth showing on the way
_LONG_FORMULA = 70  # characters of an exact number that is not worth showing on the way
_SPRAWLING_FORMULA = 350  # the same for a formula in symbols, when another side stands for it
_WIDEST_CASES = 30  # ems


@dataclass(frozen=True)
class EquationWriter:
    """Writes values in the `detail` that the user asked for, under the assumptions of the case being written."""

    detail: Detail
    glossary: Glossary

    def value_of(self, number: Value | Expr) -> Value:
        """The number or formula as a `Value`. A plain expression holds under the present assumptions."""
        return number if isinstance(number, Value) else Value(number, Domain(self.glossary.assumptions))

    def equation(
        self,
        left: Expr,
        *sides: Expr | Math,
        value: Value | Expr | None = None,
        is_result: bool = False,
        omits_exact: bool = False,
    ) -> Equation:
        """left = side = ... = value, with no side twice.

        Only a value that `is_result` shows a long exact form beside its decimal, and one that `omits_exact` shows none.
        The user's wish for exact forms overrides both.
        """
        links = [Link("=", typeset(side)) for side in sides]
        note: Prose = ()
        if value is not None:
            value = self.value_of(value)
            omits_exact = omits_exact or (bool(sides) and not is_result and _is_sprawling(value))
            value_links, note = self._value_links(value, is_result, omits_exact)
            links += value_links
        start = typeset(left)
        distinct = {link.side.latex: link for link in links if link.side.latex != start.latex}
        return Equation(start, tuple(distinct.values()), note)

    def definition(self, spelling: str, value: Value, *sides: Expr) -> Equation:
        """name = side = ... = value, for a new name with this spelling that stands for the value."""
        return self.equation(named(spelling, value.expression), *sides, value=value)

    def _value_links(self, value: Value, is_result: bool, omits_exact: bool) -> tuple[Sequence[Link], Prose]:
        """The exact form and the decimal, as far as they are shown, and the note that follows them."""
        if omits_exact and not self.detail.exact:
            if value.is_symbolic:
                return (), ()
            return [decimal_link(value, self.detail)], ()
        whole = value_equation("", value, self.detail, abridge=is_result)
        if not (is_result or self.detail.exact) and _is_exact_form_needless(whole.links):
            return whole.links[1:], whole.note
        return whole.links, whole.note

    def result_steps(self, lead: str, name: Expr, value: Value, *sides: Expr) -> Iterator[Step]:
        """name = side = ... = value, after the lead. Cases that are too wide for one brace come one after another."""
        shown = value.shown()
        if not isinstance(shown, Cases) or width(typeset(shown).latex) < _WIDEST_CASES:
            yield Step(lead, self.equation(name, *sides, value=value, is_result=True))
            return
        if sides:
            yield Step(lead, self.equation(name, *sides))
        opening = "That is" if sides else lead.rstrip(",:")
        for formula, condition in shown.rows:
            sentence = say("{}, if {},", opening, conditions_math((condition,))) if condition else f"{opening},"
            yield Step(sentence, self.equation(name, formula), condition)
            opening = "Otherwise"

    @property
    def table_places(self) -> int:
        """The decimal places of a table whose entries are rounded to places."""
        return _TABLE_DIGITS if self.detail.places is None else min(_TABLE_DIGITS, self.detail.places)

    def cell(self, value: Value | Expr, *, in_places: bool = False) -> Math:
        """A short entry of a table, rounded to significant digits unless places are asked for, here or by the user."""
        detail = replace(self.detail, digits=min(self.detail.digits, _TABLE_DIGITS), exact=False)
        if in_places or detail.places is not None:
            detail = replace(detail, places=self.table_places)
        return value_cell(self.value_of(value), detail)


def _is_sprawling(value: Value) -> bool:
    """Whether it is a formula in symbols that is too long to help on the way to a result."""
    return value.is_symbolic and len(to_text(value.expression)) > _SPRAWLING_FORMULA


def _is_exact_form_needless(links: Sequence[Link]) -> bool:
    """Whether the exact form, the first link, adds nothing to the decimal that follows it."""
    exact = links[0].side
    if len(links) < 2 or exact.expression is None:
        return False
    if not exact.expression.is_Rational:
        return len(exact.text) > _LONG_FORMULA
    return len(exact.text) > _SHORT_FRACTION or (links[1].relation == "=" and prefers_decimals(exact.expression))
