"""The error of the nearest-neighbour rule as the sample grows: ∫ evidence * (1 - Σ posterior²) (Cover and Hart)."""

from collections.abc import Sequence
from typing import Any

from sympy import Add, Expr, Mul, S

from exactbayes.analysis.integrals.mellin import harmonic_mean
from exactbayes.decisions.bounds.overlaps import EXPONENT, Factors, NormalOverlap
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.spaces.choice import space_of
from exactbayes.decisions.spaces.gaussian import are_normals
from exactbayes.distributions.continuous import Normal
from exactbayes.errors import CannotTell
from exactbayes.symbolic.build import divide, log, sqrt
from exactbayes.symbolic.functions import Exp, Log, Power
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.simplify.tidy import tidy

_FEW_FRACTIONS = 32  # more are added only if the exact form is asked for


def nearest_neighbor_error(problem: Problem) -> Expr:
    """As a total over the observations. Classes of one likelihood share its formula."""
    shares: dict[Any, list[Expr]] = {}
    for prior, likelihood in zip(problem.priors, problem.likelihoods, strict=True):
        if prior != 0:
            shares.setdefault(likelihood, []).append(prior)
    if len(shares) == 1:
        return _disagreement(next(iter(shares.values())))
    likelihoods = _on_one_line(list(shares))
    parts = space_of(likelihoods, problem.symbols).decomposition()
    if parts is None:
        raise CannotTell("no method is known for the integral over these features")
    lumps = parts.constant_ratio_sets

    def at(heights: Sequence[Expr]) -> Expr:
        joint = [prior * height for own, height in zip(shares.values(), heights, strict=True) for prior in own]
        return _disagreement(joint, is_deferred=len(lumps) > _FEW_FRACTIONS)

    return parts.total(at, seek_formula=len(likelihoods) == 2)


def _disagreement(joint: Sequence[Expr], is_deferred: bool = False) -> Expr:
    products = _pair_products(joint)
    if products is S.Zero:
        return S.Zero
    return 2 * products * Power(Add(*joint), S.NegativeOne) if is_deferred else divide(2 * products, Add(*joint))


def _pair_products(joint: Sequence[Expr]) -> Expr:
    """Σ a b over the pairs, by halves, which takes few products and no difference."""
    if len(joint) < 2:
        return S.Zero
    left, right = joint[: len(joint) // 2], joint[len(joint) // 2 :]
    return _pair_products(left) + _pair_products(right) + Add(*left) * Add(*right)


def _on_one_line(likelihoods: list[Any]) -> list[Any]:
    """Two multivariate normals of one covariance differ only along one direction, by the Mahalanobis distance."""
    if len(likelihoods) != 2 or not are_normals(likelihoods):
        return likelihoods
    first, second = (likelihood.gaussian for likelihood in likelihoods)
    rows = zip(*(likelihood.covariance for likelihood in likelihoods), strict=True)
    if any(known_sign(a - b) != 0 for ours, theirs in rows for a, b in zip(ours, theirs, strict=True)):
        return likelihoods
    gap = second.mean - first.mean
    return [Normal(0, 1), Normal(sqrt(tidy(gap.dot(first.covariance.inverse @ gap))), 1)]


def by_affinity(priors: Sequence[Expr], factors: Factors) -> Expr:
    """For two classes in numbers whose affinity has a closed form, however many the features or the outcomes."""
    if factors.is_disjoint:
        return S.Zero
    first, second = priors
    powers = []
    degrees: dict[Expr, int] = {}
    for part, count in factors.counted:
        closed = part.closed_form(EXPONENT)
        if closed is None and not count.is_Integer:
            raise CannotTell("the affinity has no closed form")
        powers.append(Power(part.affinity(EXPONENT), count) if closed is None else Exp(count * closed))
        if isinstance(part, NormalOverlap):
            # The one logarithm in s is that of det(s Σ₂ + (1 - s) Σ₁). Its roots are real, and none is in [0, 1].
            logarithms = (node for node in powers[-1].atoms(Log) if node.has(EXPONENT))
            degrees |= dict.fromkeys(logarithms, part.first.dimension)
    affinity = Mul(second, Exp(EXPONENT * log(divide(first, second))), *powers)
    return harmonic_mean(affinity, EXPONENT, sqrt(first * second) * factors.affinity(S.Half), degrees)
