"""Closed forms and proved quadrature, against mpmath's quadrature and known values."""

import mpmath
import pytest
from flint import arb
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational, S, Symbol, lambdify, sympify

from exactbayes.analysis.integrals.definite import Integral, integral
from exactbayes.analysis.terms import X
from exactbayes.errors import CannotTell, ExactBayesError
from exactbayes.parsing.numbers import as_expression
from exactbayes.symbolic.enclosure import ball_at, enclose
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.rounding import to_mpf
from exactbayes.symbolic.substitution import substitute


def read(body, low, high):
    return as_expression(body), X, as_expression(low), as_expression(high)


def assert_close(expression, expected, digits=25):
    assert abs(to_mpf(expression, 120) / expected - 1) < mpmath.mpf(10) ** -digits


@pytest.fixture(autouse=True)
def precise_oracle():
    with mpmath.workdps(60):
        yield


@pytest.mark.parametrize(
    ("body", "points"),
    [
        ("3*x**2 - x + 1", (-1, 2)),
        ("x*sqrt(3 - 2*x)", (-2, "3/2")),
        ("1/(2*sqrt(x))", (0, 4)),
        ("2/x**3", (1, "oo")),
        ("1/x", (-3, -1)),
        ("x**3*exp(-2*x)", (1, "oo")),
        ("(1 - exp(-x))**2*exp(-x)", (0, "oo")),
        ("x**4*exp(-(x - 1)**2/3)", ("-oo", 0, 2)),
        ("(x**3 + 1)*exp(-x**2 + x)", (1, 2)),
        ("sqrt(x)*exp(-3*x)", (1, 2)),
        ("x**2*exp(-(x/2)**(3/2))", (0, 5)),
        ("exp(-2/x)/x**3", (0, 1)),
        ("x**2*exp(-x**4)", (-1, 0, 2)),
        ("x**(1/3)*(1 - x)**(3/2)", ("1/4", 1)),
        ("1/sqrt(x*(1 - x))", (0, "1/5")),
        ("sqrt(1 - x**2)", (-1, "1/3")),
        ("x*(1 - x**2)**(1/3)", (0, "1/2")),
        ("(1 + x**2/3)**(-5/2)", ("-oo", 0, 1)),
        ("sqrt(x)/(1 + x)**3", (2, "oo")),
        ("1/(x**2*sqrt(x - 1))", (1, 3)),
        ("x**3/(x**2 + 2*x + 5)**3", (0, "oo")),
        ("1/((1 + x**2)*(4 + x**2))", ("-oo", 0, "oo")),
        ("(x**3 + pi)/(x*(x + 1))", (1, 2)),
        ("1/(x*(x + 1))", (1, "oo")),
        ("exp(-x**2)*erfc(x)**2", (1, 3, "oo")),
        ("atan(2*x)**2/(1 + 4*x**2)", ("-oo", 0, 1)),
        ("(3*x**2 + 1)*sqrt(x**3 + x + 1)", (0, 1)),
        ("x**2*log(x)**2", (0, 2)),
        ("x*log(1 - 2*x)", (-1, "1/2")),
        ("exp(-log(x)**2/2)/x", (0, 1, 3)),
        ("exp(-x)/(1 + exp(-x))**2", (-100, -10, 0, 1)),
        ("exp(-x - exp(-x))", (-5, 0, 10, "oo")),
        ("(x**2 + 1)*sin(3*x - 1)", (-1, 2)),
        ("cos(x)*sqrt(sin(x))", ("1/2", 2)),
    ],
)
def test_closed_forms(body, points):
    arguments = read(body, points[0], points[-1])
    expected = mpmath.quad(
        lambdify(X, sympify(body), "mpmath"), [mpmath.mpmathify(str(point).replace("oo", "inf")) for point in points]
    )
    found = integral(*arguments)
    assert not found.has(Integral)
    assert_close(found, expected)
    assert_close(Integral(*arguments), expected)


@pytest.mark.parametrize(
    ("body", "low", "high", "expected"),
    [
        ("1/(1 + x^4)", "-oo", "oo", lambda: mpmath.pi / mpmath.sqrt(2)),
        ("x^(-999/1000)", 0, 1, lambda: 1000),
        ("log(x) log(1 - x)", 0, 1, lambda: 2 - mpmath.pi**2 / 6),
        ("1/sqrt(2 - x^2)", 0, "sqrt(2)", lambda: mpmath.pi / 2),
        ("exp(-10^12 (x - 10^6)^2)", "-oo", "oo", lambda: mpmath.sqrt(mpmath.pi) / 10**6),
        ("exp(-x^2) + 10^9 exp(-10^18 (x - 4000)^2)", 0, "oo", lambda: 1.5 * mpmath.sqrt(mpmath.pi)),
        ("exp(-x^2)", 10**4, "oo", lambda: mpmath.sqrt(mpmath.pi) * mpmath.erfc(10**4) / 2),
        ("x^1000000 exp(-x)", 0, "oo", lambda: mpmath.factorial(10**6)),
        ("max(0, 1 - |x|)", "-oo", "oo", lambda: 1),
        ("min(exp(-x), 1/3)", 0, "oo", lambda: (mpmath.log(3) + 1) / 3),
        ("exp(-x^2/2) Phi(3x)", "-oo", 0, lambda: mpmath.atan(mpmath.mpf(1) / 3) / mpmath.sqrt(2 * mpmath.pi)),
        ("log(-log(x))", 0, 1, lambda: -mpmath.euler),
        ("log(1 - exp(-x)) exp(-x)", 0, "oo", lambda: -1),
        ("1/sqrt(exp(x) - 1)", 0, "oo", lambda: +mpmath.pi),
        ("sqrt(x^2)", -1, 2, lambda: 2.5),
        ("sin(x)/x", 0, 20, lambda: mpmath.si(20)),
        ("atan(x)/x", 0, 1, lambda: +mpmath.catalan),
        ("(1 - cos(x))/x^2", 0, 1, lambda: mpmath.si(1) + mpmath.cos(1) - 1),
        ("exp(cos(x))", 0, "pi", lambda: mpmath.pi * mpmath.besseli(0, 1)),
        ("log(sin(x))", 0, "pi", lambda: -mpmath.pi * mpmath.log(2)),
        ("|sin(x)|", 0, 4, lambda: 3 + mpmath.cos(4)),
        ("cos(2x) exp(-x^2)", "-oo", "oo", lambda: mpmath.sqrt(mpmath.pi) / mpmath.e),
        ("atan(x)/(1 + x^2)", 0, "oo", lambda: mpmath.pi**2 / 8),
    ],
)
def test_hard_integrands(body, low, high, expected):
    assert_close(Integral(*read(body, low, high)), expected())


