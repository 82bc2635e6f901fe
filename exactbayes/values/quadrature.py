"""Proved quadrature: Gauss-Legendre rules on the segments that matter, and bounds on all others.

The segment that could hold the most is always taken next. So a narrow or far-off peak is found first, and sets the
tolerance for the rest. An infinite or singular end is moved to t = ∞ by x = c e^(±t), where `Growth` bounds the tail.
"""

import heapq
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from typing import Any

from flint import acb, arb, ctx, fmpq
from sympy import Add, Expr, Integer, S

from exactbayes.errors import CannotTell, LimitError
from exactbayes.values.build import INFINITIES
from exactbayes.values.enclosure import enclose
from exactbayes.values.growth import Growth
from exactbayes.values.precision import working_precision
from exactbayes.values.programs import NoBound, Program
from exactbayes.values.segments import Samples, Scaled, Slope
from exactbayes.values.signs import known_sign
from exactbayes.values.substitution import substitute

MOST_BITS = 8000
_GUARD_BITS = 24
_FIRST_TAIL, _FAR_TAIL, _LAST_TAIL = 4, 1024, 1 << 32
_ELLIPSES = (3, 6, 16, 256, 1 << 20)  # sums of the semi-axes, in half-widths of the segment


@dataclass(frozen=True)
class _Stretch:
    """The integrand program(origin + scale t) scale on (0, 1); given a `rate`, program(scale e^(rate t)) on (0, ∞)."""

    program: Program
    scale: arb
    origin: arb | None = None
    rate: int = 0

    def at(self, t: Samples | Slope) -> Any:
        if self.rate:
            variable = Scaled(t.constant(self.scale), t.times(self.rate))
            return self.program(Scaled(variable.plain()) if isinstance(t, Samples) else variable).plain()
        return self.program(Scaled(t.times(self.scale) + t.constant(self.origin))).plain().times(self.scale)

    def on_box(self, middle: arb, offsets: arb | acb) -> arb | acb:
        """All values on the box; not finite unless they are bounded and, on a complex box, analytic."""
        try:
            return self.at(Slope(middle, 1, middle + offsets, offsets)).values()
        except NoBound:
            return arb.nan()

    def growth(self, start: int) -> Growth:
        return self.program(Growth(start, self.scale, Integer(self.rate)))


@dataclass(frozen=True)
class _Segment:
    stretch: _Stretch
    low: fmpq
    high: fmpq | None  # None is ∞

    def rough(self) -> arb:
        """A cheap enclosure of the integral."""
        if self.high is None:
            try:
                return self.stretch.growth(int(self.low.p)).tail()
            except NoBound:
                return arb.nan()
        half = arb((self.high - self.low) / 2)
        return 2 * half * self.stretch.on_box(self.low + half, half * arb(0, 1))

    def halves(self) -> tuple["_Segment", "_Segment"]:
        if self.high is None and self.low >= _LAST_TAIL:
            raise CannotTell("cannot bound an integral near one of its limits; it may diverge there")
        middle = 2 * self.low if self.high is None else (self.low + self.high) / 2
        return _Segment(self.stretch, self.low, middle), _Segment(self.stretch, middle, self.high)

    def gauss(self, known_size: arb, bits: int) -> arb | None:
        """The integral to `bits` bits of its own size or of `known_size`, if a rule of moderate degree gives that.

        Where |f| <= M in the ellipse ρ, n points err by at most 64 M / (15 (ρ - 1) ρ^(2n - 1)) half-widths
        (Trefethen, Approximation Theory and Approximation Practice, theorem 19.3).
        """
        if self.high is None:
            return None
        half = arb((self.high - self.low) / 2)
        middle, degree, error, size = self.low + half, bits // 2 + 16, None, None
        for ellipse in map(arb, _ELLIPSES):
            box = acb(arb(0, (ellipse + 1 / ellipse) / 2), arb(0, (ellipse - 1 / ellipse) / 2)) * half
            most = self.stretch.on_box(middle, box)
            if not most.is_finite():
                break
            if size is None:
                size = known_size.max(self.stretch.at(Samples([middle])).centre.abs_lower() * half)
            bound = 64 * most.abs_upper() * half * ellipse / (15 * (ellipse - 1))
            needed = ((bound / size).log() + bits * arb.const_log2()) / (2 * ellipse.log())
            if not needed < degree:
                break
            degree = _rounded_up(int(max(float(needed), 1)) + 1)
            error = bound / ellipse ** (2 * degree)
        if error is None:
            return None
        points, weights = _gauss_legendre(degree, ctx.prec)
        samples = self.stretch.at(Samples([middle + half * point for point in points]))
        return half * sum(map(arb.__mul__, samples.balls, weights)) + arb(0, error.upper())


