"""A decision region and the equation of a boundary, as an answer holds them, with their wording."""

from dataclasses import dataclass

from exactbayes.reports.extents import Extent, FeatureRange, Inequalities, OutcomeList
from exactbayes.reports.observations import Observation
from exactbayes.symbolic.conditions import Condition
from exactbayes.symbolic.value import Value
from exactbayes.typesetting.blocks import Math
from exactbayes.typesetting.equations import Detail, value_cell

TIE = "tie"  # the word for a region in which several actions are equally good


@dataclass(frozen=True)
class DecisionRegion:
    """A set of observations, the `extent`, on which the actions named in `decide` are best.

    In a symbolic problem it is a region only where `condition` holds of the symbols. A randomised rule takes each of
    the actions with its probability in `chances`.
    """

    decide: tuple[str, ...]
    extent: Extent
    condition: Condition = ()
    chances: tuple[Value, ...] | None = None

    @property
    def low(self) -> Value | None:
        """The low end, if the region is an interval."""
        return self.extent.low if isinstance(self.extent, FeatureRange) else None

    @property
    def high(self) -> Value | None:
        """The high end, if the region is an interval. For counts, both ends are included."""
        return self.extent.high if isinstance(self.extent, FeatureRange) else None

    @property
    def outcomes(self) -> tuple[Observation, ...] | None:
        """The outcomes, if they are listed."""
        return self.extent.members if isinstance(self.extent, OutcomeList) else None

    @property
    def inequalities(self) -> Condition | None:
        """The inequalities in x1, x2, ..., if the region is where they hold."""
        return self.extent.relations if isinstance(self.extent, Inequalities) else None

    def decision_in_words(self, detail: Detail) -> tuple[str | Math, ...]:
        """What is decided, such as "w1", "w1 or w2 (tie)" or "w2 with probability 0.3, else w1"."""
        if self.chances is not None:
            chance = value_cell(self.chances[-1], detail)
            return f"{self.decide[-1]} with probability ", chance, f", else {self.decide[0]}"
        if len(self.decide) > 1:
            return (f"{' or '.join(self.decide)} ({TIE})",)
        return self.decide


@dataclass(frozen=True)
class BoundaryEquation:
    """left = right on the boundary between two decisions, where `condition` holds of the symbols."""

    between: tuple[str, str]
    left: Value
    right: Value
    condition: Condition = ()
