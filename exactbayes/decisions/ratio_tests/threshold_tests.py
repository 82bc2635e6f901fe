"""Likelihood-ratio tests of two classes, and the balance of their two errors that a search brings to zero.

f₁ and f₂ are the two likelihoods. A false alarm takes the second class when the first is true; a miss is the reverse.

A *tie* is a region on which f₂ / f₁ equals the test's threshold. A *case* is a condition on the problem's symbols, such
as p < 1/2, within which one formula holds.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from sympy import Expr, S

from exactbayes.analysis.splitting import Case
from exactbayes.caching import cached_property
from exactbayes.decisions.boundary_points import boundary_points
from exactbayes.decisions.case_values import values_of
from exactbayes.decisions.partition import best_rule
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.regions import decision_regions
from exactbayes.decisions.rules import Actions, Gains, Interval, Region, Rule
from exactbayes.errors import InputError
from exactbayes.symbolic.cases.assumptions import Assumptions
from exactbayes.symbolic.exact_evaluation import exact_size_bits, written_out
from exactbayes.symbolic.functions.sizes import EAGER_BITS
from exactbayes.symbolic.signs.caches import cached_property_by_facts

FIRST: Actions = (0,)
SECOND: Actions = (1,)
EITHER: Actions = (0, 1)  # a tie


def two_classes(problem: Problem, command: str, *, keep_loss: bool) -> Problem:
    """The problem, which must have two classes, without the symbols of its priors and its rule, which play no part."""
    if len(problem.names) != 2:
        raise InputError(f"{command} needs exactly two classes, but the problem has {len(problem.names)}")
    if not (problem.symbols or problem.rule):
        return problem
    statement = replace(problem.statement, shares=None, are_weights=False, rule=())
    return Problem.of(statement if keep_loss else replace(statement, loss=None, reject=None))


def ratio_gains(threshold: Expr) -> Gains:
    """The weights of f₁ and f₂ in the two actions' scores, such that the second wins where f₂ > threshold * f₁.

    At an infinite threshold they tie where f₁ is zero.
    """
    return [{0: S.One}, {1: S.Zero}] if threshold is S.Infinity else [{0: threshold}, {1: S.One}]


@dataclass(frozen=True)
class RatioTest:
    """The test that takes the second class where f₂ / f₁ > threshold, and with the chance `randomization` at equality.

    `partition` has the regions where the ratio is below, at and above the threshold, with both actions on a tie. `rule`
    has the same regions with the ties decided.
    """

    problem: Problem
    threshold: Expr
    partition: Rule
    randomization: Expr = S.Zero

    @classmethod
    def at(cls, problem: Problem, threshold: Expr) -> "RatioTest":
        """The test with this threshold, which decides ties for the first class."""
        return cls(problem, threshold, best_rule(problem, ratio_gains(threshold)))

    @property
    def has_tie(self) -> bool:
        """Whether the ratio equals the threshold on some region."""
        return any(region.actions == EITHER for region in self.partition.regions)

    @property
    def tie_actions(self) -> Actions:
        """What the test does where the ratio equals the threshold: one action, or both if it draws lots."""
        if self.randomization == 0:
            return FIRST
        return SECOND if self.randomization == 1 else EITHER

    def randomized(self, chance: Expr) -> "RatioTest":
        """The test that takes the second class with this chance at a tie."""
        return replace(self, randomization=chance) if self.has_tie else self

    @cached_property
    def rule(self) -> Rule:
        """The partition with its ties decided, and with adjoining intervals of one decision joined."""
        regions: list[Region] = []
        for region in map(self._decided, self.partition.regions):
            if regions and (both := _union(regions[-1], region)):
                regions[-1] = both
            else:
                regions.append(region)
        return replace(self.partition, regions=tuple(regions))

    def _decided(self, region: Region) -> Region:
        """The region of the partition, with the test's decision if it is a tie."""
        if region.actions != EITHER:
            return region
        chances = (1 - self.randomization, self.randomization) if self.tie_actions == EITHER else None
        return Region(region.outcomes, self.tie_actions, chances)

    def chance(self, action: int, true_class: int) -> Expr:
        """P(the test takes the action | the class)."""
        likelihood = self.problem.likelihoods[true_class]
        return self.rule.expectation(likelihood, lambda taken: S.One if taken == action else S.Zero)

    @cached_property_by_facts
    def false_alarm(self) -> Expr:
        """P(the test takes the second class | the first)."""
        return self.chance(1, 0)

    @cached_property_by_facts
    def miss(self) -> Expr:
        """P(the test takes the first class | the second)."""
        return self.chance(0, 1)

    def boundaries(self) -> tuple[Expr, ...]:
        """The points where the decision changes. A count at which the ratio equals the threshold is such a point."""
        gains = ratio_gains(self.threshold)
        has_tied_count = self.problem.space.has_whole_outcomes and self.has_tie
        if not has_tied_count or self.threshold in (S.Zero, S.Infinity):
            return boundary_points(self.problem, gains, self.rule)
        points: list[Expr] = []
        for left, right in pairwise(self.partition.regions):
            if not (isinstance(left.outcomes, Interval) and isinstance(right.outcomes, Interval)):
                continue
            if left.actions == EITHER and right.actions != EITHER:
                points.append(left.outcomes.high - 1)
            elif left.actions != EITHER and right.actions == EITHER:
                points.append(right.outcomes.low)
            else:
                points += boundary_points(self.problem, gains, Rule((left, right), 2))
        return tuple(dict.fromkeys(points))


