"""The section on bounds on the Bayes error e_B, and on distances between the classes.

p₁ and p₂ are the likelihoods p(x | ω_1) and p(x | ω_2), and π₁ and π₂ are the priors.
"""

from collections.abc import Iterator

from sympy import Expr, S

from exactbayes.analysis.integrals.definite import Integral
from exactbayes.decisions.bounds.answer import Bounds
from exactbayes.derivations.context import DerivationContext
from exactbayes.derivations.phrases import one_display
from exactbayes.derivations.steps import Step
from exactbayes.symbolic.functions.exponential import Exp, Log, Power
from exactbayes.symbolic.functions.piecewise import Abs
from exactbayes.symbolic.printing.notation import Named, minus, negated, over, plus, times
from exactbayes.symbolic.value import Value
from exactbayes.typesetting.blocks import Equation, Link, joined
from exactbayes.typesetting.notation import named, notation, say, typeset

_MOST_DIVERGENCES = 3  # classes whose divergences are shown


def bounds_steps(context: DerivationContext) -> Iterator[Step]:
    """Each bound and distance that the answer has, by its definition and its value; then why any are missing."""
    answer, writer = context.answer(Bounds), context.writer
    yield from _bhattacharyya_steps(context, answer)
    yield from _chernoff_steps(context, answer)
    yield from _pairwise_steps(context, answer)
    if answer.nearest_neighbor_error is not None:
        integrand = times(context.notation.name("(1 - ∑_i P(ω_i | @)^2)"), context.notation.name("ℓ(@)"))
        sentence = "As its sample grows, the error of the nearest-neighbour rule tends to"
        yield Step(sentence, writer.definition("e_{NN}", answer.nearest_neighbor_error, _total(context, integrand)))
    if answer.error is not None:
        error = _name_of("e_B", answer.error)
        yield Step("The Bayes error itself is", writer.equation(error, value=answer.error, is_result=True))
    yield from _divergence_steps(context, answer)
    yield from _distance_steps(context, answer)
    for note in answer.notes:
        yield Step(note.replace("_", " "))


def _name_of(spelling: str, value: Value | None) -> Named:
    """A symbol with this spelling, such as "e_B", that stands for the value; the value is None if it is unknown."""
    return named(spelling, None if value is None else value.expression)


def _total(context: DerivationContext, integrand: Expr) -> Expr:
    """The integral of the integrand over all observations, or its sum if they are discrete, written unevaluated."""
    if context.space.is_real_line:
        return Integral(integrand, context.x, S.NegativeInfinity, S.Infinity)
    before, after = ("∑_{@}", "") if context.space.is_discrete else ("∫", "~d@")
    filled = context.notation.filled
    return named(joined(notation(filled(before)), " ", typeset(integrand), notation(filled(after))))


def _bound_on_error(context: DerivationContext, answer: Bounds, relation: str, bound: Value, *sides: Expr) -> Equation:
    """The chain e_B ≤ side = ... = bound that states a bound on the Bayes error; with ≥ if `relation` is ">="."""
    error = _name_of("e_B", answer.error)
    first, *others = context.writer.equation(error, *sides, value=bound).links or (Link("=", typeset(error)),)
    if first.relation == "≈":  # rounding may break the inequality, so a letter stands for the exact bound
        name = _name_of(context.glossary.free_letter("UB" if relation == "<=" else "LA"), bound)
        return Equation(typeset(error), (Link(relation, typeset(name)), first))
    return Equation(typeset(error), (Link(relation, first.side), *others))


def _bhattacharyya_steps(context: DerivationContext, answer: Bounds) -> Iterator[Step]:
    """D_B = -ln ∫ √(p₁ p₂), and (1 - √(1 - 4 π₁ π₂ exp(-2 D_B))) / 2 ≤ e_B ≤ √(π₁ π₂) exp(-D_B)."""
    if answer.bhattacharyya_bound is None or answer.bhattacharyya_distance is None:
        return
    terms = context.notation
    overlap = _total(context, Power(times(terms.likelihood(0), terms.likelihood(1)), S.Half))
    distance, priors = _name_of("D_B", answer.bhattacharyya_distance), (terms.prior(0), terms.prior(1))
    yield Step(
        "The Bhattacharyya distance measures how little the two likelihoods overlap:",
        context.writer.equation(distance, negated(Log(overlap)), value=answer.bhattacharyya_distance),
    )
    upper = times(Power(times(*priors), S.Half), Exp(-distance))
    yield Step(
        "Each observation adds the lesser of its two weighted likelihoods to the error. That is at most their "
        "geometric mean, so",
        _bound_on_error(context, answer, "<=", answer.bhattacharyya_bound, upper),
    )
    if answer.bhattacharyya_lower_bound is not None:
        root = Power(minus(S.One, times(S(4), *priors, Exp(-2 * distance))), S.Half)
        lower = _bound_on_error(context, answer, ">=", answer.bhattacharyya_lower_bound, over(minus(S.One, root), S(2)))
        yield Step("By the Cauchy–Schwarz inequality, the same distance bounds it from below:", lower)


