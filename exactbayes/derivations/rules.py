"""How the rule of a problem is found."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from sympy import S

from exactbayes.decisions.displays import MOST_ROWS, abridged, loss_table, numbers, rule_table
from exactbayes.decisions.partition import score
from exactbayes.decisions.rules import Rule, advantage
from exactbayes.derivations.inequalities import Contest, solving
from exactbayes.derivations.model import is_tabular
from exactbayes.derivations.policies import Policy
from exactbayes.derivations.posteriors import has_table
from exactbayes.derivations.regions import long_ends, regions
from exactbayes.derivations.sheet import Sheet, chain
from exactbayes.derivations.steps import Step
from exactbayes.distributions.base import Kind, common_outcomes
from exactbayes.errors import CannotTell
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.printing.notation import times
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.typesetting.blocks import Prose, Table
from exactbayes.typesetting.equations import conditions_math
from exactbayes.typesetting.notation import say

_MOST_PAIRS = 3  # that are worked


def losses(sheet: Sheet) -> Iterator[Step]:
    yield Step(say("Taking the action $α_a$ when the class is $ω_i$ costs $λ_{ai}$:"), loss_table(sheet.problem))


def decision_rule(policy: Policy) -> Iterator[Step]:
    sheet, problem = policy.sheet, policy.sheet.problem
    yield _principle(policy)
    if problem.kind is Kind.SEVERAL:
        from exactbayes.derivations.features import discriminant_rule

        if policy.uses_loss and len(policy.actions) == 2 and not policy.is_own:
            yield preference(policy, 0, 1)
        yield from discriminant_rule(policy)
        return
    if is_tabular(sheet) and not policy.is_own and (policy.uses_loss or not has_table(sheet)):
        yield from _scores(policy)
    if len(policy.actions) == 2 and not (policy.is_own or is_tabular(sheet) or problem.kind is Kind.NOTHING):
        yield preference(policy, 0, 1)
    if not policy.cases and not is_tabular(sheet):
        yield Step("While the symbols have no values, no closed form is found for the regions of this rule.")

    def work(rule: Rule, is_brief: bool) -> Iterator[Step]:
        if not is_tabular(sheet) and not (is_brief and len(policy.actions) > 2):
            yield from _comparisons(policy, rule, is_brief)
        yield from regions(policy, rule)

    yield from policy.case_by_case(work)
    if others := [case.condition for case in policy.cases if case not in policy.worked_cases]:
        shared = tuple(relation for relation in others[0] if all(relation in condition for condition in others))
        remaining = say("The case {} is", conditions_math((shared,))) if shared else "The other cases are"
        yield Step(say("{} left to the final result.", remaining))


def _principle(policy: Policy) -> Step:
    sheet = policy.sheet
    if policy.is_own:
        return Step("The rule is given. The first condition that holds decides:", rule_table(sheet.problem))
    if sheet.problem.kind is Kind.NOTHING:
        return Step(
            say(
                "The best action is that of the least mean loss $∑_i λ_{ai} π_i$."
                if policy.uses_loss
                else "The best decision is the class of the largest prior."
            )
        )
    if policy.uses_loss:
        sentence = (
            "The risk is least if each $@$ gets the action of the least conditional risk "
            "$R(α_a | @) = ∑_i λ_{ai} P(ω_i | @)$."
        )
    else:
        sentence = "The error is least if each $@$ goes to the class of the largest posterior."
    return Step(
        sheet.say(sentence + " All posteriors have the same denominator $ℓ(@)$, which cancels in a comparison.")
    )


def _scores(policy: Policy) -> Iterator[Step]:
    sheet, likelihoods = policy.sheet, policy.sheet.problem.likelihoods
    outcomes = common_outcomes(likelihoods) or ()
    side = -1 if policy.uses_loss else 1

    def row(place: int) -> tuple[Prose, ...]:
        chances = [likelihood.likelihood(outcomes[place]) for likelihood in likelihoods]
        scores = numbers([tidy(side * score(weights, chances)) for weights in policy.gains])
        return sheet.observed(outcomes[place]), *map(scores, range(len(policy.gains)))

    if len(policy.gains) <= MOST_ROWS:
        what = "least of $∑_i λ_{ai} π_i~ℓ(@ | ω_i)$" if policy.uses_loss else "largest of $π_i~ℓ(@ | ω_i)$"
        header = (sheet.observed(None), *map(policy.action, range(len(policy.gains))))
        yield Step(sheet.say(f"In each row, the {what} decides:"), Table(header, abridged(len(outcomes), row)))


def preference(policy: Policy, first: int, second: int, is_brief: bool = False) -> Step:
    """The condition under which one action is better than another, in the likelihoods."""
    sheet, problem = policy.sheet, policy.sheet.problem
    action, other = policy.actions[first], policy.actions[second]
    if policy.uses_loss:
        opening = Relation(sheet.conditional_risk(action), "<", sheet.conditional_risk(other))
        saved = {place: problem.loss_of(other, place) - problem.loss_of(action, place) for place in sheet.classes}
    else:
        opening = Relation(sheet.posterior(action), ">", sheet.posterior(other))
        saved = {action: S.One, other: S.NegativeOne}
    contest = Contest.of({place: amount for place, amount in saved.items() if known_sign(amount) != 0}, None, False)
    weighted = contest.relation({place: times(sheet.prior(place), sheet.likelihood(place)) for place in saved})
    if is_brief:
        return Step(
            say("Likewise, {} is preferred to {} where {}.", policy.action(first), policy.action(second), weighted),
            restates=opening,
            opens_paragraph=True,
        )
    lead = "Then" if len(policy.cases) > 1 and len(policy.actions) > 2 else "So"
    sentence = say("{} {} is preferred to {} where", lead, policy.action(first), policy.action(second))
    return Step(sentence, chain([opening, weighted]), restates=opening)


def _pairs(policy: Policy, rule: Rule) -> list[tuple[int, int]]:
    """All that were compared if they are few, and otherwise the neighbours."""
    if len(rule.comparisons) <= _MOST_PAIRS:
        return sorted(rule.comparisons)
    leaders = [region.actions[0] for region in rule.regions if region.actions]
    neighbours = dict.fromkeys((min(pair), max(pair)) for pair in pairwise(leaders))
    return [pair for pair in neighbours if pair in rule.comparisons]


def _comparisons(policy: Policy, rule: Rule, is_brief: bool) -> Iterator[Step]:
    sheet, pairs = policy.sheet, _pairs(policy, rule)
    if not sheet.has_few_classes and policy.uses_loss:
        return
    if len(policy.actions) > 2 and not sheet.is_counted and len(rule.regions) <= MOST_ROWS:
        for end in long_ends(rule):  # the boundaries are numbered in their order, and other crossings after them
            if end not in sheet.points:
                sheet.names.reserve(end, None, sheet.x.name)
    worked = pairs if len(pairs) <= _MOST_PAIRS else pairs[:1]
    for index, (first, second) in enumerate(worked):
        if len(policy.actions) > 2:
            yield preference(policy, first, second, is_brief=index > 0)
        numbering = (str(policy.actions[place] + 1) for place in (first, second))
        suffix = "^*" if len(policy.actions) == 2 else f"_{{{(',' * (len(sheet.classes) > 9)).join(numbering)}}}"
        name = sheet.x.name + suffix if sheet.is_counted or len(policy.actions) == 2 else None
        contest = Contest.of(advantage(policy.gains, first, second), name, is_brief or index > 0)
        with suppress(CannotTell):  # a sign that the rule did not need may be open; the regions stand without it
            yield from list(solving(sheet, contest, rule.comparisons[first, second]))
    if len(worked) < len(pairs):
        yield Step("The other neighbouring regions are separated in the same way.")
