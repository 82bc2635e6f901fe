"""Which rule a question is about. A derivation and its figure both follow this."""

from dataclasses import dataclass, replace
from typing import Any

from exactbayes.decisions.problem import Problem
from exactbayes.errors import InputError
from exactbayes.questions.catalogue import QUESTIONS

TESTS = {"neyman-pearson": "the Neyman–Pearson test", "minimax": "the minimax rule"}


def command_of(question: str) -> str:
    """The name of a question, as its command spells it."""
    name = str(question).strip().lower().replace("_", "-")
    command = "error" if name == "bayes-error" else name
    if command not in QUESTIONS:
        raise InputError(f"'{question}' is not a question; choose from {', '.join(QUESTIONS)}")
    return command


@dataclass(frozen=True)
class Judged:
    """By default the rule of least error. `found_by` is a question that searches for a threshold or a sample size."""

    uses_loss: bool = False
    is_own: bool = False
    pair: tuple[int, ...] | None = None  # the only actions that compete
    found_by: str | None = None

    @classmethod
    def by(cls, command: str, problem: Problem, between: Any = None) -> "Judged":
        if command in ("error", "bounds"):
            return cls()
        if command in (*TESTS, "sample-size"):
            return cls(problem.has_loss and command == "minimax", found_by=command)
        if command in ("confusion", "risk"):
            return cls(problem.has_loss, is_own=bool(problem.rule))
        if between is None or len(problem.actions) == 2:
            return cls(problem.has_loss)
        return cls(problem.has_loss, pair=tuple(sorted(problem.pair(between))))

    @property
    def name(self) -> str:
        if self.found_by in TESTS:
            return TESTS[self.found_by]
        if self.is_own:
            return "the given rule"
        name = "the rule of least risk" if self.uses_loss else "the rule of least error"
        if self.found_by:
            return f"{name}, at the sample size that is found"
        return f"{name} for one pair" if self.pair else name

    def restated(self, problem: Problem) -> Problem:
        """The problem without a loss or a rule that plays no part."""
        statement = problem.statement
        if problem.has_loss and not self.uses_loss:
            statement = replace(statement, loss=None, reject=None)
        if problem.rule and not self.is_own:
            statement = replace(statement, rule=())
        return problem if statement is problem.statement else Problem.of(statement)
