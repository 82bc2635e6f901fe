"""The regions of the user's own rule on several features."""

from collections.abc import Iterator, Mapping, Sequence
from operator import add, mul
from typing import Any

from sympy import Expr, S, Symbol

from exactbayes import limits
from exactbayes.analysis.gaussian.quadratics import Quadratic
from exactbayes.analysis.piecewise import joined
from exactbayes.analysis.terms import X, features
from exactbayes.decisions.rule_reading import (
    Differences,
    RuleReading,
    labelled_intervals,
    labelled_steps,
    regions_on_a_table,
    required_sign,
    undecided,
)
from exactbayes.decisions.rules import Region
from exactbayes.decisions.spaces.gaussian_rules import QuadraticSet, varies
from exactbayes.decisions.spaces.line_rules import Actions
from exactbayes.decisions.spaces.product_rules import Tallied
from exactbayes.distributions.base import Distribution, Kind, common_outcomes
from exactbayes.distributions.continuous import Normal
from exactbayes.distributions.independent import factors_of
from exactbayes.distributions.mixture import components_of
from exactbayes.distributions.multivariate import MultivariateNormal
from exactbayes.errors import CannotTell, InputError, LimitError
from exactbayes.symbolic.domains import domain_of
from exactbayes.symbolic.signs.proved import sign
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.substitution import substitute

_MOST_LISTED_FEATURES = 6


def regions_on_features(rule: RuleReading) -> tuple[Region, ...]:
    likelihoods = rule.problem.likelihoods
    parts = [part for likelihood in likelihoods for _, part in components_of(likelihood)]
    regions = _on_normals(rule, parts[0]) if all(isinstance(part, MultivariateNormal) for part in parts) else None
    if regions is None:
        each = [_independent_features(likelihood) for likelihood in likelihoods]
        are_independent = all(len(own) == likelihoods[0].dimension for own in each)
        if not are_independent or likelihoods[0].dimension <= _MOST_LISTED_FEATURES:
            if common_outcomes(likelihoods) is not None:
                return regions_on_a_table(rule)
            if not are_independent:
                raise _beyond_reach()
        regions = _feature_by_feature(rule, dict(zip(features(len(each[0])), zip(*each, strict=True), strict=True)))
    if any(region.outcomes.mass(law) != 0 for region in regions if not region.actions for law in likelihoods):
        raise undecided("some observations")
    return tuple(region for region in regions if region.actions)


def _beyond_reach() -> CannotTell:
    return CannotTell(
        "this rule cannot be judged: for normals its conditions must all bound one linear or quadratic form, "
        "and for independent features each condition may hold only one that has infinitely many outcomes"
    )


def _independent_features(likelihood: Distribution) -> list[Distribution]:
    """Those features that are independent of all the others."""
    found: list[Distribution] = []
    for factor in factors_of(likelihood):
        if factor.kind is not Kind.SEVERAL:
            found.append(factor)
        elif isinstance(factor, MultivariateNormal):
            rows = enumerate(factor.covariance)
            alone = (place for place, row in rows if row.count(S.Zero) == len(row) - 1)
            found += [Normal(factor.mean[place], variance=factor.covariance[place][place]) for place in alone]
    return found


def _feature_by_feature(rule: RuleReading, laws: Mapping[Expr, Sequence[Distribution]]) -> tuple[Region, ...]:
    """Observe one feature at a time, the finite ones first, and merge the outcomes that leave the same to be told."""
    likelihoods, work = rule.problem.likelihoods, 0
    states = {rule.given(rule.differences, {}): (S.One,) * len(likelihoods)}
    for variable in sorted(rule.variables, key=lambda each: common_outcomes(laws[each]) is None):
        earlier, states = states, {}
        for differences, masses in earlier.items():
            for state, chances in _observed(rule, differences, variable, laws[variable]):
                if (work := work + len(rule.variables) // 50 + 1) > limits.FORMULA_GROUPS:
                    raise LimitError(f"the rule takes more than {limits.FORMULA_GROUPS:,} steps to judge, the limit")
                _gather(states, state, tuple(map(mul, masses, chances)))
    totals: dict[Actions, Differences] = {}
    for signs, masses in states.items():
        _gather(totals, rule.decision(signs), masses)
    return tuple(Region(Tallied(likelihoods, totals[actions]), actions) for actions in sorted(totals))


def _gather(totals: dict[Any, Differences], key: Any, masses: Differences) -> None:
    if any(masses):
        totals[key] = tuple(map(add, totals[key], masses)) if key in totals else masses


def _observed(
    rule: RuleReading, differences: Differences, variable: Expr, laws: Sequence[Distribution]
) -> Iterator[tuple[Differences, list[Expr]]]:
    """What may be left of the differences once the variable is seen, with its chance in each class."""
    if (outcomes := common_outcomes(laws)) is not None:
        for outcome in outcomes:
            yield rule.given(differences, {variable: outcome}), [law.likelihood(outcome) for law in laws]
        return
    own = {difference: substitute(difference, {variable: X}) for difference in differences if difference.has(variable)}
    if any(function.has(*rule.variables) for function in own.values()):
        raise _beyond_reach()
    for region in labelled_intervals(laws, tuple(own.values()), lambda signs: tuple(map(required_sign, signs))):
        known = dict(zip(own, map(S, region.actions), strict=True))
        yield tuple(known.get(each, each) for each in differences), [region.outcomes.mass(law) for law in laws]


def _on_normals(rule: RuleReading, normal: Any) -> tuple[Region, ...] | None:
    """None unless all the conditions bound one linear or quadratic statistic, so that the regions are bands of it."""
    variables = features(normal.dimension)
    forms = dict(form for difference in rule.differences for form in _quadratic_parts(difference, variables))
    varying = {part: form for part, form in forms.items() if varies(form)}
    if not varying:
        signs = (sign(substitute(each, dict.fromkeys(variables, S.Zero))) for each in rule.differences)
        return (Region(QuadraticSet(), rule.decision(signs)),)
    statistic = next(iter(varying.values()))
    unit = (statistic - statistic.constant).expression()
    in_statistic = {part: form.constant for part, form in forms.items()}
    for part, form in varying.items():
        multiple = S.One if form is statistic else tidy((form - form.constant).expression() / unit)
        if multiple.has(*variables):
            return None
        in_statistic[part] += multiple * (X - statistic.constant)
    stand_ins = {part: Symbol(f"part {place}") for place, part in enumerate(forms)}  # `substitute` takes only symbols
    values = {stand_ins[part]: value for part, value in in_statistic.items()}
    functions = tuple(substitute(difference.xreplace(stand_ins), values) for difference in rule.differences)
    has_root = any(each.has(X) and each.operator != "!=" for function in functions for each in domain_of(function))
    low = S.Zero if has_root and normal.mass_where_positive(-statistic) == 0 else S.NegativeInfinity
    steps = joined(labelled_steps(functions, low, S.Infinity, rule.decision))
    edges = [None, *(statistic - point for point, _ in steps[1:]), None]
    return tuple(Region(QuadraticSet(*edges[place : place + 2]), actions) for place, (_, actions) in enumerate(steps))


def _quadratic_parts(expression: Expr, variables: Sequence[Expr]) -> Iterator[tuple[Expr, Quadratic]]:
    """The largest parts that are linear or quadratic in the variables, such as x1 - x2 in |x1 - x2| - 1."""
    if expression.has(*variables):
        try:
            yield expression, Quadratic.from_expression(expression, variables)
        except InputError:
            for part in expression.args:
                yield from _quadratic_parts(part, variables)
