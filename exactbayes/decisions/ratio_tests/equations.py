"""Families of tests along which a balance is continuous, and its zero: in closed form, or else as a proved root."""

from dataclasses import dataclass
from functools import partial
from typing import Protocol

from sympy import Expr, Symbol

from exactbayes.analysis.roots.closed_forms import closed_root
from exactbayes.analysis.roots.monotone import falling_root
from exactbayes.analysis.splitting import in_cases
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.ratio_tests.ratio_intervals import Line, Stretch, stretches_of
from exactbayes.decisions.ratio_tests.threshold_tests import FIRST, SECOND, Balance, RatioTest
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


class Family(Protocol):
    """A test for each point of an open range. The threshold rises with the point."""

    @property
    def problem(self) -> Problem: ...

    @property
    def range(self) -> tuple[Expr, Expr]: ...

    def test(self, point: Expr) -> RatioTest: ...


@dataclass(frozen=True)
class ByCut:
    """The ratio is monotone on the one disputed stretch, so a test cuts it once: at direction * point.

    Or the ratio is symmetric about `centre` and monotone to its right, and the cut has a mirror image.
    """

    problem: Problem
    line: Line
    disputed: Steps[Actions | Stretch]
    stretch: Stretch
    direction: int
    centre: Expr | None

    @classmethod
    def of(cls, problem: Problem, line: Line, disputed: Steps[Actions | Stretch]) -> "ByCut | None":
        stretch, *others = stretches_of(disputed)
        slopes = [] if others else stretch.slopes()
        if len(slopes) == 1 and slopes[0][1]:
            return cls(problem, line, disputed, stretch, slopes[0][1], None)
        if len(slopes) == 2 and stretch.is_symmetric(slopes[1][0]):
            return cls(problem, line, disputed, stretch, slopes[1][1], slopes[1][0])
        return None

    @property
    def range(self) -> tuple[Expr, Expr]:
        low, high = self.stretch.low if self.centre is None else self.centre, self.stretch.high
        return (low, high) if self.direction > 0 else (-high, -low)

    def test(self, point: Expr) -> RatioTest:
        cut, (before, after) = self.direction * point, (FIRST, SECOND)[:: self.direction]
        low = self.stretch.low
        left = [(low, before)] if self.centre is None else [(low, after), (2 * self.centre - cut, before)]
        rule = self.line.rule(self.disputed, [[*left, (cut, after)]])
        return RatioTest(self.problem, self.stretch.formulas.ratio_at(cut), rule)


@dataclass(frozen=True)
class ByThreshold:
    """The point is the logarithm of a threshold between `low` and `high`."""

    problem: Problem
    low: Expr
    high: Expr

    @property
    def range(self) -> tuple[Expr, Expr]:
        return log(self.low), log(self.high)

    def test(self, point: Expr) -> RatioTest:
        return RatioTest.at(self.problem, exp(point))


def zero_of(balance: Balance, family: Family) -> RatioTest:
    """The balance is positive at the start of the family's range, and negative at its end."""
    point = _closed_form(balance, family)
    if point is None:
        if family.problem.symbols or balance.offset.free_symbols:
            raise NoClosedForm("the threshold has no closed form")
        point = falling_root(partial(_balance_at, balance, family), *family.range)
    test = family.test(point)
    if test.has_tie:  # the balance jumps here, and need not be zero
        raise CannotTell("cannot tell the test: the likelihood ratio is constant where its formula does not show that")
    return test


def _balance_at(balance: Balance, family: Family, point: Expr) -> Expr:
    return balance.of(family.test(point))


def _closed_form(balance: Balance, family: Family) -> Expr | None:
    """The balance is continuous if no case of the unknown has a tie. If it varies in just one case, and is not zero
    in the others, then it changes sign inside that one, and so does that case's formula."""
    low, high = family.range
    ends = ((low, _UNKNOWN), (_UNKNOWN, high))
    inside = in_force().given(Relation(a, "<", b) for a, b in ends if a not in INFINITIES and b not in INFINITIES)

    def compute() -> tuple[Expr, bool]:
        test = family.test(_UNKNOWN)
        return balance.of(test), test.has_tie

    try:
        cases = in_cases(compute, inside, _MOST_CASES)
    except CannotTell:
        return None
    # A relation without the unknown is about the user's symbols, so it is a case of the caller's.
    cases = [case for case in cases if all(each.has(_UNKNOWN) or _is_met(each) for each in case.condition)]
    if any(case.result[1] for case in cases):
        return None
    balances = [case.result[0] for case in cases if _UNKNOWN not in case.substitution]  # single points aside
    varying = [each for each in balances if each.has(_UNKNOWN)]
    if len(varying) != 1 or any(sign(each) == 0 for each in balances if not each.has(_UNKNOWN)):
        return None
    return closed_root(varying[0], _UNKNOWN, (low, high))


def _is_met(relation: Relation) -> bool:
    return sign(relation.difference) in relation.allowed_signs
