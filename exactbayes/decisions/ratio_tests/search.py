"""The one search behind Neyman-Pearson and minimax: the likelihood-ratio test at which a balance is zero.

The balance falls as the threshold rises. It jumps at a ratio that has positive probability, and randomising there
fills the jump. So those ratios are tried first, and what is left is a continuous equation.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from sympy import Expr, S

from exactbayes.analysis.roots.count_charts import differ_linearly
from exactbayes.analysis.roots.monotone import SearchTime, fraction_between
from exactbayes.analysis.terms import X
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.ratio_tests.equations import ByCut, ByThreshold, zero_of
from exactbayes.decisions.ratio_tests.ratio_intervals import Line, Stretch, stretches_of
from exactbayes.decisions.ratio_tests.threshold_tests import FIRST, SECOND, TIE, Balance, RatioTest
from exactbayes.decisions.rules import Actions, Interval
from exactbayes.decisions.spaces.steps import Steps
from exactbayes.distributions.kinds import Kind
from exactbayes.distributions.ratios import is_finite
from exactbayes.errors import CannotTell, NoClosedForm
from exactbayes.symbolic.build import divide, exp, log
from exactbayes.symbolic.invariants import check_equal
from exactbayes.symbolic.ordering import is_less
from exactbayes.symbolic.rationals import to_rational
from exactbayes.symbolic.signs.proved import compare, is_positive, known_sign, sign
from exactbayes.symbolic.simplify.tidy import tidy

_MOST_TRIALS, _MOST_SYMBOLIC_TRIALS = 1000, 20
_TOO_MANY_CASES = "the test has a case for each of too many outcomes"
_BY_SIDE = {-1: FIRST, 0: TIE, 1: SECOND}


@dataclass
class _Bracket:
    """The balance is positive at `low` and not at `high`."""

    balance: Balance
    low: RatioTest
    high: RatioTest

    def narrow(self, test: RatioTest) -> RatioTest | None:
        """The answer, if it has this threshold. Otherwise the test becomes an end."""
        least = self.balance.of(test)
        if is_positive(least):
            self.low = test
            return None
        test = test.randomized(S.One)
        if test.has_tie and is_positive(most := self.balance.of(test)):
            return test.randomized(S.Zero if known_sign(least) == 0 else divide(least, least - most))
        self.high = test
        return None

    def holds(self, threshold: Expr) -> bool:
        return is_less(self.low.threshold, threshold) and is_less(threshold, self.high.threshold)


def balanced_test(problem: Problem, balance: Balance) -> RatioTest:
    """If no test has a balance of zero, the nearest is at a threshold of 0 or infinity. Call it within `in_cases`."""
    strictest = RatioTest.at(problem, S.Infinity).randomized(S.One)
    if not is_positive(-balance.of(strictest)):
        return strictest
    loosest = RatioTest.at(problem, S.Zero)
    if not is_positive(balance.of(loosest)):
        return loosest
    test = _within(problem, _Bracket(balance, loosest, strictest))
    if not (problem.symbols or balance.offset.free_symbols):
        check_equal("the errors of a test are in balance", balance.of(test), S.Zero)
    return test


def _within(problem: Problem, bracket: _Bracket) -> RatioTest:
    if problem.kind is Kind.CONTINUOUS:
        return _on_the_line(problem, bracket)
    if problem.kind is Kind.SEVERAL and not is_finite(problem.likelihoods):
        return _for_normals(problem, bracket)
    are_runs = isinstance(bracket.low.partition.regions[0].outcomes, Interval)
    is_symbolic = bool(problem.symbols or bracket.balance.offset.free_symbols)
    trials = (_by_outcomes if are_runs else _by_chords)(problem, bracket)
    time = SearchTime()
    for _ in range(_MOST_SYMBOLIC_TRIALS if is_symbolic else _MOST_TRIALS):
        with time.of_trial():
            if found := bracket.narrow(next(trials)):
                return found
    if is_symbolic:
        raise NoClosedForm(_TOO_MANY_CASES)
    raise CannotTell(f"cannot find the threshold within {_MOST_TRIALS} trials")


def _by_chords(problem: Problem, bracket: _Bracket) -> Iterator[RatioTest]:
    """The mean ratio of the disputed outcomes parts them, unless they all have that ratio."""
    while True:
        low, high = bracket.low, bracket.high
        yield RatioTest.at(problem, divide(high.miss - low.miss, low.false_alarm - high.false_alarm))


def _by_outcomes(problem: Problem, bracket: _Bracket) -> Iterator[RatioTest]:
    """Each threshold halves the longest run of disputed counts, or doubles the way into an endless one."""
    line = Line(problem)

    def ratio(outcome: Expr) -> Expr:
        first, second = (likelihood.likelihood(outcome) for likelihood in problem.likelihoods)
        return divide(second, first)

    while True:
        disputed = line.disputed(bracket.low.rule, bracket.high.rule)
        runs = stretches_of(disputed)
        if any(run.high.free_symbols or run.low.free_symbols for run in runs):
            raise NoClosedForm("the test has no formula while the range of the counts is unknown")
        run = max(runs, key=lambda run: (run.high is S.Infinity, run.high.is_Integer and run.high.p - run.low.p))
        if run.high is S.Infinity:
            if (
                bracket.balance.offset.free_symbols
                and not problem.statement.assume
                and run.formulas.flat_ratio() is None
            ):
                raise NoClosedForm(_TOO_MANY_CASES)
            middle = 2 * run.low - line.support[0].low
        else:  # a little off the centre, where a symmetric ratio is level and its crossings are hard to prove
            middle = run.low + 15 * (run.high.p - run.low.p - 1) // 32
        if run.high == run.low + 1:
            threshold = ratio(runs[len(runs) // 2].low)
            verdicts = [[(each.low, _BY_SIDE[compare(ratio(each.low), threshold)])] for each in runs]
        elif len(runs) == 1 and (verdict := _linear_verdict(run, middle)):
            threshold, verdicts = ratio(middle), [verdict]
        else:
            yield RatioTest.at(problem, _parting(*map(run.formulas.ratio_at, (middle, middle + 1))))
            continue
        yield RatioTest(problem, threshold, line.rule(disputed, verdicts))


def _parting(one: Expr, other: Expr) -> Expr:
    """A short threshold between two ratios, at which there is no tie to prove, unless they are equal."""
    if one.free_symbols or other.free_symbols or not (order := compare(other, one)):
        return tidy(one)
    return exp(to_rational(fraction_between(*(log(one), log(other))[::order])))


def _linear_verdict(run: Stretch, outcome: Expr) -> Steps[Actions] | None:
    """Where the log-ratio is a line, its slope orders the run about any outcome but the last."""
    terms = (*run.formulas.first, *run.formulas.second)
    if len(terms) != 2 or not differ_linearly(*terms):
        return None
    slope = sign(terms[1].over(terms[0]).shape.get(X, S.Zero))
    return [(run.low, _BY_SIDE[-slope]), (outcome, TIE), (outcome + 1, _BY_SIDE[slope])][run.low == outcome :]


def _on_the_line(problem: Problem, bracket: _Bracket) -> RatioTest:
    line = Line(problem)
    shared = [formulas for formulas in line.formulas if formulas.first and formulas.second]
    for level in (formulas.flat_ratio() for formulas in shared):
        if level is not None and bracket.holds(level) and (found := bracket.narrow(RatioTest.at(problem, level))):
            return found
    edge_ratios = (level for formulas in shared for level in formulas.edge_ratios() if bracket.holds(level))
    while sign(bracket.balance.of(bracket.high)):
        if cuts := ByCut.of(problem, line, line.disputed(bracket.low.rule, bracket.high.rule)):
            return zero_of(bracket.balance, cuts)
        level = next(edge_ratios, None)
        if level is None:
            return zero_of(bracket.balance, ByThreshold(problem, bracket.low.threshold, bracket.high.threshold))
        with suppress(CannotTell):  # the ratio at an edge only helps to find a closed form
            if found := bracket.narrow(RatioTest.at(problem, level)):
                return found
    return bracket.high


def _for_normals(problem: Problem, bracket: _Bracket) -> RatioTest:
    """Their ratio has no jumps, unless the classes are the same."""
    even = RatioTest.at(problem, S.One)
    found = bracket.narrow(even) if even.has_tie else None
    return found or zero_of(bracket.balance, ByThreshold(problem, S.Zero, S.Infinity))
