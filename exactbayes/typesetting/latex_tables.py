"""Tables in LaTeX. A long one spans pages; a wide one is cut into several that repeat the first column.

Widths are in ems, and `room` is the width of a line.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest

from exactbayes.typesetting.alignment import as_math
from exactbayes.typesetting.blocks import Prose, Table
from exactbayes.typesetting.boxes import width
from exactbayes.typesetting.breaking import lines

_GAP = 1.2  # ems around a column
_LETTER = 0.52  # ems
_SLACK = 0.01  # so that rounding never breaks a cell that just fits
_MOST_REPEATED_LINES = 4
_MOST_LINES_TOGETHER = 24
_STRUT = r"\rule[-2.4ex]{0pt}{6.2ex}"  # makes room for a fraction


def table_lines(
    table: Table, room: float, more_rows: Iterable[Sequence[Prose]] = (), least_widths: Sequence[int] = ()
) -> Iterator[str]:
    """The lines of the table and of `more_rows`, whose columns will be at least `least_widths` letters wide.

    `more_rows` are written as they come if the columns fit side by side; otherwise they are collected first.
    """
    widths = _column_widths(table, room, least_widths)
    if len(_column_groups(widths, room)) > 1:
        table = Table(table.header, (*table.rows, *map(tuple, more_rows)))
        widths = _column_widths(table, room, ())
        more_rows = ()
    for columns in _column_groups(widths, room):
        spare = (room - _total_width(widths, columns)) / len(columns)
        rooms = {column: widths[column] + spare for column in columns}
        yield from _long_table(table.header, chain(table.rows, more_rows), rooms)


def _long_table(header: Sequence[Prose], rows: Iterable[Sequence[Prose]], rooms: dict[int, float]) -> Iterator[str]:
    """The lines of one longtable. `rooms` maps the index of each column that it shows to the width allowed for it.

    A header of few lines is repeated on each page.
    """
    header_lines = list(_row_lines(header, rooms))
    rule = r"\noalign{\smallskip}\hline\noalign{\smallskip}"
    if len(header_lines) <= _MOST_REPEATED_LINES:
        rule += r" \endhead"
    alignments = "l" * len(rooms)
    yield rf"\begin{{longtable}}{{{alignments}}}"
    yield r"\hline\noalign{\smallskip}"
    yield from header_lines
    yield rule
    for row in rows:
        yield from _row_lines(row, rooms)
    yield r"\noalign{\smallskip}\hline"
    yield r"\end{longtable}"


def table_block(table: Table, room: float) -> str:
    """A whole table. A short one is a display, which stays on the page of the sentence that leads to it."""
    long_form = list(table_lines(table, room))
    text = "\n".join(long_form)
    if len(long_form) > _MOST_LINES_TOGETHER:
        return text
    text = text.replace(r" \endhead", "")
    text = text.replace(r"\begin{longtable}", r"\[\begin{tabular}")
    return text.replace(r"\end{longtable}", r"\end{tabular}\]")


def _column_widths(table: Table, room: float, least_widths: Sequence[int]) -> list[float]:
    """The width of each column: that of its widest cell, but no more than fits beside the first column."""
    natural = []
    columns = zip(table.header, *table.rows, strict=True)
    for column, least_letters in zip_longest(columns, least_widths):
        widest = max(width(as_math(cell)) for cell in column)
        natural.append(max(widest, _LETTER * (least_letters or 0)) + _SLACK)
    first, *others = natural
    longest = max(others, default=0)
    rest = first + sum(others) - longest + _GAP * len(table.header)
    if rest < room / 2:  # one long column wraps beside the short ones
        most = room - rest - _SLACK
    else:
        first = min(first, max(room / 3, room - longest - 2 * _GAP))
        most = room - first - 2 * _GAP
    return [first, *(min(size, most) for size in others)]


def _total_width(widths: list[float], columns: Iterable[int]) -> float:
    """The width of these columns side by side."""
    return sum(widths[column] + _GAP for column in columns)


def _column_groups(widths: list[float], room: float) -> list[list[int]]:
    """The columns of each of the tables into which a wide one is cut. Each begins with column 0."""
    groups = [[0]]
    for column in range(1, len(widths)):
        if len(groups[-1]) > 1 and _total_width(widths, [*groups[-1], column]) > room:
            groups.append([0])
        groups[-1].append(column)
    return groups


def _row_lines(cells: Sequence[Prose], rooms: dict[int, float]) -> Iterator[str]:
    """One row's lines. A cell that is too wide goes on in further lines, between which a page may break."""
    broken = [lines(as_math(cells[column]), room) for column, room in rooms.items()]
    for line in zip_longest(*broken, fillvalue=""):
        text = " & ".join(map(_cell, line))
        if r"\displaystyle" in text:
            text += _STRUT
        yield text + r" \\"


def _cell(math: str) -> str:
    """Mathematics as a cell. Plain words and plain digits need no $, and a fraction is set at full size."""
    plain = re.fullmatch(r"\\text\{([^{}]*)\}|([\d.]*)", math)
    if plain:
        return plain[1] or plain[2] or ""
    if re.search(r"\\(frac|binom|sum|int)\b", math):
        return rf"$\displaystyle {math}$"
    return f"${math}$"
