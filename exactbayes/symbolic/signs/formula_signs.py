"""The signs that a formula may have under the assumptions in force. Each rule can only rule signs out."""

from collections.abc import Iterator, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field

from flint import arb
from sympy import Expr, Mul, Rational, S

from exactbayes.errors import CannotTell, InputError
from exactbayes.symbolic import functions as nodes
from exactbayes.symbolic.algebra.effort import Budget
from exactbayes.symbolic.algebra.quotients import atoms_of
from exactbayes.symbolic.algebra.rational_functions import as_power, coefficients_by_power
from exactbayes.symbolic.build import exp, power
from exactbayes.symbolic.conditions import Cases
from exactbayes.symbolic.enclosure import enclose
from exactbayes.symbolic.nodes import Node
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.signs import sign_sets
from exactbayes.symbolic.signs.caches import TableByFacts
from exactbayes.symbolic.signs.factoring import sign_factors
from exactbayes.symbolic.signs.facts import (
    current_facts,
    declared_signs,
)
from exactbayes.symbolic.signs.grouping import terms_by_logarithm
from exactbayes.symbolic.signs.positive_map import PositiveMap
from exactbayes.symbolic.signs.proved import possible_signs
from exactbayes.symbolic.signs.sign_sets import ANY, NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, Signs
from exactbayes.symbolic.substitution import substitute

_STEPS = 500  # formulas looked at in one proof; a long one counts as several
_ALGEBRA = 30_000  # steps of algebra in one proof
_QUADRATIC_TERMS = 16
_DEPTH = 24
_PROVED: TableByFacts[Expr, Signs] = TableByFacts(maxsize=2000)
_BOUNDED_ATOMS = 16
_GRID = 1 << 40  # irrational constants are placed between multiples of 1/_GRID


@dataclass
class _Proof:
    steps: int = 0
    goals: list[Expr] = field(default_factory=list)
    budget: Budget = field(default_factory=lambda: Budget(_ALGEBRA))

    @property
    def is_given_up(self) -> bool:
        return self.steps >= _STEPS or self.budget.is_spent


_PROOF: ContextVar[_Proof | None] = ContextVar("proof", default=None)


def formula_signs(formula: Expr) -> Signs:
    facts = current_facts()
    if (remembered := _PROVED.get(formula)) is not None:
        return remembered
    proof = _PROOF.get() or _Proof()
    if formula in proof.goals or proof.is_given_up or len(proof.goals) >= _DEPTH:
        return facts.signs.get(formula, ANY)
    token = _PROOF.set(proof)
    proof.steps += 1 + len(formula.args) // 2
    proof.goals.append(formula)
    try:
        found = _proved(formula) or ANY
    except (CannotTell, InputError):  # a step was too hard, or the formula has no value under an equality
        found = facts.signs.get(formula, ANY)
    finally:
        proof.goals.pop()
        _PROOF.reset(token)
    if not (proof.is_given_up and proof.goals):
        _PROVED.store(formula, found)
    return found


def apply_equalities(formula: Expr) -> Expr:
    """Without the symbols that the equalities in force were solved for."""
    substitution = current_facts().substitution
    return substitute(formula, substitution) if substitution.keys() & formula.free_symbols else formula


def _proved(formula: Expr) -> Signs:
    found = current_facts().signs.get(formula, ANY)
    if (shorter := apply_equalities(formula)) != formula:
        return found & possible_signs(shorter)
    if formula.has(S.Infinity, S.NegativeInfinity) and (formula.is_Add or formula.is_Mul):
        return _by_parts(formula)
    for rule in (_by_parts, _by_factors):
        if len(found) > 1:
            found &= rule(formula)
    return found


def _by_parts(formula: Expr) -> Signs:
    if formula.is_Symbol:
        return declared_signs(formula)
    if isinstance(formula, Node) and (evident := formula.evident_sign()):
        return frozenset({evident})
    if formula.is_Add or formula.is_Mul:
        return (sign_sets.of_sum if formula.is_Add else sign_sets.of_product)(map(possible_signs, formula.args))
    if isinstance(formula, Cases):
        return frozenset().union(*(possible_signs(row) for row, _ in formula.rows))
    if not isinstance(formula, nodes.Function):
        return ANY
    first = formula.args[0]
    match formula:
        case nodes.Power() | nodes.Gamma() if possible_signs(first) == POSITIVE:
            return POSITIVE
        case nodes.Power() if possible_signs(first) <= NONNEGATIVE:
            return NONNEGATIVE
        case nodes.Min() | nodes.Max():
            pick, found = min if isinstance(formula, nodes.Min) else max, possible_signs(first)
            for argument in formula.args[1:]:
                found = frozenset(pick(left, right) for left in found for right in possible_signs(argument))
            return found
        case nodes.Floor() | nodes.Ceiling():  # floor t >= 1 iff t >= 1, floor t < 0 iff t < 0; ceiling t = -floor(-t)
            side = 1 if isinstance(formula, nodes.Floor) else -1
            low, high = possible_signs(side * first), possible_signs(side * first - 1)
            tests = {-side: -1 in low, 0: low != NEGATIVE and -1 in high, side: high != NEGATIVE}
            return frozenset(sign for sign, is_possible in tests.items() if is_possible)
        case nodes.Choose():
            bottom = formula.args[1]
            if all(possible_signs(argument + 1) == POSITIVE for argument in (first, bottom, first - bottom)):
                return POSITIVE
    return ANY


