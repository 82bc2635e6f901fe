"""Proofs that a set of equations and inequalities in the symbols has no solution.

A *relation* is one equation or inequality, and a *condition* is a sequence of relations that all hold. A formula with
symbols is worked out separately under each of several conditions, its *cases*. The proofs here discard impossible
cases, and cost more than the checks that are made when a case is first assumed.

The relations are tried together, then in other orders, then with relations that follow from them; and last, those in
just one symbol are solved along the real line. A *span* is an open interval or a single point of that line.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from sympy import Add, Expr, Integer, S

from exactbayes.analysis.roots.formula_pieces import UnusableFormula, signed_pieces
from exactbayes.analysis.sums.summation import Sum
from exactbayes.analysis.terms import X
from exactbayes.analysis.work_limit import allowance
from exactbayes.errors import CannotTell, DomainError
from exactbayes.symbolic.algebra.effort import Budget
from exactbayes.symbolic.algebra.length import length
from exactbayes.symbolic.algebra.quotients import atoms_of
from exactbayes.symbolic.algebra.rational_functions import as_line
from exactbayes.symbolic.cases.assumptions import Assumptions, by_difficulty, in_force
from exactbayes.symbolic.cases.elimination import implied_relations
from exactbayes.symbolic.conditions import Condition, Relation
from exactbayes.symbolic.domains import domain_of
from exactbayes.symbolic.nodes import has_closed_form, nodes_in
from exactbayes.symbolic.signs.facts import Facts, assuming_nothing, under
from exactbayes.symbolic.signs.proved import ball_sign, known_sign, possible_signs
from exactbayes.symbolic.signs.sign_sets import NONNEGATIVE, NONPOSITIVE
from exactbayes.symbolic.substitution import holds, substitute

_ROOT_STEPS = 10_000  # of isolating roots, for one case
_ALGEBRA_STEPS = 5_000  # for the implied relations of one case
_MAX_WIDTH_TO_LIST = 12  # of an interval whose whole numbers are tried one by one
_PRECISION = 128  # of the one ball that is tried for a number without a closed form

_Span = tuple[Expr, Expr]  # an open interval, or a point if its ends are one object


def is_refuted(condition: Condition, assumptions: Assumptions) -> bool:
    """True only if it is proved that the condition cannot hold under the assumptions."""
    if not condition:
        return False
    case = assumptions.given(condition)
    if not case.is_possible:
        return True
    relations = list(assumptions.relations)
    with under(case.facts()):
        for relation in condition:
            relations += [*_prerequisites(relation), relation]
    ordered = by_difficulty(relations)
    if any(_is_impossible_if_last(relation, ordered, assumptions) for relation in condition):
        return True
    with under(case.facts()):
        implied = _implied_unless_false(condition)
    return implied is None or _fails_along_a_symbol((*condition, *implied), ordered, assumptions.whole)


def _prerequisites(relation: Relation) -> Iterator[Relation]:
    """Simpler relations that follow from this one, and may be easier to contradict.

    Both of its sides are defined. A sum over an index in it is positive, if it is not empty and all its terms are
    positive. And if a + b < 0, where b >= 0 holds a function of the symbols, then a < 0; likewise for <=, and for > and
    >= with b <= 0.
    """
    yield from domain_of(relation)
    yield from (Relation(atom, ">", 0) for atom in atoms_of(relation.difference) if _is_positive_sum(atom))
    if relation.operator in ("=", "!="):
        return
    opposing = NONNEGATIVE if -1 in relation.allowed_signs else NONPOSITIVE
    for term in Add.make_args(relation.difference):
        rest = relation.difference - term
        if rest.free_symbols and nodes_in(term) and term.free_symbols and possible_signs(term) <= opposing:
            yield Relation(rest, relation.operator, 0)


def _is_positive_sum(total: Expr) -> bool:
    """Whether it is a sum over an index that is proved to have a term, and all of whose terms are positive."""
    if not isinstance(total, Sum):
        return False
    body, variable, low, high = total.args
    known = in_force()
    if any(variable in relation.free_symbols for relation in known.relations) or not holds(Relation(low, "<=", high)):
        return False
    inside = known.running(variable, low, high, is_whole=True)
    with under(inside.facts() if inside.is_possible else Facts()):
        return known_sign(body) == 1


def _is_impossible_if_last(last: Relation, relations: Condition, assumptions: Assumptions) -> bool:
    """Whether the relations are proved contradictory once `last` is moved to the end.

    The order matters, since the prover checks each relation only against those before it.
    """
    others = [relation for relation in relations if relation != last]
    return not replace(assumptions, relations=(*others, last)).is_possible


def _implied_unless_false(condition: Condition) -> list[Relation] | None:
    """Relations that follow from the condition, as many as the budget allows; None if one is proved false."""
    implied = []
    budget = Budget(_ALGEBRA_STEPS)
    with suppress(CannotTell, DomainError):  # the next is too large or has no value, and those found so far stand
        for relation in implied_relations(condition):
            if holds(relation) is False:
                return None
            if budget.is_spent:
                break
            implied.append(relation)
    return implied


def _fails_along_a_symbol(condition: Condition, others: Condition, whole: frozenset[Expr]) -> bool:
    """Whether, for some symbol, the relations that hold only that symbol are proved to have no common solution.

    Each symbol that is alone in a relation of `condition` is tried, with the relations of `others` added. `whole` has
    the symbols that take only integer values.
    """
    univariate = [relation for relation in condition if len(relation.free_symbols) == 1]
    symbols = sorted({symbol for relation in univariate for symbol in relation.free_symbols}, key=str)
    relations = by_difficulty([*others, *univariate])
    return any(_has_no_solution(relations, symbol, is_whole=symbol in whole) for symbol in symbols)


def _has_no_solution(relations: Condition, symbol: Expr, *, is_whole: bool) -> bool:
    """Whether it is proved that no value of the symbol meets all the relations that hold no other symbol.

    The real line is cut at the roots of each relation, and the parts on which one fails are discarded. With `is_whole`
    the symbol takes only integer values.
    """
    univariate = [relation for relation in relations if relation.free_symbols == {symbol}]
    univariate.sort(key=lambda relation: length(relation.difference))  # a long one may use up the allowance
    if all(as_line(relation.difference, symbol) for relation in univariate):  # the prover has decided those
        return False
    with assuming_nothing(), allowance(_ROOT_STEPS):
        in_x = [substitute(relation, {symbol: X}) for relation in univariate]
        spans = _left_by_all(in_x, [(S.NegativeInfinity, S.Infinity)])
        points = _few_whole_numbers(spans) if is_whole else None
        if points is not None:
            spans = _left_by_all(in_x, [(point, point) for point in points])
    return not spans


def _few_whole_numbers(spans: Sequence[_Span]) -> list[Expr] | None:
    """The whole numbers in the spans or at their ends, if the ends are rational and close; otherwise None."""
    numbers: list[Expr] = []
    for low, high in spans:
        if not (low.is_Rational and high.is_Rational and high - low <= _MAX_WIDTH_TO_LIST):
            return None
        first, last = -(-low.p // low.q), high.p // high.q
        numbers += map(Integer, range(first, last + 1))
    return numbers


def _left_by_all(relations: Sequence[Relation], spans: list[_Span]) -> list[_Span]:
    """The parts of the spans on which none of the relations in x is proved to fail."""
    for relation in relations:
        spans = [part for span in spans for part in _left_by(relation, span)]
    return spans


def _left_by(relation: Relation, span: _Span) -> list[_Span]:
    """The parts of the span on which the relation in x is not proved to fail."""
    low, high = span
    try:
        if low is high:
            return [span] if _may_hold_at(relation, low) else []
        return list(_left_in_interval(relation, low, high))
    except (CannotTell, DomainError, UnusableFormula):  # its roots are out of reach: nothing is ruled out
        return [span]


def _left_in_interval(relation: Relation, low: Expr, high: Expr) -> Iterator[_Span]:
    """The intervals between roots on which the relation holds, and the roots at which it may."""
    pieces = signed_pieces(relation.difference, low, high, at_touches=0 in relation.allowed_signs)
    for index, (piece, sign) in enumerate(pieces):
        if index > 0:
            yield from _left_by(relation, (piece.low, piece.low))
        if sign in relation.allowed_signs:
            yield piece.low, piece.high


def _may_hold_at(relation: Relation, point: Expr) -> bool:
    """False only if the relation is proved to fail at x = point."""
    difference = substitute(relation.difference, {X: point})
    sign = known_sign(difference) if has_closed_form(difference) else ball_sign(difference, _PRECISION)
    return sign is None or sign in relation.allowed_signs
