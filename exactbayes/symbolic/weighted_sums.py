"""Weighted sums, built several times faster than by SymPy's general `Add` and `Mul`. A sweep makes one for each row."""

from collections.abc import Iterable
from functools import cmp_to_key, lru_cache

from sympy import Add, Basic, Expr, Mul, S

from exactbayes.symbolic.nodes import Node

_SYMPY_ORDER = cmp_to_key(Basic.compare)


@lru_cache(maxsize=256)
def _product(weight: Expr, multiple: Expr) -> Expr:
    return weight * multiple


def weighted_total(parts: Iterable[tuple[Expr, Expr]], *, in_order: bool = True) -> Expr:
    """Σ weight * part. It is the very expression that SymPy would make, if its terms are put `in_order`.

    The order matters only inside a node, where it lets equal nodes be seen to be equal.
    """
    parts = list(parts)
    constant = S.Zero
    multiples: dict[Expr, Expr] = {}
    for weight, part in parts:
        for term in part.args if part.is_Add else (part,):
            multiple, node = term.args if term.is_Mul and len(term.args) == 2 else (S.One, term)
            if not (weight.is_Rational and multiple.is_Rational and (node.is_Rational or isinstance(node, Node))):
                return Add(*(weight * part for weight, part in parts))
            multiple = weight if multiple is S.One else _product(weight, multiple)
            if node.is_Rational:
                constant += multiple if node is S.One else multiple * node
            else:
                multiples[node] = multiples[node] + multiple if node in multiples else multiple
    terms = [
        node if multiple is S.One else Mul._from_args((multiple, node), True)
        for node, multiple in multiples.items()
        if multiple is not S.Zero
    ]
    if in_order:
        terms.sort(key=_SYMPY_ORDER)
    return Add._from_args(terms if constant is S.Zero else [constant, *terms], True)
