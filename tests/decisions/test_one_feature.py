import random
from fractions import Fraction

import mpmath
import pytest
from mpmath import mpf, ncdf

import exactbayes as eb
from tests import oracles

pytestmark = pytest.mark.usefixtures("forty_digits")


def problem_of(priors, models, **more):
    return eb.Problem(priors, [model.text for model in models], **more)


def pair(first, second, priors=None, **more):
    return eb.Problem(priors, [first, second], **more)


def digits(number):
    return mpmath.nstr(number, 25, strip_zeros=False, min_fixed=-7)


def regions(problem):
    return [(" ".join(r.decide), r.low.decimal(6), r.high.decimal(6)) for r in eb.boundary(problem).regions]


@pytest.mark.parametrize("seed", range(24))
def test_the_error_of_a_random_problem(seed):
    priors, models = oracles.random_problem(random.Random(seed), classes=2 + seed % 2)
    assert abs(eb.bayes_error(problem_of(priors, models)).mpf(30) - oracles.least_risk(priors, models)) < 1e-17


@pytest.mark.parametrize("seed", range(100, 108))
def test_the_risk_of_a_random_problem_and_its_confusion_matrix(seed):
    chance = random.Random(seed)
    priors, models = oracles.random_problem(chance)
    loss = [[chance.randint(-1, 1), chance.randint(2, 6)], [chance.randint(2, 6), 0], [Fraction(3, 2)] * 2]
    problem, expected = problem_of(priors, models, loss=loss), oracles.least_risk(priors, models, loss)
    matrix = eb.confusion(problem).matrix
    weighted = (oracles.real(priors[i] * loss[a][i]) * matrix[a][i].mpf(30) for a in range(3) for i in range(2))
    assert abs(eb.risk(problem).risk.mpf(30) - expected) < 1e-16
    assert abs(mpmath.fsum(weighted) - expected) < 1e-16


@pytest.mark.parametrize("seed", range(200, 215))
def test_no_own_rule_beats_the_bayes_rule_whose_risk_is_the_error(seed):
    chance = random.Random(seed)
    priors, models = oracles.random_problem(chance)
    rule = [
        f"|x - {chance.randint(0, 3)}| <= {chance.randint(0, 8)}/4: w{chance.randint(1, 2)}",
        "x > 1: w1",
        "else: w2",
    ]
    own, error = eb.risk(problem_of(priors, models, rule=rule)), eb.bayes_error(problem_of(priors, models))
    assert (
        own.risk.mpf(30) >= error.mpf(30) == own.bayes_risk.mpf(30) == eb.risk(problem_of(priors, models)).risk.mpf(30)
    )


def test_the_mixture_of_the_standard_figure():
    def difference(x):
        return mpmath.npdf(x) - (3 * mpmath.npdf(x, 1) + 2 * mpmath.npdf(x, -1, mpmath.sqrt(2))) / 5

    low, high = mpmath.findroot(difference, -1.6), mpmath.findroot(difference, 0.8)
    mixture = (
        3 * (ncdf(high, 1) - ncdf(low, 1)) + 2 * (ncdf(high, -1, 2 ** mpf(0.5)) - ncdf(low, -1, 2 ** mpf(0.5)))
    ) / 5
    problem = pair(eb.Normal(0, 1), 0.6 * eb.Normal(1, 1) + 0.4 * eb.Normal(-1, variance=2))
    assert [point.decimal(25) for point in eb.boundary(problem).boundaries] == [digits(low), digits(high)]
    assert eb.bayes_error(problem).decimal(25) == digits((ncdf(low) + ncdf(-high) + mixture) / 2)


def test_a_tiny_error_keeps_its_digits():
    assert eb.bayes_error(pair("N(0, 1)", "N(20000, 1)")).decimal(25) == digits(ncdf(-10000))


@pytest.mark.parametrize(
    ("problem", "expected"),
    [
        (pair("N(0, 1)", "N(0, sd=2)", "1/3, 2/3"), [("w2", "-inf", "inf")]),  # the curves touch at 0
        (pair("Uniform(0, 2)", "Uniform(1, 3)"), [("w1", "0", "1"), ("w1 w2", "1", "2"), ("w2", "2", "3")]),
        (pair("Uniform(0, 1)", "Uniform(2, 3)"), [("w1", "0", "1"), ("w2", "2", "3")]),
        (pair("Beta(1/2, 1)", "Beta(1, 1/2)"), [("w1", "0", "0.5"), ("w2", "0.5", "1")]),
        (pair("Logistic(0, 2)", "Logistic(6, 2)"), [("w1", "-inf", "3"), ("w2", "3", "inf")]),
        (pair("(N(0, sd=3) + N(-1, 1))/2", "(N(0, sd=3) + N(3, 1))/2"), [("w1", "-inf", "1"), ("w2", "1", "inf")]),
        (pair("Poisson(0)", "Poisson(1)"), [("w1", "0", "0"), ("w2", "1", "inf")]),
    ],
)
def test_regions_that_follow_from_symmetry_or_support(problem, expected):
    assert regions(problem) == expected


