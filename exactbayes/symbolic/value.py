"""`Value`: an exact number or formula, with the domain on which it is true. Every question answers with these."""

import numbers
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import total_ordering
from typing import Any

import mpmath
from sympy import Expr, S

from exactbayes import limits
from exactbayes.caching import cached_property
from exactbayes.errors import CannotTell, InputError, LimitError
from exactbayes.symbolic.cases.assumptions import Assumptions
from exactbayes.symbolic.conditions import Condition
from exactbayes.symbolic.decimals import check_digits, to_decimal
from exactbayes.symbolic.exact_evaluation import written_out
from exactbayes.symbolic.exact_forms import Form, form_to_show, in_full, is_short_formula
from exactbayes.symbolic.hidden_rationals import unmasked
from exactbayes.symbolic.invariants import check_defined, check_formulas_ascending, is_plainly_inside
from exactbayes.symbolic.nodes import has_symbols
from exactbayes.symbolic.printing.forms import conditions_text, decimal_latex, to_latex, to_text
from exactbayes.symbolic.printing.names import symbol_latex
from exactbayes.symbolic.python_numbers import exact_decimal, exact_number, is_past_the_input_limit
from exactbayes.symbolic.rationals import bits_for
from exactbayes.symbolic.rounding import to_double, to_mpf
from exactbayes.symbolic.signs.proved import compare
from exactbayes.symbolic.substitution import substitute
from exactbayes.symbolic.sympy_conversion import from_sympy, to_sympy
from exactbayes.symbolic.value_domain import EVERYWHERE, Domain


