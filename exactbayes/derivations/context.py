"""`DerivationContext`: the problem, the answers and the means of writing that all sections of a derivation share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from sympy import Expr

from exactbayes.catalogue import QUESTIONS
from exactbayes.decisions.answer import Answer
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.spaces.base import SampleSpace
from exactbayes.decisions.spaces.ordered import OrderedSpace
from exactbayes.derivations.bayes_notation import BayesNotation
from exactbayes.derivations.coins import Coins
from exactbayes.derivations.equation_writer import EquationWriter
from exactbayes.derivations.glossary import Glossary
from exactbayes.derivations.phrases import MOST_WORKED
from exactbayes.derivations.points import PointNames
from exactbayes.derivations.textbook_forms import density_on
from exactbayes.distributions.base import OneFeature
from exactbayes.questions.asking import ask
from exactbayes.reports.problems import MOST_ROWS
from exactbayes.typesetting.equations import Detail
from exactbayes.typesetting.notation import as_written_weights

_Answer = TypeVar("_Answer", bound=Answer)


@dataclass(frozen=True, eq=False)
class DerivationContext:
    """What the sections of a worked solution are written from.

    `commands` name the questions that are answered, such as "error", and `options` are their options, such as the
    observation `at`. `glossary` records the names defined so far. `notation` writes π_i, p(x | ω_i) and the like,
    `writer` writes equations that end in a value, and `points` names points such as x*. `coins` is None unless all the
    classes are binomial with the same number of tosses.
    """

    problem: Problem
    commands: Sequence[str]
    options: Mapping[str, Any]
    glossary: Glossary
    notation: BayesNotation
    writer: EquationWriter
    points: PointNames
    coins: Coins | None
    answers: dict[str, Answer] = field(default_factory=dict)  # by command, once they have been asked for

    @classmethod
    def of(
        cls, problem: Problem, commands: Sequence[str], options: Mapping[str, Any], detail: Detail
    ) -> "DerivationContext":
        """The context in which nothing has been asked or named yet."""
        symbols: set[Expr] = set(problem.symbols)
        if options.get("alpha") is not None:
            symbols |= problem.read(options["alpha"]).free_symbols
        glossary = Glossary(symbols, problem.assumptions)
        coins = Coins.of(problem, glossary)
        notation = BayesNotation(problem, are_coins=coins is not None)
        writer = EquationWriter(detail, glossary)
        point_letter = problem.space.variable.name
        if problem.statistic is not None and problem.statistic.letter == point_letter:
            point_letter = glossary.free_letter("tuv")  # x1, x2, ... are the draws
        points = PointNames(point_letter, glossary, writer, notation, coins)
        return cls(problem, commands, options, glossary, notation, writer, points, coins)

    def answer_to(self, command: str) -> Answer:
        """The answer to a question, which is worked out only once."""
        if command not in self.answers:
            self.answers[command] = ask(QUESTIONS[command], self.problem, **self.options)
        return self.answers[command]

    def answer(self, kind: type[_Answer]) -> _Answer:
        """The answer of this class, such as `Risk`."""
        answer = self.answer_to(kind.command)
        assert isinstance(answer, kind)
        return answer

    @property
    def uses_priors(self) -> bool:
        """Whether the priors play a part in any of the questions."""
        for command in self.commands:
            answer = self.answers.get(command)
            uses_priors = QUESTIONS[command].uses_priors if answer is None else answer.uses_priors
            if uses_priors:
                return True
        return False

    @property
    def space(self) -> SampleSpace:
        """The problem's sample space."""
        return self.problem.space

    @property
    def x(self) -> Expr:
        """The symbol that the reader sees for the observation, such as x or r."""
        return self.problem.space.variable

    @property
    def classes(self) -> range:
        """The indices of the classes."""
        return range(len(self.problem.names))

    @property
    def has_few_classes(self) -> bool:
        """Whether there are so few classes that the equations of each can be written out."""
        return len(self.classes) <= MOST_WORKED

    @property
    def written_priors(self) -> Sequence[Expr]:
        """The priors as they stand in formulas: as decimals, if they are few and read better so."""
        return as_written_weights(self.problem.priors) if len(self.classes) <= MOST_ROWS else self.problem.priors

    @property
    def line_likelihoods(self) -> Sequence[OneFeature]:
        """The likelihoods, for a section that is written only where the observation is one number."""
        assert isinstance(self.space, OrderedSpace)
        return self.space.likelihoods

    def density(self, index: int, low: Expr, high: Expr) -> Expr:
        """The formula of p(x | ω_i) for low < x < high, which must lie within one piece of a piecewise density."""
        of_coin = self.coins.probability(index, self.x) if self.coins else None
        if of_coin is not None:
            return of_coin
        return density_on(self.line_likelihoods[index], self.x, low, high)
