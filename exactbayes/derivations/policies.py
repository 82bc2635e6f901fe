"""A way to decide, with the rule that it comes to in each case of the symbols."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import product

from exactbayes.caching import cached_property
from exactbayes.decisions.answers import cases_of
from exactbayes.decisions.displays import omega
from exactbayes.decisions.partition import best_rule, error_gains, risk_gains
from exactbayes.decisions.risk import judged_rule
from exactbayes.decisions.rules import Gains, Rule
from exactbayes.derivations.model import is_tabular
from exactbayes.derivations.sheet import Sheet
from exactbayes.derivations.steps import Step
from exactbayes.errors import CannotTell
from exactbayes.symbolic.cases.assumptions import assuming
from exactbayes.symbolic.cases.splitting import Case
from exactbayes.symbolic.conditions import Condition
from exactbayes.typesetting.blocks import Math
from exactbayes.typesetting.equations import conditions_math
from exactbayes.typesetting.notation import notation, say

_MOST_CASES = 3  # that are worked


@dataclass(frozen=True)
class Policy:
    """A way to decide: by the posteriors, by the conditional risks, or by the user's own rule."""

    sheet: Sheet
    uses_loss: bool = False
    is_own: bool = False
    pair: tuple[int, ...] | None = None  # the only actions that compete
    found: tuple[Case[Rule], ...] = field(default=(), compare=False)  # a rule that another question has found
    also_known: Condition = ()  # of that question's own symbols

    @property
    def actions(self) -> Sequence[int]:
        return self.pair or range(len(self.sheet.problem.actions if self.uses_loss else self.sheet.classes))

    @cached_property
    def gains(self) -> Gains:
        every = (risk_gains if self.uses_loss else error_gains)(self.sheet.problem)
        return [every[action] for action in self.actions]

    @cached_property
    def cases(self) -> list[Case[Rule]]:
        """None where the regions are out of reach, although the answer need not be."""
        problem = self.sheet.problem
        if self.found:
            return list(self.found)
        if problem.symbols and is_tabular(self.sheet) and not self.is_own:
            return []
        with suppress(CannotTell):
            return cases_of(problem, self._own_rule if self.is_own else lambda: best_rule(problem, self.gains))
        return []

    def _own_rule(self) -> Rule:
        """Its cuts may lie on either side of the edge of a support. Asking for the masses opens those cases too."""
        problem = self.sheet.problem
        rule = judged_rule(problem)
        for region, likelihood in product(rule.regions, problem.likelihoods) if problem.symbols else ():
            region.outcomes.mass(likelihood)
        return rule

    @cached_property
    def mark(self) -> str:
        """The primes that tell its regions from those of the rules before it."""
        self.sheet.rules_described += 1
        return "'" * (self.sheet.rules_described - 1)

    def action(self, place: int) -> Math:
        action = self.actions[place]
        return notation(f"α_{{{action + 1}}}") if self.uses_loss else omega(action)

    def region(self, place: int | str) -> str:
        return f"ℛ{self.mark}_{{{place if isinstance(place, str) else self.actions[place] + 1}}}"

    @property
    def epsilon(self) -> str:
        """The letter of the errors in each class."""
        return self.sheet.names.letter("εE") + self.mark

    @property
    def worked_cases(self) -> list[Case[Rule]]:
        """Of those in which no symbols coincide, the ones with the most regions."""
        open_cases = [case for case in self.cases if all(relation.operator != "=" for relation in case.condition)]
        divided = [case for case in open_cases if len(case.result.regions) > 1] or open_cases or self.cases
        return sorted(divided, key=lambda case: -len(case.result.regions))[:_MOST_CASES]

    def case_by_case(self, work: Callable[[Rule, bool], Iterator[Step]]) -> Iterator[Step]:
        """`work` takes a case's rule, and whether an earlier case has shown the way."""
        for index, case in enumerate(self.worked_cases):
            if case.condition:
                opening = "Suppose now that {}." if index else "Suppose first that {}."
                opening = opening if len(self.worked_cases) > 1 else "Suppose that {}."
                yield Step(say(opening, conditions_math((case.condition,))), opens_paragraph=True)
            known = self.sheet.problem.assumptions.given((*self.also_known, *case.condition))
            with assuming(known), self.sheet.names.in_case(case.condition, (each.condition for each in self.cases)):
                steps = list(work(case.result, index > 0))
            yield from (replace(step, given=(*case.condition, *step.given)) for step in steps)
