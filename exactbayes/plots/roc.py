"""The ROC curve of two classes' likelihood-ratio tests, with the operating points of the named rules."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import pairwise
from typing import Any

from sympy import Expr, Rational, S

from exactbayes.decisions.partition import best_rule, error_gains, risk_gains
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.ratio_tests.minimax import minimax
from exactbayes.decisions.ratio_tests.neyman_pearson import neyman_pearson
from exactbayes.decisions.ratio_tests.threshold_tests import RatioTest
from exactbayes.decisions.risk import judged_rule
from exactbayes.decisions.rules import Rule
from exactbayes.distributions.base import Kind
from exactbayes.distributions.ratios import is_finite
from exactbayes.errors import CannotTell, InputError
from exactbayes.plots.canvas import GREY, Page, colour, number, tidy_axes
from exactbayes.plots.sampling import as_float
from exactbayes.plots.subject import Subject
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.value import Value

Point = tuple[float, float]

_MOST_TESTS = 90
_FLAT = 1.5e-3  # a chord that comes this near to the curve is split once more, and no further
_MOST_VERTICES = 30  # that are marked


@dataclass(frozen=True)
class _Operating:
    name: str
    look: int
    false_alarm: Value
    detection: Value


_LOOKS = (("o", 8, 1), ("s", 11, 2), ("^", 9, 3), ("X", 9, 6))  # marker, size and colour


def roc(subject: Subject, alpha: Any) -> Page:
    problem, page = subject.problem, Page(height=4.7, width=5.8)
    if len(problem.names) != 2:
        choice = f"; choose two, as in --between {','.join(problem.names[:2])}" * (len(problem.names) > 2)
        raise InputError(f"an ROC curve needs exactly two classes, but the problem has {len(problem.names)}{choice}")
    is_discrete = problem.kind in (Kind.COUNTS, Kind.TABLE) or is_finite(problem.likelihoods)
    notes: list[str] = []
    marked = list(_operating_points(problem, alpha, notes))
    vertices = _vertices(problem, _FLAT / 100 if is_discrete else _FLAT)
    axes = tidy_axes(page.subplots())
    axes.plot([0, 1], [0, 1], color=GREY, linewidth=0.7, linestyle=":")
    is_visible = [max(abs(a - c), abs(b - d)) > 0.004 for (a, b), (c, d) in pairwise(vertices)]
    has_chords = is_discrete and sum(is_visible) <= _MOST_VERTICES
    dots: dict[str, Any] = {"marker": "o", "markersize": 3.5, "linestyle": (0, (3, 1.5)), "linewidth": 1.1}
    (curve,) = axes.plot(*zip(*vertices, strict=True), color=colour(0), gid="roc", **(dots if has_chords else {}))
    entries: list[Any] = [(curve, "tests, and randomised chords" if has_chords else "likelihood-ratio tests")]
    for point in marked:
        shape, size, place = _LOOKS[point.look]
        fill = "none" if shape in "s^" else colour(place)
        look: dict[str, Any] = {"ms": size, "mec": colour(place), "mfc": fill, "mew": 1.6 * (shape != "X")}
        entries.append(
            (
                axes.plot(
                    float(point.false_alarm), float(point.detection), shape, gid=point.name, clip_on=False, **look
                )[0],
                f"{point.name} $({number(point.false_alarm)},\\ {number(point.detection)})$",
            )
        )
    first, second = subject.symbol(0), subject.symbol(1)
    axes.set(xlim=(-0.025, 1.025), ylim=(-0.025, 1.025), aspect="equal")
    axes.set_xlabel(rf"false alarm, $P(\mathrm{{decide}}\ {second} \mid {first})$")
    axes.set_ylabel(rf"detection, $P(\mathrm{{decide}}\ {second} \mid {second})$")
    page.finish(problem.title, [*subject.key(range(2)), *subject.scope(), *notes], entries)
    return page


def _rates(problem: Problem, rule: Rule) -> list[Expr]:
    """How often the rule names the second class, given each class."""
    return [rule.expectation(each, lambda action: S(int(action == 1))) for each in problem.likelihoods]


def _operating_points(problem: Problem, alpha: Any, notes: list[str]) -> Iterator[_Operating]:
    """A rule with a third action is no test between two classes, so the Bayes test is then that of least error."""
    is_test = len(problem.actions) == 2
    bayes = best_rule(problem, risk_gains(problem) if is_test else error_gains(problem))
    yield _Operating("Bayes" if is_test else "Bayes, without the loss", 0, *map(Value, _rates(problem, bayes)))
    if is_test:
        try:
            yield _Operating("minimax", 1, *map(Value, _rates(problem, minimax(problem).tests[0].result.rule)))
        except (CannotTell, InputError):
            notes.append("No minimax rule was found.")
    if alpha is not None:
        test = neyman_pearson(problem, alpha)
        if test.false_alarm.is_symbolic:
            raise InputError(f"a plot needs numbers, but alpha is {alpha}; give it as in --alpha 0.05")
        yield _Operating("Neyman-Pearson", 2, test.false_alarm, test.detection)
    if problem.rule:
        yield _Operating("the given rule", 3, *map(Value, _rates(problem, judged_rule(problem))))


def _vertices(problem: Problem, flat: float) -> list[Point]:
    """The curve is concave, so the test whose threshold is a chord's slope is the farthest from that chord."""
    found = {(0.0, 0.0), (1.0, 1.0)}
    chords: list[tuple[float, Point, Point]] = [(-1.0, (0.0, 0.0), (1.0, 1.0))]
    for _ in range(_MOST_TESTS):
        if not chords:
            break
        _, start, end = heappop(chords)
        run, rise = end[0] - start[0], end[1] - start[1]
        if min(run, rise) < flat / 4:
            continue
        rule = RatioTest.at(problem, Rational(f"{rise / run:.5e}")).rule
        x, y = (as_float(ball_at(rate, 96)) for rate in _rates(problem, rule))
        gap = ((y - start[1]) * run - (x - start[0]) * rise) / math.hypot(run, rise)
        if gap > 1e-12:
            found.add((x, y))
        if gap > flat:
            heappush(chords, (-gap, start, (x, y)))
            heappush(chords, (-gap, (x, y), end))
    return sorted(found)
