import pickle
from fractions import Fraction

import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st
from mpmath import mp
from sympy import Rational, S, Symbol

from exactbayes.analysis.roots import isolated as roots
from exactbayes.analysis.roots.isolated import root_between
from exactbayes.symbolic.build import absolute, exp, log, phi, power, sqrt
from exactbayes.symbolic.decimals import to_decimal
from exactbayes.symbolic.rationals import simplest_between
from exactbayes.symbolic.rounding import to_mpf
from exactbayes.symbolic.substitution import substitute

T = Symbol("t")
TINY = Rational(1, 10**300)


@pytest.mark.parametrize(
    ("body", "low", "high", "expected"),
    [
        (T * exp(T) - 1, 0, 1, lambda: mp.lambertw(1)),
        (S.One / 10 - phi(T), -50, 50, lambda: mp.sqrt(2) * mp.erfinv(mp.mpf(-8) / 10)),
        (log(T) - log(1 - T) - 1, 0, 1, lambda: 1 / (1 + mp.exp(-1))),  # no value at either end
        (3 * T + absolute(T - sqrt(S(2))) - 3 * sqrt(S(2)), 0, 2, lambda: mp.sqrt(2)),  # a kink at the root
        (exp(T) - 1 - TINY, -1, 2, lambda: mp.log1p(mp.mpf(10) ** -300)),
        (log(T) + 700, 0, 1, lambda: mp.exp(-700)),
        (exp(T) - 2, -(10**30), 10**30, lambda: mp.log(2)),
        (power(T * T - 2, 3), 1, 2, lambda: mp.sqrt(2)),
    ],
)
def test_roots_agree_with_mpmath(body, low, high, expected):
    root = pickle.loads(pickle.dumps(root_between(body, T, S(low), S(high))))
    with mp.workdps(120):
        assert abs(to_mpf(root, 350) / expected() - 1) < 1e-100


def test_ten_thousand_digits_take_few_evaluations(monkeypatch):
    calls, enclose = [], roots.enclose
    monkeypatch.setattr(roots, "enclose", lambda *arguments: calls.append(1) or enclose(*arguments))
    digits = to_decimal(root_between(exp(T) - 3, T, S(0), S(2)), 10_000)[0]
    assert len(calls) < 60
    with mp.workdps(10_050):
        assert digits == mp.nstr(mp.log(3), 10_000, strip_zeros=False)


@pytest.mark.parametrize("root", [S.Zero, S.Half, Rational(-22, 7)])
def test_a_simple_rational_root_is_exact(root):
    assert root_between(exp(T - root) - 1 + T - root, T, S(-4), S(4)) == root


def test_symbols_in_the_body_can_be_given_values():
    level = Symbol("c")
    root = root_between(T**3 + T - level, T, S(0), S(5))
    assert root.free_symbols == {level}
    assert substitute(root, {level: S(10)}) == 2


@given(st.fractions(-5, 5, max_denominator=60), st.fractions(0, 1, max_denominator=500))
def test_the_simplest_rational_has_the_least_denominator(low, width):
    high = low + width
    found = simplest_between(fmpq(*low.as_integer_ratio()), fmpq(*high.as_integer_ratio()))
    assert low <= Fraction(int(found.p), int(found.q)) <= high
    assert all(high * bottom // 1 < low * bottom for bottom in range(1, int(found.q)))
