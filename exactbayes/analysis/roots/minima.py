"""The least value of a convex function of one variable, and the place where its slope is zero."""

from flint import arb, ctx
from sympy import Dummy, Expr, S

from exactbayes.analysis.derivatives import derivative
from exactbayes.analysis.roots.isolated import Root
from exactbayes.symbolic.build import divide, log
from exactbayes.symbolic.enclosure import ball_at, enclose
from exactbayes.symbolic.functions import Exp
from exactbayes.symbolic.nodes import BallOf, Binder
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.simplify.tidy import tidy

_LEAST_BITS = 72
_GUARD_BITS = 24
_SECANT_STEPS = 24


class CostlyRoot(Root):
    """A positive root of a smooth rising body that holds integrals, found with as few values of it as may be."""

    spare_bits = 128

    def enclose(self, ball_of: BallOf) -> arb:
        """Secants only guess the root. The signs on both sides of the guess prove it."""
        wanted = max(ctx.prec, _LEAST_BITS)
        with working_precision(wanted + _GUARD_BITS):
            low, high = map(ball_of, self.args[2:])
            known = self.best_ball[1] if self.best_ball else None
            if known is not None and known.rel_accuracy_bits() >= wanted - 2:
                return known
            guess = self._guess(*((low, high) if known is None else (known.lower(), known.upper())), wanted)
            left, right = ((guess * (1 + side * arb(2) ** -wanted)).mid() for side in (-1, 1))
            if low < left and right < high and self._at(left) < 0 < self._at(right):
                return left.union(right)
        return super().enclose(ball_of)

    def _at(self, point: arb) -> arb:
        value: arb = enclose(self.body, {self.variable: point})
        return value

    def _guess(self, low: arb, high: arb, wanted: int) -> arb:
        """The error of a secant's zero is about the product of its distances from the two points."""
        points = [(end.mid(), self._at(end.mid())) for end in (low, high)]
        for _ in range(_SECANT_STEPS):
            (before, rise_before), (last, rise) = points[-2:]
            guess = (last - rise.mid() * (last - before) / (rise - rise_before).mid()).mid()
            if not low <= guess <= high:
                guess = ((low + high) / 2).mid()
            elif abs((guess - last) * (guess - before)) < guess * guess * arb(2) ** (-wanted - 8):
                break
            points.append((guess, self._at(guess)))
            low, high = (guess, high) if points[-1][1] < 0 else (low, guess) if points[-1][1] > 0 else (low, high)
        return guess


class Least(Binder):
    """Least(body, variable, slope, place): the value of a convex body at the place where its slope is zero."""

    has_closed_form = False

    @property
    def free_symbols(self) -> set[Expr]:
        return set()

    def enclose(self, ball_of: BallOf) -> arb:
        """The tangent at any point lies below the body. Its fall is of second order, so half the digits will do."""
        slope, place = self.args[2:]
        half = ctx.prec // 2 + 4
        near = ball_at(place, half)
        point = near.mid()
        value = enclose(self.body, {self.variable: point})
        with working_precision(half):
            fall = (enclose(slope, {self.variable: point}) * (near - point)).abs_upper()
        return value.union(value - fall)


def closed_zero(function: Expr, variable: Expr) -> Expr | None:
    """The zero, which the caller knows to exist and to be the only one, if the equation is linear.

    It may be linear in the variable, in an exponential of it, or in the ratio of two such exponentials.
    """
    exponentials = sorted((node for node in function.atoms(Exp) if node.has(variable)), key=Expr.sort_key)
    if not exponentials:
        return _linear_zero(function, variable)
    if len(exponentials) > 2:
        return None
    unknown, scale = Dummy(), Dummy()
    top = function.xreplace(dict(zip(exponentials, (unknown * scale, scale), strict=False)))
    if len(exponentials) == 2 and (top := tidy(top.as_numer_denom()[0] / scale)).has(scale):
        return None
    ratio = None if top.has(variable) else _linear_zero(top.xreplace({scale: S.One}), unknown)
    exponent = exponentials[0].args[0] - sum(node.args[0] for node in exponentials[1:])
    return None if ratio is None else _linear_zero(exponent - log(tidy(ratio)), variable)


def _linear_zero(function: Expr, variable: Expr) -> Expr | None:
    top = function.as_numer_denom()[0]
    rate = derivative(top, variable) if top.is_polynomial(variable) else None
    if rate is None or (rate := tidy(rate)).has(variable) or rate is S.Zero:
        return None
    return divide(tidy(-top.xreplace({variable: S.Zero})), rate)
