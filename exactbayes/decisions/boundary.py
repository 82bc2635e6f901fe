"""The question `boundary`: the regions of the best rule, and the points or surfaces between them.

The *score* of action a at x is Σ_i gains[a][i] p(x | ω_i), and the best rule takes the action of the largest score. The
*gains* are weights: the priors for the least error, and -loss * prior for the least risk.

A *case* is a condition on the problem's symbols, such as p < 1/2, within which one formula holds.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sympy import Expr

from exactbayes import limits
from exactbayes.analysis.splitting import Case
from exactbayes.analysis.terms import X
from exactbayes.decisions.answer import Answer
from exactbayes.decisions.boundary_points import boundary_points, crossing_of_two
from exactbayes.decisions.case_values import cases_of, values_of
from exactbayes.decisions.discriminants import Surface, discriminants, pairwise_surfaces, surfaces_of
from exactbayes.decisions.partition import best_rule, risk_gains
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.regions import decision_regions
from exactbayes.decisions.rules import Gains, Rule, score
from exactbayes.distributions.base import OneFeature
from exactbayes.errors import CannotTell, NoClosedForm
from exactbayes.reports.regions import BoundaryEquation, DecisionRegion
from exactbayes.symbolic.cases.assumptions import assuming
from exactbayes.symbolic.conditions import Condition
from exactbayes.symbolic.printing.forms import quoted
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.value import Value
from exactbayes.symbolic.value_domain import Domain


@dataclass(frozen=True, kw_only=True)
class Boundary(Answer):
    """The `regions` of the best rule, and the `boundaries` between them in ascending order.

    Where symbols leave the order of several classes' regions unknown, there are no regions, and `pairwise[i][j]` holds
    the boundary points between classes i < j, taken alone, instead. For several features, the action with the largest
    of the `discriminants` is best, and `equations` give the boundary surfaces between multivariate normal classes.
    """

    command = "boundary"
    gives_regions = True

    boundaries: tuple[Value, ...] = ()
    regions: tuple[DecisionRegion, ...] = ()
    pairwise: tuple[tuple[tuple[Value, ...], ...], ...] = ()
    discriminants: tuple[Value, ...] = ()
    equations: tuple[BoundaryEquation, ...] = ()


def boundary(problem: Problem, *, between: str | Iterable[str | int] | None = None) -> Boundary:
    """The regions of the least error or, given a loss, of the least risk. `between` compares just two classes."""
    gains = risk_gains(problem)
    actions = range(len(problem.actions)) if between is None else sorted(problem.pair(between))
    if problem.space.is_vector:
        return _of_several_features(problem, gains, actions)
    try:
        return _of_one_feature(problem, gains, actions, is_pair=between is not None)
    except NoClosedForm:
        if not 2 < len(actions) <= limits.CROSSED_CLASSES:
            raise

    def crossings(first: int, second: int) -> tuple[Value, ...]:
        return _of_one_feature(problem, gains, (first, second), is_pair=True).boundaries if first < second else ()

    pairwise = tuple(tuple(crossings(first, second) for second in actions) for first in actions)
    return Boundary(problem=problem, pairwise=pairwise)


def _of_one_feature(problem: Problem, all_gains: Gains, actions: Sequence[int], *, is_pair: bool) -> Boundary:
    """The regions and the boundary points of the best rule among `actions`.

    `is_pair` says that just two classes are compared. For counts, their boundary is then sought even if one of them
    wins at every possible outcome.
    """
    gains = [all_gains[action] for action in actions]

    def rule_and_points() -> tuple[Rule, tuple[Expr, ...]]:
        rule = best_rule(problem, gains)
        points = boundary_points(problem, gains, rule)
        if is_pair and not points and problem.space.has_whole_outcomes:
            points = crossing_of_two(problem, gains)
        return rule, points

    # With the assumptions spelled out, a pair may have as many cases as a problem of two classes.
    assumptions = problem.assumptions if is_pair and problem.symbols else None
    try:
        cases = cases_of(problem, rule_and_points, assumptions)
    except NoClosedForm as error:
        raise NoClosedForm(f"{error}{_equation_remark(problem, gains)}") from None
    rules = [Case(case.condition, case.result[0], case.substitution) for case in cases]
    points = [Case(case.condition, case.result[1], case.substitution) for case in cases]
    return Boundary(
        problem=problem,
        boundaries=values_of(points, problem.assumptions),
        regions=decision_regions(problem, rules, [problem.actions[action] for action in actions]),
    )


def _equation_remark(problem: Problem, gains: Gains) -> str:
    """For the end of a message: the equation of the points at which two actions score the same, if there is one."""
    likelihoods = [likelihood for likelihood in problem.likelihoods if isinstance(likelihood, OneFeature)]
    if len(gains) != 2 or not likelihoods:
        return ""
    sign = -1 if problem.has_loss else 1  # a gain is the negative of a loss
    try:
        with assuming(problem.assumptions):
            densities = [likelihood.density(X) for likelihood in likelihoods]
            left, right = (quoted(tidy(sign * score(weights, densities))) for weights in gains)
    except CannotTell:
        return ""
    return f". Where both classes are possible, the equation is {left} = {right}"


def _of_several_features(problem: Problem, gains: Gains, actions: Sequence[int]) -> Boundary:
    """The discriminants, the equations of the boundaries, and the regions if a rule can be found."""
    names = [problem.actions[action] for action in actions]
    regions: tuple[DecisionRegion, ...] = ()
    try:
        rules = cases_of(problem, lambda: best_rule(problem, [gains[action] for action in actions]))
        regions = decision_regions(problem, rules, names)
        surfaces = [(case.condition, surface) for case in rules for surface in surfaces_of(case.result)]
    except CannotTell:  # the surfaces between pairs of classes need no rule
        with assuming(problem.assumptions):
            surfaces = [((), surface) for surface in pairwise_surfaces(problem)] if len(names) > 2 else []
    equations = tuple(_equation_of(problem, surface, names, condition) for condition, surface in surfaces)
    with assuming(problem.assumptions):
        scores = tuple(Value(formula, Domain(problem.assumptions)) for formula in discriminants(problem))
    if not (regions or scores or equations):
        raise CannotTell("no method is known for the regions of these features; `posterior` still gives each decision")
    return Boundary(problem=problem, regions=regions, discriminants=scores, equations=equations)


def _equation_of(problem: Problem, surface: Surface, names: Sequence[str], condition: Condition) -> BoundaryEquation:
    """The equation of a surface between two decisions, in the case of the symbols that `condition` states."""
    known = problem.assumptions.given(condition)
    with assuming(known):
        equation = surface.equation
    first, second = (" or ".join(names[action] for action in side) for side in surface.between)
    left, right = Value(equation.left, Domain(known)), Value(equation.right, Domain(known))
    return BoundaryEquation((first, second), left, right, condition)
