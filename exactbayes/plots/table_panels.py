"""The panel of finitely many outcomes, which stand side by side under their names.

A *panel* is what a figure needs for one stretch of its horizontal axis: the log-likelihoods, regions and boundaries.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from flint import fmpq

from exactbayes import limits
from exactbayes.decisions.rules import Interval, Listed, Outcomes, Rule
from exactbayes.errors import CannotTell, LimitError
from exactbayes.plots.axis_scale import AxisScale
from exactbayes.plots.canvas import literal_label
from exactbayes.plots.curves import split_logs
from exactbayes.plots.panels import DrawnRegion, Panel
from exactbayes.plots.plotted import PlottedProblem
from exactbayes.reports.observations import Observation, observation_text
from exactbayes.symbolic.enclosure import ball_at

_BITS = 128


def table_panel(plotted: PlottedProblem) -> Panel:
    """The panel with the k-th outcome at the position k."""
    space, rule = plotted.problem.space, plotted.rule()
    outcomes = space.outcomes() or ()
    if len(outcomes) > limits.PLOTTED_OUTCOMES:
        raise LimitError(
            f"a table of more than {limits.PLOTTED_OUTCOMES} outcomes is too long to plot; `posterior` lists it"
        )
    regions = _runs_of_one_decision(rule, outcomes)
    rows = [[ball_at(height, _BITS) for height in space.likelihoods_at(outcome)] for outcome in outcomes]
    top, relative = split_logs(rows, _BITS)
    return Panel(
        scale=AxisScale(fmpq(0), 0),
        limits=(-0.5, len(outcomes) - 0.5),
        positions=np.arange(len(outcomes), dtype=float),
        top=top,
        relative=relative,
        regions=regions,
        marks=[(region.low, "") for region in regions[1:]],
        is_discrete=True,
        names=[_outcome_label(outcome, number) for number, outcome in enumerate(outcomes, 1)],
    )


def _runs_of_one_decision(rule: Rule, outcomes: Sequence[Observation]) -> list[DrawnRegion]:
    """A region for each run of neighbouring outcomes at which the rule has the same actions."""
    region_of = {member: region for region in rule.regions for member in _members(region.outcomes)}
    runs: list[DrawnRegion] = []
    for index, outcome in enumerate(outcomes):
        region, start = region_of[outcome], index - 0.5
        if runs and runs[-1].actions == region.actions:
            start = runs.pop().low
        runs.append(DrawnRegion.of(start, index + 0.5, region))
    return runs


def _members(outcomes: Outcomes) -> Iterable[Observation]:
    """The outcomes of a list, or of a range of counts."""
    if isinstance(outcomes, Listed):
        return outcomes.members
    if isinstance(outcomes, Interval):
        return range(int(outcomes.low), int(outcomes.high))
    raise CannotTell("the outcomes of this rule are too many to list, so they cannot be drawn")


def _outcome_label(outcome: Observation, number: int) -> str:
    """The outcome as text, or its number if the font lacks one of its letters."""
    if isinstance(outcome, tuple):
        text = f"({', '.join(map(observation_text, outcome))})"
    else:
        text = observation_text(outcome)
    return literal_label(text, f"no. {number}", 20)
