"""One answer as a document for people: the command prints it, and Jupyter typesets it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from exactbayes.reports.abbreviations import boundary_names, end_names, part_names
from exactbayes.reports.findings import Entry, Findings
from exactbayes.reports.notes import report_notes
from exactbayes.reports.observations import observation_math
from exactbayes.reports.problems import MOST_ROWS, ShownProblem, abridged_rows
from exactbayes.reports.regions import BoundaryEquation
from exactbayes.typesetting.blocks import Block, Document, Equation, Link, Paragraph, Prose, Results, Table, formula
from exactbayes.typesetting.equations import (
    Detail,
    conditions_math,
    value_cell,
    value_equation,
    with_decimal_coefficients,
)
from exactbayes.typesetting.naming import definitions

_MOST_ABRIDGED_VALUES = 64


def report(answer: Findings, detail: Detail, *, abridged: bool = False) -> Document:
    """The observation, the values, the decision, the boundaries' equations, the regions and the notes, in turn.

    A notebook shows it `abridged`: with only the first values, and a few rows of each long list.
    """
    entries = [entry for entry in answer.entries if not answer.is_trivial(entry)]
    omitted = max(len(entries) - _MOST_ABRIDGED_VALUES, 0) if abridged else 0
    entries = entries[: len(entries) - omitted]
    equations = answer.equations[:MOST_ROWS] if abridged else answer.equations
    if not detail.exact:
        detail = replace(detail, names=part_names(answer))
    blocks: list[Block] = []
    if answer.at != ():
        blocks.append(Paragraph(("At the observation ", observation_math(answer.at), ":")))
    if omitted:
        blocks.append(_labelled_lines(answer, entries, detail))
        blocks.append(Paragraph(f"There are {omitted:,} more values."))
    else:
        blocks += _values(answer, entries, detail)
    blocks += definitions(detail.names)
    if answer.decide:
        blocks.append(Paragraph(_decision_sentence(answer.decide)))
    for equation in equations:
        blocks += _boundary_equation(answer.problem, equation, detail)
    if len(equations) < len(answer.equations):
        blocks.append(Paragraph(f"There are {len(answer.equations) - len(equations):,} more boundaries."))
    blocks += _region_tables(answer, detail, abridged)
    blocks += map(Paragraph, report_notes(answer))
    if detail.exact:
        inexact = [entry.name for entry in entries if entry.value.shown(full=True) is None]
        if inexact:
            blocks.append(Paragraph(f"There is no closed form for {', '.join(inexact)}; the digits are proved."))
    return Document(tuple(blocks))


def _values(answer: Findings, entries: Sequence[Entry], detail: Detail) -> Iterator[Block]:
    """The blocks that show the values: a table for a confusion matrix in numbers, and labelled lines for the rest."""

    def is_in_matrix(entry: Entry) -> bool:
        return entry.reported is not None and entry.reported.indices == "ai" and not answer.problem.symbols

    for is_matrix, group in groupby(entries, is_in_matrix):
        if is_matrix:
            yield _matrix(answer.problem, list(group), detail)
        else:
            yield _labelled_lines(answer, list(group), detail)


def _labelled_lines(answer: Findings, entries: Sequence[Entry], detail: Detail) -> Results:
    """A line for each value: its label, any short name such as t₁ for a boundary, its exact form and its decimal."""
    names = boundary_names(answer)
    lines = []
    for entry in entries:
        line = value_equation(entry.label(answer.problem.actions), entry.value, entry.detail(detail), abridge=False)
        if entry.name in names:
            line = replace(line, links=(Link("=", names[entry.name]), *line.links))
        lines.append(line)
    return Results(tuple(lines))


def _matrix(problem: ShownProblem, entries: Sequence[Entry], detail: Detail) -> Table:
    """A row for each action and a column for each true class, labelled since books differ on which is which."""
    header = ("", *(f"true {name}" for name in problem.names))
    rows: list[tuple[Prose, ...]] = []
    for action, row in groupby(entries, lambda entry: problem.actions[entry.indices[0] - 1]):
        rows.append((f"decide {action}", *(value_cell(entry.value, detail) for entry in row)))
    return Table(header, tuple(rows))


def _decision_sentence(actions: Sequence[str]) -> str:
    """The action to take, or those that tie."""
    if len(actions) == 1:
        return f"Decide {actions[0]}."
    return f"No decision: {', '.join(actions[:-1])} and {actions[-1]} tie."


def _boundary_equation(problem: ShownProblem, equation: BoundaryEquation, detail: Detail) -> Iterator[Block]:
    """The exact equation and, for a problem in numbers, the same with decimal coefficients."""
    condition = (", if ", conditions_math((equation.condition,))) if equation.condition else ()
    yield Paragraph((f"The boundary between {' and '.join(equation.between)}", *condition, ":"))
    left, right = equation.left.expression, equation.right.expression
    yield Equation(formula(left), (Link("=", formula(right)),))
    if not problem.symbols:
        rounded_left, rounded_right = with_decimal_coefficients(left, detail), with_decimal_coefficients(right, detail)
        if rounded_left.expression != left or rounded_right.expression != right:
            yield Equation(rounded_left, (Link("≈", rounded_right),))


def _region_tables(answer: Findings, detail: Detail, abridged: bool) -> Iterator[Block]:
    """A table of the decision regions; in a symbolic problem, one for each condition on the symbols, such as a < b."""
    for condition, group in groupby(answer.regions, lambda region: region.condition):
        if condition:
            yield Paragraph(("If ", conditions_math((condition,)), ":"))
        regions = list(group)
        named = replace(detail, names={**detail.names, **end_names(answer, regions)})
        rows = [(region.decision_in_words(named), region.extent.in_words(answer.letter, named)) for region in regions]
        shown = abridged_rows(len(rows), rows.__getitem__) if abridged else tuple(rows)
        yield Table(("decide", "where"), shown)
