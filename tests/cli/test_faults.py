"""A fault of the program is status 4 and one line; status 1 is only ever a refuted claim."""

import os
import signal
import subprocess
import sys
from shlex import split

import pytest

import exactbayes as eb
from exactbayes.cli import workers
from exactbayes.decisions.rules import Rule

PAIR = "-l 'N(0, 1)' -l 'N(d, 1)'"
FAULTS = [eb.InternalError("the masses sum to 2"), ZeroDivisionError("one\nand two"), EOFError(), OSError(5, "flint")]
needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")


def break_with(monkeypatch, error, after=0):
    """Every mass of a rule fails, once so many have been found."""
    mean, calls = Rule._mean, []

    def failing(*arguments):
        calls.append(None)
        if len(calls) > after:
            raise error
        return mean(*arguments)

    monkeypatch.setattr(Rule, "_mean", failing)


@pytest.mark.parametrize("error", FAULTS, ids=lambda error: type(error).__name__)
@pytest.mark.parametrize(
    "line",
    [
        f"error {PAIR} --set d=1",
        f"bounds {PAIR} --set d=1",
        f"table {PAIR} --set d=1..3 --format json",
        f"table {PAIR} --set d=1..3 -o rows.tex",
        f"derive {PAIR} --set d=1",
        f"check {PAIR} --set d=1 --claim 'error = 0.9'",
        f"check {PAIR} --set d=1..3 --claim 'error = 0.9'",
        f"check {PAIR} --claim 'error = Q(d)'",
        f"plot {PAIR} --set d=1 -o a.png",
        f"plot {PAIR} --set d=1..3 --kind sweep -o a.png",
    ],
)
def test_a_fault_is_status_4_and_one_line(command, monkeypatch, tmp_path, line, error):
    if line.startswith("plot"):
        pytest.importorskip("matplotlib")
    monkeypatch.chdir(tmp_path)
    break_with(monkeypatch, error)
    done = command(line)
    assert (done.status, done.err.count("\n")) == (4, 1)
    assert "internal error" in done.err and "EXACTBAYES_TRACEBACK=1" in done.err


def test_the_traceback_comes_on_request(command, monkeypatch):
    break_with(monkeypatch, KeyError("lost"))
    monkeypatch.setenv("EXACTBAYES_TRACEBACK", "1")
    done = command(f"error {PAIR} --set d=1")
    assert done.status == 4 and "Traceback" in done.err and "in failing" in done.err


def test_a_fault_outranks_a_wrong_row_and_keeps_the_good_ones(command, monkeypatch):
    break_with(monkeypatch, eb.InternalError("broken"), after=2)
    done = command("error --theta 't, 0' -n 1 --set 't=2, 0.75, 0.5' --format json --jobs 1")
    wrong, good, faulty = done.rows
    assert done.status == 4 and "between 0 and 1" in wrong["failure"] and "internal error" in faulty["failure"]
    assert good["values"]["error"]["decimal"] == "0.125"  # (1 - 0.75)/2
    assert "internal error" in done.err


def test_python_never_takes_a_fault_for_a_refusal(monkeypatch):
    problem = eb.Problem(likelihoods=["N(0, 1)", "N(d, 1)"])
    break_with(monkeypatch, eb.InternalError("broken"))
    assert not issubclass(eb.InternalError, eb.ExactBayesError)
    with pytest.raises(eb.InternalError):
        list(eb.table(problem, "error", {"d": [1, 2]}))
    with pytest.raises(eb.InternalError):
        eb.check(problem, "error = Q(d)")


def _die_past_the_first(item):
    if item:
        os.kill(os.getpid(), signal.SIGKILL)


@needs_posix
def test_a_worker_that_dies_is_a_fault(monkeypatch):
    monkeypatch.setattr(workers, "_SECONDS_ALONE", -1)
    with pytest.raises(eb.InternalError, match="worker"):
        list(workers.mapped(_die_past_the_first, range(3), 2))


def test_an_interrupt_is_no_refutation(command, monkeypatch):
    break_with(monkeypatch, KeyboardInterrupt())
    assert command(f"check {PAIR} --set d=1 --claim 'error = 0.9'").status == 128 + signal.SIGINT


@needs_posix
@pytest.mark.parametrize("line", ["--help", "error --prior 0.2,0.8"])
def test_a_closed_pipe_is_no_refutation(line):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([sys.executable, "-m", "exactbayes", *split(line)], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (-signal.SIGPIPE, b"")
