"""The families of counts.

A family gives its probabilities twice: `density` is the textbook's formula, and `pieces` has it as terms
exp(constant + Σ coefficient * statistic), from which decision boundaries are solved. A `Piece` is a range of counts,
without its upper end, and the terms that hold there. The statistics are X and log-gammas such as ln X!, written alike
so that they cancel between classes. `below(t)` is P(X < t), and `above(t)` is P(X >= t). `requirements` are the ranges
of the parameters.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sympy import Expr, Integer, S

from exactbayes.analysis.piecewise import Piece
from exactbayes.analysis.sums.summation import index_for, summation
from exactbayes.analysis.terms import Term, X
from exactbayes.caching import cached_property
from exactbayes.distributions.base import OneFeature
from exactbayes.distributions.kinds import Kind
from exactbayes.distributions.mixture import Mixable
from exactbayes.distributions.parameters import Requirement, count, positive, probability
from exactbayes.errors import InputError
from exactbayes.special import tails, urns
from exactbayes.special.incomplete import negative_binomial_tail
from exactbayes.symbolic.build import divide, floor, log, log_gamma, maximum, minimum, power
from exactbayes.symbolic.functions.gamma import LogGamma
from exactbayes.symbolic.nodes import has_symbols
from exactbayes.symbolic.ordering import is_less
from exactbayes.symbolic.signs.caches import cache_by_facts
from exactbayes.symbolic.signs.proved import compare
from exactbayes.symbolic.sympy_internals import raw_sum
from exactbayes.symbolic.weighted_sums import weighted_total

_LOG_FACTORIAL = LogGamma(X + 1)


def _one_term(first: Expr, last: Expr, constant: Expr, *statistics: tuple[Expr, Expr]) -> tuple[Piece, ...]:
    """The pieces of probabilities that are exp(constant + Σ coefficient * statistic) from `first` to `last`."""
    if first == last:
        return _certain(first)
    return (Piece(first, last + 1, (Term.of(constant, *statistics),)),)


def _certain(outcome: Expr) -> tuple[Piece, ...]:
    """The pieces of a count that always has this outcome."""
    return (Piece(outcome, outcome + 1, (Term.of(S.Zero),)),)


def _over_factorial(argument: Expr) -> tuple[Expr, Expr]:
    """The factor 1/argument! as a pair (statistic, coefficient): (ln argument!, -1)."""
    return LogGamma(argument + 1), S.NegativeOne


@cache_by_facts(maxsize=4096)
def _coin_logarithms(p: Expr) -> tuple[Expr, Expr]:
    """ln(1 - p) and the log-odds ln(p/(1 - p)), for a probability of success p.

    They are cached, since SymPy's arithmetic is most of the cost of solving a problem at each point of a sweep.
    """
    return log(1 - p), log(p) - log(1 - p)


@cache_by_facts(maxsize=64)
def _binomial_coefficient(n: Expr) -> tuple[Expr, Expr, Mapping[Expr, Expr]]:
    """n + 1, and the two parts of ln C(n, X): the constant ln n!, and the statistics of -ln X! - ln (n - X)!."""
    stop = n + S.One
    if n.is_Integer:
        rest = raw_sum((stop, -X))
    else:
        rest = stop - X
    return stop, log_gamma(stop), {_LOG_FACTORIAL: S.NegativeOne, LogGamma(rest): S.NegativeOne}


def _chance_of_success(p: Expr) -> Iterator[Requirement]:
    """0 < p <= 1."""
    wording = "above 0 and at most 1"
    yield Requirement("p", p, wording, low=S.Zero)
    yield Requirement("p", p, wording, high=S.One, closed=True)


@dataclass(frozen=True)
class Counts(OneFeature, Mixable):
    """A family on the whole numbers. Its `support` runs from its first count to just past its last."""

    kind = Kind.COUNTS

    def outcomes(self) -> Sequence[Any] | None:
        """The outcomes that may occur, if they are finitely many."""
        start, stop = self.support
        if start.is_Integer and stop.is_Integer:
            return range(start.p, stop.p)
        return None

    def likelihood(self, observation: Any) -> Expr:
        """P(X = x), which is 0 for a name such as "red", a fraction, and a count outside the support."""
        if isinstance(observation, str):
            return S.Zero
        x = S(observation)
        start, stop = self.support
        if not x.free_symbols:
            whole = floor(x)
            if compare(x, whole) != 0:
                return S.Zero
            x = whole
        if is_less(x, start) or is_less(stop - 1, x):
            return S.Zero
        return self.density(x)

    def mass(self, low: Expr, high: Expr) -> Expr:
        """P(low <= X < high). Ends with symbols are clipped to the support, since a tail's formula holds only there."""
        start, stop = self.support
        if any(map(has_symbols, (low, high, start, stop))):
            low = minimum(stop, maximum(start, low))
            high = minimum(stop, maximum(start, high))
        return super().mass(low, high)

    def _is_at_most(self, left: Expr, right: Expr) -> bool:
        """Whether left <= right is evident: from two integers, an infinite end, or two identical expressions.

        `mass` has clipped ends with symbols to the support, so False is safe for them, and the result need not be split
        into cases on the values of the symbols.
        """
        if left.is_Integer and right.is_Integer:
            return left.p <= right.p
        return left is S.NegativeInfinity or right is S.Infinity or left == right


