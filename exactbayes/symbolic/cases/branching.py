"""Opening cases on a sign that is not known, and stating each case as a textbook would."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from sympy import Add, Expr

from exactbayes.errors import InputError, NoClosedForm
from exactbayes.symbolic.algebra.effort import Budget
from exactbayes.symbolic.algebra.grouping import length
from exactbayes.symbolic.algebra.quotients import atoms_of
from exactbayes.symbolic.algebra.rational_functions import as_line
from exactbayes.symbolic.build import divide, log, power
from exactbayes.symbolic.conditions import ALLOWED_SIGNS, Relation
from exactbayes.symbolic.functions import Log
from exactbayes.symbolic.signs import sign_sets
from exactbayes.symbolic.signs.facts import (
    Facts,
    Scope,
    current_scope,
    within,
)
from exactbayes.symbolic.signs.formula_signs import solved
from exactbayes.symbolic.signs.premises import add_premise
from exactbayes.symbolic.signs.proved import known_sign, possible_signs
from exactbayes.symbolic.signs.sign_factors import exponential_weights, sign_factors
from exactbayes.symbolic.signs.sign_sets import NEGATIVE, NONZERO, POSITIVE, ZERO, Signs
from exactbayes.symbolic.simplify.tidy import tidy

_SPLITS = 12  # for one sign
_SOLVED_SYMBOLS = 6
_STEPS = 200_000  # of algebra, for all cases together
OPERATORS = {signs: operator for operator, signs in ALLOWED_SIGNS.items()}
Result = TypeVar("Result")


@dataclass
class Search:
    limit: int
    budget: Budget
    pending: list[Scope] = field(default_factory=list)
    count: int = 0

    def add(self, scopes: list[Scope]) -> None:
        self.pending += reversed(scopes)
        self.count += len(scopes)

    def check(self) -> None:
        if self.count > self.limit:
            raise NoClosedForm(f"the answer has more than {self.limit} cases")
        if self.budget.is_spent:
            raise NoClosedForm("the cases of the answer take too much algebra to tell apart")


def explored(compute: Callable[[], Result], facts: Facts, limit: int) -> Iterator[tuple[Scope, Result]]:
    """Each run takes the first case of every sign that it opens; the others are run later, with their signs known."""
    search = Search(limit, Budget(_STEPS))
    search.add([Scope(facts, (), partial(_open_case, search))])
    while search.pending:
        search.check()
        with within(scope := search.pending.pop()):
            result = compute()
        yield scope, result


def _open_case(search: Search, formula: Expr, answers: tuple[Signs, ...]) -> Signs | None:
    """The answer that holds. Inside `in_cases` the case in force is narrowed until one does; outside it may be None."""
    scope = current_scope()
    asked: set[Expr] = set()
    for _ in range(_SPLITS):
        possible = possible_signs(formula)
        if answer := next((answer for answer in answers if possible <= answer), None):
            return answer
        search.check()
        subject, options = _question(formula, answers, asked)
        asked.add(subject)
        cases = [(facts, signs) for signs in options if (facts := add_premise(scope.facts, subject, signs))]
        if not cases or not subject.free_symbols:
            break
        left, right, side = _sides(subject)
        names = {value: symbol for symbol, value in scope.facts.substitution.items() if value.is_Add}
        sides = left.xreplace(names), right.xreplace(names), side  # 1 - pi1 is pi2 again
        opened = [
            Scope(
                facts,
                (*scope.condition, _stated(*sides, signs)) if len(cases) > 1 else scope.condition,
                scope.open_case,
            )
            for facts, signs in cases
        ]
        search.add(opened[1:])
        scope.facts, scope.condition = opened[0].facts, opened[0].condition
    return None


def _question(formula: Expr, answers: tuple[Signs, ...], asked: set[Expr]) -> tuple[Expr, list[Signs]]:
    """A factor of unknown sign, and its signs in the groups that need to be told apart."""
    possible = possible_signs(formula)
    try:
        factors = sign_factors(solved(formula))
    except InputError:
        factors = {}
    powers = {factor: sign_sets.of_power(possible_signs(factor), k) for factor, k in factors.items()}
    for factor in sorted(factors, key=lambda factor: factors[factor] > 0):  # denominators first
        if len(powers[factor]) == 1 or factor in asked:
            continue
        if (weight := _open_weight(factor, asked)) is not None:
            return weight, [signs for signs in (POSITIVE, NEGATIVE, ZERO) if signs <= possible_signs(weight)]
        others = sign_sets.of_product(signs for other, signs in powers.items() if other != factor)
        groups: dict[object, Signs] = {}
        for sign in (NEGATIVE, POSITIVE, ZERO):
            results = sign_sets.of_product([sign_sets.of_power(sign, factors[factor]), others])
            if sign <= possible_signs(factor) and results & possible:
                settled = next((answer for answer in answers if results <= answer), None)
                key = settled or (sign if factors[factor] % 2 else NONZERO, "open")
                groups[key] = groups.get(key, sign) | sign
        return factor, list(groups.values())
    return formula, [answer & possible for answer in answers if answer & possible]


def _open_weight(factor: Expr, asked: set[Expr]) -> Expr | None:
    """In a e^u + b e^v the signs of a and b come first, so that the rest is asked in logarithms, as elsewhere."""
    weights = exponential_weights(factor).values()
    if len(weights) != 2:
        return None
    return next(
        (each for each in weights if each.free_symbols and each not in asked and known_sign(each) is None), None
    )


def _sides(subject: Expr) -> tuple[Expr, Expr, int]:
    """Two sides, and the sign that left - right has where the subject is positive.

    A lone logarithm is put on the left, and so is a symbol, a probability by choice, where that is shorter.
    """
    short = tidy(subject)
    terms = Add.make_args(short if short.is_Add else subject)
    left = Add(*(term for term in terms if not term.could_extract_minus_sign()))
    right = -Add(*(term for term in terms if term.could_extract_minus_sign()))
    balanced = (left, right, 1) if left.free_symbols else (right, left, -1)
    logarithms = [atom for atom in atoms_of(short) if isinstance(atom, Log) and atom.free_symbols]
    if len(logarithms) == 1 and (sides := _solved_for(logarithms[0], short)):
        inverse = log(power(logarithms[0].args[0], -1))
        above, below = logarithms[0].args[0].as_numer_denom()
        return (inverse, -sides[1], -sides[2]) if below.free_symbols and length(below) < length(above) else sides
    symbols = sorted(subject.free_symbols, key=str)[:_SOLVED_SYMBOLS]
    forms = [sides for symbol in symbols if (sides := _solved_for(symbol, subject))]
    if len(symbols) == 1 and forms:
        return forms[0]

    def cost(sides: tuple[Expr, Expr, int]) -> float:
        is_chance = sides[0].is_Symbol and known_sign(sides[0]) == known_sign(1 - sides[0]) == 1
        return (length(sides[0]) + length(sides[1])) * (0.8 if is_chance else 1)

    return min([balanced, *forms], key=cost)


def _solved_for(atom: Expr, subject: Expr) -> tuple[Expr, Expr, int] | None:
    line = as_line(subject, atom)
    return (atom, tidy(divide(-line[1], line[0])), side) if line and (side := known_sign(line[0])) else None


def _stated(left: Expr, right: Expr, side: int, signs: Signs) -> Relation:
    return Relation(left, OPERATORS[signs if side > 0 else sign_sets.negated(signs)], right)
