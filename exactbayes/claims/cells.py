"""Points and open intervals of the line, and the proved signs of formulas in X on them.

A *cell* is a single point or an open interval of the real variable X. Cutting the line into cells, on each of which a
formula has one sign (-1, 0 or 1), decides where an inequality holds. The *order* of a factor is its exponent.
A formula *touches* zero where it is zero without changing sign, as x² does at 0.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from sympy import Expr

from exactbayes.analysis.products import varies
from exactbayes.analysis.roots.formula_pieces import UnusableFormula, signed_pieces
from exactbayes.analysis.roots.monotone import fraction_between
from exactbayes.analysis.terms import X
from exactbayes.caching import cached_property
from exactbayes.claims.domains import OutOfReach
from exactbayes.errors import DomainError
from exactbayes.symbolic.balls import ends_of
from exactbayes.symbolic.cases.assumptions import Assumptions, assuming
from exactbayes.symbolic.cases.identities import is_zero
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.functions.base import Function
from exactbayes.symbolic.nodes import INFINITIES, nodes_in
from exactbayes.symbolic.rationals import to_rational
from exactbayes.symbolic.signs.factoring import sign_factors
from exactbayes.symbolic.signs.proved import ball_sign, known_sign, sign
from exactbayes.symbolic.substitution import substitute

_SAMPLE_BITS = 256


class SplitCell(Exception):
    """Raised when a formula has more than one sign on a cell, so that the caller goes on with smaller cells.

    `cells` make up the cell, in ascending order. They are cut at the zeros of one factor of the formula.
    """

    def __init__(self, cells: Sequence["SignCell"]) -> None:
        super().__init__()
        self.cells = cells


@dataclass
class SignCell:
    """The open interval from `low` to `high`, or the point if they are the same.

    `factors` remembers the factors of each formula, with their orders, and `signs` the sign of each factor. Both are
    inherited from wider cells, since a sign cannot be proved anew right up to the factor's own root.
    """

    low: Expr
    high: Expr
    signs: dict[Expr, int] = field(default_factory=dict)
    factors: dict[Expr, dict[Expr, int]] = field(default_factory=dict)

    @property
    def is_point(self) -> bool:
        """Whether it is a single point, whose ends are one object."""
        return self.low is self.high

    @cached_property
    def sample(self) -> Expr:
        """The point itself, or a rational inside the interval."""
        return self.low if self.is_point else to_rational(fraction_between(self.low, self.high))

    @cached_property
    def _bounds(self) -> Assumptions:
        """The assumption that X lies between two rationals, at or just outside the ends; none for a point."""
        relations = []
        if self.low not in INFINITIES and not self.is_point:
            relations.append(Relation(_rational_bounds(self.low)[0], "<", X))
        if self.high not in INFINITIES and not self.is_point:
            relations.append(Relation(X, "<", _rational_bounds(self.high)[1]))
        return Assumptions(tuple(relations))

    def sign(self, formula: Expr, *, but_for_touches: bool = False) -> int:
        """The sign on all of the cell, of a formula that is defined and has no kink there.

        It raises SplitCell if the cell must first be cut at zeros. With `but_for_touches`, the formula may also touch
        zero on the cell, which does no harm to an inequality with <= or >=.
        """
        if not varies(formula) or (self.is_point and self.low.is_Rational):
            return sign(substitute(formula, {X: self.low}))
        if self.is_zero(formula):
            return 0
        factors = self._factors_of(formula)
        if any(self.signs.get(factor) == 0 for factor, order in factors.items() if order > 0):
            return 0
        product = 1
        for factor, order in factors.items():
            if factor not in self.signs:
                self.signs[factor] = self._sign_of_factor(factor, but_for_touches)
            if self.signs[factor] == 0 and order < 0:
                raise OutOfReach(formula)
            product *= self.signs[factor] ** abs(order)
        return product

    def _factors_of(self, formula: Expr) -> dict[Expr, int]:
        """Factors, with their orders, whose product has the sign of the formula on the cell."""
        if formula not in self.factors:
            with assuming(self._bounds):
                self.factors[formula] = sign_factors(formula)
        return self.factors[formula]

    def is_zero(self, formula: Expr) -> bool:
        """Whether the cell is an interval, and the formula is proved to be zero on all of it."""
        if self.is_point or ball_sign(substitute(formula, {X: self.sample}), _SAMPLE_BITS):
            return False
        with assuming(self._bounds):
            return is_zero(formula)

    def _sign_of_factor(self, factor: Expr, but_for_touches: bool) -> int:
        """The sign of one factor. If it has zeros on the cell, they are isolated and SplitCell is raised."""
        if self.is_point or not varies(factor):
            return sign(substitute(factor, {X: self.low}))
        with assuming(self._bounds):
            proved = known_sign(factor)
        if proved is not None:
            return proved
        _check_is_analytic(factor)
        sign(substitute(factor, {X: self.sample}))  # it refuses a factor that is identically 0, but not provably so
        zeros, signs = _chart(factor, self.low, self.high, but_for_touches)
        if not zeros:
            return signs[0]
        raise SplitCell(list(self._cut(factor, zeros, signs)))

    def _cut(self, factor: Expr, zeros: Sequence[Expr], signs: Sequence[int]) -> Iterator["SignCell"]:
        """The intervals between the factor's zeros, where it has these signs, and the zeros themselves, ascending."""
        for (low, high), side in zip(pairwise([self.low, *zeros, self.high]), signs, strict=True):
            if low is not self.low:
                yield SignCell(low, low, self.signs | {factor: 0}, dict(self.factors))
            yield SignCell(low, high, self.signs | {factor: side}, dict(self.factors))


def _check_is_analytic(formula: Expr) -> None:
    """Raise OutOfReach unless each function of X in it is analytic inside its domain, as root isolation needs."""
    for node in nodes_in(formula):
        if varies(node) and not (isinstance(node, Function) and node.is_analytic):
            raise OutOfReach(node)


def _rational_bounds(number: Expr) -> tuple[Expr, Expr]:
    """Two close rationals with low <= number <= high."""
    if number.is_Rational:
        return number, number
    low, high = ends_of(ball_at(number, 64))
    return to_rational(low), to_rational(high)


def _chart(function: Expr, low: Expr, high: Expr, but_for_touches: bool) -> tuple[list[Expr], list[int]]:
    """The zeros of a continuous function on an open interval, ascending, and its signs between them."""
    try:
        pieces = signed_pieces(function, low, high, at_touches=not but_for_touches)
    except (DomainError, UnusableFormula):
        raise OutOfReach(function) from None
    zeros, signs = [], [pieces[0][1]]
    for piece, side in pieces[1:]:
        if side != signs[-1] or (not but_for_touches and sign(substitute(function, {X: piece.low})) == 0):
            zeros.append(piece.low)
            signs.append(side)
    return zeros, signs
