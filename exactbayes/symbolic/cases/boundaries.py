"""Writing "this formula is positive" as a textbook would: 2p - 1 > 0 as p > 1/2."""

from dataclasses import dataclass

from sympy import Add, Expr

from exactbayes.symbolic.algebra.length import length
from exactbayes.symbolic.algebra.quotients import atoms_of
from exactbayes.symbolic.algebra.rational_functions import as_line
from exactbayes.symbolic.build import divide, log, power
from exactbayes.symbolic.conditions import OPERATORS, Relation
from exactbayes.symbolic.functions.exponential import Log
from exactbayes.symbolic.signs import sign_sets
from exactbayes.symbolic.signs.facts import current_facts
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.signs.sign_sets import Signs
from exactbayes.symbolic.simplify.tidy import tidy

_MAX_SOLVED_SYMBOLS = 6
_PROBABILITY_DISCOUNT = 0.8  # a relation that is solved for a probability counts as this much shorter


@dataclass(frozen=True)
class _Sides:
    """Two sides for a formula, such that the formula has the sign of direction * (left - right)."""

    left: Expr
    right: Expr
    direction: int


def sign_relations(formula: Expr, alternatives: list[Signs]) -> list[Relation]:
    """For each set of signs, a relation that holds just where the formula has one of them, under the assumptions.

    For 2p - 1 and the sets {1} and {-1, 0}, they are p > 1/2 and p <= 1/2.
    """
    sides = _best_sides(formula)
    names = {value: symbol for symbol, value in current_facts().substitution.items() if value.is_Add}
    left, right = sides.left.xreplace(names), sides.right.xreplace(names)  # 1 - pi1 is pi2 again
    if sides.direction < 0:
        alternatives = [sign_sets.of_negation(signs) for signs in alternatives]
    return [Relation(left, OPERATORS[signs], right) for signs in alternatives]


def _best_sides(formula: Expr) -> _Sides:
    """The most readable sides for comparing the formula with 0.

    A lone logarithm on the left is preferred, and then the formula's only symbol. With several symbols, it is solved
    for one of them only where that is shorter than moving the subtracted terms across.
    """
    tidied = tidy(formula)
    if sides := _solved_for_logarithm(tidied):
        return sides
    symbols = sorted(formula.free_symbols, key=str)[:_MAX_SOLVED_SYMBOLS]
    solutions = [sides for symbol in symbols if (sides := _solved_for(symbol, formula))]
    if len(symbols) == 1 and solutions:
        return solutions[0]
    return min([_without_minus_signs(tidied if tidied.is_Add else formula), *solutions], key=_cost)


def _without_minus_signs(total: Expr) -> _Sides:
    """The added terms on one side and the subtracted ones on the other, with symbols on the left."""
    terms = Add.make_args(total)
    added = Add(*(term for term in terms if not term.could_extract_minus_sign()))
    subtracted = -Add(*(term for term in terms if term.could_extract_minus_sign()))
    return _Sides(added, subtracted, 1) if added.free_symbols else _Sides(subtracted, added, -1)


def _solved_for(atom: Expr, formula: Expr) -> _Sides | None:
    """The sides `atom` and -b/a, if the formula is a * atom + b and the sign of a is known; otherwise None.

    The atom is a symbol or a logarithm.
    """
    line = as_line(formula, atom)
    if line is None:
        return None
    slope, intercept = line
    direction = known_sign(slope)
    return _Sides(atom, tidy(divide(-intercept, slope)), direction) if direction else None


def _solved_for_logarithm(formula: Expr) -> _Sides | None:
    """The sides with the formula's only logarithm of symbols alone on the left; None if it cannot be solved for one.

    log(a/b) is turned into log(b/a) if b has symbols and is shorter than a.
    """
    logarithms = [atom for atom in atoms_of(formula) if isinstance(atom, Log) and atom.free_symbols]
    sides = _solved_for(logarithms[0], formula) if len(logarithms) == 1 else None
    if sides is None:
        return None
    argument = logarithms[0].args[0]
    above, below = argument.as_numer_denom()
    if below.free_symbols and length(below) < length(above):
        return _Sides(log(power(argument, -1)), -sides.right, -sides.direction)
    return sides


def _cost(sides: _Sides) -> float:
    """The length of both sides, with a preference for a probability on the left."""
    total = length(sides.left) + length(sides.right)
    is_probability = sides.left.is_Symbol and known_sign(sides.left) == known_sign(1 - sides.left) == 1
    return total * _PROBABILITY_DISCOUNT if is_probability else total
