"""Arithmetic on the sets of signs that a formula may have."""

from collections.abc import Iterable

Signs = frozenset[int]

ANY = frozenset({-1, 0, 1})
NEGATIVE, ZERO, POSITIVE = frozenset({-1}), frozenset({0}), frozenset({1})
NONPOSITIVE, NONZERO, NONNEGATIVE = ANY - POSITIVE, ANY - ZERO, ANY - NEGATIVE


def of_product(factors: Iterable[Signs]) -> Signs:
    found = POSITIVE
    for factor in factors:
        found = frozenset(left * right for left in found for right in factor)
    return found


def of_sum(terms: Iterable[Signs]) -> Signs:
    found = ZERO
    for term in terms:
        both = found | term
        if both >= NONZERO:
            return ANY
        found = both if 0 in found and 0 in term else both - ZERO
    return found


def of_power(base: Signs, exponent: int) -> Signs:
    """The signs where the power has a value, so a denominator is not zero."""
    return frozenset(sign if exponent % 2 else sign * sign for sign in base if sign or exponent > 0)


def negated(signs: Signs) -> Signs:
    return frozenset(-sign for sign in signs)


def only(signs: Signs) -> int | None:
    return min(signs) if len(signs) == 1 else None


def is_strict(signs: Signs) -> bool:
    return signs in (NEGATIVE, POSITIVE)
