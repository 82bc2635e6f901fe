"""A `Value` as the links of an equation: its exact form, its decimal and its conditions."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from flint import fmpz
from sympy import Add, Expr, Integer, Tuple

from exactbayes.parsing.numbers import as_expression
from exactbayes.symbolic.build import power
from exactbayes.symbolic.conditions import Cases, Condition
from exactbayes.symbolic.decimals import to_decimal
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
    """A fraction too long to show is abridged if `abridge`, and the note says how long it is if it cannot be."""
    shown = value.shown(detail.exact)
    links = [] if shown is None else [Link("=", _exact(shown, detail.names))]
    note: Prose = ("for ", conditions_math(value.conditions)) if value.conditions else ()
    if isinstance(shown, Cases) and all(condition for _, condition in shown.rows):
        note = ()  # the cases say where it exists
    if shown is None and abridge:
        overlong = value.form.overlong
        if overlong is not None and overlong.is_Rational:
            links.append(Link("=", _abridged(overlong)))
        elif value.why and value.why.startswith("too long"):
            note = note or f"(the exact form is {value.why if overlong is None else 'too long to show'})"
    if not value.is_symbolic and not (shown is not None and shown.is_infinite):
        decimal = decimal_link(value, detail)
        if not links or decimal.side.text != links[0].side.text:
            links.append(decimal)
    return Equation(left, tuple(links), note)


def decimal_link(value: Value, detail: Detail) -> Link:
    """`=` if the decimal is proved to be the value itself, and otherwise `≈`."""
    decimal, is_exact = value.rounded(detail.digits, detail.places)
    return Link("=" if is_exact else "≈", Math(decimal, decimal_latex(decimal), _number(decimal)))


def _number(decimal: str) -> Expr | None:
    """What the printed digits say."""
    parts = re.fullmatch(r"(-?\d+)\.?(\d*)(?:e\+?(.*))?", decimal)
    if parts is None:
        return None
    whole, fraction, exponent = parts.groups("0")
    return Integer(int(fmpz(whole + fraction))) * power(Integer(10), Integer(int(fmpz(exponent)) - len(fraction)))


def value_cell(value: Value, detail: Detail) -> Math:
    """One side only, for a table: the decimal, or the exact form of a formula or where `detail` asks for it."""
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
    decimals = {
        monomial: to_decimal(Add(*parts), detail.digits, detail.places)[0] for monomial, parts in groups.items()
    }
    return formula(Add(*(as_expression(decimal) * monomial for monomial, decimal in decimals.items())), decimals=True)


def conditions_math(conditions: tuple[Condition, ...]) -> Math:
    """That one of them holds. Its expression is a `Tuple` of the conditions."""
    alternatives = Tuple(*(Tuple(*condition) for condition in conditions))
    return Math(conditions_text(conditions), conditions_text(conditions, latex=True), alternatives)


def _exact(expression: Expr, names: Mapping[Expr, Math]) -> Math:
    whole = formula(expression, names=names)
    if not isinstance(expression, Cases):
        return whole
    texts = {part: name.text for part, name in names.items()}
    rows = [
        f"{to_text(case, names=texts)}   "
        + (f"if {conditions_text([condition], names=texts)}" if condition else "otherwise")
        for case, condition in expression.rows
    ]
    return Math("\n".join(rows), whole.latex, expression)


def _abridged(number: Expr) -> Math:
    long_integer = re.compile(rf"(\d{{{_KEPT_FIGURES}}})\d{{20,}}(\d{{{_KEPT_FIGURES}}})")
    full = formula(number)
    return Math(
        long_integer.sub(lambda found: f"{found[1]}...{found[2]} ({len(found[0])} digits)", full.text),
        long_integer.sub(lambda found: rf"{found[1]}\ldots {found[2]} \text{{ ({len(found[0])} digits)}}", full.latex),
        number,
    )
