"""`python -m tests.long_comparison COUNT [FIRST_SEED]`: random problems against mpmath, and against more digits.

Each problem has two to four classes from all one-feature families and their mixtures; one in four has a loss.
"""

import random
import sys
from collections import Counter
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal

import mpmath

import exactbayes as eb
from tests import oracles


def is_stable(value, digits):
    """Whether three times the digits round to the same decimal."""
    return Context(digits, Emin=MIN_EMIN, Emax=MAX_EMAX).plus(Decimal(value.decimal(3 * digits))) == Decimal(
        value.decimal(digits)
    )


def verdict(seed):
    chance = random.Random(seed)
    priors, models = oracles.random_problem(chance, chance.choice([2, 2, 2, 3, 3, 4]))
    size, digits = len(models), chance.randint(10, 40)
    loss = [[chance.randint(1, 5) * (a != i) for i in range(size)] for a in range(size)] if seed % 4 == 0 else None
    problem = eb.Problem(priors, [model.text for model in models], loss=loss)
    try:
        risk = eb.risk(problem).risk
        values = [risk, *eb.boundary(problem).boundaries, *eb.confusion(problem).class_errors]
        if not all(is_stable(value, digits) for value in values):
            return "unstable digits"
    except eb.CannotTell:
        return "cannot tell"
    with mpmath.workdps(40):
        return (
            "agrees" if abs(risk.mpf(40) - oracles.least_risk(priors, models, loss)) < 1e-18 else "differs from mpmath"
        )


def main(count, first=0):
    verdicts = Counter()
    for seed in range(first, first + count):
        verdicts[found := verdict(seed)] += 1
        if found != "agrees":
            print(f"seed {seed}: {found}", flush=True)
    print(dict(verdicts))
    return 0 if verdicts.keys() <= {"agrees", "cannot tell"} and verdicts["cannot tell"] < count / 100 else 1


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
