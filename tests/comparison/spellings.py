"""One problem spelt in several ways. The oracles keep the plain spelling."""

from dataclasses import replace
from fractions import Fraction

import exactbayes as eb
from tests import oracles
from tests.comparison import asking, several
from tests.comparison.answers import hold
from tests.comparison.cases import Case, random_priors, with_costs
from tests.comparison.truth import outcomes
from tests.comparison.truth.normals import Coordinate, Normals
from tests.oracles import CONTINUOUS, DISCRETE

_ZEROS = ["log(4) - 2*log(2)", "(1 + sqrt(2))^2 - 3 - 2*sqrt(2)", "Phi(1) + Phi(-1) - 1", "log(6) - log(2) - log(3)"]
_ONES = ["log(9)/(2*log(3))", "(sqrt(2) + 1)*(sqrt(2) - 1)", "erf(1) + erfc(1)", "sqrt(3 + 2*sqrt(2)) - sqrt(2)"]


def disguised(chance, number, share=0.5):
    """Text with the same value, which for that share of the calls is no plain number."""
    if chance.random() >= share:
        return str(number)
    if number == 0 or chance.random() < 0.5:
        return f"({number} + ({chance.choice(_ZEROS)}))"
    return f"({number} * ({chance.choice(_ONES)}))"


def _special(chance, is_discrete):
    """A family and parameters at which it is degenerate, or has a method of its own."""
    p, n, size = chance.choice([0, 1, Fraction(1, 2), Fraction(1, 3)]), chance.randint(0, 4), chance.randint(1, 3)
    discrete = [
        ("Bernoulli", p),
        ("Binomial", n, p),
        ("Poisson", n),
        ("Geometric", p or 1, n % 2),
        ("NegativeBinomial", size, p or 1),
        ("Hypergeometric", 4, n, size),
        ("BetaBinomial", n, 1, size),
        ("DiscreteUniform", size, size + n),
        ("Categorical", p, 0, 1 - p),
    ]
    continuous = [
        ("Normal", n, 1),
        ("Uniform", 0, size),
        ("Triangular", 0, p, 1),
        ("Gamma", size, 1),
        ("ChiSquared", size),
        ("Beta", 1, size),
        ("Weibull", size, 1),
        ("StudentT", size, 0, 1),
        ("Laplace", 0, size),
        ("Exponential", size),
    ]
    name, *parameters = chance.choice(discrete if is_discrete else continuous)
    return (CONTINUOUS | DISCRETE)[name], parameters


def disguised_parameters(chance):
    is_discrete, classes = chance.random() < 0.6, chance.choice([2, 2, 3])
    drawn = [_special(chance, is_discrete) for _ in range(classes)]
    if chance.random() < 0.15:
        drawn[1] = drawn[0]
    texts = [family.template.format(*(disguised(chance, x) for x in own)) for family, own in drawn]
    case = Case.of(random_priors(chance, classes), [family.of(*own) for family, own in drawn])
    asking.any_question(chance, replace(case, likelihoods=texts))


def disguised_priors_and_costs(chance):
    classes, families = chance.choice([2, 2, 3]), chance.choice([CONTINUOUS, DISCRETE])
    priors = chance.choice([random_priors(chance, classes), [0, *oracles.shares(chance, classes - 1)]])
    chance.shuffle(priors)
    case = with_costs(chance, Case.of(priors, [oracles.random_model(chance, families) for _ in priors]))
    spelt = {
        chance.choice(["priors", "weights"]): [disguised(chance, prior, 0.7) for prior in priors],
        "loss": case.loss and [[disguised(chance, entry, 0.3) for entry in row] for row in case.loss],
        "reject": None if case.reject is None else disguised(chance, case.reject),
    }
    case = replace(case, spelt={"priors": None} | spelt)
    command = chance.choice(["error", "risk", "confusion", "boundary", "bounds", "posterior"])
    at = asking.possible_observation(chance, case)
    if command != "posterior":
        hold(case, command)
    elif at is not None:
        hold(case, command, at=Spelt(at, disguised(chance, at, 1)))


