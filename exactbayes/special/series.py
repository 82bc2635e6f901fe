"""Series 1 + ratio(0) + ratio(0) ratio(1) + ... whose ratio is a quotient of polynomials: exactly, or as a ball."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

from flint import arb, ctx, fmpq, fmpz, fmpz_poly

from exactbayes import limits
from exactbayes.errors import LimitError

Number: TypeAlias = fmpq | arb  # a parameter: exact if it is rational
_Part = TypeVar("_Part")
_Run = tuple[Any, Any, Any]  # (P, Q, T): the ratios of a run multiply to P/Q, and its terms add up to T/Q

_BLOCK = 32  # terms that one evaluation of three polynomials covers, which keeps the loop over them out of Python


def balanced(leaf: Callable[[int], _Part], join: Callable[[_Part, _Part], _Part], indices: range) -> _Part:
    """Binary splitting: the leaves joined in order, halves first, so that big numbers meet numbers of their size."""
    if len(indices) == 1:
        return leaf(indices[0])
    half = len(indices) // 2
    return join(balanced(leaf, join, indices[:half]), balanced(leaf, join, indices[half:]))


def _join(left: _Run, right: _Run) -> _Run:
    return left[0] * right[0], left[1] * right[1], left[2] * right[1] + left[0] * right[2]


@dataclass(frozen=True)
class Series:
    """`count` terms; term k + 1 is term k times top(k) / bottom(k). The polynomials hold integers or balls."""

    top: Any
    bottom: Any
    count: int

    def _block(self, least_count: int) -> tuple[int, _Run]:
        """A length, and the run of that length from k as polynomials in k."""
        length, run = 1, (self.top, self.bottom, self.bottom)
        while isinstance(self.top, fmpz_poly) and length < _BLOCK and 16 * length < least_count:
            shift = fmpz_poly([length, 1])
            length, run = 2 * length, _join(run, (run[0](shift), run[1](shift), run[2](shift)))
        return length, run

    def _run(self, start: int, stop: int, length: int, block: _Run) -> _Run:
        top, bottom, total = block
        whole = stop - (stop - start) % length
        run = (1, 1, 0)
        if whole > start:
            run = balanced(lambda k: (top(k), bottom(k), total(k)), _join, range(start, whole, length))
        return run if whole == stop else _join(run, self._run(whole, stop, 1, (self.top, self.bottom, self.bottom)))

    def exact(self) -> tuple[fmpz, fmpz]:
        """The sum as a numerator and a denominator, not in lowest terms."""
        top, bottom, total = self._run(0, self.count - 1, *self._block(self.count))
        return fmpz(total + top), fmpz(bottom)

    def ball(self, ratios_fall: bool) -> arb:
        """The sum of positive terms. If the ratios never rise, a geometric series bounds the negligible ones."""
        length, block = self._block(self.count)
        is_exact = isinstance(self.top, fmpz_poly)
        chunk = length * max(4, ctx.prec // 256)
        most = limits.TAIL_TERMS if is_exact else limits.TAIL_TERMS // (100 + ctx.prec // 10)
        if self.count > most and not (ratios_fall and self._fades_within(most)):
            raise LimitError(f"a tail probability needs more than {most} terms, the limit; use smaller sizes")
        term, total, negligible = arb(1), arb(0), arb(2) ** -ctx.prec
        for start in range(0, self.count - 1, chunk):
            if ratios_fall and term < negligible and (ratio := self._ratio(start)) < 1:
                return total.union(total + term / (1 - ratio))
            top, bottom, added = self._run(start, min(start + chunk, self.count - 1), length, block)
            term /= bottom
            term, total = term * top, total + term * added
        return total + term

    def _ratio(self, k: int) -> arb:
        return arb(self.top(k)) / self.bottom(k)

    def _fades_within(self, terms: int) -> bool:
        """A guess, from the ratio half-way."""
        return bool(self._ratio(terms // 2) ** terms < arb(2) ** -ctx.prec)