@dataclass(frozen=True)
class _Summed(Counts):
    """A family whose probability of a range is Σ P(X = r) if there are symbols, and otherwise comes from `tail`."""

    def tail(self, t: Expr, *, upper: bool) -> Expr:
        """P(X >= t) if `upper`, and otherwise P(X < t), for numbers."""
        raise NotImplementedError

    def below(self, t: Expr) -> Expr:
        if self._holds_symbols(t):
            return self._sum(self.support[0], t)
        return self.tail(t, upper=False)

    def above(self, t: Expr) -> Expr:
        if self._holds_symbols(t):
            return self._sum(t, self.support[1])
        return self.tail(t, upper=True)

    def between(self, low: Expr, high: Expr) -> Expr:
        """P(low <= X < high), for two points inside the support."""
        if self._holds_symbols(low) or self._holds_symbols(high):
            return self._sum(low, high)
        return super().between(low, high)

    def _holds_symbols(self, t: Expr) -> bool:
        """Whether a parameter or the threshold t is a formula."""
        return bool(self.symbols) or not t.is_Integer

    def _sum(self, low: Expr, high: Expr) -> Expr:
        """Σ P(X = r) over low <= r < high."""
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
        log_tails, log_odds = _coin_logarithms(self.p)
        return _one_term(S.Zero, S.One, log_tails, (X, log_odds))

    def density(self, x: Expr) -> Expr:
        return power(self.p, x) * power(1 - self.p, 1 - x)

    def tail(self, t: Expr, *, upper: bool) -> Expr:
        """P(X >= t) if `upper`, and otherwise P(X < t)."""
        return self._sum(t, S(2)) if upper else self._sum(S.Zero, t)


@dataclass(frozen=True)
class Binomial(_Summed):
    """P(X = r) = C(n, r) p^r (1 - p)^(n - r): the heads in `n` tosses of a coin."""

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
        log_tails, log_odds = _coin_logarithms(p)
        stop, log_factorial, factorials = _binomial_coefficient(n)
        constant = weighted_total([(n, log_tails), (S.One, log_factorial)], in_order=False)
        shape = factorials if log_odds is S.Zero else {X: log_odds, **factorials}
        return (Piece(S.Zero, stop, (Term(S.One, constant, shape),)),)

    @cached_property
    def support(self) -> tuple[Expr, Expr]:
        """The first count and one past the last: (0, n + 1), except that p = 0 gives (0, 1) and p = 1 gives (n, n + 1).

        It depends on no assumption about the symbols, so it can be cached.
        """
        start = self.n if self.p is S.One else S.Zero
        stop = S.One if self.p is S.Zero else self.n + S.One
        return start, stop

    def density(self, x: Expr) -> Expr:
        return tails.binomial_mass(self.n, self.p, x)

    def tail(self, t: Expr, *, upper: bool) -> Expr:
        """P(X >= t) if `upper`, and otherwise P(X < t)."""
        if upper:
            return tails.binomial_tail(self.n, self.p, t)
        fewest_tails = Integer(self.n.p - t.p + 1)
        return tails.binomial_tail(self.n, S.One - self.p, fewest_tails)


@dataclass(frozen=True)
class Poisson(_Summed):
    """P(X = r) = exp(-rate) rate^r / r!."""

    rate: Expr

    def requirements(self) -> Iterator[Requirement]:
        yield Requirement("rate", self.rate, "0 or more", low=S.Zero, closed=True)

    def pieces(self) -> tuple[Piece, ...]:
        if self.rate is S.Zero:
            return _certain(S.Zero)
        return _one_term(S.Zero, S.Infinity, -self.rate, (X, log(self.rate)), _over_factorial(X))

    def density(self, x: Expr) -> Expr:
        return tails.poisson_mass(self.rate, x)

    def tail(self, t: Expr, *, upper: bool) -> Expr:
        """P(X >= t) if `upper`, and otherwise P(X < t)."""
        return tails.poisson_tail(self.rate, t, upper=upper)


