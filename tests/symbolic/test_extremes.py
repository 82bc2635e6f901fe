"""Numbers a hair from a tie, and parameters at the far ends of their ranges."""

import mpmath
import pytest
from flint import arb
from sympy import Rational, S

import exactbayes as eb
from exactbayes import limits
from exactbayes.analysis.roots.count_charts import count_chart
from exactbayes.analysis.terms import Term, X
from exactbayes.symbolic.balls import ends_of, whole_near
from exactbayes.symbolic.between import Between
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.precision import working_precision


def error_of(*likelihoods):
    return eb.bayes_error(eb.Problem(likelihoods=likelihoods))


@pytest.mark.parametrize("side, expected", [(-1, "0.1"), (1, "0.2")])
def test_a_number_within_a_few_radii_of_a_tie(side, expected):
    gaps = (Rational(multiple, 7 << bits) for bits in range(20, 50) for multiple in range(1, 16))
    assert {eb.Value(Rational(15, 100) + side * gap).decimal(1) for gap in gaps} == {expected}


def test_a_ball_whose_upper_end_rounds_up_to_a_whole_number_is_not_above_it():
    with working_precision(20):
        assert whole_near(arb(3 - 2**-17, 3 * 2**-19)) == (3, False)


def test_unknown_numbers_do_not_cancel():
    assert ball_at(Between(S.Zero, S.One) - Between(S.Zero, S.One), 64).contains(arb(0, 0.99))


def test_the_ends_of_a_ball_of_huge_exponent_are_refused():
    with working_precision(64), pytest.raises(eb.LimitError):
        ends_of(arb(-(10**12)).exp())


@pytest.mark.parametrize(
    "likelihoods",
    [
        ("Gamma(1e300, rate=1)", "Gamma(1e300, rate=1 + 1e-150)"),
        ("N(0, 1)", "1e-300 N(1e300, 1) + (1 - 1e-300) N(1, 1)"),
    ],
)
def test_classes_that_are_all_but_two_normals_one_deviation_apart(likelihoods, forty_digits):
    assert error_of(*likelihoods).decimal(25) == mpmath.nstr(mpmath.ncdf(-0.5), 25, strip_zeros=False)


def test_beta_tails_beyond_a_tiny_crossing():
    """Near 0 the distribution functions are t and t², up to a factor of 1 + O(1e-12); they are parted at t = 1/2."""
    assert error_of("Beta(1e-6, 1e9)", "Beta(2e-6, 1e9)").decimal(9) == "0.375000000"


def test_a_far_normal_tail():
    with mpmath.workdps(60):
        assert error_of("N(0, 1)", "N(2e12, 1)").decimal(20) == mpmath.nstr(
            mpmath.ncdf(-(10**12)), 20, strip_zeros=False
        )


@pytest.mark.parametrize("likelihoods", [("N(0, 1)", "Cauchy(1, 1)"), ("Poisson(30)", "Poisson(40)")])
def test_a_threshold_search_gives_up_when_its_time_is_spent(likelihoods, monkeypatch):
    monkeypatch.setattr(limits, "SEARCH_SECONDS", -1)
    with pytest.raises(eb.LimitError, match="seconds"):
        eb.neyman_pearson(eb.Problem(likelihoods=likelihoods), alpha=0.01).detection.decimal()


def test_threshold_of_counts_just_below_a_whole_number():
    """The log-ratio is r - 3 + gap, so it is positive from r = 3 on."""
    for gap in (Rational(multiple, 7 << bits) for bits in range(152, 162) for multiple in range(1, 16)):
        terms = [Term(S.One, gap - 3, {X: S.One}), Term(S.NegativeOne, S.Zero, {})]
        assert count_chart(terms, S.Zero, S(10)).points == (3,)


def test_a_crossing_too_close_to_an_end_to_place_leaves_the_error_provable_but_not_the_boundary(forty_digits):
    """The Weibull density is the larger again within exp(-10^6) of 1, where neither class has mass to speak of."""
    cuts = [
        mpmath.findroot(lambda x: mpmath.log(6 * x * (1 - x) / (50 * (5 * x) ** 9)) + (5 * x) ** 10, start)
        for start in (0.13, 0.23)
    ]
    beta, weibull = (
        below(cuts[1]) - below(cuts[0])
        for below in (lambda x: x * x * (3 - 2 * x), lambda x: -mpmath.exp(-((5 * x) ** 10)))
    )
    problem = eb.Problem(likelihoods=["Beta(2, 2)", "Weibull(10, 0.2)"])
    assert eb.bayes_error(problem).decimal(25) == mpmath.nstr((beta + 1 - weibull) / 2, 25, strip_zeros=False)
    with pytest.raises(eb.CannotTell):
        eb.boundary(problem)
