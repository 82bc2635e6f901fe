"""Problems in symbols beyond one plain family: vectors, tables, draws, mixtures, rules, and formulas as parameters."""

from fractions import Fraction

import mpmath
import sympy

from tests import oracles
from tests.comparison import draws, several
from tests.comparison.cases import Case, OwnRule
from tests.comparison.points import Ranges
from tests.comparison.symbolic import hold_formulas
from tests.comparison.truth import outcomes
from tests.comparison.truth.normals import Coordinate, Normals
from tests.oracles import CONTINUOUS, DISCRETE, real

_HALF = Fraction(1, 2)
_NORMAL, _UNIFORM = CONTINUOUS["Normal"], CONTINUOUS["Uniform"]
_OF_MASSES = ["error", "error", "confusion", "bounds"]


def _is_general(point):
    return any(isinstance(x, sympy.Symbol) for x in point.values())


def _hold(chance, commands, kinds, state, is_legal=lambda point: True):
    """`state(priors, point)` makes the case. The priors are equal, unequal or symbolic."""
    first = chance.choice([_HALF, _HALF, Fraction(1, 3), None])
    if first is None:
        kinds = kinds | {"p": "probability"}

    def with_priors(point):
        return state([first or point["p"], 1 - (first or point["p"])], point), {}

    hold_formulas(chance, chance.choice(commands), Ranges(kinds, is_legal), with_priors)


def normal_vectors(chance):
    """A symbolic mean or variance, behind a mixing matrix."""
    dimension, kinds = (
        chance.randint(2, 3),
        chance.choice([{"m": "real"}, {"v": "positive"}, {"m": "real", "v": "positive"}]),
    )
    mixing, shift = several.random_mixing(chance, dimension), chance.choice([0, 1])
    scaled = chance.choice([lambda v, k: [v, v], lambda v, k: [1, v], lambda v, k: [1, 1 if k else v]])

    def state(priors, point):
        means = [[0, point.get("m", shift)], [0, shift], [0, 0]]
        coordinates = [Coordinate(means[k], scaled(point.get("v", 1), k)) for k in range(dimension)]
        return several.normal_case(priors, Normals(coordinates, mixing))

    _hold(chance, [*_OF_MASSES, "boundary"], kinds, state)


def correlations(chance):
    """With unit variances, (x1 ± x2)/√2 are independent, and their variances are 1 ± the correlation."""
    mean = chance.choice([(0, 0), (1, 1), (1, 0), (1, -1), (2, 1)])
    other = chance.choice([lambda r: r, lambda r: r, lambda r: -r, lambda r: 0])

    def state(priors, point):
        own = [point["r"], other(point["r"])]
        texts = [
            f"MultivariateNormal({list(m)}, [[1, {r}], [{r}, 1]])" for m, r in zip([(0, 0), mean], own, strict=True)
        ]
        turned = [Coordinate([0, (mean[0] + s * mean[1]) / 2**0.5], [1 + s * r for r in own]) for s in (1, -1)]
        return Case(priors, texts, Normals(turned))

    _hold(chance, _OF_MASSES, {"r": "real"}, state, lambda point: abs(point["r"]) < 1)


def binary_features(chance):
    count, fixed = chance.randint(2, 3), oracles.probability(chance)
    other = chance.choice([lambda t, k: 1 - t, lambda t, k: fixed, lambda t, k: t if k else fixed, lambda t, k: t * t])

    def state(priors, point):
        models = [[DISCRETE["Bernoulli"].of(t) for t in (point["t"], other(point["t"], k))] for k in range(count)]
        texts = several.independent([[model.text for model in own] for own in models])
        return Case(priors, texts, outcomes.vectors(list(map(outcomes.Counts, models))))

    _hold(chance, [*_OF_MASSES, "boundary", "minimax"], {"t": "probability"}, state)


def tables(chance):
    labels, fixed = chance.choice([["red", "green", "blue"], [0, 1, 2]]), oracles.shares(chance, 3)
    own = chance.choice([lambda t: [t, 1 - t], lambda t: [t / 2, t / 2, 1 - t], lambda t: [t * t, t - t * t, 1 - t]])

    def state(priors, point):
        masses = [dict(zip(labels, row, strict=False)) for row in (own(point["t"]), fixed)]
        return Case(priors, list(map(several.table_text, masses)), outcomes.tables(masses))

    _hold(chance, [*_OF_MASSES, "minimax"], {"t": "probability"}, state)


