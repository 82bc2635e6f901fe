from fractions import Fraction
from math import comb

import mpmath
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import exactbayes as eb

thetas = st.integers(0, 10).map(lambda tenths: Fraction(tenths, 10)) | st.fractions(0, 1, max_denominator=50)
boxes = st.lists(st.tuples(st.integers(0, 6), thetas), min_size=1, max_size=6).filter(lambda b: any(w for w, _ in b))


def coins(box, n, **more):
    return eb.Problem(weights=[w for w, _ in box], likelihoods=[eb.Binomial(n, theta) for _, theta in box], **more)


def joint(box, n, r):
    total = sum(weight for weight, _ in box)
    return [Fraction(weight, total) * comb(n, r) * theta**r * (1 - theta) ** (n - r) for weight, theta in box]


def winners(scores):
    return tuple(f"w{number}" for number, score in enumerate(scores, 1) if score == max(scores))


def fraction(value):
    return Fraction(value.exact.p, value.exact.q)


BOOK = [(1, Fraction(4, 5)), (4, Fraction(3, 5)), (5, Fraction(3, 10))]


@settings(max_examples=150)
@given(boxes, st.integers(0, 12) | st.integers(0, 300))
def test_the_error_is_the_sum_over_all_outcomes(box, n):
    expected = sum(sum(row) - max(row) for row in (joint(box, n, r) for r in range(n + 1)))
    error = eb.bayes_error(coins(box, n))
    assert float(error) == float(expected)
    assert Fraction(error.decimal(places=40)) == round(expected, 40)
    assert fraction(error) == expected
    assert fraction(eb.accuracy(coins(box, n))) == 1 - expected


@settings(max_examples=150)
@given(boxes, st.integers(0, 40))
def test_the_regions_hold_each_outcome_s_likeliest_coins(box, n):
    regions = eb.boundary(coins(box, n)).regions
    found = {r: region.decide for region in regions for r in range(region.low.exact, region.high.exact + 1)}
    possible = [r for r in range(n + 1) if any(theta**r * (1 - theta) ** (n - r) for _, theta in box)]
    assert found == {r: winners(joint(box, n, r)) for r in possible}


@given(boxes, st.integers(0, 30), st.integers(0, 30))
def test_posteriors_are_bayes_formula(box, heads, tails):
    row = joint(box, heads + tails, heads)
    assume(sum(row))
    found = eb.posterior(coins(box, heads + tails), at=heads)
    assert list(map(fraction, found.posteriors)) == [part / sum(row) for part in row]
    assert (fraction(found.evidence), fraction(found.conditional_error)) == (sum(row), 1 - max(row) / sum(row))
    assert found.decide == winners(row)


@given(boxes, st.integers(0, 25), st.data())
def test_the_risk_is_the_sum_of_the_least_conditional_risks(box, n, data):
    row = st.lists(st.integers(-2, 5), min_size=len(box), max_size=len(box))
    loss = data.draw(st.lists(row, min_size=len(box), max_size=len(box) + 1))
    heights = [joint(box, n, r) for r in range(n + 1)]
    expected = sum(min(sum(a * b for a, b in zip(costs, each, strict=True)) for costs in loss) for each in heights)
    assert fraction(eb.risk(coins(box, n, loss=loss)).risk) == expected


def test_the_book_s_example():
    assert fraction(eb.bayes_error(coins(BOOK, 10))) == Fraction(11129580507, 50000000000)  # Ishii and Ueda, 3.4


@pytest.mark.usefixtures("forty_digits")
def test_boundaries_are_where_two_log_posteriors_are_equal():
    def crossing(first, second):
        (w1, t1), (w2, t2) = ((w, mpmath.mpf(t.numerator) / t.denominator) for w, t in (BOOK[first], BOOK[second]))
        return mpmath.findroot(lambda r: mpmath.log(w1 * (t1 / t2) ** r * ((1 - t1) / (1 - t2)) ** (10 - r) / w2), 5)

    found = [*eb.boundary(coins(BOOK, 10)).boundaries, *eb.boundary(coins(BOOK, 10), between=("w1", "w3")).boundaries]
    assert [value.decimal(30) for value in found] == [
        mpmath.nstr(crossing(*pair), 30, strip_zeros=False) for pair in ((2, 1), (1, 0), (0, 2))
    ]


def test_a_tie_is_found_at_a_huge_n():
    mirrored = coins([(1, "0.4"), (1, "0.6")], 10**15)
    middle = 10**15 // 2  # by symmetry
    assert [(region.decide, region.high.exact) for region in eb.boundary(mirrored).regions] == [
        (("w1",), middle - 1),
        (("w1", "w2"), middle),
        (("w2",), 10**15),
    ]
    assert eb.posterior(mirrored, at=middle).posteriors[0].decimal() == "0.5"


def test_a_fraction_of_more_than_4300_digits():
    n, box = 5001, [(1, Fraction(3, 10)), (1, Fraction(7, 10))]
    numerator = sum(comb(n, r) * 7**r * 3 ** (n - r) for r in range(n // 2 + 1))
    assert fraction(eb.bayes_error(coins(box, n))) == Fraction(numerator, 10**n)


def test_a_thousand_coins():
    box = [(1 + number % 3, Fraction(number, 1001)) for number in range(1, 1001)]
    expected = 1 - sum(max(joint(box, 6, r)) for r in range(7))
    assert fraction(eb.bayes_error(coins(box, 6))) == expected


def test_the_priors_decide_alone():
    problem = eb.Problem(weights=[30, 30, 10])
    assert eb.posterior(problem).decide == ("w1", "w2")
    assert fraction(eb.bayes_error(problem)) == Fraction(4, 7)
