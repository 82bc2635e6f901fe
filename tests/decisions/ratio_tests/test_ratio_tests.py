"""Neyman-Pearson and minimax against Fractions, mpmath and the textbook's formulas."""

import json
import pickle
import random
from fractions import Fraction
from itertools import pairwise, product
from math import comb, prod

import mpmath
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from mpmath import mpf

import exactbayes as eb
from exactbayes.cli.main import run
from exactbayes.parsing.numbers import as_expression
from exactbayes.symbolic.printing.forms import to_latex, to_portable, to_text
from tests.oracles import CONTINUOUS, DISCRETE, OUTCOMES, integral, least_risk, random_problem, real


@pytest.fixture(autouse=True)
def precision():
    with mpmath.workdps(30):
        yield


def pair(first, second, **more):
    return eb.Problem(likelihoods=[first, second], **more)


def fraction(value):
    return Fraction(value.exact.p, value.exact.q)


def is_close(value, expected, digits=22):
    return abs(value.mpf(30) - expected) <= abs(expected) * mpf(10) ** -digits


def quantile(chance):
    return mpmath.sqrt(2) * mpmath.erfinv(2 * mpf(chance) - 1)


def corners(rows):
    """The corners of the ROC curve, from each outcome's two probabilities."""
    rows = sorted((row for row in rows if any(row)), key=lambda row: row[0] / sum(row))
    return [tuple(sum(row[place] for row in rows[:count]) for place in (0, 1)) for count in range(len(rows) + 1)]


def most_detection(rows, alpha):
    """The best of all mixtures of two rules that do not randomise."""
    points = corners(rows)
    mixed = (d + (e - d) * (alpha - f) / (g - f) for (f, d), (g, e) in pairwise(points) if f < alpha < g)
    return max([*mixed, *(d for f, d in points if f <= alpha)])


def bayes_risk(rows, loss, prior):
    return sum(min(prior * own[0] * row[0] + (1 - prior) * own[1] * row[1] for own in loss) for row in rows)


def second_chance(region):
    return region.chances[1].mpf(30) if region.chances else int(region.decide == ("w2",))


def mass_of_second(regions, model):
    """The probability of deciding w2, from the reported regions and the model's own density."""
    total = 0
    for region in filter(second_chance, regions):
        low, high = region.low.mpf(30), region.high.mpf(30)
        if model.is_discrete:
            mass = sum(model.density(outcome) for outcome in OUTCOMES if low <= outcome <= high)
        else:
            edges = sorted({low, high, *(edge for edge in map(real, model.edges) if low < edge < high)})
            mass = sum(integral(model.density, *ends) for ends in pairwise(edges))
        total += second_chance(region) * mass
    return total


weights = st.lists(st.integers(0, 4), min_size=5, max_size=5).filter(any)
tables = st.tuples(weights, weights).map(lambda both: [[Fraction(w, sum(own)) for w in own] for own in both])
keys = st.sampled_from([range(5), "abcde", [-7, 0, 2, 3, 100]])


def table_problem(chances, names, **more):
    return pair(*(eb.Categorical(dict(zip(names, own, strict=True))) for own in chances), **more)


@settings(max_examples=60)
@given(tables, keys, st.fractions(0, 1, max_denominator=12))
def test_no_rule_of_that_size_detects_more_in_a_table(chances, names, alpha):
    rows = list(zip(*chances, strict=True))
    test = eb.neyman_pearson(table_problem(chances, names), alpha)
    assert fraction(test.detection) == most_detection(rows, alpha)
    assert fraction(test.false_alarm) == alpha
    if test.ratio_threshold.exact is not sympy.oo:
        threshold, chance = fraction(test.ratio_threshold), fraction(test.randomization)
        taken = [chance if second == threshold * first else second > threshold * first for first, second in rows]
        assert sum(map(prod, zip(taken, chances[0], strict=True))) == fraction(test.false_alarm)


@settings(max_examples=60)
@given(tables, keys, st.tuples(*[st.integers(-2, 2)] * 2), st.tuples(*[st.integers(1, 4)] * 2))
def test_the_minimax_risk_of_a_table_is_its_largest_bayes_risk(chances, names, rights, regrets):
    rows = list(zip(*chances, strict=True))
    loss = [[rights[0], rights[1] + regrets[1]], [rights[0] + regrets[0], rights[1]]]
    found = eb.minimax(table_problem(chances, names, loss=loss))
    kinks = [regrets[1] * row[1] / (regrets[0] * row[0] + regrets[1] * row[1]) for row in rows if any(row)]
    assert fraction(found.risk) == max(bayes_risk(rows, loss, prior) for prior in (0, 1, *kinks))
    assert fraction(found.risk) == bayes_risk(rows, loss, fraction(found.priors[0]))
    assert sum(map(fraction, found.priors)) == 1


