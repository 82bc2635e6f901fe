"""From exact numbers and balls to the floats that are drawn. These only draw: no printed digit comes from them.

A *ball* (`arb`) is a midpoint with a radius that is proved to enclose a real number. An `fmpq` is an exact fraction.
"""

import math
from collections.abc import Sequence

import numpy as np
from flint import arb, fmpq
from numpy.typing import NDArray
from sympy import Expr

from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.rationals import to_flint

Floats = NDArray[np.float64]
IntArray = NDArray[np.intp]
Mask = NDArray[np.bool_]

LN10 = math.log(10)


def exact_point(number: Expr, bits: int) -> fmpq:
    """The number if it is rational, and otherwise a fraction that agrees with it to about so many bits."""
    if number.is_Rational:
        return to_flint(number)
    mantissa, exponent = ball_at(number, bits).mid().man_exp()
    return mantissa * fmpq(2) ** int(exponent)


def midpoint_float(ball: arb) -> float:
    """The float nearest to the middle of the ball."""
    return float(ball.mid())


def float_log(ball: arb) -> float:
    """The natural logarithm, or -inf unless the ball is positive. The ball itself may be far beyond floats."""
    return midpoint_float(ball.log()) if ball > 0 else -math.inf


def log_column(weights: Sequence[Expr]) -> Floats:
    """The weights' logarithms as a column, to add to an array that has a row for each class."""
    return np.array([[float_log(ball_at(weight, 128))] for weight in weights])
