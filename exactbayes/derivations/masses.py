"""The error, the confusion matrix and the risk, as sums of each class's mass on the regions of a rule."""

from collections.abc import Callable, Iterator
from typing import Any, cast

from sympy import Expr, S

from exactbayes.analysis.integrals.definite import Integral
from exactbayes.analysis.roots.isolated import Root
from exactbayes.analysis.sums.summation import Sum
from exactbayes.decisions.displays import MOST_ROWS, action_table, omega
from exactbayes.decisions.rules import Interval, Listed, Outcomes, Rule
from exactbayes.derivations.densities import mass_between
from exactbayes.derivations.policies import Policy
from exactbayes.derivations.posteriors import has_table
from exactbayes.derivations.sheet import MOST_WORKED, Sheet, in_words, together
from exactbayes.derivations.steps import Step
from exactbayes.distributions.base import Kind, OneFeature
from exactbayes.errors import CannotTell
from exactbayes.symbolic.build import maximum, minimum
from exactbayes.symbolic.functions import Phi
from exactbayes.symbolic.ordering import is_less
from exactbayes.symbolic.printing.forms import to_text
from exactbayes.symbolic.printing.notation import Named, plus, times
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.value import Value
from exactbayes.typesetting.blocks import RELATIONS, Equation, Table, joined
from exactbayes.typesetting.notation import as_decimal, named, say, typeset

_MOST_TERMS = 8  # of a sum that is written out
_LONG_CHANCE = 40  # characters
_Term = tuple[tuple[Expr, ...], Named, Equation]  # the factors of a weight, and a chance with its working


def chance(
    sheet: Sheet, rule: Rule, place: int, spelling: str, counts: Callable[[int], bool], known: Value | None = None
) -> tuple[Named, Equation]:
    """The probability, in one class, of the actions that `counts` accepts: its name, and how it is worked out."""
    distribution = sheet.problem.likelihoods[place]

    def payoff(action: int) -> Expr:
        return S.One if counts(action) else S.Zero

    total = rule.expectation(distribution, payoff)
    name = sheet.name(spelling, total)
    parts = [(amount, part) for amount, part in rule.merged_regions(payoff) if part.mass(distribution) is not S.Zero]
    forms = [
        _forms(sheet, place, part) if amount is not None else (None, None) for amount, part in parts[: _MOST_TERMS + 1]
    ]
    sides = [
        plus(*(times(sheet.point(amount), form) for (amount, _), form in zip(parts, column, strict=True)))
        for column in zip(*forms, strict=True)
        if None not in column and len(parts) <= _MOST_TERMS
    ]
    value = Value(tidy(total) if total.free_symbols else total) if known is None else known
    is_written = len(sides) > 1 or (bool(sides) and sheet.is_counted)  # then the names say more than a long formula
    is_bare = is_written and known is None and (_is_long(value) or (value.is_symbolic and sheet.is_counted))
    return name, sheet.equation(name, *sides, value=value, is_bare=is_bare)


def _is_long(value: Value) -> bool:
    shown = value.shown()
    return shown is not None and len(to_text(shown)) > _LONG_CHANCE * (2 if value.is_symbolic else 1)


def _forms(sheet: Sheet, place: int, part: Outcomes) -> tuple[Expr | None, Expr | None]:
    """A mass as it is defined, and with the distribution put in."""
    distribution: Any = sheet.problem.likelihoods[place]
    if isinstance(part, Listed) and len(part.members) <= _MOST_TERMS and sheet.problem.kind is not Kind.NOTHING:
        members = [member for member in part.members if distribution.likelihood(member) is not S.Zero]
        by_name = (
            None if isinstance(part.members[0], tuple) else plus(*(sheet.likelihood(place, one) for one in members))
        )
        return by_name, plus(*map(distribution.likelihood, members))
    if not isinstance(part, Interval):
        from exactbayes.derivations.features import normal_mass

        return normal_mass(sheet, place, part)
    low, high = sheet.point(part.low), sheet.point(part.high)
    if low.has(Root) or high.has(Root):  # there were too many to name
        return None, None
    if not sheet.is_counted:
        written = mass_between(distribution, low, high)
        return Integral(sheet.likelihood(place), sheet.x, low, high), written or _by_pieces(sheet, place, part)
    if high - low == 1:
        return sheet.likelihood(place, low), None
    piece, *others = distribution.pieces()
    body = sheet.likelihood(place) if others else sheet.density(place, piece.low, piece.high)
    if not (others or part.low.free_symbols or part.high.free_symbols):
        low, high = maximum(low, piece.low), minimum(high, piece.high)
    return Sum(body, sheet.x, low, sheet.last_before(high)), None


