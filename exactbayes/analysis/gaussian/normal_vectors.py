"""Normal vectors: the distribution of a quadratic in one, and the distances between two.

For two of them, with δ = μ₂ - μ₁ and Σ(t) = Σ₂ + t (Σ₂ - Σ₁), every distance follows from two polynomials:

    D(t) = det Σ(t) / det Σ₂,    R(t) = D(t) δᵀ Σ(t)⁻¹ δ.

The *affinity* of two densities at s is the Chernoff coefficient ∫ f₁^s f₂^(1-s). A `QuadraticLaw` is the distribution
of a quadratic q, held as a constant m and two polynomials D and N, such that q has the moment generating function exp(m
s + s² N(s) / (2 D(s))) / sqrt(D(s)).
"""

from functools import lru_cache
from math import comb

from flint import fmpq_mat, fmpq_poly
from sympy import Add, Expr, Mul, S

from exactbayes.analysis.gaussian.matrices import Matrix
from exactbayes.analysis.gaussian.pencils import pencil
from exactbayes.analysis.gaussian.quadratic_laws import QuadraticLaw
from exactbayes.analysis.gaussian.quadratics import NormalParameters, Quadratic
from exactbayes.analysis.polynomials import Polynomial
from exactbayes.symbolic.build import divide, log, power
from exactbayes.symbolic.rationals import to_rational
from exactbayes.symbolic.signs.caches import cached_property_by_facts
from exactbayes.symbolic.weighted_sums import weighted_total


class Gaussian(NormalParameters):
    """The distribution N(μ, Σ) of a vector x, where μ is `mean` and Σ is `covariance`."""

    @cached_property_by_facts
    def log_peak(self) -> Expr:
        """The log-density at the mean, -(d log 2π + log det Σ) / 2."""
        logarithm = log(self.covariance.determinant)
        return weighted_total([(S.One, _standard_log_peak(self.mean.height)), (-S.Half, logarithm)])

    @cached_property_by_facts
    def log_density(self) -> Quadratic:
        """log f(x) = log_peak - (x - μ)ᵀ Σ⁻¹ (x - μ) / 2."""
        precision = self.covariance.inverse
        vector = precision @ self.mean
        constant = weighted_total([(S.One, self.log_peak), (-S.Half, vector.dot(self.mean))])
        return Quadratic(precision * -S.Half, vector, constant, ((1, self),))

    def law_of(self, quadratic: Quadratic) -> QuadraticLaw:
        """The distribution of q(x), where q is the quadratic and x has this normal distribution.

        If q has the matrix A, and the gradient g at the mean, D = det(I - 2sΣA) and N / D = gᵀ (I - 2sΣA)⁻¹ Σ g.
        """
        constant = quadratic.at(self.mean)
        match quadratic.log_densities:  # a log-ratio with this density in it
            case ((1, top), (-1, bottom)) | ((-1, bottom), (1, top)) if top is not bottom and self in (top, bottom):
                determinant, shift = _log_ratio_polynomials(self, bottom if self is top else top)
                if self is bottom:
                    determinant, shift = determinant.mirrored(), shift.mirrored()
                return QuadraticLaw(constant, determinant, shift)
        doubled = quadratic.matrix * S(2)
        gradient = doubled @ self.mean + quadratic.vector
        identity, slope = Matrix.identity(quadratic.dimension), -(self.covariance @ doubled)
        return QuadraticLaw(constant, *pencil(identity, slope, gradient, self.covariance @ gradient))


@lru_cache(maxsize=16)
def _standard_log_peak(dimension: int) -> Expr:
    """-d log(2π) / 2: the log-density at its mean of the standard normal in d dimensions."""
    return -dimension * log(2 * S.Pi) / 2