@total_ordering
@dataclass(frozen=True, eq=False, repr=False)
class Value:
    """An exact number or formula. Digits are proved, and long arithmetic is done, only when asked for.

    Comparisons with numbers and other values are proved, or raise `CannotTell`. A float counts as its decimal.
    A formula is simplified and compared under the assumptions of its own `domain`, and under no others.
    """

    expression: Expr
    domain: Domain = EVERYWHERE  # the values of the symbols for which the expression is the true answer
    # The bounds (low, high) that theory gives, such as 0 and 1. A value outside them raises InternalError when shown.
    span: tuple[Expr, Expr] | None = None

    def __post_init__(self) -> None:
        # In a number, an undefined part makes the whole an undefined atom. Formulas are left to `check`.
        if self.expression.is_Atom and not self.expression.is_Rational:
            check_defined(self.expression)

    @property
    def assumptions(self) -> Assumptions:
        """The ranges of the symbols that the formula was derived for."""
        return self.domain.assumptions

    @property
    def conditions(self) -> tuple[Condition, ...]:
        """Conditions on the symbols: the value exists where at least one holds. If there are none, everywhere."""
        return self.domain.conditions

    @cached_property
    def is_symbolic(self) -> bool:
        """Whether it is a formula in symbols, and not a number."""
        return has_symbols(self.expression)

    def check(self) -> None:
        """Raise InternalError if the value is undefined or outside its `span`. It is cheap once digits are known."""
        if "_is_checked" in vars(self):
            return
        if self.is_symbolic:
            check_defined(self.expression)
        if self.span is not None:
            low, high = self.span
            law = "a value lies within its bounds"
            check_formulas_ascending(law, (low, self.expression, high), self.assumptions, self.conditions)
        vars(self)["_is_checked"] = True

    # Digits

    def decimal(self, digits: int = 20, *, places: int | None = None) -> str:
        """The value correctly rounded, ties to even, to significant `digits` or to decimal `places`."""
        text, _ = self.rounded(digits, places)
        return text

    def rounded(self, digits: int = 20, places: int | None = None) -> tuple[str, bool]:
        """The text that `decimal` gives, and whether that text equals the value exactly."""
        text, is_exact = to_decimal(self._number, digits, places)
        if self.span is not None and not is_plainly_inside(text, self.span):
            self.check()
        return text, is_exact

    def mpf(self, digits: int = 20) -> mpmath.mpf:
        """An mpmath number that is right to `digits` digits. mpmath's own precision is neither used nor changed."""
        check_digits(digits, None)
        number = to_mpf(self._number, bits_for(digits) + 4)
        self.check()
        return number

    def __float__(self) -> float:
        number = to_double(self._number)
        self.check()
        return number

    @property
    def _number(self) -> Expr:
        """The expression, which must have no symbols."""
        if self.is_symbolic:
            names = sorted(symbol.name for symbol in self.expression.free_symbols)
            raise InputError(f"the value is a formula; for digits, give a value to {', '.join(names)} with .subs(...)")
        return self.expression

    # Exact forms

    @cached_property
    def exact(self) -> Expr:
        """The value as a SymPy expression, with all long arithmetic done.

        Parts that SymPy lacks or would get wrong stay objects of our own expression classes.
        """
        with self._own_assumptions():
            written = None if self.is_symbolic else self._full_form.expression
            if written is None:
                written = in_full(self.expression)
            converted = to_sympy(written)
        self.check()
        return converted

    def latex(self, *, exact: bool = False) -> str:
        """The exact form, or 20 digits if there is none to show. `exact` writes it out however long it is."""
        shown = self.shown(exact)
        if shown is None:
            return decimal_latex(self.decimal())
        return to_latex(shown)

    def shown(self, full: bool = False, *, unexpanded: bool = True) -> Expr | None:
        """The exact form to print, if it has symbols, fits on two lines or is wanted in `full`. For None, see `why`.

        With `unexpanded`, a number too long to write out may come back as a short formula, such as (4/5)^1000000. Other
        programs may hang on such a formula.
        """
        if full:
            return self._full_form.expression
        if self.form.expression is None and unexpanded and is_short_formula(self.expression):
            self.check()
            return self.expression
        return self.form.expression

    @property
    def why(self) -> str | None:
        """Why no exact form is shown: "no closed form", or "too long" with the count of digits."""
        return self.form.why

    @cached_property
    def form(self) -> Form:
        """The exact form that is shown by default, or the reason for showing none."""
        return self._checked_form(full=False)

    @cached_property
    def _full_form(self) -> Form:
        """The exact form however long it is, or the reason that there is none."""
        return self._checked_form(full=True)

    def _checked_form(self, full: bool) -> Form:
        """The exact form to show, or the reason for none. If there is a form, `check` is run first."""
        with self._own_assumptions():
            form = form_to_show(self.expression, full)
        if form.expression is not None:
            self.check()
        return form

    def _own_assumptions(self) -> AbstractContextManager[None]:
        """A block in which the domain's assumptions are in force. A number needs none."""
        return self.domain.in_force() if self.is_symbolic else nullcontext()

    # Symbols

    def subs(self, values: Mapping[Any, Any] | str | Expr = "", value: Any = None, /, **named: Any) -> "Value":
        """The value at given symbols: `subs(p=0.3)`, `subs({"lambda": "1/3"})` or `subs(symbol, 2)`.

        The values must lie in the domain, since the formula may be false elsewhere.
        """
        pairs = _as_pairs(values, value) | named
        point = {self._symbol(name): _as_argument(given) for name, given in pairs.items()}
        domain = self.domain.at(point)
        expression = substitute(self.expression, point)
        if expression.has(S.NaN, S.ComplexInfinity):
            raise InputError("the formula has no value there")
        if self.span is None:
            return Value(expression, domain)
        low, high = self.span
        return Value(expression, domain, (substitute(low, point), substitute(high, point)))

    def with_domain(self) -> Expr:
        """The expression with its domain attached, for use in another formula: it has no value outside the domain."""
        if not self.is_symbolic and not self.conditions:
            return self.expression
        return self.domain.restrict(self.expression)

    def _symbol(self, name: str | Expr) -> Expr:
        """The symbol of the formula or its domain that has this name. theta1, theta_1 and θ₁ are one name."""
        symbols = sorted(self.expression.free_symbols | self.domain.symbols, key=str)
        for symbol in symbols:
            if symbol_latex(symbol.name) == symbol_latex(str(name)):
                return symbol
        raise InputError(f"the value has no symbol {name}; it has {', '.join(map(str, symbols)) or 'none'}")

    # Comparisons

    def __bool__(self) -> bool:
        """False for zero. A formula is true unless it is proved to be zero."""
        return self != 0

    def __eq__(self, other: object) -> bool:
        """A formula is equal only to what it is proved equal to."""
        if not isinstance(other, _COMPARABLE):
            return NotImplemented
        other = _as_value(other)
        try:
            return self._sign_of_difference(other) == 0
        except CannotTell:
            if self.is_symbolic or other.is_symbolic:
                return False
            raise

    def __lt__(self, other: object) -> bool:
        if not isinstance(other, _COMPARABLE):
            return NotImplemented
        return self._sign_of_difference(_as_value(other)) < 0

    def _sign_of_difference(self, other: "Value") -> int:
        """The sign of self - other, proved on all of each formula's domain."""
        if self.is_symbolic and other.is_symbolic:
            assumed = self.domain.covering(other.domain).in_force()
        elif self.is_symbolic:
            assumed = self._own_assumptions()
        else:
            assumed = other._own_assumptions()
        with assumed:
            sign = compare(self.expression, other.expression)
        self.check()
        return sign

    def __hash__(self) -> int:
        return 0 if self.is_symbolic else hash(float(self))

    # Display

    def __str__(self) -> str:
        return self._statement(latex=False)

    def __repr__(self) -> str:
        return f"Value({self})"

    def _repr_latex_(self) -> str:
        """The LaTeX that Jupyter typesets."""
        return rf"$\displaystyle {self._statement(latex=True)}$"

    def _statement(self, latex: bool) -> str:
        """The exact form, the digits and the conditions, as far as there are any: "1/3 ≈ 0.33…", "p for p < 1"."""
        shown = self.shown()
        parts = []
        if shown is not None:
            parts.append(to_latex(shown) if latex else to_text(shown))
        says_it_all = shown is not None and (shown.is_Integer or shown.is_infinite)
        if not self.is_symbolic and not says_it_all:
            parts += self._decimal_statement(latex, follows_exact_form=shown is not None)
        if self.conditions:
            lead = r"\quad \text{for }" if latex else "for"
            parts += [lead, conditions_text(self.conditions, latex=latex)]
        return " ".join(parts)

    def _decimal_statement(self, latex: bool, follows_exact_form: bool) -> list[str]:
        """The sign = or ≈, and the digits, as words to print.

        After an exact form, digits that cannot be proved are left out; otherwise they raise CannotTell.
        """
        try:
            decimal, is_exact = self.rounded()
        except CannotTell:
            if follows_exact_form:
                return []
            raise
        digits = decimal_latex(decimal) if latex else decimal
        if not is_exact:
            return [r"\approx" if latex else "≈", digits]
        return ["=", digits] if follows_exact_form else [digits]

    def _sympy_(self) -> Expr:
        """The expression that SymPy uses when a Value occurs in SymPy's own arithmetic."""
        return self.exact

    def __reduce__(self) -> tuple[type["Value"], tuple[object, ...]]:
        return Value, (self.expression, self.domain, self.span)


