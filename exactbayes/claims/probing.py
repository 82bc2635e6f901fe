"""Further points at which a claim is likely to fail: far out, on boundaries, and where an inequality is tightest."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import product

from flint import arb
from sympy import Expr, Integer, S

from exactbayes.claims.points import Point, moved_inside
from exactbayes.errors import CannotTell, InputError
from exactbayes.questions.catalogue import QUESTIONS
from exactbayes.questions.lookup import Lookup
from exactbayes.values.algebra.assumptions import Assumptions
from exactbayes.values.conditions import Relation
from exactbayes.values.enclosure import enclose
from exactbayes.values.precision import working_precision
from exactbayes.values.substitution import substitute

_FAR_COUNTS = (Integer(150), Integer(10) ** 4, Integer(10) ** 6)
_FAR_NUMBERS = tuple(sign * Integer(10) ** decade for decade in (-15, 15) for sign in (1, -1))
_DESCENTS = 4
_MOVES = 48  # in one descent
_BITS = 192


def far_from(starts: Sequence[Point], known: Assumptions, *, is_costly: bool, is_equation: bool) -> Iterator[Point]:
    """One symbol at a time takes an extreme value. A bound often fails only there; an equation seldom does."""
    counts = _FAR_COUNTS[:1] if is_equation else _FAR_COUNTS
    numbers = () if is_costly or is_equation else _FAR_NUMBERS
    for start in starts:
        for symbol in sorted(start, key=str):
            yield from moved_inside(start, symbol, counts if symbol in known.whole else numbers, known)


def on_boundaries(lookup: Lookup, starts: Sequence[Point], known: Assumptions) -> Iterator[Point]:
    """An observation or a threshold is moved onto each boundary, where a strict inequality often is an equality."""
    with suppress(CannotTell, InputError):
        entries = lookup.answer(QUESTIONS["boundary"]).entries
        places = [
            each.value.expression for each in entries if each.name.startswith("boundary[") and each.value is not None
        ]
        for start, place in product(starts, places):
            for symbol in sorted(start.keys() - place.free_symbols - known.whole, key=str):
                with suppress(CannotTell, InputError):
                    yield from moved_inside(start, symbol, (substitute(place, start),), known)


def tightest(inequality: Relation, tried: Iterable[Point], known: Assumptions) -> Iterator[Point]:
    """The ends of descents from the tried points at which it holds most narrowly. Estimates only guide them."""
    rational = (point for point in tried if all(value.is_Rational for value in point.values()))
    scored = [(margin, point) for point in rational if (margin := _margin(inequality, point)) is not None]
    scored.sort(key=lambda pair: pair[0])
    # The narrowest may all lie beside one point of equality, so the starts are spread over the narrower half.
    for margin, point in scored[:: 1 + len(scored) // (2 * _DESCENTS)][:_DESCENTS]:
        yield _descended(inequality, point, margin, known)


def _descended(inequality: Relation, point: Point, margin: arb, known: Assumptions) -> Point:
    """Each symbol in turn takes a step, which is doubled if that narrows the margin, and else halved."""
    symbols = sorted(inequality.free_symbols, key=str)
    steps: dict[Expr, Expr] = {
        symbol: S.One if symbol in known.whole else point[symbol] / 8 or S.Half for symbol in symbols
    }
    for move in range(_MOVES):
        symbol = symbols[move % len(symbols)]
        step = steps[symbol]
        steps[symbol] = step if symbol in known.whole and step.p % 2 else step / 2
        for near in moved_inside(point, symbol, (point[symbol] + step, point[symbol] - step), known):
            if (found := _margin(inequality, near)) is not None and found < margin:
                point, margin, steps[symbol] = near, found, 2 * (near[symbol] - point[symbol])
                break
        if margin < 0:
            break
    return point


def _margin(inequality: Relation, point: Point) -> arb | None:
    """About how far the inequality is from failing, relative to its sides."""
    with suppress(CannotTell, InputError), working_precision(_BITS):
        left, right = (enclose(substitute(side, point)) for side in (inequality.left, inequality.right))
        margin = (left - right if 1 in inequality.allowed_signs else right - left) / (abs(left) + abs(right))
        if margin.is_finite() and not margin.contains(0):
            return margin.mid()
    return None
