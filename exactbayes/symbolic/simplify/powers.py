"""Other ways to write powers, roots and logarithms. Each has the same value wherever the given one has a value.

The argument `tidied` is the caller's simplifier, which is applied to each new base or exponent.
"""

from collections.abc import Callable
from math import gcd, lcm, prod

from flint import fmpz
from sympy import Expr, Mul, Rational, S

from exactbayes.symbolic.algebra.length import shortest
from exactbayes.symbolic.algebra.rational_functions import as_power
from exactbayes.symbolic.build import absolute, exp, log, power
from exactbayes.symbolic.functions.exponential import Exp, Log, Power
from exactbayes.symbolic.functions.piecewise import Abs
from exactbayes.symbolic.rationals import bit_size
from exactbayes.symbolic.signs.grouping import Grouping, quick_sign
from exactbayes.symbolic.signs.proved import known_sign, possible_signs
from exactbayes.symbolic.signs.sign_sets import NONNEGATIVE

Tidy = Callable[[Expr], Expr]

_MAX_BITS_TO_FACTOR = 64
_MAX_ROOT_ORDER = 60


def with_powers_merged(product: Expr, tidied: Tidy) -> Expr:
    """e^a e^b = e^(a + b); and for positive bases, q^a q^b = q^(a + b) and q^a r^a = (q r)^a; if that is shorter."""
    factors = Mul.make_args(product)
    if len(factors) < 2 or not any(isinstance(as_power(factor)[0], Exp | Power) for factor in factors):
        return product
    exponent_of_e = S.Zero
    exponents: dict[Expr, Expr] = {}  # of each positive base
    others = []
    for factor in factors:
        inner_power, outer = as_power(factor)
        base, inner = _base_and_exponent(inner_power)
        if isinstance(base, Exp):
            exponent_of_e += base.args[0] * inner * outer
        elif not factor.is_Rational and known_sign(base) == 1:
            exponents[base] = exponents.get(base, S.Zero) + inner * outer
        else:
            others.append(factor)
    others += [power(base, exponent) for base, exponent in exponents.items() if exponent.is_Rational]
    exponential = exp(tidied(exponent_of_e))
    powers = [power(tidied(base), tidied(exponent)) for exponent, base in _bases_by_exponent(exponents).items()]
    return shortest(product, Mul(exponential, *others, *powers))


def _base_and_exponent(factor: Expr) -> tuple[Expr, Expr]:
    """The arguments of a `Power`, whose exponent may be a formula; for anything else, itself and 1."""
    return (factor.args[0], factor.args[1]) if isinstance(factor, Power) else (factor, S.One)


def _bases_by_exponent(exponents: dict[Expr, Expr]) -> dict[Expr, Expr]:
    """From {base: exponent}, the product of the bases that share each exponent that is not rational.

    Opposite exponents are joined too: q^a r^-a is (q/r)^a.
    """
    bases: dict[Expr, Expr] = {}
    for base, exponent in exponents.items():
        if exponent.is_Rational:
            continue
        if exponent.could_extract_minus_sign() and -exponent in exponents.values():
            bases[-exponent] = bases.get(-exponent, S.One) / base
        else:
            bases[exponent] = bases.get(exponent, S.One) * base
    return bases


