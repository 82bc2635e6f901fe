"""Formulas as they are written on the way to a result: names, and arithmetic that is left undone."""

from typing import Any, Self

from flint import arb
from sympy import Expr, Mul, S

from exactbayes.symbolic.nodes import BallOf, Node
from exactbayes.symbolic.printing.order import is_negative


class Named(Node):
    """A name that stands for `meaning`. One with a free index, such as π_i, has none."""

    text: str
    latex: str
    meaning: Expr | None

    def __new__(cls, text: str, latex: str, meaning: Expr | None = None) -> Self:
        named: Self = Node.__new__(cls)
        named.text, named.latex, named.meaning = text, latex, meaning
        return named

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.text, self.latex, self.meaning

    def _hashable_content(self) -> tuple[Any, ...]:
        return self.text, self.latex, S.NaN if self.meaning is None else self.meaning

    def enclose(self, ball_of: BallOf) -> arb:
        return ball_of(self.meaning)


class Plus(Node):
    """Terms in their given order."""


class Times(Node):
    """Factors in their given order."""


class Over(Node):
    """A numerator and a denominator."""


def negated(term: Expr) -> Expr:
    return Mul(S.NegativeOne, term, evaluate=False) if term.is_Add else -term


def plus(*terms: Expr) -> Expr:
    kept = [part for term in terms for part in (term.args if isinstance(term, Plus) else [term]) if part is not S.Zero]
    return Plus(*kept) if len(kept) > 1 else kept[0] if kept else S.Zero


def minus(first: Expr, second: Expr) -> Expr:
    return plus(first, negated(second))


def times(*factors: Expr) -> Expr:
    kept = [factor for factor in factors if factor is not S.One]
    if len(kept) > 1 and is_negative(kept[0]):
        return negated(times(-kept[0], *kept[1:]))
    return Times(*kept) if len(kept) > 1 else kept[0] if kept else S.One


def over(numerator: Expr, denominator: Expr) -> Expr:
    if is_negative(numerator) and denominator is not S.One:
        return negated(over(-numerator, denominator))
    return numerator if denominator is S.One else Over(numerator, denominator)
