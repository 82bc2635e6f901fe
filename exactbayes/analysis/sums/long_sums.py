"""Sums with too many terms to write out: runs that matter are added, and the others are bounded."""

from contextlib import suppress
from dataclasses import dataclass
from math import log as float_log
from typing import Any

import sympy
from flint import acb, arb, arb_series, ctx
from sympy import Add, Expr, S

from exactbayes import limits
from exactbayes.analysis.asymptotics.growth import Growth
from exactbayes.analysis.integrals.definite import unknowns_of
from exactbayes.analysis.integrals.quadrature import adaptive_sum
from exactbayes.analysis.integrals.segments import Expansion, LogRising, Samples, Scaled, Slope
from exactbayes.analysis.programs import NoBound, Program
from exactbayes.caching import cached_property
from exactbayes.errors import LimitError
from exactbayes.symbolic.build import absolute, ceiling, log
from exactbayes.symbolic.functions import Between, Log, LogGamma
from exactbayes.symbolic.nodes import BallOf, Binder
from exactbayes.symbolic.ordering import ranked
from exactbayes.symbolic.precision import working_precision

_BOX_COST = 16  # a bound on a box takes as long as so many terms
_SHORT_RUN = 32
_GUARD_BITS = 80  # log n! takes about 66 bits before the point, at the limit on n


class LongSum(Binder):
    """LongSum(term, variable, first, last), of numbers. Factorials enter the term as `LogGamma` nodes."""

    has_closed_form = False
    spare_bits = 512

    def enclose(self, ball_of: BallOf) -> arb:
        first, last = self.args[2:]
        bits = ctx.prec
        with working_precision(bits + _GUARD_BITS):
            terms = _Terms(self.body.xreplace(unknowns_of(self, ball_of)), self.variable)
            return adaptive_sum([_Run(terms, first.p, None if last is S.Infinity else last.p + 1)], bits)

    def to_sympy(self, *args: Expr) -> Expr:
        return sympy.Sum(args[0], args[1:])


def _with_risings(term: Expr, variable: Expr) -> Expr:
    """Each log Γ(r + a) is written by the one of least a, so that those of a ratio of factorials cancel."""
    rising = {node.args[0] - variable: node for node in term.atoms(LogGamma) if node.has(variable)}
    least, *others = ranked(shift for shift in rising if not shift.has(variable))[0] or [None]
    return term.xreplace({rising[a]: rising[least] + LogRising(variable + least, a - least) for a in others})


class _Terms:
    def __init__(self, term: Expr, variable: Expr) -> None:
        self.term, self.variable, self.program = term, variable, Program(_with_risings(term, variable), variable)
        self.spent = 0

    def _spend(self, terms: int) -> None:
        self.spent += terms
        if self.spent > limits.ADDED_TERMS:
            raise LimitError(f"a sum takes more work than {limits.ADDED_TERMS:,} terms, the limit")

    def total(self, low: int, high: int) -> arb:
        self._spend(high - low)
        return sum(self.program(Scaled(Samples(list(map(arb, range(low, high)))))).plain().balls, arb(0))

    def on_box(self, middle: arb, offsets: arb | acb) -> Any:
        """All values on the box. On a complex one the term is also proved analytic."""
        self._spend(_BOX_COST)
        return self.program(Scaled(Slope(middle, 1, middle + offsets, offsets))).plain().values()

    def by_series(self, low: int, high: int, known_size: arb, bits: int) -> arb | None:
        """The sum of the Taylor polynomial about the middle, if one of moderate order gives `bits` bits.

        Where |term| <= M within four half-widths, Cauchy's estimate leaves at most (4/3) M / 4^order of each term.
        """
        count, middle = high - low, arb(low + high - 1) / 2
        reach = arb(0, 2) * count
        most = count * self.on_box(middle, acb(reach, reach)).abs_upper()
        size = known_size.max(count * self.on_box(middle, arb(0)).abs_lower())
        needed = ((most / size).log() / arb.const_log2() + bits) / 2
        if not needed < bits * 3 // 4:
            return None
        order = int(max(float(needed), 0)) + 2
        with working_precision(ctx.prec, order):
            series = self.program(Scaled(Expansion(arb_series([middle, 1], prec=order)))).plain().series
        edge = arb(count + 1) / 2  # an even power k of r - middle adds up to 2 B_(k+1)(edge) / (k + 1); an odd one to 0
        total = sum((series[k] * 2 * edge.bernoulli_poly(k + 1) / (k + 1) for k in range(0, order, 2)), arb(0))
        return total + arb(0, (2 * most / arb(4) ** order).upper()) if total.is_finite() else None

    def tail(self, low: int) -> arb:
        """If r² term(r) lies in a ball for all r >= low, the tail is that times Σ 1/r², which is less than 1."""
        least, program = self._stirling
        if low < least:
            raise NoBound
        start = int(float_log(low))
        growth: Growth = program(Growth(start, low / arb(start).exp(), S.One))  # r = low e^(t - start)
        return growth.span().union(0)

    @cached_property
    def _stirling(self) -> tuple[int, Program]:
        """The least r from which the program, which holds no factorial, encloses r² term(r).

        For r >= 2|a| + 1, log Γ(r + a) is within (4a² + 2)/r of (r + a - 1/2) log r - r + log(2π)/2. That follows from
        Stirling's remainder, at most 1/(12(r + a)), and from |log(1 + u) - u| <= u² for |u| <= 1/2.
        """
        r, least, forms = self.variable, 32, {}
        for node in (node for node in self.term.atoms(LogGamma) if node.has(r)):
            shift = node.args[0] - r
            size = ceiling(absolute(shift))
            most = 4 * size**2 + 2
            rest = Between(-most, most) / r
            forms[node] = Add(r * Log(r), (shift - S.Half) * Log(r), -r, log(2 * S.Pi) / 2, rest)
            least = max(least, 2 * size.p + 1)
        return least, Program(r**2 * self.term.xreplace(forms), r)


@dataclass(frozen=True)
class _Run:
    terms: _Terms
    low: int
    high: int | None  # the first that is left out; None is ∞

    @cached_property
    def _total(self) -> arb | None:
        is_short = self.high is not None and self.high - self.low <= _SHORT_RUN
        return self.terms.total(self.low, self.high or 0) if is_short else None

    def rough(self) -> arb:
        if self._total is not None:
            return self._total
        try:
            if self.high is None:
                return self.terms.tail(self.low)
            count = self.high - self.low
            return count * self.terms.on_box(arb(self.low + self.high - 1) / 2, arb(0, 1) * (count - 1) / 2)
        except NoBound:
            return arb.nan()

    def fine(self, known_size: arb, bits: int) -> arb | None:
        if self.high is None or self.high - self.low <= max(2 * bits, _SHORT_RUN):
            return self._total
        with suppress(NoBound):
            return self.terms.by_series(self.low, self.high, known_size, bits)
        return None

    def halves(self) -> tuple["_Run", "_Run"]:
        middle = max(2 * self.low, 32) if self.high is None else (self.low + self.high) // 2
        if middle >> 200 > 0 or self._total is not None:
            raise LimitError("cannot bound the terms of a sum")
        return _Run(self.terms, self.low, middle), _Run(self.terms, middle, self.high)