def with_one_radical(product: Expr) -> Expr:
    """The product with its roots of small rationals as a rational times one root: 4^(4/5) 16^(4/5) = 16 * 16^(1/5)."""
    exponents: dict[int, Expr] = {}  # of each prime
    others = []
    for factor in Mul.make_args(product):
        base, exponent = as_power(factor)
        if base.is_Rational and exponent.q > 1 and max(bit_size(base), abs(exponent.p)) <= _MAX_BITS_TO_FACTOR:
            for prime, count in _prime_powers(base):
                exponents[prime] = exponents.get(prime, S.Zero) + count * exponent
        else:
            others.append(factor)
    order = lcm(*(exponent.q for exponent in exponents.values()))
    if not 2 < order <= _MAX_ROOT_ORDER:  # SymPy joins square roots
        return product
    whole_powers = (power(S(prime), exponent.p // exponent.q) for prime, exponent in exponents.items())
    radicand = Mul(*(power(S(prime), exponent * order % order) for prime, exponent in exponents.items()))
    return Mul(*others, *whole_powers, power(radicand, Rational(1, order)))


def _prime_powers(rational: Expr) -> list[tuple[int, int]]:
    """The primes of a rational with their exponents, which are negative in the denominator."""
    above = [(int(prime), int(count)) for prime, count in fmpz(abs(rational.p)).factor()]
    below = [(int(prime), -int(count)) for prime, count in fmpz(rational.q).factor()]
    return above + below


def exponential_as_power(exponential: Exp) -> Expr:
    """e^(k log q) = q^k, for a formula; any other exponential as it is."""
    exponent = exponential.args[0]
    logarithms = [factor for factor in Mul.make_args(exponent) if isinstance(factor, Log)]
    if len(logarithms) == 1 and exponential.free_symbols:
        return power(logarithms[0].args[0], exponent / logarithms[0])
    return exponential


def with_exponent_distributed(expression: Power, tidied: Tidy) -> Expr:
    """(c q^a)^k = c^k q^(a k), for positive c and q and a formula k; any other power as it is."""
    product, exponent = expression.args
    if not (exponent.free_symbols and product.has(Power)):
        return expression
    powers = [_base_and_exponent(factor) for factor in Mul.make_args(product)]
    if not all(known_sign(base) == 1 for base, _ in powers):
        return expression
    return Mul(*(power(base, tidied(inner * exponent)) for base, inner in powers))


def with_exponent_outside(logarithm: Log) -> Expr:
    """ln(4 b²/a²) = 2 ln(2b/a) for positive a and b, and ln(1/q) = -ln q."""
    constant, rest = logarithm.args[0].as_coeff_Mul()
    if constant.p < 0 or bit_size(constant) > _MAX_BITS_TO_FACTOR:
        return logarithm
    powers = [as_power(factor) for factor in Mul.make_args(rest) if factor is not S.One]
    exponents = [exponent for _, exponent in powers] + [S(count) for _, count in _prime_powers(constant)]
    common = _common_exponent(exponents)
    if common == 1 or (common != -1 and any(known_sign(base) != 1 for base, _ in powers)):
        return logarithm
    roots = (power(base, exponent / common) for base, exponent in powers)
    return common * log(Mul(power(constant, 1 / common), *roots))


def _common_exponent(exponents: list[Expr]) -> Expr:
    """The exponent to take out of a logarithm of a product of powers with these rational exponents.

    It is the gcd of their numerators over the least of their denominators, and is negative if they all are.
    """
    common = Rational(gcd(*(exponent.p for exponent in exponents)), min(exponent.q for exponent in exponents))
    return -common if all(exponent.p < 0 for exponent in exponents) else common


def with_factors_outside(expression: Expr) -> Expr:
    """|a b| = |a| |b| for an absolute value; and √(a² b) = |a| √b for an odd power of a square root."""
    argument = expression.args[0]
    if argument.is_Atom:
        return expression
    grouping = Grouping(argument)
    constant, factors = grouping.factors(grouping.quotient)
    if constant is S.Zero:
        return expression
    if isinstance(expression, Abs):
        return Mul(abs(constant), *(power(absolute(factor), k) for factor, k in factors))
    return _with_squares_outside(expression, constant, factors)


def _with_squares_outside(root: Expr, constant: Expr, factors: list[tuple[Expr, int]]) -> Expr:
    """√(a² b) = |a| √b, given the constant and the factors under the root.

    The root stays as it is if a may be 0 and b may be negative, since √(a² b) has a value there and √b has none.
    """
    exponent = root.args[1]
    rational_outside = Rational(_root_of_square_part(abs(constant.p) * constant.q), constant.q)
    outside: list[Expr] = [rational_outside]
    inside = [S.One if constant.p > 0 else S.NegativeOne]
    for factor, k in factors:
        side = 1 if k > 0 else -1
        pairs, is_odd = divmod(abs(k), 2)
        outside.append(power(absolute(factor), side * pairs))
        if is_odd:
            inside.append(power(factor, side))
    radicand = Mul(*inside)
    may_vanish = exponent.p > 0 and any(k > 0 and k % 2 == 0 and not quick_sign(factor) for factor, k in factors)
    if may_vanish and not possible_signs(radicand) <= NONNEGATIVE:
        return root
    rational_inside = abs(constant) / rational_outside**2
    return power(Mul(*outside), exponent.p) * power(rational_inside, exponent) * power(radicand, exponent)


def _root_of_square_part(number: int) -> int:
    """An integer whose square divides the number: the largest, if the number is small."""
    if number.bit_length() > _MAX_BITS_TO_FACTOR:
        return 1
    return prod(prime ** (count // 2) for prime, count in _prime_powers(S(number)))
