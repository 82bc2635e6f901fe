"""The axes of one feature: broken between windows, with the regions in a strip and the boundaries above it."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import MaxNLocator

from exactbayes.distributions.base import Kind
from exactbayes.plots.canvas import AXES_WIDTH, GREY, INK, SMALL, Page, text_width, tidy_axes, tint
from exactbayes.plots.panels import Panel, Stretch
from exactbayes.plots.subject import Subject

_STRIP = 0.075  # its height, as a share of the axes'
_TINT = 0.3
_MOST_MARKS = 30
_IN_STRIP = {"size": SMALL, "color": INK, "va": "center"}


def framed(page: Page, subject: Subject, panels: Sequence[Panel], *, of_densities: bool) -> list[Axes]:
    shares = [1 if panel.has_mass or not of_densities else 0.45 for panel in panels]
    row = list(page.subplots(1, len(panels), sharey=True, squeeze=False, width_ratios=shares)[0])
    for axes, panel, share in zip(row, panels, shares, strict=True):
        width = (AXES_WIDTH - 12 * len(panels)) * share / sum(shares)
        tidy_axes(axes).set_xlim(panel.limits)
        _ticks(axes, subject, panel, width, is_blank=share < 1)
        _strip(axes, subject, panel, width)
        _marks(axes, panel, width)
        if axes is not row[0]:
            axes.spines["left"].set_visible(False)
            axes.tick_params(axis="y", which="both", left=False)
        if ends := [0] * (axes is not row[0]) + [1] * (axes is not row[-1]):
            slash = {"marker": [(-1, -2), (1, 2)], "markersize": 9, "linestyle": "", "color": INK}
            axes.plot(ends, [0] * len(ends), transform=axes.transAxes, clip_on=False, in_layout=False, **slash)
    if len(row) > 1 and {axes.get_xlabel() for axes in row} <= {
        "",
        variable := f"${subject.variable}$",
    }:  # once is enough
        labelled = [axes for axes in row if axes.get_xlabel()]
        for axes in labelled:
            axes.set_xlabel(variable * (axes is labelled[len(labelled) // 2]))
    row[0].text(
        -0.008 * sum(shares) / shares[0], 1 + _STRIP / 2, "decide", _IN_STRIP, ha="right", transform=row[0].transAxes
    )
    return row


def unnamed_actions(subject: Subject, row: Sequence[Axes]) -> list[tuple[Artist, str]]:
    """An entry of the legend for the grey regions, if none of them had room for its name."""
    further = subject.problem.actions[len(subject.places) :]
    if not further or any(text.get_text() in further for axes in row for text in axes.texts):
        return []
    return [(Patch(facecolor=tint(GREY, _TINT)), " or ".join(further))]


def clear_of_strip(axes: Axes) -> None:
    """Drop a tick whose label would touch the word beside the strip. The limits must be set."""
    limits, to_share = axes.get_ylim(), (axes.transScale + axes.transLimits).transform
    ticks = zip(axes.get_yticks(), (label.get_text() for label in axes.get_yticklabels()), strict=True)
    kept = {tick: label for tick, label in ticks if -1e-9 <= to_share((0, tick))[1] < 0.98}
    axes.set_yticks(list(kept), list(kept.values()))
    axes.set_ylim(limits)


def _ticks(axes: Axes, subject: Subject, panel: Panel, width: float, is_blank: bool) -> None:
    if panel.names:
        is_crowded = max(map(text_width, panel.names)) + 4 > width / len(panel.names)
        step = 1 + int(len(panel.names) * 1.2 * SMALL / width)
        axes.set_xticks(panel.positions[::step], panel.names[::step], rotation=90 * is_crowded)
    elif is_blank:
        axes.set_xticks([])
    else:
        is_whole = subject.problem.kind is Kind.COUNTS and not panel.ruler.power
        places = max(0, -math.floor(math.log10(np.ptp(panel.limits) / (7 if width > 150 else 3))))
        room = 8 + max(text_width(f"{end:.{0 if is_whole else places}f}") for end in panel.limits)  # of a tick
        is_each = panel.is_discrete and len(panel.positions) * room < width
        bins = len(panel.positions) if is_each else min(9, int(width // room))
        axes.xaxis.set_major_locator(MaxNLocator(max(bins, 2), integer=is_whole, steps=[1, 2, 5, 10], min_n_ticks=1))
        axes.ticklabel_format(axis="x", useOffset=False, style="plain")
        axes.set_xlabel(f"${panel.ruler.label(subject.variable)}$", size=SMALL - (width < 100) if width < 150 else None)


def _strip(axes: Axes, subject: Subject, panel: Panel, width: float) -> None:
    over_axes = axes.get_xaxis_transform()
    for stretch in panel.stretches:
        if stretch.actions:
            shade = np.mean([tint(subject.colour(action), _TINT) for action in stretch.actions], axis=0)
            length = stretch.high - stretch.low
            cell = Rectangle((stretch.low, 1), length, _STRIP, fc=shade, lw=0, transform=over_axes, clip_on=False)
            axes.add_artist(cell).set_gid("region")
            if label := _label(subject, stretch, width * length / (panel.limits[1] - panel.limits[0])):
                axes.text(stretch.low + length / 2, 1 + _STRIP / 2, label, _IN_STRIP, ha="center", transform=over_axes)


def _label(subject: Subject, stretch: Stretch, room: float) -> str:
    """The longest that fits."""
    if stretch.chances:
        return next((label for label in ("at random", "?") if text_width(label) + 2 < room), "")
    labels = [" or ".join(map(subject.name, stretch.actions))]
    if max(stretch.actions) < len(subject.places):
        labels.append(" or ".join(f"${subject.symbol(action)}$" for action in stretch.actions))
        labels.append("tie" if len(stretch.actions) > 1 else str(subject.places[stretch.actions[0]] + 1))
    return next((label for label in labels if text_width(label) + 2 < room), "")


def _marks(axes: Axes, panel: Panel, width: float) -> None:
    if not 0 < len(panel.marks) <= _MOST_MARKS:
        return
    (low, high), over_axes = panel.limits, axes.get_xaxis_transform()
    for position, _ in panel.marks:
        line = {"color": GREY, "lw": 0.7, "transform": over_axes, "clip_on": False, "zorder": 1.5, "gid": "boundary"}
        axes.plot([position] * 2, [0, 1 + _STRIP], **line)  # type: ignore[arg-type]
    marks = [(position, label) for position, label in panel.marks if label]
    widths = np.array([text_width(label) + 7 for _, label in marks])
    if not marks or (len(marks) > 1 and widths.sum() > width):
        return
    wanted = np.array([(position - low) / (high - low) * width for position, _ in marks])
    for (position, label), shift in zip(marks, _spread(wanted, widths, width) - wanted, strict=True):
        leader = {"arrowstyle": "-", "color": GREY, "lw": 0.7, "shrinkA": 0, "shrinkB": 0, "relpos": (0.5, 0)}
        axes.annotate(
            label,
            (position, 1 + _STRIP),
            (shift, 7),
            over_axes,
            "offset points",
            {**leader, "patchA": None},
            annotation_clip=False,
            ha="center",
            va="bottom",
            size=SMALL,
            color=INK,
        )


def _spread(wanted: np.ndarray, widths: np.ndarray, room: float) -> np.ndarray:
    """Centres near those wanted, at which no two labels overlap: the mean of pushing right and of pushing left."""
    packed = np.cumsum(widths) - widths / 2
    slack = wanted - packed
    centres = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    spare = room - widths.sum()
    return np.asarray(packed + np.clip(centres, min(-8, spare / 2), max(spare + 8, spare / 2)))
