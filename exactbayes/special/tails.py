"""Tails of the count distributions, as nodes: their digits come without summing them, their exact form on request.

A tail is P(X >= start). Where the mirror image n - X is of the same family, a lower tail is the mirror's upper one.
"""

from typing import ClassVar

from flint import arb, fmpq, fmpz, fmpz_poly
from sympy import Expr, S, Symbol

from exactbayes.special.regularized import beta_ball, gamma_ball, guarded
from exactbayes.special.series import Number, Series
from exactbayes.symbolic.build import choose, divide, exp, gamma, power
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.nodes import BallOf, Node
from exactbayes.symbolic.rationals import bit_size, to_rational
from exactbayes.symbolic.sympy_conversion import to_sympy


def binomial_mass(n: Expr, p: Expr, r: Expr) -> Expr:
    return choose(n, r) * power(p, r) * power(1 - p, n - r)


def poisson_mass(rate: Expr, r: Expr) -> Expr:
    return exp(-rate) * divide(power(rate, r), gamma(r + 1))


def negative_binomial_mass(successes: Expr, p: Expr, r: Expr) -> Expr:
    return choose(r + successes - 1, r) * power(p, successes) * power(1 - p, r)


class Probability(Node):
    """A mass strictly between 0 and 1."""

    spare_bits: ClassVar[int] = 1 << 13

    def ball(self, *numbers: Number) -> arb:
        """The enclosure, given the values of the arguments."""
        raise NotImplementedError

    def complement(self) -> Expr:
        """1 minus this, as a node of its own."""
        raise NotImplementedError

    def enclose(self, ball_of: BallOf) -> arb:
        return guarded(self.ball, self.args, ball_of)

    def evident_sign(self) -> int | None:
        return None if self.free_symbols else 1

    def complement_form(self) -> Expr:
        return 1 - self.complement() if not self.free_symbols and ball_at(self, 64) > 0.5 else self


class Tail(Probability):
    """A sum of masses. The arguments are the family's parameters, all numbers, and then the threshold."""

    def term(self, r: Expr) -> Expr:
        raise NotImplementedError

    def limits(self) -> tuple[Expr, Expr]:
        """The first and the last outcome."""
        raise NotImplementedError

    def formula(self) -> Expr:
        """The equal `Sum`."""
        from exactbayes.analysis.sums.summation import Sum

        r = Symbol("r")
        return Sum(self.term(r), r, *self.limits())

    def to_sympy(self, *args: Expr) -> Expr:
        return to_sympy(self.formula())


def binomial_tail(n: Expr, p: Expr, start: Expr) -> Expr:
    if start.p <= 0 or start.p > n.p:
        return S.One if start.p <= 0 else S.Zero
    if p is S.Zero or p is S.One or (p is S.Half and 2 * start.p == n.p + 1):
        return p
    return BinomialTail(n, p, start)


class BinomialTail(Tail):
    def term(self, r: Expr) -> Expr:
        return binomial_mass(self.args[0], self.args[1], r)

    def limits(self) -> tuple[Expr, Expr]:
        return self.args[2], self.args[0]

    def ball(self, *numbers: Number) -> arb:
        n, p, start = numbers
        return beta_ball(start, n - start + 1, p)

    def complement(self) -> Expr:
        n, p, start = self.args
        return BinomialTail(n, 1 - p, n - start + 1)

    def exact_size_bits(self) -> int | None:
        n, p, _ = self.args
        return 2 * n.p * (p.q - 1).bit_length() if p.is_Rational else None

    def evaluate_exactly(self) -> fmpq:
        return fmpq(*self.unreduced())

    def unreduced(self) -> tuple[fmpz, fmpz]:
        """The numerator over q^n, where q is the denominator of p, summed from the shorter side."""
        n, p, start = self.args[0].p, self.args[1], self.args[2].p
        whole, is_short = fmpz(p.q) ** n, 2 * start > n
        heads, count = (p.p, n - start + 1) if is_short else (p.q - p.p, start)
        tails = p.q - heads
        top, _ = Series(tails * fmpz_poly([n, -1]), heads * fmpz_poly([1, 1]), count).exact()  # from n heads down
        part = fmpz(heads) ** (n - count + 1) * top // fmpz.fac_ui(count - 1)
        return part if is_short else whole - part, whole


def poisson_tail(rate: Expr, threshold: Expr, *, upper: bool) -> Expr:
    """P(X >= threshold) if `upper`, or else P(X < threshold)."""
    if threshold.p <= 0 or rate is S.Zero:
        return S.One if upper == (threshold.p <= 0) else S.Zero
    return PoissonAbove(rate, threshold) if upper else PoissonBelow(rate, threshold)


class _PoissonTail(Tail):
    def term(self, r: Expr) -> Expr:
        return poisson_mass(self.args[0], r)

    def exact_size_bits(self) -> int | None:
        rate, threshold = self.args
        return 2 * threshold.p * (bit_size(rate) + threshold.p.bit_length()) if rate.is_Rational else None


class PoissonBelow(_PoissonTail):
    def limits(self) -> tuple[Expr, Expr]:
        return S.Zero, self.args[1] - 1

    def ball(self, *numbers: Number) -> arb:
        return gamma_ball(numbers[1], numbers[0], upper=True)

    def complement(self) -> Expr:
        return PoissonAbove(*self.args)

    def evaluate_exactly(self) -> Expr:
        rate, threshold = self.args
        series = Series(fmpz_poly([rate.p]), rate.q * fmpz_poly([1, 1]), threshold.p)
        return to_rational(fmpq(*series.exact())) * exp(-rate)


class PoissonAbove(_PoissonTail):
    def limits(self) -> tuple[Expr, Expr]:
        return self.args[1], S.Infinity

    def ball(self, *numbers: Number) -> arb:
        return gamma_ball(numbers[1], numbers[0], upper=False)

    def complement(self) -> PoissonBelow:
        return PoissonBelow(*self.args)

    def evaluate_exactly(self) -> Expr:
        return 1 - self.complement().evaluate_exactly()
