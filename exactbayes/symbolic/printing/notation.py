"""Nodes that exist to be shown: names, arithmetic that is left undone, and the signs for sums and integrals.

A node is one of the project's own kinds of SymPy expression, which SymPy does not simplify. So a step of a derivation,
such as 0.5 * 0.2 + 0.5 * 0.7, can be printed as it is written.
"""

from typing import Self

from flint import arb
from sympy import Expr, Mul, S, Tuple

from exactbayes.symbolic.nodes import BallOf, Binder, Node
from exactbayes.symbolic.printing.order import is_negative
from exactbayes.symbolic.printing.written import Binding, Printed, Writer, Written


class Named(Node):
    """A name that is printed in place of the expression `meaning`, as `text` or as `latex`.

    A name with a free index, such as π_i, stands for no one expression, and its `meaning` is None.
    """

    text: str
    latex: str
    meaning: Expr | None

    def __new__(cls, text: str, latex: str, meaning: Expr | None = None) -> Self:
        named = Node.__new__(cls)
        named.text, named.latex, named.meaning = text, latex, meaning
        return named

    def __getnewargs__(self) -> tuple[str, str, Expr | None]:
        return self.text, self.latex, self.meaning

    def _hashable_content(self) -> tuple[str, str, Expr]:
        """What SymPy compares and hashes."""
        return self.text, self.latex, S.NaN if self.meaning is None else self.meaning

    def enclose(self, ball_of: BallOf) -> arb:
        """An interval that is proved to hold the value of `meaning`, as `ball_of` computes it."""
        assert self.meaning is not None
        ball: arb = ball_of(self.meaning)
        return ball


class Plus(Node):
    """A sum that is printed with its terms in their given order, and not added up."""


class Times(Node):
    """A product that is printed with its factors in their given order, and not multiplied out."""


class Over(Node):
    """A fraction that is printed with its given numerator and denominator, and not cancelled."""


class Bars(Node):
    """An expression between the bars of an absolute value."""


class _OverRange(Binder, Written):
    """A node whose arguments begin with a body, a variable and the two ends of the variable's range."""

    def in_text(self, writer: Writer) -> Printed:
        """The node in text for people."""
        return writer.call(self.name, self.body, Tuple(*self.args[1:4]))

    def in_portable_text(self, writer: Writer) -> Printed:
        """The node in text that SymPy reads too."""
        return self.in_text(writer)


class SumSign(_OverRange):
    """The base of nodes that are written Σ body, for the variable from the third argument to the fourth."""

    name = "Sum"

    def in_latex(self, writer: Writer) -> Printed:
        """The node in LaTeX."""
        low, high = map(writer.script, self.args[2:4])
        body = writer.text(self.body, Binding.PRODUCT)
        return Printed(rf"\sum_{{{writer.text(self.variable)} = {low}}}^{high} {body}", Binding.OPEN)


class IntegralSign(_OverRange):
    """The base of nodes that are written ∫ body, for the variable from the third argument to the fourth."""

    name = "Integral"

    def in_latex(self, writer: Writer) -> Printed:
        """The node in LaTeX."""
        low, high = map(writer.script, self.args[2:4])
        body = writer.text(self.body, Binding.PRODUCT)
        return Printed(rf"\int_{low}^{high} {body} \, d{writer.text(self.variable)}", Binding.OPEN)


def negated(term: Expr) -> Expr:
    """-term, where a sum keeps its brackets."""
    return Mul(S.NegativeOne, term, evaluate=False) if term.is_Add else -term


def plus(*terms: Expr) -> Expr:
    """The sum of the terms, left undone and in their order, without zeros."""
    flat: list[Expr] = []
    for term in terms:
        flat += term.args if isinstance(term, Plus) else [term]
    kept = [term for term in flat if term is not S.Zero]
    if len(kept) > 1:
        return Plus(*kept)
    return kept[0] if kept else S.Zero


def minus(first: Expr, second: Expr) -> Expr:
    """first - second, left undone."""
    return plus(first, negated(second))


def times(*factors: Expr) -> Expr:
    """The product of the factors, left undone and in their order, without ones. A leading minus sign is taken out."""
    kept = [factor for factor in factors if factor is not S.One]
    if len(kept) <= 1:
        return kept[0] if kept else S.One
    if is_negative(kept[0]):
        return negated(times(-kept[0], *kept[1:]))
    return Times(*kept)


def over(numerator: Expr, denominator: Expr) -> Expr:
    """numerator/denominator, left undone. A leading minus sign is taken out."""
    if denominator is S.One:
        return numerator
    if is_negative(numerator):
        return negated(over(-numerator, denominator))
    return Over(numerator, denominator)
