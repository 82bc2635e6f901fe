"""The questions `risk` and `confusion`: what a rule costs, and how often it takes each action for each class."""

from dataclasses import dataclass, replace
from functools import partial

from sympy import Expr, S

from exactbayes.decisions.answer import Answer
from exactbayes.decisions.case_values import (
    NOT_NEGATIVE,
    PROBABILITY,
    NamedFormulas,
    Span,
    named_values_in_cases,
    with_spans,
)
from exactbayes.decisions.error import least_loss, mean_loss
from exactbayes.decisions.partition import best_rule, risk_gains, user_rule
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.rules import Rule
from exactbayes.errors import CannotTell, NoClosedForm
from exactbayes.symbolic.functions.piecewise import Max, Min
from exactbayes.symbolic.invariants import check_total
from exactbayes.symbolic.value import Value


@dataclass(frozen=True, kw_only=True)
class Confusion(Answer):
    """`matrix[a][i]` is P(action a | class i): a row for each action, as in the loss. Some books transpose it."""

    command = "confusion"

    matrix: tuple[tuple[Value, ...], ...]
    class_errors: tuple[Value, ...]  # P(naming a wrong class | class i)


@dataclass(frozen=True, kw_only=True)
class Risk(Answer):
    """The mean loss. `rule_error` is the probability of naming a wrong class, and `reject_rate` that of naming none.

    For the user's own rule, `bayes_risk` is the least risk of any rule, and `excess_risk` the difference.
    """

    command = "risk"

    risk: Value
    rule_error: Value | None = None
    reject_rate: Value | None = None
    bayes_risk: Value | None = None
    excess_risk: Value | None = None


def confusion(problem: Problem) -> Confusion:
    """The confusion matrix of the user's rule or of the best one, and how often each class is taken for another."""

    def formulas() -> NamedFormulas:
        rule = judged_rule(problem)

        def row(action: int) -> tuple[Expr, ...]:
            return rule.expectations(problem.likelihoods, lambda taken: _indicator(taken == action))

        def class_error(true_class: int) -> Expr:
            return rule.expectation(
                problem.likelihoods[true_class], lambda taken: _is_wrong(problem, taken, true_class)
            )

        matrix = tuple(map(row, range(rule.action_count)))
        for column in zip(*matrix, strict=True):
            check_total(column)
        return {"matrix": matrix, "class_errors": tuple(map(class_error, range(len(problem.names))))}

    spans = {"matrix": PROBABILITY, "class_errors": PROBABILITY}
    return Confusion(problem=problem, **with_spans(spans, named_values_in_cases(problem, formulas)))


def risk(problem: Problem) -> Risk:
    """The mean loss of the user's rule or of the best one. Without a loss, each wrong decision costs 1."""
    spans = {"risk": span_of_loss(problem), "rule_error": PROBABILITY, "reject_rate": PROBABILITY}

    def formulas() -> NamedFormulas:
        rule = judged_rule(problem)
        return {
            "risk": mean_loss(problem, rule, problem.loss_of),
            "rule_error": mean_loss(problem, rule, partial(_is_wrong, problem)),
            "reject_rate": mean_loss(problem, rule, lambda action, _: _indicator(action >= len(problem.names))),
        }

    def least_risk() -> Value:
        return replace(least_loss(problem, risk_gains(problem), problem.loss_of), span=spans["risk"])

    try:
        judged = Risk(problem=problem, **with_spans(spans, named_values_in_cases(problem, formulas)))
    except NoClosedForm:
        if problem.rule:
            raise
        return Risk(problem=problem, risk=least_risk())  # the sum or integral that defines it
    if not problem.rule:
        return judged
    try:
        least = least_risk()
    except CannotTell:  # the user's rule may be within reach where the best one is not
        return judged
    excess = replace(least, expression=judged.risk.expression - least.expression, span=NOT_NEGATIVE)
    return replace(judged, bayes_risk=least, excess_risk=excess)


def judged_rule(problem: Problem) -> Rule:
    """The user's own rule if there is one, and otherwise the rule of least risk."""
    if problem.rule:
        return user_rule(problem)
    if problem.symbols and problem.space.has_few_outcomes(2):  # a threshold would only obscure the formulas
        return problem.space.listed_rule(risk_gains(problem))
    return best_rule(problem, risk_gains(problem))


def span_of_loss(problem: Problem) -> Span:
    """The least and the largest loss, between which any mean loss lies. Computed risks are checked against them."""
    losses = [entry for row in problem.loss for entry in row] if problem.loss else [S.Zero, S.One]
    if problem.reject is not None:
        losses.append(problem.reject)
    distinct = dict.fromkeys(losses)
    return Min(*distinct), Max(*distinct)


def _is_wrong(problem: Problem, action: int, true_class: int) -> Expr:
    """1 if the action names a class other than the true one, and otherwise 0."""
    return _indicator(action != true_class and action < len(problem.names))


def _indicator(truth: bool) -> Expr:
    """1 if true, and 0 if false."""
    return S.One if truth else S.Zero
