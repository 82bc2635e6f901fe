"""The Neyman-Pearson test and the minimax rule: likelihood-ratio tests whose threshold meets a condition."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from sympy import Expr, S

from exactbayes.decisions.rules import Rule
from exactbayes.derivations.densities import within
from exactbayes.derivations.masses import chance, explained
from exactbayes.derivations.model import is_tabular
from exactbayes.derivations.policies import Policy
from exactbayes.derivations.regions import regions
from exactbayes.derivations.sheet import Sheet, together
from exactbayes.derivations.steps import Step
from exactbayes.distributions.base import Kind
from exactbayes.distributions.parameters import probability
from exactbayes.errors import CannotTell
from exactbayes.symbolic.functions import Max
from exactbayes.symbolic.printing.notation import minus, over, plus, times
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.value import Value
from exactbayes.typesetting.equations import conditions_math
from exactbayes.typesetting.notation import named, say


def _policy(sheet: Sheet, found: Any) -> Policy:
    return Policy(sheet, found=tuple(replace(case, result=case.result.rule) for case in found.tests))


def _eta(sheet: Sheet) -> str:
    return sheet.names.letter("ητκ")


def _ratio(sheet: Sheet, sentence: str) -> Step:
    """With its formula, where the classes have one each on the same support. The sentence leads to the threshold."""
    sentence += f" exceeds a threshold ${_eta(sheet)}$:"
    definition = over(sheet.likelihood(1), sheet.likelihood(0))
    equation = sheet.equation(sheet.name("Λ(@)", definition), definition)
    if sheet.problem.kind in (Kind.COUNTS, Kind.CONTINUOUS) and not is_tabular(sheet):
        likelihoods: Any = sheet.problem.likelihoods
        with suppress(CannotTell):
            (low, high), *others = {(piece.low, piece.high) for each in likelihoods for piece in each.pieces()}
            if not others:
                null, other = (sheet.density(place, low, high) for place in (0, 1))
                inside = within(sheet.x, low, high, sheet.is_counted)
                equation = sheet.equation(sheet.name("Λ(@)", definition), definition, other / null)
                equation = replace(equation, note=("for ", conditions_math((inside,))) if inside else ())
                return Step(sheet.say(sentence), equation, inside)
    return Step(sheet.say(sentence), equation)


def _test(policy: Policy, rule: Rule) -> Iterator[Step]:
    """The regions, and the toss of a coin where the ratio equals its threshold."""
    sheet = policy.sheet
    letter = sheet.names.letter("γρξ") + policy.mark
    for region in rule.regions:
        if region.chances is not None:
            sheet.points[region.chances[1]] = gamma = named(letter, region.chances[1])
            sheet.points.setdefault(region.chances[0], named(f"(1 - {letter})", 1 - gamma))
    if sheet.problem.kind not in (Kind.SEVERAL, Kind.NOTHING):
        yield from regions(policy, rule)
    elif chances := next((region.chances for region in rule.regions if region.chances), None):
        sentence = say("Where the ratio equals its threshold, the rule decides $ω_2$ with probability")
        yield Step(sentence, sheet.equation(sheet.points[chances[1]], value=chances[1]))


def _threshold(sheet: Sheet, value: Value | Expr, lead: str) -> Step:
    expression = value.expression if isinstance(value, Value) else value
    return Step(say(lead), sheet.equation(named(_eta(sheet), expression), value=value))


def neyman_pearson(sheet: Sheet) -> Iterator[Step]:
    found = sheet.result("neyman-pearson")
    rate = sheet.problem.read(sheet.options["alpha"])
    policy = replace(_policy(sheet, found), also_known=tuple(probability("alpha", rate).relations()))
    yield Step(
        say(
            "Deciding $ω_2$ is a false alarm when the class is $ω_1$, and a detection when it is $ω_2$. The "
            "probability $P_F$ of a false alarm may be at most {}, and that of a detection, $P_D$, is to be as large "
            "as it can be. Priors play no part.",
            rate,
        )
    )
    yield _ratio(sheet, "By the Neyman–Pearson lemma, the best test decides $ω_2$ where this ratio")
    yield _threshold(sheet, found.ratio_threshold, "The bound on $P_F$ sets the threshold at")

    def work(rule: Rule, is_brief: bool) -> Iterator[Step]:
        yield from _test(policy, rule)
        known = (found.false_alarm, found.detection) if len(policy.cases) == 1 else (None, None)
        rows = [chance(sheet, rule, place, name, bool, known[place])[1] for place, name in enumerate(("P_F", "P_D"))]
        yield from explained(sheet, "The test decides $ω_2$ in the two classes with the probabilities", rows)

    yield from policy.case_by_case(work)
    if len(policy.cases) > 1:
        yield from sheet.result_steps("Altogether,", named("P_D", found.detection.expression), found.detection)


def minimax(sheet: Sheet) -> Iterator[Step]:
    found, problem = sheet.result("minimax"), sheet.problem
    policy = _policy(sheet, found)
    regrets = [problem.loss_of(1 - place, place) - problem.loss_of(place, place) for place in (0, 1)]
    yield Step(
        "The priors are unknown. The risk of a rule is linear in them, so at its worst it is the larger of the rule’s "
        "risks in the two classes. That is least for a Bayes rule that makes the two as nearly equal as it can."
    )
    yield _ratio(sheet, "A Bayes rule decides $ω_2$ where the likelihood ratio")
    thresholds = {case.result.threshold for case in found.tests}
    if len(thresholds) == 1:
        yield _threshold(sheet, next(iter(thresholds)), "The two risks come closest at")

    def work(rule: Rule, is_brief: bool) -> Iterator[Step]:
        if len(thresholds) > 1:
            own = next(case.result.threshold for case in found.tests if case.result.rule is rule)
            yield _threshold(sheet, tidy(own), "The two risks come closest at")
        yield from _test(policy, rule)
        errors = [chance(sheet, rule, place, f"{policy.epsilon}_{place + 1}", place.__ne__) for place in (0, 1)]
        yield from explained(
            sheet, "The two classes are misclassified with the probabilities", [row for _, row in errors]
        )
        risks = [plus(problem.loss_of(place, place), times(regrets[place], errors[place][0])) for place in (0, 1)]
        value = found.risk if len(policy.cases) == 1 else None
        yield Step("The minimax risk is", sheet.equation(name, Max(*risks), value=value, is_result=True))

    name = named("R_{mm}", found.risk.expression)
    yield from policy.case_by_case(work)
    if len(policy.cases) > 1:
        yield from sheet.result_steps("Altogether,", name, found.risk)
    first, second = (named(f"π_{number}^*", prior.expression) for number, prior in enumerate(found.priors, 1))
    sides = []
    if len(thresholds) == 1 and (threshold := thresholds.pop()) is not S.Infinity:
        weight = times(regrets[1], named(_eta(sheet), threshold))
        sides = [over(weight, plus(weight, regrets[0]))]
    rows = [
        sheet.equation(first, *sides, value=found.priors[0]),
        sheet.equation(second, minus(S.One, first), value=found.priors[1]),
    ]
    yield Step("The least favourable priors are those whose Bayes rule has this threshold:", together(rows))
