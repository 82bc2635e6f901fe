"""The least of ∫ (ratio f)^s g^(1-s) over s from 0 to 1. Its logarithm is convex in s, so the slope's sign decides."""

from contextlib import suppress
from dataclasses import dataclass

from sympy import Expr, Rational, S

from exactbayes.analysis.roots.isolated import Root, root_between
from exactbayes.analysis.roots.minima import CostlyRoot, Least, closed_zero
from exactbayes.decisions.bounds.overlaps import EXPONENT, Factors
from exactbayes.decisions.bounds.symmetry import are_exchangeable
from exactbayes.errors import CannotTell, NoClosedForm
from exactbayes.symbolic.algebra.grouping import length
from exactbayes.symbolic.balls import strict_sign
from exactbayes.symbolic.build import exp, log, power
from exactbayes.symbolic.enclosure import enclose
from exactbayes.symbolic.functions import Exp
from exactbayes.symbolic.nodes import Binder
from exactbayes.symbolic.ordering import is_less
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.signs.proved import compare, known_sign, sign
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.substitution import substitute

_DEPTHS = (4, 8, 16, 32, 64, 128, 256)  # the exponent is sought as near to an end as 2^-depth
_SHORT = 2000  # a longer equation is not searched for a closed form of the exponent


@dataclass(frozen=True)
class Optimum:
    s: Expr
    least: Expr
    log_least: Expr


def optimum(factors: Factors, ratio: Expr, is_symbolic: bool) -> Optimum:
    """Where every s gives the same, it is 1/2. At an end point the value is the limit from within."""
    shift = log(ratio)
    s = S.Half if factors.is_disjoint else _best_exponent(factors, shift, is_symbolic)
    if s.is_Rational:
        return Optimum(s, power(ratio, s) * factors.affinity(s), s * shift + factors.log_affinity(s))
    logarithm = EXPONENT * shift + factors.log_affinity(EXPONENT)
    if isinstance(s, Root):
        least = Least(logarithm, EXPONENT, shift + factors.log_slope(EXPONENT), s)
        return Optimum(s, Exp(least), least)
    least = substitute(logarithm, {EXPONENT: s})
    return Optimum(s, exp(least), least)


def _best_exponent(factors: Factors, shift: Expr, is_symbolic: bool) -> Expr:
    tilt = factors.tilt(EXPONENT, shift)
    is_closed = not tilt.has(Binder)
    side = None if is_symbolic else _side(tilt, S.Half, 64)
    if side is None:
        if known_sign(shift) == 0 and are_exchangeable([(one.first, one.second, n) for one, n in factors.counted]):
            return S.Half
        if is_closed and known_sign(factors.tilt(S.Half, shift)) == 0:
            return S.Half
    if is_closed:
        if all(sign(gap) == 0 for part, _ in factors.counted for gap in part.differences()):
            return Rational(1 - sign(factors.tilt(S.Half, shift)), 2)  # the logarithm is linear
        for end in (0, 1):
            if _is_least_at(end, factors, shift):
                return S(end)
        if length(tilt) <= _SHORT:
            zero = closed_zero(tilt, EXPONENT)
            if (zero := closed_zero(tidy(tilt), EXPONENT) if zero is None and is_symbolic else zero) is not None:
                return zero
    if is_symbolic:
        raise NoClosedForm("the best exponent has no closed form")
    return _searched(factors, shift, tilt, side)


def _is_least_at(end: int, factors: Factors, shift: Expr) -> bool:
    """The logarithm must be strictly convex. With a shift of 0 it is at most 0, so its least is not an end of 0."""
    if shift is S.Zero and factors.is_covered(end):
        return False
    inward = factors.tilt(S(end), shift) * (1 - 2 * end)
    return not is_less(inward, S.Zero) if inward.free_symbols else compare(inward, S.Zero) >= 0


def _side(tilt: Expr, s: Expr, bits: int) -> int | None:
    with working_precision(bits):
        return strict_sign(enclose(tilt, {EXPONENT: enclose(s)}))


def _searched(factors: Factors, shift: Expr, tilt: Expr, side: int | None) -> Expr:
    """`side` is the sign of the slope at 1/2. The bracket stays off the ends, where the slope may be infinite."""
    bracket = [S.Half, S.Half]
    for end in (0, 1):
        wanted = 2 * end - 1
        for depth in _DEPTHS if side != wanted else ():
            point = end - Rational(wanted, 2**depth)
            if depth == _DEPTHS[1]:
                with suppress(CannotTell):  # a point further out may still settle it
                    if _is_least_at(end, factors, shift):
                        return S(end)
            found = _side(tilt, point, 64 + 2 * depth)
            if found:
                bracket[end if found == wanted else 1 - end] = point
            if found == wanted:
                break
        else:
            if side != wanted:
                raise CannotTell("cannot tell whether the best exponent is an end point")
    return (CostlyRoot if tilt.has(Binder) else root_between)(tilt, EXPONENT, *bracket)
