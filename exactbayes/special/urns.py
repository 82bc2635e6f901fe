"""Tails P(X >= start) of the hypergeometric and beta-binomial distributions, and their mass functions.

The ratio of consecutive masses is a rational function, so a tail is a series, summed outwards from the threshold.

A tail is a node: an exact expression that is held unevaluated. Its digits come from a ball, an interval that is proved
to hold it, and its exact fraction is worked out only on request.
"""

from typing import Any, Self

from flint import arb, arb_poly, fmpq, fmpq_poly, fmpz
from sympy import Expr, Integer, S

from exactbayes.special.regularized import with_guard_bits
from exactbayes.special.series import ExactOrBall, HypergeometricSeries, binary_splitting
from exactbayes.special.tails import Tail
from exactbayes.symbolic.build import choose, divide
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.exact_evaluation import written_out
from exactbayes.symbolic.nodes import BallOf
from exactbayes.symbolic.rationals import bit_size, to_flint


def hypergeometric_mass(population: Expr, successes: Expr, draws: Expr, r: Expr) -> Expr:
    """C(successes, r) C(population - successes, draws - r) / C(population, draws)."""
    return divide(choose(successes, r) * choose(population - successes, draws - r), choose(population, draws))


def beta_binomial_mass(n: Expr, alpha: Expr, beta: Expr, r: Expr) -> Expr:
    """C(r + α - 1, r) C(n - r + β - 1, n - r) / C(n + α + β - 1, n)."""
    return divide(choose(r + alpha - 1, r) * choose(n - r + beta - 1, n - r), choose(n + alpha + beta - 1, n))


class _UrnTail(Tail):
    """A tail that is the mass at its threshold times a `HypergeometricSeries`."""

    def mass_ratio(self, r: Any, *parameters: ExactOrBall) -> tuple[Any, Any]:
        """P(X = r + 1) / P(X = r), as a numerator and a denominator. All three are flint's polynomials of one type."""
        raise NotImplementedError

    def mean(self) -> Expr:
        """E[X]."""
        raise NotImplementedError

    def is_log_concave(self, *parameters: ExactOrBall) -> bool:
        """Whether `mass_ratio` never rises with r."""
        return True

    def exact_first_term(self) -> fmpq:
        """The mass at the threshold, for rational parameters."""
        raise NotImplementedError

    def complement(self) -> Self:
        """1 minus this, as a node of its own."""
        raise NotImplementedError

    def enclose(self, ball_of: BallOf) -> arb:
        """A ball that holds the value; `ball_of` encloses its parts."""
        start = self.args[-1]

        def summed(*numbers: ExactOrBall) -> arb:
            parameters = numbers[:-1]
            first_term: arb = ball_of(self.term(start))
            return self._series(*parameters).ball(self.is_log_concave(*parameters)) * first_term

        if ball_at(self.mean() - start, 128) > 0:  # then the complement starts beyond its own mean
            complement: arb = ball_of(self.complement())
            return 1 - complement
        return with_guard_bits(summed, self.args, ball_of)

    def evaluate_exactly(self) -> fmpq:
        """The tail as an exact fraction, for rational parameters. Its complement is summed if that has fewer terms."""
        complement = self.complement()
        if complement._term_count() < self._term_count():
            return 1 - complement.evaluate_exactly()
        return self.exact_first_term() * fmpq(*self._series(*map(to_flint, self.args[:-1])).exact())

    def _term_count(self) -> int:
        """The number of outcomes in the tail."""
        first, last = self.limits()
        return last.p - first.p + 1

    def _series(self, *parameters: ExactOrBall) -> HypergeometricSeries:
        """The series Σ P(X = r) / P(X = start) over the tail: the tail divided by its first term."""
        start = self.args[-1].p
        if all(isinstance(parameter, fmpq) for parameter in parameters):
            top, bottom = self.mass_ratio(fmpq_poly([start, 1]), *parameters)
            top, bottom = top.numer() * bottom.denom(), bottom.numer() * top.denom()
        else:
            top, bottom = self.mass_ratio(arb_poly([start, 1]), *map(arb, parameters))
        return HypergeometricSeries(top, bottom, self._term_count())


def hypergeometric_tail(population: Expr, successes: Expr, draws: Expr, start: Expr) -> Expr:
    """P(X >= start), where X counts the successes among draws without replacement. All four are integers."""
    if start.p <= max(0, draws.p + successes.p - population.p):
        return S.One
    if start.p > min(successes.p, draws.p):
        return S.Zero
    return HypergeometricTail(population, successes, draws, start)


