from decimal import Decimal
from fractions import Fraction

import mpmath
import pytest
import sympy
from sympy import Rational, Symbol

from exactbayes.errors import InputError, LimitError
from exactbayes.parsing.numbers import as_expression, as_parameter
from exactbayes.symbolic.value import Value

TENTH = Rational(1, 10)


@pytest.mark.parametrize(
    "given", [0.1, "10%", Fraction(1, 10), Decimal("1E-1"), mpmath.mpf("0.1"), sympy.Float(0.1), TENTH, Value(TENTH)]
)
def test_a_tenth_is_a_tenth(given):
    assert as_parameter(given) == TENTH


def test_numpy_scalars():
    numpy = pytest.importorskip("numpy")
    assert [as_parameter(given) for given in (numpy.float64(0.1), numpy.float32(0.1), numpy.int8(3))] == [
        TENTH,
        TENTH,
        3,
    ]


def test_binary_numbers_keep_all_their_digits():
    assert as_parameter(sympy.Float(0.1 + 0.2)) == as_parameter(0.1 + 0.2) == Rational("0.30000000000000004")
    with mpmath.workdps(40):
        long = mpmath.mpf("0.1234567890123456789012345")
    assert as_parameter(long) == Rational("0.1234567890123456789012345")


def test_stock_sympy_means_what_its_text_means():
    x, r, n = sympy.symbols("x r n")
    given = sympy.Piecewise((sympy.E + 0.5 * sympy.log(x), (x > 0) & (x < 1)), (sympy.Sum(r**x, (r, 1, n)), True))
    assert as_expression(given) == as_expression(
        "Piecewise((e + ln(x)/2, x > 0 and x < 1), (Sum(r^x, (r, 1, n)), True))"
    )
    own = Symbol("p", positive=True)
    assert as_parameter(sympy.erfc(own)).free_symbols == {own}


@pytest.mark.parametrize(
    "given",
    [True, None, [1], 1j, float("nan"), Decimal("NaN"), mpmath.nan, sympy.nan, sympy.I, sympy.cot(1), sympy.true, "oo"],
)
def test_what_is_no_parameter(given):
    with pytest.raises(InputError):
        as_parameter(given)


def test_infinity_is_an_expression():
    assert {as_expression(given) for given in (float("inf"), Decimal("Infinity"), mpmath.inf, "∞")} == {sympy.oo}


def test_parameters_are_written_out_within_the_limit():
    assert as_parameter("1e-20000") == Rational(1, 10**20000)
    assert as_parameter("2^10000 x") == 2**10000 * Symbol("x")
    for given in ("1e-20001", "1e-999999999", Decimal("1e999999999"), "exp(-10^6)", "x 9^9^9", 10**20001):
        with pytest.raises(LimitError, match="20000 digits"):
            as_parameter(given)
