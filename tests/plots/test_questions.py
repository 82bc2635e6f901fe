"""A figure draws the rule of its question."""

from statistics import NormalDist

import numpy as np
import pytest

import exactbayes as eb
from exactbayes.cli.main import run
from tests.plots.reading import drawn, says, shaded_area

LN = np.log
UNIT = NormalDist()
# With the means 0 and 2 the log-ratio is 2x - 2, so a threshold t for it puts the boundary at 1 + t/2.
STATED = {"priors": [0.8, 0.2], "loss": "0,2;1,0", "rule": ["x < -1: w1", "else: w2"]}


def marks(figure):
    return [line.get_xdata()[0] for line in drawn(figure, "boundary")]


@pytest.mark.parametrize(
    ("question", "options", "boundary"),
    [
        ("error", {}, 1 + LN(4) / 2),
        ("bounds", {}, 1 + LN(4) / 2),
        ("boundary", {}, 1 + LN(2) / 2),
        ("risk", {}, -1),
        ("neyman-pearson", {"alpha": 0.01}, UNIT.inv_cdf(0.99)),
    ],
)
def test_the_boundary_is_that_of_the_question(question, options, boundary):
    problem = eb.Problem(likelihoods=["N(0, 1)", "N(2, 1)"], **STATED)
    assert marks(eb.plot(problem, question=question, **options)) == pytest.approx([boundary])


def test_minimax_balances_the_risks_and_needs_no_priors():
    figure = eb.plot(eb.Problem(["p", "1 - p"], ["N(0, 1)", "N(2, 1)"], loss="0,2;1,0"), question="minimax")
    (cut,) = marks(figure)
    false_alarm, miss = 1 - UNIT.cdf(cut), UNIT.cdf(cut - 2)
    assert false_alarm == pytest.approx(2 * miss)
    assert shaded_area(figure) == pytest.approx(false_alarm + miss, abs=2e-3)


def test_a_random_decision_is_shaded_in_proportion():
    figure = eb.plot(eb.Problem(likelihoods=["Uniform(0, 2)", "Uniform(1, 4)"]), question="neyman-pearson", alpha=0.1)
    assert shaded_area(figure) == pytest.approx(0.1 + 0.8 / 3, abs=1e-3)  # on (1, 2) it alarms one time in five
    assert says(figure, "at random") and says(figure, "= 0.2")


def test_a_test_in_the_plane():
    classes = [eb.MultivariateNormal([mean, 0], [[1, 0], [0, 1]]) for mean in (0, 2)]
    figure = eb.plot(eb.Problem(likelihoods=classes), question="neyman-pearson", alpha=0.01)
    (path,) = drawn(figure, "boundary")[0].get_paths()
    assert path.vertices[:, 0] == pytest.approx(UNIT.inv_cdf(0.99), abs=1e-6)


def test_a_pair_counts_its_losses_in_a_third_class():
    problem = eb.Problem(likelihoods=["N(0, 1)", "N(2, 1)", "N(2, 1)"], loss="0,1,3;1,0,0;1,1,0")
    assert marks(eb.plot(problem, question="boundary", between="w1,w2")) == pytest.approx([1 - LN(4) / 2])


def test_the_sample_size_is_the_one_found():
    problem = eb.Problem(likelihoods=["Binomial(n, 0)", "Binomial(n, 1/2)"])  # the error is 2^-(n + 1)
    assert says(eb.plot(problem, question="sample-size", target=0.1), "= 0.0625")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kind": "roc", "question": "minimax"}, "takes no question"),
        ({"question": "minimax", "alpha": 0.1}, "takes no alpha"),
        ({"question": "neyman-pearson", "alpha": "a"}, "needs numbers"),
        ({"question": "neyman-pearson"}, "--alpha"),
    ],
)
def test_wrong_requests(options, message):
    with pytest.raises(eb.InputError, match=message):
        eb.plot(eb.Problem(likelihoods=["N(0, 1)", "N(2, 1)"]), **options)


def test_a_sheet_has_a_figure_for_each_of_its_rules(tmp_path):
    line = ["derive", "-l", "N(0, 1)", "-l", "N(2, 1)", "--alpha", "0.01", "--figure", "-o", str(tmp_path / "a.md")]
    assert run([*line, "--question=neyman-pearson", "--question=error", "--question=risk"]) == 0
    problem = eb.Problem(likelihoods=["N(0, 1)", "N(2, 1)"])
    assert {file.name: file.read_bytes() for file in tmp_path.glob("*.png")} == {
        "a-figure.png": eb.plot(problem, question="neyman-pearson", alpha=0.01).rendered("png"),
        "a-figure-2.png": eb.plot(problem).rendered("png"),
    }
    assert "regions of the Neyman–Pearson test" in (tmp_path / "a.md").read_text(encoding="utf-8")
