"""What a rule costs, and how often it takes each action for each class."""

from dataclasses import dataclass, replace
from typing import Any

from sympy import Expr, S

from exactbayes.decisions.answers import NOT_NEGATIVE, PROBABILITY, Span, answered, each_held_to, held_to
from exactbayes.decisions.displayed import Displayed
from exactbayes.decisions.error import least_loss, mean_loss
from exactbayes.decisions.partition import best_rule, has_few_outcomes, risk_gains, table_rule
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.rules import Rule
from exactbayes.errors import CannotTell, NoClosedForm
from exactbayes.symbolic.functions import Max, Min
from exactbayes.symbolic.invariants import check_total
from exactbayes.symbolic.value import Value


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

        matrix = tuple(map(chances, range(rule.action_count)))
        for column in zip(*matrix, strict=True):
            check_total(column)
        return {"matrix": matrix, "class_errors": tuple(map(class_error, range(len(problem.names))))}

    return Confusion(**{name: held_to(PROBABILITY, part) for name, part in answered(problem, compute).items()})


def risk(problem: Problem) -> Risk:
    """The mean loss of the user's rule or of the best one. Without a loss, each wrong decision costs 1."""

    def compute() -> dict[str, Any]:
        rule = judged_rule(problem)
        return {
            "risk": mean_loss(problem, rule, problem.loss_of),
            "rule_error": mean_loss(problem, rule, lambda action, place: _is_wrong(problem, action, place)),
            "reject_rate": mean_loss(problem, rule, lambda action, _: _indicator(action >= len(problem.names))),
        }

    def least() -> Value:
        return replace(least_loss(problem, risk_gains(problem), problem.loss_of), span=spans["risk"])

    spans = {"risk": span_of_loss(problem), "rule_error": PROBABILITY, "reject_rate": PROBABILITY}
    try:
        judged = Risk(**each_held_to(spans, answered(problem, compute)))
    except NoClosedForm:
        if problem.rule:
            raise
        return Risk(least())
    if not problem.rule:
        return judged
    try:
        best = least()
    except CannotTell:  # the user's rule may be within reach where the best one is not
        return judged
    excess = replace(best, expression=judged.risk.expression - best.expression, span=NOT_NEGATIVE)
    return replace(judged, bayes_risk=best, excess_risk=excess)


def span_of_loss(problem: Problem) -> Span:
    """A mean lies between the least and the largest of what it averages."""
    entries = [entry for row in problem.loss or [PROBABILITY] for entry in row]
    losses = dict.fromkeys(entries if problem.reject is None else [*entries, problem.reject])
    return Min(*losses), Max(*losses)
