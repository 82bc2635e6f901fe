"""The real roots and the factors of a polynomial with exact coefficients.

Degrees one and two are solved by their formulas, and with symbols that may open cases. A higher degree is solved if
the coefficients are rational multiples of one number, or if the polynomial is one in x².

To *open a case* is to assume one sign for a formula in symbols whose sign is not known; the computation is run again
for each other sign.
"""

from functools import cmp_to_key
from typing import cast

from flint import acb, fmpq_poly
from sympy import Expr, S

from exactbayes.analysis.polynomials import Polynomial
from exactbayes.analysis.roots.isolated import root_between
from exactbayes.analysis.terms import X
from exactbayes.symbolic.balls import ends_of
from exactbayes.symbolic.build import power, sqrt
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.rationals import to_rational
from exactbayes.symbolic.signs.proved import compare, is_positive, known_sign, sign


def sign_changes(polynomial: Polynomial) -> list[Expr] | None:
    """The real roots of odd multiplicity, ascending. None if they cannot be found.

    The leading coefficient must not be zero, unless the polynomial is a constant.
    """
    if polynomial.degree == 0:
        return []
    if polynomial.degree == 1:
        return [-polynomial[0] / polynomial[1]]
    if polynomial.degree == 2:
        return _roots_of_quadratic(polynomial)
    monic = polynomial.monic()
    if not monic.is_rational:
        return _roots_of_even(monic)
    _, factors = monic.to_flint().factor()
    roots = []
    for factor, multiplicity in factors:
        if multiplicity % 2:
            roots += _roots_of_irreducible(factor)
    return sorted(roots, key=cmp_to_key(compare))


def _roots_of_quadratic(quadratic: Polynomial) -> list[Expr]:
    """m ± √(m² - c/a), where m = -b/(2a), if ax² + bx + c has two real roots."""
    centre = -quadratic[1] / (2 * quadratic[2])
    square = power(centre, 2) - quadratic[0] / quadratic[2]
    if not is_positive(square):
        return []
    if quadratic[0] == 0:
        return sorted((S.Zero, 2 * centre), key=cmp_to_key(compare))
    half_width = sqrt(square)
    return [centre - half_width, centre + half_width]


def _roots_of_even(polynomial: Polynomial) -> list[Expr] | None:
    """±√u for each u > 0 at which Q changes sign, if the polynomial is Q(x²). Otherwise None."""
    coefficients = polynomial.coefficients
    if polynomial.degree % 2 or any(coefficient != 0 for coefficient in coefficients[1::2]):
        return None
    squares = sign_changes(Polynomial.of(coefficients[::2]))
    if squares is None:
        return None
    positive = [sqrt(square) for square in squares if is_positive(square)]
    return [-root for root in reversed(positive)] + positive


def _roots_of_irreducible(factor: fmpq_poly) -> list[Expr]:
    """The real roots of a polynomial that is irreducible over the rationals.

    They are written in square roots where that is short. Otherwise each is a `Root`, which is evaluated numerically.
    """
    polynomial = Polynomial.from_flint(factor)
    if polynomial.degree <= 2 and (roots := sign_changes(polynomial)) is not None:
        return roots
    if polynomial.degree == 4 and (roots := _roots_of_even(polynomial)) is not None:
        return roots
    with working_precision(64):  # the balls are disjoint, and a real root has an imaginary part of exactly zero
        # flint's stubs leave out the multiplicity that comes with each root.
        complex_roots = cast(list[tuple[acb, int]], factor.complex_roots())
        balls = [root.real for root, _ in complex_roots if root.imag.is_zero()]
    body = polynomial.at(X)
    return [root_between(body, X, *map(to_rational, ends_of(ball))) for ball in balls]


def monic_factors(monic: Polynomial) -> list[tuple[Polynomial, int]] | None:
    """Pairs (F, m) such that the polynomial is Π F^m, where each F is monic and has no repeated real root.

    None if they cannot be found. The polynomial is monic, and its degree is at least 1.
    """
    if monic.is_rational:
        _, factors = monic.to_flint().factor()
        return [(Polynomial.from_flint(factor).monic(), multiplicity) for factor, multiplicity in factors]
    if monic.degree == 1:
        return [(monic, 1)]
    if known_sign(monic[0]) == 0:
        others = monic_factors(Polynomial.of(monic.coefficients[1:]))
        return None if others is None else [(_linear_factor(S.Zero), 1), *others]
    if monic.degree > 2:
        return None
    if not sign(monic[1] ** 2 - 4 * monic[0]):
        return [(Polynomial.of([monic[1] / 2, S.One]), 2)]
    return [(_linear_factor(root), 1) for root in _roots_of_quadratic(monic)] or [(monic, 1)]


def _linear_factor(root: Expr) -> Polynomial:
    """x - root."""
    return Polynomial.of([-root, S.One])
