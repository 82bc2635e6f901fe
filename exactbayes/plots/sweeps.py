"""The figure of a *sweep*: quantities such as the error, worked out over ranges of some parameters.

Each quantity is a *column*, as in a table of results. A *point* is one choice of values for all the parameters.
"""

import math
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import mpmath
import numpy as np
from sympy import Expr

from exactbayes.decisions.problem import Problem
from exactbayes.errors import ExactBayesError, InputError
from exactbayes.parsing.numbers import as_parameter
from exactbayes.plots.canvas import Page, literal_label
from exactbayes.plots.sweep_lines import draw_lines, parameter_label
from exactbayes.questions.requests import Point
from exactbayes.questions.tables import TableRequest, table_request
from exactbayes.reports.findings import Entry
from exactbayes.reports.observations import observation_text
from exactbayes.symbolic.printing.names import symbol_latex

_OPTION_SYMBOLS = {"at": "x"}
_MOST_FIXED = 6  # parameters that the caption names
_CALLER_OF_PLOT = 4  # frames up from the warning


@dataclass(frozen=True)
class SweptValues:
    """The columns at one point: each one's value, and its decimal logarithm, which is nan unless it is positive."""

    values: Sequence[tuple[float, float]] = ()
    failure: ExactBayesError | None = None  # then the values are nan
    where: str = ""  # the point that failed, in words
    observation: str = ""  # at which the columns were worked out, as text


@dataclass(frozen=True)
class Sweep:
    """A `request` for a table, and the `ranges` of values of the parameters that vary in it.

    Calling it works out the columns at one point, so that worker processes can share out the points.
    """

    request: TableRequest
    ranges: Mapping[str, Sequence[Expr]] = field(repr=False)

    @classmethod
    def of(cls, request: TableRequest) -> "Sweep":
        """The sweep of a request, which must have a range, and only numbers in its ranges."""
        options = [(_OPTION_SYMBOLS.get(name, name), values) for name, values in request.options.items()]
        ranges = {}
        for name, values in [*request.parameters.items(), *options]:
            if len(values) > 1:
                ranges[name] = list(map(as_parameter, values))
        if not ranges:
            raise InputError("a plot of a sweep needs a range; give one as in --set n=1..100")
        for name, numbers in ranges.items():
            for number in numbers:
                if number.free_symbols:
                    raise InputError(f"a plot needs numbers, but one value of {name} is {number}")
        return cls(request, ranges)

    def __call__(self, point: Point) -> SweptValues:
        try:
            answer = self.request.answer(point, self.request.problem(point))
            return SweptValues(list(map(_value_and_log, answer.entries)), observation=observation_text(answer.at))
        except ExactBayesError as error:
            where = ", ".join(f"{name} = {at}" for name, at in point.coordinates(self.request.statement).items())
            return self.gap(error, where)

    def gap(self, failure: ExactBayesError, where: str = "") -> SweptValues:
        """The result for a point whose computation failed: nan in every column, which leaves a gap in the lines."""
        return SweptValues([(math.nan, math.nan)] * len(self.request.columns), failure, where)

    def figure(self, points: Sequence[SweptValues]) -> Page:
        """The figure of all the points, in the request's order. If none has values, the first failure is raised."""
        failures = [point.failure for point in points if point.failure]
        if len(failures) == len(points):
            raise failures[0]
        *_, last_range = self.ranges.values()
        table = np.array([point.values for point in points]).reshape(-1, len(last_range), len(self.request.columns), 2)
        values, logs = table.transpose(3, 2, 0, 1)
        page, entries = draw_lines(list(self.request.columns), self.ranges, values, logs)
        caption = [self._fixed_parameters_sentence(), _observation_sentence(points)]
        if failures:
            caption.append(f"No value at {len(failures)} of the {len(points)} points.")
        page.finish(self.request.statement.title, caption, entries)
        return page

    def _fixed_parameters_sentence(self) -> str:
        """The caption's sentence on the parameters that keep one value; empty if there are none."""
        swept = {symbol_latex(name) for name in self.ranges}
        fixed = []
        for name, value in next(self.request.points()).coordinates(self.request.statement).items():
            if symbol_latex(name) not in swept and isinstance(value, Expr) and not value.free_symbols:
                fixed.append(parameter_label(name, value))
        return f"With {', '.join(fixed[:_MOST_FIXED])}." if fixed else ""


def _observation_sentence(points: Sequence[SweptValues]) -> str:
    """The caption's sentence that names the observation, if it is the same at every point; otherwise empty."""
    observation, *others = {point.observation for point in points if not point.failure}
    if others or not observation:
        return ""
    return f"At the observation {literal_label(observation, 'that was given', 60)}."


def _value_and_log(entry: Entry) -> tuple[float, float]:
    """A column's value, and its decimal logarithm, which a float can hold even where it cannot hold the value."""
    symbols = sorted(symbol.name for symbol in entry.value.expression.free_symbols)
    if symbols:
        raise InputError(
            f"a plot needs numbers, but {entry.name} is a formula; give a value to {', '.join(symbols)} with --set"
        )
    number = entry.value.mpf(15)
    return float(number), float(mpmath.log10(number)) if number > 0 else math.nan


def first_failure(points: Iterable[SweptValues]) -> str | None:
    """The place and the reason of the first failure among the points, in words; None if no point failed."""
    return next((f"at {point.where}: {point.failure}" for point in points if point.failure), None)


def sweep_figure(
    problem: Problem, columns: Iterable[str], ranges: Mapping[str, Any] | None, options: Mapping[str, Any]
) -> Page:
    """The columns, by default the error, against the last range. A point that fails leaves a gap and a warning."""
    sweep = Sweep.of(table_request(problem.statement, list(columns) or ["error"], ranges, options))
    points = list(map(sweep, sweep.request.points()))
    page = sweep.figure(points)
    failure = first_failure(points)
    if failure:
        warnings.warn(f"the plot has gaps; {failure}", stacklevel=_CALLER_OF_PLOT)
    return page
