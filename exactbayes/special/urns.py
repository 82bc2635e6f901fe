"""Tails of the hypergeometric and beta-binomial distributions, which are summed outwards from the threshold."""

from typing import Any

from flint import arb, arb_poly, fmpq, fmpq_poly, fmpz
from sympy import Expr, Integer, S

from exactbayes.special.regularized import guarded
from exactbayes.special.series import Number, Series, balanced
from exactbayes.special.tails import Tail
from exactbayes.symbolic.build import choose, divide
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.exact_evaluation import written_out
from exactbayes.symbolic.nodes import BallOf
from exactbayes.symbolic.rationals import bit_size, to_flint


def hypergeometric_mass(population: Expr, successes: Expr, draws: Expr, r: Expr) -> Expr:
    return divide(choose(successes, r) * choose(population - successes, draws - r), choose(population, draws))


def beta_binomial_mass(n: Expr, alpha: Expr, beta: Expr, r: Expr) -> Expr:
    return divide(choose(r + alpha - 1, r) * choose(n - r + beta - 1, n - r), choose(n + alpha + beta - 1, n))


class _UrnTail(Tail):
    def ratio(self, r: Any, *parameters: Number) -> tuple[Any, Any]:
        """mass(r + 1) / mass(r) as two polynomials."""
        raise NotImplementedError

    def mean(self) -> Expr:
        raise NotImplementedError

    def is_log_concave(self, *parameters: Number) -> bool:
        return True

    def _series(self, *numbers: Number) -> Series:
        """All terms over the first."""
        first, last = self.limits()
        is_exact = all(isinstance(number, fmpq) for number in numbers)
        r = (fmpq_poly if is_exact else arb_poly)([first.p, 1])
        top, bottom = self.ratio(r, *(number if is_exact else arb(number) for number in numbers[:-1]))
        if is_exact:
            top, bottom = top.numer() * bottom.denom(), bottom.numer() * top.denom()
        return Series(top, bottom, last.p - first.p + 1)

    def enclose(self, ball_of: BallOf) -> arb:
        def summed(*numbers: Number) -> arb:
            return self._series(*numbers).ball(self.is_log_concave(*numbers[:-1])) * ball_of(self.term(self.args[-1]))

        if ball_at(self.mean() - self.args[-1], 128) > 0:  # then the complement starts beyond its own mean
            return 1 - ball_of(self.complement())
        return guarded(summed, self.args, ball_of)

    def evaluate_exactly(self) -> fmpq:
        first, last = self.limits()
        other_first, other_last = self.complement().limits()
        if other_last.p - other_first.p < last.p - first.p:
            return 1 - self.complement().evaluate_exactly()
        return self.exact_term() * fmpq(*self._series(*map(to_flint, self.args)).exact())

    def exact_term(self) -> fmpq:
        """The mass at the threshold."""
        raise NotImplementedError


def hypergeometric_tail(population: Expr, successes: Expr, draws: Expr, start: Expr) -> Expr:
    if start.p <= max(0, draws.p + successes.p - population.p):
        return S.One
    return S.Zero if start.p > min(successes.p, draws.p) else HypergeometricTail(population, successes, draws, start)


class HypergeometricTail(_UrnTail):
    def term(self, r: Expr) -> Expr:
        population, successes, draws, _ = self.args
        return hypergeometric_mass(population, successes, draws, r)

    def limits(self) -> tuple[Expr, Expr]:
        return self.args[3], Integer(min(self.args[1].p, self.args[2].p))

    def ratio(self, r: Any, *parameters: Number) -> tuple[Any, Any]:
        population, successes, draws = parameters
        return (r - successes) * (r - draws), (r + 1) * (r + population - successes - draws + 1)

    def mean(self) -> Expr:
        return self.args[1] * self.args[2] / self.args[0]

    def complement(self) -> "HypergeometricTail":
        population, successes, draws, start = self.args
        return HypergeometricTail(population, population - successes, draws, draws - start + 1)

    def _narrowest(self) -> tuple[Expr, ...]:
        """The same tail with the fewest draws, by the symmetries of its two-by-two table."""
        population, successes, draws, start = self.args
        undrawn = (population, population - successes, population - draws, population - successes - draws + start)
        return min(
            [
                (size, *pair, first)
                for size, one, other, first in (self.args, undrawn)
                for pair in ((one, other), (other, one))
            ],
            key=lambda args: min(args[2].p, population.p - args[2].p),
        )

    def exact_size_bits(self) -> int:
        population, _, draws, _ = self._narrowest()
        return 2 * int(min(population.p, min(draws.p, population.p - draws.p) * population.p.bit_length()))

    def exact_term(self) -> fmpq:
        return to_flint(written_out(hypergeometric_mass(*self._narrowest())))


def beta_binomial_tail(n: Expr, alpha: Expr, beta: Expr, start: Expr) -> Expr:
    if start.p <= 0 or start.p > n.p:
        return S.One if start.p <= 0 else S.Zero
    if alpha.is_Integer and beta.is_Integer:
        # Shuffle n items with alpha + beta - 1 marks: the count is that of the items before mark number alpha.
        return hypergeometric_tail(n + alpha + beta - 1, n, start + alpha - 1, start)
    return BetaBinomialTail(n, alpha, beta, start)


class BetaBinomialTail(_UrnTail):
    def term(self, r: Expr) -> Expr:
        n, alpha, beta, _ = self.args
        return beta_binomial_mass(n, alpha, beta, r)

    def limits(self) -> tuple[Expr, Expr]:
        return self.args[3], self.args[0]

    def ratio(self, r: Any, *parameters: Number) -> tuple[Any, Any]:
        n, alpha, beta = parameters
        return (r - n) * (r + alpha), (r + 1) * (r - n + 1 - beta)

    def mean(self) -> Expr:
        n, alpha, beta, _ = self.args
        return divide(n * alpha, alpha + beta)

    def is_log_concave(self, *parameters: Number) -> bool:
        return bool(parameters[1] >= 1 and parameters[2] >= 1)

    def complement(self) -> "BetaBinomialTail":
        n, alpha, beta, start = self.args
        return BetaBinomialTail(n, beta, alpha, n - start + 1)

    def exact_size_bits(self) -> int | None:
        n, alpha, beta, _ = self.args
        if not (alpha.is_Rational and beta.is_Rational):
            return None
        return 2 * int(n.p) * (bit_size(alpha) + bit_size(beta) + int(n.p.bit_length()))

    def exact_term(self) -> fmpq:
        n, alpha, beta, start = self.args
        rising = _rising(alpha, start.p) * _rising(beta, n.p - start.p) / _rising(alpha + beta, n.p)
        return to_flint(written_out(choose(n, start))) * rising


def _rising(base: Expr, count: int) -> fmpq:
    """base (base + 1) ... (base + count - 1)."""
    factors = range(base.p, base.p + count * base.q, base.q)
    return fmpq(balanced(fmpz, fmpz.__mul__, factors), fmpz(base.q) ** count) if count else fmpq(1)
