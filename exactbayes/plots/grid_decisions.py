"""The action at each point of a grid in the plane.

No rule is stated here. The exact formulas whose signs decide come from `decisions`: the advantage of one action over
another, or the differences in the conditions of the user's rule. Floats only find those signs at the grid's points.

The *score* of the action a is Σ_i gains[a][i] p(x | ω_i), and the best action has the largest. `logs[i]` is ln p(x |
ω_i) over the grid. The *difference* of a condition such as x1 > x2 is that between its two sides.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from sympy import Expr

from exactbayes.decisions.problem import Problem
from exactbayes.decisions.ratio_tests.threshold_tests import RatioTest
from exactbayes.decisions.rules import Gains, advantage
from exactbayes.decisions.spaces.rule_reading import RuleReading, undecided
from exactbayes.plots.floats import Floats, IntArray, Mask, float_log
from exactbayes.plots.grids import Grid
from exactbayes.plots.plotted import AT_RANDOM, PlottedProblem
from exactbayes.symbolic.enclosure import ball_at

NO_ACTION = -1  # where no class can occur, or the user's rule does not decide

_TIE = 1e-11  # logarithms that are this close are drawn as equal
_MOST_UNDECIDED = 0.05  # the share of the grid that may lie on the edges of a rule's conditions


@dataclass(frozen=True)
class GridDecisions:
    """The action `taken` at each point, and a `margin` that falls to zero where the action changes.

    The margin lets a figure interpolate the boundary between the grid's points.
    """

    taken: IntArray
    margin: Floats

    @property
    def actions(self) -> list[int]:
        """The actions that are taken somewhere, in ascending order."""
        return list(map(int, np.unique(self.taken[self.taken != NO_ACTION])))


@np.errstate(all="ignore")
def decide_on_grid(plotted: PlottedProblem, grid: Grid) -> GridDecisions:
    """The action at each point under the rule that is drawn: the user's, a likelihood-ratio test, or the best rule."""
    is_possible = ~np.isneginf(grid.weighted_logs(plotted.weights).max(axis=0))
    if plotted.problem.rule:
        decisions = _by_given_rule(plotted.problem, grid, is_possible)
    else:
        gains = plotted.gains
        decisions = _by_largest_score(gains, plotted.pair or range(len(gains)), grid.logs)
    if plotted.test:
        decisions = _with_ties_settled(plotted.test, decisions)
    return GridDecisions(np.where(is_possible, decisions.taken, NO_ACTION), decisions.margin)


def _by_largest_score(gains: Gains, actions: Sequence[int], logs: Floats) -> GridDecisions:
    """The action of the largest score at each point, or the first of those that tie.

    The margin is its least lead over another action, as `lead` measures that.
    """

    @cache
    def weights_of_lead(action: int, other: int) -> tuple[dict[int, float], dict[int, float]]:
        """The log-weights of the positive and of the negative terms of the action's score less the other's."""
        return _log_weights_by_sign(advantage(gains, action, other))

    def lead(action: int, other: int, where: Mask) -> Floats:
        """ln(positive terms / negative terms) of the action's score less the other's, and 0 where both vanish."""
        ahead, behind = (_log_weighted_sum(weights, logs, where) for weights in weights_of_lead(action, other))
        return np.where(ahead == behind, 0, ahead - behind)

    taken = np.full(logs.shape[1:], actions[0])
    for challenger in actions[1:]:
        for leader in map(int, np.unique(taken)):
            where = taken == leader
            taken[where] = np.where(lead(leader, challenger, where) < -_TIE, challenger, leader)
    margin = np.full(taken.shape, np.inf)
    for leader in map(int, np.unique(taken)):
        where = taken == leader
        leads = [np.abs(lead(leader, other, where)) for other in actions if other != leader]
        margin[where] = np.min(leads, axis=0, initial=np.inf)
    return GridDecisions(taken, margin)


def _log_weights_by_sign(weights: Mapping[int, Expr]) -> tuple[dict[int, float], dict[int, float]]:
    """ln |weight| of each class: for the positive weights, and for the negative ones."""
    balls = {index: ball_at(weight, 128) for index, weight in weights.items()}
    positive = {index: float_log(ball) for index, ball in balls.items() if ball > 0}
    negative = {index: float_log(-ball) for index, ball in balls.items() if ball < 0}
    return positive, negative


def _log_weighted_sum(log_weights: Mapping[int, float], logs: Floats, where: Mask) -> Floats:
    """ln Σ weight_i p(x | ω_i) at the chosen points; -inf for an empty sum."""
    total = np.full(np.count_nonzero(where), -np.inf)
    for index, log_weight in log_weights.items():
        total = np.logaddexp(total, logs[index][where] + log_weight)
    return total


def _with_ties_settled(test: RatioTest, decisions: GridDecisions) -> GridDecisions:
    """The decisions, with the test's own action, which may be random, where the likelihood ratio equals its threshold.

    Those points may form a whole region, and not just a boundary.
    """
    is_tie = decisions.margin <= _TIE
    on_tie = AT_RANDOM if len(test.tie_actions) > 1 else test.tie_actions[0]
    margin = np.where(is_tie & test.has_tie, np.inf, decisions.margin)
    return GridDecisions(np.where(is_tie, on_tie, decisions.taken), margin)


def _by_given_rule(problem: Problem, grid: Grid, is_possible: Mask) -> GridDecisions:
    """The decisions of the user's rule, which is evaluated once for each pattern of signs of its differences.

    The margin at a point is the least absolute value of the differences there.
    """
    rule = problem.space.read_rule(problem.rule, problem.actions)
    if not rule.differences:  # its one clause is "else"
        return GridDecisions(np.full(grid.shape, rule.decision(())[0]), np.full(grid.shape, np.inf))
    differences = np.array([_without_poles(grid.values_of(difference)) for difference in rule.differences])
    signs = np.nan_to_num(np.sign(differences), nan=np.inf)[:, is_possible]
    patterns, pattern_indices = np.unique(signs, axis=1, return_inverse=True)
    actions = np.array([_given_action(rule, pattern) for pattern in patterns.T], dtype=int)
    taken = np.full(grid.shape, NO_ACTION)
    taken[is_possible] = actions[pattern_indices.ravel()]
    if ((taken == NO_ACTION) & is_possible).mean() > _MOST_UNDECIDED:
        raise undecided("some observations")
    return GridDecisions(taken, np.abs(differences).min(axis=0))


def _given_action(rule: RuleReading, signs: Floats) -> int:
    """The user's action where the rule's differences have these signs. An infinite sign marks an undefined one."""
    actions = rule.decision(int(sign) if np.isfinite(sign) else None for sign in signs)
    return actions[0] if actions else NO_ACTION


def _without_poles(values: Floats) -> Floats:
    """The values, with a neighbour's in place of one that is missing, as that of x1/x2 is on the line x2 = 0."""
    padded = np.pad(values, 1, constant_values=np.nan)
    for neighbours in (padded[2:, 1:-1], padded[:-2, 1:-1], padded[1:-1, 2:], padded[1:-1, :-2], padded[2:, 2:]):
        values = np.where(np.isnan(values), neighbours, values)
    return values
