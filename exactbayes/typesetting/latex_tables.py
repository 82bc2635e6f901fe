"""Tables in LaTeX. A long one spans pages; a wide one is cut into several that repeat the first column."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest

from exactbayes.typesetting.alignment import as_math
from exactbayes.typesetting.blocks import Prose, Table
from exactbayes.typesetting.boxes import width
from exactbayes.typesetting.breaking import lines

_GAP = 1.2  # ems around a column
_LETTER = 0.52  # ems
_MOST_REPEATED_LINES = 4
_MOST_LINES_TOGETHER = 24
_STRUT = r"\rule[-2.4ex]{0pt}{6.2ex}"


def table_lines(
    table: Table, room: float, more_rows: Iterable[Sequence[Prose]] = (), least_widths: Sequence[int] = ()
) -> Iterator[str]:
    """`more_rows` are written as they come if the columns fit side by side; otherwise they are collected first."""
    widths = _widths(table, room, least_widths)
    if len(_groups(widths, room)) > 1:
        table = Table(table.header, (*table.rows, *map(tuple, more_rows)))
        widths, more_rows = _widths(table, room, ()), ()
    for columns in _groups(widths, room):
        spare = (room - sum(widths[column] + _GAP for column in columns)) / len(columns)
        rooms = {column: widths[column] + spare for column in columns}
        header = list(_row(table.header, rooms))
        yield from (rf"\begin{{longtable}}{{{'l' * len(columns)}}}", r"\hline\noalign{\smallskip}", *header)
        yield r"\noalign{\smallskip}\hline\noalign{\smallskip}" + r" \endhead" * (len(header) <= _MOST_REPEATED_LINES)
        for row in chain(table.rows, more_rows):
            yield from _row(row, rooms)
        yield from (r"\noalign{\smallskip}\hline", r"\end{longtable}")


def table_block(table: Table, room: float) -> str:
    """A short table is a display, which stays whole and on the page of the sentence that leads to it."""
    found = list(table_lines(table, room))
    if len(found) > _MOST_LINES_TOGETHER:
        return "\n".join(found)
    text = "\n".join(found).replace(r" \endhead", "").replace(r"\begin{longtable}", r"\[\begin{tabular}")
    return text.replace(r"\end{longtable}", r"\end{tabular}\]")


def _widths(table: Table, room: float, least_widths: Sequence[int]) -> list[float]:
    columns = zip(table.header, *table.rows, strict=True)
    first, *others = (
        max(_LETTER * (least or 0), *(width(as_math(cell)) for cell in column)) + 0.01
        for column, least in zip_longest(columns, least_widths)
    )
    rest = first + sum(others) - max(others, default=0) + _GAP * len(table.header)
    if rest < room / 2:  # one long column wraps beside the short ones
        return [first, *(min(size, room - rest - 0.01) for size in others)]
    first = min(first, max(room / 3, room - max(others, default=0) - 2 * _GAP))
    return [first, *(min(size, room - first - 2 * _GAP) for size in others)]


def _groups(widths: list[float], room: float) -> list[list[int]]:
    groups = [[0]]
    for column in range(1, len(widths)):
        if len(groups[-1]) > 1 and sum(widths[index] + _GAP for index in (*groups[-1], column)) > room:
            groups.append([0])
        groups[-1].append(column)
    return groups


def _row(cells: Sequence[Prose], rooms: dict[int, float]) -> Iterator[str]:
    """A cell that is too wide goes on in further rows, between which a page may break."""
    broken = [lines(as_math(cells[column]), room) for column, room in rooms.items()]
    for line in zip_longest(*broken, fillvalue=""):
        text = " & ".join(map(_cell, line))
        yield text + _STRUT * (r"\displaystyle" in text) + r" \\"


def _cell(math: str) -> str:
    if words := re.fullmatch(r"\\text\{([^{}]*)\}|([\d.]*)", math):
        return words[1] or words[2] or ""
    return rf"$\displaystyle {math}$" if re.search(r"\\(frac|binom|sum|int)\b", math) else f"${math}$"
