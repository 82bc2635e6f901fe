"""Timing, and the rows of the report."""

import statistics
import subprocess
import time


def timed(function, repeats=5):
    """The median time of `function(k)` for k = 1, 2, ..., after k = 0 as a warm-up; and the last result.

    Each k must give a different input, so that no cache holds the answer.
    """
    times, result = [], function(0)
    for k in range(1, repeats + 1):
        start = time.perf_counter()
        result = function(k)
        times.append(time.perf_counter() - start)
    return statistics.median(times), result


def timed_command(arguments, repeats=9):
    return timed(lambda _: subprocess.run(arguments, check=True, stdout=subprocess.DEVNULL), repeats)[0]


def _seconds(value):
    return f"{value:.3g} s" if value >= 1 else f"{value * 1e3:.3g} ms"


def row(task, ours, other, theirs, result, target, is_met):
    return f"| {task} | {ours} | {other} | {theirs} | {result} | {target}{'' if is_met else ' (missed)'} |"


def faster(task, ours, other, theirs, target):
    ratio = theirs / ours
    return row(task, _seconds(ours), other, _seconds(theirs), f"{ratio:.3g}× faster", f"≥ {target}", ratio >= target)


def costs(task, ours, other, theirs, target):
    ratio = ours / theirs
    return row(task, _seconds(ours), other, _seconds(theirs), f"{ratio:.3g}× the time", f"≤ {target}", ratio <= target)
