"""The overlap of two distributions f and g that do not split into independent features.

It is measured by the *affinity* ρ(s) = ∫ f^s g^(1-s), or Chernoff coefficient, taken where both are positive. For
discrete outcomes the integral is a sum. Each exponent `s` is a number in [0, 1], or the symbol EXPONENT.

The sample space is split into sets on which f/g is constant, and *cells*: intervals on which f and g are positive and
have one formula each. A `Term` is such a formula, written as exp(constant + Σ coefficient * function of x).
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

from sympy import Add, Expr, S, Symbol

from exactbayes.analysis.derivatives import derivative
from exactbayes.analysis.gaussian import normal_vectors
from exactbayes.analysis.integrals.normalisers import log_integral, log_sum
from exactbayes.analysis.terms import Term
from exactbayes.decisions.spaces.cells import Decomposition, LineCell
from exactbayes.decisions.spaces.choice import space_of
from exactbayes.distributions.base import Distribution
from exactbayes.distributions.multivariate import MultivariateNormal
from exactbayes.errors import CannotTell
from exactbayes.symbolic.build import divide, exp, log, power
from exactbayes.symbolic.nodes import Binder
from exactbayes.symbolic.signs.caches import cached_property_by_facts
from exactbayes.symbolic.signs.proved import sign
from exactbayes.symbolic.substitution import substitute

EXPONENT = Symbol("s'")  # s, under a name that no user's symbol has


@dataclass(frozen=True)
class Overlap(ABC):
    """The affinity ρ(s) of f = `first` and g = `second`, with its logarithm and its slope."""

    first: Distribution
    second: Distribution

    @property
    @abstractmethod
    def is_disjoint(self) -> bool:
        """Whether f and g are nowhere both positive, so that ρ is 0."""

    @abstractmethod
    def is_one_at(self, end: int) -> bool:
        """Whether ρ(end) = 1: at 1, if f lies within the support of g; at 0, if g lies within that of f."""

    @abstractmethod
    def differences(self) -> list[Expr]:
        """Formulas that are all zero just when f/g is constant where both are positive, so that ln ρ is linear in s."""

    @abstractmethod
    def affinity(self, s: Expr) -> Expr:
        """ρ(s)."""

    @abstractmethod
    def closed_form(self, s: Expr) -> Expr | None:
        """ln ρ(s), where one formula for a whole exponential family gives it; otherwise None."""

    @abstractmethod
    def log_slope(self, s: Expr) -> Expr:
        """The derivative of ln ρ at s."""

    def log_affinity(self, s: Expr) -> Expr:
        """ln ρ(s)."""
        closed = None if s.is_Integer else self.closed_form(s)
        return log(self.affinity(s)) if closed is None else closed

    def scaled_slope(self, s: Expr, shift: Expr) -> Expr:
        """A positive multiple of log_slope(s) + shift. For shift = ln(π₁ / π₂), its zero is Chernoff's best s."""
        return self.log_slope(s) + shift


def overlap_of(first: Distribution, second: Distribution) -> Overlap:
    """The overlap of two distributions, by the method that suits them."""
    if isinstance(first, MultivariateNormal) and isinstance(second, MultivariateNormal):
        return NormalOverlap(first, second)
    return SummedOverlap(first, second)


def decomposition_of(likelihoods: Sequence[Distribution], symbols: Sequence[Expr]) -> Decomposition:
    """The sample space of the likelihoods, split into parts that can be summed or integrated over.

    Raises CannotTell if no method is known.
    """
    decomposition = space_of(likelihoods, symbols).decomposition()
    if decomposition is None:
        raise CannotTell("no method is known for the integral over these features")
    return decomposition


