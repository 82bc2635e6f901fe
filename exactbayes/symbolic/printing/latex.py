"""Expressions in LaTeX as a textbook sets them. The output needs only amsmath and amssymb."""

import copy
import re
from itertools import islice
from typing import ClassVar

from sympy import Basic, Expr, S, Symbol, preorder_traversal

from exactbayes.symbolic import functions as nodes
from exactbayes.symbolic.conditions import Cases
from exactbayes.symbolic.nodes import Binder, Node
from exactbayes.symbolic.printing.base import Binding, Printed, Printer
from exactbayes.symbolic.printing.names import braced, symbol_latex
from exactbayes.symbolic.printing.notation import Named
from exactbayes.symbolic.printing.order import Quotient, base_and_exponent, is_square_root

_TALL = re.compile(r"\\(frac|binom|sum|int|begin)(?![a-z])")
_STARTS_AS_NUMBER = re.compile(r"\d|\\frac|\(-[\d.]+\)")
_SHORT_EXPONENT = 9  # parts of an expression
_FUNCTIONS = {
    "Phi": r"\Phi",
    "Phi^-1": r"\Phi^{-1}",
    "tan": r"\tan",
    "gamma": r"\Gamma",
    "loggamma": r"\ln\Gamma",
    "digamma": r"\psi",
    "atan": r"\arctan",
    "exp": r"\exp",
    "log": r"\ln",
    "Min": r"\min",
    "Max": r"\max",
    "lowergamma": r"\gamma",
    "uppergamma": r"\Gamma",
}


def _fenced(left: str, text: str, right: str) -> str:
    return rf"\left{left}{text}\right{right}" if _TALL.search(text) else left + text + right


def _is_function(factor: Expr) -> bool:
    base = base_and_exponent(factor)[0]
    return isinstance(base, Node) and not isinstance(base, nodes.Abs | nodes.Choose | nodes.Gamma)


def _may_take_in(last: tuple[Expr, Printed], divisors: list[Expr]) -> bool:
    """Whether a slash after this factor would have two readings, as in ln a/b and ln(1 - p)/p."""
    factor, printed = last
    is_of_sum = isinstance(factor, nodes.Log) and factor.args[0].is_Add
    return printed.binding == Binding.OPEN or (is_of_sum and not all(divisor.is_Rational for divisor in divisors))