RANDOM = [(DISCRETE, seed) for seed in range(10)] + [(CONTINUOUS, seed) for seed in range(7)]


@pytest.mark.parametrize(("families", "seed"), RANDOM)
def test_a_random_test_has_its_size_and_meets_the_dual_bound(families, seed):
    chance = random.Random(seed)
    _, models = random_problem(chance, families=families)
    alpha = Fraction(chance.randint(1, 10), 20)
    test = eb.neyman_pearson(pair(*(model.text for model in models)), alpha)
    false_alarm, detection = (mass_of_second(test.regions, model) for model in models)
    assert abs(false_alarm - test.false_alarm.mpf(30)) < 1e-13
    assert abs(detection - test.detection.mpf(30)) < 1e-13
    assert test.false_alarm == alpha
    # Any rule of size alpha has t * alpha + miss >= the integral of min(t f1, f2).
    threshold = test.ratio_threshold.mpf(30)
    assert abs(threshold * real(alpha) + 1 - detection - least_risk([threshold, 1], models)) < 1e-12


@pytest.mark.parametrize(("families", "seed"), RANDOM)
def test_a_random_minimax_rule_and_prior_are_a_saddle_point(families, seed):
    chance = random.Random(100 + seed)
    _, models = random_problem(chance, families=families)
    loss = [[0, chance.randint(1, 4)], [chance.randint(1, 4), 0]]
    found = eb.minimax(pair(*(model.text for model in models), loss=loss))
    false_alarm, detection = (mass_of_second(found.regions, model) for model in models)
    # No Bayes risk exceeds the larger risk of any rule, so one that equals it is the largest.
    assert abs(max(loss[1][0] * false_alarm, loss[0][1] * (1 - detection)) - found.risk.mpf(30)) < 1e-12
    assert abs(least_risk([prior.mpf(30) for prior in found.priors], models, loss) - found.risk.mpf(30)) < 1e-12


def test_coins_randomise_at_one_outcome():
    null = [Fraction(comb(20, r), 2**20) for r in range(21)]
    test = eb.neyman_pearson(pair("Binomial(20, 1/2)", "Binomial(20, 3/4)"), 0.05)
    assert test.boundaries == (14,)
    assert fraction(test.randomization) == (Fraction(1, 20) - sum(null[15:])) / null[14]
    assert fraction(test.ratio_threshold) == Fraction(3**14, 2**20)
    attained = eb.neyman_pearson(pair("Binomial(20, 1/2)", "Binomial(20, 3/4)"), sum(null[15:]))
    assert (attained.boundaries, attained.randomization) == ((14,), 0)


@pytest.mark.parametrize("sides", [1, 2])
def test_the_largest_count_agrees_with_the_normal_limit(sides):
    above, below = "Binomial(1e18, 0.500000001)", "Binomial(1e18, 0.499999999)"
    test = eb.neyman_pearson(pair("Binomial(1e18, 1/2)", above if sides == 1 else f"0.5 {above} + 0.5 {below}"), 0.05)
    z = quantile(mpf(1) / 20 / sides)
    assert is_close(test.detection, mpmath.ncdf(z + 2) + (sides - 1) * mpmath.ncdf(z - 2), digits=12)
    assert abs(test.boundaries[-1].mpf(30) - 5 * 10**8 * (10**9 - z)) < 1


def test_two_lesser_terms_may_outweigh_the_largest_over_a_long_run():
    """In the normal limit the ratio is exp(-1/2) cosh(z), which is above 0.62 except near z = 0."""
    spread = "0.5 Binomial(1e18, 0.5000000005) + 0.5 Binomial(1e18, 0.4999999995)"
    points = eb.boundary(pair("Binomial(1e18, 1/2)", spread, weights=[0.62, 1])).boundaries
    assert abs(points[1].mpf(30) - 5 * 10**8 * (10**9 + mpmath.acosh(mpf("0.62") * mpmath.exp(0.5)))) < 1


