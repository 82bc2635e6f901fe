"""Each symbolic formula against the numeric path, at points spread over its range."""

from itertools import islice

import pytest
import sympy

import exactbayes as eb
from exactbayes.analysis.integrals.definite import Integral
from exactbayes.cli.main import run
from exactbayes.errors import NoClosedForm
from exactbayes.symbolic.algebra.effort import Budget
from exactbayes.symbolic.printing.forms import conditions_text, to_portable

TWO_CLASSES = [
    ("N(a, s^2)", "N(b, s^2)"),
    ("N(0, s^2)", "N(b, t^2)"),
    ("Binomial(n, a)", "Binomial(n, b)"),
    ("Bernoulli(a)", "Bernoulli(b)"),
    ("Poisson(a)", "Poisson(b)"),
    ("Geometric(a, start=1)", "Geometric(b, start=1)"),
    ("Exponential(rate=a)", "Exponential(scale=b)"),
    ("Rayleigh(a)", "Rayleigh(b)"),
    ("Gamma(k, rate=a)", "Gamma(k, rate=b)"),
    ("Weibull(k, 1)", "Weibull(k, b)"),
    ("LogNormal(a, s)", "LogNormal(b, s)"),
    ("Cauchy(0, s)", "Cauchy(b, s)"),
    ("Laplace(a, s)", "Laplace(b, s)"),
    ("Uniform(a, a + w)", "Uniform(b, b + w)"),
    ("Uniform(0, 1)", "Uniform(a, b)"),
    ("Uniform(a, b)", "Uniform(c, d)"),
    ("Logistic(0, s)", "Logistic(b, s)"),
    ("Categorical([a, 1/2, 1/2 - a])", "Categorical([0.1, 0.3, 0.6])"),
]
PROBLEMS = [{"priors": "p, 1 - p", "likelihoods": pair} for pair in TWO_CLASSES] + [
    {"likelihoods": ["N(a, 1)", "N(b, 1)", "N(c, 1)"], "assume": "a < b < c"},
    {"priors": "p, 1 - 2p, p", "likelihoods": ["N(-d, 1)", "N(0, 1)", "N(d, 1)"], "assume": "d > 0"},
    {"priors": "0.1, 0.4, 0.5", "likelihoods": ["Binomial(n, 0.8)", "Binomial(n, 0.6)", "Binomial(n, 0.3)"]},
    {"weights": "u, v", "likelihoods": ["N(0, 1)", "N(2, 1)"], "loss": "0, c; 1, 0", "assume": "c > 0"},
    {"likelihoods": ["N(0, 1)", "N(2, 1)"], "reject": "c", "assume": "c > 0"},
    {"likelihoods": ["Uniform(0, a)", "Uniform(1, 3)"], "loss": "1, 4; 3, 0; c, c"},
    {"likelihoods": ["N(0, s^2)", "N(0, t^2)"]},
    {"priors": "u, v", "likelihoods": ["Rayleigh(a)", "Rayleigh(b)"]},
    {"likelihoods": ["Binomial(n, a)", "Binomial(n, 0.5)"], "rule": ["x < k: w1", "else: w2"]},
]


def points(problem, count):
    return [
        {str(k): v for k, v in point.items()} for point in islice(problem.assumptions.samples(problem.symbols), count)
    ]


def at(value, point):
    """None where the value does not exist."""
    symbols = value.expression.free_symbols.union(*(r.free_symbols for each in value.conditions for r in each))
    try:
        return value.subs({symbol: point[symbol.name] for symbol in symbols}).decimal(places=25)
    except eb.InputError:
        return None


def rounded(value):
    return value.decimal(places=25)


def same(formula, number):
    return formula is not None and sympy.Rational(formula) == sympy.Rational(number)


