"""Mixtures: weighted sums of distributions, such as 0.6 N(1, 1) + 0.4 N(-1, 1)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sympy import Add, Expr, S

from exactbayes.analysis.piecewise import Piece, weighted_sum
from exactbayes.distributions.base import Distribution, OneFeature, common_kind
from exactbayes.distributions.formatting import format_weighted
from exactbayes.distributions.kinds import Kind
from exactbayes.distributions.outcomes import common_outcomes
from exactbayes.distributions.parameters import Requirement, probability, sum_of_one
from exactbayes.errors import InputError
from exactbayes.parsing.containers import entries_of
from exactbayes.parsing.labels import Order
from exactbayes.parsing.lists import as_entries
from exactbayes.parsing.numbers import as_parameter
from exactbayes.symbolic.build import maximum, minimum
from exactbayes.symbolic.weighted_sums import weighted_total
from exactbayes.typesetting.blocks import Math, joined
from exactbayes.typesetting.notation import in_a_row


@dataclass(frozen=True)
class Mixable(Distribution):
    """A distribution that may be given a weight in Python: `0.6 * A + 0.4 * B` is a mixture."""

    def __mul__(self, weight: Any) -> "Mixture":
        return Mixture((weight,), (self,))

    __rmul__ = __mul__


@dataclass(frozen=True)
class Mixture(OneFeature):
    """p(x) = Σ weight * component(x). It is a mixture of densities, not a sum of random variables.

    The components may have several features. Only `likelihood` and `outcomes` apply then.
    """

    weights: tuple[Expr, ...]
    components: tuple[Any, ...]

    def __post_init__(self) -> None:
        """Read the weights and components. If they have labels, match each weight to the component of its label."""
        weights = as_entries(self.weights, "the weights")
        components = entries_of(self.components, "the components")
        order = Order.of(components, [f"part {number}" for number, _ in enumerate(components.values, 1)])
        object.__setattr__(self, "weights", order.arranged(weights, "the weights of a mixture"))
        object.__setattr__(self, "components", order.arranged(components, "the components"))
        super().__post_init__()

    def read_field(self, name: str, given: Any) -> Any:
        """The exact value of one parameter, from what the caller gave."""
        if name == "weights":
            return tuple(map(as_parameter, given))
        return tuple(given)

    def check_numbers(self) -> None:
        """Check only that there is one weight for each distribution.

        The decision problem checks the weights later, since the `0.6 * A` of `0.6 * A + 0.4 * B` is a `Mixture` too,
        whose weights do not yet sum to 1.
        """
        are_distributions = all(isinstance(component, Distribution) for component in self.components)
        if len(self.weights) != len(self.components) or not are_distributions:
            raise InputError("a mixture needs one weight for each distribution, as in 0.6 N(1, 1) + 0.4 N(-1, 1)")

    def __add__(self, other: "Mixture") -> "Mixture":
        if not isinstance(other, Mixture):
            raise InputError("each part of a mixture needs a weight, as in 0.6 N(1, 1) + 0.4 N(-1, 1)")
        return Mixture(self.weights + other.weights, self.components + other.components)

    def __mul__(self, factor: Any) -> "Mixture":
        return Mixture(tuple(as_parameter(factor) * weight for weight in self.weights), self.components)

    __rmul__ = __mul__

    @property
    def constituents(self) -> tuple[Distribution, ...]:
        """The distributions that it is made of."""
        return self.components

    @property
    def named_components(self) -> dict[str, Distribution]:
        """The components by the names that messages give them."""
        return {f"part {number} of a mixture": part for number, part in enumerate(self.components, 1)}

    @property
    def parts(self) -> list[tuple[Expr, Any]]:
        """Each (weight, component) whose weight is not zero."""
        return [(weight, part) for weight, part in zip(self.weights, self.components, strict=True) if weight != 0]

    @property
    def kind(self) -> Kind:
        """The kind of observation that the components share."""
        return common_kind(self.named_components)

    @property
    def dimension(self) -> int:
        """The number of features."""
        return int(self.components[0].dimension)

    def requirements(self) -> Iterator[Requirement]:
        """The ranges that the parameters must lie in."""
        for weight, component in zip(self.weights, self.components, strict=True):
            yield probability("a weight", weight)
            yield from component.requirements()
        yield sum_of_one("weights", self.weights)

    def validate(self) -> None:
        """Make the costlier checks of each part."""
        for component in self.components:
            component.validate()

    def outcomes(self) -> Sequence[Any] | None:
        """The outcomes that may occur, if they are finitely many."""
        return common_outcomes([component for _, component in self.parts])

    @property
    def support(self) -> tuple[Expr, Expr]:
        """The ends of the support."""
        lows, highs = zip(*(component.support for _, component in self.parts), strict=True)
        return minimum(*lows), maximum(*highs)

    def pieces(self) -> tuple[Piece, ...]:
        """The density as terms weight * exp(exponent) on each interval between kinks, to solve decision boundaries."""
        return weighted_sum((weight, component.pieces()) for weight, component in self.parts)

    def likelihood(self, observation: Any) -> Expr:
        """Σ weight * component(x), which is infinite at a pole of any component."""
        heights = [(weight, component.likelihood(observation)) for weight, component in self.parts]
        if any(height is S.Infinity for _, height in heights):
            return S.Infinity
        return Add(*(weight * height for weight, height in heights))

    def density(self, x: Expr) -> Expr:
        """p(x)."""
        return self.likelihood(x)

    def mass(self, low: Expr, high: Expr) -> Expr:
        """Σ weight * P(low <= X < high | component)."""
        return weighted_total((weight, component.mass(low, high)) for weight, component in self.parts)

    def formatted(self) -> Math:
        """Text that reads back as this distribution, with its LaTeX."""
        terms = []
        for weight, component in zip(self.weights, self.components, strict=True):
            written = component.formatted()
            if isinstance(component, Mixture):
                written = joined("(", written, ")")
            terms.append(format_weighted(weight, written))
        return in_a_row(terms, " + ")


def components_of(likelihood: Distribution, weight: Expr = S.One) -> Iterator[tuple[Expr, Any]]:
    """Each (weight, component) of a distribution, with mixtures within mixtures multiplied out."""
    if not isinstance(likelihood, Mixture):
        yield weight, likelihood
        return
    for inner_weight, part in likelihood.parts:
        yield from components_of(part, weight * inner_weight)
