"""An integrand in X as a sum of products: a polynomial, times powers, times one exponential."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import prod

from sympy import Add, Expr, Mul, S

from exactbayes import limits
from exactbayes.analysis.polynomials import MOST_DEGREE, NotPolynomial, Polynomial, as_polynomial
from exactbayes.analysis.terms import X
from exactbayes.symbolic.build import exp, power
from exactbayes.symbolic.functions import Exp, Log, Power
from exactbayes.symbolic.ordering import is_less
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.simplify.tidy import tidy


def varies(expression: Expr) -> bool:
    return X in expression.free_symbols


def is_power(expression: Expr) -> bool:
    return expression.is_Pow or isinstance(expression, Power)


def split_constant(expression: Expr) -> tuple[Expr, Expr]:
    """The product of the factors that are free of X, and that of the others."""
    factors = Mul.make_args(expression)
    return Mul(*(factor for factor in factors if not varies(factor))), Mul(*filter(varies, factors))


def polynomial(expression: Expr) -> Polynomial | None:
    """The coefficients that are not plainly zero, if the expression is a polynomial in X."""

    def read_leaf(leaf: Expr) -> Polynomial:
        if leaf != X and varies(leaf):
            raise NotPolynomial
        return {1: S.One} if leaf == X else {0: leaf}

    try:
        found = {degree: tidy(value) for degree, value in as_polynomial(expression, read_leaf).items()}
    except NotPolynomial:
        return None
    return {degree: value for degree, value in found.items() if known_sign(value) != 0} or {0: S.Zero}


def value_at(coefficients: Polynomial, point: Expr) -> Expr:
    return Add(*(value * power(point, degree) for degree, value in coefficients.items()))


def line(expression: Expr) -> tuple[Expr, Expr] | None:
    """The slope and the root, if the expression is linear in X and its slope is proved not to be zero."""
    found = polynomial(expression)
    if found and max(found) == 1 and known_sign(found[1]):
        return found[1], tidy(-found.get(0, S.Zero) / found[1])
    return None


def summands(expression: Expr) -> Iterator[tuple[Expr, Expr]]:
    """Pairs (constant, function of X) whose products add up to the expression, with constants multiplied in."""
    for term in Add.make_args(expression):
        constant, rest = split_constant(term)
        if rest.is_Add:
            yield from ((constant * inner, function) for inner, function in summands(rest))
        else:
            yield constant, rest


@dataclass(frozen=True)
class Product:
    """multiplier * Π base^power * exp(exponent). The multiplier is a polynomial in X."""

    multiplier: Expr
    powers: dict[Expr, Expr]
    exponent: Expr

    @property
    def expression(self) -> Expr:
        return self.multiplier * Mul(*(power(*pair) for pair in self.powers.items())) * exp(self.exponent)


def products(body: Expr, low: Expr, high: Expr) -> Iterator[Product]:
    """Products that add up to the body between low and high."""
    powers: dict[Expr, Expr] = {}
    exponent = _collect(body, S.One, powers, low, high)
    multiplier, others, sums = S.One, {}, []
    for base, degree in powers.items():
        is_whole = degree.is_Integer and 0 <= degree.p <= MOST_DEGREE
        if not varies(base) or (is_whole and polynomial(base)):
            multiplier *= power(base, degree)
        elif is_whole and (base.is_Add or not degree):
            sums += [base.args] * degree.p
        else:
            others[base] = degree
    rest = Product(multiplier, others, exponent)
    if prod(map(len, sums)) > limits.FORMULA_TERMS:
        raise NotPolynomial
    if not sums:
        yield rest
        return
    for terms in product(*sums):
        yield from products(Mul(rest.expression, *terms), low, high)


def _collect(part: Expr, degree: Expr, powers: dict[Expr, Expr], low: Expr, high: Expr) -> Expr:
    """Add the factors of part^degree to `powers`, and return what it adds to the exponent."""
    if isinstance(part, Exp) and varies(part):
        exponent = S.Zero
        for constant, function in summands(part.args[0]):
            if isinstance(function, Log):
                exponent += _collect(function.args[0], tidy(constant * degree), powers, low, high)
            else:
                exponent += constant * degree * function
        return exponent
    if varies(part) and (part.is_Mul or is_power(part)) and (degree.is_Integer or _is_positive(part, low, high)):
        if part.is_Mul:
            return Add(*(_collect(factor, degree, powers, low, high) for factor in _factors(part)))
        if not varies(part.args[1]):
            return _collect(part.args[0], tidy(part.args[1] * degree), powers, low, high)
    powers[part] = tidy(powers.get(part, S.Zero) + degree)
    return S.Zero


def _factors(part: Mul) -> tuple[Expr, ...]:
    constant, rest = split_constant(part)
    return constant, *Mul.make_args(rest)


def _is_positive(part: Expr, low: Expr, high: Expr) -> bool:
    """Whether every factor is plainly positive, so that a root may be taken of each."""
    if not varies(part):
        return known_sign(part) == 1
    if part.is_Mul:
        return all(_is_positive(factor, low, high) for factor in _factors(part))
    if is_power(part):
        return not part.args[1].is_Integer or _is_positive(part.args[0], low, high)
    if found := line(part):
        slope, root = found
        return not (is_less(low, root) if known_sign(slope) == 1 else is_less(root, high))
    return isinstance(part, Exp)
