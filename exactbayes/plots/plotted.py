"""A problem as it is drawn: the rule that a figure shows, and the names and colours of the classes and actions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from matplotlib.artist import Artist
from sympy import Expr, S

from exactbayes.decisions.partition import best_rule, risk_gains
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.ratio_tests.threshold_tests import RatioTest, ratio_gains
from exactbayes.decisions.risk import judged_rule
from exactbayes.decisions.rules import Gains, Rule
from exactbayes.plots.canvas import GREY, LegendEntry, literal_label, palette_colour

ClassPair = str | Iterable[str | int]  # two classes, by name or by number

AT_RANDOM = 2  # the index of a test's random decision, after its two certain ones


@dataclass(frozen=True)
class PlottedProblem:
    """The `problem` that is drawn, which is the `whole` one or has just two of its classes.

    `class_indices` are its classes' indices in the whole problem, so that each keeps its symbol and its colour. The
    rule that is drawn is the user's if there is one, and otherwise that of least risk. But it is the likelihood-ratio
    `test` if that is set, and the better of just two actions if `pair` has their indices.
    """

    problem: Problem
    whole: Problem
    class_indices: tuple[int, ...]
    pair: tuple[int, ...] | None = None
    test: RatioTest | None = None
    test_sentences: tuple[str, ...] = ()  # for the caption, in place of the error

    @classmethod
    def of(cls, whole: Problem, between: ClassPair | None = None) -> "PlottedProblem":
        """The whole problem, or the problem of deciding `between` two classes, given that one of them occurs."""
        if between is None:
            return cls(whole, whole, tuple(range(len(whole.names))))
        pair = whole.pair(between)
        statement = replace(
            whole.statement,
            names=tuple(whole.names[index] for index in pair),
            likelihoods=tuple(whole.stated_likelihoods[index] for index in pair),
            shares=tuple(whole.priors[index] for index in pair),
            are_weights=True,
            loss=whole.loss and tuple(tuple(whole.loss[row][column] for column in pair) for row in pair),
            reject=None,
            rule=(),
        )
        return cls(Problem.of(statement), whole, pair)

    @property
    def class_count(self) -> int:
        """The number of classes drawn. Actions from this index on, such as rejecting, name no class."""
        return len(self.class_indices)

    @property
    def gains(self) -> Gains:
        """For each action, the weights w_i in its score Σ_i w_i p(x | ω_i). The best action has the largest score."""
        return ratio_gains(self.test.threshold) if self.test else risk_gains(self.problem)

    @property
    def weights(self) -> Sequence[Expr]:
        """What the drawn likelihoods are multiplied by: the priors, or 1 for a test, which takes no account of them."""
        return (S.One, S.One) if self.test else self.problem.priors

    def rule(self) -> Rule:
        """The rule that is drawn, with its exact regions."""
        if self.test:
            return self.test.rule
        if self.pair is None:
            return judged_rule(self.problem)
        pair, gains = self.pair, self.gains
        regions = []
        for region in best_rule(self.problem, [gains[action] for action in pair]).regions:
            regions.append(replace(region, actions=tuple(pair[index] for index in region.actions)))
        return Rule(tuple(regions), len(gains))

    @property
    def letter(self) -> str:
        """The letter of the observation."""
        return self.problem.space.variable.name

    def likelihood_latex(self, given: str) -> str:
        """p(x | given), with a capital P unless it is a density, for use between dollar signs."""
        return rf"{self.problem.space.likelihood_letter}({self.letter} \mid {given})"

    def symbol(self, index: int) -> str:
        """The class's ω_i, for use between dollar signs."""
        return rf"\omega_{{{self.class_indices[index] + 1}}}"

    def name(self, action: int) -> str:
        """An action's label: a class's name if the user gave it one, and otherwise its symbol."""
        if self.test and action == AT_RANDOM:
            return "at random"
        name = self.problem.actions[action]
        if action >= self.class_count:
            return name
        symbol = f"${self.symbol(action)}$"
        return symbol if name == f"w{self.class_indices[action] + 1}" else literal_label(name, symbol)

    def full_name(self, index: int) -> str:
        """A class's symbol, followed by its name if the user gave it one."""
        name, symbol = self.name(index), f"${self.symbol(index)}$"
        return name if name == symbol else f"{symbol}: {name}"

    def class_entries(self, handles: Iterable[Artist]) -> list[LegendEntry]:
        """The legend's entry for each class, given the artists that stand for them."""
        return [(handle, self.full_name(index)) for index, handle in enumerate(handles)]

    def colour(self, action: int) -> str:
        """The colour of the class that the action names, or grey."""
        return palette_colour(self.class_indices[action]) if action < self.class_count else GREY
