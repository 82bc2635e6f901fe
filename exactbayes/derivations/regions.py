"""The rule of a problem: how it is found, and its regions."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

from sympy import Expr, S, Symbol

from exactbayes.decisions.answers import cases_of
from exactbayes.decisions.displays import MOST_ROWS, abridged, loss_table, numbers, omega, rule_table
from exactbayes.decisions.partition import best_rule, error_gains, risk_gains, score
from exactbayes.decisions.risk import judged_rule
from exactbayes.decisions.rules import Gains, Interval, Listed, Region, Rule, advantage
from exactbayes.derivations.inequalities import Contest, solving
from exactbayes.derivations.model import is_tabular
from exactbayes.derivations.posteriors import has_table
from exactbayes.derivations.sheet import Sheet, chain, in_words, is_short, together
from exactbayes.derivations.steps import Step
from exactbayes.distributions.base import Kind, common_outcomes
from exactbayes.documents.blocks import Equation, Link, Math, Prose, Table, joined
from exactbayes.documents.equations import conditions_math
from exactbayes.documents.spelling import in_a_row, listing, named, notation, say, typeset
from exactbayes.errors import CannotTell
from exactbayes.values.assumptions import assuming
from exactbayes.values.cases import Case
from exactbayes.values.conditions import Condition, Relation
from exactbayes.values.notation import plus, times
from exactbayes.values.signs import known_sign
from exactbayes.values.tidy import tidy

_MOST_PAIRS = 3  # that are worked
_MOST_CASES = 3
_MOST_LISTED = 16  # outcomes of a region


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
            return cases_of(problem, lambda: judged_rule(problem) if self.is_own else best_rule(problem, self.gains))
        return []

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
    def worked_cases(self) -> list[Case[Rule]]:
        """Those in which no symbols coincide."""
        open_cases = [case for case in self.cases if all(relation.operator != "=" for relation in case.condition)]
        return (open_cases or self.cases)[:_MOST_CASES]

    def case_by_case(self, work: Callable[[Rule, bool], Iterator[Step]]) -> Iterator[Step]:
        """`work` takes a case's rule, and whether an earlier case has shown the way."""
        for index, case in enumerate(self.worked_cases):
            if case.condition:
                opening = "Suppose now that {}." if index else "Suppose first that {}."
                opening = opening if len(self.worked_cases) > 1 else "Suppose that {}."
                yield Step(say(opening, conditions_math((case.condition,))))
            with assuming(self.sheet.problem.assumptions.given((*self.also_known, *case.condition))):
                steps = list(work(case.result, index > 0))
            yield from (replace(step, given=(*case.condition, *step.given)) for step in steps)


def losses(sheet: Sheet) -> Iterator[Step]:
    yield Step(say("Taking the action $α_a$ when the class is $ω_i$ costs $λ_{ai}$:"), loss_table(sheet.problem))


def decision_rule(policy: Policy) -> Iterator[Step]:
    sheet, problem = policy.sheet, policy.sheet.problem
    yield _principle(policy)
    if problem.kind is Kind.SEVERAL:
        from exactbayes.derivations.features import discriminant_rule

        yield from discriminant_rule(policy)
        return
    if is_tabular(sheet) and not policy.is_own and (policy.uses_loss or not has_table(sheet)):
        yield from _scores(policy)
    if not policy.cases and not is_tabular(sheet):
        yield from _unsolved(policy)

    def work(rule: Rule, is_brief: bool) -> Iterator[Step]:
        if not is_tabular(sheet):
            yield from _comparisons(policy, rule, is_brief)
        yield from regions(policy, rule)

    yield from policy.case_by_case(work)
    if (others := len(policy.cases) - len(policy.worked_cases)) > 0:
        yield Step(f"The results below also cover the {in_words(others, 'remaining case').removeprefix('one ')}.")


