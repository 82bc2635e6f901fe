"""Two features: the regions, the boundary between them, and contours of each density."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from numpy.lib.stride_tricks import sliding_window_view

from exactbayes.plots.canvas import INK, Page, stroke, text_width, tidy_axes, tint
from exactbayes.plots.grids import Side, best_actions, log_density, marginals_of, own_actions
from exactbayes.plots.panels import log_priors
from exactbayes.plots.sampling import Floats, components
from exactbayes.plots.subject import Subject

_NAME_CELLS = 80  # along each side, where a place for a name is sought
_HELD = (0.9, 0.5)  # about the shares of a class that its contours enclose


def plane(subject: Subject) -> Page:
    problem = subject.problem
    parts = dict.fromkeys(part for each in problem.stated_likelihoods for part in components(each))
    across, up = (Side.over(marginals) for marginals in zip(*map(marginals_of, parts), strict=True))
    shape = np.ptp(across.positions) / np.ptp(up.positions)
    is_to_scale = across.ruler.power == up.ruler.power and 0.6 < shape < 2.2
    page = Page(height=min(5.3 / shape + 0.7, 5.2) if is_to_scale else 4.6, width=6.0)
    axes = tidy_axes(page.subplots())
    with np.errstate(all="ignore"):
        logs = np.array([log_density(each, across, up) for each in problem.stated_likelihoods])
        joint = logs + log_priors(problem)[:, :, None]
        taken, margin = own_actions(problem, across, up) if problem.rule else best_actions(problem, joint)
        taken[np.isneginf(joint.max(axis=0))] = -1
        entries = _regions(axes, subject, across, up, taken, margin)
        has_circles = across.is_short and up.is_short
        levels = [_levels(own, across, up) for own in logs]
        lines = (
            _circles(axes, subject, across, up, joint)
            if has_circles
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
        if has_circles
        else "Coloured lines are contours of the densities."
    )
    named = [(line, subject.full_name(place)) for place, line in enumerate(lines)]
    page.finish(problem.title, [*subject.verdict(is_shaded=False), *subject.scope(), key], [*named, *entries])
    return page


def _regions(
    axes: Axes, subject: Subject, across: Side, up: Side, taken: np.ndarray, margin: Floats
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


def _levels(logs: Floats, across: Side, up: Side) -> Floats:
    areas, order = np.outer(np.gradient(up.positions), np.gradient(across.positions)), np.argsort(-logs, axis=None)
    held = np.cumsum((np.exp(logs - logs.max()) * areas).ravel()[order])
    return np.unique(logs.ravel()[order[np.searchsorted(held, np.array(_HELD) * held[-1])]] - 1e-9)


def _contours(
    axes: Axes, subject: Subject, across: Side, up: Side, logs: Floats, levels: Sequence[Floats]
) -> list[Artist]:
    lines: list[Artist] = []
    for place, (own, own_levels) in enumerate(zip(logs, levels, strict=True)):
        style: dict[str, Any] = stroke(subject.places[place]) | {"linewidth": 1.2}
        floored = np.maximum(own, own_levels[0] - 30)
        drawn: dict[str, Any] = {
            "colors": style["color"],
            "linestyles": [style["linestyle"]],
            "linewidths": style["linewidth"],
        }
        axes.contour(across.positions, up.positions, floored, levels=own_levels, **drawn).set_gid(f"class {place + 1}")
        lines.append(Line2D([], [], **style))
    return lines


def _name_regions(
    axes: Axes, subject: Subject, across: Side, up: Side, taken: np.ndarray, bands: Sequence[np.ndarray]
) -> None:
    """Each name goes where its region is clearest of lines, which is found by wearing away the edges of the bands."""
    xs, ys = (np.linspace(side.positions[0], side.positions[-1], _NAME_CELLS) for side in (across, up))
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


def _circles(axes: Axes, subject: Subject, across: Side, up: Side, joint: Floats) -> list[Artist]:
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
