"""The figure of two features: the regions, the boundary between them, and contours of each density."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from numpy.lib.stride_tricks import sliding_window_view

from exactbayes.plots.canvas import INK, TICK_STEPS, Page, Style, line_style, text_width, tidy_axes, tint
from exactbayes.plots.captions import error_sentences, scope_sentences
from exactbayes.plots.floats import Floats, IntArray, Mask
from exactbayes.plots.grid_decisions import NO_ACTION, GridDecisions, decide_on_grid
from exactbayes.plots.grids import Grid
from exactbayes.plots.plotted import PlottedProblem

_NAME_CELLS = 80  # along each side, where room for a name is sought
_ENCLOSED_MASSES = (0.9, 0.5)  # about the shares of a class that its contours enclose
_BOUNDARY_WIDTH = 1.1


def plane_figure(plotted: PlottedProblem) -> Page:
    """The regions in tints, under contours of the densities, or under circles if the outcomes are few."""
    grid, decisions = _grid_with_a_boundary(plotted)
    shape = float(np.ptp(grid.across.positions) / np.ptp(grid.up.positions))
    is_to_scale = grid.across.scale.power == grid.up.scale.power and 0.6 < shape < 2.2
    page = Page(height=min(5.3 / shape + 0.7, 5.2) if is_to_scale else 4.6, width=6.0)
    axes = tidy_axes(page.subplots())
    _draw_regions(axes, plotted, grid, decisions)
    levels = [_contour_levels(grid, logs) for logs in grid.logs]
    if grid.has_few_outcomes:
        handles = _draw_circles(axes, plotted, grid)
        key = f"Areas of circles show {'probability' if plotted.test else 'prior times probability'}."
    else:
        handles = _draw_contours(axes, plotted, grid, levels)
        key = "Coloured lines are contours of the densities."
    _name_regions(axes, plotted, grid, decisions, levels)
    _set_up_axes(axes, grid, is_to_scale)
    entries = plotted.class_entries(handles)
    if len(decisions.actions) > 1:
        entries.append((Line2D([], [], color=INK, linewidth=_BOUNDARY_WIDTH), "boundary"))
    caption = [*error_sentences(plotted, is_shaded=False), *scope_sentences(plotted), key]
    page.finish(plotted.problem.title, caption, entries)
    return page


def _grid_with_a_boundary(plotted: PlottedProblem) -> tuple[Grid, GridDecisions]:
    """A grid that covers the classes, widened if that brings a boundary into view, and the decisions on it."""
    tried = []
    for widening in (1, 2, 4):
        grid = Grid.over(plotted.problem.stated_likelihoods, widening)
        decisions = decide_on_grid(plotted, grid)
        if len(decisions.actions) > 1:
            return grid, decisions
        tried.append((grid, decisions))
    return tried[0]


def _set_up_axes(axes: Axes, grid: Grid, is_to_scale: bool) -> None:
    """Set the labels, the ticks and the limits of both features."""
    for axis, side, variable in ((axes.xaxis, grid.across, "x_1"), (axes.yaxis, grid.up, "x_2")):
        axis.set_label_text(f"${side.scale.label(variable)}$")
        axis.set_major_locator(MaxNLocator(8, integer=side.is_count and not side.scale.power, steps=TICK_STEPS))
    aspect = "equal" if is_to_scale else "auto"
    axes.set(xlim=grid.across.positions[[0, -1]], ylim=grid.up.positions[[0, -1]], aspect=aspect)


def _draw_regions(axes: Axes, plotted: PlottedProblem, grid: Grid, decisions: GridDecisions) -> None:
    """Fill and outline each action's region.

    The margin of a decision falls to zero where the action changes. It is taken as positive where this action is chosen
    and negative elsewhere, so that its zero contour places the boundary between the grid's points.
    """
    size = np.clip(np.nan_to_num(decisions.margin, nan=1, posinf=1), 1e-300, 1e300)
    sides, actions = (grid.across.positions, grid.up.positions), decisions.actions
    for action in actions:
        signed = np.where(decisions.taken == action, size, -size)
        shade = tint(plotted.colour(action), 0.17)
        axes.contourf(*sides, signed, levels=[0, 2e300], colors=[shade], zorder=0).set_gid(f"region {action + 1}")
        if action != actions[-1]:  # the last region's boundary has been drawn with the other regions
            decided = np.ma.masked_where(decisions.taken == NO_ACTION, signed)
            lines = axes.contour(*sides, decided, levels=[0], colors=INK, linewidths=_BOUNDARY_WIDTH, zorder=3)
            lines.set_gid("boundary")


def _contour_levels(grid: Grid, logs: Floats) -> Floats:
    """The ascending log-densities of one class whose contours enclose about the `_ENCLOSED_MASSES`."""
    if np.isneginf(logs.max()):  # the class slipped between the grid's points
        return np.zeros(1)
    areas = np.outer(np.gradient(grid.up.positions), np.gradient(grid.across.positions))
    densest_first = np.argsort(-logs, axis=None)
    enclosed = np.cumsum((np.exp(logs - logs.max()) * areas).ravel()[densest_first])
    ranks = np.searchsorted(enclosed, np.array(_ENCLOSED_MASSES) * enclosed[-1])
    return np.unique(logs.ravel()[densest_first[ranks]] - 1e-9)


def _draw_contours(axes: Axes, plotted: PlottedProblem, grid: Grid, levels: Sequence[Floats]) -> list[Artist]:
    """Draw each class's contours at its levels, and return the handles for the legend."""
    handles: list[Artist] = []
    for index, (logs, class_levels) in enumerate(zip(grid.logs, levels, strict=True)):
        style: Style = line_style(plotted.class_indices[index]) | {"linewidth": 1.2}
        in_plural: Style = {f"{key}s": [value] for key, value in style.items()}
        floored = np.maximum(logs, class_levels[0] - 30)
        contours = axes.contour(grid.across.positions, grid.up.positions, floored, levels=class_levels, **in_plural)
        contours.set_gid(f"class {index + 1}")
        handles.append(Line2D([], [], **style))
    return handles


