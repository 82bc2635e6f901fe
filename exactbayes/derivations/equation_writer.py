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
_SPRAWLING_FORMULA = 350  # characters of a formula in symbols that is left out if the equation has another side
_WIDEST_CASES = 30  # ems


@dataclass(frozen=True)
class EquationWriter:
    """Writes the equations of a worked solution, with the digits and exact forms that `detail` asks for.

    `glossary` supplies what may be assumed of the symbols at the present place in the solution.
    """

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
        """The chain left = side = ... = value, in which no side is repeated.

        The value appears as its exact form and its decimal. A long exact form is shown only if the value `is_result`, a
        final answer; with `omits_exact` no exact form is shown. The user's wish for exact forms overrides both.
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
        """The steps that state a final answer, name = side = ... = value, after the words `lead`.

        A piecewise value that is too wide for one brace gets a step for each of its conditions.
        """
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
        """A value as a short entry of a table: to significant digits, or to places if `in_places` or the user asks."""
        detail = replace(self.detail, digits=min(self.detail.digits, _TABLE_DIGITS), exact=False)
        if in_places or detail.places is not None:
            detail = replace(detail, places=self.table_places)
        return value_cell(self.value_of(value), detail)


def _is_sprawling(value: Value) -> bool:
    """Whether the value is a formula in symbols that is too long to be worth showing as an intermediate result."""
    return value.is_symbolic and len(to_text(value.expression)) > _SPRAWLING_FORMULA


def _is_exact_form_needless(links: Sequence[Link]) -> bool:
    """Whether, in "= exact form ≈ decimal", the exact form is too long to help, or reads better as the decimal."""
    exact = links[0].side
    if len(links) < 2 or exact.expression is None:
        return False
    if not exact.expression.is_Rational:
        return len(exact.text) > _LONG_FORMULA
    return len(exact.text) > _SHORT_FRACTION or (links[1].relation == "=" and prefers_decimals(exact.expression))
