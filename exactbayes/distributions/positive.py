"""Continuous families on the positive numbers, and the beta family.

A family gives its density twice: `density` is the textbook's formula, and `pieces` has it as terms
exp(constant + Σ coefficient * statistic), from which decision boundaries are solved. A statistic is a function of x,
and a `Piece` is an interval with its terms. `below(t)` is P(X < t), and `above(t)` is P(X >= t). `requirements` are the
ranges of the parameters.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sympy import Expr, S

from exactbayes.analysis.piecewise import Piece
from exactbayes.analysis.terms import Term, X
from exactbayes.distributions.continuous import LOG_TWO_PI, Continuous, Normal
from exactbayes.distributions.parameters import Requirement, one_of, positive
from exactbayes.parsing.numbers import as_parameter
from exactbayes.special.incomplete import beta_below, gamma_above, gamma_below
from exactbayes.symbolic.build import exp, gamma, log, log_gamma, power
from exactbayes.symbolic.signs.proved import known_sign, sign

_LOG_X = log(X)


def _from_zero(term: Term) -> tuple[Piece, ...]:
    """The pieces of a density that is one term on the positive numbers."""
    return (Piece(S.Zero, S.Infinity, (term,)),)


def _is_pole(distance_to_edge: Expr, shape: Expr) -> bool:
    """Whether distance^(shape - 1) is infinite: the distance is 0, and shape < 1."""
    return known_sign(distance_to_edge) == 0 and sign(shape - 1) < 0


def _rate(family: str, before: list[Any], unnamed: Any, rate: Any, scale: Any) -> Expr:
    """The rate, from a parameter that was given as a rate, as a scale = 1/rate, or as 1 without a name.

    `family` and the arguments `before` this one serve only for the error message.
    """
    name, given = one_of(family, before, unnamed, rate=rate, scale=scale)
    positive(name, given).check(family)
    return given if name == "rate" else 1 / given


class _ShapeAndRate(Continuous):
    """A family with a shape and a rate, each of which is a field, a constant or a property of the subclass."""

    if TYPE_CHECKING:

        @property
        def shape(self) -> Expr: ...

        @property
        def rate(self) -> Expr: ...


class _GammaLike(_ShapeAndRate):
    """p(x) = rate^shape x^(shape - 1) exp(-rate x) / Γ(shape)."""

    def requirements(self) -> Iterator[Requirement]:
        yield positive("shape", self.shape)
        yield positive("rate", self.rate)

    def pieces(self) -> tuple[Piece, ...]:
        constant = self.shape * log(self.rate) - log_gamma(self.shape)
        return _from_zero(Term.of(constant, (_LOG_X, self.shape - 1), (X, -self.rate)))

    def density(self, x: Expr) -> Expr:
        if _is_pole(x, self.shape):
            return S.Infinity
        return power(self.rate, self.shape) * power(x, self.shape - 1) * exp(-self.rate * x) / gamma(self.shape)

    def below(self, t: Expr) -> Expr:
        return gamma_below(self.shape, self.rate * t)

    def above(self, t: Expr) -> Expr:
        return gamma_above(self.shape, self.rate * t)


@dataclass(frozen=True, init=False)
class Gamma(_GammaLike):
    """p(x) ∝ x^(shape - 1) exp(-rate x), where rate = 1/scale.

    Books differ on the second parameter, so it must be named, unless it is 1.
    """

    shape: Expr
    rate: Expr
    keyword_parameters = ("rate",)

    def __init__(self, shape: Any, rate_or_scale: Any = None, *, rate: Any = None, scale: Any = None) -> None:
        object.__setattr__(self, "shape", as_parameter(shape))
        object.__setattr__(self, "rate", _rate("Gamma", [shape], rate_or_scale, rate, scale))
        self.check_numbers()


@dataclass(frozen=True, init=False)
class Exponential(_GammaLike):
    """p(x) = rate exp(-rate x), where rate = 1/scale.

    Books differ on the parameter, so it must be named, unless it is 1.
    """

    rate: Expr
    shape = S.One
    keyword_parameters = ("rate",)

    def __init__(self, rate_or_scale: Any = None, *, rate: Any = None, scale: Any = None) -> None:
        object.__setattr__(self, "rate", _rate("Exponential", [], rate_or_scale, rate, scale))


@dataclass(frozen=True)
class ChiSquared(_GammaLike):
    """The sum of the squares of `df` standard normals: the gamma family of shape df/2 and rate 1/2."""

    df: Expr
    rate = S.Half

    @property
    def shape(self) -> Expr:
        """df/2."""
        return self.df / 2

    def requirements(self) -> Iterator[Requirement]:
        yield positive("df", self.df)


class _WeibullLike(_ShapeAndRate):
    """P(X > t) = exp(-rate * t^shape)."""

    def pieces(self) -> tuple[Piece, ...]:
        constant = log(self.shape) + log(self.rate)
        return _from_zero(Term.of(constant, (_LOG_X, self.shape - 1), (power(X, self.shape), -self.rate)))

    def density(self, x: Expr) -> Expr:
        if _is_pole(x, self.shape):
            return S.Infinity
        return self.shape * self.rate * power(x, self.shape - 1) * self.above(x)

    def below(self, t: Expr) -> Expr:
        return 1 - self.above(t)

    def above(self, t: Expr) -> Expr:
        return exp(-self.rate * power(t, self.shape))


@dataclass(frozen=True)
class Weibull(_WeibullLike):
    """P(X > t) = exp(-(t/scale)^shape)."""

    shape: Expr
    scale: Expr

    @property
    def rate(self) -> Expr:
        """scale^(-shape)."""
        return power(self.scale, -self.shape)

    def requirements(self) -> Iterator[Requirement]:
        yield positive("shape", self.shape)
        yield positive("scale", self.scale)


@dataclass(frozen=True)
class Rayleigh(_WeibullLike):
    """P(X > t) = exp(-t²/(2 scale²))."""

    scale: Expr
    shape = S(2)

    @property
    def rate(self) -> Expr:
        """1/(2 scale²)."""
        return 1 / (2 * self.scale**2)

    def requirements(self) -> Iterator[Requirement]:
        yield positive("scale", self.scale)


@dataclass(frozen=True)
class LogNormal(Continuous):
    """ln X is normal, with the mean `mu` and the standard deviation `sigma`."""

    mu: Expr
    sigma: Expr

    def requirements(self) -> Iterator[Requirement]:
        yield positive("sigma", self.sigma)

    @property
    def _logarithm(self) -> Normal:
        """The distribution of ln X."""
        return Normal(self.mu, sd=self.sigma)

    def pieces(self) -> tuple[Piece, ...]:
        precision = 1 / self.sigma**2
        constant = -(self.mu**2 * precision + LOG_TWO_PI) / 2 - log(self.sigma)
        return _from_zero(Term.of(constant, (_LOG_X, self.mu * precision - 1), (_LOG_X**2, -precision / 2)))

    def density(self, x: Expr) -> Expr:
        if known_sign(x) == 0:
            return S.Zero
        return self._logarithm.density(log(x)) / x

    def below(self, t: Expr) -> Expr:
        return self._logarithm.below(log(t))

    def above(self, t: Expr) -> Expr:
        return self._logarithm.above(log(t))


@dataclass(frozen=True)
class Pareto(Continuous):
    """P(X > t) = (scale/t)^shape, for t >= scale."""

    shape: Expr
    scale: Expr

    def requirements(self) -> Iterator[Requirement]:
        yield positive("shape", self.shape)
        yield positive("scale", self.scale)

    def pieces(self) -> tuple[Piece, ...]:
        constant = log(self.shape) + self.shape * log(self.scale)
        return (Piece(self.scale, S.Infinity, (Term.of(constant, (_LOG_X, -self.shape - 1)),)),)

    def density(self, x: Expr) -> Expr:
        return self.shape * self.above(x) / x

    def below(self, t: Expr) -> Expr:
        return 1 - self.above(t)

    def above(self, t: Expr) -> Expr:
        return power(self.scale / t, self.shape)


@dataclass(frozen=True)
class Beta(Continuous):
    """p(x) = x^(alpha - 1) (1 - x)^(beta - 1) / B(alpha, beta), from 0 to 1."""

    alpha: Expr
    beta: Expr

    def requirements(self) -> Iterator[Requirement]:
        yield positive("alpha", self.alpha)
        yield positive("beta", self.beta)

    def pieces(self) -> tuple[Piece, ...]:
        constant = log_gamma(self.alpha + self.beta) - log_gamma(self.alpha) - log_gamma(self.beta)
        term = Term.of(constant, (_LOG_X, self.alpha - 1), (log(1 - X), self.beta - 1))
        return (Piece(S.Zero, S.One, (term,)),)

    def density(self, x: Expr) -> Expr:
        if _is_pole(x, self.alpha) or _is_pole(1 - x, self.beta):
            return S.Infinity
        height = gamma(self.alpha + self.beta) / (gamma(self.alpha) * gamma(self.beta))
        return height * power(x, self.alpha - 1) * power(1 - x, self.beta - 1)

    def below(self, t: Expr) -> Expr:
        return beta_below(self.alpha, self.beta, t)

    def above(self, t: Expr) -> Expr:
        return beta_below(self.beta, self.alpha, 1 - t)


FAMILIES = (Exponential, Gamma, ChiSquared, Beta, Rayleigh, Weibull, LogNormal, Pareto)