def _draw_circles(axes: Axes, plotted: PlottedProblem, grid: Grid) -> list[Artist]:
    """Draw a circle for each class and outcome, its area in proportion to the weighted probability; return handles."""
    (columns, xs), (rows, ys) = grid.across.outcomes, grid.up.outcomes
    weighted = np.exp(grid.weighted_logs(plotted.weights)[:, rows][:, :, columns])
    widest = min(70, 240 / max(len(xs), len(ys)))  # points
    handles: list[Artist] = []
    for index, probabilities in enumerate(weighted):
        colour, areas = plotted.colour(index), widest**2 * probabilities / weighted.max()
        look: Style = {"facecolors": "none", "edgecolors": colour, "linewidths": np.where(areas > 1, 1.2, 0).ravel()}
        across, up = np.meshgrid(xs, ys)
        axes.scatter(across, up, areas, gid=f"class {index + 1}", **look)
        handles.append(Line2D([], [], linestyle="", marker="o", markersize=8, color=colour, markerfacecolor="none"))
    return handles


def _name_regions(
    axes: Axes, plotted: PlottedProblem, grid: Grid, decisions: GridDecisions, levels: Sequence[Floats]
) -> None:
    """Write each action's name where its region is farthest from any boundary, contour or circle."""
    xs, ys = (np.linspace(side.positions[0], side.positions[-1], _NAME_CELLS) for side in (grid.across, grid.up))
    even = np.ix_(np.searchsorted(grid.up.positions, ys), np.searchsorted(grid.across.positions, xs))
    taken = decisions.taken[even]
    bands = [np.searchsorted(class_levels, logs[even]) for class_levels, logs in zip(levels, grid.logs, strict=True)]
    is_clear = _is_like_its_neighbours(np.array([taken, *bands]))
    if grid.has_few_outcomes and max(np.ptp(xs), np.ptp(ys)) < 6:  # large circles stand on the outcomes
        is_clear &= np.hypot(*np.meshgrid(xs - xs.round(), ys - ys.round())) > 0.15
    clearance = _distance_to_edge(is_clear)
    for action in decisions.actions:
        room = np.where(taken == action, clearance, 0)
        row, column = np.unravel_index(np.argmax(room), room.shape)
        name = plotted.name(action)
        if action < plotted.class_count and text_width(name) > 7 * room[row, column]:
            name = f"${plotted.symbol(action)}$"
        if room[row, column] >= 2:
            axes.text(xs[column], ys[row], name, ha="center", va="center", color=INK, gid="region")


def _is_like_its_neighbours(layers: IntArray) -> Mask:
    """Whether each cell has, in every layer, the same value as the cell below it and the cell to its left.

    The layers number the regions and the bands between contours, so this finds the cells that no line crosses.
    """
    agrees = (layers == np.roll(layers, 1, axis=1)) & (layers == np.roll(layers, 1, axis=2))
    return np.asarray(agrees.all(axis=0))


def _distance_to_edge(is_inside: Mask) -> Floats:
    """For each cell of a set, the number of steps to the nearest cell outside it, found by repeated erosion."""
    distance = np.zeros(is_inside.shape)
    while is_inside.any():
        distance += is_inside
        is_inside = np.asarray(sliding_window_view(np.pad(is_inside, 1), (3, 3)).all(axis=(2, 3)))
    return distance
