"""A compiled function, in each arithmetic, against mpmath."""

import mpmath
import pytest
from flint import acb, arb, arb_series
from sympy import lambdify, sympify

from exactbayes.analysis.arithmetics import Samples, Scaled, Slope, TaylorSeries
from exactbayes.analysis.programs import NoBound, Program
from exactbayes.analysis.terms import X
from exactbayes.parsing.numbers import as_expression
from exactbayes.symbolic.functions.base import Function
from exactbayes.symbolic.precision import working_precision

ANALYTIC = ["x**3 - 2/x", "exp(-x**2)*log(1 + x)", "x**x", "erf(x)*atan(x)", "loggamma(x + 3)", "sqrt(1 + exp(x))"]


@pytest.fixture(autouse=True)
def precise():
    with mpmath.workdps(40), working_precision(80, 6):
        yield


def both(text):
    return Program(as_expression(text), X), lambdify(X, sympify(text), "mpmath")


def holds(ball, truth):
    truth = mpmath.mpc(truth)
    return acb(ball).overlaps(acb(arb(str(truth.real), 1e-30), arb(str(truth.imag), 1e-30)))


@pytest.mark.parametrize("text", [*ANALYTIC, "Abs(x - 2)", "Min(x, 1/x, 3/4)", "Max(x, 2)"])
def test_samples_and_real_bounds_hold_the_values(text):
    program, function = both(text)
    points = [0.5, 1.25, 2.5]
    samples = program(Scaled(Samples(list(map(arb, points))))).plain()
    bounds = program(Scaled(Slope.of_variable(arb(1.5), arb(0, 1)))).plain().values()
    for point, ball in zip(points, samples.balls, strict=True):
        assert ball.rad() < 1e-20
        assert holds(ball, function(mpmath.mpf(point)))
        assert holds(bounds, function(mpmath.mpf(point)))


@pytest.mark.parametrize("text", ANALYTIC)
def test_complex_bounds_and_series(text):
    program, function = both(text)
    radius = arb(0, 0.25)
    bounds = program(Scaled(Slope.of_variable(arb(1.5), acb(radius, radius)))).plain().values()
    assert all(holds(bounds, function(mpmath.mpc(x, y))) for x in (1.25, 1.75) for y in (-0.25, 0.25))
    series = program(Scaled(TaylorSeries(arb_series([1.5, 1], prec=6)))).plain().series
    assert all(holds(series[k], truth) for k, truth in enumerate(mpmath.taylor(function, 1.5, 5)))


@pytest.mark.parametrize("text", ["abs(x)", "1/x", "sqrt(x)", "atan(8 x)", "gamma(x)", "floor(x)"])
def test_no_complex_bound_where_the_function_is_not_analytic(text):
    radius = arb(0, 0.25)
    with pytest.raises(NoBound):
        Program(as_expression(text), X)(Scaled(Slope.of_variable(arb(0), acb(radius, radius)))).plain().values()


class Silent(Function):
    """A function that states no rule."""

    def apply(self, *balls):
        return balls[0].sinh()


def test_a_rule_that_is_not_stated_is_not_assumed():
    program, radius = Program(Silent(X), X), arb(0, 0.25)
    assert holds(program(Scaled(Samples([arb(1)]))).plain().centre, mpmath.sinh(1))
    for variable in (Slope.of_variable(arb(1), acb(radius, radius)), TaylorSeries(arb_series([1, 1], prec=6))):
        with pytest.raises(NoBound):
            program(Scaled(variable))
