import mpmath
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Add, Integer, Mul, Pow, Rational, S, Symbol, pi, symbols

from exactbayes.analysis.integrals.definite import Integral
from exactbayes.analysis.roots.isolated import Root
from exactbayes.analysis.sums.summation import Sum
from exactbayes.parsing.numbers import as_expression
from exactbayes.special.incomplete import BetaBelow, GammaAbove, GammaBelow
from exactbayes.special.tails import BinomialTail
from exactbayes.symbolic import build
from exactbayes.symbolic.conditions import Cases, Relation
from exactbayes.symbolic.printing.forms import conditions_text, decimal_latex, to_latex, to_portable, to_text
from exactbayes.symbolic.substitution import substitute
from exactbayes.symbolic.value import Value

a, d, n, p, r, x, mu, mu1, mu2, sigma, theta, rate = symbols("a d n p r x mu mu1 mu2 sigma theta lambda")
MASS = build.choose(n, r) * build.power(theta, r) * build.power(1 - theta, n - r)
CASES = Cases.of([(p, (Relation(0, "<", p), Relation(p, "<=", a), Relation(a, "!=", d))), (1 - p, ())])


@pytest.mark.parametrize(
    ("expression", "text", "latex"),
    [
        (build.phi(-d / 2), "Phi(-d/2)", r"\Phi\left(-\frac{d}{2}\right)"),
        (1 - p, "1 - p", "1 - p"),
        (mu2 - mu1, "mu2 - mu1", r"\mu_2 - \mu_1"),
        (x**2 - 2 * a * x + 1, "x^2 - 2*a*x + 1", "x^2 - 2 a x + 1"),
        (MASS, "binomial(n, r)*theta^r*(1 - theta)^(n - r)", r"\binom{n}{r} \theta^r (1 - \theta)^{n - r}"),
        (
            build.exp(-((x - mu) ** 2) / (2 * sigma**2)) / (build.sqrt(2 * pi) * sigma),
            "exp(-(x - mu)^2/(2*sigma^2))/(sqrt(2*pi)*sigma)",
            r"\frac{1}{\sqrt{2 \pi}\,\sigma} \exp\left(-\frac{(x - \mu)^2}{2 \sigma^2}\right)",
        ),
        (rate * build.exp(-rate * x), "lambda*exp(-lambda*x)", r"\lambda\,e^{-\lambda x}"),
        (build.log(p / (1 - p)) / 2, "ln(p/(1 - p))/2", r"\frac{1}{2} \ln \frac{p}{1 - p}"),
        (build.sqrt(S(2)) * build.sqrt(-build.log(a)), "sqrt(-2*ln(a))", r"\sqrt{-2 \ln a}"),
        (build.log(x) ** 2, "ln(x)^2", r"(\ln x)^2"),
        (build.absolute(d) / build.gamma(r + 1), "|d|/r!", r"\frac{\left|d\right|}{r!}"),
        (Symbol("θ₁") + Symbol("pi12"), "pi12 + θ₁", r"\pi_{12} + \theta_1"),
        (Sum(r**2, r, S.Zero, n), "Sum(r^2, (r, 0, n))", r"\sum_{r = 0}^n r^2"),
        (Integral(x, x, S.Zero, S.Infinity), "Integral(x, (x, 0, oo))", r"\int_0^{\infty} x \, dx"),
        (GammaBelow(a, x), "lowergamma(a, x)/gamma(a)", r"\frac{\gamma(a, x)}{\Gamma(a)}"),
        (BetaBelow(a, d, x), "betainc_regularized(a, d, 0, x)", "I_{x}(a, d)"),
        (Relation(p, ">=", S.Half), "p >= 1/2", r"p \ge \frac{1}{2}"),
    ],
)
def test_textbook_spellings(expression, text, latex):
    assert (to_text(expression), to_latex(expression)) == (text, latex)


def test_unevaluated_steps_keep_their_order():
    product = Mul(Rational(1, 10), Pow(Rational(4, 5), 3, evaluate=False), -2, evaluate=False)
    step = Add(product, Rational(-1, 3), 1, evaluate=False)
    assert to_latex(step, decimals=True) == r"0.1 \cdot 0.8^3 \cdot (-2) - \frac{1}{3} + 1"
    assert to_text(step) == "(1/10)*(4/5)^3*(-2) - 1/3 + 1"


def test_names_stand_in_for_parts():
    root = Root(build.exp(x) - 3 * x, x, S.Zero, S.One)
    assert to_latex(build.phi(root - 1) + root**2, names={root: "x_1"}) in (
        r"\Phi(x_1 - 1) + x_1^2",
        r"x_1^2 + \Phi(x_1 - 1)",
    )


