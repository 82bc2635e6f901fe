"""Three kinds of interval arithmetic, in each of which a compiled formula (a `Program`) can be evaluated.

A ball is an interval that is proved to hold a number. A box is a real interval or a complex rectangle. An object here
describes a function f near part of the real line: `Samples` are its values at many points, `TaylorSeries` its series
about one, and `Slope` its bounds on a box. `Scaled` wraps any of them so that nothing underflows. All have the methods
of `programs.Arithmetic`:

- `+`, `*`, `power`, `exp`, `log` and `absolute` give the description of f + g, f g, f^c, e^f, log f and |f|;
- `through(node)` gives that of g(f), where `node` is an expression g(...), such as Φ(...);
- `constant` gives that of a constant function on the same set;
- `sign` is 1 or -1 if f is proved to keep that sign, and otherwise 0.

They raise NoBound where they cannot bound the result. In the first three classes, `centre` is f at the middle, and
`times` multiplies f by a number.
"""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from flint import acb, arb, arb_series
from sympy import Expr

from exactbayes.analysis.programs import AnyBall, NoBound, power_near_zero
from exactbayes.symbolic.balls import strict_sign
from exactbayes.symbolic.enclosure import enclose, integer_power
from exactbayes.symbolic.functions.base import Function
from exactbayes.symbolic.functions.gamma import LogGamma

_PLAIN_EXPONENT = 4  # higher powers are taken through the logarithm
_LARGE_EXPONENT = 1 << 24  # past it, the middle of a ball is exponentiated apart from its radius
_STEEP_EXPONENT = 16  # past it, a ball of e^x is too wide to add to another term

_whole_power: Callable[[Any, int], Any] = integer_power  # for a box or a series, whose type it keeps


class LogRising(Function):
    """`LogRising(z, c)` = log Γ(z + c) - log Γ(z), the logarithm of the rising factorial, for a number c > 0.

    It is one function, so that its bounds are those of the small difference and not of the two large terms.
    """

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
        central_sign = strict_sign(self.centre) or 0
        return central_sign if all(strict_sign(ball) == central_sign for ball in self.balls) else 0

    def __add__(self, other: "Samples") -> "Samples":
        return Samples(list(map(arb.__add__, self.balls, other.balls)))

    def __mul__(self, other: "Samples") -> "Samples":
        return Samples(list(map(arb.__mul__, self.balls, other.balls)))

    def times(self, factor: arb | int) -> "Samples":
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
        return Samples([abs(ball) for ball in self.balls])

    def through(self, node: Function) -> "Samples":
        return Samples(list(map(node.apply, self.balls)))


class TaylorSeries:
    """The Taylor series of a function about a real point, near which it is known to be analytic."""

    __slots__ = ("series",)

    def __init__(self, series: arb_series) -> None:
        self.series = series

    @property
    def centre(self) -> arb:
        return self.series[0]

    def constant(self, ball: arb) -> "TaylorSeries":
        return TaylorSeries(arb_series([ball], prec=self.series.prec))

    def sign(self) -> int:
        return strict_sign(self.centre) or 0

    def __add__(self, other: "TaylorSeries") -> "TaylorSeries":
        return TaylorSeries(self.series + other.series)

    def __mul__(self, other: "TaylorSeries") -> "TaylorSeries":
        return TaylorSeries(self.series * other.series)

    def times(self, factor: arb | int) -> "TaylorSeries":
        return TaylorSeries(self.series * factor)

    def power(self, exponent: Expr) -> "TaylorSeries":
        if not exponent.is_Integer or not self.sign():
            raise NoBound
        return TaylorSeries(_whole_power(self.series, exponent.p))

    def exp(self) -> "TaylorSeries":
        return TaylorSeries(self.series.exp())

    def log(self) -> "TaylorSeries":
        return TaylorSeries(self.series.log())

    def absolute(self) -> "TaylorSeries":
        if not self.sign():
            raise NoBound
        return self.times(self.sign())

    def through(self, node: Function) -> "TaylorSeries":
        if not (node.is_analytic or isinstance(node, LogGamma | LogRising)):  # only these take a power series
            raise NoBound
        return TaylorSeries(node.apply(self.series))