@pytest.mark.parametrize("arguments", PROBLEMS, ids=lambda arguments: " ".join(arguments["likelihoods"]))
def test_risks_and_boundaries(arguments):
    problem = eb.Problem(**arguments)
    risk, boundaries = eb.risk(problem).risk, eb.boundary(problem).boundaries
    assert not risk.expression.has(Integral)
    for point in points(problem, 25):
        numeric = problem.given(**point)
        assert same(at(risk, point), rounded(eb.risk(numeric).risk)), point
        if problem.space.is_real_line:
            found = [sympy.Rational(each) for value in boundaries if (each := at(value, point)) is not None]
            assert found == [sympy.Rational(rounded(value)) for value in eb.boundary(numeric).boundaries], point


@pytest.mark.parametrize(
    "pair",
    [
        *TWO_CLASSES[::2],
        ("Beta(a, 2)", "Triangular(0, m, 2)"),
        ("StudentT(k, 0, s)", "w Logistic(0, s) + (1 - w) N(0, 1)"),
    ],
    ids=" ".join,
)
def test_posteriors_at_a_symbolic_observation(pair):
    problem = eb.Problem("p, 1 - p", pair)
    formula = eb.posterior(problem, at="y").posteriors[0]
    compared = 0
    for point in points(problem, 8):
        for y in (0, 1, 2) if problem.space.has_whole_outcomes else ("1/3", "3/2", "-1/4"):
            try:
                expected = eb.posterior(problem.given(**point), at=y).posteriors[0]
            except eb.InputError:  # no class can produce it
                continue
            found = at(formula, point | {"y": y})
            ends = [end for likelihood in problem.given(**point).likelihoods for end in likelihood.support]
            if found is None and problem.space.is_real_line and sympy.S(y) in (min(ends), max(ends)):
                continue  # the formula is for the inside of the supports
            assert same(found, rounded(expected)), (point, y)
            compared += 1
    assert compared >= 3


NORMALS = ("N(a, s^2)", "N(b, s^2)")


@pytest.mark.parametrize(
    ("priors", "likelihoods", "assume", "expected"),
    [
        (None, ("N(0, 1)", "N(d, 1)"), "d > 0", "Phi(-d/2)"),
        (None, NORMALS, (), "Phi(-|a - b|/(2*s))"),
        (
            None,
            ("N(0, s^2)", "N(0, t^2)"),
            "s < t",
            "Phi(s*sqrt(2*ln(t/s)/(t^2 - s^2))) - 1/2 + Phi(-t*sqrt(2*ln(t/s)/(t^2 - s^2)))",
        ),
        (
            None,
            ("Exponential(rate=a)", "Exponential(rate=b)"),
            "a < b",
            "1/2 + (a/b)^(b/(b - a))/2 - (a/b)^(a/(b - a))/2",
        ),
        (None, ("Cauchy(a, s)", "Cauchy(b, s)"), (), "1/2 - atan(|a - b|/(2*s))/pi"),
        (None, ("Laplace(a, s)", "Laplace(b, s)"), (), "exp(-|a - b|/(2*s))/2"),
        (None, ("Logistic(a, s)", "Logistic(b, s)"), (), "1/(1 + exp(|a - b|/(2*s)))"),
        (None, ("Uniform(a, b)", "Uniform(c, d)"), (), "max(0, min(b, d) - max(a, c))/(2*max(d - c, b - a))"),
        ("p, 1 - p", ("Uniform(0, a)", "Uniform(0, b)"), "a < b", "min(a*(1 - p)/b, p)"),
    ],
)
def test_errors_are_written_as_in_a_textbook(priors, likelihoods, assume, expected):
    assert str(eb.bayes_error(eb.Problem(priors, likelihoods, assume=assume))) == expected