_COMPARABLE = (Value, Expr, numbers.Rational, float, Decimal)


def _as_pairs(values: Mapping[Any, Any] | str | Expr, value: object) -> dict[Any, Any]:
    """The positional arguments of `subs`, as a value for each name."""
    if isinstance(values, str | Expr):
        return {} if values == "" else {values: value}
    if not hasattr(values, "keys"):  # a pandas Series is no Mapping, but goes by its index
        raise InputError('subs needs a name for each value, as in subs(d=2) or subs({"d": 2})')
    return dict(values)


def _as_argument(given: object) -> Expr:
    """The value that a caller gives for a symbol, as an expression.

    A number in it that is proved rational, such as log(4)/log(2), is written as that rational.
    """
    return unmasked(_as_value(given).with_domain())


def _as_value(given: object) -> Value:
    """A Value, a SymPy expression, a Python number, or the text of a decimal or a fraction, as a Value."""
    if isinstance(given, Value):
        return given
    if isinstance(given, Expr) and not given.is_Float:
        return Value(from_sympy(given))
    number = _number_in_text(given) if isinstance(given, str) else exact_number(given)
    if number is None:
        raise InputError(f"{given!r} is not a number; write one such as 2, 0.25 or '1/3'")
    if not (number.is_Rational or number.is_infinite) and is_past_the_input_limit(number):
        raise LimitError(f"{given} has more than {limits.INPUT_DIGITS} digits, the limit on a parameter")
    return Value(written_out(number))


def _number_in_text(text: str) -> Expr | None:
    """The number that "0.25" or "1/3" stands for; None for other text."""
    if "/" not in text:
        return exact_decimal(text)
    try:
        return exact_number(Fraction(text))
    except (ZeroDivisionError, ValueError):
        return None
