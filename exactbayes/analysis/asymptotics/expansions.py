"""Asymptotic expansions as y grows: exp, log, powers and other functions of a sum of monomials.

Each result holds on a stated range of y, with a proved remainder. Where the argument has an exact leading term, a
function is expanded about it by Taylor's theorem. Otherwise the argument is bounded by one term, ball * monomial.
Whatever cannot be bounded on the range raises NoBound. A range of larger y, or longer series, may then succeed.

A monomial is an order of growth, such as y² exp(-y). A ball is an interval that is proved to hold a number. A term
*fades* if it tends to zero.
"""

from functools import lru_cache, reduce
from math import factorial
from operator import mul

from flint import arb, arb_series, ctx
from sympy import Expr, S

from exactbayes.analysis.asymptotics.monomial_sums import MonomialSum
from exactbayes.analysis.asymptotics.ranges import ZERO_TO_ONE
from exactbayes.analysis.asymptotics.scales import LOG, ONE, Monomial, compare_growth, largest, rough_exponential
from exactbayes.analysis.derivatives import derivative
from exactbayes.analysis.power_series import series_of
from exactbayes.analysis.programs import NoBound, power_near_zero
from exactbayes.analysis.terms import X
from exactbayes.errors import CannotTell
from exactbayes.symbolic import build
from exactbayes.symbolic.balls import strict_sign
from exactbayes.symbolic.enclosure import enclose, integer_power
from exactbayes.symbolic.functions.base import AsymptoticSeries, Function
from exactbayes.symbolic.functions.exponential import Exp, Log
from exactbayes.symbolic.nodes import is_power
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.printing.forms import quoted
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.substitution import substitute

_MULTIPLIED_OUT = 8  # a higher whole power is taken by the binomial series


class Expansion(MonomialSum):
    """A function f of y, as a sum of monomials on a range of y. A compiled formula (`Program`) can be run on it.

    `exact` maps monomials to exact coefficients, and `rest` maps those of the remainder to balls. `length` is the
    number of terms to which a series is taken; at length 0 only a bound by one term is kept.
    """

    __slots__ = ()

    def exp(self) -> "Expansion":
        """exp(f). The terms that grow go into the monomial, and those that fade are expanded."""
        if not self.length:
            return self._exp_of_bound()
        growing = {monomial: number for monomial, number in self.exact.items() if _may_grow(monomial)}
        exponent = frozenset(term for term in growing.items() if term[0] != LOG)
        scale = Monomial(growing.get(LOG, S.Zero), S.Zero, exponent)
        if any(map(_may_grow, self.rest)):
            others = {monomial: number for monomial, number in self.exact.items() if monomial not in growing}
            return self.exactly(S.One, scale) * self.with_terms(others, self.rest)._exp_of_bound()
        factor = self.exactly(build.exp(self.exact.get(ONE, S.Zero)), scale)
        if ONE in self.rest:
            factor *= self.constant(self.rest[ONE].exp())
        return factor * self.fading_part()._taylor_series(Exp(X), S.Zero)

    def _exp_of_bound(self) -> "Expansion":
        """exp(f), from the bound of f by one term: a ball if f is bounded, and otherwise a new monomial."""
        lead, ball = self.as_one_term()
        if compare_growth(lead, ONE) <= 0:
            values = self.range.values({lead: ball})
            if values.is_finite():
                return self.constant(values.exp())
        return self.constant(arb(1), rough_exponential(lead, ball))

    def log(self) -> "Expansion":
        """log(f) = log(m) + log(f/m), where m is the leading monomial. f must be proved positive."""
        if factored := self._factored():
            lead, factor, small = factored
            if known_sign(factor) != 1:
                raise NoBound
            of_cofactor = self.exactly(build.log(factor)) + small._taylor_series(Log(X), S.One)
        else:
            lead, ball = self.as_one_term()
            if not ball > 0:
                raise NoBound
            of_cofactor = self.constant(ball.log())
        of_lead = self.collected(lead.exact_logarithm().items(), self.range.inexact_logarithm(lead).items())
        return of_lead + of_cofactor

    def power(self, exponent: Expr) -> "Expansion":
        """f^exponent = m^exponent (f/m)^exponent, where m is the leading monomial and the exponent is a number."""
        if self.length and exponent.is_Integer and 0 < exponent.p <= _MULTIPLIED_OUT:
            return reduce(mul, [self] * exponent.p)
        if factored := self._factored():
            lead, factor, small = factored
            if not exponent.is_Integer and known_sign(factor) != 1:
                raise NoBound
            series = small._taylor_series(build.power(X, exponent), S.One)
            return self.exactly(build.power(factor, exponent), lead**exponent) * series
        lead, ball = self.as_one_term()
        return self.constant(_ball_power(ball, exponent), lead**exponent)

    def absolute(self) -> "Expansion":
        """|f|."""
        if side := self.sign():
            return self if side > 0 else -self
        lead, ball = self.as_one_term()
        return self.constant(ball.abs_upper().union(0), lead)

    def through(self, node: Function) -> "Expansion":
        """g(f), where `node` is an expression g(...), such as Φ(...), whose first argument f replaces."""
        if self._has_exact_limit() and _is_smooth(node):
            return self.fading_part()._taylor_series(node.func(X), self.exact.get(ONE, S.Zero))
        values = self.values()
        if values.is_finite() and not any(map(_may_grow, self.exact)):
            return self.constant(node.apply(values))
        side = self.sign()
        if side and (series := node.asymptotic_series(side)):
            magnitude = self if side > 0 else -self
            reciprocal = magnitude.power(S.NegativeOne)
            if reciprocal.values() < 1:  # otherwise the series holds, but says less than the range does
                return magnitude._asymptotic_series(series, reciprocal)
        return self.constant(self._range_of(node, side))

    def _asymptotic_series(self, series: AsymptoticSeries, reciprocal: "Expansion") -> "Expansion":
        """g(f) for a large positive f, by the asymptotic series of a function g such as Φ. `reciprocal` is 1/f.

        The series is limit + weight exp(-decay f²) (1/f) (1 + a₁/f² + a₂/f⁴ + ...). Its error lies between 0 and the
        first term that is left out.
        """
        square = reciprocal * reciprocal
        term, terms = self.exactly(S.One), []
        for index in range(max(self.length, 1)):
            terms.append(term)
            term = (term * square * self.exactly(series.ratio(index))).shortened()
        terms.append(term * self.constant(ZERO_TO_ONE))
        tail = self.exactly(series.weight) * reciprocal * self.total(terms)
        if series.decay is not S.Zero:
            tail *= (self.exactly(-series.decay) * self * self).exp()
        return self.exactly(series.limit) + tail

    def _range_of(self, node: Function, side: int) -> arb:
        """A ball that holds all values of g(f), for a bounded g. `side` is the sign of f, or 0 if that is not known."""
        if node.value_range is None:
            raise NoBound
        if node.monotonicity and node.is_defined_everywhere and side in node.limits:
            least = self.range.lower(self.absolute().balls()).max(arb(0))
            at_least: arb = node.apply(side * least)
            return at_least.union(enclose(node.limits[side]))
        return enclose(node.value_range.low).union(enclose(node.value_range.high))

    def _has_exact_limit(self) -> bool:
        """Whether f is an exact number plus terms that fade, so that a function of it has a Taylor series."""
        return bool(self.length) and ONE not in self.rest and not any(map(_may_grow, [*self.exact, *self.rest]))

    def _factored(self) -> "tuple[Monomial, Expr, Expansion] | None":
        """(m, c, small) such that f = c m (1 + small), if an exact term c m leads."""
        if not self.exact:
            return None
        lead = largest(self.exact)
        if any(compare_growth(monomial, lead) >= 0 for monomial in self.rest):
            return None
        others = {monomial: number for monomial, number in self.exact.items() if monomial != lead}
        reciprocal = self.exactly(build.power(self.exact[lead], -1), lead.inverse)
        return lead, self.exact[lead], self.with_terms(others, self.rest) * reciprocal

    def _taylor_series(self, function: Expr, centre: Expr) -> "Expansion":
        """g(centre + f), where g is a function of X, by Taylor's theorem with Lagrange's remainder.

        With n = length, that is Σ g^(k)(centre) f^k / k! over k < n, plus g^(n)(ξ) f^n / n! for a ξ in between.
        """
        if not (self.exact or self.rest):
            return self.exactly(_taylor_coefficient(function, centre, 0))
        lead, size = self.as_one_term()
        reach = self.range.values({lead: size}).union(arb(0))
        with working_precision(ctx.prec, self.length + 1):
            remainder = series_of(function, arb_series([enclose(centre) + reach, 1]))[self.length]
        if not (reach.is_finite() and remainder.is_finite()):
            raise NoBound
        terms = [self.constant(remainder * integer_power(size, self.length), lead ** S(self.length))]
        power = self.exactly(S.One)
        for degree in range(self.length):
            if degree:
                power = (power * self).shortened()
            terms.append(self.exactly(_taylor_coefficient(function, centre, degree)) * power)
        return self.total(terms)


