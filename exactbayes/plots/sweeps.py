"""Columns of values against the last swept parameter, with a line for each value of the others."""

import math
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import mpmath
import numpy as np
from flint import fmpq
from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from sympy import Expr

from exactbayes.decisions.observations import observation_text
from exactbayes.decisions.problem import Problem
from exactbayes.errors import ExactBayesError, InputError
from exactbayes.parsing.numbers import as_parameter
from exactbayes.plots.canvas import MOST_IN_LEGEND, Page, equals, marker, plain, stroke, tidy_axes
from exactbayes.plots.logarithms import LogAxis
from exactbayes.plots.rulers import AxisScale
from exactbayes.plots.sampling import Floats, exact_point
from exactbayes.questions.requests import Point, Request
from exactbayes.reports.text import observation_of
from exactbayes.symbolic.printing.names import symbol_latex
from exactbayes.symbolic.value import Value

_MOST_DOTS = 30
_OPTION_SYMBOLS = {"at": "x"}


@dataclass(frozen=True)
class Reading:
    """For each column, its value and that value's decimal logarithm, which is nan unless the value is positive."""

    values: Sequence[tuple[float, float]] = ()
    failure: ExactBayesError | None = None
    where: str = ""
    observation: str = ""


@dataclass(frozen=True)
class Sweep:
    """Calling it reads one point, which a worker process can do."""

    request: Request
    ranges: Mapping[str, Sequence[Expr]] = field(repr=False)

    @classmethod
    def of(cls, request: Request) -> "Sweep":
        axes = [*request.parameters.items(), *((_OPTION_SYMBOLS.get(k, k), v) for k, v in request.options.items())]
        ranges = {name: list(map(as_parameter, axis)) for name, axis in axes if len(axis) > 1}
        if not ranges:
            raise InputError("a plot of a sweep needs a range; give one as in --set n=1..100")
        for name, values in ranges.items():
            if symbolic := next((value for value in values if value.free_symbols), None):
                raise InputError(f"a plot needs numbers, but one value of {name} is {symbolic}")
        return cls(request, ranges)

    def __call__(self, point: Point) -> Reading:
        try:
            answer = self.request.answer(point, self.request.problem(point))
            values, at = [_floats(entry.name, entry.value) for entry in answer.entries], observation_of(answer)
            return Reading(values, observation="" if at is None else observation_text(at))
        except ExactBayesError as error:
            where = ", ".join(f"{name} = {at}" for name, at in point.coordinates(self.request.statement).items())
            return self.gap(error, where)

    def gap(self, failure: ExactBayesError, where: str = "") -> Reading:
        return Reading([(math.nan, math.nan)] * len(self.request.columns), failure, where)

    def figure(self, readings: Sequence[Reading]) -> Page:
        """Positive columns share a logarithmic axis, and the others a linear one."""
        if all(reading.failure for reading in readings):
            raise readings[0].failure  # type: ignore[misc]
        *outer, (name, values) = self.ranges.items()
        table = np.array([reading.values for reading in readings]).reshape(
            -1, len(values), len(self.request.columns), 2
        )
        plain_values, logs = table.transpose(3, 2, 0, 1)  # each by column, line and point
        is_positive = (np.isnan(plain_values) == np.isnan(logs)).all(axis=(1, 2)) & np.isfinite(logs).any(axis=(1, 2))
        groups = [
            group for group in (np.flatnonzero(is_positive).tolist(), np.flatnonzero(~is_positive).tolist()) if group
        ]
        page = Page(height=2.2 + 1.6 * len(groups))
        stack = [tidy_axes(axes) for axes in page.subplots(len(groups), sharex=True, squeeze=False)[:, 0]]
        positions, settings = _abscissa(stack[-1], name, values), _settings(outer)
        names = [plain(text, f"column {place}", 40) for place, text in enumerate(self.request.columns, 1)]
        entries: list[tuple[Artist, str]] = []
        for axes, group in zip(stack, groups, strict=True):
            heights = _ordinate(axes, logs[group]) if is_positive[group[0]] else plain_values[group]
            axes.set_ylabel(names[group[0]] if len(group) == 1 else "")
            axes.grid(color="#E8E8E8", linewidth=0.6)
            for column, lines in zip(group, heights, strict=True):
                for place, (setting, line) in enumerate(zip(settings, lines, strict=True)):
                    style = _style(column, place, len(names), len(settings))
                    order = np.argsort(positions)
                    if any(dots := _dotted(line[order])):
                        style |= marker(column if len(names) > 1 else place) | {"markevery": dots}
                    (drawn,) = axes.plot(positions[order], line[order], **style)
                    entries.append((drawn, ", ".join(filter(None, [names[column] * (len(names) > 1), setting]))))
        failed = sum(reading.failure is not None for reading in readings)
        caption = [
            self._fixed(),
            _observed(readings),
            f"No value at {failed} of the {len(readings)} points." * bool(failed),
        ]
        shown = entries[:: 1 + len(entries) // (MOST_IN_LEGEND + 1)] if len(entries) > 1 else []
        page.finish(self.request.statement.title, caption, shown)
        return page

    def _fixed(self) -> str:
        """The parameters that keep one value."""
        given = next(self.request.points()).coordinates(self.request.statement)
        swept = {symbol_latex(name) for name in self.ranges}
        fixed = [
            _setting(name, value)
            for name, value in given.items()
            if symbol_latex(name) not in swept and isinstance(value, Expr) and not value.free_symbols
        ]
        return f"With {', '.join(fixed[:6])}." if fixed else ""


def _observed(readings: Sequence[Reading]) -> str:
    """The observation, if it is the same at every point."""
    observation, *others = {reading.observation for reading in readings if not reading.failure}
    return f"At the observation {plain(observation, 'that was given', 60)}." if observation and not others else ""


def _floats(name: str, value: Value | None) -> tuple[float, float]:
    assert value is not None
    if symbols := sorted(symbol.name for symbol in value.expression.free_symbols):
        raise InputError(
            f"a plot needs numbers, but {name} is a formula; give a value to {', '.join(symbols)} with --set"
        )
    size = value.mpf(15)
    return float(size), float(mpmath.log10(size)) if size > 0 else math.nan


def _setting(name: str, value: Expr) -> str:
    return f"${symbol_latex(name)} {equals(Value(value), 6)}$"


def _settings(ranges: Iterable[tuple[str, Sequence[Expr]]]) -> list[str]:
    """A label for each line, in the order of the grid."""
    each = [[_setting(name, value) for value in values] for name, values in ranges]
    return [", ".join(labels) for labels in product(*each)]


def _style(column: int, line: int, columns: int, lines: int) -> dict[str, Any]:
    """Where there are both, the colour tells the setting and the dashes the column."""
    style = stroke(line if lines > 1 else column)
    if lines > 7:  # too many for distinct colours, so they run in order
        style |= {"color": colormaps["viridis"](0.9 * line / (lines - 1)), "linestyle": "-", "linewidth": 1.1}
    return style | {"linestyle": stroke(column)["linestyle"]} if columns > 1 else style


def _dotted(line: Floats) -> list[bool]:
    """Every point of a short line, and those that gaps leave alone."""
    is_gap = np.r_[True, ~np.isfinite(line), True]
    return list((is_gap[:-2] & is_gap[2:]) | (len(line) <= _MOST_DOTS))


def _abscissa(axes: Axes, name: str, values: Sequence[Expr]) -> Floats:
    """Logarithmic where the values crowd at the low end, as 10, 100, 1000 do."""
    points = [exact_point(value, 256) for value in values]
    low, middle, high = min(points), sorted(points)[(len(points) - 1) // 2], max(points)
    fits_floats = fmpq(10) ** -200 < low and high < fmpq(10) ** 200
    if fits_floats and len(points) > 2 and 50 * low < high and 6 * middle < high:
        axes.set(xscale="log", xlabel=f"${symbol_latex(name)}$")
        return np.array([float(point) for point in points])
    ruler = AxisScale.over(low, high + int(low == high))
    is_whole = all(point.q == 1 for point in points) and not ruler.power
    axes.xaxis.set_major_locator(MaxNLocator(integer=is_whole, steps=[1, 2, 5, 10]))
    axes.set_xlabel(f"${ruler.label(symbol_latex(name))}$")
    positions = np.array([ruler.position(point) for point in points])
    axes.update_datalim([(positions.min(), 0), (positions.max(), 0)], updatey=False)  # a gap at an end shows too
    return positions


def _ordinate(axes: Axes, logs: Floats) -> Floats:
    finite = logs[np.isfinite(logs)]
    axis = LogAxis(finite.min(), finite.max())
    axis.apply(axes)
    return axis.heights(logs)


def first_failure(readings: Iterable[Reading]) -> str | None:
    return next((f"at {each.where}: {each.failure}" for each in readings if each.failure), None)


def swept(
    problem: Problem, columns: Iterable[str], ranges: Mapping[str, Any] | None, options: Mapping[str, Any]
) -> Page:
    sweep = Sweep.of(Request.read(problem.statement, None, list(columns) or ["error"], ranges, options))
    readings = list(map(sweep, sweep.request.points()))
    page = sweep.figure(readings)
    if failure := first_failure(readings):
        warnings.warn(f"the plot has gaps; {failure}", stacklevel=3)
    return page
