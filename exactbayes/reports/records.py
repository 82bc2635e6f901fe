"""An answer as a JSON object. docs/commands.md describes the members."""

import json
from collections.abc import Mapping

from exactbayes.reports.findings import Findings
from exactbayes.reports.observations import Observation, observation_text
from exactbayes.reports.regions import BoundaryEquation, DecisionRegion
from exactbayes.symbolic.printing.forms import conditions_text, decimal_latex, to_latex, to_portable
from exactbayes.symbolic.value import Value
from exactbayes.typesetting.equations import Detail, value_cell

JsonObject = dict[str, object]


def json_line(coordinates: Mapping[str, Observation], members: Mapping[str, object]) -> str:
    """One line of output: the parameters and options that tell this row from others, and then the members."""
    parameters = {name: observation_text(value) for name, value in coordinates.items()}
    return json.dumps({"parameters": parameters, **members}, ensure_ascii=False) + "\n"


def answer_members(answer: Findings, detail: Detail) -> JsonObject:
    """The members of an answer's JSON object: `values`, and one for each other part that the answer has."""
    return {"values": value_objects(answer, detail), **further_members(answer, detail)}


def value_objects(answer: Findings, detail: Detail) -> JsonObject:
    """The object of each value, by its full name."""
    return {entry.name: value_object(entry.value, entry.detail(detail)) for entry in answer.entries}


def further_members(answer: Findings, detail: Detail) -> JsonObject:
    """The JSON members other than `values`, such as the observation, the decision and the regions, where they exist."""
    members: JsonObject = {}
    if answer.at != ():
        members["observation"] = observation_text(answer.at)
    if answer.left_out:
        members["left_out"] = answer.left_out
    if answer.gives_decision:
        members["decide"] = answer.decide
    if answer.gives_regions:
        members["regions"] = [_region_object(region, detail) for region in answer.regions]
    if answer.equations:
        members["equations"] = [_equation_object(equation, detail) for equation in answer.equations]
    if statistic := answer.statistic:
        formula = statistic.formula
        members["statistic"] = {"name": statistic.name, "formula": formula.text, "latex": formula.latex}
    return members


def value_object(value: Value, detail: Detail) -> dict[str, str | None]:
    """The decimal, exact form, LaTeX and nearest double of a value; why it has no exact form; and when it exists."""
    shown = value.shown(detail.exact, unexpanded=False)
    decimal = None if value.is_symbolic else value.decimal(detail.digits, places=detail.places)
    members = {
        "decimal": decimal,
        "exact": None if shown is None else to_portable(shown),
        "latex": decimal_latex(str(decimal)) if shown is None else to_latex(shown),
        "double": None if value.is_symbolic else float(value).hex(),
    }
    if shown is None:
        members["why"] = value.why or "no closed form"
    if value.conditions:
        members["when"] = conditions_text(value.conditions)
    return members


def _region_object(region: DecisionRegion, detail: Detail) -> JsonObject:
    """A decision region in JSON: its actions, its set, and any randomisation probabilities and condition on symbols."""
    members: JsonObject = {"decide": region.decide, **region.extent.json_members(detail)}
    if region.chances is not None:
        members["chances"] = [value_cell(chance, detail).text for chance in region.chances]
    if region.condition:
        members["when"] = conditions_text([region.condition])
    return members


def _equation_object(equation: BoundaryEquation, detail: Detail) -> JsonObject:
    """A boundary's equation in JSON: the two decisions that it parts, its two sides, and any condition on symbols."""
    members: JsonObject = {
        "between": equation.between,
        "left": value_object(equation.left, detail),
        "right": value_object(equation.right, detail),
    }
    if equation.condition:
        members["when"] = conditions_text([equation.condition])
    return members
