"""The regions of an answer in words, for a report or for one cell of a row."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from exactbayes.decisions.clauses import feature_number
from exactbayes.decisions.observations import observation_text
from exactbayes.decisions.problem import Problem
from exactbayes.distributions.base import Kind
from exactbayes.questions.asking import Answer
from exactbayes.reports.abbreviations import end_names
from exactbayes.symbolic.conditions import Condition
from exactbayes.symbolic.nodes import has_closed_form
from exactbayes.symbolic.rationals import integer_text
from exactbayes.symbolic.value import Value
from exactbayes.typesetting.blocks import Block, Math, Paragraph, Prose, Table
from exactbayes.typesetting.equations import (
    Detail,
    conditions_math,
    decimal_link,
    value_cell,
    with_decimal_coefficients,
)

_MOST_LISTED = 32  # outcomes of one region


def region_tables(answer: Answer, detail: Detail) -> Iterator[Block]:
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


def is_unlisted(region: Any) -> bool:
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
    if is_unlisted(region):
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
