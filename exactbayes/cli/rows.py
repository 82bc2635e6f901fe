"""Writing rows as they come: JSON lines, CSV or a table."""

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
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_NUMBER = re.compile(r"-?(\d+(\.\d+)?(e[-+]\d+)?|\d+/\d+|inf)")


@dataclass(frozen=True)
class Row:
    """`line` is the row in JSON; the other formats use the cells."""

    coordinates: Mapping[str, Prose] = field(default_factory=dict)
    cells: Mapping[str, Prose] = field(default_factory=dict)
    line: str = ""
    status: int = DONE
    failure: str | None = None
    notes: tuple[Prose, ...] = ()  # for the foot of a table


@dataclass
class RowWriter:
    destination: Destination
    detail: Detail
    statement: Statement
    is_sweep: bool
    status: int = DONE
    notes: tuple[Prose, ...] = ()

    def write(self, rows: Iterable[Row]) -> int:
        """Returns the exit status."""
        if self.destination.format == "latex":  # a table must be closed, and a wide one is cut into several
            with self.destination.until_stopped(rows) as finished:
                self._write(self._watched(finished))
        else:
            self._write(self._watched(rows))
        return self.status

    def _write(self, rows: Iterator[Row]) -> None:
        if self.destination.format == "json":
            self.destination.write(row.line for row in rows)
            return
        header, cells = self._columns(rows)
        if self.destination.format == "csv":
            self.destination.write(map(csv_line, chain([header], cells)))
        elif self.destination.is_whole_document:
            self.destination.write_document(Document((Table(header, tuple(cells)), *self._notes())))
        else:
            self.destination.write(self._table(header, cells))

    def _watched(self, rows: Iterable[Row]) -> Iterator[Row]:
        """The first failure is reported on standard error, and so is the first fault."""
        for row in rows:
            is_first_fault = row.status == FAULT and self.status != FAULT
            if row.failure is not None and (is_first_fault or not self.destination.is_incomplete):
                self.destination.is_incomplete = True
                where = ", ".join(f"{name} = {plain(cell)}" for name, cell in row.coordinates.items())
                complain(f"at {where}: {row.failure}")
            self.status, self.notes = worst(self.status, row.status), self.notes or row.notes
            yield row

    def _columns(self, rows: Iterator[Row]) -> tuple[tuple[Prose, ...], Iterator[tuple[Prose, ...]]]:
        """The first row that has an answer fixes the columns."""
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

    def _table(self, header: tuple[Prose, ...], cells: Iterator[tuple[Prose, ...]]) -> Iterator[str]:
        first = next(cells, header)
        width = (self.detail.digits if self.detail.places is None else self.detail.places) + 7  # for -0.0000 or e-100
        widths = [
            width if len(plain(cell)) > 8 or self._is_value(name) else 6
            for name, cell in zip(header, first, strict=True)
        ]
        for line in self.destination.renderer.table_lines(
            Table(header, (first,)), cells, widths if self.is_sweep else ()
        ):
            yield line + "\n"
        if notes := self._notes():
            yield "\n" + self.destination.renderer.render(Document(notes))

    def _is_value(self, name: Prose) -> bool:
        return (
            name not in ("decide", "x", "alpha", "target")
            and self.statement.symbol(str(name)) not in self.statement.symbols
        )

    def _notes(self) -> tuple[Paragraph, ...]:
        return tuple(Paragraph(note) for note in self.notes if note)


def _cells(row: Row, coordinates: Sequence[str], names: Sequence[str]) -> tuple[Prose, ...]:
    values = [row.cells.get(name, "") for name in names]
    if row.failure is not None:
        values[0] = f"failed: {row.failure}"
    for name, cell in row.cells.items():
        if name not in names:
            values[-1] = (*parts_of(values[-1]), "; " * bool(values[-1]), f"{name} = ", *parts_of(cell))
    return (*(row.coordinates.get(name, "") for name in coordinates), *values)


def csv_line(cells: Iterable[Prose]) -> str:
    """A spreadsheet would run a cell that starts like a formula, so such text gets an apostrophe."""
    texts = map(plain, cells)
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(
        f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) and not _NUMBER.fullmatch(text) else text
        for text in texts
    )
    return line.getvalue()
