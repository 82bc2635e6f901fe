"""Relations between expressions, conditions made of relations, and formulas that split into cases on conditions."""

from collections.abc import Iterable
from typing import Self

import sympy
from flint import arb
from sympy import Basic, Expr, Tuple
from sympy.core.symbol import Str

from exactbayes.errors import CannotTell
from exactbayes.symbolic.nodes import BallOf, Node

# The signs of left - right that each operator allows, and the operator that allows each set of signs.
ALLOWED_SIGNS = {
    "<": frozenset({-1}),
    "<=": frozenset({-1, 0}),
    "=": frozenset({0}),
    "!=": frozenset({-1, 1}),
    ">=": frozenset({0, 1}),
    ">": frozenset({1}),
}
OPERATORS = {signs: operator for operator, signs in ALLOWED_SIGNS.items()}


class Relation(Basic):
    """`left operator right`, such as p < 1. Unlike SymPy's relations, it never evaluates itself."""

    def __new__(cls, left: Expr | int, operator: str | Str, right: Expr | int) -> Self:
        return Basic.__new__(cls, sympy.S(left), Str(str(operator)), sympy.S(right))

    @property
    def left(self) -> Expr:
        """The left side."""
        side: Expr = self.args[0]
        return side

    @property
    def operator(self) -> str:
        """One of <, <=, =, !=, >= and >."""
        return str(self.args[1].name)

    @property
    def right(self) -> Expr:
        """The right side."""
        side: Expr = self.args[2]
        return side

    @property
    def difference(self) -> Expr:
        """left - right."""
        return self.left - self.right

    @property
    def allowed_signs(self) -> frozenset[int]:
        """The signs of left - right with which the relation holds."""
        return ALLOWED_SIGNS[self.operator]

    def _sympystr(self, _printer: object) -> str:
        """The text that SymPy's `str` gives."""
        return f"{self.left} {self.operator} {self.right}"


Condition = tuple[Relation, ...]  # all of them hold


def add_to_alternatives(alternatives: tuple[Condition, ...], condition: Condition) -> tuple[Condition, ...]:
    """`condition` and (A or B), for the `alternatives` A and B, written as (condition and A) or (condition and B).

    An empty tuple of alternatives stands for no restriction: it holds everywhere.
    """
    if not condition:
        return alternatives
    return tuple(tuple(dict.fromkeys((*condition, *alternative))) for alternative in alternatives or [()])


class Cases(Node):
    """A formula by cases. A *row* is a formula with its condition, and the first row whose condition holds applies.

    Each argument is one row, as `Tuple(formula, Tuple(*relations))`.
    """

    @classmethod
    def of(cls, rows: Iterable[tuple[Expr, Condition]]) -> Self:
        """The formula by cases that has these rows."""
        return cls(*(Tuple(formula, Tuple(*condition)) for formula, condition in rows))

    @property
    def rows(self) -> list[tuple[Expr, Condition]]:
        """Each formula with its condition, in order."""
        rows: tuple[Basic, ...] = self.args
        return [(row.args[0], row.args[1].args) for row in rows]

    def enclose(self, ball_of: BallOf) -> arb:
        """Raise CannotTell: a formula by cases has symbols, so no numerical interval can be given for its value."""
        raise CannotTell("the symbols need values before a case can be chosen")
