import pickle
import random
from bisect import bisect
from itertools import pairwise

import mpmath
import pytest
from mpmath import mp, mpf
from sympy import Rational, S, oo

from exactbayes.analysis.roots.isolation import isolated_chart
from exactbayes.analysis.terms import Term, X, combined
from exactbayes.distributions.continuous import Cauchy, Laplace, Logistic, Normal, StudentT
from exactbayes.distributions.positive import Beta, Gamma, LogNormal, Weibull
from exactbayes.errors import CannotTell
from exactbayes.symbolic.build import exp, log, phi, power, sqrt
from exactbayes.symbolic.decimals import to_decimal
from exactbayes.symbolic.rounding import to_mpf

TENTH = Rational(1, 10)


@pytest.fixture(autouse=True)
def _precise():
    with mp.workdps(150):
        yield


def term(weight, *statistics):
    return Term.of(S.Zero, *statistics).times(S(weight))


def normal(weight, mean, variance):
    return Normal(mean, variance=variance).pieces()[0].terms[0].times(S(weight))


def chart(terms, low=-oo, high=oo):
    return isolated_chart(combined(terms), S(low), S(high))


def assert_points(found, expected):
    assert len(found.points) == len(expected)
    for point, value in zip(found.points, expected, strict=True):
        assert abs(to_mpf(point, 200) / value - 1) < 1e-55


TEXTBOOK = [normal(1, 0, 1), normal(-6 * TENTH, 1, 1), normal(-4 * TENTH, -1, 2)]


def textbook(x):
    return mp.npdf(x) - mp.npdf(x, 1) * 6 / 10 - mp.npdf(x, -1, mp.sqrt(2)) * 4 / 10


def test_a_normal_against_a_mixture():
    found = chart(TEXTBOOK)
    assert found.signs == (-1, 1, -1)
    assert not found.working.is_logarithm
    assert_points(found, [mp.findroot(textbook, start) for start in (-1.6, 0.8)])


def test_many_digits_with_and_without_a_pickle():
    root = chart(TEXTBOOK).points[1]
    with mp.workdps(1100):
        expected = mp.nstr(mp.findroot(textbook, 0.82, solver="newton"), 1000, strip_zeros=False)
    assert to_decimal(pickle.loads(pickle.dumps(root)), 1000)[0] == to_decimal(root, 1000)[0] == expected


@pytest.mark.parametrize("centre", [0, Rational(1, 3), 10**9 + TENTH**12])
def test_symmetric_mixtures_cross_at_a_rational(centre):
    found = chart([normal(side, centre + side * step, 1) for side in (1, -1) for step in (1, 2)])
    assert (found.points, found.signs) == ((centre,), (-1, 1))


def test_a_triple_root_at_a_rational():  # 2 sinh 2x - 4 sinh x = 4 sinh x (cosh x - 1)
    found = chart([term(1, (X, 2)), term(-1, (X, -2)), term(-2, (X, 1)), term(2, (X, -1))])
    assert (found.points, found.signs) == ((0,), (-1, 1))


def test_a_touch_at_a_rational_is_no_point():
    assert chart([term(1, (X, 1)), term(1, (X, -1)), term(-2)]).signs == (1,)


def test_any_other_touch_is_a_sliver():  # (e^x - 2)²
    found = chart([term(1, (X, 2)), term(-4, (X, 1)), term(4)])
    assert found.signs == (1, None, 1)
    with mp.workdps(400):
        low, high = (mpf(point.p) / point.q for point in found.points)
        assert low < mp.log(2) < high < low + mpf(10) ** -295


@pytest.mark.parametrize("digits", [10, 30])
def test_close_roots_and_a_near_miss(digits):  # (e^x - 2)² ∓ gap²
    gap = TENTH**digits
    square = [term(1, (X, 2)), term(-4, (X, 1))]
    assert_points(chart([*square, term(4 - gap**2)]), [mp.log(2 + side * mpf(10) ** -digits) for side in (-1, 1)])
    assert chart([*square, term(4 + gap**2)]).signs == (1,)


@pytest.mark.parametrize("place", [4000, 10**100])
def test_a_far_root(place):
    assert_points(chart([term(1, (X, Rational(1, place))), term(-3), term(1, (X**2, -1))]), [place * mp.log(3)])


@pytest.mark.parametrize("shape", [1000, 10**5])
def test_a_root_next_to_an_end(shape):  # x^(1/shape) e^x = 1/2
    found = chart([term(2, (log(X), Rational(1, shape)), (X, 1)), term(-1)], 0)
    assert found.working.is_logarithm
    assert_points(found, [mpf(2) ** -shape])


@pytest.mark.parametrize("digits", [6, 25])
def test_a_spike(digits):
    found = chart([normal(1, 0, 2), normal(-TENTH, 0, 1), normal(-TENTH, 1, TENTH ** (2 * digits))])
    width = mpf(10) ** -digits

    def log_ratio(z):
        x = 1 + z * width
        return mp.log((10 * mp.npdf(x, 0, mp.sqrt(2)) - mp.npdf(x)) * width / mp.npdf(z))

    assert_points(found, [1 + width * mp.findroot(log_ratio, start) for start in (-5, 5)])


