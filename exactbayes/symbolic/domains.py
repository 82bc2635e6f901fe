"""Where a formula has a real value, and how to keep that when a part of it cancels, as in exp(ln d)."""

from collections.abc import Iterable, Iterator

from sympy import Basic, Expr, Mul, Rational, S

from exactbayes.errors import CannotTell
from exactbayes.symbolic.algebra.rational_functions import as_power
from exactbayes.symbolic.build import absolute, divide, floor, maximum, power, with_arguments
from exactbayes.symbolic.conditions import Cases, Condition, Relation
from exactbayes.symbolic.functions import Digamma, Gamma, Log, LogGamma, PhiInverse, Power, Tan
from exactbayes.symbolic.nodes import Binder, has_symbols, nodes_in
from exactbayes.symbolic.printing.forms import quoted
from exactbayes.symbolic.signs.identities import has_value
from exactbayes.symbolic.signs.proved import possible_signs


def own_domain(part: Basic) -> Iterator[Relation]:
    """What the outermost operation needs of its argument."""
    if not part.args or not has_symbols(argument := part.args[0]):
        return
    if isinstance(part, Log | PhiInverse):
        yield Relation(0, "<", argument)
        if isinstance(part, PhiInverse):
            yield Relation(argument, "<", 1)
    elif (part.is_Pow or isinstance(part, Power)) and not has_symbols(exponent := part.args[1]):
        divides = -1 in possible_signs(exponent)
        if not exponent.is_Integer:
            yield Relation(0, "<" if divides else "<=", argument)
        elif divides:
            yield Relation(argument, "!=", 0)


def domain_of(expression: Basic) -> Condition:
    """Relations that hold wherever the expression has a value, inner ones first.

    What is needed only in some cases of a formula, or inside a sum or an integral, is not among them.
    """
    if isinstance(expression, Binder) or not expression.args or not has_symbols(expression):
        return ()
    if isinstance(expression, Cases):
        (formula, condition), *others = expression.rows
        return () if others else (*condition, *domain_of(formula))
    inner = (relation for argument in expression.args for relation in domain_of(argument))
    return tuple(dict.fromkeys((*inner, *own_domain(expression))))


def has_scattered_gaps(part: Basic) -> bool:
    """Whether it may lack a value at poles, or at all but the whole exponents of a negative base."""
    if isinstance(part, Power):
        return has_symbols(part.args[1])
    return isinstance(part, Gamma | LogGamma | Digamma | Tan) and has_symbols(part)


def check_not_lost(steps: Iterable[Expr], formula: Expr) -> None:
    """Raise CannotTell if a step with scattered gaps has cancelled from the formula, and may have had no value."""
    left = nodes_in(formula)
    bases = {node.args[0] for node in left if isinstance(node, Power) and has_scattered_gaps(node)}
    for step in steps:
        is_kept = step in left or (isinstance(step, Power) and step.args[0] in bases)
        if not (is_kept or has_value(step)):
            raise CannotTell(f"{quoted(step)} cancels, and may have no value at some points")


def wholeness(count: Expr) -> Relation:
    return Relation(floor(count), "=", count)


def restricted(formula: Expr, relations: Iterable[Relation]) -> Expr:
    """The formula, which has no value unless all the relations hold."""
    condition = tuple(dict.fromkeys(relations))
    return Cases.of([(formula, condition)]) if condition else formula


def unrestricted(expression: Basic, kept: Expr | None = None) -> Expr:
    """Without the restrictions that are in its `domain_of`, but for those on the symbol `kept`."""
    if isinstance(expression, Binder) or not expression.has(Cases):
        return expression
    if isinstance(expression, Cases):
        (formula, condition), *others = expression.rows
        if others:
            return expression
        staying = [relation for relation in condition if kept in relation.free_symbols]
        return restricted(unrestricted(formula, kept), staying)
    return with_arguments(expression, [unrestricted(argument, kept) for argument in expression.args])


def odd_root_power(base: Expr, exponent: Rational, *, two_sided: bool) -> Expr:
    """base^(p/q) for an odd q, by the real root, so that the cube root of -8 is -2.

    Where the sign of the base stays open, the result is for a base that is not negative, unless `two_sided`.
    """
    whole, rest = S.One, S.One
    for factor in Mul.make_args(base):
        inner, order = as_power(factor)
        if order.is_Integer and (order * exponent).is_Integer:
            whole *= power(inner, order * exponent)
        else:
            rest *= factor
    signs = possible_signs(rest)
    if 1 not in signs:
        return whole * power(S.NegativeOne, exponent.p) * power(-rest, exponent)
    if -1 not in signs or not two_sided:
        return whole * power(rest, exponent)
    if exponent.p % 2 == 0:
        return whole * power(absolute(rest), exponent)
    size = abs(exponent)
    root = power(maximum(rest, S.Zero), size) - power(maximum(-rest, S.Zero), size)
    return whole * root if exponent.p > 0 else divide(whole, root)
