"""Running a question or a table: one answer as a report, several as rows."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

from exactbayes.catalogue import QUESTIONS
from exactbayes.cli import stating
from exactbayes.cli.destination import Destination
from exactbayes.cli.rows import Row, RowWriter
from exactbayes.cli.status import DONE, message_of, status_of
from exactbayes.cli.workers import mapped, with_progress
from exactbayes.decisions.answer import Answer
from exactbayes.decisions.posterior import Impossible
from exactbayes.decisions.problem import Problem
from exactbayes.questions.requests import Point, Request
from exactbayes.reports.cells import answer_cells, coordinate_cells, empty_boundary_cells
from exactbayes.reports.notes import table_notes
from exactbayes.reports.records import answer_members, json_line
from exactbayes.reports.text import report
from exactbayes.typesetting.equations import Detail


def run(command: str, given: stating.Given) -> int:
    detail, destination = stating.detail_of(given), Destination(given["output"], given["format_name"])
    question = QUESTIONS.get(command)
    columns = () if question else given["columns"] or ("error",)
    request = stating.request_of(given, question, columns)
    maker = _RowMaker(request, detail, destination.format)
    points = request.points()
    first = list(islice(points, 2))
    if len(first) > 1:
        total = None if request.lists_outcomes else request.size
        rows: Iterator[Row | None] = mapped(maker, chain(first, points), given["jobs"])
        rows = with_progress(rows, total, rows_are_visible=destination.is_terminal)
    elif question and destination.format not in ("json", "csv"):
        destination.write_document(report(maker.answer(first[0]), detail))
        return DONE
    else:
        rows = iter([maker.row(first[0])])
    return RowWriter(destination, detail, request.statement, is_sweep=len(first) > 1).write(filter(None, rows))


@dataclass
class _RowMaker:
    """All the work of a row, down to its text, so that a worker process can do it."""

    request: Request
    detail: Detail
    format: str
    _last: tuple[object, Problem] | None = field(default=None, repr=False)

    def answer(self, point: Point) -> Answer:
        if self._last is None or self._last[0] != point.parameters:
            self._last = point.parameters, self.request.problem(point)
        answer = self.request.answer(point, self._last[1])
        answer.leave_out_unprovable(self.detail)
        return answer

    def row(self, point: Point) -> Row:
        answer, statement = self.answer(point), self.request.statement
        if self.format == "json":
            return Row(line=json_line(point.coordinates(statement), answer_members(answer, self.detail)))
        coordinates = point.at(answer.at).coordinates(statement)
        cells = answer_cells(answer, self.detail, every_value=self.format == "csv")
        if self.request.parameters and self.request.question and self.request.size > 1:
            most = (len(answer.problem.actions) - 1) * answer.problem.space.usual_crossings
            cells = empty_boundary_cells(self.request.question, most) | cells
        return Row(coordinate_cells(coordinates), cells, notes=table_notes(answer))

    def __call__(self, point: Point) -> Row | None:
        try:
            return self.row(point)
        except Exception as error:
            if point.is_optional and isinstance(error, Impossible):
                return None
            coordinates, failure = point.coordinates(self.request.statement), message_of(error)
            line = json_line(coordinates, {"values": {}, "failure": failure})
            return Row(coordinate_cells(coordinates), {}, line, status_of(error), failure)
