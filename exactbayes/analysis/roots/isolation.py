"""The proved sign chart of a sum of terms whose roots have no closed form.

Leading terms settle the sign near both ends. What lies between is split into cells until, on each, the sum has one
sign, or is monotonic, or has a multiple root at a rational, or is too close to zero to tell.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from flint import arb, arb_poly, fmpq
from sympy import Expr

from exactbayes.analysis.derivatives import derivative
from exactbayes.analysis.roots.charts import SignChart, Working
from exactbayes.analysis.roots.end_signs import NEAREST_LEVEL, End, final_sign, sign_near
from exactbayes.analysis.roots.isolated import Root, rational_if_simple
from exactbayes.analysis.roots.newton import Newton
from exactbayes.analysis.roots.secants import binary_size
from exactbayes.analysis.roots.taylor_models import UNIT, Cell, Model, TermSum
from exactbayes.analysis.terms import Term, X
from exactbayes.analysis.work_limit import charge
from exactbayes.caching import cached_property
from exactbayes.errors import CannotTell
from exactbayes.symbolic.balls import strict_sign
from exactbayes.symbolic.build import INFINITIES
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.rationals import bit_size, simplest_between, to_rational
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.substitution import substitute

_BITS, _ORDER = 96, 6  # the effort that a cell starts with
_MOST_BITS, _MOST_ORDER = 1 << 17, 400
_MOST_STEPS = 100_000  # a cell is one step, or more if its numbers are long
_STEPS_OF_A_MODEL = 4  # of one term, in the measure of `allowance`
_MOST_MULTIPLICITY = 12
_SLIVER_BITS = 1000
_WIDE_LEVELS = 8  # a cell that spans more levels of an end is split geometrically

Run = tuple[fmpq | Expr, int | None]  # where a sign starts, and the sign


def isolated_chart(terms: list[Term], low: Expr, high: Expr) -> SignChart:
    """The signs of a sum of `combined` terms in numbers, on an open interval whose ends may be infinite."""
    total = TermSum(terms)
    if len(set(total.signs)) < 2:
        return SignChart((), (total.signs[0] if terms else 0,))
    runs = [next(group) for _, group in groupby(_Search(total, low, high).runs(), key=lambda run: run[1])]
    points = tuple(to_rational(start) if isinstance(start, fmpq) else start for start, _ in runs[1:])
    return SignChart(points, tuple(found for _, found in runs), Working(total.function, total.is_logarithm))


class _Search:
    def __init__(self, total: TermSum, low: Expr, high: Expr) -> None:
        self.total = total
        self.ends = End(low, 1), End(high, -1)
        self.farthest: dict[End, int] = {}  # the level beyond which leading terms have settled the sign
        self.derivatives: list[Expr] = []
        self.zeros: dict[tuple[fmpq, int], bool] = {}

    def runs(self) -> Iterator[Run]:
        first = NEAREST_LEVEL
        while not self.ends[0].point(first) < self.ends[1].point(first):
            first *= 2
        (low_level, low_sign), (high_level, high_sign) = (final_sign(self.total, end, first) for end in self.ends)
        self.farthest = dict(zip(self.ends, (low_level, high_level), strict=True))
        start, stop = self.ends[0].point(low_level), self.ends[1].point(high_level)
        yield self.ends[0].position, low_sign
        cells = [Cell(start, stop, _BITS, _ORDER, [0.0] * len(self.total.terms))]
        steps = 0
        while cells:
            cost = 1 + cells[-1].order * cells[-1].bits // 8192
            charge(_STEPS_OF_A_MODEL * cost * len(self.total.terms))
            steps += cost
            if steps > _MOST_STEPS:
                raise CannotTell(f"cannot separate the crossings of the densities within {_MOST_STEPS} steps")
            runs, parts = self._examine(cells.pop())
            yield from runs
            cells.extend(reversed(parts))
        yield stop, high_sign

    def _examine(self, cell: Cell) -> tuple[list[Run], list[Cell]]:
        """The runs of a cell, or else the cells to examine in its place."""
        for end in self.ends:
            near, far = (end.level(point, self.farthest[end]) for point in (cell.low, cell.high)[:: -end.inward])
            if far - near > _WIDE_LEVELS:
                if near >= NEAREST_LEVEL + 2 and (found := sign_near(self.total, end, near - 2, far + 2)):
                    return [(cell.low, found)], []
                return [], _halves(cell, end.point((near + far) // 2))
        depth = binary_size(max(-cell.low, cell.high)) - binary_size(cell.high - cell.low)
        if cell.bits < depth + 64:
            cell = replace(cell, bits=depth + 96)
        model = self.total.model(cell)
        if model.sign:
            return [(cell.low, model.sign)], []
        if model.polynomial is None:
            return [], [_more_precise(cell)] if model.is_blurred else _halves(model.cell, _middle(cell))
        with working_precision(cell.bits):
            return self._examine_polynomial(model, model.polynomial)

    def _examine_polynomial(self, model: Model, polynomial: arb_poly) -> tuple[list[Run], list[Cell]]:
        cell, extent = model.cell, polynomial(UNIT)
        if found := strict_sign(extent):
            return [(cell.low, found)], []
        if runs := self._monotonic(model, polynomial) or self._multiple_root(cell, polynomial):
            return runs, []
        if self._is_sliver(cell, extent):
            return [(cell.low, None)], []
        # What to spend more on is only a guess: precision, order, or cells.
        size = sum(abs(polynomial[degree].mid()) for degree in range(cell.order))
        if not 64 * (polynomial[0].rad() + polynomial[1].rad()) < size and polynomial[0].rad() < 1 + size:
            return [], [_more_precise(cell)]
        remainder = polynomial[cell.order].abs_upper()
        converging = arb(2) ** -cell.order * (model.steepness if self.total.is_logarithm else 1)
        if 16 * size < remainder < converging and 2 * cell.order <= _MOST_ORDER:  # the terms nearly cancel
            return [], [replace(cell, order=2 * cell.order)]
        return [], _halves(_more_precise(cell) if polynomial[0].rad() >= 1 + size else cell, _middle(cell))

    def _monotonic(self, model: Model, polynomial: arb_poly) -> list[Run]:
        cell, slopes = model.cell, polynomial.derivative()
        slope = slopes(UNIT)
        direction = strict_sign(slope)
        if direction is None:
            return []
        first = strict_sign(polynomial(arb(-1))) or self._sign_at(model, cell.low)
        if first is not None and first != -direction:
            return [(cell.low, direction)]
        last = strict_sign(polynomial(arb(1))) or self._sign_at(model, cell.high)
        if last is not None and last != direction:
            return [(cell.low, -direction)]
        if first is None or last is None or not 4 * slope.rad() < 3 * abs(slope.mid()):  # or Newton would be slow
            return []
        radius = arb((cell.high - cell.low) / 2)
        root = Root(self.total.function, X, to_rational(cell.low), to_rational(cell.high))
        root.narrowed = Newton(self.total, model, slope / radius, slopes.derivative()(UNIT) / (radius * radius))
        root.best_ball = 0, arb((cell.low + cell.high) / 2) + radius * _narrowed(polynomial, slopes)
        return [(cell.low, first), (rational_if_simple(root, self._rational_bits), last)]

    @cached_property
    def _rational_bits(self) -> int:
        """Enough to recognise a root that is about as simple as the coefficients."""
        sizes = (bit_size(factor) for shape in self.total.shapes for factor in shape.values() if factor.is_Rational)
        return min(64 + 2 * max(sizes, default=0), 2048)

    def _sign_at(self, model: Model, point: fmpq) -> int | None:
        for bits in (model.cell.bits, 4 * model.cell.bits):
            with working_precision(bits, 2):
                if found := strict_sign(self.total.tangent(model, arb(point), bits // 3)[0]):
                    return found
        return 0 if self._vanishes_to(point, 1) else None

    def _multiple_root(self, cell: Cell, polynomial: arb_poly) -> list[Run]:
        """If f and its first k - 1 derivatives are zero at q, then f(x) = (x - q)^k f^(k)(ξ) / k!."""
        point = simplest_between(cell.low, cell.high)
        if point and (cell.high - cell.low) * point.q**2 > fmpq(1, 16):
            return []
        place = arb((2 * point - cell.low - cell.high) / (cell.high - cell.low))
        if strict_sign(polynomial(place)) or strict_sign(polynomial.derivative()(place)):
            return []
        order = max(cell.order, _MOST_MULTIPLICITY + 2)
        whole = self.total.model(replace(cell, order=order), may_drop=False).polynomial
        for multiplicity in range(1, _MOST_MULTIPLICITY + 1):
            if whole is None or strict_sign(whole(place)):
                break
            whole = whole.derivative()
            if (after := strict_sign(whole(UNIT))) and self._vanishes_to(point, multiplicity):
                runs: list[Run] = [(cell.low, after * (-1) ** multiplicity), (point, after)]
                return runs[point == cell.low : 1 + (point < cell.high)]
        return []

    def _vanishes_to(self, point: fmpq, multiplicity: int) -> bool:
        """Whether the function and its derivatives below this one are proved to be zero at the point."""
        for degree in range(multiplicity):
            if degree == len(self.derivatives):
                self.derivatives.append(derivative(self.derivatives[-1], X) if degree else self.total.function)
            if (point, degree) not in self.zeros:
                self.zeros[point, degree] = (
                    known_sign(substitute(self.derivatives[degree], {X: to_rational(point)})) == 0
                )
            if not self.zeros[point, degree]:
                return False
        return True

    def _is_sliver(self, cell: Cell, extent: arb) -> bool:
        level = max(
            (end.level(cell.low, self.farthest[end]) for end in self.ends if end.position not in INFINITIES), default=0
        )
        return binary_size(cell.high - cell.low) < -_SLIVER_BITS - level and abs(extent) < arb(2) ** -_SLIVER_BITS


def _narrowed(polynomial: arb_poly, slopes: arb_poly) -> arb:
    """Where in [-1, 1] the root of a monotonic model is, after a few interval Newton steps on the model."""
    place = UNIT
    for _ in range(4):
        step = polynomial(place.mid()) / slopes(place).intersection(slopes(UNIT))
        place = (place.mid() - step).intersection(place) if step.is_finite() else place
    return place


def _middle(cell: Cell) -> fmpq:
    """A short binary fraction near the middle, but not the simplest, at which a root is likely to be."""
    unit = fmpq(2) ** (binary_size(cell.high - cell.low) - 8)
    return (((cell.low + cell.high) / (4 * unit)).floor() * 2 + 1) * unit


def _halves(cell: Cell, point: fmpq) -> list[Cell]:
    effort = cell.bits, cell.order, cell.levels
    return [Cell(cell.low, point, *effort), Cell(point, cell.high, *effort)]


def _more_precise(cell: Cell) -> Cell:
    if cell.bits > _MOST_BITS:
        raise CannotTell(f"the densities are too close to compare with {_MOST_BITS} bits")
    return replace(cell, bits=2 * cell.bits)
