"""Bounds on the error from pairs of classes. With a = prior * likelihood, the error is ∫ (Σ a - max a)."""

from collections.abc import Sequence
from itertools import combinations, product

from sympy import Add, Expr, Mul, Rational, S

from exactbayes.decisions.bounds.overlaps import Factors
from exactbayes.decisions.bounds.trees import heaviest_tree
from exactbayes.decisions.error import least_remainder
from exactbayes.decisions.partition import best_rule
from exactbayes.decisions.problem import Problem
from exactbayes.distributions.base import Distribution
from exactbayes.distributions.mixture import Mixture
from exactbayes.errors import CannotTell
from exactbayes.symbolic.build import divide, minimum, power, sqrt
from exactbayes.symbolic.enclosure import ball_at

Weighted = tuple[Expr, Distribution]


def common_mass(first: Weighted, second: Weighted) -> Expr:
    """∫ min(a₁, a₂): the error of the two classes alone."""
    weights, likelihoods = zip(first, second, strict=True)
    if likelihoods[0] == likelihoods[1]:
        return minimum(*weights)
    pair = Problem(likelihoods=likelihoods)
    rule = best_rule(pair, [{0: weights[0]}, {1: weights[1]}])
    return Add(
        weights[0] * rule.expectation(pair.likelihoods[0], S),
        weights[1] * rule.expectation(pair.likelihoods[1], lambda action: S(1 - action)),
    )


def bhattacharyya_floor(total: Expr, overlap: Expr) -> Expr:
    """With total = ∫ (a₁ + a₂) and overlap = ∫ √(a₁ a₂), Cauchy-Schwarz gives (∫ |a₁ - a₂|)² <= total² - 4 overlap²."""
    square = power(overlap, 2)
    root = sqrt(total**2 - 4 * square)
    if not square.free_symbols and ball_at(overlap / total, 128) < 2**-10:  # the same, without the cancellation
        return divide(2 * square, total + root)
    return (total - root) / 2


def _common_mass_within(first: Weighted, second: Weighted, *, upper: bool) -> Expr:
    """The common mass itself where it is within reach, and otherwise a bound on it.

    For mixtures, the minimum is concave, which gives the lower bound; and it is subadditive, which gives the upper.
    """
    try:
        return common_mass(first, second)
    except CannotTell:
        pass
    (weight, likelihood), (other_weight, other) = first, second
    if isinstance(likelihood, Mixture) or isinstance(other, Mixture):
        return Add(
            *(
                _common_mass_within((weight * u, f), (other_weight * v, g), upper=True)
                if upper
                else u * v * _common_mass_within((weight, f), (other_weight, g), upper=False)
                for (u, f), (v, g) in product(_components(likelihood), _components(other))
            )
        )
    overlap = Mul(sqrt(weight * other_weight), Factors.of(likelihood, other).affinity(S.Half))
    return overlap if upper else bhattacharyya_floor(weight + other_weight, overlap)


def _components(likelihood: Distribution) -> Sequence[Weighted]:
    return likelihood.parts if isinstance(likelihood, Mixture) else [(S.One, likelihood)]


def _pairs(problem: Problem, *, upper: bool) -> dict[tuple[int, int], Expr]:
    classes = [(prior, own) for prior, own in zip(problem.priors, problem.likelihoods, strict=True) if prior != 0]
    pairs = combinations(range(len(classes)), 2)
    return {(i, j): _common_mass_within(classes[i], classes[j], upper=upper) for i, j in pairs}


def upper_bound(problem: Problem) -> Expr:
    """Each a but the largest is its own minimum with the largest. And no error is above that of the priors alone."""
    return minimum(Add(*_pairs(problem, upper=True).values()), least_remainder(problem.priors))


def lower_bound(problem: Problem) -> Expr:
    """The sum over the pairs of any tree of classes: rooted at the largest a, each pair is at most its child's a.

    For numbers it is the heaviest tree; for symbols the mean over all trees, which hold 2/k of the pairs.
    """
    pairs = _pairs(problem, upper=False)
    if not problem.symbols:
        return heaviest_tree(list(pairs.values()))
    count = 1 + max((j for _, j in pairs), default=0)
    return Rational(2, count) * Add(*pairs.values())
