"""Proved digits of a sum with too many terms to write out, or with no last term.

The range is split into *runs* of consecutive terms, and the run whose sum could be largest is treated first. A short
run is added up, a long one is summed through the term's Taylor series, and those too small to matter are only bounded.

A ball is an interval that is proved to hold a number. A box is a real interval or a complex rectangle.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from flint import acb, arb, arb_series, ctx
from sympy import Expr, Pow

from exactbayes import limits
from exactbayes.analysis.arithmetics import LogRising, Samples, Scaled, Slope, TaylorSeries
from exactbayes.analysis.integrals.adaptive import adaptive_sum
from exactbayes.analysis.programs import AnyBall, NoBound, Program
from exactbayes.analysis.sums.remainders import InverseSquareBound, geometric_remainder
from exactbayes.caching import cached_property
from exactbayes.errors import LimitError
from exactbayes.symbolic.between import Between
from exactbayes.symbolic.enclosure import enclose
from exactbayes.symbolic.functions.gamma import Choose, Gamma, LogGamma
from exactbayes.symbolic.nodes import is_power, nodes_in
from exactbayes.symbolic.ordering import ranked
from exactbayes.symbolic.precision import working_precision

_BOX_COST = 16  # a bound on a box takes as long as so many terms
_SHORT_RUN = 32
_GUARD_BITS = 80  # log n! takes about 66 bits before the point, at the limit on n
_FARTHEST_INDEX = 1 << 200  # counted from the first term


def enclose_sum(term: Expr, variable: Expr, first: int, last: int | None) -> arb:
    """A ball for Σ term from `first` to `last` (None is ∞), at the working precision relative to Σ |term|."""
    bits = ctx.prec
    with working_precision(bits + _GUARD_BITS):
        terms = _Terms(term, variable, first)
        return adaptive_sum([_Tail(terms, first) if last is None else _Run(terms, first, last + 1)], bits)


class _Terms:
    """The sequence term(first), term(first + 1), ..., with the ways to add or bound a run of it within one budget.

    A run from `low` to `high` leaves `high` out.
    """

    def __init__(self, term: Expr, variable: Expr, first: int) -> None:
        self.term, self.variable, self.first = term, variable, first
        varying_nodes = [node for node in nodes_in(term) if variable in node.free_symbols]
        self.can_bound_runs = _can_bound_runs([*varying_nodes, *term.atoms(Pow)], variable)
        self._log_factorials = [node for node in varying_nodes if isinstance(node, LogGamma)]
        self._work = 0

    @cached_property
    def _program(self) -> Program:
        """The term, compiled."""
        return Program(_with_rising_factorials(self.term, self._log_factorials, self.variable), self.variable)

    @cached_property
    def _inverse_square_bound(self) -> InverseSquareBound:
        """The bound on remainders that needs no geometric decay."""
        return InverseSquareBound(self.term, self.variable)

    def _charge(self, terms: int) -> None:
        """Count the work of so many terms against the limit."""
        self._work += terms
        if self._work > limits.ADDED_TERMS:
            raise LimitError(f"a sum takes more work than {limits.ADDED_TERMS:,} terms, the limit")

    def add(self, low: int, high: int) -> arb:
        """The sum of a run, term by term.

        The compiled term is tried first where it applies, as it is faster. If it loses too many bits, and the term
        holds no unknown within bounds (`Between`), each term is evaluated from its formula.
        """
        self._charge(high - low)
        points = list(map(arb, range(low, high)))
        if self.can_bound_runs:
            total = sum(self._program(Scaled(Samples(points))).plain().balls, arb(0))
            if total.rel_accuracy_bits() > ctx.prec - 2 * _GUARD_BITS or self.term.has(Between):
                return total
        return sum((enclose(self.term, {self.variable: point}) for point in points), arb(0))

    def on_box(self, middle: arb, offsets: AnyBall) -> AnyBall:
        """A bound on the term for all indices in the box middle + offsets. Raises NoBound if none is found.

        On a complex box the term is also proved analytic.
        """
        self._charge(_BOX_COST)
        return self._program(Scaled(Slope.of_variable(middle, offsets))).plain().values()

    def add_by_series(self, low: int, high: int, known_size: arb, bits: int) -> arb | None:
        """The sum of a run through the Taylor polynomial about its middle, if one of moderate order gives `bits` bits.

        Where |term| <= M within four half-widths, Cauchy's estimate leaves at most (4/3) M / 4^order of each term.
        """
        count, middle = high - low, arb(low + high - 1) / 2
        reach = arb(0, 2) * count
        most = count * self.on_box(middle, acb(reach, reach)).abs_upper()
        size = known_size.max(count * self.on_box(middle, arb(0)).abs_lower())
        needed_order = ((most / size).log() / arb.const_log2() + bits) / 2
        if not needed_order < bits * 3 // 4:
            return None
        order = int(max(float(needed_order), 0)) + 2
        with working_precision(ctx.prec, order):
            series = self._program(Scaled(TaylorSeries(arb_series([middle, 1], prec=order)))).plain().series
            power_sums = _centred_power_sums(count, order)
        total = sum((series[k] * power_sum for k, power_sum in power_sums.items()), arb(0))
        if not total.is_finite():
            return None
        return total + arb(0, (2 * most / arb(4) ** order).upper())

    def remainder(self, low: int) -> arb:
        """A ball for the sum of all terms from `low` on: by the first of two bounds that applies, or else nan."""
        if not self._log_factorials:  # the geometric bound has no rule for them
            most = geometric_remainder(self.term, self.variable, low)
            if most is not None:
                return arb(0, most)
        ball = self._inverse_square_bound.remainder(low) if self.can_bound_runs else None
        return arb.nan() if ball is None else ball


def _centred_power_sums(count: int, order: int) -> dict[int, arb]:
    """Σ (r - middle)^k over `count` consecutive integers r, for each even k below the order. For an odd k it is 0.

    It is k! times the coefficient of t^k in Σ exp((r - middle) t) = sinh(count t / 2) / sinh(t / 2).
    """

    def sinh_over_t(rate: arb) -> arb_series:
        """The series of sinh(rate t) / t."""
        coefficients = [arb(0) if k % 2 else rate ** (k + 1) / arb.fac_ui(k + 1) for k in range(order)]
        return arb_series(coefficients, prec=order)

    generating = sinh_over_t(arb(count) / 2) / sinh_over_t(arb(0.5))
    return {k: generating[k] * arb.fac_ui(k) for k in range(0, order, 2)}


def _can_bound_runs(parts: Iterable[Expr], variable: Expr) -> bool:
    """Whether a bound on a whole interval of the variable can stand in for terms that have these parts.

    A factorial outside a logarithm is too steep for such a bound to be of use. And the bound on a root means only its
    real values, so it could pass over a term that has no value.
    """
    for part in parts:
        if isinstance(part, Gamma | Choose):
            return False
        if is_power(part) and not part.args[1].is_Integer and variable in part.args[0].free_symbols:
            return False
    return True


def _with_rising_factorials(term: Expr, log_factorials: Iterable[LogGamma], r: Expr) -> Expr:
    """The term rewritten so that the large parts of a ratio of factorials cancel exactly.

    With b the least of the shifts a, each other log Γ(r + a) becomes log Γ(r + b) + LogRising(r + b, a - b), where
    LogRising(z, c) = log Γ(z + c) - log Γ(z).
    """
    by_shift = {node.argument - r: node for node in log_factorials}
    shifts, _ = ranked(shift for shift in by_shift if not shift.has(r))
    if not shifts:
        return term
    least, *others = shifts
    return term.xreplace({by_shift[a]: by_shift[least] + LogRising(r + least, a - least) for a in others})


@dataclass(frozen=True)
class _Run:
    """The terms low, ..., high - 1, as a part for `adaptive_sum`."""

    terms: _Terms
    low: int
    high: int

    @cached_property
    def _direct_total(self) -> arb | None:
        """The sum term by term, if the run is short or there is no other way."""
        if self.high - self.low <= _SHORT_RUN or not self.terms.can_bound_runs:
            return self.terms.add(self.low, self.high)
        return None

    def rough(self) -> arb:
        """A cheap ball for the sum: the count times a bound on the terms."""
        if self._direct_total is not None:
            return self._direct_total
        count, middle = self.high - self.low, arb(self.low + self.high - 1) / 2
        try:
            return count * self.terms.on_box(middle, arb(0, 1) * (count - 1) / 2).real
        except NoBound:
            return arb.nan()

    def fine(self, known_size: arb, bits: int) -> arb | None:
        """The sum, with an error of about 2^-bits times its own size or `known_size`; None if it is better split.

        `known_size` is the total size of the parts of the whole sum that are already worked out.
        """
        if self._direct_total is not None or self.high - self.low <= 2 * bits:
            return self._direct_total
        try:
            return self.terms.add_by_series(self.low, self.high, known_size, bits)
        except NoBound:
            return None

    def is_below_resolution(self) -> bool:
        """Whether the working precision cannot tell the ends of the run apart."""
        return (self.high - self.low) << ctx.prec < self.high

    def halves(self) -> tuple["_Run", "_Run"]:
        """The run, split at its middle."""
        middle = (self.low + self.high) // 2
        if middle - self.terms.first >= _FARTHEST_INDEX or self._direct_total is not None:
            raise _no_bound_error()
        return _Run(self.terms, self.low, middle), _Run(self.terms, middle, self.high)


@dataclass(frozen=True)
class _Tail:
    """All terms from `low` on, as a part for `adaptive_sum`."""

    terms: _Terms
    low: int

    def rough(self) -> arb:
        """A bound on the sum."""
        return self.terms.remainder(self.low)

    def fine(self, known_size: arb, bits: int) -> arb | None:
        """None, which asks `adaptive_sum` to split the tail further.

        If the terms can only be added one by one, and the limit on their number is reached, it is the bound of `rough`
        instead.
        """
        if self.terms.can_bound_runs or self.low - self.terms.first < limits.WRITTEN_TERMS:
            return None
        return self.rough()

    def is_below_resolution(self) -> bool:
        """Never, as the range is infinite."""
        return False

    def halves(self) -> tuple[_Run, "_Tail"]:
        """The tail, split into a run as long as all the terms before it (at least _SHORT_RUN), and the rest."""
        middle = self.low + max(self.low - self.terms.first, _SHORT_RUN)
        if middle - self.terms.first >= _FARTHEST_INDEX:
            raise _no_bound_error()
        return _Run(self.terms, self.low, middle), _Tail(self.terms, middle)


def _no_bound_error() -> LimitError:
    """The refusal when splitting the range further cannot help."""
    return LimitError("cannot bound the terms of a sum")
