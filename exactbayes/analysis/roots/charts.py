"""Sign charts, which say on which intervals a sum of terms is positive, negative or zero.

A term is weight * exp(constant + Σ coefficient * statistic), where a statistic is a function of the observation X.
"""

from dataclasses import dataclass, field

from sympy import Expr


@dataclass(frozen=True)
class Working:
    """How an equation was solved, for a derivation to show.

    `function` of X has the sign of the sum that was charted: it is the logarithm of the ratio of its two sides if
    `is_logarithm`, and otherwise the sum times a positive factor. Where it is a polynomial in one statistic,
    `coefficients` are the polynomial's from the constant up, and `roots` are all of its real roots in the statistic.
    """

    function: Expr
    is_logarithm: bool
    statistic: Expr | None = None
    coefficients: tuple[Expr, ...] = ()
    roots: tuple[Expr, ...] = ()
    is_rooted: bool = False  # the two sides were first raised to a positive power other than 1
    rises: bool = True  # whether the statistic rises with X on the interval; otherwise it falls


@dataclass(frozen=True)
class SignChart:
    """The sign of a function over an interval: `signs[i]` holds from `points[i - 1]` to `points[i]`.

    The points ascend, lie strictly inside the interval, and separate different signs; a mere touch of zero is no
    point. Over the integers a point is the first outcome of the next run. A sign of None marks a sliver between
    two rationals, hundreds of digits apart, where the function is too close to zero to tell.
    """

    points: tuple[Expr, ...]
    signs: tuple[int | None, ...]
    working: Working | None = field(default=None, compare=False)

    @classmethod
    def constant(cls, side: int) -> "SignChart":
        """The chart of a function that has one sign throughout."""
        return cls((), (side,))
