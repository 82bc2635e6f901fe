"""Joining the cases of a formula into the shortest statement that is still true.

A *row* is a formula with the condition under which it holds, and a condition is a sequence of relations that all
hold. Their order matters: log(p) < 1 *has a meaning* only where an earlier relation makes p positive.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from sympy import Dummy, Expr, Mul, S

from exactbayes.errors import CannotTell, DomainError, NoClosedForm
from exactbayes.symbolic.algebra.effort import Budget
from exactbayes.symbolic.algebra.length import length
from exactbayes.symbolic.algebra.rational_functions import as_line, as_power
from exactbayes.symbolic.build import absolute, divide, maximum, minimum, power, sqrt
from exactbayes.symbolic.cases.assumptions import Assumptions
from exactbayes.symbolic.cases.identities import is_zero
from exactbayes.symbolic.conditions import OPERATORS, Cases, Condition, Relation
from exactbayes.symbolic.domains import has_value
from exactbayes.symbolic.nodes import Node
from exactbayes.symbolic.signs.facts import under
from exactbayes.symbolic.signs.sign_sets import ANY, ZERO, Signs, of_negation
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.substitution import holds, substitute

_Row = tuple[Expr, Condition]

_ALGEBRA_STEPS = 100_000  # after these, the cases stay apart
# The longest that a merged formula in |d| may be, as a multiple of the length of one row's formula. It is less where d
# has a numerical offset, since cases on p, or min(p, 1 - p), read better than a formula in |2p - 1|.
_LENGTH_RATIO = 1.1
_LENGTH_RATIO_OFF_CENTRE = 0.9


def merge_cases(
    rows: list[tuple[Expr | None, Condition]], assumptions: Assumptions
) -> tuple[Expr, tuple[Condition, ...]]:
    """One formula for an answer that was computed case by case, and the conditions under one of which it exists.

    A row whose formula is None says that the value does not exist in that case. If no conditions are returned, the
    value exists everywhere.
    """
    existing = [(formula, condition) for formula, condition in rows if formula is not None]
    if not existing:
        raise NoClosedForm("the value exists in none of the cases")
    joined = _join_rows(existing, assumptions)
    formula = joined[0][0] if len({formula for formula, _ in joined}) == 1 else Cases.of(joined)
    if len(joined) > 1 and len(existing) == len(rows):
        return formula, ()
    regions = _join_rows([(S.One, condition) for _, condition in joined], assumptions)
    conditions = tuple(condition for _, condition in regions)
    return formula, conditions if all(conditions) else ()


def without_redundancy(condition: Condition, assumptions: Assumptions) -> Condition:
    """The condition without the relations that follow from the others, unless a later one needs them for a meaning."""
    condition = tuple(dict.fromkeys(condition))
    for relation in reversed(condition):
        others = _without(condition, relation)
        is_implied = _follows(relation, assumptions.given(others))
        if is_implied and _have_meanings(others, assumptions, start=condition.index(relation)):
            condition = others
    return condition


def _without(condition: Condition, *relations: Relation) -> Condition:
    """The other relations of the condition, in order."""
    return tuple(other for other in condition if other not in relations)


def _have_meanings(condition: Condition, assumptions: Assumptions, start: int = 0) -> bool:
    """Whether each relation from the index `start` on is proved to have a meaning where the earlier ones hold."""
    indices = range(start, len(condition))
    return all(_has_meaning(condition[index], assumptions.given(condition[:index])) for index in indices)


def _has_meaning(relation: Relation, assumptions: Assumptions) -> bool:
    """Whether both sides are proved to have values wherever the assumptions hold."""
    if not assumptions.is_possible:
        return True
    with under(assumptions.facts()):
        return has_value(relation.left) and has_value(relation.right)


def _follows(relation: Relation, assumptions: Assumptions) -> bool:
    """Whether the relation is proved to have a meaning and to hold wherever the assumptions do."""
    if not assumptions.is_possible:
        return True
    with under(assumptions.facts()):
        return bool(holds(relation)) and _has_meaning(relation, assumptions)


def _join_rows(rows: list[_Row], assumptions: Assumptions) -> list[_Row]:
    """The rows, joined in pairs for as long as that is possible.

    Equal formulas are joined first, since that is cheap and leaves fewer pairs to try.
    """
    rows = list(rows)
    failed: set[tuple[_Row, _Row]] = set()
    budget = Budget(_ALGEBRA_STEPS)
    while True:
        for first, second in sorted(combinations(rows, 2), key=lambda pair: pair[0][0] != pair[1][0]):
            if budget.is_spent:
                return rows
            if (first, second) in failed:
                continue
            if row := _join_pair(first, second, assumptions):
                rows[rows.index(first)] = row
                rows.remove(second)
                break
            failed.add((first, second))
        else:
            return rows


def _join_pair(first: _Row, second: _Row, assumptions: Assumptions) -> _Row | None:
    """One row that is proved to say the same as the two, if one is found."""
    (first_formula, first_condition), (second_formula, second_condition) = first, second
    union = _union(first_condition, second_condition, assumptions)
    union = union or _union(second_condition, first_condition, assumptions)
    if union is None:
        return None
    condition, pivot = union
    if first_formula == second_formula:
        return first_formula, without_redundancy(condition, assumptions)
    in_either = assumptions.given(condition)
    if in_either.is_possible:
        for formula in _guesses(first, second, pivot, in_either):
            if _agrees(formula, first, assumptions) and _agrees(formula, second, assumptions):
                return formula, without_redundancy(condition, assumptions)
    return None


def _union(first: Condition, second: Condition, assumptions: Assumptions) -> tuple[Condition, Relation] | None:
    """One condition for "first or second", and the *pivot*: the relation of `first` on which they differ.

    If first is (r and X) and second is (s and Y), where first implies Y and second implies X, it is (r or s), X and Y.
    The pivot is r, and r and s compare the same two sides, as p < 1/2 and p = 1/2 do. None if there is no such form.
    """
    clashes = list(_clashes(first, second))
    if len(clashes) != 1:
        return None
    pivot, opposite, signs = clashes[0]
    only_first, only_second = _without(first, pivot, *second), _without(second, opposite, *first)
    for relations, condition in ((only_first, second), (only_second, first)):
        if not all(_follows(relation, assumptions.given(condition)) for relation in relations):
            return None
    either = () if signs == ANY else (Relation(pivot.left, OPERATORS[signs], pivot.right),)
    index = first.index(pivot)
    union = (*first[:index], *either, *first[index + 1 :], *only_second)
    keeps_order = _without(first, pivot) == _without(second, opposite) and second.index(opposite) == index
    return (union, pivot) if keeps_order or _have_meanings(union, assumptions) else None


def _clashes(first: Condition, second: Condition) -> Iterator[tuple[Relation, Relation, Signs]]:
    """Each r of first and s of second that have the same sides and exclude each other, with the signs of "r or s"."""
    for relation in first:
        for other in second:
            if (other.left, other.right) == (relation.left, relation.right):
                signs = other.allowed_signs
            elif (other.right, other.left) == (relation.left, relation.right):
                signs = of_negation(other.allowed_signs)
            else:
                continue
            if not signs & relation.allowed_signs:
                yield relation, other, signs | relation.allowed_signs


def _agrees(formula: Expr, row: _Row, assumptions: Assumptions) -> bool:
    """Whether the formula is proved to have the row's value wherever the row has one."""
    row_formula, condition = row
    case = assumptions.given(condition)
    if formula == row_formula or not case.is_possible:
        return True
    with under(case.facts()):
        return has_value(formula, wherever=row_formula) and is_zero(formula - row_formula)


