"""Solving for where one action is preferred to another, from the comparison that the rule was found by."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import cast

from sympy import Expr, S

from exactbayes.analysis.piecewise import Piece
from exactbayes.analysis.roots.count_charts import real_chart
from exactbayes.analysis.terms import SignChart, Working, X
from exactbayes.decisions.rules import Comparison
from exactbayes.derivations.densities import logarithm_of, within
from exactbayes.derivations.sheet import MOST_WORKED, Sheet, chain, in_words, is_short, together
from exactbayes.derivations.steps import Step
from exactbayes.distributions.counts import Binomial
from exactbayes.symbolic.build import log, power
from exactbayes.symbolic.conditions import Condition, Relation
from exactbayes.symbolic.functions import Log, Power
from exactbayes.symbolic.printing.notation import Plus, minus, negated, over, plus, times
from exactbayes.symbolic.printing.order import is_negative, ordered_terms
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.substitution import substitute
from exactbayes.typesetting.blocks import Math, Prose, formula
from exactbayes.typesetting.equations import conditions_math
from exactbayes.typesetting.notation import as_written, in_tenths, named, say

_MOST_PIECES = 5  # that are worked one by one
_MOST_POINTS = 8
_DIVIDING = {
    1: "positive, so dividing by it keeps the direction",
    -1: "negative, so dividing by it turns the inequality round",
}


@dataclass(frozen=True)
class Contest:
    """The condition Σ weight * likelihood on the `left` > the same on the `right`. Each maps classes to weights."""

    left: Mapping[int, Expr]
    right: Mapping[int, Expr]
    point_name: str | None = None  # of the crossing, if there is to be only one
    is_brief: bool = False  # the same steps have been explained before

    @classmethod
    def of(cls, weights: Mapping[int, Expr], point_name: str | None, is_brief: bool) -> "Contest":
        below = {place for place, weight in weights.items() if known_sign(weight) == -1}
        left = {place: tidy(weight) for place, weight in weights.items() if place not in below}
        return cls(left, {place: tidy(-weights[place]) for place in sorted(below)}, point_name, is_brief)

    def relation(self, likelihoods: Mapping[int, Expr]) -> Relation:
        weights = {**self.left, **self.right}
        written = dict(zip(weights, as_written(list(weights.values())), strict=True))
        left, right = (
            plus(*(times(written[place], likelihoods[place]) for place in side if likelihoods[place] != 0))
            for side in (self.left, self.right)
        )
        return Relation(left, ">", right)


def solving(sheet: Sheet, contest: Contest, comparison: Comparison) -> Iterator[Step]:
    pieces = list(zip(comparison.pieces, comparison.charts, strict=True))
    restated = contest.relation({place: sheet.likelihood(place) for place in (*contest.left, *contest.right)})
    is_divided = len(pieces) > 1
    if len(pieces) > _MOST_PIECES:
        pieces = [(piece, chart) for piece, chart in pieces if chart.points][:_MOST_PIECES]
        yield Step(f"The formulas change from piece to piece, so each of {len(comparison.pieces)} is compared in turn.")
    for piece, chart in pieces:
        inside = within(sheet.x, sheet.point(piece.low), sheet.point(piece.high), sheet.is_counted)
        where = (
            say("For {}, the", conditions_math((inside,))) if inside and (is_divided or not sheet.is_counted) else "The"
        )
        if None not in chart.signs and len(chart.points) <= _MOST_POINTS:
            for step in _on_piece(sheet, contest, piece, chart, where):
                yield replace(step, given=inside, restates=restated)
            contest = replace(contest, is_brief=contest.is_brief or bool(chart.points))


def _verdict(chart: SignChart, may_touch: bool = True) -> str:
    """A chart has no points where the two sides only touch."""
    return {
        1: "holds throughout" + ", ties aside" * may_touch,
        -1: "fails throughout",
        0: "fails, since its sides are equal",
    }[chart.signs[0] or 0]


def _on_piece(sheet: Sheet, contest: Contest, piece: Piece, chart: SignChart, where: Prose) -> Iterator[Step]:
    densities = {place: sheet.density(place, piece.low, piece.high) for place in (*contest.left, *contest.right)}
    written = contest.relation(densities)
    is_whole = sheet.is_counted and piece.low is not S.NegativeInfinity  # else the chart is over the reals
    real = (real_chart(piece.terms) if piece.high - piece.low != 1 else None) if is_whole else chart
    if real is None or real.working is None or len(real.working.coefficients) < 2:
        yield from _without_algebra(sheet, written, chart, where)
        return
    working = _tidied(real.working, sheet.x)
    is_ratio = len(contest.left) == len(contest.right) == 1 and S.Zero not in densities.values()
    if working.is_logarithm and is_ratio and not any(isinstance(each, Plus) for each in densities.values()):
        ((first, above),), ((second, below),) = contest.left.items(), contest.right.items()
        threshold = tidy(below / above)
        collected = _collected(working, _bound(sheet, (first, second), real.working.coefficients[0], threshold))
        as_ratio = Relation(densities[first] / densities[second], ">", _threshold(sheet, threshold))
        in_general = Relation(over(sheet.likelihood(first), sheet.likelihood(second)), ">", as_ratio.right)
        if contest.is_brief:
            yield Step(say("{} likelihood ratio and its logarithm give", where), chain([as_ratio, collected]))
        else:
            yield Step(say("{} likelihood ratio must exceed a threshold:", where), chain([in_general, as_ratio]))
            logarithms = Relation(logarithm_of(as_ratio.left, sheet.x), ">", _logarithm(sheet, threshold))
            yield Step("Take logarithms, which keeps the order, and collect the terms:", chain([logarithms, collected]))
    else:
        collected = _collected(working, _upright(tidy(-working.coefficients[0])))
        yield Step(say("{} condition reads", where), chain([written]))
        yield Step(_how_reduced(working), chain([collected]))
    yield from _solved(sheet, contest, replace(real, working=working), collected, chart if is_whole else None)


def _without_algebra(sheet: Sheet, written: Relation, chart: SignChart, where: Prose) -> Iterator[Step]:
    if not chart.points:
        if written.right is S.Zero or written.left is S.Zero:
            side = "right" if written.right is S.Zero else "left"
            yield Step(say("{} {} side is zero, and the condition {}.", where, side, _verdict(chart, may_touch=False)))
        else:
            yield Step(say("{} condition {}:", where, _verdict(chart)), chain([written]))
        return
    yield Step(say("{} condition reads", where), chain([written]))
    if sheet.is_counted:
        found = say("holds just for {}", _solution(sheet, chart, True)) if 1 in chart.signs else "never holds"
        yield Step(say("Comparing the two sides at whole numbers shows that it {}.", found))
        return
    sentence = (
        "No closed form is found for the points where the two sides are equal. Interval arithmetic proves that "
        f"their difference changes sign at exactly {in_words(len(chart.points), 'point')}"
    )
    rows = together(row for point in chart.points for row in sheet.define(point, None))
    yield Step(sentence + (":" if rows else "."), rows)
    yield Step(say("The condition holds where {}.", _solution(sheet, chart)))


def _tidied(working: Working, x: Expr) -> Working:
    statistic = substitute(working.statistic, {X: x})
    return replace(working, statistic=statistic, coefficients=tuple(map(tidy, working.coefficients)))


def _term(coefficient: Expr, statistic: Expr) -> Expr:
    if coefficient is S.Zero or statistic is S.One:
        return plus(*ordered_terms(coefficient)) if coefficient.is_Add else coefficient
    if is_negative(coefficient):
        return negated(_term(-coefficient, statistic))
    if coefficient.has(Log) and not coefficient.is_Add and not statistic.has(Log):
        multiple, rest = coefficient.as_coeff_Mul()
        return times(multiple, statistic, rest)
    return times(coefficient, statistic)


def _threshold(sheet: Sheet, number: Expr) -> Expr:
    """It looks the same in each line."""
    if not number.is_Rational or number.is_Integer:
        return number
    return named(formula(number, decimals=in_tenths(number, *sheet.problem.priors[:MOST_WORKED])), number)


def _logarithm(sheet: Sheet, threshold: Expr) -> Expr:
    return S.Zero if threshold is S.One else Log(_threshold(sheet, threshold))


def _upright(number: Expr) -> Expr:
    """ln 4 rather than -ln(1/4), and likewise in each term of a sum."""
    if number.is_Add:
        return plus(*map(_upright, ordered_terms(number)))
    multiple, rest = number.as_coeff_Mul()
    is_inverted = isinstance(rest, Log) and rest.args[0].is_Rational and rest.args[0].p < rest.args[0].q
    return -multiple * Log(1 / rest.args[0]) if is_inverted and is_negative(multiple) else number


def _bound(sheet: Sheet, pair: tuple[int, int], constant: Expr, threshold: Expr) -> Expr:
    """The right side of a linear condition: the threshold's logarithm, and what the ratio has left over."""
    if sheet.are_coins:
        first, second = (cast(Binomial, sheet.problem.likelihoods[place]) for place in pair)
        return plus(_logarithm(sheet, threshold), times(sheet.tosses, Log(tidy((1 - second.p) / (1 - first.p)))))
    return plus(_logarithm(sheet, threshold), _upright(tidy(-constant - log(threshold))))


