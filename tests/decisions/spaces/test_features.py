"""Multivariate normals through the public functions: invariances, and mpmath as an independent judge."""

import pickle
from collections import namedtuple
from random import Random

import mpmath
import pytest
from mpmath import inf, ncdf, npdf, quad, sqrt
from sympy import Matrix, Rational, eye

import exactbayes as eb

DIGITS = 25


def random_matrix(chance, height, width):
    return Matrix(height, width, lambda *_: Rational(chance.randint(-6, 6), 4))


def random_normals(chance, dimension, same_covariance=False):
    """Two pairs of a mean and a covariance."""
    roots = [random_matrix(chance, dimension, dimension) for _ in range(2)]
    roots[1] = roots[0] if same_covariance else roots[1]
    return [(random_matrix(chance, dimension, 1), root * root.T + eye(dimension) / 2) for root in roots]


def random_priors(chance):
    first = Rational(chance.randint(2, 8), 10)
    return [first, 1 - first]


def problem_of(priors, normals, **more):
    likelihoods = [eb.MultivariateNormal(list(mean), covariance.tolist()) for mean, covariance in normals]
    return eb.Problem(priors=priors, likelihoods=likelihoods, **more)


def error_of(priors, normals):
    return eb.bayes_error(problem_of(priors, normals)).decimal(DIGITS)


@pytest.mark.parametrize("seed", range(12))
def test_the_error_is_unchanged_by_an_affine_map_and_by_swapping_the_classes(seed):
    chance, dimension = Random(seed), 2 + seed % 4
    priors, normals = random_priors(chance), random_normals(chance, dimension, same_covariance=seed % 5 == 0)
    while (linear := random_matrix(chance, dimension, dimension)).det() == 0:
        pass
    shift = random_matrix(chance, dimension, 1)
    mapped = [(linear * mean + shift, linear * covariance * linear.T) for mean, covariance in normals]
    assert error_of(priors, normals) == error_of(priors, mapped) == error_of(priors[::-1], normals[::-1])


@pytest.mark.parametrize("seed", range(8))
def test_one_dimension_agrees_with_one_feature(seed):
    chance = Random(seed)
    priors, normals = random_priors(chance), random_normals(chance, 1, same_covariance=seed % 4 == 0)
    plain = [eb.Normal(mean[0], variance=covariance[0]) for mean, covariance in normals]

    def digits(problem):
        bounds, test = eb.bounds(problem), eb.neyman_pearson(problem, alpha="0.1")
        values = eb.bayes_error(problem), eb.risk(problem).risk, bounds.chernoff_bound, bounds.kl[0][1], test.detection
        return [value.decimal(DIGITS) for value in values]

    loss = "-1,3;2,0;0.4,0.5"
    assert digits(problem_of(priors, normals, loss=loss)) == digits(
        eb.Problem(priors=priors, likelihoods=plain, loss=loss)
    )


def test_fifty_dimensions_of_which_two_tell_the_classes_apart():
    chance = Random(0)
    priors, normals = random_priors(chance), random_normals(chance, 2)
    mixing = eye(50) + Matrix(50, 50, lambda row, column: chance.randint(-1, 1) if column < row < column + 4 else 0)
    padded = [(Matrix([*mean, *[0] * 48]), Matrix.diag(covariance, eye(48))) for mean, covariance in normals]
    assert error_of(priors, [(mixing * mean, mixing * spread * mixing.T) for mean, spread in padded]) == error_of(
        priors, normals
    )


def chance_below_parabola(mean, covariance, a, b, c):
    """P(x2 < a x1² + b x1 + c), from the law of x2 given x1."""
    (m1, m2), (v1, both, _, v2) = map(float, mean), map(float, covariance)
    slope, spread = both / v1, sqrt(v2 - both**2 / v1)
    return quad(
        lambda x: npdf(x, m1, sqrt(v1)) * ncdf(a * x * x + b * x + c, m2 + slope * (x - m1), spread),
        [-inf, *range(-8, 9, 2), inf],
    )


# The log-ratio of the second to the first is x2 + 3 x1²/8 - 1/2 - ln 2.
PARABOLIC = [(Matrix([0, 0]), eye(2)), (Matrix([0, 1]), Matrix.diag(4, 1))]


