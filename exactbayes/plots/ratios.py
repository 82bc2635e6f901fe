"""The figure of the likelihood ratio p(x | ω_i) / p(x | ω_j) of one feature, against its thresholds.

A *panel* is one unbroken part of the horizontal axis. All logarithms here are to base 10, and `levels` are those of the
thresholds.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from sympy import S

from exactbayes.decisions.partition import risk_gains
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.rules import advantage
from exactbayes.decisions.spaces.gaussian_rules import ratio_bands
from exactbayes.errors import InputError
from exactbayes.plots.canvas import INK, LegendEntry, Page, Style, equals_decimal
from exactbayes.plots.captions import class_key_sentences, region_sentences
from exactbayes.plots.floats import LN10, Floats, float_log
from exactbayes.plots.frames import add_axes_row, drop_tick_beside_strip, grey_region_entries
from exactbayes.plots.log_axis import LogAxis
from exactbayes.plots.panels import Panel
from exactbayes.plots.plotted import PlottedProblem
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.signs.proved import sign
from exactbayes.symbolic.value import Value

_MOST_PAIRS = 4
_MOST_DECADES = 12  # that are shown past a threshold which the ratio crosses
_THRESHOLD: Style = {"linestyle": (0, (4, 2)), "linewidth": 1, "gid": "threshold"}
_ARROWHEAD: Style = {"mfc": "white", "ms": 5, "gid": "infinity"}

_Pair = tuple[int, int]


def ratio_figure(plotted: PlottedProblem, panels: Sequence[Panel]) -> Page:
    """The ratio of each pair of classes whose regions meet, with a level line at each threshold."""
    page = Page()
    pairs = _neighbouring_pairs(plotted.problem, panels)
    thresholds = {pair: _thresholds(plotted.problem, *pair) for pair in pairs}
    logs = [_log_ratios(panel, pairs) for panel in panels]
    row = add_axes_row(page, plotted, panels, of_densities=False)
    levels = [_log_threshold(value) for values in thresholds.values() for value in values]
    axis = LogAxis(*_shown_range(panels, logs, levels))
    for axes, panel, panel_logs in zip(row, panels, logs, strict=True):
        entries = _draw_ratios(axes, plotted, panel, axis, panel_logs, thresholds)
    axis.apply(row[0])
    drop_tick_beside_strip(row[0])
    row[0].set_ylabel("likelihood ratio")
    classes = sorted({index for pair in pairs for index in pair})
    caption = [*class_key_sentences(plotted, classes), *region_sentences(plotted)]
    if any(line.get_gid() == "infinity" for axes in row for line in axes.lines):
        caption.append(r"Arrowheads mark a ratio of $0$ or $\infty$, or one too extreme to draw.")
    page.finish(plotted.problem.title, caption, [*entries, *grey_region_entries(plotted, row)])
    return page


@np.errstate(invalid="ignore")
def _log_ratios(panel: Panel, pairs: Sequence[_Pair]) -> Floats:
    """The logarithm of the ratio at each position, with a row for each pair."""
    return np.array([(panel.relative[first] - panel.relative[second]) / LN10 for first, second in pairs])


def _log_threshold(threshold: Value) -> float:
    """log10 of the threshold."""
    return float_log(ball_at(threshold.expression, 128)) / LN10


def _draw_ratios(
    axes: Axes,
    plotted: PlottedProblem,
    panel: Panel,
    axis: LogAxis,
    logs: Floats,
    thresholds: dict[_Pair, list[Value]],
) -> list[LegendEntry]:
    """Draw each pair's ratio and thresholds in one panel, and return their entries of the legend."""
    entries: list[LegendEntry] = []
    threshold_name = "Bayes threshold" if plotted.problem.rule else "threshold"
    for index, (pair, values) in enumerate(thresholds.items()):
        style = panel.curve_style(index)
        if not panel.names:
            style["linestyle"] = "-"
        (line,) = axes.plot(panel.positions, axis.heights(logs[index]), gid="ratio", **style)
        numerator, denominator = (plotted.likelihood_latex(plotted.symbol(member)) for member in pair)
        entries.append((line, rf"${numerator} \,/\, {denominator}$"))
        _mark_infinities(axes, panel, logs[index], style["color"])
        colour = INK if len(thresholds) == 1 else style["color"]
        heights = axis.heights(np.array([_log_threshold(value) for value in values]))
        for value, height in zip(values, heights, strict=True):
            level = axes.axhline(height, color=colour, **_THRESHOLD)
            entries.append((level, f"{threshold_name} ${equals_decimal(value)}$"))
    return entries


