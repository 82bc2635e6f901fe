"""Different families with equal parameters, which code that compares parameters alone would take for one family."""

from fractions import Fraction

from tests import oracles
from tests.comparison import asking
from tests.comparison.cases import Case, random_priors
from tests.oracles import CONTINUOUS, DISCRETE


def _sizes(chance):
    return [chance.choice([Fraction(1, 2), 1, 1, Fraction(3, 2), 2, 3]) for _ in range(2)]


_TWO_SIZES = ["Normal", "Gamma", "Beta", "Laplace", "Cauchy", "Logistic", "Weibull", "LogNormal"]


def _continuous(chance):
    a, b = _sizes(chance)
    models = [CONTINUOUS[name].of(a, min(b, 1) if name == "LogNormal" else b) for name in _TWO_SIZES]
    models += [CONTINUOUS[name].of(each) for name in ("Exponential", "Rayleigh", "ChiSquared") for each in {a, b}]
    models += [CONTINUOUS["StudentT"].of(df, a, b) for df in (1, 3)]
    if a != b:
        models.append(CONTINUOUS["Uniform"].of(*sorted([a, b])))
    return models


def _discrete(chance):
    n, p = chance.randint(1, 4), chance.choice([Fraction(1, 2), Fraction(1, 2), Fraction(2, 5), Fraction(3, 4)])
    return [
        *(DISCRETE[name].of(n, p) for name in ("Binomial", "NegativeBinomial")),
        *(DISCRETE[name].of(p) for name in ("Bernoulli", "Poisson")),
        *(DISCRETE["Geometric"].of(p, start) for start in (0, 1)),
        DISCRETE["Poisson"].of(n),
        DISCRETE["BetaBinomial"].of(n, p, p),
        DISCRETE["BetaBinomial"].of(n + 3, n, 2),
        DISCRETE["Hypergeometric"].of(n + 3, n, 2),
        DISCRETE["DiscreteUniform"].of(0, n),
    ]


def _case(chance):
    models = chance.sample(chance.choice([_continuous, _discrete])(chance), 2)
    return Case.of(random_priors(chance, 2), models)


def bounds(chance):
    asking.bounds(chance, _case(chance))


def any_question(chance):
    asking.any_question(chance, _case(chance))


def swapped_parameters(chance):
    """One family with its parameters exchanged or mirrored, which looks symmetric whether or not it is."""
    (a, b), p, n = _sizes(chance), oracles.probability(chance), chance.randint(1, 9)
    pairs = [(CONTINUOUS[name], (a, b), (b, a)) for name in _TWO_SIZES[:-1]]
    pairs += [(CONTINUOUS[name], (a, b), (-a, b)) for name in ("Normal", "Laplace", "Cauchy", "Logistic")]
    pairs += [(DISCRETE[name], (n, p), (n, 1 - p)) for name in ("Binomial", "Binomial", "NegativeBinomial")]
    pairs += [(DISCRETE["BetaBinomial"], (n, a, b), (n, b, a)), (CONTINUOUS["Triangular"], (0, p, 1), (0, 1 - p, 1))]
    family, *parameters = chance.choice(pairs)
    case = Case.of(random_priors(chance, 2), [family.of(*own) for own in parameters])
    chance.choice([asking.bounds, asking.minimax, asking.any_question])(chance, case)


SHARES = {bounds: 120, any_question: 120, swapped_parameters: 80}
