"""One feature, laid out for drawing: the heights, regions and boundaries in each window, as floats."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, cast

import numpy as np
from flint import fmpq
from sympy import Expr, S

from exactbayes import limits
from exactbayes.decisions.boundary import boundaries
from exactbayes.decisions.observations import observation_text
from exactbayes.decisions.partition import has_few_outcomes
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.rules import Interval, Listed, Outcomes, Region, Rule
from exactbayes.distributions.base import Kind, common_outcomes
from exactbayes.errors import CannotTell, LimitError
from exactbayes.plots.canvas import equals, number, plain
from exactbayes.plots.rulers import AxisScale, decade
from exactbayes.plots.sampling import (
    CentralRange,
    Curve,
    Floats,
    Span,
    as_float,
    bits_for_heights,
    bulks,
    exact_point,
    heights,
    log_of,
    split_logs,
)
from exactbayes.plots.subject import Subject
from exactbayes.plots.windows import windows
from exactbayes.symbolic.build import INFINITIES
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.value import Value

_POINTS = 600  # evenly spaced, over all windows


@dataclass(frozen=True)
class Stretch:
    """Where the `actions` are taken. The first of several is the one that counts, unless each has its chance."""

    low: float
    high: float
    actions: tuple[int, ...]
    chances: tuple[float, ...] = ()

    @classmethod
    def of(cls, low: float, high: float, region: Region) -> "Stretch":
        return cls(low, high, region.actions, tuple(as_float(ball_at(each, 64)) for each in region.chances or ()))


@dataclass(frozen=True)
class Panel:
    """At each of the `positions`, the logarithm of class i's likelihood is top + relative[i].

    `marks` are the boundaries, with their proved decimals. `names` are those of the outcomes of a table.
    """

    ruler: AxisScale
    limits: tuple[float, float]
    positions: Floats
    top: Floats
    relative: Floats
    stretches: Sequence[Stretch]
    marks: Sequence[tuple[float, str]] = ()
    is_discrete: bool = False
    has_mass: bool = True
    names: Sequence[str] = ()

    def evenly(self, count: int) -> np.ndarray:
        """The places of so many positions that are about evenly spaced."""
        return np.searchsorted(self.positions, np.linspace(self.positions[0], self.positions[-1], count))

    def chance_of(self, counts: Callable[[int], bool]) -> Floats:
        """At each position, the probability of an action that `counts` accepts."""
        found = np.zeros(len(self.positions))
        for stretch in self.stretches:
            taken = zip(stretch.actions, stretch.chances or (1.0,), strict=False)
            inside = (stretch.low <= self.positions) & (self.positions < stretch.high)
            found[inside] = sum(chance for action, chance in taken if counts(action))
        return found


def log_column(weights: Sequence[Expr]) -> Floats:
    return np.array([[log_of(ball_at(weight, 128))] for weight in weights])


def panels_of(subject: Subject, *, of_densities: bool) -> list[Panel]:
    problem, rule = subject.problem, subject.rule()
    if problem.kind not in (Kind.COUNTS, Kind.CONTINUOUS) or _is_scattered(problem):
        return [_table(problem, rule)]
    bits = bits_for_heights(problem.likelihoods)
    curves = [Curve(likelihood, bits) for likelihood in problem.likelihoods]
    masses, found = bulks(problem.likelihoods), _boundaries(subject, rule, bits)
    spans = windows(curves, masses, [boundary.point for boundary in found], every_mode=of_densities)
    line = _Line(subject.variable, rule, curves, masses, found, of_densities)
    return [line.panel(span, _POINTS // len(spans)) for span in spans]


@dataclass(frozen=True)
class _Boundary:
    """For counts, `cut` lies halfway between the outcomes on its two sides. `value` is None if it has no digits."""

    point: fmpq
    cut: fmpq
    value: Expr | None


def _boundaries(subject: Subject, rule: Rule, bits: int) -> list[_Boundary]:
    problem = subject.problem
    is_count, found = problem.kind is Kind.COUNTS, []
    for left, right in pairwise(rule.regions):
        if left.actions != right.actions:
            end, start = cast(Interval, left.outcomes).high, cast(Interval, right.outcomes).low
            cut, value = exact_point((end + start - int(is_count)) / 2, bits), None
            if not (is_count and (problem.rule or subject.test)):
                with suppress(CannotTell):
                    value = boundaries(problem, subject.gains, Rule((left, right), rule.action_count))[0]
            found.append(_Boundary(cut if value is None else exact_point(value, bits), cut, value))
    return found


@dataclass(frozen=True)
class _Line:
    variable: str
    rule: Rule
    curves: Sequence[Curve]
    bulks: Sequence[CentralRange]
    boundaries: Sequence[_Boundary]
    of_densities: bool

    def panel(self, span: Span, count: int) -> Panel:
        (low, high), bits = span, self.curves[0].bits
        ruler = AxisScale.over(low, high)
        is_discrete = self.curves[0].is_count and high - low <= limits.PLOTTED_OUTCOMES
        points = self._points(span, count, is_discrete)
        has_mass = any(bulk.low < high and low < bulk.high for bulk in self.bulks)
        on_cuts = is_discrete and has_mass and self.of_densities  # a line must not run through a bar
        return Panel(
            ruler,
            (ruler.position(low), ruler.position(high)),
            np.array([ruler.position(point) for point in points]),
            *split_logs(heights(self.curves, points), bits),
            self._stretches(ruler, span, on_cuts),
            self._marks(ruler, span, on_cuts),
            is_discrete,
            has_mass,
        )

    def _points(self, span: Span, count: int, is_discrete: bool) -> list[fmpq]:
        """Evenly spaced ones, those that shape a narrow peak, and a pair astride each edge and each boundary."""
        low, high = span
        if is_discrete:
            return [fmpq(outcome) for outcome in range(int(low.ceil()), int(high.floor()) + 1)]
        points = [low + (high - low) * step / count for step in range(count + 1)]
        narrow = [bulk for bulk in self.bulks if bulk.high - bulk.low < (high - low) / 10 or len(self.bulks) < 8]
        points += [point for bulk in narrow for point in bulk.points[:: 1 + len(narrow) // 16]]
        edges = [*(edge for curve in self.curves for edge in curve.edges), *(each.cut for each in self.boundaries)]
        if self.curves[0].is_count:
            points = [
                fmpq(point.floor()) for point in (*points, *(edge + side for edge in edges for side in (-1, 0, 1)))
            ]
        else:
            nudge = min(bulk.high - bulk.low for bulk in self.bulks) / 10**9
            points = [point for point in points if all(abs(point - edge) > nudge for edge in edges[:50])]
            points += [edge + side * nudge for edge in edges for side in (-1, 1)]
        return sorted(point for point in set(points) if low <= point <= high)

    def _stretches(self, ruler: AxisScale, span: Span, on_cuts: bool) -> list[Stretch]:
        moved = {} if on_cuts else {each.cut: each.point for each in self.boundaries}

        def position(end: Expr) -> float:
            if end in INFINITIES:
                return ruler.position(span[end is S.Infinity])
            point = exact_point(end, self.curves[0].bits) - fmpq(int(self.curves[0].is_count), 2)
            return ruler.position(min(span[1], max(span[0], moved.get(point, point))))

        intervals = ((cast(Interval, region.outcomes), region) for region in self.rule.regions)
        stretches = (Stretch.of(position(part.low), position(part.high), region) for part, region in intervals)
        return [stretch for stretch in stretches if stretch.low < stretch.high]

    def _marks(self, ruler: AxisScale, span: Span, on_cuts: bool) -> list[tuple[float, str]]:
        inside = [each for each in self.boundaries if span[0] < each.point < span[1]]
        gaps = [right.point - left.point for left, right in pairwise(inside) if left.point != right.point]
        finest = min([(span[1] - span[0]) / 100, *gaps])
        marks = {}
        for each in inside:
            if (on_cuts or each.value is None) and self.curves[0].is_count and each.cut.q == 2 and each.cut < 10**6:
                marks[ruler.position(each.cut)] = f"{each.cut.floor()} | {each.cut.ceil()}"
                continue
            marks[position := ruler.position(each.point)] = ""
            if each.value is not None:
                with suppress(CannotTell):
                    digits = decade(abs(each.point)) - decade(finest) + 1 if each.point else 0
                    value, digits = Value(each.value), min(max(digits, 4), 40)
                    is_plain = not (ruler.origin or ruler.power)
                    marks[position] = (
                        f"${number(value, digits)}$" if is_plain else f"${self.variable} {equals(value, digits)}$"
                    )
        return list(marks.items())


def _is_scattered(problem: Problem) -> bool:
    """Whether the outcomes are a few whole numbers that lie far apart."""
    outcomes = common_outcomes(problem.likelihoods) if has_few_outcomes(problem, 40) else None
    return outcomes is not None and int(outcomes[-1] - outcomes[0]) > max(30, 4 * len(outcomes))


def _members(part: Outcomes) -> Sequence[Any]:
    return part.members if isinstance(part, Listed) else range(cast(Interval, part).low, cast(Interval, part).high)


def _outcome_name(outcome: Any) -> str:
    return f"({', '.join(map(observation_text, outcome))})" if isinstance(outcome, tuple) else observation_text(outcome)


def _table(problem: Problem, rule: Rule) -> Panel:
    outcomes: Sequence[Any] = common_outcomes(problem.likelihoods) or ()
    if len(outcomes) > limits.PLOTTED_OUTCOMES:
        raise LimitError(
            f"a table of more than {limits.PLOTTED_OUTCOMES} outcomes is too long to plot; `posterior` lists it"
        )
    regions = {member: region for region in rule.regions for member in _members(region.outcomes)}
    stretches: list[Stretch] = []
    for place, outcome in enumerate(outcomes):
        region = regions[outcome]
        start = stretches.pop().low if stretches and stretches[-1].actions == region.actions else place - 0.5
        stretches.append(Stretch.of(start, place + 0.5, region))
    rows = [[ball_at(each.likelihood(outcome), 128) for each in problem.likelihoods] for outcome in outcomes]
    names = [plain(_outcome_name(outcome), f"no. {place}", 20) for place, outcome in enumerate(outcomes, 1)]
    return Panel(
        AxisScale(fmpq(0), 0),
        (-0.5, len(outcomes) - 0.5),
        np.arange(len(outcomes), dtype=float),
        *split_logs(rows, 128),
        stretches,
        [(stretch.low, "") for stretch in stretches[1:]],
        is_discrete=True,
        names=["nothing is observed"] if problem.kind is Kind.NOTHING else names,
    )
