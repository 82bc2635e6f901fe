import pickle
import random
from functools import partial

import mpmath
import pytest
import sympy
from flint import arb
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational, S, Symbol, diag, eye, sqrt

from exactbayes.analysis.gaussian.normal_vectors import kullback_leibler, log_affinity, log_affinity_slope
from exactbayes.analysis.gaussian.quadratic_laws import QuadraticMass
from exactbayes.analysis.gaussian.quadratics import Quadratic
from exactbayes.analysis.splitting import in_cases
from exactbayes.analysis.terms import features
from exactbayes.distributions.multivariate import MultivariateNormal
from exactbayes.errors import InputError, LimitError, NoClosedForm
from exactbayes.symbolic.build import log, phi
from exactbayes.symbolic.cases.assumptions import Assumptions
from exactbayes.symbolic.cases.merging import merge_cases
from exactbayes.symbolic.decimals import to_decimal
from exactbayes.symbolic.enclosure import enclose
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.rounding import to_mpf
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.substitution import substitute

a, c, s = map(Symbol, "acs")
x1, x2, x3 = features(3)
PLANE, SPACE = MultivariateNormal([0, 0], eye(2)), MultivariateNormal([0, 0, 0], eye(3))
FIRST, SECOND = MultivariateNormal([1, 2], [[2, 1], [1, 3]]), MultivariateNormal([0, "1/2"], [[4, -1], [-1, 1]])


@pytest.fixture(autouse=True)
def forty_digits():
    with mpmath.workdps(40):
        yield


def error(first, second, prior=S.Half):
    rule = first.log_density - second.log_density + (log(prior) - log(1 - prior))
    return prior * first.mass_where_positive(-rule) + (1 - prior) * second.mass_where_positive(rule)


def mass(normal, rule):
    return normal.mass_where_positive(Quadratic.from_expression(S(rule), features(normal.dimension)))


def agrees(expression, reference, digits=30):
    return abs(to_mpf(expression, 130) / reference - 1) < mpmath.mpf(10) ** -digits


def dense(size, source):
    root = sympy.Matrix(size, size, lambda *_: source.randint(-3, 3))
    return sympy.Matrix(size, 1, lambda *_: source.randint(-2, 2)), root * root.T / size + eye(size)


@pytest.mark.parametrize("height", [-2, -794])
def test_the_parabola_of_duda_hart_and_stork(height):
    first, second = MultivariateNormal([3, 6], diag(S.Half, 2)), MultivariateNormal([3, height], diag(2, 2))

    def boundary(u):  # x2 where the densities are equal, at x1 = 3 + u
        return (36 - height**2 + 3 * u * u - 4 * mpmath.log(2)) / (2 * (6 - height))

    def wrong(u):
        root, edge = mpmath.sqrt(2), boundary(u)
        missed = mpmath.npdf(u, 0, 1 / root) * mpmath.ncdf((edge - 6) / root)
        return missed + mpmath.npdf(u, 0, root) * mpmath.ncdf((height - edge) / root)

    assert agrees(error(first, second), mpmath.fsum(wrong(mpmath.mpf(step) / 8) for step in range(-200, 201)) / 16)


def test_breimans_ringnorm_is_a_mixture_of_chi_square_tails():
    wide, narrow = MultivariateNormal([0] * 20, 4 * eye(20)), MultivariateNormal([2 / sqrt(20)] * 20, eye(20))
    squared_radius = mpmath.mpf(8) / 3 * (20 * mpmath.log(2) + mpmath.mpf(2) / 3)  # about the point 4a/3, with |a|² = 4

    def inside(limit, offset):
        weights = (mpmath.exp(-offset / 2) * (offset / 2) ** j / mpmath.factorial(j) for j in range(50))
        return sum(w * mpmath.gammainc(10 + j, 0, limit / 2, regularized=True) for j, w in enumerate(weights))

    reference = (inside(squared_radius / 4, mpmath.mpf(16) / 9) + 1 - inside(squared_radius, mpmath.mpf(4) / 9)) / 2
    assert agrees(error(wide, narrow), reference)


def test_hundreds_of_digits_in_fifty_dimensions():
    """Each pair of squares is exponential, and a sum of exponentials has a tail in partial fractions."""
    weights = [weight for weight in range(-10, 16) if weight]
    variables = features(50)
    rule = sum(w * (variables[2 * k] ** 2 + variables[2 * k + 1] ** 2) for k, w in enumerate(weights)) - 400
    with mpmath.workdps(260):
        reference = sum(
            mpmath.exp(mpmath.mpf(-200) / w) * mpmath.fprod(mpmath.mpf(w) / (w - v) for v in weights if v != w)
            for w in weights
            if w > 0
        )
        assert to_decimal(mass(MultivariateNormal([0] * 50, eye(50)), rule), 200)[0] == mpmath.nstr(
            reference, 200, strip_zeros=False
        )


