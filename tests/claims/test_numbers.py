import pickle
from fractions import Fraction
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

import exactbayes as eb

PRIORS, THETAS = [Fraction(k, 10) for k in (1, 4, 5)], [Fraction(k, 10) for k in (8, 6, 3)]
NORMALS = eb.Problem(likelihoods=["N(0, 1)", "N(2, 1)"])
NESTED = eb.Problem(likelihoods=["Uniform(0, 1)", "Uniform(0, 2)"])


def coins(n):
    return eb.Problem(PRIORS, [eb.Binomial(n, theta) for theta in THETAS])


def coin_error(n):
    joint = [
        [p * comb(n, r) * t**r * (1 - t) ** (n - r) for p, t in zip(PRIORS, THETAS, strict=True)] for r in range(n + 1)
    ]
    return 1 - sum(map(max, joint))


def verdict(problem, claim, **options):
    return eb.check(problem, claim, **options)[0].verdict


@given(st.integers(1, 30), st.integers(1, 40), st.integers(-2, 2), st.sampled_from(["e-{}", "%"]))
def test_a_printed_number_is_judged_at_its_last_place(n, places, offset, form):
    scaled = coin_error(n) * 10 ** (places + 2)
    figures = max(int(scaled) + offset, 1)
    text = f"{figures}e-{places + 2}" if form != "%" else f"{figures // 10**places}.{figures % 10**places:0{places}}%"
    gap = scaled - figures
    expected = "proved" if gap == 0 else "rounded" if abs(gap) <= 0.5 else "truncated" if 0 < gap < 1 else "refuted"
    assert verdict(coins(n), f"error = {text}") == verdict(coins(n), f"{text} = error") == expected


@pytest.mark.parametrize(
    ("problem", "claim", "expected"),
    [
        (coins(10), f"error = {coin_error(10)}", "proved"),
        (coins(10), "error = 2/9", "refuted"),
        (coins(10), "0.2 < error <= 0.22259161014 < accuracy", "proved"),
        (coins(10), "error < 0.22259161014", "refuted"),
        (coins(10), "error = 0.22 = 0.2299", "refuted"),
        (coins(10), "-error = -0.2225", "truncated"),
        (coins(10), "-error = -0.2227", "refuted"),
        (coins(10), "error = Sum(conditional_error(r) evidence(r), (r, -2, 14))", "proved"),
        (coins(10), "evidence(11) = 0", "proved"),
        (coins(10), "posterior[2](boundary[1]) = posterior[3](boundary[1])", "proved"),
        (coins(10), "posterior[1] + posterior[2] + posterior[3] = 1", "proved"),
        (coins(10), "posterior[1] < 0.7", "refuted"),
        (coins(10**12), "error = 0", "refuted"),
        (coins(10**12), "error = 1.86e-10712364704", "rounded"),  # 1.8617e-10712364704 by mpmath
        (NORMALS, "error = Q(1) + 10^-40", "refuted"),
        (NORMALS, "error = Q(1) + 10^-400", "refuted"),
        (NORMALS, "error = (1 - erf(1/sqrt(2)))/2 + exp(-10^6)", "refuted"),
        (NORMALS, r"$error = \frac12 \operatorname{erfc}(1/\sqrt2)$", "proved"),
        (NORMALS, r"error = 1.587 \times 10^{-1}", "rounded"),
        (NORMALS, "decide(1) = w2", "proved"),
        (NORMALS, "decide(1) = w1 or w2", "proved"),
        (NORMALS, "decide(0) = [w1, w2]", "refuted"),
        (NORMALS, r"\omega_1 = decide(0)", "proved"),
        (NESTED, "log_posterior[1](3/2) = -oo", "proved"),
        (NESTED, "log_posterior[1](3/2) = -1e308", "refuted"),
        (NESTED, "error < oo", "proved"),
        (eb.Problem([1 / 8, 7 / 8]), "error = 0.12 and error = 0.13", "rounded"),
    ],
)
def test_verdicts(problem, claim, expected):
    assert verdict(problem, claim) == expected


def test_a_wrong_number_gets_its_right_digits_and_the_true_value():
    found = eb.check(coins(100), "error = 0.006150932942506893")
    assert not found
    assert found[0].remark == f"right to 14 digits; it is 0.00{round(coin_error(100) * 10**22)}"
    assert pickle.loads(pickle.dumps(found)) == found


def test_options_reach_the_values_that_need_them():
    assert eb.check(NORMALS, "posterior[1] = 1/(1 + exp(2x - 2)) = 1/(1 + e)", at=1.5)
    assert eb.check(NORMALS, "detection = Q(Q^{-1}(1/20) - 2)", alpha=0.05)
    least = next(n for n in range(1, 30) if coin_error(n) <= Fraction(1, 5))
    assert eb.check("examples/coins.toml", f"sample_size = {least}", "n = 10", target=0.2)


def test_outcomes_may_be_names():
    urns = eb.Problem(likelihoods=["Categorical({red: 0.2, blue: 0.8})", "Categorical({red: 0.5, blue: 0.5})"])
    good, bad = eb.check(urns, "posterior[w1](red) = 2/7", "posterior[1] < 1/2")
    assert (good.verdict, bad.verdict) == ("proved", "refuted")
    assert bad.remark.startswith("at x = blue")


@pytest.mark.parametrize(
    ("arguments", "claim", "slip"),
    [
        ({"likelihoods": ["N(0, 1)", "N(2, 1)"]}, "error = 2 Q(1)", "not weighted"),
        ({"likelihoods": ["N(0, variance=4)", "N(2, variance=4)"]}, "error = Q(1/4)", "the variance taken for"),
        ({"likelihoods": ["Exponential(rate=1)", "Exponential(rate=3)"]}, "boundary[1] = 3 ln(3)/2", "rate and scale"),
        ({"likelihoods": ["N(0, 1)", "N(2, 1)"], "loss": "0,6;1,0"}, "boundary[1] = 1 + ln(6)/2", "loss transposed"),
    ],
)
def test_a_common_slip_is_named(arguments, claim, slip):
    assert slip in eb.check(eb.Problem(**arguments), claim)[0].remark


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ("error = Q(z)", "'z' is neither"),
        ("error", "a claim is a comparison"),
        ("posterior[1] = 0.18", "--at"),
        ("boundary[3] = 1", "no boundary"),
        ("decide(1) = w4", "not one of the actions"),
        ("Sum(posterior[1](r), (r, 0, 11)) > 0", "probability zero"),
    ],
)
def test_a_mistake_in_a_claim_is_an_error(claim, message):
    with pytest.raises(eb.InputError, match=message):
        eb.check(coins(10), claim)
