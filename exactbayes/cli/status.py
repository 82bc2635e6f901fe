"""Exit statuses, and messages on standard error."""

import os
import sys
import textwrap
import traceback
from contextlib import suppress

from exactbayes.errors import ExactBayesError, InputError, InternalError

DONE, REFUTED, WRONG_INPUT, CANNOT_TELL, FAULT = 0, 1, 2, 3, 4
STOPPED = 128  # plus the number of the signal, as a shell reports it

_BY_GRAVITY = (DONE, CANNOT_TELL, REFUTED, WRONG_INPUT, FAULT)
_TRACEBACK = "EXACTBAYES_TRACEBACK"
_LONGEST_CAUSE = 300  # characters


def status_of(error: BaseException) -> int:
    """The exit status for an exception: wrong input, no answer within the limits, or else a fault (a bug)."""
    if isinstance(error, InputError):
        return WRONG_INPUT
    if isinstance(error, ExactBayesError | MemoryError | RecursionError):
        return CANNOT_TELL
    return FAULT


def message_of(error: BaseException) -> str:
    """One line for the user. For a fault, this also prints the traceback if the environment asks for it."""
    if isinstance(error, MemoryError | RecursionError):
        lacking = "memory" if isinstance(error, MemoryError) else "depth of recursion"
        return f"the work is past the limit on {lacking}; ask for fewer digits, or state a smaller problem"
    if status_of(error) != FAULT:
        return str(error)
    if os.environ.get(_TRACEBACK, "") not in ("", "0"):
        _to_stderr("".join(traceback.format_exception(error)))
    cause = str(error) if isinstance(error, InternalError) else traceback.format_exception_only(error)[0]
    cause = textwrap.shorten(cause, _LONGEST_CAUSE)
    return f"internal error ({cause}); please report it, with the traceback that {_TRACEBACK}=1 prints"


def worst(*statuses: int) -> int:
    """The gravest of the statuses: a fault, then wrong input, a refuted claim, "cannot tell", and last success."""
    return max(statuses, key=_BY_GRAVITY.index)


def complain(message: str) -> None:
    """Print the message on standard error, as one line without control characters."""
    line = "".join(letter if letter.isprintable() else " " for letter in message)
    _to_stderr(f"exactbayes: {line}\n")


def _to_stderr(text: str) -> None:
    """Print the text on standard error, if that can be done."""
    with suppress(OSError):  # the exit status must survive a full or closed stream
        print(text, end="", file=sys.stderr, flush=True)
