"""Two features on a grid: the densities and the action at each point. These floats only draw."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from flint import arb, fmpq
from sympy import S

from exactbayes.caching import cached_property
from exactbayes.decisions.clauses import feature_number
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.ratio_tests.threshold_tests import RatioTest, ratio_gains
from exactbayes.distributions.base import Distribution, Kind
from exactbayes.distributions.continuous import Normal
from exactbayes.distributions.independent import Product
from exactbayes.distributions.mixture import Mixture, components_of
from exactbayes.errors import InputError
from exactbayes.plots.panels import log_column
from exactbayes.plots.rulers import AxisScale
from exactbayes.plots.sampling import Curve, Floats, as_float, bits_for_heights, bulks, heights, log_of
from exactbayes.plots.subject import AT_RANDOM, Subject
from exactbayes.plots.windows import support, windows
from exactbayes.symbolic.enclosure import ball_at, enclose
from exactbayes.symbolic.precision import working_precision

_CELLS = 240  # along each side
_MOST_CIRCLES = 30  # likewise
_TIE = 1e-11  # logarithms of scores that are this close are drawn as equal


@dataclass(frozen=True)
class Side:
    """The grid along one feature. For counts each point is moved to the nearest outcome."""

    ruler: AxisScale
    positions: Floats
    points: Sequence[fmpq]
    is_count: bool
    bits: int

    @classmethod
    def over(cls, marginals: Sequence[Distribution], widening: int) -> "Side":
        bits, masses = bits_for_heights(marginals), bulks(marginals)
        curves = [Curve(marginal, bits) for marginal in marginals]
        spans = windows(curves, masses, [])
        low, high, is_count = spans[0][0], spans[-1][1], marginals[0].kind is Kind.COUNTS
        pad = (high - low) * (fmpq(widening - 1, 2) + fmpq(int(len(spans) > 1), 20))
        start, stop = support(curves)
        low, high = low - pad * (start is None), high + pad * (stop is None)
        if is_count:
            low, high = low.floor() + fmpq(1, 2), high.floor() + fmpq(1, 2)
        points = {low + (high - low) * step / _CELLS for step in range(_CELLS + 1)}
        if is_count and high - low <= _CELLS:  # a pair astride each step
            steps = [low + step for step in range(int((high - low).floor()) + 1)]
            points = {step + side * fmpq(1, 1000) for step in steps for side in (-1, 1)}
        for bulk in masses[:12]:
            if (width := bulk.high - bulk.low) < (high - low) / 8:
                points |= {bulk.low + width * step / 24 for step in range(-4, 29)}
        ordered, ruler = sorted(point for point in points if low <= point <= high), AxisScale.over(low, high)
        positions = np.array([ruler.position(point) for point in ordered])
        return cls(ruler, positions, [fmpq(each.round()) for each in ordered] if is_count else ordered, is_count, bits)

    def logs(self, distribution: Distribution) -> Floats:
        rows = heights([Curve(distribution, self.bits)], self.points)
        with working_precision(self.bits):
            return np.array([log_of(height) for (height,) in rows])

    def standardised(self, normal: Normal) -> Floats:
        with working_precision(self.bits):
            mean, sd = enclose(normal.mean), enclose(normal.sd)
            return np.array([as_float((point - mean) / sd) for point in self.points])

    @cached_property
    def outcomes(self) -> tuple[np.ndarray, Floats]:
        """For counts: a place in the grid for each, and its position."""
        places = {point: place for place, point in enumerate(self.points)}
        return np.array(list(places.values())), np.array([self.ruler.position(point) for point in places])

    @property
    def is_short(self) -> bool:
        return self.is_count and len(self.outcomes[0]) <= _MOST_CIRCLES


@dataclass(frozen=True)
class Grid:
    """Each class's log-density, alone and with its prior; the action `taken`, or -1; and its `margin`."""

    across: Side
    up: Side
    logs: Floats
    joint: Floats
    taken: np.ndarray
    margin: Floats

    @property
    def actions(self) -> list[int]:
        return list(map(int, np.unique(self.taken[self.taken >= 0])))

    @property
    def is_few_outcomes(self) -> bool:
        return self.across.is_short and self.up.is_short


def grid_of(subject: Subject) -> Grid:
    """It covers the classes, and is widened if that brings a boundary into view."""
    snug = _grid(subject, 1)
    candidates = chain([snug], (_grid(subject, widening) for widening in (2, 4)))
    return next((grid for grid in candidates if len(grid.actions) > 1), snug)


