"""The parts from which a distribution is written: as text that reads back, and as LaTeX. A `Math` holds both."""

from collections.abc import Iterable, Mapping, Sequence

from sympy import Expr, S

from exactbayes.symbolic.printing.forms import to_text
from exactbayes.typesetting.blocks import Math, joined
from exactbayes.typesetting.escaping import latex_text
from exactbayes.typesetting.notation import in_a_row, slashed


def format_call(name: str, arguments: Sequence[Math]) -> Math:
    """name(a, b, ...), with brackets as tall as the arguments."""
    head = Math(name, rf"\mathrm{{{name}}}")
    inside = in_a_row(list(arguments), ", ")
    if r"\frac" in inside.latex or r"\begin" in inside.latex:
        return joined(head, Math("(", r"\left("), inside, Math(")", r"\right)"))
    return joined(head, "(", inside, ")")


def format_keyword(name: str, value: Expr) -> Math:
    """A parameter that is written with its name, such as rate=3."""
    return joined(Math(name, rf"\text{{{name}}}"), "=", slashed(value))


def format_list(items: Iterable[Math]) -> Math:
    """The items as a list in square brackets: [a, b, ...]."""
    return joined("[", in_a_row(list(items), ", "), "]")


def format_vector(entries: Iterable[Expr]) -> Math:
    """A vector as the list of its entries, such as [1, 2/3]."""
    return format_list(map(slashed, entries))


def format_matrix(rows: Sequence[Sequence[Expr]]) -> Math:
    """A matrix as the list of its rows, such as [[2, 1], [1, 3]]; or as diag(2, 3) if it is diagonal."""
    diagonal = []
    for i, row in enumerate(rows):
        for j, entry in enumerate(row):
            if i == j:
                diagonal.append(slashed(entry))
            elif entry is not S.Zero:
                return format_list(map(format_vector, rows))
    return format_call("diag", diagonal)


def format_weighted(weight: Expr, component: Math) -> Math:
    """One term of a mixture: 0.6 N(1, 1), (1/3) N(0, 1) or p * N(0, 1)."""
    factor = slashed(weight)
    text, latex = factor.text, factor.latex
    if weight.is_Add or "/" in text:
        text = f"({text})"
    if weight.is_Add or "/" in latex:
        latex = f"({latex})"
    if weight.free_symbols:
        text += " *"
    return Math(f"{text} {component.text}", rf"{latex}\,{component.latex}")


def format_table(table: Mapping[Expr | str, Expr]) -> Math:
    """A table of probabilities, such as {red: 0.2, blue: 0.8}; or [0.2, 0.8] if the outcomes are 0, 1, ..."""
    if all(outcome == index for index, outcome in enumerate(table)):
        return format_vector(table.values())
    colon = Math(": ", r"\colon")
    rows = [joined(_format_outcome(outcome), colon, slashed(chance)) for outcome, chance in table.items()]
    return joined(Math("{", r"\{"), in_a_row(rows, ", "), Math("}", r"\}"))


def _format_outcome(outcome: Expr | str) -> Math:
    """A number, or a name with the quotes that it needs to read back."""
    if not isinstance(outcome, str):
        return Math(to_text(outcome, decimals=True), slashed(outcome).latex)
    if outcome.isascii() and outcome.isalpha():
        text = outcome
    elif '"' in outcome:
        text = f"'{outcome}'"
    else:
        text = f'"{outcome}"'
    return Math(text, rf"\text{{{latex_text(outcome)}}}")
