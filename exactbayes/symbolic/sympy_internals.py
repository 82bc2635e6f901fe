"""The one place that uses SymPy's private names, for loops in which its public ones cost too much.

tests/symbolic/test_sympy_internals.py compares each function here with its public equivalent, so a SymPy release that
changes a private name fails there.
"""

from collections.abc import Callable, Sequence
from operator import attrgetter

from sympy import Add, Basic, Expr, Mul, Rational

# `expression.args`, without the call of a Python property.
arguments_of: Callable[[Basic], tuple[Expr, ...]] = attrgetter("_args")


def raw_sum(terms: Sequence[Expr]) -> Expr:
    """`Add(*terms)`, for terms that are already collected and in SymPy's order, with the number first."""
    return Add._from_args(terms, True)


def raw_product(factors: Sequence[Expr]) -> Expr:
    """`Mul(*factors)`, for factors that are already collected and in SymPy's order, with the number first."""
    return Mul._from_args(factors, True)


def raw_rational(numerator: int, denominator: int) -> Rational:
    """`Rational(numerator, denominator)`, for a fraction in lowest terms whose denominator is positive."""
    return Rational.from_coprime_ints(numerator, denominator)
