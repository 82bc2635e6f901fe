"""The error of the nearest-neighbour rule as the sample grows: ∫ p(x) (1 - Σ_i P(ω_i | x)²) dx (Cover and Hart)."""

from collections.abc import Sequence

from sympy import Add, Expr, Mul, S

from exactbayes.analysis.integrals.mellin import harmonic_mean
from exactbayes.decisions.bounds.coefficient import ChernoffCoefficient
from exactbayes.decisions.bounds.feature_overlaps import EXPONENT, NormalOverlap, decomposition_of
from exactbayes.decisions.problem import Problem
from exactbayes.distributions.base import Distribution
from exactbayes.distributions.continuous import Normal
from exactbayes.distributions.multivariate import MultivariateNormal
from exactbayes.errors import CannotTell
from exactbayes.symbolic.build import divide, log, sqrt
from exactbayes.symbolic.functions.exponential import Exp, Log, Power
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.simplify.tidy import tidy

_FEW_FRACTIONS = 32  # a sum of more fractions is worked out exactly only if the exact form is asked for


def nearest_neighbor_error(problem: Problem) -> Expr:
    """The limiting error, as a sum or integral over the observations.

    Classes that have the same likelihood are grouped, so that its formula is worked out once.
    """
    priors_of: dict[Distribution, list[Expr]] = {}
    for prior, likelihood in zip(problem.priors, problem.likelihoods, strict=True):
        if prior != 0:
            priors_of.setdefault(likelihood, []).append(prior)
    if len(priors_of) == 1:
        (priors,) = priors_of.values()
        return _disagreement(priors, is_deferred=False)
    likelihoods = _on_one_line(list(priors_of))
    decomposition = decomposition_of(likelihoods, problem.symbols)
    is_deferred = len(decomposition.constant_ratio_sets) > _FEW_FRACTIONS

    def integrand(values: Sequence[Expr]) -> Expr:
        joint = [prior * value for priors, value in zip(priors_of.values(), values, strict=True) for prior in priors]
        return _disagreement(joint, is_deferred=is_deferred)

    return decomposition.total(integrand, seek_formula=len(likelihoods) == 2)


def nearest_neighbor_error_by_coefficient(priors: Sequence[Expr], coefficient: ChernoffCoefficient) -> Expr:
    """The error of two classes without symbols, however many the features or the outcomes, from a contour integral.

    It is ∫ 2ab/(a + b) with a = π₁ f and b = π₂ g, which is an integral of ∫ a^s b^(1-s) along the line Re s = 1/2.
    So the Chernoff coefficient must have a closed form in s.
    """
    if coefficient.is_disjoint:
        return S.Zero
    first, second = priors
    powers: list[Expr] = []
    degrees: dict[Expr, int] = {}
    for overlap, count in coefficient.factors:
        closed = overlap.closed_form(EXPONENT)
        if closed is not None:
            powers.append(Exp(count * closed))
        elif count.is_Integer:
            powers.append(Power(overlap.affinity(EXPONENT), count))
        else:
            raise CannotTell("the affinity has no closed form")
        if isinstance(overlap, NormalOverlap):
            # The one logarithm in s is that of det(s Σ₂ + (1 - s) Σ₁). Its roots are real, and none is in [0, 1].
            logarithms = (node for node in powers[-1].atoms(Log) if node.has(EXPONENT))
            degrees |= dict.fromkeys(logarithms, overlap.first.dimension)
    weighted_affinity = Mul(second, Exp(EXPONENT * log(divide(first, second))), *powers)
    at_half = sqrt(first * second) * coefficient.affinity(S.Half)
    return harmonic_mean(weighted_affinity, EXPONENT, at_half, degrees)


def _disagreement(joint: Sequence[Expr], *, is_deferred: bool) -> Expr:
    """2 Σ_{i<j} a_i a_j / Σ_i a_i, which is the integrand p(x) (1 - Σ_i P(ω_i | x)²) where a_i = π_i p(x | ω_i).

    With `is_deferred` the division is left unevaluated, so that many such quotients are added numerically, in interval
    arithmetic, and not as exact fractions.
    """
    products = _pair_products(joint)
    if products is S.Zero:
        return S.Zero
    if is_deferred:
        return 2 * products * Power(Add(*joint), S.NegativeOne)
    return divide(2 * products, Add(*joint))


def _pair_products(joint: Sequence[Expr]) -> Expr:
    """Σ_{i<j} a_i a_j, by recursion on the two halves of the list, which takes few products and no subtraction."""
    if len(joint) < 2:
        return S.Zero
    middle = len(joint) // 2
    left, right = joint[:middle], joint[middle:]
    return _pair_products(left) + _pair_products(right) + Add(*left) * Add(*right)


def _on_one_line(likelihoods: Sequence[Distribution]) -> Sequence[Distribution]:
    """Two multivariate normals of one covariance, reduced to N(0, 1) and N(d, 1), which have the same error.

    d is their Mahalanobis distance: they differ only along one direction. Other likelihoods are returned as they are.
    """
    if len(likelihoods) != 2:
        return likelihoods
    first, second = likelihoods
    if not (isinstance(first, MultivariateNormal) and isinstance(second, MultivariateNormal)):
        return likelihoods
    for row, other_row in zip(first.covariance, second.covariance, strict=True):
        if any(known_sign(a - b) != 0 for a, b in zip(row, other_row, strict=True)):
            return likelihoods
    gap = second.gaussian.mean - first.gaussian.mean
    distance = sqrt(tidy(gap.dot(first.gaussian.covariance.inverse @ gap)))
    return [Normal(0, 1), Normal(distance, 1)]
