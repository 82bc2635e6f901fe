"""The adaptive scheme behind proved quadrature and long sums: work out the parts that matter, and bound all others.

The part whose value could be largest is always taken next. So a narrow or far-off peak is found first, and sets the
tolerance for the rest. A ball is an interval that is proved to hold a number.
"""

import heapq
from collections.abc import Iterable
from itertools import count
from typing import Protocol

from flint import arb

_STEPS = 3000
_STEPS_PER_BIT = 8


class Subtotal(Protocol):
    """The part of an integral or a sum that comes from one interval."""

    def rough(self) -> arb:
        """A ball that holds the subtotal and is cheap to compute; not finite if no bound is known."""

    def fine(self, known_size: arb, bits: int) -> arb | None:
        """The subtotal, to about 2^-bits times its own size or `known_size`; None if its interval is better split.

        `known_size` is Σ |part| over the parts that are already worked out.
        """

    def is_below_resolution(self) -> bool:
        """Whether the interval is too narrow to split at the working precision."""

    def halves(self) -> tuple["Subtotal", "Subtotal"]:
        """Two parts that add up to it. It raises CannotTell if splitting cannot help."""


def adaptive_sum(parts: Iterable[Subtotal], bits: int) -> arb:
    """A ball for the total of the parts, good to about `bits` bits of Σ |part|. It is wide if the steps run out."""
    waiting: list[tuple[arb, int, arb, Subtotal]] = []  # a heap: (-bound on |part|, -arrival, rough ball, part)
    arrivals = count()

    def put(part: Subtotal) -> None:
        """Queue a part. Among those with no finite bound the newest goes first, so that a pole is found soon."""
        rough = part.rough()
        priority = -rough.abs_upper() if rough.is_finite() else arb.neg_inf()
        heapq.heappush(waiting, (priority, -next(arrivals), rough, part))

    for part in parts:
        put(part)
    total = size = arb(0)
    for _ in range(_STEPS + _STEPS_PER_BIT * bits):
        if not waiting or -waiting[0][0] <= size / 2**bits:
            break
        _, _, rough, part = heapq.heappop(waiting)
        ball = part.fine(size, bits) if rough.is_finite() else None
        if ball is None and part.is_below_resolution():
            ball = rough
        if ball is None:
            for half in part.halves():
                put(half)
        elif ball.is_finite():
            total += ball
            size = (size + ball.abs_upper()).mid()
        else:
            return arb.nan()
    return sum((rough for _, _, rough, _ in waiting), total)
