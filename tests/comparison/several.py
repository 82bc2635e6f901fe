"""Tables, independent features, repeated draws and multivariate normals, in numbers."""

from dataclasses import replace
from fractions import Fraction

from tests import oracles
from tests.comparison import asking
from tests.comparison.answers import hold
from tests.comparison.cases import Case, OwnRule, random_priors, with_costs
from tests.comparison.truth import outcomes
from tests.comparison.truth.line import Line
from tests.comparison.truth.normals import Coordinate, Features, Normals
from tests.oracles import CONTINUOUS, DISCRETE, real

_LABELS = (["red", "green", "blue", "grey"], [Fraction(-1, 2), 0, Fraction(3, 2), 7], [0, 1, 2, 5])


def table_text(masses):
    return "Categorical({" + ", ".join(f"{outcome}: {mass}" for outcome, mass in masses.items()) + "})"


def _random_table(chance, labels):
    """Small weights, so that classes often tie."""
    own = chance.sample(labels, chance.randint(1, len(labels)))
    weights = [chance.randint(1, 3) for _ in own]
    return {label: Fraction(weight, sum(weights)) for label, weight in zip(own, weights, strict=True)}


def tables(chance):
    classes = chance.choice([2, 2, 3, 4])
    labels = chance.choice(_LABELS[:2])
    masses = [_random_table(chance, labels) for _ in range(classes)]
    if labels is _LABELS[1]:
        masses[0] = dict(zip(labels, oracles.shares(chance, 4), strict=True))  # or the outcomes might all be counts
    case = Case(random_priors(chance, classes), list(map(table_text, masses)), outcomes.tables(masses))
    asking.any_question(chance, case)


def _finite_feature(chance, classes):
    """Its text in each class, and its space."""
    kind = chance.randrange(4)
    if kind == 0:
        masses = [_random_table(chance, _LABELS[0][:3]) for _ in range(classes)]
        return list(map(table_text, masses)), outcomes.tables(masses)
    trials = chance.randint(1, 3)
    makers = [
        lambda: DISCRETE["Bernoulli"].of(Fraction(chance.randint(0, 5), 5)),
        lambda: DISCRETE["Bernoulli"](chance),
        lambda: DISCRETE["Binomial"].of(trials, oracles.probability(chance)),
        lambda: DISCRETE["DiscreteUniform"].of(chance.randint(0, 1), chance.randint(1, 2)),
        lambda: DISCRETE["Categorical"](chance),
    ]
    maker = chance.choice(makers)
    models = [(maker if kind > 1 else chance.choice(makers))() for _ in range(classes)]
    return [model.text for model in models], outcomes.Counts(models)


def independent(texts):
    """From the texts of each feature in each class, that of each class."""
    return [f"Independent({', '.join(own)})" for own in zip(*texts, strict=True)]


def finite_case(chance, classes, count):
    texts, spaces = zip(*(_finite_feature(chance, classes) for _ in range(count)), strict=True)
    return Case(random_priors(chance, classes), independent(texts), outcomes.vectors(spaces))


def finite_features(chance):
    asking.any_question(chance, finite_case(chance, chance.choice([2, 2, 3]), chance.randint(2, 5)))


def mixtures_of_finite_features(chance):
    """Two classes, each a mixture of two products."""
    four, weights = finite_case(chance, 4, chance.randint(2, 3)), [oracles.shares(chance, 2) for _ in range(2)]
    texts = [" + ".join(f"({w}) {four.likelihoods[2 * i + k]}" for k, w in enumerate(weights[i])) for i in (0, 1)]

    def heights(vector):
        own = four.space.heights(vector)
        return [sum(real(w) * own[2 * i + k] for k, w in enumerate(weights[i])) for i in (0, 1)]

    case = Case(random_priors(chance, 2), texts, outcomes.Outcomes(four.space.outcomes, heights))
    chance.choice([asking.error, asking.posterior, asking.risk, asking.confusion, asking.minimax])(chance, case)


def own_rule_on_features(chance):
    classes, count = chance.choice([2, 3]), chance.randint(2, 7)
    models = [[DISCRETE["Bernoulli"](chance) for _ in range(classes)] for _ in range(count)]
    texts = independent([[model.text for model in own] for own in models])
    case = Case(random_priors(chance, classes), texts, outcomes.vectors(list(map(outcomes.Counts, models))))
    weights, level = [chance.choice([-1, 1, 1, 2]) for _ in range(count)], chance.randint(0, 2)
    total = " + ".join(f"({weight}) x{place + 1}" for place, weight in enumerate(weights))

    def action(vector):
        if vector[0] == 1 and vector[1] < 1:
            return classes - 1
        return int(sum(weight * x for weight, x in zip(weights, vector, strict=True)) > level)

    rule = OwnRule([f"x1 >= 1 and x2 < 1: w{classes}", f"{total} <= {level}: w1", "else: w2"], action)
    hold(replace(with_costs(chance, case), rule=rule), chance.choice(["risk", "confusion"]))


def repeated_finite_draws(chance):
    classes, n = chance.choice([2, 2, 3]), chance.randint(1, 9)
    texts, space = _finite_feature(chance, classes)
    case = Case(random_priors(chance, classes), [f"Repeated({t}, {n})" for t in texts], outcomes.draws(space, n))
    chance.choice([asking.error, asking.risk, asking.confusion, asking.bounds])(chance, case)


def _any_feature(chance, classes):
    families = chance.choice([CONTINUOUS, CONTINUOUS, DISCRETE])
    family = chance.choice(list(families.values()))
    models = [family(chance) for _ in range(classes)]
    return [model.text for model in models], outcomes.Counts(models) if family in DISCRETE.values() else Line(models)


