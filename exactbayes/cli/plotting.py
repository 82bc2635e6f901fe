"""Running `plot`."""

from pathlib import Path
from typing import TYPE_CHECKING

from exactbayes.cli import stating
from exactbayes.cli.destination import Destination
from exactbayes.cli.status import DONE, complain, status_of, worst
from exactbayes.cli.workers import mapped, with_progress
from exactbayes.errors import InputError
from exactbayes.plots.figures import check_options, plot, require_matplotlib
from exactbayes.questions.requests import Request

if TYPE_CHECKING:
    from exactbayes.plots.canvas import Page

_FORMATS = ("png", "svg", "pdf")


def run(_command: str, given: stating.Given) -> int:
    require_matplotlib()
    kind, options = given["kind"], stating.question_options(given)
    file_format = Path(given["output"] or "").suffix.lower().removeprefix(".")
    if file_format not in _FORMATS:
        raise InputError("give the plot a file that ends in .png, .svg or .pdf, as in -o densities.png")
    check_options(kind, {**options, "columns": given["columns"] or None})
    columns = given["columns"] or ("error",) * (kind == "sweep")
    request = stating.request_of(given, columns=columns)
    if kind == "sweep":
        page, status = _sweep(request, given["jobs"])
    elif request.size > 1:
        raise InputError(f"--kind {kind} shows one problem; give single values, or use --kind sweep")
    else:
        point = next(request.points())
        page, status = plot(request.problem(point), kind, **point.options), DONE
    destination = Destination(given["output"], None)
    destination.is_incomplete = status != DONE
    destination.write([page.rendered(file_format)])
    return status


def _sweep(request: Request, jobs: int | None) -> tuple["Page", int]:
    from exactbayes.plots.sweeps import Sweep, first_failure

    sweep = Sweep.of(request)
    readings = list(with_progress(mapped(sweep, request.points(), jobs), request.size, rows_are_visible=False))
    page = sweep.figure(readings)
    if failure := first_failure(readings):
        complain(failure)
    return page, worst(DONE, *(status_of(each.failure) for each in readings if each.failure))
