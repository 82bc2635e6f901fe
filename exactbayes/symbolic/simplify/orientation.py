"""The choice among equal forms of about the same length: positive factors, positive exponents, few leading minuses."""

from sympy import Expr, Mul, S

from exactbayes.symbolic.algebra.length import shortest
from exactbayes.symbolic.algebra.rational_functions import as_power
from exactbayes.symbolic.build import log, power
from exactbayes.symbolic.functions.exponential import Log, Power
from exactbayes.symbolic.printing.order import is_negative
from exactbayes.symbolic.signs.grouping import quick_sign
from exactbayes.symbolic.simplify.powers import with_exponent_outside, with_one_radical


def oriented(expression: Expr) -> Expr:
    """Rewrite (b - 1)/(a - 1) as (1 - b)/(1 - a), ln(1/q) as -ln q, and (a/b)^-n as (b/a)^n."""
    if isinstance(expression, Log):
        return _oriented_logarithm(expression)
    if isinstance(expression, Power) and expression.args[1].free_symbols:
        return _oriented_power(expression)
    if expression.is_Mul:
        return with_one_radical(_with_minus_inside(_with_positive_factors(expression)))
    return with_one_radical(expression)


def _oriented_logarithm(logarithm: Log) -> Expr:
    """ln(q^k) as k ln q, and ln(1/q) as -ln q. The logarithm of a number is rewritten only if it gets no longer."""
    outside, argument = with_exponent_outside(logarithm), logarithm.args[0]
    if logarithm.free_symbols:
        return outside
    is_unit_fraction = argument.is_Rational and argument.p == 1
    return shortest(outside, -log(1 / argument) if is_unit_fraction else logarithm)


def _oriented_power(expression: Power) -> Expr:
    """(a/b)^-n as (b/a)^n, for a positive fraction."""
    base, exponent = expression.args
    if exponent.is_Mul and exponent.could_extract_minus_sign() and _is_fraction(base) and quick_sign(base) == 1:
        return power(power(base, -1), -exponent)
    return expression


def _with_positive_factors(product: Expr) -> Expr:
    """The product with each negative factor f written as -(-f), and the minus signs gathered in front."""
    factors = []
    sign = 1
    for factor in product.args:
        base, exponent = as_power(factor)
        opposite = _opposite_if_negative(base) if exponent.is_Integer else None
        if opposite is None:
            factors.append(factor)
            continue
        factors.append(power(opposite, exponent))
        if exponent.p % 2:
            sign = -sign
    return Mul(sign, *factors)


def _opposite_if_negative(factor: Expr) -> Expr | None:
    """-factor, if the factor reads better negated; otherwise None.

    It does if it is a sum or the logarithm of a fraction and is proved negative; or if it is a sum of unknown sign
    whose terms all have a minus sign.
    """
    if isinstance(factor, Log):
        argument = factor.args[0]
        return log(power(argument, -1)) if _is_fraction(argument) and quick_sign(argument - 1) == -1 else None
    if not factor.is_Add:
        return None
    if sign := quick_sign(factor):
        return -factor if sign == -1 else None
    return -factor if all(term.could_extract_minus_sign() for term in factor.args) else None


def _with_minus_inside(product: Expr) -> Expr:
    """-(a - ln q)/b as (ln q - a)/b."""
    if product.is_Mul and product.could_extract_minus_sign():
        for factor in product.args:
            if factor.is_Add and factor.free_symbols and factor.has(Log) and any(map(is_negative, factor.args)):
                return Mul(-factor, S.NegativeOne, *(other for other in product.args if other is not factor))
    return product


def _is_fraction(expression: Expr) -> bool:
    """Whether neither its numerator nor its denominator is 1."""
    return S.One not in expression.as_numer_denom()
