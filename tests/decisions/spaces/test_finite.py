"""Finite vector problems, against a sum over every outcome in Fractions."""

from fractions import Fraction
from itertools import product
from math import comb, prod

import mpmath
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exactbayes as eb
from exactbayes.decisions.partition import risk_gains
from exactbayes.decisions.spaces.product_rules import tallied_rule
from exactbayes.distributions.ratios import ratio_groups


def shares(size):
    """Small weights, so that zeros and ties are common."""
    weights = st.lists(st.integers(0, 3), min_size=size, max_size=size).filter(any)
    return weights.map(lambda own: [Fraction(weight, sum(own)) for weight in own])


@st.composite
def tables(draw):
    """tables[class][feature][outcome], with some features alike."""
    classes = draw(st.integers(1, 4))
    sizes = draw(st.lists(st.integers(2, 3), min_size=1, max_size=3))
    kinds = [[draw(shares(size)) for _ in range(classes)] for size in sizes]
    features = draw(st.lists(st.sampled_from(kinds), min_size=2, max_size=5))
    return [list(own) for own in zip(*features, strict=True)]


def independent(own):
    return eb.Independent(*map(eb.Categorical, own))


def outcome_masses(classes):
    for outcome in product(*(range(len(feature)) for feature in classes[0])):
        masses = [prod(feature[value] for feature, value in zip(own, outcome, strict=True)) for own in classes]
        if any(masses):
            yield masses


def masses_by_best_actions(classes, priors, loss):
    found = {}
    for masses in outcome_masses(classes):
        risks = [sum(map(prod, zip(row, priors, masses, strict=True))) for row in loss]
        best = tuple(action for action, risk in enumerate(risks) if risk == min(risks))
        found[best] = [a + b for a, b in zip(found.get(best, [0] * len(masses)), masses, strict=True)]
    return found


def fraction(number):
    return Fraction(number.p, number.q)


@settings(max_examples=150)
@given(tables(), st.data())
def test_each_set_of_tied_actions_gets_its_mass(classes, data):
    count = len(classes)
    priors = data.draw(shares(count))
    rows = st.lists(st.integers(-1, 2), min_size=count, max_size=count)
    zero_one = [[int(action != place) for place in range(count)] for action in range(count)]
    loss = data.draw(st.just(zero_one) | st.lists(rows, min_size=count, max_size=count + 2))
    problem = eb.Problem(priors, map(independent, classes), loss=loss)
    expected = masses_by_best_actions(classes, priors, loss)
    regions = tallied_rule(problem.likelihoods, risk_gains(problem)).regions
    assert {region.actions: list(map(fraction, region.outcomes.masses)) for region in regions} == expected
    for action, row in enumerate(eb.confusion(problem).matrix):
        taken = [masses for best, masses in expected.items() if best[0] == action]
        assert list(row) == [sum(masses[place] for masses in taken) for place in range(count)]


@settings(max_examples=40)
@given(tables())
def test_ratio_groups_are_the_outcomes_merged_by_ratio(classes):
    expected = {}
    for masses in outcome_masses(classes):
        ratio = tuple(mass / sum(masses) for mass in masses)
        expected[ratio] = expected.get(ratio, 0) + sum(masses)
    groups = [tuple(map(fraction, group)) for group in ratio_groups(list(map(independent, classes)))]
    assert sorted(groups) == sorted(tuple(share * total for share in ratio) for ratio, total in expected.items())


@settings(max_examples=25)
@given(st.lists(shares(3), min_size=2, max_size=3), st.integers(0, 6))
def test_repeated_tables(classes, n):
    error = 1 - sum(map(max, outcome_masses([[own] * n for own in classes]))) / Fraction(len(classes))
    assert eb.bayes_error(eb.Problem(None, [eb.Repeated(eb.Categorical(own), n) for own in classes])) == error


def test_nested_products_and_mixtures_of_them():
    a, b, c = ([Fraction(10 - tenths, 10), Fraction(tenths, 10)] for tenths in (2, 5, 9))
    nested = "Repeated(Independent(Bernoulli(0.2), Repeated(Bernoulli(0.5), 2)), 3)"
    mixed = "0.25 Repeated(Bernoulli(0.9), 9) + 0.75 Repeated(Bernoulli(0.2), 9)"
    rows = outcome_masses([[a, b, b] * 3, [c] * 9, [a] * 9])
    error = sum(min(first, (high + 3 * low) / 4) for first, high, low in rows) / 2
    assert eb.bayes_error(eb.Problem(None, [nested, mixed])) == error


