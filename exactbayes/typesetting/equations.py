"""A `Value` as the links of an equation: its exact form, its decimal and its conditions.

A *link* is a relation and the side after it, so `error = 1/3 ≈ 0.333` has two. A `Value` is an exact number or
formula. Its *conditions* say for which values of the symbols it exists. `Cases` is a piecewise formula.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from flint import fmpz
from sympy import Add, Expr, Integer, Tuple

from exactbayes.parsing.numbers import as_expression
from exactbayes.symbolic.build import power
from exactbayes.symbolic.conditions import Cases, Condition
from exactbayes.symbolic.decimals import to_decimal
from exactbayes.symbolic.exact_forms import Form
from exactbayes.symbolic.printing.forms import conditions_text, decimal_latex, to_text
from exactbayes.symbolic.value import Value
from exactbayes.typesetting.blocks import Equation, Link, Math, Prose, formula

_KEPT_FIGURES = 6  # at each end of an abridged integer


@dataclass(frozen=True)
class Detail:
    """How much of a value is printed. `places`, if given, replaces `digits`; `exact` writes it out in full.

    `names` stand in for parts of formulas.
    """

    digits: int = 20
    places: int | None = None
    exact: bool = False
    names: Mapping[Expr, Math] = field(default_factory=dict, compare=False)


def value_equation(left: Prose, value: Value, detail: Detail, *, abridge: bool = True) -> Equation:
    """The equation "left = exact form ≈ decimal, for conditions", without the parts that the value does not have.

    With `abridge`, a fraction that is too long to show loses its middle digits, and any other exact form that is too
    long is replaced by a note that says so.
    """
    shown = value.shown(detail.exact)
    links = []
    note = _conditions_note(value, shown)
    if shown is not None:
        links.append(Link("=", _exact_side(shown, detail.names)))
    elif abridge:
        overlong = value.form.overlong
        if overlong is not None and overlong.is_Rational:
            links.append(Link("=", _abridged(overlong)))
        else:
            note = note or _length_note(value.form)
    is_infinite = shown is not None and shown.is_infinite
    if not value.is_symbolic and not is_infinite:
        decimal = decimal_link(value, detail)
        if not links or decimal.side.text != links[0].side.text:
            links.append(decimal)
    return Equation(left, tuple(links), note)


def _conditions_note(value: Value, shown: Expr | None) -> Prose:
    """The note "for ..." on where the value exists. Empty if that is everywhere, or if each piece has its condition."""
    if not value.conditions:
        return ()
    if isinstance(shown, Cases) and all(condition for _, condition in shown.rows):
        return ()
    return "for ", conditions_math(value.conditions)


def _length_note(form: Form) -> Prose:
    """The note that an exact form is too long to show. Empty if there is no closed form at all."""
    if form.overlong is not None:
        return "(the exact form is too long to show)"
    if form.is_too_long:
        return f"(the exact form is {form.why})"
    return ()


def decimal_link(value: Value, detail: Detail) -> Link:
    """The rounded decimal, after `=` if it is proved to be the value itself, and otherwise after `≈`."""
    decimal, is_exact = value.rounded(detail.digits, detail.places)
    return Link("=" if is_exact else "≈", Math(decimal, decimal_latex(decimal), _number(decimal)))


def _number(decimal: str) -> Expr | None:
    """The exact number that a printed decimal stands for; None for "inf".

    It is parsed here because its exponent may be too long for a `Decimal`.
    """
    parts = re.fullmatch(r"(-?\d+)\.?(\d*)(?:e\+?(.*))?", decimal)
    if parts is None:
        return None
    whole, fraction, exponent = parts.groups("0")
    mantissa = int(fmpz(whole + fraction))
    shift = int(fmpz(exponent)) - len(fraction)
    return Integer(mantissa) * power(Integer(10), shift)


def value_cell(value: Value, detail: Detail) -> Math:
    """A value for a table's cell: its decimal, or its exact form if it is symbolic or `detail.exact` asks for that."""
    shown = value.shown(detail.exact) if detail.exact or value.is_symbolic else None
    if shown is not None:
        return formula(shown, names=detail.names)
    decimal, _ = value.rounded(detail.digits, detail.places)
    return Math(decimal, decimal_latex(decimal))


def with_decimal_coefficients(polynomial: Expr, detail: Detail) -> Math:
    """A polynomial in its symbols, with each coefficient correctly rounded."""
    groups: dict[Expr, list[Expr]] = {}
    for term in Add.make_args(polynomial):
        coefficient, monomial = term.as_independent(*polynomial.free_symbols, as_Add=False)
        groups.setdefault(monomial, []).append(coefficient)
    terms = []
    for monomial, coefficients in groups.items():
        decimal, _ = to_decimal(Add(*coefficients), detail.digits, detail.places)
        terms.append(as_expression(decimal) * monomial)
    return formula(Add(*terms), decimals=True)


def conditions_math(conditions: tuple[Condition, ...]) -> Math:
    """The statement that one of the conditions holds. Its expression is a `Tuple` of them."""
    alternatives = Tuple(*(Tuple(*condition) for condition in conditions))
    return Math(conditions_text(conditions), conditions_text(conditions, latex=True), alternatives)


def _exact_side(expression: Expr, names: Mapping[Expr, Math]) -> Math:
    """The exact form typeset, with `names` for its parts. In plain text, a piecewise formula has a line per piece."""
    whole = formula(expression, names=names)
    if not isinstance(expression, Cases):
        return whole
    texts = {part: name.text for part, name in names.items()}
    rows = []
    for case, condition in expression.rows:
        when = f"if {conditions_text([condition], names=texts)}" if condition else "otherwise"
        rows.append(f"{to_text(case, names=texts)}   {when}")
    return Math("\n".join(rows), whole.latex, expression)


def _abridged(number: Expr) -> Math:
    """A fraction in which each long integer keeps only its first and last figures, and says how many it has."""
    long_integer = re.compile(rf"(\d{{{_KEPT_FIGURES}}})\d{{20,}}(\d{{{_KEPT_FIGURES}}})")
    full = formula(number)
    text = long_integer.sub(lambda match: f"{match[1]}...{match[2]} ({len(match[0])} digits)", full.text)
    latex = long_integer.sub(
        lambda match: rf"{match[1]}\ldots {match[2]} \text{{ ({len(match[0])} digits)}}", full.latex
    )
    return Math(text, latex, number)
