"""The sum or integral that defines the least mean loss, for symbolic problems whose best rule has no closed form."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from operator import mul

from sympy import Add, Expr, S

from exactbayes.decisions.problem import Problem, zero_one_loss
from exactbayes.decisions.spaces.cells import Homogeneous
from exactbayes.distributions.continuous import Uniform
from exactbayes.errors import NoClosedForm
from exactbayes.symbolic.build import maximum, minimum


def defining_loss(problem: Problem, loss: Callable[[int, int], Expr], action_count: int) -> Expr:
    """The total over all x of min_a Σ_i loss(a, i) π_i p(x | ω_i).

    For the error of three or more classes it is written as one less the total of max_i π_i p(x | ω_i).
    """
    least = partial(_least_loss, problem.priors, loss, action_count)
    if are_flat(problem):
        return _total_for_uniforms(_uniforms(problem), least)
    pairs = product(range(action_count), repeat=2)
    if action_count == len(problem.priors) > 2 and all(loss(*pair) == zero_one_loss(*pair) for pair in pairs):
        return 1 - _total(problem, partial(_largest_joint, problem.priors))
    return _total(problem, least)


def are_flat(problem: Problem) -> bool:
    """Whether there are just two classes, both uniform, so that the defining integral has a short closed form."""
    return len(problem.likelihoods) == 2 and len(_uniforms(problem)) == 2


def _uniforms(problem: Problem) -> list[Uniform]:
    """Those of the likelihoods that are uniform."""
    return [likelihood for likelihood in problem.likelihoods if isinstance(likelihood, Uniform)]


def _least_loss(
    priors: Sequence[Expr], loss: Callable[[int, int], Expr], action_count: int, likelihoods: Sequence[Expr]
) -> Expr:
    """min_a Σ_i loss(a, i) π_i p_i: the integrand of the Bayes risk, where the likelihoods at x are p_i."""
    joint = list(map(mul, priors, likelihoods))
    risks = []
    for action in range(action_count):
        risks.append(Add(*(loss(action, true_class) * part for true_class, part in enumerate(joint))))
    return minimum(*risks)


def _largest_joint(priors: Sequence[Expr], likelihoods: Sequence[Expr]) -> Expr:
    """max_i π_i p_i: the integrand of the probability of a correct decision, where the likelihoods at x are p_i."""
    return maximum(*map(mul, priors, likelihoods))


def _total(problem: Problem, function: Homogeneous) -> Expr:
    """The sum or integral over all outcomes of function(the classes' likelihoods)."""
    decomposition = problem.space.decomposition()
    if decomposition is None:
        raise NoClosedForm("the error has no closed form")
    return decomposition.total(function)


def _total_for_uniforms(uniforms: Sequence[Uniform], function: Homogeneous) -> Expr:
    """∫ function(p_1, p_2) dx for two uniforms, in one formula for every order of their ends.

    The integrand takes one value where the supports overlap, and one on the rest of each.
    """
    (low, high), (other_low, other_high) = (uniform.support for uniform in uniforms)
    overlap = maximum(S.Zero, minimum(high, other_high) - maximum(low, other_low))
    first, second = 1 / (high - low), 1 / (other_high - other_low)
    only_first = function([S.One, S.Zero]) * (1 - overlap * first)
    only_second = function([S.Zero, S.One]) * (1 - overlap * second)
    return only_first + only_second + overlap * function([first, second])
