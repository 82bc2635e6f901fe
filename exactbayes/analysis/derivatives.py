"""Exact derivatives, for closed forms and for proofs that one is zero. Their balls come from power series."""

from collections.abc import Callable

from sympy import Add, Expr, Mul, S

from exactbayes.errors import CannotTell
from exactbayes.symbolic.build import digamma, exp, log, power, sqrt
from exactbayes.symbolic.functions import Atan, Erf, Erfc, Exp, Log, LogGamma, Phi, Power
from exactbayes.symbolic.printing.forms import quoted

_OUTER: dict[type, Callable[[Expr], Expr]] = {
    Exp: exp,
    Log: lambda inner: power(inner, -1),
    LogGamma: digamma,
    Atan: lambda inner: power(1 + power(inner, 2), -1),
    Erf: lambda inner: 2 * exp(-power(inner, 2)) / sqrt(S.Pi),
    Erfc: lambda inner: -2 * exp(-power(inner, 2)) / sqrt(S.Pi),
    Phi: lambda inner: exp(-power(inner, 2) / 2) / sqrt(2 * S.Pi),
}


def derivative(expression: Expr, variable: Expr) -> Expr:
    if variable not in expression.free_symbols:
        return S.Zero
    if expression == variable:
        return S.One
    parts = expression.args
    slopes = [derivative(part, variable) for part in parts]
    if expression.is_Add:
        return Add(*slopes)
    if expression.is_Mul:
        return Add(*(Mul(*parts[:index], slope, *parts[index + 1 :]) for index, slope in enumerate(slopes)))
    if expression.is_Pow or isinstance(expression, Power):
        base, exponent = parts
        through_base = exponent * power(base, exponent - 1) * slopes[0]
        return through_base if slopes[1] is S.Zero else through_base + expression * log(base) * slopes[1]
    if type(expression) not in _OUTER:
        raise CannotTell(f"cannot differentiate {quoted(expression)}")
    return _OUTER[type(expression)](parts[0]) * slopes[0]
