"""Quotients of polynomials in several variables over the rationals, with a bound on the size of every result.

An *atom* of an expression is a part that is not a rational, a sum, a product or a whole power, such as p, π or
log(p). Every expression is a quotient of polynomials in its atoms. The polynomials are flint's.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from math import comb
from operator import add, mul

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx
from sympy import Expr

from exactbayes.errors import CannotTell
from exactbayes.symbolic.algebra.effort import spend
from exactbayes.symbolic.rationals import to_flint

_MAX_TERMS = 3000
_MAX_DEGREE = 100  # flint's gcd and factors take time in proportion to the degree, however few the terms
_MAX_COEFFICIENT_BITS = 1 << 20
_MAX_TERMS_TO_FACTOR = 400
_MAX_BITS_TO_FACTOR = 4096

PolynomialPowers = list[tuple[fmpq_mpoly, int]]  # factors with their exponents


class TooHard(CannotTell):
    """The algebra has passed its bound on effort. Whoever catches this has proved nothing."""


def polynomial_context(variables: int) -> fmpq_mpoly_ctx:
    """The ring of polynomials in this many variables, which are known by their indices."""
    return fmpq_mpoly_ctx.get(("v", variables), "lex")


def height_bits(polynomial: fmpq_mpoly) -> int:
    """The bits of the longest coefficient."""
    return max((int(coefficient.height_bits()) for coefficient in polynomial.coeffs()), default=0)


def _times(left: fmpq_mpoly, right: fmpq_mpoly) -> fmpq_mpoly:
    """The product. Raises TooHard if it is too long."""
    if len(left) * len(right) <= 100 * _MAX_TERMS:
        product = left * right
        if len(product) <= _MAX_TERMS:
            return product
    raise TooHard("the formula is too long to expand")


def _raised(polynomial: fmpq_mpoly, exponent: int) -> fmpq_mpoly:
    """The power, for an exponent that is not negative. Raises TooHard if it would be too large."""
    terms = len(polynomial)
    too_long = terms > 1 and (exponent > _MAX_DEGREE or comb(terms + exponent - 1, exponent) > 10 * _MAX_TERMS)
    if exponent > 1 and (too_long or (height_bits(polynomial) - 1) * exponent > _MAX_COEFFICIENT_BITS):
        raise TooHard("a power is too large to expand")
    return polynomial**exponent


def _is_small(polynomial: fmpq_mpoly, max_terms: int) -> bool:
    """Whether it has at most this many terms, and a moderate degree."""
    return len(polynomial) <= max_terms and polynomial.total_degree() <= _MAX_DEGREE


def _common_factor(left: fmpq_mpoly, right: fmpq_mpoly) -> fmpq_mpoly:
    """The greatest common divisor; or, where that is costly, the greatest common monomial."""
    if _is_small(left, _MAX_TERMS) and _is_small(right, _MAX_TERMS):
        return left.gcd(right)
    degrees = zip(left.term_content().degrees(), right.term_content().degrees(), strict=True)
    return left.context().term(exp_vec=tuple(map(min, degrees)))


@dataclass(frozen=True)
class PolynomialQuotient:
    """numerator/denominator. Wherever the expression that it came from has a value, the denominator is not zero."""

    numerator: fmpq_mpoly
    denominator: fmpq_mpoly

    @classmethod
    def of(cls, numerator: fmpq_mpoly, denominator: fmpq_mpoly | None = None) -> "PolynomialQuotient":
        """The quotient in lowest terms, unless that is costly. The denominator is 1 by default."""
        terms = len(numerator) + (0 if denominator is None else len(denominator))
        spend(1 + terms // 8)
        one = numerator.context().constant(1)
        if denominator is not None and denominator.is_zero():
            raise TooHard("division by zero")
        if denominator is None or numerator.is_zero():
            return cls(numerator, one)
        if denominator.is_constant():
            return cls(numerator / denominator, one)
        common = _common_factor(numerator, denominator) * denominator.leading_coefficient()
        return cls(numerator / common, denominator / common)

    def __add__(self, other: "PolynomialQuotient") -> "PolynomialQuotient":
        if self.denominator == other.denominator:
            return PolynomialQuotient.of(self.numerator + other.numerator, self.denominator)
        crossed = _times(self.numerator, other.denominator) + _times(other.numerator, self.denominator)
        return PolynomialQuotient.of(crossed, _times(self.denominator, other.denominator))

    def __mul__(self, other: "PolynomialQuotient") -> "PolynomialQuotient":
        return PolynomialQuotient.of(
            _times(self.numerator, other.numerator), _times(self.denominator, other.denominator)
        )

    def __pow__(self, exponent: int) -> "PolynomialQuotient":
        base = self if exponent >= 0 else PolynomialQuotient.of(self.denominator, self.numerator)
        return PolynomialQuotient(_raised(base.numerator, abs(exponent)), _raised(base.denominator, abs(exponent)))

    def replaced(
        self, index: int, value: "PolynomialQuotient", split: Callable[[int], tuple[int, int]] | None = None
    ) -> "PolynomialQuotient":
        """The quotient with `value` substituted for the variable v at `index`.

        With `split`, each power v^k becomes value^i v^j, where split(k) = (i, j). That serves to apply v^n = value.
        """
        context = self.numerator.context()

        def replace_in(polynomial: fmpq_mpoly) -> PolynomialQuotient:
            total = PolynomialQuotient.of(context.constant(0))
            for degree, coefficient in coefficients_in(polynomial, index).items():
                moved, kept = split(degree) if split else (degree, 0)
                total += PolynomialQuotient.of(coefficient * context.gen(index) ** kept) * value**moved
            return total

        if self.degree_in(index) <= 0:
            return self
        return replace_in(self.numerator) * replace_in(self.denominator) ** -1

    def degree_in(self, index: int) -> int:
        """The highest power of the variable at `index`, in the numerator or the denominator."""
        return int(max(self.numerator.degrees()[index], self.denominator.degrees()[index]))

    def factors(self) -> tuple[fmpq, PolynomialPowers]:
        """A constant and factors, as by `factor_polynomial`. Those of the denominator have negative exponents."""
        top, above = factor_polynomial(self.numerator)
        bottom, below = factor_polynomial(self.denominator)
        return top / bottom, above + [(factor, -exponent) for factor, exponent in below]


def to_quotient(
    expression: Expr, context: fmpq_mpoly_ctx, of_atom: Callable[[Expr], PolynomialQuotient]
) -> PolynomialQuotient:
    """The expression as a quotient of polynomials; `of_atom` gives the quotient that stands for each atom."""
    if expression.is_Rational:
        return PolynomialQuotient.of(context.constant(to_flint(expression)))
    if expression.is_Add or expression.is_Mul:
        parts = (to_quotient(part, context, of_atom) for part in expression.args)
        return reduce(add if expression.is_Add else mul, parts)
    if expression.is_Pow and expression.exp.is_Integer:
        return to_quotient(expression.base, context, of_atom) ** int(expression.exp.p)
    if expression.is_Atom and expression.is_number and not expression.is_finite:
        raise TooHard("the formula is not finite")
    return of_atom(expression)


def atoms_of(expression: Expr) -> list[Expr]:
    """The distinct atoms of the expression, in order."""
    if expression.is_Add or expression.is_Mul:
        return list(dict.fromkeys(atom for part in expression.args for atom in atoms_of(part)))
    if expression.is_Pow and expression.exp.is_Integer:
        return atoms_of(expression.base)
    return [] if expression.is_Rational else [expression]


def coefficients_in(polynomial: fmpq_mpoly, index: int) -> dict[int, fmpq_mpoly]:
    """{k: c} with polynomial = Σ c v^k, for the variable v at `index`. No c is zero."""
    terms: dict[int, dict[tuple[int, ...], fmpq]] = {}
    for degrees, coefficient in polynomial.terms():
        other_degrees = (*degrees[:index], 0, *degrees[index + 1 :])
        terms.setdefault(int(degrees[index]), {})[other_degrees] = coefficient
    return {degree: polynomial.context().from_dict(part) for degree, part in terms.items()}


def content(polynomial: fmpq_mpoly) -> fmpq:
    """The rational by which to divide for coprime whole coefficients, the first of them positive."""
    common = abs(reduce(fmpq.gcd, polynomial.coeffs()))
    return common if polynomial.leading_coefficient() > 0 else -common


def factor_polynomial(polynomial: fmpq_mpoly) -> tuple[fmpq, PolynomialPowers]:
    """A constant and factors of content 1, which are irreducible unless that is costly."""
    if polynomial.is_zero():
        return fmpq(0), []
    monomial = polynomial.term_content()
    context = monomial.context()
    variables = [(context.gen(index), int(degree)) for index, degree in enumerate(monomial.degrees()) if degree]
    rest = polynomial / monomial
    if rest.total_degree() > 1 and _is_small(rest, _MAX_TERMS_TO_FACTOR) and height_bits(rest) < _MAX_BITS_TO_FACTOR:
        spend(10 + 2 * len(rest))
        constant, others = rest.factor()
        return constant, variables + [(factor, int(exponent)) for factor, exponent in others]
    constant = content(rest)
    if rest.is_constant():
        return constant, variables
    return constant, [*variables, (rest / constant, 1)]
