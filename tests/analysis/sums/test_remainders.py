import mpmath
import pytest
from mpmath import binomial, exp, factorial, log, mpf, sqrt
from sympy import Symbol

from exactbayes.analysis.sums.remainders import geometric_remainder
from exactbayes.parsing.meaning import to_expression
from exactbayes.parsing.reading import parse
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.value import Value

TERMS = {
    "k^3 (9/10)^k": lambda k: k**3 * (mpf(9) / 10) ** k,
    "(k - 7) 5^k/k!": lambda k: (k - 7) * mpf(5) ** k / factorial(k),
    "binomial(k + 4, k) exp(-k/3)": lambda k: binomial(k + 4, k) * exp(-k / 3),
    "abs(3^k - 4 2^k)/sqrt(k!)": lambda k: abs(3**k - 4 * 2**k) / sqrt(factorial(k)),
    "min(9^k/k!, (1/2)^k)/(1 + max(k, (3/2)^k))": lambda k: min(9**k / factorial(k), 2**-k) / (1 + max(k, 1.5**k)),
    "ln(k! + 1) 2^k/k!": lambda k: log(factorial(k) + 1) * 2**k / factorial(k),
}


def read(text):
    return to_expression(parse(text))


@pytest.mark.parametrize("text", TERMS)
def test_the_bound_holds_and_gives_the_digits(text):
    with mpmath.workdps(40), working_precision(64):
        terms = [TERMS[text](mpf(k)) for k in range(1200)]
        for start in (40, 200):
            bound = geometric_remainder(read(text), Symbol("k"), start)
            assert sum(map(abs, terms[start:])) <= mpf(bound.mid().str(20, radius=False))
        assert mpmath.almosteq(Value(read(f"Sum({text}, (k, 0, oo))")).mpf(30), sum(terms), 1e-28)


@pytest.mark.parametrize(
    "text", ["1/k", "k!/9^k", "2^k/(2^k + 1)", "(1/2)^k/(k - 99)", "sqrt(99 - k)/2^k", "min(2^-k, 1 - k)"]
)
def test_no_bound_is_given_for_a_sum_without_a_value(text):
    with working_precision(64):
        assert geometric_remainder(read(text), Symbol("k"), 40) is None
