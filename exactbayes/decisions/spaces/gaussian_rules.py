"""The best rule for two multivariate normals, whose regions are quadratic inequalities in the features.

Action a scores Σ_i gains[a][i] p(x | ω_i), and the largest score decides. A *band* is a set on which a quadratic, such
as the log-likelihood ratio, lies between two thresholds.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Self

from sympy import Add, Expr, S

from exactbayes.analysis.gaussian.quadratics import Quadratic
from exactbayes.decisions.refusals import NoExactRule
from exactbayes.decisions.rules import Actions, Gains, Region, Rule
from exactbayes.distributions.base import Distribution
from exactbayes.distributions.mixture import components_of
from exactbayes.distributions.multivariate import MultivariateNormal
from exactbayes.reports.extents import Extent, Inequalities
from exactbayes.symbolic.build import log, power
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.ordering import indices_of_largest
from exactbayes.symbolic.signs.proved import compare, is_positive, known_sign
from exactbayes.symbolic.simplify.tidy import tidy


@dataclass(frozen=True)
class QuadraticSet:
    """A band: the vectors x with positive(x) > 0 and excluded(x) < 0, where None sets no limit.

    For s < q(x) < t, `positive` is q - s and `excluded` is q - t. So the set where excluded(x) > 0 lies within that
    where positive(x) > 0.
    """

    positive: Quadratic | None = None
    excluded: Quadratic | None = None

    def mass(self, distribution: Distribution) -> Expr:
        """The probability of the set under a normal, or a mixture of normals."""
        components = components_of(distribution)
        return Add(*(weight * self.mass_from(normal.mass_where_positive) for weight, normal in components))

    def mass_from(self, mass_where_positive: Callable[[Quadratic], Expr]) -> Expr:
        """The probability of the set, given the function that takes a quadratic q to P(q > 0)."""
        if self.excluded is None:
            return S.One if self.positive is None else mass_where_positive(self.positive)
        if self.positive is None:
            return mass_where_positive(-self.excluded)
        return mass_where_positive(self.positive) - mass_where_positive(self.excluded)

    def extent(self) -> Extent:
        """The inequalities in x1, x2, ... that define the set."""
        relations = []
        for quadratic, operator in ((self.positive, ">"), (self.excluded, "<")):
            if quadratic is not None:
                relations.append(Relation(quadratic.tidied().expression(), operator, 0))
        return Inequalities(tuple(relations))

    @classmethod
    def union(cls, neighbours: Sequence[Self]) -> Sequence[Self]:
        """The one band that consecutive bands make."""
        return [cls(neighbours[0].positive, neighbours[-1].excluded)]


def band_regions(edges: Sequence[Quadratic], actions: Sequence[Actions]) -> tuple[Region, ...]:
    """The regions below, between and above the edges q - t₁, q - t₂, ..., for ascending t, with their actions."""
    limits = pairwise([None, *edges, None])
    return tuple(Region(QuadraticSet(*pair), best) for pair, best in zip(limits, actions, strict=True))


def normal_rule(likelihoods: Sequence[MultivariateNormal], gains: Gains, draws: Expr = S.One) -> Rule:
    """The best rule where at most two classes have nonzero gains: bands of their likelihood ratio Λ.

    Each score, divided by the second class's density, is linear in Λ. For several independent `draws`, the regions'
    quadratics are to be summed over the draws.
    """
    first, second = _two_classes(gains, len(likelihoods))
    log_ratio = likelihoods[first].log_density - likelihoods[second].log_density
    lines = [(weights.get(first, S.Zero), weights.get(second, S.Zero)) for weights in gains]
    if not depends_on_features(log_ratio):  # the classes are the same
        scores = [slope + offset for slope, offset in lines] if first != second else [slope for slope, _ in lines]
        return Rule((Region(QuadraticSet(), indices_of_largest(scores)),), len(gains))
    bands = ratio_bands(lines)
    edges = [log_ratio - tidy(log(threshold)) / draws for threshold, _ in bands[1:]]
    return Rule(band_regions(edges, [actions for _, actions in bands]), len(gains))


def _two_classes(gains: Gains, class_count: int) -> tuple[int, int]:
    """The indices of the two classes whose likelihood ratio decides: those that have nonzero gains.

    If fewer have, other classes fill up the pair, and a problem's only class is taken twice. If more have, NoExactRule
    is raised.
    """
    weighted = {true_class for weights in gains for true_class, weight in weights.items() if weight is not S.Zero}
    if len(weighted) > 2:
        raise NoExactRule(
            "no exact method is known for three or more multivariate normals",
            "`posterior`, `boundary` and `bounds` still work",
        )
    if class_count == 1:
        return 0, 0
    ranked = sorted(range(class_count), key=lambda true_class: true_class not in weighted)
    return ranked[0], ranked[1]


def ratio_bands(lines: Sequence[tuple[Expr, Expr]]) -> list[tuple[Expr, Actions]]:
    """The upper envelope over Λ >= 0 of the lines (slope, offset), where action a scores slope_a Λ + offset_a.

    It is a list of (Λ, the best actions from there on), which starts at Λ = 0.
    """
    slopes, offsets = [slope for slope, _ in lines], [offset for _, offset in lines]

    def steepest(actions: Sequence[int]) -> Actions:
        return tuple(actions[index] for index in indices_of_largest([slopes[action] for action in actions]))

    best = steepest(indices_of_largest(offsets))
    bands: list[tuple[Expr, Actions]] = [(S.Zero, best)]
    while True:
        slope, offset = lines[best[0]]
        steeper = [action for action, other in enumerate(slopes) if compare(other, slope) > 0]
        if not steeper:
            return bands
        crossings = [(offset - offsets[action]) / (slopes[action] - slope) for action in steeper]
        soonest = indices_of_largest([-crossing for crossing in crossings])
        best = steepest([steeper[index] for index in soonest])
        bands.append((crossings[soonest[0]], best))


def depends_on_features(quadratic: Quadratic) -> bool:
    """Whether the quadratic depends on x. With symbols this may split the problem into cases."""
    return is_positive(_variation(quadratic))


def is_constant(quadratic: Quadratic) -> bool:
    """Whether it is proved that the quadratic does not depend on x. This never splits the problem into cases."""
    return known_sign(_variation(quadratic)) == 0


def _variation(quadratic: Quadratic) -> Expr:
    """A formula whose sign tells whether the quadratic depends on x: positive if it does, and otherwise zero.

    It is 1 if a coefficient other than the constant is proved nonzero, and otherwise the sum of the squares of those
    coefficients.
    """
    rows = range(quadratic.dimension)
    linear = (quadratic.vector[i, 0] for i in rows)
    second_order = (quadratic.matrix[i, j] for i in rows for j in rows)
    coefficients = []
    for coefficient in chain(linear, second_order):
        if known_sign(coefficient):
            return S.One
        coefficients.append(coefficient)
    return Add(*(power(coefficient, 2) for coefficient in dict.fromkeys(coefficients)))
