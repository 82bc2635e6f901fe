"""The sign of a number that a first ball cannot tell from zero."""

from functools import lru_cache
from math import prod

from sympy import Expr

from exactbayes import limits
from exactbayes.symbolic.build import with_arguments
from exactbayes.symbolic.enclosure import precisions
from exactbayes.symbolic.exact_evaluation import exact_size_bits, written_out
from exactbayes.symbolic.functions import Function
from exactbayes.symbolic.nodes import Node, nodes_in
from exactbayes.symbolic.rationals import bits_for
from exactbayes.symbolic.signs.proved import ball_sign, known_sign
from exactbayes.symbolic.signs.sign_factors import sign_factors

_CHEAP_BITS = 50_000  # arithmetic of this size costs less than algebra
_MODERATE_PRECISION = 1024  # balls this precise cost less than arithmetic at the limit


@lru_cache(maxsize=32)
def close_sign(number: Expr) -> int | None:
    """The steps go from the cheapest to the costliest."""
    if (written := _written_within(number, _CHEAP_BITS)) != number:
        return known_sign(written)
    small = _small_form(number)
    if proved := ball_sign(small, 64 if small != number else 192):
        return proved
    factors = sign_factors(small)
    if any(factor == 0 for factor in factors):
        return None if factors[0] < 0 else 0
    signs = []
    for factor, exponent in factors.items():
        found = _by_effort(factor)
        if found == 0:
            return 0 if exponent > 0 else None
        signs.append(None if found is None else found ** abs(exponent))
    return None if None in signs else prod(filter(None, signs))


def _written_within(number: Expr, bits: int) -> Expr:
    is_deferred = any(node.exact_size_bits() is not None for node in nodes_in(number))
    return written_out(number) if is_deferred and exact_size_bits(number) <= bits else number


def _small_form(number: Expr) -> Expr:
    if number.is_Add or number.is_Mul or number.is_Pow or isinstance(number, Function):
        number = with_arguments(number, [_small_form(argument) for argument in number.args])
    return number.complement_form() if isinstance(number, Node) else number


def _by_effort(number: Expr) -> int | None:
    if number.is_Rational:
        return known_sign(number)
    ladder = list(precisions(number, 64))
    for bits in ladder:
        if bits <= _MODERATE_PRECISION and (proved := ball_sign(number, bits)):
            return proved
    if (written := _written_within(number, bits_for(limits.EXACT_DIGITS))) != number:
        return known_sign(written)
    return next(filter(None, (ball_sign(number, bits) for bits in ladder if bits > _MODERATE_PRECISION)), None)