def _collected(working: Working, bound: Expr) -> Relation:
    """A linear condition has its constant on the right, as the `bound`."""
    statistic, coefficients = working.statistic, working.coefficients
    if len(coefficients) == 2:
        return Relation(_term(coefficients[1], statistic), ">", bound)
    terms = [_term(value, power(statistic, degree)) for degree, value in enumerate(coefficients)]
    return Relation(plus(*reversed(terms)), ">", 0)


def _how_reduced(working: Working) -> str:
    if working.is_logarithm:
        return "Collecting like terms and taking logarithms, which keeps the order, gives"
    if working.is_rooted:
        return "Raising both sides to a positive power and clearing positive factors keeps the order, and gives"
    return "Multiplying by positive factors keeps the order, and collecting the terms gives"


def _solved(
    sheet: Sheet, contest: Contest, chart: SignChart, collected: Relation, counts: SignChart | None
) -> Iterator[Step]:
    """From the polynomial to the observation. `counts` is the same chart over the whole numbers."""
    working = cast(Working, chart.working)
    statistic, coefficients = working.statistic, working.coefficients
    rises = known_sign(coefficients[-1])
    form = None
    if rises is None or len(coefficients) > 3:
        reason = say("The left side is a polynomial in {}, which changes sign only at its roots. ", statistic)
    elif len(coefficients) == 3:
        yield _completed_square(working, rises)
        reason = () if working.roots else ("The right side is not positive, and a square is never negative. ",)
    else:
        is_turned = is_negative(coefficients[1])
        bound = _upright(coefficients[0]) if is_turned else collected.right
        form = over(bound, -coefficients[1] if is_turned else coefficients[1]) if coefficients[1].has(Log) else None
        reason = say(f"The coefficient of {{}} is {_DIVIDING[rises]}", statistic)
        if coefficients[1] is S.One:
            reason = ()
        elif statistic != sheet.x or not chart.points:
            yield Step((*reason, ":"), chain([Relation(statistic, ">" if rises > 0 else "<", tidy(working.roots[0]))]))
            reason = ()
        else:
            reason = () if contest.is_brief and rises > 0 else (*reason, ". ")
    if not chart.points:
        yield Step((*reason, f"So the condition {_verdict(chart)}."))
        return
    if statistic != sheet.x:
        falls = isinstance(statistic, Log) and not (statistic.args[0] + sheet.x).has(sheet.x)
        reason += say("Now {} {} as {} rises. ", statistic, "falls" if falls else "rises", sheet.x)
    name = contest.point_name if len(chart.points) == 1 else None
    rows = [
        row
        for point in chart.points
        if not is_short(tidy(point))
        for row in sheet.define(point, name, form if statistic == sheet.x else None, is_simplified=not sheet.is_counted)
    ]
    sentence = (*reason, *say("So the condition is {}", _solution(sheet, chart)))
    if counts is not None and counts.points and 1 in counts.signs:
        sentence += say(", or in whole numbers {}", _solution(sheet, counts, True))
    elif counts is not None:
        sentence += (f", which {'every' if 1 in counts.signs else 'no'} possible count meets",)
    yield Step((*sentence, ", with" if rows else "."), together(rows))


def _completed_square(working: Working, rises: int) -> Step:
    constant, linear, leading = working.coefficients
    centre = tidy(-linear / (2 * leading))
    square = tidy(power(centre, 2) - constant / leading)
    completed = Relation(Power(minus(working.statistic, centre), S(2)), ">" if rises > 0 else "<", square)
    sentence = say(f"The coefficient of {{}} is {_DIVIDING[rises]}", power(working.statistic, 2))
    return Step((*sentence, ":" if centre is S.Zero else ". Completing the square then gives"), chain([completed]))


def _solution(sheet: Sheet, chart: SignChart, is_whole: bool = False) -> Math:
    """Where the chart is positive."""
    ends = [S.NegativeInfinity, *(chart.points if is_whole else map(sheet.point, chart.points)), S.Infinity]
    runs = zip(pairwise(ends), chart.signs, strict=True)
    parts: list[Condition] = [within(sheet.x, low, high, is_whole) for (low, high), side in runs if side == 1]
    return conditions_math(tuple(parts))
