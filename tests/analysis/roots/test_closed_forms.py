"""Each expected root is solved by hand."""

import pytest
from sympy import Rational, S, Symbol, oo

from exactbayes.analysis.roots.closed_forms import closed_root
from exactbayes.analysis.roots.line_charts import line_chart
from exactbayes.analysis.terms import Term, X
from exactbayes.symbolic.build import atan, exp, log, minimum, phi, sqrt
from exactbayes.symbolic.signs.proved import known_sign

U = Symbol("u")
MINUS_ONE = Term(S.NegativeOne, S.Zero, {})


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (1 / (1 + U) - 2 / (5 - U), S.One),
        (exp(2 * U + 1) - 3, (log(S(3)) - 1) / 2),
        (exp(3 * U) / (exp(3 * U) + exp(U)) - Rational(4, 5), log(S(2))),
        (4 * atan(U - 2) - S.Pi, S(3)),
        (phi(2 * U) - phi(1 - U), Rational(1, 3)),
        (minimum(2 * U, S(5)) - 1, S.Half),
    ],
)
def test_roots_that_need_no_interval(body, expected):
    assert known_sign(closed_root(body, U) - expected) == 0


def test_an_interval_chooses_among_the_roots_of_a_polynomial():
    body = U**2 + U - 1
    assert closed_root(body, U) is None
    assert known_sign(closed_root(body, U, (S.Zero, oo)) - (sqrt(S(5)) - 1) / 2) == 0
    assert closed_root(body, U, (-oo, oo)) is None


def test_a_transcendental_root_has_no_closed_form():
    assert closed_root(U - exp(-U), U, (S.Zero, S.One)) is None


@pytest.mark.parametrize("rate", [2, -2])
def test_an_exponential_statistic_is_undone(rate):  # exp(e^(rate x) - 3) - 1
    chart = line_chart([Term.of(S(-3), (exp(rate * X), 1)), MINUS_ONE], -oo, oo)
    assert chart.points == (log(S(3)) / rate,)
    assert chart.signs == ((-1, 1) if rate > 0 else (1, -1))
    assert chart.working.rises == (rate > 0)


def test_a_falling_logarithm_is_undone():  # (3 - x)^π - 1
    chart = line_chart([Term.of(S.Zero, (log(3 - X), S.Pi)), MINUS_ONE], S.Zero, S(3))
    assert (chart.points, chart.signs, chart.working.rises) == ((2,), (1, -1), False)
