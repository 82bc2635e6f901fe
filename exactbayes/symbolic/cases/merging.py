"""Joining the cases of a formula into the shortest statement that is still true."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from sympy import Dummy, Expr, Mul, S

from exactbayes.errors import CannotTell, InputError, NoClosedForm
from exactbayes.symbolic.algebra.effort import Budget
from exactbayes.symbolic.algebra.grouping import length
from exactbayes.symbolic.algebra.rational_functions import as_line, as_power
from exactbayes.symbolic.build import absolute, divide, maximum, minimum, power, sqrt
from exactbayes.symbolic.cases.assumptions import Assumptions
from exactbayes.symbolic.cases.branching import OPERATORS
from exactbayes.symbolic.conditions import Cases, Condition, Relation
from exactbayes.symbolic.nodes import Node
from exactbayes.symbolic.signs.facts import (
    under,
)
from exactbayes.symbolic.signs.identities import has_value, is_zero
from exactbayes.symbolic.signs.sign_sets import ANY, ZERO, Signs, negated
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.substitution import holds, substitute

Row = tuple[Expr, Condition]
_STEPS = 100_000  # of algebra; after these, the cases stay apart


def merged(rows: list[tuple[Expr | None, Condition]], assumptions: Assumptions) -> tuple[Expr, tuple[Condition, ...]]:
    """One formula for the cases of `in_cases`, and the conditions under which it exists: none means everywhere.

    A formula of None says that the value does not exist in that case.
    """
    existing = [(formula, condition) for formula, condition in rows if formula is not None]
    if not existing:
        raise NoClosedForm("the value exists in none of the cases")
    joined = _all_joined(existing, assumptions)
    formula = joined[0][0] if len({formula for formula, _ in joined}) == 1 else Cases.of(joined)
    if len(joined) > 1 and len(existing) == len(rows):
        return formula, ()
    regions = _all_joined([(S.One, condition) for _, condition in joined], assumptions)
    conditions = tuple(condition for _, condition in regions)
    return formula, conditions if all(conditions) else ()


def without_redundancy(condition: Condition, assumptions: Assumptions) -> Condition:
    """Without the relations that follow from the others, unless a later one needs them for its meaning."""
    condition = tuple(dict.fromkeys(condition))
    for relation in reversed(condition):
        others = tuple(other for other in condition if other != relation)
        later = range(condition.index(relation), len(others))
        is_needless = _follows(relation, assumptions.given(others))
        if is_needless and all(_has_meaning(others[place], assumptions.given(others[:place])) for place in later):
            condition = others
    return condition


def _has_meaning(relation: Relation, assumptions: Assumptions) -> bool:
    if not assumptions.is_possible:
        return True
    with under(assumptions.facts()):
        return has_value(relation.left) and has_value(relation.right)


def _follows(relation: Relation, assumptions: Assumptions) -> bool:
    if not assumptions.is_possible:
        return True
    with under(assumptions.facts()):
        return bool(holds(relation)) and _has_meaning(relation, assumptions)


def _all_joined(rows: list[Row], assumptions: Assumptions) -> list[Row]:
    """Equal formulas are joined first, since that is cheap and leaves fewer pairs to try."""
    rows, failed, budget = list(rows), set(), Budget(_STEPS)
    while True:
        for pair in sorted(combinations(rows, 2), key=lambda pair: pair[0][0] != pair[1][0]):
            if budget.is_spent:
                return rows
            if pair not in failed and (row := _joined(*pair, assumptions)):
                rows[rows.index(pair[0])] = row
                rows.remove(pair[1])
                break
            failed.add(pair)
        else:
            return rows


def _joined(first: Row, second: Row, assumptions: Assumptions) -> Row | None:
    union = _union(first[1], second[1], assumptions) or _union(second[1], first[1], assumptions)
    if union is None:
        return None
    condition, pivot = union
    if first[0] == second[0]:
        return first[0], without_redundancy(condition, assumptions)
    if assumptions.given(condition).is_possible:
        for formula in _candidates(first, second, pivot, assumptions.given(condition)):
            if _agrees(formula, first, assumptions) and _agrees(formula, second, assumptions):
                return formula, without_redundancy(condition, assumptions)
    return None


def _signs_on(relation: Relation, pivot: Relation) -> Signs | None:
    """What the relation says of the pivot's difference, if it has the same sides."""
    if (relation.left, relation.right) == (pivot.left, pivot.right):
        return relation.allowed_signs
    return negated(relation.allowed_signs) if (relation.right, relation.left) == (pivot.left, pivot.right) else None


