"""The determinant and the inverse of U + sV, as polynomials in s. A polynomial is its coefficients, lowest first."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import count, product

from flint import arb, arb_mat, ctx, fmpq_mat, fmpq_poly, fmpz, fmpz_mat, fmpz_poly, nmod_mat
from sympy import Add, Atom, Expr, S, Tuple

from exactbayes.analysis.gaussian.matrices import Matrix
from exactbayes.symbolic.build import divide, power
from exactbayes.symbolic.enclosure import enclose
from exactbayes.symbolic.nodes import BallOf, Node
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.rationals import to_rational

Polynomial = tuple[Expr, ...]

_EXACT_SIZE = 32  # rows × terms, past which the coefficients of an irrational matrix are enclosed and not written out


def pencil(base: Matrix, slope: Matrix, left: Matrix, right: Matrix) -> tuple[Polynomial, Polynomial]:
    """D and N, of equal length, with D = det(U + sV) / det U and N / D = leftᵀ (U + sV)⁻¹ right.

    N comes from the determinant lemma: det(U + s(V + right leftᵀ)) / det U = D + sN.
    """
    size = base.height
    if not slope.terms:
        return (S.One,), (left.dot(base.inverse @ right),)
    if not (base.as_multiple and slope.as_multiple):
        base, slope, right = Matrix.identity(size), base.inverse @ slope, base.inverse @ right
    if not (base.as_multiple and slope.as_multiple):
        is_small = size * len(slope.terms) <= _EXACT_SIZE or size <= 3
        is_exact = is_small or any(part.is_symbolic for part in (slope, left, right))
        plain, updated = (
            matrix.faddeev_leverrier[0] if is_exact else _enclosed_coefficients(matrix)
            for matrix in (slope, slope + right @ left.transposed())
        )
        return tuple(plain), (*(new - old for new, old in zip(updated[1:], plain[1:], strict=True)), S.Zero)
    (base_scalar, rational_base), (slope_scalar, rational_slope) = base.as_multiple, slope.as_multiple
    determinant = _rational_determinant(rational_base, rational_slope)
    parts = [
        (
            divide(left_factor * right_factor, base_scalar),
            _rational_determinant(rational_base, rational_slope + right_part * left_part.transpose()) - determinant,
        )
        for (left_factor, left_part), (right_factor, right_part) in product(left.terms.items(), right.terms.items())
    ]
    ratio = divide(slope_scalar, base_scalar)
    scales = list(enumerate(power(ratio, order) for order in range(determinant.length())))
    return (
        tuple(scale * to_rational(determinant[order]) for order, scale in scales),
        tuple(
            scale * Add(*(factor * to_rational(part[order + 1]) for factor, part in parts)) for order, scale in scales
        ),
    )


class _Entries(Atom):
    """A matrix of numbers as a leaf of an expression, so that a walk over the expression does not visit them all."""

    rows: Tuple

    def __new__(cls, rows: Tuple) -> "_Entries":
        leaf: _Entries = super().__new__(cls)
        leaf.rows = rows
        return leaf

    def __getnewargs__(self) -> tuple[Tuple]:
        return (self.rows,)

    def _hashable_content(self) -> tuple[Tuple]:
        return (self.rows,)


class MinorSum(Node):
    """The sum of a matrix's principal minors of one order, which is a coefficient of det(I + sM)."""

    has_closed_form = False
    spare_bits = 512

    def enclose(self, ball_of: BallOf) -> arb:
        order, entries = self.args
        return _minor_sums(entries, -(-ctx.prec // 256) * 256)[order.p]


@lru_cache(maxsize=16)
def _minor_sums(entries: _Entries, bits: int) -> list[arb]:
    with working_precision(bits + 4 * len(entries.rows)):
        return list(reversed(arb_mat([[-enclose(entry) for entry in row] for row in entries.rows]).charpoly().coeffs()))


def _enclosed_coefficients(matrix: Matrix) -> list[Expr]:
    """Each row lies in the span of the terms' rows, so minors larger than the rank of all those are exactly zero."""
    rank = sum((part.transpose() * part for part in matrix.terms.values()), fmpq_mat(matrix.width, matrix.width)).rank()
    entries = _Entries(Tuple(*(Tuple(*row) for row in matrix.rows)))
    sums = [MinorSum(S(order), entries) for order in range(1, rank + 1)]
    return [S.One, *sums, *[S.Zero] * (matrix.height - rank)]


def _rational_determinant(base: fmpq_mat, slope: fmpq_mat) -> fmpq_poly:
    """det(U + sV) / det U, from its residues modulo primes.

    The characteristic polynomial of U⁻¹V is the same thing, but the long denominators of U⁻¹ make it far slower.
    """
    (whole_base, base_denominator), (whole_slope, slope_denominator) = base.numer_denom(), slope.numer_denom()
    base_determinant, size = whole_base.det(), base.nrows()
    # By Cauchy no coefficient exceeds the greatest |det| on |s| = 1, and by Hadamard that is at most this product.
    bound = fmpz(1)
    for base_norm, slope_norm in zip(_row_norms(whole_base), _row_norms(whole_slope), strict=True):
        bound *= base_norm + slope_norm
    known, modulus = fmpz_poly(), fmpz(1)
    primes = (prime for prime in map(_prime, count()) if base_determinant % prime)
    while modulus <= 2 * bound:
        prime = next(primes)
        reduced = (-nmod_mat(whole_base, prime).solve(nmod_mat(whole_slope, prime))).charpoly()
        residue = fmpz_poly([int(entry) for entry in reversed((reduced * base_determinant).coeffs())])
        weight = modulus * pow(int(modulus % prime), -1, prime)  # 1 modulo the prime, 0 modulo the earlier ones
        known, modulus = known + (residue - known) * weight, modulus * prime
        known = fmpz_poly([entry % modulus for entry in known.coeffs()])
    half = modulus // 2
    whole = fmpq_poly([(known[order] + half) % modulus - half for order in range(size + 1)])
    return whole(fmpq_poly([0, base_denominator], slope_denominator)) / base_determinant


def _row_norms(matrix: fmpz_mat) -> Iterator[fmpz]:
    squares = matrix * matrix.transpose()
    return (squares[row, row].isqrt() + 1 for row in range(matrix.nrows()))


@lru_cache(maxsize=4096)
def _prime(index: int) -> int:
    """Distinct primes that fit in a machine word, for the gaps between such primes are far below 2^20."""
    return next(candidate for candidate in count((1 << 60) + (index << 20) + 1, 2) if fmpz(candidate).is_prime())
