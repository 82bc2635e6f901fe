"""The user's own rule, against mpmath and brute force. A lone condition decides for the first of two classes."""

import operator
import subprocess
import sys
from fractions import Fraction
from itertools import product
from math import prod
from random import Random

import mpmath
import pytest
from mpmath import exp, ncdf, npdf, quad, sqrt

import exactbayes as eb
from tests import oracles

STANDARD = "MultivariateNormal([0, 0], diag(1, 1))"
SHIFTED = "MultivariateNormal([2, 1], diag(1, 2))"
WIDE = "MultivariateNormal([0, 0], diag(4, 4))"
CORRELATED = "MultivariateNormal([1, 0], [[2, 1], [1, 2]])"
MIXED = f"0.25 {STANDARD} + 0.75 {SHIFTED}"


def risk_of(first, second, condition):
    return eb.risk(eb.Problem(likelihoods=[first, second], rule=[f"{condition}: w1", "else: w2"])).risk


def product_below_one(mean1, mean2, sd2):
    def slices(x):
        return npdf(x, mean1) * ncdf(1 / x, mean2, sd2) + npdf(-x, mean1) * (1 - ncdf(-1 / x, mean2, sd2))

    return quad(slices, [0, 0.1, 0.5, 1, 2, 4, 15])


@pytest.mark.parametrize(
    ("first", "second", "condition", "chances"),
    [
        (STANDARD, CORRELATED, "x1 + x2 < 2", (ncdf(sqrt(2)), ncdf(1 / sqrt(6)))),
        (STANDARD, CORRELATED, "x1 > 0 and 2 x1 < 6", (ncdf(3) - 0.5, ncdf(sqrt(2)) - ncdf(-1 / sqrt(2)))),
        (STANDARD, CORRELATED, "|x1 - x2| < 1", (2 * ncdf(1 / sqrt(2)) - 1, 0.5 - ncdf(-sqrt(2)))),
        (STANDARD, SHIFTED, "x1 < 1 and x2 < 1", (ncdf(1) ** 2, ncdf(-1) / 2)),
        (STANDARD, SHIFTED, "x1 x2 < 1", (product_below_one(0, 0, 1), product_below_one(2, 1, sqrt(2)))),
        (STANDARD, WIDE, "sqrt(x1^2 + x2^2) < 2", (1 - exp(-2), 1 - exp(-0.5))),
        ("MultivariateNormal([0], [[1]])", "MultivariateNormal([2], [[4]])", "x < 1", (ncdf(1), ncdf(-0.5))),
        (MIXED, WIDE, "x1 < 1", (ncdf(1) / 4 + 3 * ncdf(-1) / 4, ncdf(0.5))),
        ("Repeated(N(0, 1), 4)", "Repeated(N(2, 1), 4)", "x1 + x2 < 2", (ncdf(sqrt(2)), ncdf(-sqrt(2)))),
        ("Repeated(Bernoulli(0.2), 100)", "Repeated(Bernoulli(0.5), 100)", "x1 + x9 < 2", (0.96, 0.75)),
        ("Categorical({d: 0.2, e: 0.8})", "Categorical({d: 0.7, e: 0.3})", "x = e", (0.8, 0.3)),
        ("Categorical({d: 0.2, 'a b': 0.8})", "Categorical({d: 0.7, 'a b': 0.3})", "x = 'a b'", (0.8, 0.3)),
    ],
)
def test_the_risk_follows_from_the_chances_of_the_condition(first, second, condition, chances):
    assert float(risk_of(first, second, condition)) == pytest.approx(float(1 - chances[0] + chances[1]) / 2, rel=1e-11)


@pytest.mark.parametrize(
    ("second", "condition", "t", "expected"),
    [
        (SHIFTED, "x1 + x2 < t", 1, (ncdf(-1 / sqrt(2)) + ncdf(-2 / sqrt(3))) / 2),
        (WIDE, "x1^2 + x2^2 < t^2", 2, (exp(-2) + 1 - exp(-0.5)) / 2),
        (SHIFTED, "t x1 < 0", -3, (0.5 + ncdf(2)) / 2),
        (SHIFTED, "t x1 < 0", 0, 0.5),
    ],
)
def test_a_symbol_in_a_rule_on_normals_gives_a_formula(second, condition, t, expected):
    assert float(risk_of(STANDARD, second, condition).subs(t=t)) == pytest.approx(float(expected), rel=1e-11)


