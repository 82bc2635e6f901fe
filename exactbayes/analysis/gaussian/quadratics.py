"""Quadratic functions of several variables, with exact coefficients."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import TypeAlias

from sympy import Add, Expr, S

from exactbayes.analysis.gaussian.matrices import Matrix
from exactbayes.analysis.terms import features
from exactbayes.errors import InputError
from exactbayes.symbolic.printing.forms import quoted
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.weighted_sums import weighted_total

_Monomial: TypeAlias = tuple[int, ...]  # the indices of the variables that are multiplied, ascending


class _NotQuadratic(InputError):
    """The error for a decision rule whose formula is not linear or quadratic in the features."""


@dataclass(frozen=True, eq=False)
class NormalParameters:
    """The mean vector of a normal distribution, and its covariance, which is symmetric and positive definite."""

    mean: Matrix
    covariance: Matrix


@dataclass(frozen=True, eq=False)
class Quadratic:
    """q(x) = xᵀ matrix x + vectorᵀ x + constant, where the matrix is symmetric."""

    matrix: Matrix
    vector: Matrix
    constant: Expr
    # Pairs (±1, a normal distribution with the density f). If there are any, q is a constant plus Σ ±log f, as a
    # log-likelihood ratio is. That form gives the distribution of q faster.
    log_densities: tuple[tuple[int, NormalParameters], ...] = field(default=(), repr=False)

    @staticmethod
    def from_expression(expression: Expr, variables: Sequence[Expr]) -> "Quadratic":
        """The expression as a quadratic in the variables. It raises InputError if it is none."""
        indices = {variable: index for index, variable in enumerate(variables)}
        matrix = [[S.Zero] * len(indices) for _ in indices]
        vector = [S.Zero] * len(indices)
        constant = S.Zero
        for monomial, coefficient in _monomials(expression, indices).items():
            if len(monomial) == 2:
                row, column = monomial
                matrix[row][column] += coefficient / 2
                matrix[column][row] += coefficient / 2
            elif monomial:
                vector[monomial[0]] = coefficient
            else:
                constant = coefficient
        return Quadratic(Matrix.of(matrix), Matrix.column(vector), constant)

    @property
    def dimension(self) -> int:
        """The number of variables."""
        return self.vector.height

    @property
    def is_linear(self) -> bool:
        """Whether the matrix is plainly zero."""
        return not self.matrix.terms

    def __neg__(self) -> "Quadratic":
        log_densities = tuple((-sign, normal) for sign, normal in self.log_densities)
        return Quadratic(-self.matrix, -self.vector, weighted_total([(S.NegativeOne, self.constant)]), log_densities)

    def __add__(self, other: "Quadratic | Expr") -> "Quadratic":
        if not isinstance(other, Quadratic):
            return replace(self, constant=self.constant + other)
        log_densities = self.log_densities + other.log_densities if self.log_densities and other.log_densities else ()
        constant = weighted_total([(S.One, self.constant), (S.One, other.constant)])
        return Quadratic(self.matrix + other.matrix, self.vector + other.vector, constant, log_densities)

    def __sub__(self, other: "Quadratic | Expr") -> "Quadratic":
        return self + -other

    def at(self, point: Matrix) -> Expr:
        """q(point)."""
        return weighted_total([(S.One, point.dot(self.matrix @ point + self.vector)), (S.One, self.constant)])

    def tidied(self) -> "Quadratic":
        """The same q with its constant simplified, and its matrix and its vector too if they hold symbols."""
        return replace(self, matrix=_tidied(self.matrix), vector=_tidied(self.vector), constant=tidy(self.constant))

    def expression(self, variables: Sequence[Expr] | None = None) -> Expr:
        """q written out term by term, by default in x1, x2, ..."""
        x = features(self.dimension) if variables is None else variables
        terms = [self.vector[row, 0] * x[row] for row in range(self.dimension)]
        if not self.is_linear:
            for row in range(self.dimension):
                terms.append(self.matrix[row, row] * x[row] * x[row])
                for column in range(row):
                    if entry := self.matrix[row, column]:
                        terms.append(2 * entry * x[row] * x[column])
        return Add(self.constant, *terms)


def read_quadratic(expression: Expr, variables: Sequence[Expr]) -> Quadratic | None:
    """The expression as a quadratic in the variables, or None if it is none."""
    try:
        return Quadratic.from_expression(expression, variables)
    except _NotQuadratic:
        return None


def _tidied(matrix: Matrix) -> Matrix:
    """The matrix with each entry simplified, if it holds symbols."""
    return Matrix.of([list(map(tidy, row)) for row in matrix.rows]) if matrix.is_symbolic else matrix


def _monomials(expression: Expr, indices: Mapping[Expr, int]) -> dict[_Monomial, Expr]:
    """The coefficient of each product of at most two variables in the expression, multiplied out."""
    if expression in indices:
        return {(indices[expression],): S.One}
    if expression.free_symbols.isdisjoint(indices):
        return {(): expression}
    if expression.is_Add:
        return _gathered(term for part in expression.args for term in _monomials(part, indices).items())
    if expression.is_Mul:
        factors = expression.args
    elif expression.is_Pow and expression.exp == S(2):
        factors = (expression.base, expression.base)
    else:
        raise _not_quadratic(expression)
    total: dict[_Monomial, Expr] = {(): S.One}
    for factor in factors:
        pairs = product(total.items(), _monomials(factor, indices).items())
        total = _gathered((left + right, a * b) for (left, a), (right, b) in pairs)
        if max(map(len, total)) > 2:
            raise _not_quadratic(expression)
    return total


def _gathered(terms: Iterable[tuple[_Monomial, Expr]]) -> dict[_Monomial, Expr]:
    """The pairs (monomial, coefficient) with like terms added."""
    groups: dict[_Monomial, list[Expr]] = {}
    for monomial, coefficient in terms:
        groups.setdefault(tuple(sorted(monomial)), []).append(coefficient)
    return {monomial: Add(*coefficients) for monomial, coefficients in groups.items()}


def _not_quadratic(expression: Expr) -> _NotQuadratic:
    """The error to raise, which names the part of the decision rule's formula that is not quadratic."""
    return _NotQuadratic(
        f"{quoted(expression)} is not linear or quadratic in the features; a rule for several normals must be"
    )
