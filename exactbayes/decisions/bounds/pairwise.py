"""Bounds on the Bayes error from pairs of classes.

With a_i = π_i p(x | ω_i), the error is ∫ (Σ a_i - max a_i). The *common mass* of two classes is ∫ min(a_i, a_j).
"""

from collections.abc import Sequence
from itertools import combinations, product

from sympy import Add, Expr, Mul, Rational, S

from exactbayes.decisions.bounds.coefficient import ChernoffCoefficient
from exactbayes.decisions.bounds.trees import heaviest_tree
from exactbayes.decisions.error import least_remainder
from exactbayes.decisions.partition import best_rule
from exactbayes.decisions.problem import Problem, zero_one_loss
from exactbayes.distributions.base import Distribution
from exactbayes.distributions.mixture import Mixture
from exactbayes.errors import CannotTell
from exactbayes.symbolic.build import divide, minimum, power, sqrt
from exactbayes.symbolic.enclosure import ball_at

Weighted = tuple[Expr, Distribution]  # the function a = weight * likelihood

_SMALL_OVERLAP = 2**-10  # of the total, below which 1 - √(1 - 4 overlap²) loses many digits


def upper_bound(problem: Problem) -> Expr:
    """An upper bound on the Bayes error: the sum of the common masses of all pairs, or 1 - max π_i if that is less.

    At each x, every a_i but the largest equals min(a_i, the largest), which is a term of that sum. And the Bayes error
    is at most that of deciding from the priors alone.
    """
    masses = [_common_mass_bound(*pair, is_upper=True) for pair in combinations(_possible_classes(problem), 2)]
    return minimum(Add(*masses), least_remainder(problem.priors))


def lower_bound(problem: Problem) -> Expr:
    """A lower bound on the Bayes error: the sum of the common masses over the edges of a tree that joins the classes.

    Any spanning tree gives a bound: at each x, root it at the largest a_i; then the minimum on each edge is at most the
    child's a_j. For numbers the tree of the largest sum is taken. For symbols it is the mean over all trees of the k
    classes, each of which holds 2/k of the pairs.
    """
    classes = _possible_classes(problem)
    masses = [_common_mass_bound(*pair, is_upper=False) for pair in combinations(classes, 2)]
    if not problem.symbols:
        return heaviest_tree(masses)
    return Rational(2, len(classes)) * Add(*masses)


def bhattacharyya_floor(total: Expr, overlap: Expr) -> Expr:
    """(total - √(total² - 4 overlap²)) / 2, a lower bound on the common mass of a₁ and a₂.

    With total = ∫ (a₁ + a₂) and overlap = ∫ √(a₁ a₂), Cauchy-Schwarz gives (∫ |a₁ - a₂|)² <= total² - 4 overlap².
    """
    square = power(overlap, 2)
    root = sqrt(total**2 - 4 * square)
    if not square.free_symbols and ball_at(overlap / total, 128) < _SMALL_OVERLAP:
        return divide(2 * square, total + root)  # the same, without the cancellation
    return (total - root) / 2


def _possible_classes(problem: Problem) -> list[Weighted]:
    """(prior, likelihood) for each class whose prior is not zero."""
    return [pair for pair in zip(problem.priors, problem.likelihoods, strict=True) if pair[0] != 0]


def _common_mass(first: Weighted, second: Weighted) -> Expr | None:
    """∫ min(a₁, a₂), the error of the two classes alone; or None if their best rule or its masses are out of reach."""
    (weight, likelihood), (other_weight, other) = first, second
    if likelihood == other:
        return minimum(weight, other_weight)
    try:
        pair = Problem(likelihoods=(likelihood, other))
        rule = best_rule(pair, [{0: weight}, {1: other_weight}])
        first_error = rule.expectation(pair.likelihoods[0], lambda action: zero_one_loss(action, 0))
        second_error = rule.expectation(pair.likelihoods[1], lambda action: zero_one_loss(action, 1))
    except CannotTell:  # no method, a limit, or an undecided sign: a bound serves in each case
        return None
    return weight * first_error + other_weight * second_error


def _common_mass_bound(first: Weighted, second: Weighted, *, is_upper: bool) -> Expr:
    """∫ min(a₁, a₂) itself where it is within reach, and otherwise an upper or a lower bound on it."""
    exact = _common_mass(first, second)
    if exact is not None:
        return exact
    (weight, likelihood), (other_weight, other) = first, second
    if isinstance(likelihood, Mixture) or isinstance(other, Mixture):
        return _bound_for_mixtures(first, second, is_upper=is_upper)
    overlap = Mul(sqrt(weight * other_weight), ChernoffCoefficient.of(likelihood, other).affinity(S.Half))
    return overlap if is_upper else bhattacharyya_floor(weight + other_weight, overlap)


def _bound_for_mixtures(first: Weighted, second: Weighted, *, is_upper: bool) -> Expr:
    """A bound on ∫ min(π₁ Σ u f, π₂ Σ v g) from all pairs of a component f and a component g.

    The minimum is subadditive, so it is at most Σ min(π₁ u f, π₂ v g). It is concave, so it is at least
    Σ u v min(π₁ f, π₂ g).
    """
    (weight, likelihood), (other_weight, other) = first, second
    parts = []
    for (u, f), (v, g) in product(_components(likelihood), _components(other)):
        if is_upper:
            parts.append(_common_mass_bound((weight * u, f), (other_weight * v, g), is_upper=True))
        else:
            parts.append(u * v * _common_mass_bound((weight, f), (other_weight, g), is_upper=False))
    return Add(*parts)


def _components(likelihood: Distribution) -> Sequence[Weighted]:
    """The components of a mixture with their weights. Any other distribution is its own one component."""
    return likelihood.parts if isinstance(likelihood, Mixture) else [(S.One, likelihood)]
