"""Expected coefficients are multiplied out by hand, from the binomial theorem."""

import pytest
from flint import fmpq_poly
from sympy import Rational, S, Symbol

from exactbayes.analysis.polynomials import (
    MOST_DEGREE,
    Polynomial,
    degree_bound,
    expand_polynomial,
    read_line,
    read_polynomial,
)
from exactbayes.analysis.roots.isolated import root_between
from exactbayes.analysis.roots.polynomial_roots import monic_factors, sign_changes
from exactbayes.analysis.terms import X
from exactbayes.symbolic.build import exp, log, sqrt

A = Symbol("a")


def of(*coefficients):
    return Polynomial.of(map(S, coefficients))


def test_a_product_is_multiplied_out_and_what_cancels_is_dropped():
    assert read_polynomial((X + 2) ** 3).coefficients == (8, 12, 6, 1)
    assert read_polynomial((X + A) * (X - A) - X**2).coefficients == (-(A**2),)
    assert read_polynomial((X + 1) * (X - 1) - X**2 + 1).coefficients == (0,)
    assert read_polynomial(A * X**2 + 1, A).coefficients == (1, X**2)


@pytest.mark.parametrize("formula", [1 / X, sqrt(X), X * exp(X), (X + 1) ** (MOST_DEGREE + 1)])
def test_what_is_no_polynomial_of_moderate_degree_reads_as_none(formula):
    assert read_polynomial(formula) is None


def test_a_root_that_binds_the_variable_is_a_coefficient():
    root = root_between(X - exp(-X), X, Rational(0), Rational(1))
    assert read_polynomial(root * X).coefficients == (0, root)


def test_a_line_needs_a_slope_that_is_not_zero():
    assert read_line(3 - 2 * X) == (-2, Rational(3, 2))
    assert read_line(A * X + 1) is None
    assert read_line(X**2) is None


def test_a_polynomial_in_an_exponential_may_have_negative_degrees():
    square = expand_polynomial((exp(X) + 2 * exp(-X)) ** 2, X, lambda leaf: Polynomial({int(leaf.args[0] / X): S.One}))
    assert dict(square.items()) == {-2: 4, 0: 4, 2: 1}


def test_calculus_and_changes_of_variable():
    cubic = of(1, 2, 0, 4)
    assert cubic.at(S(2)) == 37
    assert cubic.derivative().coefficients == (2, 0, 12)
    assert of(5).derivative().coefficients == (0,)
    assert cubic.antiderivative().coefficients == (0, 1, 1, 0, 1)
    assert cubic.mirrored().coefficients == (1, -2, 0, -4)
    assert cubic.about(S.One, -1).coefficients == (7, -14, 12, -4)
    assert cubic.to_flint() == fmpq_poly([1, 2, 0, 4])
    assert Polynomial.from_flint(fmpq_poly([1, 2, 0, 4])) == cubic


def test_the_bound_on_a_degree_multiplies_nothing_out():
    assert degree_bound((X**2 + 1) ** 30 * (X + log(S(2)))) == 61
    assert degree_bound(A**2 + 1, A) == 2
    assert degree_bound(A * X) is None
    assert degree_bound(exp(X)) is None


def test_only_roots_of_odd_multiplicity_are_changes_of_sign():
    assert sign_changes(read_polynomial((X - 1) ** 2 * (X + 3) ** 3 * (X**2 - 2))) == [-3, -sqrt(S(2)), sqrt(S(2))]
    assert sign_changes(read_polynomial(X**3 + S.Pi * X + 1)) is None


def test_factors_are_monic():
    assert set(monic_factors(read_polynomial((X - S.Half) ** 2 * (X**2 + 1)))) == {
        (of(-S.Half, 1), 2),
        (of(1, 0, 1), 1),
    }
    assert monic_factors(read_polynomial(X * (X - S.Pi) ** 2)) == [(of(0, 1), 1), (of(-S.Pi, 1), 2)]
