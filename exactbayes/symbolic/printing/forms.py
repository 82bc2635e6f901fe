"""Expressions and relations as text, as text that SymPy reads too, and as LaTeX.

Sums and products made with `evaluate=False` keep their order. `decimals` prints 4/5 as 0.8, and `names` gives
the text that stands in for parts of the expression.
"""

from collections.abc import Mapping, Sequence

from sympy import Basic, Expr

from exactbayes.symbolic.conditions import Condition
from exactbayes.symbolic.printing.latex import LatexPrinter
from exactbayes.symbolic.printing.text import PortablePrinter, TextPrinter
from exactbayes.symbolic.printing.written import Binding, Written

_LONGEST_QUOTE = 200  # characters


def to_text(expression: Basic, *, decimals: bool = False, names: Mapping[Expr, str] | None = None) -> str:
    """The expression as text for people, which exactbayes reads back."""
    return TextPrinter(decimals, names).text(expression)


def quoted(expression: Basic) -> str:
    """The expression as text for a message: its middle is left out if it is long."""
    text = to_text(expression)
    return text if len(text) <= _LONGEST_QUOTE else f"{text[: _LONGEST_QUOTE - 30]}...{text[-20:]}"


def to_latex(expression: Basic, *, decimals: bool = False, names: Mapping[Expr, str] | None = None) -> str:
    """The expression as LaTeX for math mode."""
    return LatexPrinter(decimals, names).text(expression)


def to_portable(expression: Basic) -> str:
    """The expression as text that both exactbayes and `sympy.sympify` read back."""
    return PortablePrinter().text(_in_portable_functions(expression))


def _in_portable_functions(expression: Basic) -> Basic:
    """The same value, with each function that SymPy has no name for replaced by its `portable_form`."""
    arguments = tuple(map(_in_portable_functions, expression.args))
    if arguments != expression.args:
        expression = expression.func(*arguments)
    return expression.portable_form() if isinstance(expression, Written) else expression


def as_factor(expression: Basic, *, latex: bool = False) -> str:
    """The expression, in brackets unless it can stand in any product."""
    printer = LatexPrinter() if latex else TextPrinter()
    return printer.text(expression, Binding.POWER)


def conditions_text(
    conditions: Sequence[Condition], *, latex: bool = False, names: Mapping[Expr, str] | None = None
) -> str:
    """The statement that one of the conditions holds, such as `0 < p < 1 and a != b or p = 0`."""
    printer = LatexPrinter(names=names) if latex else TextPrinter(names=names)
    separator = printer.word.format("or")
    if any(len(condition) > 1 for condition in conditions):
        separator = "," + separator
    return separator.join(map(printer.condition, conditions))


def decimal_latex(decimal: str) -> str:
    """A decimal such as 1.5e-7 or inf, in LaTeX."""
    figures, _, exponent = decimal.partition("e")
    if exponent:
        return rf"{figures} \times 10^{{{exponent.lstrip('+')}}}".removeprefix(r"1 \times ")
    return decimal.replace("inf", r"\infty")
