"""A count of the algebra done, so that a search can give up after a set amount. It does not depend on the clock."""

import threading
from dataclasses import dataclass, field


class _Meter(threading.local):
    steps = 0


_METER = _Meter()


def spend(steps: int) -> None:
    """A step is about one operation on small polynomials."""
    _METER.steps += steps


@dataclass(frozen=True)
class Budget:
    steps: int
    start: int = field(default_factory=lambda: _METER.steps)

    @property
    def is_spent(self) -> bool:
        return _METER.steps - self.start > self.steps
