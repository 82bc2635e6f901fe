"""Quadratic functions of several variables, with exact coefficients."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from sympy import Add, Expr, S

from exactbayes.analysis.gaussian.matrices import Matrix
from exactbayes.analysis.terms import features
from exactbayes.errors import InputError
from exactbayes.symbolic.printing.forms import quoted
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.weighted_sums import weighted_total

if TYPE_CHECKING:
    from exactbayes.analysis.gaussian.normal_vectors import Gaussian


@dataclass(frozen=True, eq=False)
class Quadratic:
    """q(x) = xᵀ matrix x + vectorᵀ x + constant, where the matrix is symmetric."""

    matrix: Matrix
    vector: Matrix
    constant: Expr
    # If not empty, q is a constant plus these signed log-densities, which gives a faster road to its distribution.
    origin: tuple[tuple[int, "Gaussian"], ...] = field(default=(), repr=False)

    @staticmethod
    def from_expression(expression: Expr, variables: Sequence[Expr]) -> "Quadratic":
        places = {variable: place for place, variable in enumerate(variables)}
        matrix = [[S.Zero] * len(places) for _ in places]
        vector, constant = [S.Zero] * len(places), S.Zero
        for monomial, coefficient in _monomials(expression, places).items():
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
        return self.vector.height

    @property
    def is_linear(self) -> bool:
        return not self.matrix.terms

    def __neg__(self) -> "Quadratic":
        origin = tuple((-sign, gaussian) for sign, gaussian in self.origin)
        return Quadratic(-self.matrix, -self.vector, weighted_total([(S.NegativeOne, self.constant)]), origin)

    def __add__(self, other: "Quadratic | Expr") -> "Quadratic":
        if not isinstance(other, Quadratic):
            return replace(self, constant=self.constant + other)
        origin = self.origin + other.origin if self.origin and other.origin else ()
        constant = weighted_total([(S.One, self.constant), (S.One, other.constant)])
        return Quadratic(self.matrix + other.matrix, self.vector + other.vector, constant, origin)

    def __sub__(self, other: "Quadratic | Expr") -> "Quadratic":
        return self + -other

    def at(self, point: Matrix) -> Expr:
        return weighted_total([(S.One, point.dot(self.matrix @ point + self.vector)), (S.One, self.constant)])

    def tidied(self) -> "Quadratic":
        """With its constant, and coefficients that hold symbols, as a reader would write them."""
        matrix, vector = (
            Matrix.of([list(map(tidy, row)) for row in part.rows]) if part.is_symbolic else part
            for part in (self.matrix, self.vector)
        )
        return replace(self, matrix=matrix, vector=vector, constant=tidy(self.constant))

    def expression(self, variables: Sequence[Expr] | None = None) -> Expr:
        """Written out term by term, by default in x1, x2, ..."""
        x = features(self.dimension) if variables is None else variables
        terms = [self.vector[row, 0] * x[row] for row in range(self.dimension)]
        for row in range(0 if self.is_linear else self.dimension):
            terms.append(self.matrix[row, row] * x[row] * x[row])
            terms += [2 * entry * x[row] * x[column] for column in range(row) if (entry := self.matrix[row, column])]
        return Add(self.constant, *terms)


def _monomials(expression: Expr, places: dict[Expr, int]) -> dict[tuple[int, ...], Expr]:
    """The coefficient of each product of at most two variables, which are given by their places."""
    if expression in places:
        return {(places[expression],): S.One}
    if expression.free_symbols.isdisjoint(places):
        return {(): expression}
    if expression.is_Add:
        return _gathered([term for part in expression.args for term in _monomials(part, places).items()])
    if expression.is_Mul or (expression.is_Pow and expression.exp == 2):
        total: dict[tuple[int, ...], Expr] = {(): S.One}
        for factor in expression.args if expression.is_Mul else [expression.base] * 2:
            terms = _monomials(factor, places).items()
            total = _gathered([(one + two, first * second) for one, first in total.items() for two, second in terms])
            if any(len(monomial) > 2 for monomial in total):
                break
        else:
            return total
    raise InputError(
        f"{quoted(expression)} is not linear or quadratic in the features; a rule for several normals must be"
    )


def _gathered(terms: list[tuple[tuple[int, ...], Expr]]) -> dict[tuple[int, ...], Expr]:
    groups: dict[tuple[int, ...], list[Expr]] = {}
    for monomial, coefficient in terms:
        groups.setdefault(tuple(sorted(monomial)), []).append(coefficient)
    return {monomial: Add(*coefficients) for monomial, coefficients in groups.items()}
