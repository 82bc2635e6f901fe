"""The user's own rule, against mpmath. The classes are equally likely, and the condition decides for the first."""

import pytest
from mpmath import exp, ncdf, npdf, quad, sqrt

import exactbayes as eb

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
