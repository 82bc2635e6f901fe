"""The integral behind the incomplete beta and gamma functions, at a cost that does not grow with their parameters.

Each is a prefactor times the integral over (0, 1) of a positive f with f(0) = 1 that obeys Pearson's equation

    (q f)' = -(slope + curvature u) f,    q = (1 - u)(1 - pole u),    q f = 0 at u = 1.

Integrating u^k times this by parts links the moments m_k of f, and so their ratios r_k = m_k / m_(k-1):

    m_0 = 1 / (slope + curvature r_1),    r_k = k / (slope + k (1 + pole) + (curvature - k pole) r_(k+1)).

Every r_k lies in (0, 1), which bounds the continued fraction wherever it is cut off. Near the mean of a distribution
with large parameters the fraction is slow, so there a Taylor series first carries the integral further out.

`slope`, `curvature` and `pole` are the three coefficients of that equation. A ball is an interval that is proved to
hold a value.
"""

import math
from dataclasses import dataclass
from itertools import count, islice
from operator import mul
from typing import Any

from flint import arb, arb_mat, arb_poly, ctx, fmpq

from exactbayes.errors import LimitError
from exactbayes.special.series import ExactOrBall, binary_splitting
from exactbayes.symbolic.balls import binary_exponent
from exactbayes.symbolic.precision import working_precision

_SHORT_BITS = 400  # up to here, Python's own fractions beat balls
_SPLITTING_BITS = 4000  # from here on, products of exact matrices beat divisions
_MOST_STEPS = 3_000_000
_MOST_WORK = 4e12  # steps * bits^1.5, about a minute
_FLOAT_BITS = 300  # the slope is kept below 2 to this power, and the curvature below its square, so that floats serve
_LARGE_SLOPE = 2.0 ** (_FLOAT_BITS - 1)
_LARGE_CURVATURE = 2.0 ** (2 * _FLOAT_BITS - 1)


