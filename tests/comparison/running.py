"""Find the checks, and run one case of one of them."""

import importlib
import pkgutil
import random
import signal
import time
import traceback
from dataclasses import dataclass
from enum import Enum
from functools import cache

import mpmath

import exactbayes as eb
from tests import comparison

SECONDS_PER_CASE = 30


class Verdict(Enum):
    AGREES = "agrees"
    CANNOT_TELL = "cannot tell"
    FALSE = "false"
    CRASHED = "crashed"
    TIMED_OUT = "timed out"


FAULTS = (Verdict.FALSE, Verdict.CRASHED)


@dataclass(frozen=True)
class Outcome:
    check: str
    seed: int
    verdict: Verdict
    seconds: float
    remark: str = ""

    def __str__(self):
        return f"{self.check}, seed {self.seed}: {self.verdict.value}: {self.remark}"


class _OutOfTime(BaseException):
    """Not an Exception, so that no handler in the product or in SymPy swallows it."""


@cache
def checks():
    """Each check and its share, by the name `module.function`."""
    found = {}
    for entry in pkgutil.iter_modules(comparison.__path__):
        if entry.name.startswith("test_"):
            continue
        module = importlib.import_module(f"{comparison.__name__}.{entry.name}")
        for check, share in getattr(module, "SHARES", {}).items():
            found[f"{entry.name}.{check.__name__}"] = (check, share)
    return found


def _give_up(*_):
    raise _OutOfTime


def _describe(error):
    return "\n    ".join([str(error), *getattr(error, "__notes__", ())])


def _judge(check, chance, seconds):
    try:
        signal.setitimer(signal.ITIMER_PROF, seconds)
        try:
            with mpmath.workprec(mpmath.mp.prec):
                check(chance)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    except _OutOfTime as error:
        return Verdict.TIMED_OUT, f"over {seconds} s{_describe(error)}"
    except eb.CannotTell as error:
        return Verdict.CANNOT_TELL, _describe(error)
    except AssertionError as error:
        return Verdict.FALSE, _describe(error)
    except Exception as error:
        return Verdict.CRASHED, "".join(traceback.format_exception(error, limit=-4))
    return Verdict.AGREES, ""


def run_case(name, seed, seconds=SECONDS_PER_CASE):
    """The outcome of the case that the check's name and the seed fix, within so many seconds of CPU time."""
    check, _ = checks()[name]
    previous = signal.signal(signal.SIGPROF, _give_up)
    start = time.process_time()
    try:
        verdict, remark = _judge(check, random.Random(f"{name} {seed}"), seconds)
    finally:
        signal.signal(signal.SIGPROF, previous)
    return Outcome(name, seed, verdict, time.process_time() - start, remark)
