import random

import pytest

import exactbayes as eb
from exactbayes.cli.main import run
from exactbayes.distributions.families import as_distribution
from tests import oracles

TEXTS = [
    "p N(m, s^2) + (1 - p) N(0, sd=2)",
    "(1/3) Poisson(2) + (2/3) Geometric(1/3, start=1)",
    "Categorical({red: 0.2, 'light blue': 0.3, 2.5: 0.5})",
    "MultivariateNormal([0, a], [[2, 1], [1, 3]])",
    "MultivariateNormal([0, 1], diag(1, 2))",
    "Independent(Bernoulli(0.2), Repeated(Exponential(scale=3), 2))",
    "Density(exp(-x), low=0)",
    "0.25",
]


@pytest.mark.parametrize(
    "text", [*TEXTS, *(draw(random.Random(1)).text for draw in (oracles.CONTINUOUS | oracles.DISCRETE).values())]
)
def test_a_distribution_reads_back(text):
    distribution = as_distribution(text)
    assert as_distribution(str(distribution)) == distribution


def test_the_repr_of_a_problem_makes_it_again():
    problem = eb.Problem(
        ["p", "1 - p"],
        ["N(0, 1)", "N(d, sd=2)"],
        names="a,b",
        assume="d > 0",
        loss="0,2;1,0",
        rule=["x < 1: a", "else: b"],
    )
    assert eval(repr(problem), {"Problem": eb.Problem}).statement == problem.statement


def test_a_problem_shows_the_plainest_bounds():
    shown = eb.Problem(likelihoods=["Bernoulli(a)", "Bernoulli(b)"], assume="a < b")._repr_markdown_()
    assert r"It is assumed that $0 \lt  a \lt  b \lt  1$." in shown
    assert r"\mathrm{Bernoulli}" in shown


def test_results_are_typeset():
    problem = eb.Problem(likelihoods=["N(0, 1)", "N(2, 1)"])
    assert r"Posterior of w2 $\displaystyle = \frac{1}{2}$" in eb.posterior(problem, 1)._repr_markdown_()
    assert eb.posterior(problem, "1-3")._repr_markdown_().startswith("At the observation $-2$:")
    assert r"| w1 | $x \lt  1$ |" in eb.boundary(problem)._repr_markdown_()
    for result in (eb.confusion(problem), eb.risk(problem), eb.minimax(problem), eb.bounds(problem)):
        assert r"\Phi(-1)" in result._repr_markdown_()


@pytest.mark.parametrize(
    ("command", "ask"),
    [
        (["posterior", "--at", "3"], lambda problem: eb.posterior(problem, 3)),
        (["boundary"], eb.boundary),
        (["confusion"], eb.confusion),
        (["risk"], eb.risk),
        (["bounds"], eb.bounds),
        (["neyman-pearson", "--alpha", "0.1"], lambda problem: eb.neyman_pearson(problem, 0.1)),
        (["minimax"], eb.minimax),
    ],
)
def test_jupyter_shows_the_report_of_the_command(command, ask, capsys):
    assert run([*command, "-l", "Poisson(2)", "-l", "Poisson(5)", "--format", "markdown"]) == 0
    assert ask(eb.Problem(likelihoods=["Poisson(2)", "Poisson(5)"]))._repr_markdown_() == capsys.readouterr().out


def test_a_notebook_shows_only_the_first_of_many_values():
    problem = eb.Problem(likelihoods=[f"N({mean}, 1)" for mean in range(40)])
    shown = eb.confusion(problem)._repr_markdown_()
    assert "more values." in shown and len(shown) < 15_000
    assert eb.boundary(problem)._repr_markdown_().count(r"\vdots") == 2
