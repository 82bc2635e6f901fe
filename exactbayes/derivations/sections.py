"""The one table of the parts that each question adds to a derivation.

A *part* is a function that writes some steps of the worked solution; an `Outline` collects the parts under their
headings. A `command` is the name of a question, such as "error". A question that is not listed gets one section, with
its summary from the catalogue and the values of its answer.
"""

from collections.abc import Callable, Iterator

from exactbayes.catalogue import QUESTIONS
from exactbayes.derivations.bounds import bounds_steps
from exactbayes.derivations.context import DerivationContext
from exactbayes.derivations.criteria import Criterion
from exactbayes.derivations.outline import Outline
from exactbayes.derivations.posteriors import bayes_formula_steps, observation_steps
from exactbayes.derivations.ratio_tests import minimax_steps, neyman_pearson_steps
from exactbayes.derivations.reported import reported_steps
from exactbayes.derivations.risks import confusion_steps, error_steps, risk_steps
from exactbayes.derivations.sample_size import sample_size_steps
from exactbayes.derivations.space_writers import writers_for
from exactbayes.derivations.steps import Step

_POSTERIORS = "The posteriors"

_PartAdder = Callable[[Outline, str], None]  # adds the parts of a command to the outline


def add_question(outline: Outline, command: str) -> None:
    """Add the parts that answer the question."""
    _WORKED.get(command, _add_plain_section)(outline, command)


def _add_plain_section(outline: Outline, command: str) -> None:
    """Add what the question asks and its answer, without any working, under the name of its command."""

    def write_section(context: DerivationContext) -> Iterator[Step]:
        yield Step(QUESTIONS[command].summary)
        yield from reported_steps(context, command)

    outline.add(command.replace("-", " ").capitalize(), write_section, outline.context)


def _one_section(heading: str, write: Callable[[DerivationContext], Iterator[Step]]) -> _PartAdder:
    """A function that adds the one section, by `write`, of a question that builds on no other section."""
    return lambda outline, _command: outline.add(heading, write, outline.context)


def _add_posteriors(outline: Outline, _command: str) -> None:
    """Add Bayes' formula, and its working at the observation."""
    outline.add(_POSTERIORS, bayes_formula_steps, outline.context)
    outline.add(_POSTERIORS, observation_steps, outline.context)


def _add_rule(outline: Outline, command: str) -> tuple[str, Criterion]:
    """Add the steps that find the question's decision rule, after Bayes' formula unless the user gave the rule.

    Returns the heading of that section, and the `Criterion` that holds the rule.
    """
    judged = outline.judged_by(command)
    criterion = outline.criterion(judged)
    if not criterion.is_given:
        outline.add(_POSTERIORS, bayes_formula_steps, outline.context)
    heading = judged.name.capitalize().replace("rule of least error", "decision rule")
    outline.add(heading, writers_for(outline.context.space).rule, criterion)
    return heading, criterion


def _add_boundary(outline: Outline, command: str) -> None:
    """Add the rule, and its boundaries in the same section."""
    heading, _ = _add_rule(outline, command)
    outline.add(heading, writers_for(outline.context.space).boundary, outline.context)


def _after_the_rule(heading: str, write: Callable[[Criterion], Iterator[Step]]) -> _PartAdder:
    """A function that adds the section that finds a rule, and then a section, by `write`, that uses its regions."""

    def add_parts(outline: Outline, command: str) -> None:
        rule_heading, criterion = _add_rule(outline, command)
        outline.add(rule_heading, writers_for(outline.context.space).before_masses, criterion)
        outline.add(heading, write, criterion)

    return add_parts


_WORKED: dict[str, _PartAdder] = {
    "posterior": _add_posteriors,
    "boundary": _add_boundary,
    "error": _after_the_rule("The Bayes error", error_steps),
    "confusion": _after_the_rule("The confusion matrix", confusion_steps),
    "risk": _after_the_rule("The risk", risk_steps),
    "bounds": _one_section("Bounds on the error", bounds_steps),
    "sample-size": _one_section("The sample size", sample_size_steps),
    "neyman-pearson": _one_section("The Neyman–Pearson test", neyman_pearson_steps),
    "minimax": _one_section("The minimax rule", minimax_steps),
}
