"""The answer to a table's columns: expressions in the values that the questions report, such as `log(error)`."""

from collections.abc import Mapping
from dataclasses import dataclass

from exactbayes.catalogue import QUESTIONS
from exactbayes.decisions.answer import Answer
from exactbayes.parsing import syntax
from exactbayes.questions.lookup import Lookup
from exactbayes.reports.findings import Entry
from exactbayes.reports.observations import Observation


@dataclass(frozen=True, kw_only=True)
class ColumnValues(Answer):
    """One row of a table. No row of the catalogue describes it, so it lists its own entries."""

    columns: tuple[Entry, ...]
    any_uses_priors: bool
    at: Observation
    decide: tuple[str, ...] | None
    gives_decision: bool

    @property
    def entries(self) -> tuple[Entry, ...]:
        return self.columns

    @property
    def uses_priors(self) -> bool:
        return self.any_uses_priors


def evaluate_columns(lookup: Lookup, columns: Mapping[str, syntax.Syntax], uses_priors: bool) -> ColumnValues:
    """The value of each column, by its text. The column `decide` is the decision at the observation."""
    entries = tuple(Entry(text, lookup.value(tree)) for text, tree in columns.items() if text != "decide")
    at: Observation = ()
    if lookup.options.get("at") is not None:
        at = lookup.observation[0] if len(lookup.observation) == 1 else lookup.observation
    gives_decision = "decide" in columns
    return ColumnValues(
        problem=lookup.problem,
        columns=entries,
        any_uses_priors=uses_priors,
        at=at,
        decide=lookup.answer(QUESTIONS["posterior"], lookup.observation).decide if gives_decision else None,
        gives_decision=gives_decision,
    )
