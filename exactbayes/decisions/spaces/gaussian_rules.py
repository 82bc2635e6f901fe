"""Rules for multivariate normals, whose regions are quadratic inequalities."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

from sympy import Add, Expr, S

from exactbayes.analysis.gaussian.quadratics import Quadratic
from exactbayes.decisions.rules import Gains, Region, Rule
from exactbayes.distributions.base import Distribution
from exactbayes.distributions.mixture import components_of
from exactbayes.distributions.multivariate import MultivariateNormal
from exactbayes.errors import CannotTell
from exactbayes.symbolic.build import log, power
from exactbayes.symbolic.conditions import Condition, Relation
from exactbayes.symbolic.ordering import largest
from exactbayes.symbolic.signs.proved import compare, is_positive, known_sign
from exactbayes.symbolic.simplify.tidy import tidy

BEYOND_REACH = "`posterior`, `boundary` and `bounds` still work"


@dataclass(frozen=True)
class QuadraticSet:
    """Where `positive` is above zero and `excluded` is not. The second set lies within the first; None is no limit."""

    positive: Quadratic | None = None
    excluded: Quadratic | None = None

    def mass(self, distribution: Distribution) -> Expr:
        return Add(*(weight * self._normal_mass(normal) for weight, normal in components_of(distribution)))

    def _normal_mass(self, distribution: MultivariateNormal) -> Expr:
        if self.excluded is None:
            return S.One if self.positive is None else distribution.mass_where_positive(self.positive)
        if self.positive is None:
            return distribution.mass_where_positive(-self.excluded)
        return distribution.mass_where_positive(self.positive) - distribution.mass_where_positive(self.excluded)

    @property
    def inequalities(self) -> Condition:
        limits = ((self.positive, ">"), (self.excluded, "<"))
        return tuple(
            Relation(quadratic.tidied().expression(), operator, 0) for quadratic, operator in limits if quadratic
        )

    @classmethod
    def union(cls, neighbours: Sequence[Self]) -> Sequence[Self]:
        return [cls(neighbours[0].positive, neighbours[-1].excluded)]


def normal_rule(likelihoods: Sequence[MultivariateNormal], gains: Gains, draws: Expr = S.One) -> Rule:
    """For two normals each score is linear in the likelihood ratio, so the regions are bands of that ratio.

    For several `draws`, the quadratics are to be summed over them.
    """
    classes = sorted({place for weights in gains for place, weight in weights.items() if weight is not S.Zero})
    if len(classes) > 2:
        raise CannotTell(f"no exact method is known for three or more multivariate normals; {BEYOND_REACH}")
    first, second = (*classes, *(place for place in range(len(likelihoods)) if place not in classes), 0)[:2]
    log_ratio = likelihoods[first].log_density - likelihoods[second].log_density
    lines = [(weights.get(first, S.Zero), weights.get(second, S.Zero)) for weights in gains]
    if not varies(log_ratio):  # the classes are the same
        scores = [slope + offset for slope, offset in lines] if first != second else [slope for slope, _ in lines]
        return Rule((Region(QuadraticSet(), largest(scores)),), len(gains))
    bands = ratio_bands(lines)
    edges = [None, *(log_ratio - tidy(log(threshold)) / draws for threshold, _ in bands[1:]), None]
    regions = (Region(QuadraticSet(*edges[place : place + 2]), actions) for place, (_, actions) in enumerate(bands))
    return Rule(tuple(regions), len(gains))


def varies(quadratic: Quadratic) -> bool:
    """With symbols this may open a case, which `is_constant` never does."""
    return is_positive(_variation(quadratic))


def is_constant(quadratic: Quadratic) -> bool:
    return known_sign(_variation(quadratic)) == 0


def _variation(quadratic: Quadratic) -> Expr:
    """Zero where all coefficients but the constant are, and otherwise positive."""
    rows = range(quadratic.dimension)
    entries = []
    for entry in chain((quadratic.vector[i, 0] for i in rows), (quadratic.matrix[i, j] for i in rows for j in rows)):
        if known_sign(entry):
            return S.One
        entries.append(entry)
    return Add(*(power(entry, 2) for entry in dict.fromkeys(entries)))


def ratio_bands(lines: Sequence[tuple[Expr, Expr]]) -> list[tuple[Expr, tuple[int, ...]]]:
    """The best actions from each likelihood ratio on, where action a scores slope_a * ratio + offset_a."""

    def best(candidates: Sequence[int], part: int) -> tuple[int, ...]:
        return tuple(candidates[place] for place in largest([lines[action][part] for action in candidates]))

    bands = [(S.Zero, best(best(range(len(lines)), 1), 0))]
    while True:
        slope, offset = lines[bands[-1][1][0]]
        steeper = [action for action, (other, _) in enumerate(lines) if compare(other, slope) > 0]
        if not steeper:
            return bands
        crossings = [(offset - lines[action][1]) / (lines[action][0] - slope) for action in steeper]
        soonest = largest([-crossing for crossing in crossings])
        bands.append((crossings[soonest[0]], best([steeper[place] for place in soonest], 0)))
