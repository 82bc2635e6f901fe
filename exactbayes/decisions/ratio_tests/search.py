"""The one search behind Neyman-Pearson and minimax: the likelihood-ratio test at which a balance is zero.

A balance is a linear function of the test's two error rates, such as false alarm - α. It falls as the threshold
rises. It jumps at a ratio that has positive probability, and randomising there fills the jump. So those ratios are
tried first, and what is left is a continuous equation. An outcome is disputed while the two tests that bracket the
answer decide it differently.

The ratio is f₂ / f₁, and a test takes the second class where that exceeds its threshold. A *trial* is a test that is
tried in order to narrow the bracket. A *run* is an interval of consecutive counts, and a *piece* is an interval on
which each likelihood has one formula.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from sympy import Expr, S

from exactbayes.analysis.roots.count_charts import differ_linearly
from exactbayes.analysis.roots.monotone import SearchTime, fraction_between
from exactbayes.analysis.terms import X
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.ratio_tests.equations import ByCut, ByThreshold, balanced_member
from exactbayes.decisions.ratio_tests.ratio_intervals import (
    DisputedInterval,
    LikelihoodRatio,
    RatioPiece,
    disputed_intervals,
)
from exactbayes.decisions.ratio_tests.threshold_tests import (
    EITHER,
    FIRST,
    SECOND,
    Balance,
    RatioTest,
    depends_on_symbols,
)
from exactbayes.decisions.rules import Actions, Interval
from exactbayes.decisions.spaces.ordered import OrderedSpace
from exactbayes.decisions.spaces.steps import Steps
from exactbayes.errors import CannotTell, NoClosedForm
from exactbayes.symbolic.build import divide, exp, log
from exactbayes.symbolic.invariants import check_equal
from exactbayes.symbolic.ordering import is_less
from exactbayes.symbolic.rationals import to_rational
from exactbayes.symbolic.signs.proved import compare, is_positive, known_sign, sign
from exactbayes.symbolic.simplify.tidy import tidy

_MOST_TRIALS, _MOST_SYMBOLIC_TRIALS = 1000, 20
_TOO_MANY_CASES = "the test has a case for each of too many outcomes"
_BY_SIDE: dict[int, Actions] = {-1: FIRST, 0: EITHER, 1: SECOND}  # by the sign of ratio - threshold


@dataclass
class _Bracket:
    """Two tests with the answer between them: the balance is positive at `low`, and is not at `high`."""

    balance: Balance
    low: RatioTest
    high: RatioTest

    def narrow(self, test: RatioTest) -> RatioTest | None:
        """Try a test's threshold: return the balanced test if it has that threshold, with its ties randomised.

        Otherwise return None, and make the test an end of the bracket.
        """
        least = self.balance.of(test)  # with ties decided for the first class
        if is_positive(least):
            self.low = test
            return None
        test = test.randomized(S.One)
        if test.has_tie:
            most = self.balance.of(test)
            if is_positive(most):
                return test.randomized(S.Zero if known_sign(least) == 0 else divide(least, least - most))
        self.high = test
        return None

    def holds(self, threshold: Expr) -> bool:
        """Whether the threshold lies strictly between those of the two tests."""
        return is_less(self.low.threshold, threshold) and is_less(threshold, self.high.threshold)


def balanced_test(problem: Problem, balance: Balance) -> RatioTest:
    """The test whose balance is zero or, if none has that, the nearest: the one with a threshold of 0 or infinity.

    Call it within `in_cases`, which repeats a computation for each case of the symbols, such as α < 1/8.
    """
    strictest = RatioTest.at(problem, S.Infinity).randomized(S.One)
    if not is_positive(-balance.of(strictest)):
        return strictest
    loosest = RatioTest.at(problem, S.Zero)
    if not is_positive(balance.of(loosest)):
        return loosest
    test = _search(problem, _Bracket(balance, loosest, strictest))
    if not depends_on_symbols(problem, balance):
        check_equal("the errors of a test are in balance", balance.of(test), S.Zero)
    return test


def _search(problem: Problem, bracket: _Bracket) -> RatioTest:
    """The balanced test within the bracket, by the method that suits the sample space."""
    space = problem.space
    if isinstance(space, OrderedSpace):
        if space.is_real_line:
            return _on_the_line(problem, LikelihoodRatio(space), bracket)
        if isinstance(bracket.low.partition.regions[0].outcomes, Interval):
            return _by_trials(problem, bracket, _trials_on_counts(problem, space, bracket))
    if space.is_vector and not space.is_finite:
        return _for_normals(problem, bracket)
    return _by_trials(problem, bracket, _trials_by_chords(problem, bracket))


def _by_trials(problem: Problem, bracket: _Bracket, trials: Iterator[RatioTest]) -> RatioTest:
    """The balanced test for discrete outcomes. Each trial is chosen after the one before has narrowed the bracket."""
    is_symbolic = depends_on_symbols(problem, bracket.balance)
    time = SearchTime()
    for _ in range(_MOST_SYMBOLIC_TRIALS if is_symbolic else _MOST_TRIALS):
        with time.of_trial():
            if answer := bracket.narrow(next(trials)):
                return answer
    if is_symbolic:
        raise NoClosedForm(_TOO_MANY_CASES)
    raise CannotTell(f"cannot find the threshold within {_MOST_TRIALS} trials")


def _trials_by_chords(problem: Problem, bracket: _Bracket) -> Iterator[RatioTest]:
    """Trials whose threshold is P₂(disputed) / P₁(disputed), the slope of the ROC curve's chord across the bracket.

    That is a mean of the disputed outcomes' ratios, so it splits them in two unless they all have the same ratio.
    """
    while True:
        low, high = bracket.low, bracket.high
        yield RatioTest.at(problem, divide(high.miss - low.miss, low.false_alarm - high.false_alarm))


def _trials_on_counts(problem: Problem, space: OrderedSpace, bracket: _Bracket) -> Iterator[RatioTest]:
    """Trials that each halve the longest run of disputed counts or, if it is endless, go twice as far out."""
    ratio = LikelihoodRatio(space)
    while True:
        dispute = ratio.dispute(bracket.low.rule, bracket.high.rule)
        runs = disputed_intervals(dispute)
        longest = _longest(runs)
        if longest.high is S.Infinity:
            is_rate_free = bracket.balance.offset.free_symbols and not problem.statement.assume
            if is_rate_free and longest.piece.flat_ratio() is None:
                raise NoClosedForm(_TOO_MANY_CASES)
            middle = 2 * longest.low - ratio.support[0].low
        else:  # a little off the centre, where a symmetric ratio is level and its crossings are hard to prove
            middle = longest.low + 15 * (longest.high.p - longest.low.p - 1) // 32
        if longest.high == longest.low + 1:  # every run is a single count
            threshold = _ratio_at(space, runs[len(runs) // 2].low)
            verdicts = [[(run.low, _BY_SIDE[compare(_ratio_at(space, run.low), threshold)])] for run in runs]
            yield RatioTest(problem, threshold, ratio.settled(dispute, verdicts))
        elif len(runs) == 1 and (verdict := _linear_verdict(longest, middle)):
            yield RatioTest(problem, _ratio_at(space, middle), ratio.settled(dispute, [verdict]))
        else:
            threshold = _threshold_between(longest.piece.ratio_at(middle), longest.piece.ratio_at(middle + 1))
            yield RatioTest.at(problem, threshold)


def _longest(runs: list[DisputedInterval]) -> DisputedInterval:
    """The first of the longest runs of counts. Their ends must be numbers."""
    if any(run.high.free_symbols or run.low.free_symbols for run in runs):
        raise NoClosedForm("the test has no formula while the range of the counts is unknown")
    if runs[-1].high is S.Infinity:
        return runs[-1]
    return max(runs, key=lambda run: run.high.p - run.low.p)


def _ratio_at(space: OrderedSpace, outcome: Expr) -> Expr:
    """P(outcome | second class) / P(outcome | first class)."""
    first, second = space.likelihoods_at(outcome)
    return divide(second, first)


def _threshold_between(one: Expr, other: Expr) -> Expr:
    """A threshold with a short formula strictly between two ratios, so that neither has to be proved to tie with it.

    It is the ratio `one` itself if the two are equal or hold symbols.
    """
    order = 0 if one.free_symbols or other.free_symbols else compare(other, one)
    if not order:
        return tidy(one)
    low, high = (one, other) if order > 0 else (other, one)
    return exp(to_rational(fraction_between(log(low), log(high))))


def _linear_verdict(run: DisputedInterval, outcome: Expr) -> Steps[Actions] | None:
    """The decisions on a run of counts, as a step function, of the test whose threshold is the ratio at `outcome`.

    `outcome` must not be the run's last count. None unless the log-ratio is linear in the count, in which case its
    slope tells which class is taken on each side of `outcome`.
    """
    terms = (*run.piece.first, *run.piece.second)
    if len(terms) != 2 or not differ_linearly(*terms):
        return None
    slope = sign(terms[1].over(terms[0]).shape.get(X, S.Zero))
    before = [] if run.low == outcome else [(run.low, _BY_SIDE[-slope])]
    return [*before, (outcome, EITHER), (outcome + 1, _BY_SIDE[slope])]


def _on_the_line(problem: Problem, ratio: LikelihoodRatio, bracket: _Bracket) -> RatioTest:
    """The balanced test for a continuous feature: at a level where the ratio is flat, or else by an equation.

    The ratios at the edges of the pieces are tried only until the disputed set is simple enough for a closed form.
    """
    shared = [piece for piece in ratio.pieces if piece.first and piece.second]
    if answer := _at_flat_ratio(problem, shared, bracket):
        return answer
    edge_ratios = (level for piece in shared for level in piece.edge_ratios() if bracket.holds(level))
    while sign(bracket.balance.of(bracket.high)):
        if cuts := ByCut.of(problem, ratio, ratio.dispute(bracket.low.rule, bracket.high.rule)):
            return balanced_member(bracket.balance, cuts)
        level = next(edge_ratios, None)
        if level is None:
            return balanced_member(bracket.balance, ByThreshold(problem, bracket.low.threshold, bracket.high.threshold))
        try:
            answer = bracket.narrow(RatioTest.at(problem, level))
        except CannotTell:  # the ratio at an edge only helps to find a closed form
            continue
        if answer:
            return answer
    return bracket.high


def _at_flat_ratio(problem: Problem, pieces: list[RatioPiece], bracket: _Bracket) -> RatioTest | None:
    """The balanced test, if its threshold is the constant ratio of some piece. Each such ratio narrows the bracket."""
    for piece in pieces:
        level = piece.flat_ratio()
        if level is not None and bracket.holds(level) and (answer := bracket.narrow(RatioTest.at(problem, level))):
            return answer
    return None


def _for_normals(problem: Problem, bracket: _Bracket) -> RatioTest:
    """The balanced test for normal vectors. Their balance has no jumps, unless the classes are the same."""
    even = RatioTest.at(problem, S.One)
    answer = bracket.narrow(even) if even.has_tie else None
    return answer or balanced_member(bracket.balance, ByThreshold(problem, S.Zero, S.Infinity))
