"""What is derived from relations must hold wherever they do, and must refute the cases that need it."""

import random

import pytest
from sympy import S

from exactbayes.analysis.infeasibility import is_refuted
from exactbayes.analysis.sums.summation import Sum
from exactbayes.symbolic.build import log, phi, power, sqrt
from exactbayes.symbolic.cases.assumptions import assuming
from exactbayes.symbolic.cases.elimination import implied_relations
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.functions.gamma import Choose
from exactbayes.symbolic.functions.normal import PhiInverse
from tests.symbolic.formulas import RANGE, a, b, d, is_met, m, n, p, random_point, s

ODDS, ROOT = log(p / (1 - p)), sqrt(s + d**2)
SIDES = [
    ODDS,
    log((1 - p) / p),
    log(3 * a * p / b),
    ROOT,
    -2 * ROOT,
    d + ROOT,
    d - ROOT,
    d,
    -d,
    m * s,
    d / s,
    a - m,
    S.One,
]


def test_consequences_hold_wherever_the_relations_do():
    chance, checked = random.Random(1), 0
    for _ in range(70):
        sides = [chance.sample(SIDES, 2) for _ in range(3)]
        relations = [Relation(left, chance.choice(["<", "<=", ">", ">=", "!="]), right) for left, right in sides]
        points = [point for point in (random_point(chance) for _ in range(12)) if is_met(relations, point)]
        if points:
            with assuming(RANGE.given(relations)):
                derived = list(implied_relations(relations))
            assert all(is_met(derived, point) for point in points), relations
            assert not is_refuted(tuple(relations), RANGE), relations
            checked += len(derived)
    assert checked > 15


@pytest.mark.parametrize(
    "rows",
    [
        [(log(3 * a * p / (1 - p)), ">=", 3), (log((1 - p) / (a * p)), ">=", 5)],
        [(p, "<=", s**2 / (s**2 + 3)), (p, ">", S.Half), (s**2, "<", 3)],
        [(s, "<", 3), (ODDS, ">", (a + 1) / s), (ODDS, "<=", (a + 1) / 3)],
        [(d, "!=", 0), (ODDS, "=", d**2), (ODDS, "=", -(d**2))],
        [(d + sqrt(ODDS + 5), ">", 0), (d, "<=", sqrt(ODDS + 5)), (ODDS, "<", d**2 - 5)],
        [(p, "<", phi(d)), (2 * PhiInverse(p), ">", 2 * d)],
        [(n, "<", 2), (Choose(n + 3, S(2)), "=", 4)],
        [(n, ">", 1), (Sum(power(s, m) / (m + 1), m, S(2), n), "=", 0)],
    ],
)
def test_impossible_cases_are_refuted(rows):
    assert is_refuted(tuple(Relation(*row) for row in rows), RANGE)


def test_cases_that_hold_at_one_point_stay():
    touching = (Relation(ODDS, ">=", d**2), Relation(ODDS, "<=", -(d**2)))  # at p = 1/2 and d = 0
    assert not is_refuted(touching, RANGE)
    assert not is_refuted((Relation(p, "<=", phi(d)), Relation(-PhiInverse(p), "<=", -d)), RANGE)
    assert not is_refuted((Relation(n, "<", 2), Relation(Choose(n + 3, S(2)), "=", 6)), RANGE)
    assert not is_refuted((Relation(Sum(power(s, m), m, S(2), n), "=", 0),), RANGE)
