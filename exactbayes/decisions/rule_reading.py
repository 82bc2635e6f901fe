"""What the user's own rule decides at an outcome, or along a line, from the signs of its relations."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

from sympy import Expr, S, Symbol

from exactbayes.analysis.formula_pieces import Undefined, signed_pieces
from exactbayes.analysis.piecewise import joined
from exactbayes.analysis.terms import X
from exactbayes.decisions.clauses import (
    Clause,
    feature_number,
    outcome_name,
    outcome_symbol,
    relations_in,
    symbols_of_rule,
)
from exactbayes.decisions.observations import observation_text
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.rules import Listed, Region
from exactbayes.decisions.spaces.line_rules import Actions, Steps, count_regions, overlaid, regions_of, support_of
from exactbayes.distributions.base import Distribution, Kind, OneFeature, common_outcomes, labels_of
from exactbayes.errors import CannotTell, InputError
from exactbayes.symbolic.build import INFINITIES, ceiling, floor
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.printing.forms import to_text
from exactbayes.symbolic.signs.proved import sign
from exactbayes.symbolic.substitution import substitute

Signs = tuple[int | None, ...]  # of the difference of each relation; None where it has no value
Differences = tuple[Expr, ...]
_NO_VALUE = "a condition of the rule has no real value at some observations"


@dataclass(frozen=True)
class RuleReading:
    """The rule's relations, each with the difference of its sides in the `variables` and the outcomes' symbols."""

    problem: Problem
    variables: tuple[Expr, ...]
    relations: tuple[Relation, ...]
    differences: Differences

    @classmethod
    def of(cls, problem: Problem) -> "RuleReading":
        relations = tuple(dict.fromkeys(relations_in(problem.rule)))
        labels = labels_of(problem.likelihoods)
        symbols = symbols_of_rule(problem.rule)
        spellings = _feature_spellings(problem, symbols) if problem.kind is Kind.SEVERAL else {X: X}

        def read(side: Expr) -> Expr:
            name = outcome_name(side) if side.is_Symbol else to_text(side) if labels and not side.is_Rational else None
            if side not in spellings and name in labels:
                return outcome_symbol(name)
            return substitute(side, spellings)

        differences = tuple(read(relation.left) - read(relation.right) for relation in relations)
        if stray := [relation for relation in relations if relation.free_symbols.isdisjoint(spellings)]:
            observed = "x1, x2, ..." if problem.kind is Kind.SEVERAL else "x"
            raise InputError(f"the rule's condition {to_text(stray[0])} does not mention the observation, {observed}")
        return cls(problem, tuple(sorted(set(spellings.values()), key=str)), relations, differences)

    def decision(self, signs: Iterable[int | None]) -> Actions:
        """The action of the first clause that holds, or none."""
        known = dict(zip(self.relations, signs, strict=True))

        def is_met(relation: Relation) -> bool:
            return required_sign(known[relation]) in relation.allowed_signs

        def holds(clause: Clause) -> bool:
            return any(all(map(is_met, both)) for both in clause.conditions)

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
        labels = labels_of(self.problem.likelihoods)
        if unknown := sorted(set(map(outcome_name, difference.free_symbols)) - labels.keys()):
            raise InputError(f"the rule's '{unknown[0]}' is not one of the named outcomes, {', '.join(labels)}")
        return 1


def _feature_spellings(problem: Problem, symbols: set[Symbol]) -> dict[Expr, Expr]:
    """Which of x1, x2, ... each symbol stands for, if any."""
    dimension = problem.likelihoods[0].dimension
    if not isinstance(dimension, int):
        raise CannotTell("a rule on the draws themselves needs their count; give it a value with --set")
    numbers = {symbol: number for symbol in symbols if (number := feature_number(symbol)) is not None}
    if dimension == 1:
        numbers[X] = 1
    if X in symbols - numbers.keys() or any(not 1 <= number <= dimension for number in numbers.values()):
        raise InputError(f"the rule must name the features as x1 to x{dimension}")
    return {symbol: Symbol(f"x{number}") for symbol, number in numbers.items()}


def required_sign(found: int | None) -> int:
    if found is None:
        raise InputError(_NO_VALUE)
    return found


def undecided(where: str) -> InputError:
    return InputError(f"the rule leaves {where} undecided; end it with a clause such as 'else: w2'")


def labelled_steps(
    functions: Differences, low: Expr, high: Expr, label: Callable[[Signs], Actions], *, at_touches: bool = False
) -> Steps[Actions]:
    """The label between each point where one of the functions of X changes its sign, and the next."""
    signs: Steps[Signs] = [(low, ())]
    for function in functions:
        try:
            pieces = signed_pieces(function, low, high, at_touches=at_touches)
        except Undefined:
            raise InputError(_NO_VALUE) from None
        own = [(piece.low, side) for piece, side in pieces]
        signs = [(start, (*known, side)) for start, _, known, side in overlaid(signs, own, high)]
    return [(start, label(known)) for start, known in signs]


def labelled_intervals(
    likelihoods: Sequence[Distribution], functions: Differences, label: Callable[[Signs], Actions]
) -> tuple[Region, ...]:
    support = support_of([likelihood.pieces() for likelihood in cast(Sequence[OneFeature], likelihoods)])
    if likelihoods[0].kind is Kind.CONTINUOUS:
        return regions_of(joined(labelled_steps(functions, support[0].low, support[-1].high, label)), support)
    return count_regions(_runs(functions, support[0].low, support[-1].high - 1, label), support)


def _runs(functions: Differences, first: Expr, last: Expr, label: Callable[[Signs], Actions]) -> Steps[Actions]:
    """The labels of the counts. Each point at which a function may be zero is judged by itself, if it is whole."""
    if any(part.free_symbols - {X} for part in (first, *functions)):  # fewer cases arise on the whole line
        first, last = S.NegativeInfinity, S.Infinity
    elif last.free_symbols or last == first:
        last = S.Infinity
    runs: Steps[Actions] = []
    for point, actions in [*labelled_steps(functions, first, last, label, at_touches=True), (last, ())]:
        after = point
        if point not in INFINITIES and (whole := ceiling(point)) != (after := floor(point) + 1):
            runs.append((whole, label(tuple(_sign_at(function, point) for function in functions))))
        runs += [(after, actions)] * (point != last)
    return joined(runs)


def _sign_at(function: Expr, point: Expr) -> int | None:
    try:
        return sign(substitute(function, {X: point}))
    except InputError:  # no harm, if an earlier clause decides there
        return None


def regions_on_a_table(rule: RuleReading) -> tuple[Region, ...]:
    members: dict[Actions, list[Any]] = {}
    for outcome in common_outcomes(rule.problem.likelihoods) or ():
        at = {Symbol(f"x{k}"): x for k, x in enumerate(outcome, 1)} if isinstance(outcome, tuple) else {X: outcome}
        if not (actions := rule.decision(rule.given(rule.differences, at))):
            raise undecided(f"the outcome {observation_text(outcome)}")
        members.setdefault(actions, []).append(outcome)
    return tuple(Region(Listed(tuple(listed)), actions) for actions, listed in members.items())
