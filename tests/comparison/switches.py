"""Both sides of each size at which the product changes its method. The comments name the constants in its source."""

from dataclasses import replace
from fractions import Fraction
from math import comb

import mpmath

import exactbayes as eb
from tests import oracles
from tests.comparison import asking, several, spellings
from tests.comparison.answers import hold
from tests.comparison.cases import Case
from tests.comparison.points import Ranges
from tests.comparison.symbolic import hold_formulas
from tests.comparison.truth import outcomes
from tests.comparison.truth.line import Line
from tests.comparison.truth.normals import Coordinate, Normals
from tests.oracles import CONTINUOUS, DISCRETE, Family, real


def _near(chance, *sizes):
    """A whole number from one below to two above one of the sizes."""
    return chance.choice(sizes) + chance.randint(-1, 2)


def _two(chance, models, **more):
    return Case.of(oracles.shares(chance, 2), models, **more)


def _two_probabilities(chance):
    return [Fraction(twentieths, 20) for twentieths in chance.sample(range(4, 17), 2)]


def counts(chance):
    """4 and 8 _FEW_TERMS, 12 _FEW_OUTCOMES, 32 _BLOCK, _SHORT_RUN and _FEW_FRACTIONS, 64 _STOCK_EXPONENT,
    100 _ARB_SHAPE and _STRIDE, 200 in `gamma`, 300 _NUMERIC_SHIFT."""
    n, (p, q) = _near(chance, 4, 8, 11, 31, 64, 100, 200, 300), _two_probabilities(chance)
    makers = [
        lambda t: DISCRETE["Binomial"].of(n, t),
        lambda t: DISCRETE["BetaBinomial"].of(n, 5 * t, 2),
        lambda t: DISCRETE["Hypergeometric"].of(20 * n, int(20 * n * t), n),
        lambda t: DISCRETE["Poisson"].of(n + int(10 * t) - 2),
        lambda t: DISCRETE["NegativeBinomial"].of(n, (3 + t) / 4),
        lambda t: DISCRETE["DiscreteUniform"].of(int(4 * t), n + int(4 * t)),
    ]
    first = chance.choice(makers)
    asking.any_question(chance, _two(chance, [first(p), chance.choice([first, first, *makers[:2]])(q)]))


