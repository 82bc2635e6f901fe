"""Between our nodes and stock SymPy. A node stays wherever SymPy would fail on it or misjudge a sign."""

from collections.abc import Callable, Mapping

import sympy
from flint import arb
from sympy import Basic, Expr, S
from sympy.core.function import AppliedUndef

from exactbayes.errors import ExactBayesError, InputError
from exactbayes.symbolic import functions as nodes
from exactbayes.symbolic.build import FUNCTIONS, INFINITIES
from exactbayes.symbolic.conditions import Cases, Relation
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.exact_evaluation import exact_size_bits
from exactbayes.symbolic.nodes import BallOf, Node
from exactbayes.symbolic.rationals import sympy_can_factor

_CHECK_BITS = 192
_LARGEST_EXPANDED = 1000  # SymPy works out factorials and powers of such arguments at once
_LARGEST_FACTORED_BITS = 256


class Whole(Node):
    """A sum that nearly cancels, closed so that SymPy asks us for its digits and does not add its terms in floats."""

    def enclose(self, ball_of: BallOf) -> arb:
        return ball_of(self.args[0])

    def formula(self) -> Expr:
        return self.args[0]

    def complement_form(self) -> Expr:
        return self.args[0].xreplace({node: node.complement_form() for node in self.args[0].atoms(Node)})


def to_sympy(expression: Expr) -> Expr:
    """The expression, which must be written out, in stock SymPy as far as that is safe."""
    stock = _converted(expression)
    return stock if stock is expression or expression.free_symbols or _agrees(stock, expression) else expression


def from_sympy(
    expression: Basic,
    convert_part: Callable[[Basic], Expr] | None = None,
    functions: Mapping[str, Callable[..., Expr]] = FUNCTIONS,
) -> Expr:
    """The same in our nodes. A caller that knows more functions gives them, and converts the arguments itself."""
    if isinstance(expression, Node) or expression.is_Rational or expression in (S.Pi, *INFINITIES):
        return expression
    if expression.is_Symbol:
        return sympy.Symbol(expression.name)
    if expression is S.Exp1:
        return nodes.Exp(S.One)
    is_arithmetic = expression.is_Add or expression.is_Mul
    constructor = expression.func if is_arithmetic else functions.get(type(expression).__name__)
    if constructor is None or isinstance(expression, AppliedUndef):
        raise InputError(f"SymPy's {type(expression).__name__} cannot be used; give a real number or a formula")
    return constructor(*map(convert_part or from_sympy, expression.args))


def _converted(expression: Basic) -> Basic:
    if not expression.args or _would_fail(expression):
        return expression
    if _is_delicate(expression):
        return Whole(expression) if expression.is_Add else expression
    if isinstance(expression, Cases):
        rows = [(_converted(formula), sympy.And(*map(_converted, condition))) for formula, condition in expression.rows]
        return sympy.Piecewise(*rows, evaluate=False)
    if isinstance(expression, Relation):
        operator = "==" if expression.operator == "=" else expression.operator
        return sympy.Rel(_converted(expression.left), _converted(expression.right), operator, evaluate=False)
    arguments = tuple(map(_converted, expression.args))
    if isinstance(expression, Node):
        return expression.to_sympy(*arguments)
    return expression if arguments == expression.args else expression.func(*arguments)


def _would_fail(expression: Basic) -> bool:
    if not isinstance(expression, nodes.Power | nodes.Gamma | nodes.LogGamma | nodes.Digamma | nodes.Choose):
        return False
    first, last = expression.args[0], expression.args[-1]
    if first.free_symbols or not last.is_Rational:
        return False
    if max(abs(last.p), last.q) > _LARGEST_EXPANDED or exact_size_bits(first) > _LARGEST_FACTORED_BITS:
        return True
    return isinstance(expression, nodes.Power) and first.is_Rational and not sympy_can_factor(first)


def _is_delicate(expression: Basic) -> bool:
    """SymPy's floating point takes a logarithm near 0 for 0, and gives up on a sum that nearly cancels."""
    if not (expression.is_Add or isinstance(expression, nodes.Log)) or expression.free_symbols:
        return False
    size = ball_at(expression, _CHECK_BITS).abs_lower()
    if not expression.is_Add:
        return not size > 2**-10
    return not all(size * 2**60 > ball_at(term, _CHECK_BITS).abs_lower() for term in expression.args)


def _agrees(stock: Expr, expression: Expr) -> bool:
    """False if SymPy's own simplification has shown itself to change the number."""
    if stock.has(S.ImaginaryUnit, S.NaN, S.ComplexInfinity):
        return False
    try:
        return bool(ball_at(from_sympy(stock), _CHECK_BITS).overlaps(ball_at(expression, _CHECK_BITS)))
    except ExactBayesError:  # it holds a sum or an integral, which SymPy leaves as it is
        return True
