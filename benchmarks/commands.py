"""Whole commands: start-up, sweeps, derivations and memory."""

import compileall
import os
import subprocess
import sys
from pathlib import Path

import gmpy2

from benchmarks.coins import direct_sum
from benchmarks.timing import costs, faster, row, timed, timed_command
from exactbayes.cli.main import run

PROGRAM = str(Path(sys.executable).with_name("exactbayes"))
EXAMPLES = Path(__file__).parents[1] / "examples"
COINS = str(EXAMPLES / "coins.toml")


def peak_megabytes(*arguments):
    """A child's peak includes what it inherits, so a small process starts the command and reports for it."""
    script = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    return int(subprocess.check_output([sys.executable, "-c", script, PROGRAM, *arguments])) // 1024


def sweep(first, last, jobs=1):
    return ["error", COINS, "-n", f"{first}..{last}", "--format", "csv", "--jobs", str(jobs), "-o", os.devnull]


def direct_table(first, last):
    return [f"{gmpy2.mpfr(direct_sum(n), 80) / gmpy2.mpz(10) ** (n + 1):.20g}" for n in range(first, last + 1)]


def rows():
    compileall.compile_dir(EXAMPLES.parent / "exactbayes", quiet=1)  # as pip does when it installs
    sympy = timed_command([sys.executable, "-c", "import sympy"])
    yield costs(
        "The coin example, as a command", timed_command([PROGRAM, "error", COINS]), "`import sympy`", sympy, 1.5
    )
    yield costs("`--help`", timed_command([PROGRAM, "--help"]), "`import sympy`", sympy, 0.4)
    for name in ("coins", "mixture", "symbolic-normals"):
        answer, derivation = (
            timed_command([PROGRAM, verb, EXAMPLES / f"{name}.toml"], 5) for verb in ("error", "derive")
        )
        yield costs(f"`derive` for {name}.toml", derivation, "twice `error`, and `import sympy`", 2 * answer + sympy, 1)
    ours = timed(lambda k: run(sweep(1, 2000) if k else sweep(2001, 2010)), 3)[0]
    theirs = timed(lambda k: direct_table(1, 2000 if k else 10), 3)[0]
    yield faster("CSV for n = 1..2000, one core", ours, "direct sums in gmpy2", theirs, 2)
    one, two = (timed_command([PROGRAM, *sweep(1, 30_000, jobs)], 1) for jobs in (1, 2))
    yield faster("CSV for n = 1..30,000, two cores", two, "one core", one, 1.6)
    few, many = (peak_megabytes(*sweep(1, last)) for last in (5_000, 50_000))
    yield row(
        "Memory, 50,000 rows", f"{many} MB", "5,000 rows", f"{few} MB", f"{many / few:.2f}×", "flat", many < 1.1 * few
    )
    peak = peak_megabytes("error", COINS, "-n", "1e6", "--exact")
    yield row("Memory, exact error at n = 10⁶", f"{peak} MB", "", "", "", "< 500 MB", peak < 500)
