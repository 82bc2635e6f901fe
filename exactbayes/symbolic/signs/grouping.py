"""Ways to write a formula as a quotient of polynomials: as a product of factors, or grouped by its functions.

The polynomials are in the formula's *atoms*, the parts such as p, √2 and log(p) that are not built by arithmetic. The
prover of signs uses the grouping by logarithms, and the simplifier `tidy` chooses among all the forms.
"""

from functools import reduce
from itertools import combinations

from flint import fmpq, fmpq_mpoly
from sympy import Add, Expr, Mul, S

from exactbayes.symbolic.algebra.length import length, shortest
from exactbayes.symbolic.algebra.quotients import (
    PolynomialPowers,
    PolynomialQuotient,
    coefficients_in,
    content,
    factor_polynomial,
)
from exactbayes.symbolic.algebra.rational_functions import Factorization, Ring
from exactbayes.symbolic.build import log, power, rebuilt
from exactbayes.symbolic.functions.exponential import Log
from exactbayes.symbolic.functions.piecewise import Abs
from exactbayes.symbolic.nodes import Node
from exactbayes.symbolic.rationals import bit_size, to_rational
from exactbayes.symbolic.signs import proved

_MAX_JOINED_BITS = 128  # how much longer than its parts the rational under a joined logarithm may be
_MAX_JOINED_EXPONENT = 8
_MAX_TERMS_TO_SPLIT = 24
_MAX_LENGTH_TO_SIGN = 500

_Logarithms = list[tuple[fmpq, Expr]]  # Σ k log q, as the pairs (k, log q)


