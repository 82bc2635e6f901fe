"""What is assumed of the symbols, as a user states it: relations such as 0 < p, and that some symbols are integers.

The prover of signs works from the `Facts` that are deduced from the assumptions. `assuming` puts these in force.
Where they do not settle a sign, `in_cases` runs a computation once for each possible sign. The *open case* is what
the current run assumes besides.
"""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import lru_cache

from sympy import Add, Expr

from exactbayes.errors import CannotTell, InputError
from exactbayes.symbolic.cases.sampling import sample_points
from exactbayes.symbolic.conditions import OPERATORS, Condition, Relation
from exactbayes.symbolic.nodes import Node, has_symbols
from exactbayes.symbolic.printing.forms import quoted
from exactbayes.symbolic.signs.facts import Facts, current_facts, current_scope, under
from exactbayes.symbolic.signs.premises import add_premises


@dataclass(frozen=True)
class Assumptions:
    """What is assumed of the symbols: all `relations` hold, and the `whole` symbols are integers.

    `counts` are formulas, such as n/2, that must be integers too. No proof uses that, but values for the symbols are
    checked against it. `caveats` repeats those relations that a reader would not expect, so that each result states
    them.
    """

    relations: Condition = ()
    whole: frozenset[Expr] = frozenset()
    counts: frozenset[Expr] = frozenset()
    caveats: Condition = ()

    @classmethod
    def of(cls, relations: Iterable[Relation] = (), whole: Iterable[Expr] = ()) -> "Assumptions":
        """That the relations hold and the `whole` formulas are integers. Raises InputError at a contradiction."""
        formulas = frozenset(filter(has_symbols, whole))
        symbols = frozenset(formula for formula in formulas if formula.is_Symbol)
        assumptions = cls(by_difficulty(relations), symbols, formulas - symbols)
        if not assumptions.is_possible:
            raise assumptions._contradiction()
        return assumptions

    def extended(self, relations: Iterable[Relation], whole: Iterable[Expr] = ()) -> "Assumptions":
        """These assumptions and more that the user has asked for, which are checked as in `of`."""
        more = Assumptions.of([*self.relations, *relations], [*self.whole, *self.counts, *whole])
        return replace(more, caveats=self.caveats)

    def given(self, condition: Iterable[Relation]) -> "Assumptions":
        """These assumptions and the relations of `condition`, with no check for a contradiction."""
        return replace(self, relations=(*self.relations, *condition))

    def running(self, variable: Expr, low: Expr, high: Expr, *, is_whole: bool) -> "Assumptions":
        """These assumptions, with the range of the variable of a sum (`is_whole`) or an integral from low to high.

        An end may be infinite.
        """
        operator = "<=" if is_whole else "<"
        pairs = ((low, variable), (variable, high))
        inside = self.given(Relation(a, operator, b) for a, b in pairs if not (a.is_infinite or b.is_infinite))
        return replace(inside, whole=self.whole | {variable}) if is_whole else inside

    @property
    def expected(self) -> "Assumptions":
        """These assumptions without the caveats: those that go without saying."""
        relations = tuple(relation for relation in self.relations if relation not in self.caveats)
        return replace(self, relations=relations, caveats=())

    @property
    def is_possible(self) -> bool:
        """False only if the relations are proved to contradict each other."""
        return _facts_of(self.relations, self.whole) is not None

    def facts(self) -> Facts:
        """What the prover of signs deduces from the assumptions. Raises CannotTell unless they are possible."""
        if facts := _facts_of(self.relations, self.whole):
            return facts
        raise CannotTell("cannot tell the cases of the symbols apart; give them values, or bound them with --assume")

    def samples(self, symbols: Iterable[Expr], seed: int = 0) -> Iterator[dict[Expr, Expr]]:
        """Distinct rational points, proved to satisfy all relations, for these symbols and those of the relations.

        Simple values come first; later ones are also large, or near the ends of the range. The iterator stops only
        when it finds no more points.
        """
        return sample_points(self.facts(), self.relations, symbols, seed)

    def _contradiction(self) -> InputError:
        """The error that names some relations which contradict each other, none of which can be left out."""
        culprits = self.relations
        for relation in reversed(self.relations):
            others = tuple(other for other in culprits if other != relation)
            if _facts_of(others, self.whole) is None:
                culprits = others
        named = " and ".join(map(quoted, culprits))
        if len(culprits) > 1:
            return InputError(f"the assumptions {named} contradict each other; drop or change one")
        return InputError(f"the assumption {named} cannot hold; drop or change it")


def by_difficulty(relations: Iterable[Relation]) -> Condition:
    """The distinct relations, in the order in which the prover deduces most from them."""
    return tuple(sorted(dict.fromkeys(relations), key=_difficulty))


def _difficulty(relation: Relation) -> tuple[bool, bool, int]:
    """The key by which relations are sorted. Those with functions, and then those with !=, come last."""
    symbol_count, difference = len(relation.free_symbols), relation.difference
    if difference.as_coeff_Mul()[1].is_Symbol:  # the sign of a symbol
        rank = 0
    elif symbol_count > 2 and all(term.as_coeff_Mul()[1].is_Atom for term in Add.make_args(difference)):
        rank = 1  # a bound on a long sum implies bounds on its terms
    else:
        rank = 1 + symbol_count
    return relation.has(Node), relation.operator == "!=", rank


@lru_cache(maxsize=256)
def _facts_of(relations: Condition, whole: frozenset[Expr]) -> Facts | None:
    """The facts that these assumptions give, whatever is in force; None if they are proved impossible."""
    if not relations:
        return Facts(whole)
    start = _facts_of((), whole)  # one object for all, so that `add_premise` finds common beginnings in its cache
    return start and add_premises(start, ((relation.difference, relation.allowed_signs) for relation in relations))


def assuming(assumptions: Assumptions) -> AbstractContextManager[None]:
    """A block in which signs are proved under the assumptions.

    If the open case already includes them all, it stays in force, with what it assumes besides.
    """
    scope, facts = current_scope(), assumptions.facts()
    is_in_a_case = scope.open_case is not None
    if is_in_a_case and set(facts.premises) <= set(scope.facts.premises) and facts.whole <= scope.facts.whole:
        return nullcontext()
    return under(facts)


def in_force() -> Assumptions:
    """The assumptions in force where this is called, including those of the open case."""
    facts = current_facts()
    relations = (Relation(formula, OPERATORS[signs], 0) for formula, signs in facts.premises)
    return Assumptions(tuple(relations), facts.whole)
