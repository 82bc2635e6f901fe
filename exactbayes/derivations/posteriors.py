"""The section on Bayes' formula: in general, as a table of all the outcomes, and at one observation.

The *evidence* is p(x) = Σ_j π_j p(x | ω_j). The *conditional error* e_B(x) = 1 - max_i P(ω_i | x) is the probability
that the likeliest class is the wrong one. λ_ai is the loss of the action α_a in the class ω_i.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sympy import Expr, S

from exactbayes.decisions.observations import assumptions_at
from exactbayes.decisions.posterior import Posterior, posterior, posterior_table
from exactbayes.derivations.context import DerivationContext
from exactbayes.derivations.outcome_tables import has_posterior_table
from exactbayes.derivations.phrases import action_letter, count_in_words, one_display
from exactbayes.derivations.steps import Step
from exactbayes.reports.problems import abridged_rows, action_label, omega
from exactbayes.reports.regions import TIE
from exactbayes.symbolic.functions.piecewise import Max
from exactbayes.symbolic.printing.notation import minus, over, plus, times
from exactbayes.symbolic.value import Value
from exactbayes.typesetting.blocks import Equation, Link, Math, Prose, Table, formula, joined
from exactbayes.typesetting.equations import conditions_math
from exactbayes.typesetting.notation import in_a_row, listing, named, notation, prefers_decimals, say, typeset


def bayes_formula_steps(context: DerivationContext) -> Iterator[Step]:
    """P(ω_i | x) = π_i p(x | ω_i) / p(x), and its table if the outcomes are few."""
    if not context.space.is_observed:
        yield Step("Without an observation, the posteriors are the priors.")
        return
    terms = context.notation
    quotient = over(times(named("π_i"), terms.name("ℓ(@ | ω_i)")), terms.name("ℓ(@)"))
    note = terms.say(f"where $ℓ(@) = ∑_{{j=1}}^{{{len(context.classes)}}} π_j~ℓ(@ | ω_j)$")
    equation = Equation(typeset(terms.name("P(ω_i | @)")), (Link("=", typeset(quotient)),), note)
    yield Step("Bayes’ formula gives the posterior of each class:", equation)
    if has_posterior_table(context):
        yield _table_of_outcomes(context)


def _decision_letters(context: DerivationContext, names: Sequence[str]) -> list[Math]:
    """The letters of the actions with these names: α_a if there is a loss, and otherwise ω_i."""
    letter = action_letter if context.problem.has_loss else omega
    return [letter(context.problem.actions.index(name)) for name in names]


def _table_of_outcomes(context: DerivationContext) -> Step:
    """A table of each outcome's evidence, posteriors, decision (if there is no loss) and e_B(x)."""
    terms, shows_decision = context.notation, not context.problem.has_loss

    def row(answer: Posterior) -> tuple[Prose, ...]:
        values = (answer.evidence, *answer.posteriors, answer.conditional_error)
        cells = [context.writer.cell(value, in_places=True) for value in values]
        if shows_decision:
            cells.insert(-1, in_a_row(_decision_letters(context, answer.decide or ()), ", "))
        return terms.observed(answer.at), *cells

    names = (terms.evidence(), *map(terms.posterior, context.classes), terms.name("e_B(@)"))
    header: list[Prose] = [terms.observed(None), *map(typeset, names)]
    if shows_decision:
        header.insert(-1, "decision")
    sentence = terms.say(
        "The likeliest class is the best guess, and it is wrong with probability "
        "$e_B(@) = 1 - max_i P(ω_i | @)$. For each outcome, to {}:",
        count_in_words(context.writer.table_places, "decimal place"),
    )
    return Step(sentence, Table(tuple(header), tuple(map(row, posterior_table(context.problem)))))


def observation_steps(context: DerivationContext) -> Iterator[Step]:
    """Bayes' formula at the user's observation. Without one, at a general x, unless the table has all the outcomes."""
    problem, space = context.problem, context.space
    if context.options.get("at") is not None or not space.takes_observation:
        answer = context.answer(Posterior)
    elif space.is_ordered and not has_posterior_table(context):
        answer = posterior(problem, context.x, between=context.options.get("between"))
    else:
        return
    known = assumptions_at(problem, answer.at) or problem.assumptions
    in_support = tuple(relation for relation in known.relations if relation not in problem.assumptions.relations)
    if in_support:
        yield Step(say("The observation is taken to be a possible one, with {}.", conditions_math((in_support,))))
    for step in _steps_at(context, answer):
        yield step.under(in_support)


def _steps_at(context: DerivationContext, answer: Posterior) -> Iterator[Step]:
    """From the likelihoods at one observation to the decision there, and its error."""
    if context.space.is_observed:
        if context.has_few_classes:
            yield from _worked_posteriors(context, answer)
        elif not answer.evidence.is_symbolic:
            yield from _tabulated_posteriors(context, answer)
        if answer.likelihood_ratio is not None:
            yield _ratio_step(context, answer, answer.likelihood_ratio)
    if answer.conditional_risks and context.has_few_classes:
        yield _conditional_risks_step(context, answer)
    if answer.decide:
        yield _decision_step(context, answer.decide)
    yield from _conditional_error_steps(context, answer)


def _likelihoods_lead(context: DerivationContext, answer: Posterior) -> Prose:
    """The words before the likelihoods, which name the observation if it has a value."""
    if not context.space.takes_observation or answer.at == context.x:
        return "The likelihoods are"
    observed = context.notation.observed(answer.at)
    if isinstance(answer.at, tuple):
        return say(
            "At {} the likelihoods are",
            joined(context.notation.vector_name(answer.at), notation(" = ("), observed, ")"),
        )
    return say("At {} the likelihoods are", joined(context.notation.observed(None), " = ", observed))


