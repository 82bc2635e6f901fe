"""Each method at the edge of its conditions."""

from fractions import Fraction
from itertools import combinations
from math import comb

import mpmath
import pytest
from mpmath import mpf
from sympy import Rational, S, Symbol

import exactbayes as eb
from exactbayes.analysis.integrals.mellin import harmonic_mean
from exactbayes.analysis.roots.between_counts import real_crossing
from exactbayes.analysis.terms import Term, X
from exactbayes.decisions.bounds.trees import HeaviestTree, heaviest_tree
from exactbayes.decisions.ratio_tests.ratio_intervals import LikelihoodRatio
from exactbayes.symbolic.build import atan, log
from exactbayes.symbolic.functions.exponential import Exp
from exactbayes.symbolic.functions.piecewise import Abs


@pytest.fixture(autouse=True)
def precise():
    with mpmath.workdps(40):
        yield


def assert_close(value, expected, digits=18):
    assert abs(value.mpf(digits + 2) - expected) <= abs(expected) * mpf(10) ** -digits


def test_sums_of_draws_from_two_families_are_not_reduced_to_one_draw():
    found = eb.bounds(eb.Problem(likelihoods=["Binomial(3, 1/2)", "NegativeBinomial(3, 1/2)"]))
    pairs = [(mpf(comb(3, r)) / 8, mpf(comb(r + 2, r)) / 2 ** (r + 3)) for r in range(4)]
    assert_close(found.bhattacharyya_bound, sum(mpmath.sqrt(f * g) for f, g in pairs) / 2)
    assert_close(found.kl[0][1], sum(f * mpmath.log(f / g) for f, g in pairs))


def test_no_draws_tell_nothing_apart_even_where_supports_differ():
    found = eb.bounds(eb.Problem(likelihoods=["Binomial(n, 1/2)", "Binomial(n, 1)"]))
    assert found.kl[0][1].subs(n=0) == 0
    assert found.kl[0][1].subs(n=2).decimal() == "inf"


@pytest.mark.parametrize("dimension", [64, 65, 70])
def test_the_nearest_neighbour_error_in_many_dimensions(dimension):
    def normal(variance):
        covariance = [[variance if i == j else 0 for j in range(dimension)] for i in range(dimension)]
        return eb.MultivariateNormal([0] * dimension, covariance)

    def of_squared_length(t):
        shape = mpf(dimension) / 2
        f, g = (t ** (shape - 1) * mpmath.exp(-t / scale) / scale**shape / mpmath.gamma(shape) for scale in (2, 3))
        return f * g / (f + g)

    found = eb.bounds(eb.Problem(likelihoods=[normal(1), normal(Fraction(3, 2))])).nearest_neighbor_error
    assert_close(found, mpmath.quad(of_squared_length, range(0, 400, 20)), 12)


@pytest.mark.parametrize("part", [lambda s: log(1 + s**2), Abs, lambda s: log(1 - 2 * Exp(s)), atan])
def test_a_branch_that_is_not_recognised_is_refused(part):
    s = Symbol("s")
    with pytest.raises(eb.CannotTell):
        harmonic_mean(Exp(part(s)), s, S.Half, {})


def test_the_heaviest_tree_of_masses_that_one_ball_cannot_rank():
    problem = eb.Problem(likelihoods=["Cauchy(0, 1)", "Cauchy(1e80, 1)", "Cauchy(3e80, 1)"])
    neighbours = [2 * mpmath.atan(2 / mpf(gap)) / (3 * mpmath.pi) for gap in (10**80, 2 * 10**80)]
    assert_close(eb.bounds(problem).lower_bound, sum(neighbours))


def test_a_tree_with_a_tie_that_cannot_be_proved_still_has_digits():
    disguised = atan(S.Half) + atan(Rational(1, 3))
    weights = dict.fromkeys(combinations(range(4), 2), Rational(1, 10))
    weights |= {(0, 1): S.Pi / 4, (0, 2): disguised, (1, 2): S.Half, (2, 3): Rational(1, 5)}
    total = heaviest_tree(list(weights.values()))
    assert isinstance(total, HeaviestTree)
    assert_close(eb.Value(total), mpmath.pi / 2 + mpf(1) / 5)


@pytest.mark.parametrize("touching", ["sqrt(x - 4*sqrt(x) + 4)", "x - 4*sqrt(x) + 4", "abs(sqrt(x) - 2)^3"])
def test_a_rule_on_counts_sees_a_zero_that_is_only_touched(touching):
    problem = eb.Problem(likelihoods=["Poisson(4)", "Poisson(6)"], rule=[f"{touching} > 0: w2", "else: w1"])
    first, second = (mpmath.exp(-rate) * rate**4 / 24 for rate in (4, 6))
    assert_close(eb.risk(problem).risk, (1 - first + second) / 2)


def test_three_crossings_between_two_counts_are_not_given_as_one():
    # With u = 8^x this is (u - 2)(u - 3)(u - 4).
    terms = [Term.of(S.Zero, (X, k * log(S(8)))).times(S(weight)) for k, weight in enumerate((-24, 26, -9, 1))]
    with pytest.raises(eb.CannotTell, match="several times"):
        real_crossing(terms, S.One)


def test_mixtures_of_the_same_parts_have_a_flat_ratio_only_in_proportion():
    def flat_ratio(second):
        problem = eb.Problem(likelihoods=["1/2 Exponential(rate=1) + 1/2 Exponential(rate=2)", second])
        return LikelihoodRatio(problem.space).pieces[-1].flat_ratio()

    assert flat_ratio("1/4 Exponential(rate=1) + 3/4 Exponential(rate=2)") is None
    assert flat_ratio("1/4 Exponential(rate=1) + 1/4 Exponential(rate=2) + 1/2 Uniform(-1, 0)") == S.Half


def test_a_radicand_with_two_close_factors():
    variance = 112590353908543034404994154497
    error = eb.bayes_error(eb.Problem(likelihoods=["N(0, 1)", f"N(1, variance={variance})"]))
    v = mpf(variance)
    low, high = sorted(mpmath.polyroots([1 / v - 1, -2 / v, 1 / v + mpmath.log(v)]))
    inside = mpmath.ncdf((high - 1) / mpmath.sqrt(v)) - mpmath.ncdf((low - 1) / mpmath.sqrt(v))
    assert_close(error, (mpmath.ncdf(low) + mpmath.ncdf(-high) + inside) / 2)


def test_a_crossing_between_counts_where_the_ratio_is_nearly_level():
    found = eb.minimax(eb.Problem(likelihoods=["DiscreteUniform(1, 302)", "BetaBinomial(301, 7/4, 2)"]))

    def log_mass(r):
        return mpmath.log(mpmath.binomial(301, r) * mpmath.beta(r + 1.75, 303 - r))

    first, second = (log_mass(point.mpf(30)) for point in found.boundaries[1:3])
    assert abs(first - second) < 1e-25


def test_what_is_known_of_the_observation_is_not_applied_inside_a_density():
    parabolas = [f"Density(3 (1 - (x/{width})^2)/(4*{width}), -{width}, {width})" for width in ("2", "a")]
    likelihood = eb.posterior(eb.Problem(likelihoods=parabolas), "x").likelihoods[1]
    assert likelihood.subs(a=3, x=1) == Fraction(2, 9)


def test_the_defining_sum_where_one_class_has_the_narrower_support():
    error = eb.bayes_error(eb.Problem("p, 1 - p", ["Binomial(14, 1/2)", "Binomial(2, 1/2)"]))
    assert error.subs(p="1/2") == sum(Fraction(comb(14, r), 2**15) for r in range(3))
