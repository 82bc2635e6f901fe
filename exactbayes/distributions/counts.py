"""The families of counts. Their statistics are X and log-gammas, written alike so that they cancel between classes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from sympy import Add, Expr, Integer, S

from exactbayes.analysis.piecewise import Piece
from exactbayes.analysis.sums.summation import index_for, summation
from exactbayes.analysis.terms import Term, X
from exactbayes.caching import cached_property
from exactbayes.distributions.base import Kind, OneFeature
from exactbayes.distributions.parameters import Requirement, count, positive, probability
from exactbayes.errors import InputError
from exactbayes.special import tails, urns
from exactbayes.special.incomplete import negative_binomial_tail
from exactbayes.symbolic.build import divide, log, log_gamma, maximum, minimum, power
from exactbayes.symbolic.functions import LogGamma
from exactbayes.symbolic.weighted_sums import weighted_total

_LOG_FACTORIAL = LogGamma(X + 1)


def _run(first: Expr, last: Expr, constant: Expr, *statistics: tuple[Expr, Expr]) -> tuple[Piece, ...]:
    if first == last:
        return _certain(first)
    return (Piece(first, last + 1, (Term.of(constant, *statistics),)),)


def _certain(outcome: Expr) -> tuple[Piece, ...]:
    return (Piece(outcome, outcome + 1, (Term.of(S.Zero),)),)


def _over_factorial(argument: Expr) -> tuple[Expr, Expr]:
    """The statistic and the coefficient of 1 / argument!."""
    return LogGamma(argument + 1), S.NegativeOne


@lru_cache(maxsize=4096)
def _coin(p: Expr) -> tuple[Expr, Expr]:
    """log(1 - p) and the log-odds. They are kept, since SymPy's arithmetic is most of the cost of a sweep's row."""
    return log(1 - p), log(p) - log(1 - p)


@lru_cache(maxsize=64)
def _tosses(n: Expr) -> tuple[Expr, Expr, Mapping[Expr, Expr]]:
    """n + 1, log n!, and the shape of 1 / (X! (n - X)!)."""
    stop = n + S.One
    left = Add._from_args((stop, -X), True) if n.is_Integer else stop - X
    return stop, log_gamma(stop), {_LOG_FACTORIAL: S.NegativeOne, LogGamma(left): S.NegativeOne}


def _chance_of_success(p: Expr) -> Iterator[Requirement]:
    wording = "above 0 and at most 1"
    yield Requirement("p", p, wording, low=S.Zero)
    yield Requirement("p", p, wording, high=S.One, closed=True)


@dataclass(frozen=True)
class _Summed(OneFeature):
    """A family whose masses are sums: the defining one where there are symbols, and otherwise a tail node."""

    kind = Kind.COUNTS

    def tail(self, t: Expr, *, upper: bool) -> Expr:
        """`above` or `below`, for numbers."""
        raise NotImplementedError

    def below(self, t: Expr) -> Expr:
        return self._sum(self.support[0], t) if self._holds_symbols(t) else self.tail(t, upper=False)

    def above(self, t: Expr) -> Expr:
        return self._sum(t, self.support[1]) if self._holds_symbols(t) else self.tail(t, upper=True)

    def between(self, low: Expr, high: Expr) -> Expr:
        if self._holds_symbols(low) or self._holds_symbols(high):
            return self._sum(low, high)
        return super().between(low, high)

    def _holds_symbols(self, t: Expr) -> bool:
        return bool(self.symbols) or not t.is_Integer

    def _sum(self, low: Expr, high: Expr) -> Expr:
        r = index_for(low, high, *self.symbols)
        return summation(self.density(r), r, low, high - 1)


@dataclass(frozen=True)
class Bernoulli(_Summed):
    """1 with probability `p`, and otherwise 0."""

    p: Expr

    def requirements(self) -> Iterator[Requirement]:
        yield probability("p", self.p)

    def pieces(self) -> tuple[Piece, ...]:
        if self.p is S.Zero or self.p is S.One:
            return _certain(self.p)
        log_tails, log_odds = _coin(self.p)
        return _run(S.Zero, S.One, log_tails, (X, log_odds))

    def density(self, x: Expr) -> Expr:
        return power(self.p, x) * power(1 - self.p, 1 - x)

    def tail(self, t: Expr, *, upper: bool) -> Expr:
        return self._sum(t, S(2)) if upper else self._sum(S.Zero, t)


@dataclass(frozen=True)
class Binomial(_Summed):
    """The heads in `n` tosses of a coin that shows heads with probability `p`."""

    n: Expr
    p: Expr

    def requirements(self) -> Iterator[Requirement]:
        yield count("n", self.n)
        yield probability("p", self.p)

    def pieces(self) -> tuple[Piece, ...]:
        n, p = self.n, self.p
        if p is S.Zero or p is S.One:
            return _certain(n * p)
        if n is S.Zero:
            return _certain(n)
        (log_tails, log_odds), (stop, log_factorial, factorials) = _coin(p), _tosses(n)
        constant = weighted_total([(n, log_tails), (S.One, log_factorial)], in_order=False)
        shape = factorials if log_odds is S.Zero else {X: log_odds, **factorials}
        return (Piece(S.Zero, stop, (Term(S.One, constant, shape),)),)

    @cached_property
    def support(self) -> tuple[Expr, Expr]:
        return (self.n if self.p is S.One else S.Zero), (S.One if self.p is S.Zero else self.n + S.One)

    def density(self, x: Expr) -> Expr:
        return tails.binomial_mass(self.n, self.p, x)

    def tail(self, t: Expr, *, upper: bool) -> Expr:
        n, p = self.n, self.p
        return tails.binomial_tail(n, p, t) if upper else tails.binomial_tail(n, S.One - p, Integer(n.p - t.p + 1))


@dataclass(frozen=True)
class Poisson(_Summed):
    """Counts with the mean `rate`."""

    rate: Expr

    def requirements(self) -> Iterator[Requirement]:
        yield Requirement("rate", self.rate, "0 or more", low=S.Zero, closed=True)

    def pieces(self) -> tuple[Piece, ...]:
        if self.rate is S.Zero:
            return _certain(S.Zero)
        return _run(S.Zero, S.Infinity, -self.rate, (X, log(self.rate)), _over_factorial(X))

    def density(self, x: Expr) -> Expr:
        return tails.poisson_mass(self.rate, x)

    def tail(self, t: Expr, *, upper: bool) -> Expr:
        return tails.poisson_tail(self.rate, t, upper=upper)


@dataclass(frozen=True)
class Geometric(OneFeature):
    """The failures before the first success if `start` is 0; the trials up to and including it if `start` is 1."""

    p: Expr
    start: Expr = None
    kind = Kind.COUNTS

    def read_field(self, name: str, given: Any) -> Any:
        if name == "start" and given is None:
            raise InputError(
                f"Geometric({self.p}) is read both ways in books; write Geometric({self.p}, start=0) to count "
                f"failures, or Geometric({self.p}, start=1) to count trials"
            )
        return super().read_field(name, given)

    def requirements(self) -> Iterator[Requirement]:
        yield from _chance_of_success(self.p)
        yield Requirement("start", self.start, "0 or 1", S.Zero, S.One, closed=True, whole=True)

    def pieces(self) -> tuple[Piece, ...]:
        if self.p is S.One:
            return _certain(self.start)
        return _run(self.start, S.Infinity, log(self.p) - self.start * log(1 - self.p), (X, log(1 - self.p)))

    def density(self, x: Expr) -> Expr:
        return self.p * self.above(x)

    def below(self, t: Expr) -> Expr:
        return 1 - self.above(t)

    def above(self, t: Expr) -> Expr:
        return power(1 - self.p, t - self.start)

    def between(self, low: Expr, high: Expr) -> Expr:
        return self.above(low) - self.above(high)


@dataclass(frozen=True)
class NegativeBinomial(_Summed):
    """The failures before success number `successes`, which need not be whole."""

    successes: Expr
    p: Expr

    def requirements(self) -> Iterator[Requirement]:
        yield positive("successes", self.successes)
        yield from _chance_of_success(self.p)

    def pieces(self) -> tuple[Piece, ...]:
        if self.p is S.One:
            return _certain(S.Zero)
        constant = self.successes * log(self.p) - log_gamma(self.successes)
        rising = LogGamma(X + self.successes), S.One
        return _run(S.Zero, S.Infinity, constant, (X, log(1 - self.p)), rising, _over_factorial(X))

    def density(self, x: Expr) -> Expr:
        return tails.negative_binomial_mass(self.successes, self.p, x)

    def tail(self, t: Expr, *, upper: bool) -> Expr:
        return negative_binomial_tail(self.successes, self.p, t, upper=upper)


@dataclass(frozen=True)
class Hypergeometric(_Summed):
    """The successes among `draws` items taken, without replacement, from a `population` that holds `successes`."""

    population: Expr
    successes: Expr
    draws: Expr

    def requirements(self) -> Iterator[Requirement]:
        yield count("population", self.population)
        for name, value in (("successes", self.successes), ("draws", self.draws)):
            wording = "a whole number from 0 to the population"
            yield Requirement(name, value, wording, S.Zero, self.population, closed=True, whole=True)

    def pieces(self) -> tuple[Piece, ...]:
        successes, draws = self.successes, self.draws
        failures, undrawn = self.population - successes, self.population - draws
        margins = sum(log_gamma(margin + 1) for margin in (successes, failures, draws, undrawn))
        cells = map(_over_factorial, (X, successes - X, draws - X, failures - draws + X))
        first, last = maximum(S.Zero, draws - failures), minimum(successes, draws)
        return _run(first, last, margins - log_gamma(self.population + 1), *cells)

    def density(self, x: Expr) -> Expr:
        return urns.hypergeometric_mass(self.population, self.successes, self.draws, x)

    def tail(self, t: Expr, *, upper: bool) -> Expr:
        if upper:
            return urns.hypergeometric_tail(self.population, self.successes, self.draws, t)
        return urns.hypergeometric_tail(
            self.population, self.population - self.successes, self.draws, self.draws - t + 1
        )


@dataclass(frozen=True)
class BetaBinomial(_Summed):
    """The heads in `n` tosses of a coin whose probability of heads is drawn from Beta(alpha, beta)."""

    n: Expr
    alpha: Expr
    beta: Expr

    def requirements(self) -> Iterator[Requirement]:
        yield count("n", self.n)
        yield positive("alpha", self.alpha)
        yield positive("beta", self.beta)

    def pieces(self) -> tuple[Piece, ...]:
        n, alpha, beta = self.n, self.alpha, self.beta
        log_beta = log_gamma(alpha) + log_gamma(beta) - log_gamma(alpha + beta)
        constant = log_gamma(n + 1) - log_gamma(n + alpha + beta) - log_beta
        risings = (LogGamma(X + alpha), S.One), (LogGamma(n + beta - X), S.One)
        return _run(S.Zero, n, constant, *risings, _over_factorial(X), _over_factorial(n - X))

    def density(self, x: Expr) -> Expr:
        return urns.beta_binomial_mass(self.n, self.alpha, self.beta, x)

    def tail(self, t: Expr, *, upper: bool) -> Expr:
        if upper:
            return urns.beta_binomial_tail(self.n, self.alpha, self.beta, t)
        return urns.beta_binomial_tail(self.n, self.beta, self.alpha, self.n - t + 1)


@dataclass(frozen=True)
class DiscreteUniform(OneFeature):
    """Each integer from `low` to `high` inclusive is as likely as the others."""

    low: Expr
    high: Expr
    kind = Kind.COUNTS

    def requirements(self) -> Iterator[Requirement]:
        yield Requirement("low", self.low, "a whole number", whole=True)
        yield Requirement("high", self.high, "a whole number, no less than low", low=self.low, closed=True, whole=True)

    @property
    def size(self) -> Expr:
        return self.high - self.low + 1

    def pieces(self) -> tuple[Piece, ...]:
        return _run(self.low, self.high, -log(self.size))

    def density(self, x: Expr) -> Expr:
        return divide(S.One, self.size)

    def below(self, t: Expr) -> Expr:
        return self.between(self.low, t)

    def above(self, t: Expr) -> Expr:
        return self.between(t, self.high + 1)

    def between(self, low: Expr, high: Expr) -> Expr:
        return divide(high - low, self.size)
