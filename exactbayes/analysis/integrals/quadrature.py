"""Proved quadrature: Gauss-Legendre rules on the segments that matter, and bounds on all others.

`transforms` writes the integral as a sum of integrals in a new variable t. Their ranges are cut into segments here.

An infinite or singular limit becomes t = ∞, in an `EndIntegrand` on t > 0, and the rest becomes 0 < t < 1. A ball is an
interval that is proved to hold a number.
"""

from dataclasses import dataclass

from flint import acb, arb, ctx, fmpq
from sympy import Expr

from exactbayes import limits
from exactbayes.analysis.arithmetics import Samples
from exactbayes.analysis.asymptotics.growth import tail_integral
from exactbayes.analysis.integrals.adaptive import Subtotal, adaptive_sum
from exactbayes.analysis.integrals.transforms import EndIntegrand, Integrand, integrands, values_on_box
from exactbayes.analysis.programs import NoBound
from exactbayes.errors import CannotTell, LimitError
from exactbayes.special import gauss_legendre
from exactbayes.symbolic.precision import working_precision

_GUARD_BITS = 24
_FIRST_TAIL_START = 4
_LAST_TAIL_START = 1 << 100
_ELLIPSES = (3, 6, 16, 256, 1 << 20)  # sums of the semi-axes, in half-widths of the segment


def enclose_integral(body: Expr, variable: Expr, low: Expr, high: Expr) -> arb:
    """A ball for the integral, at the working precision relative to ∫ |body|. It is wide if the effort runs out."""
    bits = ctx.prec
    if bits > 4 * limits.INTEGRAL_DIGITS:  # a digit is 3.3 bits, and the rest is for the proof
        raise LimitError(f"a numerical integral is limited to {limits.INTEGRAL_DIGITS} digits; ask for fewer")
    with working_precision((bits + _GUARD_BITS + 63) // 64 * 64):
        parts: list[Subtotal] = []
        for integrand in integrands(body, variable, low, high):
            if isinstance(integrand, EndIntegrand):
                parts.append(_Segment(integrand, fmpq(0), fmpq(_FIRST_TAIL_START)))
                parts.append(_Tail(integrand, _FIRST_TAIL_START))
            else:
                parts.append(_Segment(integrand, fmpq(0), fmpq(1)))
        return adaptive_sum(parts, bits)


@dataclass(frozen=True)
class _Segment:
    """The integral over low < t < high, as a part for `adaptive_sum`."""

    integrand: Integrand
    low: fmpq
    high: fmpq

    def rough(self) -> arb:
        """A cheap ball for the integral: the length times a bound on the integrand."""
        half = arb((self.high - self.low) / 2)
        return 2 * half * values_on_box(self.integrand, self.low + half, half * arb(0, 1)).real

    def fine(self, known_size: arb, bits: int) -> arb | None:
        """The integral, to about 2^-bits times its own size or `known_size`; None if the segment is better split.

        `known_size` is the total size of the parts of the whole integral that are already worked out.
        """
        half = arb((self.high - self.low) / 2)
        middle = self.low + half
        choice = self._choose_rule(middle, half, known_size, bits)
        if choice is None:
            return None
        point_count, error = choice
        points, weights = zip(*gauss_legendre.rule(point_count), strict=True)
        samples = self.integrand.at(Samples([middle + half * point for point in points]))
        return half * sum(map(arb.__mul__, samples.balls, weights)) + arb(0, error.upper())

    def _choose_rule(self, middle: arb, half: arb, known_size: arb, bits: int) -> tuple[int, arb] | None:
        """The number of points of a moderate rule that gives `bits` bits, and a bound on its error.

        The segment is middle ± half. Its Bernstein ellipse ρ has foci at its ends, and semi-axes that add up to ρ half.
        Where |f| <= M in that ellipse, n points err by at most 64 M / (15 (ρ - 1) ρ^(2n - 1)) half-widths.
        Ever larger ellipses are tried for as long as they need fewer points.
        """
        point_count = bits // 2 + 16
        choice = size = None
        for rho in map(arb, _ELLIPSES):
            box = acb(arb(0, (rho + 1 / rho) / 2), arb(0, (rho - 1 / rho) / 2)) * half
            values = values_on_box(self.integrand, middle, box)
            if not values.is_finite():
                break
            if size is None:
                size = known_size.max(self.integrand.at(Samples([middle])).centre.abs_lower() * half)
            bound = 64 * values.abs_upper() * half * rho / (15 * (rho - 1))
            needed = ((bound / size).log() + bits * arb.const_log2()) / (2 * rho.log())
            if not needed < point_count:
                break
            point_count = gauss_legendre.rule_size(int(max(float(needed), 1)) + 1)
            choice = point_count, bound / rho ** (2 * point_count)
        return choice

    def is_below_resolution(self) -> bool:
        """Whether the working precision cannot tell the ends of the segment apart."""
        return (self.high - self.low) * (1 << ctx.prec) < self.high

    def halves(self) -> tuple["_Segment", "_Segment"]:
        """The segment, split at its middle."""
        middle = (self.low + self.high) / 2
        return _Segment(self.integrand, self.low, middle), _Segment(self.integrand, middle, self.high)


@dataclass(frozen=True)
class _Tail:
    """The integral over t > start, as a part for `adaptive_sum`. It is only ever bounded."""

    integrand: EndIntegrand
    start: int

    def rough(self) -> arb:
        """A bound on the integral, from the decay of the integrand; nan if there is none."""
        try:
            return tail_integral(self.integrand.growth(self.start))
        except NoBound:
            return arb.nan()

    def fine(self, known_size: arb, bits: int) -> None:
        """None, which asks `adaptive_sum` to split the tail further."""
        return

    def is_below_resolution(self) -> bool:
        """Never, as the range is infinite."""
        return False

    def halves(self) -> tuple[_Segment, "_Tail"]:
        """The segment up to twice the start, and the rest."""
        if self.start >= _LAST_TAIL_START:
            raise CannotTell("cannot bound an integral near one of its limits; it may diverge there")
        middle = 2 * self.start
        return _Segment(self.integrand, fmpq(self.start), fmpq(middle)), _Tail(self.integrand, middle)
