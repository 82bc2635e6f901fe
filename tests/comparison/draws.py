"""Repeated draws that have a sufficient statistic, and `sample-size`. The statistic's law is the textbook's."""

from fractions import Fraction

from tests import oracles
from tests.comparison import asking
from tests.comparison.answers import hold
from tests.comparison.cases import Case, random_priors, with_own_rule
from tests.comparison.truth.line import Line
from tests.comparison.truth.normals import Coordinate, Features, Normals
from tests.comparison.truth.outcomes import Counts
from tests.oracles import CONTINUOUS, DISCRETE

_GAMMA, _NORMAL, _BINOMIAL = CONTINUOUS["Gamma"], CONTINUOUS["Normal"], DISCRETE["Binomial"]
_WAITING = DISCRETE["NegativeBinomial"]
_PANELS = [-1, *(4.0**level for level in range(-5, 6))]

# For a parameter t in (0, 1) that differs between the classes: a draw's text, and the law of the statistic of n draws.
STATISTICS = [
    ("Bernoulli({})", lambda t, n: _BINOMIAL.of(n, t)),
    ("Binomial(3, {})", lambda t, n: _BINOMIAL.of(3 * n, t)),
    ("Categorical({{heads: {0}, tails: 1 - {0}}})", lambda t, n: _BINOMIAL.of(n, 1 - t)),
    ("Poisson({})", lambda t, n: DISCRETE["Poisson"].of(n * t)),
    ("Geometric(1/2 + {}/2, start=0)", lambda t, n: _WAITING.of(n, (1 + t) / 2)),
    ("Geometric(1/2 + {}/2, start=1)", lambda t, n: _WAITING.of(n, (1 + t) / 2)),
    ("NegativeBinomial(2, 1/2 + {}/2)", lambda t, n: _WAITING.of(2 * n, (1 + t) / 2)),
    ("Exponential(rate={})", lambda t, n: _GAMMA.of(n, t)),
    ("Gamma(3/2, scale={})", lambda t, n: _GAMMA.of(Fraction(3 * n, 2), 1 / t)),
    ("Rayleigh({})", lambda t, n: _GAMMA.of(n, 1 / (2 * t**2))),
    ("Weibull(3, {})", lambda t, n: _GAMMA.of(n, 1 / t**3)),
    ("Pareto({}, 2)", lambda t, n: _GAMMA.of(n, t)),
    ("Gumbel(2 log({}), 2)", lambda t, n: _GAMMA.of(n, t)),
    ("Laplace(1, {})", lambda t, n: _GAMMA.of(n, 1 / t)),
    ("N(1, variance={})", lambda t, n: _GAMMA.of(Fraction(n, 2), 1 / (2 * t))),
    ("N({}, sd=1/2)", lambda t, n: _NORMAL.of(t, 1 / oracles.sqrt(4 * n))),
    ("LogNormal({}, 1/2)", lambda t, n: _NORMAL.of(t, 1 / oracles.sqrt(4 * n))),
    ("LogNormal(1, {})", lambda t, n: _GAMMA.of(Fraction(n, 2), 1 / (2 * t**2))),
]


def _parameters(chance, classes):
    return [Fraction(tenths, 10) for tenths in chance.sample([1, 3, 5, 7, 9], classes)]


def _space(laws):
    return Counts(laws) if laws[0].is_discrete else Line(laws, _PANELS)


def random_draws(chance, classes):
    """The text of one draw in each class, and the space of n draws as a function of n."""
    parameters = _parameters(chance, classes)
    if classes == 2 and chance.random() < 0.15:
        coordinate = Coordinate([0, parameters[0]], [1, 2 * parameters[1]])
        texts = ["N(0, 1)", f"N({parameters[0]}, variance={2 * parameters[1]})"]
        return texts, lambda n: Normals([coordinate] * n)
    template, law = chance.choice(STATISTICS)
    return [template.format(f"({t})") for t in parameters], lambda n: _space([law(t, n) for t in parameters])


def sufficient_statistics(chance):
    """The questions whose values are the same for the statistic as for all the draws."""
    classes, n = chance.choice([2, 2, 3]), chance.randint(1, 14)
    texts, space = random_draws(chance, classes)
    spellings = ["Repeated({0}, {1})", "Repeated({0}, {1})", "Repeated(Repeated({0}, {1}), 1)"]
    likelihoods = [chance.choice(spellings).format(text, n) for text in texts]
    if n < 8 and chance.random() < 0.3:
        likelihoods[0] = f"Independent({', '.join([texts[0]] * n)})"
    with oracles.mpmath.workdps(40):
        case = Case(random_priors(chance, classes), likelihoods, space(n))
    chance.choice([asking.error, asking.risk, asking.confusion, asking.bounds])(chance, case)


def in_the_statistic(chance):
    """Observations, boundaries and rules that are stated in the statistic."""
    classes, n, (template, law) = chance.choice([2, 2, 3]), chance.randint(2, 9), chance.choice(STATISTICS)
    parameters = _parameters(chance, classes)
    texts = [f"Repeated({template.format(f'({t})')}, {n})" for t in parameters]
    with oracles.mpmath.workdps(40):
        case = Case(random_priors(chance, classes), texts, _space([law(t, n) for t in parameters]))
    if chance.random() < 0.25:
        hold(with_own_rule(chance, case), "risk")
    else:
        asking.any_question(chance, case)


def posterior_of_all_draws(chance):
    families, n = chance.choice([CONTINUOUS, DISCRETE]), chance.randint(2, 4)
    family = chance.choice(list(families.values()))
    models = [family(chance) for _ in range(2)]
    texts = [f"Repeated({model.text}, {n})" for model in models]
    case = Case(oracles.shares(chance, 2), texts, Features([Case.of([], models).space] * n))
    if (at := asking.possible_observation(chance, case)) is not None:
        hold(case, "posterior", at=at)


def sample_size(chance):
    classes = chance.choice([2, 2, 3])
    texts, space = random_draws(chance, classes)
    case = Case(oracles.shares(chance, classes), [f"Repeated({text}, n)" for text in texts], space)
    hold(case, "sample-size", target=Fraction(chance.choice([5, 10, 15, 20, 25, 30, 50]), 100))


SHARES = {sufficient_statistics: 100, in_the_statistic: 100, posterior_of_all_draws: 60, sample_size: 80}
