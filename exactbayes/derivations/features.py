"""Several features: the discriminants, the boundary as an equation, and the Mahalanobis distance."""

from collections.abc import Iterator, Sequence
from typing import Any

from sympy import Add, Expr, S

from exactbayes.decisions.displays import MOST_ROWS
from exactbayes.decisions.features import QuadraticSet
from exactbayes.decisions.partition import are_normals
from exactbayes.decisions.rules import Listed, Outcomes, Rule
from exactbayes.derivations.regions import Policy, regions
from exactbayes.derivations.sheet import Sheet, in_words, together
from exactbayes.derivations.steps import Step
from exactbayes.documents.blocks import Equation, Link, Math, joined
from exactbayes.documents.equations import with_decimal_coefficients
from exactbayes.documents.spelling import in_a_row, named, notation, say, typeset
from exactbayes.values.functions import Log, Phi, Power
from exactbayes.values.notation import minus, negated, over, plus, times
from exactbayes.values.quadratics import Quadratic
from exactbayes.values.tidy import tidy

_MOST_TERMS = 24  # of a function of the features that is written out
_LARGEST_MATRIX = 6
_LONGEST_LIST = 20


def _row(entries: Sequence[Expr]) -> Math:
    if len(entries) > _LONGEST_LIST or (len(entries) > 4 and len(set(entries)) == 1):
        return in_a_row([*map(typeset, entries[:2]), notation("…"), typeset(entries[-1])], ", ")
    return in_a_row(list(map(typeset, entries)), ", ")


def _matrix(rows: Sequence[Sequence[Expr]]) -> Math | None:
    diagonal = [row[place] for place, row in enumerate(rows)]
    if sum(entry is not S.Zero for row in rows for entry in row) == len(rows):
        if len(set(diagonal)) == 1:
            return typeset(times(diagonal[0], named("I")))
        return joined(Math("diag", r"\operatorname{diag}"), "(", _row(diagonal), ")")
    if len(rows) > _LARGEST_MATRIX:
        return None
    lines = [in_a_row(list(map(typeset, row)), Math(", ", "&")) for row in rows]
    inside = in_a_row(lines, Math("; ", r"\\"))
    return Math(f"[{inside.text}]", rf"\begin{{pmatrix}} {inside.latex} \end{{pmatrix}}")


def normal_parameters(sheet: Sheet) -> Iterator[Step]:
    normals: Any = sheet.problem.likelihoods
    rows = []
    for number, normal in enumerate(normals[:MOST_ROWS], 1):
        mean, covariance = joined("(", _row(normal.mean), notation(")ᵀ")), _matrix(normal.covariance)
        beside = ("and ", joined(notation(f"Σ_{{{number}}} = "), covariance)) if covariance else ()
        rows.append(Equation(notation(f"𝛍_{{{number}}}"), (Link("=", mean),), beside))
    sentence = say(
        "In class $ω_i$, the {} are normal with mean $𝛍_i$ and covariance $Σ_i$:", in_words(normals[0].dimension, "feature")
    )
    yield Step(sentence, together(rows))


def _is_short(function: Expr) -> bool:
    return len(Add.make_args(function)) <= _MOST_TERMS


def discriminant_rule(policy: Policy) -> Iterator[Step]:
    sheet = policy.sheet
    is_normal = are_normals(sheet.problem.likelihoods)
    if not policy.is_own and not policy.uses_loss:
        yield from _discriminants(sheet, is_normal)

    def work(rule: Rule, _is_brief: bool) -> Iterator[Step]:
        if isinstance(rule.regions[0].outcomes, QuadraticSet):
            yield from _bands(policy, rule)
        elif isinstance(rule.regions[0].outcomes, Listed):
            yield from regions(policy, rule)
        else:
            yield Step(say(f"The region ${policy.region('i')}$ holds the outcomes that go to the $i$th choice. They are too many to list, so outcomes with the same likelihood ratios are counted together."))

    yield from policy.case_by_case(work)


def _discriminants(sheet: Sheet, is_normal: bool) -> Iterator[Step]:
    from exactbayes.decisions.discriminants import discriminants

    if is_normal:
        form = named("(𝐱 - 𝛍_i)ᵀ Σ_i^{-1} (𝐱 - 𝛍_i)")
        halves = (form, named("ln det(2π Σ_i)"))
        expanded = plus(named("ln π_i"), *(negated(times(S.Half, each)) for each in halves))
    else:
        expanded = sheet.name("ln π_i + ln ℓ(𝐱 | ω_i)")
    sentence = "The logarithm keeps the order, so the class of the largest discriminant wins:"
    yield Step(sentence, sheet.equation(named("g_i(𝐱)"), expanded))
    if not sheet.has_few_classes or not S(sheet.problem.likelihoods[0].dimension) <= _MOST_TERMS:
        return
    functions = discriminants(sheet.problem)
    if functions and all(map(_is_short, functions)):
        rows = (
            sheet.equation(named(f"g_{{{place + 1}}}(𝐱)", Log(times(sheet.prior(place), sheet.likelihood(place)))), by_features(function))
            for place, function in enumerate(functions)
        )
        yield Step("Written out, the discriminants are", together(rows))


