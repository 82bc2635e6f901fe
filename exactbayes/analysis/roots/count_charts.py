"""The sign of a sum of terms over a range of integers, without visiting each of them.

A term is weight * exp(constant + Σ coefficient * statistic). Over the integers the statistics are X, loggamma(c + X)
and loggamma(c - X), which covers the binomial, Poisson and their like. A ball is an interval proved to hold a number.

A *sign chart* lists the points at which a function changes sign, and its sign between them. An *outcome* is one of the
integers, and a *run* is a range of consecutive outcomes on which the sum has one sign.
"""

from collections.abc import Iterable, Sequence
from functools import cache, reduce

from flint import arb
from sympy import Add, Expr, Integer, Rational, S

from exactbayes.analysis.piecewise import merge_equal_steps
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

_THRESHOLD_BITS = (128, 2_000, 70_000)  # the last can locate a zero as large as the largest parameter
_MOST_STEPS = 50_000
_Runs = list[tuple[int, int]]  # the first outcome of each run, and its sign


def count_chart(terms: Iterable[Term], low: Expr, high: Expr) -> SignChart:
    """The sign chart of the sum on the integers low <= r < high. The terms may hold no symbol but X."""
    terms, sides = by_sign(terms)
    if len(sides) < 2:
        return SignChart.constant(next(iter(sides), 0))
    last = None if high is S.Infinity else high.p - 1
    runs = None
    if len(terms) == 2 and differ_linearly(*terms):
        runs = _runs_by_threshold(sides[1][0], sides[-1][0].times(S.NegativeOne), low.p, last)
    if runs is None:
        runs = _Bisection(terms, low.p, last).runs()
    return SignChart(tuple(Integer(start) for start, _ in runs[1:]), tuple(side for _, side in runs))


def differ_linearly(first: Term, second: Term) -> bool:
    """Whether the logarithm of the ratio of the two terms is linear in X."""
    return {**first.shape, X: None} == {**second.shape, X: None}


def real_chart(terms: Iterable[Term]) -> SignChart | None:
    """The sign chart with X taken as real, if the sum is of two terms whose log-ratio is linear; otherwise None.

    The chart also records how its equation was solved, for a derivation to show.
    """
    terms, _ = by_sign(terms)
    if len(terms) == 2 and differ_linearly(*terms):
        return line_chart(terms, S.NegativeInfinity, S.Infinity)
    return None


def _runs_by_threshold(one: Term, other: Term, first: int, last: int | None) -> _Runs | None:
    """The runs of the sign of one - other from first to last, for positive terms whose log-ratio is linear.

    Rising precisions are tried. None if none of them locates the zero of the log-ratio among the integers.
    """
    for bits in _THRESHOLD_BITS:
        if runs := LogLinearTerms((one, other), bits).runs(0, 1, first, last):
            return runs
    return None


class LogLinearTerms:
    """Positive terms of which any two cross at most once, so that they can be compared quickly.

    The logarithm of term i is slopes[i] * X + offsets[i], plus a function of X that all share. The slopes and the
    offsets are balls, at a precision of `bits`.
    """

    def __init__(self, terms: Sequence[Term], bits: int = _THRESHOLD_BITS[0]) -> None:
        self.terms, self.bits = terms, bits
        with working_precision(bits):
            self.slopes = [enclose(term.shape.get(X, S.Zero)) for term in terms]
            self.offsets = [enclose(term.weight).log() + enclose(term.constant) for term in terms]

    def runs(self, one: int, other: int, first: int, last: int | None) -> _Runs | None:
        """The runs of the sign of terms[one] - terms[other], from first to last (None is ∞).

        None if the balls are too wide to locate the crossing among the integers.
        """
        with working_precision(self.bits):
            slope = self.slopes[one] - self.slopes[other]
            zero = (self.offsets[other] - self.offsets[one]) / slope
            if not (zero.rad() < 0.25 and abs(zero) < 1 << (self.bits - 32)):
                return None
            whole, is_past_whole = whole_near(zero)
            sign_after = 1 if slope > 0 else -1
        if whole < first:
            return [(first, sign_after)]
        if last is not None and whole > last:
            return [(first, -sign_after)]
        runs = [(first, -sign_after)] if first < whole else []
        if is_past_whole:
            runs.append((whole, -sign_after))
        else:
            runs.append((whole, _sign_at([self.terms[one], self.terms[other].times(S.NegativeOne)], whole)))
        if whole != last:
            runs.append((whole + 1, sign_after))
        return merge_equal_steps(runs)


def _sign_at(terms: Sequence[Term], outcome: int) -> int:
    """The exact sign of the sum at one outcome. If there are just two terms, they have opposite signs."""
    at: dict[Expr, Expr] = {X: Integer(outcome)}
    if len(terms) == 2:  # the logarithm of the ratio forms no large power
        ratio = terms[0].over(terms[1].times(S.NegativeOne))
        return sign(terms[0].weight) * sign(log(ratio.weight) + substitute(ratio.exponent, at))
    return sign(Add(*(term.weight * exp(substitute(term.over(terms[0]).exponent, at)) for term in terms)))


