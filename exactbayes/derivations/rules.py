"""How the rule is found for one feature: by solving inequalities, by comparing outcomes, or from the priors alone.

A `Criterion` says what the rule optimises, and holds the rule for each *case*: a condition on the problem's symbols,
such as a < b. Only a few cases are *worked*, that is, written out. A *choice* is the index of one of the competing
actions. A function that `is_brief` leaves out explanations that an earlier case or pair has given.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

from sympy import Expr

from exactbayes.decisions.rules import Rule, advantage, score
from exactbayes.derivations.criteria import CaseWriter, Criterion
from exactbayes.derivations.inequalities import PairInequality, preference_step
from exactbayes.derivations.outcome_tables import compares_outcomes, has_posterior_table, table_by_outcome
from exactbayes.derivations.regions import long_ends, region_steps, unlisted_region_step
from exactbayes.derivations.solving import solving_steps
from exactbayes.derivations.steps import Step
from exactbayes.errors import CannotTell
from exactbayes.reports.problems import MOST_ROWS, rule_table
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.typesetting.equations import conditions_math
from exactbayes.typesetting.notation import listing, say

_MOST_PAIRS = 3  # that are worked
_NO_REGIONS = Step("While the symbols have no values, no closed form is found for the regions of this rule.")


def principle_step(criterion: Criterion) -> Step:
    """What makes an action the best at an observation; or the user's own rule."""
    context = criterion.context
    if criterion.is_given:
        return Step("The rule is given. The first condition that holds decides:", rule_table(context.problem))
    if criterion.uses_loss:
        sentence = (
            "The risk is least if each $@$ gets the action of the least conditional risk "
            "$R(α_a | @) = ∑_i λ_{ai} P(ω_i | @)$."
        )
    else:
        sentence = "The error is least if each $@$ goes to the class of the largest posterior."
    sentence += " All posteriors have the same denominator $ℓ(@)$, which cancels in a comparison."
    return Step(context.notation.say(sentence))


def _opening_steps(criterion: Criterion) -> Iterator[Step]:
    """The principle of the rule and, for two actions, when the first is preferred."""
    yield principle_step(criterion)
    if len(criterion.actions) == 2 and not criterion.is_given:
        yield preference_step(criterion, 0, 1)


def general_rule_steps(criterion: Criterion) -> Iterator[Step]:
    """What is true of the rule in any sample space: the principle, and what its regions mean."""
    yield from _opening_steps(criterion)
    yield unlisted_region_step(criterion)


def prior_rule_steps(criterion: Criterion) -> Iterator[Step]:
    """The best decision when nothing is observed."""
    if criterion.is_given:
        yield principle_step(criterion)
    elif criterion.uses_loss:
        yield Step(say("The best action is that of the least mean loss $∑_i λ_{ai} π_i$."))
    else:
        yield Step("The best decision is the class of the largest prior.")
    if not criterion.cases:
        yield _NO_REGIONS

    def write_case(rule: Rule, _is_brief: bool) -> Iterator[Step]:
        yield Step(say("That is {}.", listing(list(map(criterion.choice_letter, rule.regions[0].actions)), "or")))

    yield from _worked_and_remaining_cases(criterion, write_case)


def table_rule_steps(criterion: Criterion) -> Iterator[Step]:
    """The rule from a table that compares the actions at each outcome, unless the table of posteriors has shown it."""
    yield principle_step(criterion)
    is_shown_already = not criterion.uses_loss and has_posterior_table(criterion.context)
    if not (criterion.is_given or is_shown_already) and len(criterion.actions) <= MOST_ROWS:
        yield _score_table(criterion)
    yield from _worked_and_remaining_cases(criterion, lambda rule, _is_brief: region_steps(criterion, rule))


def line_rule_steps(criterion: Criterion) -> Iterator[Step]:
    """The rule for a real number or a count, from the inequality between each pair of actions."""
    if compares_outcomes(criterion.context):
        yield from table_rule_steps(criterion)
        return
    yield from _opening_steps(criterion)
    if not criterion.cases:
        yield _NO_REGIONS
    yield from _worked_and_remaining_cases(criterion, partial(_line_case_steps, criterion))


def _worked_and_remaining_cases(criterion: Criterion, write_case: CaseWriter) -> Iterator[Step]:
    """The steps of the cases that are worked, and a sentence on the others."""
    yield from criterion.case_by_case(write_case)
    worked = criterion.worked_cases
    others = [case.condition for case in criterion.cases if case not in worked]
    if others:
        shared = tuple(relation for relation in others[0] if all(relation in condition for condition in others))
        subject = say("The case {} is", conditions_math((shared,))) if shared else "The other cases are"
        yield Step(say("{} left to the final result.", subject))


