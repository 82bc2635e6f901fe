"""The points at which a formula is tried: spread over the range, in each case, and on and beside each edge."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import combinations, islice, pairwise

from flint import fmpq_poly
from sympy import Basic, Expr, Integer, Rational, S

from exactbayes.errors import CannotTell, InputError
from exactbayes.values import functions as nodes
from exactbayes.values.algebra.assumptions import Assumptions
from exactbayes.values.algebra.polynomials import collected
from exactbayes.values.algebra.sign_factors import sign_factors
from exactbayes.values.balls import ends_of
from exactbayes.values.build import divide, floor
from exactbayes.values.conditions import Relation
from exactbayes.values.nodes import Binder
from exactbayes.values.precision import working_precision
from exactbayes.values.rationals import bit_size, to_flint, to_sympy
from exactbayes.values.signs import ball_sign
from exactbayes.values.substitution import holds, substitute

Point = Mapping[Expr, Expr]

_EDGES = 40
_OFFSETS = (Integer(1), Rational(1, 100), Rational(1, 10**12))
_DECADES = (-40, -12, -6, -3, -2, -1, 0, 1, 2, 3, 6, 12, 40, 400)
_HALVINGS = 48
_DEGREE = 40
_SIMPLEST = (S.Zero, S.One, S.NegativeOne, Integer(2), S.Half)
_PLACES = 12


def spread(assumptions: Assumptions, symbols: Iterable[Expr], count: int) -> list[Point]:
    return list(islice(assumptions.samples(symbols), count))


def simplest_first(points: Iterable[Point]) -> list[Point]:
    return sorted(points, key=lambda point: sum(map(_size, point.values())))


def _size(value: Expr) -> int:
    return int(2 * bit_size(value) + (value.p < 0)) if value.is_Rational else 99


def simpler(point: Point, symbol: Expr, assumptions: Assumptions) -> Iterator[Point]:
    """Points of the range that give this symbol a simpler value, the simplest first."""
    value = point[symbol]
    rounded = (floor(value * 10**places + S.Half) / 10**places for places in range(_PLACES))
    candidates = (each for each in dict.fromkeys((*_SIMPLEST, *rounded)) if _size(each) < _size(value))
    return moved_inside(point, symbol, candidates, assumptions)


def is_inside(point: Point, assumptions: Assumptions) -> bool:
    with suppress(CannotTell, InputError):
        is_whole = all(value.is_Integer for symbol, value in point.items() if symbol in assumptions.whole)
        return is_whole and all(holds(substitute(relation, point)) for relation in assumptions.relations)
    return False


def edges_in(part: Basic) -> Iterator[Expr]:
    """Formulas that are zero where a relation changes or where an expression has a kink or a step."""
    match part:
        case Relation():
            yield part.difference
        case nodes.Abs():
            yield part.args[0]
        case nodes.Min() | nodes.Max():
            yield from (first - second for first, second in combinations(part.args, 2))
        case nodes.Floor() | nodes.Ceiling():
            yield from (part.args[0] - step for step in (-1, 0, 1))
        case Binder():
            yield from (edge for edge in edges_in(part.body) if not edge.has(part.variable))
    for argument in part.args[2:] if isinstance(part, Binder) else part.args:
        yield from edges_in(argument)


def beside_edges(edges: Iterable[Expr], starts: Sequence[Point], assumptions: Assumptions) -> Iterator[Point]:
    """From each start, one symbol at a time is moved onto each edge, and to both sides of it."""
    distinct = [edge for edge in dict.fromkeys(edges) if edge.free_symbols]
    for edge in distinct[:_EDGES]:
        for start in starts:
            for symbol in sorted(edge.free_symbols & start.keys(), key=str):
                moves = _beside_zeros(edge, symbol, start, is_whole=symbol in assumptions.whole)
                yield from moved_inside(start, symbol, moves, assumptions)


def moved_inside(start: Point, symbol: Expr, values: Iterable[Expr], assumptions: Assumptions) -> Iterator[Point]:
    """The points of the range that give the symbol one of these values instead."""
    moved = (_solved({**start, symbol: value}, assumptions) for value in values)
    return (point for point in moved if is_inside(point, assumptions))


def _solved(point: Point, assumptions: Assumptions) -> Point:
    """With the symbols that an equality ties to the others moved along."""
    with suppress(CannotTell, InputError):
        tied = assumptions.knowledge().substitution
        return {**point, **{symbol: substitute(value, point) for symbol, value in tied.items()}}
    return point


def nearby(point: Point, assumptions: Assumptions) -> list[Point]:
    """Points of the range close to this one, in directions that no simple equality survives."""

    def step(symbol: Expr, place: int, turn: int) -> Expr:
        if symbol in assumptions.whole:
            return Integer(turn * (len(point) - place))
        return Rational((-1) ** turn, 10**15 + 37**place)

    moved = ({symbol: point[symbol] + step(symbol, k, turn) for k, symbol in enumerate(point)} for turn in (1, 2))
    return [near for near in (_solved(each, assumptions) for each in moved) if is_inside(near, assumptions)]


def _beside_zeros(edge: Expr, symbol: Expr, start: Point, is_whole: bool) -> Iterator[Expr]:
    with suppress(CannotTell, InputError):
        along = substitute(edge, {other: value for other, value in start.items() if other != symbol})
        zeros = [zero for factor in sign_factors(along) if factor.has(symbol) for zero in _zeros(factor, symbol)]
        yield from _between(zeros, is_whole)
        for zero in zeros:
            if is_whole:
                yield from (floor(zero) + step for step in (0, 1, -1))
                continue
            yield zero
            for offset in _OFFSETS:
                middle = zero if zero.is_Rational else floor(zero * 10 / offset) * offset / 10
                yield from (middle + offset, middle - offset)


def _between(zeros: Sequence[Expr], is_whole: bool) -> Iterator[Expr]:
    """A window between two zeros may be narrower than any offset."""
    for first, second in islice(combinations(zeros, 2), 6):
        yield floor((first + second) / 2) if is_whole else (first + second) / 2


def _zeros(formula: Expr, symbol: Expr) -> list[Expr]:
    """Exact for a line; otherwise rationals close to them. They only guide the search."""
    parts = collected(formula, symbol)
    if min(parts) >= 0 and not any(part.has(symbol) for part in parts.values()):
        if max(parts) == 1:
            return [divide(-parts.get(0, Integer(0)), parts[1])]
        if max(parts) <= _DEGREE and all(part.is_Rational for part in parts.values()):
            polynomial = fmpq_poly([to_flint(parts.get(degree, Integer(0))) for degree in range(max(parts) + 1)])
            with working_precision(64):
                roots = [root.real for root, _ in polynomial.complex_roots() if root.imag.is_zero()]
            return [to_sympy(ends_of(root)[0]) for root in roots]
    return list(_sign_changes(formula, symbol))


def _sign_changes(formula: Expr, symbol: Expr) -> Iterator[Expr]:
    def sign_at(value: Expr) -> int | None:
        with suppress(CannotTell, InputError):
            return ball_sign(substitute(formula, {symbol: value}), 128)
        return None

    sizes = [Integer(10) ** decade for decade in _DECADES]
    ladder = [*(-size for size in reversed(sizes)), *sizes[:6], 1 - sizes[1], 1 + sizes[1], *sizes[7:]]
    signed = [(value, found) for value in ladder if (found := sign_at(value))]
    for (low, low_sign), (high, high_sign) in pairwise(signed):
        if low_sign != high_sign:
            for _ in range(_HALVINGS):
                middle = (low + high) / 2
                low, high = (middle, high) if sign_at(middle) == low_sign else (low, middle)
            yield from (low, high)
