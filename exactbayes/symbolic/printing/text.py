"""Expressions as text that can be read back: one spelling for people, and one that SymPy reads too."""

import builtins
import keyword
from typing import ClassVar

import sympy
from sympy import Basic, Expr, S, Symbol

from exactbayes.symbolic.conditions import Cases, Relation
from exactbayes.symbolic.nodes import Binder
from exactbayes.symbolic.printing.base import Binding, Printed, Printer
from exactbayes.symbolic.printing.notation import Named
from exactbayes.symbolic.printing.order import Quotient

_CONSTANTS = frozenset({"e", "pi", "oo", "inf"})


class TextPrinter(Printer):
    power_sign: ClassVar[str] = "^"
    function_names: ClassVar[dict[str, str]] = {"log": "ln", "Min": "min", "Max": "max", "Abs": "abs"}

    def bracketed(self, text: str) -> str:
        return f"({text})"

    def quotient(self, quotient: Quotient) -> Printed:
        above = self._factors(quotient.above)
        if not quotient.below:
            return above
        below = self.bound(self._factors(quotient.below), Binding.POWER)
        return Printed(f"{self.bound(above, Binding.PRODUCT)}/{below}", Binding.PRODUCT)

    def _factors(self, factors: list[Expr]) -> Printed:
        if len(factors) <= 1:
            return self.printed(factors[0] if factors else S.One)
        return Printed("*".join(self.text(factor, Binding.POWER) for factor in factors), Binding.PRODUCT)

    def power(self, base: Expr, exponent: Expr) -> Printed:
        if exponent is S.Half:
            return self.call("sqrt", base)
        return Printed(
            self.text(base, Binding.ATOM) + self.power_sign + self.text(exponent, Binding.ATOM), Binding.POWER
        )

    def call(self, name: str, *arguments: Basic) -> Printed:
        return Printed(f"{self.function_names.get(name, name)}({', '.join(map(self.text, arguments))})")

    def is_misread(self, name: str) -> bool:
        return name in _CONSTANTS

    def print_Symbol(self, symbol: Symbol) -> Printed:
        return Printed(f"Symbol({symbol.name!r})" if self.is_misread(symbol.name) else symbol.name)

    def print_Named(self, name: Named) -> Printed:
        return Printed(name.text, Binding.POWER if name.text.endswith("*") else Binding.ATOM)

    def print_Times(self, node: Expr) -> Printed:
        text = self.text(node.args[0], Binding.PRODUCT)
        for factor in node.args[1:]:
            is_spaced = isinstance(factor, Named) and not factor.text[0].isdigit() and "/" not in text
            text += (" " if is_spaced else " * ") + self.text(factor, Binding.PRODUCT)
        return Printed(text, Binding.PRODUCT)

    def print_Over(self, node: Expr) -> Printed:
        above, below = self.text(node.args[0], Binding.PRODUCT), self.text(node.args[1], Binding.POWER)
        return Printed(f"{above} / {below}" if " " in above + below else f"{above}/{below}", Binding.PRODUCT)

    def print_Pi(self, _: Expr) -> Printed:
        return Printed("pi")

    def print_Infinity(self, _: Expr) -> Printed:
        return Printed("oo")

    def print_Tuple(self, items: Basic) -> Printed:
        return self.call("", *items.args)

    def print_Abs(self, node: Expr) -> Printed:
        inner = self.text(node.args[0])
        return Printed(f"abs({inner})" if "|" in inner else f"|{inner}|")

    def print_Exp(self, node: Expr) -> Printed:
        return Printed("e") if node.args[0] is S.One else self.call("exp", *node.args)

    def print_Sum(self, node: Binder) -> Printed:
        return self.call(type(node).__name__, node.body, sympy.Tuple(*node.args[1:4]))

    print_Integral = print_Sum

    def print_LongSum(self, node: Binder) -> Printed:
        return self.call("Sum", node.body, sympy.Tuple(*node.args[1:4]))

    print_EndlessSum = print_LongSum

    def print_Cases(self, cases: Cases) -> Printed:
        rows = []
        for formula, condition in cases.rows:
            tests = [self._test(relation, alone=len(condition) == 1) for relation in condition]
            rows.append(f"({self.text(formula)}, {' & '.join(tests) or 'True'})")
        return Printed(f"Piecewise({', '.join(rows)})")

    def _test(self, relation: Relation, alone: bool) -> str:
        if name := {"=": "Eq", "!=": "Ne"}.get(relation.operator):
            return self.call(name, relation.left, relation.right).text
        return self.text(relation, Binding.SUM if alone else Binding.ATOM)


class PortablePrinter(TextPrinter):
    power_sign = "**"
    function_names: ClassVar[dict[str, str]] = {}

    def is_misread(self, name: str) -> bool:
        is_taken = name in _CONSTANTS or name in vars(sympy) or name in vars(builtins) or keyword.iskeyword(name)
        return is_taken or not (name.isascii() and name.isidentifier())

    def print_Abs(self, node: Expr) -> Printed:
        return self.call("Abs", *node.args)

    def print_Exp(self, node: Expr) -> Printed:
        return self.call("exp", *node.args)

    def print_Gamma(self, node: Expr) -> Printed:
        return self.call("gamma", *node.args)