def _rounded_up(degree: int) -> int:
    """An even degree of three significant bits, so that few rules are needed."""
    step = 1 << max(degree.bit_length() - 3, 1)
    return -(-degree // step) * step


@lru_cache(maxsize=128)
def _gauss_legendre(degree: int, bits: int) -> tuple[list[arb], list[arb]]:
    with working_precision(bits):
        points, weights = zip(*(arb.legendre_p_root(degree, k, weight=True) for k in range(degree // 2)), strict=True)
        return [*points, *(-point for point in reversed(points))], [*weights, *reversed(weights)]


def enclose_integral(body: Expr, variable: Expr, low: Expr, high: Expr) -> arb:
    """A ball at the working precision, relative to the integral of |body|. It is wide if the effort runs out."""
    bits = ctx.prec
    if bits > MOST_BITS:
        raise LimitError(f"an integral without a closed form is limited to {MOST_BITS // 4} digits; ask for fewer")
    with working_precision((bits + _GUARD_BITS + 63) // 64 * 64):
        segments = []
        for stretch in _stretches(body, variable, low, high):
            segments.append(_Segment(stretch, fmpq(0), fmpq(_FIRST_TAIL if stretch.rate else 1)))
            if stretch.rate:
                segments.append(_Segment(stretch, fmpq(_FIRST_TAIL), None))
        return _adaptive_sum(segments, bits)


def _adaptive_sum(segments: list[_Segment], bits: int) -> arb:
    waiting: list[tuple[arb, int, arb, _Segment]] = []
    order = count()

    def put(segment: _Segment) -> None:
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
        part = segment.gauss(size, bits) if rough.is_finite() else None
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


def divergence(body: Expr, variable: Expr, low: Expr, high: Expr) -> set[int]:
    """The signs of the infinite parts that the integral is proved to have at its limits."""
    signs = set()
    with working_precision(128):
        for stretch in _stretches(body, variable, low, high):
            with suppress(NoBound):
                signs.add(stretch.growth(_FAR_TAIL).divergence() if stretch.rate else 0)
    return signs - {0}


def _stretches(body: Expr, variable: Expr, low: Expr, high: Expr) -> Iterator[_Stretch]:
    program = Program(body, variable)
    finite = [enclose(end) for end in (low, high) if end not in INFINITIES]
    far = 2 * sum((end.abs_upper() for end in finite), arb(8))
    start, stop = (side * far if end in INFINITIES else enclose(end) for end, side in ((low, -1), (high, 1)))
    quarter, inner = (stop - start) / 4, []
    for end, ball, side in ((low, start, -1), (high, stop, 1)):
        if end in INFINITIES:
            yield _Stretch(Program(side * variable * body, variable), ball, rate=1)
        elif not _Stretch(program, quarter, ball).on_box(arb(0), acb(arb(0, 2**-20), arb(0, 2**-20))).is_finite():
            yield _Stretch(Program(variable * _near(body, variable, end, -side), variable), quarter, rate=-1)
            ball -= side * quarter
        inner.append(ball)
    yield _Stretch(program, inner[1] - inner[0], inner[0])


def singular_limit(body: Expr, variable: Expr, point: Expr, side: int) -> Expr | None:
    """The limit at the point from above (side 1) or from below (side -1), if it is proved to be 0 or infinite."""
    with working_precision(128), suppress(NoBound):
        program = Program(_near(body, variable, point, side), variable)
        return _Stretch(program, arb(1), rate=-1).growth(_FAR_TAIL).limit()
    return None


def _near(body: Expr, variable: Expr, point: Expr, side: int) -> Expr:
    """The body as a function of the distance from the point."""
    return _zeros_written_out(substitute(body, {variable: point + side * variable}), variable)


def _zeros_written_out(part: Expr, variable: Expr) -> Expr:
    """Expand each polynomial that vanishes at 0, such as 1 - (1 - u)², since balls cannot tell that it does."""
    if not part.args or variable not in part.free_symbols:
        return part
    if part.is_Add and part.is_polynomial(variable):
        constant, rest = part.expand().as_independent(variable, as_Add=True)
        return rest if constant is S.Zero or known_sign(constant) == 0 else Add(constant, rest)
    return part.func(*(_zeros_written_out(argument, variable) for argument in part.args))
