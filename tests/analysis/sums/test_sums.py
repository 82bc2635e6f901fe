from fractions import Fraction
from math import comb

import pytest
from sympy import Rational, S, Symbol, symbols

from exactbayes.analysis.sums.summation import index_for, summation
from exactbayes.errors import InputError, LimitError
from exactbayes.symbolic.build import choose, exp, gamma, power
from exactbayes.symbolic.exact_evaluation import written_out
from exactbayes.symbolic.rounding import to_decimal
from exactbayes.symbolic.substitution import substitute

n, p, r = symbols("n p r")


@pytest.mark.parametrize("count", [-3, 0, 2, 50])
def test_written_out_term_by_term(count):
    assert substitute(summation(r**2, r, S.One, n), {n: S(count), r: S(7)}) == sum(k * k for k in range(1, count + 1))


def test_a_multiple_of_a_tail_is_recognised():
    total = summation(3 * choose(n, r) * power(p, r) * power(1 - p, n - r), r, S(5), n / 2)
    truth = sum(3 * comb(40, k) * Fraction(1, 3) ** k * Fraction(2, 3) ** (40 - k) for k in range(5, 21))
    assert written_out(substitute(total, {n: S(40), p: Rational(1, 3)})) == truth
    # By symmetry this is 3 (1 + C(n, n/2) / 2^n) / 2, and C(n, n/2) / 2^n is close to sqrt(2 / (pi n)).
    assert to_decimal(substitute(total, {n: S(10**12), p: S.Half}), 12)[0] == "1.50000119683"


def test_a_term_that_only_resembles_a_mass():
    total = summation(choose(S(20), r) * power(Rational(1, 3), r) * power(Rational(1, 4), 20 - r), r, S.Zero, S(20))
    assert written_out(total) == Fraction(7, 12) ** 20


def test_an_infinite_sum_of_poisson_masses():
    assert to_decimal(summation(exp(r) / gamma(r + 1), r, S.Zero, S.Infinity))[0] == "15.154262241479264190"  # e^e


def test_refusals():
    for high in (S(10**9), S.Infinity):
        with pytest.raises(LimitError, match="terms"):
            summation(1 / r, r, S.One, high)
    with pytest.raises(InputError, match="whole number"):
        summation(r, r, S.Half, n)


def test_the_index_is_free():
    assert index_for(n) == r
    assert index_for(r + n) == Symbol("j")
