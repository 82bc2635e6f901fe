"""Sums with too many terms to write out: the terms that matter are added, and whole runs of the others are bounded."""

from dataclasses import dataclass
from math import log as float_log

import sympy
from flint import arb, ctx
from sympy import Add, Expr, S

from exactbayes.caching import cached_property
from exactbayes.errors import LimitError
from exactbayes.values.build import absolute, ceiling, log
from exactbayes.values.functions import Between, Log, LogGamma
from exactbayes.values.growth import Growth
from exactbayes.values.integrals import unknowns_of
from exactbayes.values.nodes import BallOf, Binder
from exactbayes.values.precision import working_precision
from exactbayes.values.programs import NoBound, Program
from exactbayes.values.quadrature import adaptive_sum
from exactbayes.values.segments import Samples, Scaled, Slope

MOST_TERMS = 40_000  # that are added one by one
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

    def stock(self, *args: Expr) -> Expr:
        return sympy.Sum(args[0], args[1:])


class _Terms:
    def __init__(self, term: Expr, variable: Expr) -> None:
        self.term, self.variable, self.program = term, variable, Program(term, variable)
        self.added = 0

    def total(self, low: int, high: int) -> arb:
        self.added += high - low
        if self.added > MOST_TERMS:
            raise LimitError(f"a sum has more than {MOST_TERMS:,} terms that matter, the limit")
        return sum(self.program(Scaled(Samples(list(map(arb, range(low, high)))))).plain().balls, arb(0))

    def bound(self, low: int, high: int) -> arb:
        middle, offsets = arb(low + high - 1) / 2, arb(0, 1) * (high - 1 - low) / 2
        values: arb = self.program(Scaled(Slope(middle, 1, middle + offsets, offsets))).plain().values()
        return values * (high - low)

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
            return self.terms.tail(self.low) if self.high is None else self.terms.bound(self.low, self.high)
        except NoBound:
            return arb.nan()

    def fine(self, known_size: arb, bits: int) -> arb | None:
        return self._total

    def halves(self) -> tuple["_Run", "_Run"]:
        middle = max(2 * self.low, 32) if self.high is None else (self.low + self.high) // 2
        if middle >> 200 > 0 or self._total is not None:
            raise LimitError("cannot bound the terms of a sum")
        return _Run(self.terms, self.low, middle), _Run(self.terms, middle, self.high)
