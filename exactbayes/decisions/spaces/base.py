"""`SampleSpace`: the outcomes that can be observed, with each class's distribution on them.

`gains[a][i]` is the weight of class i in the score Σ_i gains[a][i] p(x | ω_i) of action a. The largest score decides.

If the problem has symbols, a rule must be sought within `in_cases`, which repeats a computation for each case of the
symbols, such as p < 1/2 and p >= 1/2.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import ClassVar, Protocol

from sympy import Expr, Symbol

from exactbayes.analysis.terms import X
from exactbayes.caching import cached_property
from exactbayes.decisions.clauses import Clause
from exactbayes.decisions.rules import Actions, Gains, Listed, Outcomes, Region, Rule, score
from exactbayes.decisions.spaces.cells import Decomposition
from exactbayes.decisions.spaces.rule_reading import RuleReading, listed_regions
from exactbayes.distributions.base import Distribution
from exactbayes.distributions.multivariate import MultivariateNormal
from exactbayes.distributions.outcomes import common_outcomes, labels_of
from exactbayes.errors import InputError
from exactbayes.parsing.lists import as_entries
from exactbayes.reports.extents import Extent
from exactbayes.reports.observations import Observation
from exactbayes.symbolic.cases.assumptions import Assumptions
from exactbayes.symbolic.invariants import check_total
from exactbayes.symbolic.nodes import has_symbols
from exactbayes.symbolic.ordering import indices_of_largest

FEW_OUTCOMES = 12  # of each class, for which a rule can be found outcome by outcome
_MOST_KEPT_RULES = 8

NumberReader = Callable[[object], Expr]  # reads one number or formula of an observation, as the problem spells it


class NumericFeature(Protocol):
    """One feature that is a count or a real number."""

    has_whole_outcomes: ClassVar[bool]

    def assuming_inside(self, known: Assumptions, value: Expr) -> Assumptions:
        """The assumptions `known`, and also that `value` lies between the ends of the classes' supports."""