@pytest.mark.parametrize(
    ("stated", "loss", "ratios"),
    [
        ({"loss": "-1,5;2,-1"}, [(-1, 5), (2, -1)], [0.5]),
        ({"reject": "0.2"}, [(0, 1), (0.2, 0.2), (1, 0)], [0.25, 4]),
        ({"reject": "0"}, [(0, 0)], []),
        ({"reject": "1/2"}, [(0, 1), (1, 0)], [1]),
        ({"loss": "0,4;2,0;1/2,1"}, [(0, 4), (0.5, 1), (2, 0)], [1 / 6, 1.5]),
    ],
)
def test_the_least_risk_is_that_of_bands_of_the_likelihood_ratio(stated, loss, ratios):
    """`loss` has the rows that are best somewhere, in the order of the ratio; `ratios` part them."""
    expected = 0
    for place, normal in enumerate(PARABOLIC):
        below = [0, *(chance_below_parabola(*normal, -3 / 8, 0, 0.5 + mpmath.log(2 * r)) for r in ratios), 1]
        expected += sum(row[place] * (below[band + 1] - below[band]) for band, row in enumerate(loss)) / 2
    assert float(eb.risk(problem_of(None, PARABOLIC, **stated)).risk) == pytest.approx(float(expected), abs=1e-11)


@pytest.mark.parametrize("seed", range(4))
def test_an_own_quadratic_rule_agrees_with_quadrature_and_beats_no_bayes_rule(seed):
    chance = Random(seed)
    normals, (a, b, c) = random_normals(chance, 2), random_matrix(chance, 3, 1) / 2
    problem = problem_of(random_priors(chance), normals, rule=[f"x2 < ({a}) x1^2 + ({b}) x1 + ({c}): w1", "else: w2"])
    expected = [float(chance_below_parabola(*normal, *map(float, (a, b, c)))) for normal in normals]
    assert list(map(float, eb.confusion(problem).matrix[0])) == pytest.approx(expected, abs=1e-10)
    assert float(eb.risk(problem).excess_risk) > 0


def test_results_survive_pickling():
    problem = problem_of(None, PARABOLIC, reject="0.2")
    copy, risk, bounds, boundary = pickle.loads(
        pickle.dumps((problem, eb.risk(problem), eb.bounds(problem), eb.boundary(problem)))
    )
    assert risk.risk.decimal(DIGITS) == eb.risk(copy).risk.decimal(DIGITS)
    assert bounds.chernoff_bound.decimal(DIGITS) == eb.bounds(copy).chernoff_bound.decimal(DIGITS)
    assert len(boundary.regions) == 3


def test_three_classes_are_pointed_to_the_bounds():
    problem = problem_of(None, [*PARABOLIC, (Matrix([3, 3]), eye(2))])
    with pytest.raises(eb.CannotTell, match="bounds"):
        eb.bayes_error(problem)
    assert 0 < float(eb.bounds(problem).lower_bound) < float(eb.bounds(problem).upper_bound)


@pytest.mark.parametrize(
    ("covariance", "cause"),
    [("[[1, 2], [2, 1]]", "definite"), ("[[1, 1], [1, 1]]", "definite"), ("[[2, 1], [0, 2]]", "symmetric")],
)
def test_a_bad_covariance_is_refused_with_its_class(covariance, cause):
    with pytest.raises(eb.InputError, match=f"w2.*{cause}"):
        eb.Problem(likelihoods=["MultivariateNormal([0, 0], diag(1, 1))", f"MultivariateNormal([1, 1], {covariance})"])


def test_the_chernoff_exponent_may_be_an_end_point():
    bounds = eb.bounds(problem_of(["1/100", "99/100"], PARABOLIC))
    assert (bounds.chernoff_s.exact, bounds.chernoff_bound.exact) == (1, Rational(1, 100))


def test_symbolic_coefficients_of_a_boundary_are_reduced():
    likelihoods = [f"MultivariateNormal([{mean}, {mean}], [[1, rho], [rho, 1]])" for mean in (0, 1)]
    assert str(eb.boundary(eb.Problem(likelihoods=likelihoods)).equations[0].right.exact) == "1 - x1"


def test_a_boundary_of_which_nothing_is_known_is_refused():
    with pytest.raises(eb.CannotTell, match="regions"):
        eb.boundary(eb.Problem(likelihoods=["Repeated(Uniform(0, 1), 2)", "Repeated(Uniform(0, 2), 2)"]))


def test_a_named_tuple_is_observed_by_its_names():
    problem = eb.Problem(likelihoods=["Independent(N(0, 1), N(0, 1))", "Independent(N(1, 1), N(0, 1))"])
    assert eb.posterior(problem, namedtuple("Row", "x2 x1")(7, 0.5)).posteriors[0] == 0.5
