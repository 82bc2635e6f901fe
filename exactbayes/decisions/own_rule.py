"""The partition that the user's own rule makes."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import add, mul
from typing import Any, cast

from sympy import Expr, S, Symbol

from exactbayes import limits
from exactbayes.decisions.clauses import Clause, feature_number, outcome_name, outcome_symbol
from exactbayes.decisions.line import Actions, Steps, count_regions, joined, overlaid, regions_of, support_of
from exactbayes.decisions.observations import observation_text
from exactbayes.decisions.problem import Problem, where_real
from exactbayes.decisions.rules import Interval, Listed, Region, Rule
from exactbayes.decisions.several.features import QuadraticSet, varies
from exactbayes.decisions.several.finite import Tallied
from exactbayes.distributions.base import Distribution, Kind, OneFeature, common_outcomes
from exactbayes.distributions.continuous import Normal
from exactbayes.distributions.independent import factors_of
from exactbayes.distributions.mixture import components_of
from exactbayes.distributions.multivariate import MultivariateNormal
from exactbayes.errors import CannotTell, InputError, LimitError
from exactbayes.values.algebra.tidy import tidy
from exactbayes.values.build import ceiling, floor
from exactbayes.values.conditions import Relation
from exactbayes.values.crossings.formula_pieces import signed_pieces
from exactbayes.values.crossings.terms import X
from exactbayes.values.gaussian.quadratics import Quadratic, features
from exactbayes.values.printing.forms import to_text
from exactbayes.values.signs import sign
from exactbayes.values.substitution import substitute

Signs = tuple[int, ...]  # of the difference of each relation
Differences = tuple[Expr, ...]
_MOST_LISTED_FEATURES = 6


def own_rule(problem: Problem) -> Rule:
    """With symbols, call it within `in_cases`."""
    if problem.kind is Kind.GIVEN:
        raise InputError("likelihoods given as numbers describe one observation, so no rule can be judged")
    rule = _Reading.of(problem)
    if problem.kind in (Kind.COUNTS, Kind.CONTINUOUS):
        regions = _on_the_line(rule)
    else:
        regions = _on_features(rule) if problem.kind is Kind.SEVERAL else _on_a_table(rule)
    return Rule(regions, len(problem.actions))


@dataclass(frozen=True)
class _Reading:
    """The rule's relations, each with the difference of its sides in the `variables` and the outcomes' symbols."""

    problem: Problem
    variables: tuple[Expr, ...]
    relations: tuple[Relation, ...]
    differences: Differences

    @classmethod
    def of(cls, problem: Problem) -> "_Reading":
        relations = tuple(dict.fromkeys(relation for clause in problem.rule for relation in clause.relations))
        labels = dict.fromkeys(label for likelihood in problem.likelihoods for label in likelihood.labels())
        symbols = set().union(*(relation.free_symbols for relation in relations))
        spellings = _feature_spellings(problem, symbols) if problem.kind is Kind.SEVERAL else {X: X}

        def read(side: Expr) -> Expr:
            name = outcome_name(side) if side.is_Symbol else to_text(side) if labels and not side.is_Rational else None
            if side not in spellings and name in labels:
                return outcome_symbol(name)
            return substitute(side, spellings)

        differences = tuple(read(relation.left) - read(relation.right) for relation in relations)
        return cls(problem, tuple(sorted(set(spellings.values()), key=str)), relations, differences)

    def decision(self, signs: Iterable[int]) -> Actions:
        """The action of the first clause that holds, or none."""
        known = dict(zip(self.relations, signs, strict=True))

        def holds(clause: Clause) -> bool:
            return any(all(known[each] in each.allowed_signs for each in both) for both in clause.conditions)

        return next(((self.problem.actions.index(each.action),) for each in self.problem.rule if holds(each)), ())

    def given(self, differences: Differences, values: Mapping[Expr, Any]) -> Differences:
        """With these values put in. A difference in which no variable is left gives way to its sign."""
        at = {name: outcome_symbol(value) if isinstance(value, str) else S(value) for name, value in values.items()}
        found = (substitute(difference, at) for difference in differences)
        return tuple(
            S(self._sign(relation, left)) if left.free_symbols.isdisjoint(self.variables) else left
            for relation, left in zip(self.relations, found, strict=True)
        )

    def _sign(self, relation: Relation, difference: Expr) -> int:
        names = {symbol for symbol in difference.free_symbols if outcome_name(symbol) != symbol.name}
        if not names:
            return sign(difference)
        if relation.operator not in ("=", "!="):
            raise InputError(f"named outcomes have no order, so {to_text(relation)} has no meaning; use = or !=")
        labels = dict.fromkeys(label for likelihood in self.problem.likelihoods for label in likelihood.labels())
        if unknown := sorted(set(map(outcome_name, difference.free_symbols)) - labels.keys()):
            raise InputError(f"the rule's '{unknown[0]}' is not one of the named outcomes, {', '.join(labels)}")
        return 1


def _feature_spellings(problem: Problem, symbols: set[Symbol]) -> dict[Expr, Expr]:
    """Which of x1, x2, ... each symbol stands for, if any."""
    dimension = problem.likelihoods[0].dimension
    if not isinstance(dimension, int):
        raise CannotTell("a rule on the draws themselves needs their count; give it a value with --set")
    numbers = {symbol: number for symbol in symbols if (number := feature_number(symbol)) is not None}
    if X in symbols or any(not 1 <= number <= dimension for number in numbers.values()):
        raise InputError(f"the rule must name the features as x1 to x{dimension}")
    return {symbol: Symbol(f"x{number}") for symbol, number in numbers.items()}


def _undecided(where: str) -> InputError:
    return InputError(f"the rule leaves {where} undecided; end it with a clause such as 'else: w2'")


def _steps(functions: Differences, low: Expr, high: Expr, label: Callable[[Signs], Actions]) -> Steps[Actions]:
    """The label between each point where one of the functions of X changes its sign, and the next."""
    signs: Steps[Signs] = [(low, ())]
    for function in functions:
        own = [(piece.low, side) for piece, side in signed_pieces(function, low, high)]
        signs = [(start, (*known, side)) for start, _, known, side in overlaid(signs, own, high)]
    return [(start, label(known)) for start, known in signs]


def _intervals(
    likelihoods: Sequence[Distribution], functions: Differences, label: Callable[[Signs], Actions]
) -> tuple[Region, ...]:
    support = support_of([likelihood.pieces() for likelihood in cast(Sequence[OneFeature], likelihoods)])
    if likelihoods[0].kind is Kind.CONTINUOUS:
        return regions_of(joined(_steps(functions, support[0].low, support[-1].high, label)), support)
    first, *later = _steps(functions, S.NegativeInfinity, S.Infinity, label)
    runs = [first]
    for point, actions in later:  # the point itself is an outcome if it is whole
        at_point = label(tuple(sign(substitute(function, {X: point})) for function in functions))
        runs += [(ceiling(point), at_point), (floor(point) + 1, actions)]
    return count_regions(joined(runs), support)


def _on_the_line(rule: _Reading) -> tuple[Region, ...]:
    if stray := [relation for relation in rule.relations if not relation.has(X)]:
        raise InputError(f"the rule's condition {to_text(stray[0])} does not mention the observation, x")
    regions = _intervals(rule.problem.likelihoods, rule.differences, rule.decision)
    for region in regions:
        if not region.actions and isinstance(part := region.outcomes, Interval):
            last = part.high - int(rule.problem.kind is Kind.COUNTS)
            raise _undecided(
                f"x = {to_text(last)}" if last == part.low else f"x from {to_text(part.low)} to {to_text(last)}"
            )
    return regions


def _on_a_table(rule: _Reading) -> tuple[Region, ...]:
    members: dict[Actions, list[Any]] = {}
    for outcome in common_outcomes(rule.problem.likelihoods) or ():
        at = dict(zip(features(len(outcome)), outcome, strict=True)) if isinstance(outcome, tuple) else {X: outcome}
        if not (actions := rule.decision(rule.given(rule.differences, at))):
            raise _undecided(f"the outcome {observation_text(outcome)}")
        members.setdefault(actions, []).append(outcome)
    return tuple(Region(Listed(tuple(listed)), actions) for actions, listed in members.items())


def _on_features(rule: _Reading) -> tuple[Region, ...]:
    likelihoods = rule.problem.likelihoods
    parts = [part for likelihood in likelihoods for _, part in components_of(likelihood)]
    regions = _on_normals(rule, parts[0]) if all(isinstance(part, MultivariateNormal) for part in parts) else None
    if regions is None:
        each = [_independent_features(likelihood) for likelihood in likelihoods]
        are_independent = all(len(own) == likelihoods[0].dimension for own in each)
        if not are_independent or likelihoods[0].dimension <= _MOST_LISTED_FEATURES:
            if common_outcomes(likelihoods) is not None:
                return _on_a_table(rule)
            if not are_independent:
                raise _beyond_reach()
        regions = _feature_by_feature(rule, dict(zip(features(len(each[0])), zip(*each, strict=True), strict=True)))
    if not all(region.actions for region in regions):
        raise _undecided("some observations")
    return regions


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


def _feature_by_feature(rule: _Reading, laws: Mapping[Expr, Sequence[Distribution]]) -> tuple[Region, ...]:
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
    rule: _Reading, differences: Differences, variable: Expr, laws: Sequence[Distribution]
) -> Iterator[tuple[Differences, list[Expr]]]:
    """What may be left of the differences once the variable is seen, with its chance in each class."""
    if (outcomes := common_outcomes(laws)) is not None:
        for outcome in outcomes:
            yield rule.given(differences, {variable: outcome}), [law.likelihood(outcome) for law in laws]
        return
    own = {difference: substitute(difference, {variable: X}) for difference in differences if difference.has(variable)}
    if any(function.has(*rule.variables) for function in own.values()):
        raise _beyond_reach()
    for region in _intervals(laws, tuple(own.values()), lambda signs: signs):
        known = dict(zip(own, map(S, region.actions), strict=True))
        yield tuple(known.get(each, each) for each in differences), [region.outcomes.mass(law) for law in laws]


def _on_normals(rule: _Reading, normal: Any) -> tuple[Region, ...] | None:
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
    has_root = any(relation.has(X) for function in functions for relation in where_real(function))
    low = S.Zero if has_root and normal.mass_where_positive(-statistic) == 0 else S.NegativeInfinity
    steps = joined(_steps(functions, low, S.Infinity, rule.decision))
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
