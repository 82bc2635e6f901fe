"""The regions of a rule as sets, such as ℛ_1 = (-∞, x*), and the boundaries between them on the line.

A `Criterion` says what the rule optimises, and has the letters of its actions and regions. A *choice* is an action that
the rule can take. An end of a region is *long* if its formula is too long to repeat, so that it gets a name.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from sympy import Expr

from exactbayes.decisions.boundary import Boundary
from exactbayes.decisions.rules import Interval, Region, Rule
from exactbayes.derivations.context import DerivationContext
from exactbayes.derivations.criteria import Criterion
from exactbayes.derivations.phrases import count_in_words, one_display
from exactbayes.derivations.points import is_short_point
from exactbayes.derivations.steps import Step
from exactbayes.reports.problems import MOST_ROWS, abridged_rows
from exactbayes.reports.regions import TIE
from exactbayes.symbolic.printing.notation import Named
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.value import Value
from exactbayes.typesetting.blocks import Equation, Link, Math, Prose, Table, joined
from exactbayes.typesetting.notation import in_a_row, listing, notation, say


def long_ends(rule: Rule) -> list[Expr]:
    """The ends of the rule's intervals whose formulas are long enough to need a name such as x*, in ascending order."""
    intervals = [region.outcomes for region in rule.regions if isinstance(region.outcomes, Interval)]
    ends = dict.fromkeys(end for interval in intervals for end in (interval.low, interval.high))
    return [end for end in ends if not end.is_Integer and not is_short_point(tidy(end))]


def region_steps(criterion: Criterion, rule: Rule) -> Iterator[Step]:
    """The steps that write each action's region as a union of sets, and note its ties and random decisions.

    If the rule is made of many sets, they go in one table instead.
    """
    if len(rule.regions) > MOST_ROWS:
        yield _region_table(criterion, rule)
        return
    yield from _end_definitions(criterion.context, rule)
    yield from _region_definitions(criterion, rule)
    for region in rule.regions:
        if region.chances is not None:
            yield _random_decision(criterion.context, region, region.chances[1])
        elif len(region.actions) > 1:
            tied = listing(list(map(criterion.choice_letter, region.actions)))
            yield Step(say("On {}, {} {}; the first of them is taken.", _as_set(criterion.context, region), tied, TIE))
    if not all(region.actions for region in rule.regions):
        yield Step("On the slivers between these regions the curves are too close to order; the digits allow for that.")


def unlisted_region_step(criterion: Criterion, remark: str = "") -> Step:
    """What ℛ_i means, for regions that are not written out, followed by the remark."""
    choice, subscript = ("α_a", "a") if criterion.uses_loss else ("ω_i", "i")
    sentence = f"The region ${criterion.general_region_name(subscript)}$ holds the outcomes that go to ${choice}$."
    return Step(say(f"{sentence} {remark}" if remark else sentence))


def _end_definitions(context: DerivationContext, rule: Rule) -> Iterator[Step]:
    """Name the long ends of the regions that have no name yet."""
    ends, rows = long_ends(rule), []
    if context.space.has_whole_outcomes:
        lead = "The count is whole and must stay in its range, so the decision changes at"
        for end in ends:
            rows += context.points.define_count(end, "k" if len(ends) == 1 else None)
    else:
        are_all_changes = set(ends) <= _changes_of_decision(rule)
        lead = "The decision changes at" if are_all_changes else "The regions have their ends at"
        for end in ends:
            rows += context.points.define(end, f"{context.x.name}^*" if len(ends) == 1 else None)
    if rows:
        yield Step(lead, one_display(rows))


def _changes_of_decision(rule: Rule) -> set[Expr]:
    """The points at which one interval of the rule ends, and another with other actions begins."""
    points = set()
    for before, after in pairwise(rule.regions):
        left, right = before.outcomes, after.outcomes
        if not (isinstance(left, Interval) and isinstance(right, Interval)):
            continue
        if left.high == right.low and before.actions != after.actions:
            points.add(left.high)
    return points


def _region_definitions(criterion: Criterion, rule: Rule) -> Iterator[Step]:
    """ℛ_i = the union of the sets on which the choice i is made, other than at random.

    If the classes are many, the empty regions are left out.
    """
    context = criterion.context
    sets: dict[int, list[Math]] = {}
    if context.has_few_classes:
        sets = {choice: [] for choice in range(len(criterion.actions))}
    for region in rule.regions:
        if region.actions and region.chances is None:
            sets.setdefault(region.actions[0], []).append(_as_set(context, region))
    equations = []
    for choice in sorted(sets):
        union = in_a_row(sets[choice], " ∪ ") if sets[choice] else notation("∅")
        equations.append(Equation(notation(criterion.region_name(choice)), (Link("=", union),)))
    if criterion.uses_loss:
        sentence = f"The rule takes the action $α_a$ on the region ${criterion.general_region_name('a')}$:"
    else:
        sentence = f"The rule decides $ω_i$ on the region ${criterion.general_region_name('i')}$:"
    yield Step(say(sentence), one_display(equations), opens_paragraph=True)
    if len(sets) < len(criterion.actions):
        yield Step("The other regions are empty.")