def _log_ratio_polynomials(first: NormalParameters, second: NormalParameters) -> tuple[Polynomial, Polynomial]:
    """D and N of the `QuadraticLaw` of log(f₁ / f₂), under the first distribution.

    Its moment generating function at s is the affinity at 1 + s, and comparing the two gives sN = (1 + s) R - R(0) D.
    """
    determinant, distance = _pair_polynomials(first, second)
    degree = determinant.degree
    if determinant.is_rational and distance.is_rational:
        r = distance.to_flint()
        s_times_shift = r * fmpq_poly([1, 1]) - determinant.to_flint() * r[0]
        return determinant, _padded(s_times_shift.right_shift(1), degree)
    # Taken term by term, so that irrational parts cancel.
    minus_at_zero = [-term for term in Add.make_args(distance[0])]
    shift = [
        Add(distance[k], distance[k + 1], *(term * determinant[k + 1] for term in minus_at_zero)) for k in range(degree)
    ]
    return determinant, Polynomial.of([*shift, distance.leading])


@lru_cache(maxsize=16)
def _pair_polynomials(first: NormalParameters, second: NormalParameters) -> tuple[Polynomial, Polynomial]:
    """D(t) and R(t) of the module's docstring. They take only matrix arithmetic, so hold under any assumptions."""
    if id(first) > id(second):  # one order of the pair serves both: with the roles swapped, Σ(t) is Σ(-1 - t)
        determinant, distance = _pair_polynomials(second, first)
        if determinant.is_rational and distance.is_rational:
            swap = fmpq_poly([-1, -1])
            d, r = determinant.to_flint()(swap), distance.to_flint()(swap)
            return _padded(d / d[0], determinant.degree), _padded(r / d[0], determinant.degree)
    gap = second.mean - first.mean
    return pencil(second.covariance, second.covariance - first.covariance, gap, gap)


def _padded(polynomial: fmpq_poly, degree: int) -> Polynomial:
    """The polynomial, with all its coefficients up to this degree stored."""
    return Polynomial.of(to_rational(polynomial[k]) for k in range(degree + 1))


def _at_s_minus_one(polynomial: Polynomial, s: Expr) -> Expr:
    """P(s - 1). For an unknown s it is written in powers of s and 1 - s, in which D and R have no negative term."""
    coefficients, n = polynomial.coefficients, polynomial.degree
    if not s.free_symbols or any(coefficient.free_symbols for coefficient in coefficients):
        return polynomial.at(s - 1)
    # (s - 1)^k = (-1)^k (1 - s)^k (s + (1 - s))^(n - k), by the binomial theorem.
    change = fmpq_mat(n + 1, n + 1)
    for k in range(n + 1):
        for j in range(k, n + 1):
            change[j, k] = (-1) ** k * comb(n - k, j - k)
    weights = Matrix(n + 1, n + 1, {S.One: change}) @ Matrix.column(coefficients)
    return Add(*(Mul(weights[j, 0], power(1 - s, j), power(s, n - j)) for j in range(n + 1)))


def log_affinity(first: Gaussian, second: Gaussian, s: Expr) -> Expr:
    """log ∫ f₁^s f₂^(1-s), for s in [0, 1]. It is convex in s."""
    determinant, distance = (_at_s_minus_one(part, s) for part in _pair_polynomials(first, second))
    peaks = first.log_peak - second.log_peak
    return (s - 1) * peaks - log(determinant) / 2 - divide(s * (1 - s) * distance, 2 * determinant)


def log_affinity_slope(first: Gaussian, second: Gaussian, s: Expr) -> Expr:
    """The derivative of `log_affinity` in s."""
    polynomials = _pair_polynomials(first, second)
    determinant, distance = (_at_s_minus_one(part, s) for part in polynomials)
    determinant_slope, distance_slope = (_at_s_minus_one(part.derivative(), s) for part in polynomials)
    bend = s * (1 - s) * (distance_slope - divide(distance * determinant_slope, determinant))
    rest = divide(determinant_slope + (1 - 2 * s) * distance + bend, 2 * determinant)
    return first.log_peak - second.log_peak - rest


def kullback_leibler(first: Gaussian, second: Gaussian) -> Expr:
    """The Kullback-Leibler divergence ∫ f₁ log(f₁ / f₂).

    D'(0) is the trace of I - Σ₂⁻¹ Σ₁, and R(0) the squared Mahalanobis distance under Σ₂.
    """
    determinant, distance = _pair_polynomials(first, second)
    return first.log_peak - second.log_peak + (distance[0] - determinant[1]) / 2
