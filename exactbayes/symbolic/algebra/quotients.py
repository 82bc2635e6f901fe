"""Quotients of flint's polynomials, with a bound on the size of every result."""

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

_TERMS = 3000
_TERMS_TO_FACTOR = 400
_DEGREE = 100  # flint's gcd and factors take time in proportion to the degree, however few the terms
_COEFFICIENT_BITS = 1 << 20


class TooHard(CannotTell):
    """The algebra has passed its bound on effort. Whoever catches this has proved nothing."""


def variables(count: int) -> fmpq_mpoly_ctx:
    return fmpq_mpoly_ctx.get(("v", count), "lex")


def height(polynomial: fmpq_mpoly) -> int:
    """The bits of the longest coefficient."""
    return max((int(coefficient.height_bits()) for coefficient in polynomial.coeffs()), default=0)


def _times(left: fmpq_mpoly, right: fmpq_mpoly) -> fmpq_mpoly:
    if len(left) * len(right) > 100 * _TERMS or len(product := left * right) > _TERMS:
        raise TooHard("the formula is too long to expand")
    return product


def _raised(polynomial: fmpq_mpoly, exponent: int) -> fmpq_mpoly:
    terms = len(polynomial)
    too_long = terms > 1 and (exponent > _DEGREE or comb(terms + exponent - 1, exponent) > 10 * _TERMS)
    if exponent > 1 and (too_long or (height(polynomial) - 1) * exponent > _COEFFICIENT_BITS):
        raise TooHard("a power is too large to expand")
    return polynomial**exponent


def _is_tame(polynomial: fmpq_mpoly, terms: int) -> bool:
    return len(polynomial) <= terms and polynomial.total_degree() <= _DEGREE


@dataclass(frozen=True)
class Quotient:
    """Wherever the expression that it came from has a value, the denominator is not zero."""

    numerator: fmpq_mpoly
    denominator: fmpq_mpoly

    @classmethod
    def of(cls, numerator: fmpq_mpoly, denominator: fmpq_mpoly | None = None) -> "Quotient":
        """In lowest terms, unless that is costly."""
        spend(1 + (len(numerator) + (0 if denominator is None else len(denominator))) // 8)
        one = numerator.context().constant(1)
        if denominator is not None and denominator.is_zero():
            raise TooHard("division by zero")
        if denominator is None or numerator.is_zero():
            return cls(numerator, one)
        if denominator.is_constant():
            return cls(numerator / denominator, one)
        if _is_tame(numerator, _TERMS) and _is_tame(denominator, _TERMS):
            common = numerator.gcd(denominator)
        else:
            pairs = zip(numerator.term_content().degrees(), denominator.term_content().degrees(), strict=True)
            common = one.context().term(exp_vec=tuple(map(min, pairs)))
        common *= denominator.leading_coefficient()
        return cls(numerator / common, denominator / common)

    def __add__(self, other: "Quotient") -> "Quotient":
        if self.denominator == other.denominator:
            return Quotient.of(self.numerator + other.numerator, self.denominator)
        crossed = _times(self.numerator, other.denominator) + _times(other.numerator, self.denominator)
        return Quotient.of(crossed, _times(self.denominator, other.denominator))

    def __mul__(self, other: "Quotient") -> "Quotient":
        return Quotient.of(_times(self.numerator, other.numerator), _times(self.denominator, other.denominator))

    def __pow__(self, exponent: int) -> "Quotient":
        base = self if exponent >= 0 else Quotient.of(self.denominator, self.numerator)
        return Quotient(_raised(base.numerator, abs(exponent)), _raised(base.denominator, abs(exponent)))

    def replaced(
        self, index: int, value: "Quotient", split: Callable[[int], tuple[int, int]] | None = None
    ) -> "Quotient":
        """With v^k replaced by value^k for the variable v at `index`; or by value^i v^j, where split(k) = (i, j)."""
        context = self.numerator.context()

        def replace(polynomial: fmpq_mpoly) -> Quotient:
            total = Quotient.of(context.constant(0))
            for degree, coefficient in coefficients(polynomial, index).items():
                moved, kept = split(degree) if split else (degree, 0)
                total += Quotient.of(coefficient * context.gen(index) ** kept) * value**moved
            return total

        if self.numerator.degrees()[index] <= 0 and self.denominator.degrees()[index] <= 0:
            return self
        return replace(self.numerator) * replace(self.denominator) ** -1

    def factors(self) -> tuple[fmpq, list[tuple[fmpq_mpoly, int]]]:
        top, above = factors(self.numerator)
        bottom, below = factors(self.denominator)
        return top / bottom, above + [(factor, -exponent) for factor, exponent in below]


def evaluate(expression: Expr, context: fmpq_mpoly_ctx, of_atom: Callable[[Expr], Quotient]) -> Quotient:
    """An atom is whatever is not a rational, a sum, a product or a whole power."""
    if expression.is_Rational:
        return Quotient.of(context.constant(to_flint(expression)))
    if expression.is_Add or expression.is_Mul:
        return reduce(add if expression.is_Add else mul, (evaluate(part, context, of_atom) for part in expression.args))
    if expression.is_Pow and expression.exp.is_Integer:
        return evaluate(expression.base, context, of_atom) ** int(expression.exp.p)
    if expression.is_Atom and expression.is_number and not expression.is_finite:
        raise TooHard("the formula is not finite")
    return of_atom(expression)


def atoms_of(expression: Expr) -> list[Expr]:
    """The atoms that `evaluate` meets, in order."""
    if expression.is_Add or expression.is_Mul:
        return list(dict.fromkeys(atom for part in expression.args for atom in atoms_of(part)))
    if expression.is_Pow and expression.exp.is_Integer:
        return atoms_of(expression.base)
    return [] if expression.is_Rational else [expression]


def coefficients(polynomial: fmpq_mpoly, index: int) -> dict[int, fmpq_mpoly]:
    """The coefficients that are not zero, by the degree of one variable."""
    terms: dict[int, dict[tuple[int, ...], fmpq]] = {}
    for degrees, coefficient in polynomial.terms():
        terms.setdefault(int(degrees[index]), {})[*degrees[:index], 0, *degrees[index + 1 :]] = coefficient
    return {degree: polynomial.context().from_dict(part) for degree, part in terms.items()}


def content(polynomial: fmpq_mpoly) -> fmpq:
    """The rational that leaves coprime whole coefficients, the first of them positive."""
    common = abs(reduce(fmpq.gcd, polynomial.coeffs()))
    return common if polynomial.leading_coefficient() > 0 else -common


def factors(polynomial: fmpq_mpoly) -> tuple[fmpq, list[tuple[fmpq_mpoly, int]]]:
    """A constant and factors of content 1, which are irreducible unless that is costly."""
    if polynomial.is_zero():
        return fmpq(0), []
    monomial = polynomial.term_content()
    found = [(monomial.context().gen(index), int(degree)) for index, degree in enumerate(monomial.degrees()) if degree]
    rest = polynomial / monomial
    if rest.total_degree() > 1 and _is_tame(rest, _TERMS_TO_FACTOR) and height(rest) < 4096:
        spend(10 + 2 * len(rest))
        constant, others = rest.factor()
        return constant, found + [(factor, int(exponent)) for factor, exponent in others]
    constant = content(rest)
    return constant, found if rest.is_constant() else [*found, (rest / constant, 1)]