def test_the_boundary_across_a_gap_is_its_middle():
    assert [point.decimal() for point in eb.boundary(pair("Uniform(0, 1)", "Uniform(2, 4)")).boundaries] == ["1.5"]


@pytest.mark.parametrize(
    "likelihoods",
    [
        ("Rayleigh(1)", "Rayleigh(2)"),
        ("LogNormal(0, 1)", "LogNormal(1, 2)"),
        ("Cauchy(0, 1)", "Cauchy(1, 3)"),
        ("StudentT(4, 0, 1)", "StudentT(4, 1, 2)"),
        ("Gamma(2, rate=1)", "Gamma(7/2, rate=1)"),
        ("N(0, 1)", "(N(-2, 1) + N(2, 1))/2"),
        ("Beta(2, 5)", "Beta(5, 2)"),
    ],
)
def test_closed_forms_are_found(likelihoods):
    boundaries = eb.boundary(pair(*likelihoods, priors="0.4, 0.6")).boundaries
    assert boundaries
    assert [point.why for point in boundaries] == [None] * len(boundaries)


def test_named_outcomes_and_a_rule_on_them():
    tables = "Categorical({red: 0.2, blue: 0.8})", "Categorical({red: 0.6, green: 0.4})"
    assert eb.bayes_error(pair(*tables)).decimal() == "0.1"
    assert eb.posterior(pair(*tables), at="red").posteriors[1].decimal() == "0.75"
    assert eb.risk(pair(*tables, rule=["x = blue or x = red: w1", "else: w2"])).risk.decimal() == "0.3"


@pytest.mark.parametrize(
    ("clause", "chance"), [("x < 2", 5), ("x <= 2", 11), ("r = 2", 6), ("x != 2", 10), ("x > 9", 0)]
)
def test_a_rule_on_counts_minds_its_ends(clause, chance):
    problem = pair("Binomial(4, 1/2)", "Poisson(1)", rule=[f"{clause}: w1", "else: w2"])
    assert eb.confusion(problem).matrix[0][0] == Fraction(chance, 16)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"likelihoods": ["N(0, 1)", "N(-1, 2)"]}, r"Normal\(-1, variance=2\) or Normal\(-1, sd=2\)"),
        ({"likelihoods": ["Exponential(2)"]}, r"Exponential\(rate=2\) or Exponential\(scale=2\)"),
        ({"likelihoods": ["N(0, 1)", "Poisson(3)"]}, "w1 has a continuous density but w2 has discrete counts"),
        ({"likelihoods": ["N(0, sd=-1)"]}, "sd is -1"),
        ({"likelihoods": ["Uniform(1, 1)"]}, "greater than low"),
        ({"likelihoods": ["0.5 N(0, 1) + 0.4 N(1, 1)"]}, "weights is 0.9"),
        ({"likelihoods": ["N(0, varience=1)"]}, "did you mean variance"),
        ({"likelihoods": ["N(x, 1)"]}, "x is the observation"),
        ({"likelihoods": ["N(a, 1)", "N(b, 1)"], "assume": ["a < b", "b < a"]}, "contradict"),
        ({"likelihoods": ["N(a, 1)"], "assume": "a < 0", "parameters": {"a": 1}}, "contradict the assumption a < 0"),
        ({"likelihoods": ["N(a, 1)"], "parameters": {"a": "b", "b": "a + 1"}}, "in terms of itself"),
        ({"priors": [0.333] * 3}, "0.999"),
        ({"priors": [0.5, 0.5], "likelihoods": ["N(0, 1)"]}, "1 likelihood but 2 priors"),
        ({"weights": [0, 0]}, "sum is 0"),
        ({"weights": [1, 1], "loss": "0,1,2;1,0,2"}, "a column for each of the 2 classes"),
        ({"weights": [1, 1], "rule": "else: w3"}, "'w3' is not one of w1, w2"),
        ({"likelihoods": ["N(0, 1)", "N(1, 1)"], "rule": "x < 0.5: w1"}, "leaves x from 1/2 to oo undecided"),
    ],
)
def test_bad_input_names_its_cause(arguments, message):
    with pytest.raises(eb.InputError, match=message):
        eb.risk(eb.Problem(**arguments))
