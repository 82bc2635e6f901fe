"""A problem as it is drawn: its classes' names and colours, and what is proved of its rule."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from sympy import Expr, S

from exactbayes.decisions.partition import best_rule, risk_gains
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.ratio_tests.threshold_tests import RatioTest, ratio_gains
from exactbayes.decisions.risk import judged_rule, risk
from exactbayes.decisions.rules import Gains, Rule
from exactbayes.distributions.base import Kind
from exactbayes.errors import CannotTell
from exactbayes.plots.canvas import GREY, colour, equals, plain

Between = str | Iterable[str | int]
AT_RANDOM = 2  # the place of a test's random decision, after its two certain ones


@dataclass(frozen=True)
class Subject:
    """`places` are those that the problem's classes have in the `whole` problem, so that each keeps its look.

    The rule is the one that `risk` judges, unless there is a `test`, or only a `pair` of the actions compete.
    """

    problem: Problem
    whole: Problem
    places: tuple[int, ...]
    pair: tuple[int, ...] | None = None
    test: RatioTest | None = None
    findings: tuple[str, ...] = ()  # sentences on the test, in place of the error

    @classmethod
    def of(cls, whole: Problem, between: Between | None) -> "Subject":
        if between is None:
            return cls(whole, whole, tuple(range(len(whole.names))))
        pair = whole.pair(between)
        statement = replace(
            whole.statement,
            names=tuple(whole.names[place] for place in pair),
            likelihoods=tuple(whole.stated_likelihoods[place] for place in pair),
            shares=tuple(whole.priors[place] for place in pair),
            are_weights=True,
            loss=whole.loss and tuple(tuple(whole.loss[row][column] for column in pair) for row in pair),
            reject=None,
            rule=(),
        )
        return cls(Problem.of(statement), whole, pair)

    @property
    def gains(self) -> Gains:
        return ratio_gains(self.test.threshold) if self.test else risk_gains(self.problem)

    @property
    def weights(self) -> Sequence[Expr]:
        """Of the likelihoods. A test takes no account of the priors."""
        return (S.One, S.One) if self.test else self.problem.priors

    def rule(self) -> Rule:
        if self.test:
            return self.test.rule
        if self.pair is None:
            return judged_rule(self.problem)
        pair, gains = self.pair, self.gains
        found = best_rule(self.problem, [gains[action] for action in pair])
        regions = (replace(each, actions=tuple(pair[place] for place in each.actions)) for each in found.regions)
        return Rule(tuple(regions), len(gains))

    @property
    def variable(self) -> str:
        """As in a derivation."""
        if self.problem.kind is Kind.COUNTS:
            return "r"
        return "t" if self.problem.statistic else "x"

    def likelihood(self, given: str) -> str:
        return rf"{'p' if self.problem.kind is Kind.CONTINUOUS else 'P'}({self.variable} \mid {given})"

    def symbol(self, action: int) -> str:
        """For use between dollar signs."""
        return rf"\omega_{{{self.places[action] + 1}}}"

    def name(self, action: int) -> str:
        if self.test and action == AT_RANDOM:
            return "at random"
        name = self.problem.actions[action]
        if action >= len(self.places):
            return name
        symbol = f"${self.symbol(action)}$"
        return symbol if name == f"w{self.places[action] + 1}" else plain(name, symbol)

    def full_name(self, action: int) -> str:
        """With the symbol that the axes use, where the class has a name of its own."""
        name, symbol = self.name(action), f"${self.symbol(action)}$"
        return name if name == symbol else f"{symbol}: {name}"

    def colour(self, action: int) -> str:
        return colour(self.places[action]) if action < len(self.places) else GREY

    def key(self, classes: Iterable[int]) -> Iterator[str]:
        """Which class each symbol stands for, where no legend says so."""
        return (f"{self.full_name(place)}." for place in classes if self.full_name(place) != self.name(place))

    def scope(self) -> Iterator[str]:
        """Sentences on what is assumed and what is left out."""
        if len(self.places) < len(self.whole.names):
            yield f"Classes other than ${self.symbol(0)}$ and ${self.symbol(1)}$ are left out."
        if self.whole.statement.shares is None and len(self.places) > 1 and not self.test:
            yield "Priors are equal."

    def statistic_note(self) -> str:
        statistic = self.problem.statistic
        return (
            ""
            if statistic is None
            else f"Here ${self.variable}$ is the {plain(statistic.name, 'count', 60)} of the draws."
        )

    def rule_name(self) -> str:
        return "the given rule" if self.problem.rule else "least risk" if self.problem.has_loss else "least error"

    def verdict(self, *, is_shaded: bool) -> list[str]:
        """Sentences on the error and the risk, if they can be proved."""
        problem, shaded = self.problem, " (shaded)" * is_shaded
        if self.pair:
            return [f"Only {' and '.join(map(self.name, self.pair))} compete, by their conditional risks."]
        if self.test:
            return [*self.findings, "The errors are shaded."] if is_shaded else list(self.findings)
        with suppress(CannotTell):
            found = risk(problem)
            assert found.rule_error is not None and found.reject_rate is not None
            if not (problem.has_loss or problem.rule):
                return [f"Bayes error{shaded} ${equals(found.risk)}$."]
            whose = "The given rule" if problem.rule else "The rule of least risk"
            sentences = [f"{whose}: error{shaded} ${equals(found.rule_error)}$."]
            if len(problem.actions) > len(problem.names):
                sentences.append(f"Reject rate{' (hatched)' * is_shaded} ${equals(found.reject_rate)}$.")
            if problem.has_loss:
                sentences.append(f"Risk ${equals(found.risk)}$.")
            if found.bayes_risk is not None:
                sentences.append(f"{'Least risk' if problem.has_loss else 'Bayes error'} ${equals(found.bayes_risk)}$.")
            return sentences
        return []