def test_many_features_are_not_listed():
    chances = [[Fraction(3 + place, 20) for place in range(10)], [Fraction(17 - place, 21) for place in range(10)]]
    rows = [
        [prod(p if bit else 1 - p for p, bit in zip(own, bits, strict=True)) for own in chances]
        for bits in product((0, 1), repeat=10)
    ]
    problem = pair(*(eb.Independent(*map(eb.Bernoulli, own)) for own in chances))
    test = eb.neyman_pearson(problem, 0.05)
    threshold = fraction(test.ratio_threshold)
    assert 1 - fraction(test.detection) + threshold / 20 == sum(min(threshold * row[0], row[1]) for row in rows)


ORIGIN = "MultivariateNormal([0, 0], diag(1, 1))"
POWER_CURVES = [
    ("Exponential(rate=1)", "Gamma(2, rate=1)", "a (1 - ln(a))"),
    ("Exponential(rate=3)", "Exponential(rate=1)", "a^(1/3)"),
    ("N(0, 1)", "N(d, 1)", "Phi(Phi^-1(a) + |d|)"),
    ("N(0, 1)", "N(0, variance=4)", "2 Phi(Phi^-1(a/2)/2)"),
    ("N(0, 1)", "0.5 N(1, 1) + 0.5 N(-1, 1)", "Phi(Phi^-1(a/2) + 1) + Phi(Phi^-1(a/2) - 1)"),
    ("Uniform(0, 1)", "Uniform(0, 2)", "(1 + a)/2"),
    ("Uniform(0, 1)", "Triangular(0, 0.3, 1)", "a (2 - a)"),
    ("Laplace(0, 1)", "Laplace(0, 2)", "sqrt(a)"),
    ("Cauchy(0, 1)", "Cauchy(0, 2)", "2 atan(2 tan(pi a/2))/pi"),
    ("Bernoulli(1/4)", "Bernoulli(1/2)", "min(2a, (1 + 2a)/3)"),
    (ORIGIN, "MultivariateNormal([3, d], diag(1, 1))", "Phi(Phi^-1(a) + sqrt(9 + d^2))"),
    (ORIGIN, "MultivariateNormal([0, 0], diag(4, 4))", "a^(1/4)"),
]


@pytest.mark.parametrize(("first", "second", "curve"), POWER_CURVES)
def test_a_symbolic_alpha_gives_the_power_curve(first, second, curve):
    detection = eb.neyman_pearson(pair(first, second), "a").detection
    for a, d in (("1/20", -2), ("7/10", "1/3")):
        point = {"a": a, "d": d} if "d" in curve else {"a": a}
        assert detection.subs(point).decimal(30) == eb.Value(as_expression(curve)).subs(point).decimal(30)


def test_the_quantile_has_its_digits_and_reads_back():
    assert is_close(eb.neyman_pearson(pair("N(0, 1)", "N(2, 1)"), 0.01).detection, mpmath.ncdf(quantile("0.01") + 2))
    for text in ("Phi^-1(a)", "Φ⁻¹(1 - a)", r"\Phi^{-1}(0.99)", "Q^-1(1e-40)", "tan(a)"):
        formula = as_expression(text)
        assert all(as_expression(printer(formula)) == formula for printer in (to_text, to_latex, to_portable))
    portable = sympy.sympify(to_portable(as_expression("Phi^-1(0.99)")))
    assert abs(portable.evalf(30) - quantile("0.99")) < 1e-25


def test_two_normals_of_unequal_covariance():
    """ln(f2/f1) = 3 x1²/8 + x2 - 1/2 - ln 2, so each mass is one integral."""
    test = eb.neyman_pearson(pair(ORIGIN, "MultivariateNormal([0, 1], diag(4, 1))"), 0.05)
    level = mpmath.log(2 * test.ratio_threshold.mpf(30)) + 0.5

    def mass(sd, mean):
        return 2 * mpmath.quad(lambda x: mpmath.npdf(x, 0, sd) * mpmath.ncdf(3 * x * x / 8 + mean - level), range(30))

    assert is_close(test.false_alarm, mass(1, 0))
    assert is_close(test.detection, mass(2, 1))
    assert pickle.loads(pickle.dumps(test.detection)) == test.detection


