"""Documents as LaTeX: a fragment to paste, or a whole file. It needs amsmath, amssymb, longtable and graphicx."""

import re
from collections.abc import Iterable, Iterator, Sequence

from exactbayes.errors import InputError
from exactbayes.typesetting import latex_tables
from exactbayes.typesetting.alignment import aligned_rows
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
from exactbayes.typesetting.escaping import latex_text

# The room on a line, in ems.
FRAGMENT_ROOM = 32.5  # LaTeX's article class at 10 to 12 points
_PAGE_ROOM = 42.5
_INLINE_ROOM = 20.0

_ROWS_TOGETHER = 6  # a longer display may break across pages
_ROWS_IN_MEMORY = 400  # TeX holds a whole display at once
_PREAMBLE = r"""\documentclass[11pt,a4paper]{article}
\usepackage[textwidth=166mm,vmargin=25mm]{geometry}
\usepackage{amsmath,amssymb,graphicx,longtable}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5\baselineskip}
\setlength{\emergencystretch}{\textwidth}
\relpenalty=10000 \binoppenalty=10000
"""


def render(document: Document) -> str:
    """The document as a fragment, to paste into a LaTeX file."""
    return _body(document, FRAGMENT_ROOM)


def render_whole(document: Document) -> str:
    """The document as a whole LaTeX file."""
    return f"{_PREAMBLE}\\begin{{document}}\n\n{_body(document, _PAGE_ROOM)}\n\\end{{document}}\n"


def table_lines(
    table: Table, more_rows: Iterable[Sequence[Prose]] = (), least_widths: Sequence[int] = ()
) -> Iterator[str]:
    """The lines of a table for a fragment, and then of each of `more_rows` as it comes."""
    return latex_tables.table_lines(table, FRAGMENT_ROOM, more_rows, least_widths)


def _body(document: Document, room: float) -> str:
    """The blocks in turn, on lines `room` ems wide. A display runs on from its sentence, without an empty line."""
    text = ""
    previous = None
    for block in document.blocks:
        is_display = isinstance(block, Equation | Equations | Results | Table)
        runs_on = is_display and isinstance(previous, Paragraph | Equation)
        if previous is not None and not runs_on:
            text += "\n"
        text += _block(block, room) + "\n"
        previous = block
    return text


def _block(block: Block, room: float) -> str:
    """One block as LaTeX."""
    match block:
        case Title():
            return rf"\section*{{\raggedright {_prose(block.content)}}}"
        case Heading():
            return rf"\subsection*{{\raggedright {_prose(block.content)}}}"
        case Paragraph():
            return _prose(block.content)
        case Equation():
            return _display(aligned_rows([block], room))
        case Equations() | Results():
            return _display(aligned_rows(block.rows, room))
        case Table():
            return latex_tables.table_block(block, room)
        case Figure():
            return _figure(block)


def _prose(prose: Prose) -> str:
    """Words and mathematics for running text."""
    pieces = []
    for part in parts_of(prose):
        pieces.append(latex_text(part, breakable=True) if isinstance(part, str) else _inline(part))
    return "".join(pieces)


def _inline(math: Math) -> str:
    """Mathematics between $ signs, in pieces between which the line may break."""
    pieces = [line or "{}" for line in lines(math.latex, _INLINE_ROOM)]
    return "\\allowbreak\n".join(f"${piece}$" for piece in pieces)


def _display(rows: list[str]) -> str:
    """The rows of an alignment as a display, or as several if they are very many."""
    displays = []
    for start in range(0, len(rows), _ROWS_IN_MEMORY):
        body = " \\\\\n".join(rows[start : start + _ROWS_IN_MEMORY])
        displays.append(f"\\begin{{align*}}\n{body}\n\\end{{align*}}")
    text = "\n".join(displays)
    if len(rows) <= _ROWS_TOGETHER:
        return text
    return f"\\begingroup\\allowdisplaybreaks\n{text}\n\\endgroup"


def _figure(figure: Figure) -> str:
    """A centred image with its caption. A file name that TeX would misread is refused."""
    path = figure.path.as_posix()
    if re.search(r'[%#{}\\^"|]', path) or not path.isprintable():
        raise InputError(f"LaTeX cannot read the file name {path!r}; use letters, digits, '-' and '_'")
    image = rf"\includegraphics[width=0.8\linewidth,height=0.6\textheight,keepaspectratio]{{{path}}}"
    caption = f"\\\\*\n{{\\small {_prose(figure.caption)}\\par}}" if figure.caption else ""
    return f"\\begin{{center}}\n{image}{caption}\n\\end{{center}}"
