"""Sign charts, which say on which intervals a sum of terms is positive, negative or zero.

A term is weight * exp(constant + Σ coefficient * statistic), where a statistic is a function of the observation X.
"""

from dataclasses import dataclass, field

from sympy import Expr


@dataclass(frozen=True)
class Working:
    """A record of how an equation was solved, for a worked derivation to show.

    `function` of X has the sign of the sum that was charted. If `is_logarithm`, the sum is A - B for two positive
    terms, its two *sides*, and `function` is log(A / B). Otherwise it is the sum times a positive factor, unless
    `is_rooted`. Where it is a polynomial in one `statistic`, `coefficients` are the polynomial's from the constant up,
    and `roots` are all values of the statistic at which the polynomial changes sign.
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

    The points ascend, lie strictly inside the interval, and separate different signs; a zero without a change of sign
    is not listed. Over the integers a point is the first integer with the next sign. A sign of None marks a sliver: an
    interval whose ends agree to hundreds of digits, where the function is too close to zero to tell.
    """

    points: tuple[Expr, ...]
    signs: tuple[int | None, ...]
    working: Working | None = field(default=None, compare=False)

    @classmethod
    def constant(cls, side: int) -> "SignChart":
        """The chart of a function that has one sign throughout."""
        return cls((), (side,))