def _score_table(criterion: Criterion) -> Step:
    """The table from which the best choice at each outcome is read off.

    Its entries are Σ_i λ_ai π_i P(x | ω_i) for the action a if there is a loss λ, and otherwise π_i P(x | ω_i).
    """
    if criterion.uses_loss:
        sign, best = -1, "least of $∑_i λ_{ai} π_i~ℓ(@ | ω_i)$"
    else:
        sign, best = 1, "largest of $π_i~ℓ(@ | ω_i)$"

    def scores(likelihoods: Sequence[Expr]) -> list[Expr]:
        return [tidy(sign * score(weights, likelihoods)) for weights in criterion.gains]

    headings = [criterion.choice_letter(choice) for choice in range(len(criterion.actions))]
    sentence = criterion.context.notation.say(f"In each row, the {best} decides:")
    return Step(sentence, table_by_outcome(criterion.context, headings, scores))


def _line_case_steps(criterion: Criterion, rule: Rule, is_brief: bool) -> Iterator[Step]:
    """The steps for one case: the inequalities between pairs of actions, solved, and then the regions.

    The inequalities are left out for a loss over many classes, and in a later case if there are more than two actions.
    """
    would_repeat_many = is_brief and len(criterion.actions) > 2
    would_be_long = criterion.uses_loss and not criterion.context.has_few_classes
    if not (would_repeat_many or would_be_long):
        yield from _comparison_steps(criterion, rule, is_brief)
    yield from region_steps(criterion, rule)


def _comparison_steps(criterion: Criterion, rule: Rule, is_brief: bool) -> Iterator[Step]:
    """The inequality between each of a few pairs of choices, solved; of many pairs, only the first."""
    context, pairs = criterion.context, _compared_pairs(rule)
    has_many_choices = len(criterion.actions) > 2
    if has_many_choices and not context.space.has_whole_outcomes and len(rule.regions) <= MOST_ROWS:
        for end in long_ends(rule):  # the boundaries are numbered in their order, and other crossings after them
            context.points.reserve(end)
    worked = pairs if len(pairs) <= _MOST_PAIRS else pairs[:1]
    for index, (first, second) in enumerate(worked):
        if has_many_choices:
            yield preference_step(criterion, first, second, is_brief=index > 0)
        yield from _solved_pair(criterion, rule, first, second, is_brief or index > 0)
    if len(worked) < len(pairs):
        yield Step("The other neighbouring regions are separated in the same way.")


def _compared_pairs(rule: Rule) -> list[tuple[int, int]]:
    """The pairs of choices to explain: all that were compared if they are few, or else those whose regions meet."""
    if len(rule.comparisons) <= _MOST_PAIRS:
        return sorted(rule.comparisons)
    leaders = [region.actions[0] for region in rule.regions if region.actions]
    neighbours = dict.fromkeys((min(pair), max(pair)) for pair in pairwise(leaders))
    return [pair for pair in neighbours if pair in rule.comparisons]


def _solved_pair(criterion: Criterion, rule: Rule, first: int, second: int, is_brief: bool) -> list[Step]:
    """The steps that solve the inequality under which the choice `first` beats `second`.

    There are none if they need the sign of a formula that the assumptions leave undecided. The rule itself was found
    without that sign.
    """
    inequality = PairInequality.of(advantage(criterion.gains, first, second))
    name = _crossing_name(criterion, first, second)
    try:
        return list(solving_steps(criterion.context, inequality, rule.comparisons[first, second], name, is_brief))
    except CannotTell:  # the regions are still shown, without these steps
        return []


def _crossing_name(criterion: Criterion, first: int, second: int) -> str | None:
    """The name for the point at which two choices are equally good.

    It is x* if they are the only two, and like r_12 for a count with more choices. Otherwise it is None, and the point
    is given the next free name of x_1, x_2, ...
    """
    context = criterion.context
    if len(criterion.actions) == 2:
        return f"{context.x.name}^*"
    if not context.space.has_whole_outcomes:
        return None
    separator = "," if len(context.classes) > 9 else ""
    return f"{context.x.name}_{{{criterion.actions[first] + 1}{separator}{criterion.actions[second] + 1}}}"
