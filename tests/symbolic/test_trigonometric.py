"""The sine and the cosine in parameters, densities, rules and claims. Expected values are mpmath's."""

from itertools import pairwise

import mpmath
import pytest
import sympy
from mpmath import cos, exp, mpf, pi, sin
from sympy import Rational, S

import exactbayes as eb
from exactbayes.parsing.numbers import as_expression
from exactbayes.symbolic.nodes import has_closed_form
from exactbayes.symbolic.printing.forms import to_latex, to_text

SINE = "Density(sin(x)/2, low=0, high=pi)"
RAISED_COSINE = "Density((1 + cos(x))/(2pi), low=-pi, high=pi)"


@pytest.fixture(autouse=True)
def _many_digits():
    with mpmath.workdps(30):
        yield


def assert_close(value, expected):
    assert abs(mpf(value.decimal(25)) - expected) < 1e-21


def with_crossings(function, low, high):
    """The ends, and the points between them where the function changes sign on a fine grid."""
    grid = [low + (high - low) * (step + mpf("0.37")) / 200 for step in range(200)]
    brackets = [pair for pair in pairwise(grid) if function(pair[0]) * function(pair[1]) < 0]
    return [low, *(mpmath.findroot(function, pair, solver="anderson") for pair in brackets), high]


@pytest.mark.parametrize("name", ["sin", "cos"])
def test_multiples_of_pi(name):
    for twelfths in range(-30, 31):
        value = as_expression(f"{name}({twelfths}*pi/12)")
        if twelfths % 2 == 0 or twelfths % 3 == 0:
            assert value == getattr(sympy, name)(Rational(twelfths, 12) * S.Pi)
        assert_close(eb.Value(value), getattr(mpmath, name)(twelfths * pi / 12))


@pytest.mark.parametrize(
    ("typed", "text", "latex"),
    [
        ("sin(pi - t)", "sin(t)", r"\sin(t)"),
        ("cos(t + pi/2)", "-sin(t)", r"-\sin(t)"),
        ("cos(-t + 7pi)", "-cos(t)", r"-\cos(t)"),
        (r"\sin t", "sin(t)", r"\sin(t)"),
        (r"\cos^2 t", "cos(t)^2", r"\cos(t)^2"),
        ("sin(atan(3/4))", "3/5", r"\frac{3}{5}"),
        ("cos(2 atan(-3/4))", "7/25", r"\frac{7}{25}"),
    ],
)
def test_reading_and_printing(typed, text, latex):
    assert (to_text(as_expression(typed)), to_latex(as_expression(typed))) == (text, latex)


def test_there_is_no_value_at_infinity():
    with pytest.raises(eb.InputError, match="no value at oo"):
        as_expression("sin(oo)")


@pytest.mark.parametrize("mean", ["sin(1)", r"\sin 1", sympy.sin(1)])
def test_in_a_parameter(mean):
    error = eb.bayes_error(eb.Problem(likelihoods=[eb.Normal(mean, 1), "N(0, 1)"]))
    assert_close(error, mpmath.ncdf(-sin(1) / 2))


@pytest.mark.parametrize(
    ("first", "second", "densities", "overlap"),
    [
        (SINE, "Density(2(pi - x)/pi^2, low=0, high=pi)", lambda x: (sin(x) / 2, 2 * (pi - x) / pi**2), (0, 1)),
        (SINE, "Uniform(0, pi)", lambda x: (sin(x) / 2, 1 / pi), (0, 1)),
        (SINE, "Density(2sin(x)^2/pi, low=0, high=pi)", lambda x: (sin(x) / 2, 2 * sin(x) ** 2 / pi), (0, 1)),
        (SINE, "Density(x*sin(x)/pi, low=0, high=pi)", lambda x: (sin(x) / 2, x * sin(x) / pi), (0, 1)),
        (RAISED_COSINE, "N(0, 1)", lambda x: ((1 + cos(x)) / (2 * pi), mpmath.npdf(x)), (-1, 1)),
        (RAISED_COSINE, "Uniform(-pi, pi)", lambda x: ((1 + cos(x)) / (2 * pi), 1 / (2 * pi)), (-1, 1)),
        ("Density(cos(x)/2, low=-pi/2, high=pi/2)", "N(1, 1)", lambda x: (cos(x) / 2, mpmath.npdf(x, 1)), (-0.5, 0.5)),
        ("Density(cos(x)/2, low=-pi/2, high=pi/2)", SINE, lambda x: (cos(x) / 2, sin(x) / 2), (0, 0.5)),
        (  # it touches zero inside its support
            "Density((1 + cos(x))/(2pi), low=0, high=2pi)",
            "Uniform(0, 7)",
            lambda x: ((1 + cos(x)) / (2 * pi), 1 / mpf(7)),
            (0, 2),
        ),
        (  # beyond 12π, less than 1e-32 of the second is left
            "Density(2/5*exp(-x)*(2 + sin(x)), low=0)",
            "Exponential(rate=2)",
            lambda x: (2 * exp(-x) * (2 + sin(x)) / 5, 2 * exp(-2 * x)),
            (0, 12),
        ),
    ],
)
def test_the_error_between_densities(first, second, densities, overlap):
    low, high = (pi * multiple for multiple in overlap)
    points = with_crossings(lambda x: densities(x)[0] - densities(x)[1], low, high)
    expected = mpmath.quad(lambda x: min(densities(x)), points) / 2
    assert_close(eb.bayes_error(eb.Problem(likelihoods=[first, second])), expected)


