"""The log-normalisers of exponential families: log ∫ exp(constant + Σ coefficient * statistic) dx, or log Σ for counts.

The integrand is a `Term` of weight 1, whose `shape` maps each statistic, a function of x, to its coefficient. The
caller knows that the integral or sum is finite, so the signs of the coefficients are not checked, and they may hold any
symbol.
"""

from sympy import Expr, S

from exactbayes.analysis.terms import Term, X
from exactbayes.symbolic.build import absolute, divide, exp, log, log_gamma
from exactbayes.symbolic.functions.exponential import Exp, Log
from exactbayes.symbolic.functions.gamma import LogGamma
from exactbayes.symbolic.nodes import is_power
from exactbayes.symbolic.signs.proved import known_sign

_LOG_X = Log(X)
_LOG_COMPLEMENT = Log(1 - X)


def log_integral(term: Term, low: Expr, high: Expr) -> Expr | None:
    """log ∫ term dx from low to high, for the kernel of a known density over its whole support; otherwise None.

    The known densities are the normal, Gumbel, beta, log-normal and generalised gamma.
    """
    statistics = term.shape.keys()

    def coefficient(statistic: Expr) -> Expr:
        return term.shape.get(statistic, S.Zero)

    if (low, high) == (S.NegativeInfinity, S.Infinity):
        if statistics <= {X, X**2}:
            return term.constant + _log_gaussian_integral(coefficient(X), -coefficient(X**2))
        return _log_gumbel_integral(term)
    a = coefficient(_LOG_X) + 1  # the term has the factor x^(a - 1)
    if (low, high) == (S.Zero, S.One) and statistics <= {_LOG_X, _LOG_COMPLEMENT}:
        b = coefficient(_LOG_COMPLEMENT) + 1
        return term.constant + log_gamma(a) + log_gamma(b) - log_gamma(a + b)
    if (low, high) != (S.Zero, S.Infinity) or len(statistics - {_LOG_X}) != 1:
        return None
    (other,) = statistics - {_LOG_X}
    if other == _LOG_X**2:
        return term.constant + _log_gaussian_integral(a, -coefficient(other))
    degree = _positive_degree(other)
    if degree is None:
        return None
    shape = divide(a, degree)
    return term.constant + log_gamma(shape) - shape * log(-coefficient(other)) - log(degree)


def _log_gaussian_integral(slope: Expr, curvature: Expr) -> Expr:
    """log ∫ exp(slope y - curvature y²) dy, over the whole line."""
    return divide(slope**2, 4 * curvature) + (log(2 * S.Pi) - log(2 * curvature)) / 2


def _log_gumbel_integral(term: Term) -> Expr | None:
    """log ∫ exp(c + b x - k exp(a x)) dx = c + log Γ(b/a) - (b/a) log k - log |a|; None for a term of another shape."""
    others = term.shape.keys() - {X}
    if len(others) != 1:
        return None
    (other,) = others
    if not isinstance(other, Exp):
        return None
    rate, variable = other.argument.as_independent(X, as_Add=False)
    if variable != X or known_sign(rate) not in (-1, 1):
        return None
    shape = divide(term.shape.get(X, S.Zero), rate)
    return term.constant + log_gamma(shape) - shape * log(-term.shape[other]) - log(absolute(rate))


def _positive_degree(statistic: Expr) -> Expr | None:
    """k, if the statistic is x^k for a constant k that is proved positive."""
    if statistic == X:
        return S.One
    if not is_power(statistic):
        return None
    base, degree = statistic.args
    return degree if base == X and not degree.has(X) and known_sign(degree) == 1 else None


def log_sum(term: Term, low: Expr, high: Expr) -> Expr | None:
    """log Σ term over low <= x < high, if that is a geometric series or the series of the exponential function."""
    slope = term.shape.get(X, S.Zero)
    others = {statistic: factor for statistic, factor in term.shape.items() if statistic != X}
    if high is S.Infinity and not others:
        return term.constant + low * slope - log(1 - exp(slope))
    if (low, high) == (S.Zero, S.Infinity) and others == {LogGamma(X + 1): S.NegativeOne}:
        return term.constant + exp(slope)
    return None
