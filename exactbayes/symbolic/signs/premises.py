"""Adding a premise to what is known."""

from dataclasses import replace
from functools import lru_cache
from math import gcd

from sympy import Add, Expr, Mul, Rational

from exactbayes.errors import InputError
from exactbayes.symbolic.algebra.quotients import atoms_of
from exactbayes.symbolic.algebra.rational_functions import as_line
from exactbayes.symbolic.build import divide
from exactbayes.symbolic.signs import sign_sets
from exactbayes.symbolic.signs.facts import (
    Facts,
    current_facts,
    declared_signs,
    under,
)
from exactbayes.symbolic.signs.formula_signs import bounded_map, completed_squares, open_product, solved
from exactbayes.symbolic.signs.proved import possible_signs
from exactbayes.symbolic.signs.sign_factors import sign_factors
from exactbayes.symbolic.signs.sign_sets import ANY, NONNEGATIVE, NONZERO, ZERO, Signs, is_strict
from exactbayes.symbolic.substitution import substitute


@lru_cache(maxsize=1024)
def add_premise(facts: Facts, formula: Expr, allowed: Signs) -> Facts | None:
    """The facts, and that the formula has one of these signs; None if that is proved impossible."""
    premises = (*facts.premises, (formula, allowed))
    with under(facts):
        try:
            formula = solved(formula)
        except InputError:  # it has no value under the equalities
            return None
        consequences = _consequences(formula, allowed)
        if not all(consequences.values()):
            return None
        for factor, signs in consequences.items():
            if signs == ZERO and (solution := _solution(factor)):
                return _with_solution(facts, premises, *solution)
            if signs == ZERO and (parts := _vanishing_parts(factor)):
                return _with_zeros(facts, premises[-1], parts)
        positive_map = facts.positive_map
        for factor, signs in consequences.items():
            if signs != NONZERO and (factor != formula or len(consequences) == 1):
                positive_map = bounded_map(factor, positive_map)
                positive_map.impose(*_tightened(factor, signs))
    return Facts(facts.whole, premises, facts.substitution, {**facts.signs, **consequences}, positive_map)


def _consequences(formula: Expr, allowed: Signs) -> dict[Expr, Signs]:
    """The signs that are left to the formula and to its factors, where that is news."""
    possible = possible_signs(formula)
    allowed &= possible
    if allowed == possible:
        return {}
    if not allowed or not formula.free_symbols:
        return {} if allowed else {formula: allowed}
    factors = sign_factors(formula)
    before = {factor: possible_signs(factor) for factor in factors}
    powers = {factor: sign_sets.of_power(before[factor], k) for factor, k in factors.items()}

    def left_to(part: list[Expr], candidates: Signs, exponent: int) -> Signs:
        others = sign_sets.of_product(signs for factor, signs in powers.items() if factor not in part)
        results = {s: sign_sets.of_product([sign_sets.of_power(frozenset({s}), exponent), others]) for s in candidates}
        return frozenset(sign for sign, result in results.items() if result & allowed)

    found = {factor: left_to([factor], before[factor], k) for factor, k in factors.items()}
    found = {factor: signs for factor, signs in found.items() if signs != before[factor]}
    if len(together := open_product(factors, powers)) > 1:
        found[Mul(*together)] = left_to(together, ANY, 1)
    return {**found, formula: allowed & found.get(formula, ANY)}


def _vanishing_parts(formula: Expr) -> tuple[Expr, ...]:
    """A square plus what is not negative is zero only if both are."""
    for _, root, margin in completed_squares(formula):
        if possible_signs(margin) <= NONNEGATIVE and _solution(root.expand()):
            return root, margin
    return ()


def _with_zeros(facts: Facts, premise: tuple[Expr, Signs], zeros: tuple[Expr, ...]) -> Facts | None:
    """The zeros say the same as the premise. It is learned again if they have removed a symbol from it."""
    result: Facts | None = facts
    for zero in zeros:
        result = result and add_premise(result, zero, ZERO)
    if result is None or result.substitution.keys() == facts.substitution.keys():
        return result and replace(result, premises=(*result.premises, premise))
    return add_premise(result, *premise)


def _tightened(formula: Expr, signs: Signs) -> tuple[Expr, Signs]:
    """A bound on a whole number is rounded: 2n - 1 > 0 becomes n - 1 >= 0."""
    side = 1 if signs <= NONNEGATIVE else -1
    constant, rest = (side * formula).as_coeff_Add()
    terms = [term.as_coeff_Mul() for term in Add.make_args(rest)]
    is_whole = current_facts().is_whole
    if signs in (ZERO, ANY, NONZERO) or not all(multiple.is_Integer and is_whole(unit) for multiple, unit in terms):
        return formula, signs
    step = gcd(*(multiple.p for multiple, _ in terms))
    offset = Rational(constant, step)
    return rest / step + (offset.p - (0 not in signs)) // offset.q, NONNEGATIVE


def _solution(formula: Expr) -> tuple[Expr, Expr] | None:
    """A symbol and its value where the formula is zero. The last name goes first, and whole symbols last."""
    symbols = sorted((atom for atom in atoms_of(formula) if atom.is_Symbol), key=str, reverse=True)
    for symbol in sorted(symbols, key=current_facts().is_whole):
        if (line := as_line(formula, symbol)) and is_strict(possible_signs(line[0])):
            return symbol, divide(-line[1], line[0])
    return None


def _with_solution(facts: Facts, premises: tuple[tuple[Expr, Signs], ...], symbol: Expr, value: Expr) -> Facts | None:
    """All premises are learned anew, without the symbol."""
    try:
        substitution = {other: substitute(old, {symbol: value}) for other, old in facts.substitution.items()}
    except InputError:
        return None
    substitution[symbol] = value
    if any(facts.is_whole(other) and new.is_Rational and new.q > 1 for other, new in substitution.items()):
        return None
    declared = [(symbol, signs) for signs in [declared_signs(symbol)] if signs != ANY]
    result: Facts | None = Facts(facts.whole, substitution=substitution)
    for premise in (*declared, *premises):
        result = result and add_premise(result, *premise)
    return result
