"""Conversion between SymPy's rationals, used in expressions, and flint's, used for arithmetic; and helpers for both."""

from flint import fmpq, fmpz
from sympy import Expr, Rational

from exactbayes.symbolic.sympy_internals import raw_rational

_TRIAL_DIVISION_BITS = 15  # SymPy finds the primes of this size by trial division


def to_flint(number: Expr) -> fmpq:
    """A SymPy rational as flint's."""
    return fmpq(number.p) if number.q == 1 else fmpq(number.p, number.q)


def to_rational(number: fmpq | fmpz) -> Rational:
    """A flint rational or integer as SymPy's."""
    return raw_rational(int(number.numerator), int(number.denominator))


def bit_size(number: Expr) -> int:
    """The bits of a rational's numerator and denominator together."""
    return number.p.bit_length() + number.q.bit_length()


def bits_for(digits: int) -> int:
    """The bits that hold so many decimal digits: at least digits * log2(10)."""
    return digits * 3322 // 1000 + 1


def integer_text(integer: int | fmpz) -> str:
    """An integer in decimal. Unlike `str`, this has no limit of 4300 digits."""
    if integer.bit_length() < 2000:
        return str(integer)
    return str(fmpz(integer))


def simplest_between(low: fmpq, high: fmpq) -> fmpq:
    """A rational of least denominator from `low` to `high`, by their common continued fraction."""
    if low <= 0 <= high:
        return fmpq(0)
    low_p, low_q = int(low.p), int(low.q)
    high_p, high_q = int(high.p), int(high.q)
    p, q = 1, 0  # the latest convergent
    previous_p, previous_q = 0, 1
    while True:
        ceiling = -(-low_p // low_q)
        if ceiling * high_q <= high_p:  # a whole number lies between the ends, and is the last quotient
            return fmpq(ceiling * p + previous_p, ceiling * q + previous_q)
        quotient = ceiling - 1
        p, previous_p = quotient * p + previous_p, p
        q, previous_q = quotient * q + previous_q, q
        # t -> 1/(t - quotient) swaps the ends.
        low_remainder = low_p - quotient * low_q
        high_remainder = high_p - quotient * high_q
        low_p, high_p = high_q, low_q
        low_q, high_q = high_remainder, low_remainder


def sympy_can_factor(number: Expr) -> bool:
    """Whether SymPy can take a root of this rational: it factors it, and may crash on two large primes."""
    return _has_one_large_prime_at_most(abs(number.p)) and _has_one_large_prime_at_most(number.q)


def _has_one_large_prime_at_most(integer: int) -> bool:
    """Whether trial division leaves 1 or a prime, or a power of one."""
    if integer.bit_length() <= 2 * _TRIAL_DIVISION_BITS:
        return True
    factors = [factor for factor, _ in fmpz(integer).factor_smooth(_TRIAL_DIVISION_BITS)]
    large = [factor for factor in factors if factor.bit_length() > _TRIAL_DIVISION_BITS]
    return len(large) <= 1 and all(factor.is_probable_prime() for factor in large)
