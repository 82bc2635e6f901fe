"""Interval Newton steps, with doubling precision, for a root that a Taylor model isolates."""

from dataclasses import dataclass

from flint import arb, ctx

from exactbayes.analysis.roots.secants import binary_size
from exactbayes.analysis.roots.taylor_models import Model, TermSum
from exactbayes.symbolic.balls import binary_exponent, strict_sign
from exactbayes.symbolic.precision import working_precision

_GUARD_BITS = 24


@dataclass(frozen=True)
class Newton:
    """The way to the one root in a model's cell, on which the modelled function is monotonic."""

    total: TermSum
    model: Model
    slope: arb  # holds the first derivative anywhere in the cell
    bend: arb  # and the second

    def __call__(self, ball: arb) -> arb:
        """A ball as narrow as the working precision, from one that holds the root."""
        cell = self.model.cell
        scale = binary_size(cell.high - cell.low)
        wanted, guard = ctx.prec, cell.bits - 48
        low, high = (arb((end.p, 1 - end.q.bit_length())) for end in (cell.low, cell.high))  # exactly
        for _ in range(cell.bits + 200):
            # All accuracies are in bits below the width of the cell.
            goal = scale + wanted - (min(scale, 0) - wanted if ball.contains(0) else binary_exponent(ball.abs_lower()))
            reached = scale - binary_exponent(ball.rad()) if not ball.is_exact() else goal
            if reached >= goal or guard > 8 * (wanted + cell.bits):
                break
            while goal > 2 * max(reached, _GUARD_BITS):  # so that only the last step is at full precision
                goal = (goal + _GUARD_BITS) // 2
            with working_precision(goal + guard, 2):
                point = min(max(ball.mid(), low), high)
                value, slope = self.total.tangent(self.model, point, (goal + guard) * 2 // 3 - 16)
                if not (value.is_finite() and slope.is_finite()):
                    guard *= 2
                    continue
                # f(root) - f(point) = (f'(point) + f''(ξ) δ / 2) δ, where δ = root - point
                slope = (slope + self.bend * (ball - point) / 2).intersection(self.slope)
                step = value / slope
                if not strict_sign(slope) or value.rad() > abs(slope.mid()) * arb(2) ** (scale - goal - 2):
                    guard += guard // 2
                if step.is_finite():
                    ball = (point - step).intersection(ball)
        return ball
