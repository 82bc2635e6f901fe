"""`Criterion`: what a decision rule optimises, with the rule that results and the names of its regions.

Where the problem has symbols, the rule may depend on them. A *case* is a condition on the symbols, such as a < b, with
the rule that holds under it. A problem in numbers has one case, whose condition is empty.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from exactbayes.analysis.splitting import Case
from exactbayes.caching import cached_property
from exactbayes.decisions.case_values import cases_of
from exactbayes.decisions.partition import best_rule, error_gains, risk_gains
from exactbayes.decisions.risk import judged_rule
from exactbayes.decisions.rules import Gains, Rule
from exactbayes.derivations.context import DerivationContext
from exactbayes.derivations.outcome_tables import compares_outcomes
from exactbayes.derivations.phrases import action_letter
from exactbayes.derivations.steps import Step
from exactbayes.errors import CannotTell
from exactbayes.reports.problems import omega
from exactbayes.symbolic.cases.assumptions import assuming
from exactbayes.symbolic.conditions import Condition
from exactbayes.typesetting.blocks import Math
from exactbayes.typesetting.equations import conditions_math
from exactbayes.typesetting.notation import say

_MOST_CASES = 3  # that are written out

# Writes the steps of one case, given its rule and whether to be brief, since an earlier case was written in full.
CaseWriter = Callable[[Rule, bool], Iterator[Step]]


@dataclass(frozen=True, eq=False)
class Criterion:
    """A way to decide: by the largest posterior, the least conditional risk, the user's own rule, or a test.

    It goes by the conditional risks if it `uses_loss`. A test is a likelihood-ratio test, such as Neyman-Pearson's.

    Its rules number the competing actions from 0. A *choice* is such a number, which differs from the problem's index
    of the action only where a `pair` compete.
    """

    context: DerivationContext
    uses_loss: bool = False
    is_given: bool = False  # whether the user stated the rule
    pair: tuple[int, ...] | None = None  # the only actions that compete
    test_cases: tuple[Case[Rule], ...] = ()  # the rule of a test, which its question has found
    also_known: Condition = ()  # what may be assumed of the symbols in that question's options, such as α

    @property
    def actions(self) -> Sequence[int]:
        """The problem's index of the action, for each choice."""
        return self.pair or range(len(self.context.problem.actions if self.uses_loss else self.context.classes))

    @cached_property
    def gains(self) -> Gains:
        """For each choice, the weights w_i in its score Σ_i w_i p(x | ω_i). The choice of the largest score is made."""
        problem = self.context.problem
        every = risk_gains(problem) if self.uses_loss else error_gains(problem)
        return [every[action] for action in self.actions]

    @cached_property
    def cases(self) -> list[Case[Rule]]:
        """The rule in each case of the symbols. The list is empty if the regions cannot be worked out."""
        problem = self.context.problem
        if self.test_cases:
            return list(self.test_cases)
        if problem.symbols and compares_outcomes(self.context) and not self.is_given:
            return []
        try:
            return cases_of(problem, self._given_rule if self.is_given else self._best_rule)
        except CannotTell:  # the answer is still shown, from its definition
            return []

    def _best_rule(self) -> Rule:
        """The rule of the largest score."""
        return best_rule(self.context.problem, self.gains)

    def _given_rule(self) -> Rule:
        """The user's rule, worked out so that `cases_of` finds every case that its probabilities depend on.

        With symbols, a threshold of the rule may lie on either side of an end of a class's support. Computing each
        region's probability makes those comparisons, and `cases_of` then splits on them.
        """
        problem = self.context.problem
        rule = judged_rule(problem)
        if problem.symbols:
            for region, likelihood in product(rule.regions, problem.likelihoods):
                region.outcomes.mass(likelihood)
        return rule

    @property
    def primes(self) -> str:
        """The prime marks that tell this rule's names from those of earlier rules in the derivation: ℛ, ℛ', ℛ''."""
        return self.context.glossary.primes(self)

    def choice_letter(self, choice: int) -> Math:
        """α_a for an action that has a loss, or ω_i for the class that is decided."""
        action = self.actions[choice]
        return action_letter(action) if self.uses_loss else omega(action)

    def region_name(self, choice: int) -> str:
        """The spelling of a choice's region, such as ℛ_1."""
        return self.general_region_name(str(self.actions[choice] + 1))

    def general_region_name(self, subscript: str) -> str:
        """The spelling of a region with any subscript, such as ℛ_i."""
        return f"ℛ{self.primes}_{{{subscript}}}"

    @property
    def error_letter(self) -> str:
        """The letter of the errors in each class, usually ε."""
        return self.context.glossary.free_letter("εE") + self.primes

    @property
    def worked_cases(self) -> list[Case[Rule]]:
        """The few cases that the derivation writes out: those whose rules have the most regions.

        Cases whose condition has an equality are passed over if there are others, and then so are those of one region.
        """
        open_cases = [case for case in self.cases if all(relation.operator != "=" for relation in case.condition)]
        divided = [case for case in open_cases if len(case.result.regions) > 1]
        candidates = divided or open_cases or self.cases
        return sorted(candidates, key=lambda case: -len(case.result.regions))[:_MOST_CASES]

    def case_by_case(self, write_case: CaseWriter) -> Iterator[Step]:
        """For each worked case, "Suppose that ...", and then its steps, which are written under its condition."""
        worked, alternatives = self.worked_cases, [case.condition for case in self.cases]
        for index, case in enumerate(worked):
            if case.condition:
                sentence = say(_supposition(index, len(worked)), conditions_math((case.condition,)))
                yield Step(sentence, opens_paragraph=True)
            known = self.context.problem.assumptions.given((*self.also_known, *case.condition))
            with assuming(known), self.context.glossary.in_case(case.condition, alternatives, known):
                steps = list(write_case(case.result, index > 0))
            for step in steps:
                yield step.under(case.condition)


def _supposition(index: int, count: int) -> str:
    """The template "Suppose that {}." that introduces the case number `index`, of `count` cases."""
    if count == 1:
        return "Suppose that {}."
    return "Suppose now that {}." if index else "Suppose first that {}."
