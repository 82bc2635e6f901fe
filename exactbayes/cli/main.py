"""Running a command line, and ending the process with its status."""

import io
import os
import signal
import sys
from contextlib import suppress

import click

from exactbayes.cli.commands import commands
from exactbayes.cli.status import DONE, STOPPED, WRONG_INPUT, complain, message_of, status_of
from exactbayes.cli.stopping import Stopped

_SIGPIPE = 13  # Windows has no name for it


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
    """The program `exactbayes`: run the process's own command line, and exit."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own handler would wait for a long call into FLINT to end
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
