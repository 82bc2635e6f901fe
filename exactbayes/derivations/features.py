"""How the rule is found for several features: the discriminants, and the boundaries as equations in x1, x2, ...

A `Criterion` says what the rule optimises, and holds the rule for each *case*: a condition on the problem's symbols,
such as a < b. A problem in numbers has one case.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from sympy import Add, Expr, Mul, S

from exactbayes.decisions.boundary import Boundary
from exactbayes.decisions.discriminants import Surface, discriminants, savings, surfaces_of
from exactbayes.decisions.rules import Listed, Rule
from exactbayes.decisions.spaces.gaussian_rules import QuadraticSet
from exactbayes.derivations.context import DerivationContext
from exactbayes.derivations.criteria import Criterion
from exactbayes.derivations.inequalities import preference_step
from exactbayes.derivations.phrases import one_display
from exactbayes.derivations.regions import region_steps, unlisted_region_step
from exactbayes.derivations.rules import principle_step
from exactbayes.derivations.steps import Step
from exactbayes.questions.judged import Judged
from exactbayes.reports.observations import feature_number
from exactbayes.reports.problems import MOST_ROWS
from exactbayes.reports.regions import BoundaryEquation
from exactbayes.symbolic.functions.exponential import Log
from exactbayes.symbolic.printing.notation import minus, negated, plus, times
from exactbayes.symbolic.printing.order import base_and_exponent, ordered_terms
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.typesetting.blocks import Equation, Link, Prose
from exactbayes.typesetting.equations import with_decimal_coefficients
from exactbayes.typesetting.notation import named, notation, say, typeset

_MOST_TERMS = 24  # of a function of the features that is written out
_MOST_LISTED = 23  # outcomes of all the regions together


def feature_rule_steps(criterion: Criterion) -> Iterator[Step]:
    """The steps that find the rule: what makes an action the best, the discriminants, and the regions in each case."""
    yield principle_step(criterion)
    if not criterion.is_given:
        if criterion.uses_loss and len(criterion.actions) == 2:
            yield preference_step(criterion, 0, 1)
        yield _discriminant_definition(criterion)
        yield from _written_discriminants(criterion)
    yield from criterion.case_by_case(partial(_case_steps, criterion))


def _discriminant_definition(criterion: Criterion) -> Step:
    """g_i(x) = ln π_i + ln p(x | ω_i), or its form for normals or for a loss."""
    context, letter = criterion.context, f"g{criterion.primes}"
    if criterion.uses_loss:
        sentence = "The logarithm keeps the order, so the action that saves most on the worst loss in each class wins:"
        saving = context.notation.name("ln ∑_i (max_b λ_{bi} - λ_{ai})~π_i~ℓ(𝐱 | ω_i)")
        return Step(sentence, context.writer.equation(named(f"{letter}_a(𝐱)"), saving))
    if context.space.normals:
        halved = (named("(𝐱 - 𝛍_i)ᵀ Σ_i^{-1} (𝐱 - 𝛍_i)"), named("ln det(2π Σ_i)"))
        definition = plus(named("ln π_i"), *(negated(times(S.Half, term)) for term in halved))
    else:
        definition = context.notation.name("ln π_i + ln ℓ(𝐱 | ω_i)")
    sentence = "The logarithm keeps the order, so the class of the largest discriminant wins:"
    return Step(sentence, context.writer.equation(named(f"{letter}_i(𝐱)"), definition))


def _written_discriminants(criterion: Criterion) -> Iterator[Step]:
    """Each action's discriminant as a formula in the features, if they are few and short."""
    context = criterion.context
    if not context.has_few_classes or not S(context.space.dimension) <= _MOST_TERMS:
        return
    problem = Judged(criterion.uses_loss).restated(context.problem)
    functions = discriminants(problem)
    if not functions or not all(map(_is_short, functions)):
        return
    rows = []
    for action, weights in enumerate(savings(problem)):
        total = plus(*(times(weight, context.notation.likelihood(index)) for index, weight in weights.items()))
        name = named(f"g{criterion.primes}_{{{action + 1}}}(𝐱)", Log(total))
        rows.append(context.writer.equation(name, _in_falling_powers(functions[action])))
    yield Step("Written out, the discriminants are", one_display(rows))


def _case_steps(criterion: Criterion, rule: Rule, _is_brief: bool) -> Iterator[Step]:
    """The regions of one case: as the sides of quadratic surfaces, as short lists, or only by what they mean."""
    if isinstance(rule.regions[0].outcomes, QuadraticSet):
        yield from _band_steps(criterion, rule)
    elif _is_short_listing(rule):
        yield from region_steps(criterion, rule)
    elif criterion.context.space.is_discrete:
        remark = "They are too many to list here, but their probabilities are summed exactly."
        yield unlisted_region_step(criterion, remark)
    else:
        yield unlisted_region_step(criterion)


