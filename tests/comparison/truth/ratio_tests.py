"""The Neyman-Pearson and minimax tests. The answer's threshold is taken, and then proved to be the right one."""

from itertools import pairwise

import mpmath

from tests.comparison.truth import regions
from tests.comparison.truth.outcomes import Counts
from tests.comparison.truth.spaces import TIE
from tests.oracles import real


def _chances_of_second(case, gains, randomization):
    """For each class, the probability that the test takes the second."""
    assert 0 <= randomization <= 1 + TIE, f"the randomization is {randomization}"
    weights = {(0,): 0, (1,): 1, (0, 1): randomization}
    parts = case.space.parts(gains)
    return [mpmath.fsum(weights[part.actions] * part.masses[place] for part in parts) for place in (0, 1)]


def _boundaries(case, answer, name, gains, randomization):
    tie = tuple(action for action, chance in enumerate([1 - randomization, randomization]) if chance > TIE)
    regions.hold_regions(case, answer, gains, lambda best: tuple(case.actions[a] for a in (tie if best[1:] else best)))
    if not isinstance(case.space, Counts) or answer.regions[0].low is None:
        return regions.boundaries(case, answer, name, gains)
    changes = list(pairwise(answer.regions))
    ends = [answer.regions[0].low, answer.regions[-1].high]  # a tie at the first or last outcome is a boundary too
    found = [point for point in answer[name] if point is not None]
    for left, right in changes:
        is_marked = any(left.high <= point <= right.low for point in found)
        assert is_marked or left.decide == right.decide, f"no boundary lies between {left.high} and {right.low}"
    return [
        point
        for point in found
        if point in ends
        or any(left.high <= point <= right.low for left, right in changes)
        or regions.is_tie(case, gains, point)
    ]


def neyman_pearson(case, answer, alpha):
    """A likelihood-ratio test whose false-alarm rate is alpha is the most powerful, by the Neyman-Pearson lemma."""
    threshold, randomization = answer["np_ratio_threshold"], answer["np_randomization"]
    assert threshold >= 0, f"the threshold is {threshold}"
    gains = [[1, 0], [0, 0]] if threshold == mpmath.inf else [[threshold, 0], [0, 1]]
    false_alarm, detection = _chances_of_second(case, gains, randomization)
    assert abs(false_alarm - real(alpha)) < case.space.tolerance, f"the test's false-alarm rate is {false_alarm}"
    return {
        "false_alarm": real(alpha),
        "detection": detection,
        "np_boundary": _boundaries(case, answer, "np_boundary", gains, randomization),
        "np_ratio_threshold": threshold,
        "np_randomization": randomization,
    }


def minimax(case, answer):
    """A Bayes rule whose risk in neither class exceeds its Bayes risk is minimax, and its prior least favourable."""
    priors, randomization = answer["minimax_prior"], answer["minimax_randomization"]
    assert min(priors) >= 0, f"the priors are {priors}"
    gains = [[-loss * prior for loss, prior in zip(row, priors, strict=True)] for row in case.losses]
    chances = _chances_of_second(case, gains, randomization)
    risks = [(1 - chances[place]) * case.losses[0][place] + chances[place] * case.losses[1][place] for place in (0, 1)]
    assert max(risks) - mpmath.fdot(priors, risks) < 10 * case.space.tolerance, f"the classes' risks are {risks}"
    return {
        "minimax_risk": max(risks),
        "minimax_prior": [priors[0], 1 - priors[0]],
        "minimax_boundary": _boundaries(case, answer, "minimax_boundary", gains, randomization),
        "minimax_randomization": randomization,
    }
