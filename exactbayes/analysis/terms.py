"""Functions of the observation as sums of exponential terms, and charts of their signs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from sympy import Add, Expr, S, Symbol

from exactbayes.analysis.roots.charts import SignChart, Working  # noqa: F401  # SHIM
from exactbayes.symbolic.build import exp
from exactbayes.symbolic.signs.proved import known_sign

X = Symbol("x")  # the observation


def features(dimension: int) -> tuple[Symbol, ...]:
    """x1, x2, ..."""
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
    def of(cls, constant: Expr, *statistics: tuple[Expr, Expr]) -> "Term":
        """The term of weight 1, from pairs (statistic, coefficient) that may repeat or be zero."""
        shape: dict[Expr, Expr] = {}
        for statistic, coefficient in statistics:
            shape[statistic] = shape[statistic] + coefficient if statistic in shape else S(coefficient)
        return cls(S.One, constant, {statistic: total for statistic, total in shape.items() if total is not S.Zero})

    def times(self, factor: Expr) -> "Term":
        return Term(factor if self.weight is S.One else self.weight * factor, self.constant, self.shape)

    def over(self, other: "Term") -> "Term":
        inverse = ((statistic, -coefficient) for statistic, coefficient in other.shape.items())
        return Term.of(self.constant - other.constant, *self.shape.items(), *inverse).times(self.weight / other.weight)

    @property
    def exponent(self) -> Expr:
        return Add(self.constant, *(coefficient * statistic for statistic, coefficient in self.shape.items()))

    @property
    def expression(self) -> Expr:
        return self.weight * exp(self.exponent)


def combined(terms: Iterable[Term]) -> list[Term]:
    """The same sum with one term of each shape, and none that is proved to be zero."""
    by_shape: dict[frozenset[tuple[Expr, Expr]], Term] = {}
    for term in terms:
        key = frozenset(term.shape.items())
        if first := by_shape.get(key):
            term = Term(first.weight + term.weight * exp(term.constant - first.constant), first.constant, first.shape)
        by_shape[key] = term
    return [term for term in by_shape.values() if known_sign(term.weight) != 0]


def constant_ratio(above: Sequence[Term], below: Sequence[Term]) -> Expr | None:
    """The ratio of two combined sums, if their terms prove that it is constant."""
    if not below or len(above) != len(below):
        return None
    match = next((term for term in above if term.shape == below[0].shape), None)
    if match is None:
        return None
    ratio = match.over(below[0]).expression
    if len(above) > 1 and combined([*above, *(term.times(-ratio) for term in below)]):
        return None
    return ratio
