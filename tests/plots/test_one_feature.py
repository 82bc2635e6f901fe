import math
import random
from statistics import NormalDist

import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure

import exactbayes as eb
from tests.oracles import CONTINUOUS, random_problem
from tests.plots.reading import drawn, says, shaded_area, words

pytestmark = pytest.mark.filterwarnings("error", "ignore::DeprecationWarning")

NORMALS = ["N(0, 1)", "N(2, 1)"]
PHI = NormalDist().cdf


def coins(n):
    return eb.Problem([0.1, 0.4, 0.5], [eb.Binomial(n, theta) for theta in (0.8, 0.6, 0.3)])


def boundary_lines(figure):
    return [line.get_xdata()[0] for line in drawn(figure, "boundary")]


@pytest.mark.parametrize("seed", range(6))
def test_curves_are_the_weighted_densities_and_the_posteriors(seed):
    priors, models = random_problem(random.Random(seed), 2, CONTINUOUS)
    problem = eb.Problem(priors, [model.text for model in models])

    def joint(x):
        return [float(prior * model.density(x)) for prior, model in zip(priors, models, strict=True)]

    densities, posteriors = eb.plot(problem), eb.plot(problem, "posteriors")
    for x, height in drawn(densities, "class 1")[0].get_xydata()[5::37]:
        assert height == pytest.approx(joint(x)[0], rel=1e-5) or height > densities.axes[0].get_ylim()[1]
    for x, chance in drawn(posteriors, "class 2")[0].get_xydata()[5::37]:
        assert chance == pytest.approx(joint(x)[1] / sum(joint(x)), rel=1e-5) if any(joint(x)) else math.isnan(chance)


@pytest.mark.parametrize(
    ("options", "error", "cuts"),
    [
        ({}, PHI(-1), [1]),
        ({"rule": ["x < 0.3: w1", "else: w2"]}, (PHI(-0.3) + PHI(-1.7)) / 2, [0.3]),
        ({"loss": "0,6;1,0"}, (PHI(math.log(6) / 2 - 1) + PHI(-1 - math.log(6) / 2)) / 2, [1 - math.log(6) / 2]),
        ({"reject": 0.2}, PHI(-1 - math.log(2)), [1 - math.log(2), 1 + math.log(2)]),
    ],
)
def test_the_shading_is_the_error_of_the_rule(options, error, cuts):
    figure = eb.plot(eb.Problem(likelihoods=NORMALS, **options))
    assert shaded_area(figure) == pytest.approx(error, abs=2e-4)
    assert says(figure, rf"(shaded) $\approx {error:#.4g}$")
    assert boundary_lines(figure) == pytest.approx(cuts)
    assert {f"${cut:.4g}$" for cut in cuts} <= set(words(figure))


def test_counts_are_bars_and_the_filled_ones_sum_to_the_error():
    containers = eb.plot(coins(10)).axes[0].containers
    expected = [0.4 * math.comb(10, r) * 0.6**r * 0.4 ** (10 - r) for r in range(11)]
    assert [bar.get_height() for bar in containers[1]] == pytest.approx(expected)
    filled = [bar.get_height() for bars in containers for bar in bars if bar.get_facecolor()[3] > 0.5]
    assert sum(filled) == pytest.approx(0.22259161014)


def test_a_huge_count_has_a_window_for_each_mode_and_each_boundary():
    figure = eb.plot(coins(10**12))
    assert len(figure.axes) == 5
    peak = 0.4 / math.sqrt(2 * math.pi * 10**12 * 0.6 * 0.4)  # de Moivre and Laplace
    assert max(drawn(figure.axes[2], "class 2")[0].get_ydata()) == pytest.approx(peak * 1e7, rel=1e-3)
    assert says(figure, r"r - 6 \times 10^{11}") and says(figure, "10^{-7}")


def test_a_far_root_breaks_the_axis():
    figure = eb.plot(eb.Problem(likelihoods=["N(0, 1)", "N(1, variance=1.01)"]))
    roots = sorted(np.roots([0.01, 2, -1 - 1.01 * math.log(1.01)]))
    assert boundary_lines(figure) == pytest.approx(roots)
    assert np.ptp(figure.axes[1].get_xlim()) < 10


