"""What the names in a claim stand for."""

import pytest

import exactbayes as eb

COINS = {"likelihoods": ["Binomial(n, 0.4)", "Binomial(n, 0.6)"]}
TEN_TOSSES = COINS | {"parameters": {"n": 10}}
NORMALS = {"priors": "0.3, 0.7", "likelihoods": ["N(0, 1)", "N(2, 1)"]}
COUNTS = {"likelihoods": ["Poisson(1)", "Poisson(2)"]}
SHIFTED = {"likelihoods": ["N(0, 1)", "N(d, 1)"]}
DRAWS = {"likelihoods": ["Repeated(N(0, 1), 2)", "Repeated(N(1, 1), 2)"]}
UNIFORMS = {"likelihoods": ["Uniform(0, 5)", "Uniform(0, 10)"]}


def verdict(problem, claim, **options):
    (judgement,) = eb.check(eb.Problem(**problem), claim, **options)
    return str(judgement.verdict)


@pytest.mark.parametrize(
    ("problem", "claim", "options", "cause"),
    [
        (NORMALS, "error <= prior[1](1 - prior[1])", {}, "for a product"),
        (NORMALS, "ratio_threshold (1 - prior[2]) = 7/3", {"at": 0}, "for a product"),
        (NORMALS, "posterior[1](1 - posterior[1]) < 1/4", {"at": 0}, "two ways"),
        (NORMALS | {"priors": "p, 1 - p"}, "evidence > likelihood[2](1 - p)", {}, "two ways"),
        (COINS, "Sum(error, (n, 1, 3)) = 3 error", {}, "problem's own n"),
        (TEN_TOSSES, "Sum(error, (n, 1, 3)) = 3 error", {}, "problem's own n"),
        (SHIFTED, "Integral(error, (d, 0, 1)) = error", {}, "problem's own d"),
        (DRAWS, "likelihood_ratio = exp(1 - x1 - x2)", {}, "--at x1,x2"),
        (DRAWS, "likelihood_ratio = exp(1 - 2x)", {"at": (0, 3)}, "not x"),
        (UNIFORMS, r"likelihood[1](x) <= 2x\,10^{-1}", {}, "two ways"),
        (UNIFORMS, "likelihood[1] <= 2 x 10^-1", {}, "two ways"),
        (COUNTS, "likelihood[2] = Sum(likelihood[1] binomial(3, r)/e, (r, 0, 3))", {"at": 3}, "two ways"),
        (NORMALS, r"error < \int_0^12x\,dx", {}, "two ways"),
    ],
)
def test_what_could_be_misread_is_refused(problem, claim, options, cause):
    with pytest.raises(eb.InputError, match=cause):
        verdict(problem, claim, **options)


@pytest.mark.parametrize(
    ("problem", "claim", "options"),
    [
        (TEN_TOSSES, "Sum(conditional_error evidence, (r, 0, n)) = error", {}),
        (TEN_TOSSES, "Sum(likelihood[1], (x, 0, n)) = 1", {"at": 3}),
        (NORMALS, "Integral(likelihood[1], (x, -oo, oo)) = 1", {"at": 1}),
        (NORMALS, "posterior[1](boundary[1]) = 1/2", {}),
        (DRAWS, "likelihood_ratio = exp(1 - x1 - x2)", {"at": "x1, x2"}),
        (DRAWS, "likelihood_ratio(x1, x2) = exp(1 - x1 - x2)", {}),
        (COUNTS, "likelihood_ratio = (e^(-1)/x!)/(2^x e^(-2)/x!)", {}),
        (COUNTS, "likelihood[2] = Sum(likelihood[1](r) likelihood[1](x - r), (r, 0, x))", {"at": 3}),
        (NORMALS, "posterior[1](1 + ln(prior[1]/prior[2])/2) = 1/2", {}),
        (UNIFORMS, "likelihood[1] = 2 x 10^-1", {"at": 3}),
        (NORMALS | {"names": "-1, +1"}, "prior[+1] - prior[-1] = 2/5", {}),
        (NORMALS | {"names": "-1, +1"}, "decide(3) = +1", {}),
    ],
)
def test_a_true_claim_is_proved(problem, claim, options):
    assert verdict(problem, claim, **options) == "proved"


@pytest.mark.parametrize("nothing", ["gamma(d) - gamma(d)", "d^d - d^d", "0*d!", "log(d, d) - 1"])
def test_a_step_without_a_value_is_not_cancelled_away(nothing):
    assert verdict(SHIFTED, f"error = Phi(-|d|/2) + {nothing}") == "refuted"


def test_a_rule_does_not_narrow_other_claims_in_silence():
    problem = eb.Problem(**SHIFTED, rule=["x < d/2 + ln(2)/d: w1", "else: w2"])
    (judgement,) = eb.check(problem, "kl[1,2] > 0")
    assert str(judgement.condition) == "d != 0"


@pytest.mark.parametrize(
    ("likelihoods", "assume", "claim"),
    [
        (["Bernoulli(a^2)", "Bernoulli(1/2)"], "0 <= a <= 1", "error > 1/4"),
        (["N(0, 1)", "N(sqrt(a*b), 1)"], "a >= 0, b >= 0", "error < 1/2"),
        (["Poisson(a*b)", "Poisson(1)"], "a >= 0", "likelihood[1](1) > 0"),
        (["Bernoulli(a)", "Bernoulli(1 - a)"], "0 <= a <= 1", "error > 0"),
    ],
)
def test_a_claim_that_fails_at_an_included_end_has_a_condition(likelihoods, assume, claim):
    (judgement,) = eb.check(eb.Problem(likelihoods=likelihoods, assume=assume), claim)
    assert judgement.condition or not judgement.verdict.holds


def test_an_x_in_a_rule_or_a_density_is_never_taken_for_times():
    with pytest.raises(eb.InputError, match="two ways"):
        eb.Problem(**NORMALS, rule=["x^2 < 5 x 10^-1: w1", "else: w2"])
    with pytest.raises(eb.InputError, match="two ways"):
        eb.Problem(likelihoods=["Density(5 x 10^-1, low=0, high=2)", "N(0, 1)"])


@pytest.mark.parametrize(
    ("labels", "names"), [((0, 1), [True, False]), ((False, True), [1, 0]), ((0, 1), ["H1 signal", "H0 noise"])]
)
def test_numbered_priors_are_not_matched_against_the_numbers_of_the_names(labels, names):
    with pytest.raises(eb.InputError, match="do not match"):
        eb.Problem(dict(zip(labels, (0.3, 0.7), strict=True)), NORMALS["likelihoods"], names=names)


def test_a_formula_needs_no_value_where_the_observation_cannot_occur():
    assert verdict(COUNTS, "(e^(-1)/x!)/(2^x e^(-2)/x!) - likelihood_ratio = 0") in ("proved", "agrees")
    assert verdict(COUNTS, "e^(-1) x!/x! = x! likelihood[1]") in ("proved", "agrees")
