"""Points and open intervals of the line, and the proved signs of formulas in X on them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import prod

from sympy import Expr

from exactbayes.analysis.formula_pieces import signed_pieces
from exactbayes.analysis.products import varies
from exactbayes.analysis.roots.monotone import fraction_between
from exactbayes.analysis.terms import X
from exactbayes.caching import cached_property
from exactbayes.claims.domains import OutOfReach
from exactbayes.errors import InputError
from exactbayes.symbolic import functions as nodes
from exactbayes.symbolic.balls import ends_of
from exactbayes.symbolic.build import INFINITIES
from exactbayes.symbolic.cases.assumptions import Assumptions, assuming
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.nodes import nodes_in
from exactbayes.symbolic.rationals import to_rational
from exactbayes.symbolic.signs.identities import is_zero
from exactbayes.symbolic.signs.proved import ball_sign, known_sign, sign
from exactbayes.symbolic.signs.sign_factors import sign_factors
from exactbayes.symbolic.substitution import substitute

# The functions whose roots can be isolated. Each is analytic inside its domain.
_ANALYTIC = (nodes.Exp, nodes.Log, nodes.Power, nodes.Phi, nodes.Erf, nodes.Erfc, nodes.Atan)
_SAMPLE_BITS = 256


class Split(Exception):
    """A formula has no one sign on the cell. It has one on each of these, which make up the cell, in order."""

    def __init__(self, cells: Sequence["Cell"]) -> None:
        self.cells = cells


@dataclass
class Cell:
    """The open interval from `low` to `high`, or the point if they are the same.

    `signs` and `factors` are inherited from wider cells: a sign cannot be proved anew up to the formula's own root.
    """

    low: Expr
    high: Expr
    signs: dict[Expr, int] = field(default_factory=dict)
    factors: dict[Expr, dict[Expr, int]] = field(default_factory=dict)

    @property
    def is_point(self) -> bool:
        return self.low is self.high

    @cached_property
    def sample(self) -> Expr:
        return self.low if self.is_point else to_rational(fraction_between(self.low, self.high))

    @cached_property
    def _bounds(self) -> Assumptions:
        """Rationals that X lies between."""
        relations = []
        if self.low not in INFINITIES and not self.is_point:
            relations.append(Relation(_rational_bounds(self.low)[0], "<", X))
        if self.high not in INFINITIES and not self.is_point:
            relations.append(Relation(X, "<", _rational_bounds(self.high)[1]))
        return Assumptions(tuple(relations))

    def sign(self, formula: Expr, *, but_for_touches: bool = False) -> int:
        """The sign on all of the cell, of a formula that has a value and no kink there. It may raise Split.

        With `but_for_touches`, the formula may also be zero at points where it does not change sign.
        """
        if not varies(formula) or (self.is_point and self.low.is_Rational):
            return sign(substitute(formula, {X: self.low}))
        if self.is_zero(formula):
            return 0
        if formula not in self.factors:
            with assuming(self._bounds):
                self.factors[formula] = sign_factors(formula)
        factors = self.factors[formula]
        if any(self.signs.get(factor) == 0 for factor, order in factors.items() if order > 0):
            return 0
        for factor in factors:
            if factor not in self.signs:
                self.signs[factor] = self._sign_of_factor(factor, but_for_touches)
            if self.signs[factor] == 0 and factors[factor] < 0:
                raise OutOfReach(formula)
        return int(prod(self.signs[factor] ** abs(order) for factor, order in factors.items()))

    def is_zero(self, formula: Expr) -> bool:
        """True only if it is proved to be zero on all of an interval."""
        if self.is_point or ball_sign(substitute(formula, {X: self.sample}), _SAMPLE_BITS):
            return False
        with assuming(self._bounds):
            return is_zero(formula)

    def _sign_of_factor(self, factor: Expr, but_for_touches: bool) -> int:
        if self.is_point or not varies(factor):
            return sign(substitute(factor, {X: self.low}))
        with assuming(self._bounds):
            if (proved := known_sign(factor)) is not None:
                return proved
        for node in nodes_in(factor):
            if varies(node) and not isinstance(node, _ANALYTIC):
                raise OutOfReach(node)
        sign(substitute(factor, {X: self.sample}))  # it refuses a zero in disguise, which has no isolated roots
        zeros, signs = _chart(factor, self.low, self.high, but_for_touches)
        if not zeros:
            return signs[0]
        raise Split(list(self._cut(factor, zeros, signs)))

    def _cut(self, factor: Expr, zeros: Sequence[Expr], signs: Sequence[int]) -> Iterator["Cell"]:
        for (low, high), side in zip(pairwise([self.low, *zeros, self.high]), signs, strict=True):
            if low is not self.low:
                yield Cell(low, low, self.signs | {factor: 0}, dict(self.factors))
            yield Cell(low, high, self.signs | {factor: side}, dict(self.factors))


def _rational_bounds(number: Expr) -> tuple[Expr, Expr]:
    if number.is_Rational:
        return number, number
    low, high = ends_of(ball_at(number, 64))
    return to_rational(low), to_rational(high)


def _chart(function: Expr, low: Expr, high: Expr, but_for_touches: bool) -> tuple[list[Expr], list[int]]:
    """The zeros of a continuous function on an open interval, ascending, and its signs between them."""
    try:
        pieces = signed_pieces(function, low, high, at_touches=not but_for_touches)
    except InputError:
        raise OutOfReach(function) from None
    zeros, signs = [], [pieces[0][1]]
    for piece, side in pieces[1:]:
        may_touch = not but_for_touches and side == signs[-1]
        if side != signs[-1] or (may_touch and sign(substitute(function, {X: piece.low})) == 0):
            zeros.append(piece.low)
            signs.append(side)
    return zeros, signs
