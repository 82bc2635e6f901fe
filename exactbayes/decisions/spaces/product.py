"""The sample space of several features that are not one normal vector: independent features, draws and mixtures."""

from exactbayes.decisions.refusals import NoExactRule
from exactbayes.decisions.rules import Gains, Rule
from exactbayes.decisions.spaces.cells import Decomposition
from exactbayes.decisions.spaces.normal_draws import normal_draws_rule
from exactbayes.decisions.spaces.product_rules import check_cases_are_few, is_worth_listing, tallied_rule
from exactbayes.decisions.spaces.vectors import VectorSpace
from exactbayes.distributions.ratios import ratio_groups


class ProductSpace(VectorSpace):
    """Any vector of features. A best rule is known for finitely many outcomes, and for repeated normal draws."""

    def _find_best_rule(self, gains: Gains, *, is_symbolic: bool) -> Rule:
        """The Bayes rule, which takes the action a with the largest Σ_i gains[a][i] p(x | ω_i).

        For normal draws, its regions lie between thresholds of the log-likelihood ratio. For finitely many outcomes
        they are lists or, if those would be too long, are known only by their probability in each class.
        """
        rule = normal_draws_rule(self.likelihoods, gains)
        if rule is not None:
            return rule
        if not self.is_finite:
            raise NoExactRule(
                "no exact method is known for these several features", "`posterior` and `bounds` still work"
            )
        is_listed = is_worth_listing(self.likelihoods)
        if is_symbolic:
            check_cases_are_few(self.likelihoods, gains)
        return self.listed_rule(gains) if is_listed else tallied_rule(self.likelihoods, gains)

    def decomposition(self) -> Decomposition | None:
        """The outcomes in groups of equal likelihood ratio, for sums over them; None if they are infinitely many."""
        return Decomposition(ratio_groups(self.likelihoods), []) if self.is_finite else None
