"""The integral behind the incomplete beta and gamma functions, at a cost that does not grow with their parameters.

Each is a prefactor times the integral over (0, 1) of a positive f with f(0) = 1 that obeys Pearson's equation

    (q f)' = -(slope + curvature u) f,    q = (1 - u)(1 - pole u),    q f = 0 at u = 1.

Integrating u^k times this by parts links the moments m_k of f, and so their ratios r_k = m_k / m_(k-1):

    m_0 = 1 / (slope + curvature r_1),    r_k = k / (slope + k (1 + pole) + (curvature - k pole) r_(k+1)).

Every r_k lies in (0, 1), which bounds the continued fraction wherever it is cut off.
"""

import math
from dataclasses import dataclass
from itertools import count, islice
from operator import mul
from typing import Any

from flint import arb, arb_mat, arb_poly, ctx, fmpq

from exactbayes.errors import LimitError
from exactbayes.special.series import Number, balanced
from exactbayes.symbolic.balls import binary_exponent
from exactbayes.symbolic.precision import working_precision

_SHORT_BITS = 400  # up to here, Python's own fractions beat balls
_SPLITTING_BITS = 4000  # from here on, products of exact matrices beat divisions
_MOST_STEPS = 3_000_000
_MOST_WORK = 4e12  # steps * bits^1.5, about a minute


