"""Normal vectors: the distribution of a quadratic in one, and the distances between two."""

from dataclasses import dataclass
from functools import lru_cache
from math import comb

from flint import fmpq_mat, fmpq_poly
from sympy import Add, Expr, Mul, S

from exactbayes.analysis.gaussian.matrices import Matrix
from exactbayes.analysis.gaussian.pencils import Polynomial, pencil
from exactbayes.analysis.gaussian.quadratic_laws import QuadraticLaw, mirrored
from exactbayes.analysis.gaussian.quadratics import Quadratic
from exactbayes.caching import cached_property
from exactbayes.symbolic.build import divide, log, power
from exactbayes.symbolic.rationals import to_flint, to_rational
from exactbayes.symbolic.weighted_sums import weighted_total


@dataclass(frozen=True, eq=False)
class Gaussian:
    """The covariance is symmetric and positive definite."""

    mean: Matrix
    covariance: Matrix

    @cached_property
    def log_peak(self) -> Expr:
        """The log-density at the mean."""
        logarithm = log(self.covariance.determinant)
        return weighted_total([(S.One, _standard_log_peak(self.mean.height)), (-S.Half, logarithm)])

    @cached_property
    def log_density(self) -> Quadratic:
        precision = self.covariance.inverse
        vector = precision @ self.mean
        constant = weighted_total([(S.One, self.log_peak), (-S.Half, vector.dot(self.mean))])
        return Quadratic(precision * -S.Half, vector, constant, ((1, self),))

    def law_of(self, quadratic: Quadratic) -> QuadraticLaw:
        """With gradient g at the mean, D = det(I - 2sΣA) and N / D = gᵀ (I - 2sΣA)⁻¹ Σ g."""
        constant = quadratic.at(self.mean)
        signs = {gaussian: sign for sign, gaussian in quadratic.origin}
        if len(quadratic.origin) == 2 and self in signs and sorted(signs.values()) == [-1, 1]:
            own_sign = signs.pop(self)
            polynomials = self._log_ratio_polynomials(*signs)
            return QuadraticLaw(constant, *(polynomials if own_sign > 0 else map(mirrored, polynomials)))
        doubled = quadratic.matrix * S(2)
        gradient = doubled @ self.mean + quadratic.vector
        identity, slope = Matrix.identity(quadratic.dimension), -(self.covariance @ doubled)
        return QuadraticLaw(constant, *pencil(identity, slope, gradient, self.covariance @ gradient))

    def _log_ratio_polynomials(self, other: "Gaussian") -> tuple[Polynomial, Polynomial]:
        """D and N of log(f_self / f_other). Comparing `log_affinity` at 1 + s with M(s), sN = (1 + s) R - R(0) D."""
        determinant, distance = _blend(self, other)
        if all(entry.is_Rational for entry in (*determinant, *distance)):
            below, above = (fmpq_poly(list(map(to_flint, part))) for part in (determinant, distance))
            whole = above * fmpq_poly([1, 1]) - below * above[0]
            return determinant, tuple(to_rational(whole[order + 1]) for order in range(len(determinant)))
        # Taken term by term, so that irrational parts cancel.
        at_zero = [-term for term in Add.make_args(distance[0])]
        rows = zip(distance, distance[1:], determinant[1:], strict=False)
        shift = (Add(entry, above, *(term * scale for term in at_zero)) for entry, above, scale in rows)
        return determinant, (*shift, distance[-1])


@lru_cache(maxsize=16)
def _standard_log_peak(dimension: int) -> Expr:
    return -dimension * log(2 * S.Pi) / 2


@lru_cache(maxsize=16)
def _blend(first: Gaussian, second: Gaussian) -> tuple[Polynomial, Polynomial]:
    """D and R with D(t) = det Σ(t) / det Σ₂ and R / D = δᵀ Σ(t)⁻¹ δ, where Σ(t) = Σ₂ + t (Σ₂ - Σ₁), δ = μ₂ - μ₁."""
    if id(first) > id(second):  # one order of the pair serves both: with the roles swapped, Σ(t) is Σ(-1 - t)
        swapped = _blend(second, first)
        if all(entry.is_Rational for part in swapped for entry in part):
            determinant, distance = (fmpq_poly(list(map(to_flint, part)))(fmpq_poly([-1, -1])) for part in swapped)
            orders, scale = range(len(swapped[0])), determinant[0]
            return (
                tuple(to_rational(determinant[order] / scale) for order in orders),
                tuple(to_rational(distance[order] / scale) for order in orders),
            )
    gap = second.mean - first.mean
    return pencil(second.covariance, second.covariance - first.covariance, gap, gap)


def _evaluated(polynomial: Polynomial, s: Expr) -> Expr:
    """P(s - 1). For an unknown s it is written in powers of s and 1 - s, in which D and R have no negative term."""
    if not s.free_symbols or any(entry.free_symbols for entry in polynomial):
        return Add(*(entry * power(s - 1, order) for order, entry in enumerate(polynomial)))
    size = len(polynomial)
    change = [[(-1) ** k * comb(size - 1 - k, j - k) if k <= j else 0 for k in range(size)] for j in range(size)]
    weights = Matrix(size, size, {S.One: fmpq_mat(change)}) @ Matrix.column(polynomial)
    return Add(*(Mul(weights[j, 0], power(1 - s, j), power(s, size - 1 - j)) for j in range(size)))


def _derivative(polynomial: Polynomial) -> Polynomial:
    return tuple(order * entry for order, entry in enumerate(polynomial))[1:] or (S.Zero,)


def log_affinity(first: Gaussian, second: Gaussian, s: Expr) -> Expr:
    """log ∫ f₁^s f₂^(1-s), for s in [0, 1]. It is convex in s."""
    determinant, distance = (_evaluated(part, s) for part in _blend(first, second))
    peaks = first.log_peak - second.log_peak
    return (s - 1) * peaks - log(determinant) / 2 - divide(s * (1 - s) * distance, 2 * determinant)


def log_affinity_slope(first: Gaussian, second: Gaussian, s: Expr) -> Expr:
    """The derivative of `log_affinity` in s."""
    determinant, distance = (_evaluated(part, s) for part in _blend(first, second))
    determinant_slope, distance_slope = (_evaluated(_derivative(part), s) for part in _blend(first, second))
    bend = s * (1 - s) * (distance_slope - divide(distance * determinant_slope, determinant))
    rest = divide(determinant_slope + (1 - 2 * s) * distance + bend, 2 * determinant)
    return first.log_peak - second.log_peak - rest


def kullback_leibler(first: Gaussian, second: Gaussian) -> Expr:
    """∫ f₁ log(f₁ / f₂). D'(0) is the trace of I - Σ₂⁻¹ Σ₁, and R(0) the squared Mahalanobis distance under Σ₂."""
    determinant, distance = _blend(first, second)
    return first.log_peak - second.log_peak + (distance[0] - Add(*determinant[1:2])) / 2
