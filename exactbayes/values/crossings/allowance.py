"""A bound on the work of isolating roots, for a caller that can do without them. It does not depend on the clock."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from exactbayes.errors import LimitError

_STEPS_LEFT: ContextVar[int | None] = ContextVar("steps left", default=None)


@contextmanager
def allowance(steps: int) -> Iterator[None]:
    """Within this block, all isolation past so many steps raises LimitError."""
    token = _STEPS_LEFT.set(steps)
    try:
        yield
    finally:
        _STEPS_LEFT.reset(token)


def charge(steps: int) -> None:
    """A step is about one product of two terms of an expansion, or one Taylor model of a term."""
    left = _STEPS_LEFT.get()
    if left is not None:
        _STEPS_LEFT.set(left - steps)
        if left < steps:
            raise LimitError("its roots take too many steps to isolate")