class Spelt(Fraction):
    """A number that the product is given as other text."""

    def __new__(cls, number, text):
        self = super().__new__(cls, number)
        self.text = text
        return self

    def __str__(self):
        return self.text


def disguised_counts_and_weights(chance):
    """The count of draws, and the weights of a mixture."""
    n, weight = chance.randint(0, 4), chance.choice([0, 1, Fraction(1, 2)])
    coins = [[DISCRETE["Bernoulli"](chance) for _ in range(2)] for _ in range(2)]
    draws = [f"{disguised(chance, weight, 1)} {a.text} + {disguised(chance, 1 - weight, 1)} {b.text}" for a, b in coins]
    space = outcomes.Counts([oracles.mixture((weight, a), (1 - weight, b)) for a, b in coins])
    case = Case(random_priors(chance, 2), draws, space)
    if n:
        texts = [f"Repeated({draw}, {disguised(chance, n)})" for draw in draws]
        case = Case(case.priors, texts, outcomes.draws(space, n))
    chance.choice([asking.error, asking.risk, asking.bounds])(chance, case)


def equal_keys(chance):
    """The classes' tables spell one outcome in different ways."""
    keys = chance.choice([[0, 1, 2], [Fraction(1, 2), 1, 3], [Fraction(-1, 4), 0, Fraction(5, 2)]])
    masses = [dict(zip(keys, oracles.shares(chance, 3), strict=True)) for _ in range(2)]

    def spelling(key):
        return chance.choice([disguised(chance, key), str(float(key)), f"{4 * key}/4"])

    texts = [several.table_text({spelling(key): mass for key, mass in own.items()}) for own in masses]
    case = Case(random_priors(chance, 2), texts, outcomes.tables(masses))
    if chance.random() < 0.3:
        case = Case(case.priors, [f"Repeated({text}, 2)" for text in texts], outcomes.draws(case.space, 2))
        asking.error(chance, case)
    else:
        chance.choice([asking.error, asking.posterior, asking.risk, asking.bounds])(chance, case)


def a_key_twice(chance):
    """One table has an outcome under two spellings. It is refused, or else their masses add up."""
    key, (a, b, c) = chance.choice([0, 1, Fraction(1, 2)]), oracles.shares(chance, 3)
    masses = [{key: a + b, 3: c}, {key: c, 3: a + b}]
    texts = [several.table_text({key: a, disguised(chance, key, 1): b, 3: c}), several.table_text(masses[1])]
    case = Case(random_priors(chance, 2), texts, outcomes.tables(masses))
    try:
        case.problem  # noqa: B018
    except eb.InputError as error:
        assert "twice" in str(error), f"{texts[0]}: {error}"
    else:
        asking.error(chance, case)


