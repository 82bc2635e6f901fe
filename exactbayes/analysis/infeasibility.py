"""Proofs that no point meets all the relations of a case. They cost more than those that open the case."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from sympy import Add, Expr, Integer, S

from exactbayes.analysis.formula_pieces import signed_pieces
from exactbayes.analysis.sums.summation import Sum
from exactbayes.analysis.terms import X
from exactbayes.analysis.work_limit import allowance
from exactbayes.errors import CannotTell, InputError
from exactbayes.symbolic.algebra.effort import Budget
from exactbayes.symbolic.algebra.grouping import length
from exactbayes.symbolic.algebra.quotients import atoms_of
from exactbayes.symbolic.algebra.rational_functions import as_line
from exactbayes.symbolic.cases.assumptions import Assumptions, by_difficulty, in_force
from exactbayes.symbolic.cases.elimination import consequences
from exactbayes.symbolic.conditions import Condition, Relation
from exactbayes.symbolic.domains import domain_of
from exactbayes.symbolic.nodes import has_closed_form, nodes_in
from exactbayes.symbolic.signs.facts import (
    Facts,
    assuming_nothing,
    under,
)
from exactbayes.symbolic.signs.proved import ball_sign, known_sign, possible_signs
from exactbayes.symbolic.signs.sign_sets import NONNEGATIVE, NONPOSITIVE
from exactbayes.symbolic.substitution import holds, substitute

_STEPS = 10_000  # of isolating roots, for one case
_ALGEBRA = 5_000  # steps, for the consequences of one case
_FEW = 12  # whole numbers that are tried one by one
_Span = tuple[Expr, Expr]  # an open interval, or a point if its ends are one object


def is_refuted(condition: Condition, assumptions: Assumptions) -> bool:
    """True only if it is proved that the condition cannot hold under the assumptions."""
    if not condition:
        return False
    if not assumptions.given(condition).is_possible:
        return True
    with under(assumptions.given(condition).facts()):
        needed = [each for relation in condition for each in (*_implied(relation), relation)]
    relations = by_difficulty([*assumptions.relations, *needed])
    for last in condition:  # what is learned first is not held against what comes later
        others = [relation for relation in relations if relation != last]
        if not replace(assumptions, relations=(*others, last)).is_possible:
            return True
    derived = []
    with under(assumptions.given(condition).facts()), suppress(CannotTell, InputError):
        budget = Budget(_ALGEBRA)
        for relation in consequences(condition):
            if holds(relation) is False:
                return True
            if budget.is_spent:
                break
            derived.append(relation)
    alone = [relation for relation in (*condition, *derived) if len(relation.free_symbols) == 1]
    symbols = sorted({symbol for relation in alone for symbol in relation.free_symbols}, key=str)
    relations = by_difficulty([*relations, *alone])
    return any(_has_no_solution(relations, symbol, symbol in assumptions.whole) for symbol in symbols)


def _implied(relation: Relation) -> Iterator[Relation]:
    """Its sides have values. And if a + b < 0 with a root or function b >= 0, then a < 0; likewise for the others."""
    yield from domain_of(relation)
    yield from (Relation(total, ">", 0) for total in atoms_of(relation.difference) if _is_positive_sum(total))
    if relation.operator in ("=", "!="):
        return
    against = NONNEGATIVE if -1 in relation.allowed_signs else NONPOSITIVE
    for term in Add.make_args(relation.difference):
        rest = relation.difference - term
        if rest.free_symbols and nodes_in(term) and term.free_symbols and possible_signs(term) <= against:
            yield Relation(rest, relation.operator, 0)


def _is_positive_sum(total: Expr) -> bool:
    """Whether it is proved to have a term, and all its terms to be positive."""
    if not isinstance(total, Sum):
        return False
    body, variable, low, high = total.args
    known = in_force()
    if any(variable in relation.free_symbols for relation in known.relations) or not holds(Relation(low, "<=", high)):
        return False
    inside = known.running(variable, low, high, is_whole=True)
    with under(inside.facts() if inside.is_possible else Facts()):
        return known_sign(body) == 1


def _has_no_solution(relations: Sequence[Relation], symbol: Expr, is_whole: bool) -> bool:
    """By the signs along the line of the relations that hold no other symbol."""
    own = [relation for relation in relations if relation.free_symbols == {symbol}]
    own.sort(key=lambda relation: length(relation.difference))  # a long one may use up the allowance
    if all(as_line(relation.difference, symbol) for relation in own):  # those were decided when they were add_premise
        return False
    spans: list[_Span] = [(S.NegativeInfinity, S.Infinity)]
    with assuming_nothing(), allowance(_STEPS):
        for relation in own:
            in_x = substitute(relation, {symbol: X})
            spans = [part for span in spans for part in _left_by(in_x, span)]
        if is_whole and (points := _few_whole_numbers(spans)) is not None:
            spans = [(point, point) for point in points]
            for relation in own:
                spans = [part for span in spans for part in _left_by(substitute(relation, {symbol: X}), span)]
    return not spans


def _few_whole_numbers(spans: Sequence[_Span]) -> list[Expr] | None:
    """Those in the spans or at their ends, if the ends are rational and close."""
    if not all(low.is_Rational and high.is_Rational and high - low <= _FEW for low, high in spans):
        return None
    return [Integer(whole) for low, high in spans for whole in range(-(-low.p // low.q), high.p // high.q + 1)]


def _left_by(relation: Relation, span: _Span) -> list[_Span]:
    """The parts of the span on which the relation is not proved to fail."""
    try:
        return list(_in_interval(relation, *span)) if span[0] is not span[1] else _at_point(relation, span[0])
    except (CannotTell, InputError):
        return [span]


def _in_interval(relation: Relation, low: Expr, high: Expr) -> Iterator[_Span]:
    pieces = signed_pieces(relation.difference, low, high, at_touches=0 in relation.allowed_signs)
    for place, (piece, side) in enumerate(pieces):
        if place:
            yield from _left_by(relation, (piece.low, piece.low))
        if side in relation.allowed_signs:
            yield piece.low, piece.high


def _at_point(relation: Relation, point: Expr) -> list[_Span]:
    difference = substitute(relation.difference, {X: point})
    side = known_sign(difference) if has_closed_form(difference) else ball_sign(difference, 128)
    return [(point, point)] if side is None or side in relation.allowed_signs else []
