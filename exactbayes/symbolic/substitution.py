"""Giving symbols values, through the constructors that check sizes and signs."""

from collections.abc import Mapping
from contextlib import nullcontext

from sympy import Basic, Expr

from exactbayes.errors import InputError
from exactbayes.symbolic.build import with_arguments
from exactbayes.symbolic.conditions import Cases, Relation
from exactbayes.symbolic.nodes import Binder
from exactbayes.symbolic.printing.forms import conditions_text
from exactbayes.symbolic.signs.facts import Facts, Scope, current_scope, within
from exactbayes.symbolic.signs.proved import possible_signs


def substitute(expression: Basic, values: Mapping[Expr, Expr]) -> Expr:
    """The one safe replacement for SymPy's `subs`. All symbols are replaced at once."""
    if not expression.args:
        return values.get(expression, expression) if expression.is_Symbol else expression
    if isinstance(expression, Cases):
        return _choose_case(expression, values)
    if isinstance(expression, Binder):
        arguments = _substitute_around_variable(expression, values)
    else:
        arguments = [substitute(argument, values) for argument in expression.args]
    return with_arguments(expression, arguments)


def _substitute_around_variable(binder: Binder, values: Mapping[Expr, Expr]) -> list[Expr]:
    variable = binder.variable
    inner = {symbol: value for symbol, value in values.items() if symbol != variable and binder.body.has(symbol)}
    while any(variable in value.free_symbols for value in inner.values()):  # a value must not be captured
        variable = variable.func(f"{variable.name}_")
    if variable is not binder.variable:
        inner[binder.variable] = variable
    is_shadowed = any(formula.has(variable) for formula, _ in current_scope().knowledge.premises)
    with within(Scope(Facts())) if is_shadowed else nullcontext():  # what is assumed of a namesake does not hold
        body = substitute(binder.body, inner)
    return [body, variable, *(substitute(other, values) for other in binder.args[2:])]


def holds(relation: Relation) -> bool | None:
    """Whether the relation is true, if that can be proved."""
    found = possible_signs(relation.difference)
    return True if found <= relation.allowed_signs else None if found & relation.allowed_signs else False


def _choose_case(cases: Cases, values: Mapping[Expr, Expr]) -> Expr:
    rows = []
    for formula, condition in cases.rows:
        undecided = []
        for relation in condition:  # in order, since a relation may have a meaning only where the earlier ones hold
            relation = substitute(relation, values)
            verdict = holds(relation)
            if verdict is False:
                break
            if verdict is None:
                undecided.append(relation)
        else:
            rows.append((substitute(formula, values), tuple(undecided)))
            if not undecided:
                break
    if not rows and len(cases.rows) == 1:
        raise InputError(f"the formula has a value only where {conditions_text([cases.rows[0][1]])}")
    if not rows:
        raise InputError("the formula has no case for these values")
    return Cases.of(rows) if rows[0][1] else rows[0][0]
