import pytest
from sympy import S, pi, symbols

from exactbayes.analysis.splitting import in_cases
from exactbayes.errors import NoClosedForm
from exactbayes.symbolic.build import absolute, atan, choose, erfc, exp, log, maximum, minimum, phi, power, sqrt
from exactbayes.symbolic.cases.assumptions import assuming
from exactbayes.symbolic.cases.identities import is_zero
from exactbayes.symbolic.cases.merging import merge_cases
from exactbayes.symbolic.conditions import Cases, Relation
from exactbayes.symbolic.signs.proved import is_positive, sign
from exactbayes.symbolic.simplify.tidy import tidy
from tests.symbolic.formulas import RANGE, a, b, d, m, n, p, s


def conditions(compute):
    return [case.condition for case in in_cases(compute, RANGE)]


def in_one(compute):
    return merge_cases([(case.result, case.condition) for case in in_cases(compute, RANGE)], RANGE)


def test_conditions_are_reduced_to_the_unknown_factor():
    assert conditions(lambda: sign((m - d) / s**2)) == [(Relation(d, operator, m),) for operator in "<>="]
    assert conditions(lambda: is_positive(log(p / (1 - p)))) == [(Relation(p, o, S.Half),) for o in ("<=", ">")]
    assert conditions(lambda: sign(d**2)) == [(Relation(d, operator, 0),) for operator in ("!=", "=")]


def test_a_redundant_relation_is_dropped():
    assert (Relation(p, "<=", S.One / 4),) in conditions(lambda: is_positive(2 * p - 1) or is_positive(4 * p - 1))


def test_later_signs_see_an_equality():
    last = in_cases(lambda: sign(d - m) or sign(d - m + s), RANGE)[-1]
    assert (last.result, last.substitution) == (1, {m: d})


def test_the_number_of_cases_is_bounded():
    with pytest.raises(NoClosedForm):
        in_cases(lambda: [sign(symbol) for symbol in symbols("u:9")], RANGE, limit=20)


def test_mirrored_cases_join_through_an_absolute_value():
    distance = absolute(d - m) / (2 * s)
    assert in_one(lambda: phi(-sign(d - m) * (d - m) / (2 * s))) == (phi(-distance), ())
    assert in_one(lambda: S.Half - sign(d - m) * atan((d - m) / (2 * s)) / pi) == (S.Half - atan(distance) / pi, ())


def test_a_formula_is_not_stretched_over_a_point_where_it_has_no_value():
    assert in_one(lambda: 1 / (d - m) if sign(d - m) else None) == (1 / (d - m), ((Relation(d, "!=", m),),))
    assert isinstance(in_one(lambda: (d**2 - m**2) / (d - m) if sign(d - m) else 2 * d)[0], Cases)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (erfc(d / sqrt(S(8))) / 2, 1 - phi(d / 2)),
        (exp(m * log(a) + (n - m) * log(1 - a)), power(a / (1 - a), m) * power(1 - a, n)),
        (atan(absolute(d - m) / s), absolute(atan((m - d) / s))),
        (minimum(p, 1 - p), 1 - maximum(p, 1 - p)),
        (choose(n + 3, n), (n + 1) * (n + 2) * (n + 3) / 6),
        (log(s * sqrt(2 * pi)), log(2 * pi * s**2) / 2),
    ],
)
def test_identities(left, right):
    with assuming(RANGE):
        assert is_zero(left - right)
        assert not is_zero(left - right + power(S(10), -400))


@pytest.mark.parametrize(
    ("formula", "textbook"),
    [
        (
            (log(1 - p) - log(p) + d**2 / (2 * s**2) - m**2 / (2 * s**2)) / (d / s**2 - m / s**2),
            (d + m) / 2 + s**2 * log((1 - p) / p) / (d - m),
        ),
        (sqrt(4 * d**2 * s**2 + 8 * s**2 * log(S(2))), 2 * s * sqrt(d**2 + 2 * log(S(2)))),
        (exp(a) * exp(b) * power(a, n) / power(b, n), exp(a + b) * power(a / b, n)),
        (log(S(3)) - 2 * log(S(2)), log(S(3) / 4)),
    ],
)
def test_tidy(formula, textbook):
    with assuming(RANGE):
        assert tidy(formula) == textbook