@pytest.mark.parametrize("power", [9, 30])
def test_a_large_mean_becomes_the_origin(power):
    figure = eb.plot(eb.Problem(likelihoods=[f"N(10^{power}, 1)", f"N(10^{power} + 2, 1)"]))
    assert figure.axes[0].get_xlabel() == f"$x - 10^{{{power}}}$"
    x, heights = drawn(figure, "class 1")[0].get_data()
    assert heights == pytest.approx(np.exp(-(x**2) / 2) / math.sqrt(8 * math.pi))


@pytest.mark.parametrize(
    ("likelihoods", "widest", "tallest"),
    [
        (["Beta(0.5, 0.5)", "Beta(2, 5)"], 1.2, 5),
        (["N(0, sd=0.001)", "N(0.5, 1)"], 8, 1),
        (["Cauchy(0, 1)", "Cauchy(2, 1)"], 30, 0.2),
    ],
)
def test_poles_spikes_and_heavy_tails_leave_the_rest_visible(likelihoods, widest, tallest):
    axes = eb.plot(eb.Problem(likelihoods=likelihoods)).axes[0]
    assert np.ptp(axes.get_xlim()) < widest and axes.get_ylim()[1] < tallest


def test_the_ratio_meets_its_threshold_at_the_boundary():
    figure = eb.plot(eb.Problem([0.2, 0.8], NORMALS), "ratio")
    x, ratios = drawn(figure, "ratio")[0].get_data()
    assert ratios == pytest.approx(np.exp(2 - 2 * x))
    assert figure.axes[0].get_yscale() == "log"
    assert drawn(figure, "threshold")[0].get_ydata()[0] == pytest.approx(4)
    assert boundary_lines(figure) == pytest.approx([1 - math.log(2)])


def test_the_ticks_of_a_tiny_ratio_keep_their_power_of_ten():
    tables = ["Categorical([1e-7, 1 - 1e-7, 0])", "Categorical([0.5, 0, 0.5])"]
    axes = eb.plot(eb.Problem(likelihoods=tables, weights=[3_000_000, 1]), "ratio").axes[0]
    for tick, label in zip(axes.get_yticks(), axes.get_yticklabels(), strict=True):
        assert float(label.get_text().strip("$}").replace(r" \times 10^{", "e")) == pytest.approx(tick, rel=1e-9)


def test_between_keeps_a_pair_in_the_order_given():
    figure = eb.plot(coins(10), "ratio", between="w3,w1")
    r, ratios = drawn(figure, "ratio")[0].get_data()
    assert ratios == pytest.approx((3 / 8) ** r * (7 / 2) ** (10 - r))
    assert says(figure, "threshold $= 0.2$")


def test_names_stay_text():
    names = ["$5 or $6", r"_50% \input{f}", "病気"]
    tables = ["Categorical({red: 0.2, 緑: 0.8})", "Categorical({red: 0.5, 緑: 0.5})", "Categorical({red: 1})"]
    figure = eb.plot(eb.Problem(likelihoods=tables, names=names, title=r"$\frac$ 100%"))
    labels = [text.get_text() for text in figure.legends[0].get_texts()]
    assert labels == [r"$\omega_{1}$: \$5 or \$6", r"$\omega_{2}$: _50% \input{f}", r"$\omega_{3}$"]
    assert figure.get_suptitle() == r"\$\frac\$ 100%"
    assert figure._repr_png_().startswith(b"\x89PNG")  # a missing glyph would warn


def test_a_plot_is_a_figure_and_changes_no_settings():
    before = matplotlib.rcParams.copy()
    figure = eb.plot(coins(3))
    assert isinstance(figure, Figure) and figure.canvas.manager is None
    assert dict.items(matplotlib.rcParams) == dict.items(before)


@pytest.mark.parametrize(
    ("likelihoods", "options", "message"),
    [
        (["N(mu, 1)", "N(0, sd=s)"], {}, "give a value to mu, s"),
        (NORMALS, {"kind": "pie"}, "must be one of densities"),
        (NORMALS, {"alpha": 0.1}, "that is for --kind roc"),
        (["N(0, 1)"], {"kind": "ratio"}, "needs two classes"),
        ([*NORMALS, "N(4, 1)"], {"kind": "roc"}, "--between w1,w2"),
        (NORMALS, {"kind": "roc", "alpha": "a"}, "needs numbers"),
        (NORMALS, {"kind": "sweep"}, "needs a range"),
        ([0.2, 0.4], {}, "only for `posterior`"),
    ],
)
def test_what_cannot_be_drawn_gets_a_message(likelihoods, options, message):
    with pytest.raises(eb.InputError, match=message):
        eb.plot(eb.Problem(likelihoods=likelihoods), **options)
