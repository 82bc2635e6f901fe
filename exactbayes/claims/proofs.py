"""Proofs that a relation holds on all of a range, or on a part of it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress

from sympy import Add, Basic, Expr, Mul, S

from exactbayes.analysis.integrals.definite import Integral
from exactbayes.analysis.sums.summation import Sum, index_for
from exactbayes.claims.domains import Branch, OutOfReach
from exactbayes.errors import CannotTell, InputError
from exactbayes.symbolic.build import INFINITIES, with_arguments
from exactbayes.symbolic.cases.assumptions import Assumptions, assuming, in_force
from exactbayes.symbolic.cases.splitting import Case, in_cases, merged
from exactbayes.symbolic.conditions import Cases, Condition, Relation
from exactbayes.symbolic.nodes import Binder, Node
from exactbayes.symbolic.signs.facts import Scope, current_scope, within
from exactbayes.symbolic.signs.formula_signs import solved
from exactbayes.symbolic.signs.identities import NoValue, has_value, is_zero, one_piece
from exactbayes.symbolic.signs.proved import compare, possible_signs, sign
from exactbayes.symbolic.substitution import substitute

_CASES = 40
_TERMS = 64  # of a sum that is written out


def is_proved(relation: Relation, assumptions: Assumptions) -> bool:
    """True only if it holds wherever both sides have values."""
    with suppress(CannotTell, InputError):
        with assuming(assumptions):
            relation = _sums_written_out(relation)
            if _holds(relation):
                return True
        return all(case.result is not False for case in cases_of(relation, assumptions))
    return False


def cases_of(relation: Relation, assumptions: Assumptions) -> list[Case[bool | None]]:
    """The cases in which each side is one formula, and whether it is proved there; None if a side has no value."""

    def compute() -> bool | None:
        try:
            return _holds(one_piece(relation))
        except (NoValue, InputError):
            return None

    return in_cases(compute, assumptions, _CASES)


def gaps_of(formulas: Sequence[Expr], existing: Collection[Basic], assumptions: Assumptions) -> list[Condition]:
    """The cases outside which all the formulas are proved to have values, given that those in `existing` have."""
    with assuming(assumptions):
        doubtful = [formula for formula in formulas if formula not in existing and not has_value(formula)]
    try:
        cases = in_cases(lambda: _have_values(doubtful, existing), assumptions, _CASES)
    except (CannotTell, InputError):
        return [()]
    return [case.condition for case in cases if not case.result]


def _have_values(formulas: Sequence[Expr], existing: Collection[Basic]) -> bool:
    """It opens cases."""
    try:
        for formula in formulas:
            Branch(sign, existing).resolved(formula)
    except (NoValue, OutOfReach):
        return False
    return True


def true_part(relation: Relation, existing: Collection[Basic], assumptions: Assumptions) -> tuple[Condition, ...]:
    """Conditions under each of which the relation is proved. Equalities are given only if there is nothing wider."""

    def compute() -> bool:
        if not _have_values((relation.left, relation.right), existing):
            return False
        with suppress(NoValue, InputError):
            piece = one_piece(relation)
            if _holds(piece):
                return True
            with suppress(CannotTell):
                return not _is_infinite(piece) and sign(piece.difference) in relation.allowed_signs
        return False

    with suppress(CannotTell, InputError):
        cases = in_cases(compute, assumptions, _CASES)
        plain = [case for case in cases if case.result and not any(part.has(Node) for part in case.condition)]
        wide = [case for case in plain if all(part.operator != "=" for part in case.condition)]
        rows = [(S.One if case in (wide or plain) else None, case.condition) for case in cases]
        return merged(rows, assumptions)[1]
    return ()


def _holds(relation: Relation) -> bool:
    """Without opening a case."""
    with within(Scope(current_scope().knowledge)):
        left, right = solved(relation.left), solved(relation.right)
        if relation.has(S.NaN, S.ComplexInfinity):
            return False
        if left == right:
            return 0 in relation.allowed_signs
        if _is_infinite(left) or _is_infinite(right):
            is_plain = all(side in INFINITIES or not _is_infinite(side) for side in (left, right))
            return is_plain and compare(left, right) in relation.allowed_signs
        if 0 in relation.allowed_signs and (is_zero(left - right) or _cancels_term_by_term(left - right)):
            return True
        return relation.operator != "=" and possible_signs(left - right) <= relation.allowed_signs


def _is_infinite(part: Basic) -> bool:
    """Whether it is so anywhere. The limits of a sum or an integral do not count."""
    return part in INFINITIES or any(map(_is_infinite, part.args[:1] if isinstance(part, Binder) else part.args))


def _sums_written_out(part: Basic) -> Basic:
    if isinstance(part, Sum) and part.low.is_Integer and part.high.is_Integer and part.high.p - part.low.p < _TERMS:
        return part.expanded()
    if isinstance(part, Binder | Cases) or not part.has(Sum):
        return part
    return with_arguments(part, [_sums_written_out(argument) for argument in part.args])


def _cancels_term_by_term(difference: Expr) -> bool:
    """Whether sums, or integrals, over one range add up to the sum of terms that are each zero."""
    if not difference.free_symbols or not difference.has(Binder):
        return False
    variable = index_for(difference, *(formula for formula, _ in current_scope().knowledge.premises))
    bodies: dict[tuple[type, Expr, Expr] | None, list[Expr]] = defaultdict(list)
    for term in Add.make_args(difference):
        factors = list(Mul.make_args(term))
        total = next((factor for factor in factors if isinstance(factor, Sum | Integral)), None)
        if total is None:
            bodies[None].append(term)
        else:
            factors[factors.index(total)] = substitute(total.body, {total.variable: variable})
            bodies[type(total), total.args[2], total.args[3]].append(Mul(*factors))
    if not any(bodies) or not is_zero(Add(*bodies.pop(None, []))):
        return False
    for kind, low, high in filter(None, bodies):
        with assuming(in_force().running(variable, low, high, is_whole=kind is Sum)):
            if not is_zero(Add(*bodies[kind, low, high])):
                return False
    return True
