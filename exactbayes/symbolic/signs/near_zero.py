"""The sign of a number that a first ball, an interval that is proved to hold it, cannot tell from zero.

A *deferred* part of a number is exact arithmetic that has been put off for its size, such as (1/3)^100000.
"""

from functools import lru_cache
from math import prod

from sympy import Expr, S

from exactbayes import limits
from exactbayes.symbolic.build import with_arguments
from exactbayes.symbolic.enclosure import precisions
from exactbayes.symbolic.exact_evaluation import exact_size_bits, written_out
from exactbayes.symbolic.functions.base import Function
from exactbayes.symbolic.nodes import Node, nodes_in
from exactbayes.symbolic.rationals import bits_for
from exactbayes.symbolic.signs import proved
from exactbayes.symbolic.signs.factoring import sign_factors

_CHEAP_BITS = 50_000  # arithmetic of this size costs less than algebra
_FIRST_PRECISION = 64
_SECOND_PRECISION = 192
_MODERATE_PRECISION = 1024  # balls this precise cost less than arithmetic at the limit


@lru_cache(maxsize=32)
def sign_near_zero(number: Expr) -> int | None:
    """-1, 0 or 1 if that can be proved; otherwise None. The number has no symbols, so no assumption bears on it.

    The steps go from the cheapest to the costliest.
    """
    evaluated = _evaluated_if_within(number, _CHEAP_BITS)
    if evaluated != number:
        return proved.known_sign(evaluated)
    complemented = _in_complement_form(number)
    if sign := proved.ball_sign(complemented, _SECOND_PRECISION if complemented == number else _FIRST_PRECISION):
        return sign
    return _sign_of_product(sign_factors(complemented))


def _evaluated_if_within(number: Expr, bits: int) -> Expr:
    """The number with its deferred parts evaluated, if they take at most this many bits; otherwise as it is."""
    has_deferred_part = any(node.exact_size_bits() is not None for node in nodes_in(number))
    if has_deferred_part and exact_size_bits(number) <= bits:
        return written_out(number)
    return number


def _in_complement_form(number: Expr) -> Expr:
    """The number with each Φ(t) near 1 as 1 - Φ(-t), and the like, so that the rationals cancel exactly."""
    if number.is_Add or number.is_Mul or number.is_Pow or isinstance(number, Function):
        number = with_arguments(number, [_in_complement_form(argument) for argument in number.args])
    return number.complement_form() if isinstance(number, Node) else number


def _sign_of_product(factors: dict[Expr, int]) -> int | None:
    """The sign of Π factor^exponent; None if it is unknown, or if the product divides by zero."""
    if S.Zero in factors:
        return 0 if factors[S.Zero] > 0 else None
    signs = []
    for factor, exponent in factors.items():
        sign = _sign_by_precision(factor)
        if sign == 0:
            return 0 if exponent > 0 else None
        if sign is not None:
            signs.append(sign ** abs(exponent))
    return prod(signs) if len(signs) == len(factors) else None


def _sign_by_precision(number: Expr) -> int | None:
    """The sign by balls of moderate precision, or else by exact arithmetic, or else by the narrowest balls allowed."""
    if number.is_Rational:
        return proved.known_sign(number)
    ladder = list(precisions(number, _FIRST_PRECISION))
    if sign := _first_ball_sign(number, [bits for bits in ladder if bits <= _MODERATE_PRECISION]):
        return sign
    evaluated = _evaluated_if_within(number, bits_for(limits.EXACT_DIGITS))
    if evaluated != number:
        return proved.known_sign(evaluated)
    return _first_ball_sign(number, [bits for bits in ladder if bits > _MODERATE_PRECISION])


def _first_ball_sign(number: Expr, ladder: list[int]) -> int | None:
    """-1 or 1, by the first of these precisions whose ball excludes zero."""
    for bits in ladder:
        if sign := proved.ball_sign(number, bits):
            return sign
    return None
