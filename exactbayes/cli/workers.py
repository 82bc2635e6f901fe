"""Applying a function to each point of a sweep over parameters, in order, on all cores once the work proves long."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from exactbayes.cli.stopping import SIGNALS
from exactbayes.errors import InternalError

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_SECONDS_ALONE = 0.1  # shorter work is not worth a pool
_SECONDS_PER_BATCH = 0.05
_BATCHES_PER_WORKER = 3  # that are under way at a time
_work: Callable[[Any], Any]  # set in each worker


def mapped(work: Callable[[_Item], _Result], items: Iterable[_Item], jobs: int | None) -> Iterator[_Result]:
    """work(item) for each item, in order. `jobs` is the number of processes, and None is one for each core."""
    jobs = jobs or _usable_cores()
    items, started = iter(items), time.monotonic()
    for done, item in enumerate(items, 1):
        yield work(item)
        elapsed = time.monotonic() - started
        if jobs > 1 and elapsed > _SECONDS_ALONE:
            yield from _in_pool(work, items, jobs, done / elapsed)


def _usable_cores() -> int:
    """The number of cores that this process may run on."""
    if hasattr(os, "sched_getaffinity"):  # macOS and Windows lack it
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _in_pool(work: Callable[[_Item], _Result], items: Iterator[_Item], jobs: int, rate: float) -> Iterator[_Result]:
    """`mapped` in worker processes, given the `rate` so far in items a second.

    Only a few batches are under way at a time, so memory does not grow with the sweep.
    """
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

    pending: deque[Future[tuple[list[_Result], float]]] = deque()
    pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(work,))
    try:
        while True:
            while len(pending) < _BATCHES_PER_WORKER * jobs:
                batch = list(islice(items, int(rate * _SECONDS_PER_BATCH) + 1))
                if not batch:
                    break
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
    """Set up a worker process: keep the work, let signals end it at once, and end it with its parent."""
    global _work
    _work = work
    for number in SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """Wait for the parent process to end, and then end this worker.

    A parent that is killed by a signal does no cleaning up, and would otherwise leave its workers running.
    """
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _do_batch(batch: list[Any]) -> tuple[list[Any], float]:
    """The results of the work on each item, and the seconds that they took."""
    started = time.monotonic()
    return list(map(_work, batch)), time.monotonic() - started
