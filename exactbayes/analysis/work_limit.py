"""A bound on the work of isolating roots, for a caller that can do without them. It does not depend on the clock.

Work is counted in steps. A step is about one product of two terms of an asymptotic expansion.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache

from sympy import Basic

from exactbayes.errors import LimitError

_PARTS_IN_A_STEP = 10
_STEPS_LEFT: ContextVar[int | None] = ContextVar("steps left", default=None)


@contextmanager
def allowance(steps: int) -> Iterator[None]:
    """A block in which root isolation may take `steps` steps in all. Any further step raises LimitError."""
    token = _STEPS_LEFT.set(steps)
    try:
        yield
    finally:
        _STEPS_LEFT.reset(token)


def charge(steps: int) -> None:
    """Take the steps from the allowance, if there is one. Raises LimitError once it is spent."""
    left = _STEPS_LEFT.get()
    if left is not None:
        _STEPS_LEFT.set(left - steps)
        if left < steps:
            raise LimitError("its roots take too many steps to isolate")


def charge_for(numbers: Iterable[Basic]) -> None:
    """Take steps from the allowance for evaluating these exact numbers, in proportion to the size of their formulas."""
    if _STEPS_LEFT.get() is not None:
        charge(sum(map(_size, numbers)) // _PARTS_IN_A_STEP)


@lru_cache(maxsize=4096)
def _size(number: Basic) -> int:
    """The number of parts in its formula."""
    return 1 + sum(map(_size, number.args))
