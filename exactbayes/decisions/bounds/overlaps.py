"""How much two distributions f and g overlap: the affinity ∫ f^s g^(1-s), taken where both are positive."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from sympy import Add, Expr, Mul, S, Symbol

from exactbayes.analysis.derivatives import derivative
from exactbayes.analysis.gaussian import normal_vectors as gaussians
from exactbayes.analysis.integrals.normalisers import log_integral, log_sum
from exactbayes.analysis.terms import Term
from exactbayes.caching import cached_property
from exactbayes.decisions.spaces.cells import Cell
from exactbayes.decisions.spaces.choice import space_of
from exactbayes.decisions.spaces.gaussian import are_normals
from exactbayes.distributions.base import Distribution
from exactbayes.distributions.counts import Bernoulli, Binomial, Geometric, NegativeBinomial
from exactbayes.distributions.independent import Product, Repeated, factors_of
from exactbayes.errors import CannotTell
from exactbayes.symbolic.build import divide, exp, log, power
from exactbayes.symbolic.nodes import Binder
from exactbayes.symbolic.signs.proved import known_sign, sign
from exactbayes.symbolic.substitution import substitute

EXPONENT = Symbol("s'")  # s, under a name that no user's symbol has
_Masses = tuple[Expr, Expr]  # of f and of g


@dataclass(frozen=True)
class Overlap:
    """Of one feature, or of several with finitely many outcomes. Each `s` is a number in [0, 1], or EXPONENT."""

    first: Any
    second: Any

    @cached_property
    def _parts(self) -> tuple[list[_Masses], list[Cell], list[_Masses]]:
        """The lumps and the cells that both have mass in, and the lumps that one lacks."""
        parts = space_of((self.first, self.second), tuple(self.first.symbols | self.second.symbols)).decomposition()
        if parts is None:
            raise CannotTell("no method is known for the integral over these features")
        lumps, cells = parts.constant_ratio_sets, parts.cells
        shared: list[_Masses] = []
        own: list[_Masses] = []
        for masses in lumps:
            f, g = (S.Zero if _is_empty(mass) else mass for mass in masses)
            (own if S.Zero in (f, g) else shared).append((f, g))
        return shared, cells, own

    @property
    def is_disjoint(self) -> bool:
        return not any(self._parts[:2])

    def is_covered(self, side: int) -> bool:
        """Whether f (side 1) or g (side 0) lies within the other's support."""
        return all(lump[1 - side] is S.Zero for lump in self._parts[2])

    def differences(self) -> list[Expr]:
        """They all vanish just when the likelihood ratio is constant."""
        lumps, cells, _ = self._parts
        ratios = [f * lumps[0][1] - g * lumps[0][0] for f, g in lumps[1:]]
        return ratios + [factor for cell in cells for factor in _ratio(cell).shape.values()]

    def affinity(self, s: Expr) -> Expr:
        lumps, cells, _ = self._parts
        if s.is_Integer and self.is_covered(s.p):
            return S.One
        return Add(*(_mean(f, g, s) for f, g in lumps), *(self._cell_affinity(cell, s) for cell in cells))

    def _cell_affinity(self, cell: Cell, s: Expr) -> Expr:
        if s.is_Integer:
            return (self.first if s is S.One else self.second).mass(cell.low, cell.high)
        if (closed := _log_total(cell, s)) is not None:
            return exp(closed)
        return cell.total(cell.formula(_blend(cell, s)), seek_formula=s.is_Rational)

    def closed_form(self, s: Expr) -> Expr | None:
        """`log_affinity`, where one formula for a whole exponential family gives it."""
        lumps, cells, _ = self._parts
        return _log_total(cells[0], s) if len(cells) == 1 and not lumps else None

    def log_affinity(self, s: Expr) -> Expr:
        closed = None if s.is_Integer else self.closed_form(s)
        return log(self.affinity(s)) if closed is None else closed

    def log_slope(self, s: Expr) -> Expr:
        """The derivative of `log_affinity`."""
        if (closed := self.closed_form(EXPONENT)) is not None:
            return _slope_of(closed, s)
        moment = self._moment(s, S.Zero)
        return moment if moment.is_infinite else divide(moment, self.affinity(s))

    def tilt(self, s: Expr, shift: Expr) -> Expr:
        """A positive multiple of `log_slope` + shift, which costs half as many integrals."""
        return self._moment(s, shift) if self.closed_form(EXPONENT) is None else self.log_slope(s) + shift

    def _moment(self, s: Expr, shift: Expr) -> Expr:
        """∫ f^s g^(1-s) (log(f/g) + shift). It can be -∞ only at s = 0, and +∞ only at s = 1."""
        lumps, cells, _ = self._parts
        parts = [_mean(f, g, s) * (log(divide(f, g)) + shift) for f, g in lumps]
        for cell in cells:
            if (closed := _log_total(cell, EXPONENT)) is not None:
                parts.append(self._cell_affinity(cell, s) * (_slope_of(closed, s) + shift))
            else:
                body = cell.formula(_blend(cell, s)) * (_ratio(cell).exponent + shift)
                parts.append(cell.total(body, seek_formula=s.is_Rational))
        return next((part for part in parts if part.is_infinite), None) or Add(*parts)


