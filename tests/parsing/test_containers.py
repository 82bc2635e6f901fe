"""The labels of a Python container are honoured or refused. The expected values are worked out in Fractions."""

import subprocess
import sys
from collections import Counter, deque
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sympy

import exactbayes as eb

A, B = "Bernoulli(0.1)", "Bernoulli(0.8)"
# With the priors 0.3 and 0.7: min(0.27, 0.14) + min(0.03, 0.56). With them swapped it is 0.13.
ERROR = Fraction(17, 100)
# Deciding for b costs 1 where it is a, and for a 6 where it is b: min(0.27, 0.84) + min(0.03, 3.36).
RISK = Fraction(30, 100)
FRAME = pd.DataFrame({"name": ["b", "a"], "prior": [0.7, 0.3], "likelihood": [B, A]}).sort_values("name")
FEATURES = eb.Problem(likelihoods=[f"Independent({A}, {B})", f"Independent({B}, {A})"])
POSTERIOR = Fraction(9 * 8, 9 * 8 + 2 * 1)  # of the first class at (0, 1)
SHIFTED = eb.Problem(likelihoods=["Uniform(0, 1)", "Uniform(d, d + 1)"], assume="0 < d < 1")  # the error is (1 - d)/2


@pytest.mark.parametrize(
    "priors",
    [
        {0: 0.3, 1: 0.7},
        {1: 0.3, 2: 0.7},
        {False: 0.3, True: 0.7},
        {"w2": 0.7, "W1": 0.3},
        {"w2": 0.7, "w1": 0.3}.items(),
        {"b": 0.3, "a": 0.7}.values(),
        deque([0.3, 0.7]),
        np.array([0.3, 0.7]),
        np.array([[0.3], [0.7]], dtype=np.float32),
        pd.Series([0.3, 0.7], dtype="float32"),
        pd.Series([1.0] * 7 + [0.0] * 3).value_counts(normalize=True).sort_index(),
        pd.DataFrame({"w2": [0.7], "w1": [0.3]}),
        sympy.Matrix([[sympy.Rational(3, 10), sympy.Rational(7, 10)]]),
    ],
    ids=lambda priors: type(priors).__name__,
)
def test_priors_beside_a_list(priors):
    assert eb.bayes_error(eb.Problem(priors, [A, B])) == ERROR


