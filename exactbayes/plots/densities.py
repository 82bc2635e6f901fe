"""The prior-weighted densities of one feature, with the error shaded."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from exactbayes.plots.canvas import MOST_IN_LEGEND, Page, stroke
from exactbayes.plots.frames import clear_of_strip, framed, unnamed_actions
from exactbayes.plots.panels import Panel, log_column, panels_of
from exactbayes.plots.sampling import Floats
from exactbayes.plots.subject import Subject

_MOST_BARS = 66
_SHADE = 0.4


def densities(subject: Subject) -> Page:
    problem, page = subject.problem, Page()
    panels = panels_of(subject, of_densities=True)
    logs = [panel.top + panel.relative + log_column(subject.weights) for panel in panels]
    ceiling = _log_ceiling(panels, logs)
    power = math.floor(ceiling / math.log(10)) if abs(ceiling) > 8 else 0
    row = framed(page, subject, panels, of_densities=True)
    has_bars = len(panels) == 1 and panels[0].is_discrete and (logs[0].size <= _MOST_BARS or bool(panels[0].names))
    for axes, panel, own in zip(row, panels, logs, strict=True):
        weighted = np.exp(np.minimum(own, ceiling + 5) - power * math.log(10))
        handles = (_bars if has_bars else _curves)(axes, subject, panel, weighted)
    row[0].set_ylim(0, 1.06 * math.exp(ceiling - power * math.log(10)))
    row[0].yaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
    row[0].ticklabel_format(axis="y", style="plain")
    clear_of_strip(row[0])
    likelihood = subject.likelihood(r"\omega_i")
    height = likelihood if subject.test else rf"\pi_i \, {likelihood}"
    row[0].set_ylabel(f"${height}" + rf" \,/\, 10^{{{power}}}" * bool(power) + "$")
    is_cut = any(own.max() > ceiling + 0.1 for own in logs)
    caption = [*subject.verdict(is_shaded=True), *subject.scope(), subject.statistic_note()]
    entries = [(handle, subject.full_name(place)) for place, handle in enumerate(handles)]
    page.finish(
        problem.title, [*caption, "Peaks run off the top." * is_cut], [*entries, *unnamed_actions(subject, row)]
    )
    return page


def _log_ceiling(panels: Sequence[Panel], logs: Sequence[Floats]) -> float:
    """The greatest height, unless a pole or a spike would flatten a fair share of the mass."""
    peak = max(own.max() for own in logs)
    if any(panel.is_discrete and panel.has_mass for panel in panels):
        return float(peak)
    evenly = [own.max(axis=0)[panel.evenly(400)] for panel, own in zip(panels, logs, strict=True)]
    cut = max(np.sort(heights)[-16] for heights in evenly) + math.log(2.5)
    kept = sum(
        np.exp(np.minimum(heights, cut) + math.log(np.ptp(panel.limits)) + panel.ruler.power * math.log(10)).mean()
        for panel, heights in zip(panels, evenly, strict=True)
    )
    return float(cut if peak > cut + math.log(2) and kept > 0.05 else peak)


def _outcomes_of(subject: Subject, panel: Panel, place: int) -> tuple[np.ndarray, np.ndarray]:
    """The probability that a class is taken for another, and where no class is named."""
    count = len(subject.places)
    return panel.chance_of(lambda action: place != action < count), panel.chance_of(count.__le__) > 0


def _curves(axes: Axes, subject: Subject, panel: Panel, weighted: Floats) -> list[Artist]:
    """Counts are drawn as steps, while they are few enough to be told apart."""
    repeats = 2 if panel.is_discrete else 1
    positions = np.add.outer(panel.positions, [-0.5, 0.5]).ravel() if panel.is_discrete else panel.positions
    lines: list[Artist] = []
    for place, heights in enumerate(np.repeat(weighted, repeats, axis=1)):
        wrong, is_rejected = (np.repeat(mask, repeats) for mask in _outcomes_of(subject, panel, place))
        style = stroke(subject.places[place])
        colour, is_visible = style["color"], heights > 1e-5 * weighted.max()
        is_shaded = (wrong > 0) & is_visible
        axes.fill_between(positions, heights * wrong, where=is_shaded, fc=colour, alpha=_SHADE, lw=0, gid="error")
        if is_rejected.any():
            hatch = "\\/"[place % 2] * 4
            axes.fill_between(positions, heights, where=is_rejected, fc="none", ec=colour, hatch=hatch, lw=0)
        if panel.is_discrete or len(weighted) > MOST_IN_LEGEND:  # dashes would blur steps, and a crowd
            style |= {"linewidth": 1.0, "linestyle": "-"}
        lines.append(axes.add_line(Line2D(positions, heights, gid=f"class {place + 1}", **style)))
    return lines


def _bars(axes: Axes, subject: Subject, panel: Panel, weighted: Floats) -> list[Artist]:
    width, handles = 0.8 / len(weighted), list[Artist]()
    for place, heights in enumerate(weighted):
        colour, (wrong, is_rejected) = subject.colour(place), _outcomes_of(subject, panel, place)
        fills = [to_rgba(colour, 0.85 if chance == 1 else 0.08) for chance in wrong]
        centres = panel.positions - 0.4 + (place + 0.5) * width
        edge: dict[str, Any] = {"edgecolor": colour, "linewidth": 1.0}
        bars = axes.bar(centres, heights, 0.86 * width, color=fills, label=f"class {place + 1}", **edge)
        if (is_random := (wrong > 0) & (wrong < 1)).any():
            part = (heights * wrong)[is_random]
            axes.bar(centres[is_random], part, 0.86 * width, color=to_rgba(colour, 0.85), gid="error")
        for bar, rejected in zip(bars, is_rejected, strict=True):
            bar.set_hatch("////" * int(rejected))
        handles.append(Patch(facecolor=to_rgba(colour, 0.08), **edge))
    return handles
