"""Running `derive`."""

import tempfile
from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from exactbayes.catalogue import QUESTIONS
from exactbayes.cli import stating
from exactbayes.cli.destination import Destination
from exactbayes.cli.status import DONE
from exactbayes.decisions.problem import Problem
from exactbayes.derivations.deriving import derive, figure_questions
from exactbayes.derivations.steps import Derivation
from exactbayes.errors import InputError
from exactbayes.reports.records import answer_members, json_line
from exactbayes.typesetting import latex, text
from exactbayes.typesetting.equations import Detail
from exactbayes.typesetting.output_file import OutputFile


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
    with tempfile.TemporaryDirectory() as folder:
        drawn = figure_questions(problem, given["questions"], point.options.get("between")) if given["figure"] else []
        images = {question: _image_file(destination, Path(folder), place) for place, question in enumerate(drawn)}
        pictures = [_picture(problem, question, point.options, image) for question, image in images.items()]
        is_beside = destination.suffix != ".pdf"
        names = {question: Path(image.name).name if is_beside else image.name for question, image in images.items()}
        derivation = derive(problem, *given["questions"], **wanted, figure=names)
        for image, picture in zip(images.values(), pictures, strict=True):
            image.save(picture)
        if destination.format == "json":
            destination.write([json_line(point.coordinates(request.statement), _members(derivation, detail))])
        else:
            destination.write_document(derivation.document)
    return DONE


def _image_file(destination: Destination, folder: Path, place: int) -> OutputFile:
    """It lies beside the sheet, or for a PDF in the temporary folder."""
    if destination.path is None or destination.file is None or destination.file.is_special:
        raise InputError("--figure needs a file to stand beside; give one with -o, such as -o sheet.pdf")
    stem = "".join(letter if letter.isascii() and letter.isalnum() else "-" for letter in destination.path.stem)
    number = f"-{place + 1}" if place else ""
    name = f"{stem}-figure{number}.{'pdf' if destination.format == 'latex' else 'png'}"
    parent = folder if destination.suffix == ".pdf" else destination.path.parent
    return OutputFile(str(parent / name), belongs_to=destination.file)


def _picture(problem: Problem, question: str, options: Mapping[str, Any], image: OutputFile) -> bytes:
    taken = {name: options.get(name) for name in QUESTIONS[question].options if name != "at"}
    page = resolve_name("exactbayes.plots.figures:plot")(problem, question=question, **taken)
    return bytes(page.rendered(Path(image.name).suffix[1:]))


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
