"""Polynomials in one variable with exact coefficients: how an expression is read as one, and their arithmetic.

A coefficient is any expression that is free of the variable, so it may be irrational or hold symbols.

To *tidy* an expression is to simplify it. To *open a case* is to assume one sign for a formula in symbols whose sign is
not known; the computation is run again for each other sign.
"""

from collections.abc import Callable, ItemsView, Iterable, Mapping
from dataclasses import dataclass
from functools import reduce
from operator import mul

from flint import fmpq_poly
from sympy import Add, Expr, S

from exactbayes import limits
from exactbayes.analysis.terms import X
from exactbayes.symbolic.build import power
from exactbayes.symbolic.nodes import is_power
from exactbayes.symbolic.rationals import to_flint, to_rational
from exactbayes.symbolic.signs.proved import known_sign, sign
from exactbayes.symbolic.simplify.tidy import tidy

MOST_DEGREE = 40  # no product is multiplied out past it


class NotPolynomial(Exception):
    """The function is no polynomial, or is one whose degree is too high to multiply out."""


@dataclass(frozen=True)
class Polynomial:
    """P(x) = Σ c_k x^k, where `by_degree` maps k to c_k and is never empty.

    A stored coefficient may be zero, since it can take a proof to tell; `tidied` and `without_leading_zeros` drop such
    ones. A degree may be negative, as that of e^-x is in a polynomial in e^x.
    """

    by_degree: Mapping[int, Expr]

    @classmethod
    def of(cls, coefficients: Iterable[Expr]) -> "Polynomial":
        """c_0 + c_1 x + c_2 x² + ..., from c_0, c_1, c_2, ... Zeros are stored too."""
        return cls(dict(enumerate(coefficients)))

    @classmethod
    def from_flint(cls, polynomial: fmpq_poly) -> "Polynomial":
        """The same polynomial, from flint's type for rational coefficients."""
        return cls.of(map(to_rational, polynomial.coeffs())) if polynomial else cls({0: S.Zero})

    def to_flint(self) -> fmpq_poly:
        """The same polynomial in flint's type. It must be `is_rational`."""
        return fmpq_poly([to_flint(coefficient) for coefficient in self.coefficients])

    def __hash__(self) -> int:
        return hash(frozenset(self.items()))

    def __getitem__(self, degree: int) -> Expr:
        """c_k, which is 0 if none is stored."""
        return self.by_degree.get(degree, S.Zero)

    __iter__ = None  # Python would otherwise iterate by `__getitem__`, for ever

    def items(self) -> ItemsView[int, Expr]:
        """The stored pairs (k, c_k)."""
        return self.by_degree.items()

    @property
    def degree(self) -> int:
        """The highest k for which a coefficient is stored."""
        return max(self.by_degree)

    @property
    def lowest_degree(self) -> int:
        """The lowest k for which a coefficient is stored."""
        return min(self.by_degree)

    @property
    def leading(self) -> Expr:
        """The coefficient of x^degree."""
        return self.by_degree[self.degree]

    @property
    def coefficients(self) -> tuple[Expr, ...]:
        """c_0, c_1, ..., c_degree."""
        stored, zero = self.by_degree, S.Zero
        return tuple([stored.get(degree, zero) for degree in range(self.degree + 1)])

    @property
    def is_rational(self) -> bool:
        """Whether every coefficient is a rational number."""
        return all(coefficient.is_Rational for coefficient in self.by_degree.values())

    def __mul__(self, other: "Polynomial") -> "Polynomial":
        """The product. Raises NotPolynomial if its degrees would span more than MOST_DEGREE."""
        if self.degree - self.lowest_degree + other.degree - other.lowest_degree > MOST_DEGREE:
            raise NotPolynomial
        return _collected((i + j, a * b) for i, a in self.items() for j, b in other.items())

    def at(self, point: Expr) -> Expr:
        """P(point)."""
        return Add(*(coefficient * power(point, degree) for degree, coefficient in self.items()))

    def derivative(self) -> "Polynomial":
        """P'(x)."""
        by_degree = {degree - 1: degree * coefficient for degree, coefficient in self.items() if degree}
        return Polynomial(by_degree or {0: S.Zero})

    def antiderivative(self) -> "Polynomial":
        """The integral of P from 0 to x. No degree may be negative."""
        return Polynomial({degree + 1: coefficient / (degree + 1) for degree, coefficient in self.items()})

    def mirrored(self) -> "Polynomial":
        """P(-x)."""
        return Polynomial({degree: -coefficient if degree % 2 else coefficient for degree, coefficient in self.items()})

    def about(self, origin: Expr, direction: int = 1) -> "Polynomial":
        """P(origin + direction * y) as a polynomial in y, tidied. The direction is 1 or -1."""
        if origin is S.Zero and direction > 0:
            return self
        return expand_polynomial(self.at(origin + direction * X)).tidied()

    def monic(self) -> "Polynomial":
        """P(x) divided by its leading coefficient, which must not be zero."""
        leading = self.leading
        return Polynomial({degree: coefficient / leading for degree, coefficient in self.items()})

    def tidied(self) -> "Polynomial":
        """P with simplified coefficients, and without those that are proved to be zero. It opens no case."""
        simplified = {degree: tidy(coefficient) for degree, coefficient in self.items()}
        kept = {degree: coefficient for degree, coefficient in simplified.items() if known_sign(coefficient) != 0}
        return Polynomial(kept or {0: S.Zero})

    def without_leading_zeros(self) -> "Polynomial":
        """P as a constant, or with a leading coefficient that is not zero. With symbols this may open cases."""
        degree = self.degree
        while degree and not sign(self[degree]):
            degree -= 1
        return Polynomial.of(self[lower] for lower in range(degree + 1))


