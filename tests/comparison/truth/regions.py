"""Regions and boundaries. The regions are held against the sample space, and the boundaries against the regions."""

from itertools import combinations, pairwise

import mpmath
from mpmath import inf

from tests.comparison.truth.line import FARTHEST, NEAREST, Line, joined
from tests.comparison.truth.outcomes import Counts
from tests.comparison.truth.spaces import best_actions
from tests.oracles import real


def _is_near(first, second):
    return first == second or abs(first - second) < 1e-11 * min(max(abs(first), abs(second), 1), FARTHEST**2)


def _visible(cells):
    """Without what the oracle's grid cannot see: slivers, and what lies too far out."""
    clipped = [(decision, max(low, -FARTHEST), min(high, FARTHEST)) for decision, low, high in cells]
    return joined([cell for cell in clipped if cell[2] - cell[1] > NEAREST])


def _hold_intervals(case, regions, gains, decision_of):
    truth = _visible((decision_of(part.actions), *part.where) for part in case.space.parts(gains))
    found = _visible((region.decide, region.low, region.high) for region in regions)
    agrees = len(found) == len(truth) and all(
        own[0] == true[0] and _is_near(own[1], true[1]) and _is_near(own[2], true[2])
        for own, true in zip(found, truth, strict=True)
    )
    assert agrees, f"the regions are {mpmath.nstr(found, 15)}, not {mpmath.nstr(truth, 15)}"


def _hold_outcomes(case, answer, gains, decision_of, outcomes):
    for outcome in outcomes:
        heights = case.space.heights(outcome)
        if any(heights):
            found = [region.decide for region in answer.regions if region.holds(outcome)]
            truth = decision_of(best_actions(gains, heights))
            assert found == [truth], f"at {outcome} the regions decide {found}, not {truth}"


def hold_regions(case, answer, gains, decision_of):
    """`decision_of` turns the best actions into the names that a region must have."""
    space, regions = case.space, answer.regions
    if isinstance(space, Line):
        _hold_intervals(case, regions, gains, decision_of)
    elif isinstance(space, Counts):
        ends = [int(end) for region in regions for end in (region.low, region.high) if end and abs(end) < 1e9]
        _hold_outcomes(case, answer, gains, decision_of, {*list(space.masses)[:60], *ends})
    elif regions and all(region.is_described for region in regions):
        _hold_outcomes(case, answer, gains, decision_of, case.observations)


def _are_tied(case, gains, x, outcomes):
    """Whether two actions score the same at a real x, by the formulas that hold at these outcomes."""
    heights = [
        mpmath.fsum(real(weight) * part.formula(x) for weight, part in model.components if part.density(outcomes[0]))
        for model in case.space.models
    ]
    scores = [mpmath.fdot(row, heights) for row in gains]
    return any(abs(a - b) <= 1e-20 * (abs(a) + abs(b)) for a, b in combinations(scores, 2))


def is_tie(case, gains, outcome):
    return outcome == int(outcome) and len(best_actions(gains, case.space.heights(outcome))) > 1


def _has_one_formula(case, outcomes):
    parts = [part for model in case.space.models for _, part in model.components]
    return all(
        bool(part.density(outcomes[0])) == bool(part.density(outcomes[1])) and "Categorical" not in part.text
        for part in parts
    )


def _between_counts(case, gains, found, ends):
    """The real point where the scores are equal if there is one formula for them, and else the middle."""
    middle = (ends[0] + ends[1]) / 2
    if ends[1] - ends[0] > 1 or (found == middle and not _has_one_formula(case, ends)):
        return middle
    assert found is not None and ends[0] <= found <= ends[1], f"the boundary {found} is not within {ends}"
    assert _are_tied(case, gains, found, ends), f"no two scores are equal at the boundary {found}"
    return found


def boundaries(case, answer, name, gains):
    """The points between the answer's regions, which must have been held against the space."""
    regions, found = answer.regions, [point for point in answer[name] if point is not None]
    if any(region.low is None for region in regions):
        return []
    if isinstance(case.space, Counts) and answer.is_symbolic and len(gains) == 2:
        return [point for point in found if _is_crossing_of_counts(case, gains, point, regions)]
    gaps = [(left.high, right.low) for left, right in pairwise(regions) if left.decide != right.decide]
    if not isinstance(case.space, Counts):
        return [(low + high) / 2 for low, high in gaps]
    points = [
        _between_counts(case, gains, next((x for x in order if low <= x <= high), None), (low, high))
        for place, (low, high) in enumerate(gaps)
        for order in [found[place:] + found[::-1]]
    ]
    return list(dict.fromkeys(points))


def _is_crossing_of_counts(case, gains, point, regions):
    """A formula for a boundary of counts may lie outside the outcomes. Within them it must lie between two regions."""
    if regions[0].low < point < regions[-1].high:
        return any(left.high <= point <= right.low for left, right in pairwise(regions))
    return point not in (inf, -inf)


def _discriminants(case, answer):
    """Each must be log(prior * likelihood) at a few observations."""
    for at in case.observations[:3]:
        truth = [mpmath.log(prior * h) for prior, h in zip(case.real_priors, case.space.heights(at), strict=True)]
        found = answer.at_observation("discriminant", at)
        agrees = all(a == b or abs(a - b) < 1e-20 for a, b in zip(found, truth, strict=True))
        assert agrees, f"at {at} the discriminants are {mpmath.nstr(found)}, not {mpmath.nstr(truth)}"


def _crossings(case, answer, i, j):
    """Where two classes alone change places."""
    if isinstance(case.space, Counts):
        found = [point for point in answer["pairwise_boundary"][i][j] if point is not None]
        return [x for x in found if _are_tied(case, [case.gains[i], case.gains[j]], x, [1])]
    cells = [(part.actions, *part.where) for part in case.space.parts([case.gains[i], case.gains[j]])]
    return [(left[2] + right[1]) / 2 for left, right in pairwise(_visible(cells)) if left[0] != right[0]]


def boundary(case, answer, between=None):
    actions = sorted(map(case.actions.index, between)) if between else range(len(case.actions))
    gains = [case.gains[action] for action in actions]
    if answer["pairwise_boundary"]:
        crossings = [[_crossings(case, answer, i, j) if i < j else [] for j in actions] for i in actions]
        return {"boundary": [], "pairwise_boundary": crossings}
    hold_regions(case, answer, gains, lambda best: tuple(case.actions[actions[place]] for place in best))
    values = {"boundary": boundaries(case, answer, "boundary", gains)}
    if between and isinstance(case.space, Counts) and not values["boundary"]:  # two lines may cross beyond the outcomes
        values["boundary"] = [x for x in answer["boundary"] if not answer.regions[0].low < x < answer.regions[-1].high]
    if answer.has("discriminant"):
        _discriminants(case, answer)
        values["discriminant"] = answer.HELD
    return values