@dataclass(frozen=True)
class NormalOverlap(Overlap):
    """The overlap of two multivariate normals, for which everything has a closed form."""

    first: MultivariateNormal
    second: MultivariateNormal

    @property
    def is_disjoint(self) -> bool:
        """Whether f and g are nowhere both positive, so that ρ is 0."""
        return False

    def is_one_at(self, end: int) -> bool:
        """Whether ρ(end) = 1: at 1, if f lies within the support of g; at 0, if g lies within that of f."""
        return True

    def differences(self) -> list[Expr]:
        """The differences of the two normals' parameters, which are all zero just when f = g."""
        return [a - b for a, b in zip(self.first.parameters(), self.second.parameters(), strict=True)]

    def affinity(self, s: Expr) -> Expr:
        """ρ(s) = ∫ f^s g^(1-s)."""
        return S.One if s.is_Integer else exp(self.closed_form(s))

    def closed_form(self, s: Expr) -> Expr:
        """ln ρ(s), which for normals always has a closed form."""
        return normal_vectors.log_affinity(self.first.gaussian, self.second.gaussian, s)

    def log_slope(self, s: Expr) -> Expr:
        """The derivative of ln ρ at s."""
        if s is S.One:
            return normal_vectors.kullback_leibler(self.first.gaussian, self.second.gaussian)
        return normal_vectors.log_affinity_slope(self.first.gaussian, self.second.gaussian, s)


class _Parts(NamedTuple):
    """The sample space in three parts. A set on which f/g is constant is known by its masses under f and under g."""

    shared: list[tuple[Expr, Expr]]  # such sets on which both have mass
    unshared: list[tuple[Expr, Expr]]  # those on which one has none
    cells: Sequence[LineCell]  # intervals on which both have mass, and f/g varies


@dataclass(frozen=True)
class SummedOverlap(Overlap):
    """The overlap for one feature, or for several with finitely many outcomes, summed over parts of the space."""

    @cached_property_by_facts
    def _parts(self) -> _Parts:
        """The sample space, split into sets of constant likelihood ratio and intervals to integrate over."""
        decomposition = decomposition_of((self.first, self.second), tuple(self.first.symbols | self.second.symbols))
        parts = _Parts([], [], decomposition.cells)
        for masses in decomposition.constant_ratio_sets:
            f, g = (S.Zero if _is_zero_in_this_case(mass) else mass for mass in masses)
            if S.Zero in (f, g):
                parts.unshared.append((f, g))
            else:
                parts.shared.append((f, g))
        return parts

    @property
    def is_disjoint(self) -> bool:
        """Whether f and g are nowhere both positive, so that ρ is 0."""
        shared, _, cells = self._parts
        return not shared and not cells

    def is_one_at(self, end: int) -> bool:
        """Whether ρ(end) = 1: at 1, if f lies within the support of g; at 0, if g lies within that of f."""
        return all((f if end == 1 else g) is S.Zero for f, g in self._parts.unshared)

    def differences(self) -> list[Expr]:
        """Formulas that all vanish just when f/g is constant where both are positive."""
        shared, _, cells = self._parts
        cross_products = [f * shared[0][1] - g * shared[0][0] for f, g in shared[1:]]
        return cross_products + [coefficient for cell in cells for coefficient in _ratio(cell).shape.values()]

    def affinity(self, s: Expr) -> Expr:
        """ρ(s) = ∫ f^s g^(1-s)."""
        shared, _, cells = self._parts
        if s.is_Integer and self.is_one_at(s.p):
            return S.One
        return Add(*(_geometric_mean(f, g, s) for f, g in shared), *(_cell_affinity(cell, s) for cell in cells))

    def closed_form(self, s: Expr) -> Expr | None:
        """ln ρ(s), where one formula for a whole exponential family gives it; otherwise None."""
        shared, _, cells = self._parts
        return _closed_log_affinity(cells[0], s) if len(cells) == 1 and not shared else None

    def log_slope(self, s: Expr) -> Expr:
        """The derivative of ln ρ at s."""
        closed = self.closed_form(EXPONENT)
        if closed is not None:
            return _derivative_at(closed, s)
        moment = self._moment(s, S.Zero)
        return moment if moment.is_infinite else divide(moment, self.affinity(s))

    def scaled_slope(self, s: Expr, shift: Expr) -> Expr:
        """A positive multiple of log_slope(s) + shift.

        If ln ρ has no closed form, the multiplier is ρ(s), which saves half of the integrals.
        """
        if self.closed_form(EXPONENT) is None:
            return self._moment(s, shift)
        return super().scaled_slope(s, shift)

    def _moment(self, s: Expr, shift: Expr) -> Expr:
        """ρ(s) (log_slope(s) + shift), computed as ∫ f^s g^(1-s) (ln(f/g) + shift).

        It can be -∞ only at s = 0, and +∞ only at s = 1.
        """
        shared, _, cells = self._parts
        parts = [_geometric_mean(f, g, s) * (log(divide(f, g)) + shift) for f, g in shared]
        for cell in cells:
            closed = _closed_log_affinity(cell, EXPONENT)
            if closed is not None:
                parts.append(_cell_affinity(cell, s) * (_derivative_at(closed, s) + shift))
            else:
                body = cell.formula(_integrand(cell, s)) * (_ratio(cell).exponent + shift)
                parts.append(cell.total(body, seek_formula=s.is_Rational))
        return extended_sum(parts)


