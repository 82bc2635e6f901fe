"""The sample space of a vector that has a multivariate normal distribution in each class."""

from collections.abc import Sequence

from exactbayes.decisions.rules import Gains, Rule
from exactbayes.decisions.spaces.gaussian_rules import normal_rule
from exactbayes.decisions.spaces.vectors import VectorSpace
from exactbayes.distributions.base import Distribution
from exactbayes.distributions.multivariate import MultivariateNormal


class GaussianSpace(VectorSpace):
    """Normal vectors. The log-ratio of two classes is a quadratic, so regions are quadratic inequalities."""

    @classmethod
    def holds(cls, likelihoods: Sequence[Distribution]) -> bool:
        """Whether they are all multivariate normals."""
        return all(isinstance(likelihood, MultivariateNormal) for likelihood in likelihoods)

    def _find_best_rule(self, gains: Gains, *, is_symbolic: bool) -> Rule:
        """The Bayes rule, whose regions lie between thresholds of the likelihood ratio.

        It is refused where more than two classes have a weight in `gains`, the weights of the likelihoods in each
        action's discriminant.
        """
        return normal_rule(self.normals, gains)
