"""What can be read exactly off a *ball*: an interval, midpoint ± radius, that is proved to hold a number."""

from flint import arb, fmpq

from exactbayes.errors import CannotTell, LimitError
from exactbayes.symbolic.rationals import simplest_between

_MOST_EXPONENT = 1 << 25  # flint aborts the interpreter on a fraction that does not fit in memory
_MOST_CHANCE = fmpq(1, 1 << 20)


def strict_sign(ball: arb) -> int | None:
    """1 or -1 if the whole ball lies on that side of zero; otherwise None."""
    if ball > 0:
        return 1
    if ball < 0:
        return -1
    return None


def floor_of(point: arb) -> int:
    """⌊point⌋, for a finite ball of radius zero such as `ball.upper()`."""
    whole = point.floor().unique_fmpz()
    if whole is None:
        raise CannotTell("cannot bound a number that the answer depends on")
    return int(whole)


def whole_near(ball: arb) -> tuple[int, bool]:
    """For taking the floor of a number: a whole k, and whether the ball is proved to lie above k.

    The ball must be narrow, and is then within k ± 1. That the ball leaves out k does not show it to be above k, since
    its upper end is rounded up, perhaps to k.
    """
    whole = floor_of(ball.upper())
    return whole, ball > whole


def binary_exponent(point: arb) -> int:
    """The least e with |point| < 2^e, for an exact number; 0 for zero."""
    mantissa, exponent = point.man_exp()
    return int(exponent + mantissa.bit_length())


def ends_of(ball: arb) -> tuple[fmpq, fmpq]:
    """midpoint - radius and midpoint + radius, as exact fractions."""
    if not ball.is_finite():
        raise CannotTell("cannot bound a number that the answer depends on")
    middle, radius = ball.mid(), ball.rad()
    if max(abs(binary_exponent(middle)), abs(binary_exponent(radius))) > _MOST_EXPONENT:
        raise LimitError("a threshold is too large or too small to place; use less extreme parameters")
    return middle.fmpq() - radius.fmpq(), middle.fmpq() + radius.fmpq()


def simple_rational_in(ball: arb) -> fmpq | None:
    """A guess at the exact value of the number in the ball: the rational of least denominator that the ball holds.

    None if that rational is not 0 and its denominator is so large that a ball of this width might well hold such a
    rational by coincidence.
    """
    low, high = ends_of(ball)
    candidate = simplest_between(low, high)
    chance = (high - low) * candidate.q**2  # fractions with denominators up to q lie about 1/q² apart
    if candidate != 0 and chance > _MOST_CHANCE:
        return None
    return candidate
