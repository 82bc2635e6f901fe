"""The one place that sets flint's working precision, which is global to the process."""

import threading

from flint import ctx

_LOCK = threading.RLock()


class working_precision:
    """Within this block Arb works with `bits` bits, and other threads wait. All ball arithmetic runs inside one."""

    def __init__(self, bits: int) -> None:
        self.bits = bits

    def __enter__(self) -> None:
        _LOCK.acquire()
        self.outer_bits = ctx.prec
        ctx.prec = self.bits

    def __exit__(self, *exception: object) -> None:
        ctx.prec = self.outer_bits
        _LOCK.release()
