"""Running one computation on numbers or, case by case, on symbols, and turning its formulas into Values.

A case is a condition on the symbols, such as mu1 < mu2, that settles every comparison which the computation makes.
A Value is an exact number or formula as an answer reports it; it is piecewise if the cases give different formulas.
The caveats are those assumptions on the symbols that a reader would not expect, and that each result therefore states.
A span is the range in which theory puts a value, such as [0, 1] for a probability.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any, TypeAlias, TypeVar, overload

from sympy import Expr, S

from exactbayes import limits
from exactbayes.analysis.splitting import Case, in_cases
from exactbayes.decisions.problem import Problem
from exactbayes.errors import NoClosedForm
from exactbayes.symbolic.cases.assumptions import Assumptions, assuming
from exactbayes.symbolic.cases.merging import merge_cases, without_redundancy
from exactbayes.symbolic.conditions import Cases, Condition
from exactbayes.symbolic.nodes import has_symbols
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.substitution import substitute
from exactbayes.symbolic.value import Value
from exactbayes.symbolic.value_domain import Domain

_Result = TypeVar("_Result")

Span = tuple[Expr, Expr]
PROBABILITY: Span = (S.Zero, S.One)
NOT_NEGATIVE: Span = (S.Zero, S.Infinity)

# What one case gives for an attribute of an answer. None is a value that does not exist in that case.
Formulas: TypeAlias = Expr | tuple["Formulas", ...] | None
NamedFormulas = Mapping[str, Formulas]
NamedValues = dict[str, Any]  # the keyword arguments of an answer: the same shapes, with a Value for each formula


def cases_of(
    problem: Problem, compute: Callable[[], _Result], assumptions: Assumptions | None = None
) -> list[Case[_Result]]:
    """The result of `compute` in each case of the symbols; for a problem in numbers, one case without a condition.

    `assumptions` replace the problem's, where the question brings symbols of its own.
    """
    if assumptions is None and not problem.symbols:
        return [Case((), compute())]
    limit = limits.CASES if len(problem.names) <= 2 or assumptions is not None else limits.CASES_OF_MANY_CLASSES
    try:
        return in_cases(compute, assumptions or problem.assumptions, limit)
    except NoClosedForm as error:
        relations = assumptions.relations if assumptions else ()
        brought = {symbol for relation in relations for symbol in relation.free_symbols}
        names = ", ".join(map(str, problem.symbols or sorted(brought, key=str)))
        raise NoClosedForm(f"{error}; give values to {names} with --set, or bound them with --assume") from None


def value_in_cases(problem: Problem, compute: Callable[[], Expr]) -> Value:
    """The formula that `compute` gives in each case of the symbols, as one Value."""
    return values_of(cases_of(problem, compute), problem.assumptions)


def named_values_in_cases(problem: Problem, compute: Callable[[], NamedFormulas]) -> NamedValues:
    """The formulas that `compute` gives by name in each case of the symbols, as Values."""
    return values_of(cases_of(problem, compute), problem.assumptions)


@overload
def values_of(cases: Sequence[Case[Expr]], assumptions: Assumptions) -> Value: ...
@overload
def values_of(cases: Sequence[Case[tuple[Expr, ...]]], assumptions: Assumptions) -> tuple[Value, ...]: ...
@overload
def values_of(cases: Sequence[Case[Any]], assumptions: Assumptions) -> NamedValues: ...
def values_of(cases: Sequence[Case[Any]], assumptions: Assumptions) -> Any:
    """The cases' results joined into Values. Each is a formula, None, or a tuple or dict of such; the shape is kept."""
    return _joined([case.result for case in cases], cases, assumptions)


def _joined(parts: Sequence[Any], cases: Sequence[Case[Any]], assumptions: Assumptions) -> Any:
    """One Value, or a tuple or dict of them, from `parts`: what each case's result has at one position or key."""
    sample = next((part for part in parts if part is not None), None)
    if sample is None:
        return None
    if isinstance(sample, dict):
        return {key: _joined(column, cases, assumptions) for key, column in _by_key(parts).items()}
    if isinstance(sample, tuple):
        columns = zip_longest(*(part or () for part in parts))
        return tuple(_joined(column, cases, assumptions) for column in columns)
    if len(cases) == 1 and not has_symbols(sample) and not assumptions.caveats:
        return Value(sample, Domain(assumptions))
    return _piecewise_value(parts, cases, assumptions)


def _by_key(dicts: Sequence[NamedFormulas | None]) -> dict[str, list[Formulas]]:
    """For each key of any of the dicts, what each of them has under it; None where it has nothing."""
    columns: dict[str, list[Formulas]] = {}
    for index, formulas in enumerate(dicts):
        for key, part in (formulas or {}).items():
            columns.setdefault(key, [None] * len(dicts))[index] = part
    return columns


def _piecewise_value(formulas: Sequence[Expr | None], cases: Sequence[Case[Any]], assumptions: Assumptions) -> Value:
    """The Value that equals each formula in its case, and exists only in the cases that have one."""
    rows = [
        (None if formula is None else _simplest(formula, case, assumptions), case.condition)
        for formula, case in zip(formulas, cases, strict=True)
    ]
    whole, conditions = merge_cases(rows, assumptions)
    if assumptions.caveats:
        if isinstance(whole, Cases):
            whole = Cases.of([(row, _with_caveats(condition, assumptions)) for row, condition in whole.rows])
        conditions = tuple(_with_caveats(condition, assumptions) for condition in conditions or [()])
    return Value(whole, Domain(assumptions, conditions if all(conditions) else ()))


def _simplest(formula: Expr, case: Case[Any], assumptions: Assumptions) -> Expr:
    """The formula tidied under its case's condition, without the symbols that the case's equalities fix."""
    with assuming(assumptions.given(case.condition)):
        return tidy(substitute(formula, case.substitution))


def _with_caveats(condition: Condition, assumptions: Assumptions) -> Condition:
    """The condition, with the caveats added and redundant relations removed, as it is shown beside a result.

    A caveat that some count is a whole number is kept, although the assumptions already imply it.
    """
    return without_redundancy((*assumptions.caveats, *condition), replace(assumptions.expected, whole=frozenset()))


def with_spans(spans: Mapping[str, Span], values: Mapping[str, Any]) -> NamedValues:
    """The values, each marked with the range that `spans` gives for its name, if it gives one.

    As a guard against wrong results, a value is checked against its range before it is shown.
    """
    return {name: _with_span(spans[name], part) if name in spans else part for name, part in values.items()}


def _with_span(span: Span, part: Any) -> Any:
    """The Value, or the nested tuples of Values, with this span."""
    if isinstance(part, tuple):
        return tuple([_with_span(span, item) for item in part])
    return None if part is None else replace(part, span=span)