@pytest.mark.parametrize(
    ("arguments", "names"),
    [
        ({"priors": {"b": 0.7, "a": 0.3}, "likelihoods": {"a": A, "b": B}}, "ab"),
        ({"priors": [0.3, 0.7], "likelihoods": {"a": A, "b": B}}, "ab"),
        ({"weights": Counter("bbbabbaab" + "b"), "likelihoods": [A, B], "names": "a, b"}, "ab"),
        ({"weights": pd.Series(list("bbbabbaabb")).value_counts(), "likelihoods": pd.Series({"a": A, "b": B})}, "ab"),
        ({"priors": {1: 0.7, 0: 0.3}, "likelihoods": {1: B, 0: A}}, "01"),
        ({"priors": {0: 0.7, 1: 0.3}, "likelihoods": [A, B], "names": [1, 0]}, "10"),
        ({"priors": {0: 0.3, 1: 0.7}, "likelihoods": [A, B], "names": dict.fromkeys("ab").keys()}, "ab"),
        ({"priors": FRAME.prior, "likelihoods": FRAME.likelihood, "names": FRAME.name}, "ba"),
        ({"priors": iter([0.3, 0.7]), "likelihoods": iter([A, B]), "names": np.array(["a", "b"])}, "ab"),
    ],
)
def test_labels_name_the_classes(arguments, names):
    problem = eb.Problem(**arguments)
    assert problem.names == tuple(names) and eb.bayes_error(problem) == ERROR


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ({"priors": {0.3, 0.7}}, "no order; pass a list"),
        ({"likelihoods": frozenset([A, B])}, "no order"),
        ({"names": {"a", "b"}}, "no order"),
        ({"priors": sympy.FiniteSet(0.3, 0.7)}, "no order"),
        ({"rule": {"x < 1: w1", "else: w2"}}, "no order"),
        ({"loss": [{0, 6}, {1, 0}]}, "no order"),
        ({"rule": {"x < 1": "w1", "else": "w2"}}, "takes no labels"),
        ({"assume": {"d": "> 0"}}, "takes no labels"),
        ({"priors": {"b": 0.7, "a": 0.3}}, "the labels b, a do not match w1, w2"),
        ({"weights": Counter([1, 1, 0])}, "the labels 1, 0 do not match"),
        ({"priors": FRAME.prior}, "do not match"),
        ({"priors": {0: 0.3, 1: 0.7}, "names": [1, 2]}, "do not match"),
        ({"priors": {"a": 0.3, "c": 0.7}, "names": ["a", "b"]}, "do not match"),
        ({"priors": [0.3, 0.7], "likelihoods": {1: B, 0: A}}, "two ways"),
        ({"priors": pd.Series([0.3, 0.7]), "names": [1, 0]}, "two ways"),
        ({"priors": pd.Series([0.3, 0.7], index=["a", "a"])}, "label a twice"),
        ({"likelihoods": {1: A, "1": B}}, "not all different"),
        ({"priors": pd.DataFrame([[0.3, 0.7]] * 2)}, "one row or one column"),
        ({"priors": np.array([(0.3, 0.7)] * 2, dtype="f8,f8")}, "cannot be read"),
        ({"priors": np.ma.array([0.3, 0.7], mask=[False, True])}, "not a number"),
        ({"weights": b"\x03\x07"}, "1 weight"),
        ({"names": {"a": A, "b": B}}, "labels or the values"),
        ({"names": pd.Series(list("abb")).value_counts()}, "labels or the values"),
        ({"loss": pd.DataFrame([[0, 6], [1, 0], [2, 2]], index=["w1", "w2", "defer"])}, "do not match w1, w2, a3"),
        ({"loss": {"w2": [0, 1], "w1": [6, 0]}}, "two ways"),
        ({"loss": pd.DataFrame([[0, 1], [6, 0]], columns=["w2", "w1"])}, "two ways"),
        ({"likelihoods": 0.5}, "must be a list"),
        ({"reject": pd.Series([1, 2])}, "not a number"),
        ({"parameters": [2]}, "pass a dict"),
        ({"likelihoods": ["N(mu1, 1)", "N(0, 1)"], "parameters": {"mu1": 1, "μ₁": 2}}, "set twice"),
    ],
)
def test_what_cannot_be_matched_is_refused(arguments, says):
    with pytest.raises(eb.InputError, match=says) as refusal:
        eb.Problem(**{"likelihoods": [A, B], **arguments})
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(
    "loss",
    [
        np.array([[0, 6], [1, 0]]),
        sympy.Matrix([[0, 6], [1, 0]]),
        pd.DataFrame([[0, 6], [1, 0]]),
        pd.DataFrame([[1, 0], [0, 6]], index=["b", "a"], columns=["a", "b"]),
        pd.DataFrame([[6, 0], [9, 9], [0, 1]], index=["a", "a3", "b"], columns=["b", "a"]),
        {"b": {"b": 0, "a": 1}, "a": pd.Series({"a": 0, "b": 6})},
        {"a": "0, 6", "b": [1, 0]},
    ],
    ids=lambda loss: type(loss).__name__,
)
def test_a_loss_has_a_row_for_each_action(loss):
    problem = eb.Problem([0.3, 0.7], [A, B], names=["a", "b"], loss=loss)
    assert problem.loss[:2] == ((0, 6), (1, 0)) and eb.risk(problem).risk == RISK


def test_a_categorical_keeps_its_outcomes():
    counts = pd.Series([5, 5, 5, 2]).value_counts(normalize=True)
    for table in (counts, counts.to_frame(), counts.to_frame().T, {5: 0.75, 2: 0.25}.items()):
        assert eb.Categorical(table).table == {5: Fraction(3, 4), 2: Fraction(1, 4)}
    assert eb.Categorical(pd.Series({"red": 0.2, "blue": 0.8})).likelihood("blue") == Fraction(4, 5)
    assert eb.Categorical(pd.Series([1], index=np.array([0.1], dtype="float32"))).table == {sympy.Rational(1, 10): 1}
    with pytest.raises(eb.InputError, match="no order"):
        eb.Categorical({0.2, 0.8})


def test_the_weights_of_a_mixture_go_with_their_components():
    first, second = eb.Bernoulli(0.1), eb.Bernoulli(0.8)
    for weights, components in [
        ({"b": 0.7, "a": 0.3}, {"a": first, "b": second}),
        ({0: 0.3, 1: 0.7}, [first, second]),
        (np.array([0.3, 0.7]), iter([first, second])),
    ]:
        assert eb.Mixture(weights, components).likelihood(1) == Fraction(3 + 56, 100)
    for weights in ({0.3, 0.7}, {"b": 0.7, "a": 0.3}, pd.Series([0.7, 0.3], index=[1, 0])):
        with pytest.raises(eb.InputError, match="weights"):
            eb.Mixture(weights, [first, second])


