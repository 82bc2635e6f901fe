"""Correct rounding, ties to even: raise the precision until the whole ball rounds one way."""

import math
from dataclasses import dataclass
from functools import lru_cache

import mpmath
from flint import arb, fmpz
from sympy import Expr, Integer, Rational, S

from exactbayes import limits
from exactbayes.errors import CannotTell, InputError, LimitError
from exactbayes.symbolic.balls import binary_exponent, whole_near
from exactbayes.symbolic.build import INFINITIES, power
from exactbayes.symbolic.enclosure import enclose, precisions
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.rationals import bits_for, integer_text
from exactbayes.symbolic.signs.proved import known_sign

_GUARD_BITS = 32


@dataclass(frozen=True)
class Rounded:
    """mantissa * base^exponent; `is_exact` if that is proved to be the value itself."""

    mantissa: int
    exponent: int
    is_exact: bool


def round_value(expression: Expr, base: int, digits: int | None, least_exponent: int | None = None) -> Rounded:
    """Round to `digits` significant digits in base 2 or 10, but to no finer unit than base^least_exponent."""
    wanted = digits if digits is not None else max(-(least_exponent or 0), 0)
    tried_zero = tried_tie = False
    for bits in precisions(expression, (bits_for(wanted) if base == 10 else wanted) + _GUARD_BITS):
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
            exponent, scaled = _in_units(ball, base, digits, least_exponent)
            if digits is None and abs(scaled) > fmpz(1) << bits_for(2 * limits.DIGITS):
                raise LimitError(f"the value has more than {limits.DIGITS} digits, the limit; ask for --digits")
            if not (scaled.rad() < 2**-6 and abs(scaled) < fmpz(1) << (bits - 16)):  # far narrower than a unit
                continue
            mantissa, is_past_tie = whole_near(scaled + 0.5)
            near_mantissa = scaled.contains(mantissa)
        if not is_past_tie:  # the ball is narrower than a unit, so the value rounds to mantissa - 1 or to mantissa
            if tried_tie:
                continue
            tried_tie = True
            side = known_sign(expression - Rational(2 * mantissa - 1, 2) * power(S(base), exponent))
            if side is None:
                continue
            mantissa -= side < 0 or (side == 0 and mantissa % 2 == 1)
        is_exact = near_mantissa and known_sign(expression - Integer(mantissa) * power(S(base), exponent)) == 0
        if digits is not None and mantissa % base == 0 and abs(mantissa) == fmpz(base) ** digits:
            mantissa, exponent = mantissa // base, exponent + 1
        return Rounded(mantissa, exponent, is_exact)
    raise CannotTell(
        "cannot prove the digits: the value is too close to zero or to a rounding tie, or its parameters are too "
        "large for the limit on precision; try other --digits"
    )


def _in_units(ball: arb, base: int, digits: int | None, least_exponent: int | None) -> tuple[int, arb]:
    """The exponent of the last digit, and the ball in units of that digit."""
    if digits is None or ball.contains(0):
        assert least_exponent is not None
        return least_exponent, _shifted(ball, base, least_exponent)
    top_bit = binary_exponent(ball.abs_lower()) - 1  # |value| >= 2^top_bit
    exponent = (top_bit if base == 2 else _decimal_place(top_bit)) - digits + 1  # |value| >= base^(exponent+digits-1)
    exponent = exponent if least_exponent is None else max(exponent, least_exponent)
    scaled, full = _shifted(ball, base, exponent), fmpz(base) ** digits
    while abs(scaled) > full:  # a narrow ball that holds base^digits rounds to it in either unit
        exponent, scaled = exponent + 1, scaled / base
    return exponent, scaled


def _decimal_place(bit: int) -> int:
    """At most bit * log10(2), and less by no more than 2."""
    if abs(bit) < 100_000:
        return min(bit * 30102, bit * 30103) // 100_000  # 0.30102 < log10(2) < 0.30103
    with working_precision(bit.bit_length() + 32):
        return int((bit / arb.const_log10() * arb.const_log2()).lower().floor().unique_fmpz())


def _shifted(ball: arb, base: int, exponent: int) -> arb:
    return ball * arb(base) ** -exponent


def check_digits(digits: int | None, places: int | None) -> None:
    for name, count, least in (("digits", digits, 1), ("places", places, 0)):
        if count is not None and (not isinstance(count, int) or count < least):
            raise InputError(f"{name} is {count}; it must be a whole number, {least} or more")
        if count is not None and count > limits.DIGITS:
            raise LimitError(f"{count} {name} is past the limit of {limits.DIGITS}; ask for fewer, or for --exact")


def to_decimal(expression: Expr, digits: int = 20, places: int | None = None) -> tuple[str, bool]:
    """The decimal text, and whether it is the value itself. `places`, if given, replaces `digits`."""
    check_digits(digits, places)
    return (_kept_decimal if expression.is_Rational else _decimal)(expression, digits, places)


def _decimal(expression: Expr, digits: int, places: int | None) -> tuple[str, bool]:
    if expression in INFINITIES:
        return "inf" if expression is S.Infinity else "-inf", True
    rounded = round_value(expression, 10, digits) if places is None else round_value(expression, 10, None, -places)
    figures, exponent = integer_text(abs(rounded.mantissa)), rounded.exponent
    if rounded.is_exact:
        trimmed = figures.rstrip("0") or "0"
        figures, exponent = trimmed, exponent + len(figures) - len(trimmed) if rounded.mantissa else 0
    point = len(figures) + exponent  # figures before the decimal point
    if places is None and (point < -5 or (exponent > 0 and (not rounded.is_exact or point > max(digits, 21)))):
        text = f"{figures[0]}.{figures[1:]}".rstrip(".") + ("e+" if point > 0 else "e") + integer_text(point - 1)
    elif exponent >= 0:
        text = figures + "0" * exponent
    else:
        figures = figures.rjust(1 - exponent, "0")
        text = f"{figures[:exponent]}.{figures[exponent:]}"
    return "-" * (rounded.mantissa < 0) + text, rounded.is_exact


_kept_decimal = lru_cache(maxsize=16)(_decimal)  # a sweep repeats its priors in every row


def to_double(expression: Expr) -> float:
    """The nearest binary64, with subnormals, underflow to zero and overflow to infinity."""
    if expression in INFINITIES:
        return float(expression)
    rounded = round_value(expression, 2, 53, -1074)
    if rounded.mantissa == 0:
        return -0.0 if not rounded.is_exact and known_sign(expression) == -1 else 0.0
    if rounded.mantissa.bit_length() + rounded.exponent > 1024:
        return math.copysign(math.inf, rounded.mantissa)
    return math.ldexp(rounded.mantissa, rounded.exponent)


def to_mpf(expression: Expr, bits: int) -> mpmath.mpf:
    """The nearest number of `bits` bits, whatever mpmath's own precision is."""
    if expression in INFINITIES:
        return mpmath.mpf(float(expression))
    rounded = round_value(expression, 2, bits)
    return mpmath.mp.make_mpf(mpmath.libmp.from_man_exp(rounded.mantissa, rounded.exponent))
