"""Arithmetic on the sets of signs that a formula may have: a square has the signs {0, 1}."""

from collections.abc import Iterable

Signs = frozenset[int]

ANY = frozenset({-1, 0, 1})
NEGATIVE, ZERO, POSITIVE = frozenset({-1}), frozenset({0}), frozenset({1})
NONPOSITIVE, NONZERO, NONNEGATIVE = ANY - POSITIVE, ANY - ZERO, ANY - NEGATIVE


def of_product(factors: Iterable[Signs]) -> Signs:
    """The signs that a product may have, given those of its factors."""
    product = POSITIVE
    for factor in factors:
        product = frozenset(left * right for left in product for right in factor)
    return product


def of_sum(terms: Iterable[Signs]) -> Signs:
    """The signs that a sum may have, given those of its terms. It stops reading them once any sign is possible."""
    total = ZERO
    for term in terms:
        both = total | term
        if both >= NONZERO:
            return ANY
        total = both if 0 in total and 0 in term else both - ZERO
    return total


def of_power(base: Signs, exponent: int) -> Signs:
    """The signs of base^exponent where that has a value, so a denominator is not zero."""
    if exponent <= 0:
        base -= ZERO
    return base if exponent % 2 else frozenset(sign * sign for sign in base)


def of_negation(signs: Signs) -> Signs:
    """The signs of -t, given those of t."""
    return frozenset(-sign for sign in signs)


def only_sign(signs: Signs) -> int | None:
    """The sign, if the set has just one."""
    return min(signs) if len(signs) == 1 else None


def is_strict(signs: Signs) -> bool:
    """Whether the set says "positive" or says "negative"."""
    return signs in (NEGATIVE, POSITIVE)


def first_containing(candidates: Iterable[Signs], signs: Signs) -> Signs | None:
    """The first of the candidates that has all of these signs."""
    return next((candidate for candidate in candidates if signs <= candidate), None)
