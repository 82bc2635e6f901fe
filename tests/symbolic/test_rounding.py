from decimal import ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction

import mpmath
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational, S

from exactbayes.symbolic import build
from exactbayes.symbolic.value import Value

fractions = st.builds(
    lambda top, bottom, shift: Fraction(top, bottom) * Fraction(10) ** shift,
    st.integers(-(10**6), 10**6),
    st.sampled_from([1, 2, 3, 7, 8, 40, 125, 999]),
    st.integers(-330, 300) | st.integers(-8, 8),
)


@settings(max_examples=500)
@given(fractions, st.integers(1, 12))
def test_significant_digits_match_the_decimal_module(number, digits):
    expected = Context(digits, ROUND_HALF_EVEN).divide(Decimal(number.numerator), Decimal(number.denominator))
    assert Decimal(Value(Rational(number)).decimal(digits)) == expected


@settings(max_examples=300)
@given(fractions, st.integers(0, 12))
def test_places_and_doubles_match_fractions(number, places):
    value = Value(Rational(number))
    assert Fraction(value.decimal(places=places)) == round(number, places)
    assert float(value) == float(number)


@pytest.mark.parametrize(
    ("expression", "digits", "text"),
    [
        (Rational(1, 8), 2, "0.12"),
        (Rational(3, 8), 2, "0.38"),
        (Rational(1, 8), 20, "0.125"),
        (Rational(99999, 100000), 3, "1.00"),
        (S(12345), 2, "1.2e+4"),
        (S(10**12), 20, "1000000000000"),
        (Rational(1, 10**25), 20, "1e-25"),
        (1 - build.power(S(10), -(10**10)), 5, "1.0000"),
        (Rational(3, 20) * build.phi(S(2000)), 1, "0.1"),
    ],
)
def test_ties_padding_and_notation(expression, digits, text):
    assert Value(expression).decimal(digits) == text


def test_a_tail_that_sympy_gets_wrong_matches_mpmath():
    with mpmath.workdps(60):
        expected = mpmath.erfc(30)
        value = Value(1 - build.erf(S(30)))
        assert value.decimal(25) == mpmath.nstr(expected, 25, strip_zeros=False)
        assert abs(value.mpf(40) / expected - 1) < 1e-40
