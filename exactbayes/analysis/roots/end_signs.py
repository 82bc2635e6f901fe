"""The sign of a sum of terms near an end of its interval, from the asymptotic expansions of the terms.

A term is weight * exp(constant + Σ coefficient * statistic), where a statistic is a function of X such as log(X).
The end is approached as y grows, where y is |x| for an infinite end, and 1/|x - end| for a finite one. The level of
a point is log2 y.

So a higher level is nearer to the end. A monomial is an order of growth in y, such as y² exp(-y). A ball is an interval
that is proved to hold a number.
"""

from dataclasses import dataclass

from flint import arb, fmpq
from sympy import Add, Expr, S

from exactbayes.analysis.asymptotics.expansions import Expander, Expansion
from exactbayes.analysis.asymptotics.ranges import FarRange
from exactbayes.analysis.asymptotics.scales import ONE, Monomial, largest
from exactbayes.analysis.programs import NoBound
from exactbayes.analysis.roots.secants import binary_size
from exactbayes.analysis.roots.taylor_models import TermSum
from exactbayes.errors import CannotTell
from exactbayes.symbolic.balls import ends_of
from exactbayes.symbolic.enclosure import ball_at, enclose
from exactbayes.symbolic.nodes import INFINITIES
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.printing.forms import quoted
from exactbayes.symbolic.rationals import to_flint

NEAREST_LEVEL = 2
_FARTHEST_LEVEL = 1 << 21  # where a point costs no more precision than its exponent: at 0 and at infinity
_FARTHEST_LEVEL_ELSEWHERE = 1 << 15
_SLIVER_LEVELS = 1024
_LENGTHS = (1, 3, 7)  # of the power series in an expansion
# Below these levels the longest series is not tried, as moving on to a higher level costs less. Towards an infinite end
# that soon stops being true.
_LONG_SERIES_LEVEL, _LONG_SERIES_LEVEL_AT_INFINITY = 32, 4
_POINT_BITS = 8  # the point of a level is placed to so many bits of its distance from the end
_POINT_UNITS = 252  # its distance, in units of 2^-8 of the level's: short of 256 by more than any rounding


@dataclass(frozen=True)
class End:
    """An end of an interval, at `position`. The interval lies to its right if `inward` is 1, and to its left if -1."""

    position: Expr
    inward: int

    @property
    def is_infinite(self) -> bool:
        """Whether the end is at ±∞."""
        return self.position in INFINITIES

    def point(self, level: int) -> fmpq:
        """A binary fraction in the interval, of this level or a little more."""
        if self.is_infinite:
            return -self.inward * fmpq(2) ** level
        unit = fmpq(2) ** -(level + _POINT_BITS)
        end_in_units = (self._just_inside(level + _POINT_BITS) / unit).floor()
        return (end_in_units + self.inward * _POINT_UNITS) * unit

    def level(self, point: fmpq, limit: int) -> int:
        """The level of a point, give or take two, if that is at most about `limit`. 0 if the level is negative."""
        if self.is_infinite:
            return max(binary_size(point), 0) if point * self.inward < 0 else 0
        return max(-binary_size(point - self._just_inside(limit + _POINT_BITS)), 0)

    def _just_inside(self, level: int) -> fmpq:
        """The end, or a rational within 2^-level of it on the side of the interval."""
        if self.position.is_Rational:
            return to_flint(self.position)
        bits = level + 64
        while not (ball := ball_at(self.position, bits)).rad() < fmpq(2) ** -(level + 1):
            bits *= 2
            if bits > 8 * _FARTHEST_LEVEL_ELSEWHERE:
                raise CannotTell(f"cannot place the end {quoted(self.position)} precisely enough")
        below, above = ends_of(ball)
        return above if self.inward > 0 else below

    def expander(self, near: int, far: int | None, length: int) -> Expander:
        """An `Expander`, which gives the asymptotic expansion in y of a function of X near this end.

        Its expansions take series to `length` terms, and hold from the level `near` to the level `far`, or up to the
        end if that is None.
        """
        log_two = arb.const_log2()
        far_range = FarRange((near * log_two).lower(), None if far is None else (far * log_two).upper())
        zero = Expansion(far_range, length, {}, {})
        if self.is_infinite:
            return Expander(zero.exactly(S(-self.inward), Monomial(S.One)))
        return Expander(zero.collected([(ONE, self.position), (Monomial(S.NegativeOne), S(self.inward))], ()))


def final_sign(total: TermSum, end: End, level: int) -> tuple[int, int | None]:
    """A level, no less than the one given, and the sign that the sum has from there to the end.

    At a finite end the sign may be None: a crossing can lie too close to the end to locate, so the sign on a
    tiny interval there is left undecided.
    """
    is_cheap = end.is_infinite or end.position == 0
    farthest = _FARTHEST_LEVEL if is_cheap else _FARTHEST_LEVEL_ELSEWHERE
    sliver_level = level + _SLIVER_LEVELS
    level = max(level, NEAREST_LEVEL)
    while level <= farthest:
        if side := sign_near(total, end, level):
            return level, side
        level *= 2
    if not end.is_infinite:
        return sliver_level, None
    position = quoted(end.position)
    raise CannotTell(f"cannot tell which of two curves is higher as x approaches {position}; they may keep crossing")


