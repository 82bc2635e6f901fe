"""Where an expression in reported values exists: where all the values that it names do.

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
    """What the values that have been read so far require of the symbols. It narrows as more are read."""

    alternatives: list[Condition] = field(default_factory=lambda: [()])
    whole: set[Expr] = field(default_factory=set)  # the symbols that stand for counts

    def require(self, required: Sequence[Condition]) -> None:
        """Narrow to where one of these conditions holds as well. No conditions at all require nothing."""
        if not required or all(_includes_one_of(alternative, required) for alternative in self.alternatives):
            return
        if len(self.alternatives) * len(required) > limits.CASES:
            raise LimitError(f"the values exist in more than {limits.CASES} cases, the limit; use --assume")
        self.alternatives = [
            tuple(dict.fromkeys(alternative + condition)) for alternative in self.alternatives for condition in required
        ]

    def narrowing(self, known: Assumptions) -> Assumptions:
        """`known` and what all the alternatives share, such as an observation inside the supports, if that can hold."""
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