def _by_pieces(sheet: Sheet, place: int, part: Interval) -> Expr | None:
    """The integrals of the density's formulas."""
    integrals = []
    try:
        for piece in cast(OneFeature, sheet.problem.likelihoods[place]).pieces():
            if is_less(piece.low, part.high) and is_less(part.low, piece.high):
                low = piece.low if is_less(part.low, piece.low) else part.low
                high = piece.high if is_less(piece.high, part.high) else part.high
                density = sheet.density(place, piece.low, piece.high)
                integrals.append(Integral(density, sheet.x, sheet.point(low), sheet.point(high)))
    except CannotTell:
        return None
    return plus(*integrals) if len(integrals) <= _MOST_TERMS // 2 else None


def explained(sheet: Sheet, sentence: str, rows: list[Equation]) -> Iterator[Step]:
    """The rows that are new, and what Φ means if they are the first to use it."""
    if new := [row for row in rows if row not in sheet.names.here.chances]:
        yield Step(say(sentence), together(new))
    sheet.names.here.chances.update(dict.fromkeys(new))
    sides = (link.side.expression for row in rows for link in row.links)
    if not sheet.has_explained_phi and any(side is not None and side.has(Phi) for side in sides):
        sheet.has_explained_phi = True
        yield Step(say("Here $Φ$ is the standard normal distribution function."))


def _weighted_sum(
    policy: Policy,
    leads: tuple[str, str],
    name: Named,
    value: Value,
    general: list[Expr],
    terms: Callable[[Rule], list[_Term]],
) -> Iterator[Step]:
    """A result that is Σ weight * chance: the chances in each case, and then the sum. `leads` go before the two."""
    sheet, sides = policy.sheet, []

    def work(rule: Rule, is_brief: bool) -> Iterator[Step]:
        found = terms(rule)
        if found:
            yield from explained(sheet, "Then" if is_brief else leads[0], [row for _, _, row in found])
        if len(policy.cases) == 1 and found and sheet.has_few_classes:
            sides.append(plus(*(times(*weights, each) for weights, each, _ in found if 0 not in weights)))
            if value.is_symbolic and sheet.is_counted:  # the named ends keep the sums short
                sides.append(plus(*(times(*weights, row.links[-1].side.expression) for weights, _, row in found)))

    yield from policy.case_by_case(work)
    if len(sides) == 2:
        yield Step(leads[1], sheet.equation(name, *general, *sides))
    else:
        yield from sheet.result_steps(leads[1], name, value, *general, *sides)


def error(policy: Policy) -> Iterator[Step]:
    sheet, problem = policy.sheet, policy.sheet.problem
    found = sheet.result("error")
    name, by_priors = named("e_B", found.error.expression), named("1 - max_i π_i")
    if problem.kind is Kind.NOTHING:
        yield from sheet.result_steps(
            "The decision is wrong whenever another class occurs:", name, found.error, by_priors
        )
        return
    if not policy.cases:
        yield from _by_definition(sheet, name, found.error, "the posteriors of all classes but the likeliest")
        return
    epsilon = policy.epsilon
    worked = sheet.classes if len(sheet.classes) <= MOST_ROWS else range(2)

    def terms(rule: Rule) -> list[_Term]:
        return [
            ((sheet.priors[place],), *chance(sheet, rule, place, f"{epsilon}_{{{place + 1}}}", place.__ne__))
            for place in worked
        ]

    leads = (
        f"Class $ω_i$ is misclassified with the probability ${epsilon}_i$ that ${sheet.letter}$ falls outside "
        f"${policy.region('i')}$" + (":" if worked == sheet.classes else ". For the first two classes,"),
        "The Bayes error is the mean of these probabilities, weighted by the priors:",
    )
    general = [named(f"∑_i π_i~{epsilon}_i")]
    yield from _weighted_sum(policy, leads, name, found.error, general, terms)
    if has_table(sheet):
        yield Step(sheet.say("It is also the mean $∑_{@} e_B(@)~ℓ(@)$ of the last column of the table of posteriors."))
    if not problem.symbols and len(sheet.classes) > 1:
        first, *_, last = (*sheet.equation(by_priors, value=found.prior_error).links,) * 2
        link = last if last.relation == "=" else first
        alone = joined(typeset(by_priors), " ", RELATIONS[link.relation], " ", link.side)
        yield Step(say("The priors alone would give the error {}.", alone))


