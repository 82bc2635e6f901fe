"""Taylor models, which bound a sum of terms on a cell: one short interval in the search for its sign changes.

A term is weight * exp(constant + Σ coefficient * statistic), where a statistic is an analytic function of X. A ball
is an interval that is proved to hold a number.

A model of f on middle ± radius is a polynomial in t, where x = middle + radius * t. Its coefficient number `order`
holds that Taylor coefficient anywhere in the cell, and the others hold those at the middle. By Taylor's theorem, each
derivative of the model at t then holds the same derivative of f.

A term is *dropped* if it is so small beside the largest that it is not modelled, and only a bound on it is added.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import inf
from typing import TypeVar

from flint import arb, arb_poly, arb_series, ctx, fmpq
from sympy import Expr

from exactbayes.analysis.power_series import series_of
from exactbayes.analysis.terms import Term, sum_of_terms
from exactbayes.caching import cached_property
from exactbayes.symbolic.build import log
from exactbayes.symbolic.enclosure import enclose
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.signs.proved import sign

UNIT = arb(0, 1)  # the range of t
_STEEP = 12  # an exponent that varies by more has no useful model of its exponential
_SMALL = 12  # a term is never dropped unless it is below e^-12 times the largest
_LEAST_TIER_BITS = 320

_Series = TypeVar("_Series", arb_poly, arb_series)


@dataclass(frozen=True)
class TaylorCell:
    """An interval between binary fractions, with the precision (`bits`) and the `order` of the models on it.

    `log_shares` records which terms are already proved negligible on it.
    """

    low: fmpq
    high: fmpq
    bits: int
    order: int
    # Term i times its `_steepness` squared is at most exp(log_shares[i]) times the largest term, wherever
    # log_shares[i] < 0. The floats are only compared with whole numbers, so their rounding does no harm.
    log_shares: list[float]

    def split_at(self, point: fmpq) -> list["TaylorCell"]:
        """The two cells on either side of a point, with the same precision, order and `log_shares`."""
        rest = self.bits, self.order, self.log_shares
        return [TaylorCell(self.low, point, *rest), TaylorCell(point, self.high, *rest)]


@dataclass(frozen=True)
class TaylorModel:
    """What is proved on a cell about a function f that has the sign of the sum: its sign, or its Taylor model.

    f is the sum divided by the absolute value of term number `reference`, which seems largest at the middle. For a sum
    of two terms, f is instead the logarithm of the positive term over the absolute value of the negative one.
    """

    cell: TaylorCell  # with its `log_shares` brought up to date
    reference: int
    sign: int | None = None  # of the sum, if the reference term outweighs all terms of the other sign
    # The model of f; None if `sign` is given, or the cell is too wide or blurred. If terms were dropped, it holds f, f'
    # and f'', but no higher derivative.
    polynomial: arb_poly | None = None
    steepness: arb | int = 1  # the `_steepness` of the reference term
    is_blurred: bool = False  # the precision is too low to compare the terms even at the middle


class TermSum:
    """A sum of terms with no symbol but X, ready for ball arithmetic. Two terms are modelled by their log-ratio.

    `shapes[i]` maps the index of each statistic in term i to its coefficient.
    """

    def __init__(self, terms: list[Term]) -> None:
        self.terms = terms
        self.signs = [sign(term.weight) for term in terms]
        self.is_logarithm = len(terms) == 2
        self.statistics = list(dict.fromkeys(statistic for term in terms for statistic in term.shape))
        index_of = {statistic: index for index, statistic in enumerate(self.statistics)}
        self.shapes = [{index_of[statistic]: factor for statistic, factor in term.shape.items()} for term in terms]
        self._balls = cache(self._balls_at)

    @cached_property
    def function(self) -> Expr:
        """An expression with the sign of the sum."""
        if self.is_logarithm:
            ratio = self.terms[self.signs.index(1)].over(self.terms[self.signs.index(-1)])
            return ratio.exponent + log(-ratio.weight)
        return sum_of_terms(self.terms)

    def _balls_at(self, index: int, bits: int) -> tuple[arb, list[tuple[int, arb]]]:
        """Term `index` in balls of `bits` bits: log |weight| + constant, and pairs (statistic's index, coefficient)."""
        with working_precision(bits):
            term = self.terms[index]
            offset = enclose(term.constant) + abs(enclose(term.weight)).log()
            return offset, [(statistic, enclose(factor)) for statistic, factor in self.shapes[index].items()]

    def offset(self, index: int) -> arb:
        """log |weight| + constant, of one term."""
        return self._balls(index, _tier(ctx.prec))[0]

    def _exponents(self, indices: Sequence[int], expand: Callable[[Expr], _Series], zero: _Series) -> list[_Series]:
        """log |term| for each index, where `expand` gives the series or the model of a statistic."""
        bits = _tier(ctx.prec)
        expanded: dict[int, _Series] = {}
        exponents = []
        for index in indices:
            offset, shape = self._balls(index, bits)
            exponent = zero + offset
            for statistic, factor in shape:
                if statistic not in expanded:
                    expanded[statistic] = expand(self.statistics[statistic])
                exponent = expanded[statistic] * factor + exponent
            exponents.append(exponent)
        return exponents

    def model(self, cell: TaylorCell, may_drop: bool = True) -> TaylorModel:
        """The model on a cell. If `may_drop`, terms too small to matter at its precision are only bounded."""
        with working_precision(cell.bits, cell.order + 1):
            return self._model(cell, cell.bits // 6 if may_drop and not self.is_logarithm else inf)

    def _model(self, cell: TaylorCell, depth: float) -> TaylorModel:
        """The model on a cell, in which a term below e^-depth times the largest is dropped."""
        active = [index for index, share in enumerate(cell.log_shares) if share >= -depth]
        exponents = dict(zip(active, self._exponents(active, _modeller(cell), arb_poly()), strict=True))
        reference = max(active, key=lambda index: exponents[index][0].mid())
        log_ratios = {index: exponent - exponents[reference] for index, exponent in exponents.items()}
        log_ratios[reference] = arb_poly()
        ranges = {index: ratio(UNIT) for index, ratio in log_ratios.items()}
        if not all(values.is_finite() for values in ranges.values()):
            is_blurred = not all(ratio[0].is_finite() for ratio in log_ratios.values())
            return TaylorModel(cell, reference, is_blurred=is_blurred)
        cell = _with_small_terms_noted(cell, exponents, ranges)
        sizes = {index: ranges[index].upper().exp() for index in active if cell.log_shares[index] >= -depth}
        dropped = _dropped(len(self.terms) - len(sizes), depth, list(sizes.values()))
        if self._opposed_to(reference, sizes) + dropped < 1:
            return TaylorModel(cell, reference, self.signs[reference])
        steepness = _steepness(exponents[reference])
        if self.is_logarithm:
            other = 1 - reference
            return TaylorModel(cell, reference, polynomial=log_ratios[other] * self.signs[other], steepness=steepness)
        if any(ranges[index].rad() > _STEEP and size > 1 for index, size in sizes.items()):
            is_blurred = any(log_ratios[index][0].rel_one_accuracy_bits() < 8 for index in sizes)
            return TaylorModel(cell, reference, is_blurred=is_blurred)
        polynomial = self._sum_of_exponentials({index: log_ratios[index] for index in sizes}, cell.order)
        polynomial += arb_poly([1, steepness, steepness * steepness]) * (dropped * UNIT)
        return TaylorModel(cell, reference, polynomial=polynomial, steepness=steepness)

    def _opposed_to(self, reference: int, sizes: Mapping[int, arb]) -> arb:
        """The total size of the terms whose sign is not that of the reference."""
        return sum((size for index, size in sizes.items() if self.signs[index] != self.signs[reference]), arb(0))

    def _sum_of_exponentials(self, exponents: Mapping[int, arb_poly], order: int) -> arb_poly:
        """The model of Σ ±exp(E_i), from the models of the E_i, where each has the sign of term i."""
        anywhere = arb_poly([UNIT, 1])
        total, last = arb_series([], prec=order), arb(0)
        for index, exponent in exponents.items():
            at_middle = arb_series(exponent, prec=order).exp()
            remainder = arb_series(exponent(anywhere), prec=order + 1).exp()[order]
            if self.signs[index] > 0:
                total, last = total + at_middle, last + remainder
            else:
                total, last = total - at_middle, last - remainder
        polynomial = arb_poly(total.coeffs())
        polynomial[order] = last
        return polynomial

    def tangent(self, model: TaylorModel, point: arb, depth: float) -> tuple[arb, arb]:
        """Balls for f and f' at a point of the model's cell, where f is the function of `TaylorModel`.

        The working length of power series must be 2. A term below e^-depth times the largest is only bounded.
        """
        cell, reference = model.cell, model.reference
        x = arb_series([point, 1], prec=2)
        least = -inf if self.is_logarithm else -depth
        others = [index for index, share in enumerate(cell.log_shares) if share >= least and index != reference]
        base, *exponents = self._exponents([reference, *others], lambda statistic: series_of(statistic, x), 0 * x)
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


def _modeller(cell: TaylorCell) -> Callable[[Expr], arb_poly]:
    """The function that gives the Taylor model of a statistic on the cell."""
    order = cell.order
    middle, radius = arb((cell.low + cell.high) / 2), arb((cell.high - cell.low) / 2)
    at_middle = arb_series([middle, radius], prec=order)
    anywhere = arb_series([middle + radius * UNIT, radius], prec=order + 1)

    def model_of(statistic: Expr) -> arb_poly:
        """The Taylor coefficients at the middle, and last of all the one that holds anywhere in the cell."""
        model = arb_poly(series_of(statistic, at_middle).coeffs())
        model[order] = series_of(statistic, anywhere)[order]
        return model

    return model_of


def _with_small_terms_noted(
    cell: TaylorCell, exponents: Mapping[int, arb_poly], ranges: Mapping[int, arb]
) -> TaylorCell:
    """The cell with its `log_shares` lowered for the terms that are proved negligible on it.

    `exponents` has the model of each log |term|, and `ranges` the range of each log |term / reference term|.
    """
    shares = cell.log_shares.copy()
    for index, exponent in exponents.items():
        if ranges[index] < -_SMALL:
            bound = ranges[index] + 2 * _steepness(exponent).log()
            shares[index] = min(shares[index], float(bound.upper()))
    return TaylorCell(cell.low, cell.high, cell.bits, cell.order, shares)


def _tier(bits: int) -> int:
    """The precision rounded up to one of a few, so that the terms' numbers are enclosed only a few times."""
    step = max(_LEAST_TIER_BITS, 1 << (bits.bit_length() - 4))
    return -(-bits // step) * step


def _dropped(count: int, depth: float, sizes: list[arb]) -> arb:
    """count * e^-depth * Σ sizes, a bound on the sum of so many dropped terms, given the sizes of those kept.

    Each dropped term is at most e^-depth times the largest term, which therefore is among those kept.
    """
    return count * arb(-depth).exp() * sum(sizes) if count else arb(0)


def _steepness(exponent: arb_poly) -> arb:
    """A bound on how fast a term e^E varies on the cell: a number w >= 1 + |E'| + |E''|.

    It bounds the derivatives of a dropped term over the reference term.
    For D = E₁ - E₂, |(e^D)'| <= e^D w₁w₂ and |(e^D)''| <= 2 e^D (w₁w₂)².
    """
    slope = exponent.derivative()
    return 1 + slope(UNIT).abs_upper() + slope.derivative()(UNIT).abs_upper()
