"""What the answers of `neyman-pearson` and `minimax` share."""

from dataclasses import dataclass, field

from exactbayes.analysis.splitting import Case
from exactbayes.decisions.answer import Answer
from exactbayes.decisions.ratio_tests.threshold_tests import RatioTest
from exactbayes.reports.regions import DecisionRegion
from exactbayes.symbolic.value import Value


@dataclass(frozen=True, kw_only=True)
class RatioTestAnswer(Answer):
    """A rule that takes the second class where f₂ / f₁ exceeds a threshold.

    Where the two are equal, it does so with the probability `randomization`.
    """

    gives_regions = True

    boundaries: tuple[Value, ...]
    randomization: Value
    regions: tuple[DecisionRegion, ...]
    tests: tuple[Case[RatioTest], ...] = field(repr=False, compare=False)  # the rule in each case of the symbols

    @property
    def criterion(self) -> str:
        """What decides at each outcome of the regions, such as "the largest posterior"."""
        return "the likelihood ratio"
