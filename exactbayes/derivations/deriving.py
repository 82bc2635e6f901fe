"""`derive`: the sections that each question needs, on one sheet."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from exactbayes.decisions.problem import Problem
from exactbayes.derivations import masses, posteriors, regions, rules
from exactbayes.derivations.model import model
from exactbayes.derivations.policies import Policy
from exactbayes.derivations.sheet import Sheet, in_words
from exactbayes.derivations.steps import Derivation, Section, Step
from exactbayes.distributions.base import Kind
from exactbayes.questions.judged import Judged, command_of
from exactbayes.questions.requests import plain_options
from exactbayes.symbolic.cases.assumptions import assuming
from exactbayes.symbolic.rounding import check_digits
from exactbayes.typesetting.blocks import Figure
from exactbayes.typesetting.equations import Detail

_Part = tuple[str, Callable[[Any], Iterator[Step]], Any]  # a section's title, what writes some of it, and from what
_OWN_SECTIONS = {
    "neyman-pearson": ("The Neyman–Pearson test", "ratio_tests:neyman_pearson"),
    "bounds": ("Bounds on the error", "bounds:bounds"),
    "sample-size": ("The sample size", "sample_size:sample_size"),
    "minimax": ("The minimax rule", "ratio_tests:minimax"),
}


def derive(
    problem: Problem,
    *questions: str,
    at: Any = None,
    between: Any = None,
    alpha: Any = None,
    target: Any = None,
    digits: int = 20,
    places: int | None = None,
    exact: bool = False,
    figure: str | Path | Mapping[str, str | Path] | None = None,
) -> Derivation:
    """The worked answers to the questions, which are named as their commands are; "error" by default.

    `figure` is an image of the first question's rule, such as `plot(problem, question=...)` makes, to stand after the
    model; or a mapping from questions to their images.
    """
    check_digits(digits, places)
    commands = _commands(questions)
    images = {commands[0]: figure} if isinstance(figure, str | PathLike) else figure or {}
    options = plain_options({"at": at, "between": between, "alpha": alpha, "target": target})
    sheet = Sheet(problem, Detail(digits, places, exact), options)
    for command in commands:  # a question that has no answer fails before any step is written
        if command != "posterior" or at is not None:
            sheet.result(command)
    answers = tuple(sheet.answers.values())
    if commands == ["sample-size"]:  # the error is worked out at the size that was found
        sheet = _at_sample_size(sheet)
        commands.insert(0, "error")
    policy = cache(lambda *kind: Policy(sheet, *kind))
    parts: list[_Part] = [("The model", model, sheet)]
    if problem.has_loss and not {"posterior", "boundary", "confusion", "risk", "minimax"}.isdisjoint(commands):
        parts.append(("The model", rules.losses, sheet))
    if commands == ["error", "sample-size"] and sheet.problem is not problem:
        parts.append(("The model", resolve_name("exactbayes.derivations.sample_size:foreword"), sheet))
    parts += [("The model", _shown, each) for each in _figures(sheet, images)]
    parts += [part for command in commands for part in _parts(sheet, command, policy)]
    sections: dict[str, list[Step]] = {title: [] for title, _, _ in parts}
    parts.sort(key=lambda part: list(sections).index(part[0]))  # as they are read, so a name is defined before its use
    with assuming(sheet.problem.assumptions):
        for title, write, subject in dict.fromkeys(parts):
            sections[title].extend(write(subject))
    written = tuple(Section(title, tuple(steps)) for title, steps in sections.items() if steps)
    return Derivation(problem.title or _title(sheet), written, answers)


def _commands(questions: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(map(command_of, questions))) or ["error"]


def figure_questions(problem: Problem, questions: Iterable[str], between: Any = None) -> list[str]:
    """For each rule on the sheet, the first question that is about it."""
    first: dict[Judged, str] = {}
    for command in _commands(questions):
        first.setdefault(Judged.by(command, problem, between), command)
    return list(first.values())


def _at_sample_size(sheet: Sheet) -> Sheet:
    size = sheet.result("sample-size").sample_size.expression
    sized = Sheet(sheet.problem.given(n=size), sheet.detail, sheet.options)
    sized.answers |= sheet.answers
    return sized


def _title(sheet: Sheet) -> str:
    count = len(sheet.classes)
    among = in_words(count, "coin") if sheet.are_coins else in_words(count, "class", "classes")
    return f"Deciding between {among}" if count > 1 else "A single class"


def _figures(sheet: Sheet, images: Mapping[str, str | Path]) -> Iterator[Figure]:
    for question, image in images.items():
        judged = Judged.by(command_of(question), sheet.problem, sheet.options["between"])
        yield Figure(Path(image), f"The likelihoods, and the regions of {judged.name}.")


def _shown(figure: Figure) -> Iterator[Step]:
    yield Step((), figure)


def _parts(sheet: Sheet, command: str, policy: Callable[..., Policy]) -> Iterator[_Part]:
    problem = sheet.problem
    if command in _OWN_SECTIONS:
        title, writer = _OWN_SECTIONS[command]
        yield title, resolve_name(f"exactbayes.derivations.{writer}"), sheet
        return
    judged = Judged.by(command, problem, sheet.options["between"])
    if not judged.is_own:
        yield "The posteriors", posteriors.bayes_formula, sheet
    if command == "posterior":
        yield "The posteriors", posteriors.at_observation, sheet
        return
    rule = policy(judged.uses_loss, judged.is_own, judged.pair)
    title = judged.name.capitalize().replace("rule of least error", "decision rule")
    yield title, rules.decision_rule, rule
    if problem.kind is Kind.SEVERAL:
        from exactbayes.derivations import features

        yield title, features.surfaces if command == "boundary" else features.mahalanobis, rule
    if command == "boundary":
        yield title, regions.boundaries, rule
    else:
        title, write = {
            "error": ("The Bayes error", masses.error),
            "confusion": ("The confusion matrix", masses.confusion),
            "risk": ("The risk", masses.risk),
        }[command]
        yield title, write, rule