def test_breimans_led_digits_with_seventeen_features_of_noise():
    """Breiman, Friedman, Olshen and Stone (1984), section 2.6.1, print 0.26."""
    digits = "1110111 0010010 1011101 1011011 0111010 1101011 1101111 1010010 1111111 1111011".split()  # noqa: SIM905
    lit = {"0": [Fraction(9, 10), Fraction(1, 10)], "1": [Fraction(1, 10), Fraction(9, 10)]}
    classes = [[lit[segment] for segment in digit] for digit in digits]
    error = eb.bayes_error(eb.Problem(None, [independent(own + [[0.5, 0.5]] * 17) for own in classes]))
    assert error == 1 - sum(map(max, outcome_masses(classes))) / 10
    assert error.decimal() == "0.25997752"


@pytest.mark.parametrize("chances", [(50, 52), (50, 52, 55)])
def test_a_thousand_like_features(chances):
    problem = eb.Problem(None, [eb.Independent([eb.Bernoulli(Fraction(p, 100))] * 1000) for p in chances])
    right = sum(comb(1000, r) * max(p**r * (100 - p) ** (1000 - r) for p in chances) for r in range(1001))
    assert eb.bayes_error(problem) == 1 - Fraction(right, len(chances) * 100**1000)


def unrelated(classes, features):
    chances = [
        [Fraction(pow(7, 1 + place + classes * j, 1009), 1009) for j in range(features)] for place in range(classes)
    ]
    return [eb.Independent(*map(eb.Bernoulli, own)) for own in chances]


def test_meeting_in_the_middle_agrees_with_scoring_every_pair():
    pair = unrelated(2, 17)
    assert eb.bayes_error(eb.Problem([0.3, 0.7], pair)) == eb.bayes_error(eb.Problem([0.3, 0.7, 0], [*pair, pair[0]]))


@pytest.mark.parametrize(
    "likelihoods",
    [
        unrelated(2, 60),
        unrelated(3, 30),
        ["Repeated(Categorical([0.2, 0.3, 0.5]), 10^18)", "Repeated(Categorical([0.3, 0.4, 0.3]), 10^18)"],
    ],
)
def test_too_many_outcomes_are_refused(likelihoods):
    with pytest.raises(eb.LimitError, match="posterior"):
        eb.bayes_error(eb.Problem(None, likelihoods))


@pytest.mark.parametrize("n", [3, 7])
def test_irrational_probabilities(n):
    problem = eb.Problem(
        None, [f"Repeated(Categorical([1/pi, 1/2, 1/2 - 1/pi]), {n})", f"Repeated(DiscreteUniform(0, 2), {n})"]
    )
    with mpmath.workdps(40):
        classes = [[[1 / mpmath.pi, 0.5, 0.5 - 1 / mpmath.pi]] * n, [[mpmath.mpf(1) / 3] * 3] * n]
        assert abs(eb.bayes_error(problem).mpf(30) - sum(map(min, outcome_masses(classes))) / 2) < 1e-28


def test_symbolic_probabilities():
    error = eb.bayes_error(eb.Problem(None, ["Independent(Bernoulli(p), Bernoulli(q))", "Repeated(Bernoulli(1/3), 2)"]))
    for p, q in product([Fraction(1, 5), Fraction(1, 3), Fraction(9, 10)], repeat=2):
        classes = [[[1 - p, p], [1 - q, q]], [[Fraction(2, 3), Fraction(1, 3)]] * 2]
        assert error.subs(p=p, q=q) == sum(map(min, outcome_masses(classes))) / 2


def test_named_outcomes_have_posteriors_and_regions():
    first = "Independent(Bernoulli(0.2), Categorical({red: 0.1, blue: 0.9}))"
    problem = eb.Problem(None, [first, "Independent(Bernoulli(0.5), Categorical({red: 0.5, blue: 0.5}))"])
    assert eb.posterior(problem, "1, blue").posteriors[0] == Fraction(18, 18 + 25)
    assert {region.decide: region.outcomes for region in eb.boundary(problem).regions}[("w1",)] == ((0, "blue"),)
    with pytest.raises(eb.InputError, match="red, blue"):
        eb.posterior(problem, "1, green")


def test_the_discriminant_of_binary_features_is_the_log_of_prior_times_likelihood():
    classes = ["Independent(Bernoulli(0.8), Bernoulli(0.7))", "Independent(Bernoulli(0.1), Categorical([0.6, 0.4]))"]
    first, second = eb.boundary(eb.Problem([0.3, 0.7], classes)).discriminants
    assert float(first.subs(x1=1, x2=0)) == pytest.approx(mpmath.log(0.3 * 0.8 * 0.3))
    assert float(second.subs(x1=0, x2=1)) == pytest.approx(mpmath.log(0.7 * 0.9 * 0.4))


def test_no_discriminant_hides_an_impossible_outcome():
    classes = ["Independent(Bernoulli(1), Bernoulli(0.7))", "Independent(Bernoulli(0.1), Bernoulli(0.4))"]
    assert eb.boundary(eb.Problem(None, classes)).discriminants == ()
