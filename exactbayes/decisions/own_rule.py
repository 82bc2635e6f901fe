"""The partition that the user's own rule makes."""

from exactbayes.decisions.problem import Problem
from exactbayes.decisions.rule_reading import RuleReading, labelled_intervals, regions_on_a_table, undecided
from exactbayes.decisions.rules import Interval, Region, Rule
from exactbayes.distributions.base import Kind
from exactbayes.errors import InputError
from exactbayes.symbolic.printing.forms import to_text


def own_rule(problem: Problem) -> Rule:
    """With symbols, call it within `in_cases`."""
    if problem.kind is Kind.GIVEN:
        raise InputError("likelihoods given as numbers describe one observation, so no rule can be judged")
    rule = RuleReading.of(problem)
    if problem.kind in (Kind.COUNTS, Kind.CONTINUOUS):
        regions = _on_the_line(rule)
    elif problem.kind is Kind.SEVERAL:
        from exactbayes.decisions.spaces.own_regions import regions_on_features

        regions = regions_on_features(rule)
    else:
        regions = regions_on_a_table(rule)
    return Rule(regions, len(problem.actions))


def _on_the_line(rule: RuleReading) -> tuple[Region, ...]:
    regions = labelled_intervals(rule.problem.likelihoods, rule.differences, rule.decision)
    for region in regions:
        if not region.actions and isinstance(part := region.outcomes, Interval):
            last = part.high - int(rule.problem.kind is Kind.COUNTS)
            raise undecided(
                f"x = {to_text(last)}" if last == part.low else f"x from {to_text(part.low)} to {to_text(last)}"
            )
    return regions
