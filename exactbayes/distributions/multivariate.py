"""The normal distribution of several features."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

from sympy import Expr, S

from exactbayes import limits
from exactbayes.analysis.gaussian.matrices import Matrix
from exactbayes.analysis.gaussian.normal_vectors import Gaussian
from exactbayes.analysis.gaussian.quadratics import Quadratic
from exactbayes.caching import cached_property
from exactbayes.distributions.base import Distribution, Kind
from exactbayes.distributions.parameters import Requirement, positive
from exactbayes.errors import InputError, LimitError
from exactbayes.parsing.containers import Entries, entries_of, is_container, rows_of
from exactbayes.parsing.labels import in_feature_order
from exactbayes.parsing.numbers import as_parameter
from exactbayes.symbolic.build import divide, exp, power, sqrt
from exactbayes.symbolic.signs.proved import known_sign, sign

_EXAMPLES = {"mean": "a list such as [0, 1]", "covariance": "a list of rows such as [[2, 1], [1, 3]], or diag(2, 3)"}


@dataclass(frozen=True)
class MultivariateNormal(Distribution):
    """The parameters may be lists, NumPy arrays or SymPy matrices."""

    mean: tuple[Expr, ...]
    covariance: tuple[tuple[Expr, ...], ...]

    kind = Kind.SEVERAL

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        """What is cached holds flint's matrices, which do not pickle."""
        return type(self), (self.mean, self.covariance)

    def read_field(self, name: str, given: Any) -> Any:
        if name == "mean":
            return _numbers(name, _listed(name, given, entries_of))
        return tuple(_numbers(name, _listed(name, row, entries_of)) for row in _listed(name, given, rows_of))

    @property
    def dimension(self) -> int:
        return len(self.mean)

    def parameters(self) -> Iterator[Expr]:
        return chain(self.mean, *self.covariance)

    def requirements(self) -> Iterator[Requirement]:
        """Only those on symbols. `validate` checks the numbers, which is costlier."""
        if self._shape_fault() or not self._matrix.is_symbolic:
            return
        for value in dict.fromkeys(self._positive_if_definite()):
            if value.free_symbols:
                yield positive("a leading minor of the covariance", value)
        # The minors imply this, but the signs of formulas follow more easily from plain bounds.
        for row, entries in enumerate(self.covariance):
            for column, entry in enumerate(entries[:row]):
                variances = entries[row] * self.covariance[column][column]
                if entry.free_symbols and variances.is_Rational and variances.p > 0:
                    bound = sqrt(variances)
                    yield Requirement("a covariance", entry, f"less than {bound} in size", -bound, bound)

    def validate(self) -> None:
        # A verdict on symbols depends on the assumptions in force, so it is not kept.
        if fault := self._shape_fault() or (self._find_fault() if self._matrix.is_symbolic else self._kept_fault):
            raise InputError(f"MultivariateNormal: {fault}")

    def _shape_fault(self) -> str | None:
        size, widths = self.dimension, {len(row) for row in self.covariance}
        if len(widths) > 1:
            return "the rows of the covariance differ in length; it must be square"
        if len(self.covariance) != size or widths != {size}:
            shape = f"{len(self.covariance)} by {widths.pop()}"
            return f"the mean has {size} entries but the covariance is {shape}; its dimensions must be {size} by {size}"
        return None

    @cached_property
    def _kept_fault(self) -> str | None:
        return self._find_fault()

    def _find_fault(self) -> str | None:
        if (self._matrix - self._matrix.transposed()).terms:
            for row, entries in enumerate(self.covariance):
                for column, entry in enumerate(entries[:row]):
                    if known_sign(entry - (other := self.covariance[column][row])) != 0:
                        places = f"({row + 1}, {column + 1}) is {entry} but ({column + 1}, {row + 1}) is {other}"
                        return (
                            f"the covariance is not symmetric: entry {places}; it must be symmetric positive definite"
                        )
        for value in self._positive_if_definite():
            if (known_sign if value.free_symbols else sign)(value) in (-1, 0):
                return "the covariance is not positive definite: a combination of the features has no positive variance"
        return None

    def _positive_if_definite(self) -> Iterable[Expr]:
        """Sylvester's leading minors, or else numbers that say the same and cost less."""
        matrix = self._matrix
        if matrix.as_multiple and not matrix.is_symbolic:
            return matrix.leading_minors()
        # The real eigenvalues are all positive just when the coefficients of det(I + sΣ) are.
        return matrix.diagonal_entries or (
            matrix.leading_minors() if matrix.is_symbolic else matrix.faddeev_leverrier[0]
        )

    @cached_property
    def _matrix(self) -> Matrix:
        return Matrix.of(self.covariance)

    @cached_property
    def gaussian(self) -> Gaussian:
        """What `log_affinity` and `kullback_leibler` take."""
        self.validate()
        return Gaussian(Matrix.column(self.mean), self._matrix)

    @property
    def log_density(self) -> Quadratic:
        return self.gaussian.log_density

    def log_likelihood(self, variables: tuple[Expr, ...]) -> Expr:
        return self.log_density.expression(variables)

    def likelihood(self, observation: tuple[Expr, ...]) -> Expr:
        self._check_dimension("observation", len(observation))
        gap = Matrix.column(observation) - self.gaussian.mean
        normaliser = power(2 * S.Pi, S(self.dimension) / 2) * sqrt(self._matrix.determinant)
        return divide(exp(-gap.dot(self._matrix.inverse @ gap) / 2), normaliser)

    def mass_where_positive(self, quadratic: Quadratic) -> Expr:
        """P(q(X) > 0). Unless q is constant, q(X) = 0 has probability zero."""
        self._check_dimension("rule", quadratic.dimension)
        return self.gaussian.law_of(quadratic).chance_positive()

    def _check_dimension(self, what: str, dimension: int) -> None:
        if dimension != self.dimension:
            raise InputError(f"the {what} has {dimension} features but the class has {self.dimension} dimensions")


def _listed(name: str, given: Any, opened: Callable[[Any, str], Entries]) -> list[Any]:
    what = f"MultivariateNormal: the {name}"
    is_list = is_container(given) or isinstance(given, Entries)
    entries = in_feature_order(opened(given, what), what) if is_list else []
    if not entries:
        raise InputError(f"{what} must be {_EXAMPLES[name]}")
    if len(entries) > limits.DIMENSIONS:
        raise LimitError(f"MultivariateNormal: {len(entries)} dimensions is past the limit of {limits.DIMENSIONS}")
    return entries


def _numbers(name: str, entries: list[Any]) -> tuple[Expr, ...]:
    if not {list, tuple, dict}.isdisjoint(map(type, entries)):
        raise InputError(f"MultivariateNormal: the {name} must be {_EXAMPLES[name]}")
    distinct = dict(zip(map(id, entries), entries, strict=True))  # each is read only once
    read = {key: as_parameter(entry) for key, entry in distinct.items()}
    return tuple(map(read.__getitem__, map(id, entries)))
