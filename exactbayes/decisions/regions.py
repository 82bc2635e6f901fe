"""A rule's decision regions as an answer reports them: with named actions, and with end points that are Values.

A `Value` is an exact number or formula, as an answer reports it. A *case* is a condition on the problem's symbols, such
as p < 1/2, within which one formula holds.
"""

from collections.abc import Sequence

from exactbayes.analysis.splitting import Case
from exactbayes.decisions.case_values import values_of
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.rules import Region, Rule
from exactbayes.reports.regions import DecisionRegion
from exactbayes.symbolic.cases.assumptions import Assumptions
from exactbayes.symbolic.value import Value


def decision_regions(
    problem: Problem, rules: Sequence[Case[Rule]], names: Sequence[str], assumptions: Assumptions | None = None
) -> tuple[DecisionRegion, ...]:
    """The regions of each case's rule. `names` are those of its actions, and `assumptions` replace the problem's."""
    regions = []
    for case in rules:
        known = (assumptions or problem.assumptions).given(case.condition)
        regions += [_decision_region(problem, region, names, case, known) for region in case.result.regions]
    return tuple(regions)


def _decision_region(
    problem: Problem, region: Region, names: Sequence[str], case: Case[Rule], known: Assumptions
) -> DecisionRegion:
    """One region for the report, with its end points and any randomising probabilities simplified for the case."""

    def in_case(value: Value) -> Value:
        return values_of([Case((), value.expression, case.substitution)], known)

    chances = None if region.chances is None else values_of([Case((), region.chances, case.substitution)], known)
    extent = problem.space.extent(region.outcomes).with_ends(in_case)
    return DecisionRegion(tuple(names[action] for action in region.actions), extent, case.condition, chances)
