"""From a question to the rule that is drawn for it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from exactbayes.decisions.problem import Problem
from exactbayes.decisions.ratio_tests.threshold_tests import two_classes
from exactbayes.errors import InputError
from exactbayes.plots.canvas import equals
from exactbayes.plots.subject import Subject
from exactbayes.questions.asking import ask
from exactbayes.questions.catalogue import QUESTIONS
from exactbayes.questions.judged import TESTS, Judged
from exactbayes.symbolic.value import Value


def subject_of(problem: Problem, command: str | None, options: Mapping[str, Any]) -> Subject:
    between = options["between"]
    if command is None:
        return Subject.of(_in_numbers(problem), between)
    judged = Judged.by(command, problem, between)
    if command in TESTS:
        return _of_test(_in_numbers(two_classes(judged.restated(problem), command, keep_loss=True)), command, options)
    if command == "sample-size":
        problem = problem.given(n=ask(QUESTIONS[command], problem, **options).result.sample_size.expression)
    problem = _in_numbers(judged.restated(problem))
    if judged.pair and problem.loss and len(problem.names) > 2:  # the losses in the other classes count too
        return replace(Subject.of(problem, None), pair=judged.pair)
    return Subject.of(problem, between if judged.pair else None)


def _in_numbers(problem: Problem) -> Problem:
    if problem.symbols:
        names = [symbol.name for symbol in problem.symbols]
        raise InputError(f"a plot needs numbers; give a value to {', '.join(names)}, as in --set {names[0]}=...")
    return problem


def _of_test(problem: Problem, command: str, options: Mapping[str, Any]) -> Subject:
    if options["alpha"] is not None and problem.read(options["alpha"]).free_symbols:
        raise InputError(f"a plot needs numbers, but alpha is {options['alpha']}; give it as in --alpha 0.05")
    found = ask(QUESTIONS[command], problem, **options).result
    test = found.tests[0].result
    if command == "minimax":
        findings = [f"The minimax rule: risk ${equals(found.risk)}$."]
    else:
        findings = [f"The Neyman–Pearson test: $P_F {equals(found.false_alarm)}$, $P_D {equals(found.detection)}$."]
    if any(region.chances for region in test.rule.regions):
        chance = equals(Value(test.randomization))
        findings.append(rf"Where it decides at random, $P(\mathrm{{decide}}\ \omega_2) {chance}$.")
    return replace(Subject.of(problem, None), test=test, findings=tuple(findings))
