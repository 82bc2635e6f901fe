"""Exit statuses, and messages on standard error."""

import sys

from exactbayes.errors import ExactBayesError, InputError

DONE, REFUTED, WRONG_INPUT, CANNOT_TELL = 0, 1, 2, 3


def status_of(error: ExactBayesError) -> int:
    return WRONG_INPUT if isinstance(error, InputError) else CANNOT_TELL


def worst(*statuses: int) -> int:
    """Wrong input comes first, since it must be mended before anything else counts; then a refutation."""
    return max(statuses, key=[DONE, CANNOT_TELL, REFUTED, WRONG_INPUT].index)


def complain(message: str) -> None:
    print("exactbayes:", "".join(letter if letter.isprintable() else " " for letter in message), file=sys.stderr)
