"""The order in which a textbook writes terms and factors. Nothing here evaluates a number.

The observation is the symbol x, or its features x1, x2 and so on.

A node is one of the project's own kinds of expression, such as Φ(t). "The line" is the fraction line. `intact` holds
the factors that must be printed whole, because they are shown by a name or as a decimal.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from sympy import Expr, Integer, Mul, Pow, S

from exactbayes.symbolic.nodes import Node, is_power, nodes_in
from exactbayes.symbolic.printing.written import Rank, formula_of, layout_of

_OBSERVATION = re.compile(r"x_?\d*")


def is_negative(term: Expr) -> bool:
    """Whether the term is written with a minus sign."""
    first = term.args[0] if term.is_Mul else term
    return first is S.NegativeInfinity or (first.is_Rational and first.p < 0)


def base_and_exponent(factor: Expr) -> tuple[Expr, Expr]:
    """The base and the exponent of a power; of anything else, itself and 1."""
    return (factor.args[0], factor.args[1]) if is_power(factor) else (factor, S.One)


def is_square_root(factor: Expr) -> bool:
    """Whether it is a power with the exponent 1/2."""
    return base_and_exponent(factor)[1] is S.Half


def _is_unevaluated(expression: Expr) -> bool:
    """Whether a sum or product shows that it was made with `evaluate=False`, so that its order is meant."""
    first = expression.args[0]
    if first is (S.Zero if expression.is_Add else S.One):
        return True
    others = expression.args[1:] if first.is_Rational else expression.args
    for argument in others:
        is_plain_power = argument.is_Pow and argument.base.is_Rational and argument.exp.is_Integer
        if argument.is_Rational or is_plain_power or argument.func is expression.func:
            return True
    return any(left.compare(right) >= 0 for left, right in pairwise(others))


def _has_observation(expression: Expr) -> bool:
    """Whether it depends on the observation."""
    return any(_OBSERVATION.fullmatch(symbol.name) for symbol in expression.free_symbols)


def _symbol_names(expression: Expr) -> list[str]:
    """The names of its symbols, in alphabetical order."""
    return sorted(symbol.name for symbol in expression.free_symbols)


# Terms


def ordered_terms(total: Expr) -> list[Expr]:
    """The terms of a sum in the order of printing: falling powers of x, other monomials, the number, and the rest.

    Where it can, the order is changed so that the sum does not start with a minus sign.
    """
    if _is_unevaluated(total):
        return list(total.args)
    terms = sorted(_with_mean_gathered(total.args), key=_term_key)
    if len(terms) == 2 and terms[1] is S.One and _monomial(terms[0]) is None:  # 1 + exp(x), but x + 1
        return terms[::-1]
    if not is_negative(terms[0]):
        return terms
    if len(terms) > 2 and _has_observation(terms[0]) and _has_observation(terms[1]):  # keep the powers in order
        return terms if is_negative(terms[-1]) else terms[::-1]
    leader = next((index for index, term in enumerate(terms) if not is_negative(term)), 0)
    return [terms.pop(leader), *terms]


def _with_mean_gathered(terms: Sequence[Expr]) -> list[Expr]:
    """The terms, with a/2 + b/2 written (a + b)/2."""
    halves = [term for term in terms if _is_half_a_symbol(term)]
    if len(halves) != 2 or all(map(is_negative, halves)) or any(map(_has_observation, halves)):
        return list(terms)
    mean = Mul(S.Half, 2 * halves[0] + 2 * halves[1], evaluate=False)
    return [mean, *(term for term in terms if term not in halves)]


def _is_half_a_symbol(term: Expr) -> bool:
    """Whether it is a/2 or -a/2."""
    return term.is_Mul and len(term.args) == 2 and term.args[1].is_Symbol and term.args[0] in (S.Half, -S.Half)


def _monomial(term: Expr) -> list[tuple[str, int]] | None:
    """Each symbol's name and power, if the term is a constant times whole powers of symbols."""
    powers = []
    for factor in Mul.make_args(term):
        base, exponent = base_and_exponent(factor)
        if base.is_Symbol and exponent.is_Integer:
            powers.append((base.name, exponent.p))
        elif factor.free_symbols or formula_of(factor) is not factor:
            return None
    return sorted(powers) or None


class _TermKind(IntEnum):
    """The order of terms that have the same powers of the observation."""

    MONOMIAL = 0
    NUMBER = 1
    ALGEBRAIC = 2
    WITH_FUNCTION = 3


class _TermKey(NamedTuple):
    """What terms are sorted by. Degrees and powers are negated, so that the highest comes first."""

    lacks_observation: bool
    observation_degree: int
    observation_powers: list[tuple[int, str, int]]  # each with the length of its name first, so that x2 is before x10
    kind: _TermKind
    degree: int
    powers: list[tuple[str, int]]


def _term_key(term: Expr) -> _TermKey:
    """Where a term stands in a sum."""
    factors = [base_and_exponent(factor) for factor in Mul.make_args(term)]
    in_observation = {
        base.name: exponent.p
        for base, exponent in factors
        if base.is_Symbol and exponent.is_Integer and _OBSERVATION.fullmatch(base.name)
    }
    powers = _monomial(term)
    if powers is not None:
        kind = _TermKind.MONOMIAL
    elif term.is_Rational:
        kind = _TermKind.NUMBER
    elif any(isinstance(base, Node) for base, _ in factors):
        kind = _TermKind.WITH_FUNCTION
    else:
        kind = _TermKind.ALGEBRAIC
    if powers is None:
        powers = [(name, 0) for name in _symbol_names(term)]
    return _TermKey(
        lacks_observation=not _has_observation(term),
        observation_degree=-sum(in_observation.values()),
        observation_powers=sorted((len(name), name, -power) for name, power in in_observation.items()),
        kind=kind,
        degree=-sum(max(power, 0) for _, power in powers),
        powers=[(name, -power) for name, power in powers],
    )


