"""The outline of a derivation: which parts stand under which headings. Questions that need the same part share it."""

from collections.abc import Callable, Hashable, Iterator
from functools import partial
from typing import TypeVar

from exactbayes.derivations.context import DerivationContext
from exactbayes.derivations.criteria import Criterion
from exactbayes.derivations.steps import Section, Step
from exactbayes.questions.judged import Judged
from exactbayes.symbolic.cases.assumptions import assuming

_Source = TypeVar("_Source", bound=Hashable)


class Outline:
    """Collects the parts of a worked solution under their headings, and writes them only when `sections` is called.

    A *part* is a function that yields steps, together with its one argument, the `source`.
    """

    def __init__(self, context: DerivationContext) -> None:
        self.context = context
        self._parts: dict[str, dict[Hashable, Callable[[], Iterator[Step]]]] = {}  # by heading
        self._criteria: dict[Judged, Criterion] = {}

    def add(self, heading: str, write: Callable[[_Source], Iterator[Step]], source: _Source) -> None:
        """Put the part write(source) at the end of its section, unless it is there already."""
        self._parts.setdefault(heading, {}).setdefault((write, source), partial(write, source))

    def judged_by(self, command: str) -> Judged:
        """Which decision rule a question is about, such as that of least error, that of least risk, or the user's."""
        return Judged.by(command, self.context.problem, self.context.options["between"])

    def criterion(self, judged: Judged) -> Criterion:
        """The `Criterion` that finds the rule `judged` and names its regions. All questions on one rule share it."""
        if judged not in self._criteria:
            self._criteria[judged] = Criterion(self.context, judged.uses_loss, judged.is_own, judged.pair)
        return self._criteria[judged]

    def sections(self) -> tuple[Section, ...]:
        """Write the parts in the order in which they are read, so that each name is defined before it is used."""
        sections = []
        with assuming(self.context.problem.assumptions):
            for heading, parts in self._parts.items():
                steps = tuple(step for write in parts.values() for step in write())
                if steps:
                    sections.append(Section(heading, steps))
        return tuple(sections)
