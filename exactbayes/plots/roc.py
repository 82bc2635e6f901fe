"""The figure of the ROC curve of two classes' likelihood-ratio tests, with the operating points of the named rules.

An operating point is (P_F, P_D): the probabilities of deciding the second class, given the first and given the second.
"""

import math
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import pairwise

from matplotlib.axes import Axes
from sympy import Expr, Rational, S

from exactbayes.decisions.partition import best_rule, error_gains, risk_gains
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.ratio_tests.minimax import NoMinimaxRule, minimax
from exactbayes.decisions.ratio_tests.neyman_pearson import neyman_pearson
from exactbayes.decisions.ratio_tests.threshold_tests import RatioTest
from exactbayes.decisions.risk import judged_rule
from exactbayes.decisions.rules import Rule
from exactbayes.errors import CannotTell, InputError
from exactbayes.plots.canvas import GREY, LegendEntry, Page, Style, palette_colour, proved_decimal, tidy_axes
from exactbayes.plots.captions import class_key_sentences, scope_sentences
from exactbayes.plots.choosing import check_alpha_is_a_number
from exactbayes.plots.floats import midpoint_float
from exactbayes.plots.plotted import PlottedProblem
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.value import Value

_Vertex = tuple[float, float]

_MOST_TESTS = 90
_FLAT = 1.5e-3  # a chord that comes this near to the curve is split once more, and no further
_MOST_VERTICES = 30  # that are marked
_LEAST_CHORD = 0.004  # that can be seen
_CHORDS: Style = {"marker": "o", "markersize": 3.5, "linestyle": (0, (3, 1.5)), "linewidth": 1.1}
_BAYES: Style = {"marker": "o", "ms": 8, "mec": palette_colour(1), "mfc": palette_colour(1), "mew": 1.6}
_MINIMAX: Style = {"marker": "s", "ms": 11, "mec": palette_colour(2), "mfc": "none", "mew": 1.6}
_NEYMAN_PEARSON: Style = {"marker": "^", "ms": 9, "mec": palette_colour(3), "mfc": "none", "mew": 1.6}
_GIVEN_RULE: Style = {"marker": "X", "ms": 9, "mec": palette_colour(6), "mfc": palette_colour(6), "mew": 0}


@dataclass(frozen=True)
class _OperatingPoint:
    """A named rule's P_F and P_D, and the look of its marker."""

    name: str
    style: Style
    false_alarm: Value
    detection: Value

    @classmethod
    def of_rule(cls, name: str, style: Style, problem: Problem, rule: Rule) -> "_OperatingPoint":
        """The point of a rule for this problem."""
        false_alarm, detection = _rates(problem, rule)
        return cls(name, style, Value(false_alarm), Value(detection))

    def draw(self, axes: Axes) -> LegendEntry:
        """Draw the marker, and return its entry of the legend, which has P_F and P_D correctly rounded."""
        x, y = float(self.false_alarm), float(self.detection)
        (marker,) = axes.plot(x, y, linestyle="", gid=self.name, clip_on=False, **self.style)
        return marker, rf"{self.name} $({proved_decimal(self.false_alarm)},\ {proved_decimal(self.detection)})$"


def roc_figure(plotted: PlottedProblem, alpha: object) -> Page:
    """P_D against P_F for every threshold. `alpha`, unless it is None, marks the Neyman-Pearson test."""
    problem = plotted.problem
    _check_two_classes(problem)
    points, notes = _operating_points(problem, alpha)
    page = Page(height=4.7, width=5.8)
    axes = tidy_axes(page.subplots())
    axes.plot([0, 1], [0, 1], color=GREY, linewidth=0.7, linestyle=":")
    entries = [_draw_curve(axes, problem), *(point.draw(axes) for point in points)]
    first, second = plotted.symbol(0), plotted.symbol(1)
    axes.set(xlim=(-0.025, 1.025), ylim=(-0.025, 1.025), aspect="equal")
    axes.set_xlabel(rf"false alarm, $P(\mathrm{{decide}}\ {second} \mid {first})$")
    axes.set_ylabel(rf"detection, $P(\mathrm{{decide}}\ {second} \mid {second})$")
    page.finish(problem.title, [*class_key_sentences(plotted, range(2)), *scope_sentences(plotted), *notes], entries)
    return page