class Grouping:
    """Writes one expression in factored or grouped forms.

    `quotient` is the expression as a quotient of polynomials in its atoms. The methods take it, or a part of it.
    """

    def __init__(self, expression: Expr) -> None:
        self.ring = Ring(expression)
        self.quotient = self.ring.quotient(expression)
        self._sums_as_written = expression.atoms(Add)
        self._function_indices = [index for index, atom in enumerate(self.ring.atoms) if _is_function(atom)]

    def factors(self, quotient: PolynomialQuotient) -> Factorization:
        """The quotient as a rational constant and factors with exponents.

        A factor that is a sum is negated, with the constant adjusted to match, if `_reads_better_negated` says so.
        """
        constant, polynomials = quotient.factors()
        factors = []
        for polynomial, exponent in _with_conjugates_joined(polynomials):
            factor = self._shortest_sum(polynomial)
            if factor.is_Add and self._reads_better_negated(factor):
                factor = -factor
                if exponent % 2:
                    constant = -constant
            factors.append((factor, exponent))
        return to_rational(constant), factors

    def product(self, quotient: PolynomialQuotient, unit: Expr = S.One) -> Expr:
        """unit * quotient, as a product of factors.

        A leading minus sign goes into a difference of unknown sign, if there is one: -(a - b) becomes b - a.
        """
        constant, factors = self.factors(quotient)
        if constant.p < 0:
            for index, (factor, exponent) in enumerate(factors):
                if exponent % 2 and _is_difference(factor) and quick_sign(factor) is None:
                    factors[index] = (-factor, exponent)
                    constant = -constant
                    break
        return Mul(constant, unit, *(power(factor, exponent) for factor, exponent in factors))

    def grouped(self, quotient: PolynomialQuotient) -> Expr:
        """The sum of the quotient's `terms`, by the shorter of the two ways to group the logarithms of numbers."""
        forms = [Add(*self.terms(quotient))]
        numeric_logs = [atom for atom in self.ring.atoms if isinstance(atom, Log) and not atom.free_symbols]
        if len(numeric_logs) > 1 and any(atom.free_symbols for atom in self.ring.atoms):
            forms.append(Add(*self.terms(quotient, by_monomial=True)))
        return shortest(*forms)

    def terms(self, quotient: PolynomialQuotient, by_monomial: bool = False) -> list[Expr]:
        """The quotient as the terms of a sum, one for each product of functions, such as Φ(t) or log(p).

        Logarithms with proportional coefficients share a term: a log p + a log q is a log(p q).
        With `by_monomial`, (x + 1) log 2 + x log 3 is x log 6 + log 2.
        """
        if self._has_function(quotient.denominator):
            return [self.product(quotient)]
        terms = []
        groups: dict[tuple[Expr, str], tuple[fmpq_mpoly, _Logarithms]] = {}  # by what multiplies the logarithms
        for unit, coefficient in self._by_functions(quotient.numerator).items():
            logarithms = [factor for factor in Mul.make_args(unit) if isinstance(factor, Log)]
            if len(logarithms) != 1:
                terms.append(self._term(coefficient, quotient.denominator, rebuilt(unit)))
                continue
            logarithm = logarithms[0]
            is_split = by_monomial and not logarithm.free_symbols
            for part in _monomials(coefficient) if is_split else [coefficient]:
                multiple = content(part)
                primitive = part / multiple
                _, members = groups.setdefault((unit / logarithm, repr(primitive)), (primitive, []))
                members.append((multiple, logarithm))
        for (unit, _), (primitive, members) in groups.items():
            for multiple, joined in _join_logarithms(members):
                terms.append(self._term(primitive * multiple, quotient.denominator, rebuilt(unit) * joined))
        return terms

    def _reads_better_negated(self, total: Expr) -> bool:
        """Whether the sum is proved negative; or, if its sign is unknown, the expression has only its negative."""
        if sign := quick_sign(total):
            return sign == -1
        return -total in self._sums_as_written and total not in self._sums_as_written

    def _expanded(self, polynomial: fmpq_mpoly) -> Expr:
        """The polynomial as a sum of monomials."""
        return rebuilt(self.ring.expression(polynomial))

    def _shortest_sum(self, polynomial: fmpq_mpoly) -> Expr:
        """The polynomial expanded; or, if that is shorter, grouped by its functions or by the powers of one atom."""
        expanded = self._expanded(polynomial)
        if len(polynomial) > 1 and self._has_function(polynomial):
            return shortest(self.grouped(PolynomialQuotient.of(polynomial)), expanded)
        if parts := _best_split(polynomial):
            return shortest(expanded, Add(*(self.product(PolynomialQuotient.of(part)) for part in parts)))
        return expanded

    def _term(self, numerator: fmpq_mpoly, denominator: fmpq_mpoly, unit: Expr) -> Expr:
        """unit * numerator/denominator, in factors; a plain polynomial is expanded where that is no longer."""
        quotient = PolynomialQuotient.of(numerator, denominator)
        product = self.product(quotient, unit)
        if unit is S.One and quotient.denominator.is_one():
            return shortest(self._expanded(quotient.numerator), product)
        return product

    def _has_function(self, polynomial: fmpq_mpoly) -> bool:
        """Whether one of the polynomial's atoms is a function."""
        degrees = polynomial.degrees()
        return any(degrees[index] > 0 for index in self._function_indices)

    def _by_functions(self, polynomial: fmpq_mpoly) -> dict[Expr, fmpq_mpoly]:
        """{u: c} with polynomial = Σ c u, where u is a product of functions and c has none."""
        groups: dict[tuple[int, ...], dict[tuple[int, ...], fmpq]] = {}
        for degrees, coefficient in polynomial.terms():
            unit = tuple(degree if index in self._function_indices else 0 for index, degree in enumerate(degrees))
            rest = tuple(degree - in_unit for degree, in_unit in zip(degrees, unit, strict=True))
            groups.setdefault(unit, {})[rest] = coefficient
        return {self.ring.monomial(unit): self.ring.context.from_dict(terms) for unit, terms in groups.items()}


