"""The heights of densities of one feature, that is, their values p(x), at many points.

Points are exact fractions, and heights are *balls* (`arb`): midpoints with proved error bounds. Floats would lose a
width of 1 at a mean of 10^18.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence

import numpy as np
from flint import arb, fmpq
from sympy import Expr

from exactbayes.analysis.terms import Term, X
from exactbayes.distributions.base import Distribution, OneFeature
from exactbayes.errors import LimitError
from exactbayes.plots.floats import Floats, exact_point, float_log
from exactbayes.symbolic.enclosure import ball_at, enclose
from exactbayes.symbolic.precision import working_precision

Ends = tuple[fmpq | None, fmpq | None]  # of an interval; None is infinite

MOST_PARAMETER_BITS = 3330  # of a parameter's size or of its reciprocal: 2^3330 is about 10^1000


def parameter_bits(distributions: Iterable[Distribution]) -> int:
    """How extreme the parameters are, in bits, from which a precision and a range of scales are chosen.

    It is the largest |log2| of a parameter or of a fraction's denominator, which bounds how close two parameters are.
    """
    most = 1
    for parameter in _finite_parameters(distributions):
        mantissa, exponent = ball_at(parameter, 64).mid().man_exp()
        size = abs(int(exponent) + mantissa.bit_length())
        if size > MOST_PARAMETER_BITS:
            raise LimitError("a parameter is beyond 1e1000 or 1e-1000, the limit for a plot; change the unit of x")
        most = max(most, size)
        if parameter.is_Rational:
            most = max(most, min(parameter.q.bit_length(), MOST_PARAMETER_BITS))
    return most


def _finite_parameters(distributions: Iterable[Distribution]) -> set[Expr]:
    """All the parameters but those that are infinite."""
    return {parameter for law in distributions for parameter in law.parameters() if not is_infinite_end(parameter)}


def is_infinite_end(number: Expr) -> bool:
    """Whether it is ∞ or -∞."""
    return bool(number.is_Number and not number.is_Rational)


def bits_for_heights(distributions: Iterable[Distribution]) -> int:
    """A precision at which the densities can be drawn, however large, small or close their parameters are."""
    return 192 + 5 * parameter_bits(distributions)


class DensityCurve:
    """A density or probability function of one feature, ready to be evaluated often at a precision of `bits`.

    `piece_ends` has the ends of each piece on which one formula holds, and `edges` has the finite ones, ascending.
    """

    def __init__(self, distribution: OneFeature, bits: int) -> None:
        self.bits = bits
        self.is_count = distribution.is_count
        pieces = distribution.pieces()
        self.piece_ends: list[Ends] = [(self._end(piece.low), self._end(piece.high)) for piece in pieces]
        self.edges = sorted({end for ends in self.piece_ends for end in ends if end is not None})
        self._inner_starts = [low for low, _ in self.piece_ends[1:] if low is not None]
        with working_precision(bits):
            self._terms = [list(map(_enclosed_term, piece.terms)) for piece in pieces]

    def _end(self, end: Expr) -> fmpq | None:
        """The end of a piece as a fraction, or None if it is infinite."""
        return None if is_infinite_end(end) else exact_point(end, self.bits)

    @property
    def support(self) -> Ends:
        """The start of the first piece and the end of the last."""
        return self.piece_ends[0][0], self.piece_ends[-1][1]

    def height(self, point: fmpq, statistics: dict[Expr, arb]) -> arb:
        """The density at a point: Σ weight * exp(constant + Σ coefficient * statistic(point)) over its piece's terms.

        A statistic is a function of x, such as x² or ln x. Call this at the curve's precision. `statistics` caches
        their values at this point, for other curves.
        """
        index, total = bisect_right(self._inner_starts, point), arb(0)
        low, high = self.piece_ends[index]
        if (low is not None and point < low) or (high is not None and point >= high):
            return total
        for weight, exponent, coefficients in self._terms[index]:
            for statistic, coefficient in coefficients:
                if statistic not in statistics:
                    statistics[statistic] = enclose(statistic, {X: arb(point)})
                exponent += coefficient * statistics[statistic]
            total += weight * exponent.exp()
        return total


def _enclosed_term(term: Term) -> tuple[arb, arb, list[tuple[Expr, arb]]]:
    """One term of a density with its numbers as balls: its weight, its constant, and each statistic's coefficient."""
    coefficients = [(statistic, enclose(coefficient)) for statistic, coefficient in term.shape.items()]
    return enclose(term.weight), enclose(term.constant), coefficients


def heights_at(curves: Sequence[DensityCurve], points: Iterable[fmpq]) -> list[list[arb]]:
    """The heights, with a row for each point and a column for each curve."""
    rows = []
    with working_precision(curves[0].bits):
        for point in points:
            statistics: dict[Expr, arb] = {}
            rows.append([curve.height(point, statistics) for curve in curves])
    return rows


def split_logs(rows: Sequence[Sequence[arb]], bits: int) -> tuple[Floats, Floats]:
    """The logarithms of the heights in two parts: ln(greatest height) at each point, and ln(height / greatest height).

    The second has a row for each class. Keeping the parts apart preserves the ratios between the classes even where
    every density is as small as exp(-10^18).
    """
    with working_precision(bits):
        tops = [max((height.mid() for height in row if height > 0), default=arb(1)) for row in rows]
        relative = [[float_log(height / top) for height in row] for row, top in zip(rows, tops, strict=True)]
        return np.array([float_log(top) for top in tops]), np.array(relative).T
