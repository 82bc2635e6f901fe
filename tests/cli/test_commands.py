import csv
import io
import os
import signal
import subprocess
import sys
from fractions import Fraction
from math import comb

import pytest
import sympy

from exactbayes.cli.commands import commands

COINS = "--prior 0.1,0.4,0.5 --theta 0.8,0.6,0.3"
BOX = [(Fraction(1, 10), Fraction(4, 5)), (Fraction(2, 5), Fraction(3, 5)), (Fraction(1, 2), Fraction(3, 10))]
PROGRAM = [sys.executable, "-m", "exactbayes"]


def joint(n, r):
    return [prior * comb(n, r) * theta**r * (1 - theta) ** (n - r) for prior, theta in BOX]


def error(n):
    return 1 - sum(max(joint(n, r)) for r in range(n + 1))


def records(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_json_has_every_form_of_a_value(command):
    (row,) = command(f"error {COINS} -n 10 --format json").rows
    assert row["parameters"] == {"n": "10"}
    assert row["values"]["error"] == {
        "decimal": "0.22259161014",
        "exact": str(error(10)),
        "latex": rf"\frac{{{error(10).numerator}}}{{{error(10).denominator}}}",
        "double": float(error(10)).hex(),
    }


def test_a_long_fraction_is_written_only_on_request(command):
    short, full = (
        command(f"error {COINS} -n 400 --format json {flag}").rows[0]["values"]["error"] for flag in ("", "--exact")
    )
    assert (short["exact"], short["why"][:8]) == (None, "too long")
    assert Fraction(full["exact"]) == error(400)


def test_sympy_reads_an_exact_form(command):
    (row,) = command("error -l 'N(0, 1)' -l 'N(lambda, 1)' --assume 'lambda > 0' --format json").rows
    formula = sympy.sympify(row["values"]["error"]["exact"])
    assert formula.subs(sympy.Symbol("lambda"), 2) == sympy.erfc(1 / sympy.sqrt(2)) / 2


def test_posterior_lists_every_outcome(command):
    rows = records(command(f"posterior {COINS} -n 6 --format csv").out)
    assert [(row["x"], Fraction(row["evidence"])) for row in rows] == [(str(r), sum(joint(6, r))) for r in range(7)]


def test_a_grid_varies_its_last_parameter_fastest(command):
    rows = records(command("error --prior p,1-p --theta 0,1 --set n=0,1 --set p=0.1..0.3:0.1 --format csv").out)
    assert [(row["n"], row["p"], row["error"]) for row in rows] == [
        (n, p, p if n == "0" else "0") for n in "01" for p in ("0.1", "0.2", "0.3")
    ]


def test_a_column_may_be_the_decision(command):
    rows = records(command("table -l 'N(0, 1)' -l 'N(2, 1)' --at 0..2 --column decide --format csv").out)
    assert [row["decide"] for row in rows] == ["w1", "w1 or w2", "w2"]


@pytest.mark.parametrize(("column", "is_noted"), [("kl[1,2] + minimax_risk", False), ("kl[1,2] + error", True)])
def test_a_table_notes_equal_priors_only_if_it_uses_them(command, column, is_noted):
    assert ("priors" in command(f"table -l 'N(0, 1)' -l 'N(2, 1)' --column '{column}'").out) == is_noted


def test_columns_are_expressions_named_as_typed(command):
    rows = records(command(f"table {COINS} -n 2..3 --column '2 error + n' --column 'evidence(1)' --format csv").out)
    assert [(Fraction(row["2 error + n"]), Fraction(row["evidence(1)"])) for row in rows] == [
        (2 * error(n) + n, sum(joint(n, 1))) for n in (2, 3)
    ]


def test_boundaries_that_appear_later_in_a_sweep_are_kept(command):
    first, last = records(command(f"boundary {COINS} -n '0, 10' --digits 3 --format csv").out)
    assert [(row["boundary[1]"], row["boundary[2]"]) for row in (first, last)] == [("", ""), ("4.65", "8.48")]
    comb_like = "-l 'N(0, sd=3)' -l '(N(-d, sd=0.1) + N(d, sd=0.1))/2' --set 'd=0, 2'"
    first, last = records(command(f"boundary {comb_like} --digits 1 --format csv").out)
    assert (first["more"], last["more"]) == ("", "boundary[3] = 2; boundary[4] = 2")


@pytest.mark.parametrize("format_name", ["text", "markdown", "latex", "csv", "json"])
def test_a_failed_point_keeps_its_row_and_the_others(command, format_name):
    done = command(f"error --theta 't, 0' -n 1 --set 't=2, 0.75' --format {format_name}")
    assert done.status == 2
    assert "between 0 and 1" in done.out
    assert "0.125" in done.out


def test_a_failed_run_leaves_the_output_file_alone(command, tmp_path):
    target = tmp_path / "table.csv"
    target.write_text("earlier")
    assert command(f"error --theta 't, 0' -n 1 --set 't=0.75, 2' -o {target}").status == 2
    assert command(f"error --theta '2, 0' -n 1 -o {target}").status == 2
    assert target.read_text() == "earlier"
    assert records((tmp_path / "table.csv.partial").read_text())[0]["error"] == "0.125"
    assert command(f"error --theta '0.75, 0' -n 1 -o {target}").status == 0
    assert records(target.read_text())[0]["error"] == "0.125"
    assert os.listdir(tmp_path) == ["table.csv"]


def test_a_name_does_not_become_a_spreadsheet_formula(command):
    (row,) = records(command("posterior --prior 0.6,0.4 --names '=1+1,b' --format csv").out)
    assert row["decide"] == "'=1+1"
    assert row["log_posterior[1]"].startswith("-0.51")


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("error", 2, "no classes"),
        (f"error {COINS} -n 2.5", 2, "n is 2.5"),
        (f"error {COINS} -n 1,000", 2, "thousands"),
        (f"error {COINS} -n 1e19", 3, "10^18"),
        (f"error {COINS} -n 1e12 --exact", 3, "digits"),
        (f"error {COINS} -n 1..1e9", 3, "rows"),
        (f"error {COINS} -n 5..1", 2, "empty"),
        (f"error {COINS} -n 10 --digits 0", 2, "digits is 0"),
        (f"error {COINS} -n 10 --digits 100001", 3, "100000"),
        (f"error {COINS} -n 10 --set m=1", 2, "'m'"),
        (f"error {COINS} -n 10 --set n=1", 2, "twice"),
        (f"error {COINS} --digts 3", 2, "--digits"),
        (f"posterior {COINS} -n 10 --at 11", 2, "11"),
        (f"posterior {COINS} -n 1e12", 3, "--at"),
        (f"boundary {COINS} -n 10 --between w1,w4", 2, "w1, w2, w3"),
        (f"table {COINS} -n 10 --column eror", 2, "did you mean error"),
        (f"table {COINS} -n 10 --column 'boundary[3]'", 2, "no boundary[3]"),
        ("posterior -l 'N(0, 1)' -l 'N(1, 1)'", 2, "--at"),
        ("error -l 0.2 -l 0.4", 2, "posterior"),
        ("error -l 'N(1e-999999999, 1)'", 3, "limit"),
        ("error missing.toml", 2, "missing.toml"),
    ],
)
def test_a_refusal_is_one_line_that_names_the_cause(command, line, status, message):
    done = command(line)
    assert (done.status, done.out, done.err.count("\n")) == (status, "", 1)
    assert message in done.err


