"""Proved quadrature: Gauss-Legendre rules on the segments that matter, and bounds on all others.

The segment that could hold the most is always taken next. So a narrow or far-off peak is found first, and sets the
tolerance for the rest.
"""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count
from typing import Any

from flint import acb, arb, ctx, fmpq
from sympy import Expr

from exactbayes import limits
from exactbayes.analysis.integrals.segments import Samples
from exactbayes.analysis.integrals.transforms import EndInterval, Middle, on_box, stretches
from exactbayes.analysis.programs import NoBound
from exactbayes.errors import CannotTell, LimitError
from exactbayes.special import gauss_legendre
from exactbayes.symbolic.precision import working_precision

_GUARD_BITS = 24
_FIRST_TAIL, _LAST_TAIL = 4, 1 << 100
_ELLIPSES = (3, 6, 16, 256, 1 << 20)  # sums of the semi-axes, in half-widths of the segment


@dataclass(frozen=True)
class _Segment:
    stretch: Middle | EndInterval
    low: fmpq
    high: fmpq | None  # None is ∞

    def rough(self) -> arb:
        """A cheap enclosure of the integral."""
        if self.high is None:
            assert isinstance(self.stretch, EndInterval)
            try:
                return self.stretch.growth(int(self.low.p)).tail()
            except NoBound:
                return arb.nan()
        half = arb((self.high - self.low) / 2)
        return 2 * half * on_box(self.stretch, self.low + half, half * arb(0, 1))

    def halves(self) -> tuple["_Segment", "_Segment"]:
        if self.high is None and self.low >= _LAST_TAIL:
            raise CannotTell("cannot bound an integral near one of its limits; it may diverge there")
        middle = 2 * self.low if self.high is None else (self.low + self.high) / 2
        return _Segment(self.stretch, self.low, middle), _Segment(self.stretch, middle, self.high)

    def fine(self, known_size: arb, bits: int) -> arb | None:
        """The integral to `bits` bits of its own size or of `known_size`, if a rule of moderate degree gives that.

        Where |f| <= M in the ellipse ρ, n points err by at most 64 M / (15 (ρ - 1) ρ^(2n - 1)) half-widths.
        """
        if self.high is None:
            return None
        half = arb((self.high - self.low) / 2)
        middle, degree, error, size = self.low + half, bits // 2 + 16, None, None
        for ellipse in map(arb, _ELLIPSES):
            box = acb(arb(0, (ellipse + 1 / ellipse) / 2), arb(0, (ellipse - 1 / ellipse) / 2)) * half
            most = on_box(self.stretch, middle, box)
            if not most.is_finite():
                break
            if size is None:
                size = known_size.max(self.stretch.at(Samples([middle])).centre.abs_lower() * half)
            bound = 64 * most.abs_upper() * half * ellipse / (15 * (ellipse - 1))
            needed = ((bound / size).log() + bits * arb.const_log2()) / (2 * ellipse.log())
            if not needed < degree:
                break
            degree = gauss_legendre.rule_size(int(max(float(needed), 1)) + 1)
            error = bound / ellipse ** (2 * degree)
        if error is None:
            return None
        points, weights = zip(*gauss_legendre.rule(degree), strict=True)
        samples = self.stretch.at(Samples([middle + half * point for point in points]))
        return half * sum(map(arb.__mul__, samples.balls, weights)) + arb(0, error.upper())


def enclose_integral(body: Expr, variable: Expr, low: Expr, high: Expr) -> arb:
    """A ball at the working precision, relative to the integral of |body|. It is wide if the effort runs out."""
    bits = ctx.prec
    if bits > 4 * limits.INTEGRAL_DIGITS:  # a digit is 3.3 bits, and the rest is for the proof
        raise LimitError(f"a numerical integral is limited to {limits.INTEGRAL_DIGITS} digits; ask for fewer")
    with working_precision((bits + _GUARD_BITS + 63) // 64 * 64):
        segments = []
        for stretch in stretches(body, variable, low, high):
            segments.append(_Segment(stretch, fmpq(0), fmpq(_FIRST_TAIL if isinstance(stretch, EndInterval) else 1)))
            if isinstance(stretch, EndInterval):
                segments.append(_Segment(stretch, fmpq(_FIRST_TAIL), None))
        return adaptive_sum(segments, bits)


def adaptive_sum(segments: Iterable[Any], bits: int) -> arb:
    """The total of parts that have the fields and methods of a `_Segment`."""
    waiting: list[tuple[arb, int, arb, Any]] = []
    order = count()

    def put(segment: Any) -> None:
        """Of the unbounded segments the newest goes first, so that a pole is reached, and given up on, soon."""
        rough = segment.rough()
        priority = -rough.abs_upper() if rough.is_finite() else arb.neg_inf()
        heapq.heappush(waiting, (priority, -next(order), rough, segment))

    for segment in segments:
        put(segment)
    total = size = arb(0)
    for _ in range(3000 + 8 * bits):
        if not waiting or -waiting[0][0] <= size / 2**bits:
            break
        _, _, rough, segment = heapq.heappop(waiting)
        part = segment.fine(size, bits) if rough.is_finite() else None
        if part is None and segment.high is not None and (segment.high - segment.low) * 2**ctx.prec < segment.high:
            part = rough  # narrower than the precision can resolve
        if part is None:
            for half in segment.halves():
                put(half)
        elif part.is_finite():
            total, size = total + part, (size + part.abs_upper()).mid()
        else:
            return arb.nan()
    return sum((rough for _, _, rough, _ in waiting), total)
