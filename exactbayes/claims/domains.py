"""Where a formula has a value, and which smooth formula it is there."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import reduce

from sympy import Basic, Expr, S

from exactbayes.analysis.products import is_power
from exactbayes.analysis.sums.summation import Sum
from exactbayes.errors import CannotTell, InputError
from exactbayes.symbolic import functions as nodes
from exactbayes.symbolic.build import INFINITIES, power, with_arguments
from exactbayes.symbolic.cases.assumptions import assuming, in_force
from exactbayes.symbolic.conditions import Cases, Relation
from exactbayes.symbolic.nodes import Binder
from exactbayes.symbolic.printing.forms import quoted
from exactbayes.symbolic.signs.facts import current_scope
from exactbayes.symbolic.signs.identities import DEFINED_EVERYWHERE, NoValue, has_value

_OF_POSITIVE_NUMBERS = (nodes.Gamma, nodes.LogGamma, nodes.Digamma)


class OutOfReach(CannotTell):
    """The formula holds a function whose domain or whose signs are not known."""

    def __init__(self, part: Basic) -> None:
        super().__init__(f"cannot tell how {quoted(part)} behaves")


@dataclass(frozen=True)
class Branch:
    """A part of the range on which each formula that `sign` is asked about has one sign.

    `existing` are formulas that are known to have a value there.
    """

    sign: Callable[[Expr], int]
    existing: Collection[Basic] = ()

    def resolved(self, part: Expr) -> Expr:
        """The same function without absolute values, extremes and cases. Raises NoValue where it has none."""
        if part.is_Symbol or not part.free_symbols or part in self.existing:
            return part
        if isinstance(part, Cases):
            for formula, condition in part.rows:
                if all(map(self.meets, condition)):
                    return self.resolved(formula)
            raise NoValue
        if isinstance(part, Sum) and _has_all_terms(part):
            return part
        if not (part.is_Add or part.is_Mul or part.is_Pow or isinstance(part, nodes.Function)):
            raise OutOfReach(part)
        arguments = [self.resolved(argument) for argument in part.args]
        if any(argument in INFINITIES for argument in arguments):
            raise OutOfReach(part)
        try:
            return self._applied(part, *arguments)
        except InputError:
            raise NoValue from None

    def meets(self, relation: Relation) -> bool:
        return self.sign(self.resolved(relation.difference)) in relation.allowed_signs

    def _applied(self, part: Expr, first: Expr, *others: Expr) -> Expr:
        if is_power(part):
            return self._power(first, others[0])
        match part:
            case nodes.Abs():
                return self.sign(first) * first
            case nodes.Min():
                return reduce(lambda a, b: a if self.sign(a - b) <= 0 else b, others, first)
            case nodes.Max():
                return reduce(lambda a, b: a if self.sign(a - b) >= 0 else b, others, first)
            case nodes.Log():
                side = self.sign(first)
                if side < 0:
                    raise NoValue
                return with_arguments(part, [first]) if side else S.NegativeInfinity
        if not (part.is_Add or part.is_Mul or self._is_in_domain(part, first)):
            raise OutOfReach(part)
        return with_arguments(part, [first, *others])

    def _is_in_domain(self, function: Expr, first: Expr) -> bool:
        if isinstance(function, _OF_POSITIVE_NUMBERS):
            return self.sign(first) > 0
        if isinstance(function, nodes.Choose):
            return self.sign(first + 1) > 0
        if isinstance(function, nodes.PhiInverse):
            return self.sign(first) > 0 and self.sign(1 - first) > 0
        return isinstance(function, DEFINED_EVERYWHERE)

    def _power(self, base: Expr, exponent: Expr) -> Expr:
        if exponent.is_Integer and exponent.p >= 0:
            return power(base, exponent)
        side = self.sign(base)
        if side == 0:
            return power(S.Zero, S(self.sign(exponent)))
        if side > 0 or is_whole(exponent):
            return power(base, exponent)
        if exponent.free_symbols:  # it has a value only where the exponent happens to be whole
            raise OutOfReach(nodes.Power(base, exponent))
        return power(S.NegativeOne, exponent) * power(-base, exponent)


def is_whole(formula: Expr) -> bool:
    """True only if it is an integer under the assumptions in force."""
    if formula.is_Add or formula.is_Mul or isinstance(formula, nodes.Min | nodes.Max | nodes.Abs):
        return all(map(is_whole, formula.args))
    return bool(formula.is_Integer or current_scope().knowledge.is_whole(formula))


def _has_all_terms(total: Sum) -> bool:
    if not all(is_whole(end) and has_value(end) for end in (total.low, total.high)):
        return False
    inside = in_force().running(total.variable, total.low, total.high, is_whole=True)
    if not inside.is_possible:
        return False
    with assuming(inside):
        return has_value(total.body)


def unconditional_parts(formula: Basic) -> Iterator[Basic]:
    """The parts that have a value wherever the formula has one."""
    yield formula
    if not isinstance(formula, Cases | Binder):
        for argument in formula.args:
            yield from unconditional_parts(argument)
