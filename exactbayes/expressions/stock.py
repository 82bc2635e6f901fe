"""A caller's own SymPy expression, rebuilt from the nodes that are safe to compute with."""

from collections.abc import Callable

from sympy import Basic, Expr, S

from exactbayes.errors import InputError
from exactbayes.expressions.functions import FUNCTIONS, add, multiply
from exactbayes.values import build
from exactbayes.values.nodes import Node


def from_stock(given: Basic, convert: Callable[[Basic], Expr]) -> Expr:
    name = type(given).__name__
    if (
        isinstance(given, Node)
        or given.is_Symbol
        or getattr(given, "is_Rational", False)
        or given in (S.Pi, *build.INFINITIES)
    ):
        return given
    if given is S.Exp1:
        return build.exp(S.One)
    if given.is_Add or given.is_Mul:
        return (add if given.is_Add else multiply)([convert(part) for part in given.args])
    if name in FUNCTIONS:
        return FUNCTIONS[name](*map(convert, given.args))
    raise InputError(f"cannot use SymPy's {name} as a real number or formula")
