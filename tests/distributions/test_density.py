"""The user's own densities, against their textbook distribution functions."""

import mpmath
import pytest
from sympy import Rational, S, Symbol

from exactbayes import ExactBayesError, Problem, posterior
from exactbayes.analysis.integrals.definite import Integral
from exactbayes.analysis.terms import X
from exactbayes.distributions.density import Density
from exactbayes.errors import InputError
from exactbayes.symbolic.build import log
from exactbayes.symbolic.cases.assumptions import Assumptions, assuming
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.rounding import to_double
from exactbayes.symbolic.substitution import substitute

POINT = Rational(3, 4)

TEXTBOOK = [
    (("2x", 0, 1), lambda t: t**2),
    (("2(x + 1)/3", 0, 1), lambda t: (t**2 + 2 * t) / 3),
    (("1 - |x|", -1, 1), lambda t: 1 - (1 - t) ** 2 / 2),
    (("max(0, 1 - |x|)",), lambda t: 1 - (1 - t) ** 2 / 2),
    (("min(x, 2 - x)", 0, 2), lambda t: t**2 / 2),
    (("3/4 (1 - x^2)", -1, 1), lambda t: 0.5 + 0.75 * t - t**3 / 4),
    (("3/2 x^2", -1, 1), lambda t: (t**3 + 1) / 2),
    (("exp(-|x|)/2",), lambda t: 1 - mpmath.exp(-t) / 2),
    (("x exp(-x)", 0), lambda t: 1 - (1 + t) * mpmath.exp(-t)),
    (("2(exp(-x) - exp(-2x))", 0), lambda t: (1 - mpmath.exp(-t)) ** 2),
    (("1/(pi (1 + x^2))",), lambda t: 0.5 + mpmath.atan(t) / mpmath.pi),
    (("1/(2 x^3)", "1/2"), lambda t: 1 - 1 / (4 * t**2)),
    (("-log(x)", 0, 1), lambda t: t - t * mpmath.log(t)),
    (("1/(2 sqrt(x))", 0, 1), mpmath.sqrt),
    (("1/(pi sqrt(x(1 - x)))", 0, 1), lambda t: 2 * mpmath.asin(mpmath.sqrt(t)) / mpmath.pi),
    (("2/pi sqrt(1 - x^2)", -1, 1), lambda t: 0.5 + (t * mpmath.sqrt(1 - t * t) + mpmath.asin(t)) / mpmath.pi),
    (("exp(-x - exp(-x))",), lambda t: mpmath.exp(-mpmath.exp(-t))),
    (("exp(-x)/(1 + exp(-x))^2",), lambda t: 1 / (1 + mpmath.exp(-t))),
    (("exp(-(x - 1)^2/2)/sqrt(2 pi)",), lambda t: mpmath.ncdf(t - 1)),
    (("exp(-log(x)^2/2)/(x sqrt(2 pi))", 0), lambda t: mpmath.ncdf(mpmath.log(t))),
    (("3/4 sqrt(x/2) exp(-(x/2)^(3/2))", 0), lambda t: 1 - mpmath.exp(-((t / 2) ** 1.5))),
    (("exp(-1/x)/x^2", 0), lambda t: mpmath.exp(-1 / t)),
    (("2 exp(-x^2/2) Phi(x)/sqrt(2 pi)",), lambda t: mpmath.ncdf(t) ** 2),
    (("exp(-x^2/2) (1 + erf(x/sqrt(2)))/sqrt(2 pi)",), lambda t: mpmath.ncdf(t) ** 2),
]


@pytest.mark.parametrize(("arguments", "cdf"), TEXTBOOK, ids=[row[0][0] for row in TEXTBOOK])
def test_textbook_densities(arguments, cdf):
    density = Density(*arguments)
    density.validate()
    point = mpmath.mpf(0.75)
    assert to_double(density.below(POINT)) == pytest.approx(cdf(point), rel=1e-13)
    assert to_double(density.above(POINT)) == pytest.approx(1 - cdf(point), rel=1e-13)
    (piece,) = (piece for piece in density.pieces() if to_double(piece.low) < point < to_double(piece.high))
    from_terms = sum(to_double(substitute(term.expression, {X: POINT})) for term in piece.terms)
    assert [from_terms, to_double(density.density(POINT))] == pytest.approx([mpmath.diff(cdf, point)] * 2, rel=1e-12)
    assert not density.symbols


def test_pieces_use_the_statistics_of_the_named_families():
    shapes = [
        (piece.low, piece.high, *(term.shape for term in piece.terms)) for piece in Density("max(0, 1 - |x|)").pieces()
    ]
    assert shapes == [(-1, 0, {log(X + 1): 1}), (0, 1, {log(1 - X): 1})]
    assert Density("x exp(-x^2/2)", 0).pieces()[0].terms[0].shape == {log(X): 1, X**2: -S.Half}


