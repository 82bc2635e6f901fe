"""What every one-feature family must do. A new family needs one row in tests/oracles.py."""

import pickle
import random
from itertools import pairwise

import mpmath
import pytest
from sympy import Add, Rational, S

from exactbayes.analysis.terms import X
from exactbayes.distributions.families import FAMILIES, as_distribution
from exactbayes.symbolic.substitution import substitute
from exactbayes.symbolic.value import Value
from tests import oracles

MODELS = oracles.CONTINUOUS | oracles.DISCRETE
pytestmark = pytest.mark.usefixtures("forty_digits")


@pytest.fixture(params=[(name, seed) for name in MODELS for seed in range(2)], ids=str)
def model(request):
    name, seed = request.param
    return MODELS[name](random.Random(seed))


def points(model):
    return (
        [S(r) for r in (-4, 0, 1, 2, 5, 13, 60)] if model.is_discrete else [Rational(k, 7) for k in (-40, -3, 2, 6, 15)]
    )


def assert_close(expression, expected):
    assert abs(Value(expression).mpf(35) - expected) <= abs(expected) * 1e-25


def test_every_one_feature_family_has_a_row():
    assert set(FAMILIES) - set(MODELS) == {"MultivariateNormal", "Independent", "Repeated"}


def test_the_likelihood_and_the_terms_are_the_density(model):
    family = as_distribution(model.text)
    for x in points(model):
        expected = model.density(mpmath.mpf(x.p) / x.q)
        terms = [term for piece in family.pieces() if piece.low <= x < piece.high for term in piece.terms]
        assert_close(family.likelihood(x), expected)
        assert_close(
            Add(*(term.weight * substitute(term.expression / term.weight, {X: x}) for term in terms)), expected
        )


def test_masses_are_sums_or_integrals_of_the_density(model):
    family = as_distribution(model.text)
    for low, high in pairwise([-S.Infinity, *points(model), S.Infinity]):
        start, stop = (mpmath.mpf(float(end)) if end.is_infinite else mpmath.mpf(end.p) / end.q for end in (low, high))
        if model.is_discrete:
            expected = mpmath.fsum(model.density(r) for r in oracles.OUTCOMES if start <= r < stop)
        else:
            cuts = [start, *(edge for edge in map(oracles.real, model.edges) if start < edge < stop), stop]
            expected = mpmath.fsum(oracles.integral(model.density, *cell) for cell in pairwise(cuts))
        assert abs(Value(family.mass(low, high)).mpf(35) - expected) < 1e-17


def test_it_pickles(model):
    family = as_distribution(model.text)
    assert pickle.loads(pickle.dumps(family)) == family
