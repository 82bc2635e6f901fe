"""Continuous families on the positive numbers, and the beta family."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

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
    return (Piece(S.Zero, S.Infinity, (term,)),)


def _is_pole(distance_to_edge: Expr, shape: Expr) -> bool:
    return known_sign(distance_to_edge) == 0 and sign(shape - 1) < 0


def _rate(family: str, before: list[Any], unnamed: Any, rate: Any, scale: Any) -> Expr:
    name, given = one_of(family, before, unnamed, rate=rate, scale=scale)
    positive(name, given).check(family)
    return given if name == "rate" else 1 / given


class _GammaLike(Continuous):
    shape: Expr
    rate: Expr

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
    """Books differ on the second parameter, so it must be named, unless it is 1."""

    shape: Expr
    rate: Expr

    def __init__(self, shape: Any, rate_or_scale: Any = None, *, rate: Any = None, scale: Any = None) -> None:
        object.__setattr__(self, "shape", as_parameter(shape))
        object.__setattr__(self, "rate", _rate("Gamma", [shape], rate_or_scale, rate, scale))
        self.check_numbers()


@dataclass(frozen=True, init=False)
class Exponential(_GammaLike):
    """Books differ on the parameter, so it must be named, unless it is 1."""

    rate: Expr
    shape = S.One

    def __init__(self, rate_or_scale: Any = None, *, rate: Any = None, scale: Any = None) -> None:
        object.__setattr__(self, "rate", _rate("Exponential", [], rate_or_scale, rate, scale))


@dataclass(frozen=True)
class ChiSquared(_GammaLike):
    df: Expr
    rate = S.Half

    @property
    def shape(self) -> Expr:
        return self.df / 2

    def requirements(self) -> Iterator[Requirement]:
        yield positive("df", self.df)


class _WeibullLike(Continuous):
    """P(X > t) = exp(-rate * t^shape)."""

    shape: Expr
    rate: Expr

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
    shape: Expr
    scale: Expr

    @property
    def rate(self) -> Expr:
        return power(self.scale, -self.shape)

    def requirements(self) -> Iterator[Requirement]:
        yield positive("shape", self.shape)
        yield positive("scale", self.scale)


@dataclass(frozen=True)
class Rayleigh(_WeibullLike):
    scale: Expr
    shape = S(2)

    @property
    def rate(self) -> Expr:
        return 1 / (2 * self.scale**2)

    def requirements(self) -> Iterator[Requirement]:
        yield positive("scale", self.scale)


@dataclass(frozen=True)
class LogNormal(Continuous):
    """`mu` and `sigma` are the mean and the standard deviation of ln X."""

    mu: Expr
    sigma: Expr

    def requirements(self) -> Iterator[Requirement]:
        yield positive("sigma", self.sigma)

    @property
    def _logarithm(self) -> Normal:
        return Normal(self.mu, sd=self.sigma)

    def pieces(self) -> tuple[Piece, ...]:
        precision = 1 / self.sigma**2
        constant = -(self.mu**2 * precision + LOG_TWO_PI) / 2 - log(self.sigma)
        return _from_zero(Term.of(constant, (_LOG_X, self.mu * precision - 1), (_LOG_X**2, -precision / 2)))

    def density(self, x: Expr) -> Expr:
        return S.Zero if known_sign(x) == 0 else self._logarithm.density(log(x)) / x

    def below(self, t: Expr) -> Expr:
        return self._logarithm.below(log(t))

    def above(self, t: Expr) -> Expr:
        return self._logarithm.above(log(t))


@dataclass(frozen=True)
class Beta(Continuous):
    alpha: Expr
    beta: Expr

    def requirements(self) -> Iterator[Requirement]:
        yield positive("alpha", self.alpha)
        yield positive("beta", self.beta)

    def pieces(self) -> tuple[Piece, ...]:
        constant = log_gamma(self.alpha + self.beta) - log_gamma(self.alpha) - log_gamma(self.beta)
        return (Piece(S.Zero, S.One, (Term.of(constant, (_LOG_X, self.alpha - 1), (log(1 - X), self.beta - 1)),)),)

    def density(self, x: Expr) -> Expr:
        if _is_pole(x, self.alpha) or _is_pole(1 - x, self.beta):
            return S.Infinity
        height = gamma(self.alpha + self.beta) / (gamma(self.alpha) * gamma(self.beta))
        return height * power(x, self.alpha - 1) * power(1 - x, self.beta - 1)

    def below(self, t: Expr) -> Expr:
        return beta_below(self.alpha, self.beta, t)

    def above(self, t: Expr) -> Expr:
        return beta_below(self.beta, self.alpha, 1 - t)