def _random_decision(context: DerivationContext, region: Region, probability: Expr) -> Step:
    """The step that gives the probability with which a randomised test decides ω_2 on a region.

    The probability must already have a name, such as γ, in `context.points.names`.
    """
    template = "On {} the ratio equals its threshold, and the rule decides $ω_2$ with probability"
    equation = context.writer.equation(context.points.names[probability], value=tidy(probability))
    return Step(say(template, _as_set(context, region)), equation)


def _as_set(context: DerivationContext, region: Region) -> Math:
    """The region's outcomes in set notation, with the names that its ends have here."""
    return context.space.extent(region.outcomes).as_set(context.points)


def _region_table(criterion: Criterion, rule: Rule) -> Step:
    """A table of the decision on each part of the regions. Real ends are rounded."""
    context = criterion.context
    has_rounded_ends = context.space.is_real_line

    def row(index: int) -> tuple[Prose, ...]:
        region = rule.regions[index]
        decision = in_a_row(list(map(criterion.choice_letter, region.actions[:MOST_ROWS])), ", ")
        if has_rounded_ends and isinstance(region.outcomes, Interval):
            low, high = context.writer.cell(region.outcomes.low), context.writer.cell(region.outcomes.high)
            return decision, joined("(", low, ", ", high, ")")
        return decision, _as_set(context, region)

    parts = count_in_words(len(rule.regions), "part")
    ending = ", shown with rounded ends:" if has_rounded_ends else ":"
    sentence = say(f"The rule’s regions ${criterion.general_region_name('i')}$ are made of {parts}{ending}")
    return Step(sentence, Table(("decision", "region"), abridged_rows(len(rule.regions), row)))


def boundary_point_steps(context: DerivationContext) -> Iterator[Step]:
    """The points that the question `boundary` reports for one feature: by their names, or else by their values."""
    answer, letter = context.answer(Boundary), context.glossary.free_letter("bcz")
    boundaries = answer.boundaries
    if answer.pairwise:
        yield _pairwise_crossings(context, answer.pairwise, letter)
        return
    if not boundaries:
        yield Step("There is no boundary between two regions.")
        return
    count = len(boundaries)
    subject = "boundary is" if count == 1 else "boundaries are"
    points = _short_forms(context, boundaries)
    if points:
        yield Step(say(f"The {subject} {{}}.", listing(points)))
        return
    shown: Sequence[int] = range(count)
    if count > MOST_ROWS:
        shown, subject = (0, 1, count - 1), f"first two and the last of the {count:,} boundaries are"
    rows = [context.writer.definition(f"{letter}_{{{index + 1}}}", boundaries[index]) for index in shown]
    article = "As real numbers, the" if context.space.has_whole_outcomes else "The"
    yield Step(f"{article} {subject}", one_display(rows))


def _short_forms(context: DerivationContext, boundaries: Sequence[Value]) -> list[Expr]:
    """The boundaries, each as its name or a short formula, for listing inside a sentence.

    The list is empty unless they are few, exist for all values of the symbols, and are all short or named.
    """
    if len(boundaries) > MOST_ROWS or any(value.conditions for value in boundaries):
        return []
    points = [context.points.point(value.expression) for value in boundaries]
    return points if all(isinstance(point, Named) or is_short_point(point) for point in points) else []


def _pairwise_crossings(context: DerivationContext, pairwise: Sequence[Sequence[Sequence[Value]]], letter: str) -> Step:
    """The step that lists b_ij,k, the k-th point at which the curves of the classes i and j cross.

    It stands in for the boundaries where the order of the classes depends on the values of the symbols.
    """
    rows = []
    for i, row in enumerate(pairwise, 1):
        for j, crossings in enumerate(row, 1):
            for k, crossing in enumerate(crossings, 1):
                rows.append(context.writer.definition(f"{letter}_{{{i}{j},{k}}}", crossing))
    return Step(say(f"Each pair $ω_i$ and $ω_j$ crosses at the points ${letter}_{{ij,k}}$:"), one_display(rows))
