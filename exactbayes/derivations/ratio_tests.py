"""The sections on the Neyman-Pearson test and the minimax rule.

Both decide ω_2 where the likelihood ratio Λ(x) = p(x | ω_2) / p(x | ω_1) exceeds a threshold η, and with the
probability γ where it equals η. They differ in the condition that sets η.

P_F and P_D are the probabilities of deciding ω_2 in the classes ω_1 (false alarm) and ω_2 (detection). A *case* is a
condition on the problem's symbols, such as a < b, with the test that holds under it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sympy import Expr, S

from exactbayes.analysis.splitting import Case
from exactbayes.decisions.ratio_tests.minimax import Minimax
from exactbayes.decisions.ratio_tests.neyman_pearson import NeymanPearson
from exactbayes.decisions.ratio_tests.threshold_tests import RatioTest
from exactbayes.decisions.rules import Rule
from exactbayes.derivations.context import DerivationContext
from exactbayes.derivations.criteria import Criterion
from exactbayes.derivations.masses import probability_steps, worked_probability
from exactbayes.derivations.outcome_tables import compares_outcomes
from exactbayes.derivations.phrases import one_display, range_note
from exactbayes.derivations.regions import region_steps
from exactbayes.derivations.risks import class_error
from exactbayes.derivations.space_writers import writers_for
from exactbayes.derivations.steps import Step
from exactbayes.derivations.textbook_forms import interval_condition
from exactbayes.distributions.parameters import probability
from exactbayes.errors import CannotTell
from exactbayes.symbolic.conditions import Condition
from exactbayes.symbolic.functions.piecewise import Max
from exactbayes.symbolic.printing.notation import Named, minus, over, plus, times
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.value import Value
from exactbayes.typesetting.notation import named, say


def _criterion_of(context: DerivationContext, tests: Sequence[Case[RatioTest]], known: Condition = ()) -> Criterion:
    """The tests of all the cases as a `Criterion`, so that the steps for a rule's regions and errors apply to them.

    `known` is what else may be assumed of the symbols, such as the range of α.
    """
    cases = tuple(Case(case.condition, case.result.rule, case.substitution) for case in tests)
    return Criterion(context, test_cases=cases, also_known=known)


def _threshold_letter(context: DerivationContext) -> str:
    """The letter of the threshold, usually η."""
    return context.glossary.free_letter("ητκ")


def _threshold_step(context: DerivationContext, lead: str, threshold: Value | Expr) -> Step:
    """The step that states the value of the threshold η, after the words `lead`."""
    return Step(say(lead), context.writer.definition(_threshold_letter(context), context.writer.value_of(threshold)))


def _ratio_step(context: DerivationContext, lead: str) -> Step:
    """The step that defines Λ(x), with its formula where it has one, after the words `lead` + "exceeds a threshold"."""
    terms = context.notation
    sentence = terms.say(f"{lead} exceeds a threshold ${_threshold_letter(context)}$:")
    definition = over(terms.likelihood(1), terms.likelihood(0))
    name, written = terms.name("Λ(@)", definition), _ratio_formula(context)
    if written is None:
        return Step(sentence, context.writer.equation(name, definition))
    ratio, where = written
    return Step(sentence, replace(context.writer.equation(name, definition, ratio), note=range_note(where)), where)


def _ratio_formula(context: DerivationContext) -> tuple[Expr, Condition] | None:
    """Λ(x) and where it holds, if the two classes have one formula each on the same support."""
    if not context.space.is_ordered or compares_outcomes(context):
        return None
    try:
        intervals = {(piece.low, piece.high) for law in context.line_likelihoods for piece in law.pieces()}
        if len(intervals) > 1:
            return None
        low, high = intervals.pop()
        null, alternative = context.density(0, low, high), context.density(1, low, high)
    except CannotTell:  # the order of a mixture's edges may depend on the symbols
        return None
    return alternative / null, interval_condition(context.x, low, high, context.space.has_whole_outcomes)


def _test_steps(criterion: Criterion, rule: Rule) -> Iterator[Step]:
    """The test's regions where they can be written as sets, and its probability γ if it decides at random."""
    context = criterion.context
    letter, names = context.glossary.free_letter("γρξ") + criterion.primes, context.points.names
    chances = [region.chances for region in rule.regions if region.chances is not None]
    for of_first, of_second in chances:
        names[of_second] = named(letter, of_second)
        names.setdefault(of_first, named(f"(1 - {letter})", 1 - names[of_second]))
    if writers_for(context.space).has_sets:
        yield from region_steps(criterion, rule)
    elif chances:
        _, gamma = chances[0]
        sentence = say("Where the ratio equals its threshold, the rule decides $ω_2$ with probability")
        yield Step(sentence, context.writer.equation(names[gamma], value=gamma))


