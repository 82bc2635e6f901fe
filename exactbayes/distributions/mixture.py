"""Weighted sums of distributions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sympy import Add, Expr, S

from exactbayes.analysis.piecewise import Piece, weighted_sum
from exactbayes.distributions.base import Distribution, Kind, OneFeature, common_kind, common_outcomes
from exactbayes.distributions.parameters import Requirement, probability, sum_of_one
from exactbayes.errors import InputError
from exactbayes.parsing.containers import entries_of
from exactbayes.parsing.labels import Order
from exactbayes.parsing.lists import as_entries
from exactbayes.parsing.numbers import as_parameter
from exactbayes.symbolic.build import maximum, minimum
from exactbayes.symbolic.weighted_sums import weighted_total


@dataclass(frozen=True)
class Mixture(OneFeature):
    """Σ weight * component. It is a mixture of densities, not a sum of random variables."""

    weights: tuple[Expr, ...]
    components: tuple[Any, ...]

    def __post_init__(self) -> None:
        """Labelled weights go with the components of the same labels."""
        weights, components = as_entries(self.weights, "the weights"), entries_of(self.components, "the components")
        order = Order.of(components, [f"part {place}" for place, _ in enumerate(components.values, 1)])
        object.__setattr__(self, "weights", order.arranged(weights, "the weights of a mixture"))
        object.__setattr__(self, "components", order.arranged(components, "the components"))
        super().__post_init__()

    def read_field(self, name: str, given: Any) -> Any:
        return tuple(map(as_parameter, given) if name == "weights" else given)

    def check_numbers(self) -> None:
        """The weights are checked by the problem, since `0.6 * A` is only on its way to being a mixture."""
        if len(self.weights) != len(self.components) or not all(isinstance(c, Distribution) for c in self.components):
            raise InputError("a mixture needs one weight for each distribution, as in 0.6 N(1, 1) + 0.4 N(-1, 1)")

    def __add__(self, other: "Mixture") -> "Mixture":
        if not isinstance(other, Mixture):
            raise InputError("each part of a mixture needs a weight, as in 0.6 N(1, 1) + 0.4 N(-1, 1)")
        return Mixture(self.weights + other.weights, self.components + other.components)

    def __mul__(self, weight: Any) -> "Mixture":
        return Mixture(tuple(as_parameter(weight) * own for own in self.weights), self.components)

    __rmul__ = __mul__

    @property
    def named_components(self) -> dict[str, Distribution]:
        """As messages call them."""
        return {f"part {place} of a mixture": part for place, part in enumerate(self.components, 1)}

    @property
    def kind(self) -> Kind:
        return common_kind(self.named_components)

    @property
    def dimension(self) -> int:
        return int(self.components[0].dimension)

    @property
    def parts(self) -> list[tuple[Expr, Any]]:
        return [(weight, part) for weight, part in zip(self.weights, self.components, strict=True) if weight != 0]

    def requirements(self) -> Iterator[Requirement]:
        for weight, component in zip(self.weights, self.components, strict=True):
            yield probability("a weight", weight)
            yield from component.requirements()
        yield sum_of_one("weights", self.weights)

    def validate(self) -> None:
        for component in self.components:
            component.validate()

    def outcomes(self) -> Sequence[Any] | None:
        return common_outcomes([component for _, component in self.parts])

    @property
    def support(self) -> tuple[Expr, Expr]:
        lows, highs = zip(*(component.support for _, component in self.parts), strict=True)
        return minimum(*lows), maximum(*highs)

    def pieces(self) -> tuple[Piece, ...]:
        return weighted_sum((weight, component.pieces()) for weight, component in self.parts)

    def likelihood(self, observation: Any) -> Expr:
        heights = [(weight, component.likelihood(observation)) for weight, component in self.parts]
        if any(height is S.Infinity for _, height in heights):
            return S.Infinity
        return Add(*(weight * height for weight, height in heights))

    def density(self, x: Expr) -> Expr:
        return self.likelihood(x)

    def mass(self, low: Expr, high: Expr) -> Expr:
        return weighted_total((weight, component.mass(low, high)) for weight, component in self.parts)


def components_of(likelihood: Distribution, weight: Expr = S.One) -> Iterator[tuple[Expr, Any]]:
    """The parts that are not themselves mixtures, each with its whole weight."""
    if isinstance(likelihood, Mixture):
        for own, part in likelihood.parts:
            yield from components_of(part, weight * own)
    else:
        yield weight, likelihood
