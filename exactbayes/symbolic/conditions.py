"""Relations between expressions, and formulas that split into cases on them."""

from typing import Self

import sympy
from flint import arb
from sympy import Basic, Expr, Tuple
from sympy.core.symbol import Str

from exactbayes.errors import CannotTell
from exactbayes.symbolic.nodes import BallOf, Node

# The signs of left - right that each operator allows.
ALLOWED_SIGNS = {
    "<": frozenset({-1}),
    "<=": frozenset({-1, 0}),
    "=": frozenset({0}),
    "!=": frozenset({-1, 1}),
    ">=": frozenset({0, 1}),
    ">": frozenset({1}),
}


class Relation(Basic):
    """`left operator right`. Unlike SymPy's relations, it never evaluates itself."""

    def __new__(cls, left: Expr | int, operator: str | Str, right: Expr | int) -> Self:
        relation: Self = Basic.__new__(cls, sympy.S(left), Str(str(operator)), sympy.S(right))
        return relation

    @property
    def left(self) -> Expr:
        return self.args[0]

    @property
    def operator(self) -> str:
        return str(self.args[1].name)

    @property
    def right(self) -> Expr:
        return self.args[2]

    @property
    def difference(self) -> Expr:
        return self.left - self.right

    @property
    def allowed_signs(self) -> frozenset[int]:
        return ALLOWED_SIGNS[self.operator]

    def _sympystr(self, _printer: object) -> str:
        return f"{self.left} {self.operator} {self.right}"


Condition = tuple[Relation, ...]  # all of them hold


def narrowed(alternatives: tuple[Condition, ...], condition: Condition) -> tuple[Condition, ...]:
    """The condition and one of the alternatives. No alternatives at all means everywhere."""
    if not condition:
        return alternatives
    return tuple(tuple(dict.fromkeys((*condition, *own))) for own in alternatives or [()])


class Cases(Node):
    """The formula of the first row whose condition holds. Each argument is `Tuple(formula, Tuple(*relations))`."""

    @classmethod
    def of(cls, rows: list[tuple[Expr, Condition]]) -> Self:
        return cls(*(Tuple(formula, Tuple(*condition)) for formula, condition in rows))

    @property
    def rows(self) -> list[tuple[Expr, Condition]]:
        return [(formula, tuple(condition)) for formula, condition in self.args]

    def enclose(self, ball_of: BallOf) -> arb:
        raise CannotTell("the symbols need values before a case can be chosen")
