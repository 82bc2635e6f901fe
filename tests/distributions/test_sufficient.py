"""Independent draws, and their reduction to a sufficient statistic."""

import json
import pickle
from fractions import Fraction
from itertools import product
from math import prod

import mpmath
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exactbayes as eb
from exactbayes.cli.main import run


def repeated(draws, n, priors=(0.3, 0.7), **options):
    return eb.Problem(priors, [f"Repeated({draw}, {n})" for draw in draws], **options)


@pytest.mark.parametrize(
    ("draws", "observed", "statistic", "spelt"),
    [
        (("Bernoulli(0.2)", "Categorical([0.3, 0.7])"), "1,0,1", "2", "x1 + x2 + x3"),
        (("Binomial(4, 0.2)", "Binomial(4, 0.5)"), "1,4,2", "7", "x1 + x2 + x3"),
        (
            ("Categorical({a: 0.2, b: 0.8})", "Categorical({b: 0.4, a: 0.6})"),
            "b,a,b",
            "2",
            "[x1 = b] + [x2 = b] + [x3 = b]",
        ),
        (("Poisson(1)", "Poisson(2.5)"), "0,5,2", "7", "x1 + x2 + x3"),
        (("Geometric(0.2, 0)", "NegativeBinomial(1, 0.5)"), "0,5,2", "7", "x1 + x2 + x3"),
        (("Geometric(0.2, 1)", "Geometric(0.5, 1)"), "1,5,2", "5", "(x1 - 1) + (x2 - 1) + (x3 - 1)"),
        (("NegativeBinomial(2.5, 0.2)", "NegativeBinomial(2.5, 0.5)"), "1,5,2", "8", "x1 + x2 + x3"),
        (("N(0, sd=2)", "N(1, variance=4)"), "1,-5,2", "-2/3", "(x1 + x2 + x3)/3"),
        (("N(1, sd=2)", "N(1, sd=3)"), "1,-5,2", "37", "(x1 - 1)^2 + (x2 - 1)^2 + (x3 - 1)^2"),
        (("Exponential(rate=2)", "Weibull(1, 3)"), "1,0.5,2", "3.5", "x1 + x2 + x3"),
        (("Gamma(1.5, rate=2)", "ChiSquared(3)"), "1,0.5,2", "3.5", "x1 + x2 + x3"),
        (("Rayleigh(1)", "Weibull(2, 3)"), "1,0.5,2", "5.25", "x1^2 + x2^2 + x3^2"),
        (("Pareto(2, 1)", "Pareto(3, 1)"), "2,3,5", "log(30)", "ln(x1) + ln(x2) + ln(x3)"),
        (("Gumbel(0, 1)", "Gumbel(1, 1)"), "0,1,2", "1 + exp(-1) + exp(-2)", "exp(-x1) + exp(-x2) + exp(-x3)"),
        (("Laplace(0, 1)", "Laplace(0, 3)"), "1,-0.5,2", "3.5", "|x1| + |x2| + |x3|"),
        (("LogNormal(0, 2)", "LogNormal(1, 2)"), "1,3,2", "log(6)/3", "(ln(x1) + ln(x2) + ln(x3))/3"),
        (
            ("MultivariateNormal([0, 0], diag(1, 2))", "Independent(N(1, 1), N(2, variance=2))"),
            "1,2,3,4,5,0",
            "3,2",
            "(v1 + v2 + v3)/3",
        ),
    ],
)
def test_the_statistic_gives_the_posteriors_of_all_the_draws(draws, observed, statistic, spelt):
    problem = repeated(draws, 3)
    assert problem.statistic.formula.text == spelt
    from_draws, from_statistic = (eb.posterior(problem, at).posteriors[0] for at in (observed, statistic))
    assert from_draws.decimal(30) == from_statistic.decimal(30)


@settings(max_examples=30)
@given(st.lists(st.fractions(0, 1, max_denominator=4), min_size=3, max_size=3), st.integers(0, 6))
def test_coins_and_mixtures_of_their_runs(chances, n):
    first, second, third = (eb.Repeated(eb.Bernoulli(p), n) for p in chances)
    error = 0
    for tosses in product((0, 1), repeat=n):
        a, b, c = (prod(p if heads else 1 - p for heads in tosses) for p in chances)
        error += min(a, Fraction(b + 3 * c, 4)) / Fraction(2)
    assert eb.bayes_error(eb.Problem(None, [first, 0.25 * second + 0.75 * third])) == error


def test_a_symbolic_count_of_normal_draws():
    error = eb.bayes_error(repeated(("N(0, sigma^2)", "N(1, sigma^2)"), "n", None))
    assert float(error.subs(n=25, sigma=2)) == pytest.approx(float(mpmath.ncdf(-1.25)), rel=1e-14)


def test_the_most_draws():
    error = eb.bayes_error(repeated(("N(0, 1)", "N(2e-9, 1)"), "10^18", None))
    assert float(error) == pytest.approx(float(mpmath.ncdf(-1)), rel=1e-14)


