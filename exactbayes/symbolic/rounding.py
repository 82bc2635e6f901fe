"""Correct rounding, ties to even: raise the precision until the whole ball rounds one way.

A *ball* is an interval, midpoint ± radius, that is proved to hold the value.
"""

import math
from dataclasses import dataclass

import mpmath
from flint import arb, fmpz
from sympy import Expr, Integer, Rational

from exactbayes import limits
from exactbayes.errors import CannotTell, LimitError
from exactbayes.symbolic.balls import binary_exponent, floor_of, whole_near
from exactbayes.symbolic.build import power
from exactbayes.symbolic.enclosure import enclose, precisions
from exactbayes.symbolic.nodes import INFINITIES
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.rationals import bits_for
from exactbayes.symbolic.signs.proved import known_sign

_GUARD_BITS = 32
_DOUBLE_BITS = 53
_LEAST_DOUBLE_EXPONENT = -1074
_DOUBLE_OVERFLOW_BITS = 1024


@dataclass(frozen=True)
class Rounded:
    """mantissa * base^exponent; `is_exact` if that is proved to be the value itself."""

    mantissa: int
    exponent: int
    is_exact: bool


def round_value(expression: Expr, base: int, digits: int | None, least_exponent: int | None = None) -> Rounded:
    """The value to `digits` significant digits in base 2 or 10, but to no finer unit than base^least_exponent.

    A ball cannot show that a value is exactly 0, or exactly halfway between two roundings (a *tie*). So an exact
    proof by `known_sign` is tried for each of these, once.
    """
    tried_zero = tried_tie = False
    for bits in precisions(expression, _first_precision(base, digits, least_exponent)):
        with working_precision(bits):
            ball = enclose(expression)
            if not ball.is_finite():
                continue
            if ball.contains(0):
                if not tried_zero and known_sign(expression) == 0:
                    return Rounded(0, 0, is_exact=True)
                tried_zero = True
                if least_exponent is None:
                    continue
            exponent, units = _in_units(ball, base, digits, least_exponent)
            if not _is_narrow(units, bits):
                continue
            mantissa, is_past_tie = whole_near(units + 0.5)
            may_be_exact = units.contains(mantissa)
        if not is_past_tie:
            if tried_tie:
                continue
            tried_tie = True
            decided = _round_near_tie(expression, mantissa, base, exponent)
            if decided is None:
                continue
            mantissa = decided
        is_exact = may_be_exact and _sign_against(expression, Integer(mantissa), base, exponent) == 0
        return _with_carry(mantissa, exponent, is_exact, base, digits)
    raise CannotTell(
        "cannot prove the digits: the value is too close to zero or to a rounding tie, or its parameters are too "
        "large for the limit on precision; try other --digits"
    )


def _first_precision(base: int, digits: int | None, least_exponent: int | None) -> int:
    """The precision to try first: the bits that the requested digits take, and some to spare."""
    if digits is None:
        digits = max(-(least_exponent or 0), 0)
    bits = bits_for(digits) if base == 10 else digits
    return bits + _GUARD_BITS


def _is_narrow(units: arb, bits: int) -> bool:
    """Whether a ball, measured in units of the last digit, is precise enough to round.

    Its radius must be far below 1, and `bits` must be enough to tell neighbouring whole numbers apart at its size.
    """
    return units.rad() < 2**-6 and abs(units) < fmpz(1) << (bits - 16)


def _round_near_tie(expression: Expr, upper: int, base: int, exponent: int) -> int | None:
    """The rounded mantissa, upper - 1 or upper, of a value near the tie (upper - 1/2) * base^exponent.

    The value must be within half a unit of the tie. None if it cannot be proved to be above, below or at the tie.
    """
    side = _sign_against(expression, Rational(2 * upper - 1, 2), base, exponent)
    if side is None:
        return None
    if side == 0:
        return upper - upper % 2
    return upper if side > 0 else upper - 1


def _sign_against(expression: Expr, mantissa: Expr, base: int, exponent: int) -> int | None:
    """The proved sign of expression - mantissa * base^exponent."""
    return known_sign(expression - mantissa * power(Integer(base), exponent))


def _with_carry(mantissa: int, exponent: int, is_exact: bool, base: int, digits: int | None) -> Rounded:
    """The result with no more than `digits` digits: 9.996 to three digits is 100 tenths, not 1000 hundredths."""
    if digits is not None and mantissa % base == 0 and abs(mantissa) == fmpz(base) ** digits:
        return Rounded(mantissa // base, exponent + 1, is_exact)
    return Rounded(mantissa, exponent, is_exact)


def _in_units(ball: arb, base: int, digits: int | None, least_exponent: int | None) -> tuple[int, arb]:
    """The exponent of the last digit, and the ball in units of that digit."""
    if digits is None or ball.contains(0):
        assert least_exponent is not None
        units = ball * arb(base) ** -least_exponent
        if digits is None and abs(units) > fmpz(1) << bits_for(2 * limits.DIGITS):
            raise LimitError(f"the value has more than {limits.DIGITS} digits, the limit; ask for --digits")
        return least_exponent, units
    top_bit = binary_exponent(ball.abs_lower()) - 1  # |value| >= 2^top_bit
    top_digit = top_bit if base == 2 else _decimal_exponent(top_bit)  # |value| >= base^top_digit
    exponent = top_digit - digits + 1
    if least_exponent is not None:
        exponent = max(exponent, least_exponent)
    units = ball * arb(base) ** -exponent
    too_many = fmpz(base) ** digits
    while abs(units) > too_many:  # a narrow ball that holds base^digits rounds to it in either unit
        exponent += 1
        units = units / base
    return exponent, units


def _decimal_exponent(bit: int) -> int:
    """A whole number that is at most bit * log10(2), and less by no more than 2."""
    if abs(bit) < 100_000:
        return min(bit * 30102, bit * 30103) // 100_000  # 0.30102 < log10(2) < 0.30103
    with working_precision(bit.bit_length() + 32):
        return floor_of((bit / arb.const_log10() * arb.const_log2()).lower())


def to_double(expression: Expr) -> float:
    """The nearest binary64, with subnormals, underflow to zero and overflow to infinity."""
    if expression in INFINITIES:
        return float(expression)
    rounded = round_value(expression, 2, _DOUBLE_BITS, _LEAST_DOUBLE_EXPONENT)
    if rounded.mantissa == 0:
        is_negative = not rounded.is_exact and known_sign(expression) == -1
        return -0.0 if is_negative else 0.0
    if rounded.mantissa.bit_length() + rounded.exponent > _DOUBLE_OVERFLOW_BITS:
        return math.copysign(math.inf, rounded.mantissa)
    return math.ldexp(rounded.mantissa, rounded.exponent)


def to_mpf(expression: Expr, bits: int) -> mpmath.mpf:
    """The nearest mpmath number of `bits` bits, whatever mpmath's own precision is."""
    if expression in INFINITIES:
        return mpmath.mpf(float(expression))
    rounded = round_value(expression, 2, bits)
    return mpmath.mp.make_mpf(mpmath.libmp.from_man_exp(rounded.mantissa, rounded.exponent))
