"""A caller's own SymPy expression, rebuilt from the nodes that are safe to compute with."""

from itertools import chain

import sympy
from sympy import Basic, Expr, S

from exactbayes import limits
from exactbayes.errors import InputError, LimitError
from exactbayes.parsing.functions import FUNCTIONS, add, bind, cases, multiply
from exactbayes.parsing.meaning import to_expression
from exactbayes.parsing.reading import parse
from exactbayes.symbolic.conditions import Condition, Relation
from exactbayes.symbolic.nodes import Node
from exactbayes.symbolic.rationals import binary_text
from exactbayes.symbolic.sympy_conversion import from_sympy


def read_sympy(given: Basic, depth: int = 0) -> Expr:
    """Symbols and exactbayes's own nodes are kept as they are."""
    if isinstance(given, Node | sympy.Symbol):
        return given
    if isinstance(given, sympy.Float):
        return to_expression(parse(binary_text(given)))
    if depth > limits.NESTING:
        raise LimitError(f"the SymPy expression nests deeper than the limit of {limits.NESTING}")
    name, depth = type(given).__name__, depth + 1
    if isinstance(given, sympy.Piecewise):
        return cases([(read_sympy(row.expr, depth), way) for row in given.args for way in _conditions(row.cond, depth)])
    if isinstance(given, sympy.Sum | sympy.Integral) and all(len(span) == 3 for span in given.limits):
        body = read_sympy(given.function, depth)
        for span in given.limits:
            body = bind(name, body, *(read_sympy(part, depth) for part in span))
        return body
    if name in ("Add", "Mul"):
        return (add if given.is_Add else multiply)([read_sympy(part, depth) for part in given.args])
    return from_sympy(given, lambda part: read_sympy(part, depth), FUNCTIONS)


def _conditions(given: Basic, depth: int) -> list[Condition]:
    if isinstance(given, sympy.Or):
        return [way for part in given.args for way in _conditions(part, depth)]
    return [_relations(given, depth)]


def _relations(given: Basic, depth: int) -> Condition:
    if given is S.true:
        return ()
    if isinstance(given, sympy.And):
        return tuple(chain.from_iterable(_relations(part, depth) for part in given.args))
    if not given.is_Relational:
        raise InputError(f"SymPy's {type(given).__name__} cannot be used here; give comparisons joined by &")
    return (Relation(read_sympy(given.lhs, depth), given.rel_op.replace("==", "="), read_sympy(given.rhs, depth)),)
