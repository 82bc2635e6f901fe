"""The sufficient statistic of n independent draws from each family, and its distribution.

By the Fisher-Neyman theorem, a statistic is sufficient where the classes' likelihoods differ by a factor that depends
on it alone. It then gives the same posteriors as all the draws do.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from functools import singledispatch
from typing import NamedTuple

from sympy import Expr, S

from exactbayes.analysis.terms import X
from exactbayes.distributions.base import Distribution
from exactbayes.distributions.continuous import Gumbel, Laplace, Normal
from exactbayes.distributions.counts import Binomial, Geometric, NegativeBinomial, Poisson
from exactbayes.distributions.independent import is_binary
from exactbayes.distributions.multivariate import MultivariateNormal
from exactbayes.distributions.positive import ChiSquared, Exponential, Gamma, LogNormal, Pareto, Rayleigh, Weibull
from exactbayes.symbolic.build import absolute, exp, log, power
from exactbayes.symbolic.substitution import substitute
from exactbayes.typesetting.blocks import Math, formula, joined

_DOTS = Math("...", r"\dots")


@dataclass(frozen=True)
class Statistic:
    """A statistic of `n` draws: Σ summand(x) over the draws x, or the mean of those terms if `is_mean`.

    If `counted` is given, it is the number of draws that equal that outcome. `name` is what a report calls it, such as
    "sum of squares".
    """

    name: str
    n: Expr
    summand: Expr = X
    is_mean: bool = False
    counted: Expr | None = None
    letter: str = "x"  # the letter of the draws in a formula: x1, x2, ...

    @property
    def formula(self) -> Math:
        """The statistic in x1, x2, ..., as text and as LaTeX: (x1 + ... + xn)/n."""
        count = formula(self.n)
        if not self.n.is_Atom:
            count = Math(f"({count.text})", count.latex)
        if self.n in (S(2), S(3)):
            terms = [self._term(formula(S(index))) for index in range(1, self.n.p + 1)]
        else:
            terms = [self._term(formula(S.One)), _DOTS, self._term(count)]
        total = terms[0]
        for term in terms[1:]:
            total = joined(total, " + ", term)
        if self.is_mean:
            return Math(f"({total.text})/{count.text}", rf"\frac{{{total.latex}}}{{{count.latex}}}")
        return total

    def _term(self, index: Math) -> Math:
        """The term of one draw: x3^2, or [x3 = heads]."""
        draw = Math(self.letter + index.text, f"{self.letter}_{{{index.latex}}}")
        if self.counted is not None:
            return joined("[", draw, " = ", formula(self.counted), "]")
        term = formula(self.summand, decimals=True, names={X: draw})
        return joined("(", term, ")") if self.summand.is_Add else term


class Summary(NamedTuple):
    """A candidate statistic of one class's draws. It is sufficient if all classes have one `statistic` and `shared`."""

    statistic: Statistic
    shared: Hashable  # the family and the parameters that the classes must have in common
    distribution: Distribution  # of the statistic, in this class


@singledispatch
def summaries_of_draws(draw: Distribution, n: Expr) -> Iterator[Summary]:
    """The candidate sufficient statistics of n independent draws from the distribution `draw`, with their laws.

    Each family's own are registered below. Of the other distributions, one that is always 0 or 1 is treated as
    Binomial(1, p), and the rest have none.
    """
    if is_binary(draw):
        yield from summaries_of_draws(Binomial(S.One, draw.likelihood(S.One)), n)


@summaries_of_draws.register
def _binomial_sum(draw: Binomial, n: Expr) -> Iterator[Summary]:
    """Σ x is Binomial(n m, p), for n draws from Binomial(m, p)."""
    yield Summary(Statistic("sum", n), (Binomial, draw.n), Binomial(n * draw.n, draw.p))


@summaries_of_draws.register
def _poisson_sum(draw: Poisson, n: Expr) -> Iterator[Summary]:
    """Σ x is Poisson(n rate)."""
    yield Summary(Statistic("sum", n), Poisson, Poisson(n * draw.rate))


