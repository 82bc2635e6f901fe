"""The sign of a sum of terms over a range of integers, without visiting each of them."""

from collections.abc import Iterable, Sequence
from functools import cache, reduce

from flint import arb
from sympy import Add, Expr, Integer, Rational, S

from exactbayes.analysis.piecewise import joined
from exactbayes.analysis.roots.charts import SignChart
from exactbayes.analysis.roots.line_charts import by_sign, line_chart
from exactbayes.analysis.terms import Term, X
from exactbayes.errors import CannotTell
from exactbayes.symbolic.balls import whole_near
from exactbayes.symbolic.build import exp, floor, log
from exactbayes.symbolic.enclosure import enclose
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.rationals import bit_size
from exactbayes.symbolic.signs.proved import sign
from exactbayes.symbolic.substitution import substitute

_THRESHOLD_BITS = (128, 2_000, 70_000)  # the last places a zero as large as a parameter may be
_MOST_STEPS = 50_000
_Runs = list[tuple[int, int]]  # the first outcome of each run, and its sign


def count_chart(terms: Iterable[Term], low: Expr, high: Expr) -> SignChart:
    """The chart on low <= r < high, for numbers only. The statistics are X, loggamma(c + X) and loggamma(c - X)."""
    terms, sides = by_sign(terms)
    if len(sides) < 2:
        return SignChart((), (next(iter(sides), 0),))
    last = None if high is S.Infinity else high.p - 1
    runs = None
    if len(terms) == 2 and differ_linearly(*terms):
        pair = sides[1][0], sides[-1][0].times(S.NegativeOne)
        found = (Lines(pair, bits).runs(0, 1, low.p, last) for bits in _THRESHOLD_BITS)
        runs = next(filter(None, found), None)
    runs = runs or _bisected(terms, low.p, last)
    return SignChart(tuple(Integer(start) for start, _ in runs[1:]), tuple(side for _, side in runs))


def differ_linearly(first: Term, second: Term) -> bool:
    """Whether the logarithm of their ratio is linear in X."""
    return {**first.shape, X: None} == {**second.shape, X: None}


def real_chart(terms: Iterable[Term]) -> SignChart | None:
    """Where two terms have a log-ratio that is a line: its chart over the reals, with the working."""
    terms, _ = by_sign(terms)
    return line_chart(terms, S.NegativeInfinity, S.Infinity) if len(terms) == 2 and differ_linearly(*terms) else None


class Lines:
    """Positive terms whose logarithms differ by lines, with each line as two balls."""

    def __init__(self, terms: Sequence[Term], bits: int = _THRESHOLD_BITS[0]) -> None:
        self.terms, self.bits = terms, bits
        with working_precision(bits):
            self.slopes = [enclose(term.shape.get(X, S.Zero)) for term in terms]
            self.offsets = [enclose(term.weight).log() + enclose(term.constant) for term in terms]

    def runs(self, one: int, other: int, first: int, last: int | None) -> _Runs | None:
        """The signs of one term less the other, unless the balls cannot place their crossing."""
        with working_precision(self.bits):
            slope = self.slopes[one] - self.slopes[other]
            zero = (self.offsets[other] - self.offsets[one]) / slope
            if not (zero.rad() < 0.25 and abs(zero) < 1 << (self.bits - 32)):
                return None
            (whole, is_past_whole), rising = whole_near(zero), 1 if slope > 0 else -1
        if whole < first or (last is not None and whole > last):
            return [(first, rising if whole < first else -rising)]
        at_whole = -rising
        if not is_past_whole:
            at_whole = _sign_at([self.terms[one], self.terms[other].times(S.NegativeOne)], whole)
        before, after = [(first, -rising)] * (first < whole), [(whole + 1, rising)] * (whole != last)
        return joined([*before, (whole, at_whole), *after])


