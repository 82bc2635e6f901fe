"""Conversion between our *nodes*, the expression classes such as `Exp` and `Phi`, and SymPy's own functions.

A node stays unconverted wherever SymPy would fail on it or misjudge a sign. A *ball* is an interval that is proved to
hold a number.
"""

from collections.abc import Callable, Mapping

import sympy
from flint import arb
from sympy import Basic, Expr, S
from sympy.core.function import AppliedUndef

from exactbayes.errors import ExactBayesError, InputError
from exactbayes.symbolic.conditions import Cases, Relation
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.exact_evaluation import exact_size_bits
from exactbayes.symbolic.functions.base import Function
from exactbayes.symbolic.functions.exponential import Exp, Log
from exactbayes.symbolic.functions.registry import CONSTRUCTORS, Constructor
from exactbayes.symbolic.nodes import INFINITIES, BallOf, Node
from exactbayes.symbolic.rationals import sympy_can_factor

_CHECK_BITS = 192
_LARGEST_EXPANDED = 1000  # SymPy works out factorials and powers of such arguments at once
_LARGEST_FACTORED_BITS = 256
_LEAST_LOGARITHM = 2**-10
_MOST_CANCELLATION = 2**60  # the ratio of a term to its sum


class Whole(Node):
    """A wrapper that hides the terms of a sum that nearly cancels.

    SymPy then asks us for the digits of the sum, and does not add its terms in floating point.
    """

    def enclose(self, ball_of: BallOf) -> arb:
        """A ball that holds the value; `ball_of` encloses its parts."""
        ball: arb = ball_of(self.args[0])
        return ball

    def formula(self) -> Expr:
        """The expression that is printed in its place."""
        return self.args[0]

    def complement_form(self) -> Expr:
        """The sum with each Φ(t) near 1 as 1 - Φ(-t), and the like, so that rationals cancel in a difference."""
        return self.args[0].xreplace({node: node.complement_form() for node in self.args[0].atoms(Node)})


def to_sympy(expression: Expr) -> Expr:
    """The expression in SymPy's own functions, as far as that is safe.

    Arithmetic that was put off for its size, such as 1000!, must have been done already, by `written_out`.
    """
    converted = _converted(expression)
    if converted is expression or expression.free_symbols or _agrees(converted, expression):
        return converted
    return expression


def from_sympy(
    expression: Basic,
    convert_part: Callable[[Basic], Expr] | None = None,
    functions: Mapping[str, Constructor] = CONSTRUCTORS,
) -> Expr:
    """A SymPy expression in our nodes.

    `functions` gives our constructor for each SymPy function name. A caller that passes more of them also passes
    `convert_part`, which converts each argument in place of this function.
    """
    if isinstance(expression, Expr):
        if isinstance(expression, Node) or expression.is_Rational or expression is S.Pi or expression in INFINITIES:
            return expression
        if expression.is_Symbol:
            return sympy.Symbol(expression.name)
        if expression is S.Exp1:
            return Exp(S.One)
        is_arithmetic = expression.is_Add or expression.is_Mul
        constructor = expression.func if is_arithmetic else functions.get(type(expression).__name__)
        if constructor is not None and not isinstance(expression, AppliedUndef):
            return constructor(*map(convert_part or from_sympy, expression.args))
    raise InputError(f"SymPy's {type(expression).__name__} cannot be used; give a real number or a formula")


def _converted(expression: Expr) -> Expr:
    """The expression with each node replaced by the corresponding SymPy function, where SymPy can cope with that."""
    if not expression.args or _would_fail(expression):
        return expression
    if _is_delicate(expression):
        return Whole(expression) if expression.is_Add else expression
    if isinstance(expression, Cases):
        rows = [(_converted(formula), sympy.And(*map(_relation, condition))) for formula, condition in expression.rows]
        return sympy.Piecewise(*rows, evaluate=False)
    arguments = tuple(map(_converted, expression.args))
    if isinstance(expression, Node):
        return expression.to_sympy(*arguments)
    return expression if arguments == expression.args else expression.func(*arguments)


def _relation(relation: Relation) -> Basic:
    """The relation as SymPy's own, left undecided."""
    operator = "==" if relation.operator == "=" else relation.operator
    return sympy.Rel(_converted(relation.left), _converted(relation.right), operator, evaluate=False)


def _would_fail(expression: Expr) -> bool:
    """Whether SymPy's version of this function would start arithmetic too large to finish, or crash in factoring."""
    if not (isinstance(expression, Function) and expression.is_expanded_by_sympy):
        return False
    first, last = expression.args[0], expression.args[-1]
    if first.free_symbols or not last.is_Rational:
        return False
    if max(abs(last.p), last.q) > _LARGEST_EXPANDED or exact_size_bits(first) > _LARGEST_FACTORED_BITS:
        return True
    return expression.is_power and first.is_Rational and not sympy_can_factor(first)


def _is_delicate(expression: Expr) -> bool:
    """Whether it is a logarithm near 0, which SymPy's floating point takes for 0, or a sum that nearly cancels."""
    if not (expression.is_Add or isinstance(expression, Log)) or expression.free_symbols:
        return False
    size = ball_at(expression, _CHECK_BITS).abs_lower()
    if not expression.is_Add:
        return not size > _LEAST_LOGARITHM
    return not all(size * _MOST_CANCELLATION > ball_at(term, _CHECK_BITS).abs_lower() for term in expression.args)


def _agrees(converted: Expr, number: Expr) -> bool:
    """A check on the conversion: False if `converted` is not real, or provably differs from `number`."""
    if converted.has(S.ImaginaryUnit, S.NaN, S.ComplexInfinity):
        return False
    try:
        return ball_at(from_sympy(converted), _CHECK_BITS).overlaps(ball_at(number, _CHECK_BITS))
    except ExactBayesError:  # it holds a sum or an integral, which SymPy leaves as it is
        return True
