"""From the weights of the actions to the best rule, whatever the kind of observation."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

from sympy import Add, Expr, S

from exactbayes.decisions.problem import Problem
from exactbayes.decisions.rules import Gains, Interval, Listed, Region, Rule
from exactbayes.decisions.spaces.line_rules import line_rule
from exactbayes.distributions.base import Distribution, Kind, OneFeature, common_outcomes
from exactbayes.errors import InputError, NoClosedForm
from exactbayes.symbolic.build import INFINITIES
from exactbayes.symbolic.cases.splitting import ImpossibleCase
from exactbayes.symbolic.invariants import check_total
from exactbayes.symbolic.nodes import has_symbols
from exactbayes.symbolic.ordering import largest
from exactbayes.symbolic.signs.facts import current_scope
from exactbayes.symbolic.signs.proved import known_sign, possible_signs
from exactbayes.symbolic.signs.sign_sets import NONNEGATIVE


def error_gains(problem: Problem) -> Gains:
    """The largest prior * likelihood wins."""
    return [{place: prior} for place, prior in enumerate(problem.priors)]


def risk_gains(problem: Problem) -> Gains:
    """The least Σ loss * prior * likelihood wins."""
    if not problem.has_loss:
        return error_gains(problem)
    return [
        {place: -problem.loss_of(action, place) * prior for place, prior in enumerate(problem.priors)}
        for action in range(len(problem.actions))
    ]


def score(weights: Mapping[int, Expr], likelihoods: Sequence[Expr]) -> Expr:
    return Add(*(weight * likelihoods[place] for place, weight in weights.items()))


def best_rule(problem: Problem, gains: Gains) -> Rule:
    """The rule that takes the action of the largest score. With symbols, call it within `in_cases`."""
    if problem.symbols or any(has_symbols(weight) for weights in gains for weight in weights.values()):
        return _partition(problem, gains, symbolic=True)
    key = tuple(tuple(weights.items()) for weights in gains)
    if key not in problem.found_rules:
        if len(problem.found_rules) > 8:
            problem.found_rules.clear()
        problem.found_rules[key] = rule = _partition(problem, gains, symbolic=False)
        return rule
    return cast(Rule, problem.found_rules[key])


def _partition(problem: Problem, gains: Gains, symbolic: bool) -> Rule:
    if problem.kind is Kind.GIVEN:
        raise InputError("likelihoods given as numbers describe one observation, which is enough only for `posterior`")
    if problem.kind in (Kind.COUNTS, Kind.CONTINUOUS):
        try:
            rule = line_rule(cast(Sequence[OneFeature], problem.likelihoods), gains, symbolic)
            if symbolic and problem.kind is Kind.CONTINUOUS:
                _check_possible(problem, gains, rule)
            return rule
        except NoClosedForm:
            if not has_few_outcomes(problem):
                raise
    if are_normals(problem.likelihoods):
        from exactbayes.decisions.spaces.gaussian_rules import normal_rule

        return normal_rule(cast(Any, problem.likelihoods), gains)
    if problem.kind is Kind.SEVERAL:
        from exactbayes.decisions.spaces.normal_draws import normal_draws_rule
        from exactbayes.decisions.spaces.product_rules import check_cases_are_few, is_worth_listing, tallied_rule

        if drawn := normal_draws_rule(problem.likelihoods, gains):
            return drawn
        is_listed = is_worth_listing(problem.likelihoods)
        if symbolic:
            check_cases_are_few(problem.likelihoods, gains)
        if not is_listed:
            return tallied_rule(problem.likelihoods, gains)
    return table_rule(problem, gains)


def _check_possible(problem: Problem, gains: Gains, rule: Rule) -> None:
    """A score that is the largest all over a region also has the largest total there.

    The signs of a case may claim otherwise, as that a normal density exceeds a uniform one on all of its support.
    """
    for likelihood in cast(Sequence[OneFeature], problem.likelihoods):
        low, high = likelihood.support
        covering = (region for region in rule.regions if _covers(cast(Interval, region.outcomes), low, high))
        region = next(covering, None)
        if region is None or not region.actions or not current_scope().condition:
            continue
        masses = [Interval(low, high).mass(each) for each in problem.likelihoods]
        totals = [score(weights, masses) for weights in gains]
        if any(known_sign(total - totals[region.actions[0]]) == 1 for total in totals):
            raise ImpossibleCase("the signs of a case contradict each other")


def _covers(interval: Interval, low: Expr, high: Expr) -> bool:
    """Whether it is proved to hold a bounded stretch."""
    if low in INFINITIES or high in INFINITIES:
        return False
    margins = low - interval.low, interval.high - high
    return all(margin.has(S.Infinity) or possible_signs(margin) <= NONNEGATIVE for margin in margins)


def are_normals(likelihoods: Sequence[Distribution]) -> bool:
    """Whether they are all multivariate normals; asked without importing that family."""
    return all(hasattr(likelihood, "log_density") for likelihood in likelihoods)


def has_few_outcomes(problem: Problem, most: int = 12) -> bool:
    if problem.kind in (Kind.SEVERAL, Kind.CONTINUOUS):
        return False
    each = [likelihood.outcomes() for likelihood in problem.likelihoods]
    return all(outcomes is not None and len(outcomes) <= most for outcomes in each)


def table_rule(problem: Problem, gains: Gains) -> Rule:
    """The best rule, outcome by outcome."""
    members: dict[tuple[int, ...], list[Any]] = {}
    rows = []
    for outcome in common_outcomes(problem.likelihoods) or ():
        likelihoods = [likelihood.likelihood(outcome) for likelihood in problem.likelihoods]
        rows.append(likelihoods)
        members.setdefault(largest([score(weights, likelihoods) for weights in gains]), []).append(outcome)
    for column in zip(*rows, strict=True):
        check_total(column)
    return Rule(tuple(Region(Listed(tuple(outcomes)), actions) for actions, outcomes in members.items()), len(gains))