def by_features(function: Expr) -> Expr:
    """With its constant terms gathered."""
    from exactbayes.decisions.clauses import feature_number

    terms = Add.make_args(function)
    varying = [term for term in terms if any(map(feature_number, term.free_symbols))]
    return Add(*varying, tidy(Add(*(term for term in terms if term not in varying))))


def _bands(policy: Policy, rule: Rule) -> Iterator[Step]:
    sheet = policy.sheet
    if len(rule.regions) == 1:
        yield Step(say("The same choice, {}, is made everywhere.", policy.action(rule.regions[0].actions[0])))
    for number, (low, high) in enumerate(zip(rule.regions, rule.regions[1:], strict=False), 1):
        quadratic: Quadratic = high.outcomes.positive  # type: ignore[attr-defined]
        name = named(f"q{policy.mark}" + f"_{number}" * (len(rule.regions) > 2) + "(𝐱)")
        sentence = say(
            "The region of {} and that of {} lie on the positive and on the negative side of a {} function {}",
            policy.action(high.actions[0]),
            policy.action(low.actions[0]),
            "linear" if quadratic.is_linear else "quadratic",
            name,
        )
        if not policy.is_own and not policy.uses_loss:
            pair = (named(f"g_{{{policy.actions[region.actions[0]] + 1}}}(𝐱)") for region in (high, low))
            sides = [minus(*pair)]
        else:
            sides = []
        if quadratic.dimension <= _MOST_TERMS and _is_short(function := quadratic.expression()):
            sides.append(by_features(function))
        yield Step((*sentence, ":" if sides else "."), sheet.equation(name, *sides) if sides else None)


def surfaces(policy: Policy) -> Iterator[Step]:
    sheet = policy.sheet
    for equation in sheet.result("boundary").equations[:MOST_ROWS]:
        left, right = equation.left.expression, equation.right.expression
        if _is_short(left) and _is_short(right):
            links = [Link("=", typeset(right))]
            if not sheet.problem.symbols and left.is_Symbol:
                rounded = with_decimal_coefficients(right, sheet.detail)
                links += [Link("≈", rounded)] * (rounded.expression != right)
            names = [sheet.class_name(sheet.problem.names.index(name)) if name in sheet.problem.names else name for name in equation.between]
            yield Step(say("The boundary between {} and {} is", *names), Equation(Math(typeset(left).text, typeset(left).latex), tuple(links)), equation.condition)


def mahalanobis(policy: Policy) -> Iterator[Step]:
    """Why the masses are values of Φ, or why they are not."""
    sheet = policy.sheet
    normals: Any = sheet.problem.likelihoods
    if not are_normals(normals) or len(normals) != 2:
        return
    if normals[0].covariance != normals[1].covariance:
        if not policy.is_own:
            yield Step("The covariances differ, so in each class the probabilities below are those of a quadratic form in normal variables.")
        return
    gap = normals[0].gaussian.mean - normals[1].gaussian.mean
    square = tidy(gap.dot(normals[0].gaussian.covariance.inverse @ gap))
    delta = named("Δ", Power(square, S.Half))
    equation = sheet.equation(Power(delta, S(2)), named("(𝛍_1 - 𝛍_2)ᵀ Σ^{-1} (𝛍_1 - 𝛍_2)"), value=square)
    yield Step(say("The classes share one covariance $Σ$. The Mahalanobis distance $Δ$ between their means is given by"), equation)
    if not policy.is_own and square != 0:
        sheet.points[square] = named("Δ^2", square)
        yield Step(say("The log-likelihood ratio is then normal, with variance $Δ^2$ and with mean $Δ^2/2$ in $ω_1$ and $-Δ^2/2$ in $ω_2$."))


def normal_mass(sheet: Sheet, distribution: Any, part: Outcomes) -> Expr | None:
    """A half-space's mass, from the mean and the variance of its linear function."""
    if not isinstance(part, QuadraticSet) or (part.positive is None) == (part.excluded is None):
        return None
    quadratic = part.positive or -part.excluded  # type: ignore[operator]
    if not quadratic.is_linear:
        return None
    law = distribution.gaussian.law_of(quadratic)
    mean, variance = tidy(law.constant), tidy(law.shift[0])
    if variance not in sheet.points:
        return Phi(over(mean, Power(variance, S.Half)))
    delta = named("Δ", Power(variance, S.Half))
    side = min((1, -1), key=lambda each: (tidy(mean - each * variance / 2)).count_ops())
    offset = tidy(mean - side * variance / 2)
    return Phi(plus(side * over(delta, S(2)), over(offset, delta) if offset != 0 else S.Zero))
