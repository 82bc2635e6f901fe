"""Answers as data: JSON objects, and the cells of a row."""

import json
from collections.abc import Mapping
from typing import Any

from sympy import Expr

from exactbayes.decisions.observations import observation_text
from exactbayes.decisions.problem import Problem
from exactbayes.distributions.base import Kind
from exactbayes.questions.asking import Answer, indexed_name
from exactbayes.questions.catalogue import Question
from exactbayes.reports.regions import region_end, regions_summary, rounded_inequality
from exactbayes.reports.text import observation_of, statistic_shown
from exactbayes.symbolic.printing.forms import conditions_text, decimal_latex, to_latex, to_portable
from exactbayes.symbolic.value import Value
from exactbayes.typesetting.blocks import Math, Prose, formula
from exactbayes.typesetting.equations import Detail, conditions_math, value_cell


def json_line(coordinates: Mapping[str, Any], **members: Any) -> str:
    parameters = {name: observation_text(value) for name, value in coordinates.items()}
    return json.dumps({"parameters": parameters, **members}, ensure_ascii=False) + "\n"


def answer_members(answer: Answer, detail: Detail) -> dict[str, Any]:
    values = {
        entry.name: value_object(entry.value, entry.detail(detail))
        for entry in answer.entries
        if entry.value is not None
    }
    members: dict[str, Any] = {"values": values}
    if (at := observation_of(answer)) is not None:
        members["observation"] = observation_text(at)
    if left_out := getattr(answer.result, "left_out", None):
        members["left_out"] = left_out
    if hasattr(answer.result, "decide"):
        members["decide"] = answer.result.decide
    if hasattr(answer.result, "regions"):
        counts = answer.problem.kind is Kind.COUNTS
        members["regions"] = [_region_object(region, detail, counts) for region in answer.result.regions]
    if equations := getattr(answer.result, "equations", None):
        members["equations"] = [_equation_object(equation, detail) for equation in equations]
    if statistic := statistic_shown(answer):
        spelt = statistic.formula
        members["statistic"] = {"name": statistic.name, "formula": spelt.text, "latex": spelt.latex}
    return members


def _equation_object(equation: Any, detail: Detail) -> dict[str, Any]:
    sides = {"left": value_object(equation.left, detail), "right": value_object(equation.right, detail)}
    return {"between": equation.between, **sides} | (
        {"when": conditions_text([equation.condition])} if equation.condition else {}
    )


def value_object(value: Value, detail: Detail) -> dict[str, str | None]:
    shown = value.shown(detail.exact, unexpanded=False)
    decimal = None if value.is_symbolic else value.decimal(detail.digits, places=detail.places)
    found = {
        "decimal": decimal,
        "exact": None if shown is None else to_portable(shown),
        "latex": decimal_latex(str(decimal)) if shown is None else to_latex(shown),
        "double": None if value.is_symbolic else float(value).hex(),
    }
    if shown is None:
        found["why"] = value.why or "no closed form"
    if value.conditions:
        found["when"] = conditions_text(value.conditions)
    return found


def _region_object(region: Any, detail: Detail, counts: bool) -> dict[str, Any]:
    found: dict[str, Any] = {"decide": region.decide}
    for key, end in (("from", region.low), ("to", region.high)):
        if end is not None:
            found[key] = to_portable(end.expression) if end.is_symbolic else region_end(end, detail, counts).text
    if region.outcomes is not None:
        found["outcomes"] = list(map(observation_text, region.outcomes))
    if region.inequalities is not None:
        rounded = rounded_inequality(region.inequalities, detail)
        found["where"] = [rounded.text] if rounded else list(map(to_portable, region.inequalities))
    if region.chances is not None:
        found["chances"] = [value_cell(chance, detail).text for chance in region.chances]
    if region.condition:
        found["when"] = conditions_text([region.condition])
    return found


def coordinate_cells(coordinates: Mapping[str, Any]) -> dict[str, Prose]:
    return {
        name: formula(value, decimals=True) if isinstance(value, Expr) and not value.is_Integer else _plain_cell(value)
        for name, value in coordinates.items()
    }


def _plain_cell(value: Any) -> Prose:
    text = observation_text(value)
    return Math(text, text) if text.lstrip("-").replace(".", "", 1).isdecimal() and text.isascii() else text


def boundary_columns(question: Question, problem: Problem) -> dict[str, Prose]:
    """Empty cells for as many boundaries as k lines or k parabolas can make, since later rows may have more."""
    most = (len(problem.actions) - 1) * {Kind.COUNTS: 1, Kind.CONTINUOUS: 2}.get(problem.kind, 0)
    names = (reported.name for reported in question.values if reported.indices == "k")
    return {indexed_name(name, (place,)): "" for name in names for place in range(1, most + 1)}


def answer_cells(answer: Answer, detail: Detail, every_value: bool) -> dict[str, Prose]:
    """A value that does not exist keeps its column, empty, unless its whole kind is missing."""
    cells: dict[str, Prose] = {}
    for entry in answer.entries:
        if entry.value is not None and (every_value or entry.reported is None or entry.reported.in_table):
            cell, conditions = value_cell(entry.value, entry.detail(detail)), entry.value.conditions
            cells[entry.name] = (cell, " for ", conditions_math(conditions)) if conditions else cell
    if hasattr(answer.result, "decide"):
        cells["decide"] = " or ".join(answer.result.decide or ())
    if hasattr(answer.result, "regions"):
        cells["regions"] = regions_summary(answer.problem, answer.result.regions, detail)
    return cells
