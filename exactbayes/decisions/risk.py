"""What a rule costs, and how often it takes each action for each class."""

from dataclasses import dataclass, replace
from typing import Any

from sympy import Expr, S

from exactbayes.decisions.answers import answered
from exactbayes.decisions.displayed import Displayed
from exactbayes.decisions.error import least_loss, mean_loss
from exactbayes.decisions.partition import best_rule, has_few_outcomes, risk_gains, table_rule
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.rules import Rule
from exactbayes.errors import CannotTell, NoClosedForm
from exactbayes.values.value import Value


@dataclass(frozen=True)
class Confusion(Displayed):
    """`matrix[a][i]` is P(action a | class i): a row for each action, as in the loss. Some books transpose it."""

    matrix: tuple[tuple[Value, ...], ...]
    class_errors: tuple[Value, ...]


@dataclass(frozen=True)
class Risk(Displayed):
    """`rule_error` is the probability of naming a wrong class, and `reject_rate` that of naming none.

    For the user's own rule, `bayes_risk` is the least risk of any rule, and `excess_risk` the difference.
    """

    risk: Value
    rule_error: Value | None = None
    reject_rate: Value | None = None
    bayes_risk: Value | None = None
    excess_risk: Value | None = None


def judged_rule(problem: Problem) -> Rule:
    """The user's own rule if there is one, and otherwise the rule of least risk."""
    if not problem.rule:
        is_listed = problem.symbols and has_few_outcomes(problem, 2)  # then a threshold only obscures the formulas
        return (table_rule if is_listed else best_rule)(problem, risk_gains(problem))
    from exactbayes.decisions.own_rule import own_rule

    return own_rule(problem)


def _indicator(truth: bool) -> Expr:
    return S.One if truth else S.Zero


def _is_wrong(problem: Problem, action: int, true_class: int) -> Expr:
    return _indicator(action != true_class and action < len(problem.names))


def confusion(problem: Problem) -> Confusion:
    """For the user's rule or the best one: the confusion matrix, and how often each class is taken for another."""

    def compute() -> dict[str, Any]:
        rule = judged_rule(problem)

        def chances(action: int) -> tuple[Expr, ...]:
            return rule.expectations(problem.likelihoods, lambda taken: _indicator(taken == action))

        def class_error(place: int) -> Expr:
            return rule.expectation(problem.likelihoods[place], lambda taken: _is_wrong(problem, taken, place))

        return {
            "matrix": tuple(map(chances, range(rule.action_count))),
            "class_errors": tuple(map(class_error, range(len(problem.names)))),
        }

    return Confusion(**answered(problem, compute))


def risk(problem: Problem) -> Risk:
    """The mean loss of the user's rule or of the best one. Without a loss, each wrong decision costs 1."""

    def compute() -> dict[str, Any]:
        rule = judged_rule(problem)
        return {
            "risk": mean_loss(problem, rule, problem.loss_of),
            "rule_error": mean_loss(problem, rule, lambda action, place: _is_wrong(problem, action, place)),
            "reject_rate": mean_loss(problem, rule, lambda action, _: _indicator(action >= len(problem.names))),
        }

    if not problem.rule:
        try:
            return Risk(**answered(problem, compute))
        except NoClosedForm:
            return Risk(least_loss(problem, risk_gains(problem), problem.loss_of))
    own = Risk(**answered(problem, compute))
    try:
        least = least_loss(problem, risk_gains(problem), problem.loss_of)
    except CannotTell:  # the user's rule may be within reach where the best one is not
        return own
    return replace(own, bayes_risk=least, excess_risk=replace(least, expression=own.risk.expression - least.expression))
