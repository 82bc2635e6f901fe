"""Proofs that no point meets all the relations of a case. They cost more than those that open the case."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sympy import Add, Expr, S

from exactbayes.errors import CannotTell, InputError
from exactbayes.values.algebra.assumptions import Assumptions, by_difficulty
from exactbayes.values.algebra.knowledge import Knowledge, Scope, within
from exactbayes.values.algebra.polynomials import as_line
from exactbayes.values.algebra.sign_sets import NONNEGATIVE, NONPOSITIVE
from exactbayes.values.conditions import Condition, Relation
from exactbayes.values.crossings.allowance import allowance
from exactbayes.values.crossings.formula_pieces import signed_pieces
from exactbayes.values.crossings.terms import X
from exactbayes.values.domains import domain_of
from exactbayes.values.nodes import has_closed_form, nodes_in
from exactbayes.values.signs import ball_sign, known_sign, possible_signs
from exactbayes.values.substitution import substitute

_STEPS = 10_000  # of isolating roots, for one case
_Span = tuple[Expr, Expr]  # an open interval, or a point if its ends are one object


def is_refuted(condition: Condition, assumptions: Assumptions) -> bool:
    """True only if it is proved that the condition cannot hold under the assumptions."""
    if not condition:
        return False
    if not assumptions.given(condition).is_possible:
        return True
    with within(Scope(assumptions.given(condition).knowledge())):
        needed = [each for relation in condition for each in (*_implied(relation), relation)]
    relations = by_difficulty([*assumptions.relations, *needed])
    for last in condition:  # what is learned first is not held against what comes later
        others = [relation for relation in relations if relation != last]
        if not replace(assumptions, relations=(*others, last)).is_possible:
            return True
    symbols = {symbol for each in condition if len(each.free_symbols) == 1 for symbol in each.free_symbols}
    return any(_has_no_solution(relations, symbol) for symbol in sorted(symbols, key=str))


def _implied(relation: Relation) -> Iterator[Relation]:
    """Its sides have values. And if a + b < 0 with a root or function b >= 0, then a < 0; likewise for the others."""
    yield from domain_of(relation)
    if relation.operator in ("=", "!="):
        return
    against = NONNEGATIVE if -1 in relation.allowed_signs else NONPOSITIVE
    for term in Add.make_args(relation.difference):
        rest = relation.difference - term
        if rest.free_symbols and nodes_in(term) and term.free_symbols and possible_signs(term) <= against:
            yield Relation(rest, relation.operator, 0)


def _has_no_solution(relations: Sequence[Relation], symbol: Expr) -> bool:
    """By the signs along the line of the relations that hold no other symbol."""
    own = [relation for relation in relations if relation.free_symbols == {symbol}]
    if all(as_line(relation.difference, symbol) for relation in own):  # those were decided when they were learned
        return False
    spans: list[_Span] = [(S.NegativeInfinity, S.Infinity)]
    with within(Scope(Knowledge())), allowance(_STEPS):
        for relation in own:
            in_x = substitute(relation, {symbol: X})
            spans = [part for span in spans for part in _left_by(in_x, span)]
    return not spans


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
