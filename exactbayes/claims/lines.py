"""Deciding a relation in one symbol: its range is cut, at isolated roots, into parts on which it holds or fails.

A *relation* is an equation or an inequality, and the *range* of its symbol is the set of values that the assumptions
allow. The symbol is replaced by the real variable X. A *cell* is a point or an open interval of X. If a formula changes
sign on a cell, `SplitCell` is raised, and the smaller cells that it carries are taken in turn.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from sympy import Expr, Integer, S

from exactbayes.analysis.roots.formula_pieces import UnusableFormula
from exactbayes.analysis.terms import X
from exactbayes.analysis.work_limit import allowance
from exactbayes.claims.cells import SignCell, SplitCell
from exactbayes.claims.domains import Branch, OutOfReach
from exactbayes.errors import CannotTell, DomainError, LimitError
from exactbayes.symbolic.build import ceiling, floor
from exactbayes.symbolic.cases.assumptions import Assumptions, assuming
from exactbayes.symbolic.cases.identities import NoValue
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.domains import has_value
from exactbayes.symbolic.functions.base import Function
from exactbayes.symbolic.nodes import INFINITIES, nodes_in
from exactbayes.symbolic.signs.proved import compare, sign
from exactbayes.symbolic.substitution import substitute
from exactbayes.symbolic.value_domain import declared_range

_CELLS = 400  # the most that one line is cut into
_STEPS_FOR_ZEROS = 5_000
_FEW_INTEGERS = 3  # so few in an interval are taken one by one


class PartStatus(Enum):
    """What is proved of a relation on one part of the line."""

    HOLDS = auto()
    FAILS = auto()
    EQUAL = auto()  # it fails because the sides are equal
    NO_VALUE = auto()  # a side is undefined
    TOO_CLOSE = auto()  # a sign could not be told
    OUT_OF_REACH = auto()  # the roots of such a formula cannot be isolated, or not within the steps allowed


@dataclass(frozen=True)
class LinePart:
    """A part of the range, with what is proved of the relation there.

    If `is_point`, the part is the single `point`. Otherwise it is an interval, and `point` is a sample inside it.
    """

    point: Expr
    is_point: bool
    status: PartStatus


def parts_along(relation: Relation, symbol: Expr, known: Assumptions, steps: int) -> list[LinePart] | None:
    """Parts that cover the range of the relation's only symbol, ascending; None if the line cannot be cut so.

    What is `known` of other symbols is not used. `steps` bounds the work of isolating roots.
    """
    bounds = [condition for condition in known.relations if condition.free_symbols == {symbol}]
    bounds += declared_range(symbol)
    try:
        variable = _change_of_variable(relation, symbol, known)
        in_x = substitute(relation, {symbol: variable})
        conditions = [substitute(condition, {symbol: variable}) for condition in bounds]
        with allowance(steps):
            parts = list(_parts(in_x, conditions, is_whole=known.facts().is_whole(symbol)))
        return [replace(part, point=substitute(variable, {X: part.point})) for part in parts]
    except (
        CannotTell,
        DomainError,
        UnusableFormula,
    ):  # the pieces are too many, or out of reach
        return None


def _change_of_variable(relation: Relation, symbol: Expr, known: Assumptions) -> Expr:
    """What to put for the symbol t: x, or else f⁻¹(x) if that removes an f(t) whose roots cannot be isolated.

    So a = Φ(x) removes Φ⁻¹(a). As x runs over the line, t covers its range, if that lies inside the domain of f.
    """
    for node in nodes_in(relation):
        inverse = _analytic_inverse(node) if node.args == (symbol,) else None
        if inverse is not None:
            with assuming(known):
                if has_value(node):
                    return inverse
    return X


def _analytic_inverse(function: Expr) -> Expr | None:
    """f⁻¹(x), if f is increasing and not known to be analytic, while f⁻¹ is analytic on the whole line; else None."""
    if not isinstance(function, Function) or function.is_analytic or function.monotonicity != 1:
        return None
    inverse = None if function.inverse is None else function.inverse(X)
    if isinstance(inverse, Function) and inverse.is_analytic_everywhere:
        return inverse
    return None


def _parts(relation: Relation, conditions: Sequence[Relation], *, is_whole: bool) -> Iterator[LinePart]:
    """The parts of the line that may meet the conditions, for a relation in X. With `is_whole`, only integers count."""
    waiting = [SignCell(S.NegativeInfinity, S.Infinity)]
    for _ in range(_CELLS):
        if not waiting:
            return
        cell = waiting.pop()
        point = cell.sample
        if is_whole:
            integers = _integers_in(cell)
            is_one_integer = cell.is_point and cell.low.is_Integer
            if len(integers) <= _FEW_INTEGERS and not is_one_integer:
                waiting += [SignCell(integer, integer) for integer in reversed(integers)]
                continue
            point = integers[0]
        try:
            if all(_may_meet(cell, condition) for condition in conditions):
                yield LinePart(point, cell.is_point, _status(cell, relation, is_whole=is_whole))
        except SplitCell as split:
            waiting += reversed(split.cells)
    raise CannotTell(f"the claim has more than {_CELLS} pieces")


def _integers_in(cell: SignCell) -> list[Expr]:
    """The integers in the cell. If there are more than `_FEW_INTEGERS`, it gives only `_FEW_INTEGERS` + 1 of them."""
    if cell.is_point:
        whole = floor(cell.low)
        return [whole] if compare(whole, cell.low) == 0 else []
    first, last = floor(cell.low) + 1, ceiling(cell.high) - 1
    if first in INFINITIES:
        start = 0 if last in INFINITIES else last.p
        return [Integer(start - step) for step in range(_FEW_INTEGERS + 1)]
    return [first + step for step in range(_FEW_INTEGERS + 1) if compare(first + step, last) <= 0]


def _may_meet(cell: SignCell, condition: Relation) -> bool:
    """False only if the condition is proved to fail, or to have no value, on all of the cell."""
    try:
        return Branch(cell.sign).meets(condition)
    except NoValue:
        return False
    except CannotTell:
        return True


def _status(cell: SignCell, relation: Relation, *, is_whole: bool) -> PartStatus:
    """What is proved of the relation on the cell. It may raise SplitCell."""
    try:
        order = _order(cell, relation, is_whole=is_whole)
    except NoValue:
        return PartStatus.NO_VALUE
    except (OutOfReach, LimitError, DomainError, UnusableFormula):
        return PartStatus.OUT_OF_REACH
    except CannotTell:
        return PartStatus.TOO_CLOSE
    if order in relation.allowed_signs:
        return PartStatus.HOLDS
    return PartStatus.EQUAL if order == 0 else PartStatus.FAILS


def _order(cell: SignCell, relation: Relation, *, is_whole: bool) -> int:
    """The sign of left - right on the cell, from which to tell whether the relation holds there.

    The result is a sign that the relation allows only if the relation holds on all of the cell.
    """
    branch = Branch(cell.sign)
    left, right = branch.resolved(relation.left), branch.resolved(relation.right)
    if left in INFINITIES or right in INFINITIES:
        return compare(left, right)
    difference = left - right
    if difference.has(S.NaN, S.ComplexInfinity):
        raise OutOfReach(difference)
    if cell.is_zero(difference):
        return 0
    if not (cell.is_point or is_whole):
        at_sample = sign(substitute(difference, {X: cell.sample}))
        if at_sample not in relation.allowed_signs:
            return at_sample
    return cell.sign(difference, but_for_touches=relation.operator in ("<=", ">="))


def breakpoints_of(formula: Expr, symbol: Expr) -> list[Expr]:
    """The points at which a formula in one symbol is zero, or changes its form, or ceases to have a value."""
    formula = substitute(formula, {symbol: X})
    waiting = [SignCell(S.NegativeInfinity, S.Infinity)]
    zeros: list[Expr] = []
    while waiting and len(zeros) < _CELLS:
        cell = waiting.pop()
        if cell.is_point:
            zeros.append(cell.low)
            continue
        try:
            with allowance(_STEPS_FOR_ZEROS):
                cell.sign(Branch(cell.sign).resolved(formula))
        except NoValue:
            continue
        except SplitCell as split:
            waiting += reversed(split.cells)
    return zeros
