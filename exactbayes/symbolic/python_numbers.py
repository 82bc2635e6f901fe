"""The one reader of Python's numbers: int, Fraction, float, Decimal, and those of NumPy, mpmath and SymPy.

A binary float stands for the short decimal that it was made from, so 0.1 is exactly 1/10.
"""

import numbers
from decimal import Decimal, InvalidOperation

import mpmath
from flint import fmpz
from mpmath import libmp
from sympy import Expr, Float, Integer, S

from exactbayes import limits
from exactbayes.symbolic.build import power
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.sympy_internals import raw_rational

_CHECKED_BITS = 10_000  # mpmath cannot read a longer decimal back


def exact_number(given: object) -> Expr | None:
    """The number as an exact expression, which may be infinite; None if it is NaN or no real number."""
    if isinstance(given, numbers.Rational):
        return raw_rational(int(given.numerator), int(given.denominator))
    if isinstance(given, mpmath.mpf | Float) and mpmath.isfinite(given):
        return exact_decimal(shortest_decimal(given))
    if isinstance(given, numbers.Real | Decimal):
        return exact_decimal(str(given))
    return None


def exact_decimal(text: str) -> Expr | None:
    """The number that text such as "-1.5e-3" or "inf" stands for; None for any other text.

    A huge power of ten is not multiplied out.
    """
    try:
        number = Decimal(text)
    except InvalidOperation:
        return None
    if number.is_nan():
        return None
    if number.is_infinite():
        return S.Infinity if number > 0 else S.NegativeInfinity
    sign, digits, exponent = number.as_tuple()
    mantissa = int(Decimal((sign, digits, 0)))
    return Integer(mantissa) * power(Integer(10), int(exponent))


def is_past_the_input_limit(number: Expr) -> bool:
    """Whether a finite number is proved to be above 10^limit in size, or below 10^-limit and not zero."""
    largest = fmpz(10) ** limits.INPUT_DIGITS
    ball = ball_at(number, 64)
    return ball.abs_lower() > largest or (not ball.contains(0) and ball.abs_upper() * largest < 1)


def shortest_decimal(number: mpmath.mpf | Float) -> str:
    """The short decimal that a finite number of mpmath's or SymPy's was made from, at the number's own precision."""
    binary = number._mpf_
    if isinstance(number, Float):
        bits = number._prec
    else:
        bits = max(mpmath.mp.prec, number.bc)
    fewest_digits = libmp.prec_to_dps(bits)
    for digits in range(fewest_digits, fewest_digits + 4):
        text = str(libmp.to_str(binary, digits))
        if bits > _CHECKED_BITS or libmp.from_str(text, bits, libmp.round_nearest) == binary:
            break
    return text
