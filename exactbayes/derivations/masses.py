"""The error, the confusion matrix and the risk, as sums of each class's mass on the regions of a rule."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from sympy import Expr, S

from exactbayes.decisions.displays import MOST_ROWS, action_table, omega
from exactbayes.decisions.rules import Interval, Listed, Outcomes, Rule
from exactbayes.derivations.densities import density_on, mass_between
from exactbayes.derivations.posteriors import has_table
from exactbayes.derivations.regions import Policy
from exactbayes.derivations.sheet import Sheet, together
from exactbayes.derivations.steps import Step
from exactbayes.distributions.base import Kind
from exactbayes.documents.blocks import Equation, Table
from exactbayes.documents.spelling import named, say
from exactbayes.values.build import maximum, minimum
from exactbayes.values.conditions import Cases
from exactbayes.values.functions import Phi
from exactbayes.values.notation import Named, plus, times
from exactbayes.values.printing import to_text
from exactbayes.values.sums import Sum
from exactbayes.values.tidy import tidy
from exactbayes.values.value import Value

_MOST_TERMS = 8  # of a sum that is written out
_LONG_FORMULA = 70  # characters


def chance(sheet: Sheet, rule: Rule, place: int, spelling: str, counts: Callable[[int], bool], known: Value | None = None) -> tuple[Named, Equation]:
    """The probability, in one class, of the actions that `counts` accepts: its name, and how it is worked out."""
    distribution = sheet.problem.likelihoods[place]

    def payoff(action: int) -> Expr:
        return S.One if counts(action) else S.Zero

    total = rule.expectation(distribution, payoff)
    name = sheet.name(spelling, total)
    parts = [(amount, part) for amount, part in rule.stretches(payoff) if part.mass(distribution) is not S.Zero]
    forms = [_forms(sheet, place, part) if amount is not None else (None, None) for amount, part in parts[:_MOST_TERMS + 1]]
    sides = [
        plus(*(times(sheet.point(amount), form) for (amount, _), form in zip(parts, column, strict=True)))
        for column in zip(*forms, strict=True)
        if None not in column and len(parts) <= _MOST_TERMS
    ]
    value = known or Value(tidy(total) if total.free_symbols else total)
    is_written = bool(sides) and (sheet.is_counted or len(sides) > 1)
    if is_written and value.is_symbolic and not known and (sheet.is_counted or _is_long(value)):
        return name, sheet.equation(name, *sides)
    equation = sheet.equation(name, *sides, value=value)
    if is_written and not value.is_symbolic and value.shown() is not None and _is_long(value) and not sheet.detail.exact:
        equation = replace(equation, links=(*sheet.equation(name, *sides).links, equation.links[-1]))
    return name, equation


def _is_long(value: Value) -> bool:
    """Whether its exact form says less than the formula in named points does."""
    return len(to_text(value.shown())) > _LONG_FORMULA


def _forms(sheet: Sheet, place: int, part: Outcomes) -> tuple[Expr | None, Expr | None]:
    """A mass as it is defined, and with the distribution put in."""
    distribution: Any = sheet.problem.likelihoods[place]
    if isinstance(part, Listed) and len(part.members) <= _MOST_TERMS and sheet.problem.kind is not Kind.NOTHING:
        members = [member for member in part.members if distribution.likelihood(member) is not S.Zero]
        by_name = None if isinstance(part.members[0], tuple) else plus(*(sheet.likelihood(place, one) for one in members))
        return by_name, plus(*map(distribution.likelihood, members))
    if not isinstance(part, Interval):
        from exactbayes.derivations.features import normal_mass

        return None, normal_mass(sheet, distribution, part)
    low, high = sheet.point(part.low), sheet.point(part.high)
    if not sheet.is_counted:
        from exactbayes.values.integrals import Integral

        return Integral(sheet.likelihood(place), sheet.x, low, high), mass_between(distribution, low, high)
    if high - low == 1:
        return sheet.likelihood(place, low), None
    piece, *others = distribution.pieces()
    body = sheet.likelihood(place)
    if not others:
        body = density_on(distribution, sheet.x, piece.low, piece.high)
        if not (part.low.free_symbols or part.high.free_symbols):
            low, high = maximum(low, piece.low), minimum(high, piece.high)
    return Sum(body, sheet.x, low, plus(high, S.NegativeOne) if isinstance(high, Named) else high - 1), None


def explained(sheet: Sheet, sentence: str, rows: list[Equation]) -> Iterator[Step]:
    """The rows, and what Φ means if they are the first to use it."""
    yield Step(say(sentence), together(rows))
    sides = (link.side.expression for row in rows for link in row.links)
    if not sheet.has_explained_phi and any(side is not None and side.has(Phi) for side in sides):
        sheet.has_explained_phi = True
        yield Step(say("Here $Φ$ is the standard normal distribution function."))


def _concluded(policy: Policy, name: Named, value: Value, work: Callable[[Rule, bool], Iterator[Step]]) -> Iterator[Step]:
    """Each case ends with its own formula, and the result gathers them."""
    yield from policy.case_by_case(work)
    if len(policy.cases) > 1:
        lead = "Altogether," if isinstance(value.expression, Cases) else "In every case this comes to"
        yield Step(lead, policy.sheet.equation(name, value=value, is_result=True))


def _result(policy: Policy, name: Named, value: Value, *sides: Expr) -> Equation:
    is_final = len(policy.cases) == 1 and not (value.is_symbolic and policy.sheet.is_counted and policy.sheet.points)
    return policy.sheet.equation(name, *sides, value=value if is_final else None, is_result=True)


def error(policy: Policy) -> Iterator[Step]:
    sheet, problem = policy.sheet, policy.sheet.problem
    found = sheet.result("error")
    name = named("e_B", found.error.expression)
    if problem.kind is Kind.NOTHING:
        equation = sheet.equation(name, named("1 - max_i π_i"), value=found.error, is_result=True)
        yield Step("The decision is wrong whenever another class occurs:", equation)
        return
    region, epsilon = policy.region("i"), f"ε{policy.mark}"
    lead = f"Class $ω_i$ is misclassified where ${sheet.letter}$ falls outside ${region}$, which has probability ${epsilon}_i$"
    mean = [sheet.name("∑_@ e_B(@)~ℓ(@)")] if has_table(sheet) else []

    def work(rule: Rule, is_brief: bool) -> Iterator[Step]:
        worked = [
            chance(sheet, rule, place, f"{epsilon}_{{{place + 1}}}", place.__ne__) for place in sheet.classes[:MOST_ROWS if len(sheet.classes) <= MOST_ROWS else 2]
        ]
        is_whole = len(worked) == len(sheet.classes)
        yield from explained(sheet, "Then" if is_brief else lead + (":" if is_whole else ". For the first two classes,"), [row for _, row in worked])
        total = named(f"∑_i π_i~{epsilon}_i")
        sides = [plus(*(times(prior, each) for prior, (each, _) in zip(sheet.priors, worked, strict=True) if prior != 0))] if is_whole else []
        sentence = "and" if is_brief else "The Bayes error is the mean of these probabilities, weighted by the priors:"
        yield Step(sentence, _result(policy, name, found.error, *mean, *[total] * (not is_brief), *sides))

    if policy.cases:
        yield from _concluded(policy, name, found.error, work)
    else:
        yield _by_definition(sheet, name, found.error, "the posteriors of all classes but the likeliest")
    if not found.error.is_symbolic and not found.prior_error.is_symbolic and len(sheet.classes) > 1:
        alone = sheet.equation(named("1 - max_i π_i"), value=found.prior_error)
        yield Step(say("For comparison, deciding from the priors alone errs with probability {}.", _inline(alone)))


def _inline(equation: Equation) -> Any:
    from exactbayes.documents.blocks import RELATIONS, joined

    link = equation.links[-1] if equation.links[-1].relation == "=" else equation.links[0]
    return joined(equation.left, " ", RELATIONS[link.relation], " ", link.side)  # type: ignore[arg-type]


def _by_definition(sheet: Sheet, name: Named, value: Value, what: str) -> Step:
    verb = "Integrating" if sheet.p == "p" else "Summing"
    return Step(f"{verb} {what}, weighted by the evidence, gives", sheet.equation(name, value=value, is_result=True))


def _entry(policy: Policy, rule: Rule, action: int, place: int) -> tuple[Named, Equation]:
    return chance(policy.sheet, rule, place, f"P({policy.region(action)} | ω_{{{place + 1}}})", action.__eq__)


def confusion(policy: Policy) -> Iterator[Step]:
    sheet = policy.sheet
    found = sheet.result("confusion")
    places = [(action, place) for place in sheet.classes for action in policy.actions]

    def work(rule: Rule, is_brief: bool) -> Iterator[Step]:
        is_whole = len(places) <= 9
        lead = "Each entry is the mass of one class on one region" + (":" if is_whole else ". For example,")
        rows = [_entry(policy, rule, *each)[1] for each in (places if is_whole else places[:2])]
        yield from explained(sheet, "Then" if is_brief else lead, rows)

    yield from policy.case_by_case(work)
    if not sheet.problem.symbols:
        table = action_table(sheet.problem, lambda action, place: sheet.cell(found.matrix[action][place]))
        if not policy.uses_loss:
            rows = ((say("decide {}", omega(a)), *row[1:]) for a, row in enumerate(table.rows))
            table = Table(("", *table.header[1:]), tuple(rows)) if len(sheet.classes) <= MOST_ROWS else table
        yield Step("Rounded, they make the confusion matrix, each of whose columns sums to 1:", table)
    rows = [
        sheet.equation(named(f"ε{policy.mark}_{{{place + 1}}}", value.expression), value=value)
        for place, value in enumerate(found.class_errors[:MOST_ROWS])
    ]
    yield Step(say(f"Class $ω_i$ is taken for another class with probability $ε{policy.mark}_i$:"), together(rows))


def risk(policy: Policy) -> Iterator[Step]:
    sheet, problem = policy.sheet, policy.sheet.problem
    found = sheet.result("risk")
    name = named("R", found.risk.expression)
    total = named(f"∑_i π_i ∑_a λ_{{ai}} P({policy.region('a')} | ω_i)" if policy.uses_loss else f"∑_i π_i ∑_{{a ≠ i}} P({policy.region('a')} | ω_i)")
    what = "The risk is the mean loss" if policy.uses_loss else "Each wrong decision costs 1, so the risk is the error"

    def work(rule: Rule, is_brief: bool) -> Iterator[Step]:
        taken = sorted({action for region in rule.regions for action in region.actions[:1]})
        costly = [(action, place) for place in sheet.classes[: MOST_ROWS + 1] for action in taken if problem.loss_of(action, place) != 0]
        sides = []
        if 0 < len(costly) <= MOST_ROWS and problem.kind is not Kind.NOTHING:
            worked = {each: _entry(policy, rule, *each) for each in costly}
            lead = "Then" if is_brief else "A loss arises with these probabilities:"
            yield from explained(sheet, lead, [row for _, row in worked.values()])
            sides = [plus(*(times(sheet.priors[i], problem.loss_of(a, i), entry) for (a, i), (entry, _) in worked.items()))]
        yield Step(f"{what}:", _result(policy, name, found.risk, *[total] * (not is_brief), *sides))

    if policy.cases:
        yield from _concluded(policy, name, found.risk, work)
    else:
        yield _by_definition(sheet, name, found.risk, "the least conditional risk")
    others = [
        ("A wrong class is named with probability", "P(error)", found.rule_error if policy.uses_loss else None),
        ("No class is named with probability", "P(reject)", found.reject_rate if len(problem.actions) > len(sheet.classes) else None),
        ("The best rule has the risk", "R^*", found.bayes_risk),
    ]
    for sentence, spelling, value in others:
        if value is not None:
            yield Step(sentence, sheet.equation(named(spelling, value.expression), value=value))
    if found.excess_risk is not None and not found.excess_risk.is_symbolic:
        excess = name - named("R^*", found.bayes_risk.expression)
        yield Step("so the given rule falls short of it by", sheet.equation(excess, value=found.excess_risk))