def _union(first: Condition, second: Condition, assumptions: Assumptions) -> tuple[Condition, Relation] | None:
    """One condition for "first or second", and the relation of `first` on which they differ.

    If first is (r and X) and second is (s and Y), where first implies Y and second implies X, it is (r or s), X and Y.
    """
    clashes = [
        (pivot, other, signs)
        for pivot in first
        for other in second
        if (signs := _signs_on(other, pivot)) and not signs & pivot.allowed_signs
    ]
    if len(clashes) != 1:
        return None
    pivot, other, signs = clashes[0]
    only_first = [relation for relation in first if relation not in (pivot, *second)]
    only_second = [relation for relation in second if relation not in (other, *first)]
    for relations, condition in ((only_first, second), (only_second, first)):
        if not all(_follows(relation, assumptions.given(condition)) for relation in relations):
            return None
    signs |= pivot.allowed_signs
    widened = () if signs == ANY else (Relation(pivot.left, OPERATORS[signs], pivot.right),)
    place = first.index(pivot)
    condition = (*first[:place], *widened, *first[place + 1 :], *only_second)
    meanings = (_has_meaning(condition[k], assumptions.given(condition[:k])) for k in range(len(condition)))
    is_in_order = [r for r in first if r != pivot] == [r for r in second if r != other] and second.index(other) == place
    return (condition, pivot) if is_in_order or all(meanings) else None


def _agrees(formula: Expr, row: Row, assumptions: Assumptions) -> bool:
    case = assumptions.given(row[1])
    if formula == row[0] or not case.is_possible:
        return True
    with under(case.facts()):
        return has_value(formula, wherever=row[0]) and is_zero(formula - row[0])


def _candidates(first: Row, second: Row, pivot: Relation, assumptions: Assumptions) -> list[Expr]:
    """Guesses at one formula for both rows."""
    found = sorted((first[0], second[0]), key=length)
    if pivot.allowed_signs != ZERO and Relation(pivot.left, "=", pivot.right) not in second[1]:
        difference = pivot.difference if 1 in pivot.allowed_signs else -pivot.difference
        with under(assumptions.facts()), suppress(CannotTell, InputError):
            found.append(_with_roots_joined(found[0]))
            found += _symmetric_forms(first[0], second[0], difference)
    return found


def _with_roots_joined(product: Expr) -> Expr:
    """√(a/b) has a value where √a/√b has, and also where a and b are negative."""
    roots = [factor for factor in Mul.make_args(product) if as_power(factor)[1].q == 2]
    return product / Mul(*roots) * sqrt(Mul(*(power(root, 2) for root in roots)))


def _symmetric_forms(formula: Expr, other: Expr, difference: Expr) -> Iterator[Expr]:
    """Formulas that may be `formula` where the difference d is positive, and `other` where it is negative."""
    symbol, distance = min(difference.free_symbols, key=str), Dummy()
    if line := as_line(difference, symbol):
        in_distance = tidy(substitute(formula, {symbol: divide(distance - line[1], line[0])}))
        is_centred = line[1].free_symbols or line[1] == 0  # cases on p, or min(p, 1 - p), read better than |2p - 1|
        if length(in_distance) <= length(formula) * (1.1 if is_centred else 0.9):
            yield substitute(in_distance, {distance: absolute(difference)})
    if not (formula.has(Node) or other.has(Node)):
        if formula + other == 0:
            yield absolute(formula)
        yield from (tidy(extreme(formula, other)) for extreme in (minimum, maximum))