@settings(max_examples=12)
@given(st.integers(1, 5), st.integers(0, 10**6), st.sampled_from([S.One, sqrt(2)]))
def test_the_error_survives_an_affine_map_and_a_swap(size, seed, stretch):
    source = random.Random(seed)
    pair, prior = [dense(size, source) for _ in range(2)], Rational(source.randint(1, 10), 11)
    offset, linear = dense(size, source)
    linear = linear * diag(stretch, *[Rational(-2, 3)] * (size - 1))
    moved = [MultivariateNormal((linear * m + offset).expand(), (linear * v * linear.T).expand()) for m, v in pair]
    first, second = (MultivariateNormal(*normal) for normal in pair)
    assert agrees(error(moved[1], moved[0], 1 - prior), to_mpf(error(first, second, prior), 130))


def test_a_rule_written_out_has_the_mass_of_the_log_ratio():
    rule = FIRST.log_density - SECOND.log_density
    for normal in (FIRST, SECOND):
        assert mass(normal, rule.expression()) == normal.mass_where_positive(rule)


CLOSED_FORMS = [
    (x1 + 2 * x2 - 3, lambda: mpmath.ncdf(-3 / mpmath.sqrt(5))),
    (4 - (x1 + x2 - 1) ** 2, lambda: mpmath.ncdf(3 / mpmath.sqrt(2)) - mpmath.ncdf(-1 / mpmath.sqrt(2))),
    ((x3 - 1) ** 2 - 9, lambda: mpmath.ncdf(-4) + mpmath.ncdf(-2)),
    (x1**2 + x2**2 - 3, lambda: mpmath.exp(-1.5)),
    (5 - 2 * (x1**2 + x2**2 + x3**2), lambda: mpmath.gammainc(1.5, 0, 1.25, regularized=True)),
    (x1**2 - 4 * x2**2, lambda: 2 * mpmath.atan(0.5) / mpmath.pi),
]


@pytest.mark.parametrize(("rule", "reference"), CLOSED_FORMS)
def test_closed_forms(rule, reference):
    found = mass(SPACE, rule)
    assert not found.has(QuadraticMass)
    assert agrees(found, reference())
    assert agrees(mass(SPACE, -rule), 1 - reference())


@pytest.mark.parametrize(
    ("rule", "chance"),
    [
        (0, 0),
        (1, 1),
        (-((x1 - 1) ** 2), 0),
        (x1**2 + x2**2, 1),
        (-((x1 - 1) ** 2) - 2 * (x2 + x3) ** 2, 0),
        ((x1 - 1) ** 2 + 3 * x2**2 + 1, 1),
        (x1 * x2 + x3, S.Half),
        ((x1 - 1) ** 2 - (x2 + 1) ** 2, S.Half),
    ],
)
def test_exact_chances(rule, chance):
    assert mass(SPACE, rule) == chance


def test_densities_that_only_touch():
    assert error(PLANE, MultivariateNormal([0, 0], diag(4, 9)), Rational(1, 7)) == Rational(1, 7)


def test_a_thin_ellipse_has_its_area_times_the_density():
    tiny = Rational(1, 10**60)
    assert agrees(mass(PLANE, tiny - (x1 - 1) ** 2 - 4 * x2**2), mpmath.mpf(10) ** -60 * mpmath.exp(-0.5) / 4)


def test_equal_covariances_give_phi_of_half_the_distance():
    twonorm = (MultivariateNormal([side * 2 / sqrt(20)] * 20, eye(20)) for side in (1, -1))
    assert error(*twonorm) == phi(S(-2))


@pytest.mark.parametrize(
    "pair",
    [
        (([0, 0], [[2, 1], [1, 1]]), ([a, 1], [[2, 1], [1, 1]])),
        (([0, 0], [[1, a / 4], [a / 4, 1]]), ([1, 1], [[1, a / 4], [a / 4, 1]])),
        (([1, 1, 1], eye(3)), ([1, 1, 1], a * eye(3))),
        (([0, 0], eye(2)), ([1, 0], diag(a, 1))),
    ],
)
def test_a_symbolic_error_agrees_with_the_numeric_one(pair):
    normals = [MultivariateNormal(*normal) for normal in pair]
    relations = [relation for n in normals for need in n.requirements() for relation in need.relations()]
    assumptions = Assumptions.of(relations)
    cases = in_cases(lambda: error(*normals), assumptions)
    formula, _ = merge_cases([(case.result, case.condition) for case in cases], assumptions)
    for value in (S.Half, S.One, S(3)):
        numeric = error(*(normal.mapped(partial(substitute, values={a: value})) for normal in normals))
        assert to_mpf(substitute(formula, {a: value}), 100) == to_mpf(numeric, 100)


def test_other_symbolic_errors_have_no_closed_form():
    with pytest.raises(NoClosedForm):
        error(PLANE, MultivariateNormal([a, 1], diag(2, 3)))


