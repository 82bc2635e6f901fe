"""The values of `bounds`."""

import math
from itertools import combinations, product

import mpmath

from tests.comparison.truth.decisions import common_mass


def _least(function):
    """The least value from 0 to 1 of a convex function, by golden section."""
    low, high, golden = 0.0, 1.0, (math.sqrt(5) - 1) / 2
    for _ in range(45):
        left, right = high - golden * (high - low), low + golden * (high - low)
        low, high = (low, right) if function(left) < function(right) else (left, high)
    return min(function(low), function(high))


def _minus_log(number):
    return -math.log(number) if number else math.inf


def _floor(total, overlap):
    """(total - √(total² - 4 overlap²)) / 2, without the root of a mere rounding error."""
    square = total**2 - 4 * overlap**2
    return 2 * overlap**2 / (total + math.sqrt(square)) if square > 1e-9 else total / 2


def _of_two(case, answer):
    first, second = map(float, case.priors)
    affinity = case.space.affinity(0, 1)
    rho = affinity(0.5).real

    def bound_at(s):
        return first**s * second ** (1 - s) * affinity(s).real

    least = _least(bound_at) if first and second else 0.0
    s = answer["chernoff_s"]
    if s is not None:  # the least may be flat, so any s that attains it is right
        attained = bound_at(float(s))
        assert 0 <= s <= 1 and attained <= least * (1 + 1e-8), f"s = {s} gives {attained}, but the least is {least}"
    return {
        "bhattacharyya_distance": _minus_log(rho),
        "bhattacharyya_bound": math.sqrt(first * second) * rho,
        "bhattacharyya_lower_bound": _floor(1, math.sqrt(first * second) * rho),
        "chernoff_bound": least,
        "chernoff_s": s,
        "chernoff_information": _minus_log(_least(lambda s: affinity(s).real)),
    }


def _heaviest_tree(weights, places):
    """Kruskal's algorithm."""
    group, total = {place: place for place in places}, 0
    for (i, j), weight in sorted(weights.items(), key=lambda item: -item[1]):
        if group[i] != group[j]:
            group = {place: group[i] if own == group[j] else own for place, own in group.items()}
            total += weight
    return total


def _from_pairs(case, answer):
    priors = case.real_priors
    places = [place for place, prior in enumerate(priors) if prior]
    pairs = {
        pair: common_mass(case.space.pair(*pair), [priors[place] for place in pair])
        if hasattr(case.space, "pair")
        else common_mass(case.space, [prior * (place in pair) for place, prior in enumerate(priors)])
        for pair in combinations(places, 2)
    }
    if not answer.is_symbolic:
        upper = min(mpmath.fsum(pairs.values()), 1 - max(priors))
        return {"lower_bound": _heaviest_tree(pairs, places), "upper_bound": upper}
    # A pair whose error has no formula gives way to Bhattacharyya's bounds on it.
    overlaps = {(i, j): math.sqrt(priors[i] * priors[j]) * case.space.affinity(i, j)(0.5).real for i, j in pairs}
    floors = [_floor(float(priors[i] + priors[j]), overlap) for (i, j), overlap in overlaps.items()]
    lower = [float(2 * sum(each) / len(places)) for each in product(*zip(pairs.values(), floors, strict=True))]
    upper = [sum(each) for each in product(*zip(pairs.values(), overlaps.values(), strict=True))]
    candidates = {"lower_bound": lower, "upper_bound": [float(min(each, 1 - max(priors))) for each in upper]}
    return {name: min(own, key=lambda each: abs(each - (answer[name] or 0))) for name, own in candidates.items()}


def bounds(case, answer):
    space, classes = case.space, range(len(case.priors))
    values = {"kl": [[None if i == j else space.divergence(i, j) for j in classes] for i in classes]}
    if len(classes) == 2:
        values |= _of_two(case, answer)
    if answer["nearest_neighbor_error"] is not None:
        values["nearest_neighbor_error"] = space.nearest_neighbor_error(case.priors)
    if answer["error"] is not None:
        values["error"] = common_mass(space, case.real_priors)
    if answer["total_variation"] is not None:
        values["total_variation"] = 1 - common_mass(space, [1, 1])
    if answer["lower_bound"] is not None or answer["upper_bound"] is not None:
        values |= _from_pairs(case, answer)
    return values
