"""A sum whose term is a constant times the mass function of a count distribution, as tail probabilities.

Parameters are guessed from the factors of the term. A guess counts only if its mass function has those very factors.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from sympy import Expr, Mul, S

from exactbayes.analysis.products import split_constant
from exactbayes.special import tails, urns
from exactbayes.special.incomplete import negative_binomial_tail
from exactbayes.symbolic.build import divide
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.functions.exponential import Exp, Power
from exactbayes.symbolic.functions.gamma import Choose
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.substitution import substitute


@dataclass(frozen=True)
class _CountLaw:
    """The distribution of a count X on 0, 1, 2, ..."""

    mass: Callable[[Expr], Expr]  # P(X = r)
    below: Callable[[Expr], Expr]  # P(X < t)
    at_least: Callable[[Expr], Expr]  # P(X >= t)

    def probability(self, low: Expr, high: Expr) -> Expr:
        """P(low <= X <= high), as a difference of two upper or two lower tails, whichever loses fewer digits."""
        from_low = self.at_least(low)
        if high is S.Infinity:
            return from_low
        if ball_at(from_low, 64) < 0.5:
            return from_low - self.at_least(high + 1)
        return self.below(high + 1) - self.below(low)


def as_tail_probabilities(term: Expr, r: Expr, low: Expr, high: Expr) -> Expr | None:
    """Σ term for r = low, ..., high, if term = c P(X = r) for a known distribution. The only symbol must be r."""
    if not (low.is_Integer and low.p >= 0):
        return None
    constant, varying = split_constant(term, r)
    for law in _guessed_laws(Mul.make_args(varying), r):
        law_constant, law_varying = split_constant(law.mass(r), r)
        if law_varying == varying and law_constant is not S.Zero:
            multiple = S.One if constant == law_constant else divide(constant, law_constant)
            return multiple * law.probability(low, high)
    return None


def _guessed_laws(factors: Sequence[Expr], r: Expr) -> Iterator[_CountLaw]:
    """The distributions whose parameters can be read off the factors of a term."""
    bases = _bases_of_powers(factors, r)
    chances = [p for base in bases if _is_nonnegative(1 - base) for p in (base, 1 - base)]
    coefficients = [factor for factor in factors if isinstance(factor, Choose)]
    for rate in [*bases, S.One]:
        yield _with_both_tails(tails.poisson_mass, tails.poisson_tail, rate)
    for coefficient in coefficients:
        top, bottom = coefficient.args
        if bottom == r:
            yield from _coin_laws(top, r, chances)
            for other in coefficients:
                yield from _urn_laws(top, r, other)


def _bases_of_powers(factors: Sequence[Expr], r: Expr) -> list[Expr]:
    """Each number b >= 0 that is raised to a power which varies with r, as in b^r, b^(n - r) or exp(r log b)."""
    powers = [factor for factor in factors if isinstance(factor, Power)]
    bases = [power.args[0] for power in powers if not power.args[0].has(r) and _is_nonnegative(power.args[0])]
    return bases + [substitute(factor, {r: S.One}) for factor in factors if isinstance(factor, Exp)]


def _coin_laws(top: Expr, r: Expr, chances: Sequence[Expr]) -> Iterator[_CountLaw]:
    """Guesses at a binomial or negative binomial distribution whose mass function has the factor C(top, r).

    `chances` are the candidates for the probability p of a success.
    """
    successes = top - r + 1
    for p in chances:
        if _is_count(top):
            yield _with_mirror(tails.binomial_mass, tails.binomial_tail, top, (top, p), (top, 1 - p))
        elif _is_positive_number(successes):
            yield _with_both_tails(tails.negative_binomial_mass, negative_binomial_tail, successes, p)


def _urn_laws(top: Expr, r: Expr, other: Choose) -> Iterator[_CountLaw]:
    """A guess at a hypergeometric or beta-binomial distribution, from two binomial coefficients in its mass function.

    They are C(top, r), and other = C(other_top, n - r).
    """
    other_top, n = other.args[0], other.args[1] + r
    if not _is_count(n):
        return
    alpha, beta = top - r + 1, other_top + r - n + 1
    if _is_count(top) and _is_count(other_top) and n.p <= top.p + other_top.p:
        population = top + other_top
        urn, mirror = (population, top, n), (population, other_top, n)
        yield _with_mirror(urns.hypergeometric_mass, urns.hypergeometric_tail, n, urn, mirror)
    elif _is_positive_number(alpha) and _is_positive_number(beta):
        yield _with_mirror(urns.beta_binomial_mass, urns.beta_binomial_tail, n, (n, alpha, beta), (n, beta, alpha))


def _with_mirror(
    mass: Callable[..., Expr], tail: Callable[..., Expr], n: Expr, parameters: Sequence[Expr], mirror: Sequence[Expr]
) -> _CountLaw:
    """The distribution of a count X on 0, ..., n, from the mass function and the upper tail of its family.

    X has the `parameters`, and n - X is of the same family with the parameters `mirror`. So the lower tail of X is an
    upper tail of n - X.
    """
    return _CountLaw(partial(mass, *parameters), lambda t: tail(*mirror, n - t + 1), partial(tail, *parameters))


def _with_both_tails(mass: Callable[..., Expr], tail: Callable[..., Expr], *parameters: Expr) -> _CountLaw:
    """The distribution with these parameters, for a family whose `tail` gives either tail by its option `upper`."""
    return _CountLaw(
        partial(mass, *parameters), partial(tail, *parameters, upper=False), partial(tail, *parameters, upper=True)
    )


def _is_count(expression: Expr) -> bool:
    """Whether it is one of 0, 1, 2, ..."""
    return expression.is_Integer and expression.p >= 0


def _is_nonnegative(number: Expr) -> bool:
    """Whether it is proved that number >= 0."""
    return known_sign(number) in (0, 1)


def _is_positive_number(expression: Expr) -> bool:
    """Whether it has no symbols, and is proved positive."""
    return not expression.free_symbols and known_sign(expression) == 1
