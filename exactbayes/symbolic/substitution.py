"""Giving symbols values. Each operation is rebuilt by our own constructors, which check sizes and signs.

A *relation* is one inequality or equation, and a *condition* is a tuple of relations that all hold. A formula by cases
(`Cases`) has *rows*, each a formula with its condition.
"""

from collections.abc import Mapping
from contextlib import nullcontext
from typing import overload

from sympy import Expr

from exactbayes.errors import DomainError
from exactbayes.symbolic.build import with_arguments
from exactbayes.symbolic.conditions import Cases, Condition, Relation
from exactbayes.symbolic.nodes import Binder
from exactbayes.symbolic.printing.forms import conditions_text
from exactbayes.symbolic.signs import proved
from exactbayes.symbolic.signs.facts import assuming_nothing, current_facts


@overload
def substitute(expression: Expr, values: Mapping[Expr, Expr]) -> Expr: ...
@overload
def substitute(expression: Relation, values: Mapping[Expr, Expr]) -> Relation: ...
def substitute(expression: Expr | Relation, values: Mapping[Expr, Expr]) -> Expr | Relation:
    """The expression with all the symbols replaced by their values at once. It is the safe form of SymPy's `subs`."""
    if isinstance(expression, Relation):
        left, right = substitute(expression.left, values), substitute(expression.right, values)
        is_unchanged = left is expression.left and right is expression.right
        return expression if is_unchanged else Relation(left, expression.operator, right)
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
    """The arguments of a sum, an integral or the like, with the values put in.

    The bound variable takes no value. It is renamed if a value that goes into the body has a symbol of the same name.
    """
    variable = binder.variable
    in_body = {symbol: value for symbol, value in values.items() if symbol != variable and binder.body.has(symbol)}
    while any(variable in value.free_symbols for value in in_body.values()):
        variable = variable.func(f"{variable.name}_")
    if variable is not binder.variable:
        in_body[binder.variable] = variable
    is_shadowed = any(formula.has(variable) for formula, _ in current_facts().premises)
    with assuming_nothing() if is_shadowed else nullcontext():  # facts on a free symbol of that name do not apply
        body = substitute(binder.body, in_body)
    return [body, variable, *(substitute(other, values) for other in binder.args[2:])]


def holds(relation: Relation) -> bool | None:
    """Whether the relation is true; None if neither that nor the opposite can be proved."""
    signs = proved.possible_signs(relation.difference)
    if signs <= relation.allowed_signs:
        return True
    return None if signs & relation.allowed_signs else False


def _choose_case(cases: Cases, values: Mapping[Expr, Expr]) -> Expr:
    """A formula by cases with the values put in. Rows proved not to apply, and relations proved true, are dropped.

    If the first row left is proved to apply, the result is its formula. Raises DomainError if no row is left.
    """
    rows = []
    for formula, condition in cases.rows:
        undecided = _undecided(condition, values)
        if undecided is None:
            continue
        rows.append((substitute(formula, values), undecided))
        if not undecided:
            break
    if not rows and len(cases.rows) == 1:
        raise DomainError(f"the formula has a value only where {conditions_text([cases.rows[0][1]])}")
    if not rows:
        raise DomainError("the formula has no case for these values")
    first_formula, first_condition = rows[0]
    return Cases.of(rows) if first_condition else first_formula


def _undecided(condition: Condition, values: Mapping[Expr, Expr]) -> Condition | None:
    """The condition's relations that are neither proved nor refuted at the values; None if one is false."""
    undecided = []
    for relation in condition:  # in order, since a relation may have a meaning only where the earlier ones hold
        at_values = substitute(relation, values)
        verdict = holds(at_values)
        if verdict is False:
            return None
        if verdict is None:
            undecided.append(at_values)
    return tuple(undecided)