@np.errstate(all="ignore")
def _grid(subject: Subject, widening: int) -> Grid:
    problem = subject.problem
    parts = dict.fromkeys(part for each in problem.stated_likelihoods for _, part in components_of(each))
    across, up = (Side.over(marginals, widening) for marginals in zip(*map(_marginals, parts), strict=True))
    logs = np.array([_log_density(each, across, up) for each in problem.stated_likelihoods])
    joint = logs + log_column(subject.weights)[:, :, None]
    if subject.test:
        taken, margin = _test_actions(subject.test, logs)
    elif problem.rule:
        taken, margin = _own_actions(problem, across, up)
    else:
        taken, margin = _best_actions(problem, joint, subject.pair)
    taken[np.isneginf(joint.max(axis=0))] = -1
    return Grid(across, up, logs, joint, taken, margin)


def _marginals(part: Any) -> Sequence[Any]:
    if not isinstance(part, Product):
        return [Normal(mean, variance=part.covariance[place][place]) for place, mean in enumerate(part.mean)]
    if len(part.factors) == 1:
        return _marginals(part.factors[0])
    return [_marginals(factor)[0] if factor.kind is Kind.SEVERAL else factor for factor in part.factors]


def _log_density(part: Any, across: Side, up: Side) -> Floats:
    """A row for each point of `up`."""
    if isinstance(part, Mixture):
        terms = [log_of(ball_at(weight, 64)) + _log_density(each, across, up) for weight, each in part.parts]
        return np.asarray(np.logaddexp.reduce(terms))
    if isinstance(part, Product) and len(part.factors) == 1:
        return _log_density(part.factors[0], across, up)
    first, second = _marginals(part)
    independent = np.add.outer(up.logs(second), across.logs(first))
    if isinstance(part, Product):
        return independent
    with working_precision(across.bits):  # the marginals times the normal copula
        correlation = enclose(part.covariance[0][1]) / (enclose(first.sd) * enclose(second.sd))
        rho, rest = as_float(correlation), as_float(1 - correlation * correlation)
    u, v = across.standardised(first)[None, :], up.standardised(second)[:, None]
    return np.asarray(independent + v**2 / 2 - (v - rho * u) ** 2 / (2 * rest) - np.log(rest) / 2)


def _best_actions(problem: Problem, joint: Floats, pair: Sequence[int] | None) -> tuple[np.ndarray, Floats]:
    """The action at each point, and a margin that falls to zero at the boundary."""
    scores = joint
    if problem.has_loss:  # taking a class's least loss from all of its losses changes no decision
        classes, actions = range(len(problem.names)), pair or range(len(problem.actions))
        loss = np.array([[as_float(ball_at(problem.loss_of(a, i), 64)) for i in classes] for a in actions])
        regrets = np.log(loss - loss.min(axis=0))
        scores = np.array([-np.logaddexp.reduce(joint + row[:, None, None]) for row in regrets])
    ranked = np.sort(scores, axis=0)
    margin = ranked[-1] - ranked[-2] if len(scores) > 1 else np.ones_like(ranked[0])
    best = np.argmax(scores >= ranked[-1] - _TIE, axis=0)
    return (np.array(pair)[best] if pair else best), margin


def _test_actions(test: RatioTest, logs: Floats) -> tuple[np.ndarray, Floats]:
    """The same for a likelihood-ratio test."""
    weights = [weight for gain in ratio_gains(test.threshold) for weight in gain.values()]
    first, second = logs + log_column(weights)[:, :, None]
    margin = np.where(first == second, 0, np.abs(second - first))
    on_tie = {S.Zero: 0, S.One: 1}.get(test.randomization, AT_RANDOM)
    is_tie = margin <= _TIE
    return np.where(is_tie, on_tie, second > first), np.where(is_tie & test.has_tie, np.inf, margin)


def _own_actions(problem: Problem, across: Side, up: Side) -> tuple[np.ndarray, Floats]:
    taken = np.full((len(up.points), len(across.points)), -1)
    margin = np.full(taken.shape, np.inf)
    for clause in reversed(problem.rule):
        for condition in clause.conditions:
            holds = np.ones_like(taken, dtype=bool)
            for relation in condition:
                difference = _on_grid(relation.difference, across, up)
                holds &= np.isin(np.sign(difference), list(relation.allowed_signs))
                margin = np.minimum(margin, np.abs(difference))
            taken[holds] = problem.actions.index(clause.action)
    if (taken < 0).mean() > 0.05:
        raise InputError("the rule leaves some observations undecided; end it with a clause such as 'else: w2'")
    return taken, margin


def _on_grid(formula: Any, across: Side, up: Side) -> Floats:
    numbers = {symbol: feature_number(symbol) for symbol in formula.free_symbols}
    if not set(numbers.values()) <= {1, 2}:
        raise InputError("the rule must name the features as x1 and x2")

    def value(*point: arb) -> float:
        return as_float(enclose(formula, {symbol: point[number == 2] for symbol, number in numbers.items()}))

    with working_precision(max(across.bits, up.bits)):
        columns = [arb(point) for point in across.points]
        return np.array([[value(x, y) for x in columns] for y in map(arb, up.points)])
