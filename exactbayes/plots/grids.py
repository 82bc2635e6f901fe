"""The densities of two features on a grid, as floats that only draw.

An array over the grid has a row for each point of the second feature, and a column for each point of the first.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from flint import arb, fmpq
from sympy import Expr

from exactbayes.analysis.terms import features
from exactbayes.caching import cached_property
from exactbayes.distributions.base import Distribution, OneFeature
from exactbayes.distributions.continuous import Normal
from exactbayes.distributions.independent import Product
from exactbayes.distributions.mixture import Mixture, components_of
from exactbayes.distributions.multivariate import MultivariateNormal
from exactbayes.errors import CannotTell
from exactbayes.plots.axis_scale import AxisScale
from exactbayes.plots.central_ranges import CentralRange, central_ranges
from exactbayes.plots.curves import DensityCurve, bits_for_heights, heights_at
from exactbayes.plots.floats import Floats, IntArray, float_log, log_column, midpoint_float
from exactbayes.plots.windows import Window, drawn_support, windows_for
from exactbayes.symbolic.enclosure import ball_at, enclose
from exactbayes.symbolic.precision import working_precision

_CELLS = 240  # along each side
_MOST_CIRCLES = 30  # outcomes along each side
_MOST_REFINED = 12  # narrow components that get points of their own


@dataclass(frozen=True)
class GridSide:
    """The grid along one feature: the `points` that are evaluated, and their `positions` on the axis.

    `scale` turns a value into a position, and `bits` is the precision of the evaluation. For counts, each point is the
    outcome that is nearest to its position.
    """

    scale: AxisScale
    positions: Floats
    points: Sequence[fmpq]
    is_count: bool
    bits: int

    @classmethod
    def over(cls, marginals: Sequence[OneFeature], widening: int) -> "GridSide":
        """The side that covers the mass of the marginals, and is `widening` times as long where they are unbounded."""
        bits, ranges = bits_for_heights(marginals), central_ranges(marginals)
        curves = [DensityCurve(marginal, bits) for marginal in marginals]
        is_count = curves[0].is_count
        low, high = _covered_window(curves, ranges, widening)
        points = _spread_points(low, high, ranges, is_count)
        scale = AxisScale.over(low, high)
        positions = np.array([scale.position(point) for point in points])
        if is_count:
            points = [fmpq(round(point)) for point in points]
        return cls(scale, positions, points, is_count, bits)

    def log_densities(self, marginal: OneFeature) -> Floats:
        """ln p(x) at each point."""
        rows = heights_at([DensityCurve(marginal, self.bits)], self.points)
        with working_precision(self.bits):
            return np.array([float_log(height) for (height,) in rows])

    def standardised(self, mean: Expr, variance: Expr) -> Floats:
        """(x - mean) / sqrt(variance) at each point."""
        with working_precision(self.bits):
            centre, sd = enclose(mean), enclose(variance).sqrt()
            return np.array([midpoint_float((arb(point) - centre) / sd) for point in self.points])

    @cached_property
    def outcomes(self) -> tuple[IntArray, Floats]:
        """For counts: an index in the grid for each outcome, and the outcome's position."""
        indices = {point: index for index, point in enumerate(self.points)}
        return np.array(list(indices.values())), np.array([self.scale.position(point) for point in indices])


def _covered_window(curves: Sequence[DensityCurve], ranges: Sequence[CentralRange], widening: int) -> Window:
    """The interval that one side of the grid covers: it holds all the `ranges`, where nearly all the mass lies.

    It is stretched according to `widening` at each end where the support is unbounded.
    """
    windows = windows_for(curves, ranges, [])
    low, high = windows[0][0], windows[-1][1]
    margin = fmpq(1, 20) if len(windows) > 1 else fmpq(0)
    pad = (high - low) * (fmpq(widening - 1, 2) + margin)
    start, stop = drawn_support(curves)
    if start is None:
        low -= pad
    if stop is None:
        high += pad
    if curves[0].is_count:
        return low.floor() + fmpq(1, 2), high.floor() + fmpq(1, 2)
    return low, high


def _spread_points(low: fmpq, high: fmpq, ranges: Sequence[CentralRange], is_count: bool) -> list[fmpq]:
    """The ascending points of one side of the grid, with more of them across narrow peaks.

    They are evenly spaced; or, for a few counts, there is one just to each side of every half-integer.
    """
    if is_count and high - low <= _CELLS:
        steps = [low + step for step in range(int((high - low).floor()) + 1)]
        points = {step + side * fmpq(1, 1000) for step in steps for side in (-1, 1)}
    else:
        points = {low + (high - low) * step / _CELLS for step in range(_CELLS + 1)}
    for central in ranges[:_MOST_REFINED]:
        if central.width < (high - low) / 8:
            points |= {central.low + central.width * step / 24 for step in range(-4, 29)}
    return sorted(point for point in points if low <= point <= high)


