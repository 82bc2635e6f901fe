"""`Criterion`: a way to decide, with the rule that it comes to in each case of the symbols."""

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

_MOST_CASES = 3  # that are worked

# Writes the steps of one case, given its rule and whether an earlier case has shown the way.
CaseWriter = Callable[[Rule, bool], Iterator[Step]]


@dataclass(frozen=True, eq=False)
class Criterion:
    """A way to decide: by the posteriors, by the conditional risks, by the user's own rule, or by a test.

    Its rules number the competing actions from 0. A *choice* is such a number, which differs from the problem's
    index of the action only where a `pair` compete.
    """

    context: DerivationContext
    uses_loss: bool = False
    is_given: bool = False  # by the user
    pair: tuple[int, ...] | None = None  # the only actions that compete
    test_cases: tuple[Case[Rule], ...] = ()  # the rule of a test, which its question has found
    also_known: Condition = ()  # of that question's own symbols

    @property
    def actions(self) -> Sequence[int]:
        """The problem's index of the action, for each choice."""
        return self.pair or range(len(self.context.problem.actions if self.uses_loss else self.context.classes))

    @cached_property
    def gains(self) -> Gains:
        """For each choice, the weights of the likelihoods in its score. The largest score decides."""
        problem = self.context.problem
        every = risk_gains(problem) if self.uses_loss else error_gains(problem)
        return [every[action] for action in self.actions]

    @cached_property
    def cases(self) -> list[Case[Rule]]:
        """The rule in each case of the symbols. There are none where the regions are out of reach."""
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
        """The user's rule. Its cuts may lie on either side of a support's edge, and its masses open those cases."""
        problem = self.context.problem
        rule = judged_rule(problem)
        if problem.symbols:
            for region, likelihood in product(rule.regions, problem.likelihoods):
                region.outcomes.mass(likelihood)
        return rule

    @property
    def primes(self) -> str:
        """The primes that tell its names from those of the rules before it."""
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
        """The cases that are written out: of those in which no symbols coincide, the ones with the most regions."""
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
    """The template of the sentence that opens one of so many cases."""
    if count == 1:
        return "Suppose that {}."
    return "Suppose now that {}." if index else "Suppose first that {}."
