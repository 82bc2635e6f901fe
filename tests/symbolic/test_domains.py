import pickle
from fractions import Fraction

import mpmath
import pytest
import sympy

import exactbayes as eb
from exactbayes.parsing.meaning import to_expression
from exactbayes.parsing.reading import parse
from exactbayes.symbolic.cases.assumptions import Assumptions
from exactbayes.symbolic.substitution import substitute


def at(text, d):
    formula = to_expression(parse(text), known=Assumptions)
    return substitute(formula, {sympy.Symbol("d"): sympy.Rational(d)})


@pytest.mark.parametrize(
    ("text", "inside", "value", "outside"),
    [
        ("exp(ln(d))", 2, 2, -2),
        ("sqrt(d)^2", 0, 0, -2),
        ("sqrt(d^3)", 4, 8, -4),
        ("d/d", 3, 1, 0),
        ("1/(1/d)", 3, 3, 0),
        ("ln(d) - ln(d)", 3, 0, -3),
        ("0*sqrt(1 - d)", 1, 0, 2),
        ("sqrt(d)*sqrt(d)", 5, 5, -5),
        ("Phi(Phi^-1(d))", "1/3", Fraction(1, 3), 2),
        ("Sum(exp(ln(d + k)), (k, 0, 1))", 1, 3, -1),
        ("Piecewise((exp(ln(d)), d > -1), (7, True))", -2, 7, "-1/2"),
    ],
)
def test_a_step_that_cancels_keeps_its_domain(text, inside, value, outside):
    assert at(text, inside) == value
    with pytest.raises(eb.InputError):
        at(text, outside)


@pytest.mark.parametrize(
    ("text", "value"),
    [("(d^3)^(1/3)", -8), (r"\sqrt[3]{d}", -2), ("d^(2/3)", 4), ("d^(-1/3)", -0.5), (r"\sqrt[3]{d}^3", -8)],
)
def test_an_odd_root_is_real(text, value):
    assert at(text, -8) == sympy.Rational(value)
    assert to_expression(parse(text.replace("d", "(-8)"))) == sympy.Rational(value)


@pytest.mark.parametrize("formula", ["5/4*sqrt(x^3)", "3/2*sqrt(x)^4", "3/2*exp(2*ln(x))"])
def test_a_density_must_be_real(formula):
    with pytest.raises(eb.InputError, match="no real value for -1 < x < 0"):
        eb.Problem(likelihoods=[f"Density({formula}, low=-1, high=1)", "Uniform(-1, 1)"])


def test_a_density_may_be_given_in_pieces():
    pieces = "Density(Piecewise((x, x < 1), (2 - x, True)), low=0, high=2)"
    assert eb.bayes_error(eb.Problem(likelihoods=[pieces, "Uniform(0, 2)"])) == Fraction(3, 8)


def error_of(*likelihoods, **options):
    return eb.bayes_error(eb.Problem(likelihoods=likelihoods, **options))


@pytest.mark.parametrize(
    ("second", "options", "good", "bad"),
    [
        ("N(d, 1)", {"assume": "d > 0"}, {"d": 2}, {"d": -2}),
        ("N(exp(ln(d)), 1)", {}, {"d": 2}, {"d": -2}),
        ("N(a^2, 1)", {"parameters": {"a": "sqrt(d)"}}, {"d": 2}, {"d": -2}),
        ("N(2*d/d, 1)", {}, {"d": 5}, {"d": 0}),
        ("N(2, 1)", {"priors": "p, 1 - p"}, {"p": 0.5}, {"p": 3}),
        ("N(a - b, 1)", {"assume": "a > b"}, {"a": 3, "b": 1}, {"a": 1, "b": 3}),
    ],
)
def test_a_formula_takes_only_the_values_that_it_was_derived_for(second, options, good, bad):
    error = pickle.loads(pickle.dumps(error_of("N(0, 1)", second, **options)))
    assert float(error.subs(good)) == pytest.approx(float(mpmath.ncdf(-1)), rel=1e-14)
    with pytest.raises(eb.InputError, match="derived for"):
        error.subs(bad)


def test_the_assumptions_outlast_a_first_substitution():
    error = error_of("N(b, 1)", "N(a, 1)", assume="a > b")
    with pytest.raises(eb.InputError, match="derived for"):
        error.subs(a=1).subs(b=3)
    turned = error.subs(b=0).subs(a=-sympy.Symbol("t"))
    assert "for" in str(turned)
    with pytest.raises(eb.InputError):
        turned.subs(t=2)


@pytest.mark.parametrize("count", ["n", "2*n + 1"])
def test_a_count_must_be_whole(count):
    found = eb.bounds(eb.Problem(likelihoods=[f"Binomial({count}, 1/5)", f"Binomial({count}, 4/5)"]))
    with pytest.raises(eb.InputError, match="whole number"):
        found.bhattacharyya_bound.subs(n="1/3")


def test_a_value_used_as_a_parameter_keeps_its_assumptions():
    point = eb.boundary(eb.Problem(likelihoods=["N(0, 1)", "N(d, 1)"], assume="d > 0")).boundaries[0]
    error = error_of(eb.Normal(0, 1), eb.Normal(point, 1))
    assert float(error.subs(d=4)) == pytest.approx(float(mpmath.ncdf(-1)), rel=1e-14)
    with pytest.raises(eb.InputError):
        error.subs(d=-4)


