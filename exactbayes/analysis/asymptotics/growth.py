"""An arithmetic for the growth of a function on the whole half-line t >= start, which bounds an integral's tail."""

from dataclasses import dataclass, replace

from flint import arb
from sympy import Expr, S

from exactbayes.analysis.programs import NoBound, power_near_zero
from exactbayes.symbolic import functions as nodes
from exactbayes.symbolic.balls import strict_sign
from exactbayes.symbolic.enclosure import enclose, integer_power


@dataclass(frozen=True)
class Growth:
    """For t >= start >= 3, the function over its scale e^(rate t) t^degree e^exponent(t) lies in `factor`."""

    start: int
    factor: arb
    rate: Expr = S.Zero
    degree: Expr = S.Zero
    exponent: "Growth | None" = None

    def constant(self, ball: arb) -> "Growth":
        return Growth(self.start, ball)

    def sign(self) -> int:
        return strict_sign(self.factor) or 0

    def __mul__(self, other: "Growth") -> "Growth":
        exponent = self.exponent or other.exponent
        if self.exponent and other.exponent:
            exponent = self.exponent + other.exponent
        if exponent and exponent.factor.is_zero():
            exponent = None
        factor = self.factor * other.factor
        return Growth(self.start, factor, self.rate + other.rate, self.degree + other.degree, exponent)

    def __add__(self, other: "Growth") -> "Growth":
        if self.factor.is_zero() or other.factor.is_zero():
            return other if self.factor.is_zero() else self
        ratio = other._scale(S.One) * self._scale(S.NegativeOne)
        if (span := ratio._scale_span()).is_finite():
            return replace(self, factor=self.factor + other.factor * span)
        if (span := ratio._scale(S.NegativeOne)._scale_span()).is_finite():
            return replace(other, factor=other.factor + self.factor * span)
        # Neither scale is proved the larger. Over their maximum, one is 1 and the other is in [0, 1].
        excess = ratio._log_scale()
        factor = (self.factor + other.factor.union(0)).union(other.factor + self.factor.union(0))
        return replace(self, factor=factor) * replace(excess, factor=excess.factor.max(arb(0))).exp()

    def power(self, exponent: Expr) -> "Growth":
        if exponent.is_Integer and self.sign():
            factor = integer_power(self.factor, exponent.p)
        else:
            factor = self.factor ** enclose(exponent) if self.factor > 0 else power_near_zero(self.factor, exponent)
        return replace(self._scale(exponent), factor=factor)

    def exp(self) -> "Growth":
        span = self.span()
        return self.constant(span.exp()) if span.is_finite() else Growth(self.start, arb(1), exponent=self)

    def log(self) -> "Growth":
        if not self.factor > 0:
            raise NoBound
        return self._log_scale() + self.constant(self.factor.log())

    def absolute(self) -> "Growth":
        return replace(self, factor=abs(self.factor) if self.sign() else self.factor.abs_upper().union(0))

    def through(self, node: nodes.Function) -> "Growth":
        if (span := self.span()).is_finite():
            return self.constant(node.apply(span))
        if isinstance(node, nodes.Atan):
            edge = self._least_size().atan() * self.sign() if self.sign() else -arb.pi() / 2
            return self.constant(edge.union(arb.pi() / 2 * (self.sign() or 1)))
        if isinstance(node, nodes.Phi):
            return self._phi()
        if isinstance(node, nodes.Erf | nodes.Erfc):
            erfc = (self * self.constant(-arb(2).sqrt()))._phi() * self.constant(arb(2))
            return erfc if isinstance(node, nodes.Erfc) else self.constant(arb(1)) + erfc * self.constant(-arb(1))
        raise NoBound

    def _phi(self) -> "Growth":
        """For y > 0, Φ(-y) is φ(y)/y times a number between 1 - 1/y² and 1."""
        least = self._least_size()
        if not least > 1:
            return self.constant(arb(0).union(1))
        mills = self.constant((1 - 1 / (least * least)).union(1) / (2 * arb.pi()).sqrt() * -self.sign())
        signed_tail = mills * (self * self * self.constant(arb(-0.5))).exp() * self.absolute().power(S.NegativeOne)
        return signed_tail if self.sign() < 0 else self.constant(arb(1)) + signed_tail

    def span(self) -> arb:
        """A ball that holds every value; not finite if none is known."""
        return self.factor * self._scale_span()

    def tail(self) -> arb:
        """A ball that holds the integral from `start` on: a scale below e^(-kt) leaves at most e^(-k start) / k."""
        if self.factor.is_zero():
            return self.factor
        slope = self._log_scale() * Growth(self.start, arb(1), degree=S.NegativeOne)
        decay = slope._least_size()
        if not (slope.sign() < 0 and decay > 0):
            raise NoBound
        return self.factor * ((-decay * self.start).exp() / decay).union(0)

    def divergence(self) -> int:
        """The sign of the integral from `start` on if it is proved infinite, and otherwise 0."""
        over_t = self._scale(S.One) * Growth(self.start, arb(1), degree=S.One)
        return self.sign() if over_t._least_size() > 0 else 0  # the scale is at least c/t

    def limit(self) -> Expr | None:
        """0 or ±∞, where the function is proved to beat 1/√t or √t on its way there."""
        root = Growth(self.start, arb(1), degree=S.Half)
        if (self * root).span().is_finite():
            return S.Zero
        return self.sign() * S.Infinity if (self * root._scale(S.NegativeOne))._least_size() > 0 else None

    def _least_size(self) -> arb:
        """A lower bound on the absolute value."""
        most = self._scale(S.NegativeOne)._scale_span()
        return (self.factor.abs_lower() / most.upper()).lower() if most.is_finite() else arb(0)

    def _scale(self, power: Expr) -> "Growth":
        exponent = self.exponent and replace(self.exponent, factor=self.exponent.factor * enclose(power))
        return Growth(self.start, arb(1), self.rate * power, self.degree * power, exponent)

    def _log_scale(self) -> "Growth":
        """Here 0 < log(t)/t <= log(start)/start."""
        slope = enclose(self.rate) + enclose(self.degree) * (arb(self.start).log() / self.start).union(0)
        linear = Growth(self.start, slope, degree=S.One)
        return linear + self.exponent if self.exponent else linear

    def _scale_span(self) -> arb:
        if self.exponent:
            logarithm = self._log_scale()
            return (-logarithm._least_size()).exp().union(0) if logarithm.sign() < 0 else arb.nan()
        if self.rate is S.Zero and self.degree is S.Zero:
            return arb(1)
        rate, degree = enclose(self.rate), enclose(self.degree)
        if rate <= 0 and rate * self.start + degree <= 0:  # the scale falls from the start on
            return (rate * self.start + degree * arb(self.start).log()).exp().union(0)
        if rate < 0 < degree:  # its peak is at t = -degree/rate
            return ((-degree / rate).log() * degree - degree).exp().union(0)
        return arb.nan()