def sign_near(total: TermSum, end: End, near: int, far: int | None = None) -> int | None:
    """The sign of the sum from the level `near` to the level `far`, or to the end, if its leading terms prove one."""
    long_level = _LONG_SERIES_LEVEL_AT_INFINITY if end.is_infinite else _LONG_SERIES_LEVEL
    lengths = _LENGTHS if near >= long_level else _LENGTHS[:-1]
    with working_precision(128 + min(2 * near, 4096)):
        for length in lengths:
            try:
                terms = _ExpandedTerms(total, end.expander(near, far, length))
                if side := terms.sign_by_sizes():
                    return side
                if not terms.may_cancel():
                    return None
                if side := terms.sign_past_cancellation():
                    return side
            except NoBound:  # longer series may have one
                continue
    return None


class _ExpandedTerms:
    """The asymptotic expansions of the terms of a sum on a range of y, from which the sign of the sum is proved.

    `top` is the index of the term that seems largest, and `log_ratios[i]` holds log |term i / term top|.
    """

    def __init__(self, total: TermSum, expand: Expander) -> None:
        self.total, self.expand, self.range = total, expand, expand.x.range
        statistics = [expand(statistic) for statistic in total.statistics]
        self._exponents = [self._exponent(shape, statistics) for shape in total.shapes]
        self._logarithms = [dict(exponent.balls()) for exponent in self._exponents]
        for index, logarithm in enumerate(self._logarithms):
            logarithm[ONE] = total.offset(index) + logarithm.get(ONE, 0)
        self.top = 0
        for index in range(1, len(total.terms)):
            if self._seems_larger(index, self.top):
                self.top = index
        self.log_ratios = [self._log_ratio(index, self.top) for index in range(len(total.terms))]

    def _exponent(self, shape: dict[int, Expr], statistics: list[Expansion]) -> Expansion:
        """Σ coefficient * statistic, where `shape` maps the index of a statistic to its coefficient."""
        exact, rest = [], []
        for index, coefficient in shape.items():
            exact += [(monomial, coefficient * number) for monomial, number in statistics[index].exact.items()]
            rest += [(monomial, enclose(coefficient) * ball) for monomial, ball in statistics[index].rest.items()]
        return self.expand.x.collected(exact, rest)

    def _log_ratio(self, index: int, other: int) -> dict[Monomial, arb]:
        """log |term index / term other|, as Σ ball * monomial. Exact coefficients that are equal leave nothing."""
        if index == other:
            return {ONE: arb(0)}
        one, two = self._exponents[index], self._exponents[other]
        above, below = self._logarithms[index], self._logarithms[other]
        ratio = {}
        for monomial in above.keys() | below.keys():
            is_exact = monomial != ONE and monomial not in one.rest and monomial not in two.rest
            if not (is_exact and one.exact.get(monomial) == two.exact.get(monomial)):
                ratio[monomial] = above.get(monomial, arb(0)) - below.get(monomial, arb(0))
        return ratio

    def _seems_larger(self, index: int, other: int) -> bool:
        """A guess at whether one term exceeds another. It only chooses the term that the rest are compared with."""
        ratio = self._log_ratio(index, other)
        if self.range.far is None:
            return ratio[largest(ratio)].mid() > 0
        return self.range.upper(ratio) > self.range.upper(self._log_ratio(other, index))

    def sign_by_sizes(self) -> int | None:
        """The sign of the sum, if the terms of one sign are proved to outweigh those of the other."""
        top_sign = self.total.signs[self.top]
        if self.total.is_logarithm and self.range.upper(self.log_ratios[1 - self.top]) < 0:
            return top_sign
        return next((side for side in (top_sign, -top_sign) if self._outweighs(side)), None)

    def _outweighs(self, side: int) -> bool:
        """Whether the least that the terms of this sign add up to exceeds the most that the others do."""
        signed = list(zip(self.total.signs, self.log_ratios, strict=True))
        most = sum((self.range.upper(ratio).exp() for sign, ratio in signed if sign != side), arb(0))
        if not most.is_finite():
            return False
        least = arb(0)
        for sign, ratio in signed:
            if sign == side:
                least += self.range.lower(ratio).exp()
                if least > most:
                    return True
        return False

    def may_cancel(self) -> bool:
        """Whether the leading terms may cancel or are known only roughly, so that longer expansions could help."""
        limit = arb(0)  # of the sum divided by its largest term
        for sign, ratio in zip(self.total.signs, self.log_ratios, strict=True):
            lead = largest(ratio)
            if lead == ONE:
                limit += sign * ratio[ONE].exp()
            elif ratio[lead].contains(0) or lead.rough_exponent:
                return True
        return limit.contains(0)

    def sign_past_cancellation(self) -> int:
        """The sign of the whole sum, expanded with exact coefficients so that they can cancel. 0 if none is proved."""
        if self.total.is_logarithm and (side := self.expand(self.total.function).sign()):
            return side
        unit = self.total.terms[self.top].times(S(self.total.signs[self.top]))
        return self.expand(Add(*(term.over(unit).expression for term in self.total.terms))).sign()
