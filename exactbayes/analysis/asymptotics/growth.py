"""What the leading term of a function on the half-line t >= start shows: its tail integral, divergence and limit.

The function is an `Expansion` in y = e^t, of length 0. It comes from running a `Program` on `exponential_variable`.

Such an expansion is a bound by one term, ball * monomial, that holds for all t >= start. A ball is an interval that is
proved to hold a number. A monomial is an order of growth, such as y² exp(-y).
"""

from flint import arb
from sympy import Expr, S

from exactbayes.analysis.asymptotics.expansions import Expansion
from exactbayes.analysis.asymptotics.ranges import FarRange
from exactbayes.analysis.asymptotics.scales import LOG, Monomial
from exactbayes.analysis.programs import NoBound
from exactbayes.symbolic.balls import strict_sign

_T = LOG  # t = log y
_ROOT_OF_T = _T**S.Half


def exponential_variable(start: int, scale: arb, rate: Expr) -> Expansion:
    """The function scale * e^(rate t), for t >= start >= 1, as an `Expansion`.

    A compiled formula (`Program`) for f that is run on it gives the leading term of f(scale * e^(rate t)).
    """
    return Expansion(FarRange(arb(start), None), 0, {}, {Monomial(rate): scale})


def tail_integral(function: Expansion) -> arb:
    """A ball that holds ∫ f(t) dt from `start` to infinity. Raises NoBound unless f is proved to fall exponentially.

    A monomial that is at most e^(-kt) has an integral of at most e^(-k start) / k.
    """
    lead, factor = function.as_one_term()
    if factor.is_zero():
        return factor
    slope = {monomial / _T: ball for monomial, ball in function.range.logarithm(lead).items()}
    decay = -function.range.upper(slope)
    if not decay > 0:
        raise NoBound
    return factor * ((-decay * function.range.near).exp() / decay).union(0)


def divergence_sign(function: Expansion) -> int:
    """The sign of ∫ f(t) dt from `start` to infinity, if |f| >= c/t proves it infinite. Otherwise 0."""
    return _sign_if_at_least(function, _T.inverse)


def limit_at_infinity(function: Expansion) -> Expr | None:
    """The limit of f as t grows: 0 if |f| <= c/√t is proved, ±∞ if |f| >= c√t is, and otherwise None."""
    lead, factor = function.as_one_term()
    if factor.is_zero() or function.range.values({lead * _ROOT_OF_T: factor}).is_finite():
        return S.Zero
    side = _sign_if_at_least(function, _ROOT_OF_T)
    return side * S.Infinity if side else None


def _sign_if_at_least(function: Expansion, floor: Monomial) -> int:
    """The sign of f, if |f| >= c * floor is proved for some c > 0. Otherwise 0."""
    lead, factor = function.as_one_term()
    is_above_floor = function.range.upper({floor / lead: arb(1)}).is_finite()
    return (strict_sign(factor) or 0) if is_above_floor else 0
