"""Arithmetics for a function on a segment: its values at many points, and its bounds on a real or complex box."""

from typing import Any

from flint import acb, arb, arb_series
from sympy import Expr

from exactbayes.analysis.programs import NoBound, power_near_zero
from exactbayes.symbolic import functions as nodes
from exactbayes.symbolic.balls import strict_sign
from exactbayes.symbolic.enclosure import enclose, integer_power

_PLAIN_EXPONENT = 4  # higher powers are taken through the logarithm
_LARGE, _STEEP = 1 << 24, 16
_MONOTONE = (nodes.Phi, nodes.Erf, nodes.Erfc, nodes.Atan, nodes.Floor, nodes.Ceiling)


class LogRising(nodes.Function):
    """log Γ(z + c) - log Γ(z), for a number c > 0. As one step, its bounds keep the cancellation."""

    has_fixed_rest = True

    def apply(self, *balls: Any) -> Any:
        return (balls[0] + enclose(self.args[1])).lgamma() - balls[0].lgamma()


class Samples:
    """The values of a function at several real points."""

    __slots__ = ("balls",)

    def __init__(self, balls: list[arb]) -> None:
        self.balls = balls

    @property
    def centre(self) -> arb:
        return self.balls[len(self.balls) // 2]

    def constant(self, ball: arb) -> "Samples":
        return Samples([ball] * len(self.balls))

    def sign(self) -> int:
        found = strict_sign(self.centre) or 0
        return found if all(strict_sign(ball) == found for ball in self.balls) else 0

    def __add__(self, other: "Samples") -> "Samples":
        return Samples(list(map(arb.__add__, self.balls, other.balls)))

    def __mul__(self, other: "Samples") -> "Samples":
        return Samples(list(map(arb.__mul__, self.balls, other.balls)))

    def times(self, factor: Any) -> "Samples":
        return Samples([ball * factor for ball in self.balls])

    def power(self, exponent: Expr) -> "Samples":
        if exponent.is_Integer:
            return Samples([integer_power(ball, exponent.p) for ball in self.balls])
        exponent_ball = enclose(exponent)
        return Samples([ball**exponent_ball for ball in self.balls])

    def exp(self) -> "Samples":
        return Samples(list(map(arb.exp, self.balls)))

    def log(self) -> "Samples":
        return Samples(list(map(arb.log, self.balls)))

    def absolute(self) -> "Samples":
        return Samples(list(map(abs, self.balls)))

    def through(self, node: nodes.Function) -> "Samples":
        return Samples(list(map(node.apply, self.balls)))


class Expansion:
    """The Taylor series of a function about a real point, near which it is known to be analytic."""

    __slots__ = ("series",)

    def __init__(self, series: arb_series) -> None:
        self.series = series

    @property
    def centre(self) -> arb:
        return self.series[0]

    def constant(self, ball: arb) -> "Expansion":
        return Expansion(arb_series([ball], prec=self.series.prec))

    def sign(self) -> int:
        return strict_sign(self.centre) or 0

    def __add__(self, other: "Expansion") -> "Expansion":
        return Expansion(self.series + other.series)

    def __mul__(self, other: "Expansion") -> "Expansion":
        return self.times(other.series)

    def times(self, factor: Any) -> "Expansion":
        return Expansion(self.series * factor)

    def power(self, exponent: Expr) -> "Expansion":
        if not exponent.is_Integer or not self.sign():
            raise NoBound
        return Expansion(integer_power(self.series, exponent.p))

    def exp(self) -> "Expansion":
        return Expansion(self.series.exp())

    def log(self) -> "Expansion":
        return Expansion(self.series.log())

    def through(self, node: nodes.Function) -> "Expansion":
        return Expansion(node.apply(self.series))


class Slope:
    """A function on the box middle + offsets: f(middle + d) lies in centre + slope * d, and in `span`.

    The first form lets large terms cancel. Where the offsets are complex, the function is also proved analytic.
    """

    __slots__ = ("centre", "offsets", "slope", "span")

    def __init__(self, centre: arb, slope: Any, span: Any, offsets: Any) -> None:
        self.centre, self.slope, self.span, self.offsets = centre, slope, span, offsets

    def constant(self, ball: Any) -> "Slope":
        return Slope(ball, 0, ball, self.offsets)

    def values(self) -> Any:
        """The tighter of the two enclosures. It holds the centre's value too."""
        centred = self.centre + self.slope * self.offsets
        if not self.span.is_finite() or centred.rad() < self.span.rad():
            self.span = centred
        if not self.span.is_finite():
            raise NoBound
        return self.span

    def sign(self) -> int:
        """The sign of the real part."""
        return strict_sign(self.values().real) or 0

    def __add__(self, other: "Slope") -> "Slope":
        return Slope(self.centre + other.centre, self.slope + other.slope, self.span + other.span, self.offsets)

    def __mul__(self, other: "Slope") -> "Slope":
        slope = self.slope * other.span + self.centre * other.slope
        return Slope(self.centre * other.centre, slope, self.span * other.span, self.offsets)

    def times(self, factor: Any) -> "Slope":
        return Slope(self.centre * factor, self.slope * factor, self.span * factor, self.offsets)

    # By the mean value theorem on a convex box, g(u) - g(centre) lies in g'(box) * (u - centre).

    def power(self, exponent: Expr) -> "Slope":
        span = self.values()
        if not exponent.is_Integer:
            return self.constant(power_near_zero(self._real(), exponent))
        if exponent.p < 0 and span.contains(0):
            raise NoBound
        derivative = exponent.p * integer_power(span, exponent.p - 1)
        centre, span = integer_power(self.centre, exponent.p), integer_power(span, exponent.p)
        return Slope(centre, derivative * self.slope, span, self.offsets)

    def exp(self) -> "Slope":
        exponent = self.values()
        middle = exponent.mid()  # Arb keeps only 30 bits of the middle of a wide ball
        span = middle.exp() * (exponent - middle).exp() if abs(middle) > _LARGE else exponent.exp()
        return Slope(self.centre.exp(), span * self.slope, span, self.offsets)

    def log(self) -> "Slope":
        if self.sign() <= 0:
            raise NoBound
        return Slope(self.centre.log(), self.slope / self.span, self.span.log(), self.offsets)

    def absolute(self) -> "Slope":
        return self.constant(self._real().abs_upper().union(0))

    def through(self, node: nodes.Function) -> "Slope":
        span = self.values()
        if isinstance(self.offsets, arb) and isinstance(node, _MONOTONE):
            return self.constant(node.apply(span.lower()).union(node.apply(span.upper())))
        if isinstance(node, nodes.LogGamma | LogRising) and span.real > 1:
            # By Binet's integral, log z - digamma(z) is at most 1/x in size, and its derivative 1/x², where x = Re z.
            main, most = span.log(), 1 / span.real.lower()
            if isinstance(node, LogRising):
                main, most = (1 + enclose(node.args[1]) / span).log(), enclose(node.args[1]) * most * most
            rest = arb(0, most.upper())
            slope = (main + (rest if isinstance(span, arb) else acb(rest, rest))) * self.slope
            centre = node.apply(self.centre)
            return Slope(centre, slope, centre + slope * self.offsets, self.offsets)
        if isinstance(node, LogRising):
            raise NoBound
        entire = isinstance(node, nodes.Phi | nodes.Erf | nodes.Erfc)
        off_cuts = isinstance(node, nodes.Atan) and (abs(span.imag) < 1 or self.sign())
        off_poles = isinstance(node, nodes.Gamma | nodes.LogGamma | nodes.Digamma) and self.sign() > 0
        return self.constant(node.apply(span if entire or off_cuts or off_poles else self._real()))

    def _real(self) -> arb:
        """The values, for a step that is not analytic."""
        if isinstance(self.offsets, acb):
            raise NoBound
        return self.values()


class Scaled:
    """factor * exp(exponent), where both are in one of the arithmetics above; an exponent of None is 0.

    Nothing underflows in this form. And as the exponent is real on the real line, a logarithm or a root that is taken
    from the factor alone continues the real function, however often exp(exponent) winds round zero.
    """

    __slots__ = ("exponent", "factor")

    def __init__(self, factor: Any, exponent: Any = None) -> None:
        self.factor, self.exponent = factor, exponent

    def plain(self) -> Any:
        return self.factor if self.exponent is None else self.factor * self.exponent.exp()

    def constant(self, ball: arb) -> "Scaled":
        return Scaled(self.factor.constant(ball))

    def sign(self) -> int:
        return int(self.factor.sign())

    def __add__(self, other: "Scaled") -> "Scaled":
        if self.exponent is None and other.exponent is None:
            return Scaled(self.factor + other.factor)
        large, small = (self, other) if self._size() > other._size() else (other, self)  # either order is valid
        inverse = None if large.exponent is None else large.exponent.times(-1)
        excess = _total(small.exponent, inverse)
        if isinstance(excess, Slope) and isinstance(excess.offsets, arb) and excess.values().upper() > _STEEP:
            # A ball of e^excess would hide the sign of the sum. Over the greater exponential, one is 1 and one less.
            first, second = large.factor.values(), small.factor.values()
            factor = excess.constant((first + second.union(0)).union(second + first.union(0)))
            return Scaled(factor, _total(large.exponent, excess.constant(excess.values().max(arb(0)))))
        return Scaled(large.factor + Scaled(small.factor, excess).plain(), large.exponent)

    def _size(self) -> arb:
        size = self.factor.centre.abs_upper()
        if size.is_zero():
            return arb.neg_inf()
        return (size.log() + (0 if self.exponent is None else self.exponent.centre.real)).mid()

    def __mul__(self, other: "Scaled") -> "Scaled":
        return Scaled(self.factor * other.factor, _total(self.exponent, other.exponent))

    def power(self, exponent: Expr) -> "Scaled":
        if not (exponent.is_Integer and abs(exponent.p) <= _PLAIN_EXPONENT):
            found = self.sign()
            if found > 0 or (found and exponent.is_Integer):
                unit = self.factor.constant(arb(1 if found > 0 or exponent.p % 2 == 0 else -1))
                return Scaled(unit, self.absolute().log().factor.times(enclose(exponent)))
        scale = None if self.exponent is None else self.exponent.times(enclose(exponent))
        return Scaled(self.factor.power(exponent), scale)

    def exp(self) -> "Scaled":
        return Scaled(self.factor.constant(arb(1)), self.plain())

    def log(self) -> "Scaled":
        return Scaled(_total(self.factor.log(), self.exponent))

    def absolute(self) -> "Scaled":
        found = self.sign()
        return Scaled(self.factor.times(found) if found else self.factor.absolute(), self.exponent)

    def through(self, node: nodes.Function) -> "Scaled":
        return Scaled(self.plain().through(node))


def _total(first: Any, second: Any) -> Any:
    return second if first is None else first if second is None else first + second
