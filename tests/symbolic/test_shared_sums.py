import pickle
from fractions import Fraction
from math import comb

import mpmath

import exactbayes as eb

THETAS = [Fraction(k, 41) for k in range(1, 41)]


def test_posteriors_of_many_coins_are_exact_and_pickle():
    found = eb.posterior(eb.Problem(likelihoods=[eb.Binomial(30, theta) for theta in THETAS]), at=9)
    heights = [comb(30, 9) * theta**9 * (1 - theta) ** 21 for theta in THETAS]
    for value, height in zip(found.posteriors, heights, strict=True):
        assert value == height / sum(heights)
        assert pickle.loads(pickle.dumps(value)).exact == height / sum(heights)


def test_a_tie_among_many_coins_is_proved_at_any_n():
    found = eb.posterior(eb.Problem(likelihoods=[eb.Binomial(10**15, theta) for theta in THETAS]), at=10**15 // 2)
    assert found.decide == ("w20", "w21")
    assert found.posteriors[19].decimal(5) == "0.50000"


def test_posteriors_of_many_normals():
    found = eb.posterior(eb.Problem(likelihoods=[eb.Normal(k, 1) for k in range(40)]), at=3)
    with mpmath.workdps(40):
        expected = mpmath.npdf(2) / mpmath.fsum(mpmath.npdf(3 - k) for k in range(40))
        assert abs(found.posteriors[5].mpf(30) / expected - 1) < 1e-29
        assert abs(mpmath.mpf(found.posteriors[5].exact.evalf(30)) / expected - 1) < 1e-28


def test_rejection_among_many_coins_ties_at_the_conditional_error():
    heights = [theta**2 * (1 - theta) ** 2 for theta in THETAS]
    risks = [1 - height / sum(heights) for height in heights]
    coins = [eb.Binomial(4, theta) for theta in THETAS]
    for cost, decide in [(min(risks), ("w20", "w21", "reject")), (1, ("w20", "w21")), (0, ("reject",))]:
        found = eb.posterior(eb.Problem(likelihoods=coins, reject=cost), at=2)
        assert (found.decide, list(found.conditional_risks)) == (decide, [*risks, cost])
