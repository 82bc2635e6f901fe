"""Running `derive`."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from exactbayes.cli import stating
from exactbayes.cli.destination import Destination
from exactbayes.cli.records import answer_members, json_line
from exactbayes.cli.status import DONE
from exactbayes.decisions.problem import Problem
from exactbayes.derivations.deriving import derive
from exactbayes.derivations.steps import Derivation
from exactbayes.documents import latex, text
from exactbayes.documents.equations import Detail
from exactbayes.errors import InputError


def run(_command: str, given: stating.Given) -> int:
    detail, destination = stating.detail_of(given), Destination(given["output"], given["format_name"])
    if destination.format == "csv":
        raise InputError("a derivation has no rows for CSV; write a .tex, .pdf, .md, .json or .txt file")
    request = stating.request_of(given)
    point, *others = islice(request.points(), 2)
    if others:
        raise InputError("a derivation is of one problem at one point; give single values in place of the sweep")
    problem = request.problem(point)
    wanted = {**point.options, "digits": detail.digits, "places": detail.places, "exact": detail.exact}
    with _figure(problem, destination, given["figure"]) as figure:
        derivation = derive(problem, *given["questions"], **wanted, figure=figure)
        if destination.format == "json":
            destination.write([json_line(point.coordinates(request.statement), **_members(derivation, detail))])
        else:
            destination.write_document(derivation.document)
    return DONE


@contextmanager
def _figure(problem: Problem, destination: Destination, is_wanted: bool) -> Iterator[Path | None]:
    """The image as the document names it: it lies beside the output, or for a PDF in a temporary folder."""
    if not is_wanted:
        yield None
        return
    if destination.path is None:
        raise InputError("--figure needs a file to stand beside; give one with -o, such as -o sheet.pdf")
    drawing = resolve_name("exactbayes.plots.figures:plot")(problem, kind="densities")
    with tempfile.TemporaryDirectory() as folder:
        stem = "".join(letter if letter.isascii() and letter.isalnum() else "-" for letter in destination.path.stem)
        name = Path(f"{stem}-figure.{'pdf' if destination.format == 'latex' else 'png'}")
        file = (Path(folder) if destination.suffix == ".pdf" else destination.path.parent) / name
        try:
            drawing.savefig(file)
        except OSError as error:
            raise InputError(f"cannot write {file}: {error.strerror}") from None
        yield file if destination.suffix == ".pdf" else name


def _members(derivation: Derivation, detail: Detail) -> dict[str, Any]:
    members: dict[str, Any] = {"values": {}}
    for answer in derivation.answers:
        own = answer_members(answer, detail)
        members |= own | {"values": members["values"] | own["values"]}
    members["steps"] = [
        {
            "section": section.title,
            "text": text.render(step.document).strip(),
            "latex": latex.render(step.document).strip(),
        }
        for section in derivation.sections
        for step in section.steps
    ]
    return members
