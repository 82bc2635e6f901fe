"""Writing an expression out in full: doing the big-number arithmetic that it has put off, such as 1000!/3^5000.

A *node* is an expression of one of our own classes; it can stand for a number such as 1000! without computing it.
Rationals stay in flint meanwhile, whose arithmetic on a million digits is a hundred times faster than SymPy's.
"""

from collections.abc import Sequence

from flint import fmpq, fmpz
from sympy import Add, Expr, Mul

from exactbayes.symbolic.build import with_arguments
from exactbayes.symbolic.nodes import Binder, Node
from exactbayes.symbolic.rationals import bit_size, to_flint, to_rational


def exact_size_bits(expression: Expr) -> int:
    """An estimate of the bits in the longest number of `written_out(expression)`, to judge if that is affordable."""
    if expression.is_Rational:
        return bit_size(expression)
    if isinstance(expression, Node):
        bits = expression.exact_size_bits()
        if bits is not None:
            return bits
    sizes = [exact_size_bits(argument) for argument in expression.args]
    if expression.is_Pow:
        return sizes[0] * abs(expression.exp.p)
    return sum(sizes) if expression.is_Mul else max(sizes, default=0)


def written_out(expression: Expr) -> Expr:
    """The expression with all its exact arithmetic done.

    Check `exact_size_bits` first: flint aborts the interpreter on a number that does not fit in memory.
    """
    return _as_sympy(_evaluated(expression))


def _as_sympy(value: fmpq | Expr) -> Expr:
    """The value as an expression."""
    return to_rational(value) if isinstance(value, fmpq) else value


def _evaluated(expression: Expr) -> fmpq | Expr:
    """`written_out`, with a rational result left in flint."""
    if expression.is_Rational:
        return to_flint(expression)
    if isinstance(expression, Node) and expression.exact_size_bits() is not None:
        return expression.evaluate_exactly()
    if not expression.args or isinstance(expression, Binder):
        return expression
    if expression.is_Add:
        return _sum(expression.args)
    parts = [_evaluated(argument) for argument in expression.args]
    if expression.is_Mul:
        return _product(parts)
    if expression.is_Pow and isinstance(parts[0], fmpq) and expression.exp.is_Integer:
        return parts[0] ** expression.exp.p
    arguments = tuple(map(_as_sympy, parts))
    return expression if arguments == expression.args else with_arguments(expression, arguments)


def _product(factors: Sequence[fmpq | Expr]) -> fmpq | Expr:
    """The product of factors that are evaluated already."""
    rational, others = fmpq(1), []
    for factor in factors:
        if isinstance(factor, fmpq):
            rational *= factor
        else:
            others.append(factor)
    return Mul(to_rational(rational), *others) if others else rational


def _sum(terms: Sequence[Expr]) -> fmpq | Expr:
    """The sum of the terms, with their exact arithmetic done.

    Terms that are cheaper to get as unreduced fractions are added in that form, and reduced once at the end. That takes
    one long gcd in place of two for each of them.
    """
    top, bottom = fmpz(0), fmpz(1)
    rational, others = fmpq(0), []
    for term in terms:
        fraction = _unreduced(term)
        if fraction is not None:
            numerator, denominator = fraction
            common = bottom.gcd(denominator)
            top = top * (denominator // common) + numerator * (bottom // common)
            bottom = bottom // common * denominator
            continue
        value = _evaluated(term)
        if isinstance(value, fmpq):
            rational += value
        else:
            others.append(value)
    rational += fmpq(top, bottom)
    return Add(to_rational(rational), *others) if others else rational


def _unreduced(term: Expr) -> tuple[fmpz, fmpz] | None:
    """The term as a numerator and a denominator that may have common factors, which saves a long gcd.

    None unless the term is a rational times a node that offers such a fraction.
    """
    multiple, factor = term.as_coeff_Mul()
    if not (multiple.is_Rational and isinstance(factor, Node) and factor.exact_size_bits() is not None):
        return None
    fraction = factor.unreduced()
    return None if fraction is None else (fraction[0] * multiple.p, fraction[1] * multiple.q)
