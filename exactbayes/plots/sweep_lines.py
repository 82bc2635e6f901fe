"""Drawing a sweep, in which values are computed over ranges of parameters, as lines against the last parameter.

A *column* is one named value, such as the error. A *setting* is one choice of values for the other swept parameters.
There is a line for each column and setting.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product

import numpy as np
from flint import fmpq
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from sympy import Expr

from exactbayes.plots.axis_scale import AxisScale
from exactbayes.plots.canvas import (
    MOST_IN_LEGEND,
    TICK_STEPS,
    LegendEntry,
    Page,
    Style,
    equals_decimal,
    line_style,
    literal_label,
    marker_style,
    tidy_axes,
)
from exactbayes.plots.floats import Floats, Mask, exact_point
from exactbayes.plots.log_axis import LogAxis
from exactbayes.symbolic.printing.names import symbol_latex
from exactbayes.symbolic.value import Value

_MOST_DOTS = 30  # on one line
_MOST_COLOURS = 7


def draw_lines(
    columns: Sequence[str], ranges: Mapping[str, Sequence[Expr]], values: Floats, logs: Floats
) -> tuple[Page, list[LegendEntry]]:
    """A page with the lines, and its legend. Positive columns share a logarithmic axis, and the others a linear one.

    `values` and their decimal `logs` are indexed by column, setting and point of the last range.
    """
    *outer_ranges, (parameter, points) = ranges.items()
    is_positive = (np.isnan(values) == np.isnan(logs)).all(axis=(1, 2)) & np.isfinite(logs).any(axis=(1, 2))
    groups = _column_groups(is_positive)
    page = Page(height=2.2 + 1.6 * len(groups))
    stack = [tidy_axes(axes) for axes in page.subplots(len(groups), sharex=True, squeeze=False)[:, 0]]
    positions = _set_up_abscissa(stack[-1], parameter, points)
    settings = _setting_labels(outer_ranges)
    names = [literal_label(column, f"column {number}", 40) for number, column in enumerate(columns, 1)]
    entries: list[LegendEntry] = []
    for axes, group in zip(stack, groups, strict=True):
        heights = _set_up_ordinate(axes, logs[group]) if is_positive[group[0]] else values[group]
        axes.set_ylabel(names[group[0]] if len(group) == 1 else "")
        axes.grid(color="#E8E8E8", linewidth=0.6)
        for column, lines in zip(group, heights, strict=True):
            entries += _draw_column(axes, positions, lines, column, names, settings)
    if len(entries) <= 1:
        return page, []
    return page, entries[:: 1 + len(entries) // (MOST_IN_LEGEND + 1)]


def _column_groups(is_positive: Mask) -> list[list[int]]:
    """The indices of the positive columns and those of the others, without an empty group."""
    groups = np.flatnonzero(is_positive).tolist(), np.flatnonzero(~is_positive).tolist()
    return [group for group in groups if group]


def _draw_column(
    axes: Axes, positions: Floats, lines: Floats, column: int, names: Sequence[str], settings: Sequence[str]
) -> list[LegendEntry]:
    """Draw one column's line for each setting, and return their entries of the legend."""
    order, has_many_columns = np.argsort(positions), len(names) > 1
    entries: list[LegendEntry] = []
    for index, (setting, line) in enumerate(zip(settings, lines, strict=True)):
        style = _style(column, index, len(names), len(settings))
        dots = _dotted(line[order])
        if any(dots):
            style |= marker_style(column if has_many_columns else index) | {"markevery": dots}
        (drawn,) = axes.plot(positions[order], line[order], **style)
        words = [names[column], setting] if has_many_columns else [setting]
        entries.append((drawn, ", ".join(filter(None, words))))
    return entries


def parameter_label(name: str, value: Expr) -> str:
    """name = value, or name ≈ value to six digits."""
    return f"${symbol_latex(name)} {equals_decimal(Value(value), 6)}$"


def _setting_labels(ranges: Iterable[tuple[str, Sequence[Expr]]]) -> list[str]:
    """A label for each setting, in the order of the sweep."""
    by_parameter = [[parameter_label(name, value) for value in values] for name, values in ranges]
    return [", ".join(labels) for labels in product(*by_parameter)]


def _style(column: int, setting: int, column_count: int, setting_count: int) -> Style:
    """A line's look. With several columns and settings, the colour tells the setting and the dashes the column."""
    style = line_style(setting if setting_count > 1 else column)
    if setting_count > _MOST_COLOURS:  # too many for distinct colours, so they run in order
        colour = colormaps["viridis"](0.9 * setting / (setting_count - 1))
        style |= {"color": colour, "linestyle": "-", "linewidth": 1.1}
    if column_count > 1:
        style["linestyle"] = line_style(column)["linestyle"]
    return style


def _dotted(line: Floats) -> list[bool]:
    """Whether each point gets a dot: every point of a short line does, and so does one that has no finite neighbour."""
    is_gap = np.r_[True, ~np.isfinite(line), True]
    return list((is_gap[:-2] & is_gap[2:]) | (len(line) <= _MOST_DOTS))


def _set_up_abscissa(axes: Axes, name: str, values: Sequence[Expr]) -> Floats:
    """Scale and label the horizontal axis, and return the values' positions on it."""
    points = [exact_point(value, 256) for value in values]
    if _is_crowded_at_low_end(points):
        axes.set(xscale="log", xlabel=f"${symbol_latex(name)}$")
        return np.array([float(point) for point in points])
    low, high = min(points), max(points)
    scale = AxisScale.over(low, high if low < high else high + 1)
    is_whole = all(point.q == 1 for point in points) and not scale.power
    axes.xaxis.set_major_locator(MaxNLocator(integer=is_whole, steps=TICK_STEPS))
    axes.set_xlabel(f"${scale.label(symbol_latex(name))}$")
    positions = np.array([scale.position(point) for point in points])
    axes.update_datalim([(positions.min(), 0), (positions.max(), 0)], updatey=False)  # a gap at an end shows too
    return positions


def _is_crowded_at_low_end(points: Sequence[fmpq]) -> bool:
    """Whether the points call for a logarithmic axis, as 10, 100, 1000 do, and floats can hold them."""
    low, median, high = min(points), sorted(points)[(len(points) - 1) // 2], max(points)
    fits_floats = fmpq(10) ** -200 < low and high < fmpq(10) ** 200
    return fits_floats and len(points) > 2 and 50 * low < high and 6 * median < high


def _set_up_ordinate(axes: Axes, logs: Floats) -> Floats:
    """Scale the vertical axis for the numbers with these decimal logarithms, and return their heights on it."""
    finite = logs[np.isfinite(logs)]
    axis = LogAxis(finite.min(), finite.max())
    axis.apply(axes)
    return axis.heights(logs)
