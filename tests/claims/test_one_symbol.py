"""Claims in one symbol, which root isolation decides."""

import re

import mpmath
import pytest
import sympy

import exactbayes as eb

SHIFTED = eb.Problem(likelihoods=["N(0, 1)", "N(d, 1)"])  # the error is Q(|d|/2), and the boundary d/2
NORMALS = eb.Problem(likelihoods=["N(0, 1)", "N(2, 1)"])  # the first posterior is 1/(1 + exp(2x - 2))
RATES = eb.Problem(likelihoods=["Exponential(rate=1)", "Exponential(rate=a)"])
COUNTS = eb.Problem(likelihoods=["Poisson(1)", "Poisson(3)"])  # the likelihood ratio is e^2/3^x


def judged(problem, claim, **options):
    return eb.check(problem, claim, **options)[0]


@pytest.mark.parametrize(
    ("problem", "claim", "remark"),
    [
        (SHIFTED, "boundary[1] != 7", "at d = 14, it is 7; .*"),
        (SHIFTED, "boundary[1]^2 != 3", r"at d = -2\*sqrt\(3\), .*"),
        (SHIFTED, "boundary[1] = exp(ln(d/2))", "at d = -1, the formula has no value .*; true for d > 0"),
        (SHIFTED, "boundary[1] = d (d^2 - 5)/(2 (d^2 - 5))", r"at d = -sqrt\(5\), the formula has no value .*"),
        (SHIFTED, "error = Q(|d|/2) (e^d - 3 d)/(e^d - 3 d)", "at d ≈ 0.619061286735945.*, the formula has no value.*"),
        (SHIFTED, "error = Piecewise((0, d^5 + d = 1), (Q(|d|/2), True))", "at d ≈ 0.754877666246692.*"),
        (SHIFTED, "error = Q(|d|/2) + max(0, 10^-30 - (e^d - 7 d)^2)", "at d = .*"),
        (NORMALS, "(posterior[1] - 0.3)^2 > 0", r"at x = 1 - ln\(3/7\)/2, it is 0"),
        (NORMALS, "(posterior[1] - 0.3)^2 >= 10^-80", "at x = .*"),
        (NORMALS, "likelihood_ratio > 1 + 2 (1 - x)", "at x = 1, .*"),  # e^t touches 1 + t
        (NORMALS, "exp(x - 22/7) > x - 15/7", "at x = 22/7, .*"),
        (NORMALS, "posterior[1] > exp(-exp(100))", "at x = .*"),
        (RATES, "kl[1,2] > 0", "at a = 1, .*"),
        (COUNTS, "likelihood_ratio != e^2/3^137", "at x = 137, .*"),
    ],
)
def test_a_claim_that_fails_at_one_point_or_far_out_is_refuted(problem, claim, remark):
    found = judged(problem, claim)
    assert found.verdict == "refuted"
    assert re.fullmatch(remark, found.remark)


def test_a_root_without_a_closed_form_is_a_counterexample():
    found = judged(SHIFTED, "error != 0.1")
    place = re.fullmatch("at d ≈ (.*), the two sides are equal", found.remark)[1]
    assert found.verdict == "refuted"
    assert mpmath.almosteq(mpmath.ncdf(-abs(mpmath.mpf(place)) / 2), 0.1, 1e-14)


@pytest.mark.parametrize(
    ("problem", "claim"),
    [
        (SHIFTED, "error != 0.6"),
        (SHIFTED, "boundary[1] != 0"),
        (SHIFTED, r"boundary[1] = \sqrt[3]{d^3}/2"),
        (SHIFTED, "kl[1,2] >= 2 total_variation^2"),  # Pinsker
        (NORMALS, "(posterior[1] - 0.3)^2 >= 0"),
        (NORMALS, "likelihood_ratio >= 1 + 2 (1 - x)"),
        (NORMALS, "evidence < 1/4"),  # its peak is exp(-1/2)/sqrt(2 pi) = 0.242
        (RATES, "kl[1,2] >= 0"),
        (RATES, "error <= bhattacharyya_bound"),
        (COUNTS, "posterior[1] != 1/2"),  # 2/ln 3 is not whole
    ],
)
def test_a_true_claim_is_proved(problem, claim):
    assert judged(problem, claim).verdict == "proved"


def test_a_claim_in_a_false_alarm_rate_is_decided():
    assert judged(NORMALS, "detection > a", alpha="a").verdict == "proved"
    assert judged(NORMALS, "detection != 0.9", alpha="a").verdict == "refuted"


def test_a_printed_number_is_proved_on_a_range():
    assert 0.155 < mpmath.ncdf(-1.01) < mpmath.ncdf(-0.98) < 0.165
    narrow = eb.Problem(likelihoods=["N(0, 1)", "N(d, 1)"], assume="1.96 < d < 2.02")
    assert judged(narrow, "error = 0.16").verdict == "rounded"


def test_symbols_that_the_claim_does_not_hold_are_no_obstacle():
    problem = eb.Problem("p, 1 - p", ["Exponential(rate=1)", "Exponential(rate=a)"])
    assert judged(problem, "kl[1,2] >= 0").verdict == "proved"


def test_a_range_without_rational_points_is_judged():
    problem = eb.Problem(likelihoods=["N(0, 1)", "N(d, 1)"], assume="d^2 = 2")
    assert [each.verdict for each in eb.check(problem, "error = Q(1/sqrt(2))", "error = Q(1)")] == ["proved", "refuted"]


def test_what_a_sympy_symbol_declares_is_its_range():
    problem = eb.Problem(likelihoods=[eb.Normal(0, 1), eb.Normal(sympy.Symbol("d", positive=True), 1)])
    assert judged(problem, "error < exp(-d^2/8)/2").verdict == "proved"  # they are equal at d = 0
