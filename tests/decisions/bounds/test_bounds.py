import json
import pickle
import random
from fractions import Fraction
from itertools import pairwise

import mpmath
import pytest
from mpmath import exp, inf, log, mpf, sqrt

import exactbayes as eb
from exactbayes.cli.main import run
from tests import oracles
from tests.oracles import CONTINUOUS, DISCRETE, random_problem, real

EXPONENTIAL_BOUNDS = (
    *("bhattacharyya_distance", "bhattacharyya_bound", "bhattacharyya_lower_bound"),
    *("chernoff_bound", "chernoff_s", "chernoff_information"),
)


@pytest.fixture(autouse=True)
def thirty_digits():
    with mpmath.workdps(30):
        yield


def bounds(*likelihoods, priors=None, **more):
    return eb.bounds(eb.Problem(priors, likelihoods, **more))


def assert_close(value, expected, digits=18):
    assert mpmath.almosteq(value.mpf(), expected, rel_eps=mpf(10) ** -digits, abs_eps=0), (value, expected)


def total(models, function):
    """Of function(f, g), over the observations at which both are positive."""

    def height(x):
        f, g = (model.density(x) for model in models)
        return function(f, g) if f and g else 0

    if models[0].is_discrete:
        return mpmath.fsum(map(height, oracles.OUTCOMES))
    edges = sorted({real(edge) for model in models for edge in model.edges})
    return mpmath.fsum(oracles.integral(height, low, high) for low, high in pairwise(edges))


def check_against_mpmath(priors, models):
    found, (first, second) = bounds(*(model.text for model in models), priors=priors), map(real, priors)
    assert found.notes == ()
    s = found.chernoff_s.mpf(20)

    def chernoff(s):
        return total(models, lambda f, g: (first * f) ** s * (second * g) ** (1 - s))

    def is_near(value, expected):
        return abs(value.mpf() - expected) < 1e-7 * (1 + abs(expected))

    least = chernoff(s)
    assert is_near(found.chernoff_bound, least)
    assert all(chernoff(other) >= least - 1e-10 for other in (s - 0.001, s + 0.001) if 0 < other < 1)
    assert is_near(found.bhattacharyya_bound, chernoff(0.5))
    harmonic = total(models, lambda f, g: 2 / (1 / (first * f) + 1 / (second * g)))
    assert is_near(found.nearest_neighbor_error, harmonic)
    if (divergence := found.kl[0][1]).mpf() < inf:
        assert is_near(divergence, total(models, lambda f, g: f * log(f / g)))

    names = "bhattacharyya_lower_bound error chernoff_bound bhattacharyya_bound nearest_neighbor_error"
    lower, error, upper, loose, neighbor = (getattr(found, name).mpf() for name in names.split())
    assert lower <= error <= upper <= loose
    assert error <= neighbor <= 2 * error * (1 - error) + 1e-19
    assert found.bhattacharyya_distance.mpf() <= found.chernoff_information.mpf() <= divergence.mpf()


@pytest.mark.parametrize("seed", [1, 2, 3, 5, 7, 10])
def test_random_pairs_agree_with_mpmath_and_with_the_theory(seed):
    with mpmath.workdps(17):
        check_against_mpmath(*random_problem(random.Random(seed), families=DISCRETE if seed % 2 else CONTINUOUS))


@pytest.mark.parametrize("seed", range(4))
def test_pairs_of_classes_bound_the_error(seed):
    priors, models = random_problem(random.Random(seed), classes=3 + seed % 2, families=DISCRETE)
    found = bounds(*(model.text for model in models), priors=priors)
    error = oracles.least_risk(priors, models)
    assert found.lower_bound.mpf() - 1e-18 <= error <= found.upper_bound.mpf() + 1e-18
    joints = ([real(p) * model.density(r) for p, model in zip(priors, models, strict=True)] for r in oracles.OUTCOMES)
    expected = mpmath.fsum(sum(a) - mpmath.fdot(a, a) / sum(a) for a in joints if any(a))
    assert_close(found.nearest_neighbor_error, expected)
    assert found.chernoff_bound is None


