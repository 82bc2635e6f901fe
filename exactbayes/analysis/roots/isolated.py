"""Roots that have no closed form: a node that holds a bracket, and narrows it to any precision."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from flint import arb, ctx, fmpq, fmpz
from sympy import Expr, Rational

from exactbayes.errors import CannotTell
from exactbayes.symbolic.balls import ends_of, simple_rational_in, strict_sign
from exactbayes.symbolic.enclosure import ball_at, enclose
from exactbayes.symbolic.nodes import BallOf, Binder
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.rationals import to_flint, to_rational
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.substitution import substitute

_GUARD_BITS = 32
_STEPS = 400  # of one refinement; they are enough unless the root is multiple or the body has kinks near it


class Root(Binder):
    """`Root(body, variable, low, high)`: the one point between two rationals at which the body changes sign."""

    has_closed_form = False
    spare_bits = 1 << 15
    # A faster way from one enclosure to the next, given by whoever isolated the root. A pickle does without it.
    narrowed: Callable[[arb], arb] | None = None

    @property
    def free_symbols(self) -> set[Expr]:
        return set(_symbols_of(self.body)) - {self.variable}

    def enclose(self, ball_of: BallOf) -> arb:
        if self.narrowed and self.best_ball:
            return self.narrowed(self.best_ball[1])
        low, high = map(to_flint, self.args[2:])
        if self.best_ball:
            known_low, known_high = ends_of(self.best_ball[1])
            low, high = max(low, known_low), min(high, known_high)
        return _by_secants(lambda point: enclose(self.body, {self.variable: point}), low, high)

    def rebuilt(self, *args: Expr) -> Expr:
        return root_between(*args)


@lru_cache(maxsize=64)
def _symbols_of(body: Expr) -> frozenset[Expr]:
    """Hundreds of roots may share one long body."""
    return frozenset(body.free_symbols)


def are_same_root(first: Expr, second: Expr) -> bool:
    """Whether they are roots of one body, and the first lies where the second is the only one."""
    if not (isinstance(first, Root) and isinstance(second, Root) and first.args[:2] == second.args[:2]):
        return False
    low, high = ends_of(ball_at(first, 96))
    return bool(to_flint(second.args[2]) < low and high < to_flint(second.args[3]))


def root_between(body: Expr, variable: Expr, low: Rational, high: Rational) -> Expr:
    """The point where the body changes sign, which the caller knows to happen exactly once between two rationals.

    The body needs no derivative, and no value at the ends. A root that is a simple rational comes back as one.
    """
    root = Root(body, variable, low, high)
    return root if root.free_symbols else rational_if_simple(root, 96)


def rational_if_simple(root: Root, bits: int) -> Expr:
    """The root as a Rational if it is proved to be one that shows within so many bits; otherwise the root itself."""
    candidate = simple_rational_in(ball_at(root, bits))
    if candidate is None or not to_flint(root.args[2]) < candidate < to_flint(root.args[3]):
        return root
    point = to_rational(candidate)
    return point if known_sign(substitute(root.body, {root.variable: point})) == 0 else root


def binary_size(number: fmpq) -> int:
    """log2 |number|, give or take one."""
    return int(number.p.bit_length() - number.q.bit_length())


@dataclass(frozen=True)
class _Probe:
    point: fmpq
    value: arb


def _by_secants(body: Callable[[arb], arb], low: fmpq, high: fmpq) -> arb:
    """Abbott's quadratic interval refinement. The secant only suggests two points; their signs prove the bracket.

    Each step tries to gain `gain` bits, which doubles on success and halves on failure.
    """
    wanted, guard = ctx.prec, _GUARD_BITS
    floor = binary_size(high - low) - wanted  # a bracket that holds zero has no relative width

    def probe(point: fmpq, bits: int) -> _Probe:
        with working_precision(bits):
            return _Probe(point, body(arb(point)))

    def accuracy(start: fmpq, stop: fmpq) -> int:
        size = min(floor, -wanted) if start <= 0 <= stop else binary_size(min(abs(start), abs(stop)))
        return size - binary_size(stop - start)

    if low == high or accuracy(low, high) >= wanted:
        return arb(low).union(arb(high))
    gain = max(accuracy(low, high) - 16, 2)
    left, right, left_sign = _oriented(probe, low, high, min(2 * gain, wanted) + 2 * guard)
    for _ in range(_STEPS + wanted // 8):
        width = right.point - left.point
        missing = wanted - accuracy(left.point, right.point)
        if missing <= 0 or guard > 4 * wanted + 4096:
            break
        gain = min(gain, missing + 4)
        depth = binary_size(max(abs(left.point), abs(right.point))) - binary_size(width)
        bits = max(depth, 0) + min(3 * gain, missing + 4) + guard  # the next step interpolates these values
        with working_precision(gain + _GUARD_BITS):
            share = left.value / (left.value - right.value)
            cell = (share.mid() * (1 << gain)).floor().unique_fmpz() if share.rad() < 1 else None
        cell = fmpz(1) << gain - 1 if cell is None else min(max(cell, 0), (1 << gain) - 1)
        for point in [left.point + width * (4 * cell + offset) / (4 << gain) for offset in (-1, 5)]:
            if left.point < point < right.point:
                found = probe(point, bits)
                found_sign = strict_sign(found.value)
                guard *= 2 if found_sign is None else 1
                if found_sign:
                    left, right = (found, right) if found_sign == left_sign else (left, found)
        succeeded = (right.point - left.point) * (1 << gain) <= 2 * width
        gain = 2 * gain - 1 if succeeded else max(gain // 2, 2)
        if gain == 2:  # secants may creep; halving does not
            found = probe((left.point + right.point) / 2, bits)
            if found_sign := strict_sign(found.value):
                left, right = (found, right) if found_sign == left_sign else (left, found)
    return arb(left.point).union(arb(right.point))


def _oriented(probe: Callable[[fmpq, int], _Probe], low: fmpq, high: fmpq, bits: int) -> tuple[_Probe, _Probe, int]:
    """The two ends of a bracket, and the sign left of the root. Where the ends show no sign, points near them do."""
    for attempt in range(11):
        left, right = probe(low, bits), probe(high, bits)
        if left_sign := strict_sign(left.value) or -(strict_sign(right.value) or 0):
            return left, right, left_sign
        margin = (high - low) / (4 << (1 << attempt))
        left, right = probe(low + margin, bits), probe(high - margin, bits)
        if (left_sign := strict_sign(left.value) or 0) and strict_sign(right.value) == -left_sign:
            return left, right, left_sign
        bits += 16 << attempt
    raise CannotTell("cannot tell the sign of an equation on either side of its root")