def test_conditions_chain():
    assert conditions_text([CASES.rows[0][1], (Relation(p, "=", 0),)]) == "0 < p <= a and a != d, or p = 0"


def test_integers_past_pythons_limit_print():
    assert to_portable(Integer(10**5000) / 3) == "1" + "0" * 5000 + "/3"


def test_decimals_in_latex():
    assert list(map(decimal_latex, ["1.5e-30", "1e+40", "-inf"])) == [r"1.5 \times 10^{-30}", "10^{40}", r"-\infty"]


def test_sympys_own_printers_keep_the_meaning():
    assert sympy.latex(build.log(x) ** 2) == r"\left(\ln x\right)^{2}".replace(r"\ln x", r"(\ln x)")
    assert str(build.power(a, x) ** -1) in ("1/(a^x)", "1/a^x")


@pytest.mark.parametrize("name", ["lambda", "E", "N", "S", "beta", "gamma", "e", "pi", "θ₁", "max", "id", "is", "Q"])
def test_names_that_sympy_would_misread(name):
    expression = 2 * Symbol(name) + 1
    assert sympy.sympify(to_portable(expression)) == expression
    assert as_expression(to_portable(expression)) == as_expression(to_text(expression)) == expression


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        (CASES, 0.25),
        (Sum(r * p, r, S.Zero, S(4)), 2.5),
        (BinomialTail(S(2), 1 / build.sqrt(S(2)), S(2)) / 2, 0.25),
        (3 / GammaAbove(a, p), 3 / mpmath.gammainc(1.5, 0.25, regularized=True)),
        (BetaBelow(a, d, p), mpmath.betainc(1.5, 2.5, 0, 0.25, regularized=True)),
    ],
)
def test_special_nodes_are_read_back(expression, expected):
    point = {a: Rational(3, 2), d: Rational(5, 2), p: Rational(1, 4)}
    text = to_portable(expression)
    assert float(sympy.sympify(text).subs(point).doit().evalf()) == pytest.approx(float(expected))
    assert float(Value(substitute(as_expression(text), point))) == pytest.approx(float(expected))


# Pairs of an expression and its value at POINT, which mpmath works out alongside.
POINT = {x: Rational(7, 5), mu1: Rational(2, 3), rate: Rational(9, 4)}
LEAVES = st.sampled_from(
    [
        (leaf, mpmath.mpf(POINT.get(leaf, leaf).evalf()))
        for leaf in (*POINT, pi, S(2), S(-3), Rational(4, 5), Rational(-1, 3))
    ]
)
STEPS = [
    lambda f, g: (f[0] + g[0], f[1] + g[1]),
    lambda f, g: (f[0] - g[0], f[1] - g[1]),
    lambda f, g: (f[0] * g[0], f[1] * g[1]),
    lambda f, g: (f[0] / (1 + g[0] ** 2), f[1] / (1 + g[1] ** 2)),
    lambda f, g: (f[0] * build.absolute(g[0]), f[1] * abs(g[1])),
    lambda f, g: (f[0] / build.sqrt(2 + 2 * g[0] ** 2), f[1] / mpmath.sqrt(2 + 2 * g[1] ** 2)),
    lambda f, g: (build.log(2 + f[0] ** 2) * g[0], mpmath.log(2 + f[1] ** 2) * g[1]),
    lambda f, g: (build.exp(-build.atan(f[0]) / 2) * g[0], mpmath.exp(-mpmath.atan(f[1]) / 2) * g[1]),
    lambda f, g: (build.power(2 + f[0] ** 2, -build.phi(g[0])), (2 + f[1] ** 2) ** -mpmath.ncdf(g[1])),
    lambda f, g: (
        build.log(rate) * build.sqrt(2 * pi) * f[0] - g[0],
        mpmath.log(2.25) * mpmath.sqrt(2 * mpmath.pi) * f[1] - g[1],
    ),
]
PAIRS = st.recursive(
    LEAVES, lambda inner: st.builds(lambda step, f, g: step(f, g), st.sampled_from(STEPS), inner, inner), max_leaves=7
)


@settings(max_examples=80)
@given(PAIRS)
def test_every_spelling_is_read_back_as_the_same_number(pair):
    expression, expected = pair[0], pytest.approx(float(pair[1]), abs=1e-9)
    for text in (
        to_text(expression),
        to_text(expression, decimals=True),
        to_portable(expression),
        to_latex(expression),
    ):
        read = as_expression(text)
        point = {symbol: POINT[Symbol(symbol.name.replace("_", ""))] for symbol in read.free_symbols}
        assert float(Value(substitute(read, point) + 100)) - 100 == expected, text
    assert float(sympy.sympify(to_portable(expression)).subs(POINT)) == expected
