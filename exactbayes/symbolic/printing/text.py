"""Expressions as text that can be read back: one notation for people, and a portable one that SymPy reads too.

A `Printed` is a piece of text with its `Binding`: its precedence, which decides where it needs brackets. A node is one
of the project's own kinds of expression, such as Φ(t), and may supply its own notation. An operation that is "left
undone" is shown as it is written, for a step of a derivation.
"""

import builtins
import keyword
from collections.abc import Mapping, Sequence
from typing import ClassVar

import sympy
from sympy import Basic, Expr, S, Tuple

from exactbayes.symbolic.conditions import Cases, Relation
from exactbayes.symbolic.printing.base import Printer
from exactbayes.symbolic.printing.notation import Named
from exactbayes.symbolic.printing.order import Quotient
from exactbayes.symbolic.printing.written import Binding, Printed, Written

_CONSTANT_NAMES = frozenset({"e", "pi", "oo", "inf"})
_RELATIONS_AS_CALLS = {"=": "Eq", "!=": "Ne"}


class TextPrinter(Printer):
    """Text for people, such as `ln(2)*x^2`."""

    constants: ClassVar[Mapping[Expr, str]] = {S.Pi: "pi", S.Infinity: "oo"}
    power_sign: ClassVar[str] = "^"

    def special_notation(self, node: Written) -> Printed | None:
        """What the node writes for itself in this notation, if anything."""
        return node.in_text(self)

    def name_of(self, node: Written) -> str:
        """The node's name in this notation."""
        return node.text_name or node.name

    def is_misread(self, name: str) -> bool:
        """Whether a symbol of this name would be read back as something else."""
        return name in _CONSTANT_NAMES

    def symbol(self, name: str) -> str:
        """The symbol of this name."""
        return f"Symbol({name!r})" if self.is_misread(name) else name

    def named(self, name: Named) -> Printed:
        """A name that stands for an expression."""
        return Printed(name.text, Binding.POWER if name.text.endswith("*") else Binding.ATOM)

    def bracketed(self, text: str, left: str = "(", right: str = ")") -> str:
        """The text between brackets."""
        return left + text + right

    def script(self, expression: Expr) -> str:
        """The expression as it stands after ^ or _."""
        return self.text(expression, Binding.ATOM)

    def call(self, name: str, *arguments: Basic) -> Printed:
        """name(arguments)."""
        return Printed(f"{name}({', '.join(map(self.text, arguments))})")

    def group(self, items: Basic) -> Printed:
        """Something that is not a number, such as a tuple of arguments."""
        return self.call("", *items.args) if isinstance(items, Tuple) else super().group(items)

    def absolute(self, expression: Expr) -> Printed:
        """|expression|."""
        inner = self.text(expression)
        return Printed(f"abs({inner})" if "|" in inner else f"|{inner}|")

    def power(self, base: Expr, exponent: Expr) -> Printed:
        """base^exponent, where the exponent is not a negative rational."""
        if exponent is S.Half:
            return self.call("sqrt", base)
        return Printed(self.text(base, Binding.ATOM) + self.power_sign + self.script(exponent), Binding.POWER)

    def quotient(self, quotient: Quotient) -> Printed:
        """A product, with a fraction line if it has divisors."""
        above = self._factors(quotient.above)
        if not quotient.below:
            return above
        below = self.bound(self._factors(quotient.below), Binding.POWER)
        return Printed(f"{self.bound(above, Binding.PRODUCT)}/{below}", Binding.PRODUCT)

    def _factors(self, factors: list[Expr]) -> Printed:
        """The factors joined by *; 1 if there are none."""
        if len(factors) <= 1:
            return self.printed(factors[0] if factors else S.One)
        *leading, last = (self.text(factor, Binding.POWER) for factor in factors)
        closed = [f"({text})" if text.endswith("*") else text for text in leading]  # x* times y is not x**y
        return Printed("*".join([*closed, last]), Binding.PRODUCT)

    def times(self, factors: Sequence[Expr]) -> Printed:
        """A multiplication that is left undone."""
        text = self.text(factors[0], Binding.PRODUCT)
        for factor in factors[1:]:
            needs_no_sign = isinstance(factor, Named) and not factor.text[0].isdigit() and "/" not in text
            text += " " if needs_no_sign else " * "
            text += self.text(factor, Binding.PRODUCT)
        return Printed(text, Binding.PRODUCT)

    def over(self, numerator: Expr, denominator: Expr) -> Printed:
        """A division that is left undone."""
        above, below = self.text(numerator, Binding.PRODUCT), self.text(denominator, Binding.POWER)
        return Printed(f"{above} / {below}" if " " in above + below else f"{above}/{below}", Binding.PRODUCT)

    def cases(self, cases: Cases) -> Printed:
        """A formula by cases."""
        rows = []
        for formula, condition in cases.rows:
            tests = [self._test(relation, is_alone=len(condition) == 1) for relation in condition]
            rows.append(f"({self.text(formula)}, {' & '.join(tests) or 'True'})")
        return Printed(f"Piecewise({', '.join(rows)})")

    def _test(self, relation: Relation, *, is_alone: bool) -> str:
        """A relation as SymPy's `Piecewise` takes it."""
        if relation.operator in _RELATIONS_AS_CALLS:
            return self.call(_RELATIONS_AS_CALLS[relation.operator], relation.left, relation.right).text
        return self.text(relation, Binding.SUM if is_alone else Binding.ATOM)


class PortablePrinter(TextPrinter):
    """Text that SymPy reads too, such as `log(2)*x**2`."""

    power_sign = "**"

    def special_notation(self, node: Written) -> Printed | None:
        """What the node writes for itself in this notation, if anything."""
        return node.in_portable_text(self)

    def name_of(self, node: Written) -> str:
        """The node's name in this notation."""
        return node.name

    def is_misread(self, name: str) -> bool:
        """Whether a symbol of this name would be read back as something else."""
        is_taken = name in _CONSTANT_NAMES or name in vars(sympy) or name in vars(builtins) or keyword.iskeyword(name)
        return is_taken or not (name.isascii() and name.isidentifier())