@pytest.mark.parametrize(
    ("priors", "likelihoods", "expected"),
    [
        (None, NORMALS, "(a + b)/2 for a != b"),
        ("u, v", NORMALS, "(a + b)/2 + s^2*ln(u/v)/(b - a) for a != b"),
        (None, ("Poisson(a)", "Poisson(b)"), "(b - a)/ln(b/a) for a != b"),
        (None, ("Binomial(n, a)", "Binomial(n, b)"), "n*ln((1 - a)/(1 - b))/ln(b*(1 - a)/(a*(1 - b))) for a != b"),
        (None, ("Logistic(0, 2)", "Logistic(6, 2)"), "3"),
    ],
)
def test_boundaries_are_written_as_in_a_textbook(priors, likelihoods, expected):
    assert list(map(str, eb.boundary(eb.Problem(priors, likelihoods)).boundaries)) == [expected]


@pytest.mark.parametrize(
    ("likelihoods", "expected"),
    [
        (("Exponential(rate=a)", "Exponential(rate=b)"), "p < b/(a + b)"),
        (("Laplace(a, s)", "Laplace(b, s)"), "|ln(p/(1 - p))| < (b - a)/s"),
    ],
)
def test_conditions_are_solved_for_the_prior(likelihoods, expected):
    error = eb.bayes_error(eb.Problem("p, 1 - p", likelihoods, assume="a < b"))
    assert conditions_text([error.expression.rows[0][1]]) == expected


def test_reports_name_what_they_repeat(capsys):
    coins = ["--theta", "a,b", "--prior", "p,1-p", "--assume", "a < b"]
    threshold = "(n*ln((1 - a)/(1 - b)) + ln(p/(1 - p)))/ln(b*(1 - a)/(a*(1 - b)))"
    for command, parts in {"error": ["(r, u, n)", "    u = min("], "boundary": ["t = ", "floor(t)"]}.items():
        assert run([command, *coins]) == 0
        printed = capsys.readouterr().out
        assert printed.count(threshold) == 1
        assert all(part in printed for part in parts)


def test_a_boundary_without_a_closed_form_shows_its_equation():
    with pytest.raises(NoClosedForm, match=r"the equation is exp\(-\(x - a\)\^2/2\).* = exp\(-x\)"):
        eb.boundary(eb.Problem(likelihoods=["N(a, 1)", "Logistic(0, 1)"]))


def test_many_symbolic_classes_are_answered_or_refused_with_little_algebra():
    problem, budget = eb.Problem(likelihoods=[f"N(m{place}, 1)" for place in range(50)]), Budget(100_000)
    assert str(eb.bayes_error(problem)).startswith("1 - Integral(max(")
    with pytest.raises(NoClosedForm, match="cases"):
        eb.boundary(problem)
    assert not budget.is_spent


def test_without_a_closed_form_the_answer_is_the_defining_integral():
    problem = eb.Problem(likelihoods=["N(a, 1)", "Logistic(0, 1)", "Uniform(0, 1)"])
    error = eb.bayes_error(problem)
    assert sympy.sympify(to_portable(error.expression)).has(sympy.Integral)
    assert error.subs(a=2).decimal(8) == eb.bayes_error(problem.given(a=2)).decimal(8)


def test_the_user_s_own_sympy_symbols_come_back():
    d = sympy.Symbol("d", positive=True)
    error = eb.bayes_error(eb.Problem(likelihoods=[eb.Normal(0, 1), eb.Normal(d, 1)])).exact
    assert error.subs(d, 2) == sympy.erfc(1 / sympy.sqrt(2)) / 2


def test_a_ratio_has_a_case_where_its_denominator_is_zero():
    threshold = eb.posterior(eb.Problem(likelihoods=["N(0, 1)", "N(1, 1)"], loss="b,1;1,0"), at=0).ratio_threshold
    assert [threshold.subs(b=b) for b in (0, 1, 3)] == [1, sympy.oo, -0.5]
    ratio = eb.posterior(eb.Problem(likelihoods=["Uniform(-1, 1)", "Density(3x^2/2, -1, 1)"]), at="x").likelihood_ratio
    assert [ratio.subs(x=x) for x in (0, 0.5)] == [sympy.oo, sympy.Rational(4, 3)]
