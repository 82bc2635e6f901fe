"""The order in which a textbook writes terms and factors. Nothing here evaluates a number."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from sympy import Add, Expr, Integer, Mul, Pow, Rational, S

from exactbayes.symbolic import functions as nodes
from exactbayes.symbolic.nodes import Node

_OBSERVATION = re.compile(r"x_?\d*")


def is_unevaluated(expression: Expr) -> bool:
    """Whether a sum or product shows that it was made with `evaluate=False`, so that its order is meant."""
    arguments = expression.args[expression.args[0].is_Rational :]
    return (
        expression.args[0] is expression.identity
        or any(argument.is_Rational or argument.func is expression.func for argument in arguments)
        or any(argument.is_Pow and argument.base.is_Rational and argument.exp.is_Integer for argument in arguments)
        or any(first.compare(second) >= 0 for first, second in pairwise(arguments))
    )


def is_negative(term: Expr) -> bool:
    """Whether the term is written with a minus sign."""
    first = term.args[0] if term.is_Mul else term
    return first is S.NegativeInfinity or bool(first.is_Rational and first.p < 0)


def base_and_exponent(factor: Expr) -> tuple[Expr, Expr]:
    return (factor.args[0], factor.args[1]) if factor.is_Pow or isinstance(factor, nodes.Power) else (factor, S.One)


def ordered_terms(total: Add) -> list[Expr]:
    """Falling powers of x, then other monomials, the number and the rest; but a positive term leads if it can."""
    if is_unevaluated(total):
        return list(total.args)
    terms = sorted(_with_mean_gathered(total.args), key=_term_key)
    if len(terms) == 2 and terms[1] is S.One and _monomial(terms[0]) is None:
        return terms[::-1]
    if not is_negative(terms[0]):
        return terms
    if len(terms) > 2 and _has_observation(terms[0]) and _has_observation(terms[1]):  # keep the powers in order
        return terms if is_negative(terms[-1]) else terms[::-1]
    leader = next((index for index, term in enumerate(terms) if not is_negative(term)), 0)
    return [terms.pop(leader), *terms]


def _with_mean_gathered(terms: tuple[Expr, ...]) -> list[Expr]:
    """a/2 + b/2 is written (a + b)/2."""
    halves = [term for term in terms if term.is_Mul and len(term.args) == 2 and term.args[1].is_Symbol]
    halves = [term for term in halves if term.args[0] in (S.Half, -S.Half)]
    if len(halves) != 2 or all(map(is_negative, halves)) or any(map(_has_observation, halves)):
        return list(terms)
    return [Mul(S.Half, 2 * halves[0] + 2 * halves[1], evaluate=False), *(term for term in terms if term not in halves)]


def _has_observation(expression: Expr) -> bool:
    return any(_OBSERVATION.fullmatch(symbol.name) for symbol in expression.free_symbols)


def _monomial(term: Expr) -> list[tuple[str, int]] | None:
    """Each symbol's name and power, if the term is a constant times whole powers of symbols."""
    powers = [
        base_and_exponent(factor) for factor in Mul.make_args(term) if factor.free_symbols or hasattr(factor, "formula")
    ]
    if not powers or not all(base.is_Symbol and exponent.is_Integer for base, exponent in powers):
        return None
    return sorted((base.name, exponent.p) for base, exponent in powers)


def _term_key(term: Expr) -> tuple[Any, ...]:
    powers = [base_and_exponent(factor) for factor in Mul.make_args(term)]
    degrees = {
        base.name: exponent.p
        for base, exponent in powers
        if base.is_Symbol and exponent.is_Integer and _OBSERVATION.fullmatch(base.name)
    }
    place = (not _has_observation(term), -sum(degrees.values()), sorted((len(n), n, -p) for n, p in degrees.items()))
    if monomial := _monomial(term):
        return *place, 0, -sum(max(power, 0) for _, power in monomial), [(name, -power) for name, power in monomial]
    kind = 1 if term.is_Rational else 3 if any(isinstance(base, Node) for base, _ in powers) else 2
    return *place, kind, 0, sorted(symbol.name for symbol in term.free_symbols)


@dataclass(frozen=True)
class Quotient:
    """A product without its sign, as the factors above and below the line."""

    above: list[Expr]
    below: list[Expr]


