"""Running `check` on each file, at each point of a sweep."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from exactbayes.claims.checking import Checked, Judgement, judged, tally
from exactbayes.claims.verdicts import Verdict
from exactbayes.cli import stating
from exactbayes.cli.destination import Destination
from exactbayes.cli.rows import csv_line
from exactbayes.cli.status import CANNOT_TELL, DONE, REFUTED, complain, status_of, worst
from exactbayes.cli.workers import mapped, with_progress
from exactbayes.decisions.outcomes import observation_text
from exactbayes.decisions.statement import Statement
from exactbayes.errors import ExactBayesError
from exactbayes.questions.files import Claim
from exactbayes.questions.requests import Point, Request
from exactbayes.questions.value_names import names_in, names_in_option
from exactbayes.questions.value_parsing import parse_with_values
from exactbayes.reports.notes import EQUAL_PRIORS
from exactbayes.reports.records import json_line
from exactbayes.typesetting.blocks import Block, Document, Heading, Paragraph
from exactbayes.typesetting.equations import Detail
from exactbayes.typesetting.text import printable

_STATUSES = {Verdict.REFUTED: REFUTED, Verdict.UNDECIDED: CANNOT_TELL}


@dataclass(frozen=True)
class _Task:
    """One file at one point, or why the file could not be read."""

    path: str | None
    statement: Statement | None = None
    claims: tuple[Claim, ...] = ()
    point: Point = field(default_factory=lambda: Point({}, {}))
    is_swept: bool = False
    failure: ExactBayesError | None = None

    @property
    def coordinates(self) -> dict[str, Any]:
        return self.point.coordinates(self.statement) if self.statement else {}

    @property
    def settings(self) -> str:
        return ", ".join(f"{name} = {observation_text(value)}" for name, value in self.coordinates.items())


@dataclass(frozen=True)
class _Section:
    task: _Task
    heading: str  # empty where there is only one section
    checked: Checked | None = None
    failure: ExactBayesError | None = None

    @property
    def judgements(self) -> tuple[Judgement, ...]:
        return () if self.checked is None else self.checked.claims


@dataclass(frozen=True)
class _Judge:
    detail: Detail
    has_several_files: bool

    def __call__(self, task: _Task) -> _Section:
        heading = ", ".join(filter(None, (task.path if self.has_several_files else "", task.settings * task.is_swept)))
        if task.statement is None:
            return _Section(task, heading, failure=task.failure)
        try:
            statement = task.statement.with_parameters(task.point.parameters)
            return _Section(task, heading, judged(statement, task.claims, task.point.options, self.detail))
        except ExactBayesError as error:
            return _Section(task, heading, failure=error)


def run(_command: str, given: stating.Given) -> int:
    destination, paths = Destination(given["output"], given["format_name"]), given["files"] or (None,)
    tasks = chain.from_iterable(_tasks(path, given) for path in paths)
    sections = mapped(_Judge(stating.detail_of(given), len(paths) > 1), tasks, given["jobs"])
    sections = with_progress(sections, None, rows_are_visible=destination.is_terminal)
    first = next(sections)
    if first.failure is not None and not first.heading:
        raise first.failure
    return _Writer(destination).write(chain([first], sections))


def _tasks(path: str | None, given: stating.Given) -> Iterator[_Task]:
    try:
        file = stating.problem_file(path)
        statement, claims = stating.statement_of(file, given), tuple(map(Claim, given["claims"])) or file.claims
        used = [name for claim in claims for name in names_in(parse_with_values(claim.says, statement))]
        used += names_in_option([[claim.at, claim.alpha, *claim.parameters.values()] for claim in claims])
        request = Request.read(statement, None, (), stating.settings_of(given), stating.question_options(given), used)
    except ExactBayesError as error:
        yield _Task(path, failure=error)
    else:
        yield from (_Task(path, statement, claims, point, request.size > 1) for point in request.points())


@dataclass
class _Writer:
    destination: Destination
    status: int = DONE
    verdicts: Counter[Verdict] = field(default_factory=Counter)
    failures: int = 0
    has_headings: bool = False
    has_equal_priors: bool = False

    def write(self, sections: Iterable[_Section]) -> int:
        """Returns the exit status."""
        destination, sections = self.destination, self._watched(sections)
        if destination.format == "json":
            destination.write(map(_json, sections))
        elif destination.format == "csv":
            destination.write(_csv(sections))
        elif destination.format == "text":
            destination.write(self._text(sections))
        else:
            with destination.until_stopped(sections) as finished:
                blocks = [block for section in finished for block in _blocks(section)]
                destination.write_document(Document((*blocks, *map(Paragraph, self._closing()))))
        return self.status

    def _watched(self, sections: Iterable[_Section]) -> Iterator[_Section]:
        for section in sections:
            verdicts = [judgement.verdict for judgement in section.judgements]
            self.verdicts.update(verdicts)
            self.status = worst(self.status, *(_STATUSES.get(verdict, DONE) for verdict in verdicts))
            self.has_headings |= bool(section.heading)
            if statement := section.task.statement:
                self.has_equal_priors |= statement.omits_priors and not section.task.path
            if section.failure is not None:
                self.status, self.failures = worst(self.status, status_of(section.failure)), self.failures + 1
                self.destination.is_incomplete = True
                message = str(section.failure)
                complain(message if section.heading in message else f"{section.heading}: {message}")
            yield section

    def _text(self, sections: Iterable[_Section]) -> Iterator[str]:
        for section in sections:
            body = repr(section.checked) if section.failure is None else printable(f"failed: {section.failure}")
            yield f"{printable(section.heading)}\n{body}\n\n" if section.heading else f"{body}\n"
        if closing := self._closing():
            yield "\n" * (not self.has_headings) + "".join(f"{line}\n" for line in closing)

    def _closing(self) -> list[str]:
        failed = f"; {self.failures} of the files or points could not be checked" * bool(self.failures)
        is_long = self.has_headings or self.verdicts.total() > 1
        return [EQUAL_PRIORS] * self.has_equal_priors + [f"{tally(self.verdicts)}{failed}."] * is_long


def _blocks(section: _Section) -> Iterator[Block]:
    if section.heading:
        yield Heading(section.heading)
    if section.failure is not None:
        yield Paragraph(f"Failed: {section.failure}")
    yield from (judgement.paragraph() for judgement in section.judgements)


def _members(judgement: Judgement) -> dict[str, str]:
    return {
        "says": judgement.says,
        "verdict": judgement.verdict,
        "remark": judgement.remark,
        "condition": judgement.condition,
        "read_as": judgement.reading.text,
        "latex": judgement.reading.latex,
        "where": judgement.settings,
        "source": str(judgement.claim.source or ""),
    }


def _json(section: _Section) -> str:
    claims = [{name: text for name, text in _members(each).items() if text} for each in section.judgements]
    more = {"file": section.task.path, "failure": section.failure}
    return json_line(
        section.task.coordinates,
        {"values": {}, "claims": claims, **{name: str(part) for name, part in more.items() if part}},
    )


def _csv(sections: Iterable[_Section]) -> Iterator[str]:
    """Files differ in their parameters, so those share one column."""
    columns = ("verdict", "says", "remark", "read_as", "where", "source")
    yield csv_line(("file", "parameters", *columns))
    for section in sections:
        rows = (
            map(_members, section.judgements) if section.failure is None else [{"remark": f"failed: {section.failure}"}]
        )
        for row in rows:
            yield csv_line((section.task.path or "", section.task.settings, *(row.get(name, "") for name in columns)))