def _continuous_synonyms(chance):
    s, m, k = chance.choice([Fraction(1, 2), Fraction(1), Fraction(2)]), chance.randint(-1, 1), chance.randint(2, 4)
    return [
        (
            CONTINUOUS["Exponential"].of(s),
            [
                f"Exponential(rate={1 / s})",
                f"Gamma(1, scale={s})",
                f"Weibull(1, {s})",
                f"Density(exp(-x/({s}))/({s}), 0, oo)",
            ],
        ),
        (CONTINUOUS["ChiSquared"].of(k), [f"Gamma({k}/2, rate=1/2)", f"Gamma({k}/2, scale=2)"]),
        (
            CONTINUOUS["Rayleigh"].of(s),
            [f"Weibull(2, sqrt(2) * {s})", f"Density(x * exp(-x^2/({2 * s * s})) / ({s * s}), 0, oo)"],
        ),
        (
            CONTINUOUS["Cauchy"].of(m, s),
            [f"StudentT(1, {m}, {s})", f"Density(({s})/(pi * ({s * s} + (x - ({m}))^2)), -oo, oo)"],
        ),
        (
            CONTINUOUS["Normal"].of(m, s),
            [
                f"Gaussian({m}, variance={s * s})",
                f"Density(exp(-(x - ({m}))^2/({2 * s * s}))/sqrt({2 * s * s} * pi), -oo, oo)",
            ],
        ),
        (CONTINUOUS["Laplace"].of(m, s), [f"Density(exp(-|x - ({m})|/({s}))/({2 * s}), -oo, oo)"]),
        (CONTINUOUS["Logistic"].of(0, 1), [f"Density(exp({x})/(1 + exp({x}))^2, -oo, oo)" for x in ("x", "-x")]),
        (
            CONTINUOUS["Uniform"].of(0, 1),
            [
                "Beta(1, 1)",
                "Density(1, 0, 1)",
                "1/4 * Uniform(0, 1/4) + 3/4 * Uniform(1/4, 1)",
                "0.5 Beta(2, 1) + 0.5 Beta(1, 2)",
            ],
        ),
        (CONTINUOUS["Beta"].of(2, 1), ["Triangular(0, 1, 1)", "Density(2x, 0, 1)", "Density(x + |x|, -1, 1)"]),
        (
            CONTINUOUS["Triangular"].of(-1, 0, 1),
            ["Density(1 - |x|, -1, 1)", "Density(max(0, min(1 - x, 1 + x)), -oo, oo)"],
        ),
    ]


def _discrete_synonyms(chance):
    p, n = chance.choice([Fraction(1, 2), Fraction(2, 5), Fraction(3, 4)]), chance.randint(1, 4)
    return [
        (
            DISCRETE["Bernoulli"].of(p),
            [
                f"Binomial(1, {p})",
                f"Categorical([{1 - p}, {p}])",
                f"Categorical({{1: {p}, 0: {1 - p}}})",
                f"Hypergeometric({p.denominator}, {p.numerator}, 1)",
                f"BetaBinomial(1, {p}, {1 - p})",
                f"({p}) DiscreteUniform(1, 1) + ({1 - p}) Binomial(3, 0)",
            ],
        ),
        (DISCRETE["Geometric"].of(p, 0), [f"NegativeBinomial(1, {p})"]),
        (
            DISCRETE["DiscreteUniform"].of(0, n),
            [f"BetaBinomial({n}, 1, 1)", f"Categorical({[f'1/{n + 1}'] * (n + 1)})"],
        ),
        (DISCRETE["Hypergeometric"].of(7, n, 3), [f"Hypergeometric(7, 3, {n})"]),
        (DISCRETE["Binomial"].of(2, p), [f"Categorical([{(1 - p) ** 2}, {2 * p * (1 - p)}, {p * p}])"]),
    ]


def synonyms(chance):
    """One distribution as another family, a Density, a mixture with itself, or a single draw."""
    rows = chance.choice([_continuous_synonyms, _continuous_synonyms, _discrete_synonyms])(chance)
    drawn = chance.sample(rows, 2) if chance.random() < 0.6 else [chance.choice(rows)] * 2

    def spelling(model, others):
        plain = [text for text in (model.text, *others) if ") + " not in text or text.startswith("Density")]
        first, second = chance.choice(plain), chance.choice(plain)
        wrapped = [f"0.3 {first} + 0.7 {second}", f"Repeated({first}, 1)", f"Independent({first})"]
        return chance.choice(chance.choice([others, others, wrapped])).replace("'", "")

    case = Case.of(random_priors(chance, 2), [model for model, _ in drawn])
    case = replace(case, likelihoods=[spelling(*row) for row in drawn])
    if any(text.startswith(("Repeated", "Independent")) for text in case.likelihoods):
        case = replace(case, likelihoods=[f"Repeated({text}, 1)" for text in case.likelihoods])
    questions = [asking.error, asking.posterior, asking.confusion, asking.risk, asking.bounds]
    chance.choice(questions if drawn[0][0].is_discrete else asking.OF_TWO_CLASSES)(chance, case)


