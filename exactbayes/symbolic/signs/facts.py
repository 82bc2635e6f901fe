"""What the assumptions tell the prover of signs, and which of them are in force."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from sympy import Expr

from exactbayes.errors import NoClosedForm
from exactbayes.symbolic.algebra.effort import Budget
from exactbayes.symbolic.conditions import Condition
from exactbayes.symbolic.functions import Ceiling, Floor
from exactbayes.symbolic.signs.positive_map import PositiveMap
from exactbayes.symbolic.signs.sign_sets import Signs


@dataclass(frozen=True, eq=False)
class Facts:
    whole: frozenset[Expr] = frozenset()
    premises: tuple[tuple[Expr, Signs], ...] = ()  # all that was assumed, in order
    substitution: Mapping[Expr, Expr] = field(default_factory=dict)  # the symbols that equalities were solved for
    facts: Mapping[Expr, Signs] = field(default_factory=dict)  # of the premises and of their irreducible factors
    positive_map: PositiveMap = field(default_factory=PositiveMap)
    proved: dict[Expr, Signs] = field(default_factory=dict)  # remembered answers
    tidied: dict[Expr, Expr] = field(default_factory=dict)  # a few long sums, which many values may share

    def is_whole(self, atom: Expr) -> bool:
        return atom in self.whole or isinstance(atom, Floor | Ceiling) or bool(atom.is_Symbol and atom.is_integer)


@dataclass
class Search:
    """The cases that wait to be run. `count` is of all that were opened."""

    limit: int
    budget: Budget
    pending: "list[Scope]" = field(default_factory=list)
    count: int = 0

    def add(self, scopes: "list[Scope]") -> None:
        """The first of them will be run first."""
        self.pending += reversed(scopes)
        self.count += len(scopes)

    def check(self) -> None:
        if self.count > self.limit:
            raise NoClosedForm(f"the answer has more than {self.limit} cases")
        if self.budget.is_spent:
            raise NoClosedForm("the cases of the answer take too much algebra to tell apart")


@dataclass
class Scope:
    """The knowledge in force. Inside `in_cases` it grows with `condition`, and `others` gets the cases not taken."""

    knowledge: Facts
    condition: Condition = ()
    others: "Search | None" = None


_NOTHING_ASSUMED = Scope(Facts())
_SCOPE: ContextVar[Scope] = ContextVar("scope", default=_NOTHING_ASSUMED)
current_scope = _SCOPE.get


@contextmanager
def within(scope: Scope) -> Iterator[None]:
    token = _SCOPE.set(scope)
    try:
        yield
    finally:
        _SCOPE.reset(token)