class Expander:
    """Expands functions of X, given the expansion of X itself. A part that recurs is expanded once."""

    def __init__(self, x: Expansion) -> None:
        self.x = x
        self._known: dict[Expr, Expansion] = {X: x}

    def __call__(self, expression: Expr) -> Expansion:
        if expression not in self._known:
            self._known[expression] = self._expand(expression)
        return self._known[expression]

    def _expand(self, expression: Expr) -> Expansion:
        """The expansion of an expression, from those of its arguments."""
        if not expression.free_symbols:
            return self.x.exactly(expression)
        if expression.is_Add or expression.is_Mul:
            parts = [self(part) for part in expression.args]
            return self.x.total(parts) if expression.is_Add else reduce(mul, parts)
        if is_power(expression):
            base, exponent = expression.args
            if exponent.free_symbols:
                return (self(exponent) * self(base).log()).exp()
            return self(base).power(exponent)
        if isinstance(expression, Exp):
            return self(expression.args[0]).exp()
        if isinstance(expression, Log):
            return self(expression.args[0]).log()
        if isinstance(expression, Function) and _is_smooth(expression):
            return self(expression.args[0]).through(expression)
        raise CannotTell(f"cannot tell how {quoted(expression)} behaves at the end of its range")


def _is_smooth(node: Function) -> bool:
    """Whether it is a function of one argument that has a Taylor series at every real point."""
    return len(node.args) == 1 and node.is_analytic_everywhere


def _may_grow(monomial: Monomial) -> bool:
    """Whether the monomial is neither 1 nor known to tend to zero."""
    return monomial != ONE and compare_growth(monomial, ONE) >= 0


def _ball_power(ball: arb, exponent: Expr) -> arb:
    """ball^exponent. Raises NoBound if the ball holds 0 and the exponent is not positive."""
    if exponent.is_Integer and strict_sign(ball):
        return integer_power(ball, exponent.p)
    return ball ** enclose(exponent) if ball > 0 else power_near_zero(ball, exponent)


@lru_cache(maxsize=256)
def _taylor_coefficient(function: Expr, centre: Expr, degree: int) -> Expr:
    """g^(degree)(centre) / degree!, where g is a function of X."""
    for _ in range(degree):
        function = derivative(function, X)
    return substitute(function, {X: centre}) / factorial(degree)