@dataclass(frozen=True)
class Pearson:
    """The equation of f. It needs 0 <= pole <= 1, slope > -1 and slope + curvature > 0."""

    slope: Number
    curvature: Number
    pole: Number

    def integral_times(self, front: arb) -> arb:
        """The integral is worked out no more precisely than the prefactor is known."""
        with working_precision(min(ctx.prec, max(front.rel_accuracy_bits(), 32))):
            return front * self._integral()

    def _integral(self) -> arb:
        slope, curvature, pole = self._floats()
        sigma = math.sqrt(max(curvature, 0))
        far = 0.4 * math.sqrt(ctx.prec)  # so many sigmas from the mean, the fraction takes about `prec` steps
        if sigma < 16 * far or slope > 0.7 * far * sigma:
            return self._fraction(_steps(slope, curvature, pole))
        scale = 64 << int(sigma).bit_length()
        cut = fmpq(int((far - slope / sigma) / sigma * scale), scale << self._shift())
        with working_precision(ctx.prec * 9 // 8 + 16):  # the series cancels by a factor of exp(far^2 / 2)
            height, head = self._taylor(cut)
        rest = self._beyond(cut)
        return head + (1 - cut) * height * rest._fraction(_steps(*rest._floats()))

    def _shift(self) -> int:
        """Stretching u by 2 to this power brings a huge slope and curvature within the range of floats."""
        slope, curvature = (binary_exponent(arb(number).mid()) for number in (self.slope, self.curvature))
        return max(slope - 300, curvature // 2 - 300, 0)

    def _floats(self) -> tuple[float, float, float]:
        """After that stretch, and for guesses only."""
        slope, curvature, pole = float(arb(self.slope)), float(arb(self.curvature)), float(arb(self.pole))
        if abs(slope) < 2.0**299 and abs(curvature) < 2.0**599:  # no stretch
            return slope, curvature, pole
        shrink = arb((1, -self._shift()))
        return float(self.slope * shrink), float(self.curvature * shrink * shrink), pole

    def _beyond(self, cut: fmpq) -> "Pearson":
        """The equation of f(cut + (1 - cut) u) / f(cut)."""
        shrink = (1 - cut) / (1 - self.pole * cut)
        return Pearson(
            (self.slope + self.curvature * cut) * shrink / (1 - cut), self.curvature * shrink, self.pole * shrink
        )

    def _fraction(self, steps: int) -> arb:
        """For r in [0, 1] each denominator is positive, so each step is monotone and the two ends bound the rest."""
        is_exact = arb not in map(type, (self.slope, self.curvature, self.pole))
        may_end = self.pole > 0 and self.curvature < steps * self.pole
        last = (arb(self.curvature) / self.pole).unique_fmpz() if may_end else None
        if last is not None and last >= 0:
            steps = int(last) + 1  # the fraction ends there
        _check_effort(steps, is_exact)
        unit, slope, curvature, pole = _whole(self.slope, self.curvature, self.pole)
        growth = unit + pole
        if is_exact and steps * unit.bit_length() < _SHORT_BITS:
            # r_k = k unit low_(k+1) / low_k from the end 0, and likewise from the end 1.
            low_before, low, high_before, high = 0, (steps + 1) * unit, 1, (steps + 1) * unit
            plains, weights = count(slope + steps * growth, -growth), count(curvature - steps * pole, pole)
            for factor, plain in zip(map(mul, range((steps + 1) * unit, unit, -unit), weights), plains, strict=False):
                low_before, low = low, factor * low_before + plain * low
                high_before, high = high, factor * high_before + plain * high
            ratio = (arb(unit * low_before) / low).union(arb(unit * high_before) / high)
        elif is_exact and ctx.prec > _SPLITTING_BITS:

            def step(k: int) -> arb_mat:
                return arb_mat(2, 2, [0, k * unit, curvature - k * pole, slope + k * growth])

            top, top_at_0, bottom, bottom_at_0 = balanced(step, arb_mat.__mul__, range(1, steps + 1)).entries()
            ratio = (top_at_0 / bottom_at_0).union((top + top_at_0) / (bottom + bottom_at_0))
        else:

            def descend(ratio: arb, start: int, stop: int) -> arb:
                numerators = count(arb(start * unit), arb(-unit))  # long integers convert slowly, so only once
                plains = count(arb(slope + start * growth), arb(-growth))
                weights = count(arb(curvature - start * pole), arb(pole))
                for above, plain, weight in islice(zip(numerators, plains, weights, strict=True), start - stop):
                    ratio = above / (ratio * weight + plain)
                return ratio

            joined = steps * 3 // 4  # by here the ends are so close that one ball follows both without loss
            ratio = descend(descend(arb(0), steps, joined).union(descend(arb(1), steps, joined)), joined, 0)
        return unit / (slope + curvature * ratio)

    def _taylor(self, cut: fmpq) -> tuple[arb, arb]:
        """f(cut) and the integral of f up to there, for cut <= 1/16.

        The terms of f(cut) obey m t_m = cut (m (1 + pole) - slope) t_(m-1) - cut^2 (curvature + m pole) t_(m-2).
        """
        parts = cut * self.slope, cut * cut * self.curvature, cut * (1 + self.pole), cut * cut * self.pole
        _check_effort(ctx.prec, arb not in map(type, parts))
        unit, slope, curvature, growth, pole = map(arb, _whole(*parts))
        first, second, divisor = -slope, curvature, arb(0)
        earlier, term = arb(0), arb(1)
        terms, negligible = [term], arb(2) ** -(ctx.prec * 8 // 9)
        for _ in range(ctx.prec):
            for _ in range(8):
                first, second, divisor = first + growth, second + pole, divisor + unit
                earlier, term = term, (first * term - second * earlier) / divisor
                terms.append(term)
            if not term.abs_lower() < negligible:
                continue
            # Once each term is at most half the larger of the two before it, all later ones sum to less than `rest`.
            if (growth + pole) / unit + (
                abs(slope) + abs(curvature)
            ) / divisor < 0.5 and earlier.abs_lower() < negligible:
                series, rest = arb_poly(terms), arb(0, (2 * (abs(term) + abs(earlier))).upper())
                return series(arb(1)) + rest, cut * (series.integral()(arb(1)) + rest)
        return arb.nan(), arb.nan()


def _whole(*numbers: Number) -> list[Any]:
    """1 and the numbers, times their common denominator: short exact factors are cheap at any precision."""
    unit = math.lcm(*[int(number.q) for number in numbers if isinstance(number, fmpq)])
    return [unit, *[int((number * unit).p) if isinstance(number, fmpq) else number * unit for number in numbers]]


def _steps(slope: float, curvature: float, pole: float) -> int:
    """A guess at the steps needed, from the rate at which each one contracts."""
    steps, wanted = 0, 0.72 * ctx.prec + 4
    while steps <= _MOST_STEPS:
        stride = steps // 2 + 20
        k = steps + stride / 2 + 0.5
        plain, weight = slope + k * (1 + pole), curvature - k * pole
        root = plain + math.sqrt(max(plain * plain + 4 * k * weight, 0))
        rate = 2 * math.log(root) - math.log(4 * k * max(abs(weight), pole * min(k, stride) / 4, 1e-300))
        if rate * stride >= wanted:
            return steps + int(wanted / rate) + 2
        steps, wanted = steps + stride, wanted - rate * stride
    return steps


def _check_effort(steps: int, is_exact: bool) -> None:
    if steps > _MOST_STEPS or (not is_exact and steps * ctx.prec**1.5 > _MOST_WORK):
        raise LimitError("a tail probability would take too long to this many digits; ask for fewer")
