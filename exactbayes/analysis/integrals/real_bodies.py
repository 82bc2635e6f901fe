"""The check that the body of a sum or an integral is real on all of its range.

The bounds on a negligible stretch take that for granted, so they would give a value to ∫ e^(-x) √(1000 - x) dx from 0
to ∞. A density has been checked before it is integrated. What a user types, and what gets values for its symbols, is
checked here.
"""

from itertools import pairwise

from sympy import Expr

from exactbayes.analysis.piecewise import Piece
from exactbayes.analysis.roots.formula_pieces import pieces_of_other_signs
from exactbayes.analysis.terms import X
from exactbayes.errors import CannotTell, DomainError
from exactbayes.symbolic.balls import strict_sign
from exactbayes.symbolic.build import floor
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.domains import domain_of
from exactbayes.symbolic.enclosure import enclose
from exactbayes.symbolic.nodes import INFINITIES
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.printing.forms import quoted
from exactbayes.symbolic.printing.notation import IntegralSign, SumSign
from exactbayes.symbolic.signs.facts import assuming_nothing
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.substitution import substitute

_PARTS = 256
_BITS = 64


def checked_real(total: Expr) -> Expr:
    """The same total, once each unevaluated sum or integral of numbers in it is proved to have a real body."""
    nodes: list[IntegralSign | SumSign] = [*total.atoms(IntegralSign), *total.atoms(SumSign)]
    for node in nodes:
        if node.free_symbols or node.has_closed_form:
            continue
        for relation in domain_of(node.body):
            if relation.operator != "!=":  # a single pole is left to the bounds, which fail near it
                _check_holds(relation, node)
    return total


def _check_holds(relation: Relation, node: IntegralSign | SumSign) -> None:
    """Refuse unless the relation, such as 1000 - x >= 0, is proved between the node's limits, but for single points.

    A sum needs it only at the integers.
    """
    low, high = node.args[2:4]
    allowed = relation.allowed_signs | {0}
    with assuming_nothing():
        difference = substitute(relation.difference, {node.variable: X})
        failing = pieces_of_other_signs(difference, allowed, low, high)
        if failing is None:
            is_proved = _sign_by_balls(difference, low, high) in allowed
        elif isinstance(node, SumSign):
            is_proved = all(_spares_the_integers(piece, difference) for piece in failing)
        else:
            is_proved = not failing
    if is_proved:
        return
    needs = f"{quoted(relation)} from {quoted(low)} to {quoted(high)}"
    if failing and isinstance(node, IntegralSign):
        raise DomainError(f"an integral needs {needs}, which does not hold")
    raise CannotTell(f"cannot tell whether {needs}, which a sum or an integral needs")


def _spares_the_integers(piece: Piece, function: Expr) -> bool:
    """Whether it is proved that the piece holds no integer, except perhaps an end at which the function is zero."""
    if piece.low in INFINITIES or piece.high in INFINITIES:
        return False
    if known_sign(floor(piece.low) + 1 - piece.high) not in (0, 1):
        return False
    for end in (piece.low, piece.high):
        is_fractional = known_sign(end - floor(end)) == 1
        if not is_fractional and known_sign(substitute(function, {X: end})) != 0:
            return False
    return True


def _sign_by_balls(function: Expr, low: Expr, high: Expr) -> int | None:
    """1 or -1, if interval arithmetic on equal parts of a bounded interval proves that sign for a function of X."""
    if low in INFINITIES or high in INFINITIES:
        return None
    with working_precision(_BITS):
        start, stop = enclose(low), enclose(high)
        cuts = [start + (stop - start) * index / _PARTS for index in range(_PARTS + 1)]
        signs = {strict_sign(enclose(function, {X: left.union(right)})) for left, right in pairwise(cuts)}
    return signs.pop() if len(signs) == 1 else None
