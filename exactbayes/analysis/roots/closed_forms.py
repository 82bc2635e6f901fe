"""The closed form of the one root that an equation is known to have.

Since the root exists, a step need only follow from the equation. Its outer operations are undone one by one. What is
left is solved by the chart of its signs if an interval is given, and otherwise only if it is linear.

A *sign chart* lists the points at which a function changes sign, and its sign between them. To *open a case* is to
assume one sign for a formula in symbols whose sign is not known; the computation is run again for each other sign. A
*tidy* formula is a simplified one.
"""

from itertools import pairwise

from sympy import Dummy, Expr, S

from exactbayes.analysis.polynomials import NotPolynomial, expand_polynomial
from exactbayes.analysis.products import varies
from exactbayes.analysis.roots.formula_pieces import UnusableFormula, signed_pieces
from exactbayes.analysis.roots.inversion import undo_outer_operations
from exactbayes.analysis.terms import X
from exactbayes.errors import CannotTell, DomainError
from exactbayes.symbolic.build import divide, log
from exactbayes.symbolic.functions.exponential import Exp, Log, Power
from exactbayes.symbolic.nodes import Node, has_closed_form
from exactbayes.symbolic.signs.factoring import sign_factors
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.substitution import substitute


def closed_root(body: Expr, variable: Expr, between: tuple[Expr, Expr] | None = None) -> Expr | None:
    """A formula for the root of body = 0 in the variable, where the caller knows that the body passes through zero.

    None if no closed form is found, or if more than one point could be the root. `between` is an interval that holds
    the root. With it a sign chart of the body can be made, which costs more and may open cases.
    """
    try:
        # Simplifying is the costly step, and a linear equation needs none.
        root = _by_linear_equation(body, variable) if between is None else None
        if root is None:
            root = _by_rearranging(tidy(substitute(body, {variable: X})), between)
    except CannotTell:  # a sign that a step needs is not known
        return None
    except (DomainError, UnusableFormula):  # a step has no value, in a case that is empty but not proved so
        return None
    return root if root is not None and has_closed_form(root) else None


def _by_linear_equation(body: Expr, variable: Expr) -> Expr | None:
    """The root of body = 0, if that is linear in the variable, in e^A, or in e^A / e^B; otherwise None.

    Denominators are cleared first. The equation that is left for the exponent A or A - B must be linear too.
    """
    exponentials = sorted((node for node in body.atoms(Exp) if node.has(variable)), key=Expr.sort_key)
    if not exponentials:
        return _zero_of_numerator(body, variable)
    unknown, scale = Dummy(), Dummy()
    if len(exponentials) == 1:
        exponent = exponentials[0].args[0]
        equation = body.xreplace({exponentials[0]: unknown})
    elif len(exponentials) == 2:
        first, second = exponentials
        exponent = first.args[0] - second.args[0]
        numerator = body.xreplace({first: unknown * scale, second: scale}).as_numer_denom()[0]
        equation = tidy(numerator / scale)
    else:
        return None
    value = None if equation.has(variable, scale) else _zero_of_numerator(equation, unknown)
    return None if value is None else _zero_of_numerator(exponent - log(tidy(value)), variable)


def _zero_of_numerator(fraction: Expr, variable: Expr) -> Expr | None:
    """-b/a, if the numerator of the fraction is a * variable + b."""
    try:
        numerator = expand_polynomial(fraction.as_numer_denom()[0], variable)
    except NotPolynomial:
        return None
    line = numerator.tidied()
    return divide(tidy(-numerator[0]), line[1]) if line.degree == 1 else None


def _by_rearranging(body: Expr, between: tuple[Expr, Expr] | None) -> Expr | None:
    """The root of a tidy formula in X, by undoing its outer operations and then solving what is left."""
    left, right = undo_outer_operations(body, S.Zero)
    if left != X:  # Φ(a) - Φ(b) has the sign of a - b, for one
        factors = [factor for factor in sign_factors(left - right) if varies(factor) and not known_sign(factor)]
        if len(factors) == 1:
            left, right = undo_outer_operations(tidy(factors[0]), S.Zero)
    if left == X:
        return tidy(right)
    if between is None:
        return _by_linear_equation(left - right, X)
    return _by_sign_chart(left - right, *between)


def _by_sign_chart(body: Expr, low: Expr, high: Expr) -> Expr | None:
    """The point at which a formula in X changes sign, if it does so once. Only exp, log and powers have such charts."""
    if not all(isinstance(node, Exp | Log | Power) for node in body.atoms(Node) if varies(node)):
        return None
    pieces = signed_pieces(body, low, high)
    changes = [piece.low for (_, before), (piece, after) in pairwise(pieces) if before != after]
    return tidy(changes[0]) if len(changes) == 1 and has_closed_form(changes[0]) else None
