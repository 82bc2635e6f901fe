"""Tails of the binomial and Poisson distributions, as nodes, and the mass functions that they are sums of.

A node is an exact expression that is held unevaluated. Its digits come without summing its terms, as a ball: an
interval that is proved to hold the value. Its exact form is worked out only on request.

A tail is P(X >= start). Where the mirror image n - X is of the same family, a lower tail is the mirror's upper one.
"""

from typing import ClassVar

from flint import arb, fmpq, fmpz, fmpz_poly
from sympy import Expr, S, Symbol

from exactbayes.special.regularized import beta_ball, gamma_ball, with_guard_bits
from exactbayes.special.series import ExactOrBall, HypergeometricSeries
from exactbayes.special.sum_notation import SumNotation
from exactbayes.symbolic.build import choose, divide, exp, gamma, power
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.nodes import BallOf, Node
from exactbayes.symbolic.rationals import bit_size, to_rational
from exactbayes.symbolic.sympy_conversion import to_sympy


def binomial_mass(n: Expr, p: Expr, r: Expr) -> Expr:
    """C(n, r) p^r (1 - p)^(n - r)."""
    return choose(n, r) * power(p, r) * power(1 - p, n - r)


def poisson_mass(rate: Expr, r: Expr) -> Expr:
    """e^(-rate) rate^r / r!."""
    return exp(-rate) * divide(power(rate, r), gamma(r + 1))


def negative_binomial_mass(successes: Expr, p: Expr, r: Expr) -> Expr:
    """C(r + successes - 1, r) p^successes (1 - p)^r: the probability of r failures before so many successes."""
    return choose(r + successes - 1, r) * power(p, successes) * power(1 - p, r)


class Probability(Node):
    """A probability strictly between 0 and 1, whose complement is a node too."""

    spare_bits: ClassVar[int] = 1 << 13

    def ball(self, *numbers: ExactOrBall) -> arb:
        """A ball that holds the probability, given the values of the arguments."""
        raise NotImplementedError

    def complement(self) -> "Probability":
        """1 minus this, as a node of its own."""
        raise NotImplementedError

    def enclose(self, ball_of: BallOf) -> arb:
        """A ball that holds the value; `ball_of` encloses its parts."""
        return with_guard_bits(self.ball, self.args, ball_of)

    def evident_sign(self) -> int | None:
        """1, since the probability is positive; None if it holds symbols."""
        return None if self.free_symbols else 1

    def complement_form(self) -> Expr:
        """A number above 1/2 written as 1 - its complement, so that the 1 can cancel; anything else unchanged."""
        return 1 - self.complement() if not self.free_symbols and ball_at(self, 64) > 0.5 else self


class Tail(Probability):
    """A sum of masses. The arguments are the family's parameters, all numbers, and then the threshold."""

    def term(self, r: Expr) -> Expr:
        """P(X = r)."""
        raise NotImplementedError

    def limits(self) -> tuple[Expr, Expr]:
        """The first and the last outcome in the tail."""
        raise NotImplementedError

    def formula(self) -> Expr:
        """The sum that the tail is written as."""
        r = Symbol("r")
        return SumNotation(self.term(r), r, *self.limits())

    def to_sympy(self, *args: Expr) -> Expr:
        """The tail as SymPy's own `Sum`."""
        return to_sympy(self.formula())


def binomial_tail(n: Expr, p: Expr, start: Expr) -> Expr:
    """P(X >= start), for X ~ Binomial(n, p), an integer `start`, and parameters without symbols."""
    if start.p <= 0:
        return S.One
    if start.p > n.p:
        return S.Zero
    if p is S.Zero or p is S.One or (p is S.Half and 2 * start.p == n.p + 1):
        return p
    return BinomialTail(n, p, start)


