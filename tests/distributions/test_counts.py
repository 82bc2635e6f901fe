"""The count families against their masses in Fractions."""

from fractions import Fraction
from math import comb, factorial, prod

import mpmath
import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational, S, Symbol

from exactbayes.analysis.terms import X
from exactbayes.distributions import counts
from exactbayes.errors import InputError, LimitError
from exactbayes.symbolic.build import exp, sqrt
from exactbayes.symbolic.decimals import to_decimal
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.exact_evaluation import written_out
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.substitution import substitute

chances = st.fractions(0, 1, max_denominator=12)
positives = st.fractions(Fraction(1, 4), 9, max_denominator=4)
sizes = st.integers(0, 70)


def rising(base, count):
    return prod((base + k for k in range(count)), start=Fraction(1))


def binomial(n, p):
    return counts.Binomial, (n, p), lambda k: comb(n, k) * p**k * (1 - p) ** (n - k) if k <= n else 0


def bernoulli(p):
    return counts.Bernoulli, (p,), binomial(1, p)[2]


def geometric(p, start):
    return counts.Geometric, (p, start), lambda k: p * (1 - p) ** (k - start) if k >= start else 0


def negative_binomial(s, p):
    return counts.NegativeBinomial, (s, p), lambda k: comb(k + s - 1, k) * p**s * (1 - p) ** k


def hypergeometric(good, bad, draws):
    draws %= good + bad + 1

    def mass(k):
        return Fraction(comb(good, k) * comb(bad, draws - k), comb(good + bad, draws)) if k <= draws else 0

    return counts.Hypergeometric, (good + bad, good, draws), mass


def beta_binomial(n, a, b):
    def mass(k):
        return comb(n, k) * rising(a, k) * rising(b, n - k) / rising(a + b, n) if k <= n else 0

    return counts.BetaBinomial, (n, a, b), mass


def uniform(low, more):
    return counts.DiscreteUniform, (low, low + more), lambda k: Fraction(low <= k <= low + more, more + 1)


FAMILIES = {
    "binomial": st.builds(binomial, sizes, chances),
    "bernoulli": st.builds(bernoulli, chances),
    "geometric": st.builds(geometric, chances.filter(bool), st.integers(0, 1)),
    "negative binomial": st.builds(negative_binomial, st.integers(1, 20), chances.filter(bool)),
    "hypergeometric": st.builds(hypergeometric, sizes, sizes, sizes),
    "beta binomial": st.builds(beta_binomial, sizes, positives, positives),
    "uniform": st.builds(uniform, sizes, sizes),
}


def assert_is(expression, truth, bits=128):
    ball = ball_at(expression, bits)
    with working_precision(20 * bits):
        assert ball.contains(fmpq(truth.numerator, truth.denominator))
    assert truth == 0 or ball.rel_accuracy_bits() > bits - 30
    assert written_out(expression) == Rational(truth)


@pytest.mark.parametrize("name", FAMILIES)
@given(data=st.data())
def test_masses(name, data):
    family, parameters, mass = data.draw(FAMILIES[name])
    distribution = family(*parameters)
    (piece,) = distribution.pieces()
    assert (piece.low, piece.high) == distribution.support
    assert piece.high is S.Infinity or sum(map(mass, range(piece.low, piece.high))) == 1
    last = 90 if piece.high is S.Infinity else piece.high.p - 1
    low, high = sorted(data.draw(st.integers(piece.low.p, last)) for _ in range(2))
    assert mass(low) > 0
    assert written_out(distribution.density(S(low))) == mass(low)
    difference = substitute(piece.terms[0].expression, {X: S(low)}) / Rational(mass(low)) - 1
    assert abs(ball_at(difference, 128)) < 1e-30
    below = sum(map(mass, range(high)), Fraction(0))
    assert_is(distribution.mass(S.NegativeInfinity, S(high)), below)
    assert_is(distribution.mass(S(high), S.Infinity), 1 - below)
    assert_is(distribution.mass(S(low), S(high + 1)), sum(map(mass, range(low, high + 1))))


@pytest.mark.parametrize("name", FAMILIES)
@given(data=st.data())
def test_formulas_hold_up_to_both_ends(name, data):
    family, parameters, mass = data.draw(FAMILIES[name])
    names, t = [Symbol(letter) for letter in "rab"[: len(parameters)]], Symbol("t")
    low, high = family(*parameters).support
    threshold = data.draw(st.integers(low.p, 30 if high is S.Infinity else high.p))
    values = {t: S(threshold), **dict(zip(names, map(Rational, parameters), strict=True))}
    below = sum(map(mass, range(threshold)))
    assert written_out(substitute(family(*names).below(t), values)) == below
    assert written_out(substitute(family(*names).above(t), values)) == 1 - below


