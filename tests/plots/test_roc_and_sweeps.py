import math
from itertools import accumulate
from statistics import NormalDist

import mpmath
import numpy as np
import pytest

import exactbayes as eb
from tests.plots.reading import drawn, says

PHI, QUANTILE = NormalDist().cdf, NormalDist().inv_cdf
APART = eb.Problem(["p", "1 - p"], ["N(0, 1)", "N(d, sd=s)"], parameters={"p": 0.5, "d": 2, "s": 1})


def test_the_roc_of_two_normals_and_its_operating_points():
    problem = eb.Problem([0.8, 0.2], ["N(0, 1)", "N(2, 1)"], rule=["x < 0: w1", "else: w2"])
    figure = eb.plot(problem, "roc", alpha=0.05)
    alarms, detections = drawn(figure, "roc")[0].get_data()
    for alarm in (0.002, 0.03, 0.2, 0.5, 0.9):
        assert np.interp(alarm, alarms, detections) == pytest.approx(PHI(2 + QUANTILE(alarm)), abs=0.01)
    cuts = {"Bayes": 1 + math.log(2), "minimax": 1, "Neyman-Pearson": QUANTILE(0.95), "the given rule": 0}
    for name, cut in cuts.items():
        assert drawn(figure, name)[0].get_xydata()[0] == pytest.approx([PHI(-cut), PHI(2 - cut)])
    assert says(figure, rf"Neyman-Pearson $(0.05,\ {PHI(2 - QUANTILE(0.95)):.4f})$")


def test_the_roc_of_counts_has_a_vertex_for_each_outcome():
    figure = eb.plot(eb.Problem(likelihoods=[eb.Binomial(4, 0.3), eb.Binomial(4, 0.6)]), "roc")
    for rates, p in zip(drawn(figure, "roc")[0].get_data(), (0.3, 0.6), strict=True):
        chances = [math.comb(4, r) * p**r * (1 - p) ** (4 - r) for r in range(4, -1, -1)]
        assert rates == pytest.approx(list(accumulate(chances, initial=0)))
    assert says(figure, "randomised")


def test_a_sweep_has_a_line_for_each_value_of_the_other_parameters():
    figure = eb.plot(APART, "sweep", sweep={"p": "0.1,0.5", "d": "1..8"})
    (axes,) = figure.axes
    assert axes.get_yscale() == "log" and axes.get_xlabel() == "$d$"
    assert list(axes.lines[1].get_ydata()) == pytest.approx([PHI(-d / 2) for d in range(1, 9)])
    assert [text.get_text() for text in figure.legends[0].get_texts()] == ["$p = 0.1$", "$p = 0.5$"]


def test_values_far_below_floats_are_drawn_by_their_exponents():
    distances = [10, 1000, 400_000]
    (axes,) = eb.plot(APART, "sweep", sweep={"d": distances}).axes
    exponents = [float(mpmath.log10(mpmath.ncdf(-d / 2))) for d in distances]
    assert list(axes.lines[0].get_ydata()) == pytest.approx(exponents)
    assert "$10^{-4000000000}$" in [label.get_text() for label in axes.get_yticklabels()]


def test_a_column_that_is_not_positive_gets_a_linear_axis():
    above, below = eb.plot(APART, "sweep", columns=["boundary[1]", "error"], sweep={"d": "-8..-1"}).axes
    assert (above.get_yscale(), below.get_yscale()) == ("log", "linear")
    assert list(below.lines[0].get_ydata()) == pytest.approx([d / 2 for d in range(-8, 0)])


def test_a_failed_point_leaves_a_gap_and_a_warning():
    with pytest.warns(UserWarning, match="s = 0.*must be positive"):
        (axes,) = eb.plot(APART, "sweep", sweep={"s": "0..2"}).axes
    assert list(axes.lines[0].get_ydata()[:2]) == pytest.approx([math.nan, PHI(-1)], nan_ok=True)


def test_a_sweep_shows_its_observation():
    problem = eb.Problem(likelihoods=["N(0, 1)", "N(d, 1)"])
    figure = eb.plot(problem, "sweep", columns="posterior[1]", sweep={"d": "1..3"}, at="1-3")
    assert says(figure, "At the observation -2.")


def test_the_warning_of_a_gap_points_at_the_caller():
    with pytest.warns(UserWarning) as warned:
        eb.plot(APART, "sweep", sweep={"s": "0..2"})
    assert warned[0].filename == __file__
