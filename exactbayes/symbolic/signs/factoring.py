"""Reducing a sign to the signs of simpler things: log(p) - log(1 - p) has the sign of 2p - 1."""

from collections.abc import Iterator

from sympy import Add, Expr, Mul, S

from exactbayes.symbolic import functions as nodes
from exactbayes.symbolic.algebra.quotients import TooHard, atoms_of
from exactbayes.symbolic.algebra.rational_functions import as_power, coefficients_by_power
from exactbayes.symbolic.build import log_of_product, power
from exactbayes.symbolic.nodes import Node
from exactbayes.symbolic.signs.normal_form import normal_factors
from exactbayes.symbolic.signs.proved import ball_sign, known_sign

_DEPTH = 8
_LOG_MULTIPLES = 24  # the sum of the multiples up to which logarithms become a product of powers
_RADICALS = 3
_SQUARED_TERMS = 16


def sign_factors(expression: Expr) -> dict[Expr, int]:
    """Factors, with exponents ±1 or ±2, whose product has the sign of the expression wherever that has a value.

    A factor with a negative exponent is not zero there.
    """
    found: dict[Expr, int] = {}
    for factor, exponent in _factors(expression, _DEPTH):
        earlier = found.get(factor, 2)
        found[factor] = _reduced(earlier + exponent, min(earlier, exponent))
    return found


def _reduced(parity: int, least: int) -> int:
    return (2 - parity % 2) * (1 if least > 0 else -1)


def _raised(expression: Expr, exponent: int, depth: int) -> Iterator[tuple[Expr, int]]:
    for factor, inner in _factors(expression, depth):
        yield factor, _reduced(inner * exponent, min(inner, exponent))


def _factors(expression: Expr, depth: int) -> Iterator[tuple[Expr, int]]:
    base, exponent = as_power(expression)
    if isinstance(expression, Node) and (evident := expression.evident_sign()):
        yield S(evident), 1
    elif not expression.free_symbols and (proved := ball_sign(expression, 64)):
        yield S(proved), 1
    elif expression.is_Mul:
        for factor in expression.args:
            yield from _factors(factor, depth)
    elif base is not expression:
        yield from _raised(base, exponent.p if exponent.q == 1 else 2 * exponent.p, depth)
    elif isinstance(expression, nodes.Abs | nodes.Atan | nodes.Erf):
        yield from _raised(expression.args[0], 2 if isinstance(expression, nodes.Abs) else 1, depth)
    elif isinstance(expression, nodes.PhiInverse):
        yield from _factors(2 * expression.args[0] - 1, depth)
    elif isinstance(expression, nodes.Log):
        yield from _factors(expression.args[0] - 1, depth)
    elif expression.is_Add and depth:
        yield from _factors_of_sum(expression, depth - 1)
    else:
        yield expression, 1


def _factors_of_sum(total: Expr, depth: int) -> Iterator[tuple[Expr, int]]:
    try:
        constant, factors = normal_factors(total)
    except TooHard:
        constant, factors = S.One, [(total, 1)]
    yield S((constant.p > 0) - (constant.p < 0)), 1
    for factor, exponent in factors:
        simpler = _with_same_sign(factor) if factor.is_Add else factor
        if simpler is None:
            yield factor, _reduced(exponent, exponent)
        else:
            yield from _raised(simpler, exponent, depth)


def _with_same_sign(total: Expr) -> Expr | None:
    if not total.free_symbols and (proved := ball_sign(total, 64)):
        return S(proved)
    for rule in (_without_logarithms, _without_increasing_function, _without_exponentials, _without_radical):
        if (simpler := rule(total)) is not None:
            return simpler
    return None


def _without_logarithms(total: Expr) -> Expr | None:
    """Σ k log q has the sign of Π q^k - 1."""
    terms = [term.as_coeff_Mul() for term in total.args]
    if not all(multiple.is_Integer and isinstance(unit, nodes.Log) for multiple, unit in terms):
        return None
    if sum(abs(multiple.p) for multiple, unit in terms if not unit.args[0].is_Rational) > _LOG_MULTIPLES:
        return None
    if any(abs(multiple.p) > 10 * _LOG_MULTIPLES for multiple, _ in terms):
        return None
    return Mul(*(power(unit.args[0], multiple) for multiple, unit in terms)) - 1


def _without_increasing_function(total: Expr) -> Expr | None:
    """f(a) - f(b) has the sign of a - b, for Φ and atan; and Φ(-t) = 1 - Φ(t)."""
    constant, rest = total.as_coeff_Add()
    terms = [term.as_coeff_Mul() for term in Add.make_args(rest)]
    kinds = {type(unit) for _, unit in terms}
    multiples = [multiple for multiple, _ in terms]
    at_zero = S.Half if nodes.Phi in kinds else S.Zero
    is_balanced = kinds in ({nodes.Phi}, {nodes.Atan}) and constant + at_zero * sum(multiples) == 0
    if is_balanced and len(terms) <= 2 and abs(multiples[0]) == abs(multiples[-1]):
        return Add(*(multiple * unit.args[0] for multiple, unit in terms))
    return None


def exponential_weights(total: Expr) -> dict[Expr, Expr]:
    """The sum as Σ weight * exponential, by the exponentials. One of them may be 1."""

    is_formula = bool(total.free_symbols)

    def is_exponential(factor: Expr) -> bool:
        is_power = isinstance(factor, nodes.Exp) or (isinstance(factor, nodes.Power) and as_power(factor)[0] is factor)
        return is_power and bool(factor.free_symbols) == is_formula

    weights: dict[Expr, Expr] = {}
    for term in Add.make_args(total):
        factors = Mul.make_args(term)
        exponential = Mul(*filter(is_exponential, factors))
        weight = Mul(*(factor for factor in factors if not is_exponential(factor)))
        weights[exponential] = weights.get(exponential, S.Zero) + weight
    return weights


def _without_exponentials(total: Expr) -> Expr | None:
    """a e^u - b e^v has the sign of log a + u - log b - v, for positive a and b."""
    weights = exponential_weights(total)
    if len(weights) != 2:
        return None
    first, second = (weight * exponential for exponential, weight in weights.items())
    first_sign = known_sign(first)
    if not first_sign or known_sign(second) != -first_sign:
        return None
    return first_sign * (log_of_product(first_sign * first) - log_of_product(-first_sign * second))


def _without_radical(total: Expr) -> Expr | None:
    """a + b r, for r a square root or an absolute value, has the sign of the term with the larger square."""
    if len(total.args) > _SQUARED_TERMS:
        return None
    radicals = [
        atom
        for atom in atoms_of(total)
        if (isinstance(atom, nodes.Abs) or as_power(atom)[1] is S.Half)
        and (atom.free_symbols if total.free_symbols else not atom.args[0].is_Rational)
    ]
    if not 0 < len(radicals) <= _RADICALS:
        return None
    radical = next(atom for atom in radicals if not any(other.args[0].has(atom) for other in radicals))
    parts = coefficients_by_power(total, radical)
    if set(parts) != {0, 1} or any(radical in atoms_of(part) for part in parts.values()):
        return None
    square = power(radical.args[0], 2 if isinstance(radical, nodes.Abs) else 1)
    gap = power(parts[0], 2) - power(parts[1], 2) * square
    plain_sign, weight_sign = known_sign(parts[0]), known_sign(parts[1])
    if plain_sign and weight_sign:
        return S(plain_sign) if plain_sign == weight_sign else plain_sign * gap
    return {1: parts[0], -1: parts[1]}.get(known_sign(gap) or 0)
