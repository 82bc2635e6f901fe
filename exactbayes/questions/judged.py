"""Which decision rule a question (a command such as `error` or `risk`) is about.

It may be the rule of least error or of least risk, the user's own, or a Neyman-Pearson or minimax test. A worked
derivation and its figure both take the choice from here, so that they show the same rule.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from exactbayes.catalogue import QUESTIONS
from exactbayes.decisions.problem import Problem
from exactbayes.errors import InputError

# The names of the rules that are found by a search for a threshold, by their commands.
TESTS = {command: question.test_name for command, question in QUESTIONS.items() if question.test_name}


def command_of(question: str) -> str:
    """The name of a question as its command spells it, such as "sample-size" for "sample_size"."""
    name = str(question).strip().lower().replace("_", "-")
    command = "error" if name == "bayes-error" else name
    if command not in QUESTIONS:
        raise InputError(f"'{question}' is not a question; choose from {', '.join(QUESTIONS)}")
    return command


@dataclass(frozen=True)
class Judged:
    """Describes the decision rule that a question is about. The defaults describe the rule of least error."""

    uses_loss: bool = False  # it is the rule of least risk
    is_own: bool = False  # it is the user's
    pair: tuple[int, ...] | None = None  # the indices of the only two actions that are compared, with --between
    found_by: str | None = None  # the command, if that searches for a threshold or a sample size

    @classmethod
    def by(cls, command: str, problem: Problem, between: str | Iterable[str | int] | None = None) -> "Judged":
        """The rule that the command judges in this problem, according to its row in the catalogue."""
        question = QUESTIONS[command]
        pair = None
        if "between" in question.options and between is not None and len(problem.actions) != 2:
            pair = tuple(sorted(problem.pair(between)))
        return cls(
            uses_loss=question.uses_loss and problem.has_loss,
            is_own=question.judges_given_rule and bool(problem.rule),
            pair=pair,
            found_by=command if question.test_name or question.finds else None,
        )

    @property
    def name(self) -> str:
        """Its name in a sentence, such as "the rule of least risk"."""
        if self.found_by in TESTS:
            return TESTS[self.found_by]
        if self.is_own:
            return "the given rule"
        name = "the rule of least risk" if self.uses_loss else "the rule of least error"
        if self.found_by:
            return f"{name}, at the sample size that is found"
        return f"{name} for one pair" if self.pair else name

    def restated(self, problem: Problem) -> Problem:
        """The problem with its loss, reject option and user's rule removed where they play no part in this rule."""
        statement = problem.statement
        if problem.has_loss and not self.uses_loss:
            statement = replace(statement, loss=None, reject=None)
        if problem.rule and not self.is_own:
            statement = replace(statement, rule=())
        return problem if statement is problem.statement else Problem.of(statement)
