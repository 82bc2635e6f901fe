"""Bayes' formula: in general, at one observation, and as a table of all the outcomes."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, cast

from sympy import Expr, S

from exactbayes.decisions.displays import abridged, action_label, omega
from exactbayes.decisions.observations import assumptions_at
from exactbayes.decisions.posterior import Posterior, posterior, posterior_table
from exactbayes.derivations.sheet import TABLE_DIGITS, Sheet, in_words, together
from exactbayes.derivations.steps import Step
from exactbayes.distributions.base import Kind, OneFeature
from exactbayes.errors import CannotTell
from exactbayes.symbolic.functions import Max
from exactbayes.symbolic.printing.notation import minus, over, plus, times
from exactbayes.typesetting.blocks import Equation, Link, Math, Prose, Table, formula, joined
from exactbayes.typesetting.equations import conditions_math
from exactbayes.typesetting.notation import in_a_row, in_tenths, listing, named, notation, say, typeset

_MOST_OUTCOMES = 26  # of a table of posteriors


def bayes_formula(sheet: Sheet) -> Iterator[Step]:
    if sheet.problem.kind is Kind.NOTHING:
        yield Step("Without an observation, the posteriors are the priors.")
        return
    quotient = over(times(named("π_i"), sheet.name("ℓ(@ | ω_i)")), sheet.name("ℓ(@)"))
    total = f"ℓ(@) = ∑_{{j=1}}^{{{len(sheet.classes)}}} π_j~ℓ(@ | ω_j)"
    equation = Equation(
        typeset(sheet.name("P(ω_i | @)")), (Link("=", typeset(quotient)),), sheet.say(f"where ${total}$")
    )
    yield Step("Bayes’ formula gives the posterior of each class:", equation)
    if has_table(sheet):
        yield _table(sheet)


def has_table(sheet: Sheet) -> bool:
    problem = sheet.problem
    if problem.symbols or not sheet.has_few_classes or problem.kind not in (Kind.COUNTS, Kind.TABLE, Kind.SEVERAL):
        return False
    if problem.kind is Kind.SEVERAL and not S(problem.likelihoods[0].dimension) <= 4:
        return False
    with suppress(CannotTell):
        each = [likelihood.outcomes() for likelihood in problem.likelihoods]
        if all(outcomes is not None and not outcomes[_MOST_OUTCOMES:] for outcomes in each):
            return len({outcome for outcomes in each for outcome in outcomes or ()}) <= _MOST_OUTCOMES
    return False


def _decision(sheet: Sheet, names: tuple[str, ...]) -> list[Math]:
    actions = [sheet.problem.actions.index(name) for name in names]
    return [notation(f"α_{{{action + 1}}}") if sheet.problem.has_loss else omega(action) for action in actions]


def _table(sheet: Sheet) -> Step:
    def row(found: Posterior) -> tuple[Prose, ...]:
        decision = in_a_row(_decision(sheet, found.decide or ()), ", ")
        first, *others = (
            sheet.cell(value, in_places=True) for value in (found.evidence, *found.posteriors, found.conditional_error)
        )
        return sheet.observed(found.at), first, *others[:-1], *[decision] * decides, others[-1]

    decides = not sheet.problem.has_loss
    names = (sheet.evidence(), *map(sheet.posterior, sheet.classes))
    header: tuple[Prose, ...] = (
        sheet.observed(None),
        *map(typeset, names),
        *(("decision",) * decides),
        typeset(sheet.name("e_B(@)")),
    )
    places = TABLE_DIGITS if sheet.detail.places is None else min(TABLE_DIGITS, sheet.detail.places)
    sentence = sheet.say(
        "The likeliest class is the best guess, and it is wrong with probability "
        "$e_B(@) = 1 - max_i P(ω_i | @)$. For each outcome, to {}:",
        in_words(places, "decimal place"),
    )
    return Step(sentence, Table(header, tuple(map(row, posterior_table(sheet.problem)))))


def at_observation(sheet: Sheet) -> Iterator[Step]:
    """Without an observation, the posteriors are formulas in it, unless the table has them all."""
    problem = sheet.problem
    if sheet.options.get("at") is not None or problem.kind in (Kind.GIVEN, Kind.NOTHING):
        found = sheet.result("posterior")
    elif has_table(sheet) or problem.kind not in (Kind.COUNTS, Kind.CONTINUOUS):
        return
    else:
        found = posterior(problem, sheet.x, between=sheet.options.get("between"))
    known = assumptions_at(problem, found.at) or problem.assumptions
    inside = tuple(relation for relation in known.relations if relation not in problem.assumptions.relations)
    if inside:
        yield Step(say("The observation is taken to be a possible one, with {}.", conditions_math((inside,))))
    yield from (replace(step, given=(*inside, *step.given)) for step in _at(sheet, found))


def _at(sheet: Sheet, found: Posterior) -> Iterator[Step]:
    if sheet.problem.kind is not Kind.NOTHING:
        yield from (_worked if sheet.has_few_classes else _listed)(sheet, found)
        if found.likelihood_ratio is not None:
            yield _ratio(sheet, found)
    if found.conditional_risks and sheet.has_few_classes:
        yield _risks(sheet, found)
    yield from _conclusion(sheet, found)


def _substituted(sheet: Sheet, place: int, found: Posterior) -> list[Math]:
    """The density's formula with the observed number in it."""
    at, distribution = found.at, cast(OneFeature, sheet.problem.likelihoods[place])
    if not getattr(at, "is_Rational", False) or sheet.problem.kind is Kind.TABLE or sheet.problem.symbols:
        return []
    pieces = distribution.pieces()
    if len(pieces) > 1 or found.likelihoods[place].expression is S.Zero:
        return []
    density, number = sheet.density(place, pieces[0].low, pieces[0].high), typeset(at)
    if at.p < 0 or "/" in number.text:
        number = Math(f"({number.text})", rf"\left({number.latex}\right)")
    written = formula(density, decimals=in_tenths(density), names={sheet.x: number})
    return [replace(written, expression=density.xreplace({sheet.x: named(number, at)}))]


