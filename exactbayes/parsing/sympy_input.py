"""A caller's own SymPy expression, rebuilt in the form that exactbayes computes with.

A `Node` is one of exactbayes's own expression classes, which stand in for SymPy's functions, sums and integrals. A
`Condition` is a tuple of relations that all hold. `depth` counts the levels of nesting, which are limited.
"""

from functools import partial
from itertools import chain

import sympy
from sympy import Basic, Expr, S
from sympy.core.relational import Relational

from exactbayes import limits
from exactbayes.errors import InputError, LimitError
from exactbayes.parsing.functions import FUNCTIONS, add, bind, cases, multiply
from exactbayes.symbolic.conditions import Condition, Relation
from exactbayes.symbolic.nodes import Node
from exactbayes.symbolic.python_numbers import exact_number
from exactbayes.symbolic.sympy_conversion import from_sympy


def read_sympy(given: Basic, depth: int = 0) -> Expr:
    """The same expression in exactbayes's own nodes. Symbols and such nodes are kept as they are."""
    if isinstance(given, Node | sympy.Symbol):
        return given
    if isinstance(given, sympy.Float) and (number := exact_number(given)) is not None:
        return number
    if depth > limits.NESTING:
        raise LimitError(f"the SymPy expression nests deeper than the limit of {limits.NESTING}")
    read_part = partial(read_sympy, depth=depth + 1)
    if isinstance(given, sympy.Piecewise):
        return _cases(given, depth + 1)
    if isinstance(given, sympy.Sum | sympy.Integral) and all(len(limit) == 3 for limit in given.limits):
        body = read_part(given.function)
        for variable_and_ends in given.limits:
            body = bind(type(given).__name__, body, *map(read_part, variable_and_ends))
        return body
    if type(given) is sympy.Add:
        return add(list(map(read_part, given.args)))
    if type(given) is sympy.Mul:
        return multiply(list(map(read_part, given.args)))
    return from_sympy(given, read_part, FUNCTIONS)


def _cases(given: Basic, depth: int) -> Expr:
    """A Piecewise, with one row for each alternative of each of its conditions."""
    rows = []
    for row in given.args:
        for condition in _alternatives(row.cond, depth):
            rows.append((read_sympy(row.expr, depth), condition))
    return cases(rows)


def _alternatives(given: Basic, depth: int) -> list[Condition]:
    """The alternatives of a SymPy condition that are joined by `|` (or), each as a `Condition`."""
    if isinstance(given, sympy.Or):
        return [condition for part in given.args for condition in _alternatives(part, depth)]
    return [_relations(given, depth)]


def _relations(given: Basic, depth: int) -> Condition:
    """The comparisons that are joined by `&`."""
    if given is S.true:
        return ()
    if isinstance(given, sympy.And):
        return tuple(chain.from_iterable(_relations(part, depth) for part in given.args))
    if not isinstance(given, Relational):
        raise InputError(f"SymPy's {type(given).__name__} cannot be used here; give comparisons joined by &")
    return (read_sympy_relation(given, depth),)


def read_sympy_relation(given: Relational, depth: int = 0) -> Relation:
    """A SymPy equation or inequality as a `Relation`."""
    return Relation(read_sympy(given.lhs, depth), given.rel_op.replace("==", "="), read_sympy(given.rhs, depth))
