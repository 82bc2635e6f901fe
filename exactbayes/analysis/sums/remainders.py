"""A bound on the rest of an endless sum, from the form of its term: a geometric series that dominates it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce

from flint import arb, fmpq
from sympy import Expr, Symbol

from exactbayes.errors import CannotTell
from exactbayes.symbolic import functions as nodes
from exactbayes.symbolic.enclosure import enclose
from exactbayes.symbolic.rationals import to_flint

_SLOW = fmpq(1, 16)  # the power that bounds a logarithm


@dataclass(frozen=True)
class _Envelope:
    """The sequence that is `first` at the start, and is multiplied by ratio (r + 1)^order from r to r + 1."""

    first: arb
    ratio: arb
    order: fmpq

    def __mul__(self, other: "_Envelope") -> "_Envelope":
        return _Envelope(self.first * other.first, self.ratio * other.ratio, self.order + other.order)

    def power(self, exponent: fmpq) -> "_Envelope":
        return _Envelope(self.first ** arb(exponent), self.ratio ** arb(exponent), self.order * exponent)


def remainder(term: Expr, variable: Symbol, start: int) -> arb | None:
    """A number that the sum of |term| from `start` on does not exceed, if one is found."""
    with suppress(CannotTell):
        if start > 0 and (above := _Tail(variable, start).envelope(term, is_upper=True)).order <= 0:
            ratio = above.ratio * arb(start + 1) ** arb(above.order)  # no later one is larger
            if ratio < 1 and above.first.is_finite():
                return (above.first / (1 - ratio)).upper()
    return None


@dataclass(frozen=True)
class _Tail:
    variable: Symbol
    start: int

    def envelope(self, term: Expr, is_upper: bool) -> _Envelope:
        """From the start on, an upper one is at least |term|, and a lower one is positive and at most the term."""
        if not term.has(self.variable):
            return _Envelope(abs(enclose(term)) if is_upper else self._positive(term), arb(1), fmpq(0))
        if (slope := self._slope(term)) is not None and slope > 0:  # a line's own ratio falls towards 1
            first = self._positive(term)
            return _Envelope(first, 1 + slope / first if is_upper else arb(1), fmpq(0))
        if term.is_Mul:
            return reduce(_Envelope.__mul__, (self.envelope(factor, is_upper) for factor in term.args))
        if term.is_Add or isinstance(term, nodes.Max | nodes.Abs):
            return self._of_largest([self.envelope(part, is_upper) for part in term.args], is_upper)
        if isinstance(term, nodes.Min):
            return self._of_least(term.args, is_upper)
        if (term.is_Pow or isinstance(term, nodes.Power)) and term.args[1].is_Rational:
            return self._power(term.args[0], to_flint(term.args[1]), is_upper)
        return self._of_function(term, is_upper)

    def _of_function(self, term: Expr, is_upper: bool) -> _Envelope:
        match term:
            case nodes.Exp(args=(exponent,)) if (slope := self._slope(exponent)) is not None:
                return _Envelope(self._at_start(term), slope.exp(), fmpq(0))
            case nodes.Power(args=(base, exponent)) if not base.has(self.variable):
                if (slope := self._slope(exponent)) is not None:
                    return _Envelope(self._at_start(term), self._positive(base) ** slope, fmpq(0))
            case nodes.Gamma(args=(line,)) if not (line - self.variable).has(self.variable):
                ratio = self._positive(line) / (self.start + 1)  # line / (r + 1) goes steadily from this to 1
                return _Envelope(self._at_start(term), ratio.max(1) if is_upper else ratio.min(1), fmpq(1))
            case nodes.Choose(args=(top, bottom)):
                below = (self._power(nodes.Gamma(part + 1), fmpq(-1), is_upper) for part in (bottom, top - bottom))
                return reduce(_Envelope.__mul__, below, self.envelope(nodes.Gamma(top + 1), is_upper))
            case nodes.Log(args=(inside,)) if is_upper:  # |ln t| <= (t^s + t^-s) / s
                powers = self._of_largest([self._power(inside, each, is_upper) for each in (_SLOW, -_SLOW)], is_upper)
                return powers * _Envelope(arb(1 / _SLOW), arb(1), fmpq(0))
        raise CannotTell("the terms have no known bound")

    def _power(self, base: Expr, exponent: fmpq, is_upper: bool) -> _Envelope:
        if exponent.q > 1:
            self.envelope(base, is_upper=False)  # a root has a value only if the base stays positive
        return self.envelope(base, is_upper == (exponent > 0)).power(exponent)

    def _of_largest(self, parts: Sequence[_Envelope], is_upper: bool) -> _Envelope:
        """A sum or a maximum is at most the sum of the sizes and, if all parts are positive, at least any one."""
        if not is_upper:
            return max(parts, key=_growth)
        order = max(part.order for part in parts)
        return _Envelope(sum(part.first for part in parts), reduce(arb.max, self._ratios(parts, order)), order)

    def _of_least(self, arguments: Sequence[Expr], is_upper: bool) -> _Envelope:
        parts = [self.envelope(argument, is_upper=False) for argument in arguments]  # so they are all positive
        if is_upper:
            return min((self.envelope(argument, is_upper) for argument in arguments), key=_growth)
        order, first = min(part.order for part in parts), reduce(arb.min, (part.first for part in parts))
        return _Envelope(first, reduce(arb.min, self._ratios(parts, order)), order)

    def _ratios(self, parts: Sequence[_Envelope], order: fmpq) -> list[arb]:
        """At the start, in terms of one order. Later, those of lower orders only fall, and of higher only rise."""
        return [part.ratio * arb(self.start + 1) ** arb(part.order - order) for part in parts]

    def _slope(self, term: Expr) -> arb | None:
        """None unless it is a line."""
        if term == self.variable:
            return arb(1)
        fixed, varying = term.as_independent(self.variable, as_Add=bool(term.is_Add))
        if varying == term or (inner := self._slope(varying)) is None:
            return None
        return inner if term.is_Add else enclose(fixed) * inner

    def _at_start(self, term: Expr) -> arb:
        return enclose(term, {self.variable: arb(self.start)})

    def _positive(self, term: Expr) -> arb:
        if not (value := self._at_start(term)) > 0:
            raise CannotTell("a factor of the terms is not known to be positive")
        return value


def _growth(envelope: _Envelope) -> tuple[fmpq, arb]:
    """It only chooses among envelopes that are all valid."""
    return envelope.order, envelope.ratio.mid()
