"""A request: a problem with the points of a sweep, one for each row of output, and what is asked at each.

A *sweep* gives parameters or options several values, as n=1..100 does. An `Axis` is the values of one of them, and a
*point* is one combination of values. A `Statement` is a problem as the user stated it, before a point's values are put
in. The options are `at` (the observation), `alpha` (the false-alarm rate), `target` (the error to reach) and `between`
(two classes to compare).
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sympy import Symbol

from exactbayes import limits
from exactbayes.caching import cached_property
from exactbayes.catalogue import Question
from exactbayes.decisions.answer import Answer
from exactbayes.decisions.outcomes import unpacked
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.statement import Statement
from exactbayes.errors import ExactBayesError, LimitError
from exactbayes.parsing.containers import by_name, in_order, is_container
from exactbayes.questions.asking import ask
from exactbayes.questions.settings import check_no_values, check_options
from exactbayes.questions.sweeps import Axis, grid, grid_size, is_range, read_axis
from exactbayes.questions.value_names import names_in_option
from exactbayes.reports.observations import Observation

_OPTION_COLUMNS = {"at": "x", "alpha": "alpha", "target": "target"}  # the heading of each option's column


@dataclass(frozen=True)
class Point:
    """One row's values of the parameters, and of the options `at`, `alpha`, `target` and `between` as given."""

    parameters: Mapping[str, Any]
    options: Mapping[str, Any]
    # Whether `at` comes from listing all outcomes rather than from the user. If it cannot occur, the row is left out.
    is_optional: bool = False

    def at(self, observation: Observation) -> "Point":
        """A copy of the point whose option `at` is this parsed observation, in place of what the user typed."""
        return replace(self, options={**self.options, "at": observation})

    def coordinates(self, statement: Statement) -> dict[str, Observation]:
        """The parameters and options that tell this row from the others, by the names of their columns."""
        coordinates: dict[str, Observation] = {symbol.name: value for symbol, value in statement.parameters.items()}
        for name, value in self.parameters.items():
            coordinates[statement.symbol(name).name] = value
        for option, column in _OPTION_COLUMNS.items():
            if self.options.get(option) not in (None, ()):
                coordinates[f"--{option}" if column in coordinates else column] = self.options[option]
        return coordinates


@dataclass(frozen=True)
class Request:
    """A problem as stated, and the values that its parameters and the options take. A subclass says what is asked."""

    statement: Statement
    parameters: Mapping[str, Axis]
    options: Mapping[str, Axis]

    @cached_property
    def size(self) -> int:
        """The number of combinations of values, before any of them is expanded into a row for each outcome."""
        return grid_size([*self.parameters.values(), *self.options.values()])

    @property
    def row_count(self) -> int | None:
        """The number of points that `points` gives, if that is known in advance."""
        return self.size

    def points(self) -> Iterator[Point]:
        """The point of each row, in order."""
        for parameters in grid(self.parameters):
            for options in grid(self.options):
                yield Point(parameters, options)

    def problem(self, point: Point) -> Problem:
        """The problem with the point's values for its parameters."""
        return Problem.of(self.statement.with_parameters(point.parameters))

    def answer(self, point: Point, problem: Problem) -> Answer:
        """The answer at a point. The caller passes its problem, which rows that differ only in options can share."""
        raise NotImplementedError


@dataclass(frozen=True)
class QuestionRequest(Request):
    """One question of the catalogue. If it takes an observation and none is given, each outcome gets a row."""

    question: Question

    @property
    def row_count(self) -> int | None:
        """The number of points that `points` gives, if that is known in advance."""
        return None if self._lists_outcomes else self.size

    def points(self) -> Iterator[Point]:
        """The point of each row, in order."""
        for point in super().points():
            outcomes = self._outcomes(point) if self._lists_outcomes else None
            if outcomes is None:
                yield point
            else:
                for outcome in outcomes:
                    yield Point(point.parameters, {**point.options, "at": outcome}, is_optional=True)

    def answer(self, point: Point, problem: Problem) -> Answer:
        """The answer at a point, whose problem the caller passes."""
        return ask(self.question, problem, **point.options)

    @property
    def _lists_outcomes(self) -> bool:
        """Whether the question takes an observation and none is given."""
        return "at" in self.question.options and "at" not in self.options

    def _outcomes(self, point: Point) -> Sequence[Observation] | None:
        """The outcomes of the point's problem, if it has finitely many to observe."""
        try:
            space = self.problem(point).space
        except ExactBayesError:  # it is reported when the point is answered
            return None
        outcomes = space.outcomes() if space.takes_observation else None
        if outcomes is not None and len(outcomes) > limits.ROWS:
            raise LimitError(f"there are more than {limits.ROWS:,} outcomes, the limit on rows; choose some with --at")
        return outcomes


def question_request(
    statement: Statement, question: Question, sweep: Mapping[str, object] | None, options: Mapping[str, object]
) -> QuestionRequest:
    """The request for a question. A value given to the parameter that it solves for (n in `sample-size`) is ignored."""
    request = read_request(statement, sweep, options, ignored=question.finds)
    return QuestionRequest(request.statement, request.parameters, request.options, question)


def read_request(
    statement: Statement,
    sweep: Mapping[str, object] | None,
    options: Mapping[str, object],
    also_used: Iterable[Symbol] = (),
    *,
    ignored: str | None = None,
) -> Request:
    """The request for all combinations of the parameters' values in `sweep` and the options'. Each may be a range.

    `also_used` are symbols outside the problem that `sweep` may set too, such as those of a claim. The `ignored`
    parameter loses any value that it has.
    """
    sweep = by_name(sweep, "the sweep")
    given = {name: value for name, value in plain_options(options).items() if value is not None}
    statement.check_not_called(list(sweep.values()), sweep)
    axes = {name: read_axis(value) for name, value in sweep.items()}
    _check_names(statement, axes, given, also_used)
    if ignored is not None:
        statement = statement.without_parameter(ignored)
        axes.pop(ignored, None)
    option_axes = {name: read_axis(value) if is_range(value) else Axis(([value],)) for name, value in given.items()}
    grid_size([*axes.values(), *option_axes.values()])  # it refuses too many rows
    return Request(statement, axes, option_axes)


def _check_names(
    statement: Statement, axes: Mapping[str, Axis], options: Mapping[str, object], also_used: Iterable[Symbol]
) -> None:
    """Refuse a parameter that nothing uses, and a parameter or option given in terms of a result such as `error`."""
    used = [*also_used, *names_in_option(list(options.values()))]
    for axis in axes.values():
        used += axis.symbols
    statement.check_used(axes, used)
    check_no_values({statement.symbol(name).name: axis.symbols for name, axis in axes.items()}, statement)
    check_options(options, statement)


def plain_options(options: Mapping[str, object]) -> dict[str, Any]:
    """The options with a tuple for each container, since an option is read more than once."""
    return {
        name: tuple(in_order(given, name)) if name != "at" and is_container(given) else unpacked(given)
        for name, given in options.items()
    }
