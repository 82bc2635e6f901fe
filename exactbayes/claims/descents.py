"""Searching for the points at which an inequality holds most narrowly. Estimates only guide the search.

A *point* gives each symbol a number, and `on` is the claimed inequality with the range of points that it is about.
The *margin* at a point is the relative difference of the two sides, which is positive where the inequality holds.
A *descent* is a coordinate search that narrows the margin by moving one symbol at a time. A *dip* is a point with a
much wider margin on both sides, as beside a point where the two sides touch. A *count* is a whole-number symbol.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import cycle, islice

from flint import arb
from sympy import Expr, Rational, S

from exactbayes.claims import work
from exactbayes.claims.points import moved_points
from exactbayes.claims.probing import ClaimRange
from exactbayes.claims.symbolic_claim import NoFormulaValue, Sides
from exactbayes.errors import CannotTell
from exactbayes.symbolic.conditions import ALLOWED_SIGNS
from exactbayes.symbolic.enclosure import enclose
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.value_domain import Point

_DESCENTS = 4
_MOVES = 48  # in one descent
_MOVES_IN_A_DIP = 96  # more, for the descent that ends in the narrowest dip
_LARGEST_COSTLY_COUNT = 200  # the largest count that is tried, if the problem must be solved anew at each point
_BITS = 96
_NEARBY = Rational(1, 16)  # how far the sides of a dip are from it, as a share of the value and as a number
_DEPTH = 4  # how many times wider the margin is beside a dip


@dataclass(frozen=True)
class _Descent:
    """Where a descent has got to, its margin there, and the step that each symbol is to take next."""

    point: Point
    margin: arb
    steps: Mapping[Expr, Expr] = field(default_factory=dict)


def tightest_points(on: ClaimRange) -> list[Point]:
    """The points at which the inequality comes closest to failing, and so the likeliest counterexamples.

    They are the ends of a few descents, which start from sample points with a narrow margin.
    """
    descents = [_advanced(on, start, _MOVES) for start in _starts(on)]
    for index in sorted(range(len(descents)), key=lambda index: descents[index].margin):
        if is_a_dip(on, descents[index].point):
            descents[index] = _advanced(on, descents[index], _MOVES_IN_A_DIP)
            break
    return [descent.point for descent in descents]


def is_a_dip(on: ClaimRange, point: Point) -> bool:
    """Whether the margin is positive, and much wider a little way off on both sides along one symbol."""
    margin = _margin(on, point)
    if margin is None or margin <= 0:
        return False
    for symbol in sorted(on.claim.symbols - on.counts, key=str):
        value = point[symbol]
        for step in (value * _NEARBY, _NEARBY):
            margins = [
                _margin(on, near) for near in moved_points(point, symbol, (value + step, value - step), on.known)
            ]
            if len(margins) == 2 and all(near is not None and near > _DEPTH * margin for near in margins):
                return True
    return False


def _starts(on: ClaimRange) -> list[_Descent]:
    """A few sample points of narrow margin, as the starts of descents.

    The narrowest may all lie beside one point of equality, so they are taken evenly from the narrower half.
    """
    starts = []
    for point in on.spread:
        if all(value.is_Rational for value in point.values()):
            margin = _margin(on, point)
            if margin is not None:
                starts.append(_Descent(point, margin))
    starts.sort(key=lambda start: start.margin)
    stride = 1 + len(starts) // (2 * _DESCENTS)
    return starts[::stride][:_DESCENTS]


def _advanced(on: ClaimRange, descent: _Descent, moves: int) -> _Descent:
    """The descent after so many more moves, of each symbol in turn. It stops where the inequality seems to fail."""
    relation = on.claim.relation
    symbols = sorted(on.claim.symbols if relation is None else relation.free_symbols, key=str)
    for symbol in islice(cycle(symbols), moves):
        if descent.margin > 0:
            descent = _moved(on, descent, symbol)
    return descent


def _moved(on: ClaimRange, descent: _Descent, symbol: Expr) -> _Descent:
    """The descent after one move. The symbol's step is doubled if it narrows the margin, and otherwise halved."""
    value, is_whole = descent.point[symbol], symbol in on.known.whole
    step = descent.steps[symbol] if symbol in descent.steps else _first_step(value, is_whole=is_whole)
    for near in moved_points(descent.point, symbol, (value + step, value - step), on.known):
        margin = _margin(on, near)
        if margin is not None and margin < descent.margin:
            return _Descent(near, margin, {**descent.steps, symbol: 2 * (near[symbol] - value)})
    is_odd_count = is_whole and step.p % 2 == 1
    return replace(descent, steps={**descent.steps, symbol: step if is_odd_count else step / 2})


def _first_step(value: Expr, *, is_whole: bool) -> Expr:
    """1 for a count; otherwise an eighth of the value, or 1/2 from zero."""
    if is_whole:
        return S.One
    return S.Half if value == 0 else value / 8


def _margin(on: ClaimRange, point: Point) -> arb | None:
    """The margin at the point; None if it cannot be told, or would be too costly."""
    claim = on.claim
    claim.spent.check()
    counts = [point[count] for count in on.known.whole & point.keys()]
    if claim.closed_form is None and any(abs(count.p) > _LARGEST_COSTLY_COUNT for count in counts):
        return None
    try:
        sides = claim.sides_at(point)
        if sides is None:
            return None
        margin = _relative_gap(sides, claim.stated.operator)
    except NoFormulaValue:
        return None
    except CannotTell:
        claim.spent.charge(work.UNSETTLED_STEPS)
        return None
    if not margin.is_finite():
        return None
    if margin.contains(0):  # a weak inequality is to be followed past its equalities
        return arb(0) if claim.stated.is_strict else None
    return margin.mid()


def _relative_gap(sides: Sides, operator: str) -> arb:
    """(larger - smaller) / min(|left|, |right|), by which side is said to be larger; undivided if a side is zero."""
    with working_precision(_BITS):
        left, right = map(enclose, sides)
        gap: arb = left - right if 1 in ALLOWED_SIGNS[operator] else right - left
        if S.Zero not in sides:
            gap /= abs(left).min(abs(right))
        return gap
