"""Several features: the discriminants, the boundary as an equation, and the Mahalanobis distance."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from sympy import Add, Expr, Mul, S

from exactbayes.decisions.clauses import feature_number
from exactbayes.decisions.displays import MOST_ROWS
from exactbayes.decisions.partition import are_normals
from exactbayes.decisions.rules import Outcomes, Rule
from exactbayes.decisions.spaces.discriminants import discriminants, savings, surfaces_of
from exactbayes.decisions.spaces.gaussian_rules import QuadraticSet
from exactbayes.derivations.policies import Policy
from exactbayes.derivations.regions import regions
from exactbayes.derivations.sheet import Sheet, together
from exactbayes.derivations.steps import Step
from exactbayes.questions.judged import Judged
from exactbayes.symbolic.functions import Log, Phi, Power
from exactbayes.symbolic.printing.notation import minus, negated, over, plus, times
from exactbayes.symbolic.printing.order import base_and_exponent, ordered_terms
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.typesetting.blocks import Equation, Link
from exactbayes.typesetting.equations import with_decimal_coefficients
from exactbayes.typesetting.notation import named, notation, say, typeset

_MOST_TERMS = 24  # of a function of the features that is written out


def _is_short(function: Expr) -> bool:
    return len(Add.make_args(function)) <= _MOST_TERMS


def discriminant_rule(policy: Policy) -> Iterator[Step]:
    sheet = policy.sheet
    is_normal = are_normals(sheet.problem.likelihoods)
    if not policy.is_own:
        yield from _discriminants(policy, is_normal)

    def work(rule: Rule, _is_brief: bool) -> Iterator[Step]:
        if isinstance(rule.regions[0].outcomes, QuadraticSet):
            yield from _bands(policy, rule)
        elif sum(len(getattr(region.outcomes, "members", range(_MOST_TERMS))) for region in rule.regions) < _MOST_TERMS:
            yield from regions(policy, rule)
        else:
            choice, index = ("α_a", "a") if policy.uses_loss else ("ω_i", "i")
            sentence = f"The region ${policy.region(index)}$ holds the outcomes that go to ${choice}$."
            summed = " They are too many to list here, but their probabilities are summed exactly."
            yield Step(say(sentence + summed * (sheet.p == "P")))

    yield from policy.case_by_case(work)


def _discriminants(policy: Policy, is_normal: bool) -> Iterator[Step]:
    sheet = policy.sheet
    letter = f"g{policy.mark}"
    if policy.uses_loss:
        sentence = "The logarithm keeps the order, so the action that saves most on the worst loss in each class wins:"
        saving = sheet.name("ln ∑_i (max_b λ_{bi} - λ_{ai})~π_i~ℓ(𝐱 | ω_i)")
        yield Step(sentence, sheet.equation(named(f"{letter}_a(𝐱)"), saving))
    else:
        halves = (named("(𝐱 - 𝛍_i)ᵀ Σ_i^{-1} (𝐱 - 𝛍_i)"), named("ln det(2π Σ_i)"))
        of_normal = plus(named("ln π_i"), *(negated(times(S.Half, each)) for each in halves))
        expanded = of_normal if is_normal else sheet.name("ln π_i + ln ℓ(𝐱 | ω_i)")
        sentence = "The logarithm keeps the order, so the class of the largest discriminant wins:"
        yield Step(sentence, sheet.equation(named(f"{letter}_i(𝐱)"), expanded))
    if not sheet.has_few_classes or not S(sheet.problem.likelihoods[0].dimension) <= _MOST_TERMS:
        return
    problem = Judged(policy.uses_loss).restated(sheet.problem)
    functions = discriminants(problem)
    if functions and all(map(_is_short, functions)):
        rows = []
        for action, weights in enumerate(savings(problem)):
            total = plus(*(times(weight, sheet.likelihood(place)) for place, weight in weights.items()))
            name = named(f"{letter}_{{{action + 1}}}(𝐱)", Log(total))
            rows.append(sheet.equation(name, by_features(functions[action])))
        yield Step("Written out, the discriminants are", together(rows))


def by_features(function: Expr) -> Expr:
    """In falling powers of the features, with the constant terms gathered at the end."""
    groups: dict[tuple[int, ...], list[Expr]] = {}
    for term in Add.make_args(function):
        powers = (base_and_exponent(factor) for factor in Mul.make_args(term))
        indices = [
            number
            for base, order in powers
            if base.is_Symbol and (number := feature_number(base)) and order.is_Integer
            for _ in range(order)
        ]
        groups.setdefault(tuple(sorted(indices)), []).append(term)
    totals = (tidy(Add(*groups[key])) for key in sorted(groups, key=lambda key: (-len(key), key)))
    return plus(*(term for total in totals for term in (ordered_terms(total) if total.is_Add else [total])))


def _bands(policy: Policy, rule: Rule) -> Iterator[Step]:
    sheet = policy.sheet
    if len(rule.regions) == 1:
        yield Step(say("The same choice, {}, is made everywhere.", policy.action(rule.regions[0].actions[0])))
    if len(rule.regions) > 2 and not policy.is_own:
        yield Step("The best action depends only on the likelihood ratio, so the regions are bands of its logarithm.")
    for number, surface in enumerate(surfaces_of(rule), 1):
        quadratic, places = surface.quadratic, [side[0] for side in surface.between]
        spelling = sheet.names.here.quadratics[quadratic] = (
            f"q{policy.mark}" + f"_{number}" * (len(rule.regions) > 2) + "(𝐱)"
        )
        sides = []
        if not policy.is_own and not policy.uses_loss:
            sides.append(minus(*(named(f"g{policy.mark}_{{{policy.actions[place] + 1}}}(𝐱)") for place in places)))
        if quadratic.dimension <= _MOST_TERMS and _is_short(function := quadratic.expression()):
            sides.append(by_features(function))
        sentence = say(
            "The region {} of {} lies where the {} function {} is positive, "
            "and the region {} of {} where it is negative",
            *(notation(policy.region(places[0])), policy.action(places[0])),
            *("linear" if quadratic.is_linear else "quadratic", notation(spelling)),
            *(notation(policy.region(places[1])), policy.action(places[1])),
        )
        yield Step((*sentence, ":" if sides else "."), sheet.equation(named(spelling), *sides) if sides else None)


def surfaces(policy: Policy) -> Iterator[Step]:
    sheet = policy.sheet
    has_regions = bool(sheet.result("boundary").regions)  # without them, a third class may be likelier than both
    for equation in sheet.result("boundary").equations[:MOST_ROWS]:
        left, right = equation.left.expression, equation.right.expression
        if _is_short(left) and _is_short(right):
            links = [Link("=", typeset(by_features(right)))]
            if not sheet.problem.symbols and left.is_Symbol:
                rounded = with_decimal_coefficients(right, sheet.detail)
                links += [Link("≈", rounded)] * (rounded.expression != right)
            names = [
                sheet.class_name(sheet.problem.names.index(name)) if name in sheet.problem.names else name
                for name in equation.between
            ]
            yield Step(
                say(
                    "The boundary between {} and {} is"
                    if has_regions
                    else "Classes {} and {} are equally likely where",
                    *names,
                ),
                Equation(replace(typeset(by_features(left)), expression=None), tuple(links)),
                equation.condition,
            )


def _delta(sheet: Sheet) -> str:
    return sheet.names.letter("ΔDM")


def mahalanobis(policy: Policy) -> Iterator[Step]:
    """Why the masses are values of Φ, or why they are not."""
    sheet = policy.sheet
    normals: Any = sheet.problem.likelihoods
    if policy.is_own or not are_normals(normals) or len(normals) != 2:
        return
    if normals[0].covariance != normals[1].covariance:
        yield Step("The covariances differ, so each probability below is that of a quadratic form in normal variables.")
        return
    gap = normals[0].gaussian.mean - normals[1].gaussian.mean
    square = tidy(gap.dot(normals[0].gaussian.covariance.inverse @ gap))
    letter = _delta(sheet)
    delta = named(letter, Power(square, S.Half))
    equation = sheet.equation(Power(delta, S(2)), named("(𝛍_1 - 𝛍_2)ᵀ Σ^{-1} (𝛍_1 - 𝛍_2)"), value=square)
    yield Step(
        say("The classes share one covariance $Σ$. The Mahalanobis distance {} between their means is given by", delta),
        equation,
    )
    if square != 0:
        sheet.mahalanobis_square = square
        yield Step(
            say(
                f"The log-likelihood ratio is then normal, with variance ${letter}^2$ "
                f"and with mean ${letter}^2/2$ in $ω_1$ and $-{letter}^2/2$ in $ω_2$."
            )
        )


def normal_mass(sheet: Sheet, place: int, part: Outcomes) -> tuple[Expr | None, Expr | None]:
    """The mass on one side of a boundary as it is defined and, for a plane, from its function's mean and variance."""
    if not isinstance(part, QuadraticSet):
        return None, None
    normal: Any = sheet.problem.likelihoods[place]
    edges = [(edge, relation) for edge, relation in ((part.positive, ">"), (part.excluded, "<")) if edge is not None]
    event = ",~".join(f"{sheet.names.here.quadratics.get(edge)} {relation} 0" for edge, relation in edges)
    is_named = edges and all(edge in sheet.names.here.quadratics for edge, _ in edges)
    definition = named(f"P({event} | ω_{{{place + 1}}})") if is_named else None
    if not is_named or len(edges) != 1 or not (edge := edges[0][0]).is_linear:
        return definition, None
    law = normal.gaussian.law_of(edge if part.positive else -edge)
    mean, variance = tidy(law.constant), tidy(law.shift[0])
    if variance != sheet.mahalanobis_square:
        return definition, Phi(mean if variance is S.One else over(mean, Power(variance, S.Half)))
    delta = named(_delta(sheet), Power(variance, S.Half))
    side, offset = min(
        ((side, tidy(mean - side * variance / 2)) for side in (1, -1)),
        key=lambda pair: (pair[1] != 0, pair[1].count_ops()),
    )
    return definition, Phi(plus(side * over(delta, S(2)), over(offset, delta) if offset != 0 else S.Zero))
