"""Abbott's quadratic interval refinement: narrow the bracket of a sign change, with no derivative.

A secant only suggests two points; their signs prove the new bracket. A ball is an interval proved to hold a number.
"""

from collections.abc import Callable
from dataclasses import dataclass

from flint import arb, ctx, fmpq, fmpz

from exactbayes.errors import CannotTell
from exactbayes.symbolic.balls import strict_sign
from exactbayes.symbolic.precision import working_precision

_GUARD_BITS = 32
_STEPS = 400  # of one refinement; they are enough unless the root is multiple or the function has kinks near it
_ATTEMPTS = 11  # to find a sign at the ends of the bracket
_LEAST_GAIN = 2


def binary_size(number: fmpq) -> int:
    """log2 |number|, give or take one."""
    return int(number.p.bit_length() - number.q.bit_length())


def refine_by_secants(function: Callable[[arb], arb], low: fmpq, high: fmpq) -> arb:
    """A ball, as narrow as the working precision if it can be, around the one sign change between low and high.

    Each step tries to gain `gain` bits, which doubles on success and halves on failure.
    """
    wanted = ctx.prec
    zero_size = min(binary_size(high - low) - wanted, -wanted)  # a bracket that holds zero has no relative width
    if low == high or _accuracy(low, high, zero_size) >= wanted:
        return arb(low).union(arb(high))
    gain = max(_accuracy(low, high, zero_size) - 16, _LEAST_GAIN)
    bracket = _Bracket.around(function, low, high, min(2 * gain, wanted) + 2 * _GUARD_BITS)
    guard = _GUARD_BITS
    for _ in range(_STEPS + wanted // 8):
        width = bracket.width
        missing = wanted - _accuracy(bracket.left.point, bracket.right.point, zero_size)
        if missing <= 0 or guard > 4 * wanted + 4096:
            break
        gain = min(gain, missing + 4)
        bits = bracket.shared_bits + min(3 * gain, missing + 4) + guard  # the next step interpolates these values
        for point in bracket.beside_secant(gain):
            if bracket.left.point < point < bracket.right.point and not bracket.cut_at(point, bits):
                guard *= 2
        has_gained = bracket.width * (1 << gain) <= 2 * width
        gain = 2 * gain - 1 if has_gained else max(gain // 2, _LEAST_GAIN)
        if gain == _LEAST_GAIN:  # secants may creep; halving does not
            bracket.cut_at((bracket.left.point + bracket.right.point) / 2, bits)
    return arb(bracket.left.point).union(arb(bracket.right.point))


def _accuracy(low: fmpq, high: fmpq, zero_size: int) -> int:
    """The relative accuracy of a bracket, in bits. If it holds zero, the root is taken to be of size 2^zero_size."""
    size = zero_size if low <= 0 <= high else binary_size(min(abs(low), abs(high)))
    return size - binary_size(high - low)


@dataclass(frozen=True)
class _Probe:
    """A point, and a ball that holds the function's value there."""

    point: fmpq
    value: arb


def _probe(function: Callable[[arb], arb], point: fmpq, bits: int) -> _Probe:
    """The point with the function's value there, computed at a precision of `bits`."""
    with working_precision(bits):
        return _Probe(point, function(arb(point)))


@dataclass
class _Bracket:
    """Two points with the root between them. The function has the sign `left_sign` to the left of the root."""

    function: Callable[[arb], arb]
    left: _Probe
    right: _Probe
    left_sign: int

    @classmethod
    def around(cls, function: Callable[[arb], arb], low: fmpq, high: fmpq, bits: int) -> "_Bracket":
        """The bracket from low to high. Where those ends show no sign, it has points near them that do."""
        for attempt in range(_ATTEMPTS):
            left, right = _probe(function, low, bits), _probe(function, high, bits)
            if left_sign := strict_sign(left.value):
                return cls(function, left, right, left_sign)
            if right_sign := strict_sign(right.value):
                return cls(function, left, right, -right_sign)
            margin = (high - low) / (4 << (1 << attempt))
            left, right = _probe(function, low + margin, bits), _probe(function, high - margin, bits)
            left_sign = strict_sign(left.value)
            if left_sign and strict_sign(right.value) == -left_sign:
                return cls(function, left, right, left_sign)
            bits += 16 << attempt
        raise CannotTell("cannot tell the sign of an equation on either side of its root")

    @property
    def width(self) -> fmpq:
        """The distance between the two points."""
        return self.right.point - self.left.point

    @property
    def shared_bits(self) -> int:
        """About how many leading bits the two points have in common."""
        size = binary_size(max(abs(self.left.point), abs(self.right.point)))
        return max(size - binary_size(self.width), 0)

    def beside_secant(self, gain: int) -> list[fmpq]:
        """The next two trial points, which probably have the root between them.

        The bracket is cut into 2^gain equal cells. The points lie a quarter of a cell outside the one in which the
        secant crosses zero.
        """
        cells = 1 << gain
        with working_precision(gain + _GUARD_BITS):
            share = self.left.value / (self.left.value - self.right.value)
            cell = (share.mid() * cells).floor().unique_fmpz() if share.rad() < 1 else None
        index = fmpz(cells // 2) if cell is None else min(max(cell, fmpz(0)), fmpz(cells - 1))
        return [self.left.point + self.width * (4 * index + quarters) / (4 * cells) for quarters in (-1, 5)]

    def cut_at(self, point: fmpq, bits: int) -> bool:
        """Make the point an end of the bracket, if the function shows a sign there. Says whether it did."""
        probe = _probe(self.function, point, bits)
        side = strict_sign(probe.value)
        if side == self.left_sign:
            self.left = probe
        elif side is not None:
            self.right = probe
        return side is not None
