"""The border between SymPy's rationals, which hold the model, and flint's, which do the arithmetic."""

from flint import fmpq, fmpz
from mpmath import libmp, mp, mpf
from sympy import Float, Rational

_CHECKED_BITS = 10_000  # mpmath cannot read a longer decimal back


def to_flint(number: Rational) -> fmpq:
    return fmpq(number.p) if number.q == 1 else fmpq(number.p, number.q)


def to_rational(number: fmpq | fmpz) -> Rational:
    return Rational.from_coprime_ints(int(number.numerator), int(number.denominator))


def bit_size(number: Rational) -> int:
    """The bits of the numerator and the denominator together."""
    return int(number.p.bit_length() + number.q.bit_length())


def bits_for(digits: int) -> int:
    """At least digits * log2(10)."""
    return digits * 3322 // 1000 + 1


def integer_text(integer: int | fmpz) -> str:
    """Unlike `str`, this has no limit of 4300 digits."""
    return str(integer if integer.bit_length() < 2000 else fmpz(integer))


def binary_text(number: mpf | Float) -> str:
    """The short decimal that a finite number of mpmath's or SymPy's was made from, at the number's own precision."""
    binary = number._mpf_
    bits = number._prec if isinstance(number, Float) else max(mp.prec, number.bc)
    least = libmp.prec_to_dps(bits)
    for digits in range(least, least + 4):
        text = str(libmp.to_str(binary, digits))
        if bits > _CHECKED_BITS or libmp.from_str(text, bits, libmp.round_nearest) == binary:
            break
    return text


def simplest_between(low: fmpq, high: fmpq) -> fmpq:
    """A rational of least denominator from `low` to `high`, by their common continued fraction."""
    if low <= 0 <= high:
        return fmpq(0)
    low_top, low_bottom, high_top, high_bottom = map(int, (low.p, low.q, high.p, high.q))
    top, bottom, last_top, last_bottom = 1, 0, 0, 1
    while (whole := -(-low_top // low_bottom)) * high_bottom > high_top:
        whole -= 1
        top, bottom, last_top, last_bottom = whole * top + last_top, whole * bottom + last_bottom, top, bottom
        low_rest, high_rest = low_top - whole * low_bottom, high_top - whole * high_bottom
        low_top, low_bottom, high_top, high_bottom = high_bottom, high_rest, low_bottom, low_rest
    return fmpq(whole * top + last_top, whole * bottom + last_bottom)


def sympy_can_factor(number: Rational) -> bool:
    """SymPy factors what is under a root, and may crash if two of its primes are too large for trial division."""
    for part in (abs(number.p), number.q):
        large = [factor for factor, _ in fmpz(part).factor_smooth(15) if factor >> 15] if part >> 30 else []
        if len(large) > 1 or not all(factor.is_probable_prime() for factor in large):
            return False
    return True