def _chernoff_steps(context: DerivationContext, answer: Bounds) -> Iterator[Step]:
    """e_B ≤ ∫ (π₁ p₁)^s (π₂ p₂)^(1 - s), at the s for which that is least."""
    if answer.chernoff_bound is None:
        return
    terms, letter = context.notation, context.glossary.free_letter("suv")
    s = _name_of(letter, answer.chernoff_s)
    first, second = (times(terms.prior(index), terms.likelihood(index)) for index in (0, 1))
    sides = []
    if s.meaning not in (0, 1):  # at s = 0 or 1 the integrand would not vanish where a likelihood is zero
        sides.append(_total(context, times(Power(first, s), Power(second, minus(S.One, s)))))
    bound = _bound_on_error(context, answer, "<=", answer.chernoff_bound, *sides)
    inequality = f"min(a, b) ≤ a^{letter} b^{{1-{letter}}}"
    sentence = say(f"Chernoff’s bound uses ${inequality}$, which holds for each {{}} from 0 to 1.", s)
    if answer.chernoff_s is None:
        yield Step((*sentence, " At its tightest it gives"), bound)
    else:
        yield Step((*sentence, " It is tightest at"), context.writer.equation(s, value=answer.chernoff_s))
        yield Step("where it gives", bound)


def _pairwise_steps(context: DerivationContext, answer: Bounds) -> Iterator[Step]:
    """The step for the bounds on e_B that come from taking the classes, or their mixture components, two at a time."""
    bounds = {">=": answer.lower_bound, "<=": answer.upper_bound}
    rows = [
        _bound_on_error(context, answer, relation, bound) for relation, bound in bounds.items() if bound is not None
    ]
    if rows:
        parts = "components" if len(context.classes) == 2 else "classes"
        yield Step(f"Taking the {parts} two at a time gives the bounds", one_display(rows))


def _divergence_steps(context: DerivationContext, answer: Bounds) -> Iterator[Step]:
    """The Kullback-Leibler divergences D(ω_i ‖ ω_j) = ∫ p_i ln(p_i / p_j) of the first few classes."""
    likelihood, rows = context.notation.likelihood, []
    for i, divergences in enumerate(answer.kl[:_MOST_DIVERGENCES]):
        for j, divergence in enumerate(divergences[:_MOST_DIVERGENCES]):
            if divergence is not None:
                definition = _total(context, times(likelihood(i), Log(over(likelihood(i), likelihood(j)))))
                rows.append(context.writer.definition(f"D(ω_{{{i + 1}}} ‖ ω_{{{j + 1}}})", divergence, definition))
    if rows:
        among = " among the first three classes" if len(context.classes) > _MOST_DIVERGENCES else ""
        yield Step(f"The Kullback–Leibler divergences{among}, in nats, are", one_display(rows))


def _distance_steps(context: DerivationContext, answer: Bounds) -> Iterator[Step]:
    """The total variation distance ½ ∫ |p₁ - p₂|, and the Chernoff information."""
    likelihood, free_letter, writer = context.notation.likelihood, context.glossary.free_letter, context.writer
    if answer.total_variation is not None:
        definition = times(S.Half, _total(context, Abs(plus(likelihood(0), -likelihood(1)))))
        equation = writer.definition(free_letter("δVT"), answer.total_variation, definition)
        yield Step("The total variation distance is", equation)
    if answer.chernoff_information is not None:
        sentence = "The Chernoff information, the exponent of the best such bound without the priors, is"
        yield Step(sentence, writer.definition(free_letter("CIK"), answer.chernoff_information))
