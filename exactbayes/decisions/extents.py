"""The extent of a region: which outcomes it holds, in one of the few forms that can be shown to a reader."""

from dataclasses import dataclass
from typing import TypeAlias

from sympy import Expr

from exactbayes.decisions.outcomes import Observation
from exactbayes.symbolic.conditions import Condition


@dataclass(frozen=True)
class RealInterval:
    """The real numbers with low < x < high. Either end may be infinite."""

    low: Expr
    high: Expr


@dataclass(frozen=True)
class CountRange:
    """The whole numbers with first <= r <= last. Either end may be infinite."""

    first: Expr
    last: Expr


@dataclass(frozen=True)
class OutcomeList:
    """Outcomes that are named one by one."""

    members: tuple[Observation, ...]


@dataclass(frozen=True)
class Inequalities:
    """The vectors (x1, x2, ...) at which all the conditions hold. With no conditions, that is every vector."""

    conditions: Condition


@dataclass(frozen=True)
class Unlisted:
    """A set whose probabilities are known, but which has no short description."""


Extent: TypeAlias = RealInterval | CountRange | OutcomeList | Inequalities | Unlisted
