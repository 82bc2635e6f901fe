import math

import numpy as np
import pytest

import exactbayes as eb
from tests.plots.reading import drawn

pytestmark = pytest.mark.filterwarnings("error", "ignore::DeprecationWarning")


def vertices(figure, gid):
    return np.concatenate([path.vertices for lines in drawn(figure, gid) for path in lines.get_paths()]).T


def normal(mean, covariance=((1, 0), (0, 1))):
    return eb.MultivariateNormal(mean, covariance)


def test_the_boundary_of_duda_hart_and_stork():
    pair = [normal([3, 6], [[0.5, 0], [0, 2]]), normal([3, -2], [[2, 0], [0, 2]])]
    x1, x2 = vertices(eb.plot(eb.Problem(likelihoods=pair)), "boundary")
    assert x2 == pytest.approx(3.514 - 1.125 * x1 + 0.1875 * x1**2, abs=2e-3)  # their section 2.6.3


def test_contours_follow_the_covariance():
    figure = eb.plot(eb.Problem(likelihoods=[normal([0, 0], [[2, 1], [1, 2]]), normal([3, 0]), normal([0, 4])]))
    x1, x2 = vertices(figure, "class 1")
    held = 1 - np.exp(-(x1**2 - x1 * x2 + x2**2) / 3)
    assert set(held.round(2)) == {0.5, 0.9}
    assert [len(drawn(figure, f"region {number}")) for number in (1, 2, 3)] == [1, 1, 1]


def test_mixtures_make_quadrants():
    classes = [0.5 * normal([side, 2]) + 0.5 * normal([-side, -2]) for side in (2, -2)]
    figure = eb.plot(eb.Problem(likelihoods=classes))
    (first,) = drawn(figure, "region 1")[0].get_paths()
    assert list(first.contains_points([(1, 3), (-3, -1), (1, -3), (-3, 1)])) == [True, True, False, False]


def test_independent_features_follow_the_loss():
    classes = ["Independent(Exponential(rate=1), N(0, 1))", "Independent(Exponential(rate=2), N(1, 1))"]
    x1, x2 = vertices(eb.plot(eb.Problem(likelihoods=classes, loss="0,3;1,0")), "boundary")
    assert x2 == pytest.approx(x1 + 0.5 - math.log(6), abs=1e-6)


def test_the_given_rule_is_drawn():
    problem = eb.Problem(likelihoods=[normal([0, 0]), normal([2, 1])], rule=["x1 + 2 x2 > 1: w2", "else: w1"])
    x1, x2 = vertices(eb.plot(problem), "boundary")
    assert x1 + 2 * x2 == pytest.approx(1)


def test_binary_features_are_circles():
    classes = ["Independent(Bernoulli(0.2), Bernoulli(0.4))", "Independent(Bernoulli(0.7), Bernoulli(0.6))"]
    areas = drawn(eb.plot(eb.Problem(likelihoods=classes)), "class 1")[0].get_sizes()
    assert areas / areas.sum() == pytest.approx([0.48, 0.12, 0.32, 0.08])


def test_three_features_get_a_message():
    with pytest.raises(eb.CannotTell, match="3 features cannot be drawn"):
        eb.plot(eb.Problem(likelihoods=[normal([0, 0, mean], np.eye(3)) for mean in (0, 1)]))


def test_the_view_widens_to_a_boundary_that_lies_past_the_classes():
    x1, x2 = vertices(eb.plot(eb.Problem([0.9999, 0.0001], [normal([0, 0]), normal([1, 1])])), "boundary")
    assert x1 + x2 == pytest.approx(1 + math.log(9999))


def test_two_tables_are_drawn_as_one():
    classes = [f"Independent(Categorical({{0.5: {p}, 1.5: 1 - {p}}}), Bernoulli(0.2))" for p in (0.3, 0.6)]
    bars = eb.plot(eb.Problem(likelihoods=classes)).axes[0].containers[0]
    assert [bar.get_height() for bar in bars] == pytest.approx([0.12, 0.03, 0.28, 0.07])


@pytest.mark.parametrize(
    ("loss", "reject"),
    [("0,1,1;1,0,1;1,1,0", 0.25), ("0,3,1;1,-1,2;2,1,0;0.6,0.5,0.4", None), ("0,1,9;1,0,9;4,4,0", 2)],
)
def test_each_point_has_the_action_of_the_least_conditional_risk(loss, reject):
    priors, means = np.array([0.2, 0.3, 0.5]), np.array([[0, 0], [3, 0], [1, 2]])
    figure = eb.plot(eb.Problem(priors, list(map(normal, means)), loss=loss, reject=reject))
    losses = [[float(entry) for entry in row.split(",")] for row in loss.split(";")]
    if reject is not None:
        losses.append([reject] * 3)
    checked = set()
    for point in np.random.default_rng(0).uniform(-1.5, 3.5, (200, 2)):
        joint = priors * np.exp(-((point - means) ** 2).sum(axis=1) / 2)
        risks = np.array(losses) @ joint / joint.sum()
        if np.diff(np.sort(risks))[0] > 0.02:  # clear of the boundaries
            (region,) = drawn(figure, f"region {risks.argmin() + 1}")[0].get_paths()
            assert region.contains_point(point)
            checked.add(risks.argmin())
    assert len(checked) >= 3


def test_a_loss_that_two_actions_share_does_not_drown_their_difference():
    """Near the third class the first two actions' risks agree to far more digits than a float has."""
    problem = eb.Problem(likelihoods=[normal([0, -1]), normal([0, 1]), normal([20, 0])], loss="0,1,1;1,0,1;9,9,2")
    x1, x2 = vertices(eb.plot(problem), "boundary")
    assert x1.max() > 20 and x2 == pytest.approx(0, abs=1e-6)


def test_a_given_rule_may_have_a_pole_on_the_grid():
    problem = eb.Problem(likelihoods=[normal([0, 1]), normal([1, -1])], rule=["x1/x2 > 1: w2", "else: w1"])
    (second,) = drawn(eb.plot(problem), "region 2")[0].get_paths()
    assert list(second.contains_points([(2, 1), (-2, -1), (2, -1), (1, 2)])) == [True, True, False, False]


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (["x1 > 1: w2"], "undecided"),
        (["x3 > 1: w2", "else: w1"], "x1 to x2"),
        (["sqrt(x1) > 1: w2", "else: w1"], "no real value"),
    ],
)
def test_a_faulty_rule_gets_the_message_that_risk_gives(rule, message):
    problem = eb.Problem(likelihoods=[normal([0, 0]), normal([2, 1])], rule=rule)
    for question in (eb.risk, eb.plot):
        with pytest.raises(eb.InputError, match=message):
            question(problem)
