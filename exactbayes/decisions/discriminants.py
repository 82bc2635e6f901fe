"""For several features: each action's discriminant function, and the boundaries between normals as equations."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import combinations, pairwise

from sympy import Add, Expr, S

from exactbayes.analysis.gaussian.quadratics import Quadratic
from exactbayes.analysis.terms import features
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.rules import Actions, Gains, Rule
from exactbayes.decisions.spaces.gaussian_rules import QuadraticSet, is_constant
from exactbayes.distributions.independent import Product
from exactbayes.errors import CannotTell
from exactbayes.symbolic.build import exp, log, maximum
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.signs.proved import known_sign

_MOST_CLASSES_IN_PAIRS = 20  # past this, the discriminants alone are reported
_MOST_FEATURES = 2_000  # in a discriminant


@dataclass(frozen=True)
class Surface:
    """The boundary between two decisions: the points x at which `quadratic` is zero.

    `between` has the two decisions, each as the indices of the actions that tie for best. The quadratic is positive on
    the side of the first.
    """

    between: tuple[Actions, Actions]
    quadratic: Quadratic

    @property
    def equation(self) -> Relation:
        """quadratic = 0, solved for the last feature that occurs only linearly, if there is one."""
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
    """The weights of the likelihoods in each action's discriminant: what the action saves over the costliest one.

    For action a and class i the *saving* is (max_b loss[b][i] - loss[a][i]) * prior[i]; those that are zero are left
    out. No saving is negative, and Σ saving * likelihood is largest for the action of the least conditional risk.
    Without a loss, each class's action saves its prior.
    """
    if not problem.has_loss:
        return [{true_class: prior} if prior != 0 else {} for true_class, prior in enumerate(problem.priors)]
    by_action: list[dict[int, Expr]] = [{} for _ in problem.actions]
    for true_class, prior in enumerate(problem.priors):
        losses = [problem.loss_of(action, true_class) for action in range(len(problem.actions))]
        worst = maximum(*losses)
        for weights, loss in zip(by_action, losses, strict=True):
            saving = (worst - loss) * prior
            if known_sign(saving) != 0:
                weights[true_class] = saving
    return by_action


def discriminants(problem: Problem) -> tuple[Expr, ...]:
    """Each action's discriminant function of x1, x2, ...: ln Σ saving * likelihood, with the weights of `savings`.

    Without a loss that is ln(prior * likelihood). The result is empty unless each likelihood is one formula on a
    support that the classes share.
    """
    dimension = problem.space.dimension
    if not isinstance(dimension, int) or dimension > _MOST_FEATURES:
        return ()
    supports = {likelihood.support if isinstance(likelihood, Product) else () for likelihood in problem.likelihoods}
    if len(supports) > 1:
        return ()

    @cache
    def log_likelihood(true_class: int) -> Expr:
        return problem.likelihoods[true_class].log_likelihood(features(dimension))

    def discriminant(weights: Mapping[int, Expr]) -> Expr:
        if len(weights) == 1:
            ((true_class, weight),) = weights.items()
            return log(weight) + log_likelihood(true_class)
        return log(Add(*(weight * exp(log_likelihood(true_class)) for true_class, weight in weights.items())))

    try:
        return tuple(map(discriminant, savings(problem)))
    except CannotTell:  # a table has no formula, and which formula holds may depend on the symbols
        return ()


def surfaces_of(rule: Rule) -> list[Surface]:
    """The boundaries between consecutive regions of a rule, where those are quadratic inequalities."""
    surfaces = []
    for lower, upper in pairwise(rule.regions):
        if isinstance(upper.outcomes, QuadraticSet) and upper.outcomes.positive is not None:
            surfaces.append(Surface((upper.actions, lower.actions), upper.outcomes.positive))
    return surfaces


def pairwise_surfaces(problem: Problem) -> Iterator[Surface]:
    """Where the discriminants of two normal classes are equal, for each pair. There are none if there is a loss.

    Part of such a surface may lie in a third class's region.
    """
    normals, priors = problem.space.normals, problem.priors
    possible = [true_class for true_class, prior in enumerate(priors) if prior != 0]
    if problem.has_loss or not normals or len(possible) > _MOST_CLASSES_IN_PAIRS:
        return
    for first, second in combinations(possible, 2):
        log_ratio = normals[first].log_density - normals[second].log_density
        if not is_constant(log_ratio):
            yield Surface(((first,), (second,)), log_ratio + log(priors[first] / priors[second]))
