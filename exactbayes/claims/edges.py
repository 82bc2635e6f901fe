"""Test points for a claim, on and beside the places where a formula changes its behaviour.

An *edge* is a formula that is zero where something changes: a relation turns from true to false, or an expression has a
kink, a step or an end of its domain. So d - 1 is an edge of |d - 1| and of d < 1. Its zeros only guide the search for a
counterexample, so they may be estimates.

A *point* gives each symbol a number, and a *start* is a point from which symbols are moved. The *range* is the set of
points allowed by the `Assumptions` called `known`. A `Binder` is an expression with a bound variable, such as a sum.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice, pairwise

from sympy import Basic, Expr, Integer, Rational

from exactbayes.analysis.roots.formula_pieces import UnusableFormula
from exactbayes.claims.lines import breakpoints_of
from exactbayes.claims.points import is_in_range, moved_points, value_at_point, with_tied_symbols
from exactbayes.errors import CannotTell, DomainError
from exactbayes.symbolic.algebra.rational_functions import coefficients_by_power
from exactbayes.symbolic.balls import ends_of
from exactbayes.symbolic.build import as_function, divide, floor
from exactbayes.symbolic.cases.assumptions import Assumptions
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.nodes import INFINITIES, Binder, has_closed_form
from exactbayes.symbolic.rationals import to_flint, to_rational
from exactbayes.symbolic.signs.factoring import sign_factors
from exactbayes.symbolic.signs.proved import ball_sign
from exactbayes.symbolic.substitution import substitute
from exactbayes.symbolic.value_domain import Point

_EDGES = 40  # the most edges at which points are sought
_CROSSINGS = 60  # the most points on two edges at once
_WINDOWS = 6  # the most midpoints between the zeros of one edge
_OFFSETS = (Integer(1), Rational(1, 100), Rational(1, 10**12))  # from a zero to the points beside it
_CLOSE_BITS = 200  # of the rational that stands in for a zero without a closed form
# Where zeros cannot be isolated, signs are compared at these powers of ten, and each change is bisected.
_DECADES = (-40, -12, -6, -3, -2, -1, 0, 1, 2, 3, 6, 12, 40, 400)
_NEAR_DECADES = (-2, -1, 0, 1, 2)  # for a sum or an integral, which is slow far out
_HALVINGS = 48  # steps of one bisection


def edges_in(part: Basic) -> Iterator[Expr]:
    """The edges of a relation or an expression, and of all its parts."""
    inner_parts = part.args
    if isinstance(part, Relation):
        yield part.difference
    elif isinstance(part, Binder):
        yield from _edges_of_total(part)
        inner_parts = part.args[2:]  # its body holds a variable that no point gives a value
    elif isinstance(part, Expr) and (function := as_function(part)) is not None:
        yield from function.edges()
    for inner in inner_parts:
        yield from edges_in(inner)


def _edges_of_total(total: Binder) -> Iterator[Expr]:
    """The edges of a sum or an integral: those of its body that lack its variable, and where its limits meet."""
    for edge in edges_in(total.body):
        if not edge.has(total.variable):
            yield edge
    limits = total.args[2:]
    if len(limits) == 2 and not any(limit in INFINITIES for limit in limits):
        yield limits[1] - limits[0]


def beside_edges(edges: Iterable[Expr], starts: Sequence[Point], known: Assumptions) -> Iterator[Point]:
    """The points got from each start by moving one symbol at a time onto each edge, and to both sides of it."""
    distinct = [edge for edge in dict.fromkeys(edges) if edge.free_symbols]
    for edge in distinct[:_EDGES]:
        for start in starts:
            for symbol in sorted(edge.free_symbols & start.keys(), key=str):
                values = _values_near_edge(edge, symbol, start, is_whole=symbol in known.whole)
                yield from moved_points(start, symbol, values, known)


def on_two_edges(edges: Iterable[Expr], start: Point, known: Assumptions) -> Iterator[Point]:
    """The points got from the start by moving two symbols at a time onto edges that hold no other symbol."""
    of_one_symbol = [edge for edge in dict.fromkeys(edges) if len(edge.free_symbols) == 1]
    settings: list[tuple[Expr, Expr]] = []
    for edge in of_one_symbol[:_EDGES]:
        (symbol,) = edge.free_symbols
        settings += [(symbol, zero) for zero in _zeros(edge, symbol) if zero.is_Rational]
    pairs = (dict(pair) for pair in combinations(dict.fromkeys(settings), 2))
    moved = (with_tied_symbols({**start, **pair}, known) for pair in pairs if len(pair) == 2)
    return islice((point for point in moved if is_in_range(point, known)), _CROSSINGS)


def _values_near_edge(edge: Expr, symbol: Expr, start: Point, *, is_whole: bool) -> Iterator[Expr]:
    """Values of the symbol at, beside and between the zeros of the edge, with the other symbols as at the start."""
    others = {other: value for other, value in start.items() if other != symbol}
    try:
        factors = [factor for factor in sign_factors(substitute(edge, others)) if factor.has(symbol)]
        zeros = [zero for factor in factors for zero in _zeros(factor, symbol)]
        for first, second in islice(combinations(zeros, 2), _WINDOWS):  # two zeros may be closer than any offset
            middle = (first + second) / 2
            yield floor(middle) if is_whole else middle
        for zero in zeros:
            yield from _values_near(zero, is_whole=is_whole)
    except (
        CannotTell,
        DomainError,
        UnusableFormula,
    ):  # the edge has no value along this line, or no roots
        return


def _values_near(zero: Expr, *, is_whole: bool) -> Iterator[Expr]:
    """The three whole numbers about a zero; or else the zero, and rationals on both sides at each offset."""
    if is_whole:
        yield from (floor(zero) + step for step in (0, 1, -1))
        return
    yield zero
    for offset in _OFFSETS:
        middle = zero if zero.is_Rational else floor(zero * 10 / offset) * offset / 10
        yield from (middle + offset, middle - offset)


def _zeros(edge: Expr, symbol: Expr) -> list[Expr]:
    """The zeros of an edge in one symbol: exact where they have a closed form, and otherwise close rationals."""
    try:
        coefficients = coefficients_by_power(edge, symbol)
        is_line = min(coefficients) >= 0 and max(coefficients) == 1
        if is_line and not any(coefficient.has(symbol) for coefficient in coefficients.values()):
            return [divide(-coefficients.get(0, Integer(0)), coefficients[1])]
        zeros = breakpoints_of(edge, symbol)
        return [zero if has_closed_form(zero) else _rational_near(zero) for zero in zeros]
    except (CannotTell, DomainError, UnusableFormula):  # they cannot be isolated
        return list(_near_sign_changes(edge, symbol))


def _rational_near(number: Expr) -> Expr:
    """A rational just below the number."""
    return to_rational(ends_of(ball_at(number, _CLOSE_BITS))[0])


def _near_sign_changes(edge: Expr, symbol: Expr) -> Iterator[Expr]:
    """Two close rationals about each change of sign that a coarse grid shows."""
    signed = []
    for value in _grid(_NEAR_DECADES if edge.has(Binder) else _DECADES):
        if value_sign := _cheap_sign(edge, symbol, value):
            signed.append((value, value_sign))
    for (low, low_sign), (high, high_sign) in pairwise(signed):
        if low_sign == high_sign:
            continue
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            if _cheap_sign(edge, symbol, middle) == low_sign:
                low = middle
            else:
                high = middle
        yield from (low, high)


def _grid(decades: Sequence[int]) -> list[Expr]:
    """±10^k for these k, ascending, with a point close on each side of 1 in place of 1 itself."""
    sizes = [Integer(10) ** decade for decade in decades]
    negative = [-size for size in sizes]
    positive = [size for size in sizes if size != 1]
    return sorted([*negative, *positive, 1 - _OFFSETS[-1], 1 + _OFFSETS[-1]], key=to_flint)


def _cheap_sign(edge: Expr, symbol: Expr, value: Expr) -> int | None:
    """The sign of the edge at this value of its symbol, if one evaluation in interval arithmetic shows it; or None."""
    number = value_at_point(edge, {symbol: value})
    if number is None:
        return None
    try:
        return ball_sign(number, 64 if edge.has(Binder) else 128)
    except CannotTell:
        return None
