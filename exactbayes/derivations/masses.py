"""Working out the probability that a rule takes certain actions in one class: the class's mass on their regions.

A class's *mass* on a set is P(x in the set | ω_i), where i is the argument `index`. A mass is shown in up to two
*forms* before its value: its definition, such as ∫ p(x | ω_i) dx, and the same with the distribution put in.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from sympy import Expr, S

from exactbayes.analysis.integrals.definite import Integral
from exactbayes.analysis.roots.isolated import Root
from exactbayes.analysis.sums.summation import Sum
from exactbayes.decisions.rules import Interval, Listed, Outcomes, Rule
from exactbayes.decisions.spaces.gaussian_rules import QuadraticSet
from exactbayes.derivations.context import DerivationContext
from exactbayes.derivations.normal_masses import quadratic_mass_forms
from exactbayes.derivations.phrases import one_display
from exactbayes.derivations.steps import Step
from exactbayes.derivations.textbook_forms import mass_between
from exactbayes.errors import CannotTell
from exactbayes.symbolic.build import maximum, minimum
from exactbayes.symbolic.functions.normal import Phi
from exactbayes.symbolic.ordering import is_less
from exactbayes.symbolic.printing.forms import to_text
from exactbayes.symbolic.printing.notation import Named, plus, times
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.value import Value
from exactbayes.typesetting.blocks import Equation
from exactbayes.typesetting.notation import say

_MOST_TERMS = 8  # of a sum that is written out
_MOST_INTEGRALS = 4  # for one interval
_LONG_NUMBER, _LONG_FORMULA = 40, 80  # characters of an exact form

# A mass as it is defined, and with the distribution put in. Either may be missing.
_Forms = tuple[Expr | None, Expr | None]


@dataclass(frozen=True)
class WorkedProbability:
    """A probability's name, and the equation that works it out."""

    name: Named
    equation: Equation


def worked_probability(
    context: DerivationContext,
    rule: Rule,
    index: int,
    spelling: str,
    is_wanted: Callable[[int], bool],
    known: Value | None = None,
) -> WorkedProbability:
    """The probability, in the class `index`, that the rule takes an action that `is_wanted`, with its working.

    `spelling` is its name, such as "P_F". `known` is its value, if the caller has that already.
    """

    def indicator(choice: int) -> Expr:
        return S.One if is_wanted(choice) else S.Zero

    total = rule.expectation(context.problem.likelihoods[index], indicator)
    name = context.notation.name(spelling, total)
    sides = _written_sums(context, index, rule.merged_regions(indicator))
    if known is not None:
        return WorkedProbability(name, context.writer.equation(name, *sides, value=known))
    value = context.writer.value_of(tidy(total) if total.free_symbols else total)
    omits_exact = _do_sides_say_more(sides, value, context.space.has_whole_outcomes)
    return WorkedProbability(name, context.writer.equation(name, *sides, value=value, omits_exact=omits_exact))


def _do_sides_say_more(sides: Sequence[Expr], value: Value, is_count: bool) -> bool:
    """Whether to leave out a probability's exact value, because the sums or integrals in `sides` are easier to read."""
    has_formula = len(sides) > 1 or (bool(sides) and is_count)
    if not has_formula:
        return False
    if value.is_symbolic and is_count:
        return True
    shown = value.shown()
    return shown is not None and len(to_text(shown)) > (_LONG_FORMULA if value.is_symbolic else _LONG_NUMBER)


def _written_sums(context: DerivationContext, index: int, sets: Sequence[tuple[Expr | None, Outcomes]]) -> list[Expr]:
    """Σ weight * the class's mass on the set, written once in each form that all the masses have.

    A set's weight is the probability of a wanted action on it, or None if that is unknown. Nothing is written if a
    weight is unknown, or if the sets that have mass are many.
    """
    distribution = context.problem.likelihoods[index]
    possible = [(weight, outcomes) for weight, outcomes in sets if outcomes.mass(distribution) is not S.Zero]
    if not 0 < len(possible) <= _MOST_TERMS:
        return []
    sums: tuple[list[Expr], list[Expr]] = ([], [])
    for weight, outcomes in possible:
        if weight is None:
            return []
        for terms, form in zip(sums, _mass_forms(context, index, outcomes), strict=True):
            if form is not None:
                terms.append(times(context.points.point(weight), form))
    return [plus(*terms) for terms in sums if len(terms) == len(possible)]


