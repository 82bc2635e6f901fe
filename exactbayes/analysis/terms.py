"""Functions of the observation as sums of exponential terms, and charts of their signs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from sympy import Add, Expr, S, Symbol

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


@dataclass(frozen=True)
class Working:
    """How an equation was solved, for a derivation to show.

    `function` of X has the sign of the sum that was charted: it is the logarithm of the ratio of its two sides if
    `is_logarithm`, and otherwise the sum times a positive factor. Where it is a polynomial in one statistic,
    `coefficients` are the polynomial's from the constant up, and `roots` are all of its real roots in the statistic.
    """

    function: Expr
    is_logarithm: bool
    statistic: Expr | None = None
    coefficients: tuple[Expr, ...] = ()
    roots: tuple[Expr, ...] = ()
    is_rooted: bool = False  # the two sides were first raised to a positive power other than 1


@dataclass(frozen=True)
class SignChart:
    """The sign of a function over an interval: `signs[i]` holds from `points[i - 1]` to `points[i]`.

    The points ascend, lie strictly inside the interval, and separate different signs; a mere touch of zero is no
    point. Over the integers a point is the first outcome of the next run. A sign of None marks a sliver between
    two rationals, hundreds of digits apart, where the function is too close to zero to tell.
    """

    points: tuple[Expr, ...]
    signs: tuple[int | None, ...]
    working: Working | None = field(default=None, compare=False)
