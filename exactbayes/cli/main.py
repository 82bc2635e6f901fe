"""The commands. The mathematics is imported only when one of them runs, so that `--help` is quick."""

import gc
import io
import os
import re
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from pkgutil import resolve_name
from typing import Any

import click

from exactbayes.catalogue import QUESTIONS
from exactbayes.cli import options
from exactbayes.cli.status import DONE, STOPPED, WRONG_INPUT, complain, message_of, status_of
from exactbayes.cli.stopping import Stopped
from exactbayes.errors import InputError

_SIGPIPE = 13  # Windows has no name for it


@click.group(
    context_settings={
        "help_option_names": ["-h", "--help"],
        "max_content_width": 110,
        "token_normalize_func": str.lower,
    },
    epilog="\b\nExample:\n  exactbayes error --prior 0.1,0.4,0.5 --theta 0.8,0.6,0.3 -n 10",
)
@click.version_option(package_name="exactbayes", message="%(package)s %(version)s")
def commands() -> None:
    """Exact Bayes decision theory: every digit and formula is true, or it says that it cannot tell.

    State a problem in a TOML FILE (- is standard input) or with options. The exit status is 0 when done, 1 when a
    claim is refuted, 2 when the input is wrong, 3 past a limit or when there is no proof, and 4 on a fault of the
    program itself.
    """


def _add_command(name: str, summary: str, example: str, runner: str, *own_options: options.Decorator) -> None:
    """`runner` takes the command's name and options, and returns the exit status."""

    @commands.command(
        name,
        help=summary,
        short_help=summary,
        epilog=f"\b\nExample:\n  exactbayes {name} {example}",
        context_settings={"allow_extra_args": True},
    )
    @options.with_options(*own_options)
    def command(**given: Any) -> int:
        files = [file for file in given.get("files", [given.get("file")]) if file not in (None, "-")]
        _check_files(files, click.get_current_context().args, given["output"])
        gc.disable()  # collecting during the import of SymPy would cost a quarter of its time
        run: Callable[..., int] = resolve_name(runner)
        gc.freeze()
        gc.enable()
        try:
            return run(name, given)
        except (EOFError, SystemExit) as error:  # these would pass for Ctrl-D and for a closed pipe
            raise RuntimeError(repr(error)) from error


def _check_files(files: list[str], extra: list[str], output: str | None) -> None:
    """Whatever belongs to no option is taken for a file, but is more often a piece that the shell split off."""
    missing = (file for file in files if not os.path.exists(file) and not re.search(r"\.[a-zA-Z]|^[\w/]*[a-z]$", file))
    for word in (*missing, *extra):
        remedy = "put quotes round a value that has spaces, and give at most one problem file"
        if re.match(r"[–—−－]+[a-z]", word):
            remedy = "type plain hyphens before an option, as in --digits or -n"
        raise InputError(f"did not expect '{word}'; {remedy}")
    for written in () if output is None else (output, f"{os.path.realpath(output)}.partial"):
        if os.path.isfile(written) and any(os.path.exists(f) and os.path.samefile(f, written) for f in files):
            raise InputError(f"-o {output} would overwrite the problem file; choose another name")


_OUTPUT = (options.format_option(), options.OUTPUT_FILE, *options.DETAIL, options.JOBS)
_FOR_ANY_VALUE = [options.QUESTION[name] for name in ("at", "alpha", "target")]

for _question in QUESTIONS.values():
    _add_command(
        _question.command,
        _question.summary,
        _question.example,
        "exactbayes.cli.answering:run",
        options.FILE,
        *options.PROBLEM,
        *(options.QUESTION[name] for name in _question.options),
        *_OUTPUT,
    )
_add_command(
    "table",
    "A table of any values, or of expressions in them.",
    "-l 'N(0, 1)' -l 'N(d, 1)' --set d=1..5 --column error --column 'log(error)'",
    "exactbayes.cli.answering:run",
    options.FILE,
    click.option("--column", "columns", multiple=True, metavar="EXPR", help="A column; `error` by default."),
    *options.PROBLEM,
    *_FOR_ANY_VALUE,
    *_OUTPUT,
)
_add_command(
    "derive",
    "The worked derivation of an answer, as a sheet to hand out.",
    "--prior 0.1,0.4,0.5 --theta 0.8,0.6,0.3 -n 10 --question error -o sheet.pdf",
    "exactbayes.cli.deriving:run",
    options.FILE,
    click.option(
        "--question", "questions", multiple=True, metavar="COMMAND", help="What to derive; `error` by default."
    ),
    click.option("--figure", is_flag=True, help="Add a plot of each rule that is derived."),
    *options.PROBLEM,
    *_FOR_ANY_VALUE,
    options.QUESTION["between"],
    options.format_option(("text", "latex", "markdown", "json")),
    options.OUTPUT_FILE,
    *options.DETAIL,
)
_add_command(
    "check",
    "Verdicts on what a book or a program claims.",
    "-l 'N(0, 1)' -l 'N(2, 1)' --claim 'error = 15.9%' --claim 'error = Q(1)'",
    "exactbayes.cli.checking:run",
    click.argument("files", nargs=-1, metavar="[FILE]..."),
    click.option("--claim", "claims", multiple=True, metavar="TEXT", help="In text or LaTeX; the files' by default."),
    *options.PROBLEM,
    *_FOR_ANY_VALUE,
    *_OUTPUT,
)
_add_command(
    "plot",
    "A figure of the densities, the ratio, the posteriors, the ROC curve or a sweep.",
    "-l 'N(0, 1)' -l 'N(2, 1)' --kind roc --alpha 0.05 -o roc.png",
    "exactbayes.cli.plotting:run",
    options.FILE,
    click.option(
        "--kind",
        type=click.Choice(("densities", "ratio", "posteriors", "roc", "sweep"), case_sensitive=False),
        default="densities",
        help="densities by default.",
    ),
    click.option("--question", metavar="COMMAND", help="Draw the densities with this command's rule."),
    click.option("-o", "--output", metavar="FILE", help="Write here, as .png, .svg or .pdf."),
    click.option("--column", "columns", multiple=True, metavar="EXPR", help="What a sweep draws; `error` by default."),
    *options.PROBLEM,
    options.QUESTION["between"],
    *_FOR_ANY_VALUE,
    options.JOBS,
)


def run(arguments: list[str] | None = None) -> int:
    """Run a command line, and return its exit status."""
    try:
        return int(commands.main(arguments, "exactbayes", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return WRONG_INPUT
    except click.ClickException as error:
        complain(error.format_message())
        return WRONG_INPUT
    except click.Abort:  # click's name for KeyboardInterrupt
        return STOPPED + signal.SIGINT
    except Stopped as stop:
        return STOPPED + stop.number
    except SystemExit as leaving:  # click leaves with status 1 on a closed pipe, and with 0 after shell completion
        return STOPPED + _SIGPIPE if leaving.code else DONE
    except Exception as error:
        complain(message_of(error))
        return status_of(error)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own handler would wait for flint to return
    if isinstance(sys.stdout, io.TextIOWrapper):  # it is None if it is closed
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    status = run()
    if status > STOPPED and os.name == "posix":  # a shell ends a loop only if the command dies of the signal
        signal.signal(status - STOPPED, signal.SIG_DFL)
        signal.raise_signal(status - STOPPED)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:  # Python would try again as it leaves, and then change the status
            with suppress(OSError):
                stream.close()
    sys.exit(status)
