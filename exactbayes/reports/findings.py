"""What a report needs from an answer: its named values, and any decision, decision regions and remarks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from types import MappingProxyType

from exactbayes.catalogue import REPORTED, Reported
from exactbayes.distributions.statistics import Statistic
from exactbayes.reports.observations import Observation
from exactbayes.reports.problems import ShownProblem
from exactbayes.reports.regions import BoundaryEquation, DecisionRegion
from exactbayes.symbolic.value import Value
from exactbayes.typesetting.equations import Detail

_COUNTS = frozenset(name for name, reported in REPORTED.items() if reported.is_count)


@dataclass(frozen=True)
class Entry:
    """One value of an answer under its full name, such as `posterior[2]`, or one column such as `log(error)`."""

    name: str
    value: Value
    reported: Reported | None = None  # its row in the catalogue; a column has none
    indices: tuple[int, ...] = ()  # from 1

    def detail(self, asked: Detail) -> Detail:
        """How much of the value to print. A count is printed whole, whatever the digits."""
        return replace(asked, places=0) if self.name in _COUNTS else asked

    def label(self, actions: Sequence[str]) -> str:
        """Its name for people, such as "Posterior of spam", given the names of the classes and further actions."""
        if self.reported is None:
            return self.name
        words = {
            letter: index if letter == "k" else actions[index - 1]
            for letter, index in zip(self.reported.indices, self.indices, strict=True)
        }
        return self.reported.label.format(**words)


def indexed_name(name: str, indices: tuple[int, ...]) -> str:
    """The full name of a value, such as `kl[1,2]`."""
    return f"{name}[{','.join(map(str, indices))}]" if indices else name


class Findings:
    """The base class of answers: all the parts that a report can show. Each question overrides those that it has."""

    problem: ShownProblem
    at: Observation = ()  # the observation as it was read, which may differ from what the user meant
    decide: tuple[str, ...] | None = None  # all the actions that tie for best; None where the symbols leave that open
    regions: tuple[DecisionRegion, ...] = ()
    equations: tuple[BoundaryEquation, ...] = ()
    left_out: Mapping[str, str] = MappingProxyType({})  # why a value could not be proved, by its full name
    gives_decision: bool = False  # whether `decide` is a part of the answer, even where it is None
    gives_regions: bool = False  # whether `regions` is a part of the answer, even where it is empty

    @property
    def entries(self) -> tuple[Entry, ...]:
        """The values that exist, in the order in which they are reported."""
        raise NotImplementedError

    @property
    def notes(self) -> tuple[str, ...]:
        """A sentence for each reason why values are left out."""
        return ()

    @property
    def letter(self) -> str:
        """The letter that stands for the observation in the regions."""
        raise NotImplementedError

    @property
    def criterion(self) -> str:
        """What decides at each outcome of the regions, such as "the largest posterior"."""
        return "the least conditional risk" if self.problem.has_loss else "the largest posterior"

    @property
    def statistic(self) -> Statistic | None:
        """The sufficient statistic, such as the sample mean, in which the regions or the observation are stated.

        None if they are stated in the individual observations.
        """
        raise NotImplementedError

    @property
    def assumes_equal_priors(self) -> bool:
        """Whether the answer depends on priors that the user did not give."""
        raise NotImplementedError

    def is_trivial(self, entry: Entry) -> bool:
        """Whether a report for people leaves the value out, as it does the evidence 1 when nothing is observed."""
        return False
