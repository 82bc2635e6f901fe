"""Claims with functions that oscillate. Each is judged rightly or left undecided, and a false one never agrees."""

import pytest

import exactbayes as eb

SHIFTED = eb.Problem(likelihoods=["N(0, 1)", "N(d, 1)"])
BOUNDED = eb.Problem(likelihoods=["N(0, 1)", "N(d, 1)"], assume="0 < d < 3")
SWINGING = eb.Problem(likelihoods=["N(0, 1)", "N(sin(t), 1)"])


@pytest.mark.parametrize(
    ("problem", "claim"),
    [
        (SHIFTED, r"error = Q(|d|/2) (\sin^2 d + \cos^2 d)"),
        (SHIFTED, r"\sin(2d) = 2 \sin d \cos d"),
        (SHIFTED, "error + sin(d) <= 3/2"),
        (BOUNDED, "sin(d) > 0"),  # since 3 < π
        (SWINGING, "error = Q(|sin(t)|/2)"),
        (SWINGING, "error >= Q(1/2)"),
    ],
)
def test_true_claims_are_proved(problem, claim):
    assert eb.check(problem, claim)[0].verdict == "proved"


@pytest.mark.parametrize("claim", ["sin(d) < 1", "cos(d) != 0"])
def test_a_bounded_range_is_cut_at_the_peak(claim):
    judgement = eb.check(BOUNDED, claim)[0]
    assert judgement.verdict == "refuted" and judgement.remark.startswith("at d = pi/2")


@pytest.mark.parametrize(
    ("problem", "claim"),
    [
        (SHIFTED, "sin(d) <= 1 - 10^-30"),
        (SHIFTED, "cos(d) != 0"),
        (SHIFTED, "error = Q(|d|/2) + max(0, sin(d) - 1 + 10^-30)"),
        (SWINGING, "error > Q(1/2)"),
    ],
)
def test_a_claim_that_fails_only_near_odd_multiples_of_half_pi_never_passes(problem, claim):
    assert eb.check(problem, claim)[0].verdict in ("refuted", "undecided")