@dataclass(frozen=True)
class PearsonIntegral:
    """m_0 = ∫ f over (0, 1), given by the equation of f. It needs 0 <= pole <= 1, slope > -1, slope + curvature > 0."""

    slope: ExactOrBall
    curvature: ExactOrBall
    pole: ExactOrBall

    def times(self, prefactor: arb) -> arb:
        """prefactor * m_0. The integral is worked out no more precisely than the prefactor is known."""
        with working_precision(min(ctx.prec, max(prefactor.rel_accuracy_bits(), 32))):
            return prefactor * self._ball()

    def _ball(self) -> arb:
        """m_0: by the continued fraction, or by a Taylor series up to a cut and by the fraction beyond it."""
        slope, curvature, pole = self._floats()
        sigma = math.sqrt(max(curvature, 0))  # f is about exp(-slope u - (sigma u)²/2)
        far = 0.4 * math.sqrt(ctx.prec)  # so many sigmas from the mean, the fraction takes about `prec` steps
        if sigma < 16 * far or slope > 0.7 * far * sigma:
            return self._by_fraction(_estimated_steps(slope, curvature, pole))
        scale = 64 << int(sigma).bit_length()
        cut = fmpq(int((far - slope / sigma) / sigma * scale), scale << self._stretch_bits())
        with working_precision(ctx.prec * 9 // 8 + 16):  # the series cancels by a factor of exp(far^2 / 2)
            height, head = self._by_taylor_series(cut)
        rest = self._beyond(cut)
        return head + (1 - cut) * height * rest._by_fraction(_estimated_steps(*rest._floats()))

    def _stretch_bits(self) -> int:
        """The k such that stretching u by 2^k brings a huge slope and curvature within the range of floats."""
        slope_bits, curvature_bits = (binary_exponent(arb(number).mid()) for number in (self.slope, self.curvature))
        return max(slope_bits - _FLOAT_BITS, curvature_bits // 2 - _FLOAT_BITS, 0)

    def _floats(self) -> tuple[float, float, float]:
        """The slope, curvature and pole as floats, with u stretched as `_stretch_bits` says. For guesses only."""
        slope, curvature, pole = float(arb(self.slope)), float(arb(self.curvature)), float(arb(self.pole))
        if abs(slope) < _LARGE_SLOPE and abs(curvature) < _LARGE_CURVATURE:  # no stretch
            return slope, curvature, pole
        shrink = arb((1, -self._stretch_bits()))
        return float(self.slope * shrink), float(self.curvature * shrink * shrink), pole

    def _beyond(self, cut: fmpq) -> "PearsonIntegral":
        """The integral of f(cut + (1 - cut) u) / f(cut), which obeys an equation of the same kind."""
        shrink = (1 - cut) / (1 - self.pole * cut)
        slope = (self.slope + self.curvature * cut) * shrink / (1 - cut)
        return PearsonIntegral(slope, self.curvature * shrink, self.pole * shrink)

    def _by_fraction(self, steps: int) -> arb:
        """A ball for m_0, from `steps` steps of the continued fraction.

        For r in [0, 1] each denominator is positive, so each step is monotone in r. So cutting the fraction off with
        r = 0 and with r = 1 bounds its value on both sides.
        """
        if self.pole > 0 and self.curvature < steps * self.pole:
            last = (arb(self.curvature) / self.pole).unique_fmpz()
            if last is not None and last >= 0:
                steps = int(last) + 1  # the fraction ends there
        is_exact = arb not in map(type, (self.slope, self.curvature, self.pole))
        _check_effort(steps, is_exact)
        unit, slope, curvature, pole = _without_denominators(self.slope, self.curvature, self.pole)
        if is_exact and steps * unit.bit_length() < _SHORT_BITS:
            first_ratio = _ratio_by_integers(steps, unit, slope, curvature, pole)
        elif is_exact and ctx.prec > _SPLITTING_BITS:
            first_ratio = _ratio_by_matrices(steps, unit, slope, curvature, pole)
        else:
            first_ratio = _ratio_by_balls(steps, unit, slope, curvature, pole)
        integral: arb = unit / (slope + curvature * first_ratio)
        return integral

    def _by_taylor_series(self, cut: fmpq) -> tuple[arb, arb]:
        """f(cut) and the integral of f up to there, for cut <= 1/16.

        The terms of f(cut) obey m t_m = cut (m (1 + pole) - slope) t_(m-1) - cut^2 (curvature + m pole) t_(m-2).
        """
        parts = cut * self.slope, cut * cut * self.curvature, cut * (1 + self.pole), cut * cut * self.pole
        _check_effort(ctx.prec, arb not in map(type, parts))
        unit, slope, curvature, growth, pole = map(arb, _without_denominators(*parts))
        first, second, divisor = -slope, curvature, arb(0)  # divisor t_m = first t_(m-1) - second t_(m-2)
        earlier, term = arb(0), arb(1)
        terms, negligible = [term], arb(2) ** -(ctx.prec * 8 // 9)
        for _ in range(ctx.prec):
            for _ in range(8):  # terms between two looks at their size
                first, second, divisor = first + growth, second + pole, divisor + unit
                earlier, term = term, (first * term - second * earlier) / divisor
                terms.append(term)
            if not (term.abs_lower() < negligible and earlier.abs_lower() < negligible):
                continue
            # Once each term is at most half the larger of the two before it, all later ones sum to less than `rest`.
            contraction = (growth + pole) / unit + (abs(slope) + abs(curvature)) / divisor
            if contraction < 0.5:
                series = arb_poly(terms)
                rest = arb(0, (2 * (abs(term) + abs(earlier))).upper())
                return series(arb(1)) + rest, cut * (series.integral()(arb(1)) + rest)
        return arb.nan(), arb.nan()


def _without_denominators(*numbers: ExactOrBall) -> list[Any]:
    """1 and the numbers, times their common denominator: an int for each rational, and a ball for each ball.

    Short exact factors are cheap at any precision.
    """
    unit = math.lcm(*[int(number.q) for number in numbers if isinstance(number, fmpq)])
    return [unit, *[int((number * unit).p) if isinstance(number, fmpq) else number * unit for number in numbers]]


# The next three enclose r_1, given that r_(steps+1) is in [0, 1]. With the parameters multiplied by `unit`,
# r_k = k unit / (plain_k + weight_k r_(k+1)), where plain_k = slope + k (unit + pole), weight_k = curvature - k pole.


def _ratio_by_integers(steps: int, unit: int, slope: int, curvature: int, pole: int) -> arb:
    """r_1 by a recurrence in integers, r_k = k unit low_(k+1) / low_k, from r_(steps+1) = 0 and likewise from 1."""
    growth = unit + pole
    low_before, low = 0, (steps + 1) * unit
    high_before, high = 1, (steps + 1) * unit
    plains = count(slope + steps * growth, -growth)
    weights = count(curvature - steps * pole, pole)
    factors = map(mul, range((steps + 1) * unit, unit, -unit), weights)
    for factor, plain in zip(factors, plains, strict=False):
        low_before, low = low, factor * low_before + plain * low
        high_before, high = high, factor * high_before + plain * high
    return (arb(unit * low_before) / low).union(arb(unit * high_before) / high)


def _ratio_by_matrices(steps: int, unit: int, slope: int, curvature: int, pole: int) -> arb:
    """r_1 by binary splitting: each step is a Möbius map, and their composition is the product of their matrices."""
    growth = unit + pole

    def step(k: int) -> arb_mat:
        return arb_mat(2, 2, [0, k * unit, curvature - k * pole, slope + k * growth])

    top, top_at_0, bottom, bottom_at_0 = binary_splitting(step, mul, range(1, steps + 1)).entries()
    from_zero: arb = top_at_0 / bottom_at_0
    return from_zero.union((top + top_at_0) / (bottom + bottom_at_0))


def _ratio_by_balls(steps: int, unit: int, slope: int | arb, curvature: int | arb, pole: int | arb) -> arb:
    """r_1 by one division of balls for each step."""
    growth = unit + pole

    def descend(ratio: arb, start: int, stop: int) -> arb:
        """r_(stop+1) from r_(start+1). Long integers convert to balls slowly, so that is done only once."""
        numerators: Any = count(arb(start * unit), arb(-unit))
        plains: Any = count(arb(slope + start * growth), arb(-growth))
        weights: Any = count(arb(curvature - start * pole), arb(pole))
        for numerator, plain, weight in islice(zip(numerators, plains, weights, strict=True), start - stop):
            ratio = numerator / (ratio * weight + plain)
        return ratio

    joined = steps * 3 // 4  # by here the runs from 0 and from 1 are so close that one ball can hold both
    from_both_ends = descend(arb(0), steps, joined).union(descend(arb(1), steps, joined))
    return descend(from_both_ends, joined, 0)


def _estimated_steps(slope: float, curvature: float, pole: float) -> int:
    """A guess at how many steps the continued fraction needs for the working precision, from how each one contracts."""
    steps = 0
    wanted = 0.72 * ctx.prec + 4  # the logarithm of the contraction that is still needed
    while steps <= _MOST_STEPS:
        stride = steps // 2 + 20
        k = steps + stride / 2 + 0.5
        plain, weight = slope + k * (1 + pole), curvature - k * pole
        root = plain + math.sqrt(max(plain * plain + 4 * k * weight, 0))
        rate = 2 * math.log(root) - math.log(4 * k * max(abs(weight), pole * min(k, stride) / 4, 1e-300))
        if rate * stride >= wanted:
            return steps + int(wanted / rate) + 2
        steps += stride
        wanted -= rate * stride
    return steps


def _check_effort(steps: int, is_exact: bool) -> None:
    """Refuse too many steps; or too much work, where inexact parameters make each step a long multiplication."""
    if steps > _MOST_STEPS or (not is_exact and steps * ctx.prec**1.5 > _MOST_WORK):
        raise LimitError("a tail probability would take too long to this many digits; ask for fewer")
