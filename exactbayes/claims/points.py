"""The points at which a formula is tried: spread over the range, in each case, and on and beside each edge."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import combinations, islice, pairwise

from sympy import Basic, Expr, Integer, Pow, Rational, S

from exactbayes.claims.lines import zeros_of
from exactbayes.claims.verdicts import separated
from exactbayes.decisions.observations import observation_text
from exactbayes.errors import CannotTell, InputError
from exactbayes.symbolic import functions as nodes
from exactbayes.symbolic.algebra.rational_functions import collected
from exactbayes.symbolic.balls import binary_exponent, ends_of
from exactbayes.symbolic.build import INFINITIES, divide, floor, power
from exactbayes.symbolic.cases.assumptions import Assumptions
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.nodes import Binder, has_closed_form
from exactbayes.symbolic.rationals import bit_size, to_flint, to_rational
from exactbayes.symbolic.signs.formula_signs import declared_signs
from exactbayes.symbolic.signs.proved import ball_sign, possible_signs
from exactbayes.symbolic.signs.sign_factors import sign_factors
from exactbayes.symbolic.substitution import holds, substitute
from exactbayes.symbolic.value import Value
from exactbayes.typesetting.blocks import Math, Prose, formula, joined
from exactbayes.typesetting.equations import Detail, decimal_link

Point = Mapping[Expr, Expr]

_DRAWS = 8  # for each point wanted
_EDGES = 40
_CROSSINGS = 60
_OFFSETS = (Integer(1), Rational(1, 100), Rational(1, 10**12))
_DECADES = (-40, -12, -6, -3, -2, -1, 0, 1, 2, 3, 6, 12, 40, 400)
_NEAR_DECADES = (-2, -1, 0, 1, 2)  # for a sum or an integral, which is slow far out
_HALVINGS = 48
_SIMPLEST = (S.Zero, S.One, S.NegativeOne, Integer(2), S.Half)
_PLACES = 24
_CLOSE_BITS = 200


def spread(assumptions: Assumptions, symbols: Iterable[Expr], count: int) -> list[Point]:
    found = islice(assumptions.samples(symbols), _DRAWS * count)
    return list(islice((point for point in found if _has_whole_counts(point, assumptions)), count))


def _has_whole_counts(point: Point, assumptions: Assumptions) -> bool:
    return all(substitute(count, point).is_Integer for count in assumptions.counts)


def simplest_first(points: Iterable[Point]) -> list[Point]:
    return sorted(points, key=lambda point: sum(map(_size, point.values())))


def _size(value: Expr) -> int:
    return int(2 * bit_size(value) + (value.p < 0)) if value.is_Rational else 99


def simpler(point: Point, symbol: Expr, assumptions: Assumptions) -> Iterator[Point]:
    """Points of the range that give this symbol a simpler value, the simplest first."""
    value = point[symbol]
    candidates = (each for each in dict.fromkeys((*_SIMPLEST, *roundings(value))) if _size(each) < _size(value))
    return moved_inside(point, symbol, candidates, assumptions)


def roundings(number: Expr) -> Iterator[Expr]:
    """To about one significant digit, then to more."""
    first_place = binary_exponent(ball_at(number, 64).mid()) * 3 // 10
    for place in range(first_place, first_place - _PLACES, -1):
        unit = power(Integer(10), place)
        if unit.is_Rational:
            yield floor(number / unit + S.Half) * unit


def is_inside(point: Point, assumptions: Assumptions) -> bool:
    with suppress(CannotTell, InputError):
        for symbol, value in point.items():
            if assumptions.knowledge().is_whole(symbol) and not value.is_Integer:
                return False
            if not possible_signs(value) <= declared_signs(symbol):
                return False
        is_in_range = all(holds(substitute(relation, point)) for relation in assumptions.relations)
        return is_in_range and _has_whole_counts(point, assumptions)
    return False


def edges_in(part: Basic) -> Iterator[Expr]:
    """Formulas that are zero where a relation changes, or where an expression has a kink, a step or no value."""
    match part:
        case Relation():
            yield part.difference
        case nodes.Abs() | nodes.Log() | nodes.Gamma() | nodes.LogGamma() | nodes.Digamma():
            yield part.args[0]
        case nodes.Power() | Pow() if not (part.args[1].is_Integer and part.args[1].p > 0):
            yield from part.args
        case nodes.Choose():
            yield from (*part.args, part.args[0] - part.args[1])
        case nodes.Min() | nodes.Max():
            yield from (first - second for first, second in combinations(part.args, 2))
        case nodes.Floor() | nodes.Ceiling():
            yield from (part.args[0] - step for step in (-1, 0, 1))
        case Binder():
            yield from (edge for edge in edges_in(part.body) if not edge.has(part.variable))
            if len(ends := part.args[2:]) == 2 and not any(end in INFINITIES for end in ends):
                yield ends[1] - ends[0]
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


def on_several_edges(edges: Iterable[Expr], start: Point, assumptions: Assumptions) -> Iterator[Point]:
    """Two symbols at a time are moved onto edges that hold no other symbol."""
    places: dict[tuple[Expr, Expr], None] = {}
    for edge in islice((edge for edge in dict.fromkeys(edges) if len(edge.free_symbols) == 1), _EDGES):
        (symbol,) = edge.free_symbols
        with suppress(CannotTell, InputError):
            places |= dict.fromkeys((symbol, zero) for zero in _zeros(edge, symbol) if zero.is_Rational)
    pairs = ((first, second) for first, second in combinations(places, 2) if first[0] != second[0])
    moved = (solved({**start, **dict(pair)}, assumptions) for pair in pairs)
    return islice((point for point in moved if is_inside(point, assumptions)), _CROSSINGS)


def moved_inside(start: Point, symbol: Expr, values: Iterable[Expr], assumptions: Assumptions) -> Iterator[Point]:
    """The points of the range that give the symbol one of these values instead."""
    moved = (solved({**start, symbol: value}, assumptions) for value in values)
    return (point for point in moved if is_inside(point, assumptions))


def solved(point: Point, assumptions: Assumptions) -> Point:
    """With the symbols that an equality ties to the others moved along."""
    with suppress(CannotTell, InputError):
        tied = assumptions.knowledge().substitution
        return {**point, **{symbol: substitute(value, point) for symbol, value in tied.items()}}
    return point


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


def _zeros(edge: Expr, symbol: Expr) -> list[Expr]:
    """Exact where they have a closed form; otherwise rationals close to them. They only guide the search."""
    parts = collected(edge, symbol)
    if min(parts) >= 0 and max(parts) == 1 and not any(part.has(symbol) for part in parts.values()):
        return [divide(-parts.get(0, Integer(0)), parts[1])]
    try:
        zeros = zeros_of(edge, symbol)
    except (CannotTell, InputError):
        return list(_sign_changes(edge, symbol))
    return [zero if has_closed_form(zero) else to_rational(ends_of(ball_at(zero, _CLOSE_BITS))[0]) for zero in zeros]


def _sign_changes(edge: Expr, symbol: Expr) -> Iterator[Expr]:
    def sign_at(value: Expr) -> int | None:
        with suppress(CannotTell, InputError):
            return ball_sign(substitute(edge, {symbol: value}), 64 if edge.has(Binder) else 128)
        return None

    sizes = [Integer(10) ** decade for decade in (_NEAR_DECADES if edge.has(Binder) else _DECADES)]
    beside_one = [1 - _OFFSETS[-1], 1 + _OFFSETS[-1]]
    ladder = sorted([*(-size for size in sizes), *(size for size in sizes if size != 1), *beside_one], key=to_flint)
    signed = [(value, found) for value in ladder if (found := sign_at(value))]
    for (low, low_sign), (high, high_sign) in pairwise(signed):
        if low_sign != high_sign:
            for _ in range(_HALVINGS):
                middle = (low + high) / 2
                low, high = (middle, high) if sign_at(middle) == low_sign else (low, middle)
            yield from (low, high)


def point_prose(point: Point) -> tuple[str | Math, ...]:
    return separated((_setting(symbol, point[symbol]) for symbol in sorted(point, key=str)), ", ")


def _setting(symbol: Expr, value: Expr | str) -> Prose:
    if isinstance(value, str):
        return formula(symbol), f" = {observation_text(value)}"
    if not has_closed_form(value):
        return formula(symbol), " ≈ ", decimal_link(Value(value), Detail()).side
    is_decimal = value.is_Rational and value.q > 5 and pow(10, value.q.bit_length(), value.q) == 0
    return joined(formula(symbol), " = ", formula(value, decimals=is_decimal))