@pytest.mark.parametrize(
    ("likelihoods", "support", "inside", "value", "outside"),
    [
        (["Exponential(rate=1)", "Exponential(rate=1)"], "x > 0", 1, "1/2", -1),
        (["Uniform(0, 1)", "Uniform(0, 2)"], "x < 2", "1/2", "2/3", 3),
        (["Binomial(2, 1/2)", "Binomial(2, 1/4)"], "0 <= x <= 2", 2, "4/5", 3),
        (["Binomial(2, 1/2)", "Binomial(2, 1/4)"], "0 <= x <= 2", 2, "4/5", "1/2"),
    ],
)
def test_a_posterior_at_a_symbol_states_the_support(likelihoods, support, inside, value, outside):
    posterior = eb.posterior(eb.Problem(likelihoods=likelihoods), "x").posteriors[0]
    assert support in str(posterior)
    assert posterior.subs(x=inside) == Fraction(value)
    with pytest.raises(eb.InputError):
        posterior.subs(x=outside)


@pytest.mark.parametrize(
    "options",
    [
        {"likelihoods": ["Repeated(N(0, 1), 2)", "Independent(N(0, 1), N(x1, 1))"]},
        {"likelihoods": ["Repeated(N(0, 1), 2)", "Repeated(N(a, 1), 2)"], "parameters": {"a": "x_2"}},
        {"likelihoods": ["N(0, 1)", "N(1, 1)"], "priors": "x, 1 - x"},
        {"likelihoods": ["N(0, 1)", "N(1, 1)"], "reject": "x"},
    ],
)
def test_the_observation_is_no_parameter(options):
    with pytest.raises(eb.InputError, match="observation"):
        eb.Problem(**options)


def test_zero_times_an_infinite_logarithm_at_the_edge_of_a_range():
    problem = eb.Problem(likelihoods=["Triangular(-1, 0, 1)", "Triangular(d - 1, d, d + 1)"], assume="0 <= d < 1")
    assert eb.bounds(problem).kl[0][1].subs(d=0) == 0


def test_only_zero_is_false():
    assert not error_of("Uniform(0, 1)", "Uniform(2, 3)")
    assert error_of("N(0, 1)", "N(10^6, 1)")
    assert error_of("N(0, 1)", "N(d, 1)")


def test_a_declared_sign_is_an_assumption():
    error = error_of("N(0, 1)", eb.Normal(sympy.Symbol("d", positive=True), 1))
    with pytest.raises(eb.InputError, match="derived for d > 0"):
        error.subs(d=-2)


def test_an_mpf_keeps_its_own_precision():
    with mpmath.workdps(50):
        third = mpmath.mpf(1) / 3
        expected = mpmath.nstr(mpmath.ncdf(-third / 2), 30)
    assert error_of("N(0, 1)", "N(d, 1)").subs(d=third).decimal(30) == expected


def test_an_end_that_the_user_includes_and_the_formula_does_not_is_stated():
    problem = eb.Problem(likelihoods=["Bernoulli(a)", "Bernoulli(0)"], assume="0 <= a <= 1/2")
    assert str(eb.bounds(problem).kl[0][1]) == "oo for 0 < a"
    (judgement,) = eb.check(problem, "kl[1,2] > 1")
    assert "0 < a" in str(judgement.condition)
    pair = eb.Problem("p, 1 - p", ["N(0, 1)", "N(1, 1)"], assume="0 <= p <= 1")
    assert [str(each.condition) for each in eb.check(pair, "error > 0", "prior[1] > 0")] == ["0 < p < 1"] * 2


def test_an_observed_count_that_may_not_be_whole_says_so():
    likelihood = eb.posterior(eb.Problem(likelihoods=["Binomial(n, 1/2)", "Binomial(n, 1/3)"]), "n/2").likelihoods[0]
    assert "floor(n/2) = n/2" in str(likelihood)
    assert likelihood.subs(n=2) == 0.5


def test_an_observation_brings_its_own_domain():
    found = eb.posterior(eb.Problem(likelihoods=["N(0, 1)", "N(2, 1)"]), "ln(t)")
    assert "0 < t" in str(found.likelihood_ratio)
    assert float(found.likelihood_ratio.subs(t=1)) == pytest.approx(float(mpmath.exp(2)), rel=1e-14)


def test_a_pole_in_one_case_leaves_the_others():
    posterior = eb.posterior(eb.Problem(likelihoods=["Beta(a, 1)", "Uniform(0, 1)"]), 0).posteriors[0]
    assert (posterior.subs(a=1), posterior.subs(a=2)) == (0.5, 0)


def test_an_earlier_clause_guards_a_later_one():
    problem = eb.Problem(likelihoods=["Poisson(1)", "Poisson(2)"], rule=["x = 0: w1", "1/x > 1/2: w1", "else: w2"])
    assert float(eb.risk(problem).risk) == pytest.approx(float(1 - 2 / mpmath.e + 3 / mpmath.e**2) / 2, rel=1e-14)
    with pytest.raises(eb.InputError, match="no real value"):
        eb.risk(eb.Problem(likelihoods=["Poisson(1)", "Poisson(2)"], rule=["1/x > 1/2: w1", "else: w2"]))
