from fractions import Fraction
from itertools import product

import mpmath
import pytest
from sympy import Rational, Symbol

import exactbayes as eb
from exactbayes.symbolic.conditions import Cases
from exactbayes.symbolic.substitution import holds, substitute

GRID = [Rational(twentieths, 20) for twentieths in (-180, -60, -20, -2, 0, 1, 2, 5, 8, 10, 18, 20, 22, 60, 65, 70, 180)]


def rows_never_met(value):
    rows = value.expression.rows if isinstance(value.expression, Cases) else []
    symbols = sorted(value.expression.free_symbols, key=str)
    points = [dict(zip(symbols, values, strict=True)) for values in product(GRID, repeat=len(symbols))]

    def is_met(condition):
        relations = (*value.assumptions.relations, *condition)
        return any(all(holds(substitute(relation, point)) for relation in relations) for point in points)

    return [condition for _, condition in rows if not is_met(condition)]


@pytest.mark.parametrize(
    "options",
    [
        {"likelihoods": ["N(0, s^2)", "Uniform(0, 1)"]},
        {"likelihoods": ["N(m, s^2)", "Uniform(0, 1)"]},
        {"likelihoods": ["Laplace(0, 1)", "Laplace(d, 1)"], "reject": "t", "assume": "d > 0"},
        {"likelihoods": ["Laplace(-3, a)", "Laplace(b, a)"], "loss": "0, 1/4; 1, 0"},
        {"likelihoods": ["N(7/4, sd=7/2)", "N(-1, sd=a)"], "priors": "5/7, 2/7", "assume": "a > 3"},
    ],
    ids=str,
)
def test_each_case_is_met_somewhere(options):
    assert rows_never_met(eb.risk(eb.Problem(**options)).risk) == []


def test_a_normal_against_a_uniform():
    error = eb.bayes_error(eb.Problem(likelihoods=["N(m, s^2)", "Uniform(0, 1)"])).subs(m=0.25, s=0.1)
    reach = 0.1 * mpmath.sqrt(-mpmath.log(2 * mpmath.pi / 100))
    expected = mpmath.quad(lambda x: min(mpmath.npdf(x, 0.25, 0.1), 1) / 2, [0, 0.25 - reach, 0.25 + reach, 1])
    assert float(error) == pytest.approx(float(expected), rel=1e-10)


def test_a_symbolic_correlation_needs_no_case():
    covariance = "[[1, r], [r, 1]]"
    likelihoods = [f"MultivariateNormal([{mean}], {covariance})" for mean in ("0, 0", "a, b")]
    error = eb.bayes_error(eb.Problem(likelihoods=likelihoods))
    assert not error.expression.has(Cases)
    assert error.subs(a=0, b=0, r=0.5) == 0.5
    assert float(error.subs(a=1, b=2, r=0.5)) == pytest.approx(float(mpmath.ncdf(-1)), rel=1e-14)  # Δ² = 3 / (3/4)


def test_two_outcomes_need_no_sum():
    problem = eb.Problem(likelihoods=["Bernoulli(a)", "Bernoulli(b)"])
    point = {Symbol("a"): "1/5", Symbol("b"): "7/10"}
    for value, expected in ((eb.risk(problem).risk, "1/4"), (eb.confusion(problem).class_errors[1], "3/10")):
        assert "Sum" not in str(value) and "floor" not in str(value)
        assert value.subs(point) == Fraction(expected)


def test_a_failure_in_a_case_without_a_point_is_not_the_users_fault():
    found = eb.bounds(eb.Problem(likelihoods=["Hypergeometric(4, 1, 2)", "Hypergeometric(4, b, 2)"]))
    assert found.kl[1][0].subs(b=1) == 0
    assert found.bhattacharyya_bound is None or found.bhattacharyya_bound.subs(b=1) == 0.5
