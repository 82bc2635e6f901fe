"""The axes of one feature, on which densities, posteriors and ratios are drawn.

A *panel* is one unbroken part of the horizontal axis. Each has its own axes, and the line is broken between them. Above
the axes runs the *strip*, a coloured band that names the decision in each region, and above that stand the boundaries'
values. Widths are in typographic points.
"""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import MaxNLocator

from exactbayes.plots.canvas import (
    AXES_WIDTH,
    GREY,
    INK,
    SMALL_FONT,
    TICK_STEPS,
    LegendEntry,
    Page,
    Style,
    text_width,
    tidy_axes,
    tint,
)
from exactbayes.plots.floats import Floats
from exactbayes.plots.panels import DrawnRegion, Panel
from exactbayes.plots.plotted import PlottedProblem
from exactbayes.reports.regions import TIE

_STRIP = 0.075  # the strip's height, as a share of the axes' height
_TINT = 0.3
_EMPTY_PANEL = 0.45  # the width of a panel that shows only a boundary, relative to the others
_MOST_MARKS = 30
_IN_STRIP: Style = {"size": SMALL_FONT, "color": INK, "va": "center"}
_BREAK: Style = {"marker": [(-1, -2), (1, 2)], "markersize": 9, "linestyle": "", "color": INK}
_BOUNDARY: Style = {"color": GREY, "lw": 0.7, "clip_on": False, "zorder": 1.5, "gid": "boundary"}
_BOUNDARY_LABEL: Style = {"annotation_clip": False, "ha": "center", "va": "bottom", "size": SMALL_FONT, "color": INK}
_LEADER_LINE: Style = {
    "arrowstyle": "-",
    "color": GREY,
    "lw": 0.7,
    "shrinkA": 0,
    "shrinkB": 0,
    "relpos": (0.5, 0),
    "patchA": None,
}


def add_axes_row(page: Page, plotted: PlottedProblem, panels: Sequence[Panel], *, of_densities: bool) -> list[Axes]:
    """Add the axes of each panel, with their ticks, strip and boundaries, and return them from left to right."""
    shares = [1 if panel.has_mass or not of_densities else _EMPTY_PANEL for panel in panels]
    row = list(page.subplots(1, len(panels), sharey=True, squeeze=False, width_ratios=shares)[0])
    for axes, panel, share in zip(row, panels, shares, strict=True):
        width = (AXES_WIDTH - 12 * len(panels)) * share / sum(shares)
        tidy_axes(axes).set_xlim(panel.limits)
        if panel.names:
            _set_named_ticks(axes, panel, width)
        elif share == _EMPTY_PANEL:
            axes.set_xticks([])
        else:
            _set_numbered_ticks(axes, panel, plotted.letter, width)
        _draw_strip(axes, plotted, panel, width)
        _draw_boundaries(axes, panel, width)
        _draw_breaks(axes, on_left=axes is not row[0], on_right=axes is not row[-1])
    _keep_one_label(row, f"${plotted.letter}$")
    left_of_strip = -0.008 * sum(shares) / shares[0]
    row[0].text(left_of_strip, 1 + _STRIP / 2, "decide", _IN_STRIP, ha="right", transform=row[0].transAxes)
    return row


def _draw_breaks(axes: Axes, *, on_left: bool, on_right: bool) -> None:
    """Draw a slash at each end where the line is broken. Only the first axes keep their vertical axis."""
    ends = []
    if on_left:
        axes.spines["left"].set_visible(False)
        axes.tick_params(axis="y", which="both", left=False)
        ends.append(0)
    if on_right:
        ends.append(1)
    if ends:
        axes.plot(ends, [0] * len(ends), transform=axes.transAxes, clip_on=False, in_layout=False, **_BREAK)


