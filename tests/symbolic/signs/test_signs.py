from itertools import islice

import pytest
from sympy import Rational, S, Symbol, pi, symbols

from exactbayes.errors import CannotTell, InputError
from exactbayes.symbolic.build import absolute, atan, choose, erf, erfc, exp, floor, log, log_gamma, phi, power, sqrt
from exactbayes.symbolic.cases.assumptions import Assumptions, assuming
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.signs.proved import known_sign, possible_signs, sign
from tests.symbolic.formulas import RANGE, a, b, d, is_met, m, n, p, s

HUGE = S(10**12)
TWO, TEN = S(2), S(10)


def posterior(heads):
    """Of the first of two coins, with θ = 1/5 and 4/5. The second is written with other powers."""
    first = choose(HUGE, heads) * power(Rational(1, 5), heads) * power(Rational(4, 5), HUGE - heads)
    second = choose(HUGE, HUGE - heads) * power(TWO, 2 * heads) / power(S(25), HUGE / 2)
    return first / (first + second)


@pytest.mark.parametrize(
    ("number", "expected"),
    [
        (log(S(4)) - 2 * log(TWO), 0),
        (10**15 * log(Rational(1, 4)) + 10**15 // 2 * log(S(16)), 0),
        (posterior(HUGE / 2) - S.Half, 0),
        (posterior(HUGE / 2 + 1) - S.Half, -1),
        (1 / (1 + exp(-(TEN**10))) - 1, -1),
        (3 * power(TEN, -(10**10)) - 30000 * power(TEN, -(10**10) - 4), 0),
        (log(S(4096)) / log(TWO) - 12, 0),
        (sqrt(25 + log(S(4)) - 2 * log(TWO)) - 5, 0),
        (sqrt(3 + 2 * sqrt(TWO)) - 1 - sqrt(TWO), 0),
        (log(3 + 2 * sqrt(TWO)) - 2 * log(1 + sqrt(TWO)), 0),
        (log(sqrt(2 * pi)) - log(TWO) / 2 - log(pi) / 2, 0),
        (log(S(10**40 + 1) * (10**30 + 7)) - log(S(10**40 + 1)) - log(S(10**30 + 7)), 0),
        (erf(S.One) + erfc(S.One) - 1, 0),
        (log(phi(HUGE)), -1),
        (atan(S(3)) + atan(Rational(1, 3)) - pi / 2, 0),
        (log_gamma(HUGE + 1) - log_gamma(HUGE) - log(HUGE), 0),
        (exp(power(TEN, -(10**6))) - 1, 1),
        (power(S(6), pi) - power(TWO, pi) * power(S(3), pi) + power(TEN, -(10**9)), 1),
    ],
)
def test_numbers_too_close_to_zero_for_a_ball(number, expected):
    assert known_sign(number) == expected


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (log(b) - log(a) + log(1 - a) - log(1 - b), {1}),
        (sqrt(b) - sqrt(a), {1}),
        (power(a, n + 1) - 1, {-1}),
        (phi(a) - phi(b), {-1}),
        (pi - 3 * p, {1}),
        (absolute(d) - d + s, {1}),
        (d**2 - 2 * d * m + m**2 + s, {1}),
        (n * s, {0, 1}),
        (floor(s), {0, 1}),
        (p - a, {-1, 0, 1}),
    ],
)
def test_formulas(formula, expected):
    with assuming(RANGE):
        assert possible_signs(formula) == expected


@pytest.mark.parametrize(
    ("relations", "positive"),
    [
        ([(p, ">", 0), (a, ">", 0), (1 - p - a, ">", 0)], 1 - p - a / 2),
        ([(p, ">", 0), (a, ">", 0), (p + a, "=", 1)], 1 - p * a - a**2),
        ([(a * b, ">", d * m), (s, ">", 0)], s * a * b - s * d * m),
        ([(n, ">", 0)], 2 * n - 1),
        ([], Symbol("t", positive=True) + d**2),
    ],
)
def test_kinds_of_assumption(relations, positive):
    with assuming(Assumptions.of([Relation(*relation) for relation in relations], whole=[n])):
        assert sign(positive) == 1


def test_an_unknown_sign_is_refused_outside_cases():
    with assuming(RANGE), pytest.raises(CannotTell):
        sign(d - m)


def test_a_contradiction_names_its_relations():
    u, v = symbols("u v")
    with pytest.raises(InputError, match="assumptions u < v and v < u contradict"):
        Assumptions.of([*RANGE.relations, Relation(u, "<", v), Relation(v, "<", u)])


def test_samples_are_in_range_and_reach_its_ends():
    points = list(islice(RANGE.samples([d]), 150))
    assert all(point[n].is_Integer and 0 < point[a] < point[b] < 1 for point in points)
    assert is_met(RANGE.relations, points[0])
    assert points[0][p] == S.Half
    assert min(point[p] for point in points) < 1e-3 < 1 - 1e-3 < max(point[p] for point in points)
    assert min(point[d] for point in points) < -1000
    assert any(point[n] == 0 for point in points)


def test_many_priors_share_one_simplex():
    priors = symbols("p:10")
    bounds = [Relation(*bound) for prior in (*priors, 1 - sum(priors)) for bound in ((0, "<", prior), (prior, "<", 1))]
    assumptions = Assumptions.of(bounds)
    with assuming(assumptions):
        assert sign(1 - sum(priors[::2])) == 1
    assert [0 < sum(point.values()) < 1 for point in islice(assumptions.samples([]), 20)] == [True] * 20
