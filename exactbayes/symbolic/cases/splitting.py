"""Running a computation once for each case of the signs that it asks for."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from sympy import Expr

from exactbayes import limits
from exactbayes.analysis.infeasibility import is_refuted
from exactbayes.errors import CannotTell, InputError, InternalError, NoClosedForm
from exactbayes.symbolic.cases.assumptions import Assumptions
from exactbayes.symbolic.cases.branching import explored
from exactbayes.symbolic.cases.merging import merged, without_redundancy
from exactbayes.symbolic.conditions import Condition
from exactbayes.symbolic.signs.facts import (
    assuming_nothing,
    current_scope,
)

__all__ = ["Case", "ImpossibleCase", "in_cases", "merged"]

Result = TypeVar("Result")


class ImpossibleCase(CannotTell):
    """The computation has proved that no point is in the open case."""


@dataclass(frozen=True)
class Case(Generic[Result]):
    """`substitution` removes the symbols that the condition's equalities were solved for."""

    condition: Condition
    result: Result
    substitution: Mapping[Expr, Expr] = field(default_factory=dict)


def in_cases(compute: Callable[[], Result], assumptions: Assumptions, limit: int = limits.CASES) -> list[Case[Result]]:
    """The results of `compute`, which may ask `sign`, `is_positive` and `compare` about formulas.

    The cases exclude each other, and cover all points where the formulas asked about have values. Each relation of a
    condition has a meaning where the earlier ones hold. Raises NoClosedForm past the limit.
    """
    facts = assumptions.facts()

    def attempt() -> list[Result]:
        """A case may prove impossible only after it was opened. Then its failure does not count."""
        try:
            return [compute()]
        except ImpossibleCase:
            return []
        except (CannotTell, InputError, InternalError) as failure:
            condition = current_scope().condition
            if is_refuted(condition, assumptions):
                return []
            if condition and not isinstance(failure, CannotTell) and not _has_a_point(assumptions.given(condition)):
                raise NoClosedForm("cannot tell whether one of the cases of the answer can occur") from None
            raise

    found = list(explored(attempt, facts, limit))
    possible = [
        (scope, results[0]) for scope, results in found if results and not is_refuted(scope.condition, assumptions)
    ]
    conditions = [scope.condition for scope, _ in possible]
    cases = []
    for scope, result in possible:
        condition = without_redundancy(_at_forks(scope.condition, conditions), assumptions)
        solved = scope.facts.substitution
        substitution = {symbol: value for symbol, value in solved.items() if symbol not in facts.substitution}
        if assumptions.given(condition).is_possible:
            cases.append(Case(condition, result, substitution))
    if not cases:
        raise InputError("the assumptions contradict each other; drop or change one")
    return cases


def _has_a_point(case: Assumptions) -> bool:
    with assuming_nothing():
        return next(case.samples(()), None) is not None


def _at_forks(condition: Condition, conditions: Sequence[Condition]) -> Condition:
    """Without the relations whose alternatives were all impossible, since those follow from the earlier ones."""
    kept = []
    for place, relation in enumerate(condition):
        siblings = (other[place] for other in conditions if len(other) > place and other[:place] == condition[:place])
        if any(sibling != relation for sibling in siblings):
            kept.append(relation)
    return tuple(kept)
