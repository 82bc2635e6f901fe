"""The Bayes error: the mass that the rule of the largest posterior misclassifies."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import cast

from sympy import Expr, Integer, S

from exactbayes.decisions.answers import PROBABILITY, answered
from exactbayes.decisions.defining import are_flat, defining_loss
from exactbayes.decisions.displayed import Displayed
from exactbayes.decisions.partition import best_rule, error_gains, has_few_outcomes
from exactbayes.decisions.problem import Problem, zero_one_loss
from exactbayes.decisions.rules import Gains, Rule
from exactbayes.errors import NoClosedForm
from exactbayes.symbolic.build import maximum, minimum
from exactbayes.symbolic.conditions import Cases
from exactbayes.symbolic.functions import Max
from exactbayes.symbolic.value import Value
from exactbayes.symbolic.weighted_sums import weighted_total

Loss = Callable[[int, int], Expr]  # of an action, given the true class


def mean_loss(problem: Problem, rule: Rule, loss: Loss) -> Expr:
    """Σ prior * loss * mass, over the classes and the rule's regions."""
    parts = (
        (prior, rule.expectation(likelihood, partial(_given_class, loss, place)))
        for place, (prior, likelihood) in enumerate(zip(problem.priors, problem.likelihoods, strict=True))
        if prior is not S.Zero
    )
    return weighted_total(parts, in_order=False)


def _given_class(loss: Loss, true_class: int, action: int) -> Expr:
    return loss(action, true_class)


def least_loss(problem: Problem, gains: Gains, loss: Loss) -> Value:
    """The mean loss of the best rule; for symbols without a closed form, the sum or integral that defines it."""
    if not (problem.symbols and (has_few_outcomes(problem, 2) or are_flat(problem))):  # their definition is shorter
        try:
            return cast(Value, answered(problem, lambda: mean_loss(problem, best_rule(problem, gains), loss)))
        except NoClosedForm:
            if not problem.symbols:
                raise
    return cast(Value, answered(problem, partial(defining_loss, problem, loss, len(gains))))


def bayes_error(problem: Problem) -> Value:
    """The least probability of naming the wrong class. It takes no account of a loss or of the user's rule."""
    error = least_loss(problem, error_gains(problem), zero_one_loss)
    return replace(error, span=(S.Zero, _blind_error(problem.priors)))


@lru_cache(maxsize=1)  # most sweeps keep their priors
def _blind_error(priors: tuple[Expr, ...]) -> Expr:
    """No rule need do worse than one that ignores the observation. It takes no proof of a sign."""
    return least_remainder(priors) if all(prior.is_Rational for prior in priors) else 1 - Max(*priors)


def accuracy(problem: Problem) -> Value:
    """The probability of a correct decision: one less the Bayes error."""
    return complement(bayes_error(problem))


def complement(probability: Value, times: int = 1) -> Value:
    """1 - times * probability."""
    whole = probability.expression
    if isinstance(whole, Cases):
        rest = Cases.of([(1 - times * formula, condition) for formula, condition in whole.rows])
    else:
        rest = weighted_total([(S.One, S.One), (Integer(-times), whole)], in_order=False)
    return replace(probability, expression=rest, span=PROBABILITY)


def least_remainder(shares: Sequence[Expr], total: Expr = S.One) -> Expr:
    """The part of the total that is not the largest of its shares."""
    if len(shares) == 2:
        return minimum(*shares) / total
    return S.One - (maximum(*shares) if total is S.One else maximum(*shares) / total)


def prior_error(problem: Problem) -> Value:
    """The error of deciding from the priors alone."""
    value: Value = answered(problem, lambda: least_remainder(problem.priors))
    return replace(value, span=PROBABILITY)


@dataclass(frozen=True)
class Errors(Displayed):
    error: Value
    accuracy: Value
    prior_error: Value


def errors(problem: Problem) -> Errors:
    error = bayes_error(problem)
    return Errors(error, complement(error), prior_error(problem))
