"""The best rule for more normal draws than a multivariate normal can hold. The log-ratio is a sum of quadratics."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, cast

from sympy import Expr

from exactbayes.analysis.gaussian.quadratics import Quadratic
from exactbayes.decisions.rules import Gains, Rule
from exactbayes.decisions.spaces.gaussian_rules import QuadraticSet, normal_rule
from exactbayes.distributions.base import Distribution
from exactbayes.distributions.independent import Repeated
from exactbayes.distributions.multivariate import MultivariateNormal
from exactbayes.distributions.sufficient import as_normal_vectors


@dataclass(frozen=True)
class _Draws:
    draw: Any
    n: Expr

    def mass_where_positive(self, quadratic: Quadratic) -> Expr:
        return replace(self.draw.gaussian.law_of(quadratic), copies=self.n).chance_positive()


@dataclass(frozen=True)
class SummedSet:
    """Where the sums over the draws of the quadratics of `per_draw` meet its conditions."""

    per_draw: QuadraticSet
    sources: dict[Distribution, Any]

    def mass(self, distribution: Distribution) -> Expr:
        return self.per_draw.mass(self.sources[distribution])

    @classmethod
    def union(cls, neighbours: Sequence[Self]) -> Sequence[Self]:
        return [cls(each, neighbours[0].sources) for each in QuadraticSet.union([one.per_draw for one in neighbours])]


def normal_draws_rule(likelihoods: Sequence[Distribution], gains: Gains) -> Rule | None:
    """None unless each class is the same number of draws from a normal, of one feature or of several."""
    repeated = [one for one in likelihoods if isinstance(one, Repeated)]
    if len(repeated) < len(likelihoods) or len({one.n for one in repeated}) > 1:
        return None
    normals: Sequence[Any] = as_normal_vectors([one.draw for one in repeated])
    if not all(isinstance(normal, MultivariateNormal) for normal in normals):
        return None
    n = repeated[0].n
    sources = {one: _Draws(normal, n) for one, normal in zip(likelihoods, normals, strict=True)}
    rule = normal_rule(normals, gains, n)
    regions = (replace(each, outcomes=SummedSet(cast(QuadraticSet, each.outcomes), sources)) for each in rule.regions)
    return replace(rule, regions=tuple(regions))