def _worked_posteriors(context: DerivationContext, answer: Posterior) -> Iterator[Step]:
    """An equation for each likelihood, for the evidence, and for each posterior."""
    terms, equation, at = context.notation, context.writer.equation, answer.at
    likelihoods = [terms.likelihood(index, at) for index in context.classes]
    rows = [
        equation(likelihoods[index], *_density_at_number(context, index, answer), value=answer.likelihoods[index])
        for index in context.classes
    ]
    yield Step(_likelihoods_lead(context, answer), one_display(rows))
    joint = [times(prior, likelihood) for prior, likelihood in zip(context.written_priors, likelihoods, strict=True)]
    evidence = terms.evidence(at)
    sentence = "The evidence is their mean, weighted by the priors:"
    yield Step(sentence, equation(evidence, plus(*joint), value=answer.evidence))
    rows = [
        equation(terms.posterior(index, at), over(joint[index], evidence), value=answer.posteriors[index])
        for index in context.classes
    ]
    yield Step("Each posterior is its class’s share of the evidence:", one_display(rows))


def _density_at_number(context: DerivationContext, index: int, answer: Posterior) -> list[Math]:
    """The class's density formula with the observed value substituted for x, as a side of an equation.

    The list is empty unless the observation is rational, the problem has no symbols, and the density has a single
    formula and is not zero there.
    """
    at = answer.at
    if not (isinstance(at, Expr) and at.is_Rational and context.space.is_ordered) or context.problem.symbols:
        return []
    pieces = context.line_likelihoods[index].pieces()
    if len(pieces) > 1 or answer.likelihoods[index].expression is S.Zero:
        return []
    density, number = context.density(index, pieces[0].low, pieces[0].high), typeset(at)
    if at.p < 0 or "/" in number.text:
        number = Math(f"({number.text})", rf"\left({number.latex}\right)")
    written = formula(density, decimals=prefers_decimals(density), names={context.x: number})
    return [replace(written, expression=density.xreplace({context.x: named(number, at)}))]


def _tabulated_posteriors(context: DerivationContext, answer: Posterior) -> Iterator[Step]:
    """For many classes: a rounded table, which keeps the row of the class that is decided, and the evidence."""
    writer = context.writer

    def row(index: int) -> tuple[Prose, ...]:
        return omega(index), writer.cell(answer.likelihoods[index]), writer.cell(answer.posteriors[index])

    names = context.problem.names
    decided = [names.index(answer.decide[0])] if answer.decide and answer.decide[0] in names else []
    table = Table(("class", "likelihood", "posterior"), abridged_rows(len(names), row, decided))
    lead = _likelihoods_lead(context, answer)
    yield Step(say("{} these, shown rounded and with the posteriors that follow from them:", lead), table)
    yield Step("The evidence is", writer.equation(context.notation.evidence(answer.at), value=answer.evidence))


def _ratio_step(context: DerivationContext, answer: Posterior, ratio: Value) -> Step:
    """The likelihood ratio of the two classes that are compared, and its threshold."""
    between, terms = context.options.get("between"), context.notation
    first, second = (0, 1) if between is None else context.problem.pair(between)
    sentence = say("The likelihood ratio of {} to {}", omega(first), omega(second))
    if answer.ratio_threshold is not None and not answer.ratio_threshold.conditions:
        sentence += say(", which the rule compares with the threshold {},", answer.ratio_threshold.expression)
    quotient = over(terms.likelihood(first, answer.at), terms.likelihood(second, answer.at))
    return Step((*sentence, " is"), context.writer.equation(quotient, value=ratio))


def _conditional_risks_step(context: DerivationContext, answer: Posterior) -> Step:
    """R(α_a | x) = Σ_i λ_ai P(ω_i | x) for each action."""
    terms, rows = context.notation, []
    for action, risk in enumerate(answer.conditional_risks):
        losses = {index: context.problem.loss_of(action, index) for index in context.classes}
        mean = plus(*(times(loss, terms.posterior(index, answer.at)) for index, loss in losses.items() if loss != 0))
        rows.append(context.writer.equation(terms.conditional_risk(action, answer.at), mean, value=risk))
    return Step("The conditional risk of an action is its loss, averaged over the posteriors:", one_display(rows))


def _decision_step(context: DerivationContext, names: Sequence[str]) -> Step:
    """The action that is best, or those that tie, given their names."""
    problem = context.problem
    best = "least conditional risk" if problem.has_loss else "largest posterior"
    if context.options.get("between") is not None:
        best += " of the two"
    if len(names) > 1:
        return Step(say("{} {} for the {}.", listing(_decision_letters(context, names)), TIE, best))
    action = problem.actions.index(names[0])
    if problem.has_loss:
        return Step(say("The action of the {} is {}.", best, action_label(problem, action)))
    return Step(
        say("The {} is that of {}, which is therefore the decision.", best, context.notation.class_name(action))
    )


def _conditional_error_steps(context: DerivationContext, answer: Posterior) -> Iterator[Step]:
    """The step for e_B(x) = 1 - max_i P(ω_i | x). A symbolic value is left out if no decision is known to be best."""
    error, terms = answer.conditional_error, context.notation
    name = terms.conditional_error(answer.at, error.expression)
    sentence = "Naming the likeliest class is wrong with probability"
    if len(context.classes) > 1 and context.has_few_classes:
        definition = minus(S.One, Max(*(terms.posterior(index, answer.at) for index in context.classes)))
        only_repeats = error.is_symbolic and not answer.decide
        yield Step(sentence, context.writer.equation(name, definition, value=None if only_repeats else error))
    elif not error.is_symbolic:
        yield Step(sentence, context.writer.equation(name, value=error))