def _lead(sheet: Sheet, found: Posterior) -> Prose:
    if sheet.problem.kind is Kind.GIVEN or found.at == sheet.x:
        return "The likelihoods are"
    if isinstance(found.at, tuple):
        return say("At {} the likelihoods are", joined(notation("𝐱 = ("), sheet.observed(found.at), ")"))
    return say("At {} the likelihoods are", joined(sheet.observed(None), " = ", sheet.observed(found.at)))


def _worked(sheet: Sheet, found: Posterior) -> Iterator[Step]:
    at = found.at
    likelihoods = [sheet.likelihood(place, at) for place in sheet.classes]
    rows = (
        sheet.equation(likelihoods[place], *_substituted(sheet, place, found), value=found.likelihoods[place])
        for place in sheet.classes
    )
    yield Step(_lead(sheet, found), together(rows))
    joint = [times(prior, each) for prior, each in zip(sheet.priors, likelihoods, strict=True)]
    evidence = sheet.evidence(at)
    yield Step(
        "The evidence is their mean, weighted by the priors:",
        sheet.equation(evidence, plus(*joint), value=found.evidence),
    )
    rows = (
        sheet.equation(sheet.posterior(place, at), over(joint[place], evidence), value=found.posteriors[place])
        for place in sheet.classes
    )
    yield Step("Each posterior is its class’s share of the evidence:", together(rows))


def _listed(sheet: Sheet, found: Posterior) -> Iterator[Step]:
    def row(place: int) -> tuple[Prose, ...]:
        return omega(place), sheet.cell(found.likelihoods[place]), sheet.cell(found.posteriors[place])

    if found.evidence.is_symbolic:
        return
    best = [sheet.problem.actions.index(name) for name in found.decide or ()][:1]
    table = Table(("class", "likelihood", "posterior"), abridged(len(sheet.classes), row, set(best) & {*sheet.classes}))
    yield Step(
        say("{} these, shown rounded and with the posteriors that follow from them:", _lead(sheet, found)), table
    )
    yield Step("The evidence is", sheet.equation(sheet.evidence(found.at), value=found.evidence))


def _ratio(sheet: Sheet, found: Posterior) -> Step:
    between = sheet.options.get("between")
    first, second = (0, 1) if between is None else sheet.problem.pair(between)
    ratio = over(sheet.likelihood(first, found.at), sheet.likelihood(second, found.at))
    sentence = say("The likelihood ratio of {} to {}", omega(first), omega(second))
    if found.ratio_threshold is not None and not found.ratio_threshold.conditions:
        sentence += say(", which the rule compares with the threshold {},", found.ratio_threshold.expression)
    return Step((*sentence, " is"), sheet.equation(ratio, value=found.likelihood_ratio))


def _posterior(sheet: Sheet, place: int, at: Any) -> Expr:
    return sheet.prior(place) if sheet.problem.kind is Kind.NOTHING else sheet.posterior(place, at)


def _risks(sheet: Sheet, found: Posterior) -> Step:
    def row(action: int) -> Equation:
        losses = {place: sheet.problem.loss_of(action, place) for place in sheet.classes}
        mean = plus(*(times(loss, _posterior(sheet, place, found.at)) for place, loss in losses.items() if loss != 0))
        return sheet.equation(sheet.conditional_risk(action, found.at), mean, value=found.conditional_risks[action])

    sentence = "The conditional risk of an action is its loss, averaged over the posteriors:"
    return Step(sentence, together(map(row, range(len(found.conditional_risks)))))


def _conclusion(sheet: Sheet, found: Posterior) -> Iterator[Step]:
    problem, between = sheet.problem, sheet.options.get("between")
    if found.decide:
        best = "least conditional risk" if problem.has_loss else "largest posterior"
        best = f"{best} of the two" if between is not None else best
        actions = [problem.actions.index(name) for name in found.decide]
        if len(actions) > 1:
            yield Step(say("{} tie for the {}.", listing(_decision(sheet, found.decide)), best))
        elif problem.has_loss:
            yield Step(say("The action of the {} is {}.", best, action_label(problem, actions[0])))
        else:
            yield Step(
                say("The {} is that of {}, which is therefore the decision.", best, sheet.class_name(actions[0]))
            )
    left = sheet.conditional("e_B(", found.at, found.conditional_error.expression)
    posteriors = [_posterior(sheet, place, found.at) for place in sheet.classes] if sheet.has_few_classes else []
    sides = [minus(S.One, Max(*posteriors))] if len(posteriors) > 1 else []
    is_plain = sides and found.conditional_error.is_symbolic and not found.decide
    equation = sheet.equation(left, *sides, value=None if is_plain else found.conditional_error)
    if sides or not found.conditional_error.is_symbolic:
        yield Step("Naming the likeliest class is wrong with probability", equation)