class Slope:
    """A function on the box middle + offsets: f(middle + d) lies in centre + slope * d, and also in `span`.

    The first form lets large terms cancel. Where the offsets are complex, the function is also proved analytic.
    By the mean value theorem on a convex box, g(u) - g(centre) lies in g'(box) (u - centre), the chain rule here.
    """

    __slots__ = ("centre", "offsets", "slope", "span")

    def __init__(self, centre: arb, slope: AnyBall | int, span: AnyBall, offsets: AnyBall) -> None:
        self.centre, self.slope, self.span, self.offsets = centre, slope, span, offsets

    @staticmethod
    def of_variable(middle: arb, offsets: AnyBall) -> "Slope":
        """The variable itself, on the box middle + offsets."""
        return Slope(middle, 1, middle + offsets, offsets)

    def constant(self, ball: Any) -> "Slope":
        """A function of which it is known only that its values lie in the ball, which is real on a real box."""
        return Slope(ball, 0, ball, self.offsets)

    def values(self) -> AnyBall:
        """A finite ball that holds all values, the centre's too: the tighter of the two forms."""
        centred = self.centre + self.slope * self.offsets
        if not self.span.is_finite() or centred.rad() < self.span.rad():
            self.span = centred
        if not self.span.is_finite():
            raise NoBound
        return self.span

    def real_values(self) -> arb:
        """`values`, for a step that is not analytic, and so has no bound on a complex box."""
        if isinstance(self.offsets, acb):
            raise NoBound
        return self.values().real

    def sign(self) -> int:
        """The sign of the real part."""
        return strict_sign(self.values().real) or 0

    def __add__(self, other: "Slope") -> "Slope":
        return Slope(self.centre + other.centre, self.slope + other.slope, self.span + other.span, self.offsets)

    def __mul__(self, other: "Slope") -> "Slope":
        slope = self.slope * other.span + self.centre * other.slope
        return Slope(self.centre * other.centre, slope, self.span * other.span, self.offsets)

    def times(self, factor: arb | int) -> "Slope":
        return Slope(self.centre * factor, self.slope * factor, self.span * factor, self.offsets)

    def power(self, exponent: Expr) -> "Slope":
        if not exponent.is_Integer:  # `Scaled` has dealt with a base that is proved positive
            return self.constant(power_near_zero(self.real_values(), exponent))
        span, n = self.values(), exponent.p
        if n < 0 and span.contains(0):
            raise NoBound
        derivative = n * _whole_power(span, n - 1)
        return Slope(integer_power(self.centre, n), derivative * self.slope, _whole_power(span, n), self.offsets)

    def exp(self) -> "Slope":
        exponent = self.values()
        middle = exponent.mid()
        is_large = abs(middle) > _LARGE_EXPONENT  # Arb keeps only 30 bits of the middle of a wide ball
        span = middle.exp() * (exponent - middle).exp() if is_large else exponent.exp()
        if not span.is_finite():  # as in the thin tail of a Gumbel density; still |e^z| <= e^(max Re z)
            bound = arb(0, exponent.real.upper().exp().abs_upper())
            span = bound if isinstance(self.offsets, arb) else acb(bound, bound)
            centre: Any = span if isinstance(self.centre, acb) else bound
            return Slope(centre, span * self.slope, span, self.offsets)
        return Slope(self.centre.exp(), span * self.slope, span, self.offsets)

    def log(self) -> "Slope":
        if self.sign() <= 0:
            raise NoBound
        return Slope(self.centre.log(), self.slope / self.span, self.span.log(), self.offsets)

    def absolute(self) -> "Slope":
        return self.constant(self.real_values().abs_upper().union(0))

    def through(self, node: Function) -> "Slope":
        span = self.values()
        if isinstance(node, LogGamma | LogRising) and span.real > 1:
            return self._through_log_gamma(node, span)
        if isinstance(node, LogRising):
            raise NoBound
        if isinstance(self.offsets, acb):
            if not node.is_analytic_on(span):
                raise NoBound
        elif node.monotonicity and node.is_defined_everywhere:
            return self.constant(node.apply(span.real.lower()).union(node.apply(span.real.upper())))
        return self.constant(node.apply(span))

    def _through_log_gamma(self, node: LogGamma | LogRising, z: AnyBall) -> "Slope":
        """log Γ(f) or `LogRising` of f, where the values z of f have x = Re z > 1.

        Unlike other functions it gets a bound on its slope, since large log-factorials must cancel each other. By
        Binet's integral, log z - digamma(z) is at most 1/x in size, and its derivative at most 1/x².
        """
        inverse = 1 / z.real.lower()
        if isinstance(node, LogRising):
            c = enclose(node.args[1])
            derivative, most_error = (1 + c / z).log(), c * inverse * inverse
        else:
            derivative, most_error = z.log(), inverse
        error = arb(0, most_error.upper())
        slope = (derivative + (error if isinstance(z, arb) else acb(error, error))) * self.slope
        centre = node.apply(self.centre)
        return Slope(centre, slope, centre + slope * self.offsets, self.offsets)


