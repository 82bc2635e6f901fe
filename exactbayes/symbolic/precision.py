"""The one place that sets the precision of Arb, flint's interval ("ball") arithmetic. It is global to the process."""

import os
import threading

from flint import ctx

_lock = threading.RLock()
_outer_settings: list[tuple[int, int]] = []  # (bits, series length) to restore; the first are the host program's


class working_precision:
    """Within this block Arb works with `bits` bits, and other threads wait. All ball arithmetic runs inside one.

    Arithmetic on power series needs `series_length`, past which flint drops their terms.
    """

    def __init__(self, bits: int, series_length: int | None = None) -> None:
        self.bits = bits
        self.series_length = series_length

    def __enter__(self) -> None:
        _lock.acquire()
        _outer_settings.append((ctx.prec, ctx.cap))
        ctx.prec = self.bits
        if self.series_length is not None:
            ctx.cap = self.series_length

    def __exit__(self, *exception: object) -> None:
        ctx.prec, ctx.cap = _outer_settings[-1]
        _outer_settings.pop()
        _lock.release()


def _leave_blocks_of_lost_thread() -> None:
    """Reset the lock and the settings after a fork.

    A forked child has only the thread that forked, so a `working_precision` block of another thread would never end.
    """
    global _lock
    if _lock.acquire(blocking=False):
        _lock.release()
        return
    _lock = threading.RLock()
    if _outer_settings:
        ctx.prec, ctx.cap = _outer_settings[0]
        _outer_settings.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_blocks_of_lost_thread)
