"""Writing the rows of a sweep as they come: as JSON lines, CSV or a table.

A *sweep* gives parameters several values, as --set n=1..100 does, and each combination (a *point*) has a row. A row
*fails* if its point has no answer. A *fault* is a failure that is due to a bug in the program.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

from exactbayes.cli.destination import Destination
from exactbayes.cli.status import DONE, FAULT, complain, worst
from exactbayes.decisions.statement import Statement
from exactbayes.typesetting.blocks import Document, Paragraph, Prose, Table, parts_of
from exactbayes.typesetting.equations import Detail
from exactbayes.typesetting.text import plain

_MORE = "more"  # the column for values that the first row did not have
_MOST_FAILURES_FIRST = 1000  # rows held back while no row has shown what the columns are
_FORMULA_STARTS = tuple("=+-@＝＋－＠")  # a spreadsheet would run a cell that starts so
_NUMBER = re.compile(r"-?(\d+(\.\d+)?(e[-+]\d+)?|\d+/\d+|inf)")
_ROOM_BESIDE_DIGITS = 7  # characters, for -0.0000 or e-100
_NARROW_WIDTH = 6  # of a column of parameters or decisions
_LONGEST_NARROW_CELL = 8

_Cells = tuple[Prose, ...]


@dataclass(frozen=True)
class Row:
    """One point's output. JSON uses the `line`; the other formats use the cells, by the names of their columns."""

    coordinates: Mapping[str, Prose] = field(default_factory=dict)  # of the parameters and the options
    cells: Mapping[str, Prose] = field(default_factory=dict)
    line: str = ""
    status: int = DONE
    failure: str | None = None
    notes: tuple[Prose, ...] = ()  # for the foot of a table


@dataclass
class RowWriter:
    """Writes the rows, and keeps the exit status and the notes for the foot of the table."""

    destination: Destination
    detail: Detail
    statement: Statement
    is_sweep: bool
    status: int = DONE
    notes: tuple[Prose, ...] | None = None  # those of the first row that has an answer

    def write(self, rows: Iterable[Row]) -> int:
        """Write all the rows in the destination's format. Returns the exit status."""
        if self.destination.format == "latex":  # a table must be closed, and a wide one is cut into several
            with self.destination.until_stopped(rows) as finished:
                self._write(self._watched(finished))
        else:
            self._write(self._watched(rows))
        return self.status

    def _write(self, rows: Iterator[Row]) -> None:
        """Lay the rows out, and pass the text to the destination."""
        if self.destination.format == "json":
            self.destination.write(row.line for row in rows)
            return
        header, cells = self._header_and_cells(rows)
        if self.destination.format == "csv":
            self.destination.write(map(csv_line, chain([header], cells)))
        elif self.destination.is_whole_document:
            table = Table(header, tuple(cells))
            self.destination.write_document(Document((table, *self._note_paragraphs())))
        else:
            self.destination.write(self._table_lines(header, cells))

    def _watched(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Yield the same rows, keep the exit status and notes, and report the first failure and the first fault."""
        for row in rows:
            is_first_fault = row.status == FAULT and self.status != FAULT
            if row.failure is None:
                if self.notes is None:
                    self.notes = row.notes
            elif is_first_fault or not self.destination.is_incomplete:
                self.destination.is_incomplete = True
                where = ", ".join(f"{name} = {plain(cell)}" for name, cell in row.coordinates.items())
                complain(f"at {where}: {row.failure}")
            self.status = worst(self.status, row.status)
            yield row

    def _header_and_cells(self, rows: Iterator[Row]) -> tuple[_Cells, Iterator[_Cells]]:
        """The names of the columns, which the first row that has an answer fixes, and each row's cells under them."""
        held = []
        for row in rows:
            held.append(row)
            if row.failure is None or len(held) > _MOST_FAILURES_FIRST:
                break
        last = held[-1] if held else Row()
        coordinates, names = list(last.coordinates), list(last.cells)
        if not names or (self.is_sweep and "regions" in names):  # the number of boundaries varies from row to row
            names.append(_MORE)
        cells = (_cells(row, coordinates, names) for row in chain(held, rows))
        return (*coordinates, *names), cells

    def _table_lines(self, header: _Cells, cells: Iterator[_Cells]) -> Iterator[str]:
        """The table line by line, and then the notes."""
        renderer, first = self.destination.renderer, next(cells, header)
        widths = list(map(self._least_width, header, first)) if self.is_sweep else []
        for line in renderer.table_lines(Table(header, (first,)), cells, widths):
            yield line + "\n"
        if notes := self._note_paragraphs():
            yield "\n" + renderer.render(Document(notes))

    def _least_width(self, name: Prose, first_cell: Prose) -> int:
        """The least width of a column, which must be fixed before later rows are known.

        A column of values has room for any decimal. One of parameters or decisions is narrow if its first cell is
        short.
        """
        is_parameter = self.statement.symbol(str(name)) in self.statement.symbols
        is_value = name not in ("decide", "x", "alpha", "target") and not is_parameter
        if not is_value and len(plain(first_cell)) <= _LONGEST_NARROW_CELL:
            return _NARROW_WIDTH
        digits = self.detail.digits if self.detail.places is None else self.detail.places
        return digits + _ROOM_BESIDE_DIGITS

    def _note_paragraphs(self) -> tuple[Paragraph, ...]:
        """The notes for the foot of the table."""
        return tuple(map(Paragraph, self.notes or ()))


def _cells(row: Row, coordinates: Sequence[str], names: Sequence[str]) -> _Cells:
    """The row's cells under these columns.

    The message of a failure goes in the first column of values. Values that have no column are added to the last.
    """
    values = [row.cells.get(name, "") for name in names]
    if row.failure is not None:
        values[0] = f"failed: {row.failure}"
    for name, cell in row.cells.items():
        if name not in names:
            separator = "; " if values[-1] else ""
            values[-1] = (*parts_of(values[-1]), separator, f"{name} = ", *parts_of(cell))
    return (*(row.coordinates.get(name, "") for name in coordinates), *values)


def csv_line(cells: Iterable[Prose]) -> str:
    """One line of CSV. Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(
        f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) and not _NUMBER.fullmatch(text) else text
        for text in map(plain, cells)
    )
    return line.getvalue()
