"""Bounds on the Bayes error, and distances between the classes."""

from collections.abc import Iterator
from typing import Any

from sympy import Expr, S

from exactbayes.analysis.integrals.definite import Integral
from exactbayes.derivations.sheet import Sheet, together
from exactbayes.derivations.steps import Step
from exactbayes.distributions.base import Kind
from exactbayes.symbolic.functions import Abs, Exp, Log, Power
from exactbayes.symbolic.printing.notation import minus, negated, over, plus, times
from exactbayes.symbolic.value import Value
from exactbayes.typesetting.blocks import Equation, Link, joined
from exactbayes.typesetting.notation import named, notation, say, typeset


def bounds(sheet: Sheet) -> Iterator[Step]:
    found = sheet.result("bounds")
    error = named("e_B", None if found.error is None else found.error.expression)
    if found.bhattacharyya_bound is not None and found.bhattacharyya_distance is not None:
        yield from _bhattacharyya(sheet, found, error)
    if found.chernoff_bound is not None:
        yield from _chernoff(sheet, found, error)
    pairs = [(">=", found.lower_bound), ("<=", found.upper_bound)]
    if rows := [_bound(sheet, error, relation, value=value) for relation, value in pairs if value is not None]:
        parts = "components" if len(sheet.classes) == 2 else "classes"
        yield Step(f"Taking the {parts} two at a time gives the bounds", together(rows))
    if found.nearest_neighbor_error is not None:
        doubt = times(sheet.name("(1 - ∑_i P(ω_i | @)^2)"), sheet.name("ℓ(@)"))
        name = named("e_{NN}", found.nearest_neighbor_error.expression)
        sentence = "As its sample grows, the error of the nearest-neighbour rule tends to"
        yield Step(sentence, sheet.equation(name, _total(sheet, doubt), value=found.nearest_neighbor_error))
    if found.error is not None:
        yield Step("The Bayes error itself is", sheet.equation(error, value=found.error, is_result=True))
    yield from _distances(sheet, found)
    yield from (Step(note.replace("_", " ")) for note in found.notes)


def _total(sheet: Sheet, body: Expr) -> Expr:
    """The integral or the sum over all observations."""
    if sheet.problem.kind is Kind.CONTINUOUS:
        return Integral(body, sheet.x, S.NegativeInfinity, S.Infinity)
    sign, end = ("∫", "~d@") if sheet.p == "p" else ("∑_{@}", "")
    return named(joined(notation(sheet.spelling(sign)), " ", typeset(body), notation(sheet.spelling(end))))


def _bound(sheet: Sheet, error: Expr, relation: str, *sides: Expr, value: Value) -> Equation:
    first, *others = sheet.equation(error, *sides, value=value).links or (Link("=", typeset(error)),)
    if first.relation == "≈":  # a rounded bound need not be one
        name = named(sheet.names.letter("UB" if relation == "<=" else "LA"), value.expression)
        return Equation(typeset(error), (Link(relation, typeset(name)), first))
    return Equation(typeset(error), (Link(relation, first.side), *others))


def _bhattacharyya(sheet: Sheet, found: Any, error: Expr) -> Iterator[Step]:
    overlap = _total(sheet, Power(times(sheet.likelihood(0), sheet.likelihood(1)), S.Half))
    distance = named("D_B", found.bhattacharyya_distance.expression)
    yield Step(
        "The Bhattacharyya distance measures how little the two likelihoods overlap:",
        sheet.equation(distance, negated(Log(overlap)), value=found.bhattacharyya_distance),
    )
    priors = times(sheet.prior(0), sheet.prior(1))
    upper = times(Power(priors, S.Half), Exp(-distance))
    yield Step(
        "Each observation adds the lesser of its two weighted likelihoods to the error. That is at most their "
        "geometric mean, so",
        _bound(sheet, error, "<=", upper, value=found.bhattacharyya_bound),
    )
    if found.bhattacharyya_lower_bound is not None:
        lower = over(minus(S.One, Power(minus(S.One, times(S(4), *priors.args, Exp(-2 * distance))), S.Half)), S(2))
        bound = _bound(sheet, error, ">=", lower, value=found.bhattacharyya_lower_bound)
        yield Step("By the Cauchy–Schwarz inequality, the same distance bounds it from below:", bound)


def _chernoff(sheet: Sheet, found: Any, error: Expr) -> Iterator[Step]:
    letter = sheet.names.letter("suv")
    s = named(letter, None if found.chernoff_s is None else found.chernoff_s.expression)
    first, second = (times(sheet.prior(place), sheet.likelihood(place)) for place in (0, 1))
    sentence = say(
        f"Chernoff’s bound uses $min(a, b) ≤ a^{letter} b^{{1-{letter}}}$, which holds for each {{}} from 0 to 1.", s
    )
    if found.chernoff_s is not None:
        yield Step((*sentence, " It is tightest at"), sheet.equation(s, value=found.chernoff_s))
    mean = _total(sheet, times(Power(first, s), Power(second, minus(S.One, s))))
    lead = "where it gives" if found.chernoff_s is not None else (*sentence, " At its tightest it gives")
    is_limit = s.meaning in (0, 1)  # then the integrand would count where a likelihood is zero
    yield Step(lead, _bound(sheet, error, "<=", *[mean] * (not is_limit), value=found.chernoff_bound))


def _distances(sheet: Sheet, found: Any) -> Iterator[Step]:
    rows = [
        sheet.equation(
            named(f"D(ω_{{{i + 1}}} ‖ ω_{{{j + 1}}})", value.expression),
            _total(sheet, times(sheet.likelihood(i), Log(over(sheet.likelihood(i), sheet.likelihood(j))))),
            value=value,
        )
        for i, row in enumerate(found.kl[:3])
        for j, value in enumerate(row[:3])
        if value is not None
    ]
    if rows:
        among = " among the first three classes" * (len(sheet.classes) > 3)
        yield Step(f"The Kullback–Leibler divergences{among}, in nats, are", together(rows))
    if found.total_variation is not None:
        gap = times(S.Half, _total(sheet, Abs(plus(sheet.likelihood(0), -sheet.likelihood(1)))))
        name = named(sheet.names.letter("δVT"), found.total_variation.expression)
        yield Step("The total variation distance is", sheet.equation(name, gap, value=found.total_variation))
    if found.chernoff_information is not None:
        name = named(sheet.names.letter("CIK"), found.chernoff_information.expression)
        sentence = "The Chernoff information, the exponent of the best such bound without the priors, is"
        yield Step(sentence, sheet.equation(name, value=found.chernoff_information))
