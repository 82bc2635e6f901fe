"""The ranges that parameters must lie in."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from sympy import Add, Expr, Integer, S

from exactbayes import limits
from exactbayes.errors import InputError, LimitError
from exactbayes.parsing.numbers import as_parameter
from exactbayes.symbolic.build import INFINITIES
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.nodes import has_symbols
from exactbayes.symbolic.printing.forms import to_text
from exactbayes.symbolic.signs.proved import compare


class Requirement(NamedTuple):
    """`value` lies between `low` and `high`. If `closed`, a number may be an end, and so may a `whole` symbol."""

    name: str
    value: Expr
    wording: str  # completes "it must be ..."
    low: Expr = S.NegativeInfinity
    high: Expr = S.Infinity
    closed: bool = False
    whole: bool = False

    def check(self, owner: str) -> None:
        if has_symbols(self.value):
            return
        least = 0 if self.closed else 1
        inside = (has_symbols(self.low) or compare(self.value, self.low) >= least) and (
            has_symbols(self.high) or compare(self.high, self.value) >= least
        )
        if not inside or (self.whole and not self.value.is_Integer):
            raise InputError(f"{owner}: {self.name} is {to_text(self.value, decimals=True)}; it must be {self.wording}")
        if self.whole and abs(self.value.p) > limits.COUNT:
            raise LimitError(f"{owner}: {self.name} is too large; the limit is 10^{len(str(limits.COUNT)) - 1}")

    def relations(self) -> list[Relation]:
        """What this assumes of the symbols."""
        if self.low == self.high:
            return [Relation(self.value, "=", self.low)] if self.value.free_symbols else []
        operator = "<=" if self.whole and self.closed else "<"
        bounds = [Relation(self.low, operator, self.value), Relation(self.value, operator, self.high)]
        return [bound for bound in bounds if bound.free_symbols and not bound.has(*INFINITIES)]


def positive(name: str, value: Expr) -> Requirement:
    return Requirement(name, value, "positive", low=S.Zero)


def probability(name: str, value: Expr) -> Requirement:
    is_slip = value.is_Integer and 2 < value.p < 100  # of a percent sign, or of a decimal comma
    remedy = f" (write {value}% with its sign, or 0.{value} with a decimal point, not a comma)" if is_slip else ""
    return Requirement(name, value, f"between 0 and 1{remedy}", S.Zero, S.One, closed=True)


def count(name: str, value: Expr, least: int = 0) -> Requirement:
    return Requirement(name, value, f"a whole number, {least} or more", low=Integer(least), closed=True, whole=True)


def greater(name: str, value: Expr, other_name: str, other: Expr) -> Requirement:
    return Requirement(name, value, f"greater than {other_name}", low=other)


def sum_of_one(name: str, values: Iterable[Expr], remedy: str = "") -> Requirement:
    return Requirement(f"the sum of the {name}", Add(*values), f"exactly 1{remedy}", S.One, S.One, closed=True)


def one_of(family: str, before: list[Any], unnamed: Any, **named: Any) -> tuple[str, Expr]:
    """The name and value of a parameter that books read in two ways. Unnamed, it may only be 1, where they agree."""
    given = [(name, value) for name, value in named.items() if value is not None]
    if len(given) + (unnamed is not None) != 1:
        raise InputError(f"{family} needs exactly one of {' and '.join(named)}")
    if given:
        return given[0][0], as_parameter(given[0][1])
    *first, value = (to_text(as_parameter(each), decimals=True) for each in (*before, unnamed))
    if value != "1":
        spellings = " or ".join(f"{family}({', '.join([*first, f'{name}={value}'])})" for name in named)
        raise InputError(f"{family}({', '.join([*first, value])}) is read in two ways; write {spellings}")
    return next(iter(named)), S.One
