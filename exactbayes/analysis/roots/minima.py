"""The least value of a convex function of one variable, and the point where its slope is zero.

They serve for the Chernoff bound. Both are numbers without a closed form, whose `enclose` gives a ball (an interval
proved to hold them) to any precision. The *body* is the formula of the function.
"""

from flint import arb, ctx
from sympy import Expr

from exactbayes.analysis.roots.isolated import Root
from exactbayes.symbolic.enclosure import ball_at, enclose
from exactbayes.symbolic.nodes import BallOf, Binder
from exactbayes.symbolic.precision import working_precision

_LEAST_BITS = 72
_GUARD_BITS = 24
_SECANT_STEPS = 24


class CostlyRoot(Root):
    """`CostlyRoot(body, variable, low, high)`: the positive root, between low and high, of a smooth rising body.

    The body holds integrals, which are slow to evaluate, so the root is found with as few of its values as possible.
    """

    spare_bits = 128

    def enclose(self, ball_of: BallOf) -> arb:
        """A ball around the root. Secants only guess it; the signs on both sides of the guess prove it."""
        wanted = max(ctx.prec, _LEAST_BITS)
        with working_precision(wanted + _GUARD_BITS):
            low, high = map(ball_of, self.args[2:])
            if self.best_ball is None:
                guess = self._guess(low, high, wanted)
            else:
                known = self.best_ball[1]
                if known.rel_accuracy_bits() >= wanted - 2:
                    return known
                guess = self._guess(known.lower(), known.upper(), wanted)
            left, right = ((guess * (1 + side * arb(2) ** -wanted)).mid() for side in (-1, 1))
            if low < left and right < high and self.body_at(left) < 0 < self.body_at(right):
                return left.union(right)
        return super().enclose(ball_of)

    def _guess(self, low: arb, high: arb, wanted: int) -> arb:
        """A point that is probably within 2^-wanted of the root, relatively, by the secant method.

        The error of a secant's zero is about the product of its distances from the two points.
        """
        points = [(end.mid(), self.body_at(end.mid())) for end in (low, high)]
        for _ in range(_SECANT_STEPS):
            (before, value_before), (last, value) = points[-2:]
            guess = (last - value.mid() * (last - before) / (value - value_before).mid()).mid()
            if not low <= guess <= high:
                guess = ((low + high) / 2).mid()
            elif abs((guess - last) * (guess - before)) < guess * guess * arb(2) ** (-wanted - 8):
                break
            at_guess = self.body_at(guess)
            points.append((guess, at_guess))
            if at_guess < 0:
                low = guess
            elif at_guess > 0:
                high = guess
        return guess


class Least(Binder):
    """`Least(body, variable, slope, minimizer)`: the minimum of a convex body f.

    `slope` is the formula of f', and `minimizer` is the point at which f' is zero.
    """

    has_closed_form = False

    @property
    def free_symbols(self) -> set[Expr]:
        """No symbols: the variable is bound in the slope too."""
        return set()

    def enclose(self, ball_of: BallOf) -> arb:
        """A ball from f(p) - |f'(p) (x - p)| <= f(x) <= f(p), for the minimizer x and any point p.

        The tangent at p lies below the body. For p near x, |f'(p) (x - p)| is of second order in x - p, so half the
        digits of x will do.
        """
        slope, minimizer = self.args[2:]
        half = ctx.prec // 2 + 4
        near = ball_at(minimizer, half)
        point = near.mid()
        value: arb = enclose(self.body, {self.variable: point})
        with working_precision(half):
            fall = (enclose(slope, {self.variable: point}) * (near - point)).abs_upper()
        return value.union(value - fall)
