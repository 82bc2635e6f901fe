"""The logarithm of the total of a term, as a formula in its coefficients, for the shapes of the exponential families.

The caller knows that the total is finite, so no sign is asked for, and the coefficients may hold any symbol.
"""

from sympy import Expr, S

from exactbayes.analysis.products import is_power
from exactbayes.analysis.terms import Term, X
from exactbayes.symbolic.build import divide, exp, log, log_gamma
from exactbayes.symbolic.functions import Log, LogGamma
from exactbayes.symbolic.signs.proved import known_sign


def log_integral(term: Term, low: Expr, high: Expr) -> Expr | None:
    """For a term of weight 1."""
    log_x, statistics = Log(X), term.shape.keys()

    def of(statistic: Expr) -> Expr:
        return term.shape.get(statistic, S.Zero)

    rise = of(log_x) + 1
    if (low, high) == (S.NegativeInfinity, S.Infinity) and statistics <= {X, X**2}:
        return term.constant + _gaussian(of(X), -of(X**2))
    if (low, high) == (S.Zero, S.One) and statistics <= {log_x, Log(1 - X)}:
        fall = of(Log(1 - X)) + 1
        return term.constant + log_gamma(rise) + log_gamma(fall) - log_gamma(rise + fall)
    if (low, high) != (S.Zero, S.Infinity) or len(statistics - {log_x}) != 1:
        return None
    (other,) = statistics - {log_x}
    if other == log_x**2:
        return term.constant + _gaussian(rise, -of(other))
    degree = S.One if other == X else other.args[1] if is_power(other) and other.args[0] == X else None
    if degree is None or degree.has(X) or known_sign(degree) != 1:
        return None
    shape = divide(rise, degree)
    return term.constant + log_gamma(shape) - shape * log(-of(other)) - log(degree)


def _gaussian(slope: Expr, curvature: Expr) -> Expr:
    return divide(slope**2, 4 * curvature) + (log(2 * S.Pi) - log(2 * curvature)) / 2


def log_sum(term: Term, low: Expr, high: Expr) -> Expr | None:
    """For a term of weight 1: the geometric and the exponential series."""
    slope = term.shape.get(X, S.Zero)
    others = {statistic: factor for statistic, factor in term.shape.items() if statistic != X}
    if high is S.Infinity and not others:
        return term.constant + low * slope - log(1 - exp(slope))
    if (low, high) == (S.Zero, S.Infinity) and others == {LogGamma(X + 1): S.NegativeOne}:
        return term.constant + exp(slope)
    return None
