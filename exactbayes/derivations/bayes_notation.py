"""The textbook's notation for one problem: π_i, p(x | ω_i), p(x), P(ω_i | x) and R(α_a | x).

Each is a `Named` expression, which prints as that notation and also holds the formula that it stands for.
Where an observation `at` is None, the notation is for any observation.
"""

from sympy import Add, Basic, Expr, S, Symbol, Tuple

from exactbayes.analysis.terms import features
from exactbayes.decisions.problem import Problem
from exactbayes.reports.observations import Observation, observation_text
from exactbayes.reports.problems import has_given_names, omega
from exactbayes.symbolic.nodes import Node
from exactbayes.symbolic.printing.notation import Named
from exactbayes.typesetting.blocks import Math, Prose, joined
from exactbayes.typesetting.escaping import latex_text
from exactbayes.typesetting.notation import in_a_row, named, notation, say, typeset

_LONGEST_ARGUMENT = 14  # characters of an observation that is written out inside p(...)
_MOST_FEATURES = 100  # that a general observation lists


class Likelihood(Node):
    """A symbolic stand-in for the value of p(x | ω_i). Its arguments are the index i and the observation."""


class BayesNotation:
    """Writes the priors, likelihoods, posteriors and conditional risks of one problem in the textbook's notation.

    `likelihood_letter` is p for a density and P for a probability. It is P_n if the classes `are_coins`, that is, all
    binomial with the same number of tosses n.
    """

    def __init__(self, problem: Problem, *, are_coins: bool) -> None:
        self._problem = problem
        self._space = problem.space
        self.likelihood_letter = "P_n" if are_coins else problem.space.likelihood_letter
        self._any_observation: Basic = problem.space.variable
        if problem.space.is_vector and S(problem.space.dimension) <= _MOST_FEATURES:
            self._any_observation = Tuple(*features(problem.space.dimension))

    def filled(self, template: str) -> str:
        """The template with the observation's letter for each @, and the likelihood's letter for each ℓ."""
        return template.replace("@", self._space.letter).replace("ℓ", self.likelihood_letter)

    def say(self, template: str, *parts: Prose | Basic) -> tuple[str | Math, ...]:
        """A sentence from a template that may hold @ and ℓ, with the parts in place of its {}."""
        return say(self.filled(template), *parts)

    def name(self, template: str, meaning: Expr | None = None) -> Named:
        """A name from a template that may hold @ and ℓ."""
        return named(self.filled(template), meaning)

    def class_name(self, index: int) -> Prose:
        """ω_i for a sentence, followed by the class's name if the user gave it one."""
        if has_given_names(self._problem):
            return omega(index), f" ({self._problem.names[index]})"
        return omega(index)

    def observed(self, at: Observation | None) -> Math:
        """The observation typeset without brackets, or its letter if it has no value to show."""
        is_given_by_likelihoods = self._space.is_observed and not self._space.takes_observation
        if at is None or is_given_by_likelihoods:
            return notation(self._space.letter)
        if isinstance(at, tuple):
            return in_a_row(list(map(self.observed, at)), ", ")
        if isinstance(at, str):
            return Math(at, rf"\text{{{latex_text(at)}}}")
        return typeset(S(at))

    def vector_name(self, at: Observation) -> Math:
        """The name of an observed vector: 𝐱; or x_1, x_2, … for a sample whose sufficient statistic is called x."""
        statistic = self._problem.statistic
        are_draws = self._problem.space_for(at) is not self._space
        if statistic is not None and are_draws and not self._space.has_whole_outcomes:
            return notation(f"{statistic.letter}_1, {statistic.letter}_2, …")
        return notation("𝐱")

    def prior(self, index: int) -> Named:
        """The prior π_i of the class `index`."""
        return named(f"π_{{{index + 1}}}", self._problem.priors[index])

    def likelihood(self, index: int, at: Observation | None = None) -> Named:
        """The likelihood p(x | ω_i) of the class `index`."""
        math = joined(self._function_letter(at), "(", self._argument(at), notation(f" | ω_{{{index + 1}}})"))
        return named(math, self._likelihood_meaning(index, at))

    def evidence(self, at: Observation | None = None) -> Named:
        """p(x) = Σ_i π_i p(x | ω_i)."""
        joint = [prior * self._likelihood_meaning(index, at) for index, prior in enumerate(self._problem.priors)]
        return named(joined(self._function_letter(at), "(", self._argument(at), ")"), Add(*joint))

    def posterior(self, index: int, at: Observation | None = None) -> Named:
        """P(ω_i | x) = π_i p(x | ω_i) / p(x), which is π_i if nothing is observed."""
        if not self._space.is_observed:
            return self.prior(index)
        meaning = self._problem.priors[index] * self._likelihood_meaning(index, at) / self.evidence(at)
        return named(joined(notation(f"P(ω_{{{index + 1}}} | "), self._argument(at), ")"), meaning)

    def conditional_error(self, at: Observation | None, meaning: Expr) -> Named:
        """The name e_B(x) for `meaning`, the error 1 - max_i P(ω_i | x) at an observation; e_B if there is none."""
        if not self._space.is_observed:
            return named("e_B", meaning)
        return named(joined(notation("e_B("), self._argument(at), ")"), meaning)

    def conditional_risk(self, action: int, at: Observation | None = None) -> Named:
        """R(α_a | x) = Σ_i λ_ai π_i p(x | ω_i) / p(x), or R(α_a) if nothing is observed."""
        problem = self._problem
        terms = [
            problem.loss_of(action, index) * prior * self._likelihood_meaning(index, at)
            for index, prior in enumerate(problem.priors)
        ]
        meaning = Add(*terms) / self.evidence(at)
        if not self._space.is_observed:
            return named(f"R(α_{{{action + 1}}})", meaning)
        return named(joined(notation(f"R(α_{{{action + 1}}} | "), self._argument(at), ")"), meaning)

    def _argument(self, at: Observation | None) -> Math:
        """The observation inside p(...). A vector, or a long one, goes by its letter."""
        if isinstance(at, tuple):
            return self.vector_name(at) if at else notation(self._space.letter)
        if at is not None and len(observation_text(at)) > _LONGEST_ARGUMENT:
            return notation(self._space.letter)
        return self.observed(at)

    def _function_letter(self, at: Observation | None) -> Math:
        """The letter of the likelihood at this observation: p, P or P_n.

        P_n is only for the count of heads in n tosses, and not for the vector of the tosses themselves.
        """
        return notation(self._space.likelihood_letter if isinstance(at, tuple) else self.likelihood_letter)

    def _likelihood_meaning(self, index: int, at: Observation | None) -> Expr:
        """The expression that p(x | ω_i) stands for."""
        return Likelihood(S(index), self._any_observation if at is None else _as_argument(at))


def _as_argument(observation: Observation) -> Basic:
    """The observation as a SymPy object: a named outcome is a symbol, and a vector is a `Tuple`."""
    if isinstance(observation, tuple):
        return Tuple(*map(_as_argument, observation))
    if isinstance(observation, str):
        return Symbol(observation)
    return S(observation)
