"""The regions of the best rule, and the points between them."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cmp_to_key, partial
from itertools import pairwise
from typing import Any

from sympy import Expr

from exactbayes import limits
from exactbayes.analysis.piecewise import Piece
from exactbayes.analysis.roots.between_counts import real_crossing
from exactbayes.analysis.roots.count_charts import real_chart
from exactbayes.analysis.terms import X
from exactbayes.decisions.answers import cases_of, values_of
from exactbayes.decisions.displayed import Displayed
from exactbayes.decisions.partition import best_rule, risk_gains, score
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.rules import Gains, Interval, Listed, Region, Rule, advantage_pieces
from exactbayes.distributions.base import Kind, OneFeature
from exactbayes.errors import CannotTell, NoClosedForm
from exactbayes.symbolic.cases.assumptions import Assumptions, assuming
from exactbayes.symbolic.cases.splitting import Case
from exactbayes.symbolic.conditions import Condition
from exactbayes.symbolic.printing.forms import quoted
from exactbayes.symbolic.signs.proved import compare
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.value import Value


@dataclass(frozen=True)
class DecisionRegion:
    """Where the actions in `decide` are best: from `low` to `high`, both included for counts, or at the `outcomes`,
    or where the `inequalities` in x1, x2, ... hold.

    In a symbolic problem it is a region where `condition` holds. `chances` are those of a randomised decision.
    """

    decide: tuple[str, ...]
    low: Value | None = None
    high: Value | None = None
    outcomes: tuple[Any, ...] | None = None
    condition: Condition = ()
    chances: tuple[Value, ...] | None = None
    inequalities: Condition | None = None


@dataclass(frozen=True)
class BoundaryEquation:
    """left = right on the boundary between two decisions, where `condition` holds of the symbols."""

    between: tuple[str, str]
    left: Value
    right: Value
    condition: Condition = ()


@dataclass(frozen=True)
class Boundary(Displayed):
    """`boundaries` ascend. Where symbols leave the order of several classes open, there are no regions, and
    `pairwise[i][j]` holds the crossings of classes i < j instead.

    For several features, the action with the largest of the `discriminants` is best, and `equations` are the
    boundaries of normals.
    """

    boundaries: tuple[Value, ...]
    regions: tuple[DecisionRegion, ...]
    pairwise: tuple[tuple[tuple[Value, ...], ...], ...] = ()
    discriminants: tuple[Value, ...] = ()
    equations: tuple[BoundaryEquation, ...] = ()


def boundary(problem: Problem, *, between: str | Iterable[str | int] | None = None) -> Boundary:
    """The regions of the least error or, given a loss, of the least risk. `between` compares just two classes."""
    gains, actions = risk_gains(problem), range(len(problem.actions))
    if problem.kind is Kind.SEVERAL:
        return _several_features(problem, gains, actions if between is None else sorted(problem.pair(between)))
    if between is not None:
        return _boundary(problem, gains, sorted(problem.pair(between)), is_pair=True)
    try:
        return _boundary(problem, gains, actions)
    except NoClosedForm:
        if not 2 < len(actions) <= limits.CROSSED_CLASSES:
            raise
    crossings = [
        [_boundary(problem, gains, (a, b), True).boundaries if a < b else () for b in actions] for a in actions
    ]
    return Boundary((), (), tuple(map(tuple, crossings)))


def _boundary(problem: Problem, gains: Gains, actions: Sequence[int], is_pair: bool = False) -> Boundary:
    gains = [gains[action] for action in actions]

    def compute() -> tuple[Rule, tuple[Expr, ...]]:
        rule = best_rule(problem, gains)
        points = boundaries(problem, gains, rule)
        if is_pair and not points and problem.kind is Kind.COUNTS:  # two lines cross even if no outcome lies beyond
            pieces = _difference(problem, gains, 0, 1)
            points = _linear_crossing(pieces[0]) if len(pieces) == 1 else ()
        return rule, points

    try:
        cases = cases_of(problem, compute, problem.assumptions if is_pair and problem.symbols else None)
    except NoClosedForm as error:
        raise NoClosedForm(f"{error}{_equation_text(problem, gains)}") from None
    points = values_of([replace(case, result=case.result[1]) for case in cases], problem.assumptions)
    rules = [Case(case.condition, case.result[0], case.substitution) for case in cases]
    return Boundary(points, decision_regions(problem, rules, [problem.actions[action] for action in actions]))


def _equation_text(problem: Problem, gains: Gains) -> str:
    """For a message: where two actions score the same."""
    likelihoods = [likelihood for likelihood in problem.likelihoods if isinstance(likelihood, OneFeature)]
    if len(gains) != 2 or not likelihoods:
        return ""
    with assuming(problem.assumptions), suppress(CannotTell):
        densities = [likelihood.density(X) for likelihood in likelihoods]
        side = -1 if problem.has_loss else 1
        left, right = (quoted(tidy(side * score(weights, densities))) for weights in gains)
        return f". Where both classes are possible, the equation is {left} = {right}"
    return ""


def _several_features(problem: Problem, gains: Gains, actions: Sequence[int]) -> Boundary:
    """The discriminants always exist; the regions, only where there is a rule."""
    from exactbayes.decisions.spaces.discriminants import discriminants, pairwise_surfaces, surfaces_of

    names = [problem.actions[action] for action in actions]
    regions: tuple[DecisionRegion, ...] = ()
    try:
        rules = cases_of(problem, lambda: best_rule(problem, [gains[action] for action in actions]))
        regions = decision_regions(problem, rules, names)
        surfaces = [(case.condition, surface) for case in rules for surface in surfaces_of(case.result)]
    except CannotTell:
        with assuming(problem.assumptions):
            surfaces = [((), surface) for surface in pairwise_surfaces(problem)] if len(names) > 2 else []
    equations = []
    for condition, surface in surfaces:
        known = problem.assumptions.given(condition)
        with assuming(known):
            equation = surface.equation
        left, right = Value(equation.left, (), known), Value(equation.right, (), known)
        first, second = (" or ".join(names[action] for action in side) for side in surface.between)
        equations.append(BoundaryEquation((first, second), left, right, condition))
    with assuming(problem.assumptions):
        scores = tuple(Value(each, (), problem.assumptions) for each in discriminants(problem))
    if not (regions or scores or equations):
        raise CannotTell("no method is known for the regions of these features; `posterior` still gives each decision")
    return Boundary((), regions, (), scores, tuple(equations))


def decision_regions(
    problem: Problem, rules: Sequence[Case[Rule]], names: Sequence[str], assumptions: Assumptions | None = None
) -> tuple[DecisionRegion, ...]:
    """The regions of each case's rule, as they are reported."""
    found = []
    for case in rules:
        known = (assumptions or problem.assumptions).given(case.condition)
        for region in case.result.regions:
            outcomes, parts = region.outcomes, {"chances": region.chances}
            if isinstance(outcomes, Interval):
                parts |= {"low": outcomes.low, "high": outcomes.high - int(problem.kind is Kind.COUNTS)}
            values = values_of([Case((), parts, case.substitution)], known)
            members = outcomes.members if isinstance(outcomes, Listed) else None
            decide = tuple(names[action] for action in region.actions)
            found.append(
                DecisionRegion(
                    decide,
                    outcomes=members,
                    condition=case.condition,
                    inequalities=getattr(outcomes, "inequalities", None),
                    **values,
                )
            )
    return tuple(found)