def polynomial_sum(polynomials: Iterable[Polynomial]) -> Polynomial:
    """The sum of one or more polynomials."""
    return _collected(pair for polynomial in polynomials for pair in polynomial.items())


def polynomial_product(polynomials: Iterable[Polynomial]) -> Polynomial:
    """The product. Raises NotPolynomial if its degrees would span more than MOST_DEGREE."""
    return reduce(mul, polynomials, Polynomial({0: S.One}))


def _collected(monomials: Iterable[tuple[int, Expr]]) -> Polynomial:
    """Σ c x^k over pairs (k, c), in which a degree may repeat."""
    groups: dict[int, list[Expr]] = {}
    for degree, coefficient in monomials:
        groups.setdefault(degree, []).append(coefficient)
    return Polynomial({degree: Add(*groups[degree]) for degree in sorted(groups)})


def read_polynomial(expression: Expr, variable: Expr = X) -> Polynomial | None:
    """The expression as a tidied polynomial in the variable. None if it is none, or its degree is past MOST_DEGREE."""
    try:
        return expand_polynomial(expression, variable).tidied()
    except NotPolynomial:
        return None


def read_line(expression: Expr, variable: Expr = X) -> tuple[Expr, Expr] | None:
    """(slope, root), if the expression is slope * (variable - root) and the slope is proved not to be zero."""
    line = read_polynomial(expression, variable)
    if line is None or line.degree != 1 or not known_sign(line[1]):
        return None
    return line[1], tidy(-line[0] / line[1])


def expand_polynomial(
    expression: Expr, variable: Expr = X, read_leaf: Callable[[Expr], Polynomial] | None = None
) -> Polynomial:
    """The expression with its sums, products and whole powers multiplied out. Raises NotPolynomial.

    A leaf is any other part that holds the variable. By default it must be the variable itself. With `read_leaf` the
    polynomial can be one in a function of the variable: exp(2x) may be read as t², where t = exp(x).
    """
    if not expression.has(variable):
        return Polynomial({0: expression})
    if expression.is_Add or expression.is_Mul:
        parts = [expand_polynomial(argument, variable, read_leaf) for argument in expression.args]
        return polynomial_sum(parts) if expression.is_Add else polynomial_product(parts)
    if expression.is_Pow and expression.exp.is_Integer and 0 < expression.exp.p <= MOST_DEGREE:
        base = expand_polynomial(expression.base, variable, read_leaf)
        return polynomial_product([base] * expression.exp.p)
    if read_leaf is not None:
        return read_leaf(expression)
    if expression == variable:
        return Polynomial({1: S.One})
    if variable not in expression.free_symbols:  # it occurs only as a bound variable, as in the root of an equation
        return Polynomial({0: expression})
    raise NotPolynomial


def degree_bound(expression: Expr, variable: Expr = X) -> int | None:
    """An upper bound on the degree, if the expression is a polynomial in the variable and has no other symbol.

    Nothing is multiplied out, so this is cheap, and the degree may be far past MOST_DEGREE.
    """
    if expression.is_Add or expression.is_Mul:
        degrees = []
        for part in expression.args:
            degree = degree_bound(part, variable)
            if degree is None:
                return None
            degrees.append(degree)
        return sum(degrees) if expression.is_Mul else max(degrees)
    if is_power(expression):
        base, exponent = expression.args
        if exponent.is_Integer and 0 < exponent.p <= limits.DIMENSIONS + 1:
            degree = degree_bound(base, variable)
            return None if degree is None else degree * exponent.p
    if expression == variable:
        return 1
    return None if expression.free_symbols else 0
