"""Running one computation on numbers or, case by case, on symbols, and turning what it finds into Values."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any, TypeVar

from sympy import Expr, S

from exactbayes import limits
from exactbayes.decisions.problem import Problem
from exactbayes.errors import NoClosedForm
from exactbayes.symbolic.cases.assumptions import Assumptions, assuming
from exactbayes.symbolic.cases.merging import without_redundancy
from exactbayes.symbolic.cases.splitting import Case, in_cases, merged
from exactbayes.symbolic.conditions import Cases, Condition
from exactbayes.symbolic.nodes import has_symbols
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.substitution import substitute
from exactbayes.symbolic.value import Value

Result = TypeVar("Result")
Span = tuple[Expr, Expr]
PROBABILITY, NOT_NEGATIVE = (S.Zero, S.One), (S.Zero, S.Infinity)


def cases_of(
    problem: Problem, compute: Callable[[], Result], assumptions: Assumptions | None = None
) -> list[Case[Result]]:
    """`assumptions` replace the problem's, where the question brings symbols of its own."""
    if assumptions is None and not problem.symbols:
        return [Case((), compute())]
    limit = limits.CASES if len(problem.names) <= 2 or assumptions is not None else limits.CASES_OF_MANY_CLASSES
    try:
        return in_cases(compute, assumptions or problem.assumptions, limit)
    except NoClosedForm as error:
        own = (symbol for relation in (assumptions or Assumptions()).relations for symbol in relation.free_symbols)
        names = ", ".join(map(str, problem.symbols or sorted(set(own), key=str)))
        raise NoClosedForm(f"{error}; give values to {names} with --set, or bound them with --assume") from None


def values_of(cases: Sequence[Case[Any]], assumptions: Assumptions) -> Any:
    """Each case's result is an expression, None, or a tuple or dict of such. The same shape comes back, in Values."""
    return _values([case.result for case in cases], cases, assumptions)


def _values(parts: Sequence[Any], cases: Sequence[Case[Any]], assumptions: Assumptions) -> Any:
    sample = next((part for part in parts if part is not None), None)
    if isinstance(sample, dict):
        keys = dict.fromkeys(key for part in parts for key in part or ())
        return {key: _values([(part or {}).get(key) for part in parts], cases, assumptions) for key in keys}
    if isinstance(sample, tuple):
        return tuple(_values(each, cases, assumptions) for each in zip_longest(*(part or () for part in parts)))
    if sample is None or (len(cases) == 1 and not has_symbols(sample) and not assumptions.caveats):
        return None if sample is None else Value(sample, (), assumptions)
    rows = [(_simplest(part, case, assumptions), case.condition) for part, case in zip(parts, cases, strict=True)]
    formula, conditions = merged(rows, assumptions)
    if assumptions.caveats and isinstance(formula, Cases):
        formula = Cases.of([(row, _with_caveats(condition, assumptions)) for row, condition in formula.rows])
    if assumptions.caveats:
        conditions = tuple(_with_caveats(condition, assumptions) for condition in conditions or [()])
    return Value(formula, conditions if all(conditions) else (), assumptions)


def _with_caveats(condition: Condition, assumptions: Assumptions) -> Condition:
    """A caveat that a count is whole stays, although the proofs take it for granted."""
    return without_redundancy((*assumptions.caveats, *condition), replace(assumptions.expected, whole=frozenset()))


def _simplest(formula: Expr | None, case: Case[Any], assumptions: Assumptions) -> Expr | None:
    if formula is None:
        return None
    with assuming(assumptions.given(case.condition)):
        return tidy(substitute(formula, case.substitution))


def answered(problem: Problem, compute: Callable[[], Any], assumptions: Assumptions | None = None) -> Any:
    return values_of(cases_of(problem, compute, assumptions), assumptions or problem.assumptions)


def held_to(span: Span, part: Any) -> Any:
    """The Value, or the tuple of such, which is checked against the span before anything is shown of it."""
    if isinstance(part, tuple):
        return tuple([held_to(span, each) for each in part])
    return None if part is None else replace(part, span=span)


def each_held_to(spans: Mapping[str, Span], values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: held_to(spans[name], part) if name in spans else part for name, part in values.items()}
