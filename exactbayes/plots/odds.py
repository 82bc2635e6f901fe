"""The posteriors of one feature, and its likelihood ratio against the threshold."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from sympy import S

from exactbayes.decisions.partition import risk_gains
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.rules import advantage
from exactbayes.decisions.spaces.gaussian_rules import ratio_bands
from exactbayes.errors import InputError
from exactbayes.plots.canvas import INK, Page, equals, marker, stroke
from exactbayes.plots.frames import clear_of_strip, framed, unnamed_actions
from exactbayes.plots.logarithms import LogAxis
from exactbayes.plots.panels import Panel, log_column, panels_of
from exactbayes.plots.sampling import log_of
from exactbayes.plots.subject import Subject
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.signs.proved import sign
from exactbayes.symbolic.value import Value

_MOST_DOTS = 60
_MOST_PAIRS = 4
_MOST_DECADES = 12  # that are shown past a threshold which the ratio crosses
_LN10 = math.log(10)


def _style(panel: Panel, place: int) -> dict[str, Any]:
    """Outcomes are dots. Those of a table have no order, so no line joins them."""
    style = stroke(place)
    if panel.is_discrete and (panel.names or len(panel.positions) <= _MOST_DOTS):
        style |= marker(place) | ({"linestyle": "", "markersize": 6} if panel.names else {"linewidth": 0.9})
    return style


def _caption(subject: Subject) -> list[str]:
    return [f"The regions are those of {subject.rule_name()}.", *subject.scope(), subject.statistic_note()]


def posteriors(subject: Subject) -> Page:
    problem, page = subject.problem, Page()
    panels = panels_of(subject, of_densities=False)
    row = framed(page, subject, panels, of_densities=False)
    for axes, panel in zip(row, panels, strict=True):
        joint = panel.relative + log_column(problem.priors)
        with np.errstate(invalid="ignore"):  # an impossible observation leaves a gap
            chances = np.exp(joint - np.logaddexp.reduce(joint))
        lines = [
            axes.plot(panel.positions, own, gid=f"class {place + 1}", **_style(panel, subject.places[place]))[0]
            for place, own in enumerate(chances)
        ]
    row[0].set(ylim=(-0.03, 1.04), ylabel=rf"$P(\omega_i \mid {subject.variable})$")
    entries = [(line, subject.full_name(place)) for place, line in enumerate(lines)]
    page.finish(problem.title, _caption(subject), [*entries, *unnamed_actions(subject, row)])
    return page


def ratio(subject: Subject) -> Page:
    problem, page = subject.problem, Page()
    panels = panels_of(subject, of_densities=False)
    pairs = _pairs(problem, panels)
    thresholds = [_thresholds(problem, *pair) for pair in pairs]
    levels = [[log_of(ball_at(value.expression, 128)) / _LN10 for value in own] for own in thresholds]
    with np.errstate(invalid="ignore"):
        logs = [np.array([(panel.relative[i] - panel.relative[j]) / _LN10 for i, j in pairs]) for panel in panels]
    row = framed(page, subject, panels, of_densities=False)
    axis = LogAxis(*_range(panels, logs, [level for own in levels for level in own]))
    for axes, panel, own in zip(row, panels, logs, strict=True):
        entries: list[tuple[Artist, str]] = []
        for place, pair in enumerate(pairs):
            style: dict[str, Any] = _style(panel, place) | ({} if panel.names else {"linestyle": "-"})
            (line,) = axes.plot(panel.positions, axis.heights(own[place]), gid="ratio", **style)
            entries.append((line, _ratio_label(subject, *pair)))
            _mark_infinities(axes, panel, own[place], style["color"])
            for value, height in zip(thresholds[place], axis.heights(np.array(levels[place])), strict=True):
                colour = INK if len(pairs) == 1 else style["color"]
                level = axes.axhline(height, color=colour, linestyle=(0, (4, 2)), linewidth=1, gid="threshold")
                entries.append((level, f"{'Bayes ' * bool(problem.rule)}threshold ${equals(value)}$"))
    axis.apply(row[0])
    clear_of_strip(row[0])
    row[0].set_ylabel("likelihood ratio")
    entries += unnamed_actions(subject, row)
    is_unbounded = any(line.get_gid() == "infinity" for axes in row for line in axes.lines)
    caption = [*subject.key(sorted({place for pair in pairs for place in pair})), *_caption(subject)]
    page.finish(problem.title, [*caption, r"Arrowheads mark a ratio of $0$ or $\infty$." * is_unbounded], entries)
    return page


def _mark_infinities(axes: Axes, panel: Panel, logs: np.ndarray, colour: str) -> None:
    """Arrowheads along the top where the ratio is infinite, and along the bottom where it is 0."""
    places = np.arange(len(logs)) if panel.is_discrete else panel.evenly(41)[1::2]
    for side, height, arrow in ((-np.inf, 0.018, "v"), (np.inf, 0.982, "^")):
        if (beyond := panel.positions[places[logs[places] == side]]).size:
            look: dict[str, Any] = {"color": colour, "mfc": "white", "ms": 5, "gid": "infinity"}
            axes.plot(beyond, [height] * beyond.size, arrow, transform=axes.get_xaxis_transform(), **look)


def _ratio_label(subject: Subject, first: int, second: int) -> str:
    return rf"${subject.likelihood(subject.symbol(first))} \,/\, {subject.likelihood(subject.symbol(second))}$"


def _pairs(problem: Problem, panels: Sequence[Panel]) -> list[tuple[int, int]]:
    """The two classes or, of more, those whose regions meet."""
    count = len(problem.names)
    if count == 1:
        raise InputError("a likelihood ratio needs two classes, but the problem has one")
    taken = [stretch.actions[0] for panel in panels for stretch in panel.stretches if stretch.actions]
    named = pairwise(action for action in taken if action < count)
    pairs = sorted({(min(pair), max(pair)) for pair in named if pair[0] != pair[1]}) or [(0, 1)]
    if len(pairs) > _MOST_PAIRS:
        raise InputError(f"a ratio compares two classes; choose them, as in --between {','.join(problem.names[:2])}")
    return pairs


def _thresholds(problem: Problem, first: int, second: int) -> list[Value]:
    """The ratios at which the best action changes, where that depends on this ratio alone."""
    gains = risk_gains(problem)
    if len(problem.names) == 2:
        bands = ratio_bands([(weights.get(0, S.Zero), weights.get(1, S.Zero)) for weights in gains])
        return [Value(threshold) for threshold, _ in bands[1:]]
    weights = advantage(gains, first, second)
    if weights.keys() == {first, second} and sign(weights[first] * weights[second]) < 0:
        return [Value(-weights[second] / weights[first])]
    return []


@np.errstate(invalid="ignore")
def _range(panels: Sequence[Panel], logs: Sequence[np.ndarray], levels: Sequence[float]) -> tuple[float, float]:
    """Of the logarithms: the thresholds, and the curve but for where it dives at an edge."""
    shown = list(levels)
    for panel, own in zip(panels, logs, strict=True):
        even = panel.evenly(200)
        for curve in own:
            values = curve if panel.is_discrete else curve[even]
            finite = values[np.isfinite(values)]
            if finite.size < values.size and not panel.is_discrete:
                finite = np.sort(finite)[finite.size // 16 : -(finite.size // 16) or None]
            is_turn = (curve[1:-1] - curve[:-2]) * np.sign(curve[1:-1] - curve[2:]) > 0  # perhaps of a narrow peak
            finite = np.r_[finite, curve[1:-1][is_turn & np.isfinite(curve[:-2] + curve[1:-1] + curve[2:])]]
            if finite.size and (len(own) == 1 or np.abs(finite).min() < _MOST_DECADES):
                shown += [finite.min(), finite.max()]
    low, high = min(shown, default=0), max(shown, default=0)
    above, below = high - max(levels, default=0), min(levels, default=0) - low
    if min(above, below) > 0:  # the lesser side of the thresholds keeps a fair share of the axis
        decades = min(max(6 * min(above, below), 2), _MOST_DECADES)
        low, high = max(low, min(levels, default=0) - decades), min(high, max(levels, default=0) + decades)
    if 0 < min(above, below) < (high - low) / 6:
        low, high = (low - (high - low) / 8, high) if below < above else (low, high + (high - low) / 8)
    return low, high
