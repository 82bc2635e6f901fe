"""The steps for a question that has no worked solution: just the values of its answer, as its command prints them."""

from collections.abc import Iterator

from exactbayes.derivations.context import DerivationContext
from exactbayes.derivations.steps import Step
from exactbayes.reports.text import report


def reported_steps(context: DerivationContext, command: str) -> Iterator[Step]:
    """A step for each paragraph, list of values and table of the command's report."""
    for block in report(context.answer_to(command), context.writer.detail).blocks:
        yield Step((), block)