def test_a_misspelt_outcome_is_refused():
    with pytest.raises(eb.InputError, match="bleu"):
        risk_of("Categorical({red: 0.2, blue: 0.8})", "Categorical({red: 0.7, blue: 0.3})", "x = bleu")


OPERATORS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
}


def random_rule(chance, sides):
    """Clauses for three classes, and the same as a function. `sides` maps text to a function of the observation."""
    relations = [
        (chance.choice(list(sides)), chance.choice(list(OPERATORS)), Fraction(chance.randint(-2, 9), 2))
        for _ in range(4)
    ]
    a, b, c, d = ("{} {} {}".format(*relation) for relation in relations)

    def decide(x):
        p, q, r, s = (OPERATORS[name](sides[side](x), bound) for side, name, bound in relations)
        return 0 if p and q else 1 if r or s else 2

    return [f"{a} and {b}: w1", f"{c} or {d}: w2", "else: w3"], decide


ONE_FEATURE = {
    "x": lambda x: x,
    "x/2": lambda x: x / 2,
    "|x - 2|": lambda x: abs(x - 2),
    "(x - 1)^2": lambda x: (x - 1) ** 2,
    "x (3 - x)": lambda x: x * (3 - x),
    "max(x, 1)": lambda x: max(x, 1),
}


@pytest.mark.parametrize("seed", range(40))
def test_a_rule_on_counts_agrees_with_a_visit_to_each(seed):
    chance = Random(seed)
    _, models = oracles.random_problem(chance, 3, oracles.DISCRETE)
    clauses, decide = random_rule(chance, ONE_FEATURE)
    matrix = eb.confusion(eb.Problem(likelihoods=[model.text for model in models], rule=clauses)).matrix
    actions = {r: decide(Fraction(r)) for r in range(-3, 120)}
    for action, (place, model) in product(range(3), enumerate(models)):
        expected = sum(model.density(r) for r in actions if actions[r] == action)
        assert float(matrix[action][place]) == pytest.approx(float(expected), abs=1e-12)


@pytest.mark.parametrize("seed", range(12))
def test_a_rule_on_the_line_agrees_with_quadrature(seed):
    chance = Random(seed)
    _, models = oracles.random_problem(chance, 3, oracles.CONTINUOUS)
    clauses, decide = random_rule(chance, ONE_FEATURE)
    matrix = eb.confusion(eb.Problem(likelihoods=[model.text for model in models], rule=clauses)).matrix

    def action_at(x):
        return decide(Fraction(float(x)))

    expected = [0, 0, 0]
    for low, high in oracles.cells(models[:1], action_at):
        inside = (max(low, min(high, 0) - 50) + min(high, max(low, 0) + 50)) / 2
        expected[action_at(inside + min(high - low, 1) / mpmath.pi**4)] += oracles.integral(
            models[0].density, low, high
        )
    assert [float(row[0]) for row in matrix] == pytest.approx(list(map(float, expected)), abs=1e-3)


@pytest.mark.parametrize("seed", range(12))
def test_a_rule_on_finite_features_agrees_with_a_visit_to_each_outcome(seed):
    chance, count = Random(seed), (3, 8)[seed % 2]
    heads = [[Fraction(chance.randint(0, 10), 10) for _ in range(count)] for _ in range(3)]
    sides = {" + ".join(f"x{k + 1}" for k in range(count)): sum, "3 x1 x2 - x3": lambda x: 3 * x[0] * x[1] - x[2]}
    clauses, decide = random_rule(chance, sides)
    likelihoods = [eb.Independent(*map(eb.Bernoulli, own)) for own in heads]
    expected = [[0] * 3 for _ in range(3)]
    for x, (place, own) in product(product((0, 1), repeat=count), enumerate(heads)):
        expected[decide(x)][place] += prod(p if bit else 1 - p for p, bit in zip(own, x, strict=True))
    matrix = eb.confusion(eb.Problem(likelihoods=likelihoods, rule=clauses)).matrix
    assert [[value.exact for value in row] for row in matrix] == expected


@pytest.mark.parametrize(
    ("condition", "outcomes"),
    [
        ("exp(x - 3) <= x - 2", {3}),  # the sides touch without crossing
        ("exp(x - 1) <= x", {1}),
        ("(2^x - 16)^2 = 0", {4}),
        ("exp(x) < 3 x + 5", {1, 2}),
        ("sqrt(x) <= 2", {1, 2, 3, 4}),  # it has no value below the outcomes
        ("sqrt(6 - x) < 1", {6}),
        ("1/x > 0.3", {1, 2, 3}),
    ],
)
def test_a_formula_is_judged_at_the_counts_alone(condition, outcomes):
    second = sum(Fraction(1, 3) for outcome in outcomes if outcome <= 3)
    found = risk_of("DiscreteUniform(1, 6)", "DiscreteUniform(1, 3)", condition)
    assert found.exact == (1 - Fraction(len(outcomes), 6) + second) / 2


