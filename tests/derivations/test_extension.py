"""A question or a sample space that derivations know nothing of still gets a true, plain account."""

from dataclasses import dataclass

import pytest

import exactbayes as eb
from exactbayes.catalogue import QUESTIONS, Question, Reported
from exactbayes.decisions.answer import Answer
from exactbayes.decisions.spaces import choice
from exactbayes.decisions.spaces.base import SampleSpace
from exactbayes.symbolic.value import Value

TABLES = ["Categorical({red: 0.2, blue: 0.8})", "Categorical({red: 0.7, blue: 0.3})"]


@dataclass(frozen=True, kw_only=True)
class PriorOdds(Answer):
    command = "prior-odds"
    odds: Value


def prior_odds(problem):
    return PriorOdds(problem=problem, odds=Value(problem.priors[0] / problem.priors[1]))


class ColourSpace(SampleSpace):
    noun = "a colour"

    @classmethod
    def holds(cls, likelihoods):
        return True

    def _find_best_rule(self, gains, *, is_symbolic):
        return self.listed_rule(gains)


@pytest.fixture
def colours(monkeypatch):
    monkeypatch.setattr(choice, "SPACES", (ColourSpace,))
    return eb.Problem(likelihoods=TABLES)


def said(derivation):
    return " ".join(derivation.text().split())


def test_a_new_question_gets_a_section_from_its_row(monkeypatch):
    function = "tests.derivations.test_extension:prior_odds"
    row = Question("prior-odds", function, "The odds before the observation.", "", (Reported("odds", "odds", "Odds"),))
    monkeypatch.setitem(QUESTIONS, row.command, row)
    derivation = eb.derive(eb.Problem([0.2, 0.8], TABLES), "error", "prior-odds")
    assert [section.title for section in derivation.sections][-2:] == ["The Bayes error", "Prior odds"]
    assert "The odds before the observation. Odds 1/4 = 0.25" in said(derivation)


def test_a_new_space_gets_the_general_account(colours):
    text = said(eb.derive(colours, "boundary", "error"))
    assert "A colour x is observed" in text
    assert "The region R_i holds the outcomes that go to ω_i" in text
    assert "w2 red" in text and "w1 blue" in text
    assert "= 1/4 = 0.25" in text  # (0.2 + 0.3) / 2


def test_a_new_space_is_not_drawn_as_another(colours):
    pytest.importorskip("matplotlib")
    with pytest.raises(eb.CannotTell, match="cannot draw a colour"):
        eb.plot(colours)
    assert eb.plot(colours, "roc").axes
