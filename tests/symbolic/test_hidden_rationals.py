from fractions import Fraction

import pytest
from sympy import Rational, Symbol

import exactbayes as eb
from exactbayes.parsing.numbers import as_expression, as_parameter

ZERO, TWO = "(log(4) - 2*log(2))", "(log(4)/log(2))"


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        (ZERO, 0),
        (TWO, 2),
        ("(1 + sqrt(2))*(sqrt(2) - 1)", 1),
        ("Phi(1) + Phi(-1)", 1),
        (f"(-3)^{TWO}", 9),
        (f"binomial(5, {TWO})", 10),
        (f"Sum(k, (k, {ZERO}, {TWO}))", 3),
        (f"12345678901234567890123456789/98765432109876543210987654321 + {ZERO}", None),
        (f"a + {ZERO}*b + log(9) - 2*log(3)", Symbol("a")),
    ],
)
def test_a_rational_in_disguise_is_unmasked(text, plain):
    expected = Rational(text.split()[0]) if plain is None else plain
    assert as_parameter(text) == expected


@pytest.mark.parametrize("text", ["Phi(100)", "1 - exp(-10^6)", "exp(-10^4)", "sqrt(10^100 + 1)", "1 + log(1 + 1e-90)"])
def test_a_number_that_is_only_close_to_a_rational_is_kept(text):
    assert not as_parameter(text).is_Rational


def test_a_disguise_that_cannot_be_proved_is_refused_only_where_it_decides_something():
    zero = "(atan(1/2) + atan(1/3) - pi/4)"
    assert eb.bayes_error(eb.Problem(likelihoods=[f"N({zero}, 1)", "N(2, 1)"])).decimal(8) == "0.15865525"  # Φ(-1)
    with pytest.raises(eb.CannotTell):
        eb.Problem(likelihoods=[f"{zero} Uniform(2, 3) + 1 Uniform(0, 1)", "Uniform(0, 2)"])
    with pytest.raises(eb.CannotTell):
        eb.posterior(eb.Problem(likelihoods=["Poisson(1)", "Poisson(2)"]), f"1 + {zero}")


@pytest.mark.parametrize(
    ("first", "second", "error"),
    [
        ("Categorical({1/(1+sqrt(2)): 1/2, 1: 1/2})", "Categorical({sqrt(2)-1: 1/2, 1: 1/2})", "1/2"),
        ("Categorical({1/(1+sqrt(2)): 1/2, a: 1/2})", "Categorical({sqrt(2)-1: 1/4, b: 3/4})", "1/8"),
        ("Categorical({1/(1+sqrt(2)): 1/4, sqrt(2)-1: 1/4, 1: 1/2})", "Categorical({sqrt(2)-1: 1})", "1/4"),
        (f"Categorical({{{TWO}: 1/4, 2: 1/4, 1: 1/2}})", "Categorical({2: 1})", "1/4"),
        (f"Binomial({TWO}, 1/2)", f"Binomial(2, 1 + {ZERO})", "1/8"),
        (
            "Independent(Categorical({1/(1+sqrt(2)): 1/2, 1: 1/2}), Bernoulli(1/2))",
            "Independent(Categorical({sqrt(2)-1: 1/2, 1: 1/2}), Bernoulli(1/4))",
            "3/8",
        ),
    ],
)
def test_equal_outcomes_are_one_outcome(first, second, error):
    assert eb.bayes_error(eb.Problem(likelihoods=[first, second])) == Fraction(error)


def test_an_observation_is_found_by_its_value():
    table = eb.Problem(likelihoods=["Categorical({sqrt(2)-1: 1/4, 1: 3/4})", "Categorical({sqrt(2)-1: 3/4, 1: 1/4})"])
    assert eb.posterior(table, "1/(1+sqrt(2))").posteriors[0] == Fraction(1, 4)
    assert eb.posterior(eb.Problem(likelihoods=["Binomial(2, 1/2)", "Binomial(2, 1)"]), TWO).posteriors[0] == 0.2


def test_a_part_of_weight_zero_in_disguise_has_no_support():
    found = eb.bounds(eb.Problem(likelihoods=[f"{ZERO} Uniform(2, 3) + 1 Uniform(0, 1)", "Uniform(0, 2)"]))
    assert found.kl[0][1].decimal(10) == "0.6931471806"  # ln 2


@pytest.mark.parametrize("second", [{1: 0.3, 2: 0.7}, [0.3, 0.7]])
def test_an_outcome_is_not_both_a_name_and_a_number(second):
    with pytest.raises(eb.InputError, match="outcome 1 is a name"):
        eb.bayes_error(eb.Problem(likelihoods=[eb.Categorical({"1": 0.3, "2": 0.7}), eb.Categorical(second)]))


def test_the_gamma_function_at_a_whole_number_in_disguise():
    assert eb.Value(as_expression("gamma(1/(sqrt(2) - 1) - sqrt(2) + 2)")) == 2