@dataclass(frozen=True)
class Geometric(Counts):
    """P(X = r) = p (1 - p)^(r - start).

    It counts the failures before the first success if `start` is 0, and the trials up to it if `start` is 1.
    """

    p: Expr
    start: Expr = None  # type: ignore[assignment]  # required; None gets an error that shows both choices
    keyword_parameters = ("start",)

    def read_field(self, name: str, given: Any) -> Any:
        """The exact value of one parameter, from what the caller gave."""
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
        return _one_term(self.start, S.Infinity, log(self.p) - self.start * log(1 - self.p), (X, log(1 - self.p)))

    def density(self, x: Expr) -> Expr:
        return self.p * self.above(x)

    def below(self, t: Expr) -> Expr:
        return 1 - self.above(t)

    def above(self, t: Expr) -> Expr:
        return power(1 - self.p, t - self.start)

    def between(self, low: Expr, high: Expr) -> Expr:
        """P(low <= X < high), for two points inside the support."""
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
        return _one_term(S.Zero, S.Infinity, constant, (X, log(1 - self.p)), rising, _over_factorial(X))

    def density(self, x: Expr) -> Expr:
        return tails.negative_binomial_mass(self.successes, self.p, x)

    def tail(self, t: Expr, *, upper: bool) -> Expr:
        """P(X >= t) if `upper`, and otherwise P(X < t)."""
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
        failures = self.population - successes
        undrawn = self.population - draws
        # In the 2 by 2 table of successes against draws, P = Π margin! / (population! Π cell!).
        margins = (successes, failures, draws, undrawn)
        cells = (X, successes - X, draws - X, failures - draws + X)
        constant = sum(log_gamma(margin + 1) for margin in margins) - log_gamma(self.population + 1)
        first = maximum(S.Zero, draws - failures)
        last = minimum(successes, draws)
        return _one_term(first, last, constant, *map(_over_factorial, cells))

    def density(self, x: Expr) -> Expr:
        return urns.hypergeometric_mass(self.population, self.successes, self.draws, x)

    def tail(self, t: Expr, *, upper: bool) -> Expr:
        """P(X >= t) if `upper`, and otherwise P(X < t)."""
        if upper:
            return urns.hypergeometric_tail(self.population, self.successes, self.draws, t)
        failures = self.population - self.successes
        return urns.hypergeometric_tail(self.population, failures, self.draws, self.draws - t + 1)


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
        return _one_term(S.Zero, n, constant, *risings, _over_factorial(X), _over_factorial(n - X))

    def density(self, x: Expr) -> Expr:
        return urns.beta_binomial_mass(self.n, self.alpha, self.beta, x)

    def tail(self, t: Expr, *, upper: bool) -> Expr:
        """P(X >= t) if `upper`, and otherwise P(X < t)."""
        if upper:
            return urns.beta_binomial_tail(self.n, self.alpha, self.beta, t)
        return urns.beta_binomial_tail(self.n, self.beta, self.alpha, self.n - t + 1)


@dataclass(frozen=True)
class DiscreteUniform(Counts):
    """Each integer from `low` to `high` inclusive is as likely as the others."""

    low: Expr
    high: Expr

    def requirements(self) -> Iterator[Requirement]:
        yield Requirement("low", self.low, "a whole number", whole=True)
        yield Requirement("high", self.high, "a whole number, no less than low", low=self.low, closed=True, whole=True)

    @property
    def size(self) -> Expr:
        """The number of outcomes."""
        return self.high - self.low + 1

    def pieces(self) -> tuple[Piece, ...]:
        return _one_term(self.low, self.high, -log(self.size))

    def density(self, x: Expr) -> Expr:
        return divide(S.One, self.size)

    def below(self, t: Expr) -> Expr:
        return self.between(self.low, t)

    def above(self, t: Expr) -> Expr:
        return self.between(t, self.high + 1)

    def between(self, low: Expr, high: Expr) -> Expr:
        """P(low <= X < high), for two points inside the support."""
        return divide(high - low, self.size)


FAMILIES = (Bernoulli, Binomial, Poisson, Geometric, NegativeBinomial, Hypergeometric, BetaBinomial, DiscreteUniform)
