"""Weighted sums, built several times faster than by SymPy's general `Add` and `Mul`.

Speed matters in a *sweep*, a table of answers over the values of a parameter, which makes such a sum for each row. A
*node* is a function's value that SymPy treats as opaque, such as Φ(t) or a binomial tail.
"""

from collections.abc import Iterable
from functools import cmp_to_key, lru_cache

from sympy import Add, Basic, Expr, S

from exactbayes.symbolic.nodes import Node
from exactbayes.symbolic.sympy_internals import raw_product, raw_sum

_SYMPY_ORDER = cmp_to_key(Basic.compare)


@lru_cache(maxsize=256)
def _product(weight: Expr, coefficient: Expr) -> Expr:
    """weight * coefficient. The rows of a sweep repeat the same few."""
    return weight * coefficient


def weighted_total(parts: Iterable[tuple[Expr, Expr]], *, in_order: bool = True) -> Expr:
    """Σ weight * part. It is the very expression that SymPy would make, if its terms are put `in_order`.

    The order matters only inside a function's argument, where it lets equal expressions be seen to be equal.
    """
    parts = list(parts)
    collected = _collected(parts)
    if collected is None:
        return Add(*(weight * part for weight, part in parts))
    constant, coefficients = collected
    terms = []
    for node, coefficient in coefficients.items():
        if coefficient is S.One:
            terms.append(node)
        elif coefficient is not S.Zero:
            terms.append(raw_product((coefficient, node)))
    if in_order:
        terms.sort(key=_SYMPY_ORDER)
    if constant is not S.Zero:
        terms.insert(0, constant)
    return raw_sum(terms)


def _collected(parts: list[tuple[Expr, Expr]]) -> tuple[Expr, dict[Expr, Expr]] | None:
    """Σ weight * part as a rational constant and a rational coefficient for each node; None if it is not so simple."""
    constant = S.Zero
    coefficients: dict[Expr, Expr] = {}
    node: Expr
    for weight, part in parts:
        if not weight.is_Rational:
            return None
        terms = part.args if part.is_Add else (part,)
        for term in terms:
            if term.is_Rational:
                constant += weight if term is S.One else weight * term
                continue
            if isinstance(term, Node):
                coefficient, node = weight, term
            elif _is_multiple_of_node(term):
                coefficient, node = _product(weight, term.args[0]), term.args[1]
            else:
                return None
            if node in coefficients:
                coefficient += coefficients[node]
            coefficients[node] = coefficient
    return constant, coefficients


def _is_multiple_of_node(term: Expr) -> bool:
    """Whether the term is rational * node."""
    factors = term.args
    return term.is_Mul and len(factors) == 2 and factors[0].is_Rational and isinstance(factors[1], Node)
