"""The question `error`: the Bayes error, which is that of choosing the largest posterior; and a rule's mean loss.

πᵢ is the prior of class i, and fᵢ its likelihood. A `Value` is an exact number or formula, as an answer reports it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from sympy import Expr, Integer, S

from exactbayes.decisions.answer import Answer
from exactbayes.decisions.case_values import PROBABILITY, value_in_cases
from exactbayes.decisions.defining import are_flat, defining_loss
from exactbayes.decisions.partition import best_rule, error_gains
from exactbayes.decisions.problem import Problem, zero_one_loss
from exactbayes.decisions.rules import Gains, Rule
from exactbayes.errors import NoClosedForm
from exactbayes.symbolic.build import maximum, minimum
from exactbayes.symbolic.conditions import Cases
from exactbayes.symbolic.functions.piecewise import Max
from exactbayes.symbolic.value import Value
from exactbayes.symbolic.weighted_sums import weighted_total

Loss = Callable[[int, int], Expr]  # of an action, given the true class


@dataclass(frozen=True, kw_only=True)
class Errors(Answer):
    """The Bayes error, the accuracy, and the error of deciding from the priors alone."""

    command = "error"

    error: Value
    accuracy: Value
    prior_error: Value


def errors(problem: Problem) -> Errors:
    """All that the command `error` reports."""
    error = bayes_error(problem)
    return Errors(problem=problem, error=error, accuracy=one_minus(error), prior_error=prior_error(problem))


def bayes_error(problem: Problem) -> Value:
    """1 - ∫ maxᵢ πᵢ fᵢ, the least probability of naming the wrong class. It takes no account of a loss or a rule."""
    error = least_loss(problem, error_gains(problem), zero_one_loss)
    return replace(error, span=(S.Zero, _largest_possible_error(problem.priors)))


def accuracy(problem: Problem) -> Value:
    """1 - the Bayes error: the probability of a correct decision."""
    return one_minus(bayes_error(problem))


def prior_error(problem: Problem) -> Value:
    """1 - maxᵢ πᵢ: the error of deciding from the priors alone."""
    error = value_in_cases(problem, lambda: least_remainder(problem.priors))
    return replace(error, span=PROBABILITY)


def least_loss(problem: Problem, gains: Gains, loss: Loss) -> Value:
    """The Bayes risk under `loss`; failing a closed form in the symbols, the sum or integral that defines it.

    `gains` are the weights that give the best rule for this loss: it takes the action a with the largest Σᵢ gains[a][i]
    fᵢ(x). The definition is also used where it is the shorter formula.
    """
    definition_is_shorter = problem.symbols and (problem.space.has_few_outcomes(2) or are_flat(problem))
    if not definition_is_shorter:
        try:
            return value_in_cases(problem, lambda: mean_loss(problem, best_rule(problem, gains), loss))
        except NoClosedForm:
            if not problem.symbols:
                raise
    return value_in_cases(problem, partial(defining_loss, problem, loss, len(gains)))


def mean_loss(problem: Problem, rule: Rule, loss: Loss) -> Expr:
    """The risk of a rule: Σᵢ πᵢ Σₐ loss(a, i) P(the rule takes a | class i)."""

    def given_class(true_class: int) -> Expr:
        return rule.expectation(problem.likelihoods[true_class], lambda action: loss(action, true_class))

    terms = ((prior, given_class(index)) for index, prior in enumerate(problem.priors) if prior is not S.Zero)
    return weighted_total(terms, in_order=False)


def least_remainder(shares: Sequence[Expr], total: Expr = S.One) -> Expr:
    """1 - max(shares) / total: the probability of error in choosing the likeliest class.

    `shares` are in proportion to the classes' probabilities, as priors or joint probabilities are, and add up to
    `total`.
    """
    if len(shares) == 2:
        return minimum(*shares) / total
    largest = maximum(*shares)
    return S.One - (largest if total is S.One else largest / total)


def one_minus(probability: Value, times: int = 1) -> Value:
    """1 - times * probability, which must itself be a probability."""
    whole = probability.expression
    rest: Expr
    if isinstance(whole, Cases):
        rest = Cases.of([(1 - times * formula, condition) for formula, condition in whole.rows])
    else:
        rest = weighted_total([(S.One, S.One), (Integer(-times), whole)], in_order=False)
    return replace(probability, expression=rest, span=PROBABILITY)


@lru_cache(maxsize=1)  # most sweeps keep their priors
def _largest_possible_error(priors: tuple[Expr, ...]) -> Expr:
    """1 - maxᵢ πᵢ, an upper bound on the Bayes error, since a rule may ignore the observation.

    Symbolic priors are not compared, so the result holds under any assumptions and may be cached.
    """
    if all(prior.is_Rational for prior in priors):
        return least_remainder(priors)
    return 1 - Max(*priors)