def test_the_exponent_of_a_mixture_is_the_zero_of_the_slope():
    found = bounds("Poisson(2)", "0.5 Poisson(3) + 0.5 Poisson(9)")

    def mass(rate, r):
        return mpf(rate) ** r * exp(-rate) / mpmath.factorial(r)

    with mpmath.workdps(60):
        pairs = [(mass(2, r), (mass(3, r) + mass(9, r)) / 2) for r in range(120)]
        s = mpmath.findroot(lambda s: mpmath.fsum(f**s * g ** (1 - s) * log(f / g) for f, g in pairs), 0.5)
        assert abs(found.chernoff_s.mpf(55) - s) < 1e-54
        copy = pickle.loads(pickle.dumps(found.chernoff_bound))
        assert abs(copy.mpf(55) - mpmath.fsum(f**s * g ** (1 - s) for f, g in pairs) / 2) < 1e-54


@pytest.mark.parametrize("mean", [3000, 10**15])
def test_a_wide_sum_is_added_by_series(mean):
    """∫ f log(f/g) for a mixture g has no closed form, but the far component adds less than e^-1000."""
    near = mean + int(sqrt(mean))
    found = bounds(f"Poisson({mean})", f"0.5 Poisson({near}) + 0.5 Poisson({9 * mean})")
    with mpmath.workdps(70):
        assert abs(found.kl[0][1].mpf(45) - (near - mean + mean * log(mpf(mean) / near) + log(2))) < 1e-44


