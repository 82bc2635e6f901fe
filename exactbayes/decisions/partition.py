"""The rules of a problem: that of least error, that of least risk, and the user's.

`gains[a][i]` is the weight of class i in the score Σ_i gains[a][i] p(x | ω_i) of action a. The largest score decides.

If the problem has symbols, a rule must be sought within `in_cases`, which repeats a computation for each case of the
symbols, such as p < 1/2 and p >= 1/2.
"""

from exactbayes.decisions.problem import Problem
from exactbayes.decisions.rules import (
    Gains,
    Rule,
)


def error_gains(problem: Problem) -> Gains:
    """The gains under which the largest prior * likelihood wins, which gives the least error."""
    return [{true_class: prior} for true_class, prior in enumerate(problem.priors)]


def risk_gains(problem: Problem) -> Gains:
    """The gains under which the least Σ loss * prior * likelihood wins, which gives the least risk."""
    if not problem.has_loss:
        return error_gains(problem)
    return [
        {true_class: -problem.loss_of(action, true_class) * prior for true_class, prior in enumerate(problem.priors)}
        for action in range(len(problem.actions))
    ]


def best_rule(problem: Problem, gains: Gains) -> Rule:
    """The rule that takes the action of the largest score. With symbols, call it within `in_cases`."""
    return problem.space.best_rule(gains)


def user_rule(problem: Problem) -> Rule:
    """The rule that the problem's clauses state. With symbols, call it within `in_cases`."""
    return problem.space.user_rule(problem.rule, problem.actions)
