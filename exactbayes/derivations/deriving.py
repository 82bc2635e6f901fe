"""`derive`: the sections that each question needs, on one sheet."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from exactbayes.decisions.observations import unpacked
from exactbayes.decisions.problem import Problem
from exactbayes.derivations import masses, posteriors, regions, rules
from exactbayes.derivations.model import model
from exactbayes.derivations.policies import Policy
from exactbayes.derivations.sheet import Sheet, in_words
from exactbayes.derivations.steps import Derivation, Section, Step
from exactbayes.distributions.base import Kind
from exactbayes.documents.blocks import Figure
from exactbayes.documents.equations import Detail
from exactbayes.errors import InputError
from exactbayes.questions.catalogue import QUESTIONS
from exactbayes.values.algebra.assumptions import assuming
from exactbayes.values.rounding import check_digits

_Part = tuple[str, Callable[[Any], Iterator[Step]], Any]  # a section's title, what writes some of it, and from what
_OWN_SECTIONS = {
    "neyman-pearson": ("The Neyman–Pearson test", "ratio_tests:neyman_pearson"),
    "bounds": ("Bounds on the error", "bounds:bounds"),
    "sample-size": ("The sample size", "sample_size:sample_size"),
    "minimax": ("The minimax rule", "ratio_tests:minimax"),
}
_CAPTIONS = (
    "The likelihoods weighted by their priors, and the decision regions.",
    "The contours of the densities, and the decision regions.",
)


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
    figure: str | Path | None = None,
) -> Derivation:
    """The worked answers to the questions, which are named as their commands are; "error" by default.

    `figure` is an image of the weighted densities, such as `plot` makes, to stand after the model.
    """
    check_digits(digits, places)
    commands = list(dict.fromkeys(map(_command, questions or ["error"])))
    options = {"at": unpacked(at), "between": between, "alpha": alpha, "target": target}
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
    if figure is not None:
        parts.append(("The model", _figure, Figure(Path(figure), _CAPTIONS[problem.kind is Kind.SEVERAL])))
    parts += [part for command in commands for part in _parts(sheet, command, policy)]
    sections: dict[str, list[Step]] = {}
    with assuming(sheet.problem.assumptions):
        for title, write, subject in dict.fromkeys(parts):
            sections.setdefault(title, []).extend(write(subject))
    written = tuple(Section(title, tuple(steps)) for title, steps in sections.items() if steps)
    return Derivation(problem.title or _title(sheet), written, answers)


def _command(question: str) -> str:
    command = {"bayes-error": "error"}.get(name := str(question).strip().lower().replace("_", "-"), name)
    if command not in QUESTIONS:
        raise InputError(f"'{question}' is not a question to derive; choose from {', '.join(QUESTIONS)}")
    return command


def _at_sample_size(sheet: Sheet) -> Sheet:
    size = sheet.result("sample-size").sample_size.expression
    sized = Sheet(sheet.problem.given(n=size), sheet.detail, sheet.options)
    sized.answers |= sheet.answers
    return sized


def _title(sheet: Sheet) -> str:
    count = len(sheet.classes)
    among = in_words(count, "coin") if sheet.are_coins else in_words(count, "class", "classes")
    return f"Deciding between {among}" if count > 1 else "A single class"


def _figure(figure: Figure) -> Iterator[Step]:
    yield Step((), figure)


def _parts(sheet: Sheet, command: str, policy: Callable[..., Policy]) -> Iterator[_Part]:
    problem = sheet.problem
    if command in _OWN_SECTIONS:
        title, writer = _OWN_SECTIONS[command]
        yield title, resolve_name(f"exactbayes.derivations.{writer}"), sheet
        return
    is_own = bool(problem.rule) and command in ("confusion", "risk")
    if not is_own:
        yield "The posteriors", posteriors.bayes_formula, sheet
    if command == "posterior":
        yield "The posteriors", posteriors.at_observation, sheet
        return
    between = sheet.options["between"] if command == "boundary" else None
    pair = None if between is None or len(problem.actions) == 2 else tuple(sorted(problem.pair(between)))
    rule = policy(problem.has_loss and command != "error", is_own, pair)
    title = "The given rule" if is_own else "The rule of least risk" if rule.uses_loss else "The decision rule"
    title += " for one pair" * bool(pair)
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
