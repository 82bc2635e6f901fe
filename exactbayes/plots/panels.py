"""A *panel*: one unbroken part of the horizontal axis, with the heights, regions and boundaries in it as floats."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from exactbayes.decisions.rules import Region
from exactbayes.plots.axis_scale import AxisScale
from exactbayes.plots.canvas import Style, line_style, marker_style
from exactbayes.plots.floats import Floats, IntArray, midpoint_float
from exactbayes.symbolic.enclosure import ball_at

_MOST_DOTS = 60


@dataclass(frozen=True)
class DrawnRegion:
    """A region of a rule as it is drawn: the positions from `low` to `high`, and the `actions` that tie for best there.

    The first action is taken, unless the rule is randomised there: `chances` then has the probability of each action.
    """

    low: float
    high: float
    actions: tuple[int, ...]
    chances: tuple[float, ...] = ()

    @classmethod
    def of(cls, low: float, high: float, region: Region) -> "DrawnRegion":
        """A rule's region, drawn between these positions."""
        chances = tuple(midpoint_float(ball_at(chance, 64)) for chance in region.chances or ())
        return cls(low, high, region.actions, chances)


@dataclass(frozen=True)
class Panel:
    """What a figure of one feature draws on one part of its axis.

    `scale` turns values of the feature into positions on the axis, and `limits` are the positions of the panel's ends.
    At each of the `positions`, ln p(x | ω_i) = top + relative[i]. `top` is the largest of the classes' log-likelihoods,
    and is kept apart so that ratios stay accurate where all the likelihoods are tiny.
    """

    scale: AxisScale
    limits: tuple[float, float]
    positions: Floats
    top: Floats
    relative: Floats
    regions: Sequence[DrawnRegion]
    marks: Sequence[tuple[float, str]] = ()  # the position of each boundary, with its proved decimal
    is_count: bool = False  # the axis shows whole numbers
    is_discrete: bool = False  # each outcome has a position of its own
    has_mass: bool = True  # whether much of some class lies here; if not, the panel only shows a boundary
    names: Sequence[str] = ()  # of the outcomes of a table

    def evenly_spaced(self, count: int) -> IntArray:
        """The indices of so many positions that are about evenly spaced."""
        return np.searchsorted(self.positions, np.linspace(self.positions[0], self.positions[-1], count))

    def probability_of(self, is_wanted: Callable[[int], bool]) -> Floats:
        """At each position, the probability that the rule takes an action that `is_wanted`."""
        probabilities = np.zeros(len(self.positions))
        for region in self.regions:
            taken = zip(region.actions, region.chances or (1.0,), strict=False)
            inside = (region.low <= self.positions) & (self.positions < region.high)
            probabilities[inside] = sum(chance for action, chance in taken if is_wanted(action))
        return probabilities

    def curve_style(self, index: int) -> Style:
        """The look of a curve. A few outcomes are dots; those of a table have no order, so no line joins them."""
        if self.names:
            return line_style(index) | marker_style(index) | {"linestyle": "", "markersize": 6}
        if self.is_discrete and len(self.positions) <= _MOST_DOTS:
            return line_style(index) | marker_style(index) | {"linewidth": 0.9}
        return line_style(index)
