"""What the user's rule decides at an outcome, or along the line.

Each relation of the rule, such as x² < 2, is read as the *difference* of its sides, x² - 2. The signs of the
differences tell which clause is the first to hold, and so which action is taken.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from sympy import Expr, S

from exactbayes.analysis.roots.formula_pieces import Undefined, signed_pieces
from exactbayes.analysis.terms import X, features
from exactbayes.decisions.clauses import Clause, outcome_name, outcome_symbol, relations_in
from exactbayes.decisions.rules import Actions, Listed, Region
from exactbayes.decisions.spaces.steps import Steps, overlaid
from exactbayes.errors import InputError
from exactbayes.reports.observations import Observation, observation_text
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.printing.forms import to_text
from exactbayes.symbolic.signs.proved import sign
from exactbayes.symbolic.substitution import substitute

RelationSigns = tuple[int | None, ...]  # of the difference of each relation; None where it has no value
Differences = tuple[Expr, ...]  # one for each relation
_NO_VALUE = "a condition of the rule has no real value at some observations"


@dataclass(frozen=True)
class RuleReading:
    """The user's rule, ready to be applied: its distinct `relations`, and the difference of the sides of each.

    The `differences` are formulas in the `variables`, x or x1, x2, ..., and in symbols that stand for named outcomes
    such as "red". `actions` are the names of the problem's actions, and `labels` those of its outcomes.
    """

    clauses: Sequence[Clause]
    actions: Sequence[str]
    labels: Collection[str]
    variables: tuple[Expr, ...]
    relations: tuple[Relation, ...]
    differences: Differences

    @classmethod
    def of(
        cls,
        clauses: Sequence[Clause],
        actions: Sequence[str],
        labels: Collection[str],
        spellings: Mapping[Expr, Expr],
        variables_text: str,
    ) -> "RuleReading":
        """The reading of the clauses.

        `spellings` maps each symbol that names the observation to its variable, such as x_2 to x2. `variables_text` is
        how an error message names the variables.
        """
        relations = tuple(dict.fromkeys(relations_in(clauses)))
        differences = tuple(
            _read_side(relation.left, labels, spellings) - _read_side(relation.right, labels, spellings)
            for relation in relations
        )
        for relation in relations:
            if relation.free_symbols.isdisjoint(spellings):
                raise InputError(
                    f"the rule's condition {to_text(relation)} does not mention the observation, {variables_text}"
                )
        variables = tuple(sorted(set(spellings.values()), key=str))
        return cls(clauses, actions, labels, variables, relations, differences)

    def decision(self, signs: Iterable[int | None]) -> Actions:
        """The action of the first clause that holds where the differences have these signs; none if no clause does."""
        sign_of = dict(zip(self.relations, signs, strict=True))
        for clause in self.clauses:
            for condition in clause.conditions:
                if all(required_sign(sign_of[relation]) in relation.allowed_signs for relation in condition):
                    return (self.actions.index(clause.action),)
        return ()

    def given(self, differences: Differences, values: Mapping[Expr, Observation]) -> Differences:
        """The differences, with `values` put in for some variables. One with no variable left becomes its sign."""
        at = {variable: _as_formula(value) for variable, value in values.items()}
        remaining = []
        for relation, difference in zip(self.relations, differences, strict=True):
            rest = substitute(difference, at)
            if rest.free_symbols.isdisjoint(self.variables):
                rest = S(self._sign(relation, rest))
            remaining.append(rest)
        return tuple(remaining)

    def decision_given(self, differences: Differences) -> Actions:
        """`decision`, once `given` has replaced every difference by its sign."""
        return self.decision(map(int, differences))

    def _sign(self, relation: Relation, difference: Expr) -> int:
        """The sign of a difference that has no variables left.

        If named outcomes remain in it, as in red - blue, the two sides are unequal, which is given as +1. Only = and !=
        may compare them.
        """
        if all(outcome_name(symbol) == symbol.name for symbol in difference.free_symbols):
            return sign(difference)
        if relation.operator not in ("=", "!="):
            raise InputError(f"named outcomes have no order, so {to_text(relation)} has no meaning; use = or !=")
        unknown = set(map(outcome_name, difference.free_symbols)).difference(self.labels)
        if unknown:
            raise InputError(f"the rule's '{min(unknown)}' is not one of the named outcomes, {', '.join(self.labels)}")
        return 1


def _as_formula(value: Observation) -> Expr:
    """The value of one feature: its number, or the symbol of its name."""
    assert not isinstance(value, tuple)
    return outcome_symbol(value) if isinstance(value, str) else S(value)


def _read_side(side: Expr, labels: Collection[str], spellings: Mapping[Expr, Expr]) -> Expr:
    """One side of a relation: the symbol of the outcome that it names, or else a formula in the variables."""
    if labels and side not in spellings and not side.is_Rational:
        name = outcome_name(side) if side.is_Symbol else to_text(side)
        if name in labels:
            return outcome_symbol(name)
    return substitute(side, spellings)


def required_sign(sign_or_none: int | None) -> int:
    """The sign of a difference that the decision depends on. Raises InputError for None, which means undefined."""
    if sign_or_none is None:
        raise InputError(_NO_VALUE)
    return sign_or_none


def undecided(where: str) -> InputError:
    """The complaint that no clause holds at some outcomes."""
    return InputError(f"the rule leaves {where} undecided; end it with a clause such as 'else: w2'")


def labelled_steps(
    functions: Sequence[Expr],
    low: Expr,
    high: Expr,
    label: Callable[[RelationSigns], Actions],
    *,
    at_touches: bool = False,
) -> Steps[Actions]:
    """label(the signs of the functions of x) from low to high, as a list of (point, the label from there on).

    A step begins wherever a function changes its sign; with `at_touches`, also where one only touches zero.
    """
    all_signs: Steps[RelationSigns] = [(low, ())]
    for function in functions:
        try:
            pieces = signed_pieces(function, low, high, at_touches=at_touches)
        except Undefined:
            raise InputError(_NO_VALUE) from None
        steps = [(piece.low, side) for piece, side in pieces]
        all_signs = [(start, (*earlier, side)) for start, _, earlier, side in overlaid(all_signs, steps, high)]
    return [(start, label(signs)) for start, signs in all_signs]


def listed_regions(rule: RuleReading, outcomes: Iterable[Observation]) -> tuple[Region, ...]:
    """The regions of the rule, found by applying it to each of the outcomes."""
    members: dict[Actions, list[Observation]] = {}
    for outcome in outcomes:
        values: dict[Expr, Observation] = {X: outcome}
        if isinstance(outcome, tuple):
            values = dict(zip(features(len(outcome)), outcome, strict=True))
        actions = rule.decision_given(rule.given(rule.differences, values))
        if not actions:
            raise undecided(f"the outcome {observation_text(outcome)}")
        members.setdefault(actions, []).append(outcome)
    return tuple(Region(Listed(tuple(listed)), actions) for actions, listed in members.items())