def _union(left: Region, right: Region) -> Region | None:
    """The two regions as one, if they are adjoining intervals with the same actions."""
    if not (isinstance(left.outcomes, Interval) and isinstance(right.outcomes, Interval)):
        return None
    if left.actions != right.actions or left.outcomes.high != right.outcomes.low:
        return None
    return replace(left, outcomes=Interval(left.outcomes.low, right.outcomes.high))


@dataclass(frozen=True)
class Balance:
    """false_alarm_weight * P(false alarm) - miss_weight * P(miss) + offset, which the wanted test makes zero.

    For Neyman-Pearson it is P(false alarm) - α, and for minimax the difference of the two conditional risks. No weight
    is negative, so it falls as the threshold rises.
    """

    false_alarm_weight: Expr
    miss_weight: Expr
    offset: Expr

    def of(self, test: RatioTest) -> Expr:
        """The balance of one test."""
        total = self.false_alarm_weight * test.false_alarm + self.offset
        if self.miss_weight is not S.Zero:
            total -= self.miss_weight * test.miss
        if total.free_symbols and exact_size_bits(total) <= EAGER_BITS:
            return written_out(total)  # a case is then stated as α < 1/8, not with a sum
        return total


SolvedTest = tuple[RatioTest, dict[str, Expr | tuple[Expr, ...]]]  # with its formulas, by the answer's field names


def answer_fields(problem: Problem, cases: Sequence[Case[SolvedTest | None]], known: Assumptions) -> dict[str, Any]:
    """The keyword arguments of a Neyman-Pearson or minimax answer, from the test that was found in each case.

    Each named formula is joined over the cases into one value, which exists only in those that have a test. `tests` has
    the tests themselves, and `regions` their decision regions.
    """
    formulas = [Case(case.condition, case.result and case.result[1], case.substitution) for case in cases]
    tests = tuple(Case(case.condition, case.result[0], case.substitution) for case in cases if case.result)
    rules = [Case(case.condition, case.result.rule, case.substitution) for case in tests]
    regions = decision_regions(problem, rules, problem.names, known)
    return {**values_of(formulas, known), "regions": regions, "tests": tests}


def depends_on_symbols(problem: Problem, balance: Balance) -> bool:
    """Whether the test at which the balance is zero depends on symbols."""
    return bool(problem.symbols or balance.offset.free_symbols)
