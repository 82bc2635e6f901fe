"""Running a computation once for each case of the signs that it asks for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from sympy import Expr

from exactbayes import limits
from exactbayes.values.algebra.assumptions import Assumptions
from exactbayes.values.algebra.branching import explored
from exactbayes.values.algebra.merging import merged, without_redundancy
from exactbayes.values.conditions import Condition

__all__ = ["Case", "in_cases", "merged"]

Result = TypeVar("Result")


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
    knowledge = assumptions.knowledge()
    return [
        Case(
            without_redundancy(scope.condition, assumptions),
            result,
            {s: value for s, value in scope.knowledge.substitution.items() if s not in knowledge.substitution},
        )
        for scope, result in explored(compute, knowledge, limit)
    ]
