"""Which exact form of a value is shown, and why there may be none."""

from dataclasses import dataclass

from sympy import Expr, Rational

from exactbayes import limits
from exactbayes.errors import LimitError
from exactbayes.symbolic.exact_evaluation import exact_size_bits, written_out
from exactbayes.symbolic.functions import Function
from exactbayes.symbolic.nodes import has_closed_form, nodes_in
from exactbayes.symbolic.printing.forms import to_text
from exactbayes.symbolic.rationals import bit_size, bits_for, integer_text
from exactbayes.symbolic.simplify.tidy import tidy

TWO_LINES = 200  # characters
_CHEAP_BITS = 1 << 14  # so little is written out on the chance that it cancels


@dataclass(frozen=True)
class Form:
    """The expression to show, or why there is none."""

    expression: Expr | None
    why: str | None = None
    overlong: Expr | None = None  # written out and found too long


def in_full(expression: Expr) -> Expr:
    bits = exact_size_bits(expression)
    if bits > bits_for(limits.EXACT_DIGITS):
        raise LimitError(
            f"the exact form has about {_digits(bits)} digits, past the limit of {limits.EXACT_DIGITS:,}; "
            "ask for a decimal instead, with --digits or .decimal()"
        )
    return written_out(expression)


def form_to_show(expression: Expr, full: bool) -> Form:
    is_symbolic = bool(expression.free_symbols)
    if not is_symbolic and not has_closed_form(expression):
        return Form(None, "no closed form")
    bits = exact_size_bits(expression)
    if not full and bits > _CHEAP_BITS:
        return Form(tidy(expression)) if is_symbolic else Form(None, f"too long: about {_digits(bits)} digits")
    written = in_full(expression)
    is_hopeless = not (full or is_symbolic) and len(written.args) > TWO_LINES  # it would hardly shrink to two lines
    if not (written.is_Rational or is_hopeless) and bits <= _CHEAP_BITS:
        written = tidy(written)
    if full or is_symbolic:
        return Form(written)
    text = to_text(written)
    if len(text) <= TWO_LINES:
        return Form(written)
    return Form(None, f"too long: {sum(map(str.isdigit, text)):,} digits", written)


def is_short_formula(expression: Expr) -> bool:
    """Whether it fits on two lines as it stands, as (4/5)^1000000 does, in functions that a reader knows."""
    return (
        all(isinstance(node, Function) for node in nodes_in(expression))
        and sum(map(bit_size, expression.atoms(Rational))) <= bits_for(TWO_LINES)
        and len(to_text(expression)) <= TWO_LINES
    )


def _digits(bits: int) -> str:
    """To two figures, since `exact_size_bits` is an estimate."""
    digits = bits * 30103 // 100000
    length = len(integer_text(digits))
    return f"{round(digits, 2 - length):,}" if length < 25 else f"10^{length - 1}"