@given(st.fractions(0, 300, max_denominator=3), st.integers(1, 400))
def test_poisson(rate, t):
    below = Rational(sum(rate**k / factorial(k) for k in range(t))) * exp(-Rational(rate))
    formula, values = counts.Poisson(Symbol("m")), {Symbol("m"): Rational(rate)}
    assert written_out(counts.Poisson(rate).below(S(t))) == below
    assert ball_at(substitute(formula.below(S(t)), values), 128).overlaps(ball_at(below, 256))
    above = ball_at(substitute(formula.above(S(t)), values), 128)
    assert above.overlaps(ball_at(1 - below, 4000))
    assert rate == 0 or above.rel_accuracy_bits() > 100


@pytest.mark.parametrize("bits", [64, 200, 6000])
@pytest.mark.parametrize("t", [3, 20_000, 29_900, 30_001, 99_990])
def test_the_ball_of_a_long_tail_holds_its_exact_sum(t, bits):
    tail = counts.Binomial(100_000, "3/10").above(S(t))
    ball = ball_at(tail, bits)
    with working_precision(bits + 400_000):
        assert ball.contains(tail.evaluate_exactly())
    assert ball.rel_accuracy_bits() > bits - 12


def test_long_exact_sums():
    (_, first, heads), (_, second, tails) = binomial(1500, Fraction(3, 7)), binomial(1500, Fraction(3, 5))
    error = counts.Binomial(*first).above(S(700)) / 3 + 2 * counts.Binomial(*second).below(S(700)) / 3
    assert_is(error, (1 - sum(map(heads, range(700)))) / 3 + 2 * sum(map(tails, range(700))) / 3)
    for family, parameters, mass in (hypergeometric(1500, 2000, 1700), beta_binomial(300, Fraction(5, 2), 90)):
        for t in (12, 730) if family is counts.Hypergeometric else (12,):
            assert_is(family(*parameters).above(S(t)), 1 - sum(map(mass, range(t))))


def test_irrational_parameters():
    with mpmath.workdps(50):
        p, two = mpmath.sqrt(0.5), mpmath.sqrt(2)
        for distribution, mass in (
            (counts.Binomial(300, 1 / sqrt(S(2))), lambda k: comb(300, k) * p**k * (1 - p) ** (300 - k)),
            (
                counts.BetaBinomial(300, sqrt(S(2)), 3),
                lambda k: comb(300, k) * mpmath.beta(k + two, 303 - k) / mpmath.beta(two, 3),
            ),
            (
                counts.NegativeBinomial(sqrt(S(2)), "1/100"),
                lambda k: mpmath.binomial(k + two - 1, k) * 100**-two * (mpmath.mpf(99) / 100) ** k,
            ),
        ):
            digits = to_decimal(distribution.below(S(200)), 35)[0]
            assert mpmath.almosteq(mpmath.mpf(digits), sum(map(mass, range(200))), 1e-34)


def test_mirror_images_are_equal():
    assert counts.Binomial(10**15, "3/10").above(S(7)) == counts.Binomial(10**15, "7/10").below(S(10**15 - 6))


def test_statistics_cancel_between_families():
    coin, urn = counts.Binomial(100, "1/3"), counts.Hypergeometric(300, 100, 100)
    ratio = coin.pieces()[0].terms[0].over(urn.pieces()[0].terms[0])
    assert {str(statistic.args[0]) for statistic in ratio.shape if statistic != X} == {"101 - x", "x + 101"}


@pytest.mark.parametrize(
    ("family", "parameters"),
    [
        (counts.Binomial, (10**6, "1/2")),
        (counts.Poisson, (500_000,)),
        (counts.NegativeBinomial, (10**6, "2/3")),
        (counts.Hypergeometric, (4 * 10**6, 2 * 10**6, 10**6)),
        (counts.BetaBinomial, (10**6, 3, 3)),
    ],
)
def test_a_long_formula_becomes_a_tail(family, parameters):
    numeric, names, t = family(*parameters), [Symbol(letter) for letter in "abc"[: len(parameters)]], S(500_100)
    values = dict(zip(names, numeric.parameters(), strict=True))
    assert to_decimal(substitute(family(*names).above(t), values)) == to_decimal(numeric.above(t))
    assert to_decimal(substitute(family(*names).below(t), values)) == to_decimal(numeric.below(t))


def test_refusals():
    with pytest.raises(InputError, match=r"start=0.*start=1"):
        counts.Geometric("1/2")
    for family, parameters in (
        (counts.Geometric, (0, 1)),
        (counts.Poisson, (-1,)),
        (counts.Hypergeometric, (5, 6, 2)),
        (counts.DiscreteUniform, (3, 2)),
    ):
        with pytest.raises(InputError, match="it must be"):
            family(*parameters)
    with pytest.raises(LimitError, match="terms"):
        to_decimal(counts.Hypergeometric(10**18, 10**17, 10**17).above(S(10**16)))
