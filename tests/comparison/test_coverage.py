"""The long comparison reaches every question, value and family of the product, and sees a wrong value."""

import random
from dataclasses import replace
from fractions import Fraction

import pytest

import exactbayes as eb
from exactbayes.catalogue import QUESTIONS
from exactbayes.distributions.families import FAMILIES
from tests.comparison import answers, several, symbols
from tests.comparison.cases import Case, with_own_rule
from tests.comparison.points import Ranges
from tests.comparison.running import run_case
from tests.comparison.symbolic import hold_formulas
from tests.comparison.truth.normals import Coordinate, Normals
from tests.comparison.truth.outcomes import Counts
from tests.oracles import CONTINUOUS, DISCRETE

THETAS = (Fraction(1, 4), Fraction(2, 3), Fraction(9, 10))
PRIORS = [Fraction(2, 5), Fraction(3, 5)]


def coins(n, classes=2):
    return [DISCRETE["Binomial"].of(n, theta) for theta in THETAS[:classes]]


TWO = Case.of(PRIORS, coins(6), loss=[[0, 2], [1, 0]])
SPECIMENS = [
    ("error", TWO, {}),
    ("posterior", TWO, {"at": 2}),
    ("boundary", TWO, {}),
    ("boundary", several.normal_case(PRIORS, Normals([Coordinate([0, 1], [1, 2])] * 2)), {}),
    ("confusion", TWO, {}),
    ("risk", with_own_rule(random.Random(0), TWO), {}),
    ("bounds", TWO, {}),
    ("bounds", Case.of([Fraction(1, 3)] * 3, coins(6, 3)), {}),
    ("neyman-pearson", TWO, {"alpha": Fraction(1, 10)}),
    ("minimax", TWO, {}),
    (
        "sample-size",
        Case(PRIORS, [model.text for model in coins("n")], lambda n: Counts(coins(n))),
        {"target": Fraction(1, 20)},
    ),
]


def _three_normals_in_no_order(point):
    models = [CONTINUOUS["Normal"].of(point[name], 1) for name in "abc"]
    return Case.of([Fraction(1, 3)] * 3, models), {}


def test_every_value_of_every_question_is_compared():
    compared = {(command, name) for command, case, own in SPECIMENS for name in answers.hold(case, command, **own)}
    ranges = Ranges(dict.fromkeys("abc", "real"), lambda point: True)
    names = hold_formulas(random.Random(0), "boundary", ranges, _three_normals_in_no_order)
    compared |= {("boundary", name) for name in names}
    assert compared == {(command, value.name) for command, question in QUESTIONS.items() for value in question.values}


def _shifted(values):
    if isinstance(values, tuple):
        return tuple(map(_shifted, values))
    return None if values is None else eb.Value(values.expression + Fraction(1, 100))


@pytest.mark.parametrize(("command", "case", "options"), SPECIMENS, ids=[row[0] for row in SPECIMENS])
def test_a_wrong_value_is_seen(command, case, options):
    right = answers.Answer(command, answers.ask(case, command, **options))
    for name in filter(right.has, right.attributes):
        wrong = answers.Answer(command, right.result)
        wrong.values = lambda own, name=name: _shifted(right.values(own)) if own == name else right.values(own)
        with answers.described(name), pytest.raises(AssertionError):
            answers.hold_answer(replace(case), wrong, **options)


def test_every_family_is_drawn(monkeypatch):
    assert symbols.PARAMETERS.keys() == CONTINUOUS.keys() | DISCRETE.keys()
    texts, problem = [], eb.Problem
    monkeypatch.setattr(eb, "Problem", lambda **stated: texts.extend(stated["likelihoods"]) or problem(**stated))
    for check in ("finite_features", "repeated_finite_draws", "more_normals"):
        run_case(f"several.{check}", 0)
    assert FAMILIES.keys() == symbols.PARAMETERS.keys() | {text.partition("(")[0] for text in texts}
