"""Terms near an end of their interval: the sign of their sum there, from their asymptotic expansions."""

from dataclasses import dataclass
from itertools import accumulate

from flint import arb, fmpq
from sympy import Add, Expr, S

from exactbayes.analysis.asymptotics.expansions import Expander, Expansion, NotYet, constant
from exactbayes.analysis.asymptotics.scales import ONE, Monomial, Span, largest
from exactbayes.analysis.roots.isolated import binary_size
from exactbayes.analysis.roots.taylor_models import TermSum
from exactbayes.caching import cached_property
from exactbayes.errors import CannotTell
from exactbayes.symbolic.balls import ends_of
from exactbayes.symbolic.build import INFINITIES
from exactbayes.symbolic.enclosure import ball_at, enclose
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.printing.forms import quoted
from exactbayes.symbolic.rationals import to_flint

NEAREST_LEVEL = 2
_FARTHEST_LEVEL = 1 << 21  # where a point costs no more precision than its exponent: at 0 and at infinity
_FARTHEST_LEVEL_ELSEWHERE = 1 << 15
_SLIVER_LEVELS = 1024
_LENGTHS = (1, 3, 7)  # of the power series in an expansion
# Nearer than these levels, moving further out costs less than the longest series. Toward infinity that soon ends.
_LONG_SERIES_LEVEL, _LONG_SERIES_LEVEL_AT_INFINITY = 32, 4


@dataclass(frozen=True)
class End:
    """An end of an interval, which lies to its right if `inward` is 1 and to its left if -1.

    The end is approached as y grows, where y is |x| or 1/|x - place|. The level of a point is log2 y.
    """

    place: Expr
    inward: int

    @cached_property
    def x(self) -> Expansion:
        if self.place in INFINITIES:
            return constant(-self.inward, Monomial(S.One))
        return constant(self.place) + constant(self.inward, Monomial(S.NegativeOne))

    def point(self, level: int) -> fmpq:
        """A binary fraction of this level or a little more."""
        if self.place in INFINITIES:
            return -self.inward * fmpq(2) ** level
        unit = fmpq(2) ** -(level + 8)
        return ((self._just_inside(level + 8) / unit).floor() + self.inward * 252) * unit

    def level(self, point: fmpq, limit: int) -> int:
        """Within two of the level of a point, if that is at most about `limit`; 0 if the level is negative."""
        if self.place in INFINITIES:
            return max(binary_size(point), 0) if point * self.inward < 0 else 0
        return max(-binary_size(point - self._just_inside(limit + 8)), 0)

    def _just_inside(self, level: int) -> fmpq:
        """The end, or a rational within 2^-level of it on the side of the interval."""
        if self.place.is_Rational:
            return to_flint(self.place)
        bits = level + 64
        while not (ball := ball_at(self.place, bits)).rad() < fmpq(2) ** -(level + 1):
            bits *= 2
            if bits > 8 * _FARTHEST_LEVEL_ELSEWHERE:
                raise CannotTell(f"cannot place the end {quoted(self.place)} precisely enough")
        return ends_of(ball)[self.inward > 0]

    def expander(self, near: int, far: int | None, length: int) -> Expander:
        log_two = arb.const_log2()
        return Expander(
            self.x, Span((near * log_two).lower(), None if far is None else (far * log_two).upper()), length
        )


def final_sign(terms: TermSum, end: End, level: int) -> tuple[int, int | None]:
    """A level, no less than the one given, and the sign that the sum has from there to the end.

    At a finite end the sign may be None: a crossing can lie too close to it to place, and is left in a sliver.
    """
    cheap = end.place in INFINITIES or end.place == 0
    level, sliver_level = max(level, NEAREST_LEVEL), level + _SLIVER_LEVELS
    while level <= (_FARTHEST_LEVEL if cheap else _FARTHEST_LEVEL_ELSEWHERE):
        if found := sign_near(terms, end, level):
            return level, found
        level *= 2
    if end.place not in INFINITIES:
        return sliver_level, None
    raise CannotTell(f"cannot tell which density is the larger as x approaches {quoted(end.place)}")