def test_the_constant_may_be_given_later():
    node = pickle.loads(pickle.dumps(mass(PLANE, c - x1**2 - 2 * x2**2)))
    assert substitute(node, {c: S(-1)}) == 0
    at_one, at_two = (mass(PLANE, value - x1**2 - 2 * x2**2) for value in (1, 2))
    assert substitute(node, {c: S.One}) == at_one
    with working_precision(100):
        assert enclose(node, {c: arb(1)}).overlaps(enclose(at_one))
        assert enclose(node, {c: arb(1)}).rad() < 1e-18
        wide = enclose(node, {c: arb(0.5, 1.5)})
        assert wide.contains(0) and wide.contains(enclose(at_two)) and wide < enclose(at_two) + 1e-6


def test_a_mass_near_one_is_less_than_one():
    node = mass(PLANE, 10**9 - x1**2 - 2 * x2**2)
    assert node.evident_sign() == 1
    assert known_sign(node - 1) == -1


def test_digits_are_limited():
    with pytest.raises(LimitError, match="digits"):
        to_decimal(error(FIRST, SECOND), 50_000)


def in_mpmath(normal):
    return mpmath.matrix([to_mpf(entry, 140) for entry in normal.mean]), mpmath.matrix(normal.covariance)


def test_the_likelihood():
    mean, covariance = in_mpmath(FIRST)
    gap = mpmath.matrix([3, -1]) - mean
    reference = mpmath.exp(-(gap.T * covariance**-1 * gap)[0] / 2) / (2 * mpmath.pi * mpmath.sqrt(5))
    assert agrees(FIRST.likelihood((S(3), S(-1))), reference)
    assert agrees(FIRST.log_density.expression((S(3), S(-1))), mpmath.log(reference))


def test_the_distances_follow_the_matrix_formulas():
    (mean1, one), (mean2, two) = in_mpmath(FIRST), in_mpmath(SECOND)
    gap, pair = mean2 - mean1, (FIRST.gaussian, SECOND.gaussian)

    def affinity(t):  # Fukunaga, Introduction to Statistical Pattern Recognition, section 3.4
        blend = (1 - t) * one + t * two
        spread = mpmath.det(blend) / (mpmath.det(one) ** (1 - t) * mpmath.det(two) ** t)
        return -t * (1 - t) * (gap.T * blend**-1 * gap)[0] / 2 - mpmath.log(spread) / 2

    for ours, reference in (
        (log_affinity, affinity(mpmath.mpf(0.25))),
        (log_affinity_slope, mpmath.diff(affinity, 0.25)),
    ):
        assert agrees(ours(*pair, Rational(1, 4)), reference)
        assert agrees(substitute(ours(*pair, s), {s: Rational(1, 4)}), reference)
    assert agrees(kullback_leibler(*pair), mpmath.diff(affinity, 1))


def test_arrays_and_matrices_are_read_exactly():
    numpy = pytest.importorskip("numpy")
    normal = MultivariateNormal(numpy.array([0.1, 2]), numpy.array([[0.5, 0], [0, 2]]))
    assert normal == MultivariateNormal(sympy.Matrix([Rational(1, 10), 2]), diag(S.Half, 2))
    normal.validate()
    assert pickle.loads(pickle.dumps(normal)) == normal


@pytest.mark.parametrize(
    ("mean", "covariance", "cause"),
    [
        (0, [[1]], "mean must be a list"),
        ([[0, 1], [2, 3]], eye(2), "mean must be a list"),
        ([0, 0], [1, 1], "list of rows"),
        ([0, 0], [[1, 0], [1]], "square"),
        ([0, 0], eye(3), "2 by 2"),
        ([0, 0], [[2, 1], [0, 2]], "not symmetric"),
        ([0, 0], [[1, 2], [2, 1]], "not positive definite"),
        ([0, 0], [[1, 1], [1, 1]], "not positive definite"),
        ([0, 0], [[0, 1], [1, 0]], "not positive definite"),
        ([0, 0], -eye(2), "not positive definite"),
        ([0, 0], [[1, sqrt(2)], [sqrt(2), 2]], "not positive definite"),
        ([0, 0], diag(a, -1), "not positive definite"),
    ],
)
def test_bad_parameters(mean, covariance, cause):
    with pytest.raises(InputError, match=cause):
        MultivariateNormal(mean, covariance).validate()


def test_dimensions_are_checked():
    with pytest.raises(LimitError, match="200"):
        MultivariateNormal([0] * 201, [[1]])
    with pytest.raises(InputError, match="3 features"):
        PLANE.likelihood((S.One,) * 3)


def test_a_symbolic_covariance_requires_positive_minors():
    assert [need.value for need in MultivariateNormal([0, 0], [[1, a], [a, 1]]).requirements()] == [1 - a**2, a]