@settings(max_examples=8, deadline=None)
@given(st.integers(-4, 4), st.integers(1, 5), st.integers(1, 9))
def test_chernoff_integrand_is_held_tightly(mean, width, tenths):
    body = f"exp(-x**2/2)**({tenths}/10) * (exp(-(x - {mean})**2/{width}) + exp(-(x + 1)**2/4))**(1 - {tenths}/10)"
    node = Integral(*read(body, "-oo", "oo"))
    assert ball_at(node, 200).rel_accuracy_bits() > 180
    with mpmath.workdps(25):
        assert_close(node, mpmath.quad(lambdify(X, sympify(body), "mpmath"), mpmath.linspace(-20, 20, 21)), 18)


@pytest.mark.parametrize(
    ("body", "low", "high", "expected"),
    [("1/x", 0, 1, S.Infinity), ("x^2/(1 + x^2)", 0, "oo", S.Infinity), ("log(x)/x", 0, 1, S.NegativeInfinity)],
)
def test_divergence_at_a_limit(body, low, high, expected):
    assert integral(*read(body, low, high)) is expected


@pytest.mark.parametrize(
    ("body", "low", "high"),
    [("1/(x - 1/3)^2", 0, 1), ("x", "-oo", "oo"), ("1/x", -1, 2), ("sin(x)", 0, "oo"), ("sin(x) cos(x)^2", 0, "oo")],
)
def test_no_digits_for_an_integral_without_a_value(body, low, high):
    with pytest.raises(CannotTell):
        to_mpf(integral(*read(body, low, high)), 53)


def test_no_formula_is_sought_on_request():
    node = integral(*read("x", 0, 2), seek_formula=False)
    assert isinstance(node, Integral)
    assert_close(node, 2)


def test_reversed_limits():
    assert integral(*read("x", 2, 0)) == -2


def test_a_symbolic_integral_gets_digits_once_its_symbols_have_values():
    node = integral(*read("exp(-a x)/(1 + x)", 0, "oo"))
    assert node.free_symbols == {Symbol("a")}
    assert_close(substitute(node, {Symbol("a"): Rational(1, 2)}), mpmath.exp(0.5) * mpmath.e1(0.5))


def test_a_symbol_may_be_a_ball():
    with working_precision(100):
        ball = enclose(Integral(*read("(1 + x^2)^(-a)", "-oo", "oo")), {Symbol("a"): arb(1, 1e-20)})
        assert ball.contains(arb.pi() + arb(0, 4e-20))  # the slope in a is -2 pi log 2
        assert ball.rad() < 1e-17


@pytest.mark.parametrize(
    "text",
    [
        "Integral(cos(x)*sqrt(sin(x)), (x, 0, 5*pi/2))",
        "Integral(x*sqrt(x^2 - 1), (x, -2, 3))",
        "Integral(exp(-x)*sqrt(1000 - x), (x, 0, oo))",
        "Integral(exp(-x^2)*sqrt(cos(x/10)), (x, 0, oo))",
        "Integral(exp(-x)*sqrt(a - x), (x, 0, oo))",
        "Sum(2^(-r)*sqrt(a - r), (r, 0, oo))",
    ],
)
def test_a_root_of_what_dips_below_zero_has_no_total(text):
    with pytest.raises(ExactBayesError):
        to_mpf(substitute(as_expression(text), {Symbol("a"): S(1000)}), 60)


def test_a_root_of_what_stays_positive_far_out_has_digits():
    with mpmath.workdps(30):
        expected = mpmath.quad(lambda x: mpmath.exp(-x) * mpmath.sqrt(x**3 + 2 + mpmath.cos(x)), range(0, 101, 5))
        assert (
            abs(to_mpf(as_expression("Integral(exp(-x)*sqrt(x^3 + 2 + cos(x)), (x, 0, 100))"), 80) - expected) < 1e-20
        )


def test_a_root_need_be_real_only_where_it_is_taken():
    with mpmath.workdps(30):
        total = mpmath.fsum(mpmath.sqrt(k * (k - 1)) / 2**k for k in range(120))
        assert abs(to_mpf(as_expression("Sum(sqrt(k*(k - 1))/2^k, (k, 0, oo))"), 80) - total) < 1e-20
        area = mpmath.quad(lambda x: mpmath.sqrt(mpmath.digamma(x)), [2, 3])
        assert abs(to_mpf(as_expression("Integral(sqrt(digamma(x)), (x, 2, 3))"), 80) - area) < 1e-20


def test_a_root_of_what_stays_positive_keeps_its_closed_form():
    assert 3 * as_expression("Integral(cos(x)*sqrt(sin(x)), (x, 0, pi/2))") == 2
