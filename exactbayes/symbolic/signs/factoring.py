"""Reducing a sign to the signs of simpler factors: log(p) - log(1 - p) has the sign of 2p - 1."""

from collections.abc import Iterator

from sympy import Add, Expr, Mul, S

from exactbayes.symbolic.algebra.quotients import TooHard, atoms_of
from exactbayes.symbolic.algebra.rational_functions import as_power, coefficients_by_power
from exactbayes.symbolic.build import log_of_product, power
from exactbayes.symbolic.functions.base import Function, Parity
from exactbayes.symbolic.functions.exponential import Exp, Log, Power
from exactbayes.symbolic.functions.piecewise import Abs
from exactbayes.symbolic.nodes import Node
from exactbayes.symbolic.signs import proved
from exactbayes.symbolic.signs.normal_form import normal_factors

_MAX_DEPTH = 8  # of sums that are replaced by simpler sums
# Logarithms become a product of powers up to this sum of the exponents of formulas, and this exponent of a rational.
_MAX_DEGREE = 24
_MAX_EXPONENT = 240
_MAX_RADICALS = 3
_MAX_TERMS_TO_SQUARE = 16

_Factors = Iterator[tuple[Expr, int]]


def sign_factors(expression: Expr) -> dict[Expr, int]:
    """Factors, with exponents ±1 or ±2, whose product has the sign of the expression wherever that has a value.

    A factor with a negative exponent is not zero there.
    """
    exponents: dict[Expr, int] = {}
    for factor, exponent in _factors(expression, _MAX_DEPTH):
        earlier = exponents.get(factor)
        if earlier is not None:
            exponent = _least_exponent(earlier + exponent, divides=min(earlier, exponent) < 0)
        exponents[factor] = exponent
    return exponents


def exponential_weights(total: Expr) -> dict[Expr, Expr]:
    """The sum grouped by its exponentials: {E: w} with total = Σ w E, each E being 1 or a product of exponentials.

    An exponential is e^u, or q^u with u not rational. If the sum has symbols, only exponentials with symbols count.
    """
    is_formula = bool(total.free_symbols)

    def is_exponential(factor: Expr) -> bool:
        is_power = isinstance(factor, Exp) or (isinstance(factor, Power) and not factor.args[1].is_Rational)
        return is_power and bool(factor.free_symbols) == is_formula

    weights: dict[Expr, Expr] = {}
    for term in Add.make_args(total):
        factors = Mul.make_args(term)
        exponential = Mul(*filter(is_exponential, factors))
        weight = Mul(*(factor for factor in factors if not is_exponential(factor)))
        weights[exponential] = weights.get(exponential, S.Zero) + weight
    return weights


def _least_exponent(exponent: int, *, divides: bool) -> int:
    """The smallest exponent that gives a power the same signs: 1 for an odd exponent, and 2 for an even one.

    It is negated if `divides`, which says that the base occurs in a denominator and so is not zero.
    """
    size = 1 if exponent % 2 else 2
    return -size if divides else size


def _factors(expression: Expr, depth: int) -> _Factors:
    """The `sign_factors`, with repeats. `depth` is how many more times a sum may be replaced by a simpler one."""
    base, exponent = as_power(expression)
    if sign := _plain_sign(expression):
        yield S(sign), 1
    elif expression.is_Mul:
        for factor in expression.args:
            yield from _factors(factor, depth)
    elif base is not expression:  # a root has the sign of a square
        yield from _factors_of_power(base, exponent.p if exponent.q == 1 else 2 * exponent.p, depth)
    elif isinstance(expression, Abs):
        yield from _factors_of_power(expression.argument, 2, depth)
    elif expression.is_Add and depth:
        yield from _factors_of_sum(expression, depth - 1)
    elif isinstance(expression, Function) and (simpler := expression.same_sign_as()) is not None:
        yield from _factors(simpler, depth)
    else:
        yield expression, 1


def _plain_sign(expression: Expr) -> int | None:
    """-1 or 1 where that is cheap to see; otherwise None.

    That covers a function of one sign, such as exp, and a number that one interval evaluation shows not to be 0.
    """
    if isinstance(expression, Node) and (evident := expression.evident_sign()):
        return evident
    return None if expression.free_symbols else proved.ball_sign(expression)


def _factors_of_power(base: Expr, exponent: int, depth: int) -> _Factors:
    """The factors of base^exponent."""
    for factor, inner in _factors(base, depth):
        yield factor, _least_exponent(inner * exponent, divides=min(inner, exponent) <= 0)


def _factors_of_sum(total: Expr, depth: int) -> _Factors:
    """The sum's irreducible factors, each replaced by the factors of a simpler expression where there is one."""
    try:
        constant, factors = normal_factors(total)
    except TooHard:
        constant, factors = S.One, [(total, 1)]
    yield S((constant.p > 0) - (constant.p < 0)), 1
    for factor, exponent in factors:
        simpler = _with_same_sign(factor) if factor.is_Add else factor
        if simpler is None:
            yield factor, _least_exponent(exponent, divides=exponent < 0)
        else:
            yield from _factors_of_power(simpler, exponent, depth)


