"""The two sample spaces that take no observation: nothing is observed, or the one observation has been made."""

from collections.abc import Sequence
from typing import ClassVar

from sympy import Expr

from exactbayes.analysis.terms import X
from exactbayes.decisions.clauses import Clause
from exactbayes.decisions.rules import Gains, Region, Rule
from exactbayes.decisions.spaces.base import NumberReader, SampleSpace
from exactbayes.decisions.spaces.rule_reading import RuleReading
from exactbayes.distributions.base import Distribution
from exactbayes.distributions.kinds import Kind
from exactbayes.errors import InputError
from exactbayes.reports.observations import Observation


class _OnePointSpace(SampleSpace):
    """A space with just one outcome, which is written as the empty tuple."""

    takes_observation = False
    _kind: ClassVar[Kind]

    @classmethod
    def holds(cls, likelihoods: Sequence[Distribution]) -> bool:
        """Whether they are all of this space's kind."""
        return all(likelihood.kind is cls._kind for likelihood in likelihoods)

    @property
    def variables(self) -> tuple[Expr, ...]:
        """No symbols, since the likelihoods are not formulas in an outcome."""
        return ()

    def outcomes(self) -> Sequence[Observation]:
        """The one outcome, which is the empty tuple."""
        return [()]

    def read_observation(self, at: object, read_number: NumberReader) -> Observation:
        """The empty tuple. Any other observation is refused."""
        if at is not None and at != ():
            raise InputError(f"the classes have {self._kind.value}, so there is no observation to give with --at")
        return ()

    def _find_best_rule(self, gains: Gains, *, is_symbolic: bool) -> Rule:
        """The Bayes rule on the one outcome: the action a with the largest Σ_i gains[a][i] * likelihood_i."""
        self.check_has_distributions()
        return self.listed_rule(gains)


class UnobservedSpace(_OnePointSpace):
    """Nothing is observed: the one outcome has probability 1 in every class, and the priors decide alone."""

    noun = "nothing"
    is_observed = False
    _kind = Kind.NOTHING

    def _user_regions(self, rule: RuleReading) -> tuple[Region, ...]:
        """The one region of a rule that is a lone `else`. Any other rule is refused."""
        if any(difference.has(X) for difference in rule.differences):
            raise InputError("nothing is observed, so the rule can have no condition on x; give likelihoods")
        return super()._user_regions(rule)


class GivenSpace(_OnePointSpace):
    """The likelihoods are numbers, those of the observation that was made. Nothing is known of other outcomes."""

    noun = "one observation"
    _kind = Kind.GIVEN

    @property
    def is_discrete(self) -> bool:
        """False, since the numbers may be densities."""
        return False

    def check_has_distributions(self) -> None:
        """Raise InputError: questions such as the Bayes error need the likelihoods at all the outcomes."""
        raise InputError("likelihoods given as numbers describe one observation, which is enough only for `posterior`")

    def user_rule(self, clauses: Sequence[Clause], actions: Sequence[str]) -> Rule:
        """Refuse, since a rule is judged on all the outcomes."""
        raise InputError("likelihoods given as numbers describe one observation, so no rule can be judged")
