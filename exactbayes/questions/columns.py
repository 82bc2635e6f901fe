"""The answer to a table's columns: expressions in the values that the questions report, such as `log(error)`."""

from collections.abc import Mapping
from dataclasses import dataclass

from exactbayes.caching import cached_property
from exactbayes.catalogue import QUESTIONS
from exactbayes.decisions.answer import Answer
from exactbayes.parsing import syntax
from exactbayes.questions.lookup import Lookup
from exactbayes.questions.source import as_observation
from exactbayes.questions.value_names import uses_priors, values_in
from exactbayes.reports.findings import Entry
from exactbayes.reports.observations import Observation


@dataclass(frozen=True, kw_only=True)
class ColumnValues(Answer):
    """One row of a table. No row of the catalogue describes it, so it lists its own entries."""

    values: tuple[Entry, ...]
    depends_on_priors: bool
    at: Observation
    decide: tuple[str, ...] | None
    gives_decision: bool

    @property
    def entries(self) -> tuple[Entry, ...]:
        return self.values

    @property
    def uses_priors(self) -> bool:
        return self.depends_on_priors


@dataclass(frozen=True)
class TableColumns:
    """The columns of a table: the tree of each, by its text. The column `decide` is the decision at the observation."""

    trees: Mapping[str, syntax.Syntax]

    def answer(self, lookup: Lookup) -> ColumnValues:
        """The value of each column, for the lookup's problem and options."""
        values = tuple(Entry(text, lookup.value(tree)) for text, tree in self.trees.items() if text != "decide")
        gives_decision = "decide" in self.trees
        return ColumnValues(
            problem=lookup.problem,
            values=values,
            depends_on_priors=self._depend_on_priors,
            at=() if lookup.options.get("at") is None else as_observation(lookup.observation),
            decide=lookup.answer(QUESTIONS["posterior"], lookup.observation).decide if gives_decision else None,
            gives_decision=gives_decision,
        )

    @cached_property
    def _depend_on_priors(self) -> bool:
        """Whether any column does."""
        names = (node.name for tree in self.trees.values() for node in values_in(tree))
        return "decide" in self.trees or any(map(uses_priors, names))
