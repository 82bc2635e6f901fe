"""Which exact form of a value is shown, and why there may be none.

An expression puts off long arithmetic, such as (4/5)^1000000. To *write it out* is to do that arithmetic.
"""

from dataclasses import dataclass

from sympy import Expr, Rational

from exactbayes import limits
from exactbayes.errors import LimitError
from exactbayes.symbolic.exact_evaluation import exact_size_bits, written_out
from exactbayes.symbolic.functions.base import Function
from exactbayes.symbolic.nodes import has_closed_form, nodes_in
from exactbayes.symbolic.printing.forms import to_text
from exactbayes.symbolic.rationals import bit_size, bits_for, integer_text
from exactbayes.symbolic.simplify.tidy import tidy

TWO_LINES = 200  # characters
_NO_CLOSED_FORM = "no closed form"
_CHEAP_BITS = 1 << 14  # numbers of up to this many bits are written out unasked, since the result may be short


@dataclass(frozen=True)
class Form:
    """The expression to show, or why there is none."""

    expression: Expr | None
    why: str | None = None  # if there is no expression: "no closed form", or "too long" with a count of digits
    overlong: Expr | None = None  # the written-out number, if it was computed and then found too long to show

    @property
    def is_too_long(self) -> bool:
        """Whether there is a closed form, which is left out for its length."""
        return self.expression is None and self.why != _NO_CLOSED_FORM


def in_full(expression: Expr) -> Expr:
    """The expression written out, unless that would pass the limit on digits."""
    bits = exact_size_bits(expression)
    if bits > bits_for(limits.EXACT_DIGITS):
        raise LimitError(
            f"the exact form has about {_rough_digit_count(bits)} digits, past the limit of {limits.EXACT_DIGITS:,}; "
            "ask for a decimal instead, with --digits or .decimal()"
        )
    return written_out(expression)


def form_to_show(expression: Expr, full: bool) -> Form:
    """The simplified exact form. A formula always has one; a number only if it fits on two lines, or if `full`."""
    if expression.free_symbols:
        return Form(_formula_to_show(expression, full))
    if not has_closed_form(expression):
        return Form(None, _NO_CLOSED_FORM)
    if full:
        return Form(_simplified_if_cheap(in_full(expression), exact_size_bits(expression)))
    return _number_on_two_lines(expression)


def _formula_to_show(formula: Expr, full: bool) -> Expr:
    """The formula simplified. Its long numbers are written out only if `full`."""
    bits = exact_size_bits(formula)
    if bits > _CHEAP_BITS and not full:
        return tidy(formula)
    return _simplified_if_cheap(in_full(formula), bits)


def _number_on_two_lines(number: Expr) -> Form:
    """The number written out and simplified, if it fits on two lines; otherwise "too long", with a digit count."""
    bits = exact_size_bits(number)
    if bits > _CHEAP_BITS:
        return Form(None, f"too long: about {_rough_digit_count(bits)} digits")
    written = in_full(number)
    if len(written.args) <= TWO_LINES:  # more terms would hardly shrink to two lines
        written = _simplified_if_cheap(written, bits)
    text = to_text(written)
    if len(text) <= TWO_LINES:
        return Form(written)
    digit_count = sum(map(str.isdigit, text))
    return Form(None, f"too long: {digit_count:,} digits", written)


def _simplified_if_cheap(written: Expr, bits: int) -> Expr:
    """The simplified form of an expression whose numbers have `bits` bits; unchanged if they are too long for that."""
    if written.is_Rational or bits > _CHEAP_BITS:
        return written
    return tidy(written)


def is_short_formula(expression: Expr) -> bool:
    """Whether the expression can be shown without being written out, as (4/5)^1000000 can.

    It must fit on two lines, and use only named functions that a reader knows.
    """
    if not all(isinstance(node, Function) for node in nodes_in(expression)):
        return False
    if sum(map(bit_size, expression.atoms(Rational))) > bits_for(TWO_LINES):
        return False
    return len(to_text(expression)) <= TWO_LINES


def _rough_digit_count(bits: int) -> str:
    """About how many decimal digits a number of `bits` bits has: to two figures, since the bits are an estimate."""
    digits = bits * 30103 // 100000
    length = len(integer_text(digits))
    if length >= 25:
        return f"10^{length - 1}"
    return f"{round(digits, 2 - length):,}"