def test_a_wide_sum_of_ratios_of_factorials():
    """With k = 1 and 3, the root of the product of the masses is √((r + 1)(r + 2)/2) times a geometric term."""
    found = bounds("NegativeBinomial(1, 1/100)", "NegativeBinomial(3, 1/50)")
    fall = sqrt(mpf(99) / 100 * 49 / 50)
    series = mpmath.fsum(sqrt((r + 1) * (r + 2) // 2) * fall**r for r in range(4000))
    assert_close(found.bhattacharyya_bound, series / sqrt(100 * 50**3) / 2)


def test_factorials_cancel_in_the_tail_of_a_sum():
    found = bounds("NegativeBinomial(3, 0.65)", "0.5 NegativeBinomial(4, 0.8) + 0.5 NegativeBinomial(2, 0.5)")

    def mass(k, p, r):
        return mpmath.binomial(r + k - 1, r) * mpf(p) ** k * (1 - mpf(p)) ** r

    pairs = [(mass(3, "0.65", r), (mass(4, "0.8", r) + mass(2, "0.5", r)) / 2) for r in range(200)]
    assert_close(found.nearest_neighbor_error, mpmath.fsum(f * g / (f + g) for f, g in pairs))
    assert_close(found.kl[0][1], mpmath.fsum(f * log(f / g) for f, g in pairs))


@pytest.mark.parametrize(
    "pair",
    [
        ("N(0, 1)", "N(3, 1)"),
        ("Logistic(0, 2)", "Logistic(1, 2)"),
        ("StudentT(3, -1, 1)", "StudentT(3, 2, 1)"),
        ("Cauchy(0, 1)", "Cauchy(1, 3)"),
        ("Laplace(0, 1)", "Laplace(1, 1)"),
        ("Beta(2, 5)", "Beta(5, 2)"),
        ("Triangular(0, 1, 3)", "Triangular(1, 3, 4)"),
        ("Binomial(99, 0.3)", "Binomial(99, 0.7)"),
        ("0.3 N(0, 1) + 0.7 N(2, sd=2)", "0.3 N(1, 1) + 0.7 N(-1, sd=2)"),
        ("Independent(N(0, 1), Cauchy(0, 1))", "Independent(Cauchy(0, 1), N(0, 1))"),
    ],
)
def test_the_exponent_of_a_symmetric_pair_is_exactly_a_half(pair):
    assert bounds(*pair).chernoff_s.exact == Fraction(1, 2)


def test_supports_that_differ():
    nested = bounds("Uniform(0, 1)", "Uniform(0, 2)")
    assert (nested.chernoff_s, nested.chernoff_bound, nested.kl[1][0].decimal()) == (0, 0.25, "inf")
    assert_close(nested.kl[0][1], log(2))
    apart = bounds("Uniform(0, 1)", "Beta(2, 2)"), bounds("Uniform(0, 1)", "Uniform(2, 3)")
    assert_close(apart[0].kl[0][1], 2 - log(6))
    assert (apart[1].chernoff_bound, apart[1].total_variation, apart[1].nearest_neighbor_error) == (0, 1, 0)
    assert apart[1].bhattacharyya_distance.decimal() == apart[1].chernoff_information.decimal() == "inf"


def test_a_heavy_tail_makes_one_divergence_infinite():
    found = bounds("Cauchy(0, 1)", "N(0, 1)")
    assert found.kl[0][1].decimal() == "inf"
    expected = mpmath.quad(lambda x: mpmath.npdf(x) * log(mpmath.npdf(x) * mpmath.pi * (1 + x * x)), [-15, 0, 15])
    assert_close(found.kl[1][0], expected)


def test_identical_classes_and_a_prior_of_zero():
    same = bounds("0.5 N(0, 1) + 0.5 N(1, 1)", "0.5 N(1, 1) + 0.5 N(0, 1)", priors="0.3, 0.7")
    assert (same.chernoff_bound, same.chernoff_s, same.kl[0][1], same.nearest_neighbor_error) == (0.3, 1, 0, 0.42)
    certain = bounds("N(0, 1)", "N(2, 1)", priors="0, 1")
    assert (certain.chernoff_bound, certain.bhattacharyya_bound, certain.chernoff_information) == (0, 0, 0.5)


def test_coins_at_the_limit_on_n():
    n = 10**18
    far = bounds(f"Binomial({n}, 0.3)", f"Binomial({n}, 0.6)")
    assert_close(far.bhattacharyya_distance, -n * log(sqrt(mpf("0.18")) + sqrt(mpf("0.28"))))
    assert far.bhattacharyya_lower_bound < far.error < far.nearest_neighbor_error < far.chernoff_bound


@pytest.mark.parametrize(
    ("likelihoods", "points"),
    [
        (("N(a, 1)", "N(b, 1)"), ["0, 2", "1, 1", "0, 1/4"]),
        (("Binomial(20, a)", "Binomial(20, b)"), ["0.2, 0.7", "0.5, 0.49"]),
        (("Poisson(a)", "Poisson(b)"), ["5, 2", "1, 1.1"]),
        (("Exponential(rate=a)", "Exponential(rate=b)"), ["1, 9", "2, 2"]),
        (("Uniform(0, a)", "Uniform(0, b)"), ["1, 3", "3, 2"]),
    ],
)
def test_formulas_agree_with_numbers(likelihoods, points):
    problem = eb.Problem("0.4, 0.6", likelihoods)
    formulas = eb.bounds(problem)
    for point in points:
        values = dict(zip("ab", point.split(", "), strict=True))
        numbers = eb.bounds(problem.given(**values))
        for name in EXPONENTIAL_BOUNDS:
            assert getattr(formulas, name).subs(values).decimal() == getattr(numbers, name).decimal(), (name, point)


def test_textbook_formulas():
    normals = bounds("N(mu1, sigma^2)", "N(mu2, sigma^2)")
    assert str(normals.bhattacharyya_distance) == "(mu1 - mu2)^2/(8*sigma^2)"
    assert str(bounds("Exponential(rate=a)", "Exponential(rate=b)").bhattacharyya_bound) == "sqrt(a*b)/(a + b)"


def test_a_formula_that_is_missing_loses_no_other():
    found = bounds("N(0, variance=a)", "N(m, variance=b)")
    assert found.chernoff_bound is None
    assert "chernoff_bound" in found.notes[0]
    assert_close(found.kl[0][1].subs(a=1, b=2, m=3), log(2) / 2 + 2)


def test_features_multiply():
    both = bounds("Independent(N(0, 1), Poisson(2), Poisson(2))", "Independent(N(2, 1), Poisson(8), Poisson(8))")
    assert both.bhattacharyya_distance == 2.5
    assert_close(both.kl[0][1], 2 + 2 * (6 - 2 * log(4)))


def test_normals_of_unequal_covariance_against_a_radial_integral():
    dimension, identity = 12, mpmath.eye(12).tolist()
    spreads = [[[variance * int(entry) for entry in row] for row in identity] for variance in (1, 3)]
    found = bounds(*(eb.MultivariateNormal([0] * dimension, spread) for spread in spreads), priors="0.4, 0.6")

    def harmonic(square):
        f, g = (square**5 * exp(-square / (2 * v)) / ((2 * v) ** 6 * 120) for v in (1, 3))
        return 2 / (1 / (f * 2 / 5) + 1 / (g * 3 / 5))

    assert_close(found.nearest_neighbor_error, mpmath.quad(harmonic, [0, 10, 20, 40, 80, 200, 400]))


def test_normals_beyond_the_exact_error_are_bounded():
    """The second feature tells nothing, so the error is that of the first alone."""

    def plane(mean):
        return f"MultivariateNormal([{mean}, 0], diag(1, 1))"

    three = bounds(plane(0), plane(2), plane(5))
    assert three.error is None
    assert_close(three.lower_bound, 2 * (mpmath.ncdf(-1) + mpmath.ncdf(-1.5)) / 3)
    assert_close(three.upper_bound, 2 * (mpmath.ncdf(-1) + mpmath.ncdf(-1.5) + mpmath.ncdf(-2.5)) / 3)
    mixed = bounds(plane(0), f"0.5 {plane(-3)} + 0.5 {plane(4)}")
    error = eb.bayes_error(eb.Problem(None, ["N(0, 1)", "0.5 N(-3, 1) + 0.5 N(4, 1)"]))
    assert mixed.lower_bound < error < mixed.upper_bound < 1.01 * float(error)


def test_one_value_computes_no_other():
    found = bounds("N(0, 1)", "Cauchy(0, 1)")
    assert found.bhattacharyya_bound > 0.4
    assert {*EXPONENTIAL_BOUNDS, "error", "kl"} & vars(found).keys() == {"bhattacharyya_bound"}


def test_digits_past_the_limit_of_one_value_lose_no_other(capsys):
    arguments = ["bounds", "-l", "N(0, 1)", "-l", "N(2, 1)", "--digits", "1500", "--format", "json"]
    assert run(arguments) == 0
    answer = json.loads(capsys.readouterr().out)
    assert answer["values"]["kl[1,2]"]["decimal"] == "2"
    assert list(answer["left_out"]) == ["nearest_neighbor_error"]


def test_likelihoods_given_as_numbers_are_refused():
    with pytest.raises(eb.InputError, match="only for `posterior`"):
        bounds(0.2, 0.4)


@pytest.mark.parametrize("scale", [1, 2])
def test_the_chernoff_bound_of_two_gumbels(scale):
    def log_density(x, location, scale):
        return -(x - location) / scale - exp(-(x - location) / scale) - log(scale)

    def bound_at(s):
        points = [-12, -6, -3, 0, 3, 10, 30, 90, 250]
        return mpmath.quad(lambda x: exp(s * log_density(x, 0, 1) + (1 - s) * log_density(x, 1, scale)), points) / 2

    answer = eb.bounds(eb.Problem(likelihoods=["Gumbel(0, 1)", f"Gumbel(1, {scale})"]))
    s, least = answer.chernoff_s.mpf(25), answer.chernoff_bound.mpf(25)
    assert abs(bound_at(s) - least) < 1e-20
    assert least < min(bound_at(s - 1e-6), bound_at(s + 1e-6))
