"""Polynomials in one variable with exact coefficients, and the roots at which they change sign."""

from collections.abc import Callable, Sequence
from functools import cmp_to_key, reduce

from flint import fmpq_poly
from sympy import Add, Expr, S

from exactbayes.analysis.roots.isolated import root_between
from exactbayes.analysis.terms import X
from exactbayes.symbolic.balls import ends_of
from exactbayes.symbolic.build import power, sqrt
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.rationals import to_flint, to_rational
from exactbayes.symbolic.signs.proved import compare, is_positive, sign

Polynomial = dict[int, Expr]  # coefficients by degree, which may be negative
MOST_DEGREE = 40


class NotPolynomial(Exception):
    """The function has no polynomial form that can be solved exactly."""


def added(*polynomials: Polynomial) -> Polynomial:
    degrees = {degree for polynomial in polynomials for degree in polynomial}
    return {degree: Add(*(polynomial.get(degree, S.Zero) for polynomial in polynomials)) for degree in degrees}


def multiplied(*polynomials: Polynomial) -> Polynomial:
    def product(left: Polynomial, right: Polynomial) -> Polynomial:
        if max(left) - min(left) + max(right) - min(right) > MOST_DEGREE:
            raise NotPolynomial
        return added(*({i + j: a * b for j, b in right.items()} for i, a in left.items()))

    return reduce(product, polynomials, {0: S.One})


def as_polynomial(expression: Expr, read_leaf: Callable[[Expr], Polynomial]) -> Polynomial:
    """Expand sums, products and whole powers. `read_leaf` reads whatever else holds X."""
    if not expression.has(X):
        return {0: expression}
    if expression.is_Add or expression.is_Mul:
        parts = [as_polynomial(argument, read_leaf) for argument in expression.args]
        return added(*parts) if expression.is_Add else multiplied(*parts)
    if expression.is_Pow and expression.exp.is_Integer and 0 < expression.exp.p <= MOST_DEGREE:
        return multiplied(*[as_polynomial(expression.base, read_leaf)] * expression.exp.p)
    return read_leaf(expression)


def without_leading_zeros(coefficients: Sequence[Expr]) -> tuple[Expr, ...]:
    degree = len(coefficients) - 1
    while degree and not sign(coefficients[degree]):
        degree -= 1
    return tuple(coefficients[: degree + 1])


def sign_changes(coefficients: Sequence[Expr]) -> list[Expr]:
    """The real roots of odd order, ascending. The coefficients run from the constant up, and the last is not zero."""
    if len(coefficients) == 1:
        return []
    if len(coefficients) == 2:
        return [-coefficients[0] / coefficients[1]]
    if len(coefficients) == 3:
        centre = -coefficients[1] / (2 * coefficients[2])
        square = power(centre, 2) - coefficients[0] / coefficients[2]
        if not is_positive(square):
            return []
        return (
            sorted((S.Zero, 2 * centre), key=cmp_to_key(compare)) if coefficients[0] == 0 else _around(centre, square)
        )
    monic = [coefficient / coefficients[-1] for coefficient in coefficients]
    if all(coefficient.is_Rational for coefficient in monic):
        _, factors = fmpq_poly([to_flint(coefficient) for coefficient in monic]).factor()
        roots = [root for factor, order in factors if order % 2 for root in _roots_of_irreducible(factor)]
        return sorted(roots, key=cmp_to_key(compare))
    return _roots_of_even(monic)


def _around(centre: Expr, square: Expr) -> list[Expr]:
    half_width = sqrt(square)
    return [centre - half_width, centre + half_width]


def _roots_of_even(coefficients: Sequence[Expr]) -> list[Expr]:
    if len(coefficients) % 2 == 0 or any(coefficient != 0 for coefficient in coefficients[1::2]):
        raise NotPolynomial
    positive = [sqrt(square) for square in sign_changes(coefficients[::2]) if is_positive(square)]
    return [-root for root in reversed(positive)] + positive


def _roots_of_irreducible(factor: fmpq_poly) -> list[Expr]:
    coefficients = [to_rational(coefficient) for coefficient in factor.coeffs()]
    if factor.degree() <= 2:
        return sign_changes(coefficients)
    if factor.degree() == 4 and coefficients[1] == coefficients[3] == 0:
        return _roots_of_even(coefficients)
    body = Add(*(coefficient * X**degree for degree, coefficient in enumerate(coefficients)))
    with working_precision(64):  # the balls are disjoint, and a real root has an imaginary part of exactly zero
        balls = [root.real for root, _ in factor.complex_roots() if root.imag.is_zero()]
    return [root_between(body, X, *map(to_rational, ends_of(ball))) for ball in balls]
