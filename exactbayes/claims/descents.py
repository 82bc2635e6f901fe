"""Searching for the point at which an inequality holds most narrowly. Estimates only guide the search."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import cycle, islice

from flint import arb
from sympy import Expr, Rational, S

from exactbayes.claims.points import Point, moved_inside
from exactbayes.claims.trials import NoFormulaValue, Trial
from exactbayes.errors import CannotTell, InputError
from exactbayes.symbolic.cases.assumptions import Assumptions
from exactbayes.symbolic.conditions import ALLOWED_SIGNS
from exactbayes.symbolic.enclosure import enclose
from exactbayes.symbolic.precision import working_precision

_DESCENTS = 4
_MOVES = 48  # in one descent
_MOVES_IN_A_DIP = 96
_LARGEST_COSTLY_COUNT = 200
_BITS = 96
_NEARBY = Rational(1, 16)
_DEPTH = 4  # how many times wider the margin is beside a dip


def tightest(trial: Trial, tried: Iterable[Point], known: Assumptions) -> list[Point]:
    """The ends of descents from the tried points at which it holds most narrowly."""
    rational = (point for point in tried if all(value.is_Rational for value in point.values()))
    scored = [(margin, point) for point in rational if (margin := _margin(trial, point, known)) is not None]
    scored.sort(key=lambda pair: pair[0])
    # The narrowest may all lie beside one point of equality, so the starts are spread over the narrower half.
    starts = scored[:: 1 + len(scored) // (2 * _DESCENTS)][:_DESCENTS]
    descents = [_Descent(trial, known, point, margin) for margin, point in starts]
    for descent in descents:
        descent.advance(_MOVES)
    dips = (each for each in sorted(descents, key=lambda each: each.margin) if is_a_dip(trial, each.point, known))
    if deepest := next(dips, None):
        deepest.advance(_MOVES_IN_A_DIP)
    return [descent.point for descent in descents]


@dataclass
class _Descent:
    trial: Trial
    known: Assumptions
    point: Point
    margin: arb
    steps: dict[Expr, Expr] = field(default_factory=dict)

    def advance(self, moves: int) -> None:
        relation = self.trial.relation
        symbols = sorted(self.trial.symbols if relation is None else relation.free_symbols, key=str)
        for symbol in islice(cycle(symbols), moves):
            if self.margin > 0:
                self._move(symbol)

    def _move(self, symbol: Expr) -> None:
        """The symbol's step is doubled if it narrows the margin, and else halved."""
        value, is_whole = self.point[symbol], symbol in self.known.whole
        step = self.steps.get(symbol, S.One if is_whole else value / 8 or S.Half)
        self.steps[symbol] = step if is_whole and step.p % 2 else step / 2
        for near in moved_inside(self.point, symbol, (value + step, value - step), self.known):
            if (found := _margin(self.trial, near, self.known)) is not None and found < self.margin:
                self.point, self.margin, self.steps[symbol] = near, found, 2 * (near[symbol] - value)
                return


def is_a_dip(trial: Trial, point: Point, known: Assumptions) -> bool:
    """Whether the margin is much wider a little way off on both sides, as it is beside a point of contact."""
    margin = _margin(trial, point, known)
    if margin is None or margin <= 0:
        return False
    for symbol in sorted(trial.symbols - known.whole, key=str):
        for step in (point[symbol] * _NEARBY, _NEARBY):
            around = moved_inside(point, symbol, (point[symbol] + step, point[symbol] - step), known)
            wider = [near for near in around if (_margin(trial, near, known) or 0) > _DEPTH * margin]
            if len(wider) == 2:
                return True
    return False


def _margin(trial: Trial, point: Point, known: Assumptions) -> arb | None:
    """About how far the inequality is from failing, relative to its smaller side unless that is zero."""
    trial.check_time()
    if trial.closed_form is None and any(abs(point[n].p) > _LARGEST_COSTLY_COUNT for n in known.whole & point.keys()):
        return None
    with suppress(CannotTell, InputError, NoFormulaValue):
        if (sides := trial.sides(point)) is not None:
            with working_precision(_BITS):
                left, right = map(enclose, sides)
                gap = left - right if 1 in ALLOWED_SIGNS[trial.link.operator] else right - left
                margin = gap if S.Zero in sides else gap / abs(left).min(abs(right))
            if margin.is_finite() and not margin.contains(0):
                return margin.mid()
            if margin.is_finite() and trial.link.is_strict:  # a weak inequality is to be followed past its equalities
                return arb(0)
    return None
