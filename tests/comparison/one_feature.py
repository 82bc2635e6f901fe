"""Each question in numbers, for classes from all the one-feature families and their mixtures."""

from tests import oracles
from tests.comparison import asking
from tests.comparison.answers import hold
from tests.comparison.cases import Case, random_priors, with_costs, with_own_rule


def random_case(chance, classes=None):
    """One time in three the classes are of one family, which has methods of its own."""
    families = chance.choice([oracles.CONTINUOUS, oracles.CONTINUOUS, oracles.DISCRETE])
    if chance.random() < 1 / 3:
        families = dict([chance.choice(list(families.items()))])
    classes = classes or chance.choice([2, 2, 2, 3, 3, 4])
    return Case.of(random_priors(chance, classes), [oracles.random_model(chance, families) for _ in range(classes)])


def error(chance):
    asking.error(chance, random_case(chance))


def posterior(chance):
    asking.posterior(chance, random_case(chance))


def boundary(chance):
    asking.boundary(chance, random_case(chance))


def confusion(chance):
    asking.confusion(chance, random_case(chance))


def risk(chance):
    asking.risk(chance, random_case(chance))


def own_rule(chance):
    hold(with_own_rule(chance, with_costs(chance, random_case(chance))), chance.choice(["risk", "confusion"]))


def bounds(chance):
    asking.bounds(chance, random_case(chance, chance.choice([2, 2, 2, 3])))


def neyman_pearson(chance):
    asking.neyman_pearson(chance, random_case(chance, 2))


def minimax(chance):
    asking.minimax(chance, random_case(chance, 2))


SHARES = {
    error: 150,
    posterior: 250,
    boundary: 250,
    confusion: 150,
    risk: 200,
    own_rule: 200,
    bounds: 150,
    neyman_pearson: 100,
    minimax: 100,
}
