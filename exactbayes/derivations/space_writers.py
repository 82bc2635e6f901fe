"""The one table of what a derivation does differently in each sample space.

A space that is not listed gets the general account: the principle of the rule, and the values of its probabilities.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from exactbayes.decisions.boundary import Boundary
from exactbayes.decisions.spaces.base import SampleSpace
from exactbayes.decisions.spaces.ordered import OrderedSpace
from exactbayes.decisions.spaces.table import TableSpace
from exactbayes.decisions.spaces.unobserved import UnobservedSpace
from exactbayes.decisions.spaces.vectors import VectorSpace
from exactbayes.derivations.context import DerivationContext
from exactbayes.derivations.criteria import Criterion
from exactbayes.derivations.features import boundary_equation_steps, feature_rule_steps
from exactbayes.derivations.normal_masses import mahalanobis_steps
from exactbayes.derivations.regions import boundary_point_steps
from exactbayes.derivations.reported import reported_steps
from exactbayes.derivations.rules import general_rule_steps, line_rule_steps, prior_rule_steps, table_rule_steps
from exactbayes.derivations.steps import Step


def _no_steps(_source: object) -> Iterator[Step]:
    """Write no steps, for a part of the derivation that a sample space does not need."""
    return iter(())


def _reported_boundary(context: DerivationContext) -> Iterator[Step]:
    """The boundary as its command reports it."""
    return reported_steps(context, Boundary.command)


@dataclass(frozen=True)
class SpaceWriters:
    """The functions that write those parts of a worked solution that depend on the sample space."""

    rule: Callable[[Criterion], Iterator[Step]] = general_rule_steps  # how the rule and its regions are found
    boundary: Callable[[DerivationContext], Iterator[Step]] = _reported_boundary  # the boundaries, after the rule
    before_masses: Callable[[Criterion], Iterator[Step]] = _no_steps  # what the regions' probabilities will need
    has_sets: bool = False  # whether every region can be written as a set, such as (-∞, x*) or {red, blue}


_WRITERS: dict[type, SpaceWriters] = {
    OrderedSpace: SpaceWriters(line_rule_steps, boundary_point_steps, has_sets=True),
    TableSpace: SpaceWriters(table_rule_steps, _no_steps, has_sets=True),
    VectorSpace: SpaceWriters(feature_rule_steps, boundary_equation_steps, mahalanobis_steps),
    UnobservedSpace: SpaceWriters(prior_rule_steps, _no_steps),
}


def writers_for(space: SampleSpace) -> SpaceWriters:
    """The writers of the first listed class that the space belongs to, or else the general ones."""
    for space_class, writers in _WRITERS.items():
        if isinstance(space, space_class):
            return writers
    return SpaceWriters()
