"""Both sides of every printed equation are evaluated, with densities that are written independently."""

import random
from dataclasses import replace
from fractions import Fraction

import mpmath
import pytest
from mpmath import mpf
from sympy import Expr, Symbol

import exactbayes as eb
from exactbayes.parsing.numbers import as_expression
from exactbayes.symbolic.nodes import Binder
from exactbayes.symbolic.printing.notation import Named
from exactbayes.typesetting.blocks import Link, formula
from tests import oracles
from tests.derivations.checking import Evaluator, check, equations
from tests.derivations.problems import derived

REALS = [mpf(step) / 2 + mpf(1) / 7 for step in range(-8, 10)]
COUNTS = [mpf(count) for count in (*range(-2, 12), 17, 23, 31)]


@pytest.fixture(autouse=True)
def _twenty_digits():
    with mpmath.workdps(20):
        yield


def checked(priors, models, *questions, options=(), **stated):
    problem = eb.Problem(priors, [model.text for model in models], **stated)
    edges = tuple(oracles.real(edge) for model in models for edge in model.edges)
    if "bounds" in questions and not models[0].is_discrete:  # |p - q| has a kink where they cross
        edges = tuple(low for low, _ in oracles.cells(models, lambda x: models[0].density(x) < models[1].density(x)))
    evaluate = Evaluator([model.density for model in models], edges)
    return check(eb.derive(problem, *questions, **dict(options)), evaluate, COUNTS if models[0].is_discrete else REALS)


@pytest.mark.parametrize("seed", range(16))
def test_random_problems(seed):
    chance = random.Random(seed)
    priors, models = oracles.random_problem(chance, classes=2 + (seed % 4 == 0))
    equalities, _ = checked(priors, models, "error", "boundary")
    assert equalities >= 2 * len(models)


@pytest.mark.parametrize("family", [*oracles.CONTINUOUS.items(), *oracles.DISCRETE.items()], ids=lambda pair: pair[0])
def test_two_of_one_family(family):
    chance = random.Random(family[0])
    equalities, _ = checked([Fraction(2, 5), Fraction(3, 5)], [family[1](chance), family[1](chance)], "error")
    assert equalities >= 4


@pytest.mark.parametrize("seed", range(5))
def test_losses_and_rejection(seed):
    chance = random.Random(seed)
    family = [oracles.CONTINUOUS["Normal"], oracles.DISCRETE["Poisson"], oracles.CONTINUOUS["Laplace"]][seed % 3]
    loss = [[0, chance.randint(1, 5)], [chance.randint(2, 5), chance.randint(-1, 0)]]
    stated = {"loss": loss, "reject": "1/2" if seed % 2 else None, "options": {"at": 1}}
    counts = checked([Fraction(1, 3), Fraction(2, 3)], [family(chance), family(chance)], "posterior", "risk", **stated)
    assert min(counts) >= 10


@pytest.mark.parametrize("name", ["Exponential", "Poisson"])
@pytest.mark.parametrize("question", ["neyman-pearson", "minimax", "bounds", "confusion"])
def test_the_rest_of_the_chapter(name, question):
    chance, family = random.Random(3), (oracles.CONTINUOUS | oracles.DISCRETE)[name]
    stated = {"rule": ["x < 2: w1", "else: w2"], "options": {"alpha": "0.1"}}
    equalities, _ = checked([Fraction(1, 4), Fraction(3, 4)], [family(chance), family(chance)], question, **stated)
    assert equalities >= 6


def _binomial(n, p):
    return lambda r: mpmath.binomial(n, r) * p**r * (1 - p) ** (n - r)


@pytest.mark.parametrize("order", [1, -1])
def test_symbols_in_each_case(order):
    low, high = (mpf(1) / 4, mpf(5) / 8)[::order]
    values = {Symbol(name): value for name, value in {"p": mpf(1) / 3, "a": low, "b": high, "n": mpf(9)}.items()}
    for likelihoods, densities, points in [
        (["N(a, 1)", "N(b, 1)"], [lambda x, m=m: mpmath.npdf(x, m) for m in (low, high)], REALS),
        (["Binomial(n, a)", "Binomial(n, b)"], [_binomial(9, p) for p in (low, high)], COUNTS[2:12]),
    ]:
        derivation = eb.derive(eb.Problem(["p", "1 - p"], likelihoods))
        assert min(check(derivation, Evaluator(densities, values=values), points)) >= 10


def test_multivariate_normals():
    def density(mean):  # of the covariance [[2, 1], [1, 1]], whose determinant is 1
        return lambda x: mpmath.npdf(x[1], mean[1]) * mpmath.npdf(x[0] - x[1], mean[0] - mean[1])

    means = [(0, 0), (1, 2)]
    problem = eb.Problem([0.3, 0.7], [eb.MultivariateNormal(mean, [[2, 1], [1, 1]]) for mean in means])
    derivation = eb.derive(problem, "posterior", "boundary", "error", at="1,1")
    equalities, _ = check(derivation, Evaluator(list(map(density, means))), [(mpf(1), mpf(3)), (mpf(-2), mpf(0.5))])
    assert equalities >= 15


def test_a_false_equation_is_caught():
    derivation = eb.derive(eb.Problem(likelihoods=["N(0, 1)", "N(1, 1)"]))
    step = next(step for step in reversed(derivation.steps) if step.display)
    (equation,) = equations(step)
    wrong = replace(equation, links=(*equation.links, Link("=", formula(eb.Normal(0.3, 1).mean))))
    section = replace(derivation.sections[-1], steps=(replace(step, display=wrong),))
    with pytest.raises(AssertionError):
        check(replace(derivation, sections=(section,)), Evaluator([]), REALS)


@pytest.mark.parametrize("name", ["reject", "beta", "rayleigh", "other-counts", "ratio-tests"])
def test_what_is_printed_is_what_is_evaluated(name):
    """The text and the LaTeX of a side without names are read back, and must come to the same number."""
    evaluate, count = Evaluator([], values={Symbol("x"): mpf(2) / 7, Symbol("r"): mpf(3)}), 0
    sides = (link.side for step in derived(name).steps for equation in equations(step) for link in equation.links)
    for side in dict.fromkeys(sides):
        if isinstance(side.expression, Expr) and not side.expression.has(Named, Binder):
            for spelling in (side.text, side.latex):
                assert mpmath.almosteq(evaluate(as_expression(spelling)), evaluate(side.expression), 1e-15)
            count += 1
    assert count >= 5
