"""The incomplete functions against mpmath: each ball must hold the truth and be tight."""

import mpmath
import pytest
from flint import arb
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational, S, Symbol

from exactbayes.errors import InputError, LimitError
from exactbayes.parsing.numbers import as_expression
from exactbayes.special.incomplete import beta_below, gamma_above, gamma_below
from exactbayes.symbolic.build import exp, sqrt
from exactbayes.symbolic.decimals import to_decimal
from exactbayes.symbolic.enclosure import ball_at, enclose
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.printing.forms import to_text
from exactbayes.symbolic.substitution import substitute

shapes = st.one_of(
    st.builds(Rational, st.integers(1, 14), st.sampled_from([1, 2])),
    st.builds(Rational, st.integers(1, 3000), st.sampled_from([1, 2, 7])),
)
fractions = st.integers(1, 999).map(lambda k: Rational(k, 1000))
ROOT = sqrt(Rational(1, 2))


@pytest.fixture(autouse=True)
def _precise_mpmath():
    with mpmath.workdps(90):
        yield


def real(number):
    return mpmath.mpf(number.p) / number.q


def assert_encloses(expression, truth, bits=160, loss=40):
    ball = ball_at(expression, bits)
    assert ball.rel_accuracy_bits() > bits - loss
    with working_precision(bits + 200):
        assert ball.overlaps(arb(tuple(map(int, truth.man_exp))) * arb(1, arb(2) ** -(bits + 60)))


def beta_series(a, b, x):
    """DLMF 8.17.8, whose terms are positive."""
    series = mpmath.hyper([a + b, 1], [a + 1], x, maxterms=10**6) if x < 0.7 else None
    if series is None:
        return mpmath.betainc(a, b, 0, x, regularized=True)
    return x**a * (1 - x) ** b / (a * mpmath.beta(a, b)) * series


@given(shapes, shapes, fractions, st.booleans())
def test_beta(a, b, x, irrational):
    point = real(x) * (mpmath.sqrt(0.5) if irrational else 1)
    assert_encloses(beta_below(a, b, x * ROOT if irrational else x), beta_series(real(a), real(b), point))


@given(shapes, fractions, st.booleans())
def test_gamma(a, fraction, irrational):
    x = 3 * a * fraction
    point = real(x) * (mpmath.sqrt(0.5) if irrational else 1)
    x *= ROOT if irrational else 1
    assert_encloses(gamma_below(a, x), mpmath.gammainc(real(a), 0, point, regularized=True), loss=80)
    assert_encloses(gamma_above(a, x), mpmath.gammainc(real(a), point, mpmath.inf, regularized=True))


def tail_by_quadrature(log_density, start, sigma):
    with mpmath.workdps(70):
        return mpmath.quad(
            lambda z: sigma * mpmath.exp(log_density(start + sigma * z)), [0, 3, 8, 16], method="gauss-legendre"
        )


@pytest.mark.parametrize("size", [10**5, 10**12, 10**18])
@pytest.mark.parametrize("sigmas", [-1, 0, 2, 6])
def test_huge_shapes_near_the_mean(size, sigmas):
    sigma, shape = int(size**0.5), size + Rational(1, 3)
    x, a = S(size + sigmas * sigma), real(shape)
    log_gamma = mpmath.loggamma(a)
    truth = tail_by_quadrature(lambda t: (a - 1) * mpmath.log(t) - t - log_gamma, real(x), sigma)
    assert to_decimal(gamma_above(shape, x), 30)[0] == to_decimal(Rational(mpmath.nstr(truth, 50)), 30)[0]
    log_beta = mpmath.log(mpmath.beta(a, 3 * size))
    truth = tail_by_quadrature(
        lambda t: (a - 1) * mpmath.log(t) + (3 * size - 1) * mpmath.log(1 - t) - log_beta,
        real(x / size / 4),
        mpmath.mpf(1) / sigma / 4,
    )
    above = beta_below(S(3 * size), shape, 1 - x / size / 4)
    assert to_decimal(above, 30)[0] == to_decimal(Rational(mpmath.nstr(truth, 50)), 30)[0]


@pytest.mark.parametrize("t", [1, 2, 3, 12])
def test_student_with_a_huge_df_is_normal(t):
    tails = beta_below(S(10**18) / 2, S.Half, Rational(10**18, 10**18 + t * t))
    assert mpmath.almosteq(mpmath.mpf(to_decimal(tails, 300)[0]), 2 * mpmath.ncdf(-t), 1e-13, 0)


def test_many_digits():
    with mpmath.workprec(5200):
        truth = mpmath.gammainc(mpmath.mpf(601) / 2, 0, 250, regularized=True)
        assert_encloses(gamma_below(Rational(601, 2), S(250)), truth, 5000)


def test_far_tails_keep_their_digits():
    tiny = exp(S(-(10**9)))
    assert_encloses(gamma_below(S(3), tiny), mpmath.exp(-3 * 10**9) / 6)
    assert_encloses(beta_below(S.One, S(5), tiny), 5 * mpmath.exp(-(10**9)))
    assert to_decimal(beta_below(Rational(5, 2), S(300), 1 - tiny), 3) == ("1.00", False)
    assert to_decimal(gamma_below(Rational(5, 2), S(10**15)), 3) == ("1.00", False)


def test_a_wide_argument():
    x = Symbol("x")
    with working_precision(64):
        ball = enclose(gamma_below(Rational(2001, 2), x), {x: arb(1000, 10)})
    assert all(ball.contains(float(mpmath.gammainc(1000.5, 0, t, regularized=True))) for t in (991, 1009))
    assert ball.rad() < 0.13


@pytest.mark.parametrize(("a", "b"), [(S.Half, S.Half), (S(2), S(3)), (S.One, Rational(7, 3)), (Rational(7, 3), S(9))])
def test_formulas_read_back(a, b):
    x, point = Symbol("x"), Rational(3, 10)
    for formula, truth in (
        (beta_below(a, b, x), mpmath.betainc(real(a), real(b), 0, real(point), regularized=True)),
        (gamma_below(a, x), mpmath.gammainc(real(a), 0, real(point), regularized=True)),
        (gamma_above(b, x), mpmath.gammainc(real(b), real(point), regularized=True)),
    ):
        assert_encloses(substitute(as_expression(to_text(formula)), {x: point}), truth)


def test_refusals():
    with pytest.raises(InputError, match="must be positive"):
        gamma_below(S.Zero, S.One)
    with pytest.raises(InputError, match="no value at 2"):
        beta_below(S(2), S(2), S(2))
    with pytest.raises(LimitError, match="fewer"):
        to_decimal(gamma_below(S(10**12), 10**12 + ROOT), 100_000)
