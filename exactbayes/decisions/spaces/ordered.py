"""What the real line and the counts share: an outcome is one number, and a region is an interval."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence

from sympy import Expr

from exactbayes.analysis.piecewise import Piece
from exactbayes.decisions.rules import Actions, Interval, Region
from exactbayes.decisions.spaces.base import NumericFeature, SampleSpace
from exactbayes.decisions.spaces.cells import Decomposition, decompose
from exactbayes.decisions.spaces.rule_reading import RelationSigns, RuleReading, undecided
from exactbayes.distributions.base import OneFeature
from exactbayes.reports.observations import Observation
from exactbayes.symbolic.build import maximum, minimum
from exactbayes.symbolic.cases.assumptions import Assumptions, assuming
from exactbayes.symbolic.printing.forms import to_text


class OrderedSpace(SampleSpace):
    """One numeric feature, whose density or probability in each class is a formula, piece by piece."""

    is_ordered = True
    likelihoods: tuple[OneFeature, ...]

    def densities(self) -> list[tuple[Piece, ...]]:
        """Each class's likelihood, as a sum of terms on each piece of its support."""
        return [likelihood.pieces() for likelihood in self.likelihoods]

    @abstractmethod
    def last_outcome(self, high: Expr) -> Expr:
        """The upper end, as a reader sees it, of the interval low <= x < high."""

    @abstractmethod
    def assuming_inside(self, known: Assumptions, value: Expr) -> Assumptions:
        """What is known, and that the value is an outcome between the ends of the classes' supports."""

    @abstractmethod
    def regions_by_signs(
        self, functions: Sequence[Expr], label: Callable[[RelationSigns], Actions]
    ) -> tuple[Region, ...]:
        """The support, split into intervals on each of which label(the signs of the functions of x) is constant."""

    def symbolic_features(self, observation: Observation) -> Iterator[tuple[Expr, NumericFeature]]:
        """The observation with this feature, if it holds symbols."""
        if isinstance(observation, Expr) and observation.free_symbols:
            yield observation, self

    def decomposition(self) -> Decomposition:
        """The support, cut at each end and kink of the likelihoods, for sums or integrals over it."""
        return decompose(self.likelihoods, is_discrete=self.is_discrete, is_symbolic=bool(self.symbols))

    def _ends(self, known: Assumptions) -> tuple[Expr, Expr]:
        """The least and the greatest outcome of any class, or the limits of the outcomes."""
        with assuming(known):
            supports = [likelihood.support for likelihood in self.likelihoods]
            least = minimum(*(low for low, _ in supports))
            greatest = maximum(*(self.last_outcome(high) for _, high in supports))
        return least, greatest

    def _user_regions(self, rule: RuleReading) -> tuple[Region, ...]:
        """The intervals of the user's rule, which must decide on all of them."""
        regions = self.regions_by_signs(rule.differences, rule.decision)
        for region in regions:
            if not region.actions and isinstance(region.outcomes, Interval):
                first, last = region.outcomes.low, self.last_outcome(region.outcomes.high)
                if first == last:
                    raise undecided(f"x = {to_text(last)}")
                raise undecided(f"x from {to_text(first)} to {to_text(last)}")
        return regions
