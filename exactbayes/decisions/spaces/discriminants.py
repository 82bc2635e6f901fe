"""Several features: each action's discriminant, and the boundaries of multivariate normals as equations."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import Any

from sympy import Add, Expr, S

from exactbayes.analysis.gaussian.quadratics import Quadratic
from exactbayes.analysis.terms import features
from exactbayes.decisions.partition import are_normals
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.rules import Gains, Rule
from exactbayes.decisions.spaces.gaussian_rules import QuadraticSet, is_constant
from exactbayes.distributions.independent import Product
from exactbayes.errors import CannotTell
from exactbayes.symbolic.build import exp, log, maximum
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.signs.proved import known_sign

MOST_CLASSES_IN_PAIRS = 20  # past this, the discriminants alone are reported
MOST_FEATURES = 2_000  # in a discriminant


@dataclass(frozen=True)
class Surface:
    """The boundary between two decisions: where `quadratic` is zero. It is positive on the side of the first."""

    between: tuple[tuple[int, ...], tuple[int, ...]]
    quadratic: Quadratic

    @property
    def equation(self) -> Relation:
        """Solved for the last feature that occurs only linearly, if there is one."""
        quadratic = self.quadratic.tidied()
        variables = features(quadratic.dimension)
        for row in reversed(range(quadratic.dimension)):
            slope = quadratic.vector[row, 0]
            if known_sign(slope) and not any(quadratic.matrix[row, column] for column in range(quadratic.dimension)):
                others = (*variables[:row], S.Zero, *variables[row + 1 :])
                terms = Add.make_args(quadratic.expression(others))
                return Relation(variables[row], "=", Add(*(term / -slope for term in terms)))
        return Relation(quadratic.expression(), "=", 0)


def savings(problem: Problem) -> Gains:
    """For action a and class i, (max_b loss[b][i] - loss[a][i]) * prior[i], where that is not zero.

    None is negative, and Σ saving * likelihood is largest for the action of the least conditional risk. Without a loss,
    each class's action saves its prior.
    """
    if not problem.has_loss:
        return [{place: prior} if prior != 0 else {} for place, prior in enumerate(problem.priors)]
    found: list[dict[int, Expr]] = [{} for _ in problem.actions]
    for place, prior in enumerate(problem.priors):
        losses = [problem.loss_of(action, place) for action in range(len(found))]
        worst = maximum(*losses)
        for weights, loss in zip(found, losses, strict=True):
            if known_sign(saving := (worst - loss) * prior) != 0:
                weights[place] = saving
    return found


def discriminants(problem: Problem) -> tuple[Expr, ...]:
    """For each action, ln Σ saving * likelihood in x1, x2, ..., which without a loss is ln(prior * likelihood).

    There are none unless each likelihood is one formula on a support that the classes share.
    """
    if not isinstance(dimension := problem.likelihoods[0].dimension, int) or dimension > MOST_FEATURES:
        return ()
    if len({each.support if isinstance(each, Product) else () for each in problem.likelihoods}) > 1:
        return ()

    @cache
    def log_likelihood(place: int) -> Expr:
        return problem.likelihoods[place].log_likelihood(features(dimension))

    def discriminant(weights: Mapping[int, Expr]) -> Expr:
        if len(weights) == 1:
            ((place, weight),) = weights.items()
            return log(weight) + log_likelihood(place)
        return log(Add(*(weight * exp(log_likelihood(place)) for place, weight in weights.items())))

    with suppress(CannotTell):
        return tuple(map(discriminant, savings(problem)))
    return ()


def surfaces_of(rule: Rule) -> list[Surface]:
    return [
        Surface((high.actions, low.actions), high.outcomes.positive)
        for low, high in zip(rule.regions, rule.regions[1:], strict=False)
        if isinstance(high.outcomes, QuadraticSet) and high.outcomes.positive is not None
    ]


def pairwise_surfaces(problem: Problem) -> Iterator[Surface]:
    """Where the discriminants of two classes are equal. Part of such a surface may lie in a third class's region."""
    normals: Sequence[Any] = problem.likelihoods
    possible = [place for place, prior in enumerate(problem.priors) if prior != 0]
    if problem.has_loss or not are_normals(normals):
        return
    for first, second in combinations(possible, 2) if len(possible) <= MOST_CLASSES_IN_PAIRS else ():
        log_ratio = normals[first].log_density - normals[second].log_density
        if not is_constant(log_ratio):
            yield Surface(((first,), (second,)), log_ratio + log(problem.priors[first] / problem.priors[second]))