def boundaries(problem: Problem, gains: Gains, rule: Rule) -> tuple[Expr, ...]:
    """The points between regions that decide differently."""
    if any(not region.actions for region in rule.regions):
        raise CannotTell("cannot prove the boundaries: two curves come so close that they may touch or cross")
    if rule.thresholds is not None:
        return rule.thresholds
    points: list[Expr] = []
    difference = cache(partial(_difference, problem, gains))
    for left, right in pairwise(rule.regions):
        if (
            isinstance(left.outcomes, Interval)
            and isinstance(right.outcomes, Interval)
            and left.actions != right.actions
        ):
            end, start = left.outcomes.high, right.outcomes.low
            if problem.kind is not Kind.COUNTS:
                point = start if end == start else (end + start) / 2
            else:
                point = _between_counts(difference, left, right, start) if end == start else None
                point = (end - 1 + start) / 2 if point is None else point
            if point not in points[-1:]:
                points.append(point)
    return tuple(points)


def _difference(problem: Problem, gains: Gains, action: int, other: int) -> tuple[Piece, ...]:
    likelihoods = [likelihood for likelihood in problem.likelihoods if isinstance(likelihood, OneFeature)]
    return advantage_pieces(lambda place: likelihoods[place].pieces(), gains, action, other)


def _between_counts(
    difference: Callable[[int, int], Sequence[Piece]], left: Region, right: Region, start: Expr
) -> Expr | None:
    """The real point from start - 1 to start where the two scores are equal, if one formula holds at both."""
    loser = next((action for action in left.actions if action not in right.actions), None)
    winner = next((action for action in right.actions if action not in left.actions), None)
    action, other = left.actions[0] if loser is None else loser, right.actions[0] if winner is None else winner
    pieces, order = difference(action, other), cmp_to_key(compare)
    place = bisect_left(pieces, order(start), key=lambda piece: order(piece.high))
    for piece in pieces[place : place + 1]:
        if compare(piece.low, start) < 0 < compare(piece.high, start):
            if action in right.actions or other in left.actions:  # they tie at an outcome
                return start if action in right.actions else start - 1
            if crossing := _linear_crossing(piece):
                return crossing[0]
            return real_crossing(piece.terms, start)
    return None


def _linear_crossing(piece: Piece) -> tuple[Expr, ...]:
    chart = real_chart(piece.terms)
    return chart.points if chart else ()
