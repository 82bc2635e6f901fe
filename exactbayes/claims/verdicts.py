"""What is found of a claim."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

from exactbayes.typesetting.blocks import Math, Prose, parts_of


class Verdict(StrEnum):
    """From the strongest to the weakest."""

    PROVED = "proved"
    ROUNDED = "rounded"
    TRUNCATED = "truncated"
    AGREES = "agrees"
    UNDECIDED = "undecided"
    REFUTED = "refuted"

    @property
    def holds(self) -> bool:
        return self not in (Verdict.UNDECIDED, Verdict.REFUTED)


@dataclass(frozen=True)
class Finding:
    """The verdict is given for where all the `conditions` hold. Elsewhere a value in the claim does not exist."""

    verdict: Verdict
    remarks: tuple[Prose, ...] = ()
    conditions: tuple[Prose, ...] = ()

    def adding(self, *remarks: Prose) -> "Finding":
        return replace(self, remarks=(*self.remarks, *filter(None, remarks)))

    def provided(self, *conditions: Prose) -> "Finding":
        """A counterexample needs no condition."""
        if not self.verdict.holds:
            return self
        return replace(self, conditions=tuple(dict.fromkeys((*self.conditions, *filter(None, conditions)))))

    def at(self, where: Prose) -> "Finding":
        """The same, said of one point."""
        if not self.remarks:
            return self.adding(("at ", *parts_of(where)))
        first, *others = self.remarks
        return replace(self, remarks=(("at ", *parts_of(where), ", ", *parts_of(first)), *others))

    @property
    def condition(self) -> tuple[str | Math, ...]:
        return separated(self.conditions, ", and where ")

    @property
    def remark(self) -> tuple[str | Math, ...]:
        where = [("where ", *self.condition)] if self.conditions else []
        return separated([*where, *self.remarks], "; ")


def weakest(findings: Iterable[Finding]) -> Finding:
    """The first of the weakest verdict, under the conditions of all. Nothing is asked for after a refutation."""
    seen = []
    for finding in findings:
        if finding.verdict is Verdict.REFUTED:
            return finding
        seen.append(finding)
    least = max(seen, key=lambda finding: list(Verdict).index(finding.verdict))
    return least.provided(*(condition for finding in seen for condition in finding.conditions))


def separated(items: Iterable[Prose], separator: str) -> tuple[str | Math, ...]:
    return tuple(part for item in items for part in (separator, *parts_of(item)))[1:]
