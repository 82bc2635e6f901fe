"""The textbook's coins: classes that are all binomial with one number of tosses, which get a notation of their own."""

from collections.abc import Sequence
from dataclasses import dataclass

from sympy import Expr, Mul, Symbol

from exactbayes.decisions.problem import Problem
from exactbayes.derivations.glossary import Glossary
from exactbayes.distributions.counts import Binomial
from exactbayes.symbolic.functions.exponential import Power
from exactbayes.symbolic.functions.gamma import Choose
from exactbayes.typesetting.notation import as_decimal, named

_MANY_TOSSES = 1000


@dataclass(frozen=True)
class Coins:
    """Binomial classes as coins: coin i is tossed `n` times, and shows heads with the probability `heads[i]`.

    `letter` is the letter for n. `tosses` is n as formulas show it, where that letter may stand for a large number.
    """

    n: Expr
    heads: Sequence[Expr]
    letter: str
    tosses: Expr

    @classmethod
    def of(cls, problem: Problem, glossary: Glossary) -> "Coins | None":
        """The problem's classes as coins, or None unless they are all binomial with the same n."""
        coins = [likelihood for likelihood in problem.likelihoods if isinstance(likelihood, Binomial)]
        if len(coins) < len(problem.likelihoods) or any(coin.n != coins[0].n for coin in coins):
            return None
        n = coins[0].n
        letter = "n" if n == Symbol("n") else glossary.free_letter("nNM")
        is_long = n.is_Integer and n.p >= _MANY_TOSSES and not problem.statistic
        return cls(n, [coin.p for coin in coins], letter, named(letter, n) if is_long else n)

    def probability(self, index: int, count: Expr) -> Expr | None:
        """The probability C(n, r) θ^r (1 - θ)^(n - r) that the coin `index` shows r = `count` heads, in decimals.

        It is None if the number of heads is certain, because n is 0, or θ is 0 or 1.
        """
        heads = self.heads[index]
        if self.n == 0 or heads in (0, 1):
            return None
        n = self.tosses
        return Mul(Choose(n, count), Power(as_decimal(heads), count), Power(as_decimal(1 - heads), n - count))
