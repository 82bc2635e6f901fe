"""The sample space of one feature whose outcomes, names or numbers, are listed with their probabilities."""

from collections.abc import Sequence

from exactbayes.decisions.rules import Gains, Rule
from exactbayes.decisions.spaces.base import NumberReader, SampleSpace
from exactbayes.distributions.base import Distribution
from exactbayes.distributions.kinds import Kind
from exactbayes.errors import InputError
from exactbayes.parsing.names import name_among
from exactbayes.reports.observations import Observation


class TableSpace(SampleSpace):
    """Finitely many outcomes that are not all whole numbers. Each is decided by itself."""

    noun = "an outcome"
    is_tabulated = True

    @classmethod
    def holds(cls, likelihoods: Sequence[Distribution]) -> bool:
        """Whether each likelihood is a table of probabilities, or else a distribution of counts."""
        return all(likelihood.kind in (Kind.TABLE, Kind.COUNTS) for likelihood in likelihoods)

    def read_observation(self, at: object, read_number: NumberReader) -> Observation:
        """The outcome that the caller means by `at`: the name of an outcome, or else a number."""
        if isinstance(at, tuple) and len(at) == 1:
            at = at[0]
        if isinstance(at, str):
            name = name_among(at.strip(), self.labels)
            if name in self.labels:
                return name
            if self.labels and not any(map(str.isdigit, at)):
                raise InputError(f"'{at}' is not an outcome; the outcomes are {', '.join(self.labels)}")
        return super().read_observation(at, read_number)

    def _find_best_rule(self, gains: Gains, *, is_symbolic: bool) -> Rule:
        """The Bayes rule: at each outcome x, the action a with the largest Σ_i gains[a][i] P(x | ω_i)."""
        return self.listed_rule(gains)
