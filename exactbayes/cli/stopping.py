"""Ending a sweep early without losing the rows that are finished but not yet written."""

import signal
from collections.abc import Iterable, Iterator
from types import FrameType
from typing import Any, Generic, Self, TypeVar

_Row = TypeVar("_Row", covariant=True)

SIGNALS = (signal.SIGINT, signal.SIGTERM)


class Stopped(BaseException):
    """A signal has asked the command to end."""

    def __init__(self, number: int) -> None:
        self.number = number


class UntilStopped(Generic[_Row]):
    """The rows up to a signal or an exception, which is held back as `cause` and raised when the `with` block ends.

    Python handles a signal only once flint returns. So signals keep their default action, which is immediate, until
    there is a row to lose, and get it back after the first of them.
    """

    def __init__(self, rows: Iterable[_Row]) -> None:
        self.cause: BaseException | None = None
        self._rows = iter(rows)
        self._is_computing = False
        self._earlier_handlers: dict[int, Any] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._restore_handlers()
        if self.cause is not None:
            raise self.cause

    def __iter__(self) -> Iterator[_Row]:
        while self.cause is None:
            try:
                self._is_computing = True
                row = next(self._rows)
                self._is_computing = False
            except StopIteration:
                break
            except (Exception, Stopped) as error:
                if not self._earlier_handlers:  # there is no row to keep
                    raise
                self.cause = self.cause or error
                break
            finally:
                self._is_computing = False
            if not self._earlier_handlers:
                self._earlier_handlers = {number: signal.signal(number, self._stop) for number in SIGNALS}
            yield row

    def _stop(self, number: int, _frame: FrameType | None) -> None:
        """Handle a signal: note it as the cause, and break off the computation of a row."""
        self._restore_handlers()
        self.cause = Stopped(number)
        if self._is_computing:  # the writing is never cut short
            raise self.cause

    def _restore_handlers(self) -> None:
        """Give the signals back the actions that they had."""
        for number, handler in self._earlier_handlers.items():
            signal.signal(number, handler)
