"""Mapping over the points of a sweep, in order, on all cores once the work proves long."""

import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from exactbayes.cli.stopping import SIGNALS
from exactbayes.errors import InternalError

Item = TypeVar("Item")
Result = TypeVar("Result")

_SECONDS_ALONE = 0.1  # shorter work is not worth a pool
_SECONDS_PER_BATCH = 0.05
_SECONDS_BEFORE_PROGRESS = 1.0
_work: Callable[[Any], Any]  # set in each worker


def mapped(work: Callable[[Item], Result], items: Iterable[Item], jobs: int | None) -> Iterator[Result]:
    jobs = jobs or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
    items, started = iter(items), time.monotonic()
    for done, item in enumerate(items, 1):
        yield work(item)
        elapsed = time.monotonic() - started
        if jobs > 1 and elapsed > _SECONDS_ALONE:
            yield from _in_pool(work, items, jobs, done / elapsed)


def _in_pool(work: Callable[[Item], Result], items: Iterator[Item], jobs: int, rate: float) -> Iterator[Result]:
    """Only a few batches are under way at a time, so memory does not grow with the sweep."""
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

    pending: deque[Future[tuple[list[Result], float]]] = deque()
    pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(work,))
    try:
        while True:
            while len(pending) < 3 * jobs and (batch := list(islice(items, int(rate * _SECONDS_PER_BATCH) + 1))):
                pending.append(pool.submit(_do_batch, batch))
            if not pending:
                break
            results, seconds = pending[0].result()
            pending.popleft()
            rate = len(results) / max(seconds, 1e-3)
            yield from results
    except BrokenExecutor as error:
        raise InternalError("a worker process died, perhaps for lack of memory; try --jobs 1") from error
    finally:
        pool.shutdown(wait=not pending)  # a sweep that is cut short does not wait for the rows under way


def _start_worker(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    for number in SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A signal ends the command without any cleaning up, so each worker watches for that."""
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _do_batch(batch: list[Any]) -> tuple[list[Any], float]:
    started = time.monotonic()
    return list(map(_work, batch)), time.monotonic() - started


def with_progress(rows: Iterable[Item], total: int | None, rows_are_visible: bool) -> Iterator[Item]:
    """Show a bar on a terminal once the work proves long, unless the rows themselves are appearing there."""
    rows, started, done = iter(rows), time.monotonic(), 0
    for done, row in enumerate(rows, 1):  # noqa: B007
        yield row
        if not rows_are_visible and time.monotonic() - started > _SECONDS_BEFORE_PROGRESS and sys.stderr.isatty():
            break
    else:
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        bar.console.show_cursor(True)  # Ctrl-C would leave it hidden
        task = bar.add_task("rows", total=total, completed=done)
        for row in rows:
            yield row
            bar.advance(task)
