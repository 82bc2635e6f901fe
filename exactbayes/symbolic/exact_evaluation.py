"""Writing an expression out in full: doing the big-number arithmetic that its nodes put off."""

from flint import fmpq, fmpz
from sympy import Basic, Expr

from exactbayes.symbolic.build import with_arguments
from exactbayes.symbolic.nodes import Binder, Node
from exactbayes.symbolic.rationals import bit_size, to_flint, to_rational


def exact_size_bits(expression: Basic) -> int:
    """An estimate of the bits in the longest number of `written_out(expression)`. It only guards the effort."""
    if getattr(expression, "is_Rational", False):
        return bit_size(expression)
    if isinstance(expression, Node) and (bits := expression.exact_size_bits()) is not None:
        return bits
    sizes = [exact_size_bits(argument) for argument in expression.args]
    if expression.is_Pow:
        return int(sizes[0] * abs(expression.exp.p))
    return sum(sizes) if expression.is_Mul else max(sizes, default=0)


def written_out(expression: Expr) -> Expr:
    """Check `exact_size_bits` first: flint aborts the interpreter on a number that does not fit in memory."""
    return _as_sympy(_write_out(expression))


def _as_sympy(written: fmpq | Expr) -> Expr:
    return to_rational(written) if isinstance(written, fmpq) else written


def _write_out(expression: Basic) -> fmpq | Expr:
    """Rationals stay in flint, whose arithmetic on a million digits is a hundred times faster than SymPy's."""
    if getattr(expression, "is_Rational", False):
        return to_flint(expression)
    if isinstance(expression, Node) and expression.exact_size_bits() is not None:
        return expression.evaluate_exactly()
    if not expression.args or isinstance(expression, Binder):
        return expression
    parts = _write_out_terms(expression.args) if expression.is_Add else list(map(_write_out, expression.args))
    if expression.is_Add or expression.is_Mul:
        rational = fmpq(0 if expression.is_Add else 1)
        for part in parts:
            if isinstance(part, fmpq):
                rational = rational + part if expression.is_Add else rational * part
        others = [part for part in parts if not isinstance(part, fmpq)]
        return expression.func(to_rational(rational), *others) if others else rational
    if expression.is_Pow and isinstance(parts[0], fmpq) and expression.exp.is_Integer:
        return parts[0] ** expression.exp.p
    arguments = tuple(map(_as_sympy, parts))
    return expression if arguments == expression.args else with_arguments(expression, arguments)


def _write_out_terms(terms: tuple[Expr, ...]) -> list[fmpq | Expr]:
    """Unreduced terms are added first, which takes one long gcd in place of two for each of them."""
    top, bottom, others = fmpz(0), fmpz(1), []
    for term in terms:
        multiple, factor = term.as_coeff_Mul()
        is_long = multiple.is_Rational and isinstance(factor, Node) and factor.exact_size_bits() is not None
        if is_long and (fraction := factor.unreduced()):
            numerator, denominator = fraction[0] * multiple.p, fraction[1] * multiple.q
            common = bottom.gcd(denominator)
            top, bottom = top * (denominator // common) + numerator * (bottom // common), bottom // common * denominator
        else:
            others.append(_write_out(term))
    return [fmpq(top, bottom), *others]
