"""The sections on the error, the confusion matrix and the risk: weighted sums of the classes' masses on the regions.

A class's *mass* on a region is the probability that its observation falls there. λ_ai is the loss of the action a in
the class i. A `Criterion` holds the decision rule for each *case*: a condition on the problem's symbols, such as a < b,
under which the rule has one form. A problem in numbers has one case.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from sympy import Expr

from exactbayes.decisions.error import Errors
from exactbayes.decisions.risk import Confusion, Risk
from exactbayes.decisions.rules import Rule
from exactbayes.derivations.context import DerivationContext
from exactbayes.derivations.criteria import Criterion
from exactbayes.derivations.masses import WorkedProbability, probability_steps, worked_probability
from exactbayes.derivations.outcome_tables import has_posterior_table
from exactbayes.derivations.phrases import MOST_WORKED, count_in_words, one_display
from exactbayes.derivations.steps import Step
from exactbayes.reports.problems import MOST_ROWS, action_table, omega
from exactbayes.symbolic.printing.notation import Named, plus, times
from exactbayes.symbolic.value import Value
from exactbayes.typesetting.blocks import RELATIONS, Table, joined
from exactbayes.typesetting.notation import as_decimal, named, say, typeset

_MOST_ENTRIES = 9  # of a confusion matrix that is worked out whole
_PRIOR_ERROR = named("1 - max_i π_i")


@dataclass(frozen=True)
class _Term:
    """One term of an error or a risk: the product of the `weights`, such as a prior and a loss, and a probability."""

    weights: tuple[Expr, ...]
    probability: WorkedProbability


@dataclass(frozen=True)
class _WeightedSum:
    """An error or a risk to be worked out as a sum, ending in name = value.

    `terms` gives the terms of the sum for a rule. `general` is the sum in Σ notation, such as Σ_i π_i ε_i.
    """

    name: Named
    value: Value
    general: Sequence[Expr]
    terms: Callable[[Rule], list[_Term]]

    def steps(self, criterion: Criterion, terms_lead: str, sum_lead: str) -> Iterator[Step]:
        """The steps that work out the terms' probabilities in each case, after the words `terms_lead`, and their sum.

        The sum follows the words `sum_lead`. It is written term by term only for one case and few classes.
        """
        context = criterion.context
        written: list[Expr] = []

        def write_case(rule: Rule, is_brief: bool) -> Iterator[Step]:
            """The steps for one case's probabilities. It also appends the written-out sums to `written`."""
            terms = self.terms(rule)
            if not terms:
                return
            probabilities = [term.probability for term in terms]
            yield from probability_steps(context, "Then" if is_brief else terms_lead, probabilities)
            if len(criterion.cases) == 1 and context.has_few_classes:
                written.append(_sum_of_names(terms))
                if self.value.is_symbolic and context.space.has_whole_outcomes:  # the named ends keep the sums short
                    written.append(_sum_of_formulas(terms))

        yield from criterion.case_by_case(write_case)
        if len(written) == 2:  # the sum of formulas ends the equation, in place of the value
            yield Step(sum_lead, context.writer.equation(self.name, *self.general, *written))
        else:
            yield from context.writer.result_steps(sum_lead, self.name, self.value, *self.general, *written)


def _sum_of_names(terms: Sequence[_Term]) -> Expr:
    """The sum with each probability by its name, less the terms that have a weight of zero."""
    return plus(*(times(*term.weights, term.probability.name) for term in terms if 0 not in term.weights))


def _sum_of_formulas(terms: Sequence[_Term]) -> Expr:
    """The sum with each probability replaced by its formula, the last side of the equation that works it out."""
    products = []
    for term in terms:
        formula = term.probability.equation.links[-1].side.expression
        assert isinstance(formula, Expr)
        products.append(times(*term.weights, formula))
    return plus(*products)


def _by_definition(context: DerivationContext, name: Named, value: Value, integrand: str) -> Iterator[Step]:
    """The result stated as a sum or integral over all observations, for a rule whose regions could not be found.

    `integrand` says in words what is summed or integrated against the evidence p(x).
    """
    verb = "Summing" if context.space.is_discrete else "Integrating"
    return context.writer.result_steps(f"{verb} {integrand}, weighted by the evidence, gives", name, value)


