"""A count of the algebra done, so that a search can give up after a set amount. It does not depend on the clock."""

import threading
from dataclasses import dataclass, field


class _Meter(threading.local):
    """The number of steps that this thread has done."""

    steps = 0


_METER = _Meter()


def spend(steps: int) -> None:
    """Count these steps as done. A step is about one operation on small polynomials."""
    _METER.steps += steps


@dataclass(frozen=True)
class Budget:
    """A number of steps that this thread may do, counted from when the budget is made."""

    steps: int
    start: int = field(default_factory=lambda: _METER.steps)

    @property
    def is_spent(self) -> bool:
        """Whether more steps have been done than were allowed."""
        return _METER.steps - self.start > self.steps