def _keep_one_label(row: Sequence[Axes], label: str) -> None:
    """Avoid repeating the horizontal label: if all the labelled axes have this one, keep it only on the middle axes."""
    labelled = [axes for axes in row if axes.get_xlabel()]
    if len(row) > 1 and all(axes.get_xlabel() == label for axes in labelled):
        for index, axes in enumerate(labelled):
            axes.set_xlabel(label if index == len(labelled) // 2 else "")


def grey_region_entries(plotted: PlottedProblem, row: Sequence[Axes]) -> list[LegendEntry]:
    """A legend entry for the grey regions, whose actions name no class, as rejecting does.

    There is none if one of those regions had room for its name in the strip.
    """
    further = plotted.problem.actions[plotted.class_count :]
    if not further or any(text.get_text() in further for axes in row for text in axes.texts):
        return []
    return [(Patch(facecolor=tint(GREY, _TINT)), " or ".join(further))]


def drop_tick_beside_strip(axes: Axes) -> None:
    """Drop a tick of the vertical axis whose label would touch the word "decide". The limits must be set first."""
    limits, to_share = axes.get_ylim(), (axes.transScale + axes.transLimits).transform
    ticks = zip(axes.get_yticks(), (label.get_text() for label in axes.get_yticklabels()), strict=True)
    kept = {tick: label for tick, label in ticks if -1e-9 <= to_share((0, tick))[1] < 0.98}
    axes.set_yticks(list(kept), list(kept.values()))
    axes.set_ylim(limits)


def _set_named_ticks(axes: Axes, panel: Panel, width: float) -> None:
    """Put the names of a table's outcomes on the axis: upright if they are crowded, and only as many as fit."""
    is_crowded = max(map(text_width, panel.names)) + 4 > width / len(panel.names)
    step = 1 + int(len(panel.names) * 1.2 * SMALL_FONT / width)
    axes.set_xticks(panel.positions[::step], panel.names[::step], rotation=90 if is_crowded else 0)


def _set_numbered_ticks(axes: Axes, panel: Panel, letter: str, width: float) -> None:
    """Put as many numbers on the axis as fit, and label it."""
    is_whole = panel.is_count and not panel.scale.power
    step = np.ptp(panel.limits) / (7 if width > 150 else 3)
    decimals = 0 if is_whole else max(0, -math.floor(math.log10(step)))
    tick_width = 8 + max(text_width(f"{end:.{decimals}f}") for end in panel.limits)
    if panel.is_discrete and len(panel.positions) * tick_width < width:
        bins = len(panel.positions)
    else:
        bins = min(9, int(width // tick_width))
    axes.xaxis.set_major_locator(MaxNLocator(max(bins, 2), integer=is_whole, steps=TICK_STEPS, min_n_ticks=1))
    axes.ticklabel_format(axis="x", useOffset=False, style="plain")
    axes.set_xlabel(f"${panel.scale.label(letter)}$", size=_label_size(width))


def _label_size(width: float) -> int | None:
    """The font size of a narrow axis's label, or None for matplotlib's own."""
    if width < 100:
        return SMALL_FONT - 1
    return SMALL_FONT if width < 150 else None


def _draw_strip(axes: Axes, plotted: PlottedProblem, panel: Panel, width: float) -> None:
    """Draw each region's part of the strip, in the mean colour of its actions, with its label."""
    over_axes = axes.get_xaxis_transform()
    low, high = panel.limits
    for region in panel.regions:
        if not region.actions:
            continue
        shade = np.mean([tint(plotted.colour(action), _TINT) for action in region.actions], axis=0)
        length = region.high - region.low
        cell = Rectangle((region.low, 1), length, _STRIP, fc=shade, lw=0, transform=over_axes, clip_on=False)
        axes.add_artist(cell).set_gid("region")
        label = _first_that_fits(_region_labels(plotted, region), width * length / (high - low))
        if label:
            axes.text(region.low + length / 2, 1 + _STRIP / 2, label, _IN_STRIP, ha="center", transform=over_axes)


def _region_labels(plotted: PlottedProblem, region: DrawnRegion) -> list[str]:
    """Labels for a region's decision, from the longest to the shortest."""
    if region.chances:
        return ["at random", "?"]
    labels = [" or ".join(map(plotted.name, region.actions))]
    if max(region.actions) < plotted.class_count:
        labels.append(" or ".join(f"${plotted.symbol(action)}$" for action in region.actions))
        labels.append(TIE if len(region.actions) > 1 else str(plotted.class_indices[region.actions[0]] + 1))
    return labels


def _first_that_fits(labels: Iterable[str], width: float) -> str:
    """The first label that fits in the width, or nothing."""
    return next((label for label in labels if text_width(label) + 2 < width), "")


def _draw_boundaries(axes: Axes, panel: Panel, width: float) -> None:
    """Draw a vertical line at each boundary, unless they are many, with their labels above the strip if these fit."""
    if len(panel.marks) > _MOST_MARKS:
        return
    over_axes = axes.get_xaxis_transform()
    for position, _ in panel.marks:
        axes.plot([position, position], [0, 1 + _STRIP], transform=over_axes, **_BOUNDARY)
    marks = [(position, label) for position, label in panel.marks if label]
    widths = np.array([text_width(label) + 7 for _, label in marks])
    if not marks or (len(marks) > 1 and widths.sum() > width):
        return
    low, high = panel.limits
    wanted = np.array([(position - low) / (high - low) * width for position, _ in marks])
    shifts = _spread_centres(wanted, widths, width) - wanted
    for (position, label), shift in zip(marks, shifts, strict=True):
        anchor = (position, 1 + _STRIP)
        axes.annotate(label, anchor, (shift, 7), over_axes, "offset points", dict(_LEADER_LINE), **_BOUNDARY_LABEL)


def _spread_centres(wanted: Floats, widths: Floats, room: float) -> Floats:
    """Centres for labels of these `widths`, near those `wanted`, at which no two overlap on an axis of width `room`.

    They are the mean of two layouts: one pushes overlapping labels to the right, and the other to the left.
    """
    packed = np.cumsum(widths) - widths / 2
    slack = wanted - packed
    pushed_right = np.maximum.accumulate(slack)
    pushed_left = np.minimum.accumulate(slack[::-1])[::-1]
    spare = room - widths.sum()
    shifts = np.clip((pushed_right + pushed_left) / 2, min(-8, spare / 2), max(spare + 8, spare / 2))
    return np.asarray(packed + shifts)
