"""What is assumed of the symbols."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import lru_cache

from sympy import Add, Expr

from exactbayes.errors import CannotTell, InputError
from exactbayes.symbolic.cases.branching import OPERATORS
from exactbayes.symbolic.cases.sampling import samples
from exactbayes.symbolic.conditions import Condition, Relation
from exactbayes.symbolic.nodes import Node, has_symbols
from exactbayes.symbolic.printing.forms import quoted
from exactbayes.symbolic.signs.facts import (
    Facts,
    current_facts,
    current_scope,
    under,
)
from exactbayes.symbolic.signs.premises import add_premise


@dataclass(frozen=True)
class Assumptions:
    """All `relations` hold, and the `whole` symbols are integers.

    So are the formulas in `counts`. No proof uses that, but values for the symbols are checked against it.
    `caveats` repeats those that a reader would not expect, so that each result states them.
    """

    relations: Condition = ()
    whole: frozenset[Expr] = frozenset()
    counts: frozenset[Expr] = frozenset()
    caveats: Condition = ()

    @classmethod
    def of(cls, relations: Iterable[Relation] = (), whole: Iterable[Expr] = ()) -> "Assumptions":
        """`whole` may hold any formula. Raises InputError if the relations are found to contradict each other."""
        formulas = frozenset(filter(has_symbols, whole))
        symbols = frozenset(formula for formula in formulas if formula.is_Symbol)
        assumptions = cls(by_difficulty(relations), symbols, formulas - symbols)
        if not assumptions.is_possible:
            raise assumptions._contradiction()
        return assumptions

    def extended(self, relations: Iterable[Relation], whole: Iterable[Expr] = ()) -> "Assumptions":
        """With more that the user has asked for, which is checked as in `of`."""
        more = Assumptions.of([*self.relations, *relations], [*self.whole, *self.counts, *whole])
        return replace(more, caveats=self.caveats)

    def given(self, condition: Iterable[Relation]) -> "Assumptions":
        """These assumptions and more."""
        return replace(self, relations=(*self.relations, *condition))

    def running(self, variable: Expr, low: Expr, high: Expr, *, is_whole: bool) -> "Assumptions":
        """These, inside a sum (`is_whole`) or an integral. An end may be infinite."""
        ends = [pair for pair in ((low, variable), (variable, high)) if not any(end.is_infinite for end in pair)]
        inside = (Relation(left, "<=" if is_whole else "<", right) for left, right in ends)
        return replace(self.given(inside), whole=self.whole | {variable} if is_whole else self.whole)

    @property
    def expected(self) -> "Assumptions":
        """Those that go without saying."""
        return replace(self, relations=tuple(each for each in self.relations if each not in self.caveats), caveats=())

    @property
    def is_possible(self) -> bool:
        """False only if the relations are proved to contradict each other."""
        return _facts_of(self.relations, self.whole) is not None

    def facts(self) -> Facts:
        if facts := _facts_of(self.relations, self.whole):
            return facts
        raise CannotTell("cannot tell the cases of the symbols apart; give them values, or bound them with --assume")

    knowledge = facts  # SHIM

    def _contradiction(self) -> InputError:
        culprits = self.relations
        for relation in reversed(self.relations):
            others = tuple(other for other in culprits if other != relation)
            culprits = culprits if _facts_of(others, self.whole) else others
        named = " and ".join(map(quoted, culprits))
        trouble = "contradict each other; drop or change one" if len(culprits) > 1 else "cannot hold; drop or change it"
        return InputError(f"the assumption{'s' * (len(culprits) > 1)} {named} {trouble}")

    def samples(self, symbols: Iterable[Expr], seed: int = 0) -> Iterator[dict[Expr, Expr]]:
        """Distinct rational points, proved to satisfy all relations, for these symbols and those of the relations.

        Simple values come first; later ones are also large, or near the ends of the range. The iterator stops only
        when it finds no more points.
        """
        return samples(self.facts(), self.relations, symbols, seed)


def by_difficulty(relations: Iterable[Relation]) -> Condition:
    """Each once, in the order in which most is learned from them."""
    return tuple(sorted(dict.fromkeys(relations), key=_difficulty))


def _difficulty(relation: Relation) -> tuple[bool, bool, int]:
    """Signs of symbols are learned first. A bound on a long sum comes next, since it implies bounds on its terms."""
    count, difference = len(relation.free_symbols), relation.difference
    is_long_sum = count > 2 and all(term.as_coeff_Mul()[1].is_Atom for term in Add.make_args(difference))
    rank = 0 if difference.as_coeff_Mul()[1].is_Symbol else 1 if is_long_sum else 1 + count
    return relation.has(Node), relation.operator == "!=", rank


@lru_cache(maxsize=256)
def _facts_of(relations: Condition, whole: frozenset[Expr]) -> Facts | None:
    if not relations:
        return Facts(whole)
    facts = _facts_of((), whole)
    for relation in relations:
        facts = facts and add_premise(facts, relation.difference, relation.allowed_signs)
    return facts


def assuming(assumptions: Assumptions) -> AbstractContextManager[None]:
    """Within this block, signs are proved under the assumptions. A case that is open under them stays open."""
    scope, facts = current_scope(), assumptions.facts()
    is_included = scope.open_case is not None and set(facts.premises) <= set(scope.facts.premises)
    return nullcontext() if is_included and facts.whole <= scope.facts.whole else under(facts)


def in_force() -> Assumptions:
    """What is assumed here, with the conditions of the open case."""
    facts = current_facts()
    relations = (Relation(formula, OPERATORS[signs], 0) for formula, signs in facts.premises)
    return Assumptions(tuple(relations), facts.whole)
