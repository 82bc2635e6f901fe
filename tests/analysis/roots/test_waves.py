"""The signs of formulas with sines and cosines. Expected roots come from mpmath."""

from itertools import pairwise

import pytest
from mpmath import mp
from sympy import S, oo, pi

from exactbayes.analysis.roots.formula_pieces import signed_pieces
from exactbayes.analysis.terms import X
from exactbayes.errors import CannotTell
from exactbayes.symbolic.build import exp
from exactbayes.symbolic.functions.trigonometric import Cos, Sin
from exactbayes.symbolic.rounding import to_mpf

sin, cos = Sin.of, Cos.of


@pytest.mark.parametrize(
    ("formula", "low", "high", "first_sign", "function", "starts"),
    [
        # Both sides are exactly zero at π.
        (sin(X) / 2 - 2 * (pi - X) / pi**2, 0, pi, -1, lambda x: mp.sin(x) / 2 - 2 * (mp.pi - x) / mp.pi**2, [1.0]),
        (sin(X) - X, 0, 2, -1, None, []),  # a triple zero at the end
        (1 + cos(X), -pi, 3 * pi, 1, None, []),  # double zeros at the ends and at π
        (cos(X) - X / 5, -5, 5, 1, lambda x: mp.cos(x) - x / 5, [-3.8, -2, 1.3]),
        (sin(X**2) - S.Half, 0, 2, -1, lambda x: mp.sin(x * x) - 0.5, [0.7, 1.6]),
        ((2 + sin(X)) * exp(-X), 0, oo, 1, None, []),
        (X / 2 - 1 - sin(X), 0, oo, -1, lambda x: x / 2 - 1 - mp.sin(x), [2.7]),
    ],
)
def test_changes_of_sign(formula, low, high, first_sign, function, starts):
    pieces = signed_pieces(formula, S(low), S(high))
    changes = [piece.low for (_, before), (piece, after) in pairwise(pieces) if before != after]
    assert pieces[0][1] == first_sign
    with mp.workdps(50):
        for change, start in zip(changes, starts, strict=True):
            assert abs(to_mpf(change, 150) - mp.findroot(function, start)) < 1e-40


@pytest.mark.parametrize("formula", [sin(X), sin(X) * exp(-X), 1 + cos(X), cos(X) + 1 / (1 + X)])
def test_endless_zeros_are_declined(formula):
    with pytest.raises(CannotTell):
        signed_pieces(formula, S.Zero, oo)