@summaries_of_draws.register
def _geometric_failures(draw: Geometric, n: Expr) -> Iterator[Summary]:
    """Σ (x - start) is NegativeBinomial(n, p)."""
    name = "sum" if draw.start == 0 else "number of failures"
    yield Summary(Statistic(name, n, X - draw.start), (NegativeBinomial, S.One), NegativeBinomial(n, draw.p))


@summaries_of_draws.register
def _negative_binomial_sum(draw: NegativeBinomial, n: Expr) -> Iterator[Summary]:
    """Σ x is NegativeBinomial(n successes, p)."""
    total = NegativeBinomial(n * draw.successes, draw.p)
    yield Summary(Statistic("sum", n), (NegativeBinomial, draw.successes), total)


@summaries_of_draws.register
def _gamma_sum(draw: Gamma | Exponential | ChiSquared, n: Expr) -> Iterator[Summary]:
    """Σ x is Gamma(n shape, rate)."""
    yield Summary(Statistic("sum", n), (Gamma, draw.shape), Gamma(n * draw.shape, rate=draw.rate))


@summaries_of_draws.register
def _weibull_powers(draw: Weibull | Rayleigh, n: Expr) -> Iterator[Summary]:
    """Σ x^shape is Gamma(n, rate), since each term is exponential."""
    name = {S.One: "sum", S(2): "sum of squares"}.get(draw.shape, "sum of powers")
    yield Summary(Statistic(name, n, power(X, draw.shape)), (Gamma, S.One), Gamma(n, rate=draw.rate))


@summaries_of_draws.register
def _pareto_logarithms(draw: Pareto, n: Expr) -> Iterator[Summary]:
    """Σ ln(x/scale) is Gamma(n, rate=shape), since each term is exponential."""
    statistic = Statistic("sum of logarithms", n, log(X / draw.scale))
    yield Summary(statistic, Pareto, Gamma(n, rate=draw.shape))


@summaries_of_draws.register
def _gumbel_exponentials(draw: Gumbel, n: Expr) -> Iterator[Summary]:
    """Σ exp(-x/scale) is Gamma(n, rate=exp(location/scale)), since each term is exponential."""
    statistic = Statistic("sum of exponentials", n, exp(-X / draw.scale))
    yield Summary(statistic, Gumbel, Gamma(n, rate=exp(draw.location / draw.scale)))


@summaries_of_draws.register
def _laplace_deviations(draw: Laplace, n: Expr) -> Iterator[Summary]:
    """Σ |x - location| is Gamma(n, scale), since each term is exponential."""
    statistic = Statistic("sum of absolute deviations", n, absolute(X - draw.location))
    yield Summary(statistic, Laplace, Gamma(n, scale=draw.scale))


@summaries_of_draws.register
def _normal_mean_or_squares(draw: Normal, n: Expr) -> Iterator[Summary]:
    """The mean is N(mean, variance/n), for a shared variance; Σ (x - mean)² is variance * χ²(n), for a shared mean."""
    mean = Statistic("mean", n, is_mean=True)
    yield Summary(mean, (Normal, draw.variance), Normal(draw.mean, variance=draw.variance / n))
    squares = Statistic("sum of squares", n, power(X - draw.mean, 2))
    yield Summary(squares, Normal, Gamma(n / 2, scale=2 * draw.variance))


@summaries_of_draws.register
def _log_normal_logarithms(draw: LogNormal, n: Expr) -> Iterator[Summary]:
    """The normal family's statistics, of ln x."""
    for statistic, shared, distribution in summaries_of_draws(Normal(draw.mu, sd=draw.sigma), n):
        summand = substitute(statistic.summand, {X: log(X)})
        of_logarithms = replace(statistic, name=f"{statistic.name} of the logarithms", summand=summand)
        yield Summary(of_logarithms, shared, distribution)


@summaries_of_draws.register
def _mean_vector(draw: MultivariateNormal, n: Expr) -> Iterator[Summary]:
    """The mean vector is N(μ, Σ/n), for a shared covariance Σ."""
    covariance = tuple(tuple(entry / n for entry in row) for row in draw.covariance)
    statistic = Statistic("mean vector", n, is_mean=True, letter="v")  # x1, x2, ... are its entries
    yield Summary(statistic, draw.covariance, MultivariateNormal(draw.mean, covariance))
