"""Interval Newton steps, with doubling precision, for a root that a Taylor model isolates.

A Taylor model is a polynomial with interval coefficients that holds a function on one cell of the line. A ball is an
interval that is proved to hold a number. Every accuracy here is in bits below the width of the cell.
"""

from dataclasses import dataclass

from flint import arb, ctx, fmpq

from exactbayes.analysis.roots.secants import binary_size
from exactbayes.analysis.roots.taylor_models import TaylorModel, TermSum
from exactbayes.symbolic.balls import binary_exponent, strict_sign
from exactbayes.symbolic.precision import working_precision

_GUARD_BITS = 24


@dataclass(frozen=True)
class Newton:
    """Newton's method for the one root in a model's cell, on which the modelled function f is monotonic.

    `total` is the sum of exponential terms whose root is sought. f has the same sign, and `model` is its Taylor model.
    """

    total: TermSum
    model: TaylorModel
    slope: arb  # holds f' anywhere in the cell
    bend: arb  # holds f'' anywhere in the cell

    def __call__(self, ball: arb) -> arb:
        """A ball as narrow as the working precision, from one that holds the root."""
        cell = self.model.cell
        scale = binary_size(cell.high - cell.low)
        wanted, guard = ctx.prec, cell.bits - 48
        low, high = _exactly(cell.low), _exactly(cell.high)
        for _ in range(cell.bits + 200):
            goal = _next_goal(ball, scale, wanted)
            if goal is None or guard > 8 * (wanted + cell.bits):
                break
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


def _next_goal(ball: arb, scale: int, wanted: int) -> int | None:
    """The accuracy for the next step, in a cell of width 2^scale. None if the ball has `wanted` bits of the root."""
    if ball.is_exact():
        return None
    root_size = min(scale, 0) - wanted if ball.contains(0) else binary_exponent(ball.abs_lower())
    goal = scale + wanted - root_size
    reached = scale - binary_exponent(ball.rad())
    if reached >= goal:
        return None
    while goal > 2 * max(reached, _GUARD_BITS):  # so that only the last step is at full precision
        goal = (goal + _GUARD_BITS) // 2
    return goal


def _exactly(fraction: fmpq) -> arb:
    """A binary fraction as a ball of radius zero, whatever the working precision."""
    return arb((fraction.p, 1 - fraction.q.bit_length()))