def _is_short_listing(rule: Rule) -> bool:
    """Whether every region lists its outcomes, and they are few."""
    lists = [region.outcomes for region in rule.regions if isinstance(region.outcomes, Listed)]
    return len(lists) == len(rule.regions) and sum(len(listed.members) for listed in lists) <= _MOST_LISTED


def _band_steps(criterion: Criterion, rule: Rule) -> Iterator[Step]:
    """For normal classes, the steps that give the function q(x) whose sign separates each two neighbouring regions.

    With more than two regions, the best rule's regions are *bands*: intervals of the log-likelihood ratio.
    """
    has_bands = len(rule.regions) > 2
    if len(rule.regions) == 1:
        choice = criterion.choice_letter(rule.regions[0].actions[0])
        yield Step(say("The same choice, {}, is made everywhere.", choice))
    if has_bands and not criterion.is_given:
        yield Step("The best action depends only on the likelihood ratio, so the regions are bands of its logarithm.")
    for number, surface in enumerate(surfaces_of(rule), 1):
        subscript = f"_{number}" if has_bands else ""
        yield _surface_step(criterion, surface, f"q{criterion.primes}{subscript}(𝐱)")


def _surface_step(criterion: Criterion, surface: Surface, spelling: str) -> Step:
    """The step for one boundary q(x) = 0: it names q by `spelling`, and says which region lies on each side.

    It also writes q out, if that is short.
    """
    context, quadratic = criterion.context, surface.quadratic
    context.glossary.here.quadratic_spellings[quadratic] = spelling
    positive, negative = (tied[0] for tied in surface.between)
    sides = []
    if not criterion.is_given and not criterion.uses_loss:
        first, second = (f"g{criterion.primes}_{{{criterion.actions[side] + 1}}}(𝐱)" for side in (positive, negative))
        sides.append(minus(named(first), named(second)))
    if quadratic.dimension <= _MOST_TERMS:
        function = quadratic.expression()
        if _is_short(function):
            sides.append(_in_falling_powers(function))
    sentence = say(
        "The region {} of {} lies where the {} function {} is positive, and the region {} of {} where it is negative",
        notation(criterion.region_name(positive)),
        criterion.choice_letter(positive),
        "linear" if quadratic.is_linear else "quadratic",
        notation(spelling),
        notation(criterion.region_name(negative)),
        criterion.choice_letter(negative),
    )
    if not sides:
        return Step((*sentence, "."))
    return Step((*sentence, ":"), context.writer.equation(named(spelling), *sides))


def boundary_equation_steps(context: DerivationContext) -> Iterator[Step]:
    """The equations that the question `boundary` reports for several features, as far as they are short."""
    answer = context.answer(Boundary)
    # Where there are no regions, a third class may be likelier than both.
    template = "The boundary between {} and {} is" if answer.regions else "Classes {} and {} are equally likely where"
    for equation in answer.equations[:MOST_ROWS]:
        if _is_short(equation.left.expression) and _is_short(equation.right.expression):
            sentence = say(template, *(_decision_name(context, name) for name in equation.between))
            yield Step(sentence, _written_equation(context, equation), equation.condition)


def _decision_name(context: DerivationContext, name: str) -> Prose:
    """A class by its letter, and any other decision by its name."""
    names = context.problem.names
    return context.notation.class_name(names.index(name)) if name in names else name


def _written_equation(context: DerivationContext, equation: BoundaryEquation) -> Equation:
    """A boundary's equation; also with decimal coefficients, if it is in numbers and solved for a feature."""
    left, right = equation.left.expression, equation.right.expression
    links = [Link("=", typeset(_in_falling_powers(right)))]
    if not context.problem.symbols and left.is_Symbol:
        rounded = with_decimal_coefficients(right, context.writer.detail)
        if rounded.expression != right:
            links.append(Link("≈", rounded))
    as_notation = replace(typeset(_in_falling_powers(left)), expression=None)  # the equation is no identity
    return Equation(as_notation, tuple(links))


def _is_short(function: Expr) -> bool:
    """Whether a sum has few enough terms to be written out."""
    return len(Add.make_args(function)) <= _MOST_TERMS


def _in_falling_powers(function: Expr) -> Expr:
    """The sum in falling powers of the features, with the constant terms gathered at the end."""
    groups: dict[tuple[int, ...], list[Expr]] = {}
    for term in Add.make_args(function):
        groups.setdefault(_feature_numbers(term), []).append(term)
    terms: list[Expr] = []
    for numbers in sorted(groups, key=lambda numbers: (-len(numbers), numbers)):
        total = tidy(Add(*groups[numbers]))
        terms += ordered_terms(total) if total.is_Add else [total]
    return plus(*terms)


def _feature_numbers(term: Expr) -> tuple[int, ...]:
    """The features in a product, ascending and repeated by their powers: (1, 1, 2) for 3 x1² x2."""
    numbers = []
    for factor in Mul.make_args(term):
        base, exponent = base_and_exponent(factor)
        number = feature_number(base) if base.is_Symbol else None
        if number and exponent.is_Integer:
            numbers += [number] * int(exponent)
    return tuple(sorted(numbers))