def class_error(criterion: Criterion, rule: Rule, index: int) -> WorkedProbability:
    """ε_i, the probability that the rule does not decide ω_i in that class."""
    spelling = f"{criterion.error_letter}_{{{index + 1}}}"
    return worked_probability(criterion.context, rule, index, spelling, lambda choice: choice != index)


def _region_mass(criterion: Criterion, rule: Rule, action: int, index: int) -> WorkedProbability:
    """P(ℛ_a | ω_i), the probability of an action in one class."""
    spelling = f"P({criterion.region_name(action)} | ω_{{{index + 1}}})"
    return worked_probability(criterion.context, rule, index, spelling, lambda choice: choice == action)


def error_steps(criterion: Criterion) -> Iterator[Step]:
    """The steps to the Bayes error e_B = Σ_i π_i ε_i, and the error 1 - max_i π_i of deciding by the priors alone."""
    context = criterion.context
    answer = context.answer(Errors)
    name = named("e_B", answer.error.expression)
    if not context.space.is_observed:
        lead = "The decision is wrong whenever another class occurs:"
        yield from context.writer.result_steps(lead, name, answer.error, _PRIOR_ERROR)
        return
    if not criterion.cases:
        yield from _by_definition(context, name, answer.error, "the posteriors of all classes but the likeliest")
        return
    yield from _mean_of_class_errors(criterion, name, answer.error)
    if has_posterior_table(context):
        sentence = "It is also the mean $∑_{@} e_B(@)~ℓ(@)$ of the column $e_B(@)$ of the table of posteriors."
        yield Step(context.notation.say(sentence))
    if not context.problem.symbols and len(context.classes) > 1:
        yield _prior_error_step(context, answer.prior_error)


def _mean_of_class_errors(criterion: Criterion, name: Named, error: Value) -> Iterator[Step]:
    """The steps that work out each class's error ε_i, or the first two of many, and then the mean Σ_i π_i ε_i."""
    context, epsilon = criterion.context, criterion.error_letter
    if len(context.classes) <= MOST_ROWS:
        worked, ending = context.classes, ":"
    else:
        worked, ending = range(2), ". For the first two classes,"

    def terms(rule: Rule) -> list[_Term]:
        return [_Term((context.written_priors[index],), class_error(criterion, rule, index)) for index in worked]

    terms_lead = (
        f"Class $ω_i$ is misclassified with the probability ${epsilon}_i$ that ${context.space.letter}$ falls outside "
        f"${criterion.general_region_name('i')}${ending}"
    )
    sum_lead = "The Bayes error is the mean of these probabilities, weighted by the priors:"
    return _WeightedSum(name, error, [named(f"∑_i π_i~{epsilon}_i")], terms).steps(criterion, terms_lead, sum_lead)


def _prior_error_step(context: DerivationContext, prior_error: Value) -> Step:
    """The sentence on 1 - max π_i, the error of the priors alone: a decimal if that is exact, else a formula."""
    links = context.writer.equation(_PRIOR_ERROR, value=prior_error).links
    link = links[-1] if links[-1].relation == "=" else links[0]
    statement = joined(typeset(_PRIOR_ERROR), " ", RELATIONS[link.relation], " ", link.side)
    return Step(say("The priors alone would give the error {}.", statement))


def confusion_steps(criterion: Criterion) -> Iterator[Step]:
    """The entries P(ℛ_a | ω_i), the matrix of them, and the error in each class."""
    context = criterion.context
    answer = context.answer(Confusion)
    if context.space.is_observed:
        yield from criterion.case_by_case(partial(_confusion_entries, criterion))
    if not context.problem.symbols:
        sentence = "The confusion matrix has the probability of each choice given each class, here rounded:"
        yield Step(sentence, _confusion_table(criterion, answer))
    epsilon, shown = criterion.error_letter, answer.class_errors[:MOST_WORKED]
    errors = [context.writer.definition(f"{epsilon}_{{{number}}}", value) for number, value in enumerate(shown, 1)]
    if errors[0].left not in {row.left for row in context.glossary.here.worked_probabilities}:
        ending = ":" if len(errors) == len(context.classes) else f". For the first {count_in_words(len(errors))},"
        sentence = f"Class $ω_i$ is taken for another class with probability ${epsilon}_i${ending}"
        yield Step(say(sentence), one_display(errors))