# Factors


@dataclass(frozen=True)
class Quotient:
    """A product without its sign, as the factors above and below the line."""

    above: list[Expr]
    below: list[Expr]


def as_quotient(product: Expr, intact: Collection[Expr]) -> Quotient:
    """The factors of a product in their order, above and below the line. Those in `intact` are not taken apart."""
    factors = _unsigned_factors(product, intact)
    if product.is_Mul and _is_unevaluated(product):
        return _split_at_line(factors, intact)
    coefficient = factors.pop(0) if factors and factors[0].is_Rational else S.One
    quotient = _split_at_line(factors, intact)
    if product.free_symbols or any(map(is_square_root, quotient.below)):
        coefficient, quotient = _with_roots_lowered(coefficient, quotient, intact)
    quotient = _under_one_root(quotient, intact)
    above, below = _ordered_factors(quotient.above, intact), _ordered_factors(quotient.below, intact)
    if coefficient in intact:
        return Quotient([coefficient, *above], below)
    return Quotient(_led_by(coefficient.p, above), _led_by(coefficient.q, below))


def _unsigned_factors(product: Expr, intact: Collection[Expr]) -> list[Expr]:
    """The factors without the minus sign. A node that is printed as a quotient, as γ(a, x)/Γ(a) is, is split up."""
    factors = list(Mul.make_args(product))
    if factors[0] is S.NegativeOne:
        del factors[0]
    elif is_negative(product):
        factors[0] = -factors[0]
    shown: list[Expr] = []
    for factor in factors:
        formula = factor if factor in intact else formula_of(factor)
        if formula is not factor and formula.is_Mul and not formula.args[0].is_Rational:
            shown += formula.args
        else:
            shown.append(factor)
    return shown


def _split_at_line(factors: Sequence[Expr], intact: Collection[Expr]) -> Quotient:
    """The factors, with the negative rational powers below the line."""
    above, below = [], []
    for factor in factors:
        base, exponent = base_and_exponent(factor)
        if factor not in intact and exponent.is_Rational and exponent.p < 0:
            below.append(base if exponent is S.NegativeOne else Pow(base, -exponent, evaluate=False))
        else:
            above.append(factor)
    return Quotient(above, below)


def _square_roots(factors: Sequence[Expr], intact: Collection[Expr]) -> list[Expr]:
    """The square roots among the factors that may be rewritten."""
    return [factor for factor in factors if is_square_root(factor) and factor not in intact]


def _with_roots_lowered(coefficient: Expr, quotient: Quotient, intact: Collection[Expr]) -> tuple[Expr, Quotient]:
    """Rewrite √n/n as 1/√n, where the coefficient's denominator holds the n: so √2/(2√π) is 1/(√2 √π)."""
    above, below = list(quotient.above), list(quotient.below)
    for root in _square_roots(quotient.above, intact):
        radicand = root.args[0]
        if radicand.is_Integer and coefficient.q % radicand.p == 0:
            coefficient *= radicand
            above.remove(root)
            below.append(root)
    return coefficient, Quotient(above, below)


def _under_one_root(quotient: Quotient, intact: Collection[Expr]) -> Quotient:
    """Rewrite √a/√b as √(a/b), if both hold symbols."""
    upper, lower = _square_roots(quotient.above, intact), _square_roots(quotient.below, intact)
    if not (any(root.free_symbols for root in upper) and any(root.free_symbols for root in lower)):
        return quotient
    radicand = Mul(*(root.args[0] for root in upper), *(1 / root.args[0] for root in lower))
    above = [factor for factor in quotient.above if factor not in upper]
    below = [factor for factor in quotient.below if factor not in lower]
    return Quotient([*above, Pow(radicand, S.Half, evaluate=False)], below)


def _led_by(number: int, factors: list[Expr]) -> list[Expr]:
    """The factors after the number, which is left out if it is 1."""
    return factors if number == 1 else [Integer(number), *factors]


def _ordered_factors(factors: Sequence[Expr], intact: Collection[Expr]) -> list[Expr]:
    """The factors in their order, with √a √b as √(ab). That is sound, as what is under a real root is not negative."""
    roots = _square_roots(factors, intact)
    if len(roots) > 1:
        parts = [part for root in roots for part in Mul.make_args(root.args[0])]
        radicands = sorted((part for part in parts if not part.is_Rational), key=_factor_key)
        number = Mul(*(part for part in parts if part.is_Rational))
        if number != 1:
            radicands.insert(0, number)
        joined = Pow(Mul(*radicands, evaluate=False), S.Half, evaluate=False)
        factors = [*(factor for factor in factors if factor not in roots), joined]
    return sorted(factors, key=_factor_key)


def _factor_key(factor: Expr) -> tuple[Rank | bool | int | list[str], ...]:
    """Where a factor stands in a product: its rank, and then what decides within that rank."""
    base, exponent = base_and_exponent(factor)
    names = _symbol_names(base)
    if isinstance(base, Node) and base.args:
        return layout_of(base).rank, names
    if not exponent.is_Rational:
        return Rank.SYMBOLIC_POWER, names, base.is_Add, is_negative(exponent) or exponent.is_Add
    if not names and not base.is_Add:
        return Rank.CONSTANT, not base.is_Rational
    if exponent is S.Half:
        return Rank.ROOT, names
    if base.is_Add and any(layout_of(node).marks_probability for node in nodes_in(base)):
        return Rank.FUNCTION, names
    return Rank.SUM if base.is_Add else Rank.SYMBOL, _has_observation(base), names, len(base.args)
