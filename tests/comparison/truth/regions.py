"""Regions and boundaries. The regions are held against the sample space, and the boundaries against the regions."""

from itertools import combinations, pairwise

import mpmath

from tests.comparison.truth.line import FARTHEST, NEAREST, Line, joined, root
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
            is_on_a_threshold = answer.is_symbolic and isinstance(case.space, Counts)  # then a tie goes to the first
            assert found == [truth] or (is_on_a_threshold and found == [truth[:1]]), (
                f"at {outcome} the regions decide {found}, not {truth}"
            )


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


def _are_tied(case, gains, x, count):
    """Whether two actions score the same at a real x, by the formulas that hold at the count."""
    parts = [[(w, part) for w, part in model.components if part.density(count)] for model in case.space.models]
    if x != count and not any(mpmath.fsum(real(w) * part.formula(x) for w, part in own) for own in parts):
        x += 1e-30  # a shared factor such as 1/x! is zero
    heights = [mpmath.fsum(real(weight) * part.formula(x) for weight, part in own) for own in parts]
    scores = [mpmath.fdot(row, heights) for row in gains]
    return any(0 < abs(a) + abs(b) >= 1e20 * abs(a - b) for a, b in combinations(scores, 2))


def is_tie(case, gains, outcome):
    return outcome == int(outcome) and len(best_actions(gains, case.space.heights(outcome))) > 1


def _has_one_formula(case, outcomes):
    parts = [part for model in case.space.models for _, part in model.components]
    return all(
        bool(part.density(outcomes[0])) == bool(part.density(outcomes[1])) and "Categorical" not in part.text
        for part in parts
    )


def _is_between_counts(case, gains, x, ends):
    """Whether x is the real point where the scores are equal or, if they have no one formula, the middle."""
    is_apart = ends[1] - ends[0] > 1
    if x == (ends[0] + ends[1]) / 2 and (is_apart or not _has_one_formula(case, ends)):
        return True
    return not is_apart and _are_tied(case, gains, x, ends[0])


def boundaries(case, answer, name, gains, is_pair=False):
    """The points between the answer's regions, which must have been held against the space.

    A formula for a boundary of counts, or the crossing of a pair, may also be a tie at which no count changes sides.
    """
    regions, found = answer.regions, [point for point in answer[name] if point is not None]
    if not regions or any(region.low is None for region in regions):
        return []
    gaps = [(left.high, right.low) for left, right in pairwise(regions) if left.decide != right.decide]
    if not isinstance(case.space, Counts):
        return [(low + high) / 2 for low, high in gaps]
    points = set()
    for low, high in gaps:
        own = [x for x in found if low <= x <= high]
        assert own, f"no boundary lies from {low} to {high}, where the decision changes"
        points.update(x for x in own if _is_between_counts(case, gains, x, (low, high)))
    if answer.is_symbolic or (is_pair and not gaps):
        points.update(x for x in found if _are_tied(case, gains, x, _nearest_count(regions, x)))
    return [x for x in found if x in points]


def _nearest_count(regions, x):
    return min(max(mpmath.nint(x), regions[0].low), regions[-1].high)


def _discriminants(case, answer):
    """Each must be log Σ gain * likelihood at a few observations."""
    for at in case.observations[:3]:
        truth = [mpmath.log(mpmath.fdot(row, case.space.heights(at))) for row in case.gains]
        found = answer.at_observation("discriminant", at)
        agrees = all(a == b or abs(a - b) < 1e-20 for a, b in zip(found, truth, strict=True))
        assert agrees, f"at {at} the discriminants are {mpmath.nstr(found)}, not {mpmath.nstr(truth)}"


def _hold_surface(case, names, surface):
    """Where the function `surface` is zero on a line between two observations, the named actions must tie."""
    first, second = (case.gains[case.actions.index(name.split(" or ")[0])] for name in names)
    for start, end in pairwise(case.observations):
        if surface(start) * surface(end) < 0:

            def on_line(t, start=start, end=end):
                return [real(a) + t * real(b - a) for a, b in zip(start, end, strict=True)]

            at = on_line(root(lambda t: surface(on_line(t)), mpmath.mpf(0), mpmath.mpf(1)))
            scores = [mpmath.fdot(row, case.space.heights(at)) for row in (first, second)]
            assert abs(scores[0] - scores[1]) <= 1e-20 * scores[0], f"{names} do not tie at {mpmath.nstr(at)}"
            return


def _crossings(case, answer, i, j):
    """Where two classes alone change places."""
    if isinstance(case.space, Counts):
        found = [point for point in answer["pairwise_boundary"][i][j] if point is not None]
        return [x for x in found if _are_tied(case, [case.gains[i], case.gains[j]], x, 1)]
    cells = [(part.actions, *part.where) for part in case.space.parts([case.gains[i], case.gains[j]])]
    return [(left[2] + right[1]) / 2 for left, right in pairwise(_visible(cells)) if left[0] != right[0]]


def boundary(case, answer, between=None):
    actions = sorted(map(case.actions.index, between)) if between else range(len(case.actions))
    gains = [case.gains[action] for action in actions]
    if answer["pairwise_boundary"]:
        crossings = [[_crossings(case, answer, i, j) if i < j else [] for j in actions] for i in actions]
        return {"boundary": [], "pairwise_boundary": crossings}
    hold_regions(case, answer, gains, lambda best: tuple(case.actions[actions[place]] for place in best))
    values = {"boundary": boundaries(case, answer, "boundary", gains, is_pair=bool(between))}
    for names, surface in answer.surfaces:
        _hold_surface(case, names, surface)
    if answer.has("discriminant"):
        _discriminants(case, answer)
        values["discriminant"] = answer.HELD
    return values
