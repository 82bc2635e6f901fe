"""The proved sign chart of a sum of terms whose roots have no closed form.

A term is weight * exp(constant + Σ coefficient * statistic). Leading terms settle the sign near both ends. What lies
between is split into cells until, on each, the sum has one sign, or is monotonic, or has a multiple root at a
rational, or is too close to zero to tell: a sliver. Each is read from a Taylor model, a polynomial in t from -1 to 1
with interval coefficients that holds the sum on the cell. A point's level is -log2 of its distance from a finite end,
or log2 |x| towards an infinite one.

A *sign chart* lists the points at which a function changes sign, and its sign between them. A *cell* is one interval of
the search, with the precision and the Taylor order that are used on it. A *run* is an interval on which the sum has one
sign. A ball is an interval that is proved to hold a number.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from flint import arb, arb_poly, fmpq
from sympy import Expr

from exactbayes.analysis.derivatives import derivative
from exactbayes.analysis.roots.charts import SignChart, Working
from exactbayes.analysis.roots.end_signs import NEAREST_LEVEL, End, final_sign, sign_near
from exactbayes.analysis.roots.isolated import Root, rational_if_simple
from exactbayes.analysis.roots.newton import Newton
from exactbayes.analysis.roots.secants import binary_size
from exactbayes.analysis.roots.taylor_models import UNIT, TaylorCell, TaylorModel, TermSum
from exactbayes.analysis.terms import Term, X
from exactbayes.analysis.work_limit import charge
from exactbayes.caching import cached_property
from exactbayes.errors import CannotTell
from exactbayes.symbolic.balls import strict_sign
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.rationals import bit_size, simplest_between, to_rational
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.substitution import substitute

_BITS, _ORDER = 96, 6  # the effort that a cell starts with
_MOST_BITS, _MOST_ORDER = 1 << 17, 400
_MOST_STEPS = 100_000  # a cell is one step, or more if its numbers are long
_BITS_IN_A_STEP = 8192  # of all the coefficients of a model together
_STEPS_OF_A_MODEL = 4  # of one term, in the measure of `allowance`
_MOST_MULTIPLICITY = 12
_SLIVER_BITS = 1000
_WIDE_LEVELS = 8  # a cell that spans more levels of an end is split geometrically
_NEWTON_STEPS_ON_A_MODEL = 4


class _Run(NamedTuple):
    """A sign, which holds from `start` until the next run starts. It is None on a sliver."""

    start: fmpq | Expr
    sign: int | None


_Outcome = tuple[list[_Run], list[TaylorCell]]  # the runs of a cell, or else the cells to examine in its place


def isolated_chart(terms: list[Term], low: Expr, high: Expr) -> SignChart:
    """The sign chart of a sum of terms for low < X < high, where the ends may be infinite.

    The terms may hold no symbol but X, and like terms must have been added, by `combined`.
    """
    total = TermSum(terms)
    if len(set(total.signs)) < 2:
        return SignChart.constant(total.signs[0] if terms else 0)
    runs = [next(group) for _, group in groupby(_Search(total, low, high).runs(), key=lambda run: run.sign)]
    points = tuple(to_rational(start) if isinstance(start, fmpq) else start for start, _ in runs[1:])
    return SignChart(points, tuple(run.sign for run in runs), Working(total.function, total.is_logarithm))


class _Search:
    """One search for the signs of a sum on an interval."""

    def __init__(self, total: TermSum, low: Expr, high: Expr) -> None:
        self.total = total
        self.ends = End(low, 1), End(high, -1)
        self.farthest: dict[End, int] = {}  # the level beyond which leading terms have settled the sign
        self.derivatives: list[Expr] = []  # of the sum, from order 0 up, as far as they have been needed
        self.is_zero_at: dict[tuple[fmpq, int], bool] = {}  # by point and order of derivative

    def runs(self) -> Iterator[_Run]:
        """The runs from left to right. Neighbours may have the same sign."""
        left, right = self.ends
        first = NEAREST_LEVEL
        while not left.point(first) < right.point(first):
            first *= 2
        self.farthest[left], left_sign = final_sign(self.total, left, first)
        self.farthest[right], right_sign = final_sign(self.total, right, first)
        start, stop = left.point(self.farthest[left]), right.point(self.farthest[right])
        yield _Run(left.position, left_sign)
        cells = [TaylorCell(start, stop, _BITS, _ORDER, [0.0] * len(self.total.terms))]
        steps = 0
        while cells:
            cell = cells.pop()
            cost = 1 + cell.order * cell.bits // _BITS_IN_A_STEP
            charge(_STEPS_OF_A_MODEL * cost * len(self.total.terms))
            steps += cost
            if steps > _MOST_STEPS:
                raise CannotTell(f"cannot separate the crossings of two curves within {_MOST_STEPS} steps")
            runs, parts = self._examine_by_levels(cell) or self._examine_by_model(cell)
            yield from runs
            cells.extend(reversed(parts))
        yield _Run(stop, right_sign)

    def _examine_by_levels(self, cell: TaylorCell) -> _Outcome | None:
        """Treat a cell whose distances from an end of the interval span many powers of two; None for any other.

        The result is its one run, if the leading terms at that end prove its sign. Otherwise it is the cell in two
        parts, split at the middle level.
        """
        for end in self.ends:
            inner, outer = (cell.high, cell.low) if end.inward > 0 else (cell.low, cell.high)
            near, far = end.level(inner, self.farthest[end]), end.level(outer, self.farthest[end])
            if far - near <= _WIDE_LEVELS:
                continue
            # A level is known only within two.
            if near >= NEAREST_LEVEL + 2 and (side := sign_near(self.total, end, near - 2, far + 2)):
                return [_Run(cell.low, side)], []
            return [], cell.split_at(end.point((near + far) // 2))
        return None

    def _examine_by_model(self, cell: TaylorCell) -> _Outcome:
        """The runs of a cell, if the Taylor model of the sum settles them; or else the cells to try in its place."""
        shared_bits = binary_size(max(-cell.low, cell.high)) - binary_size(cell.high - cell.low)
        if cell.bits < shared_bits + 64:
            cell = replace(cell, bits=shared_bits + _BITS)
        model = self.total.model(cell)
        if model.sign:
            return [_Run(cell.low, model.sign)], []
        if model.polynomial is None:
            return [], [_more_precise(cell)] if model.is_blurred else _halves(model.cell)
        with working_precision(cell.bits):
            runs = self._runs_of(model, model.polynomial)
            return (runs, []) if runs else ([], self._with_more_effort(model, model.polynomial))

    def _runs_of(self, model: TaylorModel, polynomial: arb_poly) -> list[_Run]:
        """The runs of a cell, if the model's polynomial settles them. Otherwise none."""
        cell, values = model.cell, polynomial(UNIT)
        if side := strict_sign(values):
            return [_Run(cell.low, side)]
        if runs := self._monotonic_runs(model, polynomial) or self._runs_at_multiple_root(cell, polynomial):
            return runs
        return [_Run(cell.low, None)] if self._is_sliver(cell, values) else []

    def _with_more_effort(self, model: TaylorModel, polynomial: arb_poly) -> list[TaylorCell]:
        """The cell with more precision, with a higher order, or in halves. Which will help is only a guess."""
        cell = model.cell
        size = sum((abs(polynomial[degree].mid()) for degree in range(cell.order)), arb(0))
        rounding = polynomial[0].rad()
        if not 64 * (rounding + polynomial[1].rad()) < size and rounding < 1 + size:
            return [_more_precise(cell)]
        remainder = polynomial[cell.order].abs_upper()
        converging = arb(2) ** -cell.order * (model.steepness if self.total.is_logarithm else 1)
        if 16 * size < remainder < converging and 2 * cell.order <= _MOST_ORDER:  # the terms nearly cancel
            return [replace(cell, order=2 * cell.order)]
        return _halves(_more_precise(cell) if rounding >= 1 + size else cell)

    def _monotonic_runs(self, model: TaylorModel, polynomial: arb_poly) -> list[_Run]:
        """The runs of a cell on which the model is monotonic, from the signs at its two ends. Otherwise none."""
        cell, slope = model.cell, polynomial.derivative()(UNIT)
        direction = strict_sign(slope)
        if direction is None:
            return []
        first = strict_sign(polynomial(arb(-1))) or self._sign_at(model, cell.low)
        if first is not None and first != -direction:
            return [_Run(cell.low, direction)]
        last = strict_sign(polynomial(arb(1))) or self._sign_at(model, cell.high)
        if last is not None and last != direction:
            return [_Run(cell.low, -direction)]
        if first is None or last is None or not 4 * slope.rad() < 3 * abs(slope.mid()):  # or Newton would be slow
            return []
        return [_Run(cell.low, first), _Run(self._root_in(model, polynomial), last)]

    def _root_in(self, model: TaylorModel, polynomial: arb_poly) -> Expr:
        """The one root in the cell of a monotonic model that changes sign, with Newton's method to narrow it."""
        cell, slopes = model.cell, polynomial.derivative()
        radius = arb((cell.high - cell.low) / 2)
        root = Root(self.total.function, X, to_rational(cell.low), to_rational(cell.high))
        root.narrowed = Newton(self.total, model, slopes(UNIT) / radius, slopes.derivative()(UNIT) / (radius * radius))
        root.best_ball = 0, arb((cell.low + cell.high) / 2) + radius * _root_of_model(polynomial, slopes)
        return rational_if_simple(root, self._rational_bits)

    @cached_property
    def _rational_bits(self) -> int:
        """The bits that it takes to recognise a rational root that is about as simple as the coefficients."""
        sizes = (bit_size(factor) for shape in self.total.shapes for factor in shape.values() if factor.is_Rational)
        return min(64 + 2 * max(sizes, default=0), 2048)

    def _sign_at(self, model: TaylorModel, point: fmpq) -> int | None:
        """The sign of the sum at a point of the model's cell, if it is proved."""
        for bits in (model.cell.bits, 4 * model.cell.bits):
            with working_precision(bits, 2):
                value, _ = self.total.tangent(model, arb(point), bits // 3)
                if side := strict_sign(value):
                    return side
        return 0 if self._vanishes_to(point, 1) else None

    def _runs_at_multiple_root(self, cell: TaylorCell, polynomial: arb_poly) -> list[_Run]:
        """The runs of a cell whose only root is a multiple one at a simple rational q. Otherwise none.

        If f and its first k - 1 derivatives are zero at q, then f(x) = (x - q)^k f^(k)(ξ) / k!.
        """
        point = simplest_between(cell.low, cell.high)
        if point and (cell.high - cell.low) * point.q**2 > fmpq(1, 16):
            return []
        t = arb((2 * point - cell.low - cell.high) / (cell.high - cell.low))
        if strict_sign(polynomial(t)) or strict_sign(polynomial.derivative()(t)):
            return []
        order = max(cell.order, _MOST_MULTIPLICITY + 2)
        derived = self.total.model(replace(cell, order=order), may_drop=False).polynomial
        for multiplicity in range(1, _MOST_MULTIPLICITY + 1):
            if derived is None or strict_sign(derived(t)):
                break
            derived = derived.derivative()
            after = strict_sign(derived(UNIT))
            if after and self._vanishes_to(point, multiplicity):
                return _runs_around(point, after * (-1) ** multiplicity, after, cell)
        return []

    def _vanishes_to(self, point: fmpq, multiplicity: int) -> bool:
        """Whether the function and its derivatives of order below `multiplicity` are proved zero at the point."""
        for order in range(multiplicity):
            if order == len(self.derivatives):
                self.derivatives.append(derivative(self.derivatives[-1], X) if order else self.total.function)
            if (point, order) not in self.is_zero_at:
                value = substitute(self.derivatives[order], {X: to_rational(point)})
                self.is_zero_at[point, order] = known_sign(value) == 0
            if not self.is_zero_at[point, order]:
                return False
        return True

    def _is_sliver(self, cell: TaylorCell, values: arb) -> bool:
        """Whether to leave the cell's sign undecided, as both its width and the `values` on it are below 2^-1000.

        Near a finite end of the interval, the width is taken relative to the distance from that end.
        """
        level = max((end.level(cell.low, self.farthest[end]) for end in self.ends if not end.is_infinite), default=0)
        return binary_size(cell.high - cell.low) < -_SLIVER_BITS - level and abs(values) < arb(2) ** -_SLIVER_BITS


def _runs_around(point: fmpq, before: int, after: int, cell: TaylorCell) -> list[_Run]:
    """The runs of a cell with one sign before a point and one after it. The point may be an end of the cell."""
    runs = []
    if cell.low < point:
        runs.append(_Run(cell.low, before))
    if point < cell.high:
        runs.append(_Run(point, after))
    return runs


def _root_of_model(polynomial: arb_poly, slopes: arb_poly) -> arb:
    """A ball in [-1, 1] that holds the root of a monotonic model, after a few interval Newton steps on the model."""
    ball = UNIT
    for _ in range(_NEWTON_STEPS_ON_A_MODEL):
        step = polynomial(ball.mid()) / slopes(ball).intersection(slopes(UNIT))
        if step.is_finite():
            ball = (ball.mid() - step).intersection(ball)
    return ball


def _halves(cell: TaylorCell) -> list[TaylorCell]:
    """The cell in two, split at a short binary fraction near its middle.

    The simplest fraction there is avoided, as a root is likely to lie exactly on it.
    """
    unit = fmpq(2) ** (binary_size(cell.high - cell.low) - 8)
    odd_number = ((cell.low + cell.high) / (4 * unit)).floor() * 2 + 1
    return cell.split_at(odd_number * unit)


def _more_precise(cell: TaylorCell) -> TaylorCell:
    """The cell with twice the bits."""
    if cell.bits > _MOST_BITS:
        raise CannotTell(f"two curves are too close to compare with {_MOST_BITS} bits")
    return replace(cell, bits=2 * cell.bits)
