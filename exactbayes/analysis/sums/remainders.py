"""Bounds on the rest of an infinite sum, Σ term(r) for r >= start, from the form of its term.

`geometric_remainder` compares the terms with a geometric series, and `InverseSquareBound` with Σ 1/r².

A ball is an interval that is proved to hold a number. An *envelope* is a simple sequence that bounds the terms from
`start` on, from above or from below. A *line* is a linear function of r.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import mul

from flint import arb, fmpq
from sympy import Add, Expr, S

from exactbayes.analysis.asymptotics.growth import exponential_variable
from exactbayes.analysis.polynomials import degree_bound, expand_polynomial
from exactbayes.analysis.programs import NoBound, Program
from exactbayes.symbolic.between import Between
from exactbayes.symbolic.build import absolute, ceiling, log
from exactbayes.symbolic.enclosure import enclose
from exactbayes.symbolic.functions.base import Function
from exactbayes.symbolic.functions.exponential import Exp, Log, Power
from exactbayes.symbolic.functions.gamma import Choose, Gamma, LogGamma
from exactbayes.symbolic.functions.piecewise import Abs, Max, Min
from exactbayes.symbolic.nodes import Binder, is_power, nodes_in
from exactbayes.symbolic.rationals import to_flint

_LOG_POWER = fmpq(1, 16)  # the power that bounds a logarithm
_LEAST_START = 32  # earlier terms are quicker to add than to bound


def geometric_remainder(term: Expr, variable: Expr, start: int) -> arb | None:
    """An upper bound on Σ |term| from `start` on, by a geometric series that dominates it; None if none is found.

    Where there is a bound, each of those terms is also proved to be defined.
    """
    if start <= 0:
        return None
    try:
        upper = _Envelopes(variable, start).of(term, is_upper=True)
    except NoBound:
        return None
    if upper.order > 0:
        return None
    ratio = upper.ratio * arb(start + 1) ** arb(upper.order)  # no later one is larger
    if not (ratio < 1 and upper.first.is_finite()):
        return None
    return (upper.first / (1 - ratio)).upper()


@dataclass(frozen=True)
class _Envelope:
    """The bounding sequence e(r) with e(start) = first, and e(r + 1) = e(r) * ratio * (r + 1)^order.

    The order is 0 for a geometric sequence, 1 for growth like r!, and -1 for decay like 1/r!.
    """

    first: arb
    ratio: arb
    order: fmpq

    @staticmethod
    def geometric(first: arb, ratio: arb | int = 1) -> "_Envelope":
        """first, first ratio, first ratio², ..."""
        return _Envelope(first, arb(ratio), fmpq(0))

    def __mul__(self, other: "_Envelope") -> "_Envelope":
        return _Envelope(self.first * other.first, self.ratio * other.ratio, self.order + other.order)

    def power(self, exponent: fmpq) -> "_Envelope":
        """Each member of the sequence to this power."""
        return _Envelope(self.first ** arb(exponent), self.ratio ** arb(exponent), self.order * exponent)

    def speed(self) -> tuple[fmpq, arb]:
        """A key that is larger for faster growth. It only chooses among envelopes that are all valid."""
        return self.order, self.ratio.mid()


@dataclass(frozen=True)
class _Envelopes:
    """The rules that give a term an envelope from `start` on. They raise NoBound where none applies.

    An upper envelope is at least |term|. A lower one is positive and at most the term.
    """

    variable: Expr
    start: int

    def of(self, term: Expr, is_upper: bool) -> _Envelope:
        """An envelope of any term, by its outermost operation."""
        if not self._varies(term):
            return _Envelope.geometric(abs(enclose(term)) if is_upper else self._positive_at_start(term))
        if (line := self._of_rising_line(term, is_upper)) is not None:
            return line
        if term.is_Mul:
            return reduce(mul, (self.of(factor, is_upper) for factor in term.args))
        if term.is_Add or isinstance(term, Max | Abs):
            return self._of_largest([self.of(part, is_upper) for part in term.args], is_upper)
        if isinstance(term, Min):
            return self._of_least(term.args, is_upper)
        if is_power(term) and term.args[1].is_Rational:
            return self._of_power(term.args[0], to_flint(term.args[1]), is_upper)
        if isinstance(term, Exp | Power):
            return self._of_exponential(term)
        if isinstance(term, Gamma | Choose):
            return self._of_factorials(term, is_upper)
        if is_upper:
            return self._above_function(term)
        raise NoBound

    def _of_rising_line(self, term: Expr, is_upper: bool) -> _Envelope | None:
        """An envelope of a term a r + b that is positive and rises; None for any other term.

        The ratio of its values at r + 1 and r falls towards 1, so it lies between 1 and the ratio at the start.
        """
        slope = self._slope(term)
        if slope is None or not slope > 0:
            return None
        first = self._at_start(term)
        if not first > 0:
            return None
        return _Envelope.geometric(first, 1 + slope / first if is_upper else 1)

    def _of_exponential(self, term: Exp | Power) -> _Envelope:
        """An envelope of e^(a r + b) or c^(a r + b): the term itself, which is geometric."""
        slope = self._slope(term.args[-1])
        if slope is None:
            raise NoBound
        if isinstance(term, Exp):
            return _Envelope.geometric(self._at_start(term), slope.exp())
        base = term.args[0]
        if self._varies(base):
            raise NoBound
        return _Envelope.geometric(self._at_start(term), self._positive_at_start(base) ** slope)

    def _of_factorials(self, term: Gamma | Choose, is_upper: bool) -> _Envelope:
        """An envelope of Γ(r + a), or of a binomial coefficient, written as a ratio of gamma functions."""
        if isinstance(term, Choose):
            top, bottom = term.args
            below = (self._of_power(Gamma(part + 1), fmpq(-1), is_upper) for part in (bottom, top - bottom))
            return reduce(mul, below, self.of(Gamma(top + 1), is_upper))
        (line,) = term.args
        if self._varies(line - self.variable):
            raise NoBound
        ratio = self._positive_at_start(line) / (self.start + 1)  # (r + a) / (r + 1) goes steadily from this to 1
        return _Envelope(self._at_start(term), ratio.max(1) if is_upper else ratio.min(1), fmpq(1))

    def _above_function(self, term: Expr) -> _Envelope:
        """An upper envelope of a logarithm, by |ln t| <= (t^s + t^-s) / s, or of a bounded function, by its range."""
        if isinstance(term, Log):
            powers = [self._of_power(term.args[0], s, is_upper=True) for s in (_LOG_POWER, -_LOG_POWER)]
            return self._of_largest(powers, is_upper=True) * _Envelope.geometric(arb(1 / _LOG_POWER))
        if isinstance(term, Function) and term.value_range is not None and term.is_defined_everywhere:
            for argument in term.args:
                self.of(argument, is_upper=True)  # so it has a value
            low, high = enclose(term.value_range.low), enclose(term.value_range.high)
            return _Envelope.geometric(low.abs_upper().max(high.abs_upper()))
        raise NoBound

    def _of_power(self, base: Expr, exponent: fmpq, is_upper: bool) -> _Envelope:
        """An envelope of base^exponent. For a negative exponent, an upper one comes from a lower one of the base.

        Likewise a lower one then comes from an upper one.
        """
        if exponent.q > 1:
            self.of(base, is_upper=False)  # a root has a value only if the base stays positive
        return self.of(base, is_upper == (exponent > 0)).power(exponent)

    def _of_largest(self, parts: Sequence[_Envelope], is_upper: bool) -> _Envelope:
        """An envelope of a sum or a maximum, from envelopes of its parts.

        It is at most the sum of their absolute values and, if all parts are positive, at least any one of them.
        """
        if not is_upper:
            return max(parts, key=_Envelope.speed)
        order = max(part.order for part in parts)
        first = sum((part.first for part in parts), arb(0))
        return _Envelope(first, reduce(arb.max, self._ratios(parts, order)), order)

    def _of_least(self, arguments: Sequence[Expr], is_upper: bool) -> _Envelope:
        """An envelope of the minimum of several terms, which must all be positive."""
        lower = [self.of(argument, is_upper=False) for argument in arguments]
        if is_upper:
            return min((self.of(argument, is_upper=True) for argument in arguments), key=_Envelope.speed)
        order = min(part.order for part in lower)
        first = reduce(arb.min, (part.first for part in lower))
        return _Envelope(first, reduce(arb.min, self._ratios(lower, order)), order)

    def _ratios(self, parts: Sequence[_Envelope], order: fmpq) -> list[arb]:
        """The `ratio` that each envelope needs, to take the same first step with this `order` in place of its own.

        At later steps, an envelope of a lower order grows more slowly than its replacement, and one of a higher order
        faster.
        """
        return [part.ratio * arb(self.start + 1) ** arb(part.order - order) for part in parts]

    def _slope(self, term: Expr) -> arb | None:
        """The slope, if the term is a line in the variable."""
        if degree_bound(term, self.variable) != 1:
            return None
        slope: arb = enclose(expand_polynomial(term, self.variable)[1])
        return slope

    def _varies(self, term: Expr) -> bool:
        """Whether the term depends on the variable."""
        return self.variable in term.free_symbols

    def _at_start(self, term: Expr) -> arb:
        """term(start)."""
        value: arb = enclose(term, {self.variable: arb(self.start)})
        return value

    def _positive_at_start(self, term: Expr) -> arb:
        """term(start), which must be proved positive."""
        value = self._at_start(term)
        if not value > 0:
            raise NoBound
        return value


class InverseSquareBound:
    """A bound on the rest of a sum whose terms fall at least as fast as 1/r².

    If r² term(r) lies in a ball for all r >= start, the remainder lies in that ball times Σ 1/r² over those r, which is
    less than 1.

    Factorials must enter the term as log Γ(r + a). For r >= 2|a| + 1, that is within (4a² + 2)/r of
    (r + a - 1/2) log r - r + log(2π)/2. This follows from Stirling's remainder, at most 1/(12(r + a)), and from
    |log(1 + u) - u| <= u² for |u| <= 1/2.
    """

    def __init__(self, term: Expr, r: Expr) -> None:
        self._least_start = _LEAST_START
        nodes = nodes_in(term)
        # A sum within a constant of the term may bind the same letter. Its factorials are kept as they are.
        stirling_forms: dict[Expr, Expr] = {node: node for node in nodes if isinstance(node, Binder)}
        for node in nodes:
            if not isinstance(node, LogGamma):
                continue
            a = node.argument - r
            if a.free_symbols:
                continue
            size = ceiling(absolute(a))
            most = 4 * size**2 + 2
            rest = Between(-most, most) / r
            stirling_forms[node] = Add(r * Log(r), (a - S.Half) * Log(r), -r, log(2 * S.Pi) / 2, rest)
            self._least_start = max(self._least_start, 2 * size.p + 1)
        self._program = Program(r**2 * term.xreplace(stirling_forms), r)

    def remainder(self, start: int) -> arb | None:
        """A ball that holds the sum of the terms from `start` on, if r² term(r) is proved bounded there."""
        if start < self._least_start:
            return None
        first_t = int(math.log(start))
        r = exponential_variable(first_t, start / arb(first_t).exp(), S.One)  # r = start e^(t - first_t)
        try:
            ball = self._program(r).values()
        except NoBound:
            return None
        return ball.union(0) if ball.is_finite() else None