def test_nearly_identical_mixtures():
    found = chart([normal(1, 0, 1), normal(2, 3, 2), normal(-1, TENTH**30, 1), normal(-2, 3 + TENTH**30, 2)])

    def mixture(x):
        return mp.npdf(x) + 2 * mp.npdf(x, 3, mp.sqrt(2))

    def difference(x):
        return (mixture(x) - mixture(x - mpf(10) ** -30)) * 10**30

    assert_points(found, [mp.findroot(difference, start) for start in (0.34, 1.24, 2.95)])


def test_leading_terms_that_cancel_at_an_end():  # e^x - 1 - x - x²
    found = chart([term(1, (X, 1)), term(-1), term(-1, (log(X), 1)), term(-1, (log(X), 2))], 0)
    assert found.signs == (-1, 1)
    assert_points(found, [mp.findroot(lambda x: mp.exp(x) - 1 - x - x * x, 1.8)])


@pytest.mark.parametrize(
    ("terms", "low", "function", "starts"),
    [
        ([term(1, (X, -1), (exp(-X), -1)), term(-TENTH)], -oo, lambda x: x + mp.exp(-x) - mp.log(10), [-1.3, 2.2]),
        (
            [term(2, (log(phi(X)), 1)), term(-3, (X**2, -1))],
            -oo,
            lambda x: 2 * mp.ncdf(x) - mp.exp(-x * x) * 3,
            [-2.1, 0.6],
        ),
        (
            [term(1, (log(log(X)), -2)), term(-5, (log(X), -1))],
            exp(S.One),
            lambda x: x - 5 * mp.log(x) ** 2,
            [110],
        ),
        (
            [term(100, (log(X - sqrt(S(2))), 1), (power(X, S.Pi), -1)), term(-TENTH)],
            sqrt(S(2)),
            lambda x: 1000 * (x - mp.sqrt(2)) - mp.exp(x**mp.pi),
            [1.43, 1.77],
        ),
    ],
)
def test_other_statistics(terms, low, function, starts):
    assert_points(chart(terms, low), [mp.findroot(function, start) for start in starts])


def test_a_sum_that_is_zero_in_disguise_is_declined():
    with pytest.raises(CannotTell):
        chart([term(2, (log(1 + X**2), 1)), term(-1, (log(2 + 2 * X**2), 1))])


def student(x, location, scale, df):
    return (1 + ((x - location) / scale) ** 2 / df) ** (-(df + 1) / 2) / (scale * mp.sqrt(df) * mp.beta(df / 2, 0.5))


# Each family with its parameters and its density by the textbook.
FAMILIES = [
    (Normal, "mean variance", lambda x, m, v: mp.npdf(x, m, mp.sqrt(v))),
    (Laplace, "location scale", lambda x, m, s: mp.exp(-abs(x - m) / s) / (2 * s)),
    (Cauchy, "location scale", lambda x, m, s: student(x, m, s, mpf(1))),
    (Logistic, "location scale", lambda x, m, s: mp.sech((x - m) / (2 * s)) ** 2 / (4 * s)),
    (StudentT, "location scale df", student),
    (Gamma, "shape rate", lambda x, k, r: r**k * x ** (k - 1) * mp.exp(-r * x) / mp.gamma(k)),
    (Weibull, "shape scale", lambda x, k, s: k / s * (x / s) ** (k - 1) * mp.exp(-((x / s) ** k))),
    (LogNormal, "mu sigma", lambda x, m, s: mp.npdf(mp.log(x), m, s) / x),
    (Beta, "alpha beta", lambda x, a, b: x ** (a - 1) * (1 - x) ** (b - 1) / mp.beta(a, b)),
]


def check_random_sum(source, families, count, grid=10, spread=50):
    """On each piece, the chart agrees with mpmath at random points and just either side of each root."""
    parts = []
    for index in range(count):
        family, names, density = source.choice(families)
        numbers = [source.randint(1, spread), *(source.randint(1, 50) for _ in names.split()[1:])]
        weight = (-1) ** index * source.randint(1, 9)
        pieces = family(
            **{name: Rational(top, grid) for name, top in zip(names.split(), numbers, strict=True)}
        ).pieces()
        parts += [(piece, weight, density, [mpf(number) / grid for number in numbers]) for piece in pieces]
    for low, high in pairwise(sorted({end for piece, *_ in parts for end in (piece.low, piece.high)})):
        here = [part for part in parts if part[0].low <= low and high <= part[0].high]
        found = chart([each.times(S(weight)) for piece, weight, *_ in here for each in piece.terms], low, high)
        points = [to_mpf(point, 400) for point in found.points]
        samples = [point + side * (abs(point) or 1) * mpf(10) ** -100 for point in points for side in (-1, 1)]
        samples += [mpf(source.uniform(-3, 3 + spread / grid)) for _ in range(20)]
        samples += [side * mpf(10) ** source.uniform(-20, 20) for side in (-1, 1) for _ in range(5)]
        assert points == sorted(points)
        for x in samples:
            if to_mpf(low, 600) < x < to_mpf(high, 600):
                value = sum(weight * density(x, *numbers) for _, weight, density, numbers in here)
                assert found.signs[bisect(points, x)] == mpmath.sign(value)


@pytest.mark.parametrize("seed", range(40))
def test_random_mixtures_of_any_families(seed):
    check_random_sum(random.Random(seed), FAMILIES, 2 + seed % 4)


def test_a_long_mixture_whose_far_components_are_dropped():
    check_random_sum(random.Random(1), FAMILIES[:1], 100, spread=1500)
