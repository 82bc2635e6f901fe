"""The remarks under a report or a table: what was assumed, what was left out, and where to go from here."""

from collections.abc import Iterator

from exactbayes.reports.extents import Unlisted
from exactbayes.reports.findings import Findings
from exactbayes.symbolic.nodes import Binder
from exactbayes.typesetting.blocks import Prose

EQUAL_PRIORS = "No priors were given, so they are equal."


def report_notes(answer: Findings) -> Iterator[Prose]:
    """The remarks under the report of one answer."""
    problem = answer.problem
    yield from answer.notes
    if any(isinstance(region.extent, Unlisted) for region in answer.regions):
        yield f"The outcomes are too many to list. At each, {answer.criterion} decides; `posterior --at` gives it."
    yield from _statistic_note(answer, with_formula=True)
    if answer.assumes_equal_priors:
        yield EQUAL_PRIORS
    if (problem.has_loss or problem.rule) and any(entry.name == "error" for entry in answer.entries):
        ignored = "rule" if problem.rule else "loss"
        yield f"This is the least error, which takes no account of the {ignored}; see `risk`."
    yield from _open_sum_note(answer)


def _open_sum_note(answer: Findings) -> Iterator[str]:
    """The remark that no closed form was found, if some symbolic value still holds a sum or an integral."""
    formulas = [entry.value.expression for entry in answer.entries if entry.value.is_symbolic]
    if any(formula.has(Binder) for formula in formulas):
        symbols = ", ".join(sorted({symbol.name for formula in formulas for symbol in formula.free_symbols}))
        yield f"For the sum or integral, no closed form was found. For digits, give values to {symbols} with --set."


def table_notes(answer: Findings) -> tuple[Prose, ...]:
    """The remarks under a table that has this answer as a row."""
    notes = _statistic_note(answer, with_formula=False)
    if answer.assumes_equal_priors:
        notes.append(EQUAL_PRIORS)
    return *notes, *answer.notes


def _statistic_note(answer: Findings, *, with_formula: bool) -> list[Prose]:
    """The remark that a sufficient statistic stands in for the i.i.d. observations (the "draws"), if one does."""
    statistic = answer.statistic
    if statistic is None:
        return []
    subject = "Regions and boundaries are those of" if answer.gives_regions else "The observation is read as"
    formula = (", ", statistic.formula) if with_formula else ()
    return [(f"{subject} the {statistic.name} of the draws", *formula, ", which is a sufficient statistic.")]