def _by_definition(sheet: Sheet, name: Named, value: Value, what: str) -> Iterator[Step]:
    verb = "Integrating" if sheet.p == "p" else "Summing"
    return sheet.result_steps(f"{verb} {what}, weighted by the evidence, gives", name, value)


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

    if sheet.problem.kind is not Kind.NOTHING:
        yield from policy.case_by_case(work)
    if not sheet.problem.symbols:
        table = action_table(sheet.problem, lambda action, place: sheet.cell(found.matrix[action][place]))
        if not policy.uses_loss:
            rows = ((say("decide {}", omega(a)), *row[1:]) for a, row in enumerate(table.rows))
            table = Table(("", *table.header[1:]), tuple(rows)) if len(sheet.classes) <= MOST_ROWS else table
        yield Step("The confusion matrix has the probability of each choice given each class, here rounded:", table)
    errors = [
        sheet.equation(named(f"{policy.epsilon}_{{{place + 1}}}", value.expression), value=value)
        for place, value in enumerate(found.class_errors[:MOST_WORKED])
    ]
    if errors[0].left not in {row.left for row in sheet.names.here.chances}:
        sentence = f"Class $ω_i$ is taken for another class with probability ${policy.epsilon}_i$"
        sentence += ":" if len(errors) == len(sheet.classes) else f". For the first {in_words(len(errors))},"
        yield Step(say(sentence), together(errors))


def risk(policy: Policy) -> Iterator[Step]:
    sheet, problem = policy.sheet, policy.sheet.problem
    found = sheet.result("risk")
    name = named(sheet.names.letter("RJ"), found.risk.expression)
    total = named(
        f"∑_i π_i ∑_a λ_{{ai}} P({policy.region('a')} | ω_i)"
        if policy.uses_loss
        else f"∑_i π_i ∑_{{a ≠ i}} P({policy.region('a')} | ω_i)"
    )
    what = "The risk is the mean loss" if policy.uses_loss else "Each wrong decision costs 1, so the risk is the error"

    def terms(rule: Rule) -> list[_Term]:
        if not sheet.has_few_classes or problem.kind is Kind.NOTHING:
            return []
        taken = sorted({action for region in rule.regions for action in region.actions[:1]})
        return [
            ((sheet.priors[place], as_decimal(loss)), *_entry(policy, rule, action, place))
            for place in sheet.classes
            for action in taken
            if (loss := problem.loss_of(action, place)) != 0
        ]

    if policy.cases:
        leads = ("A loss arises with these probabilities:", f"{what}:")
        yield from _weighted_sum(policy, leads, name, found.risk, [total] * (problem.kind is not Kind.NOTHING), terms)
    else:
        yield from _by_definition(sheet, name, found.risk, "the least conditional risk")
    others = [
        ("A wrong class is named with probability", "P(error)", found.rule_error if policy.uses_loss else None),
        (
            "No class is named with probability",
            "P(reject)",
            found.reject_rate if len(problem.actions) > len(sheet.classes) else None,
        ),
        ("The best rule has the risk", "R^*", found.bayes_risk),
    ]
    for sentence, spelling, value in others:
        if value is not None:
            yield Step(sentence, sheet.equation(named(spelling, value.expression), value=value))
    if found.excess_risk is not None and not found.excess_risk.is_symbolic:
        excess = name - named("R^*", found.bayes_risk.expression)
        yield Step("so the given rule falls short of it by", sheet.equation(excess, value=found.excess_risk))
