"""`derive`: the model of a problem, followed by the worked answer to each question."""

from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from exactbayes.catalogue import QUESTIONS
from exactbayes.decisions.problem import Problem
from exactbayes.derivations.context import DerivationContext
from exactbayes.derivations.model import loss_steps, model_steps
from exactbayes.derivations.outline import Outline
from exactbayes.derivations.phrases import count_in_words
from exactbayes.derivations.sample_size import context_at_sample_size, sample_size_foreword
from exactbayes.derivations.sections import add_question
from exactbayes.derivations.steps import Derivation, Step
from exactbayes.questions.judged import Judged, command_of
from exactbayes.questions.requests import plain_options
from exactbayes.symbolic.decimals import check_digits
from exactbayes.typesetting.blocks import Figure
from exactbayes.typesetting.equations import Detail

_MODEL = "The model"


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
    context = DerivationContext.of(problem, commands, options, Detail(digits, places, exact))
    # A question that has no answer fails before any step is written. Without an observation, `posterior` asks none.
    answers = tuple(context.answer_to(command) for command in commands if command != "posterior" or at is not None)
    outline = _outline_of(context, images)
    return Derivation(problem.title or _title(outline.context), outline.sections(), answers)


def figure_questions(problem: Problem, questions: Iterable[str], between: Any = None) -> list[str]:
    """The questions to draw figures for, so that each decision rule of the derivation is drawn once.

    For each rule, it is the first of the questions that is about that rule.
    """
    first: dict[Judged, str] = {}
    for command in _commands(questions):
        first.setdefault(Judged.by(command, problem, between), command)
    return list(first.values())


def _commands(questions: Iterable[str]) -> list[str]:
    """The questions' names as the command line spells them, without repeats; "error" if there are none."""
    return list(dict.fromkeys(map(command_of, questions))) or ["error"]


def _outline_of(context: DerivationContext, images: Mapping[str, str | Path]) -> Outline:
    """The plan of the derivation: the model with its loss and the figures, and then the sections of each question."""
    is_sample_size_alone = context.commands == ["sample-size"]
    if is_sample_size_alone:
        context = context_at_sample_size(context)
    outline = Outline(context)
    outline.add(_MODEL, model_steps, context)
    if context.problem.has_loss and any(QUESTIONS[command].uses_loss for command in context.commands):
        outline.add(_MODEL, loss_steps, context)
    if is_sample_size_alone:
        outline.add(_MODEL, sample_size_foreword, context)
    for question, image in images.items():
        rule = outline.judged_by(command_of(question)).name
        outline.add(_MODEL, _figure_steps, Figure(Path(image), f"The likelihoods, and the regions of {rule}."))
    for command in context.commands:
        add_question(outline, command)
    return outline


def _figure_steps(figure: Figure) -> Iterator[Step]:
    """The figure, as a step without a sentence."""
    yield Step((), figure)


def _title(context: DerivationContext) -> str:
    """The title for a problem that has none, such as "Deciding between three coins"."""
    count = len(context.classes)
    if count == 1:
        return "A single class"
    among = count_in_words(count, "coin") if context.coins else count_in_words(count, "class", "classes")
    return f"Deciding between {among}"
