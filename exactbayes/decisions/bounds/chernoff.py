"""Chernoff's best exponent: the s in [0, 1] at which ratio^s ρ(s) is least, where ρ(s) = ∫ f^s g^(1-s).

The logarithm, s * shift + ln ρ(s) with shift = ln ratio, is convex in s. So the sign of its slope tells on which side
of a point the least lies. Below, `slope` is a positive multiple of that slope, as a formula in EXPONENT.

f and g are the two likelihoods. `ratio` is π₁ / π₂ for Chernoff's bound, and 1 for the Chernoff information. EXPONENT
is the symbol for s, and an *end* is s = 0 or s = 1. A *ball* is a numerical interval that is proved to contain a value.
"""

from dataclasses import dataclass

from sympy import Expr, Rational, S

from exactbayes.analysis.roots.closed_forms import closed_root
from exactbayes.analysis.roots.isolated import Root, root_between
from exactbayes.analysis.roots.minima import CostlyRoot, Least
from exactbayes.decisions.bounds.coefficient import ChernoffCoefficient
from exactbayes.decisions.bounds.exchangeability import are_exchangeable
from exactbayes.decisions.bounds.feature_overlaps import EXPONENT
from exactbayes.errors import CannotTell, NoClosedForm
from exactbayes.symbolic.algebra.length import length
from exactbayes.symbolic.balls import strict_sign
from exactbayes.symbolic.build import exp, log, power
from exactbayes.symbolic.enclosure import enclose
from exactbayes.symbolic.functions.exponential import Exp
from exactbayes.symbolic.nodes import Binder
from exactbayes.symbolic.ordering import is_less
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.signs.proved import compare, known_sign, sign
from exactbayes.symbolic.substitution import substitute

_BITS = 64  # with which the sign of the slope is sought, at the least
_DEPTHS = (4, 8, 16, 32, 64, 128, 256)  # the exponent is sought as near to an end as 2^-depth
_DEPTH_OF_END_TEST = 8  # before going so near to an end, the end itself is tried
_LONGEST_SOLVED = 2000  # a longer slope is not searched for a closed form of its zero


@dataclass(frozen=True)
class Optimum:
    """The best exponent `s`, the `least` value of ratio^s ρ(s), and its logarithm."""

    s: Expr
    least: Expr
    log_least: Expr


def optimum(coefficient: ChernoffCoefficient, ratio: Expr, is_symbolic: bool) -> Optimum:
    """The least of ratio^s ρ(s) on [0, 1].

    Where every s gives the same, s is 1/2. At an end point the value is the limit from within.
    """
    shift = log(ratio)
    s = S.Half if coefficient.is_disjoint else _best_exponent(coefficient, shift, is_symbolic)
    if s.is_Rational:
        return Optimum(s, power(ratio, s) * coefficient.affinity(s), s * shift + coefficient.log_affinity(s))
    logarithm = EXPONENT * shift + coefficient.log_affinity(EXPONENT)
    if isinstance(s, Root):
        enclosed = Least(logarithm, EXPONENT, shift + coefficient.log_slope(EXPONENT), s)
        return Optimum(s, Exp(enclosed), enclosed)
    log_least = substitute(logarithm, {EXPONENT: s})
    return Optimum(s, exp(log_least), log_least)


def _best_exponent(coefficient: ChernoffCoefficient, shift: Expr, is_symbolic: bool) -> Expr:
    """The s in [0, 1] that minimises s * shift + ln ρ(s): 1/2 by symmetry, a closed form, or an isolated root."""
    slope = coefficient.scaled_slope(EXPONENT, shift)
    is_closed = not slope.has(Binder)
    sign_at_half = None if is_symbolic else _sign_at(slope, S.Half, _BITS)
    if sign_at_half is None:
        features = ((overlap.first, overlap.second, n) for overlap, n in coefficient.factors)
        if known_sign(shift) == 0 and are_exchangeable(features):
            return S.Half
        if is_closed and known_sign(coefficient.scaled_slope(S.Half, shift)) == 0:
            return S.Half
    if is_closed:
        s = _closed_exponent(coefficient, shift, slope)
        if s is not None:
            return s
    if is_symbolic:
        raise NoClosedForm("the best exponent has no closed form")
    return _searched_exponent(coefficient, shift, slope, sign_at_half)


def _closed_exponent(coefficient: ChernoffCoefficient, shift: Expr, slope: Expr) -> Expr | None:
    """The best exponent, for a slope without sums or integrals, if it is an end or has a closed form; else None."""
    is_linear = all(sign(gap) == 0 for overlap, _ in coefficient.factors for gap in overlap.differences())
    if is_linear:  # the least is at 0 if it rises, at 1 if it falls, and is taken at 1/2 if it is flat
        return Rational(1 - sign(coefficient.scaled_slope(S.Half, shift)), 2)
    for end in (0, 1):
        if _is_least_at(end, coefficient, shift):
            return S(end)
    if length(slope) > _LONGEST_SOLVED:
        return None
    return closed_root(slope, EXPONENT)


def _is_least_at(end: int, coefficient: ChernoffCoefficient, shift: Expr) -> bool:
    """Whether the minimum is at s = end: whether the logarithm does not fall as s moves from there into (0, 1).

    The logarithm must be strictly convex.
    """
    if shift is S.Zero and coefficient.is_one_at(end):
        return False  # ln ρ is at most 0, so its least is not at an end where it is 0
    slope = coefficient.scaled_slope(S(end), shift)
    inward = slope if end == 0 else -slope
    if inward.free_symbols:
        return not is_less(inward, S.Zero)
    return compare(inward, S.Zero) >= 0


def _is_proved_least_at(end: int, coefficient: ChernoffCoefficient, shift: Expr) -> bool:
    """`_is_least_at`, but False where that cannot be told, since a point near the end may still settle it."""
    try:
        return _is_least_at(end, coefficient, shift)
    except CannotTell:
        return False


def _sign_at(slope: Expr, s: Expr, bits: int) -> int | None:
    """The sign of the slope at s, from a ball computed with `bits` of precision; None if the ball contains zero."""
    with working_precision(bits):
        return strict_sign(enclose(slope, {EXPONENT: enclose(s)}))


def _searched_exponent(coefficient: ChernoffCoefficient, shift: Expr, slope: Expr, sign_at_half: int | None) -> Expr:
    """The best exponent, found numerically: an end, or the zero of the slope between points of opposite signs.

    Those points are sought ever nearer to 0 and to 1, but stay off the ends, where the slope may be infinite.
    `sign_at_half` is the sign of the slope at 1/2, if that is known.
    """
    with_sign: dict[int, Rational] = {sign_at_half: Rational(1, 2)} if sign_at_half else {}  # a point of each sign
    for end, wanted in ((0, -1), (1, 1)):
        if sign_at_half == wanted:
            continue
        for depth in _DEPTHS:
            if depth == _DEPTH_OF_END_TEST and _is_proved_least_at(end, coefficient, shift):
                return S(end)
            point = Rational(1, 2**depth) if end == 0 else Rational(2**depth - 1, 2**depth)
            sign_at_point = _sign_at(slope, point, _BITS + 2 * depth)
            if sign_at_point:
                with_sign[sign_at_point] = point
            if sign_at_point == wanted:
                break
        else:
            raise CannotTell("cannot tell whether the best exponent is an end point")
    isolate = CostlyRoot if slope.has(Binder) else root_between
    return isolate(slope, EXPONENT, with_sign[-1], with_sign[1])