def features_of_any_kind(chance):
    """What factorises: posteriors, discriminants and divergences."""
    texts, spaces = zip(*(_any_feature(chance, 2) for _ in range(2)), strict=True)
    case = Case(oracles.shares(chance, 2), independent(texts), Features(spaces))
    if all(space.models[0].is_discrete and space.models[0].edges[-1] is not oracles.inf for space in spaces):
        case = replace(case, space=outcomes.vectors(spaces))
    if asking.possible_observation(chance, case) is not None:
        asking.posterior(chance, case)
    hold(case, chance.choice(["boundary", "bounds"]))


def normal_text(space, place):
    """The class's mean and covariance in x = mixing * y."""
    rows = [{k: entry for k, entry in enumerate(row) if entry} for row in space.mixing]
    mean = [sum(entry * space.spaces[k].means[place] for k, entry in row.items()) for row in rows]
    covariance = [
        [sum(entry * other.get(k, 0) * space.spaces[k].variances[place] for k, entry in row.items()) for other in rows]
        for row in rows
    ]
    return f"MultivariateNormal({_bracketed(mean)}, {_bracketed(map(_bracketed, covariance))})"


def _bracketed(items):
    return f"[{', '.join(map(str, items))}]"


def random_coordinates(chance, classes, dimension):
    """Equal means, equal or proportional covariances and a difference of rank one all have methods of their own."""
    has_one_mean, kind = chance.random() < 0.25, chance.choice(["equal", "proportional", "rank one", "any", "any"])
    factors = [oracles.size(chance) for _ in range(classes)]
    coordinates = []
    for place in range(dimension):
        means = [0 if has_one_mean else Fraction(chance.randint(-2, 2), 2) for _ in range(classes)]
        variance = oracles.size(chance)
        if kind == "equal" or (kind == "rank one" and place):
            variances = [variance] * classes
        else:
            variances = [variance * (each if kind == "proportional" else oracles.size(chance)) for each in factors]
        coordinates.append(Coordinate(means, variances))
    return coordinates


def random_mixing(chance, dimension):
    return [[chance.randint(-1, 1) if j < i else int(i == j) for j in range(dimension)] for i in range(dimension)]


def normal_case(priors, space):
    return Case(priors, [normal_text(space, place) for place in range(len(priors))], space)


def _random_normals(chance, classes):
    dimension = chance.choice([2, 2, 3, 4, 5])
    space = Normals(random_coordinates(chance, classes, dimension), random_mixing(chance, dimension))
    return normal_case(random_priors(chance, classes), space)


def two_normals(chance):
    asking.any_question(chance, _random_normals(chance, 2))


def more_normals(chance):
    case = _random_normals(chance, chance.choice([3, 4]))
    case = replace(case, priors=oracles.shares(chance, len(case.priors)))
    chance.choice([asking.posterior, asking.bounds, lambda _, case: hold(case, "boundary")])(chance, case)


def linear_rule_on_normals(chance):
    case = with_costs(chance, _random_normals(chance, chance.choice([2, 3])))
    if len(case.priors) > 2 and 0 in case.priors:  # the oracle has no least risk for three classes
        case = replace(case, priors=oracles.shares(chance, len(case.priors)))
    weights = [chance.choice([1, 2]), *(chance.randint(-1, 1) for _ in case.space.spaces[1:])]
    total = " + ".join(f"({weight}) * x{place + 1}" for place, weight in enumerate(weights))
    low, high = sorted(Fraction(halves, 2) for halves in chance.sample(range(-4, 5), 2))
    text, holds = chance.choice(
        [
            (f"{total} < {low}", lambda x: x < real(low)),
            (f"{low} <= {total} <= {high}", lambda x: real(low) < x < real(high)),
            (f"|{total}| > {high}", lambda x: abs(x) > real(high)),
            (f"({total} - ({low})) * ({total} - ({high})) > 0", lambda x: not real(low) < x < real(high)),
        ]
    )
    rule = OwnRule([f"{text}: w2", "else: w1"], lambda x: int(holds(x)), (low, high, -high), tuple(weights))
    hold(replace(case, rule=rule), chance.choice(["risk", "confusion"]))


def boxes_on_features(chance):
    """A rule that joins a condition on each of two features of any kind."""
    texts, spaces = zip(*(_any_feature(chance, 2) for _ in range(2)), strict=True)
    a, b = chance.randint(0, 2), chance.randint(1, 3)
    text, holds = chance.choice(
        [
            (f"x1 <= {a} and x2 < {b}", lambda x: x[0] <= a and x[1] < b),
            (f"x1 > {a} or |x2| >= {b}", lambda x: x[0] > a or abs(x[1]) >= b),
            (f"{a} <= x1 < 4 and x2 > {b} or x1 < {a}", lambda x: (a <= x[0] < 4 and x[1] > b) or x[0] < a),
        ]
    )
    rule = OwnRule([f"{text}: w2", "else: w1"], lambda x: int(holds(x)), (a, b, -b, 4))
    hold(Case(oracles.shares(chance, 2), independent(texts), Features(spaces), rule=rule), "confusion")


def given_likelihoods(chance):
    """The likelihoods of the one observation that was made."""
    heights = [Fraction(chance.randint(1, 4), 2) for _ in range(chance.randint(2, 4))]
    space = outcomes.tables([{None: height} for height in heights])
    case = Case(random_priors(chance, len(heights)), list(map(str, heights)), space)
    hold(with_costs(chance, case), "posterior", at=None)


SHARES = {
    tables: 150,
    finite_features: 150,
    mixtures_of_finite_features: 50,
    own_rule_on_features: 50,
    repeated_finite_draws: 100,
    features_of_any_kind: 60,
    two_normals: 200,
    more_normals: 50,
    linear_rule_on_normals: 60,
    boxes_on_features: 50,
    given_likelihoods: 20,
}
