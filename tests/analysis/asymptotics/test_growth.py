"""Bounds by the leading term, on t >= start. Expected values come from mpmath, or from the limits of calculus."""

import pytest
from flint import arb
from mpmath import mp
from sympy import Rational, S

from exactbayes.analysis.asymptotics.growth import (
    divergence_sign,
    exponential_variable,
    limit_at_infinity,
    tail_integral,
)
from exactbayes.analysis.asymptotics.scales import LOG, ONE, Monomial, compare_growth, rough_exponential
from exactbayes.analysis.programs import NoBound, Program
from exactbayes.analysis.terms import X
from exactbayes.symbolic.between import Between
from exactbayes.symbolic.build import absolute, atan, erf, exp, log, minimum, phi, power
from exactbayes.symbolic.precision import working_precision

Y = Monomial(S.One)


@pytest.fixture(autouse=True)
def _precise():
    with working_precision(128), mp.workdps(30):
        yield


def growth(formula, start=4, rate=1):
    """The formula at X = e^(rate t)."""
    return Program(formula, X)(exponential_variable(start, arb(1), S(rate)))


def normal(mean):
    return exp(-power(X - mean, 2) / 5000)


@pytest.mark.parametrize(
    ("formula", "oracle"),
    [
        (power(X, Rational(-1, 2)) * log(X), lambda x: mp.log(x) / mp.sqrt(x)),
        (X * exp(-X / 3), lambda x: x * mp.exp(-x / 3)),
        (-phi(-X / 10), lambda x: -mp.ncdf(-x / 10)),
        (atan(X) / (1 + X), lambda x: mp.atan(x) / (1 + x)),
        (erf(X / 100) / absolute(3 - X), lambda x: mp.erf(x / 100) / abs(3 - x)),
        (minimum(1 / X, exp(-X)), lambda x: mp.exp(-x)),
        # Neither normal is proved the larger, since their exponents are known only roughly.
        (normal(0) + normal(1), lambda x: mp.exp(-(x**2) / 5000) + mp.exp(-((x - 1) ** 2) / 5000)),
    ],
)
def test_the_bound_on_a_tail_holds_it(formula, oracle):
    tail = mp.quad(lambda t: oracle(mp.exp(t)), [4, 4.25, 4.5, 5, 6, 8, 16, 64, 256])
    bound = tail_integral(growth(formula))
    assert bound.is_finite()
    assert bound.contains(arb(mp.nstr(tail, 20)))


@pytest.mark.parametrize("formula", [1 / log(X), X / (1 + X), X])
def test_a_tail_that_does_not_fall_exponentially_has_no_bound(formula):
    with pytest.raises(NoBound):
        tail_integral(growth(formula))


@pytest.mark.parametrize(
    ("formula", "expected"), [(1 / log(X), 1), (-X / (1 + X), -1), (power(log(X), -2), 0), (1 / X, 0)]
)
def test_an_integral_diverges_if_its_integrand_is_at_least_c_over_t(formula, expected):
    assert divergence_sign(growth(formula)) == expected


@pytest.mark.parametrize(
    ("formula", "expected"), [(X * log(X), 0), (log(X), -S.Infinity), (exp(1 / X), S.Infinity), (1 + X, None)]
)
def test_limits_at_zero(formula, expected):
    assert limit_at_infinity(growth(formula, start=16, rate=-1)) == expected


def test_a_power_that_is_known_only_within_bounds_may_or_may_not_grow():
    unknown = Between(Rational(-1, 10), Rational(1, 10))
    assert compare_growth(Monomial(unknown), ONE) == 0
    assert not growth(power(X, unknown)).values().is_finite()
    assert growth(power(X, unknown - 1)).values().contains(arb(-4 * 0.9).exp() * 0.999)


def test_a_rough_exponential_cancels_only_itself():
    one, other = (rough_exponential(Y, arb(-2, 1)) for _ in range(2))
    assert (one * LOG) / one == LOG
    assert compare_growth(one, other) == 0
    assert compare_growth(one * Y, ONE) == -1
