"""LaTeX mathematics read as a row of boxes, each with a width that errs on the wide side. Widths are in ems."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from exactbayes.symbolic.printing.names import GREEK

_TOKEN = re.compile(r"\\(?:begin|end)\{\w+\}|\\\\(?:\[\w+\])?|\\[a-zA-Z]+|\\.|\d+|\s+|.", re.DOTALL)
RELATIONS = frozenset(
    [
        r"=",
        r"<",
        r">",
        r"\le",
        r"\ge",
        r"\leq",
        r"\geq",
        r"\ne",
        r"\neq",
        r"\approx",
        r"\iff",
        r"\in",
        r"\mid",
        r"\to",
        r"\sim",
        r"\Rightarrow",
    ]
)
OPERATORS = frozenset([r"+", r"-", r"\pm", r"\mp", r"\cup"])
PRODUCTS = frozenset((r"\cdot", r"\times"))
FONTS = frozenset(
    [r"\text", r"\texttt", r"\mathrm", r"\mathit", r"\mathbf", r"\mathcal", r"\boldsymbol", r"\operatorname"]
)
_STACKS = (r"\frac", r"\tfrac", r"\dfrac", r"\binom")
_WRAPPERS = FONTS | {r"\sqrt", r"\ensuremath", r"\symbol", r"\hat", r"\bar", r"\tilde", r"\overline", r"\acute"}
_TEXT_ACCENT = re.compile(r"""\\[`'^~=u."rHvdc]""")
_SCRIPT_SCALE = 0.83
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
    """`head` is the box's first token. `parts` are its arguments, or what it encloses, which `tail` closes."""

    latex: str
    width: float
    head: str = ""
    parts: tuple[tuple["Box", ...], ...] = ()
    tail: str = ""


def row_width(row: tuple[Box, ...] | list[Box]) -> float:
    return sum(box.width for box in row)


def width(latex: str) -> float:
    return row_width(boxes(latex))


def boxes(latex: str) -> tuple[Box, ...]:
    return _row(_TOKEN.findall(latex)[::-1], in_text=False)


def _row(tokens: list[str], in_text: bool) -> tuple[Box, ...]:
    """Take boxes off the stack of tokens, up to a closing one."""
    row = []
    while tokens and tokens[-1] not in ("}", r"\right") and not tokens[-1].startswith(r"\end{"):
        row.append(_box(tokens, in_text))
    return tuple(row)


def _take(tokens: list[str]) -> str:
    while tokens and tokens[-1].isspace():
        tokens.pop()
    return tokens.pop() if tokens else ""


def _argument(tokens: list[str], in_text: bool) -> Box:
    token = _take(tokens)
    tokens.extend([token[1:], token[0]] if token.isdigit() and len(token) > 1 else [token])
    box = _box(tokens, in_text)
    return (
        box
        if box.head == "{"
        else replace(box, latex=f"{{{box.latex}}}" if token[:1] == "\\" else box.latex, parts=((box,),))
    )


def _box(tokens: list[str], in_text: bool) -> Box:
    head = tokens.pop()
    if head in ("{", r"\left") or head.startswith(r"\begin{"):
        return _enclosure(head + _take(tokens) if head == r"\left" else head, tokens, in_text)
    if head in ("^", "_", *_STACKS) or head in _WRAPPERS or _TEXT_ACCENT.fullmatch(head):
        in_text = head.startswith(r"\text") or (in_text and head != r"\ensuremath")
        arguments = [_argument(tokens, in_text) for _ in range(2 if head in _STACKS else 1)]
        size = max(argument.width for argument in arguments)
        if head in "^_":
            size = size * _SCRIPT_SCALE + 0.05
        size += {r"\binom": 1.5, r"\sqrt": 1.06, r"\operatorname": 0.34}.get(head, 0.42 * (head in _STACKS))
        size *= 1.2 if head in (r"\mathbf", r"\boldsymbol") else 1
        latex = (
            head + " " * (arguments[0].latex[:1] != "{" and head not in "^_") + "".join(box.latex for box in arguments)
        )
        return Box(latex, size, head, tuple(argument.parts[0] for argument in arguments))
    return Box(head, _token_width(head, in_text), head)


def _enclosure(head: str, tokens: list[str], in_text: bool) -> Box:
    inside = _row(tokens, in_text)
    tail = _take(tokens)
    tail += _take(tokens) if tail == r"\right" else ""
    size = row_width(inside) + 1.95 * head.startswith(r"\left")
    if head.startswith(r"\begin"):
        rows = [[row_width(cell) for cell in split(row, "&")] for row in split(inside, "\\\\")]
        columns = range(max(map(len, rows)))
        size = 1 + sum(1 + max(row[column] for row in rows if column < len(row)) for column in columns)
    gap = " " * head[-1].isalpha()
    return Box(
        head + gap + "".join(box.latex for box in inside) + tail + " " * tail[-1:].isalpha(),
        size,
        head,
        (inside,),
        tail,
    )


def split(row: tuple[Box, ...], separator: str) -> list[tuple[Box, ...]]:
    cuts = [-1, *(index for index, box in enumerate(row) if box.head.startswith(separator)), len(row)]
    return [row[start + 1 : end] for start, end in pairwise(cuts)]


def _token_width(token: str, in_text: bool) -> float:
    if token.isspace():
        return 0.45 * in_text
    if token.isdigit():
        return 0.502 * len(token)
    if token in _WIDTHS:
        return _WIDTHS[token]
    if token.startswith("\\"):  # a function's name, or else a sign
        return min(0.5 * len(token), 3.2)
    return 0.92 if token.isupper() else 0.56 if in_text else 0.61