def _check_two_classes(problem: Problem) -> None:
    """Refuse any other number of classes."""
    count = len(problem.names)
    if count != 2:
        advice = f"; choose two, as in --between {','.join(problem.names[:2])}" if count > 2 else ""
        raise InputError(f"an ROC curve needs exactly two classes, but the problem has {count}{advice}")


def _draw_curve(axes: Axes, problem: Problem) -> LegendEntry:
    """Draw the curve: as dots joined by dashes if it is a polygon of a few vertices, and otherwise as a line."""
    is_polygon = problem.space.has_whole_outcomes or problem.space.is_finite
    vertices = _vertices(problem, _FLAT / 100 if is_polygon else _FLAT)
    chords = [max(abs(end[0] - start[0]), abs(end[1] - start[1])) for start, end in pairwise(vertices)]
    has_dots = is_polygon and sum(chord > _LEAST_CHORD for chord in chords) <= _MOST_VERTICES
    style = _CHORDS if has_dots else {}
    (curve,) = axes.plot(*zip(*vertices, strict=True), color=palette_colour(0), gid="roc", **style)
    return curve, "tests, and randomised chords" if has_dots else "likelihood-ratio tests"


def _rates(problem: Problem, rule: Rule) -> tuple[Expr, ...]:
    """P_F and P_D of a rule."""
    return rule.expectations(problem.likelihoods, lambda action: S.One if action == 1 else S.Zero)


def _operating_points(problem: Problem, alpha: object) -> tuple[list[_OperatingPoint], list[str]]:
    """The operating points of the Bayes, minimax, Neyman-Pearson and user's rules, and notes on any not found.

    The last two are marked only if there is an `alpha`, or a rule. A rule with a third action, such as rejecting, is no
    test between two classes, so the Bayes test is then that of least error.
    """
    notes = []
    if len(problem.actions) == 2:
        points = [_OperatingPoint.of_rule("Bayes", _BAYES, problem, best_rule(problem, risk_gains(problem)))]
        try:
            points.append(_OperatingPoint.of_rule("minimax", _MINIMAX, problem, minimax(problem).tests[0].result.rule))
        except (CannotTell, NoMinimaxRule):  # the question's own refusal, of this loss or of these likelihoods
            notes.append("No minimax rule was found.")
    else:
        least_error = best_rule(problem, error_gains(problem))
        points = [_OperatingPoint.of_rule("Bayes, without the loss", _BAYES, problem, least_error)]
    if alpha is not None:
        check_alpha_is_a_number(problem, alpha)
        test = neyman_pearson(problem, alpha)
        points.append(_OperatingPoint("Neyman-Pearson", _NEYMAN_PEARSON, test.false_alarm, test.detection))
    if problem.rule:
        points.append(_OperatingPoint.of_rule("the given rule", _GIVEN_RULE, problem, judged_rule(problem)))
    return points, notes


def _vertices(problem: Problem, tolerance: float) -> list[_Vertex]:
    """Points of the curve, found by splitting the chords that lie farther from it than the tolerance.

    The curve is concave, so the test whose threshold is a chord's slope is the farthest from that chord.
    """
    vertices = {(0.0, 0.0), (1.0, 1.0)}
    chords: list[tuple[float, _Vertex, _Vertex]] = [(-1.0, (0.0, 0.0), (1.0, 1.0))]  # a heap, the worst first
    for _ in range(_MOST_TESTS):
        if not chords:
            break
        _, start, end = heappop(chords)
        run, rise = end[0] - start[0], end[1] - start[1]
        if min(run, rise) < tolerance / 4:
            continue
        rule = RatioTest.at(problem, Rational(f"{rise / run:.5e}")).rule
        x, y = (midpoint_float(ball_at(rate, 96)) for rate in _rates(problem, rule))
        distance = ((y - start[1]) * run - (x - start[0]) * rise) / math.hypot(run, rise)
        if distance > 1e-12:
            vertices.add((x, y))
        if distance > tolerance:
            heappush(chords, (-distance, start, (x, y)))
            heappush(chords, (-distance, (x, y), end))
    return sorted(vertices)
