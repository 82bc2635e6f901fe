"""Two features: the regions, the boundary between them, and contours of each density."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from flint import arb, fmpq
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from numpy.lib.stride_tricks import sliding_window_view

from exactbayes.decisions.clauses import feature_number
from exactbayes.decisions.problem import Problem
from exactbayes.distributions.base import Distribution, Kind
from exactbayes.distributions.continuous import Normal
from exactbayes.distributions.independent import Product
from exactbayes.distributions.mixture import Mixture
from exactbayes.errors import InputError
from exactbayes.plots.canvas import INK, Page, stroke, text_width, tidy_axes, tint
from exactbayes.plots.panels import log_priors
from exactbayes.plots.rulers import Ruler
from exactbayes.plots.sampling import Curve, Floats, as_float, bits_for_heights, bulks, components, heights, log_of
from exactbayes.plots.subject import Subject
from exactbayes.plots.windows import windows
from exactbayes.values.enclosure import ball_at, enclose
from exactbayes.values.precision import working_precision

_CELLS = 240  # along each side
_NAME_CELLS = 80  # likewise, where a place for a name is sought
_MOST_DISCS = 30  # likewise
_HELD = (0.9, 0.5)  # the shares of a class that its contours enclose
_TIE = 1e-11  # logarithms of scores that are this close are drawn as equal


@dataclass(frozen=True)
class _Side:
    """The grid along one feature. For counts each point is moved to the nearest outcome."""

    ruler: Ruler
    positions: Floats
    points: Sequence[fmpq]
    is_count: bool
    bits: int

    @classmethod
    def over(cls, marginals: Sequence[Distribution]) -> "_Side":
        bits, masses = bits_for_heights(marginals), bulks(marginals)
        spans = windows([Curve(marginal, bits) for marginal in marginals], masses, [])
        low, high, is_count = spans[0][0], spans[-1][1], marginals[0].kind is Kind.COUNTS
        points = {low + (high - low) * step / _CELLS for step in range(_CELLS + 1)}
        if is_count and high - low <= _CELLS:  # a pair astride each step
            steps = [low + step for step in range(int((high - low).floor()) + 1)]
            points = {step + side * fmpq(1, 1000) for step in steps for side in (-1, 1)}
        for bulk in masses[:12]:
            if (width := bulk.high - bulk.low) < (high - low) / 8:
                points |= {bulk.low + width * step / 24 for step in range(-4, 29)}
        ordered, ruler = sorted(point for point in points if low <= point <= high), Ruler.over(low, high)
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
        return self.is_count and len(self.outcomes[0]) <= _MOST_DISCS


def plane(subject: Subject) -> Page:
    problem = subject.problem
    parts = dict.fromkeys(part for each in problem.stated_likelihoods for part in components(each))
    across, up = (_Side.over(marginals) for marginals in zip(*map(_marginals, parts), strict=True))
    shape = np.ptp(across.positions) / np.ptp(up.positions)
    is_to_scale = across.ruler.power == up.ruler.power and 0.6 < shape < 2.2
    page = Page(height=min(5.3 / shape + 0.7, 5.2) if is_to_scale else 4.6, width=6.0)
    axes = tidy_axes(page.subplots())
    with np.errstate(all="ignore"):
        logs = np.array([_log_density(each, across, up) for each in problem.stated_likelihoods])
        joint = logs + log_priors(problem)[:, :, None]
        taken, margin = _own_rule(problem, across, up) if problem.rule else _best_rule(problem, joint)
        taken[np.isneginf(joint.max(axis=0))] = -1
        entries = _regions(axes, subject, across, up, taken, margin)
        has_discs = across.is_short and up.is_short
        levels = [_levels(own, across, up) for own in logs]
        lines = (
            _discs(axes, subject, across, up, joint)
            if has_discs
            else _contours(axes, subject, across, up, logs, levels)
        )
        _name_regions(axes, subject, across, up, taken, list(map(np.searchsorted, levels, logs)))
    for number, (axis, side) in enumerate(((axes.xaxis, across), (axes.yaxis, up)), 1):
        axis.set_label_text(f"${side.ruler.label(f'x_{number}')}$")
        axis.set_major_locator(MaxNLocator(8, integer=side.is_count and not side.ruler.power, steps=[1, 2, 5, 10]))
    axes.set(xlim=across.positions[[0, -1]], ylim=up.positions[[0, -1]])
    axes.set_aspect("equal" if is_to_scale else "auto")
    key = (
        "Areas of circles show prior times probability."
        if has_discs
        else "Coloured lines are contours of the densities."
    )
    named = [(line, subject.full_name(place)) for place, line in enumerate(lines)]
    page.finish(problem.title, [*subject.verdict(is_shaded=False), *subject.scope(), key], [*named, *entries])
    return page


def _marginals(part: Any) -> Sequence[Any]:
    if not isinstance(part, Product):
        return [Normal(part.mean[place], variance=part.covariance[place][place]) for place in (0, 1)]
    if len(part.factors) == 1:
        return _marginals(part.factors[0])
    return [
        factor if factor.kind is not Kind.SEVERAL else Normal(factor.mean[0], variance=factor.covariance[0][0])
        for factor in part.factors
    ]


def _log_density(part: Any, across: _Side, up: _Side) -> Floats:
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


def _best_rule(problem: Problem, joint: Floats) -> tuple[np.ndarray, Floats]:
    """The action at each point, and a margin that falls to zero at the boundary."""
    scores = joint
    if problem.has_loss:  # taking a class's least loss from all of its losses changes no decision
        classes, actions = range(len(problem.names)), range(len(problem.actions))
        loss = np.array([[as_float(ball_at(problem.loss_of(a, i), 64)) for i in classes] for a in actions])
        regrets = np.log(loss - loss.min(axis=0))
        scores = np.array([-np.logaddexp.reduce(joint + row[:, None, None]) for row in regrets])
    ranked = np.sort(scores, axis=0)
    margin = ranked[-1] - ranked[-2] if len(scores) > 1 else np.ones_like(ranked[0])
    return np.argmax(scores >= ranked[-1] - _TIE, axis=0), margin


def _own_rule(problem: Problem, across: _Side, up: _Side) -> tuple[np.ndarray, Floats]:
    taken, margin = np.full((len(up.points), len(across.points)), -1), np.inf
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
    return taken, np.broadcast_to(margin, taken.shape)


def _on_grid(formula: Any, across: _Side, up: _Side) -> Floats:
    numbers = {symbol: feature_number(symbol) for symbol in formula.free_symbols}
    if not set(numbers.values()) <= {1, 2}:
        raise InputError("the rule must name the features as x1 and x2")

    def value(*point: arb) -> float:
        return as_float(enclose(formula, {symbol: point[number == 2] for symbol, number in numbers.items()}))

    with working_precision(max(across.bits, up.bits)):
        columns = [arb(point) for point in across.points]
        return np.array([[value(x, y) for x in columns] for y in map(arb, up.points)])


def _regions(
    axes: Axes, subject: Subject, across: _Side, up: _Side, taken: np.ndarray, margin: Floats
) -> list[tuple[Artist, str]]:
    """Each is the positive part of the signed margin, whose zeros place the boundary between the grid's points."""
    entries: list[tuple[Artist, str]] = []
    size = np.clip(np.nan_to_num(margin, nan=1, posinf=1), 1e-300, 1e300)
    for action in map(int, np.unique(taken[taken >= 0])):
        grid = across.positions, up.positions, np.where(taken == action, size, -size)
        shade = tint(subject.colour(action), 0.17)
        axes.contourf(*grid, levels=[0, 2e300], colors=[shade], zorder=0).set_gid(f"region {action + 1}")
        if (taken[taken >= 0] != action).any():
            possible = np.ma.masked_where(taken < 0, grid[2])
            axes.contour(*grid[:2], possible, levels=[0], colors=INK, linewidths=1.1, zorder=3).set_gid("boundary")
    if len(np.unique(taken[taken >= 0])) > 1:
        entries.append((Line2D([], [], color=INK, linewidth=1.1), "boundary"))
    return entries


