"""Power series of functions of X whose coefficients are balls, arranged so that wide balls stay useful.

A ball is an interval that is proved to hold a number. If the series x starts with a wide ball, the series of f(x)
holds the Taylor coefficients of f at every point of that ball.
"""

from flint import arb, arb_poly, arb_series, ctx
from sympy import Add, Expr, Mul

from exactbayes.analysis.polynomials import degree_bound
from exactbayes.analysis.terms import X
from exactbayes.symbolic.enclosure import enclose
from exactbayes.symbolic.functions.exponential import Exp, Log
from exactbayes.symbolic.precision import working_precision


def series_of(expression: Expr, x: arb_series) -> arb_series:
    """The power series of a function of X at X = x. It is nan where the balls of x do not show it to be analytic."""
    if expression == X:
        return x
    try:
        return _logarithm(expression.args[0], x) if isinstance(expression, Log) else _evaluated(expression, x)
    except (ValueError, ZeroDivisionError):  # flint refuses to divide by a series that may start with zero
        return arb_series([arb.nan()] * x.prec, prec=x.prec)


def _evaluated(expression: Expr, x: arb_series) -> arb_series:
    """The series of the expression, just as it is written."""
    series: arb_series = enclose(expression, {X: x})
    return series


def _logarithm(argument: Expr, x: arb_series) -> arb_series:
    """The series of log(argument). For a sum of exponentials it is E + log Σ c_i exp(E_i - E), with E the largest E_i.

    The largest is taken out first, since the ball of a steep exponential holds zero.
    """
    if not argument.has(Exp):
        return _centred(argument, x).log()
    parts = [_factors_and_exponent(part, x) for part in Add.make_args(argument)]
    largest = max((exponent for _, exponent in parts), key=lambda exponent: exponent[0].mid())
    total = 0 * x
    for factors, exponent in parts:
        product: arb_series | int = 1 if exponent is largest else (exponent - largest).exp()
        for factor in factors:
            product = product * factor
        total += product
    return largest + total.log()


def _factors_and_exponent(product: Expr, x: arb_series) -> tuple[list[arb_series], arb_series]:
    """The series of c_1, c_2, ... and of E, where the product is c_1 c_2 ... exp(E)."""
    factors, exponent = [], 0 * x
    for factor in Mul.make_args(product):
        if isinstance(factor, Exp):
            exponent += _evaluated(factor.args[0], x)
        else:
            factors.append(_evaluated(factor, x))
    return factors, exponent


def _centred(expression: Expr, x: arb_series) -> arb_series:
    """The series of the expression at the linear series x, with narrower balls if the expression is a polynomial.

    A polynomial is first rewritten in powers of the distance from the middle of the ball x[0]. Its large terms then
    cancel at that one point, which they would not do if each were bounded over the whole ball.
    """
    degree = None if x[0].is_exact() else degree_bound(expression)
    if degree is None or degree < 2:
        return _evaluated(expression, x)
    with working_precision(ctx.prec, degree + 1):
        moved = arb_poly(_evaluated(expression, arb_series([x[0].mid(), 1], prec=degree + 1)).coeffs())
    return arb_series(moved(arb_poly([arb(0, x[0].rad()), x[1]])), prec=x.prec)
