"""From the weights of the actions to the best rule, whatever the kind of observation."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

from sympy import Add, Expr

from exactbayes.decisions.line import line_rule
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.rules import Gains, Listed, Region, Rule
from exactbayes.distributions.base import Distribution, Kind, OneFeature, common_outcomes
from exactbayes.errors import InputError, NoClosedForm
from exactbayes.values.nodes import has_symbols
from exactbayes.values.ordering import largest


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
            return line_rule(cast(Sequence[OneFeature], problem.likelihoods), gains, symbolic)
        except NoClosedForm:
            if not has_few_outcomes(problem):
                raise
    if are_normals(problem.likelihoods):
        from exactbayes.decisions.several.features import normal_rule

        return normal_rule(cast(Any, problem.likelihoods), gains)
    if problem.kind is Kind.SEVERAL:
        from exactbayes.decisions.several.finite import check_cases_are_few, is_worth_listing, tallied_rule
        from exactbayes.decisions.several.normal_draws import normal_draws_rule

        if rule := normal_draws_rule(problem.likelihoods, gains):
            return rule
        is_listed = is_worth_listing(problem.likelihoods)
        if symbolic:
            check_cases_are_few(problem.likelihoods, gains)
        if not is_listed:
            return tallied_rule(problem.likelihoods, gains)
    return table_rule(problem, gains)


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
    for outcome in common_outcomes(problem.likelihoods) or ():
        likelihoods = [likelihood.likelihood(outcome) for likelihood in problem.likelihoods]
        members.setdefault(largest([score(weights, likelihoods) for weights in gains]), []).append(outcome)
    return Rule(tuple(Region(Listed(tuple(outcomes)), actions) for actions, outcomes in members.items()), len(gains))
