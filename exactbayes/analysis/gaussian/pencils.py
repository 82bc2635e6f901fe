"""The determinant and the inverse of a matrix pencil U + sV, as polynomials in s.

The distribution of a quadratic in normal variables, and the distances between two normal vectors, are computed from
these polynomials. A ball is an interval that is proved to hold a number. A `Matrix` is held as a sum of *terms*, each a
scalar such as sqrt(5) times a rational matrix.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import count, product

from flint import arb, arb_mat, ctx, fmpq_mat, fmpq_poly, fmpz, fmpz_mat, fmpz_poly, nmod_mat
from sympy import Add, Atom, Expr, S, Tuple

from exactbayes.analysis.gaussian.matrices import Matrix
from exactbayes.analysis.polynomials import Polynomial
from exactbayes.symbolic.build import divide, power
from exactbayes.symbolic.enclosure import enclose
from exactbayes.symbolic.nodes import BallOf, Node
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.rationals import to_rational

_EXACT_SIZE = 32  # rows × terms, past which the coefficients of an irrational matrix are enclosed and not written out
_ALWAYS_EXACT_ROWS = 3


def pencil(base: Matrix, slope: Matrix, left: Matrix, right: Matrix) -> tuple[Polynomial, Polynomial]:
    """D(s) = det(U + sV) / det U and N(s) = D(s) leftᵀ (U + sV)⁻¹ right, for U = `base` and V = `slope`.

    N comes from the determinant lemma: det(U + s(V + right leftᵀ)) / det U = D + sN. The two store equally many
    coefficients, of which the last may be zero.
    """
    if not slope.terms:
        return Polynomial.of([S.One]), Polynomial.of([left.dot(base.inverse @ right)])
    if not (base.as_multiple and slope.as_multiple):
        slope, right = base.inverse @ slope, base.inverse @ right
        base = Matrix.identity(base.height)
    if base.as_multiple and slope.as_multiple:
        return _pencil_of_multiples(base.as_multiple, slope.as_multiple, left, right)
    return _pencil_from_identity(slope, left, right)


def _pencil_of_multiples(
    base: tuple[Expr, fmpq_mat], slope: tuple[Expr, fmpq_mat], left: Matrix, right: Matrix
) -> tuple[Polynomial, Polynomial]:
    """`pencil`, where U and V are each a scalar times a rational matrix. N is linear in `left` and in `right`."""
    base_scalar, rational_base = base
    slope_scalar, rational_slope = slope
    determinant = _rational_determinant(rational_base, rational_slope)
    increments = []  # pairs (scalar, sN of one term of each vector)
    for (left_factor, left_part), (right_factor, right_part) in product(left.terms.items(), right.terms.items()):
        updated = _rational_determinant(rational_base, rational_slope + right_part * left_part.transpose())
        increments.append((divide(left_factor * right_factor, base_scalar), updated - determinant))
    ratio = divide(slope_scalar, base_scalar)
    d, n = [], []
    for order in range(determinant.length()):
        scale = power(ratio, order)
        d.append(scale * to_rational(determinant[order]))
        n.append(scale * Add(*(scalar * to_rational(increment[order + 1]) for scalar, increment in increments)))
    return Polynomial.of(d), Polynomial.of(n)


def _pencil_from_identity(slope: Matrix, left: Matrix, right: Matrix) -> tuple[Polynomial, Polynomial]:
    """`pencil`, for U = I and any V."""
    is_small = slope.height * len(slope.terms) <= _EXACT_SIZE or slope.height <= _ALWAYS_EXACT_ROWS
    is_exact = is_small or any(part.is_symbolic for part in (slope, left, right))

    def coefficients(matrix: Matrix) -> list[Expr]:
        """The coefficients of det(I + s matrix), from the constant up."""
        return matrix.faddeev_leverrier[0] if is_exact else _enclosed_coefficients(matrix)

    plain = coefficients(slope)
    updated = coefficients(slope + right @ left.transposed())
    increments = [new - old for new, old in zip(updated[1:], plain[1:], strict=True)]
    return Polynomial.of(plain), Polynomial.of([*increments, S.Zero])


def _enclosed_coefficients(matrix: Matrix) -> list[Expr]:
    """The coefficients of det(I + sM), as expressions (`MinorSum`) that are evaluated only numerically.

    Each row of M lies in the span of the rows of its terms' rational matrices, so a minor whose order exceeds the
    dimension of that span is exactly zero.
    """
    gram = sum((part.transpose() * part for part in matrix.terms.values()), fmpq_mat(matrix.width, matrix.width))
    rank = gram.rank()
    entries = _Entries(Tuple(*(Tuple(*row) for row in matrix.rows)))
    sums = [MinorSum(S(order), entries) for order in range(1, rank + 1)]
    return [S.One, *sums, *[S.Zero] * (matrix.height - rank)]


class _Entries(Atom):
    """A matrix of numbers as a leaf of an expression, so that a walk over the expression does not visit them all."""

    rows: Tuple

    def __new__(cls, rows: Tuple) -> "_Entries":
        leaf = super().__new__(cls)
        leaf.rows = rows
        return leaf

    def __getnewargs__(self) -> tuple[Tuple]:
        return (self.rows,)

    def _hashable_content(self) -> tuple[Tuple]:
        """What SymPy compares and hashes."""
        return (self.rows,)


class MinorSum(Node):
    """The coefficient of s^k in det(I + sM): the sum of the principal minors of order k. Its arguments are k, M."""

    has_closed_form = False
    spare_bits = 512

    def enclose(self, ball_of: BallOf) -> arb:
        """A ball that holds the value; `ball_of` encloses its parts."""
        order, entries = self.args
        return _minor_sums(entries, (ctx.prec + 255) // 256 * 256)[order.p]


@lru_cache(maxsize=16)
def _minor_sums(entries: _Entries, bits: int) -> list[arb]:
    """Balls for all coefficients of det(I + sM), which are those of the characteristic polynomial of -M, reversed."""
    with working_precision(bits + 4 * len(entries.rows)):
        negated = arb_mat([[-enclose(entry) for entry in row] for row in entries.rows])
        return list(reversed(negated.charpoly().coeffs()))


def _rational_determinant(base: fmpq_mat, slope: fmpq_mat) -> fmpq_poly:
    """det(U + sV) / det U, for rational U and V.

    The characteristic polynomial of U⁻¹V is the same thing, but the long denominators of U⁻¹ make it far slower.
    """
    whole_base, base_denominator = base.numer_denom()
    whole_slope, slope_denominator = slope.numer_denom()
    base_determinant = whole_base.det()
    whole = _integer_determinant(whole_base, whole_slope, base_determinant)
    return whole(fmpq_poly([0, base_denominator], slope_denominator)) / base_determinant


def _integer_determinant(base: fmpz_mat, slope: fmpz_mat, base_determinant: fmpz) -> fmpq_poly:
    """det(U + sV), for integer U and V, from its residues modulo primes by the Chinese remainder theorem."""
    # By Cauchy no coefficient exceeds the greatest |det| on |s| = 1, and by Hadamard that is at most this product.
    bound = fmpz(1)
    for base_norm, slope_norm in zip(_row_norms(base), _row_norms(slope), strict=True):
        bound *= base_norm + slope_norm
    known, modulus = fmpz_poly(), fmpz(1)
    primes = (prime for prime in map(_prime, count()) if base_determinant % prime)
    while modulus <= 2 * bound:
        prime = next(primes)
        reduced = (-nmod_mat(base, prime).solve(nmod_mat(slope, prime))).charpoly()
        residue = fmpz_poly([int(entry) for entry in reversed((reduced * base_determinant).coeffs())])
        weight = modulus * pow(int(modulus % prime), -1, prime)  # 1 modulo the prime, 0 modulo the earlier ones
        known += (residue - known) * weight
        modulus *= prime
        known = fmpz_poly([entry % modulus for entry in known.coeffs()])
    half = modulus // 2
    return fmpq_poly([(known[order] + half) % modulus - half for order in range(base.nrows() + 1)])


def _row_norms(matrix: fmpz_mat) -> Iterator[fmpz]:
    """An integer above the Euclidean norm of each row."""
    squares = matrix * matrix.transpose()
    return (squares[row, row].isqrt() + 1 for row in range(matrix.nrows()))


@lru_cache(maxsize=4096)
def _prime(index: int) -> int:
    """The prime number `index` of a fixed list of distinct primes that fit in a machine word.

    It is the first prime after 2^60 + index * 2^20. They are distinct, as gaps between primes there are far below 2^20.
    """
    start = (1 << 60) + (index << 20) + 1
    return next(candidate for candidate in count(start, 2) if fmpz(candidate).is_prime())
