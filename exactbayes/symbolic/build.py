"""The functions that build expressions (exp, log, power, ...), and the rebuilding of an expression through them.

These *constructors* simplify by proved signs only, and never start arithmetic too large to finish; SymPy's own keep
neither rule. A *node* is an expression of one of our own classes, such as `Exp` or `Power`.
"""

from collections.abc import Sequence

from sympy import Add, Expr, Mul, S

from exactbayes.symbolic.functions.base import Function
from exactbayes.symbolic.functions.exponential import Exp, Log, Power
from exactbayes.symbolic.functions.gamma import Choose, Digamma, Gamma, LogGamma
from exactbayes.symbolic.functions.normal import Erf, Erfc, Phi
from exactbayes.symbolic.functions.piecewise import Abs, Ceiling, Floor, Max, Min
from exactbayes.symbolic.functions.registry import LATEX_COMMANDS, typed_as
from exactbayes.symbolic.functions.trigonometric import Atan, Tan
from exactbayes.symbolic.nodes import Node, is_power

exp = Exp.of
log = Log.of
power = Power.of
absolute = Abs.of
minimum = Min.of
maximum = Max.of
floor = Floor.of
ceiling = Ceiling.of
phi = Phi.of
erf = Erf.of
erfc = Erfc.of
tan = Tan.of
atan = Atan.of
gamma = Gamma.of
log_gamma = LogGamma.of
digamma = Digamma.of
choose = Choose.of


@typed_as("sqrt", starts_new_factor=False)
def sqrt(argument: Expr) -> Expr:
    """√argument."""
    return power(argument, S.Half)


LATEX_COMMANDS["sqrt"] = "sqrt"


def divide(numerator: Expr, denominator: Expr) -> Expr:
    """numerator/denominator. Unlike `/`, it raises an error if the denominator is proved to be zero."""
    return numerator * power(denominator, S.NegativeOne)


def log_of_product(product: Expr) -> Expr:
    """ln(product), with the exponentials taken out: ln(q e^a) = a + ln q."""
    exponentials = [factor for factor in Mul.make_args(product) if isinstance(factor, Exp)]
    return Add(*(factor.argument for factor in exponentials), log(product / Mul(*exponentials)))


def as_function(expression: Expr) -> Function | None:
    """The outermost operation as a `Function`, which can be asked for its domain and other rules; None if it is none.

    SymPy's own `Pow` is given as our `Power`.
    """
    if expression.is_Pow:
        return Power(*expression.args)
    return expression if isinstance(expression, Function) else None


def with_arguments(expression: Expr, arguments: Sequence[Expr]) -> Expr:
    """The same operation on other arguments, through its constructor."""
    if all(new is old for new, old in zip(arguments, expression.args, strict=True)):
        return expression
    if isinstance(expression, Node):
        return expression.rebuilt(*arguments)
    return power(*arguments) if expression.is_Pow else expression.func(*arguments)


def rebuilt(expression: Expr) -> Expr:
    """The expression with its powers simplified by `power`, for those that the polynomial algebra left unsimplified."""
    if is_power(expression):
        return power(*map(rebuilt, expression.args))
    if expression.is_Add or expression.is_Mul or isinstance(expression, Exp | Log | Abs):
        return with_arguments(expression, [rebuilt(argument) for argument in expression.args])
    return expression
