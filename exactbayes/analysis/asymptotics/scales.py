"""Orders of growth as y tends to infinity, and bounds on their sums over a range of y."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cmp_to_key, lru_cache

from flint import arb
from sympy import Expr, S

from exactbayes.caching import cached_property
from exactbayes.symbolic.balls import strict_sign
from exactbayes.symbolic.enclosure import enclose
from exactbayes.symbolic.signs.proved import sign


@dataclass(frozen=True)
class Monomial:
    """y^power * (log y)^log_power * exp(Σ coefficient * monomial), where those monomials grow and are not log y."""

    power: Expr
    log_power: Expr = S.Zero
    exponent: frozenset[tuple["Monomial", Expr]] = frozenset()

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.power, self.log_power, self.exponent))

    def __mul__(self, other: "Monomial") -> "Monomial":
        return _product(self, other)

    def __pow__(self, times: Expr) -> "Monomial":
        exponent = frozenset((monomial, factor * times) for monomial, factor in self.exponent)
        return Monomial(self.power * times, self.log_power * times, exponent)


ONE = Monomial(S.Zero)
LOG = Monomial(S.Zero, S.One)


@lru_cache(maxsize=4096)
def _product(one: Monomial, other: Monomial) -> Monomial:
    sums = dict(one.exponent)
    for monomial, factor in other.exponent:
        sums[monomial] = sums.get(monomial, S.Zero) + factor
    exponent = frozenset(item for item in sums.items() if sign(item[1]))
    power, log_power = one.power + other.power, one.log_power + other.log_power
    return Monomial(power if sign(power) else S.Zero, log_power if sign(log_power) else S.Zero, exponent)


@lru_cache(maxsize=4096)
def _quotient(one: Monomial, other: Monomial) -> Monomial:
    return _product(one, other**S.NegativeOne)


@lru_cache(maxsize=4096)
def order_of(one: Monomial, other: Monomial) -> int:
    """1 if one/other grows without bound, -1 if it fades, and 0 if it is 1."""
    ratio = _quotient(one, other)
    logarithm = dict(ratio.exponent) | ({LOG: ratio.power} if sign(ratio.power) else {})
    return sign(logarithm[largest(logarithm)] if logarithm else ratio.log_power)


def largest(monomials: Iterable[Monomial]) -> Monomial:
    return max(monomials, key=cmp_to_key(order_of))


class Span:
    """The values of y whose logarithm is from `near`, which is at least 1, to `far`; None stands for infinity."""

    def __init__(self, near: arb, far: arb | None) -> None:
        self.near, self.far = near, far
        self.extents: dict[Monomial, tuple[arb, arb]] = {ONE: (arb(1), arb(1))}

    def sign(self, balls: Mapping[Monomial, arb]) -> int | None:
        return strict_sign(self.factored(balls)[1]) if balls else None

    def factored(self, balls: Mapping[Monomial, arb]) -> tuple[Monomial, arb]:
        """The largest monomial, and a ball that holds Σ ball * monomial divided by it."""
        lead = largest(balls)
        low = high = arb(0)
        for monomial, ball in balls.items():
            ratio = _quotient(monomial, lead)
            low, high = low - self._top(ratio, -ball), high + self._top(ratio, ball)
        return lead, low.union(high)

    def upper(self, balls: Mapping[Monomial, arb]) -> arb:
        """An upper bound of Σ ball * monomial, which may be infinite."""
        if not balls:
            return arb(0)
        lead = largest(balls)
        together = self._top(lead, sum(self._top(_quotient(monomial, lead), ball) for monomial, ball in balls.items()))
        if together < 0 or len(balls) == 1:
            return together
        apart = _above(sum(self._top(monomial, ball) for monomial, ball in balls.items()))
        return min(together, apart)

    def _top(self, monomial: Monomial, ball: arb) -> arb:
        """An upper bound of ball * monomial."""
        if monomial not in self.extents:
            least = self._log_upper(monomial**S.NegativeOne)
            self.extents[monomial] = (
                (-least).exp().lower().max(0) if least.is_finite() else arb(0),
                _above(self._log_upper(monomial).exp()),
            )
        factor = _above(ball)
        return _above(factor * self.extents[monomial][bool(factor > 0)])

    def _log_upper(self, monomial: Monomial) -> arb:
        power, log_power = enclose(monomial.power), enclose(monomial.log_power)
        if monomial.exponent:
            balls = {inner: enclose(factor) for inner, factor in monomial.exponent}
            if monomial.power != 0:
                balls[LOG] = power
            if monomial.log_power != 0:  # 0 <= log L <= √L for L >= 1
                balls[LOG**S.Half] = balls.get(LOG**S.Half, 0) + log_power * arb(0.5, 0.5)
            return self.upper(balls)
        # p L + q log L is greatest at an end, or, if p < 0 < q, where L = -q/p.
        places = [self.near]
        if self.far is not None:
            places.append(self.far)
        elif order_of(monomial, ONE) > 0:
            return arb.pos_inf()
        if not (power >= 0 or log_power <= 0):
            peak = -log_power / power
            if not (peak < self.near or (self.far is not None and peak > self.far)):
                places.append(peak)
        return max(_above(power * place + log_power * place.log()) for place in places)


def _above(ball: arb) -> arb:
    return ball.upper() if ball.is_finite() else arb.pos_inf()
