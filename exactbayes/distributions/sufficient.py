"""Reducing independent draws to a sufficient statistic, which gives the same posteriors as all the draws do."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import singledispatch
from typing import Any

from sympy import Expr, S, Symbol

from exactbayes import limits
from exactbayes.analysis.terms import X
from exactbayes.distributions.base import Distribution, Kind, common_outcomes
from exactbayes.distributions.continuous import Laplace, Normal
from exactbayes.distributions.counts import Binomial, Geometric, NegativeBinomial, Poisson
from exactbayes.distributions.independent import Independent, Product, Repeated, factors_of, is_binary
from exactbayes.distributions.mixture import Mixture
from exactbayes.distributions.multivariate import MultivariateNormal
from exactbayes.distributions.positive import ChiSquared, Exponential, Gamma, LogNormal, Rayleigh, Weibull
from exactbayes.distributions.tables import Unobserved
from exactbayes.symbolic.build import absolute, log, power
from exactbayes.symbolic.substitution import substitute
from exactbayes.typesetting.blocks import Math, formula, joined


@dataclass(frozen=True)
class Statistic:
    """The sum over the `n` draws of `summand`, a formula in x, or its mean; or the count of the outcome `counted`."""

    name: str
    n: Expr
    summand: Expr = X
    is_mean: bool = False
    counted: Any = None
    letter: str = "x"  # that names a draw

    @property
    def formula(self) -> Math:
        """In x1, x2, ..., as text and as LaTeX."""
        count, (first, second) = formula(self.n), (self._term(formula(S(index))) for index in (1, 2))
        count = count if self.n.is_Atom else Math(f"({count.text})", count.latex)
        last = self._term(count)
        terms = (first, second) if self.n == 2 else (first, second, last) if self.n == 3 else (first, _DOTS, last)
        total = joined(*(part for term in terms for part in (" + ", term)))
        total = Math(total.text.removeprefix(" + "), total.latex.removeprefix(" + ").strip())
        if not self.is_mean:
            return total
        return Math(f"({total.text})/{count.text}", rf"\frac{{{total.latex}}}{{{count.latex}}}")

    def _term(self, index: Math) -> Math:
        draw = Math(self.letter + index.text, f"{self.letter}_{{{index.latex}}}")
        if self.counted is not None:
            return joined("[", draw, " = ", formula(self.counted), "]")
        term = formula(self.summand, decimals=True, names={X: draw})
        return joined("(", term, ")") if self.summand.is_Add else term


_DOTS = Math("...", r"\dots")
Reduction = tuple[tuple[Distribution, ...], Statistic | None]
# A statistic, what the classes must share for it to be sufficient, and its distribution in this class.
# Where they share that, their likelihoods differ by a factor that depends on the statistic alone (Fisher-Neyman).
Summary = tuple[Statistic, Any, Distribution]


def reduced(likelihoods: Sequence[Distribution], *, keep_features: bool) -> Reduction:
    """Distributions that pose the same decision problem, and the statistic that they are of, unless it is all draws."""
    if keep_features:
        return as_normal_vectors(likelihoods), None
    dimension = likelihoods[0].dimension
    if dimension == 0:
        return (Unobserved(),) * len(likelihoods), None
    if dimension == 1:
        return tuple(map(_only_feature, likelihoods)), None
    for statistic, _, laws in _common_summaries(likelihoods):
        return laws, statistic
    return _as_coins(likelihoods) or (as_normal_vectors(likelihoods), None)


def _only_feature(likelihood: Distribution) -> Distribution:
    if isinstance(likelihood, Mixture):
        return Mixture(likelihood.weights, tuple(map(_only_feature, likelihood.components)))
    return _only_feature(likelihood.factors[0]) if isinstance(likelihood, Product) else likelihood


def _common_summaries(likelihoods: Sequence[Distribution]) -> Iterator[tuple[Statistic, Any, tuple[Distribution, ...]]]:
    each = [{(statistic, shared): law for statistic, shared, law in _summaries(one)} for one in likelihoods]
    for key in each[0]:
        if all(key in laws for laws in each):
            yield *key, tuple(laws[key] for laws in each)


def _summaries(likelihood: Distribution) -> Iterator[Summary]:
    if isinstance(likelihood, Mixture):
        for statistic, shared, laws in _common_summaries(likelihood.components):
            yield statistic, shared, Mixture(likelihood.weights, laws)
    elif isinstance(likelihood, Repeated):
        draw: Distribution = likelihood.draw
        n = likelihood.n
        while isinstance(draw, Repeated):
            n, draw = n * draw.n, draw.draw
        yield from _of_draws(as_normal_vectors([draw])[0] if isinstance(draw, Product) else draw, n)
    elif isinstance(likelihood, Independent) and len(set(likelihood.features)) == 1:
        feature, n = likelihood.features[0], S(len(likelihood.features))
        # Finite features, and normal ones within the limit, have a road on which each feature keeps its name.
        is_normal_vector = isinstance(feature, Normal) and n.p <= limits.DIMENSIONS
        if feature.kind is not Kind.SEVERAL and feature.outcomes() is None and not is_normal_vector:
            yield from _of_draws(feature, n)


@singledispatch
def _of_draws(draw: Any, n: Expr) -> Iterator[Summary]:
    """The ways in which `n` draws of a family can be summarised."""
    if is_binary(draw):
        yield from _of_draws(Binomial(S.One, draw.likelihood(S.One)), n)


@_of_draws.register
def _(draw: Binomial, n: Expr) -> Iterator[Summary]:
    yield Statistic("sum", n), (Binomial, draw.n), Binomial(n * draw.n, draw.p)


@_of_draws.register
def _(draw: Poisson, n: Expr) -> Iterator[Summary]:
    yield Statistic("sum", n), Poisson, Poisson(n * draw.rate)


@_of_draws.register
def _(draw: Geometric, n: Expr) -> Iterator[Summary]:
    statistic = Statistic("sum" if draw.start == 0 else "number of failures", n, X - draw.start)
    yield statistic, (NegativeBinomial, S.One), NegativeBinomial(n, draw.p)


@_of_draws.register
def _(draw: NegativeBinomial, n: Expr) -> Iterator[Summary]:
    yield Statistic("sum", n), (NegativeBinomial, draw.successes), NegativeBinomial(n * draw.successes, draw.p)


@_of_draws.register
def _(draw: Gamma | Exponential | ChiSquared, n: Expr) -> Iterator[Summary]:
    yield Statistic("sum", n), (Gamma, draw.shape), Gamma(n * draw.shape, rate=draw.rate)


@_of_draws.register
def _(draw: Weibull | Rayleigh, n: Expr) -> Iterator[Summary]:
    name = {S.One: "sum", S(2): "sum of squares"}.get(draw.shape, "sum of powers")
    yield Statistic(name, n, power(X, draw.shape)), (Gamma, S.One), Gamma(n, rate=draw.rate)


@_of_draws.register
def _(draw: Laplace, n: Expr) -> Iterator[Summary]:
    statistic = Statistic("sum of absolute deviations", n, absolute(X - draw.location))
    yield statistic, Laplace, Gamma(n, scale=draw.scale)


@_of_draws.register
def _(draw: Normal, n: Expr) -> Iterator[Summary]:
    yield Statistic("mean", n, is_mean=True), (Normal, draw.variance), Normal(draw.mean, variance=draw.variance / n)
    statistic = Statistic("sum of squares", n, power(X - draw.mean, 2))
    yield statistic, Normal, Gamma(n / 2, scale=2 * draw.variance)


@_of_draws.register
def _(draw: LogNormal, n: Expr) -> Iterator[Summary]:
    for statistic, shared, law in _of_draws(Normal(draw.mu, sd=draw.sigma), n):
        summand = substitute(statistic.summand, {X: log(X)})
        yield replace(statistic, name=f"{statistic.name} of the logarithms", summand=summand), shared, law


@_of_draws.register
def _(draw: MultivariateNormal, n: Expr) -> Iterator[Summary]:
    covariance = tuple(tuple(entry / n for entry in row) for row in draw.covariance)
    statistic = Statistic("mean vector", n, is_mean=True, letter="v")  # x1, x2, ... are its entries
    yield statistic, draw.covariance, MultivariateNormal(draw.mean, covariance)


def _as_coins(likelihoods: Sequence[Distribution]) -> Reduction | None:
    """Draws with just two outcomes, whatever they are called, are tosses of a coin."""
    repeated = [one for one in likelihoods if isinstance(one, Repeated) and one.draw.kind is not Kind.SEVERAL]
    each = [one.draw.outcomes() for one in repeated]
    if len(repeated) < len(likelihoods) or any(outcomes is None or len(outcomes) > 2 for outcomes in each):
        return None
    outcomes = common_outcomes([one.draw for one in repeated]) or ()
    if len(outcomes) != 2:
        return None
    heads, n = outcomes[1], repeated[0].n
    statistic = Statistic("count", n, counted=Symbol(heads) if isinstance(heads, str) else S(heads))
    return tuple(Binomial(n, one.draw.likelihood(heads)) for one in repeated), statistic


def as_normal_vectors(likelihoods: Sequence[Distribution]) -> tuple[Distribution, ...]:
    """Multivariate normals if all the features are normal, and otherwise the same distributions."""
    dimension = likelihoods[0].dimension
    if isinstance(dimension, int) and 0 < dimension <= limits.DIMENSIONS:
        each = list(map(factors_of, likelihoods))
        if all(isinstance(factor, Normal | MultivariateNormal) for factors in each for factor in factors):
            return tuple(_normal_vector(factors, dimension) for factors in each)
    return tuple(likelihoods)


def _normal_vector(factors: Sequence[Any], dimension: int) -> MultivariateNormal:
    if isinstance(factors[0], MultivariateNormal) and len(factors) == 1:
        return factors[0]
    mean: list[Expr] = []
    rows = []
    for factor in factors:
        means, block = (
            ((factor.mean,), ((factor.variance,),)) if isinstance(factor, Normal) else (factor.mean, factor.covariance)
        )
        rows += [(*[S.Zero] * len(mean), *row, *[S.Zero] * (dimension - len(mean) - len(row))) for row in block]
        mean += means
    return MultivariateNormal(tuple(mean), tuple(rows))
