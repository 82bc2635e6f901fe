"""The error, the risk, the confusion matrix and the posteriors. Each function returns values by their names."""

import mpmath

from tests.comparison.truth.spaces import best_actions, snapped_sum


def mean_loss(case, parts, loss):
    """`loss(action, true_class)`. A tie counts for the first of its actions."""
    return mpmath.fsum(
        prior * mass * loss(part.actions[0], place)
        for part in parts
        for place, (prior, mass) in enumerate(zip(case.real_priors, part.masses, strict=True))
    )


def common_mass(space, weights):
    """∫ (Σ weight * likelihood - its largest term): the Bayes error, if the weights are the priors."""
    places = [place for place, weight in enumerate(weights) if weight] or [0]
    gains = [[weight * (place == action) for place, weight in enumerate(weights)] for action in places]
    return mpmath.fsum(
        weight * part.masses[place]
        for part in space.parts(gains)
        for place, weight in enumerate(weights)
        if place != places[part.actions[0]]
    )


def error(case, answer):
    least = common_mass(case.space, case.real_priors)
    return {"error": least, "accuracy": 1 - least, "prior_error": 1 - max(case.real_priors)}


def _judged(case):
    return case.space.parts_under(case.rule) if case.rule else case.space.parts(case.gains)


def risk(case, answer):
    parts, classes = _judged(case), len(case.priors)
    own = mean_loss(case, parts, lambda action, place: case.losses[action][place])
    values = {
        "risk": own,
        "rule_error": mean_loss(case, parts, lambda action, place: place != action < classes),
        "reject_rate": mean_loss(case, parts, lambda action, _: action >= classes),
    }
    if case.rule and answer["bayes_risk"] is not None:
        least = mean_loss(case, case.space.parts(case.gains), lambda action, place: case.losses[action][place])
        values |= {"bayes_risk": least, "excess_risk": own - least}
    return values


def confusion(case, answer):
    parts, classes = _judged(case), range(len(case.priors))
    matrix = [
        [mpmath.fsum(part.masses[place] for part in parts if part.actions[0] == action) for place in classes]
        for action in range(len(case.losses))
    ]
    errors = [mpmath.fsum(matrix[action][place] for action in classes if action != place) for place in classes]
    return {"confusion": matrix, "class_error": errors}


def _ratio(numerator, denominator):
    if denominator:
        return numerator / denominator
    return mpmath.inf if numerator > 0 else None


def posterior(case, answer, at, between=None):
    """`between` is a pair of names, of which the ratio and the decision are then asked."""
    heights = case.space.heights(at)
    joint = [prior * height for prior, height in zip(case.real_priors, heights, strict=True)]
    evidence = mpmath.fsum(joint)
    posteriors = [each / evidence for each in joint]
    pair = [case.actions.index(name) for name in between] if between else [0, 1]
    candidates = sorted(pair) if between else range(len(case.gains))
    best = best_actions([case.gains[action] for action in candidates], heights)
    if answer.decide is not None:
        truth = tuple(case.actions[candidates[place]] for place in best)
        assert answer.decide == truth, f"decide is {answer.decide}, not {truth}"
    values = {
        "prior": case.real_priors,
        "likelihood": heights,
        "evidence": evidence,
        "posterior": posteriors,
        "log_posterior": list(map(mpmath.log, posteriors)),
        "conditional_error": mpmath.fsum(sorted(posteriors)[:-1]),
    }
    if case.loss or case.reject is not None:
        values["conditional_risk"] = [mpmath.fdot(row, posteriors) for row in case.losses]
    if between or len(joint) == 2:
        first, second = pair
        leads = [snapped_sum([a, -b]) for a, b in zip(case.gains[first], case.gains[second], strict=True)]
        values["likelihood_ratio"] = _ratio(heights[first], heights[second])
        if not any(lead for place, lead in enumerate(leads) if place not in pair):
            values["ratio_threshold"] = _ratio(-leads[second], leads[first])
    return values


def sample_size(case, answer, target):
    """The error never rises with n, so it is enough that n reaches the target and n - 1 does not."""
    n, wanted = int(answer["sample_size"]), mpmath.mpf(target.numerator) / target.denominator

    def error_at(count):
        return common_mass(case.space(count), case.real_priors) if count else 1 - max(case.real_priors)

    assert snapped_sum([error_at(n), -wanted]) <= 0, f"{n} draws fall short"
    assert n == 0 or snapped_sum([error_at(n - 1), -wanted]) > 0, f"{n - 1} draws are enough"
    return {"sample_size": n, "error": error_at(n)}