def quick_sign(factor: Expr) -> int | None:
    """The sign, if it is cheap to prove; otherwise None. It serves to choose how a formula is written.

    That is worth no long proof, so none is tried for a formula that is long or has functions in it.
    """
    if not factor.free_symbols:
        return proved.ball_sign(factor)
    if factor.has(Node) or length(factor) > _MAX_LENGTH_TO_SIGN:
        return None
    return proved.known_sign(factor)


def terms_by_logarithm(expression: Expr) -> list[Expr]:
    """The terms of the expression, with logarithms joined: a log p + a log q + b gives a log(p q) and b."""
    grouping = Grouping(expression)
    return grouping.terms(grouping.quotient)


def _is_function(atom: Expr) -> bool:
    """Whether terms are grouped by this atom: it is no symbol, absolute value, or simple root of a number."""
    if isinstance(atom, Log):
        return True
    return isinstance(atom, Node) and not isinstance(atom, Abs) and not rebuilt(atom).is_number


def _monomials(polynomial: fmpq_mpoly) -> list[fmpq_mpoly]:
    """The terms of the polynomial, with their coefficients."""
    return [polynomial.context().term(coefficient, degrees) for degrees, coefficient in polynomial.terms()]


def _with_conjugates_joined(factors: PolynomialPowers) -> PolynomialPowers:
    """The same product, with (t + s)(t - s) as t² - s²."""
    short_sums = [pair for pair in factors if 1 < len(pair[0]) <= 3]
    for first, second in combinations(short_sums, 2):
        if first[1] != second[1]:
            continue
        product = first[0] * second[0]
        if len(product) == 2:
            others = [pair for pair in factors if pair is not first and pair is not second]
            return _with_conjugates_joined([*others, (product, first[1])])
    return factors


def _best_split(polynomial: fmpq_mpoly) -> list[fmpq_mpoly]:
    """The polynomial as parts that sum to it, one for each power of one variable, to be factored separately.

    The variable is the one whose parts have the fewest terms once they are factored. The result is [] if no variable
    splits the polynomial, or if it has too few or too many terms.
    """

    def terms_after_factoring(parts: list[fmpq_mpoly]) -> int:
        return sum(len(factor) for part in parts for factor, _ in factor_polynomial(part)[1])

    if not 3 < len(polynomial) <= _MAX_TERMS_TO_SPLIT:
        return []
    splits = []
    for index, variable in enumerate(polynomial.context().gens()):
        parts = [part * variable**degree for degree, part in coefficients_in(polynomial, index).items()]
        if len(parts) > 1:
            splits.append(parts)
    return min(splits, key=terms_after_factoring, default=[])


def _is_difference(factor: Expr) -> bool:
    """Whether it is a sum with a subtracted term, and no rational term: 1 - p keeps its order."""
    if not factor.is_Add or factor.args[0].is_Rational:
        return False
    return any(term.could_extract_minus_sign() for term in factor.args)


def _join_logarithms(members: _Logarithms) -> _Logarithms:
    """Σ k log q as a multiple of one logarithm, if its argument stays small; otherwise as it is."""
    common = abs(reduce(fmpq.gcd, (multiple for multiple, _ in members)))
    if all(multiple < 0 for multiple, _ in members):
        common = -common
    powers = [(logarithm.args[0], int((multiple / common).p)) for multiple, logarithm in members]
    if len(members) == 1 or not _is_small_product(powers):
        return members
    argument = Mul(*(power(base, exponent) for base, exponent in powers))
    if argument.has(Add):
        grouping = Grouping(argument)
        argument = shortest(grouping.product(grouping.quotient), argument)
    return [(common, log(argument))]


def _is_small_product(powers: list[tuple[Expr, int]]) -> bool:
    """Whether Π base^k is not much longer than its bases."""
    added_bits = sum((abs(k) - 1) * (bit_size(base) - 1) for base, k in powers if base.is_Rational)
    has_low_degree = all(base.is_Rational or abs(k) <= _MAX_JOINED_EXPONENT for base, k in powers)
    return added_bits <= _MAX_JOINED_BITS and has_low_degree
