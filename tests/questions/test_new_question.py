"""A new question is one function and one row of the catalogue."""

import json
from dataclasses import dataclass
from fractions import Fraction

import pytest

import exactbayes as eb
from exactbayes import catalogue
from exactbayes.catalogue import Question, Reported
from exactbayes.decisions.answer import Answer
from exactbayes.questions.asking import ask
from exactbayes.questions.judged import Judged
from exactbayes.reports.cells import answer_cells
from exactbayes.reports.records import answer_members
from exactbayes.reports.text import report
from exactbayes.typesetting.equations import Detail
from exactbayes.typesetting.text import render

ODDS = Reported("prior_odds", "odds", "Odds on {i}", "i")
ROW = Question("odds", f"{__name__}:odds", "The odds on each class.", "--prior 0.2,0.8", (ODDS,))
PROBLEM = eb.Problem(priors=["1/5", "4/5"], names=["rain", "dry"])  # so the odds are 1 to 4, and 4 to 1


@dataclass(frozen=True, kw_only=True)
class Odds(Answer):
    command = "odds"

    odds: tuple[eb.Value, ...]


def odds(problem):
    return Odds(problem=problem, odds=tuple(eb.Value(prior / (1 - prior)) for prior in problem.priors))


@pytest.fixture(autouse=True)
def _with_the_row(monkeypatch):
    monkeypatch.setitem(catalogue.QUESTIONS, ROW.command, ROW)
    monkeypatch.setitem(catalogue.REPORTED_BY, ODDS.name, ROW)
    monkeypatch.setitem(catalogue.REPORTED, ODDS.name, ODDS)


def test_it_has_every_view():
    answer = ask(ROW, PROBLEM)
    assert render(report(answer, Detail())).splitlines() == ["Odds on rain  1/4 = 0.25", "Odds on dry   4"]
    assert r"Odds on rain $\displaystyle = \frac{1}{4}" in answer._repr_markdown_()
    assert json.loads(json.dumps(answer_members(answer, Detail())))["values"]["prior_odds[1]"]["exact"] == "1/4"
    assert answer_cells(answer, Detail(), every_value=True)["prior_odds[2]"].text == "4"


def test_its_values_have_names_in_columns_and_claims():
    (row,) = eb.table(PROBLEM, "prior_odds[rain] / prior_odds[2]")
    assert row["prior_odds[rain] / prior_odds[2]"] == Fraction(1, 16)
    assert [claim.verdict for claim in eb.check(PROBLEM, "prior_odds[1] = 1/4", "prior_odds[2] < 3")] == [
        "proved",
        "refuted",
    ]


def test_it_is_about_the_rule_of_least_error_unless_its_row_says_otherwise():
    assert Judged.by("odds", eb.Problem(priors=["1/5", "4/5"], loss="0,2;1,0")) == Judged()
