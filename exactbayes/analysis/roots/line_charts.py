"""The sign of a sum of terms along an interval: in closed form where there is one, else by proved isolation.

A term is weight * exp(constant + Σ coefficient * statistic), so it has the sign of its weight.

A *sign chart* lists the points at which a function changes sign, and its sign between them. To *isolate* a root is to
prove an interval that holds it and no other. To *open a case* is to assume one sign for a formula in symbols whose sign
is not known; the computation is run again for each other sign.
"""

from collections.abc import Iterable
from dataclasses import replace

from sympy import Expr

from exactbayes.analysis.roots.charts import SignChart
from exactbayes.analysis.roots.closed_charts import closed_chart
from exactbayes.analysis.roots.isolation import isolated_chart
from exactbayes.analysis.terms import Term, X, combined
from exactbayes.errors import NoClosedForm
from exactbayes.symbolic.signs.proved import sign


def line_chart(terms: Iterable[Term], low: Expr, high: Expr) -> SignChart:
    """The sign chart of the sum for low < X < high.

    With symbols other than X it may open cases, and it raises NoClosedForm if the roots have no formula.
    """
    terms, sides = by_sign(terms)
    if len(sides) < 2:
        return SignChart.constant(next(iter(sides), 0))
    if chart := closed_chart(terms, sides, low, high):
        return chart
    parts = [low, high, *(part for term in terms for part in (term.weight, term.exponent))]
    if any(part.free_symbols - {X} for part in parts):
        raise NoClosedForm("the boundary equation has no closed form")
    return _by_isolation(terms, low, high)


def by_sign(terms: Iterable[Term]) -> tuple[list[Term], dict[int, list[Term]]]:
    """The terms, with like ones added and zeros left out; and a dict from each sign, 1 or -1, to those that have it."""
    sides: dict[int, list[Term]] = {}
    for term in combined(terms):
        if side := sign(term.weight):
            sides.setdefault(side, []).append(term)
    return [term for group in sides.values() for term in group], sides


def _by_isolation(terms: list[Term], low: Expr, high: Expr) -> SignChart:
    """The sign chart of a sum with no symbol but X, by isolating its roots numerically.

    The terms are first sorted and divided by the first weight. Constant multiples of one sum thus get the same form,
    and their roots are seen to be equal.
    """
    terms = sorted(terms, key=lambda term: (term.exponent - term.constant).sort_key())
    first_sign = sign(terms[0].weight)
    chart = isolated_chart([term.times(1 / terms[0].weight) for term in terms], low, high)
    signs = tuple(None if side is None else first_sign * side for side in chart.signs)
    working = chart.working and replace(chart.working, function=first_sign * chart.working.function)
    return SignChart(chart.points, signs, working)
