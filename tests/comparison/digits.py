"""Each decimal against the same value at three times the digits."""

from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal

import exactbayes as eb
from tests import oracles


def assert_stable(value, digits):
    short, long = value.decimal(digits), value.decimal(3 * digits)
    rounded = Context(digits, Emin=MIN_EMIN, Emax=MAX_EMAX).plus(Decimal(long))
    assert rounded == Decimal(short), f"{short} is not {long} rounded"


def of_one_feature(chance):
    priors, models = oracles.random_problem(chance, chance.choice([2, 2, 3]))
    problem, digits = eb.Problem(priors, [model.text for model in models]), chance.randint(10, 40)
    for value in [eb.risk(problem).risk, *eb.boundary(problem).boundaries, *eb.confusion(problem).class_errors]:
        assert_stable(value, digits)


SHARES = {of_one_feature: 150}
