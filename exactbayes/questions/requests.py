"""A request: a question, or columns of values, to be answered at each point of a sweep."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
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
from exactbayes.parsing import syntax
from exactbayes.parsing.containers import by_name, in_any_order, in_order, is_container
from exactbayes.questions.asking import ask
from exactbayes.questions.columns import TableColumns
from exactbayes.questions.lookup import Lookup
from exactbayes.questions.settings import check_no_values, check_options
from exactbayes.questions.sweeps import Axis, grid, grid_size, is_range, read_axis
from exactbayes.questions.value_names import names_in, names_in_option
from exactbayes.questions.value_parsing import parse_with_values
from exactbayes.reports.observations import Observation

_OPTION_COLUMNS = {"at": "x", "alpha": "alpha", "target": "target"}  # the heading of each option's column


@dataclass(frozen=True)
class Point:
    """One row's values of the parameters, and of the options `at`, `alpha`, `target` and `between` as given."""

    parameters: Mapping[str, Any]
    options: Mapping[str, Any]
    is_optional: bool = False  # an outcome that nobody asked for by name, left out if it cannot occur

    def at(self, observation: Observation) -> "Point":
        """The same point with its observation as that was read."""
        return replace(self, options={**self.options, "at": observation})

    def coordinates(self, statement: Statement) -> dict[str, Observation]:
        """The parameters and options that tell this row from the others, by the names of their columns."""
        swept = {statement.symbol(name): value for name, value in self.parameters.items()}
        coordinates: dict[str, Observation] = {
            symbol.name: value for symbol, value in {**statement.parameters, **swept}.items()
        }
        for option, column in _OPTION_COLUMNS.items():
            if self.options.get(option) not in (None, ()):
                coordinates[f"--{option}" if column in coordinates else column] = self.options[option]
        return coordinates


@dataclass(frozen=True)
class Request:
    """What is wanted, which either `question` or `columns` says, and the values of the parameters and the options."""

    statement: Statement
    question: Question | None = None
    columns: Mapping[str, syntax.Syntax] = field(default_factory=dict)  # the tree of each, by its text
    parameters: Mapping[str, Axis] = field(default_factory=dict)
    options: Mapping[str, Axis] = field(default_factory=dict)

    @classmethod
    def read(
        cls,
        statement: Statement,
        question: Question | None = None,
        columns: Iterable[str] = (),
        parameters: Mapping[str, object] | None = None,
        options: Mapping[str, object] | None = None,
        also_used: Iterable[Symbol] = (),
    ) -> "Request":
        """The request for what the user gave, in which parameters and options may be sweeps.

        `also_used` are further symbols that parameters may set, such as those of a claim.
        """
        sweeps = by_name(parameters, "the sweep")
        texts = map(str, in_any_order(columns, "columns"))
        trees = {text: parse_with_values(text, statement, sweeps) for text in texts}
        given = {name: value for name, value in plain_options(options or {}).items() if value is not None}
        statement.check_not_called(list(sweeps.values()), sweeps)
        axes = {name: read_axis(value) for name, value in sweeps.items()}
        _check_names(
            statement, axes, given, [*also_used, *(name for tree in trees.values() for name in names_in(tree))]
        )
        if question is not None and question.finds is not None:
            statement = statement.without_parameter(question.finds)
            axes.pop(question.finds, None)
        option_axes = {name: read_axis(value) if is_range(value) else Axis(([value],)) for name, value in given.items()}
        grid_size([*axes.values(), *option_axes.values()])  # it refuses too many rows
        return cls(statement, question, trees, axes, option_axes)

    @property
    def lists_outcomes(self) -> bool:
        """Whether the question takes an observation and none is given, so that each outcome gets a row."""
        return self.question is not None and "at" in self.question.options and "at" not in self.options

    @cached_property
    def size(self) -> int:
        """The number of points, before any is split into its outcomes."""
        return grid_size([*self.parameters.values(), *self.options.values()])

    def points(self) -> Iterator[Point]:
        """The point of each row, in order."""
        for parameters in grid(self.parameters):
            for options in grid(self.options):
                point = Point(parameters, options)
                outcomes = self._outcomes(point) if self.lists_outcomes else None
                if outcomes is None:
                    yield point
                else:
                    for outcome in outcomes:
                        yield Point(parameters, {**options, "at": outcome}, is_optional=True)

    def problem(self, point: Point) -> Problem:
        """The problem with the point's values for its parameters."""
        return Problem.of(self.statement.with_parameters(point.parameters))

    def answer(self, point: Point, problem: Problem) -> Answer:
        """The answer at a point. The caller passes its problem, which rows that differ only in options can share."""
        if self.question is not None:
            return ask(self.question, problem, **point.options)
        return self._table_columns.answer(Lookup(problem, point.options))

    @cached_property
    def _table_columns(self) -> TableColumns:
        """The columns, with what is worked out once for all rows."""
        return TableColumns(self.columns)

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


def _check_names(
    statement: Statement, axes: Mapping[str, Axis], options: Mapping[str, object], also_used: Iterable[Symbol]
) -> None:
    """Refuse a parameter that nothing uses, and a parameter or an option that is given in terms of a value."""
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


def table(
    problem: Problem, columns: str | Iterable[str], sweep: Mapping[str, object] | None = None, **options: object
) -> Iterator[dict[str, Any]]:
    """A row for each point of the sweep: its coordinates, and a Value for each column, such as "log(error)".

    `sweep` maps parameters to ranges such as "1..100", or to lists. The options are `at`, `alpha` and `target`.
    """
    request = Request.read(problem.statement, None, columns, sweep, options)
    for point in request.points():
        answer = request.answer(point, request.problem(point))
        row: dict[str, object] = {**point.coordinates(request.statement)}
        for entry in answer.entries:
            row[entry.name] = entry.value
        if answer.gives_decision:
            row["decide"] = answer.decide
        yield row
