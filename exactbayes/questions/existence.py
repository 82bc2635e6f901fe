"""The conditions on the symbols under which an expression such as `posterior[1](r) - error` is defined.

It is defined where all the reported values in it (here `posterior` and `error`) exist. A posterior, for example, exists
only at an observation inside the supports.

A condition is a tuple of relations that all hold. Of a list of alternative conditions, at least one holds.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from sympy import Expr

from exactbayes import limits
from exactbayes.errors import LimitError
from exactbayes.symbolic.cases.assumptions import Assumptions
from exactbayes.symbolic.conditions import Condition
from exactbayes.symbolic.value_domain import Domain


@dataclass
class Existence:
    """The conditions under which all the values met so far in an expression exist. Each further value may add to them.

    The values exist where at least one of the `alternatives` holds. The empty condition () always holds.
    """

    alternatives: list[Condition] = field(default_factory=lambda: [()])
    whole: set[Expr] = field(default_factory=set)  # the symbols that stand for counts

    def require(self, required: Sequence[Condition]) -> None:
        """Add the requirement that at least one of these conditions holds. An empty list adds no requirement."""
        if not required or all(_includes_one_of(alternative, required) for alternative in self.alternatives):
            return
        if len(self.alternatives) * len(required) > limits.CASES:
            raise LimitError(f"the values exist in more than {limits.CASES} cases, the limit; use --assume")
        self.alternatives = [
            tuple(dict.fromkeys(alternative + condition)) for alternative in self.alternatives for condition in required
        ]

    def narrowing(self, known: Assumptions) -> Assumptions:
        """The assumptions under which the expression may be simplified: `known`, and what all alternatives share.

        They may share, for example, that the observation lies inside the supports. If the shared relations cannot hold
        together with `known`, the result is `known` alone.
        """
        first, *others = self.alternatives
        shared = (relation for relation in first if all(relation in other for other in others))
        narrowed = replace(known.given(shared), whole=known.whole | self.whole)
        return narrowed if narrowed.is_possible else known

    def domain(self, known: Assumptions) -> Domain:
        """The domain of an expression in these values, under the problem's assumptions `known`."""
        conditions = tuple(self.alternatives) if all(self.alternatives) else ()
        return Domain(replace(known, whole=known.whole | self.whole), conditions)


def _includes_one_of(condition: Condition, candidates: Sequence[Condition]) -> bool:
    """Whether the condition has all the relations of some candidate, and so implies it."""
    return any(set(candidate) <= set(condition) for candidate in candidates)
