"""Running a computation once for each case of its symbols, where its comparisons depend on their values.

A computation that needs the sign of p - 1/2, say, is run for p < 1/2, p > 1/2 and p = 1/2. To *open a case* is to
assume one of the signs that a formula may have, and to leave the others for later runs. A `Scope` holds what one run
has assumed so far, and its *facts* are those assumptions with what was deduced from them.
"""

from collections.abc import Callable, Iterator
from typing import TypeVar

from sympy import Expr

from exactbayes.errors import DomainError, NoClosedForm
from exactbayes.symbolic.algebra.effort import Budget
from exactbayes.symbolic.cases.boundaries import sign_relations
from exactbayes.symbolic.signs import sign_sets
from exactbayes.symbolic.signs.factoring import exponential_weights, sign_factors
from exactbayes.symbolic.signs.facts import Facts, Scope, current_scope, in_scope
from exactbayes.symbolic.signs.formula_signs import apply_equalities
from exactbayes.symbolic.signs.premises import add_premise
from exactbayes.symbolic.signs.proved import known_sign, possible_signs
from exactbayes.symbolic.signs.sign_sets import NEGATIVE, NONZERO, POSITIVE, ZERO, Signs

_MAX_SPLITS = 12  # for one sign
_ALGEBRA_STEPS = 200_000  # for all cases together

_Result = TypeVar("_Result")


def explore_cases(compute: Callable[[], _Result], facts: Facts, limit: int) -> Iterator[tuple[Scope, _Result]]:
    """The result of `compute` in each case, with what the case assumes. Raises NoClosedForm past `limit` cases.

    At each unknown sign, a run goes on with the first possibility. Each other possibility is run later from the start,
    with that sign assumed. A case may be impossible: `in_cases` drops those that it can refute.
    """
    search = _Search(limit)
    search.add([Scope(facts, (), search.open_case)])
    while search.pending:
        search.check_limits()
        scope = search.pending.pop()
        with in_scope(scope):
            result = compute()
        yield scope, result


class _Search:
    """The cases that wait to be run, and the limits on their number and on the algebra that they take."""

    def __init__(self, limit: int) -> None:
        self.pending: list[Scope] = []
        self._limit = limit
        self._count = 0  # of all cases, run or pending
        self._budget = Budget(_ALGEBRA_STEPS)

    def add(self, scopes: list[Scope]) -> None:
        """Leave these cases to be run next, the first of them first."""
        self.pending += reversed(scopes)
        self._count += len(scopes)

    def check_limits(self) -> None:
        """Raise NoClosedForm if there are too many cases, or they have taken too much algebra."""
        if self._count > self._limit:
            raise NoClosedForm(f"the answer has more than {self._limit} cases")
        if self._budget.is_spent:
            raise NoClosedForm("the cases of the answer take too much algebra to tell apart")

    def open_case(self, formula: Expr, answers: tuple[Signs, ...]) -> Signs | None:
        """Split the current case until the formula's sign is known to lie in one of the sets `answers`; return that.

        None if no splitting achieves it.
        """
        asked: set[Expr] = set()
        for _ in range(_MAX_SPLITS):
            if answer := sign_sets.first_containing(answers, possible_signs(formula)):
                return answer
            self.check_limits()
            subject, alternatives = _next_question(formula, answers, asked)
            asked.add(subject)
            if not self._split(subject, alternatives):
                break
        return None

    def _split(self, subject: Expr, alternatives: list[Signs]) -> bool:
        """Split the current case on the sign of `subject`. False, with no split, if it is a number or no set fits.

        This run assumes the first of the `alternatives`, sets of signs, that is possible; the others are left for
        later.
        """
        scope = current_scope()
        possible = {signs: facts for signs in alternatives if (facts := add_premise(scope.facts, subject, signs))}
        if not possible or not subject.free_symbols:
            return False
        conditions = [scope.condition]  # where there is no choice, the relation goes without saying
        if len(possible) > 1:
            conditions = [(*scope.condition, relation) for relation in sign_relations(subject, list(possible))]
        cases = zip(possible.values(), conditions, strict=True)
        scope.facts, scope.condition = next(cases)
        self.add([Scope(facts, condition, self.open_case) for facts, condition in cases])
        return True


def _next_question(formula: Expr, answers: tuple[Signs, ...], asked: set[Expr]) -> tuple[Expr, list[Signs]]:
    """What to split on next to learn the formula's sign: an expression, and the sets of its signs to tell apart.

    It is a factor of unknown sign that is not yet in `asked`, or a coefficient in such a factor; or else the formula.
    """
    possible = possible_signs(formula)
    try:
        factors = sign_factors(apply_equalities(formula))
    except DomainError:  # it has no value under the equalities
        factors = {}
    powers = {factor: sign_sets.of_power(possible_signs(factor), exponent) for factor, exponent in factors.items()}
    for factor in sorted(factors, key=lambda factor: factors[factor] > 0):  # denominators first
        if len(powers[factor]) == 1 or factor in asked:
            continue
        weight = _weight_of_unknown_sign(factor, asked)
        if weight is not None:
            return weight, [signs for signs in (POSITIVE, NEGATIVE, ZERO) if signs <= possible_signs(weight)]
        others = sign_sets.of_product(signs for other, signs in powers.items() if other != factor)
        return factor, _sign_groups(factor, factors[factor], others, possible, answers)
    return formula, [answer & possible for answer in answers if answer & possible]


def _sign_groups(
    factor: Expr, exponent: int, others: Signs, possible: Signs, answers: tuple[Signs, ...]
) -> list[Signs]:
    """The factor's signs, grouped where they lead to the same answer for the product factor^exponent * the others.

    The other factors together have the signs `others`, and the product has the signs `possible`.
    """
    groups: dict[tuple[str, Signs], Signs] = {}
    for sign in (NEGATIVE, POSITIVE, ZERO):
        product = sign_sets.of_product([sign_sets.of_power(sign, exponent), others])
        if not (sign <= possible_signs(factor) and product & possible):
            continue
        if answer := sign_sets.first_containing(answers, product):
            key = ("settled", answer)
        else:
            key = ("open", sign if exponent % 2 else NONZERO)
        groups[key] = groups.get(key, sign) | sign
    return list(groups.values())


def _weight_of_unknown_sign(factor: Expr, asked: set[Expr]) -> Expr | None:
    """A coefficient a or b of unknown sign, not yet in `asked`, if the factor is a e^u + b e^v; otherwise None.

    It is split on first: once the signs of a and b are known, the two terms can be compared by their logarithms.
    """
    weights = exponential_weights(factor).values()
    if len(weights) == 2:
        for weight in weights:
            if weight.free_symbols and weight not in asked and known_sign(weight) is None:
                return weight
    return None
