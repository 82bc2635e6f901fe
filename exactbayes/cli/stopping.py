"""Ending a sweep (a run over many values of the parameters) early, without losing finished but unwritten rows."""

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
    """Iterates over rows until a signal or an exception, so that the rows which are finished can still be written.

    The interruption is kept as `cause`, and raised when the `with` block ends.

    Python runs a signal handler only once a call into FLINT, the arithmetic library, returns, which may take long. So
    signals keep their default action, which is immediate, until the first row is finished. They get it back after one
    signal, so that a second Ctrl-C ends the program at once.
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