def _mark_infinities(axes: Axes, panel: Panel, logs: Floats, colour: str) -> None:
    """Draw arrowheads along the top where the ratio is infinite, and along the bottom where it is 0."""
    indices = np.arange(len(logs)) if panel.is_discrete else panel.evenly_spaced(41)[1::2]
    for infinity, height, arrow in ((-np.inf, 0.018, "v"), (np.inf, 0.982, "^")):
        positions = panel.positions[indices[logs[indices] == infinity]]
        if positions.size:
            heights = [height] * positions.size
            axes.plot(positions, heights, arrow, transform=axes.get_xaxis_transform(), color=colour, **_ARROWHEAD)


def _neighbouring_pairs(problem: Problem, panels: Sequence[Panel]) -> list[_Pair]:
    """The pairs of classes whose ratios are drawn: those whose regions meet, or else the first two classes."""
    class_count = len(problem.names)
    if class_count == 1:
        raise InputError("a likelihood ratio needs two classes, but the problem has one")
    actions = [region.actions[0] for panel in panels for region in panel.regions if region.actions]
    classes = [action for action in actions if action < class_count]
    pairs = sorted({(min(pair), max(pair)) for pair in pairwise(classes) if pair[0] != pair[1]})
    if len(pairs) > _MOST_PAIRS:
        raise InputError(f"a ratio compares two classes; choose them, as in --between {','.join(problem.names[:2])}")
    return pairs or [(0, 1)]


def _thresholds(problem: Problem, first: int, second: int) -> list[Value]:
    """The ratios of two classes at which the best action changes, where that depends on this ratio alone."""
    gains = risk_gains(problem)
    if len(problem.names) == 2:
        bands = ratio_bands([(weights.get(0, S.Zero), weights.get(1, S.Zero)) for weights in gains])
        return [Value(threshold) for threshold, _ in bands[1:]]
    weights = advantage(gains, first, second)
    if weights.keys() == {first, second} and sign(weights[first] * weights[second]) < 0:
        return [Value(-weights[second] / weights[first])]
    return []


def _shown_range(panels: Sequence[Panel], logs: Sequence[Floats], levels: Sequence[float]) -> tuple[float, float]:
    """The least and the greatest logarithm to show, for these curves and these levels of the thresholds."""
    shown = list(levels)
    for panel, curves in zip(panels, logs, strict=True):
        for curve in curves:
            heights = _heights_worth_showing(panel, curve)
            if heights.size and (len(curves) == 1 or np.abs(heights).min() < _MOST_DECADES):
                shown += [heights.min(), heights.max()]
    return _balanced(min(shown, default=0), max(shown, default=0), levels)


@np.errstate(invalid="ignore")
def _heights_worth_showing(panel: Panel, curve: Floats) -> Floats:
    """The log-ratios of one curve that the vertical axis should cover.

    They are its finite values, without the extremes if it is not finite everywhere, as beside an end of a support; and
    its turning points, which even sampling could miss at a narrow peak.
    """
    sampled = curve if panel.is_discrete else curve[panel.evenly_spaced(200)]
    finite = sampled[np.isfinite(sampled)]
    if finite.size < sampled.size and not panel.is_discrete:
        trimmed = finite.size // 16
        finite = np.sort(finite)[trimmed : finite.size - trimmed]
    before, middle, after = curve[:-2], curve[1:-1], curve[2:]
    is_turn = (middle - before) * np.sign(middle - after) > 0
    return np.concatenate([finite, middle[is_turn & np.isfinite(before + middle + after)]])


def _balanced(low: float, high: float, levels: Sequence[float]) -> tuple[float, float]:
    """The vertical range, adjusted so that both the part above the thresholds and the part below them can be seen.

    The longer part is cut short, and the shorter one is padded if it is still under a sixth of the axis.
    """
    lowest_level, highest_level = min(levels, default=0), max(levels, default=0)
    above, below = high - highest_level, lowest_level - low
    lesser = min(above, below)
    if lesser <= 0:
        return low, high
    decades = min(max(6 * lesser, 2), _MOST_DECADES)
    low, high = max(low, lowest_level - decades), min(high, highest_level + decades)
    if lesser >= (high - low) / 6:
        return low, high
    if below < above:
        return low - (high - low) / 8, high
    return low, high + (high - low) / 8