def _sign_at(terms: Sequence[Term], outcome: int) -> int:
    at = {X: Integer(outcome)}
    if len(terms) == 2:  # the logarithm of the ratio forms no large power
        ratio = terms[0].over(terms[1].times(S.NegativeOne))
        return sign(terms[0].weight) * sign(log(ratio.weight) + substitute(ratio.exponent, at))
    return sign(Add(*(term.weight * exp(substitute(term.over(terms[0]).exponent, at)) for term in terms)))


def _turns(ratio: Term, first: int, last: int | None) -> tuple[list[int], bool]:
    """Outcomes between which the ratio is monotone, and whether it ends by rising."""
    logarithms = []  # of ratio(r + 1) / ratio(r), by Γ(z + 1) = z Γ(z)
    for statistic, coefficient in ratio.shape.items():
        if statistic != X:
            argument = statistic.args[0]
            ascends = not (argument - X).has(X)
            logarithms.append((log(argument), coefficient) if ascends else (log(argument - 1), -coefficient))
    if last is not None and last - first < 2:
        return [], True
    step = [Term.of(ratio.shape.get(X, S.Zero), *logarithms), Term(S.NegativeOne, S.Zero, {})]
    chart = line_chart(step, Integer(first), S.Infinity if last is None else Integer(last - 1))
    return [floor(point).p + shift for point in chart.points for shift in (0, 1)], chart.signs[-1] == 1


def _bisected(terms: Sequence[Term], first: int, last: int | None) -> _Runs:
    """Split the range until the terms of one sign provably outweigh the others on each part."""
    sides = [sign(term.weight) for term in terms]
    logarithms = [log(side * term.weight) + term.exponent for side, term in zip(sides, terms, strict=True)]
    # Classes that differ only in their last digits need as many bits to tell apart.
    bits = 96 + 2 * max(bit_size(number) for logarithm in logarithms for number in logarithm.atoms(Rational) | {S.One})

    @cache
    def heights(outcome: int) -> list[arb]:
        with working_precision(bits + 2 * outcome.bit_length()):
            return [enclose(logarithm, {X: arb(outcome)}) for logarithm in logarithms]

    @cache
    def turns(index: int, leader: int) -> tuple[list[int], bool]:
        return _turns(terms[index].over(terms[leader]), first, last)

    def common_sign(start: int, end: int | None) -> int | None:
        """A ratio to the leading term takes its extremes at the ends of the part or at its own turns."""
        leader = max(range(len(terms)), key=lambda index: heights(start)[index].mid())
        # The leader may be outweighed by several lesser terms, so either sign may be proved.
        return next((side for side in (sides[leader], -sides[leader]) if outweighs(side, leader, start, end)), None)

    def outweighs(side: int, leader: int, start: int, end: int | None) -> bool:
        margin = arb(side * sides[leader])
        for index in range(len(terms)):
            if index == leader:
                continue
            points, ends_rising = turns(index, leader) if start != end else ([], False)
            opposes = sides[index] != side
            if end is None and opposes and ends_rising:
                return False
            if end is None and not opposes and not ends_rising:
                continue  # the ratio is at least 0
            inner = [point for point in points if start < point and (end is None or point < end)]
            at = [heights(point) for point in (start, *inner, start if end is None else end)]
            with working_precision(bits):
                gaps = [height[index] - height[leader] for height in at]
                extreme = reduce(arb.max if opposes else arb.min, gaps)  # unlike Python's, these keep a nan
                margin += -extreme.upper().exp() if opposes else extreme.lower().exp()
        return bool(margin > 0)

    runs: _Runs = []
    parts = [(first, last)]
    for _ in range(_MOST_STEPS):
        if not parts:
            return joined(runs)
        start, end = parts.pop()
        side = common_sign(start, end)
        if side is None and start != end:
            middle = 2 * start - first if end is None else (start + end) // 2
            parts += [(middle + 1, end), (start, middle)]
        else:
            runs.append((start, _sign_at(terms, start) if side is None else side))
    raise CannotTell("cannot prove where the classes cross: their probabilities stay too close over too many outcomes")
