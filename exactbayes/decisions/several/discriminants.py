"""Several features: each class's discriminant, and the boundaries of multivariate normals as equations."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from sympy import Add, Expr, S

from exactbayes.decisions.partition import are_normals
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.rules import Rule
from exactbayes.decisions.several.features import QuadraticSet, is_constant
from exactbayes.distributions.independent import Product
from exactbayes.errors import CannotTell
from exactbayes.values.build import log
from exactbayes.values.conditions import Relation
from exactbayes.values.crossings.terms import features
from exactbayes.values.gaussian.quadratics import Quadratic
from exactbayes.values.signs import known_sign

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


def discriminants(problem: Problem) -> tuple[Expr, ...]:
    """ln(prior * likelihood) in x1, x2, ...; none unless each is one formula on a support that the classes share."""
    if not isinstance(dimension := problem.likelihoods[0].dimension, int) or dimension > MOST_FEATURES:
        return ()
    with suppress(CannotTell):
        if len({each.support if isinstance(each, Product) else () for each in problem.likelihoods}) == 1:
            return tuple(
                log(prior) + (0 if prior == 0 else likelihood.log_likelihood(features(dimension)))
                for prior, likelihood in zip(problem.priors, problem.likelihoods, strict=True)
            )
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