def sign_near(terms: TermSum, end: End, near: int, far: int | None = None) -> int | None:
    """The sign of the sum from the level `near` to the level `far`, or to the end, if its leading terms prove one."""
    long_level = _LONG_SERIES_LEVEL_AT_INFINITY if end.place in INFINITIES else _LONG_SERIES_LEVEL
    with working_precision(128 + min(2 * near, 4096)):
        for length in _LENGTHS if near >= long_level else _LENGTHS[:-1]:
            expand = end.expander(near, far, length)
            try:
                found, is_close = _sign(terms, expand)
            except NotYet:
                continue
            if found or not is_close:
                return found
    return None


def _sign(terms: TermSum, expand: Expander) -> tuple[int | None, bool]:
    """The sign if it is proved, and whether leading terms may cancel, so that longer expansions could help."""
    span = expand.span
    statistics = [expand(statistic) for statistic in terms.statistics]
    exponents = [_exponent(shape, statistics) for shape in terms.shapes]
    balls = [exponent.balls() for exponent in exponents]
    for index, exponent in enumerate(balls):
        exponent[ONE] = exponent.get(ONE, 0) + terms.offset(index)

    def log_ratio(index: int, other: int) -> dict[Monomial, arb]:
        """Exact coefficients that are equal leave nothing behind."""
        one, two = exponents[index], exponents[other]
        return {
            monomial: balls[index].get(monomial, 0) - balls[other].get(monomial, 0)
            for monomial in balls[index].keys() | balls[other].keys()
            if monomial == ONE
            or monomial in one.rest
            or monomial in two.rest
            or one.exact.get(monomial) != two.exact.get(monomial)
        }

    def outweighs(index: int, other: int) -> bool:
        """A guess, which only chooses the term that the others are compared with."""
        ratio = log_ratio(index, other)
        if span.far is None:
            return bool(ratio[largest(ratio)].mid() > 0)
        return bool(span.upper(ratio) > span.upper(log_ratio(other, index)))

    top = 0
    for index in range(1, len(balls)):
        top = index if outweighs(index, top) else top
    ratios = [log_ratio(index, top) if index != top else {ONE: arb(0)} for index in range(len(balls))]
    if terms.is_logarithm and span.upper(ratios[1 - top]) < 0:
        return terms.signs[top], False
    signed = list(zip(terms.signs, ratios, strict=True))
    for side in (terms.signs[top], -terms.signs[top]):
        most = sum((span.upper(ratio).exp() for found, ratio in signed if found != side), arb(0))
        allies = (ratio for found, ratio in signed if found == side)
        least = accumulate((-span.upper({key: -ball for key, ball in ally.items()})).exp() for ally in allies)
        if most.is_finite() and any(part > most for part in least):
            return side, False
    leads = [(found, largest(ratio), ratio) for found, ratio in signed]
    limit = sum((found * ratio[ONE].exp() for found, lead, ratio in leads if lead == ONE), arb(0))
    if not (limit.contains(0) or any(lead != ONE and ratio[lead].contains(0) for _, lead, ratio in leads)):
        return None, False
    return _sign_past_cancellation(terms, top, expand), True


def _exponent(shape: dict[int, Expr], statistics: list[Expansion]) -> Expansion:
    parts = [(factor, statistics[place]) for place, factor in shape.items()]
    return Expansion.of(
        ((monomial, factor * own) for factor, part in parts for monomial, own in part.exact.items()),
        ((monomial, enclose(factor) * ball) for factor, part in parts for monomial, ball in part.rest.items()),
    )


def _sign_past_cancellation(terms: TermSum, top: int, expand: Expander) -> int | None:
    """The whole sum is expanded with exact coefficients, so that its leading terms can cancel."""
    if terms.is_logarithm and (found := expand.span.sign(expand(terms.function).balls())):
        return found
    unit = terms.terms[top].times(S(terms.signs[top]))
    return expand.span.sign(expand(Add(*(term.over(unit).expression for term in terms.terms))).balls())