class BinomialTail(Tail):
    """P(X >= start) = I_p(start, n - start + 1), with the arguments n, p, start. Make it with `binomial_tail`."""

    def term(self, r: Expr) -> Expr:
        """P(X = r)."""
        n, p, _ = self.args
        return binomial_mass(n, p, r)

    def limits(self) -> tuple[Expr, Expr]:
        """The first and the last outcome in the tail."""
        n, _, start = self.args
        return start, n

    def ball(self, *numbers: ExactOrBall) -> arb:
        """A ball that holds the probability, given the values of the arguments."""
        n, p, start = numbers
        return beta_ball(start, n - start + 1, p)

    def complement(self) -> "BinomialTail":
        """1 minus this, as a node of its own."""
        n, p, start = self.args
        return BinomialTail(n, 1 - p, n - start + 1)

    def exact_size_bits(self) -> int | None:
        """About how many bits the exact form has, to judge its cost; None unless the parameters are rational."""
        n, p, _ = self.args
        return 2 * n.p * (p.q - 1).bit_length() if p.is_Rational else None

    def evaluate_exactly(self) -> fmpq:
        """The tail, summed as an exact fraction."""
        return fmpq(*self.unreduced())

    def unreduced(self) -> tuple[fmpz, fmpz]:
        """The tail as (numerator, q^n), not in lowest terms, where q is the denominator of p.

        Of the tail and its complement, the one with fewer terms is summed.
        """
        n, p, start = self.args[0].p, self.args[1], self.args[2].p
        heads, tails = p.p, p.q - p.p
        denominator = fmpz(p.q) ** n
        if 2 * start > n:
            return _highest_binomial_terms(n, heads, tails, n - start + 1), denominator
        return denominator - _highest_binomial_terms(n, tails, heads, start), denominator


def _highest_binomial_terms(n: int, a: int, b: int, count: int) -> fmpz:
    """Σ C(n, r) a^r b^(n - r) over the `count` highest values of r, from n down."""
    top, _ = HypergeometricSeries(b * fmpz_poly([n, -1]), a * fmpz_poly([1, 1]), count).exact()
    # The series is top / (a^(count-1) (count-1)!), and its first term stands for a^n.
    return fmpz(a) ** (n - count + 1) * top // fmpz.fac_ui(fmpz(count - 1))


def poisson_tail(rate: Expr, threshold: Expr, *, upper: bool) -> Expr:
    """P(X >= threshold) if `upper`, or else P(X < threshold), for X ~ Poisson(rate) and an integer threshold."""
    if threshold.p <= 0:
        return S.One if upper else S.Zero
    if rate is S.Zero:
        return S.Zero if upper else S.One
    return PoissonAbove(rate, threshold) if upper else PoissonBelow(rate, threshold)


class _PoissonTail(Tail):
    """Either tail of a Poisson distribution, with the arguments rate, threshold. Make it with `poisson_tail`."""

    def term(self, r: Expr) -> Expr:
        """P(X = r)."""
        return poisson_mass(self.args[0], r)

    def exact_size_bits(self) -> int | None:
        """About how many bits the exact form has, to judge its cost; None unless the parameters are rational."""
        rate, threshold = self.args
        return 2 * threshold.p * (bit_size(rate) + threshold.p.bit_length()) if rate.is_Rational else None


class PoissonBelow(_PoissonTail):
    """P(X < threshold), which is the incomplete gamma function Q(threshold, rate)."""

    def limits(self) -> tuple[Expr, Expr]:
        """The first and the last outcome in the tail."""
        return S.Zero, self.args[1] - 1

    def ball(self, *numbers: ExactOrBall) -> arb:
        """A ball that holds the probability, given the values of the arguments."""
        rate, threshold = numbers
        return gamma_ball(threshold, rate, upper=True)

    def complement(self) -> "PoissonAbove":
        """1 minus this, as a node of its own."""
        return PoissonAbove(*self.args)

    def evaluate_exactly(self) -> Expr:
        """The tail in exact form: e^(-rate) times the fraction Σ rate^r / r! over r < threshold."""
        rate, threshold = self.args
        series = HypergeometricSeries(fmpz_poly([rate.p]), rate.q * fmpz_poly([1, 1]), threshold.p)
        return to_rational(fmpq(*series.exact())) * exp(-rate)


class PoissonAbove(_PoissonTail):
    """P(X >= threshold), which is the incomplete gamma function P(threshold, rate)."""

    def limits(self) -> tuple[Expr, Expr]:
        """The first and the last outcome in the tail."""
        return self.args[1], S.Infinity

    def ball(self, *numbers: ExactOrBall) -> arb:
        """A ball that holds the probability, given the values of the arguments."""
        rate, threshold = numbers
        return gamma_ball(threshold, rate, upper=False)

    def complement(self) -> PoissonBelow:
        """1 minus this, as a node of its own."""
        return PoissonBelow(*self.args)

    def evaluate_exactly(self) -> Expr:
        """The tail in exact form: 1 - P(X < threshold)."""
        return 1 - self.complement().evaluate_exactly()