def _confusion_entries(criterion: Criterion, rule: Rule, is_brief: bool) -> Iterator[Step]:
    """The steps that work out the confusion matrix's entries in one case; only the first two if they are many."""
    entries = [(action, index) for index in criterion.context.classes for action in criterion.actions]
    lead = "Each entry is the mass of one class on one region:"
    if len(entries) > _MOST_ENTRIES:
        entries, lead = entries[:2], "Each entry is the mass of one class on one region. For example,"
    worked = [_region_mass(criterion, rule, action, index) for action, index in entries]
    return probability_steps(criterion.context, "Then" if is_brief else lead, worked)


def _confusion_table(criterion: Criterion, answer: Confusion) -> Table:
    """The rounded confusion matrix. Without a loss, and if no row is left out, rows read "decide ω_i" and not α_a."""
    context = criterion.context
    table = action_table(context.problem, lambda action, index: context.writer.cell(answer.matrix[action][index]))
    if criterion.uses_loss or len(context.classes) > MOST_ROWS:
        return table
    rows = ((say("decide {}", omega(index)), *row[1:]) for index, row in enumerate(table.rows))
    return Table(("", *table.header[1:]), tuple(rows))


def risk_steps(criterion: Criterion) -> Iterator[Step]:
    """The risk R = Σ_i π_i Σ_a λ_ai P(ℛ_a | ω_i), and the rates and comparisons that go with it."""
    context = criterion.context
    answer = context.answer(Risk)
    name = named(context.glossary.free_letter("RJ"), answer.risk.expression)
    mass = f"P({criterion.general_region_name('a')} | ω_i)"
    if criterion.uses_loss:
        lead, general = "The risk is the mean loss:", f"∑_i π_i ∑_a λ_{{ai}} {mass}"
    else:
        lead, general = "Each wrong decision costs 1, so the risk is the error:", f"∑_i π_i ∑_{{a ≠ i}} {mass}"
    if criterion.cases:
        sides = [named(general)] if context.space.is_observed else []
        total = _WeightedSum(name, answer.risk, sides, partial(_loss_terms, criterion))
        yield from total.steps(criterion, "A loss arises with these probabilities:", lead)
    else:
        yield from _by_definition(context, name, answer.risk, "the least conditional risk")
    yield from _further_rates(criterion, answer, name)


def _loss_terms(criterion: Criterion, rule: Rule) -> list[_Term]:
    """π_i λ_ai P(ℛ_a | ω_i), for each class and each action that is taken and has a loss; none for many classes."""
    context = criterion.context
    if not context.has_few_classes or not context.space.is_observed:
        return []
    taken = sorted({region.actions[0] for region in rule.regions if region.actions})
    terms = []
    for index in context.classes:
        for action in taken:
            loss = context.problem.loss_of(action, index)
            if loss != 0:
                weights = (context.written_priors[index], as_decimal(loss))
                terms.append(_Term(weights, _region_mass(criterion, rule, action, index)))
    return terms


def _further_rates(criterion: Criterion, answer: Risk, risk_name: Named) -> Iterator[Step]:
    """The steps for the error and the reject rate, where they differ from the risk.

    For a rule that the user gave, the Bayes risk R* and the excess R - R* follow.
    """
    problem, writer = criterion.context.problem, criterion.context.writer
    if criterion.uses_loss and answer.rule_error is not None:
        yield Step("A wrong class is named with probability", writer.definition("P(error)", answer.rule_error))
    if len(problem.actions) > len(problem.names) and answer.reject_rate is not None:
        yield Step("No class is named with probability", writer.definition("P(reject)", answer.reject_rate))
    if answer.bayes_risk is None:
        return
    least = named("R^*", answer.bayes_risk.expression)
    yield Step("The best rule has the risk", writer.equation(least, value=answer.bayes_risk))
    if answer.excess_risk is not None and not answer.excess_risk.is_symbolic:
        yield Step(
            "so the given rule falls short of it by", writer.equation(risk_name - least, value=answer.excess_risk)
        )
