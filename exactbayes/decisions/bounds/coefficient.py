"""The Chernoff coefficient of two classes f and g: the affinity ρ(s) = ∫ f^s g^(1-s), where both are positive.

ρ(1/2) is Bhattacharyya's coefficient, and the slope of ln ρ at 1 is Kullback and Leibler's divergence.
"""

from collections import Counter
from dataclasses import dataclass

from sympy import Add, Expr, Mul, S

from exactbayes.decisions.bounds.feature_overlaps import Overlap, extended_sum, overlap_of
from exactbayes.distributions.base import Distribution
from exactbayes.distributions.counts import Bernoulli, Binomial, Geometric, NegativeBinomial
from exactbayes.distributions.independent import Product, Repeated
from exactbayes.symbolic.build import power
from exactbayes.symbolic.signs.proved import known_sign, sign


@dataclass(frozen=True)
class ChernoffCoefficient:
    """ρ(s) = Π_k ρ_k(s)^(n_k), over independent features.

    `factors` has a pair for each kind of feature: an `Overlap`, which computes its ρ_k, and the number n_k of such
    features. Each exponent `s` is a number in [0, 1], or the symbol `feature_overlaps.EXPONENT`.
    """

    factors: tuple[tuple[Overlap, Expr], ...]

    @classmethod
    def of(cls, first: Distribution, second: Distribution) -> "ChernoffCoefficient":
        """The coefficient of f = first and g = second, with a factor for each independent part that both split into."""
        if first == second:
            return cls(())
        (draw, count), (other_draw, other_count) = _as_draws(first), _as_draws(second)
        if type(first) is type(second) and draw is not first and known_sign(count - other_count) == 0:
            return cls.of(draw, other_draw).repeated(count)
        if isinstance(first, Product) and isinstance(second, Product) and _dimensions(first) == _dimensions(second):
            factors: list[tuple[Overlap, Expr]] = []
            for pair, times in Counter(zip(first.factors, second.factors, strict=True)).items():
                factors += [(overlap, times * n) for overlap, n in cls.of(*pair).factors]
            return cls(tuple(factors))
        return cls(((overlap_of(first, second), S.One),))

    def repeated(self, count: Expr) -> "ChernoffCoefficient":
        """ρ(s)^count: the coefficient of `count` independent draws.

        For zero draws the coefficient is 1. The formulas in a symbolic count are right at 0 only where f and g have the
        same support; otherwise count = 0 is treated separately.
        """
        holds_at_zero = bool(count.free_symbols) and self.is_one_at(0) and self.is_one_at(1)
        if not holds_at_zero and sign(count) == 0:
            return ChernoffCoefficient(())
        return ChernoffCoefficient(tuple((overlap, count * n) for overlap, n in self.factors))

    @property
    def is_disjoint(self) -> bool:
        """Whether f and g are nowhere both positive, so that ρ is 0."""
        return any(overlap.is_disjoint for overlap, _ in self.factors)

    def is_one_at(self, end: int) -> bool:
        """Whether ρ(end) = 1: at 1, if f lies within the support of g; at 0, if g lies within that of f."""
        return all(overlap.is_one_at(end) for overlap, _ in self.factors)

    def affinity(self, s: Expr) -> Expr:
        """ρ(s)."""
        if self.is_disjoint:
            return S.Zero
        return Mul(*(power(overlap.affinity(s), n) for overlap, n in self.factors))

    def log_affinity(self, s: Expr) -> Expr:
        """ln ρ(s)."""
        if self.is_disjoint:
            return S.NegativeInfinity
        return Add(*(n * overlap.log_affinity(s) for overlap, n in self.factors))

    def log_slope(self, s: Expr) -> Expr:
        """The derivative of ln ρ at s. It can be -∞ only at s = 0, and +∞ only at s = 1."""
        parts = []
        for overlap, n in self.factors:
            slope = overlap.log_slope(s)
            parts.append(slope if slope.is_infinite else slope * n)
        return extended_sum(parts)

    def scaled_slope(self, s: Expr, shift: Expr) -> Expr:
        """A positive multiple of log_slope(s) + shift, which has the same sign and may take fewer integrals.

        With shift = ln(π₁ / π₂), its zero is the best exponent of Chernoff's bound.
        """
        if len(self.factors) == 1:
            overlap, n = self.factors[0]
            return overlap.scaled_slope(s, shift / n)
        return extended_sum([self.log_slope(s), shift])

    def divergence(self) -> Expr:
        """Kullback and Leibler's ∫ f ln(f/g)."""
        return self.log_slope(S.One) if self.is_one_at(1) else S.Infinity


def _dimensions(distribution: Product) -> list[int]:
    """The number of features in each independent part of the distribution, to tell whether two split alike."""
    return [factor.dimension for factor in distribution.factors]


def _as_draws(distribution: Distribution) -> tuple[Distribution, Expr]:
    """(one draw, their count), where it is the distribution of several draws or of their sum; else (itself, 1).

    Within one family, a sum of equally many draws has the likelihood ratio of the draws themselves.
    """
    if isinstance(distribution, Repeated):
        return distribution.draw, distribution.n
    if isinstance(distribution, Binomial):
        return Bernoulli(distribution.p), distribution.n
    if isinstance(distribution, NegativeBinomial):
        return Geometric(distribution.p, S.Zero), distribution.successes
    return distribution, S.One
