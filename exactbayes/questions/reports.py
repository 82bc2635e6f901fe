"""One answer as a document for people."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING, Any

from exactbayes.decisions.clauses import feature_number
from exactbayes.decisions.observations import observation_text
from exactbayes.decisions.problem import Problem
from exactbayes.distributions.base import Kind
from exactbayes.documents.blocks import Block, Document, Equation, Link, Math, Paragraph, Prose, Results, Table, formula
from exactbayes.documents.equations import (
    Detail,
    conditions_math,
    decimal_link,
    value_cell,
    value_equation,
    with_decimal_coefficients,
)
from exactbayes.documents.naming import definitions
from exactbayes.questions.abbreviations import boundary_names, end_names, part_names
from exactbayes.questions.asking import Answer, Entry
from exactbayes.values.conditions import Condition
from exactbayes.values.nodes import Binder, has_closed_form
from exactbayes.values.rationals import integer_text
from exactbayes.values.value import Value

if TYPE_CHECKING:
    from exactbayes.distributions.sufficient import Statistic

EQUAL_PRIORS = "No priors were given, so they are equal."
_MOST_LISTED = 32  # outcomes of one region


def report(answer: Answer, detail: Detail) -> Document:
    problem, result = answer.problem, answer.result
    entries = [entry for entry in answer.entries if entry.value is not None]
    if problem.kind is Kind.NOTHING:  # these would all be 1
        entries = [entry for entry in entries if not entry.name.startswith(("likelihood", "evidence"))]
    blocks: list[Block] = []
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
        blocks += _regions(answer, detail)
    blocks += map(Paragraph, notes(answer))
    if detail.exact and (
        inexact := [entry.name for entry in entries if entry.value is not None and entry.value.shown(full=True) is None]
    ):
        blocks.append(Paragraph(f"There is no closed form for {', '.join(inexact)}; the digits are proved."))
    return Document(tuple(blocks))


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


def _regions(answer: Answer, detail: Detail) -> Iterator[Block]:
    for condition, group in groupby(answer.result.regions, lambda region: region.condition):
        if condition:
            yield Paragraph(("If ", conditions_math((condition,)), ":"))
        regions = list(group)
        named = replace(detail, names={**detail.names, **end_names(answer, regions)})
        rows = tuple((_choice(region, named), _extent(answer.problem, region, named)) for region in regions)
        yield Table(("decide", "where"), rows)


def regions_summary(problem: Problem, regions: Sequence[Any], detail: Detail) -> Prose:
    """All the regions on one line."""
    parts: list[str | Math] = []
    for region in regions:
        parts += ["; " if parts else "", *_choice(region, detail), ": ", _extent(problem, region, detail)]
        if region.condition:
            parts += [" if ", conditions_math((region.condition,))]
    return tuple(parts)


def _choice(region: Any, detail: Detail) -> tuple[str | Math, ...]:
    if region.chances is None:
        return (" or ".join(region.decide) + " (tie)" * (len(region.decide) > 1),)
    return (
        f"{region.decide[-1]} with probability ",
        value_cell(region.chances[-1], detail),
        f", else {region.decide[0]}",
    )


def region_end(end: Value, detail: Detail, counts: bool) -> Math:
    """A count is printed whole, whatever the digits."""
    if counts and end.expression.is_Integer:
        return Math(integer_text(end.expression.p), integer_text(end.expression.p))
    return value_cell(end, detail) if end.is_symbolic else decimal_link(end, detail).side


def _is_unlisted(region: Any) -> bool:
    return region.inequalities is None and region.outcomes is None and region.low is None


def rounded_inequality(inequalities: Condition, detail: Detail) -> Math | None:
    """The side of a threshold that has no closed form, with decimal coefficients. None if it can be shown exactly."""
    if len(inequalities) != 1 or has_closed_form(inequalities[0]):
        return None
    if not all(map(feature_number, inequalities[0].free_symbols)):
        return None
    left, rest = with_decimal_coefficients(inequalities[0].left, detail), f" {inequalities[0].operator} 0"
    return Math(left.text + rest, left.latex + rest)


def _extent(problem: Problem, region: Any, detail: Detail) -> str | Math:
    if region.inequalities is not None:
        exact = conditions_math((region.inequalities,)) if region.inequalities else "everywhere"
        return rounded_inequality(region.inequalities, detail) or exact
    if _is_unlisted(region):
        return "not listed"
    if region.outcomes is not None:
        listed = "; ".join(map(observation_text, region.outcomes[:_MOST_LISTED]))
        return (
            f"{listed}; ... ({len(region.outcomes)} outcomes)"
            if len(region.outcomes) > _MOST_LISTED
            else listed or "always"
        )
    counts = problem.kind is Kind.COUNTS
    variable = "r" if counts and "r" not in map(str, problem.symbols) else "x"
    low, high = (
        None if end.expression.is_infinite else region_end(end, detail, counts) for end in (region.low, region.high)
    )
    if low and counts and region.low.expression == region.high.expression:
        return Math(f"{variable} = {low.text}", f"{variable} = {low.latex}")
    parts = [part for part in (low, Math(variable, variable), high) if part]
    if len(parts) == 1:
        return "everywhere"
    text, latex = (" ≤ ", r" \le ") if counts else (" < ", " < ")
    return Math(text.join(part.text for part in parts), latex.join(part.latex for part in parts))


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
    if any(map(_is_unlisted, getattr(answer.result, "regions", ()))):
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
        yield f"The sum or integral has no closed form here. For digits, give values to {symbols} with --set."