def test_normals_that_may_be_the_same():
    problem = pair(ORIGIN, "MultivariateNormal([m, k], diag(1, 1))")
    assert eb.neyman_pearson(problem, 0.1).detection.subs(m=0, k=0) == 0.1
    assert eb.bayes_error(problem).subs(m=0, k=0) == 0.5


def test_a_symbolic_loss_is_followed_where_errors_cost():
    """With nothing observed, w2 is taken with the chance g at which g = c (1 - g)."""
    risk = eb.minimax(eb.Problem(priors=[0.2, 0.8], loss="0,c;1,0")).risk
    assert risk.subs(c=3) == 0.75
    with pytest.raises(eb.InputError, match="exists only"):
        risk.subs(c=-1)


def test_a_polynomial_minimax_equation_is_solved_exactly():
    """The boundary t has (t² + 2t)/3 = 1 - t."""
    found = eb.minimax(pair("Density(2(x + 1)/3, 0, 1)", "Uniform(0, 1)"))
    assert sympy.expand(found.boundaries[0].exact - (sympy.sqrt(37) - 5) / 2) == 0
    assert sympy.expand(found.risk.exact - (7 - sympy.sqrt(37)) / 2) == 0


@pytest.mark.parametrize(
    "likelihoods",
    [
        ("N(a, s^2)", "N(b, s^2)"),
        ("Binomial(1e18, 1/4)", "Binomial(1e18, 3/4)"),
        ("Binomial(3, p)", "Binomial(3, 1 - p)"),
        ("0.7 N(0, 1) + 0.3 N(4, 1)", "0.7 N(2, 1) + 0.3 N(-2, 1)"),
        ("Uniform(0, 2)", "Uniform(1, 3)"),
    ],
)
def test_a_symmetric_problem_has_equal_priors(likelihoods):
    assert [prior.exact for prior in eb.minimax(pair(*likelihoods)).priors] == [sympy.S.Half] * 2


@pytest.mark.parametrize(("alpha", "decide"), [(0, "w1"), (1, "w2")])
def test_the_ends_of_alpha(alpha, decide):
    test = eb.neyman_pearson(pair("Poisson(1)", "Poisson(2)"), alpha)
    assert (test.false_alarm, test.detection) == (alpha, alpha)
    assert [region.decide for region in test.regions] == [(decide,)]


COINS = ["--theta", "0.2,0.5", "-n", "3"]


@pytest.mark.parametrize(
    ("arguments", "status", "says"),
    [
        (["neyman-pearson", *COINS], 2, "--alpha"),
        (["neyman-pearson", *COINS, "--alpha", "1.5"], 2, "between 0 and 1"),
        (["neyman-pearson", *COINS, "--alpha", "-0.1"], 2, "between 0 and 1"),
        (["neyman-pearson", "-l", "N(0, 1)", "--alpha", "0.1"], 2, "two classes"),
        (["neyman-pearson", "-l", "N(0, 1)", "-l", "N(1, sd=2)", "--alpha", "a"], 3, "values to a"),
        (["neyman-pearson", "-l", "Poisson(1)", "-l", "Poisson(2)", "--alpha", "a"], 3, "values to a"),
        (["minimax", "--theta", "0.2,0.5,0.7", "-n", "3"], 2, "two classes"),
        (["minimax", *COINS, "--reject", "0.1"], 2, "reject"),
        (["minimax", *COINS, "--loss", "1,0;0,1"], 2, "costs more"),
    ],
)
def test_a_refusal_names_its_cause(arguments, status, says, capsys):
    assert run(arguments) == status
    assert says in capsys.readouterr().err


@pytest.mark.parametrize("alpha", ["0.1", "0.1..0.3:0.1"])
def test_the_report_does_not_speak_of_priors(alpha, capsys):
    assert run(["neyman-pearson", *COINS, "--alpha", alpha, "--jobs", "1"]) == 0
    assert "prior" not in capsys.readouterr().out


def test_a_region_without_a_closed_form_has_decimal_coefficients(capsys):
    assert run(["minimax", "-l", ORIGIN, "-l", "MultivariateNormal([0, 1], diag(4, 1))", "--format", "json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    prior = mpf(answer["values"]["minimax_prior[1]"]["decimal"])
    left = sympy.sympify(answer["regions"][0]["where"][0]).lhs
    assert abs(abs(left.subs({"x1": 0, "x2": 0})) - abs(mpmath.log(2 * prior / (1 - prior)) + 0.5)) < 1e-15
