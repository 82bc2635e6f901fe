"""Ways to write a quotient of polynomials: as a product of factors, or as terms grouped by their logarithm."""

from functools import lru_cache, reduce
from itertools import combinations

from flint import fmpq, fmpq_mpoly
from sympy import Add, Basic, Expr, Mul, Rational, S

from exactbayes.symbolic.algebra.quotients import Quotient, coefficients, content, factors
from exactbayes.symbolic.algebra.rational_functions import Ring
from exactbayes.symbolic.build import log, power, rebuilt
from exactbayes.symbolic.functions import Abs, Log
from exactbayes.symbolic.nodes import Node
from exactbayes.symbolic.rationals import bit_size, to_rational
from exactbayes.symbolic.signs.proved import ball_sign, known_sign

_JOINED_BITS = 128  # how much longer than its parts the rational under a joined logarithm may be
_JOINED_EXPONENT = 8
_SPLIT_TERMS = 24
_SIGNED_LENGTH = 500


@lru_cache(maxsize=4096)
def length(expression: Basic) -> int:
    """About how much there is to read, where a symbol counts 32. It only chooses among equal expressions.

    Signs are free, so that a formula and its mirror image take the same shape.
    """
    if getattr(expression, "is_Rational", False):
        return 8 + bit_size(expression)
    if not expression.args:
        return 32
    parts = [part for part in expression.args if expression.is_Add or part is not S.NegativeOne]
    extra = 8 if isinstance(expression, Abs) else 32 if isinstance(expression, Node) else 0
    if _is_denominator(expression) and expression.base.is_Add:  # fractions within a fraction
        extra = 64 * sum(any(map(_is_denominator, Mul.make_args(term))) for term in expression.base.args)
    return sum(map(length, parts)) + extra


def _is_denominator(factor: Basic) -> bool:
    return bool(factor.is_Pow and factor.exp.p < 0)


def shortest(*expressions: Expr) -> Expr:
    return min(expressions, key=length)


class Grouping:
    """The forms of one expression."""

    def __init__(self, expression: Expr) -> None:
        self.ring = Ring(expression)
        self.quotient = self.ring.quotient(expression)
        self.written_sums = expression.atoms(Add)
        self.special = [
            index
            for index, atom in enumerate(self.ring.atoms)
            if isinstance(atom, Log)
            or (isinstance(atom, Node) and not isinstance(atom, Abs) and not rebuilt(atom).is_number)
        ]

    def factors(self, quotient: Quotient) -> tuple[Rational, list[tuple[Expr, int]]]:
        """A constant and factors. A sum is turned round if it is proved negative, or else if it was written so."""
        constant, found = quotient.factors()
        written = []
        for polynomial, exponent in _with_conjugates_joined(found):
            factor = self._sum(polynomial)
            if factor.is_Add and (quick_sign(factor) or self._written_side(factor)) == -1:
                factor, constant = -factor, -constant if exponent % 2 else constant
            written.append((factor, exponent))
        return to_rational(constant), written

    def _written_side(self, factor: Expr) -> int:
        return (factor in self.written_sums) - (-factor in self.written_sums)

    def product(self, quotient: Quotient, unit: Expr = S.One) -> Expr:
        constant, factors = self.factors(quotient)
        if constant.p < 0:  # a difference of unknown sign takes the minus
            for place, (factor, exponent) in enumerate(factors):
                if exponent % 2 and _is_difference(factor) and quick_sign(factor) is None:
                    factors[place], constant = (-factor, exponent), -constant
                    break
        return Mul(constant, unit, *(power(factor, exponent) for factor, exponent in factors))

    def _sum(self, polynomial: fmpq_mpoly) -> Expr:
        forms = [rebuilt(self.ring.expression(polynomial))]
        if len(polynomial) > 1 and self._is_special(polynomial):
            forms.insert(0, self.grouped(Quotient.of(polynomial)))
        elif parts := _best_split(polynomial):
            forms.append(Add(*(self.product(Quotient.of(part)) for part in parts)))
        return shortest(*forms)

    def _is_special(self, polynomial: fmpq_mpoly) -> bool:
        degrees = polynomial.degrees()
        return any(degrees[index] > 0 for index in self.special)

    def grouped(self, quotient: Quotient) -> Expr:
        """The shorter of two groupings, which differ only in the logarithms of numbers."""
        numeric = [atom for atom in self.ring.atoms if isinstance(atom, Log) and not atom.free_symbols]
        ways = (False, True) if len(numeric) > 1 and any(atom.free_symbols for atom in self.ring.atoms) else (False,)
        return shortest(*(Add(*self.terms(quotient, by_monomial)) for by_monomial in ways))

    def terms(self, quotient: Quotient, by_monomial: bool = False) -> list[Expr]:
        """One term for each product of special atoms; logarithms with proportional coefficients share a term."""
        if self._is_special(quotient.denominator):
            return [self.product(quotient)]
        terms = []
        logs: dict[tuple[Expr, str], tuple[fmpq_mpoly, list[tuple[Expr, fmpq]]]] = {}
        for unit, coefficient in self._by_unit(quotient.numerator).items():
            inside = [factor for factor in Mul.make_args(unit) if isinstance(factor, Log)]
            if len(inside) != 1:
                terms.append(self._scaled(coefficient, quotient.denominator, rebuilt(unit)))
                continue
            parts = [coefficient]
            if by_monomial and not inside[0].free_symbols:
                parts = [self.ring.context.term(multiple, degrees) for degrees, multiple in coefficient.terms()]
            for part in parts:
                primitive = part / (multiple := content(part))
                key = (unit / inside[0], repr(primitive))
                logs.setdefault(key, (primitive, []))[1].append((inside[0], multiple))
        for (unit, _), (primitive, members) in logs.items():
            for multiple, logarithm in _joined(members):
                terms.append(self._scaled(primitive * multiple, quotient.denominator, rebuilt(unit) * logarithm))
        return terms

    def _scaled(self, numerator: fmpq_mpoly, denominator: fmpq_mpoly, unit: Expr) -> Expr:
        quotient = Quotient.of(numerator, denominator)
        product = self.product(quotient, unit)
        if unit is S.One and quotient.denominator.is_one():
            return shortest(rebuilt(self.ring.expression(quotient.numerator)), product)
        return product

    def _by_unit(self, polynomial: fmpq_mpoly) -> dict[Expr, fmpq_mpoly]:
        groups: dict[tuple[int, ...], dict[tuple[int, ...], fmpq]] = {}
        for degrees, coefficient in polynomial.terms():
            unit = tuple(degree if index in self.special else 0 for index, degree in enumerate(degrees))
            groups.setdefault(unit, {})[tuple(a - b for a, b in zip(degrees, unit, strict=True))] = coefficient
        return {self.ring.monomial(unit): self.ring.context.from_dict(terms) for unit, terms in groups.items()}


