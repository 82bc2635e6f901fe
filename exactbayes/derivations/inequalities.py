"""Solving for where one action is preferred to another, from the comparison that the rule was found by."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from sympy import Basic, Expr, S, Tuple

from exactbayes.decisions.rules import Comparison
from exactbayes.derivations.densities import density_on, logarithm_of, within
from exactbayes.derivations.sheet import Sheet, chain, in_words, is_short, together
from exactbayes.derivations.steps import Step
from exactbayes.documents.blocks import Equation, Math, Prose
from exactbayes.documents.equations import conditions_math
from exactbayes.documents.spelling import as_written, say
from exactbayes.values.build import power
from exactbayes.values.conditions import Condition, Relation
from exactbayes.values.count_charts import real_chart
from exactbayes.values.functions import Log, Power
from exactbayes.values.notation import Plus, minus, negated, over, plus, times
from exactbayes.values.piecewise import Piece
from exactbayes.values.printing_order import is_negative, ordered_terms
from exactbayes.values.signs import known_sign
from exactbayes.values.substitution import substitute
from exactbayes.values.terms import Chart, Working, X
from exactbayes.values.tidy import tidy

_MOST_PIECES = 5  # that are worked one by one
_MOST_POINTS = 8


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
        where = say("For {}, the", conditions_math((inside,))) if inside and (is_divided or not sheet.is_counted) else "The"
        if None not in chart.signs and len(chart.points) <= _MOST_POINTS:
            for step in _on_piece(sheet, contest, piece, chart, where):
                yield replace(step, given=inside, restates=restated)
            contest = replace(contest, is_brief=contest.is_brief or bool(chart.points))


def _verdict(chart: Chart) -> str:
    return {1: "holds throughout", -1: "fails throughout", 0: "fails, since its sides are equal"}[chart.signs[0] or 0]


def _on_piece(sheet: Sheet, contest: Contest, piece: Piece, chart: Chart, where: Prose) -> Iterator[Step]:
    likelihoods = sheet.problem.likelihoods
    densities = {
        place: density_on(likelihoods[place], sheet.x, piece.low, piece.high) for place in (*contest.left, *contest.right)
    }
    written = contest.relation(densities)
    is_whole = sheet.is_counted and not sheet.problem.symbols and piece.low is not S.NegativeInfinity
    real = (real_chart(piece.terms) if piece.high - piece.low != 1 else None) if is_whole else chart
    working = real.working if real else None
    if real is None or working is None or len(working.coefficients) < 2:
        yield from _without_algebra(sheet, written, chart, where)
        return
    working = _tidied(working, sheet.x)
    if working.is_logarithm and len(contest.left) == len(contest.right) == 1 and not any(
        density is S.Zero or isinstance(density, Plus) for density in densities.values()
    ):
        yield from _in_logarithms(sheet, contest, densities, working, where)
    else:
        yield Step(say("{} condition reads", where), chain([written]))
        yield Step(_how_reduced(working), chain([_collected(working)]))
    yield from _solved(sheet, contest, real, working)
    if is_whole:
        yield Step(
            say("Among the possible counts, that means {}.", _solution(sheet, chart, True))
            if chart.points and 1 in chart.signs
            else f"Among the possible counts, it {'never holds' if 1 not in chart.signs else 'always holds'}."
        )


def _without_algebra(sheet: Sheet, written: Relation, chart: Chart, where: Prose) -> Iterator[Step]:
    if not chart.points:
        if written.right is S.Zero or written.left is S.Zero:
            side = "right" if written.right is S.Zero else "left"
            yield Step(say("{} {} side is zero, and the condition {}.", where, side, _verdict(chart)))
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


def _collected(working: Working) -> Relation:
    """A linear condition has its constant on the right."""
    statistic, coefficients = working.statistic, working.coefficients
    if len(coefficients) == 2:
        return Relation(_term(coefficients[1], statistic), ">", tidy(-coefficients[0]))
    terms = [_term(value, power(statistic, degree)) for degree, value in enumerate(coefficients)]
    return Relation(plus(*reversed(terms)), ">", 0)


def _how_reduced(working: Working) -> str:
    if working.is_logarithm:
        return "Collecting like terms and taking logarithms, which keeps the order, gives"
    if working.is_rooted:
        return "Raising both sides to a positive power and clearing positive factors keeps the order, and gives"
    return "Multiplying by positive factors keeps the order, and collecting the terms gives"


def _in_logarithms(
    sheet: Sheet, contest: Contest, densities: Mapping[int, Expr], working: Working, where: Prose
) -> Iterator[Step]:
    ((first, above),), ((second, below),) = contest.left.items(), contest.right.items()
    ratio, threshold = densities[first] / densities[second], tidy(below / above)
    as_ratio = Relation(ratio, ">", threshold)
    logarithms = Relation(logarithm_of(ratio, sheet.x), ">", S.Zero if threshold is S.One else Log(threshold))
    if contest.is_brief:
        sentence = say("{} likelihood ratio and its logarithm give", where)
        yield Step(sentence, chain([as_ratio, _collected(working)]))
        return
    in_general = Relation(over(sheet.likelihood(first), sheet.likelihood(second)), ">", threshold)
    yield Step(say("{} likelihood ratio must therefore exceed a threshold:", where), chain([in_general, as_ratio]))
    sentence = "Take logarithms, which keeps the order, and collect the terms:"
    yield Step(sentence, chain([logarithms, _collected(working)]))


def _solved(sheet: Sheet, contest: Contest, chart: Chart, working: Working) -> Iterator[Step]:
    statistic, coefficients = working.statistic, working.coefficients
    rises = known_sign(coefficients[-1])
    forms: Sequence[Expr] = ()
    if rises is None or len(coefficients) > 3:
        sentence = say("The left side changes sign only at roots of this polynomial in {}.", statistic)
    elif len(coefficients) == 2:
        if coefficients[1].has(Log):
            forms = [over(tidy(-rises * coefficients[0]), tidy(rises * coefficients[1]))]
        effect = "positive, so dividing by it keeps the direction" if rises > 0 else "negative, so dividing by it turns the inequality round"
        sentence = say("The coefficient of {} is {}", statistic, effect)
        if statistic != sheet.x or not chart.points:
            yield Step((*sentence, ":"), chain([Relation(statistic, ">" if rises > 0 else "<", tidy(working.roots[0]))]))
            sentence = ()
        else:
            sentence += (".",)
    else:
        sentence, forms = _parabola(working, rises)
    if not chart.points:
        yield Step(say("{}{}he condition {}.", sentence, " So t" if sentence else "T", _verdict(chart)))
        return
    if statistic != sheet.x:
        falls = isinstance(statistic, Log) and (statistic.args[0] + sheet.x).free_symbols.isdisjoint({sheet.x})
        turn = "falls as $@$ rises, which turns the inequality" if falls else "rises with $@$"
        sentence = (*sentence, *sheet.say(" " * bool(sentence) + "Now {} " + turn + ".", statistic))
    form_of = dict(zip(working.roots, forms, strict=False)) if statistic == sheet.x else {}
    rows: list[Equation] = []
    for point in chart.points:
        sides = [form_of[point]] if point in form_of and not is_short(tidy(point)) else []
        if not is_short(tidy(point)):
            rows += sheet.define(point, contest.point_name if len(chart.points) == 1 else None, *sides)
    ending = " So the condition is {}" + (", where" if rows else ".")
    yield Step((*sentence, *say(ending, _solution(sheet, chart))), together(rows))


def _parabola(working: Working, rises: int) -> tuple[tuple[str | Math, ...], Sequence[Expr]]:
    """What its shape says, and its roots in ascending order by the quadratic formula."""
    constant, linear, leading = (rises * each for each in working.coefficients)
    opens = say("This parabola in {} opens {}", working.statistic, "upwards" if rises > 0 else "downwards")
    if not working.roots:
        return (*opens, " and does not cross zero, since its discriminant is not positive."), ()
    sentence = (*opens, f", so it is positive {'outside' if rises > 0 else 'between'} its two roots.")
    if linear is S.Zero or constant is S.Zero or any(each.free_symbols for each in working.coefficients):
        return sentence, ()
    root = Power(minus(Power(linear, S(2)), times(S(4), leading, constant)), S.Half)
    return sentence, [over(plus(-linear, each), tidy(2 * leading)) for each in (negated(root), root)]


def _solution(sheet: Sheet, chart: Chart, is_whole: bool = False) -> Math:
    """Where the chart is positive. Its expression lists the alternatives."""
    ends = [S.NegativeInfinity, *(chart.points if is_whole else map(sheet.point, chart.points)), S.Infinity]
    runs = zip(pairwise(ends), chart.signs, strict=True)
    parts: list[Condition] = [within(sheet.x, low, high, is_whole) for (low, high), side in runs if side == 1]
    expression: Basic = Tuple(*(Tuple(*part) for part in parts))
    return replace(conditions_math(tuple(parts)), expression=expression)
