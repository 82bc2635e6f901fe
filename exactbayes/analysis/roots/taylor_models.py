"""Taylor models of a sum of terms on a cell of the line.

A model of f on middle ± radius is a polynomial in t, where x = middle + radius * t. Its coefficient number `order`
holds that Taylor coefficient anywhere in the cell, and the others hold those at the middle. By Taylor's theorem, each
derivative of the model at t then holds the same derivative of f.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from math import inf
from typing import Any

from flint import arb, arb_poly, arb_series, ctx, fmpq
from sympy import Add, Expr

from exactbayes.analysis.power_series import series_of
from exactbayes.analysis.terms import Term
from exactbayes.caching import cached_property
from exactbayes.symbolic.build import log
from exactbayes.symbolic.enclosure import enclose
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.signs.proved import sign

UNIT = arb(0, 1)  # the range of t
_STEEP = 12  # an exponent that varies by more has no useful model of its exponential
_SMALL = 12  # a term is never dropped unless it is below e^-12 times the largest


@dataclass(frozen=True)
class Cell:
    """An interval between binary fractions, the effort that it is given, and what is known of the terms on it."""

    low: fmpq
    high: fmpq
    bits: int
    order: int
    # Term i times its `_steepness` squared is at most exp(levels[i]) times the largest term, wherever levels[i] < 0.
    # The floats are only compared with whole numbers, so their rounding does no harm.
    levels: list[float]


@dataclass(frozen=True)
class Model:
    """What a cell shows of the sum, divided by its term `reference`; of two terms, of the log of their ratio."""

    cell: Cell  # with what was learnt of the terms
    reference: int
    sign: int | None = None  # if one term outweighs all that oppose it
    polynomial: arb_poly | None = None  # None if the cell is too wide. If terms were dropped, two derivatives hold
    steepness: arb | int = 1  # of the reference
    is_blurred: bool = False  # the precision is too low to compare the terms even at the middle


class TermSum:
    """A sum of terms in numbers, ready for ball arithmetic."""

    def __init__(self, terms: list[Term]) -> None:
        self.terms = terms
        self.signs = [sign(term.weight) for term in terms]
        self.is_logarithm = len(terms) == 2
        numbers = {statistic: None for term in terms for statistic in term.shape}
        self.statistics = list(numbers)
        place = {statistic: index for index, statistic in enumerate(numbers)}
        self.shapes = [{place[statistic]: factor for statistic, factor in term.shape.items()} for term in terms]
        self._balls = cache(self._balls_at)

    @cached_property
    def function(self) -> Expr:
        """An expression with the sign of the sum."""
        if self.is_logarithm:
            ratio = self.terms[self.signs.index(1)].over(self.terms[self.signs.index(-1)])
            return ratio.exponent + log(-ratio.weight)
        return Add(*(term.expression for term in self.terms))

    def _balls_at(self, index: int, bits: int) -> tuple[arb, list[tuple[int, arb]]]:
        with working_precision(bits):
            term = self.terms[index]
            offset = enclose(term.constant) + abs(enclose(term.weight)).log()
            return offset, [(place, enclose(factor)) for place, factor in self.shapes[index].items()]

    def offset(self, index: int) -> arb:
        """log |weight| + constant."""
        return self._balls(index, _tier(ctx.prec))[0]

    def exponents(self, indices: list[int], statistic: Callable[[int], Any]) -> list[Any]:
        """log |term| for each index, from the series or the models of the statistics."""
        found, bits = [], _tier(ctx.prec)
        known: dict[int, Any] = {}
        for index in indices:
            exponent, shape = self._balls(index, bits)
            for place, factor in shape:
                if place not in known:
                    known[place] = statistic(place)
                exponent = known[place] * factor + exponent
            found.append(exponent if shape else statistic(-1) + exponent)
        return found

    def model(self, cell: Cell, may_drop: bool = True) -> Model:
        with working_precision(cell.bits, cell.order + 1):
            return self._model(cell, cell.bits // 6 if may_drop and not self.is_logarithm else inf)

    def _model(self, cell: Cell, depth: float) -> Model:
        order, levels = cell.order, cell.levels.copy()
        middle, radius = arb((cell.low + cell.high) / 2), arb((cell.high - cell.low) / 2)
        at_middle = arb_series([middle, radius], prec=order)
        anywhere = arb_series([middle + radius * UNIT, radius], prec=order + 1)

        def statistic(place: int) -> arb_poly:
            if place < 0:
                return arb_poly()
            model = arb_poly(series_of(self.statistics[place], at_middle).coeffs())
            model[order] = series_of(self.statistics[place], anywhere)[order]
            return model

        active = [index for index, level in enumerate(levels) if level >= -depth]
        exponents = self.exponents(active, statistic)
        heights = [exponent[0].mid() for exponent in exponents]
        top = max(range(len(active)), key=heights.__getitem__)
        reference = active[top]
        ratios = {index: exponent - exponents[top] for index, exponent in zip(active, exponents, strict=True)}
        ratios[reference] = arb_poly()
        ranges = {index: ratio(UNIT) for index, ratio in ratios.items()}
        if not all(extent.is_finite() for extent in ranges.values()):
            return Model(cell, reference, is_blurred=not all(ratio[0].is_finite() for ratio in ratios.values()))
        for index, exponent in zip(active, exponents, strict=True):
            if ranges[index] < -_SMALL:
                levels[index] = min(levels[index], float((ranges[index] + 2 * _steepness(exponent).log()).upper()))
        kept = [index for index in active if levels[index] >= -depth]
        cell = Cell(cell.low, cell.high, cell.bits, order, levels)
        sizes = {index: ranges[index].upper().exp() for index in kept}
        dropped = _dropped(len(levels) - len(kept), depth, list(sizes.values()))
        opposed = sum((size for index, size in sizes.items() if self.signs[index] != self.signs[reference]), dropped)
        if opposed < 1:
            return Model(cell, reference, self.signs[reference])
        steepness = _steepness(exponents[top])
        if self.is_logarithm:
            return Model(cell, reference, None, ratios[1 - reference] * self.signs[1 - reference], steepness)
        if any(ranges[index].rad() > _STEEP and sizes[index] > 1 for index in kept):
            return Model(
                cell, reference, is_blurred=any(ratios[index][0].rel_one_accuracy_bits() < 8 for index in kept)
            )
        shift = arb_poly([UNIT, 1])
        total, last = arb_series([], prec=order), arb(0)
        for index in kept:
            near = arb_series(ratios[index], prec=order).exp()
            far = arb_series(ratios[index](shift), prec=order + 1).exp()[order]
            total, last = (total + near, last + far) if self.signs[index] > 0 else (total - near, last - far)
        polynomial = arb_poly(total.coeffs())
        polynomial[order] = last
        polynomial += arb_poly([1, steepness, steepness * steepness]) * (dropped * UNIT)
        return Model(cell, reference, polynomial=polynomial, steepness=steepness)

    def tangent(self, model: Model, point: arb, depth: float) -> tuple[arb, arb]:
        """The value and slope of what the model stands for, at a point of its cell; the series' cap must be 2."""
        cell, reference = model.cell, model.reference
        x = arb_series([point, 1], prec=2)
        least = -inf if self.is_logarithm else -depth
        others = [index for index, level in enumerate(cell.levels) if level >= least and index != reference]
        base, *exponents = self.exponents(
            [reference, *others], lambda place: 0 * x if place < 0 else series_of(self.statistics[place], x)
        )
        if self.is_logarithm:
            total = (exponents[0] - base) * self.signs[others[0]]
            return total[0], total[1]
        sizes = [(exponent - base).exp() for exponent in exponents]
        total = 0 * x + self.signs[reference]
        for index, size in zip(others, sizes, strict=True):
            total = total + size if self.signs[index] > 0 else total - size
        if len(others) + 1 == len(self.terms):
            return total[0], total[1]
        dropped = _dropped(len(self.terms), depth, [arb(1), *(size[0] for size in sizes)]) * UNIT
        return total[0] + dropped, total[1] + dropped * model.steepness / arb((cell.high - cell.low) / 2)


def _tier(bits: int) -> int:
    """A few precisions serve for all, so that the terms' numbers are enclosed only a few times."""
    step = max(320, 1 << bits.bit_length() - 4)
    return -(-bits // step) * step


def _dropped(count: int, depth: float, sizes: list[arb]) -> arb:
    """Each dropped term is at most e^-depth times the largest term, which therefore is among those kept."""
    return count * arb(-depth).exp() * sum(sizes) if count else arb(0)


def _steepness(exponent: arb_poly) -> arb:
    """w >= 1 + |E'| + |E''|. For D = E₁ - E₂, |(e^D)'| <= e^D w₁w₂ and |(e^D)''| <= 2 e^D (w₁w₂)²."""
    slope = exponent.derivative()
    return 1 + slope(UNIT).abs_upper() + slope.derivative()(UNIT).abs_upper()
