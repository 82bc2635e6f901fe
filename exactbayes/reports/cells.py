"""An answer as the cells of one row of a table or of CSV, by the names of their columns.

`Prose` is words, mathematics, or a row of both. `Detail` says how many digits to print, or to print exact forms.
"""

from collections.abc import Mapping

from sympy import Expr

from exactbayes.catalogue import Question
from exactbayes.reports.findings import Findings, indexed_name
from exactbayes.reports.observations import Observation, observation_text
from exactbayes.typesetting.blocks import Math, Prose, formula
from exactbayes.typesetting.equations import Detail, conditions_math, value_cell


def coordinate_cells(coordinates: Mapping[str, Observation]) -> dict[str, Prose]:
    """The cells of the parameters and options that tell this row from others."""
    return {name: _coordinate_cell(value) for name, value in coordinates.items()}


def _coordinate_cell(value: Observation) -> Prose:
    """Numbers and formulas as mathematics, and anything else as text."""
    if isinstance(value, Expr) and not value.is_Integer:
        return formula(value, decimals=True)
    text = observation_text(value)
    is_decimal = text.isascii() and text.lstrip("-").replace(".", "", 1).isdecimal()
    return Math(text, text) if is_decimal else text


def answer_cells(answer: Findings, detail: Detail, every_value: bool) -> dict[str, Prose]:
    """The cells of the values, the decision and the regions.

    With `every_value`, as for CSV, they include the values that a table for people has no room for.
    """
    cells: dict[str, Prose] = {}
    for entry in answer.entries:
        if every_value or entry.reported is None or entry.reported.in_table:
            cell, conditions = value_cell(entry.value, entry.detail(detail)), entry.value.conditions
            cells[entry.name] = (cell, " for ", conditions_math(conditions)) if conditions else cell
    if answer.gives_decision:
        cells["decide"] = " or ".join(answer.decide or ())
    if answer.gives_regions:
        cells["regions"] = _regions_cell(answer, detail)
    return cells


def _regions_cell(answer: Findings, detail: Detail) -> Prose:
    """All the regions on one line, such as "w1: x < 1; w2: 1 < x"."""
    parts: list[str | Math] = []
    for region in answer.regions:
        if parts:
            parts.append("; ")
        parts += [*region.decision_in_words(detail), ": ", region.extent.in_words(answer.letter, detail)]
        if region.condition:
            parts += [" if ", conditions_math((region.condition,))]
    return tuple(parts)


def empty_boundary_cells(question: Question, count: int) -> dict[str, Prose]:
    """Empty cells for boundary[1] to boundary[count], to reserve their columns.

    The first row fixes the columns of a table, but later rows may have more boundaries than it has.
    """
    names = [reported.name for reported in question.values if reported.indices == "k"]
    return {indexed_name(name, (number,)): "" for name in names for number in range(1, count + 1)}
