"""Sums of monomials with exact or bounded coefficients: their sums, products and bounds on a range of large y.

A monomial is an order of growth, such as y² exp(-y). A ball is an interval that is proved to hold a number.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Self

from flint import arb
from sympy import Expr

from exactbayes.analysis.asymptotics.ranges import BallSum, FarRange
from exactbayes.analysis.asymptotics.scales import BY_GROWTH, ONE, Monomial, compare_growth
from exactbayes.analysis.work_limit import charge, charge_for
from exactbayes.symbolic.enclosure import enclose
from exactbayes.symbolic.signs.proved import known_sign


class MonomialSum:
    """A function of y on `range`, as Σ coefficient * monomial. It is never changed once it is made.

    The coefficients in `exact` are numbers, so they can cancel. A coefficient in `rest` is a function of y that stays
    within its ball. `length` is the number of terms to which a series is taken. At length 0 nothing is exact and a
    function is just its leading term, ball * monomial, which is fast, and enough where nothing has to cancel.
    """

    __slots__ = ("exact", "length", "range", "rest")

    def __init__(
        self, far_range: FarRange, length: int, exact: dict[Monomial, Expr], rest: dict[Monomial, arb]
    ) -> None:
        self.range, self.length = far_range, length
        self.exact, self.rest = exact, rest

    def with_terms(self, exact: dict[Monomial, Expr], rest: dict[Monomial, arb]) -> Self:
        """Another function on the same range, from terms that are already collected."""
        return type(self)(self.range, self.length, exact, rest)

    def constant(self, ball: arb, monomial: Monomial = ONE) -> Self:
        """A function on the same range that lies in ball * monomial."""
        return self.with_terms({}, {} if ball.is_zero() else {monomial: ball})

    def exactly(self, number: Expr, monomial: Monomial = ONE) -> Self:
        """The function number * monomial, on the same range."""
        return self.collected([(monomial, number)], ())

    def collected(self, exact: Iterable[tuple[Monomial, Expr]], rest: Iterable[tuple[Monomial, arb]]) -> Self:
        """Σ coefficient * monomial on the same range, from pairs in which a monomial may repeat."""
        balls: dict[Monomial, arb] = {}
        for monomial, ball in rest:
            balls[monomial] = balls[monomial] + ball if monomial in balls else ball
        if not self.length:
            for monomial, number in exact:
                balls[monomial] = enclose(number) + balls.get(monomial, 0)
            lead, ball = self.range.as_one_term(balls)
            return self.constant(ball, lead)
        numbers: dict[Monomial, Expr] = {}
        for monomial, number in exact:
            numbers[monomial] = numbers[monomial] + number if monomial in numbers else number
        charge_for(numbers.values())
        return self.with_terms({monomial: number for monomial, number in numbers.items() if _stays(number)}, balls)

    def total(self, parts: Sequence[Self]) -> Self:
        """The sum of the parts, which are functions on the same range."""
        exact = [term for part in parts for term in part.exact.items()]
        rest = [term for part in parts for term in part.rest.items()]
        return self.collected(exact, rest)

    def __add__(self, other: Self) -> Self:
        return self.total([self, other])

    def __mul__(self, other: Self) -> Self:
        if not self.length:  # each is one term at most
            return self.with_terms({}, {m * n: a * b for m, a in self.rest.items() for n, b in other.rest.items()})
        charge((len(self.exact) + len(self.rest)) * (len(other.exact) + len(other.rest)))
        exact = [(m * n, a * b) for m, a in self.exact.items() for n, b in other.exact.items()]
        rest = [(m * n, a * b) for m, a in self.rest.items() for n, b in other.balls().items()]
        rest += [(m * n, enclose(a) * b) for n, b in other.rest.items() for m, a in self.exact.items()]
        return self.collected(exact, rest)

    def __neg__(self) -> Self:
        exact = {monomial: -number for monomial, number in self.exact.items()}
        return self.with_terms(exact, {monomial: -ball for monomial, ball in self.rest.items()})

    def fading_part(self) -> Self:
        """The terms that tend to zero."""
        exact = {monomial: number for monomial, number in self.exact.items() if compare_growth(monomial, ONE) < 0}
        rest = {monomial: ball for monomial, ball in self.rest.items() if compare_growth(monomial, ONE) < 0}
        return self.with_terms(exact, rest)

    def shortened(self) -> Self:
        """The same function, with all but its length + 1 largest exact terms gathered in one remainder."""
        leading = sorted(self.exact, key=BY_GROWTH, reverse=True)[: self.length + 1]
        others = {monomial: number for monomial, number in self.exact.items() if monomial not in leading}
        balls = self.with_terms(others, self.rest).balls()
        rest = dict([self.range.as_one_term(balls)]) if balls else {}
        return self.with_terms({monomial: self.exact[monomial] for monomial in leading}, rest)

    def balls(self) -> BallSum:
        """The whole coefficient of each monomial, as a ball."""
        if not self.exact:
            return self.rest
        balls = {monomial: enclose(number) for monomial, number in self.exact.items()}
        for monomial, ball in self.rest.items():
            balls[monomial] = ball + balls.get(monomial, 0)
        return balls

    def as_one_term(self) -> tuple[Monomial, arb]:
        """A monomial m and a ball b such that the function lies in b * m."""
        return self.range.as_one_term(self.balls())

    def sign(self) -> int:
        """The strict sign that the function has on the whole range, or 0 if none is proved."""
        return self.range.sign(self.balls()) or 0

    def values(self) -> arb:
        """A ball that holds every value on the range. It is not finite if no bound is known."""
        return self.range.values(self.balls())


@lru_cache(maxsize=1024)
def _stays(number: Expr) -> bool:
    """Whether a term with this coefficient is kept: it is, unless the coefficient is proved to be zero."""
    return known_sign(number) != 0
