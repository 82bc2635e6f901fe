"""One answer as a document for people."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING, Any

from exactbayes.decisions.observations import Observation
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.result_display import observation_paragraph
from exactbayes.distributions.base import Kind
from exactbayes.questions.asking import Answer, Entry
from exactbayes.reports.abbreviations import boundary_names, part_names
from exactbayes.reports.regions import is_unlisted, region_tables
from exactbayes.symbolic.nodes import Binder
from exactbayes.typesetting.blocks import (
    Block,
    Document,
    Equation,
    Link,
    Paragraph,
    Prose,
    Results,
    Table,
    formula,
)
from exactbayes.typesetting.equations import (
    Detail,
    conditions_math,
    value_cell,
    value_equation,
    with_decimal_coefficients,
)
from exactbayes.typesetting.naming import definitions

if TYPE_CHECKING:
    from exactbayes.distributions.sufficient import Statistic

EQUAL_PRIORS = "No priors were given, so they are equal."


def report(answer: Answer, detail: Detail) -> Document:
    problem, result = answer.problem, answer.result
    entries = [entry for entry in answer.entries if entry.value is not None]
    if problem.kind is Kind.NOTHING:  # these would all be 1
        entries = [entry for entry in entries if not entry.name.startswith(("likelihood", "evidence"))]
    blocks: list[Block] = []
    if (at := observation_of(answer)) is not None:
        blocks.append(observation_paragraph(at))
    detail = detail if detail.exact else replace(detail, names=part_names(answer))
    for is_matrix, group in groupby(entries, lambda entry: _fits_a_matrix(entry, answer)):
        members = list(group)
        blocks.append(_matrix(problem, members, detail) if is_matrix else _results(answer, members, detail))
    blocks += definitions(detail.names)
    if getattr(result, "decide", None):
        blocks.append(Paragraph(_decision(result.decide)))
    for equation in getattr(result, "equations", ()):
        blocks += _surface(problem, equation, detail)
    if hasattr(result, "regions"):
        blocks += region_tables(answer, detail)
    blocks += map(Paragraph, notes(answer))
    if detail.exact and (
        inexact := [entry.name for entry in entries if entry.value is not None and entry.value.shown(full=True) is None]
    ):
        blocks.append(Paragraph(f"There is no closed form for {', '.join(inexact)}; the digits are proved."))
    return Document(tuple(blocks))


def observation_of(answer: Answer) -> Observation | None:
    """As it was read, which may differ from what the user meant."""
    at = getattr(answer.result, "at", ())
    return None if at == () else at


def _results(answer: Answer, entries: Sequence[Entry], detail: Detail) -> Results:
    rows, names = [], boundary_names(answer)
    for entry in entries:
        if entry.value is not None:
            row = value_equation(entry.label(answer.problem), entry.value, entry.detail(detail), abridge=False)
            rows.append(replace(row, links=(Link("=", names[entry.name]), *row.links)) if entry.name in names else row)
    return Results(tuple(rows))


def _fits_a_matrix(entry: Entry, answer: Answer) -> bool:
    return entry.reported is not None and entry.reported.indices == "ai" and not answer.problem.symbols


def _matrix(problem: Problem, entries: Sequence[Entry], detail: Detail) -> Table:
    """Rows and columns are labelled, since books differ on which is which."""
    rows = groupby(entries, lambda entry: problem.actions[entry.indices[0] - 1])
    return Table(
        ("", *(f"true {name}" for name in problem.names)),
        tuple(
            (f"decide {action}", *(value_cell(e.value, detail) for e in row if e.value is not None))
            for action, row in rows
        ),
    )


def _decision(names: Sequence[str]) -> str:
    return f"Decide {names[0]}." if len(names) == 1 else f"No decision: {', '.join(names[:-1])} and {names[-1]} tie."


def _surface(problem: Problem, equation: Any, detail: Detail) -> Iterator[Block]:
    """The exact equation and, in numbers, the same with decimal coefficients."""
    condition = (", if ", conditions_math((equation.condition,))) if equation.condition else ()
    yield Paragraph((f"The boundary between {' and '.join(equation.between)}", *condition, ":"))
    left, right = equation.left.expression, equation.right.expression
    yield Equation(formula(left), (Link("=", formula(right)),))
    if not problem.symbols:
        rounded = [with_decimal_coefficients(side, detail) for side in (left, right)]
        if any(side.expression != own for side, own in zip(rounded, (left, right), strict=True)):
            yield Equation(rounded[0], (Link("≈", rounded[1]),))


def statistic_shown(answer: Answer) -> "Statistic | None":
    """The statistic that the answer's regions or observation are of, if they are not of the draws themselves."""
    problem, result = answer.problem, answer.result
    is_observed = hasattr(result, "at") and problem.likelihoods_for(result.at) is problem.likelihoods
    return problem.statistic if is_observed or hasattr(result, "regions") else None


def statistic_note(answer: Answer, *, with_formula: bool) -> Prose:
    if (statistic := statistic_shown(answer)) is None:
        return ()
    what = "The observation is read as" if hasattr(answer.result, "at") else "Regions and boundaries are those of"
    spelt = (", ", statistic.formula) if with_formula else ()
    return f"{what} the {statistic.name} of the draws", *spelt, ", which is a sufficient statistic."


def priors_note(answer: Answer) -> str:
    return EQUAL_PRIORS if answer.problem.statement.omits_priors and getattr(answer.result, "uses_priors", True) else ""


def notes(answer: Answer) -> Iterator[Prose]:
    problem, names = answer.problem, {entry.name for entry in answer.entries if entry.value is not None}
    yield from getattr(answer.result, "notes", ())
    if any(map(is_unlisted, getattr(answer.result, "regions", ()))):
        best = "least conditional risk" if problem.has_loss else "largest posterior"
        test = f"the {best}" if hasattr(answer.result, "discriminants") else "the likelihood ratio"
        yield f"The outcomes are too many to list. At each, {test} decides; `posterior --at` gives it."
    if note := statistic_note(answer, with_formula=True):
        yield note
    if note := priors_note(answer):
        yield note
    if "error" in names and (problem.has_loss or problem.rule):
        ignored = "rule" if problem.rule else "loss"
        yield f"This is the least error, which takes no account of the {ignored}; see `risk`."
    formulas = [
        entry.value.expression for entry in answer.entries if entry.value is not None and entry.value.is_symbolic
    ]
    if any(formula.has(Binder) for formula in formulas):
        symbols = ", ".join(sorted({symbol.name for formula in formulas for symbol in formula.free_symbols}))
        yield f"For the sum or integral, no closed form was found. For digits, give values to {symbols} with --set."