def extended_sum(parts: Sequence[Expr]) -> Expr:
    """The sum of parts of which some may be infinite, provided that those all have one sign."""
    for part in parts:
        if part.is_infinite:
            return part
    return Add(*parts)


def _is_zero_in_this_case(mass: Expr) -> bool:
    """Whether a probability that holds symbols is 0. If that depends on them, each possibility is treated separately.

    A probability that holds a sum or an integral is never 0: it is that of a piece of the support, on which the density
    is positive.
    """
    return bool(mass.free_symbols) and not mass.has(Binder) and sign(mass) == 0


def _geometric_mean(f: Expr, g: Expr, s: Expr) -> Expr:
    """f^s g^(1-s), for positive f and g."""
    if s is S.Half:
        return power(f * g, s)
    if s.is_Rational:
        return power(f, s) * power(g, 1 - s)
    return g * exp(s * log(divide(f, g)))


def _ratio(cell: LineCell) -> Term:
    """f/g on the cell."""
    f, g = cast(tuple[Term, Term], cell.terms)  # a cell has two classes with mass
    return f.over(g)


def _integrand(cell: LineCell, s: Expr) -> Term:
    """f^s g^(1-s) = g (f/g)^s on the cell."""
    ratio, g = _ratio(cell), cast(Term, cell.terms[1])
    ratio_to_the_s = ((statistic, s * coefficient) for statistic, coefficient in ratio.shape.items())
    return Term.of(g.constant + s * ratio.constant, *g.shape.items(), *ratio_to_the_s)


def _cell_affinity(cell: LineCell, s: Expr) -> Expr:
    """∫ f^s g^(1-s) over the cell."""
    if s.is_Integer:
        f, g = cell.likelihoods
        return (f if s is S.One else g).mass(cell.low, cell.high)
    closed = _closed_log_affinity(cell, s)
    if closed is not None:
        return exp(closed)
    return cell.total(cell.formula(_integrand(cell, s)), seek_formula=s.is_Rational)


def _closed_log_affinity(cell: LineCell, s: Expr) -> Expr | None:
    """ln ∫ f^s g^(1-s) over the cell, if the integrand is of a known family. By Hölder's inequality it is finite."""
    log_total = log_sum if cell.is_discrete else log_integral
    return log_total(_integrand(cell, s), cell.low, cell.high)


def _derivative_at(formula: Expr, s: Expr) -> Expr:
    """The derivative at s of a formula in EXPONENT."""
    slope = derivative(formula, EXPONENT)
    return slope if s == EXPONENT else substitute(slope, {EXPONENT: s})