def test_clauses_need_not_decide_what_cannot_occur():
    problem = eb.Problem(likelihoods=[STANDARD, WIDE], rule=["0 <= x1^2 + x2^2 < 4: w1", "x1^2 + x2^2 >= 4: w2"])
    assert float(eb.risk(problem).risk) == pytest.approx(float(exp(-2) + 1 - exp(-0.5)) / 2)


@pytest.mark.parametrize(
    ("likelihood", "rule", "cause"),
    [
        (STANDARD, ["y1 < 1: w1", "else: w2"], "does not mention the observation"),
        (STANDARD, ["x3 < 1: w1", "else: w2"], "x1 to x2"),
        (STANDARD, ["x1 < 0 and x2 < 0: w1", "x1 > 0: w2"], "undecided"),
        ("Poisson(2)", ["x < 3: w1", "x > 3: w2"], "x = 3 undecided"),
        ("N(0, 1)", ["sqrt(x) < 1: w1", "else: w2"], "rule has no real value"),
    ],
)
def test_a_faulty_rule_is_refused_with_its_cause(likelihood, rule, cause):
    with pytest.raises(eb.InputError, match=cause):
        eb.risk(eb.Problem(likelihoods=[likelihood] * 2, rule=rule))


@pytest.mark.parametrize("threshold", [-1, 0, 1, 2, 5, 12])
def test_a_symbolic_threshold_stays_in_the_support_of_each_class(threshold):
    problem = eb.Problem(likelihoods=["Bernoulli(1/4)", "DiscreteUniform(1, 10)"], rule=["x >= t: w1", "else: w2"])
    coin, die = (value.subs(t=threshold) for value in eb.confusion(problem).matrix[0])
    assert coin == sum(mass for x, mass in enumerate([Fraction(3, 4), Fraction(1, 4)]) if x >= threshold)
    assert die == Fraction(sum(x >= threshold for x in range(1, 11)), 10)


def test_a_threshold_stays_in_a_symbolic_support():
    problem = eb.Problem(likelihoods=["DiscreteUniform(0, a)", "Poisson(1)"], rule=["x < 3: w1", "else: w2"])
    below = eb.confusion(problem).matrix[0][0]
    assert [below.subs(a=a) for a in (1, 2, 5)] == [1, 1, Fraction(1, 2)]


def test_a_rule_on_one_feature_loads_nothing_for_several():
    script = (
        "import sys, exactbayes as eb;"
        "eb.risk(eb.Problem(likelihoods=['N(0, 1)', 'N(1, 1)'], rule=['x < 1: w1', 'else: w2']));"
        "print([name for name in sys.modules if '.several' in name or 'values.gaussian' in name])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_a_feature_that_is_a_count_in_one_class_and_a_table_in_another():
    likelihoods = ["Independent(Poisson(1), N(1, 1))", "Independent(Categorical({0.5: 1/3, 1.5: 2/3}), N(0, 1))"]
    matrix = eb.confusion(eb.Problem(likelihoods=likelihoods, rule=["x1 <= 1: w1", "else: w2"])).matrix
    assert [float(entry) for entry in matrix[0]] == pytest.approx([float(2 * exp(-1)), 1 / 3], rel=1e-14)


@pytest.mark.parametrize(("condition", "refusal"), [("x1 < 1", eb.InputError), ("x1 = a", eb.CannotTell)])
def test_a_feature_that_is_a_count_in_one_class_and_a_name_in_another(condition, refusal):
    with pytest.raises(refusal):
        risk_of("Independent(Poisson(1), N(1, 1))", "Independent(Categorical({a: 1/2, b: 1/2}), N(0, 1))", condition)


def test_a_rule_has_no_condition_where_nothing_is_observed():
    assert eb.risk(eb.Problem(priors=[0.3, 0.7], rule=["else: w1"])).risk == 0.7
    with pytest.raises(eb.InputError, match="nothing is observed"):
        eb.risk(eb.Problem(priors=[0.3, 0.7], rule=["x < 1: w1", "else: w2"]))
