"""The choice of a sample space, what it says of itself, its totals, and the test of mirror symmetry."""

from fractions import Fraction
from math import comb

import mpmath
import pytest
from sympy import Add, Rational, S, Symbol

import exactbayes as eb
from exactbayes.decisions.partition import best_rule, error_gains
from exactbayes.decisions.rules import Region, Rule
from exactbayes.decisions.spaces import choice
from exactbayes.decisions.spaces.counts import CountSpace
from exactbayes.decisions.spaces.gaussian import GaussianSpace
from exactbayes.decisions.spaces.line import LineSpace
from exactbayes.decisions.spaces.product import ProductSpace
from exactbayes.decisions.spaces.product_rules import Tallied
from exactbayes.decisions.spaces.symmetry import are_mirror_images
from exactbayes.decisions.spaces.table import TableSpace
from exactbayes.decisions.spaces.unobserved import GivenSpace, UnobservedSpace
from exactbayes.decisions.spaces.vectors import VectorSpace
from exactbayes.reports.extents import CountRange, Inequalities, OutcomeList, RealInterval, Unlisted
from exactbayes.symbolic.build import minimum, sqrt

NORMALS = ["N(0, 1)", "N(2, 1)"]
COINS = ["Binomial(10, 1/4)", "Binomial(10, 3/4)"]
COLOURS = ["Categorical({red: 1/4, blue: 3/4})", "Categorical({red: 2/3, green: 1/3})"]
BITS = ["Independent(Bernoulli(1/2), Bernoulli(1/3))", "Independent(Bernoulli(1/4), Bernoulli(1/5))"]
PLANE = ["Independent(N(0, 1), N(0, 1))", "Independent(N(1, 1), N(2, 1))"]


def space_of(likelihoods):
    return eb.Problem(likelihoods=likelihoods).space


def extents(likelihoods):
    problem = eb.Problem(likelihoods=likelihoods)
    return [problem.space.extent(region.outcomes) for region in best_rule(problem, error_gains(problem)).regions]


@pytest.mark.parametrize(
    ("likelihoods", "space", "letter", "likelihood_letter"),
    [
        (NORMALS, LineSpace, "x", "p"),
        (COINS, CountSpace, "r", "P"),
        (["Poisson(r)", "Poisson(1)"], CountSpace, "x", "P"),
        (COLOURS, TableSpace, "x", "P"),
        (["Categorical({0.5: 1})", "Bernoulli(1/2)"], TableSpace, "x", "P"),
        (PLANE, GaussianSpace, "𝐱", "p"),
        (BITS, ProductSpace, "𝐱", "P"),
        (["Independent(Poisson(1), N(0, 1))", "Independent(Poisson(2), N(0, 1))"], ProductSpace, "𝐱", "p"),
        (["Repeated(N(0, 1), 5)", "Repeated(N(1, 1), 5)"], LineSpace, "x", "p"),
        (["Repeated(Poisson(1), 5)", "Repeated(Poisson(2), 5)"], CountSpace, "r", "P"),
        (["0.2", "0.7"], GivenSpace, "x", "p"),
        (["Repeated(N(0, 1), 0)", "Repeated(N(1, 1), 0)"], UnobservedSpace, "x", "P"),
    ],
)
def test_the_likelihoods_choose_the_space(likelihoods, space, letter, likelihood_letter):
    chosen = space_of(likelihoods)
    assert (type(chosen), chosen.letter, chosen.likelihood_letter) == (space, letter, likelihood_letter)


def test_draws_keep_their_space_beside_that_of_their_statistic():
    problem = eb.Problem(likelihoods=["Repeated(N(0, 1), 3)", "Repeated(N(1, 1), 3)"])
    assert (problem.stated_space.dimension, problem.space.dimension) == (3, 1)
    assert problem.space_for((1, 2, 3)) is problem.stated_space and problem.space_for(S(2)) is problem.space
    assert problem.stated_space.variables == tuple(map(Symbol, ("x1", "x2", "x3")))


def test_outcomes_are_listed_only_where_they_are_finitely_many():
    assert list(space_of(COINS).outcomes()) == list(range(11))
    assert list(space_of(COLOURS).outcomes()) == ["red", "blue", "green"]
    assert list(space_of(BITS).outcomes()) == [(0, 0), (0, 1), (1, 0), (1, 1)]
    for likelihoods in (NORMALS, PLANE, ["Poisson(1)", "Bernoulli(1/2)"]):
        assert space_of(likelihoods).outcomes() is None and not space_of(likelihoods).is_finite


def test_regions_describe_themselves():
    """By symmetry the normals cross at 1, and the coins tie at 5 heads."""
    ends = [(type(extent), extent.low.expression, extent.high.expression) for extent in extents(NORMALS)]
    assert ends == [(RealInterval, -S.Infinity, 1), (RealInterval, 1, S.Infinity)]
    ends = [(type(extent), extent.low.expression, extent.high.expression) for extent in extents(COINS)]
    assert ends == [(CountRange, 0, 4), (CountRange, 5, 5), (CountRange, 6, 10)]
    assert extents(COLOURS) == [OutcomeList(("red", "green")), OutcomeList(("blue",))]
    assert list(map(type, extents(PLANE))) == [Inequalities, Inequalities]
    many = [eb.Independent(*[eb.Bernoulli(Fraction(top, k)) for k in range(3, 13)]) for top in (1, 2)]
    assert set(extents(many)) == {Unlisted()}