def count_of_draws(chance):
    texts, space = draws.random_draws(chance, 2)

    def state(priors, point):
        n = point["n"]
        return Case(priors, [f"Repeated({text}, {n})" for text in texts], None if _is_general(point) else space(n))

    _hold(chance, _OF_MASSES, {"n": "count"}, state, lambda point: point["n"] > 0)


def mixtures(chance):
    """A symbolic weight."""
    family = chance.choice([_UNIFORM, _UNIFORM, DISCRETE["Bernoulli"], CONTINUOUS["Exponential"], _NORMAL])
    first, second, third = (family(chance) for _ in range(3))
    other = chance.choice([first, third, None])

    def state(priors, point):
        w = point["w"]
        mirrored = oracles.mixture((1 - w, first), (w, second))
        return Case.of(priors, [oracles.mixture((w, first), (1 - w, second)), other or mirrored])

    _hold(chance, ["error", "error", "confusion", "boundary"], {"w": "probability"}, state)


def own_rules(chance):
    """A symbolic threshold."""
    families = chance.choice([CONTINUOUS, CONTINUOUS, DISCRETE])
    models = [oracles.random_model(chance, families) for _ in range(2)]
    text, holds = chance.choice(
        [
            ("x < t", lambda x, t: x < t),
            ("x >= t", lambda x, t: x >= t),
            ("|x| <= t", lambda x, t: abs(x) <= t),
            ("t < x <= 2", lambda x, t: t < x <= 2),
            ("t * x > 1", lambda x, t: t * x - 1 > 1e-30),
        ]
    )

    def state(priors, point):
        t = 1 if _is_general(point) else real(point["t"])
        rule = OwnRule([f"{text}: w1", "else: w2"], lambda x: int(not holds(x, t)), (t, -t, 2, 1 / (t or 1)))
        return Case.of(priors, models, rule=rule)

    _hold(chance, ["confusion"], {"t": "real"}, state)


# A parameter's text, its value, and the values of d for which it has one.
_FORMULAS = [
    ("d^2", lambda d: d**2, lambda d: True),
    ("d^3", lambda d: d**3, lambda d: True),
    ("|d|", abs, lambda d: True),
    ("sqrt(d^2)", abs, lambda d: True),
    ("1 - d", lambda d: 1 - d, lambda d: True),
    ("d * (1 - d)", lambda d: d * (1 - d), lambda d: True),
    ("exp(d/2)", lambda d: mpmath.exp(d / 2), lambda d: True),
    ("max(d, 1)", lambda d: max(d, 1), lambda d: True),
    ("1/d", lambda d: 1 / d, lambda d: d != 0),
    ("sqrt(d)", mpmath.sqrt, lambda d: d > 0),
    ("sqrt(d^3)", lambda d: d**1.5, lambda d: d > 0),
    ("log(d)", mpmath.log, lambda d: d > 0),
    ("exp(log(d))", lambda d: d, lambda d: d > 0),
]
# A class with such a parameter, the values that it may take, and a fixed class.
_PLACES = [
    (_NORMAL, lambda a: (a, 1), (-30, 30), (0, 1)),
    (_NORMAL, lambda a: (0, a), (0, 30), (0, 1)),
    (_UNIFORM, lambda a: (0, a), (0, 200), (0, 1)),
    (CONTINUOUS["Exponential"], lambda a: (a,), (0, 200), (1,)),
    (CONTINUOUS["Laplace"], lambda a: (a, 1), (-30, 30), (0, 1)),
    (DISCRETE["Bernoulli"], lambda a: (a,), (0, 1), (Fraction(1, 5),)),
]


def parameters_that_are_formulas(chance):
    text, function, is_defined = chance.choice(_FORMULAS)
    family, parameters, (low, high), fixed = chance.choice(_PLACES[:-1] if text == "max(d, 1)" else _PLACES)

    def state(priors, point):
        if _is_general(point):
            return Case(priors, [family.template.format(*own) for own in (parameters(text), fixed)], None)
        return Case.of(priors, [family.of(*parameters(function(real(point["d"])))), family.of(*fixed)])

    def is_legal(point):
        d = real(point["d"])
        return is_defined(d) and low < function(d) < high

    _hold(chance, ["error", "error", "boundary", "confusion"], {"d": "real"}, state, is_legal)


SHARES = {
    normal_vectors: 40,
    correlations: 30,
    binary_features: 25,
    tables: 25,
    count_of_draws: 40,
    mixtures: 30,
    own_rules: 40,
    parameters_that_are_formulas: 60,
}
