"""What the answers of `neyman-pearson` and `minimax` share."""

from dataclasses import dataclass, field

from exactbayes.analysis.splitting import Case
from exactbayes.decisions.answer import Answer
from exactbayes.decisions.ratio_tests.threshold_tests import RatioTest
from exactbayes.reports.regions import DecisionRegion
from exactbayes.symbolic.value import Value


@dataclass(frozen=True, kw_only=True)
class RatioTestAnswer(Answer):
    """A rule that takes the second class where the likelihood ratio f₂ / f₁ exceeds a threshold.

    Where the ratio equals the threshold, it does so with the probability `randomization`. `boundaries` are the points
    at which the decision changes, and `regions` are the decision regions.
    """

    gives_regions = True

    boundaries: tuple[Value, ...]
    randomization: Value
    regions: tuple[DecisionRegion, ...]
    tests: tuple[Case[RatioTest], ...] = field(repr=False, compare=False)  # the rule in each case of the symbols

    @property
    def criterion(self) -> str:
        """The words for what decides at each outcome, for a report where the outcomes are too many to list."""
        return "the likelihood ratio"
