"""Estimating how wide LaTeX mathematics will be, so that it can be broken into lines that fit the page.

The LaTeX is read as a row of boxes, each with a width in ems that errs on the wide side. A *box* is a token, a command
with its arguments, or a group with what it encloses. The functions that read boxes take tokens off a stack, whose top
is the next token. `in_text` says that they are in text mode, where spaces count.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, zip_longest

from exactbayes.symbolic.printing.names import GREEK

_TOKEN = re.compile(r"\\(?:begin|end)\{\w+\}|\\\\(?:\[\w+\])?|\\[a-zA-Z]+|\\.|\d+|\s+|.", re.DOTALL)
RELATIONS = frozenset(
    {"=", "<", ">", r"\le", r"\ge", r"\leq", r"\geq", r"\ne", r"\neq", r"\approx"}
    | {r"\iff", r"\in", r"\mid", r"\to", r"\sim", r"\Rightarrow"}
)
OPERATORS = frozenset([r"+", r"-", r"\pm", r"\mp", r"\cup"])
PRODUCTS = frozenset((r"\cdot", r"\times"))
FONTS = frozenset(
    [r"\text", r"\texttt", r"\mathrm", r"\mathit", r"\mathbf", r"\mathcal", r"\boldsymbol", r"\operatorname"]
)
_STACKS = (r"\frac", r"\tfrac", r"\dfrac", r"\binom")
_WRAPPERS = FONTS | {r"\sqrt", r"\ensuremath", r"\symbol", r"\hat", r"\bar", r"\tilde", r"\overline", r"\acute"}
_TEXT_ACCENT = re.compile(r"""\\[`'^~=u."rHvdc]""")
_SCRIPTS = ("^", "_")
_SCRIPT_SCALE = 0.83
_BOLD_SCALE = 1.2
_FENCES_WIDTH = 1.95  # of \left and \right together
_PADDING = {**dict.fromkeys(_STACKS, 0.42), r"\binom": 1.5, r"\sqrt": 1.06, r"\operatorname": 0.34}
_WIDTHS = {
    **dict.fromkeys(RELATIONS, 1.34),
    **dict.fromkeys(OPERATORS | PRODUCTS, 1.23),
    **{rf"\{name}": 0.66 if name.islower() else 0.85 for name in GREEK.values()},
    **dict.fromkeys([r"\langle", r"\rangle", r"\lfloor", r"\rfloor", r"\lceil", r"\rceil", r"\{", r"\}"], 0.51),
    **dict.fromkeys("MW", 1.09),
    **dict.fromkeys("mw%&#@", 0.88),
    **dict.fromkeys("()[]ilt!|", 0.4),
    **dict.fromkeys([r"\displaystyle", r"\limits", r"\allowbreak"], 0.0),
    ".": 0.28,
    ",": 0.45,
    r"\,": 0.17,
    r"\cdot": 0.73,
    r"\iff": 2.97,
    r"\quad": 1.0,
    r"\qquad": 2.0,
}


@dataclass(frozen=True)
class Box:
    """A piece of LaTeX that is set as one.

    `head` is its first token. `parts` are its arguments, or what it encloses, which `tail` closes.
    """

    latex: str
    width: float
    head: str = ""
    parts: tuple[tuple["Box", ...], ...] = ()
    tail: str = ""


def row_width(row: Sequence[Box]) -> float:
    """The width of boxes side by side."""
    return sum(box.width for box in row)


def row_latex(row: Sequence[Box]) -> str:
    """The LaTeX of boxes side by side."""
    return "".join(box.latex for box in row)


def width(latex: str) -> float:
    """About how wide the mathematics is when it is set."""
    return row_width(boxes(latex))


def boxes(latex: str) -> tuple[Box, ...]:
    """The mathematics as a row of boxes."""
    tokens = _TOKEN.findall(latex)
    tokens.reverse()
    return _read_row(tokens, in_text=False)


def split(row: tuple[Box, ...], separator: str) -> list[tuple[Box, ...]]:
    """The stretches of a row between the separators, such as the cells between each &."""
    separators = [index for index, box in enumerate(row) if box.head.startswith(separator)]
    return [row[start + 1 : end] for start, end in pairwise([-1, *separators, len(row)])]


def _read_row(tokens: list[str], in_text: bool) -> tuple[Box, ...]:
    """The boxes up to the next closing token."""
    row = []
    while tokens and tokens[-1] not in ("}", r"\right") and not tokens[-1].startswith(r"\end{"):
        row.append(_read_box(tokens, in_text))
    return tuple(row)


def _next_token(tokens: list[str]) -> str:
    """The next token that is not a space; "" at the end."""
    while tokens and tokens[-1].isspace():
        tokens.pop()
    return tokens.pop() if tokens else ""


def _read_box(tokens: list[str], in_text: bool) -> Box:
    """The next box."""
    head = tokens.pop()
    if head == r"\left":
        return _read_group(head + _next_token(tokens), tokens, in_text)
    if head == "{" or head.startswith(r"\begin{"):
        return _read_group(head, tokens, in_text)
    if head in _SCRIPTS or head in _STACKS or head in _WRAPPERS or _TEXT_ACCENT.fullmatch(head):
        return _read_command(head, tokens, in_text)
    return Box(head, _token_width(head, in_text), head)


def _read_command(head: str, tokens: list[str], in_text: bool) -> Box:
    r"""A script or a command such as \frac, with its arguments."""
    if head.startswith(r"\text"):
        in_text = True
    elif head == r"\ensuremath":
        in_text = False
    arguments = [_read_argument(tokens, in_text)]
    if head in _STACKS:
        arguments.append(_read_argument(tokens, in_text))

    size = max(argument.width for argument in arguments)
    if head in _SCRIPTS:
        size = size * _SCRIPT_SCALE + 0.05
    size += _PADDING.get(head, 0)
    if head in (r"\mathbf", r"\boldsymbol"):
        size *= _BOLD_SCALE

    needs_space = head not in _SCRIPTS and not arguments[0].latex.startswith("{")
    command = head + " " if needs_space else head
    return Box(command + row_latex(arguments), size, head, tuple(argument.parts[0] for argument in arguments))


def _read_argument(tokens: list[str], in_text: bool) -> Box:
    """One argument of a command, as a box whose one part is its content."""
    token = _next_token(tokens)
    if token.isdigit() and len(token) > 1:  # x^23 raises only the 2
        tokens += [token[1:], token[0]]
    else:
        tokens.append(token)
    box = _read_box(tokens, in_text)
    if box.head == "{":
        return box
    latex = f"{{{box.latex}}}" if token.startswith("\\") else box.latex
    return replace(box, latex=latex, parts=((box,),))


def _read_group(head: str, tokens: list[str], in_text: bool) -> Box:
    r"""What {, \left or \begin encloses, with the token that closes it."""
    inside = _read_row(tokens, in_text)
    tail = _next_token(tokens)
    if tail == r"\right":
        tail += _next_token(tokens)
    if head.startswith(r"\begin"):
        size = _array_width(inside)
    elif head.startswith(r"\left"):
        size = row_width(inside) + _FENCES_WIDTH
    else:
        size = row_width(inside)
    return Box(_ended(head) + row_latex(inside) + _ended(tail), size, head, (inside,), tail)


def _ended(token: str) -> str:
    """The token, with a space if it ends in a letter, so that it does not run into the next."""
    return token + " " if token[-1:].isalpha() else token


def _array_width(inside: tuple[Box, ...]) -> float:
    """The width of a matrix or of cases: the widest cell of each column, and an em around each."""
    rows = [[row_width(cell) for cell in split(row, "&")] for row in split(inside, "\\\\")]
    columns = zip_longest(*rows, fillvalue=0)
    return 1 + sum(1 + max(column) for column in columns)


def _token_width(token: str, in_text: bool) -> float:
    """The width of a token that takes no argument. Spaces count only in text."""
    if token.isspace():
        return 0.45 if in_text else 0
    if token.isdigit():
        return 0.502 * len(token)
    if token in _WIDTHS:
        return _WIDTHS[token]
    if token.startswith("\\"):  # a function's name, or else a sign
        return min(0.5 * len(token), 3.2)
    if token.isupper():
        return 0.92
    return 0.56 if in_text else 0.61