def _guesses(first: _Row, second: _Row, pivot: Relation, assumptions: Assumptions) -> list[Expr]:
    """Candidates, still to be proved, for one formula that covers two rows on either side of the relation `pivot`.

    They are each row's own formula, the shorter one with its square roots joined, and forms with |·|, min or max.
    """
    (first_formula, _), (second_formula, second_condition) = first, second
    guesses = sorted((first_formula, second_formula), key=length)
    if pivot.allowed_signs != ZERO and Relation(pivot.left, "=", pivot.right) not in second_condition:
        difference = pivot.difference if 1 in pivot.allowed_signs else -pivot.difference
        with (
            under(assumptions.facts()),
            suppress(CannotTell, DomainError),
        ):  # a guess may be too large, or undefined
            guesses.append(_with_roots_joined(guesses[0]))
            guesses += _symmetric_forms(first_formula, second_formula, difference)
    return guesses


def _with_roots_joined(product: Expr) -> Expr:
    """The product with √a/√b as √(a/b), which has a value also where a and b are negative."""
    roots = [factor for factor in Mul.make_args(product) if as_power(factor)[1].q == 2]
    return product / Mul(*roots) * sqrt(Mul(*(power(root, 2) for root in roots)))


def _symmetric_forms(formula: Expr, other: Expr, difference: Expr) -> Iterator[Expr]:
    """Guesses at one formula that is `formula` where the difference d is positive, and `other` where it is negative.

    They are `formula` written in d, with |d| put for d; |formula|; and the minimum and the maximum of the two.
    """
    symbol, distance = min(difference.free_symbols, key=str), Dummy()
    if line := as_line(difference, symbol):
        slope, intercept = line
        in_distance = tidy(substitute(formula, {symbol: divide(distance - intercept, slope)}))
        is_centred = intercept.free_symbols or intercept == 0
        if length(in_distance) <= length(formula) * (_LENGTH_RATIO if is_centred else _LENGTH_RATIO_OFF_CENTRE):
            yield substitute(in_distance, {distance: absolute(difference)})
    if not (formula.has(Node) or other.has(Node)):
        if formula + other == 0:
            yield absolute(formula)
        yield tidy(minimum(formula, other))
        yield tidy(maximum(formula, other))