def _with_same_sign(total: Expr) -> Expr | None:
    """A simpler expression with the sign of an irreducible sum, by the first rule that applies; or None."""
    if sign := _plain_sign(total):
        return S(sign)
    for rule in (_without_logarithms, _without_increasing_function, _without_exponentials, _without_radical):
        simpler = rule(total)
        if simpler is not None:
            return simpler
    return None


def _without_logarithms(total: Expr) -> Expr | None:
    """Π q^k - 1, which has the sign of Σ k log q, for small whole k."""
    terms = [term.as_coeff_Mul() for term in total.args]
    if not all(multiple.is_Integer and isinstance(unit, Log) for multiple, unit in terms):
        return None
    powers = [(logarithm.args[0], multiple.p) for multiple, logarithm in terms]
    degree = sum(abs(exponent) for base, exponent in powers if not base.is_Rational)
    if degree > _MAX_DEGREE or any(abs(exponent) > _MAX_EXPONENT for _, exponent in powers):
        return None
    return Mul(*(power(base, exponent) for base, exponent in powers)) - 1


def _without_increasing_function(total: Expr) -> Expr | None:
    """k (a ± b), which has the sign of k (g(a) ± g(b)), where g = f - f(0) is odd and strictly increasing.

    So Φ(a) - Φ(b) has the sign of a - b, Φ(a) + Φ(b) - 1 that of a + b, and Φ(a) - 1/2 that of a.
    """
    constant, rest = total.as_coeff_Add()
    terms = [term.as_coeff_Mul() for term in Add.make_args(rest)]
    (first_multiple, first), (last_multiple, last) = terms[0], terms[-1]
    if len(terms) > 2 or type(first) is not type(last) or abs(first_multiple) != abs(last_multiple):
        return None
    if not (isinstance(first, Function) and _is_odd_and_increasing(first)):
        return None
    if constant + first.rebuilt(S.Zero) * Add(*(multiple for multiple, _ in terms)) != 0:
        return None
    return Add(*(multiple * unit.args[0] for multiple, unit in terms))


def _is_odd_and_increasing(function: Function) -> bool:
    """Whether f - f(0) is odd, and f never falls and is one-to-one."""
    return function.parity is Parity.ODD and function.monotonicity == 1 and function.inverse is not None


def _without_exponentials(total: Expr) -> Expr | None:
    """log a + u - log b - v, which has the sign of a e^u - b e^v, for positive a and b."""
    weights = exponential_weights(total)
    if len(weights) != 2:
        return None
    first, second = (weight * exponential for exponential, weight in weights.items())
    first_sign = proved.known_sign(first)
    if not first_sign or proved.known_sign(second) != -first_sign:
        return None
    return first_sign * (log_of_product(first_sign * first) - log_of_product(-first_sign * second))


def _without_radical(total: Expr) -> Expr | None:
    """An expression without r that has the sign of a + b r, for a square root or absolute value r; or None.

    The term of larger size decides. If the signs of a and b are known, the result is their common sign or ±(a² - b²
    r²). Otherwise it is a or b, if the sign of a² - b² r² is known.
    """
    radical = _outermost_radical(total)
    if radical is None:
        return None
    coefficients = coefficients_by_power(total, radical)
    if set(coefficients) != {0, 1} or any(radical in atoms_of(part) for part in coefficients.values()):
        return None
    a, b = coefficients[0], coefficients[1]
    square = power(radical.args[0], 2 if isinstance(radical, Abs) else 1)
    gap = power(a, 2) - power(b, 2) * square
    sign_of_a, sign_of_b = proved.known_sign(a), proved.known_sign(b)
    if sign_of_a and sign_of_b:
        return S(sign_of_a) if sign_of_a == sign_of_b else sign_of_a * gap
    sign_of_gap = proved.known_sign(gap)
    if not sign_of_gap:
        return None
    return a if sign_of_gap > 0 else b


def _outermost_radical(total: Expr) -> Expr | None:
    """A square root or absolute value in the sum that is inside no other; None if there is none, or too much to square.

    In a formula only those with symbols count, and in a number only those of irrationals.
    """
    if len(total.args) > _MAX_TERMS_TO_SQUARE:
        return None
    radicals = [atom for atom in atoms_of(total) if isinstance(atom, Abs) or as_power(atom)[1] is S.Half]
    if total.free_symbols:
        radicals = [radical for radical in radicals if radical.free_symbols]
    else:
        radicals = [radical for radical in radicals if not radical.args[0].is_Rational]
    if not 0 < len(radicals) <= _MAX_RADICALS:
        return None
    return next(radical for radical in radicals if not any(other.args[0].has(radical) for other in radicals))