def test_a_density_that_turns_negative_is_refused():
    with pytest.raises(eb.InputError, match=r"negative for pi < x < 3\*pi/2"):
        eb.Problem(likelihoods=["Density(sin(x), low=0, high=3pi/2)", SINE])


@pytest.mark.parametrize(
    ("body", "function", "low", "high"),
    [
        ("sin(x)^5 cos(2x)", lambda x: sin(x) ** 5 * cos(2 * x), 0, 2),
        ("x^3 cos(pi*(x - 1/3))", lambda x: x**3 * cos(pi * (x - mpf(1) / 3)), -1, 2),
        ("(x + 1) exp(1 - 2x) sin(3x + 1)^2", lambda x: (x + 1) * exp(1 - 2 * x) * sin(3 * x + 1) ** 2, 0, "oo"),
    ],
)
def test_integrals_in_closed_form(body, function, low, high):
    value = as_expression(f"Integral({body}, (x, {low}, {high}))")
    assert has_closed_form(value) and "Integral" not in to_text(value)
    assert_close(eb.Value(value), mpmath.quad(function, mpmath.linspace(low, 32 if high == "oo" else high, 17)))


def test_a_rule_on_a_bounded_range():
    problem = eb.Problem(likelihoods=["Uniform(0, 3)", "Uniform(1, 7)"], rule=["sin(x) > 1/2: w1", "else: w2"])
    # w1 is decided from π/6 to 5π/6, and from 13π/6 on.
    expected = (1 - (2 * pi / 3) / 3) / 2 + ((5 * pi / 6 - 1) + (7 - 13 * pi / 6)) / 6 / 2
    assert_close(eb.risk(problem).risk, expected)


def test_a_rule_on_counts():
    problem = eb.Problem(likelihoods=["Binomial(9, 1/2)"] * 2, priors=[1, 0], rule=["sin(x) > 1/2: w2", "else: w1"])
    assert_close(eb.risk(problem).risk, sum(mpmath.binomial(9, k) for k in range(10) if sin(k) > 0.5) / 2**9)


@pytest.mark.parametrize("likelihoods", [["N(0, 1)", "N(1, 1)"], ["Poisson(1)", "Poisson(3)"]])
def test_a_rule_with_endless_regions_is_refused(likelihoods):
    with pytest.raises(eb.CannotTell):
        eb.risk(eb.Problem(likelihoods=likelihoods, rule=["sin(x) > 1/2: w1", "else: w2"])).risk.decimal(5)


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("sin(t)^2 + cos(t)^2 = 1", "proved"),
        ("sin(2t) = 2 sin(t) cos(t)", "proved"),
        (r"\cos^2(t/2) = (1 + \cos t)/2", "proved"),
        ("sin(t + u) = sin(t) cos(u) + cos(t) sin(u)", "proved"),
        ("sin(2) = 2 sin(1) cos(1)", "proved"),
        ("sin(t) <= 1", "proved"),
        ("sin(t)^2 - cos(t)^2 = 1", "refuted"),
        ("sin(2t) = 2 sin(t)", "refuted"),
        ("sin(pi*t) = 0", "refuted"),
        ("sqrt(1 - sin(t)^2) = cos(t)", "refuted"),
        ("sin(t) + cos(t) < 1.41", "refuted"),
        ("Integral(sin(x), (x, 0, oo)) = 1", "undecided"),
    ],
)
def test_claims(claim, verdict):
    (checked,) = eb.check(eb.Problem(likelihoods=["N(t, 1)", "N(u, 1)"]), claim)
    assert str(checked.verdict) == verdict


def test_a_bound_that_is_attained_is_not_proved_strict():
    (checked,) = eb.check(eb.Problem(likelihoods=["N(t, 1)", "N(0, 1)"]), "sin(t) < 1")
    assert str(checked.verdict) in ("refuted", "undecided")


def test_a_derivation_says_where_the_sine_falls():
    text = " ".join(str(eb.derive(eb.Problem(likelihoods=[SINE, "Uniform(0, pi)"]))).split())
    assert text.count("ln(sin(x)) rises as x rises") == text.count("ln(sin(x)) falls as x rises") == 1


@pytest.mark.parametrize("zero", ["sin(pi/5) - cos(3*pi/10)", "tan(pi)", "tan(3*pi/4) + 1", "tan(-7*pi/3) + sqrt(3)"])
def test_one_number_has_one_form(zero):
    assert as_expression(zero) == 0
