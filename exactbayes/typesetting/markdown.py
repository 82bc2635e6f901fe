"""Documents as Markdown that both GitHub and Jupyter typeset."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from urllib.parse import quote

from exactbayes.typesetting.alignment import aligned_rows, link_latex
from exactbayes.typesetting.blocks import (
    Block,
    Document,
    Equation,
    Equations,
    Figure,
    Heading,
    Math,
    Paragraph,
    Prose,
    Results,
    Table,
    Title,
    parts_of,
)
from exactbayes.typesetting.breaking import lines
from exactbayes.typesetting.text import printable

_ROOM = 45.0  # ems
_MARKUP = re.compile(r"[\\`*_\[\]#|~]|^[-+]")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "$": "<span>$</span>"})

# Markdown may get at mathematics before the typesetter does, so it is written without Markdown's signs.
_MATH_MARKUP = re.compile(r"\\\\(?:\[\w+\])?|\\operatorname|\\.|[<>|*]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])")
_MATH_SPELLINGS = {
    r"\,": r"\thinspace ",
    r"\;": r"\ ",
    r"\!": "",
    r"\{": r"\lbrace ",
    r"\}": r"\rbrace ",
    r"\|": r"\Vert ",
    r"\operatorname": r"\mathrm",
    "<": r"\lt ",
    ">": r"\gt ",
    "|": r"\vert ",
    "*": r"\ast ",
    "_": " _ ",
}


def render(document: Document) -> str:
    """The document as Markdown."""
    return "\n\n".join(map(_block, document.blocks)) + "\n"


def table_lines(
    table: Table, more_rows: Iterable[Sequence[Prose]] = (), least_widths: Sequence[int] = ()
) -> Iterator[str]:
    """The lines of a table, and then of each of `more_rows` as it comes. Markdown needs no widths."""
    yield _row(table.header)
    yield "|" + " --- |" * len(table.header)
    yield from map(_row, chain(table.rows, more_rows))


def _row(cells: Sequence[Prose]) -> str:
    """One line of a table."""
    return f"| {' | '.join(map(_prose, cells))} |"


def _block(block: Block) -> str:
    """One block as Markdown."""
    match block:
        case Title():
            return f"# {_prose(block.content)}"
        case Heading():
            return f"## {_prose(block.content)}"
        case Paragraph():
            # A paragraph that starts with "1." must not become a list.
            return re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", _prose(block.content))
        case Equation():
            return _equation(block)
        case Equations():
            is_plain = all(_is_plain(row.left) and _is_plain(row.note) for row in block.rows)
            return _display(block.rows) if is_plain else "\n\n".join(map(_equation, block.rows))
        case Results():
            return "\n".join(f"- {_prose(_in_line(row))}" for row in block.rows)
        case Table():
            return "\n".join(table_lines(block))
        case Figure():
            return f"![]({quote(block.path.as_posix())})\n\n{_prose(block.caption)}".rstrip()


def _equation(equation: Equation) -> str:
    """One equation, as a display where possible.

    Words that need escaping stay outside the mathematics, since no escape there works in both GitHub and Jupyter.
    """
    if not _is_plain(equation.left):
        return _prose(_in_line(equation))
    if _is_plain(equation.note):
        return _display([equation])
    return f"{_display([Equation(equation.left, equation.links)])}\n\n{_prose(equation.note)}"


def _display(equations: Sequence[Equation]) -> str:
    """Equations aligned between $$ signs."""
    rows = r" \\ ".join(aligned_rows(equations, _ROOM))
    return "$$\n" + _math(rf"\begin{{aligned}} {rows} \end{{aligned}}") + "\n$$"


def _is_plain(prose: Prose) -> bool:
    """Whether the words of the prose hold only letters, digits and punctuation that need no escape."""
    return all(isinstance(part, Math) or re.fullmatch(r"[A-Za-z0-9 ,.:()]*", part) for part in parts_of(prose))


def _in_line(equation: Equation) -> Prose:
    """An equation as running text."""
    parts = list(parts_of(equation.left))
    for link in equation.links:
        parts += [" ", Math("", rf"\displaystyle {link_latex(link)}")]
    return *parts, " ", *parts_of(equation.note)


def _prose(prose: Prose) -> str:
    """Words and mathematics for running text."""
    return "".join(_text(part) if isinstance(part, str) else _inline(part) for part in parts_of(prose)).strip()


def _text(text: str) -> str:
    """Words, escaped so that none is read as Markdown or HTML."""
    return _MARKUP.sub(r"\\\g<0>", printable(text)).translate(_ENTITIES)


def _inline(math: Math) -> str:
    """Mathematics between $ signs, which plain digits do without."""
    if re.fullmatch(r"[\d.]+", math.latex):
        return math.latex
    return " ".join(f"${_math(line).strip()}$" for line in lines(math.latex, _ROOM))


def _math(latex: str) -> str:
    """The same LaTeX without the signs that Markdown would take for its own."""
    return _MATH_MARKUP.sub(_without_markup, latex)


def _without_markup(match: re.Match[str]) -> str:
    r"""An equivalent LaTeX spelling of a matched sign that Markdown would misread, such as \lt for <."""
    sign = match[0]
    if sign.startswith("\\\\"):
        return r"\cr "
    return _MATH_SPELLINGS.get(sign, sign)
