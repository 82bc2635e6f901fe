"""Expressions and relations as text, as text that SymPy reads too, and as LaTeX.

Sums and products made with `evaluate=False` keep their order. `decimals` prints 4/5 as 0.8, and `names` gives
the text that stands in for parts of the expression.
"""

from collections.abc import Mapping, Sequence

import sympy
from sympy import Basic, Expr

from exactbayes.symbolic.conditions import Condition
from exactbayes.symbolic.functions import Erfc, ErfInverse, Phi, PhiInverse
from exactbayes.symbolic.printing.base import Binding
from exactbayes.symbolic.printing.latex import LatexPrinter
from exactbayes.symbolic.printing.text import PortablePrinter, TextPrinter

_QUOTED = 200  # characters


def to_text(expression: Basic, *, decimals: bool = False, names: Mapping[Expr, str] | None = None) -> str:
    return TextPrinter(decimals, names).text(expression)


def quoted(expression: Basic) -> str:
    """For a message: cut short if it is long."""
    text = to_text(expression)
    return text if len(text) <= _QUOTED else f"{text[: _QUOTED - 30]}...{text[-20:]}"


def to_latex(expression: Basic, *, decimals: bool = False, names: Mapping[Expr, str] | None = None) -> str:
    return LatexPrinter(decimals, names).text(expression)


def to_portable(expression: Basic) -> str:
    """Text that both `expressions` and `sympy.sympify` read back."""
    expression = expression.replace(PhiInverse, lambda chance: sympy.sqrt(2) * ErfInverse(2 * chance - 1))
    return PortablePrinter().text(expression.replace(Phi, lambda argument: Erfc(-argument / sympy.sqrt(2)) / 2))


def as_factor(expression: Basic, *, latex: bool = False) -> str:
    """In brackets unless it can stand in any product, for SymPy's own printers."""
    return (LatexPrinter() if latex else TextPrinter()).text(expression, Binding.POWER)


def conditions_text(
    conditions: Sequence[Condition], *, latex: bool = False, names: Mapping[Expr, str] | None = None
) -> str:
    """The statement that one of the conditions holds, such as `0 < p < 1 and a != b or p = 0`."""
    printer = (LatexPrinter if latex else TextPrinter)(names=names)
    separator = "," * any(len(condition) > 1 for condition in conditions) + printer.word.format("or")
    return separator.join(map(printer.condition, conditions))


def decimal_latex(decimal: str) -> str:
    """The text of `rounding.to_decimal` in LaTeX."""
    figures, _, exponent = decimal.partition("e")
    if exponent:
        return rf"{figures} \times 10^{{{exponent.lstrip('+')}}}".removeprefix(r"1 \times ")
    return decimal.replace("inf", r"\infty")