def _turning_points(ratio: Term, first: int, last: int | None) -> tuple[list[int], bool]:
    """Outcomes between which the ratio is monotone, and whether it ends by rising.

    They come from the sign of ratio(r + 1) / ratio(r) - 1, which has no factorial, since Γ(z + 1) = z Γ(z).
    """
    if last is not None and last - first < 2:
        return [], True
    logarithms = []
    for statistic, coefficient in ratio.shape.items():
        if statistic != X:
            argument = statistic.args[0]
            ascends = not (argument - X).has(X)
            logarithms.append((log(argument), coefficient) if ascends else (log(argument - 1), -coefficient))
    step = [Term.of(ratio.shape.get(X, S.Zero), *logarithms), Term(S.NegativeOne, S.Zero, {})]
    chart = line_chart(step, Integer(first), S.Infinity if last is None else Integer(last - 1))
    return [floor(point).p + shift for point in chart.points for shift in (0, 1)], chart.signs[-1] == 1


class _Bisection:
    """Splits the outcomes from first to last until, on each part, the terms of one sign provably outweigh the others.

    The end of a part is included in it, and is None if the part has no end.
    """

    def __init__(self, terms: Sequence[Term], first: int, last: int | None) -> None:
        self.terms, self.first, self.last = terms, first, last
        self.signs = [sign(term.weight) for term in terms]
        self.logarithms = [
            log(side * term.weight) + term.exponent for side, term in zip(self.signs, terms, strict=True)
        ]
        # Classes that differ only in their last digits need as many bits to tell apart.
        rationals = [number for logarithm in self.logarithms for number in logarithm.atoms(Rational)]
        self.bits = 96 + 2 * max(map(bit_size, [S.One, *rationals]))
        self._heights = cache(self._heights_at)
        self._turns = cache(self._turns_of)

    def runs(self) -> _Runs:
        """The runs of the sum's sign."""
        runs: _Runs = []
        parts = [(self.first, self.last)]
        for _ in range(_MOST_STEPS):
            if not parts:
                return merge_equal_steps(runs)
            start, end = parts.pop()
            side = self._common_sign(start, end)
            if side is not None:
                runs.append((start, side))
            elif start == end:
                runs.append((start, _sign_at(self.terms, start)))
            else:
                middle = 2 * start - self.first if end is None else (start + end) // 2
                parts += [(middle + 1, end), (start, middle)]
        raise CannotTell(
            "cannot prove where the classes cross: their probabilities stay too close over too many outcomes"
        )

    def _heights_at(self, outcome: int) -> list[arb]:
        """log |term| of each term, at one outcome."""
        with working_precision(self.bits + 2 * outcome.bit_length()):
            return [enclose(logarithm, {X: arb(outcome)}) for logarithm in self.logarithms]

    def _turns_of(self, index: int, leader: int) -> tuple[list[int], bool]:
        """The turning points of the ratio of two terms, and whether it ends by rising."""
        return _turning_points(self.terms[index].over(self.terms[leader]), self.first, self.last)

    def _common_sign(self, start: int, end: int | None) -> int | None:
        """The sign of the sum on all outcomes from start to end; None if it is not proved to have just one.

        The terms are compared with the *leader*, the term that is largest at `start`.
        """
        heights = self._heights(start)
        leader = max(range(len(heights)), key=lambda index: heights[index].mid())
        # The leader may be outweighed by several lesser terms, so either sign may be proved.
        for side in (self.signs[leader], -self.signs[leader]):
            if self._outweighs(side, leader, start, end):
                return side
        return None

    def _outweighs(self, side: int, leader: int, start: int, end: int | None) -> bool:
        """Whether the sum is proved to have the sign `side` from start to end, by bounds on each |term / leader|."""
        margin = arb(side * self.signs[leader])
        for index in range(len(self.terms)):
            if index == leader:
                continue
            opposes = self.signs[index] != side
            ratio = self._extreme_ratio(index, leader, start, end, is_greatest=opposes)
            if ratio is None:
                return False
            with working_precision(self.bits):
                margin += -ratio if opposes else ratio
        return margin > 0

    def _extreme_ratio(self, index: int, leader: int, start: int, end: int | None, *, is_greatest: bool) -> arb | None:
        """An upper or a lower bound on |term / leader| over a part. None if the ratio may rise for ever.

        The ratio takes its extremes at the ends of the part or at its own turning points.
        """
        turns, ends_rising = self._turns(index, leader) if start != end else ([], False)
        outcomes = [start, *(turn for turn in turns if start < turn and (end is None or turn < end))]
        if end is not None:
            outcomes.append(end)
        elif is_greatest == ends_rising:  # the extreme is approached at infinity
            return None if is_greatest else arb(0)
        heights = [self._heights(outcome) for outcome in outcomes]
        with working_precision(self.bits):
            gaps = [height[index] - height[leader] for height in heights]
            if is_greatest:  # unlike Python's, flint's max and min keep a nan
                return reduce(arb.max, gaps).upper().exp()
            return reduce(arb.min, gaps).lower().exp()