def _principle(policy: Policy) -> Step:
    sheet = policy.sheet
    if policy.is_own:
        return Step("The rule is given. The first condition that holds decides:", rule_table(sheet.problem))
    if sheet.problem.kind is Kind.NOTHING:
        return Step(say("The best action is that of the least mean loss $∑_i λ_{ai} π_i$." if policy.uses_loss else "The best decision is the class of the largest prior."))
    if policy.uses_loss:
        sentence = (
            "The risk is least if each $@$ gets the action of the least conditional risk "
            "$R(α_a | @) = ∑_i λ_{ai} P(ω_i | @)$."
        )
    else:
        sentence = "The error is least if each $@$ goes to the class of the largest posterior."
    return Step(sheet.say(sentence + " All posteriors have the same denominator $ℓ(@)$, which cancels in a comparison."))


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
        return Step(say("Likewise, {} is preferred to {} where {}.", policy.action(first), policy.action(second), weighted), restates=opening)
    sentence = say("So {} is preferred to {} where", policy.action(first), policy.action(second))
    return Step(sentence, chain([opening, weighted]), restates=opening)


def _unsolved(policy: Policy) -> Iterator[Step]:
    if len(policy.actions) == 2:
        yield preference(policy, 0, 1)
    yield Step("While the symbols have no values, no closed form is found for the regions of this rule.")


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
    worked = pairs if len(pairs) <= _MOST_PAIRS else pairs[:1]
    for index, (first, second) in enumerate(worked):
        if index or not is_brief or len(pairs) > 1:
            yield preference(policy, first, second, is_brief=index > 0)
        numbering = (str(policy.actions[place] + 1) for place in (first, second))
        suffix = "^*" if len(policy.actions) == 2 else f"_{{{(',' * (len(sheet.classes) > 9)).join(numbering)}}}"
        name = sheet.x.name + suffix if sheet.is_counted or len(policy.actions) == 2 else None
        contest = Contest.of(advantage(policy.gains, first, second), name, is_brief or index > 0)
        with suppress(CannotTell):  # a sign that the rule did not need may be open; the regions stand without it
            yield from list(solving(sheet, contest, rule.comparisons[first, second]))
    if len(worked) < len(pairs):
        yield Step("The other neighbouring regions are separated in the same way.")


def regions(policy: Policy, rule: Rule) -> Iterator[Step]:
    sheet = policy.sheet
    if sheet.problem.kind is Kind.NOTHING:
        yield Step(say("That is {}.", listing(list(map(policy.action, rule.regions[0].actions)), "or")))
        return
    if len(rule.regions) > MOST_ROWS or len(policy.actions) > MOST_ROWS:
        yield _region_table(policy, rule)
        return
    ends = [end for region in rule.regions if isinstance(part := region.outcomes, Interval) for end in (part.low, part.high)]
    unnamed = [end for end in dict.fromkeys(ends) if not end.is_Integer and not is_short(tidy(end))]
    rows = [row for end in unnamed for row in _named_end(sheet, end, len(unnamed) == 1)]
    if rows:
        lead = "The runs of counts change at" if sheet.is_counted else "The decision changes at"
        yield Step(lead, together(rows))
    equations = [
        Equation(notation(policy.region(place)), (Link("=", _union(sheet, own)),))
        for place in range(len(policy.actions))
        for own in [[region for region in rule.regions if region.actions[:1] == (place,) and region.chances is None]]
    ]
    what = "takes the action $α_a$ on the region $%s$" if policy.uses_loss else "decides $ω_i$ on the region $%s$"
    yield Step(say(f"The rule {what % policy.region('a' if policy.uses_loss else 'i')}:"), together(equations))
    for region in rule.regions:
        if region.chances is not None:
            sentence = say("On {} the ratio equals its threshold, and the rule decides $ω_2$ with probability", _union(sheet, [region]))
            yield Step(sentence, sheet.equation(sheet.points[region.chances[1]], value=tidy(region.chances[1])))
        elif len(region.actions) > 1:
            tied = listing(list(map(policy.action, region.actions)))
            yield Step(say("On {}, {} tie; the first of them is taken.", _union(sheet, [region]), tied))
    if not all(region.actions for region in rule.regions):
        yield Step("On the slivers between these regions the curves are too close to order; the digits allow for that.")


