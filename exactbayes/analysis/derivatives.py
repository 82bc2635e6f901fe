"""Symbolic derivatives, for closed forms and for proofs that a derivative is zero.

Numerical bounds on derivatives come from power series instead.
"""

from sympy import Add, Expr, Mul, S

from exactbayes.errors import CannotTell
from exactbayes.symbolic.build import as_function
from exactbayes.symbolic.printing.forms import quoted


def derivative(expression: Expr, variable: Expr) -> Expr:
    """d expression / d variable. It raises CannotTell for a function whose derivative is not known."""
    if variable not in expression.free_symbols:
        return S.Zero
    if expression == variable:
        return S.One
    parts = expression.args
    if expression.is_Add:
        return Add(*(derivative(term, variable) for term in parts))
    if expression.is_Mul:
        slopes = [derivative(factor, variable) for factor in parts]
        return Add(*(Mul(*parts[:index], slope, *parts[index + 1 :]) for index, slope in enumerate(slopes)))
    return _by_chain_rule(expression, variable)


def _by_chain_rule(expression: Expr, variable: Expr) -> Expr:
    """Σ ∂f/∂u du/d variable, over the arguments u of a function or a power f that hold the variable."""
    function = as_function(expression)
    terms = []
    for index, argument in enumerate(expression.args):
        if variable not in argument.free_symbols:
            continue
        partial = None if function is None else function.partial_derivative(index)
        if partial is None:
            raise CannotTell(f"cannot differentiate {quoted(expression)}")
        terms.append(partial * derivative(argument, variable))
    return Add(*terms)