def test_no_draws_and_one_draw_of_any_family():
    draws = ("Cauchy(0, 1)", "Cauchy(2, 1)")
    assert eb.bayes_error(repeated(draws, 0)) == Fraction(3, 10)
    assert float(eb.bayes_error(repeated(draws, 1, None))) == 0.25


def noncentral_below(n, noncentrality, t):
    """A Poisson mixture of chi-squares."""
    rate = noncentrality / 2
    return mpmath.fsum(
        rate**j
        / mpmath.exp(rate)
        / mpmath.factorial(j)
        * mpmath.gammainc(mpmath.mpf(n) / 2 + j, 0, t / 2, regularized=True)
        for j in range(int(3 * rate) + 80)
    )


@pytest.mark.parametrize(
    ("n", "mean", "sd"), [(2, "1", "2"), (201, "0.05", "1.1"), (300, "0.2", "2"), (1001, "0.002", "1.02")]
)
def test_normal_draws_of_unequal_variance(n, mean, sd):
    error = eb.bayes_error(repeated(("N(0, 1)", f"N({mean}, sd={sd})"), n))
    with mpmath.workdps(80):
        mean, sd = mpmath.mpf(mean), mpmath.mpf(sd)
        # The first class is decided where Σ (x - centre)² is below the threshold.
        centre = -mean / (sd**2 - 1)
        gain = 2 * mpmath.log(mpmath.mpf(3) / 7) + 2 * n * mpmath.log(sd) + n * mean**2 / (sd**2 - 1)
        threshold = gain / (1 - sd**-2)
        missed = noncentral_below(n, n * ((mean - centre) / sd) ** 2, threshold / sd**2)
        expected = (3 * (1 - noncentral_below(n, n * centre**2, threshold)) + 7 * missed) / 10
        assert abs(error.mpf(30) / expected - 1) < 1e-29


def test_independent_normals_are_a_multivariate_normal():
    problem = eb.Problem(None, ["Independent(N(0, 1), N(0, variance=4))", "Independent(N(3, 1), N(8, variance=4))"])
    assert float(eb.bayes_error(problem)) == pytest.approx(float(mpmath.ncdf(-2.5)), rel=1e-14)


def test_a_rule_may_name_the_draws_or_their_statistic():
    coins = ("Bernoulli(0.2)", "Bernoulli(0.7)")
    assert eb.risk(repeated(coins, 2, rule=["x1 < 1: w1", "else: w2"])).risk == 0.27
    assert eb.risk(repeated(coins, 2, rule=["x < 1: w1", "else: w2"])).risk == Fraction(3 * 36 + 7 * 9, 1000)


def test_other_features_have_posteriors_but_no_error():
    problem = eb.Problem(None, ["Independent(Uniform(0, 2), Poisson(1))", "Independent(Uniform(0, 4), Poisson(2))"])
    assert float(eb.posterior(problem, [1, 3]).likelihood_ratio) == pytest.approx(float(2 * mpmath.e / 8))
    with pytest.raises(eb.CannotTell, match=r"posterior.*bounds"):
        eb.bayes_error(problem)


@pytest.mark.parametrize(
    ("first", "second", "complaint"),
    [
        ("Repeated(N(0, 1), 3)", "Repeated(N(1, 1), 4)", "w2 has 4"),
        ("Repeated(N(0, 1), n)", "Repeated(N(1, 1), m)", "w2 has m"),
        ("Repeated(N(0, 1), 2.5)", "Repeated(N(1, 1), 2.5)", "whole number"),
        ("Repeated(3, N(0, 1))", "Repeated(N(1, 1), 3)", "made of distributions"),
        ("Independent(0.2, 0.3)", "Repeated(N(1, 1), 2)", "made of distributions"),
        ("Independent(N(0, 1), N(0, 1))", "Independent(N(0, 1), Poisson(1))", "feature 2 of w2"),
        ("Repeated(N(0, 1), 10^9)", "Repeated(Poisson(1), 10^9)", "feature 1 of w2"),
    ],
)
def test_bad_input(first, second, complaint):
    with pytest.raises(eb.InputError, match=complaint):
        eb.Problem(None, [first, second])


def test_a_problem_pickles():
    problem = repeated(("Poisson(1)", "Poisson(2)"), 3)
    assert pickle.loads(pickle.dumps(problem)).likelihoods == (eb.Poisson(3), eb.Poisson(6))


def test_the_output_says_when_it_speaks_of_the_statistic(capsys):
    problem = ["-l", "Repeated(Poisson(1), 2)", "-l", "Repeated(Poisson(2), 2)"]

    def output(*arguments):
        assert run([*arguments, *problem]) == 0
        return capsys.readouterr().out

    assert "sum of the draws, x1 + x2" in output("boundary")
    assert "sum of the draws" in output("posterior", "--at", "0..3")
    assert json.loads(output("posterior", "--at", "3", "--format", "json"))["statistic"]["formula"] == "x1 + x2"
    assert "sum of the draws" not in output("posterior", "--at", "1,2")
