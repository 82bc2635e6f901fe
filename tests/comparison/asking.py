"""Each question with random costs and options, for any case."""

from fractions import Fraction

from tests.comparison.answers import described, hold
from tests.comparison.cases import with_costs, with_regrets


def error(chance, case):
    hold(case, "error")


def _between(chance, case):
    is_asked = len(case.priors) > 2 and chance.random() < 0.4
    return {"between": chance.sample(case.actions[: len(case.priors)], 2)} if is_asked else {}


def possible_observation(chance, case):
    """One that a class with a positive prior can produce, or None if a few tries find none."""
    with described(f"an observation of {case.keywords}"):
        for _ in range(200):
            at = case.space.observation(chance)
            if any(prior and height for prior, height in zip(case.priors, case.space.heights(at), strict=True)):
                return at
    return None


def posterior(chance, case):
    at = possible_observation(chance, case)
    if at is None:
        error(chance, case)
    else:
        hold(with_costs(chance, case), "posterior", at=at, **_between(chance, case))


def boundary(chance, case):
    hold(with_costs(chance, case), "boundary", **_between(chance, case))


def confusion(chance, case):
    hold(with_costs(chance, case), "confusion")


def risk(chance, case):
    hold(with_costs(chance, case), "risk")


def bounds(chance, case):
    hold(case, "bounds")


def neyman_pearson(chance, case):
    hold(case, "neyman-pearson", alpha=Fraction(chance.choice([1, 5, 10, 25, 50, 50, 80]), 100))


def minimax(chance, case):
    hold(with_regrets(chance, case) if chance.random() < 0.5 else case, "minimax")


OF_ANY_CLASSES = (error, posterior, boundary, confusion, risk, bounds)
OF_TWO_CLASSES = (*OF_ANY_CLASSES, neyman_pearson, minimax)


def any_question(chance, case):
    chance.choice(OF_TWO_CLASSES if len(case.priors) == 2 else OF_ANY_CLASSES)(chance, case)
