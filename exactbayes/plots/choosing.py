"""From a question to the problem and the rule that are drawn for it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from exactbayes.catalogue import QUESTIONS
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.ratio_tests.answer import RatioTestAnswer
from exactbayes.decisions.ratio_tests.minimax import Minimax
from exactbayes.decisions.ratio_tests.neyman_pearson import NeymanPearson
from exactbayes.decisions.ratio_tests.threshold_tests import two_classes
from exactbayes.decisions.sample_size import SampleSize
from exactbayes.errors import InputError
from exactbayes.plots.canvas import equals_decimal
from exactbayes.plots.plotted import PlottedProblem
from exactbayes.questions.asking import ask
from exactbayes.questions.judged import Judged
from exactbayes.symbolic.value import Value


def plotted_for(problem: Problem, command: str | None, options: Mapping[str, Any]) -> PlottedProblem:
    """The problem to draw, with the decision rule that the question `command` is about.

    Without a question, that is the user's rule if there is one, and otherwise the rule of least risk.
    """
    between = options["between"]
    if command is None:
        _check_in_numbers(problem)
        return PlottedProblem.of(problem, between)
    question, judged = QUESTIONS[command], Judged.by(command, problem, between)
    if question.test_name:
        return _plotted_test(two_classes(judged.restated(problem), command, keep_loss=True), command, options)
    if command == SampleSize.command:
        answer = ask(question, problem, **options)
        assert isinstance(answer, SampleSize)
        problem = problem.given(n=answer.sample_size.expression)
    problem = judged.restated(problem)
    _check_in_numbers(problem)
    if judged.pair and problem.loss and len(problem.names) > 2:  # the losses in the other classes count too
        return replace(PlottedProblem.of(problem), pair=judged.pair)
    return PlottedProblem.of(problem, between if judged.pair else None)


def _check_in_numbers(problem: Problem) -> None:
    """Refuse a problem that has symbols."""
    if problem.symbols:
        names = [symbol.name for symbol in problem.symbols]
        raise InputError(f"a plot needs numbers; give a value to {', '.join(names)}, as in --set {names[0]}=...")


def check_alpha_is_a_number(problem: Problem, alpha: object) -> None:
    """Refuse a false-alarm rate that has symbols."""
    if alpha is not None and problem.read(alpha).free_symbols:
        raise InputError(f"a plot needs numbers, but alpha is {alpha}; give it as in --alpha 0.05")


def _plotted_test(problem: Problem, command: str, options: Mapping[str, Any]) -> PlottedProblem:
    """The problem with the likelihood-ratio test that the question finds."""
    _check_in_numbers(problem)
    check_alpha_is_a_number(problem, options["alpha"])
    answer = ask(QUESTIONS[command], problem, **options)
    assert isinstance(answer, RatioTestAnswer)
    test = answer.tests[0].result
    sentences = [_test_sentence(answer)]
    if any(region.chances for region in test.rule.regions):
        probability = equals_decimal(Value(test.randomization))
        sentences.append(rf"Where it decides at random, $P(\mathrm{{decide}}\ \omega_2) {probability}$.")
    return replace(PlottedProblem.of(problem), test=test, test_sentences=tuple(sentences))


def _test_sentence(answer: RatioTestAnswer) -> str:
    """The caption's sentence that names the test, with its minimax risk or its false-alarm and detection rates."""
    if isinstance(answer, Minimax):
        return f"The minimax rule: risk ${equals_decimal(answer.risk)}$."
    if isinstance(answer, NeymanPearson):
        false_alarm, detection = equals_decimal(answer.false_alarm), equals_decimal(answer.detection)
        return f"The Neyman–Pearson test: $P_F {false_alarm}$, $P_D {detection}$."
    return f"The regions are those of {answer.question.test_name}."
