"""Teach SymPy's own `str`, `latex` and `evalf` about our nodes, for callers who hold a SymPy expression with one in it.

The methods are attached here, on import, because printing and rounding are themselves built on `Node`.

A *node* is an expression of one of our own classes, such as Φ(t), which SymPy does not know.
"""

from sympy import Expr, Float

from exactbayes.symbolic.nodes import Node
from exactbayes.symbolic.printing.forms import as_factor
from exactbayes.symbolic.rounding import to_mpf


def _text(node: Node, _printer: object) -> str:
    """The node as text that can stand in any product."""
    return as_factor(node)


def _latex(node: Node, _printer: object) -> str:
    """The node as LaTeX that can stand in any product."""
    return as_factor(node, latex=True)


def _nearest_float(node: Node, bits: int) -> Expr | None:
    """The node's value, correctly rounded to so many bits; None if it has symbols."""
    return None if node.free_symbols else Float(to_mpf(node, bits), precision=bits)


Node._sympystr = _text
Node._latex = _latex
Node._eval_evalf = _nearest_float