def normal_spellings(chance, mean, variance, n):
    """Of n independent draws from one normal."""
    one, means, variances = f"N({mean}, variance={variance})", ", ".join([str(mean)] * n), [str(variance)] * n
    return chance.choice(
        [
            f"Repeated({one}, {n})",
            f"Independent({', '.join([one] * n)})",
            f"MultivariateNormal([{means}], diag({', '.join(variances)}))",
            f"Independent({one}, Repeated({one}, {n - 1}))",
        ]
    )


def normal_draws(chance):
    """Repeated against Independent against a diagonal MultivariateNormal."""
    n, (coordinate,) = chance.randint(2, 6), several.random_coordinates(chance, 2, 1)
    texts = [normal_spellings(chance, *own, n) for own in zip(coordinate.means, coordinate.variances, strict=True)]
    case = Case(random_priors(chance, 2), texts, Normals([coordinate] * n))
    chance.choice([asking.error, asking.confusion, asking.risk, asking.bounds])(chance, case)


def disguised_covariances(chance):
    """Equal variances, and zero correlations, that do not look it."""
    coordinates = [Coordinate([0, chance.randint(0, 1)], [1, chance.choice([1, 1, 2])]) for _ in range(2)]

    def text(place):
        (m1, v1), (m2, v2) = ([disguised(chance, row[place]) for row in (c.means, c.variances)] for c in coordinates)
        return f"MultivariateNormal([{m1}, {m2}], [[{v1}, {disguised(chance, 0)}], [{disguised(chance, 0)}, {v2}]])"

    asking.any_question(chance, Case(random_priors(chance, 2), [text(0), text(1)], Normals(coordinates)))


_SHIFTS = ["0", "10^30", "-pi", "sqrt(2) * 10^6", "log(3)"]
_SCALES = ["1", "10^-20", "2^50 + 1", "2^64 + 13", "2^128 + 51", "sqrt(3)", "e", "pi/1000"]
# How each parameter moves with the feature: as a place, as a size, as a rate, or not at all.
_MOVES = {
    "Normal": "ps",
    "Uniform": "pp",
    "Triangular": "ppp",
    "Laplace": "ps",
    "Cauchy": "ps",
    "Logistic": "ps",
    "StudentT": "-ps",
    "Exponential": "s",
    "Gamma": "-r",
    "Rayleigh": "s",
    "Weibull": "-s",
}


def moved_and_permuted(chance):
    """An increasing linear map of the feature changes no error, and neither does the order of the classes."""
    names = [chance.choice(list(_MOVES)) for _ in range(chance.choice([2, 2, 3]))]
    shift = chance.choice(_SHIFTS) if all("p" in _MOVES[name] for name in names) else "0"
    scale = chance.choice(_SCALES)
    moved = {"p": f"{shift} + ({scale}) * ({{}})", "s": f"({scale}) * ({{}})", "r": f"({{}}) / ({scale})", "-": "{}"}
    drawn = [(CONTINUOUS[name], CONTINUOUS[name].parameters(chance), _MOVES[name]) for name in names]
    texts = [
        family.template.format(*(moved[move].format(x) for move, x in zip(moves, own, strict=True)))
        for family, own, moves in drawn
    ]
    case = Case.of(oracles.shares(chance, len(names)), [family.of(*own) for family, own, _ in drawn])
    chance.choice([asking.risk, asking.confusion, asking.bounds])(chance, replace(case, likelihoods=texts))
    order = chance.sample(range(len(names)), len(names))
    spelt = {"priors": [str(case.priors[place]) for place in order], "likelihoods": [texts[place] for place in order]}
    hold(replace(case, spelt=spelt), "error")


SHARES = {
    disguised_parameters: 200,
    disguised_priors_and_costs: 100,
    disguised_counts_and_weights: 40,
    equal_keys: 60,
    a_key_twice: 10,
    synonyms: 200,
    normal_draws: 60,
    disguised_covariances: 50,
    moved_and_permuted: 80,
}