class LatexPrinter(Printer):
    operators: ClassVar[dict[str, str]] = {"<=": r"\le", ">=": r"\ge", "!=": r"\ne"}
    word = r" \text{{ {} }} "
    in_script = False  # there a fraction is written with a slash

    def script(self, expression: Expr) -> str:
        printer = copy.copy(self)
        printer.in_script = True
        return braced(printer.text(expression))

    def bracketed(self, text: str) -> str:
        return _fenced("(", text, ")")

    def quotient(self, quotient: Quotient) -> Printed:
        above, below = (
            [(factor, self.printed(factor)) for factor in side] for side in (quotient.above, quotient.below)
        )
        if not below:
            return self._factors(above)
        denominator = self._factors(below)
        if self.in_script:
            numerator = self.bound(self._factors(above), Binding.PRODUCT if len(above) > 1 else Binding.POWER)
            if above and _may_take_in(above[-1], quotient.below):
                numerator = self.bracketed(self._factors(above).text)
            return Printed(f"{numerator}/{self.bound(denominator, Binding.POWER)}", Binding.PRODUCT)
        beside: list[tuple[Expr, Printed]] = []  # tall factors and functions stand after a plain fraction
        if not (
            _TALL.search(denominator.text) or any(factor.has(nodes.Log, nodes.Exp, nodes.Phi) for factor, _ in below)
        ):
            is_number = len(below) == 1 and (below[0][0].is_Integer or below[0][0] is S.Pi)
            while above and (_TALL.search(above[-1][1].text) or (is_number and _is_function(above[-1][0]))):
                if above[-1][0].is_Rational or (above[-1][0].is_Add and len(above) == 1 and not is_number):
                    break
                beside.insert(0, above.pop())
        fraction = Printed(rf"\frac{{{self._factors(above).text}}}{{{denominator.text}}}", Binding.POWER)
        return self._factors([(S.One, fraction), *beside])

    def _factors(self, factors: list[tuple[Expr, Printed]]) -> Printed:
        if len(factors) <= 1:
            return factors[0][1] if factors else Printed("1")
        text = ""
        for index, (_, printed) in enumerate(factors):
            closes_itself = index == len(factors) - 1 or isinstance(factors[index + 1][0], nodes.Log)
            piece = self.bound(printed, Binding.OPEN if closes_itself else Binding.POWER)
            if index and _STARTS_AS_NUMBER.match(piece):
                text += r" \cdot "
            elif index:
                spaced = is_square_root(factors[index - 1][0]) or piece.startswith(
                    (r"\Phi", r"\Gamma", r"\mathit", "e^")
                )
                spaced = spaced or isinstance(factors[index][0], Named)
                text += r"\," if spaced or factors[index - 1][1].text.startswith(r"\mathit") else " "
            text += piece
        return Printed(text, Binding.PRODUCT)

    def power(self, base: Expr, exponent: Expr) -> Printed:
        if exponent is S.Half:
            return Printed(rf"\sqrt{{{self.text(base)}}}", Binding.POWER)
        fractions = LatexPrinter(names=self.names) if exponent.is_Rational else self
        printed = self.printed(base)
        if ("^" in printed.text and base in self.names) or printed.text.startswith(r"\exp"):
            printed = Printed(printed.text, Binding.POWER)
        return Printed(f"{self.bound(printed, Binding.ATOM)}^{fractions.script(exponent)}", Binding.POWER)

    def call(self, name: str, *arguments: Basic) -> Printed:
        function = _FUNCTIONS.get(name) or r"\operatorname{" + name.replace("_", r"\_") + "}"
        return Printed(function + self.bracketed(", ".join(map(self.text, arguments))))

    def print_Symbol(self, symbol: Symbol) -> Printed:
        return Printed(symbol_latex(symbol.name))

    def print_Named(self, name: Named) -> Printed:
        return Printed(name.latex, Binding.POWER if "^" in name.latex else Binding.ATOM)

    def print_Times(self, node: Expr) -> Printed:
        factors = []
        for factor in node.args:
            printed = self.printed(factor)
            runs_on = printed.binding == Binding.PRODUCT and not self.in_script and not factor.has(nodes.Log, Binder)
            factors.append((factor, Printed(printed.text, Binding.POWER) if runs_on else printed))
        return self._factors(factors)

    def print_Over(self, node: Expr) -> Printed:
        if self.in_script:
            return self.quotient(Quotient([node.args[0]], [node.args[1]]))
        return Printed(r"\frac{{{}}}{{{}}}".format(*map(self.text, node.args)), Binding.POWER)

    def print_Pi(self, _: Expr) -> Printed:
        return Printed(r"\pi")

    def print_Infinity(self, _: Expr) -> Printed:
        return Printed(r"\infty")

    def print_Abs(self, node: Expr) -> Printed:
        return Printed(rf"\left|{self.text(node.args[0])}\right|")

    def print_Floor(self, node: Expr) -> Printed:
        return Printed(_fenced(r"\lfloor ", self.text(node.args[0]), r"\rfloor "))

    def print_Ceiling(self, node: Expr) -> Printed:
        return Printed(_fenced(r"\lceil ", self.text(node.args[0]), r"\rceil "))

    def print_Choose(self, node: Expr) -> Printed:
        return Printed(r"\binom{{{}}}{{{}}}".format(*map(self.text, node.args)))

    def print_Exp(self, node: Expr) -> Printed:
        exponent = node.args[0]
        if exponent is S.One:
            return Printed("e")
        parts = list(islice(preorder_traversal(exponent), _SHORT_EXPONENT + 1))
        if len(parts) > _SHORT_EXPONENT or any(part.is_Rational and abs(part.p) + part.q > 10**15 for part in parts):
            return self.call("exp", exponent)
        return Printed(f"e^{self.script(exponent)}", Binding.POWER)

    def print_Log(self, node: Expr) -> Printed:
        argument = self.printed(node.args[0])
        is_fraction = argument.binding == Binding.POWER and argument.text.startswith(r"\frac")
        if is_fraction or argument.binding == Binding.ATOM:
            return Printed(rf"\ln {argument.text}", Binding.OPEN)
        return Printed(r"\ln" + self.bracketed(argument.text), Binding.POWER)

    def print_Sum(self, node: Binder) -> Printed:
        low, high = node.args[2:4]
        start = rf"\sum_{{{self.text(node.variable)} = {self.script(low)}}}^{self.script(high)}"
        return Printed(f"{start} {self.text(node.body, Binding.PRODUCT)}", Binding.OPEN)

    print_LongSum = print_Sum

    def print_Integral(self, node: Binder) -> Printed:
        low, high = map(self.script, node.args[2:4])
        body = self.text(node.body, Binding.PRODUCT)
        return Printed(rf"\int_{low}^{high} {body} \, d{self.text(node.variable)}", Binding.OPEN)

    def print_BetaBelow(self, node: Expr) -> Printed:
        shapes = ", ".join(map(self.text, node.args[:2]))
        return Printed(f"I_{{{self.script(node.args[2])}}}{self.bracketed(shapes)}")

    def print_Root(self, node: Binder) -> Printed:
        interval = " < ".join(map(self.script, (node.args[2], node.variable, node.args[3])))
        return Printed(rf"\operatorname{{root}}_{{{interval}}}{self.bracketed(self.text(node.body))}")

    def print_Cases(self, cases: Cases) -> Printed:
        rows = [
            rf"\displaystyle {self.text(formula)} & "
            + (rf"\text{{if }} {self.condition(condition)}" if condition else r"\text{otherwise}")
            for formula, condition in cases.rows
        ]
        separator = r" \\[2ex] " if any(map(_TALL.search, rows)) else r" \\ "
        return Printed(rf"\begin{{cases}} {separator.join(rows)} \end{{cases}}", Binding.SUM)