def shapes(chance):
    """6 and 12 _ELEMENTARY_TERMS, 16 _WHOLE_POWER, 30 and 200 in `gamma`, 40 MOST_DEGREE, 64 _STOCK_EXPONENT,
    100 _ARB_SHAPE."""
    k, t = _near(chance, 6, 11, 16, 30, 40, 64, 80, 100, 200), chance.choice([Fraction(9, 10), Fraction(5, 4)])
    gamma, beta, student = CONTINUOUS["Gamma"], CONTINUOUS["Beta"], CONTINUOUS["StudentT"]
    models = chance.choice(
        [
            [gamma.of(k, k), gamma.of(k, k * t)],
            [gamma.of(Fraction(k, 2), k // 2), gamma.of(Fraction(k + 2, 2), k // 2)],
            [gamma.of(k, k), CONTINUOUS["Uniform"].of(0, 2)],
            [beta.of(k, 1), beta.of(2, 1)],
            [beta.of(k, 2), beta.of(1, 1)],
            [beta.of(k // 2, k - k // 2), beta.of(2, 3)],
            [student.of(k, 0, 1), student.of(k, 1, t)],
            [student.of(k, 0, 1), CONTINUOUS["Cauchy"].of(0, 1)],
        ]
    )
    case = _two(chance, models)
    asking.any_question(chance, replace(case, space=Line(models, [-8, -2, 0, 0.3, 0.5, 0.7, 0.9, 1, 1.2, 1.6, 3, 8])))


_POWER = Family(
    "Density(({0} + 1) (1 + x)^{0} / 2^({0} + 1), -1, 1)",
    (),
    lambda x, k: (k + 1) * (1 + x) ** k / 2 ** (k + 1),
    (-1, 1),
    lambda x, k: ((1 + x) / 2) ** (k + 1),
)
_FLAT = Family(
    "Density((1 + x^{0}) / 2, -1, 1)",
    (),
    lambda x, k: (1 + x**k) / 2,
    (-1, 1),
    lambda x, k: (x + 1) / 2 + (x ** (k + 1) - 1) / (2 * k + 2),
)


def powers_in_densities(chance):
    """4 _MULTIPLIED_OUT, _PLAIN_EXPONENT and _MOST_ZERO_ORDER, 8 in `expansions`, 12 _MOST_MULTIPLICITY,
    40 MOST_DEGREE, 64 _STOCK_EXPONENT."""
    k = _near(chance, 4, 4, 8, 12, 40, 64)
    others = [CONTINUOUS["Uniform"].of(-1, 1), _POWER.of(k - 1), _FLAT.of(3), CONTINUOUS["Normal"].of(0, 1)]
    first = chance.choice([_POWER.of(k), _FLAT.of(k | 1)])
    asking.any_question(chance, _two(chance, [first, chance.choice(others)]))


def dimensions(chance):
    """32 _EXACT_SIZE, 64 _STOCK_EXPONENT and twice that for a root, 200 DIMENSIONS."""
    n = _near(chance, 32, 64, 64, 128, 198)
    coordinate = Coordinate([0, chance.choice([0, Fraction(1, 8)])], [1, chance.choice([1, Fraction(5, 4), 2])])
    own = zip(coordinate.means, coordinate.variances, strict=True)
    texts = [spellings.normal_spellings(chance, mean, variance, n) for mean, variance in own]
    case = Case(oracles.shares(chance, 2), texts, Normals([coordinate] * n))
    hold(case, "error" if n > 150 or chance.random() < 0.3 else "bounds")


def more_draws_than_dimensions(chance):
    """200 DIMENSIONS."""
    n, mean, variance = _near(chance, 200), chance.choice([0, Fraction(1, 8)]), chance.choice([1, Fraction(5, 4)])
    draws = ["N(0, 1)", f"N({mean}, variance={variance})"]
    texts = [chance.choice([f"Repeated({draw}, {n})", f"Independent({', '.join([draw] * n)})"]) for draw in draws]
    case = Case(oracles.shares(chance, 2), texts, Normals([Coordinate([0, mean], [1, variance])] * n))
    chance.choice([asking.error, asking.bounds])(chance, case)


def irrational_covariances(chance):
    """3 rows, and 32 _EXACT_SIZE, which counts rows times terms."""
    n = _near(chance, 3, 15)
    space = Normals(several.random_coordinates(chance, 2, n), several.random_mixing(chance, n))
    mean, _, covariance = several.normal_text(space, 1).partition("], [[")
    entries = [[f"sqrt(2) * ({entry})" for entry in row.split(", ")] for row in covariance[:-3].split("], [")]
    texts = [several.normal_text(space, 0), f"{mean}], {entries})".replace("'", "")]
    scaled = [Coordinate(own.means, [own.variances[0], own.variances[1] * 2**0.5]) for own in space.spaces]
    asking.error(chance, Case(oracles.shares(chance, 2), texts, Normals(scaled)))


def features(chance):
    """256 _MOST_LISTED outcomes, which is 8 binary features; 10 _FEW_FEATURES."""
    count, classes = _near(chance, 7, 9), chance.choice([2, 2, 3])
    models = [[DISCRETE["Bernoulli"](chance) for _ in range(classes)] for _ in range(count)]
    texts = several.independent([[model.text for model in own] for own in models])
    case = Case(oracles.shares(chance, classes), texts, outcomes.vectors(list(map(outcomes.Counts, models))))
    asking.any_question(chance, case)


def classes(chance):
    """6 _RIVALS, 12 CROSSED_CLASSES, 20 MOST_CLASSES_IN_PAIRS, 32 _LONG."""
    count = _near(chance, 6, 12, 20, 32)
    priors = oracles.shares(chance, count)
    if chance.random() < 0.25:
        hold(several.normal_case(priors, Normals(several.random_coordinates(chance, count, 2))), "boundary")
        return
    family = chance.choice([DISCRETE["Binomial"], DISCRETE["Poisson"], *[CONTINUOUS["Normal"]] * (count < 10)])
    case = Case.of(priors, [family(chance) for _ in priors])
    chance.choice([asking.error, asking.posterior, asking.boundary])(chance, case)


def components(chance):
    """9 _MOST_PAIRS of components."""

    def mixture(count, offset):
        means = [Fraction(chance.randint(-4, 4), 4) + offset for _ in range(count)]
        models = [CONTINUOUS["Normal"].of(mean, 1) for mean in means]
        return oracles.mixture(*zip(oracles.shares(chance, count), models, strict=True))

    first, second = chance.choice([(2, 4), (3, 3), (2, 5), (3, 4)])
    chance.choice([asking.neyman_pearson, asking.minimax])(
        chance, _two(chance, [mixture(first, 0), mixture(second, 1)])
    )


def outcomes_in_symbols(chance):
    """2 and 12 in `has_few_outcomes`, 4 _FEW_TERMS, 12 _FEW_OUTCOMES and _SYMBOLIC_SHIFT."""
    n, p = _near(chance, 2, 4, 11), oracles.probability(chance)
    other = chance.choice([DISCRETE["Binomial"].of(n, p), DISCRETE["BetaBinomial"].of(n, 2, 3)])

    def state(point):
        return Case.of([Fraction(1, 2)] * 2, [DISCRETE["Binomial"].of(n, point["t"]), other]), {}

    ranges = Ranges({"t": "probability"}, lambda point: True, [p])
    hold_formulas(chance, chance.choice(["error", "error", "bounds"]), ranges, state)


def _assert_digits(value, truth, digits):
    found = value.mpf(digits)
    assert abs(found / truth - 1) < mpmath.mpf(10) ** (1 - digits), f"{mpmath.nstr(found)} is not {mpmath.nstr(truth)}"


def long_fractions(chance):
    """Bits of a tail: 400 _SHORT_BITS, 2048 EAGER_BITS; and of its digits: 4000 _SPLITTING_BITS."""
    n, digits = chance.choice([95, 470, 1100]) + chance.randint(-25, 25), chance.choice([15, 120, 1150, 1250])
    a, b = chance.sample(range(1, 20), 2)
    problem = eb.Problem(["1/3", "2/3"], [f"Binomial({n}, {a}/20)", f"Binomial({n}, {b}/20)"])
    least = (comb(n, r) * min(a**r * (20 - a) ** (n - r), 2 * b**r * (20 - b) ** (n - r)) for r in range(n + 1))
    with mpmath.workdps(digits + 10):
        _assert_digits(eb.bayes_error(problem), real(Fraction(sum(least), 3 * 20**n)), digits)


def far_tails(chance):
    """1024 in `erfc`, and 2^-30 _TINY."""
    gap, k, ratio = chance.randint(2890, 2902), chance.randint(1, 7), 2 ** chance.randint(28, 38)
    with mpmath.workdps(60):
        normals = eb.Problem(likelihoods=["N(0, 1)", f"N({gap}, 1)"])
        _assert_digits(eb.bayes_error(normals), mpmath.ncdf(-real(gap) / 2), 30)
        gammas = eb.Problem(likelihoods=[f"Gamma({k}, rate=1)", f"Gamma({k}, rate={ratio})"])
        x = k * mpmath.log(ratio) / (ratio - 1)
        tails = mpmath.gammainc(k, 0, x, regularized=True) + mpmath.gammainc(k, ratio * x, regularized=True)
        _assert_digits(eb.bayes_error(gammas), tails / 2, 30)


SHARES = {
    counts: 120,
    shapes: 100,
    powers_in_densities: 60,
    dimensions: 30,
    more_draws_than_dimensions: 12,
    irrational_covariances: 20,
    features: 30,
    classes: 40,
    components: 12,
    outcomes_in_symbols: 20,
    long_fractions: 30,
    far_tails: 20,
}
