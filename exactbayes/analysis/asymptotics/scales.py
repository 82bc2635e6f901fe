"""Orders of growth as y tends to infinity, such as y² (log y) exp(-y), and which of two is the larger.

All coefficients and powers here are numbers. A ball is an interval that is proved to hold a number.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cmp_to_key, lru_cache
from typing import TypeVar

from flint import arb
from sympy import Expr, S

from exactbayes.caching import cached_property
from exactbayes.symbolic.balls import strict_sign
from exactbayes.symbolic.between import Between
from exactbayes.symbolic.enclosure import enclose
from exactbayes.symbolic.signs.proved import ball_sign, known_sign

_Key = TypeVar("_Key")


@dataclass(frozen=True, eq=False)
class RoughTerm:
    """One particular function of y, of which all that is known is that it lies in ball * monomial.

    It is equal only to itself, so exp(v) / exp(v) cancels, and exp(v) / exp(w) does not, even if their bounds agree.
    """

    monomial: "Monomial"
    ball: arb


@dataclass(frozen=True)
class Monomial:
    """y^power * (log y)^log_power * exp(Σ c * m + Σ d * v), a positive function of y.

    It stands for an order of growth. `exponent` has the pairs (m, c), where m is a monomial other than 1 and log y.
    `rough_exponent` has the pairs (v, d), where v is a `RoughTerm`: a function that is known only within bounds.
    """

    power: Expr
    log_power: Expr = S.Zero
    exponent: frozenset[tuple["Monomial", Expr]] = frozenset()
    rough_exponent: frozenset[tuple[RoughTerm, Expr]] = frozenset()

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """Remembered, since monomials are the keys of every expansion."""
        return hash((self.power, self.log_power, self.exponent, self.rough_exponent))

    def __mul__(self, other: "Monomial") -> "Monomial":
        if self is ONE or other is ONE:
            return other if self is ONE else self
        return _product(self, other)

    def __truediv__(self, other: "Monomial") -> "Monomial":
        return ONE if self is other else self * other.inverse

    def __pow__(self, times: Expr) -> "Monomial":
        return _power(self, times)

    @cached_property
    def inverse(self) -> "Monomial":
        """1 / self."""
        return self**S.NegativeOne

    def exact_logarithm(self) -> dict["Monomial", Expr]:
        """The coefficients of power * log y + Σ c * m, which is the exactly known part of the logarithm."""
        coefficients = dict(self.exponent)
        if self.power is not S.Zero:
            coefficients[LOG] = self.power
        return coefficients

    def rough_logarithm(self) -> dict["Monomial", arb]:
        """Bounds on Σ d * v, the inexact part of the exponent: a ball b for each m, such that it lies in Σ b * m.

        None of the balls is exactly zero.
        """
        balls: dict[Monomial, arb] = {}
        for term, factor in self.rough_exponent:
            balls[term.monomial] = enclose(factor) * term.ball + balls.get(term.monomial, 0)
        return {monomial: ball for monomial, ball in balls.items() if not ball.is_zero()}


ONE = Monomial(S.Zero)
LOG = Monomial(S.Zero, S.One)  # log y


def rough_exponential(monomial: Monomial, ball: arb) -> Monomial:
    """The monomial exp(v), for a function v of which it is known only that it lies in ball * monomial."""
    return Monomial(S.Zero, rough_exponent=frozenset({(RoughTerm(monomial, ball), S.One)}))


@lru_cache(maxsize=4096)
def _product(one: Monomial, other: Monomial) -> Monomial:
    """one * other, with whatever is proved to cancel left out."""
    power, log_power = one.power + other.power, one.log_power + other.log_power
    product = Monomial(
        S.Zero if _sign(power) == 0 else power,
        S.Zero if _sign(log_power) == 0 else log_power,
        _added(one.exponent, other.exponent),
        _added(one.rough_exponent, other.rough_exponent),
    )
    return ONE if product == ONE else product


def _added(one: frozenset[tuple[_Key, Expr]], other: frozenset[tuple[_Key, Expr]]) -> frozenset[tuple[_Key, Expr]]:
    """The sum of two linear combinations, which are sets of pairs (key, coefficient)."""
    if not (one and other):
        return one or other
    sums = dict(one)
    for key, coefficient in other:
        sums[key] = sums[key] + coefficient if key in sums else coefficient
    return frozenset((key, coefficient) for key, coefficient in sums.items() if _sign(coefficient) != 0)


@lru_cache(maxsize=4096)
def _power(base: Monomial, times: Expr) -> Monomial:
    """base^times."""
    if base is ONE or times is S.Zero:
        return ONE
    exponent = frozenset((monomial, factor * times) for monomial, factor in base.exponent)
    rough_exponent = frozenset((term, factor * times) for term, factor in base.rough_exponent)
    return Monomial(base.power * times, base.log_power * times, exponent, rough_exponent)


def _sign(number: Expr) -> int | None:
    """The sign, if it is proved. A number that holds an unknown within bounds (`Between`) is tried at 64 bits only.

    More digits would not narrow it.
    """
    if not number.is_Rational and number.has(Between):
        return ball_sign(number, 64)
    return known_sign(number)


@lru_cache(maxsize=4096)
def compare_growth(one: Monomial, other: Monomial) -> int:
    """1 if one/other tends to infinity, and -1 if to zero. 0 if it is 1, or if the sign that decides is not known.

    The largest term of the ratio's logarithm decides. For a ratio without an exponential the answer is proved. For
    others it only chooses which term to lead with, and no bound depends on it.
    """
    ratio = one / other
    exact, rough = ratio.exact_logarithm(), ratio.rough_logarithm()
    if not (exact or rough):
        return _sign(ratio.log_power) or 0
    lead = largest([*exact, *rough])
    if lead in rough:
        return strict_sign(rough[lead] + enclose(exact.get(lead, S.Zero))) or 0
    return _sign(exact[lead]) or 0


BY_GROWTH = cmp_to_key(compare_growth)  # a key for sorting


def largest(monomials: Iterable[Monomial]) -> Monomial:
    """The monomial that grows fastest. Among those that cannot be ranked, it is any one."""
    return max(monomials, key=BY_GROWTH)
