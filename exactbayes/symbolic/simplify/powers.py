"""Other ways to write powers, roots and logarithms. Each has the same value wherever the given one has a value."""

from collections.abc import Callable, Iterator
from math import gcd, lcm

from flint import fmpz
from sympy import Expr, Mul, Rational, S

from exactbayes.symbolic.algebra.grouping import Grouping, quick_sign, shortest
from exactbayes.symbolic.algebra.rational_functions import as_power
from exactbayes.symbolic.build import absolute, exp, log, power
from exactbayes.symbolic.functions import Abs, Exp, Log, Power
from exactbayes.symbolic.rationals import bit_size
from exactbayes.symbolic.signs.proved import known_sign, possible_signs
from exactbayes.symbolic.signs.sign_sets import NONNEGATIVE

Tidy = Callable[[Expr], Expr]
_FACTORED_BITS = 64
_ROOT_ORDER = 60


def with_powers_merged(product: Expr, tidied: Tidy) -> Expr:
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
    powers = (power(tidied(base), tidied(total)) for total, base in bases.items())
    return shortest(product, Mul(exp(tidied(exponent)), *others, *powers))


def with_one_radical(product: Expr) -> Expr:
    """The roots of small rationals as a rational times one root: 4^(4/5) 16^(4/5) = 16 * 16^(1/5)."""
    exponents: dict[int, Rational] = {}
    others = []
    for factor in Mul.make_args(product):
        base, exponent = as_power(factor)
        if base.is_Rational and exponent.q > 1 and max(bit_size(base), abs(exponent.p)) <= _FACTORED_BITS:
            for prime, count in _primes(base):
                exponents[prime] = exponents.get(prime, S.Zero) + count * exponent
        else:
            others.append(factor)
    order = lcm(*(exponent.q for exponent in exponents.values()))
    if not 2 < order <= _ROOT_ORDER:  # SymPy joins square roots
        return product
    wholes = (power(S(prime), exponent.p // exponent.q) for prime, exponent in exponents.items())
    radicand = Mul(*(power(S(prime), exponent * order % order) for prime, exponent in exponents.items()))
    return Mul(*others, *wholes, power(radicand, Rational(1, order)))


def _primes(number: Rational) -> list[tuple[int, int]]:
    """With their exponents, which are negative in the denominator."""
    parts = ((abs(number.p), 1), (number.q, -1))
    return [(int(prime), side * int(count)) for part, side in parts for prime, count in fmpz(part).factor()]


def power_forms(expression: Expr, tidied: Tidy) -> Iterator[Expr]:
    """e^(k log q) = q^k; and for positive factors, (c q^a)^k = c^k q^(a k)."""
    if isinstance(expression, Exp):
        logarithms = [factor for factor in Mul.make_args(expression.args[0]) if isinstance(factor, Log)]
        if len(logarithms) == 1 and expression.free_symbols:
            yield power(logarithms[0].args[0], expression.args[0] / logarithms[0])
    elif expression.args[1].free_symbols and expression.args[0].has(Power):
        pairs = [each.args if isinstance(each, Power) else (each, S.One) for each in Mul.make_args(expression.args[0])]
        if all(known_sign(base) == 1 for base, _ in pairs):
            yield Mul(*(power(base, tidied(inner * expression.args[1])) for base, inner in pairs))


def with_exponent_outside(logarithm: Log) -> Expr:
    """ln(4 b²/a²) = 2 ln(2b/a) for positive a and b, and ln(1/q) = -ln q."""
    constant, rest = logarithm.args[0].as_coeff_Mul()
    powers = [as_power(factor) for factor in Mul.make_args(rest) if factor is not S.One]
    if constant.p < 0 or bit_size(constant) > _FACTORED_BITS:
        return logarithm
    exponents = [exponent for _, exponent in powers] + [S(count) for _, count in _primes(constant)]
    common = Rational(gcd(*(each.p for each in exponents)), min(each.q for each in exponents))
    common = -common if all(each.p < 0 for each in exponents) else common
    if common == 1 or (common != -1 and any(known_sign(base) != 1 for base, _ in powers)):
        return logarithm
    return common * log(Mul(power(constant, 1 / common), *(power(base, each / common) for base, each in powers)))


def with_factors_outside(expression: Expr) -> Expr:
    """|a b| = |a| |b|; and √(a² b) = |a| √b, unless b may be negative where a is 0."""
    base, exponent = (expression.args[0], None) if isinstance(expression, Abs) else as_power(expression)
    if base.is_Atom:
        return expression
    grouping = Grouping(base)
    constant, factors = grouping.factors(grouping.quotient)
    if constant is S.Zero:
        return expression
    if exponent is None:
        return Mul(abs(constant), *(power(absolute(factor), k) for factor, k in factors))
    root = Rational(_square_part(abs(constant.p) * constant.q), constant.q)
    outside = Mul(root, *(power(absolute(factor), k // 2 + (k < 0 and k % 2)) for factor, k in factors))
    inside = Mul(1 if constant.p > 0 else -1, *(power(factor, 1 if k > 0 else -1) for factor, k in factors if k % 2))
    may_vanish = exponent.p > 0 and any(k > 0 and k % 2 == 0 and not quick_sign(factor) for factor, k in factors)
    if may_vanish and not possible_signs(inside) <= NONNEGATIVE:
        return expression
    return power(outside, exponent.p) * power(abs(constant) / root**2, exponent) * power(inside, exponent)


def _square_part(number: int) -> int:
    """An integer whose square divides the number: the largest, if the number is small."""
    if number.bit_length() > _FACTORED_BITS:
        return 1
    return int(Mul(*(prime ** (count // 2) for prime, count in _primes(S(number)))))
