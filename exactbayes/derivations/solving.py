"""The steps that solve, for one feature x, the inequality under which one action is preferred to another.

The inequality, a `PairInequality`, is Σ weight * p(x | ω_i) > another such sum. The steps retell the comparison that
found the rule. It divides the line into *pieces*, on each of which every density has one formula. For each piece it has
a *chart*: the points at which the left side less the right changes sign, and the signs between them. Where algebra
found those points, the chart's *working* is a polynomial with that sign, in a statistic such as x or ln x.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

from sympy import Expr, S

from exactbayes.analysis.piecewise import Piece
from exactbayes.analysis.roots.charts import SignChart, Working
from exactbayes.analysis.roots.count_charts import real_chart
from exactbayes.decisions.rules import ScoreDifference
from exactbayes.derivations.context import DerivationContext
from exactbayes.derivations.inequalities import PairInequality
from exactbayes.derivations.phrases import MOST_WORKED, count_in_words, equivalences, one_display
from exactbayes.derivations.points import is_short_point
from exactbayes.derivations.polynomial_forms import PolynomialInequality, without_negated_logs
from exactbayes.derivations.steps import Step
from exactbayes.derivations.textbook_forms import interval_condition, logarithm_by_factors
from exactbayes.symbolic.build import log, power
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.functions.exponential import Log
from exactbayes.symbolic.printing.notation import Plus, over, plus, times
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.typesetting.blocks import Equation, Math, Prose, formula
from exactbayes.typesetting.equations import conditions_math
from exactbayes.typesetting.notation import named, prefers_decimals, say

_MOST_PIECES = 5  # that are worked one by one
_MOST_POINTS = 8  # of a piece that is worked

_Words = tuple[str | Math, ...]


def solving_steps(
    context: DerivationContext,
    inequality: PairInequality,
    comparison: ScoreDifference,
    point_name: str | None,
    is_brief: bool,
) -> Iterator[Step]:
    """The steps from the inequality to the observations that meet it, piece by piece.

    `point_name`, such as x*, names the point where the two sides cross, if there is only one. With `is_brief` the
    explanations are shortened, since the same steps have been explained before.
    """
    is_count = context.space.has_whole_outcomes
    pieces = list(zip(comparison.pieces, comparison.charts, strict=True))
    restated = inequality.relation({index: context.notation.likelihood(index) for index in inequality.classes})
    names_the_piece = len(pieces) > 1 or not is_count
    if len(pieces) > _MOST_PIECES:
        yield Step(f"The formulas change from piece to piece, so each of {len(pieces)} is compared in turn.")
        pieces = [(piece, chart) for piece, chart in pieces if chart.points][:_MOST_PIECES]
    for piece, chart in pieces:
        if None in chart.signs or len(chart.points) > _MOST_POINTS:
            continue
        low, high = context.points.point(piece.low), context.points.point(piece.high)
        inside = interval_condition(context.x, low, high, is_count)
        opening = say("For {}, the", conditions_math((inside,))) if inside and names_the_piece else "The"
        for step in _PieceSolver(context, inequality, piece, chart, opening, point_name, is_brief).steps():
            yield replace(step, given=inside, restates=restated)
        if chart.points:
            is_brief = True


@dataclass(frozen=True)
class _PieceSolver:
    """Writes the solution on one piece. `opening` starts its first sentence, as "For x > 0, the" does."""

    context: DerivationContext
    inequality: PairInequality
    piece: Piece
    chart: SignChart
    opening: Prose
    point_name: str | None
    is_brief: bool

    @property
    def is_chart_of_counts(self) -> bool:
        """Whether the chart's points are whole numbers. Otherwise the chart is over the reals, even for a count."""
        return self.context.space.has_whole_outcomes and self.piece.low is not S.NegativeInfinity

    def steps(self) -> Iterator[Step]:
        """The inequality in the densities' formulas, its reduction to a polynomial, and its solution."""
        context, piece = self.context, self.piece
        densities = {index: context.density(index, piece.low, piece.high) for index in self.inequality.classes}
        written = self.inequality.relation(densities)
        real = self._chart_over_reals()
        polynomial = PolynomialInequality.of(real.working, context.x) if real else None
        if real is None or polynomial is None:
            yield from self._without_algebra(written)
            return
        if polynomial.working.is_logarithm and self._is_plain_ratio(densities):
            collected = polynomial.collected(self._log_bound(polynomial.working.coefficients[0]))
            yield from self._by_likelihood_ratio(densities, collected)
        else:
            collected = polynomial.collected(without_negated_logs(tidy(-polynomial.coefficients[0])))
            yield Step(say("{} condition reads", self.opening), equivalences([written]))
            yield Step(_how_reduced(polynomial.working), equivalences([collected]))
        yield from self._from_polynomial(real, polynomial, collected.right)

    def _chart_over_reals(self) -> SignChart | None:
        """The chart with the observation treated as a real number, so that algebra can solve for a count too.

        For a count it is None if no such chart is found, or if the piece holds a single outcome.
        """
        if not self.is_chart_of_counts:
            return self.chart
        return None if self.piece.high - self.piece.low == 1 else real_chart(self.piece.terms)

    def _without_algebra(self, written: Relation) -> Iterator[Step]:
        """The solution as the chart states it, where no polynomial leads to it."""
        context, chart = self.context, self.chart
        if not chart.points:
            yield self._without_crossing(written)
            return
        yield Step(say("{} condition reads", self.opening), equivalences([written]))
        if context.space.has_whole_outcomes:
            verdict = say("holds just for {}", self._solution(chart, True)) if 1 in chart.signs else "never holds"
            yield Step(say("Comparing the two sides at whole numbers shows that it {}.", verdict))
            return
        sentence = (
            "No closed form is found for the points where the two sides are equal. Interval arithmetic proves that "
            f"their difference changes sign at exactly {count_in_words(len(chart.points), 'point')}"
        )
        rows = one_display(row for point in chart.points for row in context.points.define(point))
        yield Step(sentence + (":" if rows else "."), rows)
        yield Step(say("The condition holds where {}.", self._solution(chart, False)))

    def _without_crossing(self, written: Relation) -> Step:
        """The step that says that the inequality holds, or fails, on the whole piece."""
        if written.right is S.Zero or written.left is S.Zero:
            side = "right" if written.right is S.Zero else "left"
            verdict = _verdict(self.chart, may_touch=False)
            return Step(say("{} {} side is zero, and the condition {}.", self.opening, side, verdict))
        return Step(say("{} condition {}:", self.opening, _verdict(self.chart)), equivalences([written]))

    # The likelihood ratio of two classes against its threshold.

    def _is_plain_ratio(self, densities: Mapping[int, Expr]) -> bool:
        """Whether each side is one density, which is neither zero nor a sum."""
        if not len(self.inequality.left) == len(self.inequality.right) == 1:
            return False
        return not any(density is S.Zero or isinstance(density, Plus) for density in densities.values())

    def _threshold(self) -> Expr:
        """What the ratio of the left class to the right one must exceed: right weight / left weight."""
        first, second = self.inequality.classes
        return tidy(self.inequality.right[second] / self.inequality.left[first])

    def _written_threshold(self) -> Expr:
        """The threshold, made to look the same in each line: as a decimal or as a fraction, like the priors."""
        threshold = self._threshold()
        if not threshold.is_Rational or threshold.is_Integer:
            return threshold
        decimals = prefers_decimals(threshold, *self.context.problem.priors[:MOST_WORKED])
        return named(formula(threshold, decimals=decimals), threshold)

    def _log_threshold(self) -> Expr:
        """ln(threshold), left unevaluated unless it is 0."""
        threshold = self._written_threshold()
        return S.Zero if threshold is S.One else Log(threshold)

    def _log_bound(self, constant: Expr) -> Expr:
        """The right side of c_1 t > -c_0, where c_0 is `constant`, written as ln(threshold) + the remainder.

        For two classes that are Binomial(n, θ_1) and Binomial(n, θ_2), the remainder is n ln((1 - θ_2) / (1 - θ_1)).
        """
        coins = self.context.coins
        if coins is None:
            return plus(self._log_threshold(), without_negated_logs(tidy(-constant - log(self._threshold()))))
        first, second = (coins.heads[index] for index in self.inequality.classes)
        return plus(self._log_threshold(), times(coins.tosses, Log(tidy((1 - second) / (1 - first)))))

    def _by_likelihood_ratio(self, densities: Mapping[int, Expr], collected: Relation) -> Iterator[Step]:
        """The steps from likelihood ratio > threshold, through its logarithm, to the polynomial form `collected`."""
        first, second = self.inequality.classes
        ratio = Relation(densities[first] / densities[second], ">", self._written_threshold())
        if self.is_brief:
            sentence = say("{} likelihood ratio and its logarithm give", self.opening)
            yield Step(sentence, equivalences([ratio, collected]))
            return
        terms = self.context.notation
        in_general = Relation(over(terms.likelihood(first), terms.likelihood(second)), ">", ratio.right)
        yield Step(say("{} likelihood ratio must exceed a threshold:", self.opening), equivalences([in_general, ratio]))
        logs = Relation(logarithm_by_factors(ratio.left, self.context.x), ">", self._log_threshold())
        yield Step("Take logarithms, which keeps the order, and collect the terms:", equivalences([logs, collected]))

    # From the polynomial to the observation.

    def _from_polynomial(self, real: SignChart, polynomial: PolynomialInequality, bound: Expr) -> Iterator[Step]:
        """The steps that solve polynomial > 0, whose chart over the reals is `real`.

        If the polynomial is linear in its statistic t, the step before has shown it as c_1 t > `bound`.
        """
        statistic, leading = polynomial.statistic, polynomial.coefficients[-1]
        sign = known_sign(leading)
        reason: _Words = ()  # what the last sentence opens with
        root_form = None
        if sign is None or polynomial.degree > 2:
            reason = say("The left side is a polynomial in {}, which changes sign only at its roots. ", statistic)
        elif polynomial.degree == 2:
            yield _square_step(polynomial, sign)
            if not polynomial.working.roots:
                reason = ("The right side is not positive, and a square is never negative. ",)
        elif statistic == self.context.x and real.points:
            root_form = polynomial.root_as_quotient(bound)
            if leading is not S.One and not (self.is_brief and sign > 0):
                reason = (*_division_remark(statistic, sign), ". ")
        elif leading is not S.One:
            yield Step((*_division_remark(statistic, sign), ":"), equivalences([polynomial.divided(sign)]))
        yield self._conclusion(real, polynomial, reason, root_form)

    def _conclusion(
        self, real: SignChart, polynomial: PolynomialInequality, reason: _Words, root_form: Expr | None
    ) -> Step:
        """The last step: the words `reason`, the observations that meet the condition, and their ends' definitions.

        `root_form` is the crossing point as an unevaluated quotient, if it is to be shown so.
        """
        x, statistic = self.context.x, polynomial.statistic
        if not real.points:
            return Step((*reason, f"So the condition {_verdict(real)}."))
        if statistic != x:
            reason += say("Now {} {} as {} rises. ", statistic, "rises" if polynomial.working.rises else "falls", x)
        rows = self._define_crossings(real, root_form)
        sentence = (*reason, *say("So the condition is {}", self._solution(real, False)), *self._in_whole_numbers())
        return Step((*sentence, ", with" if rows else "."), one_display(rows))

    def _define_crossings(self, real: SignChart, root_form: Expr | None) -> list[Equation]:
        """Name the chart's points that need a name, and return their definitions."""
        name = self.point_name if len(real.points) == 1 else None
        shows_simplest = not self.context.space.has_whole_outcomes
        rows = []
        for point in real.points:
            if not is_short_point(tidy(point)):
                rows += self.context.points.define(point, name, root_form, shows_simplest=shows_simplest)
        return rows

    def _in_whole_numbers(self) -> _Words:
        """For a count, the clause that turns the real solution into one in whole numbers."""
        if not self.is_chart_of_counts:
            return ()
        if 1 not in self.chart.signs:
            return (", which no possible count meets",)
        if not self.chart.points:
            return (", which every possible count meets",)
        return say(", or in whole numbers {}", self._solution(self.chart, True))

    def _solution(self, chart: SignChart, is_count: bool) -> Math:
        """The intervals on which a chart is positive, as conditions on the observation."""
        points = chart.points if is_count else map(self.context.points.point, chart.points)
        intervals = pairwise([S.NegativeInfinity, *points, S.Infinity])
        positive = [interval for interval, sign in zip(intervals, chart.signs, strict=True) if sign == 1]
        x = self.context.x
        return conditions_math(tuple(interval_condition(x, low, high, is_count) for low, high in positive))


