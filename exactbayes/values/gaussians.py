"""Normal vectors: the distribution of a quadratic in one, and the distances between two."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from sympy import Add, Expr, S

from exactbayes.values.build import divide, log, power
from exactbayes.values.matrices import Matrix
from exactbayes.values.pencils import Polynomial, pencil
from exactbayes.values.quadratic_laws import QuadraticLaw
from exactbayes.values.quadratics import Quadratic


@dataclass(frozen=True, eq=False)
class Gaussian:
    """The covariance is symmetric and positive definite."""

    mean: Matrix
    covariance: Matrix

    @cached_property
    def log_peak(self) -> Expr:
        """The log-density at the mean."""
        return -(self.mean.height * log(2 * S.Pi) + log(self.covariance.determinant)) / 2

    @cached_property
    def log_density(self) -> Quadratic:
        precision = self.covariance.inverse
        vector = precision @ self.mean
        return Quadratic(precision * -S.Half, vector, self.log_peak - vector.dot(self.mean) / 2, ((1, self),))

    def law_of(self, quadratic: Quadratic) -> QuadraticLaw:
        """With gradient g at the mean, D = det(I - 2sΣA) and N / D = gᵀ (I - 2sΣA)⁻¹ Σ g."""
        constant = quadratic.at(self.mean)
        signs = {gaussian: sign for sign, gaussian in quadratic.origin}
        if len(quadratic.origin) == 2 and self in signs and sorted(signs.values()) == [-1, 1]:
            own_sign = signs.pop(self)
            law = QuadraticLaw(own_sign * constant, *self._log_ratio_polynomials(*signs))
            return law if own_sign > 0 else law.negated()
        doubled = quadratic.matrix * S(2)
        gradient = doubled @ self.mean + quadratic.vector
        identity, slope = Matrix.identity(quadratic.dimension), -(self.covariance @ doubled)
        return QuadraticLaw(constant, *pencil(identity, slope, gradient, self.covariance @ gradient))

    def _log_ratio_polynomials(self, other: "Gaussian") -> tuple[Polynomial, Polynomial]:
        """D and N of log(f_self / f_other). Comparing `log_affinity` at 1 + s with M(s), sN = (1 + s) R - R(0) D."""
        determinant, distance = _blend(self, other)
        mirrored = QuadraticLaw(S.Zero, determinant, distance).negated()
        determinant, distance = (*mirrored.determinant, S.Zero), (*mirrored.shift, S.Zero)
        shift = (
            distance[order] + distance[order + 1] - _expanded_product(distance[0], determinant[order + 1])
            for order in range(len(determinant) - 1)
        )
        return determinant[:-1], tuple(shift)


def _expanded_product(first: Expr, second: Expr) -> Expr:
    return Add(*(term * second for term in Add.make_args(first)))


@lru_cache(maxsize=16)
def _blend(first: Gaussian, second: Gaussian) -> tuple[Polynomial, Polynomial]:
    """D and R with D(t) = det Σ(t) / det Σ₂ and R / D = δᵀ Σ(t)⁻¹ δ, where Σ(t) = t Σ₁ + (1 - t) Σ₂, δ = μ₂ - μ₁."""
    gap = second.mean - first.mean
    return pencil(second.covariance, first.covariance - second.covariance, gap, gap)


def _evaluated(polynomial: Polynomial, point: Expr) -> Expr:
    return Add(*(entry * power(point, order) for order, entry in enumerate(polynomial) if entry != 0))


def log_affinity(first: Gaussian, second: Gaussian, s: Expr) -> Expr:
    """log ∫ f₁^s f₂^(1-s), for s in [0, 1]."""
    determinant, distance = (_evaluated(part, 1 - s) for part in _blend(first, second))
    peaks = first.log_peak - second.log_peak
    return -(1 - s) * peaks - log(determinant) / 2 - divide(s * (1 - s) * distance, 2 * determinant)


def kullback_leibler(first: Gaussian, second: Gaussian) -> Expr:
    """∫ f₁ log(f₁ / f₂). D'(0) is the trace of Σ₂⁻¹ Σ₁ - I, and R(0) the squared Mahalanobis distance under Σ₂."""
    determinant, distance = _blend(first, second)
    return first.log_peak - second.log_peak + Add(distance[0], *determinant[1:2]) / 2
