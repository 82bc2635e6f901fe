"""Piecewise answers: running a computation once for each combination of signs of the formulas that it tests.

A computation with symbols may need the sign of a formula such as p - 1/2. A *case* is a part of the symbols' range on
which all those signs are known, such as p < 1/2. The *open* case is the one that the current run assumes. A *relation*
is an equation or an inequality, and a *condition* is a sequence of relations that all hold.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from sympy import Expr

from exactbayes import limits
from exactbayes.analysis.infeasibility import is_refuted
from exactbayes.errors import CannotTell, InputError, InternalError, NoClosedForm
from exactbayes.symbolic.cases.assumptions import Assumptions
from exactbayes.symbolic.cases.branching import explore_cases
from exactbayes.symbolic.cases.merging import without_redundancy
from exactbayes.symbolic.conditions import Condition
from exactbayes.symbolic.signs.facts import assuming_nothing, current_scope

_Result = TypeVar("_Result")


class ImpossibleCase(CannotTell):
    """Raised by a computation that has proved that no values of the symbols satisfy the case that it runs in."""


@dataclass(frozen=True)
class Case(Generic[_Result]):
    """A result, and the condition on the symbols under which it holds.

    If equalities of the condition were solved for some symbols, `substitution` maps each of those to its solution.
    """

    condition: Condition
    result: _Result
    substitution: Mapping[Expr, Expr] = field(default_factory=dict)


def in_cases(
    compute: Callable[[], _Result], assumptions: Assumptions, limit: int = limits.CASES
) -> list[Case[_Result]]:
    """The result of `compute` in each case. It may call `sign`, `is_positive` and `compare` on formulas in symbols.

    The cases exclude each other, and cover all points where the formulas asked about have values. Each relation of a
    condition has a meaning where the earlier ones hold. Raises NoClosedForm if there are more than `limit` cases.
    """
    facts = assumptions.facts()
    runs = list(explore_cases(lambda: _run_if_possible(compute, assumptions), facts, limit))
    possible = [(scope, *run) for scope, run in runs if run and not is_refuted(scope.condition, assumptions)]
    conditions = [scope.condition for scope, _ in possible]
    cases = []
    for scope, result in possible:
        condition = without_redundancy(_distinguishing_relations(scope.condition, conditions), assumptions)
        solved = scope.facts.substitution
        substitution = {symbol: value for symbol, value in solved.items() if symbol not in facts.substitution}
        if assumptions.given(condition).is_possible:
            cases.append(Case(condition, result, substitution))
    if not cases:
        raise InputError("the assumptions contradict each other; drop or change one")
    return cases


def _run_if_possible(compute: Callable[[], _Result], assumptions: Assumptions) -> tuple[_Result] | None:
    """The result in the open case, in a tuple; or None if the computation fails in a case that is proved impossible.

    A case may prove impossible only after it was opened, and in an impossible case anything may fail.
    """
    try:
        return (compute(),)
    except ImpossibleCase:
        return None
    except (CannotTell, InputError, InternalError) as failure:
        condition = current_scope().condition
        if is_refuted(condition, assumptions):
            return None
        if condition and not isinstance(failure, CannotTell) and not _has_a_point(assumptions.given(condition)):
            raise NoClosedForm("cannot tell whether one of the cases of the answer can occur") from None
        raise


def _has_a_point(case: Assumptions) -> bool:
    """Whether values of the symbols are found that satisfy these assumptions, which shows that the case can occur."""
    with assuming_nothing():
        return next(case.samples(()), None) is not None


def _distinguishing_relations(condition: Condition, conditions: Sequence[Condition]) -> Condition:
    """The condition, shortened to the relations that tell it apart from the other possible `conditions`.

    A relation is kept if another condition has the same earlier relations and a different one in its place. Every
    alternative to any other relation was impossible, so that relation follows from the earlier ones.
    """
    kept = []
    for index, relation in enumerate(condition):
        siblings = (other[index] for other in conditions if len(other) > index and other[:index] == condition[:index])
        if any(sibling != relation for sibling in siblings):
            kept.append(relation)
    return tuple(kept)
