"""`check`: the verdicts on what a source says of a problem."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from exactbayes.claims.formatting import spelt
from exactbayes.claims.judging import judge
from exactbayes.claims.relations import links_of
from exactbayes.claims.verdicts import Finding, Verdict
from exactbayes.decisions.clauses import feature_number
from exactbayes.decisions.observations import observation_text, unpacked
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.statement import Statement
from exactbayes.errors import InputError
from exactbayes.parsing import syntax
from exactbayes.parsing.names import symbol_key
from exactbayes.questions.files import Claim, read_file
from exactbayes.questions.lookup import Lookup
from exactbayes.questions.naming import check_options, names_in, names_in_option, parse_with_values
from exactbayes.typesetting.blocks import Document, Math, Paragraph
from exactbayes.typesetting.equations import Detail
from exactbayes.typesetting.text import plain, printable


@dataclass(frozen=True)
class Judgement:
    """`reading` is the claim as it was understood, in text and in LaTeX, and `observation` likewise."""

    claim: Claim
    reading: Math
    finding: Finding
    observation: str = ""

    @property
    def says(self) -> str:
        return self.claim.says

    @property
    def verdict(self) -> Verdict:
        """It is also a `str`, such as "rounded"."""
        return self.finding.verdict

    @property
    def remark(self) -> str:
        """The true value, a counterexample, or why there is no verdict."""
        return plain(self.finding.remark)

    @property
    def condition(self) -> str:
        """Where the claim holds, if its values do not exist everywhere; otherwise empty."""
        return plain(self.finding.condition)

    @property
    def settings(self) -> str:
        """Those that the claim brings, and the observation if it depends on one."""
        settings = {**self.claim.parameters, **_options_of(self.claim)}
        if self.observation:
            settings["at"] = self.observation
        return ", ".join(
            f"{'at' if name == 'at' else f'{name} ='} {_setting_text(value)}" for name, value in settings.items()
        )

    def _ending(self) -> tuple[str | Math, ...]:
        remark, source = self.finding.remark, self.claim.source
        return f", {self.settings}" * bool(self.settings), f" ({source})" * bool(source), ": " * bool(remark), *remark

    def paragraph(self) -> Paragraph:
        return Paragraph((f"{self.verdict.capitalize()}: ", self.reading, *self._ending()))

    def lines(self, width: int = 0) -> str:
        """The reading gets a line of its own if it differs from what was typed in more than spacing."""
        start = f"{self.verdict:{width}}  "
        text = start + printable(self.says) + plain(self._ending())
        is_as_typed = re.sub(r"[\s*]", "", self.says) == re.sub(r"[\s*]", "", self.reading.text)
        return text if is_as_typed else f"{text}\n{' ' * len(start)}read as {printable(self.reading.text)}"

    def __repr__(self) -> str:
        return self.lines()


@dataclass(frozen=True, repr=False)
class Checked(Sequence[Judgement]):
    """The judgements, in the order of the claims. It is true if every claim holds or agrees."""

    claims: tuple[Judgement, ...]

    def __getitem__(self, index: Any) -> Any:
        return self.claims[index]

    def __len__(self) -> int:
        return len(self.claims)

    def __bool__(self) -> bool:
        return all(claim.verdict.holds for claim in self.claims)

    def __repr__(self) -> str:
        width = max(len(claim.verdict) for claim in self.claims)
        return "\n".join(claim.lines(width) for claim in self.claims)

    def _repr_markdown_(self) -> str:
        return Document(tuple(claim.paragraph() for claim in self.claims))._repr_markdown_()


def check(
    problem: Problem | str | os.PathLike[str], *claims: str, at: Any = None, alpha: Any = None, target: Any = None
) -> Checked:
    """Judge claims such as "error = 22.3%", in text or LaTeX. Given a file and no claims, it judges the file's."""
    if not all(isinstance(text, str) for text in claims):
        raise InputError("each claim is text and an argument of its own, as in check(problem, 'error = 0.25')")
    stated: Sequence[Claim] = [Claim(text) for text in claims]
    if not isinstance(problem, Problem):
        file = read_file(problem)
        problem, stated = Problem.of(file.statement()), stated or file.claims
    return judged(problem.statement, stated, {"at": unpacked(at), "alpha": alpha, "target": target}, Detail())


def judged(statement: Statement, claims: Sequence[Claim], options: Mapping[str, Any], detail: Detail) -> Checked:
    """A claim's own settings come before the statement's parameters and the options."""
    if not claims:
        raise InputError("there is nothing to check; give --claim 'error = 0.25', or a file with a [[claim]]")
    return Checked(tuple(_judgements(statement, claims, options, detail)))


def _judgements(
    statement: Statement, claims: Sequence[Claim], options: Mapping[str, Any], detail: Detail
) -> Iterator[Judgement]:
    lookups: dict[str, Lookup] = {}  # claims with the same settings share their answers
    for claim in claims:
        tree, own = parse_with_values(claim.says, statement.with_parameters(claim.parameters)), _options_of(claim)
        check_options({**options, **own}, statement)
        statement.check_used(claim.parameters, [*names_in(tree), *names_in_option([*options.values(), *own.values()])])
        if (key := repr((claim.parameters, own))) not in lookups:
            lookups[key] = Lookup(Problem.of(statement.with_parameters(claim.parameters)), {**options, **own})
        finding = judge(lookups[key], tree, detail)
        yield Judgement(claim, spelt(tree), finding, _observation_used(lookups[key], tree))


def _observation_used(lookup: Lookup, tree: syntax.Syntax) -> str:
    if lookup.options.get("at") is None:
        return ""
    keys = {"x", *(symbol_key(name.name) for name in names_in(tree) if feature_number(name))}
    is_used = any(link.observes(keys) for link in links_of(tree))
    return observation_text(lookup.observation) if is_used else ""


def _options_of(claim: Claim) -> dict[str, Any]:
    options = {"at": claim.at, "alpha": claim.alpha, "target": claim.target}
    return {name: value for name, value in options.items() if value is not None}


def _setting_text(value: Any) -> str:
    return observation_text(unpacked(value))


def tally(verdicts: Counter[Verdict]) -> str:
    """Such as "4 claims: 3 proved, 1 refuted"."""
    counts = ", ".join(f"{verdicts[verdict]} {verdict}" for verdict in Verdict if verdicts[verdict])
    return f"{verdicts.total()} claim{'s' * (verdicts.total() != 1)}{': ' * bool(counts)}{counts}"
