"""The check that the body of a sum or an integral is real on all of its range.

The bounds on a negligible stretch take that for granted, so they would give a value to ∫ e^(-x) √(1000 - x) dx from 0
to ∞. A density has been checked before it is integrated. What a user types, and what gets values for its symbols, is
checked here.
"""

from sympy import Expr

from exactbayes.analysis.roots.formula_pieces import UnusableFormula, signed_pieces
from exactbayes.analysis.terms import X
from exactbayes.errors import CannotTell, DomainError
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.domains import domain_of
from exactbayes.symbolic.printing.forms import quoted
from exactbayes.symbolic.printing.notation import IntegralSign, SumSign
from exactbayes.symbolic.signs.facts import assuming_nothing
from exactbayes.symbolic.signs.proved import possible_signs
from exactbayes.symbolic.signs.sign_sets import Signs
from exactbayes.symbolic.substitution import substitute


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
    """Refuse unless the relation, such as 1000 - x >= 0, is proved between the node's limits, but for single points."""
    low, high = node.args[2:4]
    allowed = relation.allowed_signs | {0}
    signs = _signs_between(substitute(relation.difference, {node.variable: X}), low, high, allowed)
    if signs is not None and signs <= allowed:
        return
    needs = f"{quoted(relation)} from {quoted(low)} to {quoted(high)}"
    if signs is None or isinstance(node, SumSign):  # a sum needs it only at the integers
        raise CannotTell(f"cannot tell whether {needs}, which a sum or an integral needs")
    raise DomainError(f"an integral has no real value, since it needs {needs}")


def _signs_between(function: Expr, low: Expr, high: Expr, wanted: Signs) -> Signs | None:
    """The signs that a function of X may have on the interval; None if they are not found.

    Those on the whole line are enough if they are `wanted`.
    """
    with assuming_nothing():
        signs = possible_signs(function)
        if signs <= wanted:
            return signs
        try:
            return frozenset(side for _, side in signed_pieces(function, low, high))
        except (CannotTell, UnusableFormula):
            return None
