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
from exactbayes.plots.grids import Grid, grid_of
from exactbayes.plots.sampling import Floats
from exactbayes.plots.subject import Subject

_NAME_CELLS = 80  # along each side, where a place for a name is sought
_HELD = (0.9, 0.5)  # about the shares of a class that its contours enclose
_BOUNDARY_WIDTH = 1.1


def plane(subject: Subject) -> Page:
    grid = grid_of(subject)
    across, up = grid.across, grid.up
    shape = np.ptp(across.positions) / np.ptp(up.positions)
    is_to_scale = across.ruler.power == up.ruler.power and 0.6 < shape < 2.2
    page = Page(height=min(5.3 / shape + 0.7, 5.2) if is_to_scale else 4.6, width=6.0)
    axes = tidy_axes(page.subplots())
    _regions(axes, subject, grid)
    levels = [_levels(grid, own) for own in grid.logs]
    if grid.is_few_outcomes:
        shown = "probability" if subject.test else "prior times probability"
        lines, key = _circles(axes, subject, grid), f"Areas of circles show {shown}."
    else:
        lines, key = _contours(axes, subject, grid, levels), "Coloured lines are contours of the densities."
    _name_regions(axes, subject, grid, list(map(np.searchsorted, levels, grid.logs)))
    for number, (axis, side) in enumerate(((axes.xaxis, across), (axes.yaxis, up)), 1):
        axis.set_label_text(f"${side.ruler.label(f'x_{number}')}$")
        axis.set_major_locator(MaxNLocator(8, integer=side.is_count and not side.ruler.power, steps=[1, 2, 5, 10]))
    axes.set(xlim=across.positions[[0, -1]], ylim=up.positions[[0, -1]], aspect="equal" if is_to_scale else "auto")
    entries = [(line, subject.full_name(place)) for place, line in enumerate(lines)]
    entries += [(Line2D([], [], color=INK, linewidth=_BOUNDARY_WIDTH), "boundary")] * (len(grid.actions) > 1)
    page.finish(subject.problem.title, [*subject.verdict(is_shaded=False), *subject.scope(), key], entries)
    return page


def _regions(axes: Axes, subject: Subject, grid: Grid) -> None:
    """Each is the positive part of the signed margin, whose zeros place the boundary between the grid's points."""
    size = np.clip(np.nan_to_num(grid.margin, nan=1, posinf=1), 1e-300, 1e300)
    sides, actions = (grid.across.positions, grid.up.positions), grid.actions
    for action in actions:
        signed, shade = np.where(grid.taken == action, size, -size), tint(subject.colour(action), 0.17)
        axes.contourf(*sides, signed, levels=[0, 2e300], colors=[shade], zorder=0).set_gid(f"region {action + 1}")
        if action != actions[-1]:  # the last one's boundary is the others'
            possible = np.ma.masked_where(grid.taken < 0, signed)
            lines = axes.contour(*sides, possible, levels=[0], colors=INK, linewidths=_BOUNDARY_WIDTH, zorder=3)
            lines.set_gid("boundary")


def _levels(grid: Grid, logs: Floats) -> Floats:
    areas = np.outer(np.gradient(grid.up.positions), np.gradient(grid.across.positions))
    order = np.argsort(-logs, axis=None)
    if np.isneginf(logs.max()):  # the class slipped between the grid's points
        return np.zeros(1)
    held = np.cumsum((np.exp(logs - logs.max()) * areas).ravel()[order])
    return np.unique(logs.ravel()[order[np.searchsorted(held, np.array(_HELD) * held[-1])]] - 1e-9)


def _contours(axes: Axes, subject: Subject, grid: Grid, levels: Sequence[Floats]) -> list[Artist]:
    lines: list[Artist] = []
    for place, (logs, own_levels) in enumerate(zip(grid.logs, levels, strict=True)):
        style: dict[str, Any] = stroke(subject.places[place]) | {"linewidth": 1.2}
        drawn: dict[str, Any] = {f"{key}s": [value] for key, value in style.items()}
        floored = np.maximum(logs, own_levels[0] - 30)
        contours = axes.contour(grid.across.positions, grid.up.positions, floored, levels=own_levels, **drawn)
        contours.set_gid(f"class {place + 1}")
        lines.append(Line2D([], [], **style))
    return lines


def _circles(axes: Axes, subject: Subject, grid: Grid) -> list[Artist]:
    (columns, xs), (rows, ys) = grid.across.outcomes, grid.up.outcomes
    chances = np.exp(grid.joint[:, rows][:, :, columns])
    widest = min(70, 240 / max(len(xs), len(ys)))  # points
    handles: list[Artist] = []
    for place, own in enumerate(chances):
        colour, areas = subject.colour(place), widest**2 * own / chances.max()
        look: dict[str, Any] = {"facecolors": "none", "edgecolors": colour, "linewidths": 1.2 * (areas > 1).ravel()}
        axes.scatter(*np.meshgrid(xs, ys), areas, gid=f"class {place + 1}", **look)
        handles.append(Line2D([], [], linestyle="", marker="o", markersize=8, color=colour, markerfacecolor="none"))
    return handles


def _name_regions(axes: Axes, subject: Subject, grid: Grid, bands: Sequence[np.ndarray]) -> None:
    """Each name goes where its region is clearest of lines, which is found by wearing away the edges of the bands."""
    xs, ys = (np.linspace(side.positions[0], side.positions[-1], _NAME_CELLS) for side in (grid.across, grid.up))
    even = np.ix_(np.searchsorted(grid.up.positions, ys), np.searchsorted(grid.across.positions, xs))
    layers = np.array([layer[even] for layer in (grid.taken, *bands)])
    is_clear = (layers == np.roll(layers, 1, axis=1)).all(axis=0) & (layers == np.roll(layers, 1, axis=2)).all(axis=0)
    if grid.is_few_outcomes and max(np.ptp(xs), np.ptp(ys)) < 6:  # large circles stand on the outcomes
        is_clear &= np.hypot(*np.meshgrid(xs - xs.round(), ys - ys.round())) > 0.15
    depth = np.zeros(is_clear.shape)
    while is_clear.any():
        depth += is_clear
        is_clear = sliding_window_view(np.pad(is_clear, 1), (3, 3)).all(axis=(2, 3))
    for action in grid.actions:
        row, column = np.unravel_index(np.argmax(own := depth * (layers[0] == action)), depth.shape)
        name = subject.name(action)
        if action < len(subject.places) and text_width(name) > 7 * own[row, column]:
            name = f"${subject.symbol(action)}$"
        if own[row, column] >= 2:
            axes.text(xs[column], ys[row], name, ha="center", va="center", color=INK, gid="region")