def _verdict(chart: SignChart, may_touch: bool = True) -> str:
    """The words for a condition that holds, or fails, on a whole piece, whose chart has no change of sign.

    The two sides may still be equal at single points, so "ties aside" is added if they `may_touch`.
    """
    if chart.signs[0] == 1:
        return "holds throughout, ties aside" if may_touch else "holds throughout"
    return "fails throughout" if chart.signs[0] == -1 else "fails, since its sides are equal"


def _how_reduced(working: Working) -> str:
    """The sentence that says how the inequality became a polynomial."""
    if working.is_logarithm:
        return "Collecting like terms and taking logarithms, which keeps the order, gives"
    if working.is_rooted:
        return "Raising both sides to a positive power and clearing positive factors keeps the order, and gives"
    return "Multiplying by positive factors keeps the order, and collecting the terms gives"


def _division_remark(term: Expr, sign: int) -> _Words:
    """What dividing by the term's coefficient, which has this sign, does to the inequality."""
    if sign > 0:
        return say("The coefficient of {} is positive, so dividing by it keeps the direction", term)
    return say("The coefficient of {} is negative, so dividing by it turns the inequality round", term)


def _square_step(polynomial: PolynomialInequality, sign: int) -> Step:
    """The quadratic inequality divided by its leading coefficient, which has this sign, and its square completed."""
    ending = ":" if polynomial.coefficients[1] is S.Zero else ". Completing the square then gives"
    remark = _division_remark(power(polynomial.statistic, 2), sign)
    return Step((*remark, ending), equivalences([polynomial.completed_square(sign)]))
