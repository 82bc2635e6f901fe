"""`Value`: what every question answers with."""

import numbers
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import total_ordering
from typing import Any, TypeVar

import mpmath
from sympy import Expr, Float, Rational, S

from exactbayes import limits
from exactbayes.caching import cached_property
from exactbayes.errors import CannotTell, InputError, LimitError
from exactbayes.symbolic.binding import assumptions_after, conditions_after
from exactbayes.symbolic.cases.assumptions import Assumptions
from exactbayes.symbolic.conditions import Cases, Condition, narrowed
from exactbayes.symbolic.domains import wholeness
from exactbayes.symbolic.exact_forms import Form, form_to_show, in_full, is_short_formula
from exactbayes.symbolic.hidden_rationals import unmasked
from exactbayes.symbolic.invariants import check_defined, check_formulas_ascending, is_plainly_inside
from exactbayes.symbolic.nodes import has_symbols
from exactbayes.symbolic.printing.forms import conditions_text, decimal_latex, to_latex, to_text
from exactbayes.symbolic.printing.names import symbol_latex
from exactbayes.symbolic.rationals import binary_text, bits_for
from exactbayes.symbolic.rounding import check_digits, to_decimal, to_double, to_mpf
from exactbayes.symbolic.signs.proved import compare
from exactbayes.symbolic.substitution import substitute
from exactbayes.symbolic.sympy_conversion import from_sympy, to_sympy

_NOTHING_ASSUMED = Assumptions()
Outcome = TypeVar("Outcome")


