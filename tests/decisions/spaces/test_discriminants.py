"""The largest discriminant is that of the least conditional risk."""

from math import exp, log, pi

import pytest

import exactbayes as eb

CLASSES = [eb.MultivariateNormal([mean, 0], [[1, 0], [0, 1]]) for mean in (0, 2)]
FIRST, SECOND = 1 / (4 * pi), exp(-2) / (4 * pi)  # prior times density at the origin


@pytest.mark.parametrize(
    ("stated", "savings"),
    [
        ({"loss": "0,1;1,0"}, [FIRST, SECOND]),
        ({"loss": "0,20;1,0"}, [FIRST, 20 * SECOND]),
        ({"loss": "-1,3;1,1"}, [2 * FIRST, 2 * SECOND]),
        ({"reject": "1/10"}, [FIRST, SECOND, 0.9 * (FIRST + SECOND)]),
    ],
)
def test_they_follow_the_loss(stated, savings):
    found = eb.boundary(eb.Problem(likelihoods=CLASSES, **stated)).discriminants
    assert [float(each.subs(x1=0, x2=0)) for each in found] == pytest.approx(list(map(log, savings)))
