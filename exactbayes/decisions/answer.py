"""`Answer`, the base of what each question returns.

A *question* is a command, such as `error` or `posterior`. The *catalogue* has a row for each, which lists the values
that it reports. An *entry* is one such value with its name, such as posterior[2].
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import ClassVar, TypeAlias

from exactbayes.caching import cached_property
from exactbayes.catalogue import QUESTIONS, Question, Reported
from exactbayes.decisions.problem import Problem
from exactbayes.distributions.statistics import Statistic
from exactbayes.reports.findings import Entry, Findings, indexed_name
from exactbayes.reports.text import report
from exactbayes.symbolic.value import Value
from exactbayes.typesetting import markdown
from exactbayes.typesetting.equations import Detail

# What an answer's attribute holds. None is a value that does not exist, as a ratio of 0 to 0 does not.
_Nested: TypeAlias = Value | tuple["_Nested", ...] | None


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Answer(Findings):
    """The answer to a question about a problem.

    A subclass names its `command`, and has an attribute for each value in that row of the catalogue.
    """

    command: ClassVar[str]

    problem: Problem = field(repr=False, compare=False)

    @property
    def question(self) -> Question:
        """The catalogue's row for the question that this answers."""
        return QUESTIONS[self.command]

    @property
    def entries(self) -> tuple[Entry, ...]:
        """The values that exist, in the order in which they are reported."""
        return self._entries

    @cached_property
    def _entries(self) -> tuple[Entry, ...]:
        """The entries of all the question's values, cached."""
        return self.entries_of(self.question.values)

    def entries_of(self, values: Iterable[Reported]) -> tuple[Entry, ...]:
        """The entries of some of the question's values. An answer that is lazy works out only these."""
        entries = []
        for reported in values:
            for indices, value in _with_indices(getattr(self, reported.attribute), ()):
                entries.append(Entry(indexed_name(reported.name, indices), value, reported, indices))
        return tuple(entries)

    def leave_out_unprovable(self, detail: Detail) -> None:
        """Drop the values that cannot be proved to as many digits as `detail` asks for.

        It does nothing here. An answer that is still useful without such values overrides it.
        """

    @property
    def uses_priors(self) -> bool:
        """Whether the priors play a part."""
        return self.question.uses_priors

    @property
    def assumes_equal_priors(self) -> bool:
        """Whether the answer depends on priors that the user did not give."""
        return self.problem.statement.omits_priors and self.uses_priors

    @property
    def letter(self) -> str:
        """The letter that stands for the observation in the regions."""
        return self.problem.space.letter

    @property
    def statistic(self) -> Statistic | None:
        """The sufficient statistic in terms of which the regions or the observation are given.

        None if they are given in terms of the data themselves, or if the answer has neither.
        """
        problem = self.problem
        is_observed = self.at != () and problem.space_for(self.at) is problem.space
        return problem.statistic if is_observed or self.gives_regions else None

    def _repr_markdown_(self) -> str:
        """The command's report, abridged, for Jupyter."""
        return markdown.render(report(self, Detail(), abridged=True))


def _with_indices(nested: _Nested, indices: tuple[int, ...]) -> Iterator[tuple[tuple[int, ...], Value]]:
    """Each value that exists in the nested tuples, with its indices from 1."""
    if isinstance(nested, tuple):
        for index, item in enumerate(nested, 1):
            yield from _with_indices(item, (*indices, index))
    elif nested is not None:
        yield indices, nested