def neyman_pearson_steps(context: DerivationContext) -> Iterator[Step]:
    """The steps for the test with the largest P_D among those with P_F ≤ α: its threshold, regions, P_F and P_D."""
    answer, alpha = context.answer(NeymanPearson), context.problem.read(context.options["alpha"])
    criterion = _criterion_of(context, answer.tests, tuple(probability("alpha", alpha).relations()))
    has_one_case = len(criterion.cases) == 1
    aim = (
        "Deciding $ω_2$ is a false alarm when the class is $ω_1$, and a detection when it is $ω_2$. The "
        "probability $P_F$ of a false alarm may be at most {}, and that of a detection, $P_D$, is to be as large "
        "as it can be. Priors play no part."
    )
    yield Step(say(aim, alpha))
    yield _ratio_step(context, "By the Neyman–Pearson lemma, the best test decides $ω_2$ where this ratio")
    yield _threshold_step(context, "The bound on $P_F$ sets the threshold at", answer.ratio_threshold)

    def write_case(rule: Rule, _is_brief: bool) -> Iterator[Step]:
        yield from _test_steps(criterion, rule)
        rates = []
        for index, (spelling, value) in enumerate([("P_F", answer.false_alarm), ("P_D", answer.detection)]):
            known = value if has_one_case else None
            rates.append(worked_probability(context, rule, index, spelling, lambda choice: choice == 1, known))
        yield from probability_steps(context, "The test decides $ω_2$ in the two classes with the probabilities", rates)

    yield from criterion.case_by_case(write_case)
    if not has_one_case:
        name = named("P_D", answer.detection.expression)
        yield from context.writer.result_steps("Altogether,", name, answer.detection)


def minimax_steps(context: DerivationContext) -> Iterator[Step]:
    """The rule whose larger risk in the two classes is least: its threshold, regions and risk, and the worst priors."""
    answer = context.answer(Minimax)
    criterion = _criterion_of(context, answer.tests)
    name, has_one_case = named("R_{mm}", answer.risk.expression), len(criterion.cases) == 1
    yield Step(
        "The priors are unknown. The risk of a rule is linear in them, so at its worst it is the larger of the rule’s "
        "risks in the two classes. That is least for a Bayes rule that makes the two as nearly equal as it can."
    )
    yield _ratio_step(context, "A Bayes rule decides $ω_2$ where the likelihood ratio")
    thresholds = {case.result.threshold for case in answer.tests}
    common_threshold = thresholds.pop() if len(thresholds) == 1 else None
    lead = "The two risks come closest at"
    if common_threshold is not None:
        yield _threshold_step(context, lead, common_threshold)

    def write_case(rule: Rule, _is_brief: bool) -> Iterator[Step]:
        if common_threshold is None:
            threshold = next(case.result.threshold for case in answer.tests if case.result.rule is rule)
            yield _threshold_step(context, lead, tidy(threshold))
        yield from _test_steps(criterion, rule)
        yield from _minimax_risk_steps(criterion, rule, name, answer.risk if has_one_case else None)

    yield from criterion.case_by_case(write_case)
    if not has_one_case:
        yield from context.writer.result_steps("Altogether,", name, answer.risk)
    yield _least_favourable_priors(context, answer, common_threshold)


def _regret(context: DerivationContext, index: int) -> Expr:
    """The regret in the class `index` of two: the loss of the wrong decision less the loss of the right one."""
    return context.problem.loss_of(1 - index, index) - context.problem.loss_of(index, index)


def _minimax_risk_steps(criterion: Criterion, rule: Rule, name: Named, risk: Value | None) -> Iterator[Step]:
    """The steps for each class's error probability ε_i, and the minimax risk max_i (λ_ii + regret_i ε_i).

    λ_ii is the loss of the right decision in the class i.
    """
    context = criterion.context
    errors = [class_error(criterion, rule, index) for index in (0, 1)]
    yield from probability_steps(context, "The two classes are misclassified with the probabilities", errors)
    risks = [
        plus(context.problem.loss_of(index, index), times(_regret(context, index), error.name))
        for index, error in enumerate(errors)
    ]
    yield Step("The minimax risk is", context.writer.equation(name, Max(*risks), value=risk, is_result=True))


def _least_favourable_priors(context: DerivationContext, answer: Minimax, threshold: Expr | None) -> Step:
    """The step for the least favourable priors, those under which the minimax rule is a Bayes rule.

    It shows π_1* = regret_2 η / (regret_2 η + regret_1), if there is one finite threshold, and π_2* = 1 - π_1*.
    """
    first, second = (named(f"π_{number}^*", prior.expression) for number, prior in enumerate(answer.priors, 1))
    sides = []
    if threshold is not None and threshold is not S.Infinity:
        weight = times(_regret(context, 1), named(_threshold_letter(context), threshold))
        sides.append(over(weight, plus(weight, _regret(context, 0))))
    rows = [
        context.writer.equation(first, *sides, value=answer.priors[0]),
        context.writer.equation(second, minus(S.One, first), value=answer.priors[1]),
    ]
    return Step("The least favourable priors are those whose Bayes rule has this threshold:", one_display(rows))