def test_a_total_that_is_nearly_one_divides_the_formula():
    density = Density("(1 + 10^-60) 2 exp(-x^2/2) Phi(sqrt(3) x)/sqrt(2 pi)")
    assert density.pieces()[0].terms[0].weight.has(Integral)
    assert abs(to_double(density.below(S.Zero) - Rational(1, 6) + Rational(1, 10**70)) * 1e70 - 1) < 1e-10


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [(("1/(2 sqrt(x))", 0, 1), S.Infinity), (("-log(x)", 0, 1), S.Infinity), (("-4x log(x)", 0, 1), 0)],
)
def test_the_density_at_a_singular_end_is_its_limit(arguments, expected):
    assert Density(*arguments).likelihood(S.Zero) == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("x", 0, 1), "integrates to 1/2"),
        (("4x - 1", 0, 1), "negative for 0 < x < 1/4"),
        (("2x",), "negative for -oo < x < 0"),
        (("exp(-x) - x", 0, 1), "negative for 0.5671432904"),
        (("max(0, exp(-x) - x)", 0, 1), "integrates to"),
        (("exp(-x)/(1 + x)", 0), "integrates to 0.5963473623"),  # Gompertz's constant
        (("1/x", 0, 1), "diverges"),
        (("1/x^2", -1, 1), "diverges"),
        (("exp(-x)",), "diverges"),
        (("sqrt(x)", -1, 1), "no real value for -1 < x < 0"),
        (("0", 0, 1), "integrates to 0"),
        (("1", 1, 0), "greater than low"),
        (("1", 0, "x"), "must not depend on x"),
        (("floor(x)", 1, 2), "abs, min and max"),
        (("1 + a (6x^2 - 6x + 1)", 0, 1), "if .*a.* is negative"),
        (("a x", 0, 1), "integrates to a/2"),
        (("x^k exp(-x)", 0), "integrates to"),
    ],
)
def test_faults_are_named(arguments, message):
    with pytest.raises(InputError, match=message):
        density = Density(*arguments)
        with assuming(its_own_assumptions(density)):
            density.validate()


def its_own_assumptions(density):
    return Assumptions.of(relation for requirement in density.requirements() for relation in requirement.relations())


@pytest.mark.parametrize(
    ("arguments", "cdf"),
    [
        (("2x/a^2", 0, "a"), lambda t, a: (t / a) ** 2),
        (("a x^(a - 1)", 0, 1), lambda t, a: t**a),
        (("a exp(-a x)", 0), lambda t, a: 1 - mpmath.exp(-a * t)),
        (("x exp(-x/a)/a^2", 0), lambda t, a: 1 - (1 + t / a) * mpmath.exp(-t / a)),
        (("exp(-|x|/a)/(2a)",), lambda t, a: 1 - mpmath.exp(-t / a) / 2),
        (("a/(1 + x)^(a + 1)", 0), lambda t, a: 1 - (1 + t) ** -a),
        (("a x^(a - 1) exp(-x^a)", 0), lambda t, a: 1 - mpmath.exp(-(t**a))),
        (("x^(a - 1) exp(-x)/gamma(a)", 0), lambda t, a: mpmath.gammainc(a, 0, t, regularized=True)),
        (("a (a + 1) x^(a - 1) (1 - x)", 0, 1), lambda t, a: (a + 1) * t**a - a * t ** (a + 1)),
        (("3(a^2 - x^2)/(4a^3)", "-a", "a"), lambda t, a: 0.5 + 0.75 * t / a - (t / a) ** 3 / 4),
        (("exp(-(x - a)^2/2)/sqrt(2 pi)",), lambda t, a: mpmath.ncdf(t - a)),
    ],
)
def test_symbolic_parameters(arguments, cdf):
    density, a = Density(*arguments), Symbol("a")
    assert density.symbols == {a}
    inside = [Relation(POINT, "<", density.high)] if density.high == a else []
    with assuming(its_own_assumptions(density).given(inside)):
        density.validate()
        below = density.below(POINT)
    assert not below.has(Integral)
    assert to_double(substitute(below, {a: Rational(5, 2)})) == pytest.approx(cdf(0.75, 2.5), rel=1e-13)


def test_the_shapes_of_a_beta_formula_are_assumed_positive():
    density = Density("x^(a-1)*(1-x)^(b-1)*gamma(a+b)/(gamma(a)*gamma(b))", 0, 1)
    assert {"a", "b"} <= {requirement.name for requirement in density.requirements()}


@pytest.mark.parametrize("formula", ["1 + sin(2 pi t)/2", "cos(55440 pi t)^2", "1 + max(0, t - 1000)"])
def test_a_total_that_is_one_only_at_simple_points_is_refused(formula):
    with pytest.raises(ExactBayesError, match="integrates to"):
        Problem(likelihoods=[Density(formula, 0, 1), "Uniform(0, 2)"])


def test_a_total_with_a_kink_in_a_symbol_is_tried_on_both_sides():
    secant = Problem(likelihoods=["Density(2/(pi*abs(b)*(exp(x/b) + exp(-x/b))))", "N(0, 1)"])
    assert float(posterior(secant.given(b=-2), 0).likelihoods[0]) == pytest.approx(float(1 / (2 * mpmath.pi)))
