"""Continuous families on the whole line, or on an interval where the density is linear."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from sympy import Expr, Mul, S

from exactbayes.analysis.piecewise import Piece
from exactbayes.analysis.terms import Term, X
from exactbayes.distributions.base import Kind, OneFeature
from exactbayes.distributions.parameters import Requirement, greater, one_of, positive
from exactbayes.parsing.numbers import as_parameter
from exactbayes.special.incomplete import beta_below
from exactbayes.symbolic.build import absolute, atan, exp, gamma, log, log_gamma, phi, power, sqrt
from exactbayes.symbolic.ordering import is_less
from exactbayes.symbolic.weighted_sums import weighted_total

LOG_TWO_PI = log(2 * S.Pi)


@dataclass(frozen=True)
class Continuous(OneFeature):
    kind = Kind.CONTINUOUS


@dataclass(frozen=True)
class _Symmetric(Continuous):
    """A family that is symmetric about `location`, and whose standard form gives `standard_below`."""

    support = (S.NegativeInfinity, S.Infinity)

    def standardised(self, x: Expr) -> Expr:
        raise NotImplementedError

    def standard_below(self, z: Expr) -> Expr:
        raise NotImplementedError

    def below(self, t: Expr) -> Expr:
        return self.standard_below(self.standardised(t))

    def above(self, t: Expr) -> Expr:
        return self.standard_below(weighted_total([(S.NegativeOne, self.standardised(t))]))


class _LocationScale:
    location: Expr
    scale: Expr

    def requirements(self) -> Iterator[Requirement]:
        yield positive("scale", self.scale)

    def standardised(self, x: Expr) -> Expr:
        return _standardised(x, self.location, self.scale)


def _standardised(x: Expr, location: Expr, scale: Expr) -> Expr:
    if scale.is_Rational and location.is_Rational:
        return weighted_total([(1 / scale, x), (-location / scale, S.One)])
    return (x - location) / scale


def _on_the_line(term: Term) -> tuple[Piece, ...]:
    return (Piece(S.NegativeInfinity, S.Infinity, (term,)),)


@dataclass(frozen=True, init=False)
class Normal(_Symmetric):
    """Books differ on the second parameter, so it must be named, unless it is 1 or a symbol squared."""

    mean: Expr
    variance: Expr
    given_sd: Expr | None = field(compare=False, repr=False)

    def __init__(self, mean: Any, variance_or_sd: Any = None, *, variance: Any = None, sd: Any = None) -> None:
        if variance_or_sd is not None and variance is None and sd is None:
            variance_or_sd = as_parameter(variance_or_sd)
            if variance_or_sd.is_Pow and variance_or_sd.exp == 2:
                variance, variance_or_sd = variance_or_sd, None
        name, spread = one_of("Normal", [mean], variance_or_sd, variance=variance, sd=sd)
        object.__setattr__(self, "mean", as_parameter(mean))
        object.__setattr__(self, "variance", spread if name == "variance" else power(spread, 2))
        object.__setattr__(self, "given_sd", spread if name == "sd" else None)
        self.check_numbers()

    @property
    def sd(self) -> Expr:
        return sqrt(self.variance) if self.given_sd is None else self.given_sd

    def requirements(self) -> Iterator[Requirement]:
        if self.given_sd is not None:
            yield positive("sd", self.given_sd)
            return
        for factor in Mul.make_args(self.variance):
            if factor.is_Pow and factor.exp == 2 and factor.base.is_Symbol:  # the σ of σ² or σ²/n
                yield positive("sd", factor.base)
        yield positive("variance", self.variance)

    def pieces(self) -> tuple[Piece, ...]:
        precision = 1 / self.variance
        constant = -(self.mean**2 * precision + LOG_TWO_PI + log(self.variance)) / 2
        return _on_the_line(Term.of(constant, (X, self.mean * precision), (X**2, -precision / 2)))

    def density(self, x: Expr) -> Expr:
        return exp(-power(x - self.mean, 2) / (2 * self.variance)) / (sqrt(2 * S.Pi) * self.sd)

    def standardised(self, x: Expr) -> Expr:
        return _standardised(x, self.mean, self.sd)

    def standard_below(self, z: Expr) -> Expr:
        return phi(z)


@dataclass(frozen=True)
class Laplace(_LocationScale, _Symmetric):
    location: Expr
    scale: Expr

    def pieces(self) -> tuple[Piece, ...]:
        left, right = (
            Term.of(-side * self.location / self.scale - log(2 * self.scale), (X, side / self.scale))
            for side in (1, -1)
        )
        return Piece(S.NegativeInfinity, self.location, (left,)), Piece(self.location, S.Infinity, (right,))

    def density(self, x: Expr) -> Expr:
        return exp(-absolute(x - self.location) / self.scale) / (2 * self.scale)

    def standard_below(self, z: Expr) -> Expr:
        return 1 - exp(-z) / 2 if is_less(S.Zero, z) else exp(z) / 2


@dataclass(frozen=True)
class Cauchy(_LocationScale, _Symmetric):
    location: Expr
    scale: Expr

    def pieces(self) -> tuple[Piece, ...]:
        return _on_the_line(Term.of(log(self.scale) - log(S.Pi), (log((X - self.location) ** 2 + self.scale**2), -1)))

    def density(self, x: Expr) -> Expr:
        return self.scale / (S.Pi * (power(x - self.location, 2) + self.scale**2))

    def standard_below(self, z: Expr) -> Expr:
        return S.Half + atan(z) / S.Pi


@dataclass(frozen=True)
class Logistic(_LocationScale, _Symmetric):
    location: Expr
    scale: Expr

    def pieces(self) -> tuple[Piece, ...]:
        constant, softplus = self.location / self.scale - log(self.scale), log(1 + exp(-self.standardised(X)))
        return _on_the_line(Term.of(constant, (X, -1 / self.scale), (softplus, -2)))

    def density(self, x: Expr) -> Expr:
        odds = exp(-self.standardised(x))
        return odds / (self.scale * (1 + odds) ** 2)

    def standard_below(self, z: Expr) -> Expr:
        return 1 / (1 + exp(-z))


@dataclass(frozen=True)
class StudentT(_LocationScale, _Symmetric):
    df: Expr
    location: Expr = S.Zero
    scale: Expr = S.One

    def requirements(self) -> Iterator[Requirement]:
        yield positive("df", self.df)
        yield from super().requirements()

    def pieces(self) -> tuple[Piece, ...]:
        spread, half = self.df * self.scale**2, self.df / 2
        constant = log_gamma(half + S.Half) - log_gamma(half) - log(S.Pi) / 2 + half * log(spread)
        return _on_the_line(Term.of(constant, (log((X - self.location) ** 2 + spread), -half - S.Half)))

    def density(self, x: Expr) -> Expr:
        half = self.df / 2
        height = gamma(half + S.Half) / (gamma(half) * sqrt(self.df * S.Pi) * self.scale)
        return height * power(1 + power(self.standardised(x), 2) / self.df, -half - S.Half)

    def standard_below(self, z: Expr) -> Expr:
        tail = beta_below(self.df / 2, S.Half, self.df / (self.df + power(z, 2))) / 2
        return 1 - tail if is_less(S.Zero, z) else tail


@dataclass(frozen=True)
class Uniform(Continuous):
    low: Expr
    high: Expr

    def requirements(self) -> Iterator[Requirement]:
        yield greater("high", self.high, "low", self.low)

    def pieces(self) -> tuple[Piece, ...]:
        return (Piece(self.low, self.high, (Term.of(S.Zero).times(1 / (self.high - self.low)),)),)

    def density(self, x: Expr) -> Expr:
        return 1 / (self.high - self.low)

    def below(self, t: Expr) -> Expr:
        return self.between(self.low, t)

    def above(self, t: Expr) -> Expr:
        return self.between(t, self.high)

    def between(self, low: Expr, high: Expr) -> Expr:
        return (high - low) / (self.high - self.low)


@dataclass(frozen=True)
class Triangular(Continuous):
    low: Expr
    mode: Expr
    high: Expr

    def requirements(self) -> Iterator[Requirement]:
        yield greater("high", self.high, "low", self.low)
        if self.mode not in (self.low, self.high):
            yield Requirement("mode", self.mode, "between low and high", self.low, self.high, closed=True)

    def _slope(self, width: Expr) -> Expr:
        return 2 / (width * (self.high - self.low))

    def pieces(self) -> tuple[Piece, ...]:
        sides = (self.low, self.mode, X - self.low), (self.mode, self.high, self.high - X)
        return tuple(
            Piece(low, high, (Term.of(S.Zero, (log(distance), 1)).times(self._slope(high - low)),))
            for low, high, distance in sides
            if is_less(low, high)
        )

    def _is_rising(self, x: Expr) -> bool:
        return is_less(x, self.mode) or not is_less(self.mode, self.high)

    def density(self, x: Expr) -> Expr:
        if self._is_rising(x):
            return self._slope(self.mode - self.low) * (x - self.low)
        return self._slope(self.high - self.mode) * (self.high - x)

    def below(self, t: Expr) -> Expr:
        return self.density(t) * (t - self.low) / 2 if self._is_rising(t) else 1 - self.above(t)

    def above(self, t: Expr) -> Expr:
        return 1 - self.below(t) if self._is_rising(t) else self.density(t) * (self.high - t) / 2
