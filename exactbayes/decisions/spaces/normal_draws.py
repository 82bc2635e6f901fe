"""The best rule for n independent normal draws, where n is too large to treat them as one multivariate normal.

The log-likelihood ratio of n independent draws is Σ_k q(x_k), where the quadratic q is that of one draw.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self, cast

from sympy import Expr

from exactbayes.analysis.gaussian.quadratics import Quadratic
from exactbayes.decisions.rules import Gains, Rule
from exactbayes.decisions.spaces.gaussian_rules import QuadraticSet, normal_rule
from exactbayes.distributions.base import Distribution
from exactbayes.distributions.independent import Repeated
from exactbayes.distributions.multivariate import MultivariateNormal
from exactbayes.distributions.sufficient import as_normal_vectors
from exactbayes.reports.extents import Extent, Unlisted


@dataclass(frozen=True)
class SummedSet:
    """A decision region for a sample of n draws: the samples for which Σ_k q(x_k) lies between two thresholds.

    `per_draw` has the quadratic inequalities for one draw; each of its quadratics is summed over the draws. `normals`
    maps the distribution of the sample in each class to that of one draw.
    """

    per_draw: QuadraticSet
    normals: Mapping[Distribution, MultivariateNormal]
    n: Expr

    def mass(self, distribution: Distribution) -> Expr:
        """The probability of the set, where the sample has this distribution."""
        normal = self.normals[distribution]

        def mass_where_sum_is_positive(quadratic: Quadratic) -> Expr:
            return replace(normal.gaussian.law_of(quadratic), copies=self.n).chance_positive()

        return self.per_draw.mass_from(mass_where_sum_is_positive)

    def extent(self) -> Extent:
        """No description, since the draws are too many to name."""
        return Unlisted()

    @classmethod
    def union(cls, neighbours: Sequence[Self]) -> Sequence[Self]:
        """The union of sets between consecutive thresholds, as one set."""
        unions = QuadraticSet.union([neighbour.per_draw for neighbour in neighbours])
        return [replace(neighbours[0], per_draw=union) for union in unions]


def normal_draws_rule(likelihoods: Sequence[Distribution], gains: Gains) -> Rule | None:
    """The best rule, if each class is the same number of draws from a normal of one or more features; else None."""
    samples = [likelihood for likelihood in likelihoods if isinstance(likelihood, Repeated)]
    if len(samples) < len(likelihoods) or len({sample.n for sample in samples}) > 1:
        return None
    draws = as_normal_vectors([sample.draw for sample in samples])
    normals = [draw for draw in draws if isinstance(draw, MultivariateNormal)]
    if len(normals) < len(draws):
        return None
    n = samples[0].n
    by_class = dict(zip(likelihoods, normals, strict=True))
    rule = normal_rule(normals, gains, n)
    regions = (
        replace(region, outcomes=SummedSet(cast(QuadraticSet, region.outcomes), by_class, n)) for region in rule.regions
    )
    return replace(rule, regions=tuple(regions))
