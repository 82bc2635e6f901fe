"""The progress bar of a long sweep."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

_Row = TypeVar("_Row")

_SECONDS_BEFORE_PROGRESS = 1.0


def with_progress(rows: Iterable[_Row], total: int | None, rows_are_visible: bool) -> Iterator[_Row]:
    """Yield the same rows, and show a progress bar on the terminal once they have taken more than a second.

    There is no bar if `rows_are_visible`, that is, if the rows themselves are being printed on the terminal.
    """
    rows, started = iter(rows), time.monotonic()
    for done, row in enumerate(rows, 1):
        yield row
        if not rows_are_visible and time.monotonic() - started > _SECONDS_BEFORE_PROGRESS and sys.stderr.isatty():
            yield from _with_bar(rows, total, done)


def _with_bar(rows: Iterator[_Row], total: int | None, done: int) -> Iterator[_Row]:
    """The remaining rows, each of which advances the bar."""
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        bar.console.show_cursor(True)  # Ctrl-C would leave it hidden
        task = bar.add_task("rows", total=total, completed=done)
        for row in rows:
            yield row
            bar.advance(task)
