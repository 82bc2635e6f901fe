"""Likelihood-ratio tests of two classes, and the balance of their two errors that a search brings to zero."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from sympy import Expr, S

from exactbayes.analysis.splitting import Case
from exactbayes.caching import cached_property
from exactbayes.decisions.boundary import decision_regions
from exactbayes.decisions.boundary_points import boundary_points
from exactbayes.decisions.case_values import values_of
from exactbayes.decisions.partition import best_rule
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.rules import Gains, Interval, Region, Rule
from exactbayes.distributions.kinds import Kind
from exactbayes.errors import InputError
from exactbayes.symbolic.cases.assumptions import Assumptions
from exactbayes.symbolic.exact_evaluation import exact_size_bits, written_out
from exactbayes.symbolic.functions.sizes import EAGER_BITS

FIRST, SECOND, TIE = (0,), (1,), (0, 1)


def two_classes(problem: Problem, command: str, *, keep_loss: bool) -> Problem:
    """The problem without the symbols of its priors and its rule, which play no part."""
    if len(problem.names) != 2:
        raise InputError(f"{command} needs exactly two classes, but the problem has {len(problem.names)}")
    if not (problem.symbols or problem.rule):
        return problem
    statement = replace(problem.statement, shares=None, are_weights=False, rule=())
    return Problem.of(statement if keep_loss else replace(statement, loss=None, reject=None))


def ratio_gains(threshold: Expr) -> Gains:
    """The second class wins where f₂ > threshold * f₁. At an infinite threshold they tie where f₁ is zero."""
    return [{0: S.One}, {1: S.Zero}] if threshold is S.Infinity else [{0: threshold}, {1: S.One}]


@dataclass(frozen=True)
class RatioTest:
    """It takes the second class where f₂ / f₁ exceeds the threshold and, with the chance `randomization`, where the
    two are equal. `partition` has those outcomes as a tie, and `rule` has them decided."""

    problem: Problem
    threshold: Expr
    partition: Rule
    randomization: Expr = S.Zero

    @classmethod
    def at(cls, problem: Problem, threshold: Expr) -> "RatioTest":
        return cls(problem, threshold, best_rule(problem, ratio_gains(threshold)))

    @property
    def has_tie(self) -> bool:
        return any(region.actions == TIE for region in self.partition.regions)

    def randomized(self, chance: Expr) -> "RatioTest":
        return replace(self, randomization=chance) if self.has_tie else self

    @cached_property
    def rule(self) -> Rule:
        chance = self.randomization
        regions: list[Region] = []
        for region in self.partition.regions:
            if region.actions == TIE:
                certain = {S.Zero: FIRST, S.One: SECOND}.get(chance)
                region = Region(region.outcomes, certain or TIE, None if certain else (1 - chance, chance))
            if regions and (both := _joined(regions[-1], region)):
                regions[-1] = both
            else:
                regions.append(region)
        return replace(self.partition, regions=tuple(regions))

    def chance(self, action: int, true_class: int) -> Expr:
        likelihood = self.problem.likelihoods[true_class]
        return self.rule.expectation(likelihood, lambda taken: S.One if taken == action else S.Zero)

    @cached_property
    def false_alarm(self) -> Expr:
        return self.chance(1, 0)

    @cached_property
    def miss(self) -> Expr:
        return self.chance(0, 1)

    def boundaries(self) -> tuple[Expr, ...]:
        """For counts, an outcome at which the ratio equals its threshold is the boundary beside it."""
        gains = ratio_gains(self.threshold)
        if self.problem.kind is not Kind.COUNTS or not self.has_tie or self.threshold in (S.Zero, S.Infinity):
            return boundary_points(self.problem, gains, self.rule)
        points: list[Expr] = []
        for left, right in pairwise(self.partition.regions):
            if isinstance(left.outcomes, Interval) and isinstance(right.outcomes, Interval):
                if (left.actions == TIE) != (right.actions == TIE):
                    points.append(left.outcomes.high - 1 if left.actions == TIE else right.outcomes.low)
                else:
                    points += boundary_points(self.problem, gains, Rule((left, right), 2))
        return tuple(dict.fromkeys(points))


def _joined(left: Region, right: Region) -> Region | None:
    if not (left.actions == right.actions and isinstance(left.outcomes, Interval)):
        return None
    if not (isinstance(right.outcomes, Interval) and left.outcomes.high == right.outcomes.low):
        return None
    return replace(left, outcomes=Interval(left.outcomes.low, right.outcomes.high))


@dataclass(frozen=True)
class Balance:
    """false_alarm_weight * false alarm - miss_weight * miss + offset. No weight is negative, so it falls as the
    threshold rises."""

    false_alarm_weight: Expr
    miss_weight: Expr
    offset: Expr

    def of(self, test: RatioTest) -> Expr:
        total = self.false_alarm_weight * test.false_alarm + self.offset
        if self.miss_weight is not S.Zero:
            total -= self.miss_weight * test.miss
        # A case is then stated as α < 1/8, not with a sum.
        return written_out(total) if total.free_symbols and exact_size_bits(total) <= EAGER_BITS else total


Found = tuple[RatioTest, dict[str, Any]]  # a test, and its values by the names of an answer's fields


def answer_fields(problem: Problem, cases: Sequence[Case[Found | None]], known: Assumptions) -> dict[str, Any]:
    """The Values, which exist in the cases that have a test; and those tests, with their regions."""
    values = [Case(case.condition, case.result and case.result[1], case.substitution) for case in cases]
    tests = tuple(Case(case.condition, case.result[0], case.substitution) for case in cases if case.result)
    rules = [Case(case.condition, case.result.rule, case.substitution) for case in tests]
    regions = decision_regions(problem, rules, problem.names, known)
    return {**values_of(values, known), "regions": regions, "tests": tests}
