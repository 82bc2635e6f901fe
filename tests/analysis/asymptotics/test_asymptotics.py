import pytest
from flint import arb
from mpmath import mp
from sympy import Rational, S, oo

from exactbayes.analysis.derivatives import derivative
from exactbayes.analysis.roots.end_signs import End
from exactbayes.analysis.terms import X
from exactbayes.symbolic.build import atan, erf, erfc, exp, log, phi, power, sqrt
from exactbayes.symbolic.enclosure import enclose
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.rounding import to_mpf
from exactbayes.symbolic.substitution import substitute

RIGHT, LEFT, ZERO, ONE = End(oo, -1), End(-oo, 1), End(S.Zero, 1), End(S.One, -1)
FUNCTIONS = [
    (log(3 + power(X - 2, 2)), RIGHT, lambda x: mp.log(3 + (x - 2) ** 2)),
    (log(1 + exp(2 - X)), LEFT, lambda x: mp.log(1 + mp.exp(2 - x))),
    (log(1 - exp(-X)), ZERO, lambda x: mp.log(1 - mp.exp(-x))),
    (log(-log(X)), ZERO, lambda x: mp.log(-mp.log(x))),
    (power(X, S.Pi) * log(1 - X * X), ONE, lambda x: x**mp.pi * mp.log(1 - x * x)),
    (power(X, X), ZERO, lambda x: x**x),
    (sqrt(1 + X * X) - X, RIGHT, lambda x: mp.sqrt(1 + x * x) - x),
    (log(phi(X / 3 + 1)), LEFT, lambda x: mp.log(mp.ncdf(x / 3 + 1))),
    (erfc(X / 8), RIGHT, lambda x: mp.erfc(x / 8)),
    (erf(X) / (2 + X), ONE, lambda x: mp.erf(x) / (2 + x)),
    (atan(X - 1), LEFT, lambda x: mp.atan(x - 1)),
    (exp(-1 / X) * power(log(X), 2), ZERO, lambda x: mp.exp(-1 / x) * mp.log(x) ** 2),
]


def size(monomial, y):
    exponent = sum((enclose(factor) * size(inner, y) for inner, factor in monomial.exponent), arb(0))
    return y ** enclose(monomial.power) * y.log() ** enclose(monomial.log_power) * exponent.exp()


@pytest.mark.parametrize("length", [2, 7])
@pytest.mark.parametrize(("function", "end", "oracle"), FUNCTIONS)
def test_an_expansion_and_its_bound_hold_the_function(function, end, oracle, length):
    with working_precision(200), mp.workdps(200):
        expand = end.expander(5, None, length)
        balls = expand(function).balls()
        for y in (32, 33, 100, 1000):
            x = mp.mpf(-end.inward * y) if end.position.is_infinite else int(end.position) + mp.mpf(end.inward) / y
            value = arb(mp.nstr(oracle(x), 150))
            assert sum(ball * size(monomial, arb(y)) for monomial, ball in balls.items()).overlaps(value)
            assert not value > expand.x.range.upper(balls)


@pytest.mark.parametrize(("function", "end", "oracle"), FUNCTIONS)
def test_derivatives_agree_with_mpmath(function, end, oracle):
    slope = substitute(derivative(function, X), {X: Rational(1, 4)})
    with mp.workdps(40):
        assert abs(to_mpf(slope, 120) - mp.diff(oracle, 0.25)) < 1e-30


@pytest.mark.parametrize("inward", [1, -1])
@pytest.mark.parametrize("level", [2, 7, 300])
def test_a_point_of_a_level_is_inside_and_near_enough(inward, level):
    point = End(sqrt(S(2)), inward).point(level)
    with mp.workdps(200):
        assert 0.9 < inward * (mp.mpf(int(point.p)) / int(point.q) - mp.sqrt(2)) * 2**level < 1
