"""Families of tests along which a balance is continuous, and its zero: in closed form, or else as a proved root.

A test takes the second class where f₂ / f₁ exceeds a threshold. A balance is a linear function of its two error rates
that falls as the threshold rises, such as false alarm - α.

In a search, two tests bracket the wanted one. An interval is *disputed* if they decide it differently, and a `Dispute`
records where they agree and where they do not. A *tie* is a region on which f₂ / f₁ equals the threshold. A *case* is a
condition on the symbols, or on the unknown, within which one formula holds.
"""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Protocol

from sympy import Expr, Symbol

from exactbayes.analysis.roots.closed_forms import closed_root
from exactbayes.analysis.roots.monotone import falling_root
from exactbayes.analysis.splitting import Case, in_cases
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.ratio_tests.ratio_intervals import (
    Dispute,
    DisputedInterval,
    LikelihoodRatio,
    disputed_intervals,
)
from exactbayes.decisions.ratio_tests.threshold_tests import FIRST, SECOND, Balance, RatioTest, depends_on_symbols
from exactbayes.decisions.rules import Actions
from exactbayes.decisions.spaces.steps import Steps
from exactbayes.errors import CannotTell, NoClosedForm
from exactbayes.symbolic.build import exp, log
from exactbayes.symbolic.cases.assumptions import in_force
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.nodes import INFINITIES
from exactbayes.symbolic.signs.proved import sign

_UNKNOWN = Symbol("u*")  # no user can write this name
_MOST_CASES = 12


class FamilyOfTests(Protocol):
    """Likelihood-ratio tests indexed by a real parameter, the *point*, in an open range.

    The threshold rises with the point.
    """

    @property
    def problem(self) -> Problem:
        """The problem of two classes."""

    @property
    def range(self) -> tuple[Expr, Expr]:
        """The ends of the range, which may be infinite."""

    def test(self, point: Expr) -> RatioTest:
        """The test at a point of the range."""


@dataclass(frozen=True)
class ByCut:
    """Tests indexed by where their decision changes, the *cut*, inside the one disputed `interval`.

    The cut is at x = direction * point. Either the likelihood ratio is monotone on the interval, and `centre` is None;
    or it is symmetric about `centre` and monotone to its right, and the decision changes at the cut's mirror image too.
    Outside the interval, the tests decide as both bracketing tests do.
    """

    problem: Problem
    ratio: LikelihoodRatio
    dispute: Dispute
    interval: DisputedInterval
    direction: int  # 1 if the ratio rises at the cut, and -1 if it falls
    centre: Expr | None

    @classmethod
    def of(cls, problem: Problem, ratio: LikelihoodRatio, dispute: Dispute) -> "ByCut | None":
        """The family, if just one interval is disputed and the ratio is monotone or symmetric on it; else None."""
        interval, *others = disputed_intervals(dispute)
        slopes = [] if others else interval.slope_signs()
        if not slopes:
            return None
        last_turn, direction = slopes[-1]
        if len(slopes) == 1 and direction:
            return cls(problem, ratio, dispute, interval, direction, None)
        if len(slopes) == 2 and interval.is_symmetric(last_turn):
            return cls(problem, ratio, dispute, interval, direction, last_turn)
        return None

    @property
    def range(self) -> tuple[Expr, Expr]:
        """The values of direction * cut."""
        low = self.interval.low if self.centre is None else self.centre
        high = self.interval.high
        return (low, high) if self.direction > 0 else (-high, -low)

    def test(self, point: Expr) -> RatioTest:
        """The test whose threshold is the ratio at the cut."""
        cut = self.direction * point
        before, after = (FIRST, SECOND) if self.direction > 0 else (SECOND, FIRST)
        verdict: Steps[Actions]
        if self.centre is None:
            verdict = [(self.interval.low, before), (cut, after)]
        else:
            verdict = [(self.interval.low, after), (2 * self.centre - cut, before), (cut, after)]
        rule = self.ratio.settled(self.dispute, [verdict])
        return RatioTest(self.problem, self.interval.piece.ratio_at(cut), rule)


@dataclass(frozen=True)
class ByThreshold:
    """The tests with the threshold exp(point), between the thresholds `low` and `high`."""

    problem: Problem
    low: Expr
    high: Expr

    @property
    def range(self) -> tuple[Expr, Expr]:
        """The values of log(threshold)."""
        return log(self.low), log(self.high)

    def test(self, point: Expr) -> RatioTest:
        """The test with the threshold exp(point)."""
        return RatioTest.at(self.problem, exp(point))


def balanced_member(balance: Balance, family: FamilyOfTests) -> RatioTest:
    """The test of the family whose balance is zero.

    The balance must be positive at the start of the family's range, and negative at its end.
    """
    point = _closed_form(balance, family)
    if point is None:
        if depends_on_symbols(family.problem, balance):
            raise NoClosedForm("the threshold has no closed form")
        point = falling_root(partial(_balance_at, balance, family), *family.range)
    test = family.test(point)
    if test.has_tie:  # the balance jumps here, and need not be zero
        raise CannotTell("cannot tell the test: the likelihood ratio is constant where its formula does not show that")
    return test


def _balance_at(balance: Balance, family: FamilyOfTests, point: Expr) -> Expr:
    """The balance of the test at a point. It is no closure, so that a root which holds it can be pickled."""
    return balance.of(family.test(point))


def _closed_form(balance: Balance, family: FamilyOfTests) -> Expr | None:
    """A formula for the point at which the balance is zero, or None if none is found.

    The balance is worked out with the point as an unknown symbol, which gives a formula for each case of that unknown.
    The balance is continuous if no case has a tie. If it varies in just one case, and is not zero in the others, then
    it changes sign inside that one, and so does that case's formula.
    """
    cases = _cases_of_unknown_point(balance, family)
    if cases is None or any(case.result.has_tie for case in cases):
        return None
    formulas = [case.result.balance for case in cases if _UNKNOWN not in case.substitution]  # single points aside
    varying = [formula for formula in formulas if formula.has(_UNKNOWN)]
    if len(varying) != 1 or any(sign(formula) == 0 for formula in formulas if not formula.has(_UNKNOWN)):
        return None
    return closed_root(varying[0], _UNKNOWN, family.range)


class _AtUnknown(NamedTuple):
    """The balance as a formula in the unknown point, and whether the test has a tie, in one case of that point."""

    balance: Expr
    has_tie: bool


def _cases_of_unknown_point(balance: Balance, family: FamilyOfTests) -> list[Case[_AtUnknown]] | None:
    """The balance as a piecewise function of an unknown point of the family's range: a formula for each case.

    None if there is no formula, or there are too many cases.
    """
    low, high = family.range
    ends = ((low, _UNKNOWN), (_UNKNOWN, high))
    inside = in_force().given(Relation(a, "<", b) for a, b in ends if a not in INFINITIES and b not in INFINITIES)

    def at_unknown() -> _AtUnknown:
        """The result in the case that is in force."""
        test = family.test(_UNKNOWN)
        return _AtUnknown(balance.of(test), test.has_tie)

    try:
        cases = in_cases(at_unknown, inside, _MOST_CASES)
    except CannotTell:
        return None
    return [case for case in cases if all(map(_may_hold, case.condition))]


def _may_hold(relation: Relation) -> bool:
    """Whether a relation in a case's condition can hold, so that the case is to be kept.

    A relation that involves the unknown is taken to be possible. One in the user's symbols alone must be true; if that
    depends on their values, the caller's computation is split into cases of them.
    """
    return relation.has(_UNKNOWN) or sign(relation.difference) in relation.allowed_signs
