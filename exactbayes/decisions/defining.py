"""The sum or integral that defines the least mean loss, for symbolic problems without a closed form."""

from collections.abc import Callable, Sequence
from itertools import product
from operator import mul
from typing import cast

from sympy import Add, Expr, S, Symbol

from exactbayes.analysis.piecewise import Piece, weighted_sum
from exactbayes.analysis.terms import X
from exactbayes.decisions.partition import has_few_outcomes
from exactbayes.decisions.problem import Problem, zero_one_loss
from exactbayes.distributions.base import Kind, OneFeature, common_outcomes
from exactbayes.distributions.continuous import Uniform
from exactbayes.errors import NoClosedForm
from exactbayes.symbolic.build import maximum, minimum
from exactbayes.symbolic.cases.assumptions import Assumptions, assuming, in_force
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.ordering import is_less
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.substitution import substitute


def defining_loss(problem: Problem, loss: Callable[[int, int], Expr], action_count: int) -> Expr:
    """The total over all observations of the least Σ loss * prior * likelihood.

    For the error of three or more classes it is one less the total of the largest prior * likelihood.
    """

    def largest(likelihoods: Sequence[Expr]) -> Expr:
        return maximum(*map(mul, problem.priors, likelihoods))

    def least(likelihoods: Sequence[Expr]) -> Expr:
        joint = [prior * likelihood for prior, likelihood in zip(problem.priors, likelihoods, strict=True)]
        return minimum(
            *(Add(*(loss(a, place) * part for place, part in enumerate(joint))) for a in range(action_count))
        )

    if are_flat(problem):
        return _over_flat_pair(problem, least)
    if action_count == len(problem.priors) > 2 and all(
        loss(action, place) == zero_one_loss(action, place) for action, place in product(range(action_count), repeat=2)
    ):
        return 1 - _over_observations(problem, largest)
    return _over_observations(problem, least)


def are_flat(problem: Problem) -> bool:
    """Whether there are two classes, each with a density that is constant on one interval."""
    return len(problem.likelihoods) == 2 and all(isinstance(likelihood, Uniform) for likelihood in problem.likelihoods)


def _over_flat_pair(problem: Problem, least: Callable[[Sequence[Expr]], Expr]) -> Expr:
    """The integrand takes one value where the supports overlap, and one on the rest of each."""
    lows, highs = zip(*(each.support for each in cast(Sequence[OneFeature], problem.likelihoods)), strict=True)
    overlap = maximum(S.Zero, minimum(*highs) - maximum(*lows))
    first, second = (1 / (high - low) for low, high in zip(lows, highs, strict=True))
    alone = least([S.One, S.Zero]) * (1 - overlap * first) + least([S.Zero, S.One]) * (1 - overlap * second)
    return alone + overlap * least([first, second])


def _over_observations(problem: Problem, summand: Callable[[Sequence[Expr]], Expr]) -> Expr:
    """The total of a function of the likelihoods."""
    if problem.kind is Kind.TABLE or has_few_outcomes(problem):
        outcomes = common_outcomes(problem.likelihoods) or ()
        return Add(*(summand([each.likelihood(outcome) for each in problem.likelihoods]) for outcome in outcomes))
    if problem.kind is Kind.SEVERAL:
        from exactbayes.distributions.ratios import is_finite, ratio_groups

        if is_finite(problem.likelihoods):
            return Add(*map(summand, ratio_groups(problem.likelihoods)))
    if problem.kind not in (Kind.COUNTS, Kind.CONTINUOUS):
        raise NoClosedForm("the error has no closed form")
    likelihoods = cast(Sequence[OneFeature], problem.likelihoods)
    cells = weighted_sum((S.One, likelihood.pieces()) for likelihood in likelihoods)
    return Add(*(_total(problem, summand(densities_within(likelihoods, cell)), cell) for cell in cells))


def densities_within(likelihoods: Sequence[OneFeature], cell: Piece) -> list[Expr]:
    """Each class's formula on a cell that no edge or kink divides."""
    supports = [likelihood.support for likelihood in likelihoods]
    are_inside = [is_less(low, cell.high) and is_less(cell.low, high) for low, high in supports]
    with assuming(_inside(cell, likelihoods[0].kind)):
        return [
            one.likelihood(X) if is_inside else S.Zero for one, is_inside in zip(likelihoods, are_inside, strict=True)
        ]


def _inside(cell: Piece, kind: Kind) -> Assumptions:
    counts = kind is Kind.COUNTS
    ends = [(cell.low, X), (X, cell.high - 1 if counts else cell.high)]
    return in_force().given(
        Relation(low, "<=" if counts else "<", high) for low, high in ends if not (low - high).has(S.NegativeInfinity)
    )


def _total(problem: Problem, body: Expr, cell: Piece) -> Expr:
    from exactbayes.analysis.integrals.definite import integral
    from exactbayes.analysis.sums.summation import summation

    with assuming(_inside(cell, problem.kind)):
        body = tidy(body)
    if problem.kind is Kind.CONTINUOUS:
        return integral(body, X, cell.low, cell.high)
    count = X if Symbol("r") in problem.symbols else Symbol("r")
    return summation(substitute(body, {X: count}), count, cell.low, cell.high - 1)