class HypergeometricTail(_UrnTail):
    """P(X >= start), with the arguments population, successes, draws, start. Make it with `hypergeometric_tail`."""

    def term(self, r: Expr) -> Expr:
        """P(X = r)."""
        population, successes, draws, _ = self.args
        return hypergeometric_mass(population, successes, draws, r)

    def limits(self) -> tuple[Expr, Expr]:
        """The first and the last outcome in the tail."""
        _, successes, draws, start = self.args
        return start, Integer(min(successes.p, draws.p))

    def mass_ratio(self, r: Any, *parameters: ExactOrBall) -> tuple[Any, Any]:
        """P(X = r + 1) / P(X = r), as a numerator and a denominator. All three are flint's polynomials of one type."""
        population, successes, draws = parameters
        return (r - successes) * (r - draws), (r + 1) * (r + population - successes - draws + 1)

    def mean(self) -> Expr:
        """E[X]."""
        population, successes, draws, _ = self.args
        return successes * draws / population

    def complement(self) -> "HypergeometricTail":
        """1 minus this, as a node of its own."""
        population, successes, draws, start = self.args
        return HypergeometricTail(population, population - successes, draws, draws - start + 1)

    def exact_size_bits(self) -> int:
        """About how many bits the exact fraction has, to judge the cost of working it out."""
        population = self.args[0].p
        _, draws, _ = self._with_fewest_draws()
        return 2 * min(population, min(draws.p, population - draws.p) * population.bit_length())

    def exact_first_term(self) -> fmpq:
        """The mass at the threshold, for rational parameters."""
        return to_flint(written_out(hypergeometric_mass(self.args[0], *self._with_fewest_draws())))

    def _with_fewest_draws(self) -> tuple[Expr, Expr, Expr]:
        """(successes, draws, start) of the equal tail whose C(population, draws) is least, and so cheapest.

        The tails are equal because the two-by-two table of counts may be transposed, or read from its opposite corner.
        """
        population, successes, draws, start = self.args
        failures, undrawn = population - successes, population - draws
        opposite = population - successes - draws + start
        equal_tails = [
            (successes, draws, start),
            (draws, successes, start),
            (failures, undrawn, opposite),
            (undrawn, failures, opposite),
        ]
        return min(equal_tails, key=lambda tail: min(tail[1].p, population.p - tail[1].p))


def beta_binomial_tail(n: Expr, alpha: Expr, beta: Expr, start: Expr) -> Expr:
    """P(X >= start), for X ~ BetaBinomial(n, α, β), an integer `start`, and parameters without symbols."""
    if start.p <= 0:
        return S.One
    if start.p > n.p:
        return S.Zero
    if alpha.is_Integer and beta.is_Integer:
        # Shuffle n items with alpha + beta - 1 marks: the count is that of the items before mark number alpha.
        return hypergeometric_tail(n + alpha + beta - 1, n, start + alpha - 1, start)
    return BetaBinomialTail(n, alpha, beta, start)


class BetaBinomialTail(_UrnTail):
    """P(X >= start), with the arguments n, α, β, start. Make it with `beta_binomial_tail`."""

    def term(self, r: Expr) -> Expr:
        """P(X = r)."""
        n, alpha, beta, _ = self.args
        return beta_binomial_mass(n, alpha, beta, r)

    def limits(self) -> tuple[Expr, Expr]:
        """The first and the last outcome in the tail."""
        n, _, _, start = self.args
        return start, n

    def mass_ratio(self, r: Any, *parameters: ExactOrBall) -> tuple[Any, Any]:
        """P(X = r + 1) / P(X = r), as a numerator and a denominator. All three are flint's polynomials of one type."""
        n, alpha, beta = parameters
        return (r - n) * (r + alpha), (r + 1) * (r - n + 1 - beta)

    def mean(self) -> Expr:
        """E[X]."""
        n, alpha, beta, _ = self.args
        return divide(n * alpha, alpha + beta)

    def is_log_concave(self, *parameters: ExactOrBall) -> bool:
        """Whether `mass_ratio` never rises with r."""
        _, alpha, beta = parameters
        return alpha >= 1 and beta >= 1

    def complement(self) -> "BetaBinomialTail":
        """1 minus this, as a node of its own."""
        n, alpha, beta, start = self.args
        return BetaBinomialTail(n, beta, alpha, n - start + 1)

    def exact_size_bits(self) -> int | None:
        """About how many bits the exact fraction has, to judge its cost; None unless α and β are rational."""
        n, alpha, beta, _ = self.args
        if not (alpha.is_Rational and beta.is_Rational):
            return None
        return 2 * n.p * (bit_size(alpha) + bit_size(beta) + n.p.bit_length())

    def exact_first_term(self) -> fmpq:
        """The mass at the threshold, for rational parameters."""
        n, alpha, beta, start = self.args
        rising = _rising_factorial(alpha, start.p) * _rising_factorial(beta, n.p - start.p)
        return to_flint(written_out(choose(n, start))) * (rising / _rising_factorial(alpha + beta, n.p))


def _rising_factorial(base: Expr, count: int) -> fmpq:
    """base (base + 1) ... (base + count - 1), for a rational base."""
    if not count:
        return fmpq(1)
    numerators = range(base.p, base.p + count * base.q, base.q)
    return fmpq(binary_splitting(fmpz, fmpz.__mul__, numerators), fmpz(base.q) ** count)
