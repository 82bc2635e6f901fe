"""The observation X, and functions of it as sums of terms weight * exp(constant + Σ coefficient * statistic).

That is the form of an exponential family's density. Decision boundaries are solved from this form, never from the name
of a family.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from sympy import Add, Expr, S, Symbol

from exactbayes.symbolic.build import exp
from exactbayes.symbolic.signs.proved import known_sign

X = Symbol("x")  # the observation


def features(dimension: int) -> tuple[Symbol, ...]:
    """The symbols x1, x2, ... of an observation with several features."""
    return tuple(Symbol(f"x{index + 1}") for index in range(dimension))


@dataclass(frozen=True)
class Term:
    """weight * exp(constant + Σ coefficient * statistic).

    `shape` maps each statistic to its coefficient, which is not zero. A statistic is a function of X that is finite
    and analytic inside the term's interval: X, X**2, log(X - a), log(X)**2, X**k, loggamma(X + 1) and the like.
    Only the weight may be negative; what could be huge stays in the constant.
    """

    weight: Expr
    constant: Expr
    shape: Mapping[Expr, Expr]

    @classmethod
    def of(cls, constant: Expr, *statistics: tuple[Expr, Expr | int]) -> "Term":
        """The term of weight 1, from pairs (statistic, coefficient) that may repeat or be zero."""
        shape: dict[Expr, Expr] = {}
        for statistic, coefficient in statistics:
            shape[statistic] = shape[statistic] + coefficient if statistic in shape else S(coefficient)
        return cls(S.One, constant, {statistic: total for statistic, total in shape.items() if total is not S.Zero})

    def times(self, factor: Expr) -> "Term":
        """The term multiplied by a factor that is free of X."""
        return Term(factor if self.weight is S.One else self.weight * factor, self.constant, self.shape)

    def over(self, other: "Term") -> "Term":
        """The term divided by another."""
        inverse = ((statistic, -coefficient) for statistic, coefficient in other.shape.items())
        return Term.of(self.constant - other.constant, *self.shape.items(), *inverse).times(self.weight / other.weight)

    @property
    def exponent(self) -> Expr:
        """constant + Σ coefficient * statistic."""
        return Add(self.constant, *(coefficient * statistic for statistic, coefficient in self.shape.items()))

    @property
    def expression(self) -> Expr:
        """The term as a formula in X."""
        return self.weight * exp(self.exponent)


def sum_of_terms(terms: Iterable[Term]) -> Expr:
    """The sum of the terms, as a formula in X."""
    return Add(*(term.expression for term in terms))


def combined(terms: Iterable[Term]) -> list[Term]:
    """The same sum with like terms added, and without those that are proved to be zero.

    Terms are alike if they have the same `shape`: the same statistics, with the same coefficients.
    """
    by_shape: dict[frozenset[tuple[Expr, Expr]], Term] = {}
    for term in terms:
        key = frozenset(term.shape.items())
        if first := by_shape.get(key):
            weight = first.weight + term.weight * exp(term.constant - first.constant)
            by_shape[key] = Term(weight, first.constant, first.shape)
        else:
            by_shape[key] = term
    return [term for term in by_shape.values() if known_sign(term.weight) != 0]


def constant_ratio(above: Sequence[Term], below: Sequence[Term]) -> Expr | None:
    """Σ above / Σ below, if one sum is proved to be a constant multiple of the other term by term; otherwise None.

    Each sum must already have its like terms added, by `combined`.
    """
    if not below or len(above) != len(below):
        return None
    match = next((term for term in above if term.shape == below[0].shape), None)
    if match is None:
        return None
    ratio = match.over(below[0]).expression
    if len(above) > 1 and combined([*above, *(term.times(-ratio) for term in below)]):
        return None
    return ratio