@total_ordering
@dataclass(frozen=True, eq=False, repr=False)
class Value:
    """An exact number or formula. Digits are proved, and long arithmetic is done, only when asked for.

    Comparisons with numbers and other values are proved, or raise `CannotTell`. A float counts as its decimal.
    """

    expression: Expr
    conditions: tuple[Condition, ...] = ()  # the value exists where one of these holds; none means everywhere
    assumptions: Assumptions = _NOTHING_ASSUMED  # what the formula was derived under
    span: tuple[Expr, Expr] | None = None  # where theory puts it; nothing is shown of a value outside

    def __post_init__(self) -> None:
        if (
            self.expression.is_Atom and not self.expression.is_Rational
        ):  # in a number, an undefined part makes the whole undefined
            check_defined(self.expression)

    def check(self) -> None:
        """Raises InternalError if the value is undefined or outside its span. It is cheap after the digits."""
        if "_is_checked" in vars(self):
            return
        if self.is_symbolic:
            check_defined(self.expression)
        if self.span is not None:
            low, high = self.span
            law = "a value lies within its bounds"
            check_formulas_ascending(law, (low, self.expression, high), self.assumptions, self.conditions)
        vars(self)["_is_checked"] = True

    def _checked(self, outcome: Outcome) -> Outcome:
        self.check()
        return outcome

    @cached_property
    def is_symbolic(self) -> bool:
        return has_symbols(self.expression)

    @cached_property
    def exact(self) -> Expr:
        """A SymPy expression, written out in full. Parts that SymPy lacks or would get wrong stay our own nodes."""
        tidied = None if self.is_symbolic else self._full_form.expression
        return self._checked(to_sympy(in_full(self.expression) if tidied is None else tidied))

    def decimal(self, digits: int = 20, *, places: int | None = None) -> str:
        """The value correctly rounded, ties to even, to significant `digits` or to decimal `places`."""
        return self.rounded(digits, places)[0]

    def rounded(self, digits: int = 20, places: int | None = None) -> tuple[str, bool]:
        """The decimal, and whether it is the value itself."""
        found = to_decimal(self._number, digits, places)
        return found if self.span is None or is_plainly_inside(found[0], self.span) else self._checked(found)

    def mpf(self, digits: int = 20) -> mpmath.mpf:
        """An mpmath number that is right to `digits` digits. mpmath's own precision is neither used nor changed."""
        check_digits(digits, None)
        return self._checked(to_mpf(self._number, bits_for(digits) + 4))

    def latex(self, *, exact: bool = False) -> str:
        """The exact form, or 20 digits if there is none to show. `exact` writes it out however long it is."""
        shown = self.shown(exact)
        return decimal_latex(self.decimal()) if shown is None else to_latex(shown)

    def shown(self, full: bool = False, *, unexpanded: bool = True) -> Expr | None:
        """The exact form, if it is symbolic, fits on two lines or is wanted in `full`. For None, see `why`.

        `unexpanded` admits a short formula for a long number, such as (4/5)^1000000, which other programs may hang on.
        """
        if full:
            return self._full_form.expression
        if self.form.expression is None and unexpanded and is_short_formula(self.expression):
            return self._checked(self.expression)
        return self.form.expression

    @property
    def why(self) -> str | None:
        """Why no exact form is shown: "no closed form", or "too long" with the count of digits."""
        return self.form.why

    @cached_property
    def form(self) -> Form:
        return self._checked_form(full=False)

    @cached_property
    def _full_form(self) -> Form:
        return self._checked_form(full=True)

    def _checked_form(self, full: bool) -> Form:
        form = form_to_show(self.expression, full)
        return form if form.expression is None else self._checked(form)

    def subs(self, values: Mapping[Any, Any] | str | Expr = "", value: Any = None, /, **named: Any) -> "Value":
        """Give symbols values: `subs(p=0.3)`, `subs({"lambda": "1/3"})` or `subs(symbol, 2)`.

        They must meet the problem's assumptions, since the formula may be false elsewhere.
        """
        if isinstance(values, str | Expr):
            values = {} if values == "" else {values: value}
        if not hasattr(values, "keys"):
            raise InputError('subs needs a name for each value, as in subs(d=2) or subs({"d": 2})')
        pairs = dict(values)  # a pandas Series goes by its index
        given = {self._symbol(key): _as_argument(number) for key, number in {**pairs, **named}.items()}
        conditions = conditions_after(self.conditions, given)
        assumptions, news = assumptions_after(self.assumptions, given)
        expression = substitute(self.expression, given)
        if expression.has(S.NaN, S.ComplexInfinity):
            raise InputError("the formula has no value there")
        span = self.span and (substitute(self.span[0], given), substitute(self.span[1], given))
        return Value(expression, narrowed(conditions, news), assumptions, span)

    def with_domain(self) -> Expr:
        """The expression for use in another formula. It has no value outside the conditions and the assumptions."""
        if not self.is_symbolic and not self.conditions:
            return self.expression
        counts = sorted(self.assumptions.whole | self.assumptions.counts, key=str)
        assumed = (*self.assumptions.relations, *map(wholeness, counts))
        alternatives = narrowed(self.conditions, assumed)
        return Cases.of([(self.expression, each) for each in alternatives]) if alternatives else self.expression

    def _symbol(self, key: str | Expr) -> Expr:
        relations = (relation for condition in (*self.conditions, self.assumptions.relations) for relation in condition)
        symbols = sorted(self.expression.free_symbols.union(*(part.free_symbols for part in relations)), key=str)
        for symbol in symbols:
            if symbol_latex(symbol.name) == symbol_latex(str(key)):  # theta1, theta_1 and θ₁ are one name
                return symbol
        raise InputError(f"the value has no symbol {key}; it has {', '.join(map(str, symbols)) or 'none'}")

    @property
    def _number(self) -> Expr:
        if self.is_symbolic:
            names = sorted(symbol.name for symbol in self.expression.free_symbols)
            raise InputError(f"the value is a formula; for digits, give a value to {', '.join(names)} with .subs(...)")
        return self.expression

    def __float__(self) -> float:
        return self._checked(to_double(self._number))

    def __bool__(self) -> bool:
        """False for zero. A formula is true unless it is proved to be zero."""
        return self != 0

    def __eq__(self, other: object) -> bool:
        """A formula is equal only to what it is proved equal to."""
        if not isinstance(other, _COMPARABLE):
            return NotImplemented
        expression = _as_expression(other)
        try:
            return self._checked(compare(self.expression, expression) == 0)
        except CannotTell:
            if self.is_symbolic or expression.free_symbols:
                return False
            raise

    def __lt__(self, other: Any) -> bool:
        if not isinstance(other, _COMPARABLE):
            return NotImplemented
        return self._checked(compare(self.expression, _as_expression(other)) < 0)

    def __hash__(self) -> int:
        return 0 if self.is_symbolic else hash(float(self))

    def __str__(self) -> str:
        return self._statement(latex=False)

    def __repr__(self) -> str:
        return f"Value({self})"

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self._statement(latex=True)}$"

    def _statement(self, latex: bool) -> str:
        shown = self.shown()
        text = "" if shown is None else to_latex(shown) if latex else to_text(shown)
        if not self.is_symbolic and not (shown is not None and (shown.is_Integer or shown.is_infinite)):
            with suppress(*[CannotTell] * bool(text)):  # the exact form stands without its digits
                decimal, is_exact = self.rounded()
                sign = "=" if is_exact else r"\approx" if latex else "≈"
                text = f"{text} {sign} ".removeprefix(" = ").lstrip() + (decimal_latex(decimal) if latex else decimal)
        if self.conditions:
            text += (r" \quad \text{for } " if latex else " for ") + conditions_text(self.conditions, latex=latex)
        return text

    def _sympy_(self) -> Expr:
        return self.exact

    def __reduce__(self) -> tuple[Any, ...]:
        return Value, (self.expression, self.conditions, self.assumptions, self.span)


_COMPARABLE = (Value, Expr, numbers.Rational, float, Decimal)


def _as_argument(given: Any) -> Expr:
    return unmasked(given.with_domain() if isinstance(given, Value) else _as_expression(given))


def _as_expression(given: Any) -> Expr:
    if isinstance(given, Value):
        return given.expression
    if isinstance(given, Expr) and not given.is_Float:
        return from_sympy(given)
    if isinstance(given, numbers.Rational):
        return Rational(int(given.numerator), int(given.denominator))
    if isinstance(given, mpmath.mpf | Float) and mpmath.isfinite(given):
        given = binary_text(given)
    try:
        number = Fraction(str(given)) if "/" in str(given) else Decimal(str(given))
        if isinstance(number, Decimal) and number.is_infinite():
            return S.Infinity if number > 0 else S.NegativeInfinity
        if isinstance(number, Decimal) and abs(number.adjusted()) > limits.INPUT_DIGITS:
            raise LimitError(f"{given} has more than {limits.INPUT_DIGITS} digits, the limit on a parameter")
        return Rational(*number.as_integer_ratio())
    except (ArithmeticError, ValueError):
        raise InputError(f"{given!r} is not a number; write one such as 2, 0.25 or '1/3'") from None
