"""The ranges that the parameters of a distribution must lie in."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sympy import Add, Expr, Integer, S

from exactbayes import limits
from exactbayes.errors import InputError, LimitError
from exactbayes.parsing.numbers import as_parameter
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.nodes import INFINITIES, has_symbols
from exactbayes.symbolic.printing.forms import to_text
from exactbayes.symbolic.signs.proved import compare


class Requirement(NamedTuple):
    """The range that a parameter must lie in: low < value < high. `name` is what messages call the parameter.

    `whole` asks for a whole number. If `closed`, a value that is a number may equal an end. A value with symbols is
    assumed to lie strictly inside, unless the range is both `closed` and `whole`, or is a single point.
    """

    name: str
    value: Expr
    wording: str  # completes "it must be ..."
    low: Expr = S.NegativeInfinity
    high: Expr = S.Infinity
    closed: bool = False
    whole: bool = False

    def check(self, owner: str) -> None:
        """Refuse a number outside the range, in a message that begins with the `owner`. A formula passes."""
        if has_symbols(self.value):
            return
        is_inside = self._may_ascend(self.low, self.value) and self._may_ascend(self.value, self.high)
        if not is_inside or (self.whole and not self.value.is_Integer):
            raise InputError(f"{owner}: {self.name} is {to_text(self.value, decimals=True)}; it must be {self.wording}")
        if self.whole and abs(self.value.p) > limits.COUNT:
            raise LimitError(f"{owner}: {self.name} is too large; the limit is 10^{len(str(limits.COUNT)) - 1}")

    def _may_ascend(self, lesser: Expr, greater: Expr) -> bool:
        """Whether lesser < greater, or <= in a closed range. If either holds symbols, it is taken to be true."""
        if has_symbols(lesser) or has_symbols(greater):
            return True
        order = compare(greater, lesser)
        return order > 0 or (order == 0 and self.closed)

    def relations(self) -> list[Relation]:
        """The range as relations, such as 0 < p and p < 1, that are assumed of the symbols; none for plain numbers."""
        if self.low == self.high:
            return [Relation(self.value, "=", self.low)] if self.value.free_symbols else []
        operator = "<=" if self.whole and self.closed else "<"
        bounds = [Relation(self.low, operator, self.value), Relation(self.value, operator, self.high)]
        return [bound for bound in bounds if bound.free_symbols and not bound.has(*INFINITIES)]


def positive(name: str, value: Expr) -> Requirement:
    """value > 0."""
    return Requirement(name, value, "positive", low=S.Zero)


def probability(name: str, value: Expr) -> Requirement:
    """0 <= value <= 1. For a whole number such as 30, the message suggests a lost percent sign or a decimal comma."""
    wording = "between 0 and 1"
    if value.is_Integer and 2 < value.p < 100:
        wording += f" (write {value}% with its sign, or 0.{value} with a decimal point, not a comma)"
    return Requirement(name, value, wording, S.Zero, S.One, closed=True)


def count(name: str, value: Expr, least: int = 0) -> Requirement:
    """value is a whole number, and value >= least."""
    return Requirement(name, value, f"a whole number, {least} or more", low=Integer(least), closed=True, whole=True)


def greater(name: str, value: Expr, other_name: str, other: Expr) -> Requirement:
    """value > other."""
    return Requirement(name, value, f"greater than {other_name}", low=other)


def sum_of_one(name: str, values: Iterable[Expr], remedy: str = "") -> Requirement:
    """Σ values = 1."""
    return Requirement(f"the sum of the {name}", Add(*values), f"exactly 1{remedy}", S.One, S.One, closed=True)


def one_of(family: str, before: Sequence[object], unnamed: object, **named: object) -> tuple[str, Expr]:
    """The name and value of a parameter that books read in two ways, such as a rate or a scale.

    Without a name it may only be 1, where both readings agree. `before` are the arguments ahead of it, for the message.
    """
    given = [(name, value) for name, value in named.items() if value is not None]
    if len(given) + (unnamed is not None) != 1:
        raise InputError(f"{family} needs exactly one of {' and '.join(named)}")
    if given:
        name, value = given[0]
        return name, as_parameter(value)

    leading = "".join(f"{_typed(argument)}, " for argument in before)
    typed = _typed(unnamed)
    if typed != "1":
        readings = " or ".join(f"{family}({leading}{name}={typed})" for name in named)
        raise InputError(f"{family}({leading}{typed}) is read in two ways; write {readings}")
    return next(iter(named)), S.One


def _typed(given: object) -> str:
    """A parameter as a user would type it."""
    return to_text(as_parameter(given), decimals=True)
