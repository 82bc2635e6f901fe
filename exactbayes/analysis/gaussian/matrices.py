"""Exact matrices whose entries may be irrational or symbolic, with the arithmetic done in flint.

Only sums, products and whole powers are taken. They need no assumption on the symbols, so a cached result stays valid
when the assumptions change.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, product

from flint import fmpq, fmpq_mat
from sympy import Add, Expr, Mul, S

from exactbayes.caching import cached_property
from exactbayes.errors import LimitError
from exactbayes.symbolic.build import power
from exactbayes.symbolic.rationals import to_flint, to_rational

_ONE = fmpq(1)
_MOST_PAIRS = 50_000  # products of two terms in one product of matrices
_MOST_ENTRIES = 20_000_000  # entries of all those products together


@dataclass(frozen=True, eq=False)
class Matrix:
    """A matrix held as Σ factor * part: each part is a rational matrix, each factor a scalar such as 1, √5 or σ².

    A vector is a matrix of one column.
    """

    height: int
    width: int
    terms: dict[Expr, fmpq_mat]  # maps each factor to its part; no part is the zero matrix

    @staticmethod
    def of(rows: Sequence[Sequence[Expr]]) -> "Matrix":
        """The matrix with these rows."""
        height, width = len(rows), len(rows[0])
        rational_entries: list[fmpq | int] = [0] * (height * width)
        other_parts: dict[Expr, fmpq_mat] = {}
        for index, entry in enumerate(chain.from_iterable(rows)):
            if entry.is_Rational:
                if entry.p:
                    rational_entries[index] = to_flint(entry)
                continue
            for factor, multiple in _rational_multiples(entry):
                if factor not in other_parts:
                    _check_size(len(other_parts), height * width)
                    other_parts[factor] = fmpq_mat(height, width)
                other_parts[factor][divmod(index, width)] = multiple
        rational_part = fmpq_mat(height, width, rational_entries)
        return _linear_combination(height, width, [(S.One, rational_part), *other_parts.items()])

    @staticmethod
    def column(entries: Iterable[Expr]) -> "Matrix":
        """The vector with these entries."""
        return Matrix.of([[entry] for entry in entries])

    @staticmethod
    def diagonal(entries: Sequence[Expr]) -> "Matrix":
        """The square matrix with these entries on its diagonal, and zeros elsewhere."""
        zeros = [S.Zero] * len(entries)
        return Matrix.of([[*zeros[:row], entry, *zeros[row + 1 :]] for row, entry in enumerate(entries)])

    @staticmethod
    def identity(size: int) -> "Matrix":
        """I, of size × size."""
        return Matrix.diagonal([S.One] * size)

    def __getitem__(self, position: tuple[int, int]) -> Expr:
        summands = []
        for factor, part in self.terms.items():
            if multiple := part[position]:
                rational = to_rational(multiple)
                summands.append(rational if factor is S.One else rational * factor)
        return summands[0] if len(summands) == 1 else Add(*summands)

    @cached_property
    def rows(self) -> tuple[tuple[Expr, ...], ...]:
        """The entries, row by row."""
        return tuple(tuple(self[row, column] for column in range(self.width)) for row in range(self.height))

    @property
    def is_symbolic(self) -> bool:
        """Whether an entry holds a symbol."""
        return any(factor.free_symbols for factor in self.terms)

    def __add__(self, other: "Matrix") -> "Matrix":
        return _linear_combination(self.height, self.width, [*self.terms.items(), *other.terms.items()])

    def __neg__(self) -> "Matrix":
        return Matrix(self.height, self.width, {factor: -part for factor, part in self.terms.items()})

    def __sub__(self, other: "Matrix") -> "Matrix":
        return self + -other

    def __mul__(self, scalar: Expr) -> "Matrix":
        pairs = product(self.terms.items(), _rational_multiples(scalar))
        terms = ((factor * other, part * multiple) for (factor, part), (other, multiple) in pairs)
        return _linear_combination(self.height, self.width, terms)

    def __matmul__(self, other: "Matrix") -> "Matrix":
        _check_size(len(self.terms) * len(other.terms), self.height * other.width)
        pairs = product(self.terms.items(), other.terms.items())
        terms = ((left_factor * right_factor, left * right) for (left_factor, left), (right_factor, right) in pairs)
        return _linear_combination(self.height, other.width, terms)

    def transposed(self) -> "Matrix":
        """Mᵀ."""
        return Matrix(self.width, self.height, {factor: part.transpose() for factor, part in self.terms.items()})

    def dot(self, other: "Matrix") -> Expr:
        """The inner product of two vectors."""
        return (self.transposed() @ other)[0, 0]

    @cached_property
    def as_multiple(self) -> tuple[Expr, fmpq_mat] | None:
        """(c, R) such that the matrix is the scalar c times the rational matrix R; None if it is not of that form."""
        if len(self.terms) <= 1:
            return next(iter(self.terms.items()), (S.One, fmpq_mat(self.height, self.width)))
        first = next(iter(self.terms.values()))
        nonzero = next(position for position in product(range(self.height), range(self.width)) if first[position])
        unit = first / first[nonzero]
        if all(part == unit * part[nonzero] for part in self.terms.values()):
            return self[nonzero], unit
        return None

    @cached_property
    def diagonal_entries(self) -> list[Expr] | None:
        """The entries on the diagonal, if all others are zero."""
        if not all(part.numer_denom()[0].is_diagonal() for part in self.terms.values()):
            return None
        return [self[row, row] for row in range(self.height)]

    @cached_property
    def determinant(self) -> Expr:
        """det M."""
        if self.as_multiple:
            scalar, rational = self.as_multiple
            return power(scalar, self.height) * to_rational(rational.det())
        if self.diagonal_entries:
            return Mul(*self.diagonal_entries)
        coefficients, _ = self.faddeev_leverrier
        return coefficients[-1]

    @cached_property
    def inverse(self) -> "Matrix":
        """M⁻¹, for a matrix that has one."""
        if self.as_multiple:
            scalar, rational = self.as_multiple
            return _linear_combination(self.height, self.width, [(power(scalar, -1), rational.inv())])
        if self.diagonal_entries:
            return Matrix.diagonal([power(entry, -1) for entry in self.diagonal_entries])
        _, adjugate = self.faddeev_leverrier
        return adjugate * power(self.determinant, -1)

    @cached_property
    def faddeev_leverrier(self) -> tuple[list[Expr], "Matrix"]:
        """The coefficients of det(I + s M), and the adjugate of M, with no division but by whole numbers."""
        size = self.height
        identity = adjugate = Matrix.identity(size)
        coefficients = [S.One]
        weighted_entries = size**2 * (1 + size // 30)  # they lengthen with each step
        for order in range(1, size + 1):
            _check_size(size * len(self.terms) * len(adjugate.terms), weighted_entries)
            step = self @ adjugate
            trace = Add(*(step[row, row] for row in range(size)))
            coefficients.append(trace / order)
            if order < size:
                adjugate = identity * coefficients[-1] - step
        return coefficients, adjugate

    def leading_minors(self) -> Iterator[Expr]:
        """The leading principal minors, by size, for Sylvester's test of positive definiteness.

        They are reliable only up to the first that is zero.
        """
        if self.as_multiple:
            scalar, rational = self.as_multiple
            integers, denominator = rational.numer_denom()
            permutation, _, _, upper = integers.fflu()  # without a swap of rows, the pivots are the minors
            for row in range(self.height):
                minor = fmpq(upper[row, row] * permutation[row, row], denominator ** (row + 1))
                yield power(scalar, row + 1) * to_rational(minor)
        else:
            for size in range(1, self.height + 1):
                yield Matrix.of([entries[:size] for entries in self.rows[:size]]).determinant


def _check_size(pairs: int, entries: int) -> None:
    """Raise LimitError if it is too much work to compute `pairs` rational matrices of `entries` entries each."""
    if pairs > _MOST_PAIRS or pairs * entries > _MOST_ENTRIES:
        raise LimitError("a matrix mixes too many different irrational numbers or symbols; give some as decimals")


def _rational_multiples(scalar: Expr) -> Iterator[tuple[Expr, fmpq]]:
    """The terms of a scalar, as pairs (factor, rational multiple)."""
    if scalar is S.One:
        yield scalar, _ONE
        return
    for term in Add.make_args(scalar):
        multiple, factor = term.as_coeff_Mul()
        yield factor, to_flint(multiple)


def _linear_combination(height: int, width: int, terms: Iterable[tuple[Expr, fmpq_mat]]) -> Matrix:
    """Σ scalar * part, over pairs of any scalar and a rational matrix."""
    sums: dict[Expr, fmpq_mat] = {}
    for scalar, part in terms:
        for factor, multiple in _rational_multiples(scalar):
            scaled = part if multiple == 1 else part * multiple
            sums[factor] = sums[factor] + scaled if factor in sums else scaled
    zero = fmpq_mat(height, width)
    return Matrix(height, width, {factor: part for factor, part in sums.items() if part != zero})