@dataclass(frozen=True)
class Grid:
    """The first feature runs `across` and the second `up`. `logs[i]` is ln p(x | ω_i) over the grid."""

    across: GridSide
    up: GridSide
    logs: Floats

    @classmethod
    def over(cls, likelihoods: Sequence[Distribution], widening: int) -> "Grid":
        """The grid that covers the classes' mass, made `widening` times as long along a feature that is unbounded."""
        components = dict.fromkeys(part for likelihood in likelihoods for _, part in components_of(likelihood))
        firsts, seconds = zip(*(_marginals(component) for component in components), strict=True)
        across, up = GridSide.over(firsts, widening), GridSide.over(seconds, widening)
        with np.errstate(all="ignore"):
            return cls(across, up, np.array([_log_density(likelihood, across, up) for likelihood in likelihoods]))

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and of columns."""
        return len(self.up.points), len(self.across.points)

    @property
    def has_few_outcomes(self) -> bool:
        """Whether both features are counts, with so few outcomes that each can have a circle."""
        return all(side.is_count and len(side.outcomes[0]) <= _MOST_CIRCLES for side in (self.across, self.up))

    def weighted_logs(self, weights: Sequence[Expr]) -> Floats:
        """ln(weight_i p(x | ω_i)) over the grid, for each class i."""
        return self.logs + log_column(weights)[:, :, None]

    def values_of(self, formula: Expr) -> Floats:
        """A formula in x1 and x2 over the grid. It is nan where it has no value."""
        first, second = features(2)
        with working_precision(max(self.across.bits, self.up.bits)):
            xs, ys = list(map(arb, self.across.points)), list(map(arb, self.up.points))
            return np.array([[midpoint_float(enclose(formula, {first: x, second: y})) for x in xs] for y in ys])


def _marginals(distribution: Distribution) -> list[OneFeature]:
    """The distribution of each feature by itself. Only normals and independent features are known here."""
    if isinstance(distribution, MultivariateNormal):
        variances = (row[index] for index, row in enumerate(distribution.covariance))
        return [Normal(mean, variance=variance) for mean, variance in zip(distribution.mean, variances, strict=True)]
    if isinstance(distribution, Product):
        return [marginal for factor in distribution.factors for marginal in _marginals(factor)]
    if isinstance(distribution, OneFeature) and not distribution.has_several_features:
        return [distribution]
    raise CannotTell(f"the density of this {type(distribution).__name__} cannot be drawn in the plane")


def _log_density(distribution: Distribution, across: GridSide, up: GridSide) -> Floats:
    """ln p(x1, x2) over the grid."""
    if isinstance(distribution, Mixture):
        terms = [float_log(ball_at(weight, 64)) + _log_density(part, across, up) for weight, part in distribution.parts]
        return np.asarray(np.logaddexp.reduce(terms))
    if isinstance(distribution, Product) and len(distribution.factors) == 1:
        return _log_density(distribution.factors[0], across, up)
    first, second = _marginals(distribution)
    as_if_independent = np.add.outer(up.log_densities(second), across.log_densities(first))
    if isinstance(distribution, MultivariateNormal):
        return as_if_independent + _log_normal_copula(distribution, across, up)
    return as_if_independent


def _log_normal_copula(normal: MultivariateNormal, across: GridSide, up: GridSide) -> Floats:
    """ln(joint density / product of the marginals) = v²/2 - (v - ρu)² / (2(1 - ρ²)) - ln(1 - ρ²)/2.

    Here u and v are the standardised features, and ρ is their correlation.
    """
    (first_variance, covariance), (_, second_variance) = normal.covariance
    with working_precision(across.bits):
        correlation = enclose(covariance) / (enclose(first_variance) * enclose(second_variance)).sqrt()
        rho, unexplained = midpoint_float(correlation), midpoint_float(1 - correlation * correlation)
    u = across.standardised(normal.mean[0], first_variance)[None, :]
    v = up.standardised(normal.mean[1], second_variance)[:, None]
    return np.asarray(v**2 / 2 - (v - rho * u) ** 2 / (2 * unexplained) - np.log(unexplained) / 2)
