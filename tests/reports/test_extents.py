"""Each kind of region words itself for a report, a derivation and JSON."""

import pytest
from sympy import Rational, S, Symbol

from exactbayes.reports.extents import CountRange, Inequalities, OutcomeList, RealInterval, Unlisted
from exactbayes.reports.observations import observation_math
from exactbayes.reports.regions import DecisionRegion
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.value import Value
from exactbayes.typesetting.equations import Detail
from exactbayes.typesetting.text import plain

THREE_DIGITS = Detail(digits=3)


def reals(low, high):
    return RealInterval(Value(S(low)), Value(S(high)))


def counts(low, high):
    return CountRange(Value(S(low)), Value(S(high)))


class NoNames:
    def point(self, point):
        return point

    def last_before(self, stop):
        return stop - 1

    def observed(self, outcome):
        return observation_math(outcome)


@pytest.mark.parametrize(
    ("extent", "words", "members"),
    [
        (reals(-S.Infinity, Rational(2, 3)), "x < 0.667", {"from": "-inf", "to": "0.667"}),
        (reals(-1, 2), "-1 < x < 2", {"from": "-1", "to": "2"}),
        (reals(-S.Infinity, S.Infinity), "everywhere", {"from": "-inf", "to": "inf"}),
        (counts(0, 12345), "0 ≤ x ≤ 12345", {"from": "0", "to": "12345"}),  # a count is never rounded
        (counts(5, S.Infinity), "5 ≤ x", {"from": "5", "to": "inf"}),
        (counts(7, 7), "x = 7", {"from": "7", "to": "7"}),
        (OutcomeList(("red", (0, 1))), "red; 0,1", {"outcomes": ["red", "0,1"]}),
        (OutcomeList(((),)), "always", {"outcomes": [""]}),
        (Inequalities((Relation(Symbol("x1"), ">", 0),)), "x1 > 0", {"where": ["x1 > 0"]}),
        (Inequalities(()), "everywhere", {"where": []}),
        (Unlisted(), "not listed", {}),
    ],
)
def test_in_words_and_in_json(extent, words, members):
    assert plain(extent.in_words("x", THREE_DIGITS)) == words
    assert extent.json_members(THREE_DIGITS) == members


def test_a_long_list_is_cut_in_words_but_not_in_json():
    extent = OutcomeList(tuple(range(40)))
    assert extent.in_words("x", THREE_DIGITS).endswith("; 31; ... (40 outcomes)")
    assert len(extent.json_members(THREE_DIGITS)["outcomes"]) == 40


@pytest.mark.parametrize(
    ("extent", "text"),
    [
        (reals(-1, 2), "(-1, 2)"),
        (counts(0, 2), "{0, 1, 2}"),
        (counts(0, 3), "{0, …, 3}"),
        (counts(5, S.Infinity), "{5, 6, …}"),
        (OutcomeList(("red", "blue")), "{red, blue}"),
    ],
)
def test_as_a_set(extent, text):
    assert extent.as_set(NoNames()).text == text


@pytest.mark.parametrize(
    ("decide", "chances", "words"),
    [
        (("w1",), None, "w1"),
        (("w1", "w2"), None, "w1 or w2 (tie)"),
        (("w1", "w2"), (Value(Rational(3, 4)), Value(Rational(1, 4))), "w2 with probability 0.25, else w1"),
    ],
)
def test_the_decision_in_words(decide, chances, words):
    assert plain(DecisionRegion(decide, Unlisted(), chances=chances).decision_in_words(THREE_DIGITS)) == words
