"""The regions of a rule, and the boundaries between them."""

from collections.abc import Iterator, Sequence

from sympy import Expr, S

from exactbayes.decisions.displays import MOST_ROWS, abridged
from exactbayes.decisions.rules import Interval, Listed, Region, Rule
from exactbayes.derivations.policies import Policy
from exactbayes.derivations.sheet import Sheet, in_words, is_short, together
from exactbayes.derivations.steps import Step
from exactbayes.distributions.base import Kind
from exactbayes.symbolic.printing.notation import Named, plus
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.typesetting.blocks import Equation, Link, Math, Prose, Table, joined
from exactbayes.typesetting.notation import in_a_row, listing, named, notation, say, typeset

_MOST_LISTED = 16  # outcomes of a region


def long_ends(rule: Rule) -> list[Expr]:
    """The ends of regions that need a name, in ascending order."""
    parts = (region.outcomes for region in rule.regions)
    ends = dict.fromkeys(end for part in parts if isinstance(part, Interval) for end in (part.low, part.high))
    return [end for end in ends if not end.is_Integer and not is_short(tidy(end))]


def regions(policy: Policy, rule: Rule) -> Iterator[Step]:
    sheet = policy.sheet
    if sheet.problem.kind is Kind.NOTHING:
        yield Step(say("That is {}.", listing(list(map(policy.action, rule.regions[0].actions)), "or")))
        return
    if len(rule.regions) > MOST_ROWS:
        yield _region_table(policy, rule)
        return
    unnamed = long_ends(rule)
    rows = [row for end in unnamed for row in _named_end(sheet, end, len(unnamed) == 1)]
    if rows:
        lead = (
            "The count is whole and must stay in its range, so the decision changes at"
            if sheet.is_counted
            else "The decision changes at"
        )
        yield Step(lead, together(rows))
    own: dict[int, list[Region]] = {place: [] for place in range(len(policy.actions) * sheet.has_few_classes)}
    for region in rule.regions:
        if region.actions and region.chances is None:
            own.setdefault(region.actions[0], []).append(region)
    equations = [Equation(notation(policy.region(a)), (Link("=", _union(sheet, own[a])),)) for a in sorted(own)]
    what = "takes the action $α_a$ on the region $%s$" if policy.uses_loss else "decides $ω_i$ on the region $%s$"
    yield Step(
        say(f"The rule {what % policy.region('a' if policy.uses_loss else 'i')}:"),
        together(equations),
        opens_paragraph=True,
    )
    if len(own) < len(policy.actions):
        yield Step("The other regions are empty.")
    for region in rule.regions:
        if region.chances is not None:
            sentence = say(
                "On {} the ratio equals its threshold, and the rule decides $ω_2$ with probability",
                _union(sheet, [region]),
            )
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
    written = end.xreplace(sheet.points)
    sheet.points[end] = sheet.points[tidy(end)] = named(sheet.names.reserve(end, "k" if is_alone else None, "k"), end)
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
        return _set([typeset(low), typeset(plus(low, S.One) if isinstance(low, Named) else low + 1), notation("…")])
    if (high - low).is_Integer and high - low <= 3:
        return _set([typeset(low + step) for step in range(high - low)])
    return _set([typeset(low), notation("…"), typeset(sheet.last_before(high))])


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

    rounded = ", shown with rounded ends" * (sheet.problem.kind is Kind.CONTINUOUS)
    parts = in_words(len(rule.regions), "part")
    sentence = say(f"The rule’s regions ${policy.region('i')}$ are made of {parts}{rounded}:")
    return Step(sentence, Table(("decision", "region"), abridged(len(rule.regions), row)))


def boundaries(policy: Policy) -> Iterator[Step]:
    """As the question reports them."""
    sheet = policy.sheet
    found, letter = sheet.result("boundary"), sheet.names.letter("bcz")
    if sheet.problem.kind not in (Kind.COUNTS, Kind.CONTINUOUS):
        return
    if found.pairwise:
        rows = [
            sheet.equation(named(f"{letter}_{{{i + 1}{j + 1},{k + 1}}}", value.expression), value=value)
            for i, row in enumerate(found.pairwise)
            for j, values in enumerate(row)
            for k, value in enumerate(values)
        ]
        yield Step(say(f"Each pair $ω_i$ and $ω_j$ crosses at the points ${letter}_{{ij,k}}$:"), together(rows))
        return
    count = len(found.boundaries)
    points = [sheet.point(value.expression) for value in found.boundaries[:MOST_ROWS]]
    what = "boundary is" if count == 1 else "boundaries are"
    is_plain = count <= MOST_ROWS and not any(value.conditions for value in found.boundaries)
    if not count:
        yield Step("There is no boundary between two regions.")
    elif is_plain and all(isinstance(point, Named) or is_short(point) for point in points):
        yield Step(say(f"The {what} {{}}.", listing(points)))
    else:
        rows = [
            sheet.equation(named(f"{letter}_{{{place + 1}}}", value.expression), value=value)
            for place in (range(count) if count <= MOST_ROWS else (0, 1, count - 1))
            for value in [found.boundaries[place]]
        ]
        what = what if count <= MOST_ROWS else f"first two and the last of the {count:,} boundaries are"
        yield Step(f"{'As real numbers, the' if sheet.is_counted else 'The'} {what}", together(rows))
