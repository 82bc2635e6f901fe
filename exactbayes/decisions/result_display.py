"""A question's result as Jupyter shows it, by the names of its attributes. The command's report is in `questions`."""

from collections.abc import Iterator
from typing import Any

from sympy import S

from exactbayes.caching import cached_property
from exactbayes.decisions.boundary import DecisionRegion
from exactbayes.decisions.displays import MOST_ROWS, abridged
from exactbayes.decisions.observations import Observation, observation_text
from exactbayes.symbolic.value import Value
from exactbayes.typesetting.blocks import (
    Block,
    Document,
    Equation,
    Link,
    Math,
    Paragraph,
    Prose,
    Results,
    Table,
    formula,
    joined,
)
from exactbayes.typesetting.equations import Detail, conditions_math, value_cell, value_equation
from exactbayes.typesetting.escaping import latex_text
from exactbayes.typesetting.notation import in_a_row, say

_MOST_VALUES = 60


def result_document(result: Any) -> Document:
    """Each value under the name of its attribute, then the decision or the regions."""
    names = [*vars(result), *(name for name, each in vars(type(result)).items() if isinstance(each, cached_property))]
    public = (name for name in dict.fromkeys(names) if not name.startswith("_"))
    labelled = [pair for name in public for pair in _values(name, getattr(result, name))]
    rows = [value_equation(label, value, Detail(), abridge=False) for label, value in labelled[:_MOST_VALUES]]
    blocks: list[Block] = [Results(tuple(rows))] if rows else []
    if getattr(result, "at", ()) != ():
        blocks.insert(0, observation_paragraph(result.at))
    if len(labelled) > _MOST_VALUES:
        blocks.append(Paragraph(f"There are {len(labelled) - _MOST_VALUES:,} more values."))
    if getattr(result, "decide", None):
        blocks.append(Paragraph(f"Decide {' or '.join(result.decide)}."))
    for each in getattr(result, "equations", ())[:MOST_ROWS]:
        blocks.append(Equation(formula(each.left.expression), (Link("=", formula(each.right.expression)),)))
    if regions := getattr(result, "regions", ()):
        blocks.append(Table(("decide", "where"), abridged(len(regions), lambda place: _region_row(regions[place]))))
    return Document(tuple(blocks))


def observation_paragraph(at: Observation) -> Paragraph:
    return Paragraph(("At the observation ", _observation_math(at), ":"))


def _observation_math(at: Observation) -> Math:
    if isinstance(at, tuple):
        return joined("(", in_a_row(list(map(_observation_math, at)), ", "), ")")
    return Math(at, rf"\text{{{latex_text(at)}}}") if isinstance(at, str) else formula(S(at), decimals=True)


def _values(label: str, part: Any) -> Iterator[tuple[str, Value]]:
    if isinstance(part, Value):
        yield label, part
    elif isinstance(part, tuple):
        for index, item in enumerate(part):
            yield from _values(f"{label}[{index}]", item)


def _region_row(region: DecisionRegion) -> tuple[Prose, Prose]:
    decision: Prose = " or ".join(region.decide)
    if region.chances is not None:
        decision = say("{}, the last with probability {}", decision, value_cell(region.chances[-1], Detail()))
    if region.low is not None and region.high is not None:
        where: tuple[str | Math, ...] = say(
            "from {} to {}", *(value_cell(end, Detail()) for end in (region.low, region.high))
        )
    elif region.outcomes is not None:
        where = (
            "; ".join(map(observation_text, region.outcomes[:MOST_ROWS])),
            "; …" * (len(region.outcomes) > MOST_ROWS),
        )
    else:
        where = (conditions_math((region.inequalities,)) if region.inequalities else "wherever it is best",)
    return decision, (*where, " if ", conditions_math((region.condition,))) if region.condition else where