def _levels(logs: Floats, across: _Side, up: _Side) -> Floats:
    areas, order = np.outer(np.gradient(up.positions), np.gradient(across.positions)), np.argsort(-logs, axis=None)
    held = np.cumsum((np.exp(logs - logs.max()) * areas).ravel()[order])
    return np.unique(logs.ravel()[order[np.searchsorted(held, np.array(_HELD) * held[-1])]]) - 1e-9


def _contours(
    axes: Axes, subject: Subject, across: _Side, up: _Side, logs: Floats, levels: Sequence[Floats]
) -> list[Artist]:
    lines: list[Artist] = []
    for place, (own, own_levels) in enumerate(zip(logs, levels, strict=True)):
        style, floored = stroke(subject.places[place]) | {"linewidth": 1.2}, np.maximum(own, own_levels[0] - 30)
        drawn = {"colors": style["color"], "linestyles": [style["linestyle"]], "linewidths": style["linewidth"]}
        axes.contour(across.positions, up.positions, floored, levels=own_levels, **drawn).set_gid(f"class {place + 1}")
        lines.append(Line2D([], [], **style))
    return lines


def _name_regions(
    axes: Axes, subject: Subject, across: _Side, up: _Side, taken: np.ndarray, bands: Sequence[np.ndarray]
) -> None:
    """Each name goes where its region is clearest of lines, which is found by wearing away the edges of the bands."""
    xs, ys = (np.linspace(*side.positions[[0, -1]], _NAME_CELLS) for side in (across, up))
    even = np.ix_(np.searchsorted(up.positions, ys), np.searchsorted(across.positions, xs))
    layers = np.array([layer[even] for layer in (taken, *bands)])
    is_clear = (layers == np.roll(layers, 1, axis=1)).all(axis=0) & (layers == np.roll(layers, 1, axis=2)).all(axis=0)
    if across.is_short and up.is_short:  # the circles stand on the outcomes
        is_clear &= np.hypot(*np.meshgrid(xs - xs.round(), ys - ys.round())) > 0.15 * (max(np.ptp(xs), np.ptp(ys)) < 6)
    depth = np.zeros(is_clear.shape)
    while is_clear.any():
        depth += is_clear
        is_clear = sliding_window_view(np.pad(is_clear, 1), (3, 3)).all(axis=(2, 3))
    for action in map(int, np.unique(taken[taken >= 0])):
        row, column = np.unravel_index(np.argmax(own := depth * (layers[0] == action)), depth.shape)
        name = subject.name(action)
        if action < len(subject.places) and text_width(name) > 7 * own[row, column]:
            name = f"${subject.symbol(action)}$"
        if own[row, column] >= 2:
            axes.text(xs[column], ys[row], name, ha="center", va="center", color=INK, gid="region")


def _discs(axes: Axes, subject: Subject, across: _Side, up: _Side, joint: Floats) -> list[Artist]:
    (columns, xs), (rows, ys) = across.outcomes, up.outcomes
    chances = np.exp(joint[:, rows][:, :, columns])
    widest = min(70, 240 / max(len(xs), len(ys)))  # points
    handles: list[Artist] = []
    for place, own in enumerate(chances):
        colour, areas = subject.colour(place), widest**2 * own / chances.max()
        look: dict[str, Any] = {"facecolors": "none", "edgecolors": colour, "linewidths": 1.2 * (areas > 1).ravel()}
        axes.scatter(*np.meshgrid(xs, ys), areas, gid=f"class {place + 1}", **look)
        handles.append(Line2D([], [], linestyle="", marker="o", markersize=8, color=colour, markerfacecolor="none"))
    return handles
