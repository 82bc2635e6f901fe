"""The figure of the weighted densities π_i p(x | ω_i) of one feature, with the error shaded.

A *panel* is one unbroken part of the horizontal axis, with the log-likelihoods and the rule's regions on it.
"""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from exactbayes.plots.canvas import MOST_IN_LEGEND, TICK_STEPS, Page, Style, line_style
from exactbayes.plots.captions import error_sentences, scope_sentences, statistic_sentences
from exactbayes.plots.floats import LN10, Floats, Mask, log_column
from exactbayes.plots.frames import add_axes_row, drop_tick_beside_strip, grey_region_entries
from exactbayes.plots.panels import Panel
from exactbayes.plots.plotted import PlottedProblem

_MOST_BARS = 66
_SHADE = 0.4  # the opacity of the error under a curve
_FILLED, _HOLLOW = 0.85, 0.08  # the opacity of a bar that is an error, and of one that is not


def densities_figure(plotted: PlottedProblem, panels: Sequence[Panel]) -> Page:
    """The weighted likelihoods as curves, or as bars if the outcomes are few."""
    page = Page()
    logs = [panel.top + panel.relative + log_column(plotted.weights) for panel in panels]
    log_top = _log_of_top(panels, logs)
    power = math.floor(log_top / LN10) if abs(log_top) > 8 else 0  # heights are drawn in units of 10^power
    row = add_axes_row(page, plotted, panels, of_densities=True)
    has_bars = len(panels) == 1 and panels[0].is_discrete and (logs[0].size <= _MOST_BARS or bool(panels[0].names))
    draw = _draw_bars if has_bars else _draw_curves
    for axes, panel, panel_logs in zip(row, panels, logs, strict=True):
        heights = np.exp(np.minimum(panel_logs, log_top + 5) - power * LN10)
        handles = draw(axes, plotted, panel, heights)
    _set_up_ordinate(row[0], plotted, math.exp(log_top - power * LN10), power)
    caption = [*error_sentences(plotted, is_shaded=True), *scope_sentences(plotted), *statistic_sentences(plotted)]
    if any(panel_logs.max() > log_top + 0.1 for panel_logs in logs):
        caption.append("Peaks run off the top.")
    page.finish(plotted.problem.title, caption, [*plotted.class_entries(handles), *grey_region_entries(plotted, row)])
    return page


def _set_up_ordinate(axes: Axes, plotted: PlottedProblem, top: float, power: int) -> None:
    """Scale and label the vertical axis, which reaches just past `top` in units of 10^power."""
    axes.set_ylim(0, 1.06 * top)
    axes.yaxis.set_major_locator(MaxNLocator(7, steps=TICK_STEPS))
    axes.ticklabel_format(axis="y", style="plain")
    drop_tick_beside_strip(axes)
    label = plotted.likelihood_latex(r"\omega_i")
    if not plotted.test:
        label = rf"\pi_i \, {label}"
    if power:
        label += rf" \,/\, 10^{{{power}}}"
    axes.set_ylabel(f"${label}$")


def _log_of_top(panels: Sequence[Panel], logs: Sequence[Floats]) -> float:
    """ln of the height at which the vertical axis ends. `logs` are the logarithms of the curves in each panel.

    It is the highest peak, unless a pole or a spike would flatten a fair share of the mass; the axis then ends lower.
    """
    peak = max(panel_logs.max() for panel_logs in logs)
    if any(panel.is_discrete and panel.has_mass for panel in panels):
        return float(peak)
    envelopes = [
        panel_logs.max(axis=0)[panel.evenly_spaced(400)] for panel, panel_logs in zip(panels, logs, strict=True)
    ]
    cut = max(np.sort(envelope)[-16] for envelope in envelopes) + math.log(2.5)
    mass_below_cut = 0.0
    for panel, envelope in zip(panels, envelopes, strict=True):
        log_areas = np.minimum(envelope, cut) + math.log(np.ptp(panel.limits)) + panel.scale.power * LN10
        mass_below_cut += np.exp(log_areas).mean()
    return float(cut if peak > cut + math.log(2) and mass_below_cut > 0.05 else peak)


def _errors_and_rejections(plotted: PlottedProblem, panel: Panel, true_class: int) -> tuple[Floats, Mask]:
    """At each position, the probability that the rule names a class other than `true_class`, and whether it rejects."""
    wrong = panel.probability_of(lambda action: action != true_class and action < plotted.class_count)
    rejected = panel.probability_of(lambda action: action >= plotted.class_count)
    return wrong, rejected > 0


def _draw_curves(axes: Axes, plotted: PlottedProblem, panel: Panel, weighted: Floats) -> list[Artist]:
    """Draw each class's curve, shaded where it is misclassified and hatched where it is rejected, and return them.

    Counts are drawn as steps, while they are few enough to be told apart.
    """
    repeats = 2 if panel.is_discrete else 1
    positions = np.add.outer(panel.positions, [-0.5, 0.5]).ravel() if panel.is_discrete else panel.positions
    lines: list[Artist] = []
    for index, heights in enumerate(np.repeat(weighted, repeats, axis=1)):
        wrong, is_rejected = _errors_and_rejections(plotted, panel, index)
        wrong, is_rejected = np.repeat(wrong, repeats), np.repeat(is_rejected, repeats)
        style = line_style(plotted.class_indices[index])
        colour = style["color"]
        is_shaded = (wrong > 0) & (heights > 1e-5 * weighted.max())
        axes.fill_between(positions, heights * wrong, where=is_shaded, fc=colour, alpha=_SHADE, lw=0, gid="error")
        if is_rejected.any():
            hatch = "////" if index % 2 else "\\\\\\\\"
            axes.fill_between(positions, heights, where=is_rejected, fc="none", ec=colour, hatch=hatch, lw=0)
        if panel.is_discrete or len(weighted) > MOST_IN_LEGEND:  # dashes would blur steps, or a crowd of curves
            style |= {"linewidth": 1.0, "linestyle": "-"}
        lines.append(axes.add_line(Line2D(positions, heights, gid=f"class {index + 1}", **style)))
    return lines


def _draw_bars(axes: Axes, plotted: PlottedProblem, panel: Panel, weighted: Floats) -> list[Artist]:
    """Draw each class's bars, filled as far as they are errors and hatched where rejected. Returns legend handles."""
    width = 0.8 / len(weighted)
    handles: list[Artist] = []
    for index, heights in enumerate(weighted):
        colour = plotted.colour(index)
        wrong, is_rejected = _errors_and_rejections(plotted, panel, index)
        fills = [to_rgba(colour, _FILLED if probability == 1 else _HOLLOW) for probability in wrong]
        centres = panel.positions - 0.4 + (index + 0.5) * width
        edge: Style = {"edgecolor": colour, "linewidth": 1.0}
        bars = axes.bar(centres, heights, 0.86 * width, color=fills, label=f"class {index + 1}", **edge)
        is_random = (wrong > 0) & (wrong < 1)
        if is_random.any():
            errors = (heights * wrong)[is_random]
            axes.bar(centres[is_random], errors, 0.86 * width, color=to_rgba(colour, _FILLED), gid="error")
        for bar, is_hatched in zip(bars, is_rejected, strict=True):
            bar.set_hatch("////" if is_hatched else "")
        handles.append(Patch(facecolor=to_rgba(colour, _HOLLOW), **edge))
    return handles
