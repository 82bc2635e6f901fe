"""Exact expressions from whatever a Python caller passes."""

import numbers
from decimal import Decimal
from typing import Any

import mpmath
from flint import fmpz
from mpmath import libmp
from sympy import Basic, Expr, Float, Rational, S

from exactbayes import limits
from exactbayes.errors import InputError, LimitError
from exactbayes.expressions.meaning import to_expression
from exactbayes.expressions.reading import parse
from exactbayes.expressions.stock import from_stock
from exactbayes.values.build import INFINITIES
from exactbayes.values.exact import written_bits, written_out
from exactbayes.values.rationals import bits_for
from exactbayes.values.value import Value


def as_expression(given: Any) -> Expr:
    """An int, float, Fraction, Decimal, mpf, text, SymPy expression or Value, exactly. The float 0.1 is 1/10."""
    if isinstance(given, str):
        return to_expression(parse(given))
    if isinstance(given, Value):
        return given.expression
    if isinstance(given, Float):
        return as_expression(_shortest_decimal(given._mpf_, given._prec))
    if isinstance(given, Basic):
        return from_stock(given, as_expression)
    if isinstance(given, numbers.Rational) and not isinstance(given, bool):
        return Rational.from_coprime_ints(int(given.numerator), int(given.denominator))
    if isinstance(given, mpmath.mpf) and mpmath.isfinite(given):
        return as_expression(_shortest_decimal(given._mpf_, max(mpmath.mp.prec, given.bc)))
    if isinstance(given, numbers.Real | Decimal) and not isinstance(given, bool) and "nan" not in str(given).lower():
        return as_expression(str(given).replace("Infinity", "oo"))
    raise InputError(f"{given!r:.60} is not a number; give a number, or a formula as text")


def _shortest_decimal(binary: tuple[int, int, int, int], bits: int) -> str:
    """The decimal that a binary number of this precision was made from."""
    least = libmp.prec_to_dps(bits)
    texts = [libmp.to_str(binary, digits) for digits in range(least, least + 4)]
    if bits > 10_000:  # mpmath cannot read such a decimal back
        return str(texts[0])
    return str(next((text for text in texts if libmp.from_str(text, bits, "n") == binary), texts[-1]))


def as_parameter(given: Any) -> Expr:
    """Like `as_expression`, but finite, of bounded size, and with its rationals written out."""
    if isinstance(given, Rational) and given.p.bit_length() + given.q.bit_length() <= limits.INPUT_DIGITS:
        return given
    expression = as_expression(given)
    if expression in INFINITIES:
        raise InputError("a parameter cannot be infinite; give a finite number")
    if written_bits(expression) <= 4 * bits_for(limits.INPUT_DIGITS):  # the estimate may be some times too high
        expression = written_out(expression)
        if not _is_too_large(expression):
            return expression
    raise LimitError(
        f"a parameter is too large or too small: the limit is {limits.INPUT_DIGITS} digits, written out in full"
    )


def _is_too_large(expression: Expr) -> bool:
    from exactbayes.values.enclosure import ball_at

    largest = fmpz(10) ** limits.INPUT_DIGITS
    if any(max(abs(number.p), number.q) > largest for number in expression.atoms(Rational)):
        return True
    if expression.free_symbols or expression.is_Rational:
        return False
    ball = ball_at(expression, 64)
    return bool(ball.abs_lower() > largest or ball.abs_upper() * largest < 1)
