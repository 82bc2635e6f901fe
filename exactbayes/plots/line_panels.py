"""The panels of one feature that is a real number or a count: one for each window of the line.

A *window* is an interval that the figure shows, and its *panel* holds the log-likelihoods, regions and boundaries in it
as floats. A *point* is an exact value of the feature, and its *position* is the float at which it is drawn. With
`on_cuts`, a boundary between counts is drawn halfway between two outcomes, and not where the curves cross.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from flint import fmpq
from sympy import Expr, S

from exactbayes import limits
from exactbayes.decisions.boundary_points import boundary_points
from exactbayes.decisions.rules import Interval, Region, Rule
from exactbayes.decisions.spaces.ordered import OrderedSpace
from exactbayes.errors import CannotTell
from exactbayes.plots.axis_scale import AxisScale, decade
from exactbayes.plots.canvas import equals_decimal, proved_decimal
from exactbayes.plots.central_ranges import CentralRange, central_ranges
from exactbayes.plots.curves import DensityCurve, bits_for_heights, heights_at, split_logs
from exactbayes.plots.floats import exact_point
from exactbayes.plots.panels import DrawnRegion, Panel
from exactbayes.plots.plotted import PlottedProblem
from exactbayes.plots.windows import Window, windows_for
from exactbayes.symbolic.value import Value

_POINTS = 600  # evenly spaced, over all windows
_FEWEST_DIGITS, _MOST_DIGITS = 4, 40  # of a boundary's label


def line_panels(plotted: PlottedProblem, *, of_densities: bool) -> list[Panel]:
    """The panels that show every boundary and, if they are `of_densities`, every mode."""
    assert isinstance(plotted.problem.space, OrderedSpace)
    likelihoods, rule = plotted.problem.space.likelihoods, plotted.rule()
    bits = bits_for_heights(likelihoods)
    curves = [DensityCurve(likelihood, bits) for likelihood in likelihoods]
    ranges = central_ranges(likelihoods)
    changes = [(left, right) for left, right in pairwise(rule.regions) if left.actions != right.actions]
    marks = [_boundary_between(plotted, Rule(neighbours, rule.action_count), bits) for neighbours in changes]
    windows = windows_for(curves, ranges, [mark.point for mark in marks], every_mode=of_densities)
    line = _Line(plotted.letter, rule, curves, ranges, marks, of_densities)
    return [line.panel(window, _POINTS // len(windows)) for window in windows]


@dataclass(frozen=True)
class _Boundary:
    """A change of decision at `point`, a fraction at or very near the exact boundary `value`.

    `cut` is halfway between the two regions: for counts, between the outcomes on its two sides. `value` is None, and
    `point` is the cut, if the boundary cannot be proved, or if the user's rule or a test divides counts.
    """

    point: fmpq
    cut: fmpq
    value: Expr | None


def _interval(region: Region) -> Interval:
    """The outcomes of a region on the line."""
    assert isinstance(region.outcomes, Interval)
    return region.outcomes


def _boundary_between(plotted: PlottedProblem, neighbours: Rule, bits: int) -> _Boundary:
    """The boundary between two adjacent regions, which are passed as the rule `neighbours` that has only those two."""
    problem = plotted.problem
    is_count = problem.space.has_whole_outcomes
    left, right = map(_interval, neighbours.regions)
    last = left.high - 1 if is_count else left.high
    cut = exact_point((last + right.low) / 2, bits)
    if is_count and (problem.rule or plotted.test):
        return _Boundary(cut, cut, None)
    try:
        value = boundary_points(problem, plotted.gains, neighbours)[0]
    except CannotTell:
        return _Boundary(cut, cut, None)
    return _Boundary(exact_point(value, bits), cut, value)


@dataclass(frozen=True)
class _Line:
    """All that is known of the whole line, from which the panel of each window is cut.

    `letter` names the feature, `curves` are the classes' densities, and `ranges` are the intervals that hold nearly all
    of each component's mass. `of_densities` is false for a figure of posteriors or ratios.
    """

    letter: str
    rule: Rule
    curves: Sequence[DensityCurve]
    ranges: Sequence[CentralRange]
    boundaries: Sequence[_Boundary]
    of_densities: bool

    @property
    def is_count(self) -> bool:
        """Whether the feature is a count."""
        return self.curves[0].is_count

    def panel(self, window: Window, point_count: int) -> Panel:
        """The window's panel, sampled at each count if they are few, or else at about `point_count` points."""
        low, high = window
        scale = AxisScale.over(low, high)
        is_discrete = self.is_count and high - low <= limits.PLOTTED_OUTCOMES
        if is_discrete:
            points = [fmpq(outcome) for outcome in range(int(low.ceil()), int(high.floor()) + 1)]
        else:
            points = self._sample_points(window, point_count)
        has_mass = any(central.low < high and low < central.high for central in self.ranges)
        on_cuts = is_discrete and has_mass and self.of_densities  # a line must not run through a bar
        top, relative = split_logs(heights_at(self.curves, points), self.curves[0].bits)
        return Panel(
            scale=scale,
            limits=(scale.position(low), scale.position(high)),
            positions=np.array([scale.position(point) for point in points]),
            top=top,
            relative=relative,
            regions=self._regions(scale, window, on_cuts),
            marks=self._marks(scale, window, on_cuts),
            is_count=self.is_count,
            is_discrete=is_discrete,
            has_mass=has_mass,
        )

    def _sample_points(self, window: Window, count: int) -> list[fmpq]:
        """The points at which to evaluate the curves in a window.

        They are evenly spaced ones, more across each narrow peak, and one on each side of each possible jump.
        """
        low, high = window
        points = [low + (high - low) * step / count for step in range(count + 1)]
        narrow = [central for central in self.ranges if central.width < (high - low) / 10 or len(self.ranges) < 8]
        for central in narrow:
            points += central.points[:: 1 + len(narrow) // 16]
        return sorted(point for point in set(self._astride_jumps(points)) if low <= point <= high)

    def _jumps(self) -> list[fmpq]:
        """The points at which a curve or its shading may jump: where a density changes formula, and the boundaries."""
        edges = [edge for curve in self.curves for edge in curve.edges]
        return edges + [boundary.cut for boundary in self.boundaries]

    def _astride_jumps(self, points: list[fmpq]) -> list[fmpq]:
        """The points, with more added just beside each jump so that it is drawn upright.

        For counts they are all rounded down to whole numbers. For a real feature, points that lie on a jump are
        dropped.
        """
        jumps = self._jumps()
        if self.is_count:
            beside = [jump + side for jump in jumps for side in (-1, 0, 1)]
            return [fmpq(point.floor()) for point in points + beside]
        nudge = min(central.width for central in self.ranges) / 10**9
        clear = [point for point in points if all(abs(point - jump) > nudge for jump in jumps[:50])]
        return clear + [jump + side * nudge for jump in jumps for side in (-1, 1)]

    def _regions(self, scale: AxisScale, window: Window, on_cuts: bool) -> list[DrawnRegion]:
        """The parts of the regions in the window. They meet at a boundary's `cut` if `on_cuts`, else its `point`."""
        low, high = window
        moved = {} if on_cuts else {boundary.cut: boundary.point for boundary in self.boundaries}

        def position(end: Expr) -> float:
            """Where a region's end is drawn, kept inside the window."""
            if end is S.NegativeInfinity:
                return scale.position(low)
            if end is S.Infinity:
                return scale.position(high)
            point = exact_point(end, self.curves[0].bits)
            if self.is_count:
                point -= fmpq(1, 2)
            return scale.position(min(high, max(low, moved.get(point, point))))

        drawn = []
        for region in self.rule.regions:
            start, stop = position(_interval(region).low), position(_interval(region).high)
            if start < stop:
                drawn.append(DrawnRegion.of(start, stop, region))
        return drawn

    def _marks(self, scale: AxisScale, window: Window, on_cuts: bool) -> list[tuple[float, str]]:
        """The position and the label of each boundary in the window. A cut between counts reads like "3 | 4"."""
        low, high = window
        inside = [boundary for boundary in self.boundaries if low < boundary.point < high]
        gaps = [right.point - left.point for left, right in pairwise(inside) if left.point != right.point]
        resolution = min([(high - low) / 100, *gaps])
        marks = {}
        for boundary in inside:
            cut = boundary.cut
            is_between_short_counts = self.is_count and cut.q == 2 and cut < 10**6
            if is_between_short_counts and (on_cuts or boundary.value is None):
                marks[scale.position(cut)] = f"{cut.floor()} | {cut.ceil()}"
            else:
                marks[scale.position(boundary.point)] = self._decimal_label(boundary, scale, resolution)
        return list(marks.items())

    def _decimal_label(self, boundary: _Boundary, scale: AxisScale, resolution: fmpq) -> str:
        """The boundary's value, with enough digits to show a difference of `resolution`; empty if they are unproved.

        On a shifted or rescaled axis it is written as "x = value".
        """
        if boundary.value is None:
            return ""
        digits = decade(abs(boundary.point)) - decade(resolution) + 1 if boundary.point else 0
        digits = min(max(digits, _FEWEST_DIGITS), _MOST_DIGITS)
        try:
            if scale.origin or scale.power:
                return f"${self.letter} {equals_decimal(Value(boundary.value), digits)}$"
            return f"${proved_decimal(Value(boundary.value), digits)}$"
        except CannotTell:
            return ""