def _mass_forms(context: DerivationContext, index: int, outcomes: Outcomes) -> _Forms:
    """The two forms of a class's mass on a list, an interval or a set bounded by quadratics. Other sets have none."""
    if isinstance(outcomes, Listed):
        return _list_forms(context, index, outcomes)
    if isinstance(outcomes, Interval):
        return _interval_forms(context, index, outcomes)
    if isinstance(outcomes, QuadraticSet):
        return quadratic_mass_forms(context, index, outcomes)
    return None, None


def _list_forms(context: DerivationContext, index: int, listed: Listed) -> _Forms:
    """P(a | ω_i) + P(b | ω_i) + ..., and the same in numbers, for a few outcomes. Vectors have only the second."""
    if len(listed.members) > _MOST_TERMS or not context.space.is_observed:
        return None, None
    distribution = context.problem.likelihoods[index]
    members = [member for member in listed.members if distribution.likelihood(member) is not S.Zero]
    in_numbers = plus(*map(distribution.likelihood, members))
    if isinstance(listed.members[0], tuple):
        return None, in_numbers
    return plus(*(context.notation.likelihood(index, member) for member in members)), in_numbers


def _interval_forms(context: DerivationContext, index: int, interval: Interval) -> _Forms:
    """∫ p(x | ω_i) dx and its value by the distribution function; for counts, the sum over the interval."""
    low, high = context.points.point(interval.low), context.points.point(interval.high)
    if low.has(Root) or high.has(Root):  # an end without a closed form has no name, as there were too many to name
        return None, None
    if context.space.has_whole_outcomes:
        return _count_sum(context, index, interval, low, high), None
    definition = Integral(context.notation.likelihood(index), context.x, low, high)
    by_distribution_function = mass_between(context.line_likelihoods[index], low, high)
    return definition, by_distribution_function or _integrals_by_pieces(context, index, interval)


def _count_sum(context: DerivationContext, index: int, interval: Interval, low: Expr, high: Expr) -> Expr:
    """Σ P(r | ω_i) over the interval, whose ends are written `low` and `high`; by its formula, if the class has one."""
    if high - low == 1:
        return context.notation.likelihood(index, low)
    piece, *others = context.line_likelihoods[index].pieces()
    if others:
        return Sum(context.notation.likelihood(index), context.x, low, context.points.last_before(high))
    if not (interval.low.free_symbols or interval.high.free_symbols):
        low, high = maximum(low, piece.low), minimum(high, piece.high)
    return Sum(context.density(index, piece.low, piece.high), context.x, low, context.points.last_before(high))


def _integrals_by_pieces(context: DerivationContext, index: int, interval: Interval) -> Expr | None:
    """The class's mass on the interval, as a sum with an integral for each piece on which the density has one formula.

    It is None if the integrals are many, or if the order of their limits depends on the symbols.
    """
    integrals, point = [], context.points.point
    try:
        for piece in context.line_likelihoods[index].pieces():
            if is_less(piece.low, interval.high) and is_less(interval.low, piece.high):
                low = piece.low if is_less(interval.low, piece.low) else interval.low
                high = piece.high if is_less(piece.high, interval.high) else interval.high
                density = context.density(index, piece.low, piece.high)
                integrals.append(Integral(density, context.x, point(low), point(high)))
    except CannotTell:
        return None
    return plus(*integrals) if len(integrals) <= _MOST_INTEGRALS else None


def probability_steps(context: DerivationContext, lead: str, worked: Sequence[WorkedProbability]) -> Iterator[Step]:
    """The words `lead`, and the equations of those probabilities that the derivation has not shown yet.

    A sentence that defines Φ follows, if these equations are the first to use it.
    """
    glossary, rows = context.glossary, [probability.equation for probability in worked]
    unseen = [row for row in rows if row not in glossary.here.worked_probabilities]
    if unseen:
        yield Step(say(lead), one_display(unseen))
    glossary.here.worked_probabilities.update(dict.fromkeys(unseen))
    sides = [link.side.expression for row in rows for link in row.links]
    if "Φ" not in glossary.letters and any(side is not None and side.has(Phi) for side in sides):
        glossary.letters["Φ"] = None
        yield Step(say("Here $Φ$ is the standard normal distribution function."))