def test_features_are_labelled_by_their_numbers():
    covariance = pd.DataFrame([[2, 1], [1, 3]], index=["x1", "x2"], columns=["x1", "x2"])
    normal = eb.MultivariateNormal(pd.Series({"x_1": 4, "x_2": 5}), covariance)
    assert (normal.mean, normal.covariance) == ((4, 5), ((2, 1), (1, 3)))
    assert eb.MultivariateNormal(pd.Series([4, 5]), pd.DataFrame([[2, 1], [1, 3]])) == normal
    assert eb.Independent({"x2": B, "x1": A}) == eb.Independent(iter([A, B])) == eb.Independent(A, B)
    with pytest.raises(eb.InputError, match="in that order"):
        eb.MultivariateNormal({"x2": 5, "x1": 4}, [[3, 1], [1, 2]])
    data = pd.DataFrame({"height": [1, 2, 4], "width": [1, 0, 2]})
    for mean, matrix in [(data.mean(), np.eye(2)), ([0, 0], data.cov()), ([0, 0], data.cov().reset_index(drop=True))]:
        with pytest.raises(eb.InputError, match=r"height, width.*to_numpy"):
            eb.MultivariateNormal(mean, matrix)


@pytest.mark.parametrize(
    "at",
    [
        lambda: np.array([0, 1]),
        lambda: np.array([[0, 1]]),
        lambda: iter([0, 1]),
        lambda: {"x2": 1, "x1": 0},
        lambda: pd.Series([0, 1]),
        lambda: pd.DataFrame({"x2": [1], "x1": [0]}, index=[7]),
    ],
)
def test_every_question_reads_an_observation_alike(at):
    assert eb.posterior(FEATURES, at()).posteriors[0] == POSTERIOR
    assert next(eb.table(FEATURES, "posterior[1]", at=at()))["posterior[1]"] == POSTERIOR
    assert eb.check(FEATURES, f"posterior[1] = {POSTERIOR}", at=at())[0].verdict == "proved"
    assert str(POSTERIOR) in eb.derive(FEATURES, "posterior", at=at()).text()


def test_a_row_is_read_by_its_values():
    assert eb.posterior(FEATURES, pd.DataFrame([[1, 0]])).posteriors[0] == 1 - POSTERIOR
    assert eb.posterior(eb.Problem(likelihoods=[A, B]), pd.DataFrame({"heads": [1]})).posteriors[0] == Fraction(1, 9)
    colours = eb.Problem(likelihoods=["Categorical({red: 0.2, blue: 0.8})", "Categorical({red: 0.6, blue: 0.4})"])
    assert eb.posterior(colours, pd.Series(["red"])).posteriors[0] == Fraction(1, 4)
    for at in ({0, 1}, Counter([0, 1, 1]), pd.DataFrame({"b": [1], "a": [0]}), pd.DataFrame([[0, 1]] * 2)):
        with pytest.raises(eb.InputError, match="the observation"):
            eb.posterior(FEATURES, at)


def test_sweeps_and_parameters():
    for values in ({0.75, 0.25}, np.array([0.25, 0.75]), pd.Series([0.25, 0.75], index=[5, 3]), iter([0.25, 0.75])):
        rows = eb.table(SHIFTED, np.array(["error"]), {"d": values})
        assert [(4 * row["d"], row["error"]) for row in rows] == [(1, Fraction(3, 8)), (3, Fraction(1, 8))]
    for sweep in ({"d": {0.25: 0.5}}, pd.DataFrame({"d": [0.25, 0.5]}), [0.25]):
        with pytest.raises(eb.InputError, match="sweep"):
            next(eb.table(SHIFTED, "error", sweep))
    likelihoods, parameters = SHIFTED.likelihoods, pd.Series({"d": 0.5})
    problem = eb.Problem(likelihoods=likelihoods, assume={"d > 0", "d < 1"}, parameters=parameters)
    assert eb.bayes_error(problem) == eb.bayes_error(SHIFTED).subs(parameters) == Fraction(1, 4)


def test_a_pair_of_classes_has_an_order():
    with pytest.raises(eb.InputError, match="between cannot be a set"):
        eb.posterior(FEATURES, [0, 1], between={"w1", "w2"})


def test_neither_numpy_nor_pandas_is_imported():
    script = (
        "import sys, exactbayes as eb; eb.posterior(eb.Problem({0: .3, 1: .7}, ['N(0, 1)', 'N(1, 1)']), [1]);"
        "print({'numpy', 'pandas'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
