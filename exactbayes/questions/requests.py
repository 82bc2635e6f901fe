"""A request is a question, or columns of values, to be answered at each point of a sweep."""

from collections.abc import Iterable, Iterator, Mapping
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
from exactbayes.distributions.base import Kind, common_outcomes
from exactbayes.errors import ExactBayesError, LimitError
from exactbayes.parsing import syntax
from exactbayes.parsing.containers import by_name, in_any_order, in_order, is_container
from exactbayes.questions.asking import ask
from exactbayes.questions.columns import evaluate_columns
from exactbayes.questions.lookup import Lookup
from exactbayes.questions.naming import (
    check_no_values,
    check_options,
    names_in,
    names_in_option,
    parse_with_values,
    uses_priors,
    values_in,
)
from exactbayes.questions.sweeps import Axis, grid, grid_size, is_range, read_axis

_OPTION_COLUMNS = {"at": "x", "alpha": "alpha", "target": "target"}


@dataclass(frozen=True)
class Point:
    """One row's values of the parameters and of the options `at`, `alpha`, `target` and `between`."""

    parameters: Mapping[str, Any]
    options: Mapping[str, Any]
    is_optional: bool = False  # an outcome that nobody asked for by name, left out if it cannot occur

    def at(self, observation: Any) -> "Point":
        """The same with its observation as that was read."""
        return replace(self, options={**self.options, "at": observation})

    def coordinates(self, statement: Statement) -> dict[str, Any]:
        """What tells this row from the others, by the names of its columns."""
        given = {statement.symbol(name): value for name, value in self.parameters.items()}
        found = {symbol.name: value for symbol, value in {**statement.parameters, **given}.items()}
        for option, column in _OPTION_COLUMNS.items():
            if self.options.get(option) not in (None, ()):
                found[f"--{option}" if column in found else column] = self.options[option]
        return found


@dataclass(frozen=True)
class Request:
    """Either `question` or `columns` says what is wanted."""

    statement: Statement
    question: Question | None = None
    columns: Mapping[str, syntax.Syntax] = field(default_factory=dict)
    parameters: Mapping[str, Axis] = field(default_factory=dict)
    options: Mapping[str, Axis] = field(default_factory=dict)

    @classmethod
    def read(
        cls,
        statement: Statement,
        question: Question | None = None,
        columns: Iterable[str] = (),
        parameters: Mapping[str, Any] | None = None,
        options: Mapping[str, Any] | None = None,
        also_used: Iterable[Symbol] = (),
    ) -> "Request":
        """Parameters and options may be sweeps. `also_used` are symbols that parameters may set, as in a claim."""
        trees = {text: parse_with_values(text, statement) for text in map(str, in_any_order(columns, "columns"))}
        given = {name: value for name, value in plain_options(options or {}).items() if value is not None}
        parameters = by_name(parameters, "the sweep")
        statement.check_not_called([*parameters.values(), *trees], parameters)
        axes = {name: read_axis(value) for name, value in parameters.items()}
        used = [*also_used, *(name for tree in trees.values() for name in names_in(tree))]
        used += [name for text in given.values() for name in names_in_option(text)]
        used += [name for axis in axes.values() for name in axis.symbols]
        statement.check_used(axes, used)
        in_axes = {statement.symbol(name): axis.symbols for name, axis in axes.items()}
        check_no_values(in_axes, statement)
        check_options(given, statement)
        if question is not None and question.finds is not None:
            statement = statement.without_parameter(question.finds)
            axes.pop(question.finds, None)
        swept = {name: read_axis(value) if is_range(value) else Axis(([value],)) for name, value in given.items()}
        grid_size([*axes.values(), *swept.values()])
        return cls(statement, question, trees, axes, swept)

    @property
    def lists_outcomes(self) -> bool:
        return self.question is not None and "at" in self.question.options and "at" not in self.options

    @cached_property
    def size(self) -> int:
        """The number of points, before any is split into its outcomes."""
        return grid_size([*self.parameters.values(), *self.options.values()])

    def problem(self, point: Point) -> Problem:
        return Problem.of(self.statement.with_parameters(point.parameters))

    def points(self) -> Iterator[Point]:
        for parameters in grid(self.parameters):
            for options in grid(self.options):
                point = Point(parameters, options)
                outcomes = self._outcomes(point) if self.lists_outcomes else None
                if outcomes is None:
                    yield point
                else:
                    yield from (Point(parameters, {**options, "at": outcome}, True) for outcome in outcomes)

    def _outcomes(self, point: Point) -> Iterable[Any] | None:
        try:
            problem = self.problem(point)
        except ExactBayesError:  # it is reported when the point is answered
            return None
        outcomes = None if problem.kind is Kind.NOTHING else common_outcomes(problem.likelihoods)
        if outcomes is not None and len(outcomes) > limits.ROWS:
            raise LimitError(f"there are more than {limits.ROWS:,} outcomes, the limit on rows; choose some with --at")
        return outcomes

    def answer(self, point: Point, problem: Problem) -> Answer:
        if self.question is not None:
            return ask(self.question, problem, **point.options)
        return evaluate_columns(Lookup(problem, point.options), self.columns, self._uses_priors)

    @cached_property
    def _uses_priors(self) -> bool:
        names = (node.name for tree in self.columns.values() for node in values_in(tree))
        return "decide" in self.columns or any(map(uses_priors, names))


def plain_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """With a tuple for each container, since an option is read more than once."""
    return {
        name: tuple(in_order(given, name)) if name != "at" and is_container(given) else unpacked(given)
        for name, given in options.items()
    }


def table(
    problem: Problem, columns: str | Iterable[str], sweep: Mapping[str, Any] | None = None, **options: Any
) -> Iterator[dict[str, Any]]:
    """A row for each point of the sweep: its coordinates, and a Value for each column, such as "log(error)".

    `sweep` maps parameters to ranges such as "1..100", or to lists. The options are `at`, `alpha` and `target`.
    """
    request = Request.read(problem.statement, None, columns, sweep, options)
    for point in request.points():
        answer = request.answer(point, request.problem(point))
        decision = {"decide": answer.decide} if "decide" in request.columns else {}
        yield point.coordinates(request.statement) | {entry.name: entry.value for entry in answer.entries} | decision