def as_quotient(product: Expr, whole: set[Expr]) -> Quotient:
    """The factors in `whole` are not taken apart. Roots are recombined: √2 / (2 √π) is 1 / √(2π)."""
    as_given = product.is_Mul and is_unevaluated(product)
    factors = list(Mul.make_args(product))
    if is_negative(product):
        factors[:1] = [] if factors[0] is S.NegativeOne else [-factors[0]]
    factors = [part for factor in factors for part in _spelt_out(factor, whole)]
    coefficient = factors.pop(0) if factors and factors[0].is_Rational and not as_given else S.One
    above, below = [], []
    for factor in factors:
        base, exponent = base_and_exponent(factor)
        if factor not in whole and exponent.is_Rational and exponent.p < 0:
            below.append(base if exponent is S.NegativeOne else Pow(base, -exponent, evaluate=False))
        else:
            above.append(factor)
    if as_given:
        return Quotient(above, below)
    if product.free_symbols or any(map(is_square_root, below)):
        for root in [factor for factor in above if is_square_root(factor) and factor.args[0].is_Integer]:
            if coefficient.q % root.args[0].p == 0 and root not in whole:
                coefficient *= root.args[0]
                above.remove(root)
                below.append(root)
    roots = [[each for each in side if is_square_root(each) and each not in whole] for side in (above, below)]
    if all(any(root.free_symbols for root in side) for side in roots):  # √a/√b is written √(a/b)
        radicand = Mul(*(root.args[0] for root in roots[0]), *(1 / root.args[0] for root in roots[1]))
        above = [*(factor for factor in above if factor not in roots[0]), Pow(radicand, S.Half, evaluate=False)]
        below = [factor for factor in below if factor not in roots[1]]
    above, below = _ordered_factors(above, whole), _ordered_factors(below, whole)
    if coefficient in whole:
        return Quotient([coefficient, *above], below)
    return Quotient(_led_by(coefficient.p, above), _led_by(coefficient.q, below))


def _spelt_out(factor: Expr, whole: set[Expr]) -> tuple[Expr, ...]:
    """The factors of a node that is printed as a quotient of functions."""
    formula = factor.formula() if hasattr(factor, "formula") and factor not in whole else factor
    return formula.args if formula is not factor and formula.is_Mul and not formula.args[0].is_Rational else (factor,)


def is_square_root(factor: Expr) -> bool:
    return base_and_exponent(factor)[1] is S.Half


def _led_by(number: int, factors: list[Expr]) -> list[Expr]:
    return factors if number == 1 else [Integer(number), *factors]


def _ordered_factors(factors: list[Expr], whole: set[Expr]) -> list[Expr]:
    """What is under a real root is not negative, so roots may be joined."""
    roots = [factor for factor in factors if is_square_root(factor) and factor not in whole]
    if len(roots) > 1:
        parts = [part for root in roots for part in Mul.make_args(root.args[0])]
        number = Mul(*(part for part in parts if part.is_Rational))
        radicands = [number] * (number != 1) + sorted((part for part in parts if not part.is_Rational), key=_factor_key)
        factors = [factor for factor in factors if factor not in roots]
        if numbers := [part for part in radicands if part.is_Rational]:
            radicands = [Mul(*numbers), *(part for part in radicands if not part.is_Rational)]
        factors.append(Pow(Mul(*radicands, evaluate=False), S.Half, evaluate=False))
    return sorted(factors, key=_factor_key)


def _factor_key(factor: Expr) -> tuple[Any, ...]:
    base, exponent = base_and_exponent(factor)
    names = sorted(symbol.name for symbol in base.free_symbols)
    if isinstance(base, Node) and base.args:
        ranks = {nodes.Choose: 4, nodes.Abs: 6, nodes.Exp: 7, nodes.Log: 9}
        return ranks.get(type(base), 8 if isinstance(base, nodes.Function) else 10), names
    if not isinstance(exponent, Rational):
        return 5, names, base.is_Add, is_negative(exponent) or exponent.is_Add
    if not names and not base.is_Add:
        return 0, not base.is_Rational
    if exponent is S.Half:
        return 6, names
    if base.is_Add and base.has(nodes.Phi, nodes.Atan, nodes.Exp):  # a probability comes after its weight
        return 8, names
    return 2 if base.is_Add else 1, _has_observation(base), names, len(base.args)
