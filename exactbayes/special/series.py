"""Series 1 + ratio(0) + ratio(0) ratio(1) + ... whose ratio is a quotient of polynomials: exactly, or as a ball.

These sum the tails of discrete distributions. A ball is an interval that is proved to hold the value. A run is a
stretch of consecutive terms, held as described at `_Run`, and a block is a run of a fixed length.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

from flint import arb, arb_poly, ctx, fmpq, fmpz, fmpz_poly

from exactbayes import limits
from exactbayes.errors import LimitError

ExactOrBall: TypeAlias = fmpq | arb  # a parameter: exact if it is rational
_Part = TypeVar("_Part")
# (P, Q, T) of a run of consecutive terms: its ratios multiply to P/Q, and its terms add up to T/Q times the first.
# The three are integers, balls, or polynomials in the index of the run's first term.
_Run: TypeAlias = tuple[Any, Any, Any]

_LONGEST_BLOCK = 32  # terms that one evaluation of three polynomials covers, which keeps that loop out of Python


def binary_splitting(leaf: Callable[[int], _Part], join: Callable[[_Part, _Part], _Part], indices: range) -> _Part:
    """leaf(i) for each index, joined in order but halves first, so that big numbers meet numbers of their size."""
    if len(indices) == 1:
        return leaf(indices[0])
    half = len(indices) // 2
    return join(binary_splitting(leaf, join, indices[:half]), binary_splitting(leaf, join, indices[half:]))


def _join(left: _Run, right: _Run) -> _Run:
    """One run followed by another: (P₁ P₂, Q₁ Q₂, T₁ Q₂ + P₁ T₂)."""
    return left[0] * right[0], left[1] * right[1], left[2] * right[1] + left[0] * right[2]


@dataclass(frozen=True)
class HypergeometricSeries:
    """The sum of `count` terms, of which the first is 1, and term k + 1 is term k times top(k) / bottom(k)."""

    top: fmpz_poly | arb_poly
    bottom: fmpz_poly | arb_poly
    count: int

    def exact(self) -> tuple[fmpz, fmpz]:
        """The sum as a numerator and a denominator, not in lowest terms. The polynomials must hold integers."""
        top, bottom, total = self._run(0, self.count - 1, *self._block())
        return fmpz(total + top), fmpz(bottom)

    def ball(self, ratios_fall: bool) -> arb:
        """A ball that holds the sum, whose terms must be positive.

        `ratios_fall` says that the ratio of consecutive terms never rises. The sum then stops once the terms are
        negligible, and a geometric series bounds the rest.
        """
        self._check_effort(ratios_fall)
        length, block = self._block()
        chunk = length * max(4, ctx.prec // 256)
        term, total, negligible = arb(1), arb(0), arb(2) ** -ctx.prec
        for start in range(0, self.count - 1, chunk):
            if ratios_fall and term < negligible:
                ratio = self._ratio(start)
                if ratio < 1:
                    return total.union(total + term / (1 - ratio))
            top, bottom, added = self._run(start, min(start + chunk, self.count - 1), length, block)
            term /= bottom
            total += term * added
            term *= top
        return total + term

    def _check_effort(self, ratios_fall: bool) -> None:
        """Refuse a series with more terms than the limit, unless its terms seem to become negligible before the limit.

        That is guessed from the ratio half-way to the limit, and only if the ratios never rise.
        """
        is_exact = isinstance(self.top, fmpz_poly)
        most = limits.TAIL_TERMS if is_exact else limits.TAIL_TERMS // (100 + ctx.prec // 10)
        if self.count > most and not (ratios_fall and self._ratio(most // 2) ** most < arb(2) ** -ctx.prec):
            raise LimitError(f"a tail probability needs more than {most} terms, the limit; use smaller sizes")

    def _ratio(self, k: int) -> arb:
        """Term k + 1 over term k."""
        return arb(self.top(k)) / self.bottom(k)

    def _block(self) -> tuple[int, _Run]:
        """A block length that suits `count`, and the run of that length from the index k, as polynomials in k.

        One evaluation of those polynomials then covers a whole block of terms.
        """
        length = 1
        run: _Run = (self.top, self.bottom, self.bottom)
        while isinstance(self.top, fmpz_poly) and length < _LONGEST_BLOCK and 16 * length < self.count:
            shift = fmpz_poly([length, 1])
            run = _join(run, (run[0](shift), run[1](shift), run[2](shift)))
            length *= 2
        return length, run

    def _run(self, start: int, stop: int, length: int, block: _Run) -> _Run:
        """The run of the terms start, ..., stop - 1: as many blocks of the length as fit, and then single terms."""
        top, bottom, total = block
        blocks_stop = stop - (stop - start) % length
        run: _Run = (1, 1, 0)
        if blocks_stop > start:
            run = binary_splitting(lambda k: (top(k), bottom(k), total(k)), _join, range(start, blocks_stop, length))
        if blocks_stop == stop:
            return run
        return _join(run, self._run(blocks_stop, stop, 1, (self.top, self.bottom, self.bottom)))
