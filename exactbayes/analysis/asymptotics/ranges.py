"""Bounds on a sum Σ ball * monomial over a range of large y.

A monomial is a positive function that stands for an order of growth, such as y² exp(-y). A ball is an interval; each
holds the coefficient of its monomial, which may vary with y. Every bound here is proved on the whole range. Which
monomial is taken as the leading one affects only how tight the bound is.
"""

from collections.abc import Mapping
from functools import reduce

from flint import arb
from sympy import S

from exactbayes.analysis.asymptotics.scales import LOG, ONE, Monomial, compare_growth, largest, rough_exponential
from exactbayes.symbolic.balls import strict_sign
from exactbayes.symbolic.enclosure import enclose

BallSum = Mapping[Monomial, arb]  # Σ ball * monomial
ZERO_TO_ONE = arb(0.5, 0.5)

_INFINITY = arb.pos_inf()
_ROOT_OF_LOG = LOG**S.Half
_PAST_E_SQUARED = 8  # from e² = 7.39 on, log L / √L falls


class FarRange:
    """A range of large y, with the bounds that hold on it: near <= L <= far, where L = log y.

    `near` is at least 1, and a `far` of None stands for infinity.
    """

    def __init__(self, near: arb, far: arb | None) -> None:
        self.near, self.far = near, far
        self._upper_bounds = {ONE: arb(1)}  # of the monomials that have been asked for

    def sign(self, terms: BallSum) -> int | None:
        """The strict sign that the sum has on the whole range, if it is proved."""
        return strict_sign(self.as_one_term(terms)[1])

    def values(self, terms: BallSum) -> arb:
        """A ball that holds every value of the sum. It is not finite if no bound is known."""
        lead, ball = self.as_one_term(terms)
        return ball if lead == ONE else ball * self._most_of(lead).union(0)

    def as_one_term(self, terms: BallSum) -> tuple[Monomial, arb]:
        """A monomial m and a ball b such that the sum lies in b * m. If one monomial leads, it is m."""
        if len(terms) <= 1:
            return next(iter(terms.items()), (ONE, arb(0)))
        lead = largest(terms)
        ball = self._divided(terms, lead)
        if ball.is_finite() or not all(part.is_finite() for part in terms.values()):
            return lead, ball
        return reduce(self._merged, terms.items())

    def _divided(self, terms: BallSum, divisor: Monomial) -> arb:
        """A ball that holds the sum divided by a monomial."""
        low = high = arb(0)
        for monomial, ball in terms.items():
            ratio = monomial / divisor
            low -= self._term_upper(ratio, -ball)
            high += self._term_upper(ratio, ball)
        return low.union(high)

    def _merged(self, first: tuple[Monomial, arb], second: tuple[Monomial, arb]) -> tuple[Monomial, arb]:
        """a * m + b * n as one term, even if neither monomial is proved to be at most a multiple of the other.

        Then the monomial is max(m, n) = m exp(max(log(n/m), 0)). Divided by that, one of m and n is 1 and the other is
        in [0, 1].
        """
        (m, a), (n, b) = first, second
        if m == n:
            return m, a + b
        for divisor in (m, n):
            ball = self._divided({m: a, n: b}, divisor)
            if ball.is_finite():
                return divisor, ball
        scale, excess = self.as_one_term(self.logarithm(n / m))
        maximum = m * rough_exponential(scale, excess.max(arb(0)))
        return maximum, (a + b.union(0)).union(b + a.union(0))

    def upper(self, terms: BallSum) -> arb:
        """An upper bound on the sum, which may be infinite.

        It is found with the leading monomial factored out. Unless that bound is negative, the terms are also bounded
        one by one, and the lower result is kept.
        """
        if not terms:
            return arb(0)
        if len(terms) == 1:
            return self._term_upper(*self.as_one_term(terms))
        lead = largest(terms)
        factor = sum((self._term_upper(monomial / lead, ball) for monomial, ball in terms.items()), arb(0))
        together = self._term_upper(lead, factor)
        if together < 0:
            return together
        apart = sum((self._term_upper(monomial, ball) for monomial, ball in terms.items()), arb(0))
        return min(together, _upper_end(apart))

    def lower(self, terms: BallSum) -> arb:
        """A lower bound on the sum, which may be infinite."""
        return -self.upper({monomial: -ball for monomial, ball in terms.items()})

    def logarithm(self, monomial: Monomial) -> dict[Monomial, arb]:
        """The logarithm of the monomial, as a sum Σ ball * monomial."""
        terms = self.inexact_logarithm(monomial)
        for inner, coefficient in monomial.exact_logarithm().items():
            terms[inner] = enclose(coefficient) + terms.get(inner, 0)
        return {inner: ball for inner, ball in terms.items() if not ball.is_zero()}

    def inexact_logarithm(self, monomial: Monomial) -> dict[Monomial, arb]:
        """The part of log(monomial) that `monomial.exact_logarithm()` leaves out, as a sum Σ ball * monomial.

        That is the terms of its exponent that are known only within bounds, and log_power * log L, which is bounded by
        a multiple of √L. For L >= 1, 0 <= log L / √L <= 2/e. From L = e² on that ratio falls, so then it is greatest at
        `near`.
        """
        terms = monomial.rough_logarithm()
        if monomial.log_power is not S.Zero:
            most = self.near.log() / self.near.sqrt() if self.near > _PAST_E_SQUARED else 2 / arb.const_e()
            terms[_ROOT_OF_LOG] = enclose(monomial.log_power) * most.union(0) + terms.get(_ROOT_OF_LOG, 0)
        return terms

    def _term_upper(self, monomial: Monomial, ball: arb) -> arb:
        """An upper bound on ball * monomial."""
        factor = _upper_end(ball)
        if monomial is ONE:
            return factor
        extreme = self._most_of(monomial) if factor > 0 else self._least_of(monomial)
        return _upper_end(factor * extreme)

    def _most_of(self, monomial: Monomial) -> arb:
        """An upper bound on the monomial, which may be infinite."""
        most = self._upper_bounds.get(monomial)
        if most is None:
            is_unbounded = self.far is None and compare_growth(monomial, ONE) > 0
            most = _INFINITY if is_unbounded else _upper_end(self._log_upper(monomial).exp())
            self._upper_bounds[monomial] = most
        return most

    def _least_of(self, monomial: Monomial) -> arb:
        """A lower bound on the monomial, which may be 0."""
        most = self._most_of(monomial.inverse)
        return (1 / most).lower() if most.is_finite() else arb(0)

    def _log_upper(self, monomial: Monomial) -> arb:
        """An upper bound on the logarithm of the monomial, which may be infinite.

        Without an exponential that is p L + q log L, which is greatest at an end or, if p < 0 < q, where L = -q/p.
        """
        if monomial.exponent or monomial.rough_exponent:
            return self.upper(self.logarithm(monomial))
        p, q = enclose(monomial.power), enclose(monomial.log_power)
        candidates = [self.near]
        if self.far is not None:
            candidates.append(self.far)
        elif not ((p <= 0 and q <= 0) or compare_growth(monomial, ONE) < 0):
            return _INFINITY
        if not (p >= 0 or q <= 0):
            peak = -q / p
            is_outside = peak < self.near or (self.far is not None and peak > self.far)
            if not is_outside:
                candidates.append(peak)
        return max(_upper_end(p * point + q * point.log()) for point in candidates)


def _upper_end(ball: arb) -> arb:
    """An exact upper bound on the ball, which is +∞ if the ball is not finite."""
    return ball.upper() if ball.is_finite() else _INFINITY
