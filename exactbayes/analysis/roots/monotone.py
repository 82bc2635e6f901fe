"""The root of a falling function that has no one formula, but an exact value at each rational."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from time import thread_time
from uuid import uuid4

from flint import arb, ctx, fmpq
from sympy import Atom, Expr, Symbol

from exactbayes import limits
from exactbayes.analysis.roots.isolated import root_between
from exactbayes.analysis.roots.secants import binary_size
from exactbayes.errors import CannotTell, LimitError
from exactbayes.symbolic.balls import ends_of
from exactbayes.symbolic.build import INFINITIES
from exactbayes.symbolic.enclosure import ball_at, enclose, precisions
from exactbayes.symbolic.nodes import BallOf, Node
from exactbayes.symbolic.rationals import to_rational
from exactbayes.symbolic.signs.proved import sign

_MOST_LEVELS = 1 << 17


@dataclass
class SearchTime:
    """Each trial of a search is a bounded proof, but the product of the two bounds would be hours."""

    spent: float = 0

    @contextmanager
    def of_trial(self, bits: int = 0) -> Iterator[None]:
        """A trial to many bits is rightly slower, so it counts for less."""
        if self.spent > limits.SEARCH_SECONDS:
            raise LimitError(f"the threshold is not found within {limits.SEARCH_SECONDS} seconds, the limit")
        start = thread_time()
        yield
        self.spent += (thread_time() - start) / (1 + bits // 256) ** 2


class _Procedure(Atom):
    """A function as an argument of a node. Its `identity` makes it equal only to itself and to its pickled copies."""

    def __new__(cls, function: Callable[[Expr], Expr], identity: str) -> "_Procedure":
        procedure: _Procedure = Atom.__new__(cls)
        procedure.function, procedure.identity, procedure.time = function, identity, SearchTime()
        return procedure

    def __getnewargs__(self) -> tuple[Callable[[Expr], Expr], str]:
        return self.function, self.identity

    def _hashable_content(self) -> tuple[str]:
        return (self.identity,)


class Monotone(Node):
    """`Monotone(procedure, argument)`: the value of a monotone function."""

    has_closed_form = False
    spare_bits = 256

    def enclose(self, ball_of: BallOf) -> arb:
        """Over a ball, it lies between its values at the two ends."""
        procedure, ends = self.args[0], set(ends_of(ball_of(self.args[1])))
        with procedure.time.of_trial(ctx.prec):
            values = [enclose(procedure.function(to_rational(end))) for end in ends]
        return values[0].union(values[-1])

    def rebuilt(self, *args: Expr) -> Expr:
        return args[0].function(args[1]) if args[1].is_Rational else Monotone(*args)

    def formula(self) -> Expr:
        """What is printed in its place."""
        return Symbol("balance")


def falling_root(function: Callable[[Expr], Expr], low: Expr, high: Expr) -> Expr:
    """Where a continuous function falls through zero, which it does between two numbers that may be infinite."""
    start = fraction_between(low, high)
    side = sign(function(to_rational(start)))
    if not side:
        return to_rational(start)

    @cache
    def point(level: int) -> Expr:
        return to_rational(_toward(start, high if side > 0 else low, side, level) if level else start)

    procedure = _Procedure(function, uuid4().hex)
    near, far = 0, _MOST_LEVELS  # the root lies beyond the near level, and not beyond the far one
    while far - near > 1:
        level = min((near + far) // 2, near + near // 2 + 1)
        with procedure.time.of_trial():
            found = sign(function(point(level)))
        if not found:
            return point(level)
        near, far = (level, far) if found == side else (near, level)
    if far == _MOST_LEVELS:
        raise CannotTell("cannot find the threshold: it is too close to the end of its range")
    body = Monotone(procedure, variable := Symbol("u"))
    return root_between(body, variable, *(point(near), point(far))[::side])


def fraction_between(low: Expr, high: Expr) -> fmpq:
    """A binary fraction between the two. It is not a round number, where a function may be unprovably zero."""
    if low in INFINITIES or high in INFINITIES:
        if low in INFINITIES and high in INFINITIES:
            return fmpq(3, 32)
        end, inward = (high, -1) if low in INFINITIES else (low, 1)
        return fraction_between(*(end, end + inward)[::inward])
    return _near((15 * low + 17 * high) / 32, high - low)


def _toward(start: fmpq, end: Expr, side: int, level: int) -> fmpq:
    """Each level doubles the distance from the start or, if the end is finite, about halves that to the end."""
    if end in INFINITIES:
        return start + side * fmpq(2) ** (level - 1)
    gap = (end - to_rational(start)) / 2**level
    return _near(end - gap, gap)


def _near(target: Expr, gap: Expr) -> fmpq:
    """A short binary fraction that misses the target by less than a quarter of |gap|."""
    for bits in precisions(target, 64):
        (low, high), (size, _) = ends_of(ball_at(target, bits)), ends_of(ball_at(gap, bits).abs_lower())
        if 64 * (high - low) < size:
            unit = fmpq(2) ** (binary_size(size) - 6)
            return (low / unit).floor() * unit
    raise CannotTell("cannot find the threshold: its range is too narrow")
