"""The ranges that parameters must lie in."""

from dataclasses import dataclass

from sympy import Expr, S

from exactbayes import limits
from exactbayes.errors import InputError, LimitError
from exactbayes.expressions.numbers import as_parameter
from exactbayes.values.conditions import Relation
from exactbayes.values.signs import compare

__all__ = ["Requirement", "as_parameter", "count", "greater", "positive", "probability"]


@dataclass(frozen=True)
class Requirement:
    """`value` lies between `low` and `high`. If `closed`, a number may be an end, and so may a `whole` symbol."""

    name: str
    value: Expr
    wording: str  # completes "it must be ..."
    low: Expr = S.NegativeInfinity
    high: Expr = S.Infinity
    closed: bool = False
    whole: bool = False

    def check(self, owner: str) -> None:
        if self.value.free_symbols:
            return
        least = 0 if self.closed else 1
        inside = all(
            end.free_symbols or side * compare(self.value, end) >= least
            for end, side in ((self.low, 1), (self.high, -1))
        )
        if not inside or (self.whole and not self.value.is_Integer):
            raise InputError(f"{owner}: {self.name} is {self.value}; it must be {self.wording}")
        if self.whole and abs(self.value.p) > limits.COUNT:
            raise LimitError(f"{owner}: {self.name} is too large; the limit is 10^{len(str(limits.COUNT)) - 1}")

    def relations(self) -> list[Relation]:
        """What this assumes of the symbols."""
        operator = "<=" if self.whole and self.closed else "<"
        bounds = [Relation(self.low, operator, self.value), Relation(self.value, operator, self.high)]
        return [bound for bound in bounds if bound.free_symbols and not bound.has(S.Infinity, S.NegativeInfinity)]


def positive(name: str, value: Expr) -> Requirement:
    return Requirement(name, value, "positive", low=S.Zero)


def probability(name: str, value: Expr) -> Requirement:
    return Requirement(name, value, "between 0 and 1", S.Zero, S.One, closed=True)


def count(name: str, value: Expr, least: int = 0) -> Requirement:
    return Requirement(name, value, f"a whole number, {least} or more", low=S(least), closed=True, whole=True)


def greater(name: str, value: Expr, other_name: str, other: Expr) -> Requirement:
    return Requirement(name, value, f"greater than {other_name}", low=other)