@dataclass(frozen=True)
class NormalOverlap(Overlap):
    """Of two multivariate normals."""

    @cached_property
    def _parts(self) -> tuple[list[_Masses], list[Cell], list[_Masses]]:
        return [], [], []

    @property
    def is_disjoint(self) -> bool:
        return False

    def differences(self) -> list[Expr]:
        return [mine - other for mine, other in zip(self.first.parameters(), self.second.parameters(), strict=True)]

    def affinity(self, s: Expr) -> Expr:
        return S.One if s.is_Integer else exp(self.closed_form(s))

    def closed_form(self, s: Expr) -> Expr:
        return gaussians.log_affinity(self.first.gaussian, self.second.gaussian, s)

    def log_slope(self, s: Expr) -> Expr:
        if s is S.One:
            return gaussians.kullback_leibler(self.first.gaussian, self.second.gaussian)
        return gaussians.log_affinity_slope(self.first.gaussian, self.second.gaussian, s)


def _is_empty(mass: Expr) -> bool:
    """A sum or an integral is that of a piece of the support, on which the density is positive."""
    return bool(mass.free_symbols) and not mass.has(Binder) and sign(mass) == 0


def _mean(f: Expr, g: Expr, s: Expr) -> Expr:
    if s.is_Rational:
        return power(f * g, s) if s is S.Half else power(f, s) * power(g, 1 - s)
    return g * exp(s * log(divide(f, g)))


def _ratio(cell: Cell) -> Term:
    first, second = filter(None, cell.terms)
    return first.over(second)


def _blend(cell: Cell, s: Expr) -> Term:
    """f^s g^(1-s) = g (f/g)^s."""
    ratio, (_, second) = _ratio(cell), filter(None, cell.terms)
    tilted = ((statistic, s * factor) for statistic, factor in ratio.shape.items())
    return Term.of(second.constant + s * ratio.constant, *second.shape.items(), *tilted)


def _log_total(cell: Cell, s: Expr) -> Expr | None:
    """By Hölder's inequality the total is finite."""
    return (log_sum if cell.is_discrete else log_integral)(_blend(cell, s), cell.low, cell.high)


def _slope_of(closed: Expr, s: Expr) -> Expr:
    slope = derivative(closed, EXPONENT)
    return slope if s == EXPONENT else substitute(slope, {EXPONENT: s})


@dataclass(frozen=True)
class Factors:
    """Over independent features affinities multiply and divergences add. Each overlap comes with its count."""

    counted: tuple[tuple[Overlap, Expr], ...]

    @classmethod
    def of(cls, first: Distribution, second: Distribution) -> "Factors":
        if first == second:
            return cls(())
        (draw, count), (other, other_count) = _as_draws(first), _as_draws(second)
        if type(first) is type(second) and draw is not first and known_sign(count - other_count) == 0:
            return cls.of(draw, other).repeated(count)
        if isinstance(first, Product) and isinstance(second, Product):
            ours, theirs = factors_of(first), factors_of(second)
            if [factor.dimension for factor in ours] == [factor.dimension for factor in theirs]:
                pairs = Counter(zip(ours, theirs, strict=True)).items()
                return cls(tuple((part, n * times) for pair, n in pairs for part, times in cls.of(*pair).counted))
        return cls((((NormalOverlap if are_normals((first, second)) else Overlap)(first, second), S.One),))

    def repeated(self, count: Expr) -> "Factors":
        """Of so many draws. No draws tell nothing apart, which the formulas give only where the supports are equal."""
        are_supports_equal = count.free_symbols and self.is_covered(0) and self.is_covered(1)
        if not are_supports_equal and sign(count) == 0:
            return Factors(())
        return Factors(tuple((part, count * times) for part, times in self.counted))

    @property
    def is_disjoint(self) -> bool:
        return any(part.is_disjoint for part, _ in self.counted)

    def is_covered(self, side: int) -> bool:
        return all(part.is_covered(side) for part, _ in self.counted)

    def affinity(self, s: Expr) -> Expr:
        if self.is_disjoint:
            return S.Zero
        return Mul(*(power(part.affinity(s), count) for part, count in self.counted))

    def log_affinity(self, s: Expr) -> Expr:
        if self.is_disjoint:
            return S.NegativeInfinity
        return Add(*(count * part.log_affinity(s) for part, count in self.counted))

    def log_slope(self, s: Expr) -> Expr:
        slopes = [(part.log_slope(s), count) for part, count in self.counted]
        return next((slope for slope, _ in slopes if slope.is_infinite), None) or Add(*(a * n for a, n in slopes))

    def tilt(self, s: Expr, shift: Expr) -> Expr:
        """It has the sign of `log_slope` + shift."""
        if len(self.counted) == 1:
            part, count = self.counted[0]
            return part.tilt(s, shift / count)
        slope = self.log_slope(s)
        return slope if slope.is_infinite else slope + shift

    def divergence(self) -> Expr:
        """Kullback and Leibler's ∫ f log(f/g)."""
        return self.log_slope(S.One) if self.is_covered(1) else S.Infinity


def _as_draws(distribution: Distribution) -> tuple[Distribution, Expr]:
    """Within one family, a sum of equally many draws has the likelihood ratio of the draws themselves."""
    if isinstance(distribution, Repeated):
        return distribution.draw, distribution.n
    if isinstance(distribution, Binomial):
        return Bernoulli(distribution.p), distribution.n
    if isinstance(distribution, NegativeBinomial):
        return Geometric(distribution.p, S.Zero), distribution.successes
    return distribution, S.One
