"""Power series of functions of X whose coefficients are balls, arranged so that wide balls stay useful."""

from flint import arb, arb_poly, arb_series, ctx
from sympy import Add, Expr, Mul

from exactbayes.analysis.polynomials import degree_bound
from exactbayes.analysis.terms import X
from exactbayes.symbolic.enclosure import enclose
from exactbayes.symbolic.functions import Exp, Log
from exactbayes.symbolic.precision import working_precision


def series_of(expression: Expr, x: arb_series) -> arb_series:
    """The power series of a function of X; nan where the balls of x do not show it to be analytic."""
    if expression == X:
        return x
    try:
        return _log_of_sum(expression.args[0], x) if isinstance(expression, Log) else enclose(expression, {X: x})
    except (ValueError, ZeroDivisionError):  # flint refuses to divide by a series that may start with zero
        return arb_series([arb.nan()] * x.prec, prec=x.prec)


def _log_of_sum(argument: Expr, x: arb_series) -> arb_series:
    """The largest exponential is taken out first, since the ball of a steep exponential holds zero."""
    if not argument.has(Exp):
        return _centred(argument, x).log()
    factors, exponents = [], []
    for part in Add.make_args(argument):
        factors.append([enclose(factor, {X: x}) for factor in Mul.make_args(part) if not isinstance(factor, Exp)])
        found = (enclose(factor.args[0], {X: x}) for factor in Mul.make_args(part) if isinstance(factor, Exp))
        exponents.append(sum(found, 0 * x))
    largest = max(exponents, key=lambda exponent: exponent[0].mid())
    total = 0 * x
    for others, exponent in zip(factors, exponents, strict=True):
        product = 1 if exponent is largest else (exponent - largest).exp()
        for other in others:
            product = product * other
        total += product
    return largest + total.log()


def _centred(expression: Expr, x: arb_series) -> arb_series:
    """A polynomial is first moved to the middle of the ball, so that its terms cancel there and not across it."""
    if x[0].is_exact() or (degree := degree_bound(expression)) is None or degree < 2:
        return enclose(expression, {X: x})
    with working_precision(ctx.prec, degree + 1):
        moved = arb_poly(enclose(expression, {X: arb_series([x[0].mid(), 1], prec=degree + 1)}).coeffs())
    return arb_series(moved(arb_poly([arb(0, x[0].rad()), x[1]])), prec=x.prec)