def _by_factors(formula: Expr) -> Signs:
    factors = sign_factors(formula)
    if factors.get(formula) == 1:
        return _of_irreducible(formula)
    signs = {factor: sign_sets.of_power(possible_signs(factor), k) for factor, k in factors.items()}
    together = factors_of_either_sign(factors, signs)
    if fact := current_facts().signs.get(Mul(*together)):
        others = (found for factor, found in signs.items() if factor not in together)
        return sign_sets.of_product(signs.values()) & sign_sets.of_product([fact, *others])
    return sign_sets.of_product(signs.values())


def factors_of_either_sign(factors: Mapping[Expr, int], signs: Mapping[Expr, Signs]) -> list[Expr]:
    """The odd factors that may have either sign. A fact may be known of their product."""
    return [factor for factor, exponent in factors.items() if exponent % 2 and signs[factor] >= NONZERO]


def _of_irreducible(formula: Expr) -> Signs:
    found = ANY
    for rule in (_by_positive_map, _by_logarithms, _by_discriminant):
        if len(found) > 1:
            found &= rule(formula)
    return found


def _by_positive_map(formula: Expr) -> Signs:
    return with_atoms_bounded(current_facts().positive_map, formula).signs(formula)


def _by_logarithms(formula: Expr) -> Signs:
    if not formula.is_Add or not any(isinstance(atom, nodes.Log) for atom in atoms_of(formula)):
        return ANY
    terms = terms_by_logarithm(formula)
    if len(terms) == 2:
        for constant, term in (terms, terms[::-1]):
            multiple, unit = term.as_coeff_Mul()
            if (
                isinstance(unit, nodes.Log) and not constant.free_symbols
            ):  # k log q + c has the sign of k (q - e^(-c/k))
                return possible_signs(multiple * (unit.args[0] - exp(-constant / multiple)))
    return sign_sets.of_sum(map(possible_signs, terms))


def completed_squares(formula: Expr) -> Iterator[tuple[Signs, Expr, Expr]]:
    """4a (a t² + b t + c) = (2a t + b)² + (4ac - b²). For each atom t: the strict sign of a, 2a t + b and 4ac - b²."""
    for atom in atoms_of(formula)[:4] if formula.is_Add and len(formula.args) <= _QUADRATIC_TERMS else ():
        parts = coefficients_by_power(formula, atom)
        if set(parts) - {1} == {0, 2} and sign_sets.is_strict(leading := possible_signs(parts[2])):
            slope = parts.get(1, S.Zero)
            yield leading, 2 * parts[2] * atom + slope, 4 * parts[2] * parts[0] - power(slope, 2)


def _by_discriminant(formula: Expr) -> Signs:
    for leading, root, margin in completed_squares(formula):
        if root.is_Add:  # without b, the signs of the terms tell as much
            return sign_sets.of_product([leading, sign_sets.of_sum([NONNEGATIVE, possible_signs(margin)])])
    return ANY


def with_atoms_bounded(positive_map: PositiveMap, formula: Expr) -> PositiveMap:
    """A copy of the map, with the ranges of the formula's atoms imposed."""
    positive_map = positive_map.copy()
    atoms = atoms_of(formula)
    for count, atom in enumerate(atoms):
        if count == _BOUNDED_ATOMS:
            break
        for bound, signs in _bounds(atom):
            positive_map.impose(bound, signs)
            atoms += [inner for inner in atoms_of(bound) if inner not in atoms]
    return positive_map


def _bounds(atom: Expr) -> Iterator[tuple[Expr, Signs]]:
    if atom.is_Symbol:
        if (declared := declared_signs(atom)) != ANY:
            yield atom, declared
        return
    yield atom, possible_signs(atom)
    if not atom.free_symbols:
        with working_precision(128):
            scaled = enclose(atom) * _GRID
            is_moderate = scaled.rad() < 0.5 and abs(scaled) < arb(_GRID) ** 2
            middle = int(scaled.mid().floor().unique_fmpz()) if is_moderate else None
        if middle is not None:
            yield atom - Rational(middle - 1, _GRID), POSITIVE
            yield atom - Rational(middle + 2, _GRID), NEGATIVE
        return
    first = atom.args[0]
    match atom:
        case nodes.Phi():
            yield atom - 1, NEGATIVE
        case nodes.Atan():
            yield from ((S.Pi, POSITIVE), (S.Pi / 2 - atom, POSITIVE), (S.Pi / 2 + atom, POSITIVE))
        case nodes.Exp():
            yield atom - 1, possible_signs(first)
        case nodes.Power() if as_power(atom)[0] is atom and possible_signs(first) == POSITIVE:
            yield atom - 1, sign_sets.of_product([possible_signs(first - 1), possible_signs(atom.args[1])])
        case nodes.Abs():
            yield from ((atom - first, NONNEGATIVE), (atom + first, NONNEGATIVE))
        case nodes.Floor():
            yield from ((atom - first, NONPOSITIVE), (atom - first + 1, POSITIVE))
        case nodes.Ceiling():
            yield from ((atom - first, NONNEGATIVE), (atom - first - 1, NEGATIVE))


solved = apply_equalities  # SHIM