def _named_end(sheet: Sheet, end: Expr, is_alone: bool) -> list[Equation]:
    if not sheet.is_counted:
        return sheet.define(end, f"{sheet.x.name}^*" if is_alone else None)
    if end in sheet.points:
        return []
    count = len({name for name in sheet.points.values() if name.text.startswith("k")})
    written = end.xreplace(sheet.points)
    sheet.points[end] = sheet.points[tidy(end)] = named("k" if is_alone and not count and Symbol("k") not in sheet.problem.symbols else f"k_{{{count + 1}}}", end)
    return [sheet.equation(sheet.points[end], written)]


def _union(sheet: Sheet, parts: Sequence[Region]) -> Math:
    return in_a_row([_extent(sheet, region) for region in parts], " ∪ ") if parts else notation("∅")


def _extent(sheet: Sheet, region: Region) -> Math:
    part = region.outcomes
    if isinstance(part, Listed):
        members = [sheet.observed(member) for member in part.members[:_MOST_LISTED]]
        members = [joined("(", each, ")") for each in members] if isinstance(part.members[0], tuple) else members
        return _set([*members, *[notation("…")] * (len(part.members) > _MOST_LISTED)])
    assert isinstance(part, Interval)
    low, high = sheet.point(part.low), sheet.point(part.high)
    if not sheet.is_counted:
        inside = in_a_row([typeset(low), typeset(high)], ", ")
        return Math(f"({inside.text})", rf"\left({inside.latex}\right)")
    if high is S.Infinity:
        return _set([typeset(low), typeset(low + 1), notation("…")])
    if (high - low).is_Integer and high - low <= 3:
        return _set([typeset(low + step) for step in range(high - low)])
    return _set([typeset(low), notation("…"), typeset(plus(high, S.NegativeOne) if high in sheet.points.values() else high - 1)])


def _set(members: list[Math]) -> Math:
    return joined(notation("⟨"), in_a_row(members, ", "), notation("⟩"))


def _region_table(policy: Policy, rule: Rule) -> Step:
    sheet = policy.sheet

    def row(place: int) -> tuple[Prose, ...]:
        region = rule.regions[place]
        decision = in_a_row(list(map(policy.action, region.actions[:MOST_ROWS])), ", ")
        if not isinstance(region.outcomes, Interval) or sheet.is_counted:
            return decision, _extent(sheet, region)
        return decision, joined("(", sheet.cell(region.outcomes.low), ", ", sheet.cell(region.outcomes.high), ")")

    rounded = ", with rounded ends" * (sheet.problem.kind is Kind.CONTINUOUS)
    sentence = f"The rule has {in_words(len(rule.regions), 'region')}{rounded}:"
    return Step(sentence, Table(("decision", "region"), abridged(len(rule.regions), row)))


def boundaries(policy: Policy) -> Iterator[Step]:
    """As the question reports them."""
    sheet = policy.sheet
    found = sheet.result("boundary")
    if sheet.problem.kind not in (Kind.COUNTS, Kind.CONTINUOUS):
        return
    count = len(found.boundaries)
    shown = range(count) if count <= MOST_ROWS else (0, 1, count - 1)
    rows = [
        sheet.equation(named(f"b_{{{place + 1}}}", value.expression), *filter(None, [sheet.points.get(value.expression)]), value=value)
        for place in shown
        for value in [found.boundaries[place]]
    ]
    if found.pairwise:
        rows = [
            sheet.equation(named(f"b_{{{i + 1}{j + 1},{k + 1}}}", value.expression), value=value)
            for i, row in enumerate(found.pairwise)
            for j, values in enumerate(row)
            for k, value in enumerate(values)
        ]
        yield Step(say("The crossings $b_{ij,k}$ of $ω_i$ and $ω_j$ are"), together(rows))
    elif not rows:
        yield Step("There is no boundary between two regions.")
    else:
        lead = "As real numbers, the" if sheet.is_counted else "The"
        what = "boundary is" if count == 1 else "boundaries, in ascending order, are"
        what = what if count <= MOST_ROWS else f"first two and the last of the {count:,} boundaries are"
        yield Step(f"{lead} {what}", together(rows))
