"""What is found of a claim."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from exactbayes.documents.blocks import Math, Prose, parts_of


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
    verdict: Verdict
    remarks: tuple[Prose, ...] = ()

    def adding(self, *remarks: Prose) -> "Finding":
        return Finding(self.verdict, (*self.remarks, *filter(None, remarks)))

    def at(self, where: Prose) -> "Finding":
        """The same, said of one point."""
        first, *others = self.remarks or ((),)
        return Finding(self.verdict, (("at ", *parts_of(where), ", " * bool(first), *parts_of(first)), *others))

    @property
    def remark(self) -> tuple[str | Math, ...]:
        return separated(self.remarks, "; ")


def weakest(findings: Iterable[Finding]) -> Finding:
    """The first of the weakest verdict. Nothing is asked for after a refutation."""
    seen = []
    for finding in findings:
        if finding.verdict is Verdict.REFUTED:
            return finding
        seen.append(finding)
    return max(seen, key=lambda finding: list(Verdict).index(finding.verdict))


def separated(items: Iterable[Prose], separator: str) -> tuple[str | Math, ...]:
    return tuple(part for item in items for part in (separator, *parts_of(item)))[1:]
