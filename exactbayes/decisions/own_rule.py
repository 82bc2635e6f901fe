"""The partition that the user's own rule makes."""

from collections.abc import Callable, Sequence
from typing import Any, cast

from sympy import Add, Expr, S, Symbol

from exactbayes.decisions.clauses import Clause, feature_number
from exactbayes.decisions.line import Actions, Steps, count_regions, joined, overlaid, regions_of, support_of
from exactbayes.decisions.observations import observation_text
from exactbayes.decisions.partition import are_normals
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.rules import Interval, Listed, Region, Rule
from exactbayes.distributions.base import Kind, OneFeature, common_outcomes
from exactbayes.errors import CannotTell, InputError
from exactbayes.values.build import ceiling, floor
from exactbayes.values.conditions import Relation
from exactbayes.values.formula_pieces import signed_pieces
from exactbayes.values.printing import to_text
from exactbayes.values.signs import sign
from exactbayes.values.substitution import substitute
from exactbayes.values.terms import X
from exactbayes.values.tidy import tidy


def own_rule(problem: Problem) -> Rule:
    """With symbols, call it within `in_cases`."""
    if problem.kind in (Kind.COUNTS, Kind.CONTINUOUS):
        regions = _on_the_line(problem)
    elif problem.kind is not Kind.GIVEN and (outcomes := common_outcomes(problem.likelihoods)) is not None:
        regions = _on_a_table(problem, outcomes)
    elif are_normals(problem.likelihoods):
        regions = _on_normals(problem)
    else:
        raise CannotTell(f"a rule cannot be judged where the classes have {problem.kind.value} of this kind")
    return Rule(regions, len(problem.actions))


def _relations(problem: Problem) -> list[Relation]:
    return list(dict.fromkeys(relation for clause in problem.rule for relation in clause.relations))


def _decision(problem: Problem, sign_of: Callable[[Relation], int]) -> Actions:
    """The action of the first clause that holds, or none."""

    def holds(clause: Clause) -> bool:
        return any(all(sign_of(each) in each.allowed_signs for each in condition) for condition in clause.conditions)

    return next(((problem.actions.index(clause.action),) for clause in problem.rule if holds(clause)), ())


def _undecided(where: str) -> InputError:
    return InputError(f"the rule leaves {where} undecided; end it with a clause such as 'else: w2'")


def _steps(problem: Problem, functions: dict[Relation, Expr], low: Expr, high: Expr) -> Steps[Actions]:
    """The decision between each point where a relation's function of X changes its sign, and the next."""
    signs: Steps[dict[Relation, int]] = [(low, {})]
    for relation, function in functions.items():
        own = [(piece.low, side) for piece, side in signed_pieces(function, low, high)]
        signs = [(start, known | {relation: side}) for start, _, known, side in overlaid(signs, own, high)]
    return [(start, _decision(problem, known.__getitem__)) for start, known in signs]


def _on_the_line(problem: Problem) -> tuple[Region, ...]:
    functions = {relation: relation.difference for relation in _relations(problem)}
    if stray := [relation for relation in functions if not relation.has(X)]:
        raise InputError(f"the rule's condition {to_text(stray[0])} does not mention the observation, x")
    support = support_of([likelihood.pieces() for likelihood in cast(Sequence[OneFeature], problem.likelihoods)])
    if problem.kind is Kind.CONTINUOUS:
        regions = regions_of(joined(_steps(problem, functions, support[0].low, support[-1].high)), support)
    else:
        first, *later = _steps(problem, functions, S.NegativeInfinity, S.Infinity)
        runs = [first]
        for point, actions in later:  # the point itself is an outcome if it is whole
            at_point = _decision(problem, lambda relation, x=point: sign(substitute(functions[relation], {X: x})))  # type: ignore[misc]
            runs += [(ceiling(point), at_point), (floor(point) + 1, actions)]
        regions = count_regions(joined(runs), support)
    for region in regions:
        if not region.actions and isinstance(part := region.outcomes, Interval):
            last = part.high - int(problem.kind is Kind.COUNTS)
            raise _undecided(
                f"x = {to_text(last)}" if last == part.low else f"x from {to_text(part.low)} to {to_text(last)}"
            )
    return regions


def _on_a_table(problem: Problem, outcomes: Sequence[Any]) -> tuple[Region, ...]:
    members: dict[Actions, list[Any]] = {}
    labels = {Symbol(label) for likelihood in problem.likelihoods for label in likelihood.labels()}
    symbols = set().union(*(relation.free_symbols for relation in _relations(problem)))
    for outcome in outcomes:
        parts = [
            Symbol(part) if isinstance(part, str) else S(part)
            for part in (outcome if isinstance(outcome, tuple) else [outcome])
        ]
        at = _features(symbols, parts) if isinstance(outcome, tuple) else {X: parts[0]}

        def sign_at(relation: Relation, at: dict[Expr, Expr] = at) -> int:
            difference = substitute(relation.difference, at)
            if difference.free_symbols.isdisjoint(labels):
                return sign(difference)
            if relation.operator not in ("=", "!="):
                raise InputError(f"named outcomes have no order, so {to_text(relation)} has no meaning; use = or !=")
            return 1

        if not (actions := _decision(problem, sign_at)):
            raise _undecided(f"the outcome {observation_text(outcome)}")
        members.setdefault(actions, []).append(outcome)
    return tuple(Region(Listed(tuple(listed)), actions) for actions, listed in members.items())


def _features(symbols: set[Expr], values: Sequence[Expr]) -> dict[Expr, Expr]:
    """The value of each of the symbols that is one of x1, x2, ..."""
    numbers = {symbol: number for symbol in symbols if (number := feature_number(symbol)) is not None}
    if X in symbols or any(not 1 <= number <= len(values) for number in numbers.values()):
        raise InputError(f"the rule must name the features as x1 to x{len(values)}")
    return {symbol: values[number - 1] for symbol, number in numbers.items()}


def _on_normals(problem: Problem) -> tuple[Region, ...]:
    """All conditions must bound one linear or quadratic statistic, so that the regions are bands of it."""
    from exactbayes.decisions.features import QuadraticSet
    from exactbayes.values.quadratics import Quadratic, features

    variables = features(problem.likelihoods[0].dimension)
    statistic, functions = Quadratic.from_expression(S.Zero, variables), {}
    for relation in _relations(problem):
        difference = substitute(relation.difference, _features(relation.free_symbols, variables))
        quadratic = Quadratic.from_expression(difference, variables)
        varying = quadratic - quadratic.constant
        if not functions:
            statistic = varying
        multiple = S.One if statistic is varying else tidy(varying.expression() / statistic.expression())
        if multiple.has(*variables, S.NaN, S.ComplexInfinity):
            raise CannotTell(
                "for multivariate normals, all of a rule's conditions must bound one linear or quadratic form"
            )
        functions[relation] = Add(multiple * X, quadratic.constant)
    steps = joined(_steps(problem, functions, S.NegativeInfinity, S.Infinity))
    if not all(actions for _, actions in steps):
        raise _undecided("some observations")
    edges = [None, *(statistic - point for point, _ in steps[1:]), None]
    return tuple(Region(QuadraticSet(*edges[place : place + 2]), actions) for place, (_, actions) in enumerate(steps))