class SampleSpace(ABC):
    """The outcomes of one kind of observation, with the likelihood of each class. `symbols` are the problem's.

    A space must say which likelihoods it `holds`, and find its best rule. The other methods suit outcomes that can
    be listed, so a space overrides them where it has infinitely many, or knows better.
    """

    noun: ClassVar[str]  # what is observed, as in "a count is observed"
    is_observed: ClassVar[bool] = True  # if not, the priors decide alone
    takes_observation: ClassVar[bool] = True  # whether the likelihoods are functions of an outcome
    is_tabulated: ClassVar[bool] = False  # whether they are tables, with no formula in the outcome and no order
    is_ordered: ClassVar[bool] = False  # whether an outcome is one number, so that regions are intervals
    is_real_line: ClassVar[bool] = False  # whether that number is continuous
    has_whole_outcomes: ClassVar[bool] = False  # whether it is a count
    is_vector: ClassVar[bool] = False  # whether an outcome is a tuple of features
    usual_crossings: ClassVar[int] = 0  # the most boundary points of two classes from one textbook family

    def __init__(self, likelihoods: Sequence[Distribution], symbols: Sequence[Expr] = ()) -> None:
        self.likelihoods = tuple(likelihoods)
        self.symbols = tuple(symbols)
        self._best_rules: dict[tuple[tuple[tuple[int, Expr], ...], ...], Rule] = {}  # by gains; only for numbers

    @classmethod
    @abstractmethod
    def holds(cls, likelihoods: Sequence[Distribution]) -> bool:
        """Whether these are distributions on this space. Their parameters may not have been checked yet."""

    # What an outcome is, and how it is written.

    @property
    def dimension(self) -> int:
        """The number of features. It is symbolic if the count of draws is."""
        return self.likelihoods[0].dimension

    @property
    def is_discrete(self) -> bool:
        """Whether likelihoods are probabilities, which are summed, rather than densities, which are integrated."""
        return True

    @property
    def likelihood_letter(self) -> str:
        """P for a probability, and p for a density."""
        return "P" if self.is_discrete else "p"

    @property
    def variable(self) -> Symbol:
        """The symbol that a reader sees for the observation. Computations always use x."""
        return X

    @property
    def letter(self) -> str:
        """The letter of the observation in a sentence."""
        return self.variable.name

    @property
    def variables(self) -> tuple[Expr, ...]:
        """The symbols in which a likelihood is a formula: x, or x1, x2, ..."""
        return (X,)

    @cached_property
    def labels(self) -> dict[str, None]:
        """The outcomes that are names, in order."""
        return labels_of(self.likelihoods)

    @property
    def normals(self) -> tuple[MultivariateNormal, ...]:
        """The likelihoods if they are all multivariate normals, and otherwise none."""
        return ()

    def extent(self, outcomes: Outcomes) -> Extent:
        """What a region of one of this space's rules holds, in a form that can be shown."""
        return outcomes.extent()

    # Listing the outcomes.

    def outcomes(self) -> Sequence[Observation] | None:
        """The outcomes that some class can produce, numbers in ascending order; None if they are infinitely many."""
        return common_outcomes(self.likelihoods)

    @property
    def is_finite(self) -> bool:
        """Whether the outcomes are finitely many."""
        return all(likelihood.outcomes() is not None for likelihood in self.likelihoods)

    def has_few_outcomes(self, most: int = FEW_OUTCOMES) -> bool:
        """Whether there is at most one feature, and no class has more than `most` outcomes."""
        by_class = [likelihood.outcomes() for likelihood in self.likelihoods]
        return all(outcomes is not None and len(outcomes) <= most for outcomes in by_class)

    def likelihoods_at(self, outcome: Observation) -> tuple[Expr, ...]:
        """p(outcome | ω_i) for each class i."""
        return tuple([likelihood.likelihood(outcome) for likelihood in self.likelihoods])

    # Observations.

    def read_observation(self, at: object, read_number: NumberReader) -> Observation:
        """The outcome that a caller means by `at`, which is text, a number, or a tuple of those."""
        values = as_entries(at, "the observation").values
        if len(values) != 1:
            raise InputError(
                f"the problem has one feature, but {len(values)} values were observed; "
                "write a decimal point, not a comma, or for several rows a range such as 0..5"
            )
        return read_number(values[0])

    def symbolic_features(self, observation: Observation) -> Iterator[tuple[Expr, NumericFeature]]:
        """Each count or real number in the observation that holds symbols, with the space of its feature.

        The caller uses these to assume that such a value lies within the supports.
        """
        yield from ()

    # Rules and totals.

    def check_has_distributions(self) -> None:
        """Raise InputError if the likelihoods are mere numbers for one observation, and not distributions.

        It guards the questions that need all the outcomes, such as the Bayes error.
        """
        return

    def best_rule(self, gains: Gains) -> Rule:
        """The rule that takes the action of the largest score. With symbols, call it within `in_cases`."""
        if self.symbols or any(has_symbols(weight) for weights in gains for weight in weights.values()):
            return self._find_best_rule(gains, is_symbolic=True)
        key = tuple(tuple(weights.items()) for weights in gains)
        rule = self._best_rules.get(key)
        if rule is None:
            if len(self._best_rules) > _MOST_KEPT_RULES:
                self._best_rules.clear()
            rule = self._best_rules[key] = self._find_best_rule(gains, is_symbolic=False)
        return rule

    @abstractmethod
    def _find_best_rule(self, gains: Gains, *, is_symbolic: bool) -> Rule:
        """`best_rule`, worked out afresh. `is_symbolic` tells whether the problem or the gains hold symbols."""

    def listed_rule(self, gains: Gains) -> Rule:
        """The best rule, found outcome by outcome. The outcomes must be finitely many."""
        members: dict[Actions, list[Observation]] = {}
        rows = []
        for outcome in self.outcomes() or ():
            row = self.likelihoods_at(outcome)
            rows.append(row)
            best = indices_of_largest([score(weights, row) for weights in gains])
            members.setdefault(best, []).append(outcome)
        for probabilities in zip(*rows, strict=True):
            check_total(probabilities)
        regions = (Region(Listed(tuple(outcomes)), actions) for actions, outcomes in members.items())
        return Rule(tuple(regions), len(gains))

    def user_rule(self, clauses: Sequence[Clause], actions: Sequence[str]) -> Rule:
        """The rule that the user's clauses state. With symbols, call it within `in_cases`."""
        return Rule(self._user_regions(self.read_rule(clauses, actions)), len(actions))

    def read_rule(self, clauses: Sequence[Clause], actions: Sequence[str]) -> RuleReading:
        """The user's clauses, read as inequalities and equations in this space's variables."""
        return RuleReading.of(clauses, actions, self.labels, {X: X}, "x")

    def _user_regions(self, rule: RuleReading) -> tuple[Region, ...]:
        """The regions of the user's rule, which must decide at every outcome."""
        return listed_regions(rule, self.outcomes() or ())

    def decomposition(self) -> Decomposition | None:
        """The space split into parts over which a function of the likelihoods can be summed or integrated.

        None if no method is known.
        """
        outcomes = self.outcomes()
        if outcomes is None:
            return None
        return Decomposition([self.likelihoods_at(outcome) for outcome in outcomes], [])
