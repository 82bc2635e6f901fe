"""Writing an expression as a textbook would: of several equal forms, the shortest."""

from collections.abc import Iterator
from math import gcd

from flint import fmpz
from sympy import Add, Expr, Mul, Rational, S

from exactbayes.errors import CannotTell, InputError
from exactbayes.values.build import absolute, exp, log, power, with_arguments
from exactbayes.values.conditions import Cases
from exactbayes.values.functions import Abs, Exp, Function, Log, Power
from exactbayes.values.grouping import Grouping, length, shortest
from exactbayes.values.nodes import Binder
from exactbayes.values.polynomials import as_power
from exactbayes.values.rationals import bit_size
from exactbayes.values.signs import known_sign

_LENGTH = 600  # a longer sum or product has only its parts tidied
_EXPANDED_TERMS = 80


def tidy(expression: Expr) -> Expr:
    """An expression that is equal wherever this one has a value, under the assumptions in force."""
    return _tidied(expression, {})


def _tidied(expression: Expr, done: dict[Expr, Expr]) -> Expr:
    if not expression.args or isinstance(expression, Binder):
        return expression
    if expression in done:
        return done[expression]
    if isinstance(expression, Cases):
        return Cases.of([(_tidied(formula, done), condition) for formula, condition in expression.rows])
    is_known = expression.is_Add or expression.is_Mul or expression.is_Pow or isinstance(expression, Function)
    if not (is_known or (expression.free_symbols and all(isinstance(part, Expr) for part in expression.args))):
        return expression
    best = expression
    try:
        best = with_arguments(expression, [_tidied(argument, done) for argument in expression.args])
        for form in _forms(best, done) if length(best) <= _LENGTH else ():
            best = shortest(best, form)
    except (CannotTell, InputError):  # the forms found so far stand
        pass
    done[expression] = done[best] = best
    return best


def _forms(expression: Expr, done: dict[Expr, Expr]) -> Iterator[Expr]:
    if expression.is_Mul:
        yield (expression := _with_powers_merged(expression, done))
    if isinstance(expression, Log):
        yield from _logarithm_forms(expression.args[0])
    elif isinstance(expression, Exp | Power):
        yield from _power_forms(expression, done)
    if isinstance(expression, Abs) or as_power(expression)[1].q == 2:
        yield _with_factors_outside(expression)
    elif _may_regroup(expression):
        grouping = Grouping(expression)
        if len(grouping.quotient.numerator) <= _EXPANDED_TERMS:
            for form in (grouping.grouped(grouping.quotient), grouping.product(grouping.quotient)):
                terms = (_with_powers_merged(term, done) for term in Add.make_args(form))
                yield Add(*terms)


def _may_regroup(expression: Expr) -> bool:
    """A sum of multiples of symbols, or a product without a sum in it, is as short as it gets."""
    if expression.is_Add:
        return not all(term.as_coeff_Mul()[1].is_Atom for term in expression.args)
    return bool(expression.is_Mul) and any(as_power(factor)[0].is_Add for factor in expression.args)


def _with_powers_merged(product: Expr, done: dict[Expr, Expr]) -> Expr:
    """e^a e^b = e^(a + b); and for positive bases, q^a q^b = q^(a + b) and q^a r^a = (q r)^a."""
    factors = Mul.make_args(product)
    if len(factors) < 2 or not any(isinstance(as_power(factor)[0], Exp | Power) for factor in factors):
        return product
    exponent, others = S.Zero, []
    exponents: dict[Expr, Expr] = {}
    for factor in factors:
        base, outer = as_power(factor)
        base, inner = base.args if isinstance(base, Power) else (base, S.One)
        if isinstance(base, Exp):
            exponent += base.args[0] * inner * outer
        elif not factor.is_Rational and known_sign(base) == 1:
            exponents[base] = exponents.get(base, S.Zero) + inner * outer
        else:
            others.append(factor)
    bases: dict[Expr, Expr] = {}
    for base, total in exponents.items():
        if total.is_Rational:
            others.append(power(base, total))
        elif total.could_extract_minus_sign() and -total in exponents.values():
            bases[-total] = bases.get(-total, S.One) / base
        else:
            bases[total] = bases.get(total, S.One) * base
    powers = (power(_tidied(base, done), _tidied(total, done)) for total, base in bases.items())
    return shortest(product, Mul(exp(_tidied(exponent, done)), *others, *powers))


def _power_forms(expression: Expr, done: dict[Expr, Expr]) -> Iterator[Expr]:
    """e^(k log q) = q^k; and for positive factors, (c q^a)^k = c^k q^(a k)."""
    if isinstance(expression, Exp):
        logarithms = [factor for factor in Mul.make_args(expression.args[0]) if isinstance(factor, Log)]
        if len(logarithms) == 1:
            yield power(logarithms[0].args[0], expression.args[0] / logarithms[0])
    elif expression.args[1].free_symbols and expression.args[0].has(Power):
        pairs = [each.args if isinstance(each, Power) else (each, S.One) for each in Mul.make_args(expression.args[0])]
        if all(known_sign(base) == 1 for base, _ in pairs):
            yield Mul(*(power(base, _tidied(inner * expression.args[1], done)) for base, inner in pairs))


def _logarithm_forms(argument: Expr) -> Iterator[Expr]:
    factors = Mul.make_args(argument)
    if exponentials := [factor for factor in factors if isinstance(factor, Exp)]:
        yield Add(*(factor.args[0] for factor in exponentials), log(argument / Mul(*exponentials)))
    powers = [as_power(factor) for factor in factors]
    common = Rational(gcd(*(exponent.p for _, exponent in powers)), min(exponent.q for _, exponent in powers))
    if common != 1 and all(known_sign(base) == 1 for base, _ in powers):
        yield common * log(Mul(*(power(base, exponent / common) for base, exponent in powers)))


def _with_factors_outside(expression: Expr) -> Expr:
    """√(a² b) = |a| √b, and |a b| = |a| |b|."""
    base, exponent = (expression.args[0], None) if isinstance(expression, Abs) else as_power(expression)
    if base.is_Atom:
        return expression
    grouping = Grouping(base)
    constant, factors = grouping.factors(grouping.quotient)
    if exponent is None:
        return Mul(abs(constant), *(power(absolute(factor), k) for factor, k in factors))
    root = Rational(_square_part(abs(constant.p) * constant.q), constant.q)
    outside = Mul(root, *(power(absolute(factor), k // 2 + (k < 0 and k % 2)) for factor, k in factors))
    inside = Mul(constant / root**2, *(power(factor, 1 if k > 0 else -1) for factor, k in factors if k % 2))
    return power(outside, exponent.p) * power(inside, exponent)


def _square_part(number: int) -> int:
    """An integer whose square divides the number: the largest, if the number is small."""
    if not number or bit_size(S(number)) > 64:
        return 1
    return int(Mul(*(int(prime) ** (count // 2) for prime, count in fmpz(number).factor())))
