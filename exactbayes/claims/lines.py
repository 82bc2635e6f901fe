"""Deciding a relation in one symbol: its range is cut, at isolated roots, into parts on which it holds or fails."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from sympy import Expr, Integer, S

from exactbayes.analysis.terms import X
from exactbayes.analysis.work_limit import allowance
from exactbayes.claims.cells import Cell, Split
from exactbayes.claims.domains import Branch, OutOfReach
from exactbayes.errors import CannotTell, InputError, LimitError
from exactbayes.symbolic.binding import declared_range
from exactbayes.symbolic.build import INFINITIES, ceiling, floor, phi
from exactbayes.symbolic.cases.assumptions import Assumptions, assuming
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.functions import PhiInverse
from exactbayes.symbolic.signs.identities import NoValue
from exactbayes.symbolic.signs.proved import compare, known_sign, sign
from exactbayes.symbolic.substitution import substitute

_CELLS = 400
_STEPS_FOR_ZEROS = 5_000
_FEW_INTEGERS = 3  # so few in an interval are taken one by one


class Outcome(Enum):
    HOLDS = auto()
    FAILS = auto()
    EQUAL = auto()  # it fails because the sides are equal
    NO_VALUE = auto()  # a side has none
    TOO_CLOSE = auto()  # a sign could not be told
    OUT_OF_REACH = auto()  # the roots of such a formula cannot be isolated, or not within the steps allowed


@dataclass(frozen=True)
class Part:
    """A point of the range, or an interval with `place` inside it."""

    place: Expr
    is_point: bool
    outcome: Outcome


def parts_along(relation: Relation, symbol: Expr, known: Assumptions, steps: int) -> list[Part]:
    """Parts that cover the range of the relation's only symbol. What is assumed of other symbols is not used.

    `steps` bounds the work of isolating roots.
    """
    own = [each for each in known.relations if each.free_symbols == {symbol}]
    own.extend(declared_range(symbol))
    is_whole = known.knowledge().is_whole(symbol)
    variable = phi(X) if _is_a_quantile(relation, symbol, known) else X
    try:
        relation, *own = (substitute(each, {symbol: variable}) for each in (relation, *own))
    except InputError:
        raise OutOfReach(relation) from None
    with allowance(steps):
        parts = list(_parts(relation, own, is_whole))
    return [replace(part, place=substitute(variable, {X: part.place})) for part in parts]


def _is_a_quantile(relation: Relation, symbol: Expr, known: Assumptions) -> bool:
    """Whether the symbol a lies in (0, 1) and stands in Φ⁻¹(a), which the substitution a = Φ(x) removes."""
    with assuming(known):
        return relation.has(PhiInverse(symbol)) and known_sign(symbol) == known_sign(1 - symbol) == 1


def _parts(relation: Relation, conditions: Sequence[Relation], is_whole: bool) -> Iterator[Part]:
    waiting = [Cell(S.NegativeInfinity, S.Infinity)]
    for _ in range(_CELLS):
        if not waiting:
            return
        cell = waiting.pop()
        place = cell.sample
        if is_whole:
            integers = _integers_in(cell)
            if len(integers) <= _FEW_INTEGERS and not (cell.is_point and cell.low.is_Integer):
                waiting += [Cell(each, each) for each in reversed(integers)]
                continue
            place = integers[0]
        try:
            if all(_may_meet(cell, condition) for condition in conditions):
                yield Part(place, cell.is_point, _outcome(cell, relation, is_whole))
        except Split as split:
            waiting += reversed(split.cells)
    raise CannotTell(f"the claim has more than {_CELLS} pieces")


def _integers_in(cell: Cell) -> list[Expr]:
    """All of them if they are few, and otherwise one more than that."""
    if cell.is_point:
        whole = floor(cell.low)
        return [whole] if compare(whole, cell.low) == 0 else []
    first, last = floor(cell.low) + 1, ceiling(cell.high) - 1
    if first in INFINITIES:
        start = 0 if last in INFINITIES else last.p
        return [Integer(start - step) for step in range(_FEW_INTEGERS + 1)]
    return [first + step for step in range(_FEW_INTEGERS + 1) if compare(first + step, last) <= 0]


def _may_meet(cell: Cell, condition: Relation) -> bool:
    try:
        return Branch(cell.sign).meets(condition)
    except NoValue:
        return False
    except CannotTell:
        return True


def _outcome(cell: Cell, relation: Relation, is_whole: bool) -> Outcome:
    try:
        found = _order(cell, relation, is_whole)
    except NoValue:
        return Outcome.NO_VALUE
    except (OutOfReach, LimitError, InputError):
        return Outcome.OUT_OF_REACH
    except CannotTell:
        return Outcome.TOO_CLOSE
    if found in relation.allowed_signs:
        return Outcome.HOLDS
    return Outcome.FAILS if found else Outcome.EQUAL


def _order(cell: Cell, relation: Relation, is_whole: bool) -> int:
    """The sign of left - right: one that the relation allows only if all its signs on the cell are allowed."""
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


def zeros_of(formula: Expr, symbol: Expr) -> list[Expr]:
    """The points at which a formula in one symbol is zero, or changes its form, or ceases to have a value."""
    formula = substitute(formula, {symbol: X})
    waiting = [Cell(S.NegativeInfinity, S.Infinity)]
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
            pass
        except Split as split:
            waiting += reversed(split.cells)
    return zeros