@pytest.mark.parametrize(
    "likelihoods",
    [
        NORMALS,
        COINS,
        COLOURS,
        BITS,
        ["Poisson(2)", "Binomial(40, 1/3)"],
        ["Uniform(0, 2)", "Exponential(rate=1)"],
        ["Uniform(0, 2)", "Uniform(1, 5)"],
    ],
)
def test_a_decomposition_holds_all_the_mass(likelihoods):
    total = space_of(likelihoods).decomposition().total(lambda p: Add(2 * p[0], 3 * p[1]))
    assert float(eb.Value(total)) == pytest.approx(5, rel=1e-14)


def test_totals_against_direct_sums_and_integrals():
    coins = space_of(["Binomial(30, 1/3)", "Binomial(40, 1/2)"]).decomposition()
    expected = sum(
        mpmath.sqrt(comb(30, r) * mpmath.mpf(2) ** (30 - r) / 3**30 * comb(40, r) / 2**40) for r in range(31)
    )
    assert float(eb.Value(coins.total(lambda p: sqrt(p[0] * p[1])))) == pytest.approx(float(expected), rel=1e-13)
    uniforms = space_of(["Uniform(0, 2)", "Uniform(1, 5)"]).decomposition()
    assert uniforms.total(lambda p: minimum(*p)) == Rational(1, 4)  # the lower density, over a length of 1
    assert space_of(PLANE).decomposition() is None


def test_outcomes_that_only_one_class_has_add_nothing_to_a_defining_sum():
    error = eb.bayes_error(eb.Problem(likelihoods=["Poisson(a)", "Binomial(n, p)"]))
    assert str(error).count("Sum") == 1
    expected = sum(min(mpmath.exp(-1) / mpmath.factorial(r), comb(3, r) / 8) for r in range(4)) / 2
    assert float(error.subs(a=1, n=3, p="1/2")) == pytest.approx(float(expected), rel=1e-14)


def test_a_new_space_is_one_class_and_one_entry(monkeypatch):
    """Three normals in the plane have no rule. Those of this space are so far apart that it calls them disjoint."""

    class FarApart(VectorSpace):
        @classmethod
        def holds(cls, likelihoods):
            return GaussianSpace.holds(likelihoods) and len(likelihoods) == 3

        def _find_best_rule(self, gains, *, is_symbolic):
            masses = [[S.One if i == action else S.Zero for i in range(3)] for action in range(3)]
            return Rule(tuple(Region(Tallied(self.likelihoods, masses[a]), (a,)) for a in range(3)), 3)

    likelihoods = [eb.MultivariateNormal([100 * k, 0], [[1, 0], [0, 1]]) for k in range(3)]
    with pytest.raises(eb.CannotTell, match="three or more"):
        eb.bayes_error(eb.Problem(likelihoods=likelihoods))
    monkeypatch.setattr(choice, "SPACES", (FarApart, *choice.SPACES))
    problem = eb.Problem(likelihoods=likelihoods)
    assert eb.bayes_error(problem).expression == 0
    assert [region.decide for region in eb.boundary(problem).regions] == [("w1",), ("w2",), ("w3",)]
    assert eb.posterior(problem, at=[99, 1]).decide == ("w2",)


@pytest.mark.parametrize(
    ("first", "second", "centre", "expected"),
    [
        ("N(0, 1)", "N(2, 1)", "1", True),
        ("N(0, 1)", "N(2, 1)", "1/2", False),
        ("N(0, 1)", "N(2, variance=2)", "1", False),
        ("Beta(2, 5)", "Beta(5, 2)", "1/2", True),
        ("Beta(2, 5)", "Beta(2, 5)", "1/2", False),
        ("0.3 Laplace(0, 1) + 0.7 N(3, 1)", "0.3 Laplace(5, 1) + 0.7 N(2, 1)", "5/2", True),
        ("0.3 Laplace(0, 1) + 0.7 N(3, 1)", "0.7 Laplace(5, 1) + 0.3 N(2, 1)", "5/2", False),
        ("Uniform(0, 1)", "Uniform(2, 3)", "3/2", True),
        ("Uniform(0, 1)", "Uniform(0, 3)", "3/2", False),
        ("Exponential(rate=1)", "Exponential(rate=1)", "0", False),
        ("Binomial(9, 1/4)", "Binomial(9, 3/4)", "9/2", True),
        ("Binomial(9, 1/4)", "Binomial(9, 3/4)", "5", False),
        ("Categorical([1/6, 1/3, 1/2])", "Categorical([1/2, 1/3, 1/6])", "1", True),
        ("Categorical([1/6, 1/3, 1/2])", "Categorical([1/2, 1/6, 1/3])", "1", False),
    ],
)
def test_mirror_images(first, second, centre, expected):
    assert are_mirror_images(*space_of([first, second]).likelihoods, Rational(centre)) is expected
