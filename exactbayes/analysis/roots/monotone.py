"""The root of a falling function that has no one formula, but an exact value at each rational.

An example is the false-alarm rate of a test, as a function of its threshold: each value takes a new decision rule.

The search tries points of *level* 1, 2, ..., which lie ever nearer to one end of the range: each level halves the
distance to a finite end, or doubles the distance from the start towards an infinite one. A *node* is an expression of a
kind that this package defines; its `enclose` gives an interval that is proved to hold its value.
"""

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
from exactbayes.symbolic.enclosure import ball_at, enclose, precisions
from exactbayes.symbolic.nodes import INFINITIES, BallOf, Node
from exactbayes.symbolic.rationals import to_rational
from exactbayes.symbolic.signs.proved import sign

_MOST_LEVELS = 1 << 17
_NEAR_ZERO = fmpq(3, 32)


@dataclass
class SearchTime:
    """A limit on the time of one search for a threshold. `spent` has the seconds that its trials have taken.

    The work of each trial is bounded, and so is their number, but the product of the two bounds is hours.
    """

    spent: float = 0

    @contextmanager
    def of_trial(self, bits: int = 0) -> Iterator[None]:
        """A block for one trial, whose time is added to `spent`. Raises LimitError if the limit is already passed.

        A trial at a precision of many `bits` is rightly slower, so its time counts for less.
        """
        if self.spent > limits.SEARCH_SECONDS:
            raise LimitError(f"the threshold is not found within {limits.SEARCH_SECONDS} seconds, the limit")
        start = thread_time()
        yield
        self.spent += (thread_time() - start) / (1 + bits // 256) ** 2


class _Procedure(Atom):
    """A Python function, wrapped so that it can be an argument of a SymPy expression.

    Its `identity` makes it equal only to itself and to its pickled copies. `time` limits the time of its calls.
    """

    function: Callable[[Expr], Expr]
    identity: str
    time: SearchTime

    def __new__(cls, function: Callable[[Expr], Expr], identity: str) -> "_Procedure":
        procedure = super().__new__(cls)
        procedure.function, procedure.identity, procedure.time = function, identity, SearchTime()
        return procedure

    def __getnewargs__(self) -> tuple[Callable[[Expr], Expr], str]:
        return self.function, self.identity

    def _hashable_content(self) -> tuple[str]:
        """What SymPy compares and hashes."""
        return (self.identity,)


class Monotone(Node):
    """`Monotone(procedure, argument)`: the value at the argument of a monotone function that is given as code."""

    has_closed_form = False
    spare_bits = 256

    @property
    def _procedure(self) -> _Procedure:
        """The wrapped Python function, which gives the exact value at a rational."""
        procedure: object = self.args[0]
        assert isinstance(procedure, _Procedure)
        return procedure

    def enclose(self, ball_of: BallOf) -> arb:
        """An interval that holds the value: it lies between the values at the two ends of the argument's interval."""
        ends = set(ends_of(ball_of(self.args[1])))
        with self._procedure.time.of_trial(ctx.prec):
            values = [enclose(self._procedure.function(to_rational(end))) for end in ends]
        return values[0].union(values[-1])

    def rebuilt(self, *args: Expr) -> Expr:
        """The exact value if the new argument is rational, and otherwise a new node."""
        node = Monotone(*args)
        return node._procedure.function(args[1]) if args[1].is_Rational else node

    def formula(self) -> Expr:
        """The symbol `balance`, which is printed in place of this value, as the function has no formula."""
        return Symbol("balance")


def falling_root(function: Callable[[Expr], Expr], low: Expr, high: Expr) -> Expr:
    """The point where a continuous function falls through zero, which it does between two numbers that may be infinite.

    From a start in between, points of rising level lead towards the end on the root's side, until two bracket the root.
    """
    start = fraction_between(low, high)
    side = sign(function(to_rational(start)))
    if not side:
        return to_rational(start)
    end = high if side > 0 else low

    @cache
    def point_at(level: int) -> Expr:
        """The trial point of a level; that of level 0 is the start."""
        return to_rational(_toward(start, end, side, level) if level else start)

    procedure = _Procedure(function, uuid4().hex)
    near, far = 0, _MOST_LEVELS  # the root lies beyond the near level, and not beyond the far one
    while far - near > 1:
        level = min((near + far) // 2, near + near // 2 + 1)
        with procedure.time.of_trial():
            sign_there = sign(function(point_at(level)))
        if not sign_there:
            return point_at(level)
        near, far = (level, far) if sign_there == side else (near, level)
    if far == _MOST_LEVELS:
        raise CannotTell("cannot find the threshold: it is too close to the end of its range")
    left, right = (near, far) if side > 0 else (far, near)
    variable = Symbol("u")
    return root_between(Monotone(procedure, variable), variable, point_at(left), point_at(right))


def fraction_between(low: Expr, high: Expr) -> fmpq:
    """A fraction k / 2^n between `low` and `high`, which may be infinite, for use as a trial point.

    It avoids round numbers, at which a function is likelier to be exactly zero without that being provable.
    """
    if low in INFINITIES and high in INFINITIES:
        return _NEAR_ZERO
    if low in INFINITIES:
        low = high - 1
    elif high in INFINITIES:
        high = low + 1
    return _fraction_near((15 * low + 17 * high) / 32, high - low)


def _toward(start: fmpq, end: Expr, side: int, level: int) -> fmpq:
    """The trial point of this level, from `start` towards `end`, which lies above it if side is 1 and below if -1.

    Each level doubles the distance from the start or, if the end is finite, about halves the distance to the end.
    """
    if end in INFINITIES:
        return start + side * fmpq(2) ** (level - 1)
    gap = (end - to_rational(start)) / 2**level
    return _fraction_near(end - gap, gap)


def _fraction_near(target: Expr, gap: Expr) -> fmpq:
    """A short binary fraction that misses the target by less than a quarter of |gap|."""
    for bits in precisions(target, 64):
        low, high = ends_of(ball_at(target, bits))
        size, _ = ends_of(ball_at(gap, bits).abs_lower())
        if 64 * (high - low) < size:
            unit = fmpq(2) ** (binary_size(size) - 6)
            return (low / unit).floor() * unit
    raise CannotTell("cannot find the threshold: its range is too narrow")