@pytest.mark.parametrize("name", sorted(commands.commands))
def test_the_example_in_each_help_runs(command, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = command(f"{name} --help").out.split("Example:")[1].strip()
    assert command(example.removeprefix("exactbayes ")).status == 0


def test_help_does_not_import_the_mathematics():
    done = subprocess.run([sys.executable, "-X", "importtime", *PROGRAM[1:], "--help"], capture_output=True, text=True)
    assert "Usage: exactbayes" in done.stdout
    assert "sympy" not in done.stderr


def test_several_processes_give_the_rows_of_one():
    one, two = (
        subprocess.run(
            [*PROGRAM, *f"error {COINS} -n 1..600 --format csv --jobs {jobs}".split()], capture_output=True, text=True
        ).stdout
        for jobs in (1, 2)
    )
    assert one == two
    assert abs(Fraction(records(two)[-1]["error"]) / error(600) - 1) < 1e-19


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_an_interrupt_keeps_the_finished_rows_and_a_closed_pipe_is_quiet():
    line = [*PROGRAM, *f"error {COINS} -n 1..1000000 --format csv".split()]
    for stop in (lambda process: process.send_signal(signal.SIGINT), lambda process: process.stdout.close()):
        with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
            rows = records("".join(process.stdout.readline() for _ in range(800)))
            stop(process)
            assert process.stderr.read() == ""  # it ends only when the workers have ended too
        assert Fraction(rows[9]["error"]) == error(10)