_Inner = TypeVar("_Inner", Samples, TaylorSeries, Slope)


class Scaled(Generic[_Inner]):
    """factor * exp(exponent), where both are in one of the arithmetics above; an exponent of None is 0.

    Nothing underflows in this form. And as the exponent is real on the real line, a logarithm or a root that is taken
    from the factor alone continues the real function, however often exp(exponent) winds round zero.
    """

    __slots__ = ("exponent", "factor")

    def __init__(self, factor: _Inner, exponent: _Inner | None = None) -> None:
        self.factor: _Inner = factor
        self.exponent: _Inner | None = exponent

    def plain(self) -> _Inner:
        """The same function in the wrapped arithmetic: factor * exp(exponent), multiplied out."""
        return self.factor if self.exponent is None else self.factor * self.exponent.exp()

    def constant(self, ball: arb) -> "Scaled[_Inner]":
        return Scaled(self.factor.constant(ball))

    def sign(self) -> int:
        return self.factor.sign()

    def __add__(self, other: "Scaled[_Inner]") -> "Scaled[_Inner]":
        if self.exponent is None and other.exponent is None:
            return Scaled(self.factor + other.factor)
        large, small = (self, other) if self._log_size() > other._log_size() else (other, self)  # both are valid
        inverse = None if large.exponent is None else large.exponent.times(-1)
        excess = _added(small.exponent, inverse)
        if isinstance(excess, Slope) and isinstance(excess.offsets, arb):
            excess_values = excess.real_values()
            if excess_values.upper() > _STEEP_EXPONENT:
                return _steep_sum(large, small, excess_values)
        return Scaled(large.factor + Scaled(small.factor, excess).plain(), large.exponent)

    def _log_size(self) -> arb:
        """About log |f| at the centre. It only chooses the larger of two terms."""
        size = self.factor.centre.abs_upper()
        if size.is_zero():
            return arb.neg_inf()
        return (size.log() + (0 if self.exponent is None else self.exponent.centre.real)).mid()

    def __mul__(self, other: "Scaled[_Inner]") -> "Scaled[_Inner]":
        return Scaled(self.factor * other.factor, _added(self.exponent, other.exponent))

    def power(self, exponent: Expr) -> "Scaled[_Inner]":
        if not (exponent.is_Integer and abs(exponent.p) <= _PLAIN_EXPONENT):
            base_sign = self.sign()
            if base_sign > 0 or (base_sign and exponent.is_Integer):  # ±exp(exponent log |f|)
                is_positive = base_sign > 0 or exponent.p % 2 == 0
                unit = self.factor.constant(arb(1 if is_positive else -1))
                return Scaled(unit, self.absolute().log().factor.times(enclose(exponent)))
        scale = None if self.exponent is None else self.exponent.times(enclose(exponent))
        return Scaled(self.factor.power(exponent), scale)

    def exp(self) -> "Scaled[_Inner]":
        return Scaled(self.factor.constant(arb(1)), self.plain())

    def log(self) -> "Scaled[_Inner]":
        logarithm = self.factor.log()
        return Scaled(logarithm if self.exponent is None else logarithm + self.exponent)

    def absolute(self) -> "Scaled[_Inner]":
        factor_sign = self.sign()
        return Scaled(self.factor.times(factor_sign) if factor_sign else self.factor.absolute(), self.exponent)

    def through(self, node: Function) -> "Scaled[_Inner]":
        return Scaled(self.plain().through(node))


def _steep_sum(first: Scaled[Slope], second: Scaled[Slope], excess: arb) -> Scaled[Slope]:
    """first + second on a real box, where the second's exponent exceeds the first's by a number in `excess`.

    A ball of e^excess would be so wide as to hide the sign of the sum. So the greater of the two exponentials is
    factored out, which leaves one of them equal to 1 and the other between 0 and 1.
    """
    a, b = first.factor.real_values(), second.factor.real_values()
    constant = first.factor.constant
    factor = constant((a + b.union(0)).union(b + a.union(0)))
    return Scaled(factor, _added(first.exponent, constant(excess.max(arb(0)))))


def _added(first: _Inner | None, second: _Inner | None) -> _Inner | None:
    """The sum of two exponents, where None is 0."""
    if first is None:
        return second
    return first if second is None else first + second
