"""The border between SymPy's rationals, which hold the model, and flint's, which do the arithmetic."""

from flint import fmpq, fmpz
from sympy import Rational


def to_flint(number: Rational) -> fmpq:
    return fmpq(number.p) if number.q == 1 else fmpq(number.p, number.q)


def to_sympy(number: fmpq | fmpz) -> Rational:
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