def quick_sign(factor: Expr) -> int | None:
    """Looks are not worth a long proof, nor one about the functions in a formula."""
    if not factor.free_symbols:
        return ball_sign(factor, 64)
    return None if factor.has(Node) or length(factor) > _SIGNED_LENGTH else known_sign(factor)


def _with_conjugates_joined(found: list[tuple[fmpq_mpoly, int]]) -> list[tuple[fmpq_mpoly, int]]:
    """(t + s)(t - s) is t² - s²."""
    for first, second in combinations([each for each in found if 1 < len(each[0]) <= 3], 2):
        if first[1] == second[1] and len(product := first[0] * second[0]) == 2:
            others = [each for each in found if each is not first and each is not second]
            return _with_conjugates_joined([*others, (product, first[1])])
    return found


def _best_split(polynomial: fmpq_mpoly) -> list[fmpq_mpoly]:
    """The terms gathered by the powers of the variable that lets the parts factor into the fewest terms."""

    def size(parts: list[fmpq_mpoly]) -> int:
        return sum(len(factor) for part in parts for factor, _ in factors(part)[1])

    if not 3 < len(polynomial) <= _SPLIT_TERMS:
        return []
    splits = [
        [part * variable**degree for degree, part in coefficients(polynomial, index).items()]
        for index, variable in enumerate(polynomial.context().gens())
    ]
    return min((parts for parts in splits if len(parts) > 1), key=size, default=[])


def _is_difference(factor: Expr) -> bool:
    """Of two formulas: 1 - p keeps its order."""
    has_no_number = factor.is_Add and not factor.args[0].is_Rational
    return bool(has_no_number) and any(term.could_extract_minus_sign() for term in factor.args)


def _joined(members: list[tuple[Expr, fmpq]]) -> list[tuple[fmpq, Expr]]:
    """Σ k log q as a multiple of one logarithm, if its argument stays small."""
    common = abs(reduce(fmpq.gcd, (multiple for _, multiple in members)))
    common = -common if all(multiple < 0 for _, multiple in members) else common
    powers = [(logarithm.args[0], int((multiple / common).p)) for logarithm, multiple in members]
    growth = sum((abs(k) - 1) * (bit_size(base) - 1) for base, k in powers if base.is_Rational)
    is_small = growth <= _JOINED_BITS and all(base.is_Rational or abs(k) <= _JOINED_EXPONENT for base, k in powers)
    if len(members) == 1 or not is_small:
        return [(multiple, logarithm) for logarithm, multiple in members]
    argument = Mul(*(power(base, k) for base, k in powers))
    if argument.has(Add):
        grouping = Grouping(argument)
        argument = shortest(grouping.product(grouping.quotient), argument)
    return [(common, log(argument))]


def with_logs_joined(expression: Expr) -> list[Expr]:
    """The terms of the expression, grouped by their logarithm."""
    grouping = Grouping(expression)
    return grouping.terms(grouping.quotient)
