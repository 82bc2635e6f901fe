"""Exact matrices whose entries may be irrational or symbolic, with the arithmetic done in flint."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from flint import fmpq, fmpq_mat
from sympy import Add, Expr, Mul, S

from exactbayes.caching import cached_property
from exactbayes.errors import LimitError
from exactbayes.symbolic.build import power
from exactbayes.symbolic.rationals import to_flint, to_rational

_ONE = fmpq(1)
_PAIRS = 50_000  # products of two terms in one product of matrices
_ENTRIES = 20_000_000  # entries of all those products together


@dataclass(frozen=True, eq=False)
class Matrix:
    """A sum of rational matrices, each times a factor such as 1, sqrt(5) or sigma^2. A vector is one column."""

    height: int
    width: int
    terms: dict[Expr, fmpq_mat]  # none is zero

    @staticmethod
    def of(rows: Sequence[Sequence[Expr]]) -> "Matrix":
        height, width = len(rows), len(rows[0])
        rational: list[fmpq | int] = [0] * (height * width)
        terms = []
        for index, entry in enumerate(entry for row in rows for entry in row):
            if not entry.is_Rational:
                terms.append((entry, index))
            elif entry.p:
                rational[index] = to_flint(entry)
        places: dict[Expr, fmpq_mat] = {}
        for entry, index in terms:
            for factor, multiple in _split(entry):
                if factor not in places:
                    _check_size(len(places), height * width)
                    places[factor] = fmpq_mat(height, width)
                places[factor][divmod(index, width)] = multiple
        return _collect(height, width, [(S.One, fmpq_mat(height, width, rational)), *places.items()])

    @staticmethod
    def column(entries: Iterable[Expr]) -> "Matrix":
        return Matrix.of([[entry] for entry in entries])

    @staticmethod
    def diagonal(entries: Sequence[Expr]) -> "Matrix":
        zeros = [S.Zero] * len(entries)
        return Matrix.of([[*zeros[:place], entry, *zeros[place + 1 :]] for place, entry in enumerate(entries)])

    @staticmethod
    def identity(size: int) -> "Matrix":
        return Matrix.diagonal([S.One] * size)

    def __getitem__(self, place: tuple[int, int]) -> Expr:
        entries = [(factor, to_rational(part[place])) for factor, part in self.terms.items() if part[place]]
        parts = [entry if factor is S.One else entry * factor for factor, entry in entries]
        return parts[0] if len(parts) == 1 else Add(*parts)

    @cached_property
    def rows(self) -> tuple[tuple[Expr, ...], ...]:
        return tuple(tuple(self[row, column] for column in range(self.width)) for row in range(self.height))

    @property
    def is_symbolic(self) -> bool:
        return any(factor.free_symbols for factor in self.terms)

    def __add__(self, other: "Matrix") -> "Matrix":
        return _collect(self.height, self.width, [*self.terms.items(), *other.terms.items()])

    def __neg__(self) -> "Matrix":
        return Matrix(self.height, self.width, {factor: -part for factor, part in self.terms.items()})

    def __sub__(self, other: "Matrix") -> "Matrix":
        return self + -other

    def __mul__(self, scalar: Expr) -> "Matrix":
        pairs = product(self.terms.items(), _split(scalar))
        return _collect(self.height, self.width, ((one * two, part * by) for (one, part), (two, by) in pairs))

    def __matmul__(self, other: "Matrix") -> "Matrix":
        _check_size(len(self.terms) * len(other.terms), self.height * other.width)
        pairs = product(self.terms.items(), other.terms.items())
        return _collect(self.height, other.width, ((one * two, part * by) for (one, part), (two, by) in pairs))

    def transposed(self) -> "Matrix":
        return Matrix(self.width, self.height, {factor: part.transpose() for factor, part in self.terms.items()})

    def dot(self, other: "Matrix") -> Expr:
        return (self.transposed() @ other)[0, 0]

    @cached_property
    def as_multiple(self) -> tuple[Expr, fmpq_mat] | None:
        """The matrix as a scalar times one rational matrix, if it is that."""
        if len(self.terms) <= 1:
            return next(iter(self.terms.items()), (S.One, fmpq_mat(self.height, self.width)))
        first = next(iter(self.terms.values()))
        place = next(place for place in product(range(self.height), range(self.width)) if first[place])
        unit = first / first[place]
        return (self[place], unit) if all(part == unit * part[place] for part in self.terms.values()) else None

    @cached_property
    def diagonal_entries(self) -> list[Expr] | None:
        """None unless all other entries are zero."""
        if not all(part.numer_denom()[0].is_diagonal() for part in self.terms.values()):
            return None
        return [self[place, place] for place in range(self.height)]

    @cached_property
    def determinant(self) -> Expr:
        if self.as_multiple:
            scalar, rational = self.as_multiple
            return power(scalar, self.height) * to_rational(rational.det())
        return Mul(*self.diagonal_entries) if self.diagonal_entries else self.faddeev_leverrier[0][-1]

    @cached_property
    def inverse(self) -> "Matrix":
        if self.as_multiple:
            scalar, rational = self.as_multiple
            return _collect(self.height, self.width, [(power(scalar, -1), rational.inv())])
        if self.diagonal_entries:
            return Matrix.diagonal([power(entry, -1) for entry in self.diagonal_entries])
        inverse: Matrix = self.faddeev_leverrier[1] * power(self.determinant, -1)
        return inverse

    @cached_property
    def faddeev_leverrier(self) -> tuple[list[Expr], "Matrix"]:
        """The coefficients of det(I + s M), and the adjugate of M, with no division but by whole numbers."""
        identity = adjugate = Matrix.identity(self.height)
        coefficients, entries = [S.One], self.height**2 * (1 + self.height // 30)  # they lengthen with each step
        for order in range(1, self.height + 1):
            _check_size(self.height * len(self.terms) * len(adjugate.terms), entries)
            step = self @ adjugate
            coefficients.append(Add(*(step[place, place] for place in range(self.height))) / order)
            if order < self.height:
                adjugate = identity * coefficients[-1] - step
        return coefficients, adjugate

    def leading_minors(self) -> Iterator[Expr]:
        """In order of size. They are reliable up to the first that is zero."""
        if self.as_multiple:
            scalar, rational = self.as_multiple
            integers, denominator = rational.numer_denom()
            permutation, _, _, upper = integers.fflu()  # without a swap of rows, the pivots are the minors
            for place in range(self.height):
                minor = fmpq(upper[place, place] * permutation[place, place], denominator ** (place + 1))
                yield power(scalar, place + 1) * to_rational(minor)
        else:
            for size in range(1, self.height + 1):
                yield Matrix.of([row[:size] for row in self.rows[:size]]).determinant


def _check_size(pairs: int, entries: int) -> None:
    if pairs > _PAIRS or pairs * entries > _ENTRIES:
        raise LimitError("a matrix mixes too many different irrational numbers or symbols; give some as decimals")


def _split(scalar: Expr) -> Iterator[tuple[Expr, fmpq]]:
    if scalar is S.One:
        yield scalar, _ONE
        return
    for term in Add.make_args(scalar):
        multiple, factor = term.as_coeff_Mul()
        yield factor, to_flint(multiple)


def _collect(height: int, width: int, terms: Iterable[tuple[Expr, fmpq_mat]]) -> Matrix:
    sums: dict[Expr, fmpq_mat] = {}
    for scalar, part in terms:
        for factor, multiple in _split(scalar):
            scaled = part if multiple == 1 else part * multiple
            sums[factor] = sums[factor] + scaled if factor in sums else scaled
    zero = fmpq_mat(height, width)
    return Matrix(height, width, {factor: part for factor, part in sums.items() if part != zero})
