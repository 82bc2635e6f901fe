"""What can be read off a ball exactly."""

from flint import arb, fmpq

from exactbayes.errors import CannotTell, LimitError
from exactbayes.symbolic.rationals import simplest_between

_MOST_EXPONENT = 1 << 25  # flint aborts the interpreter on a fraction that does not fit in memory


def strict_sign(ball: arb) -> int | None:
    return 1 if ball > 0 else -1 if ball < 0 else None


def whole_near(ball: arb) -> tuple[int, bool]:
    """A whole number k, and whether the ball is proved above it. The ball must be narrow, and is within k ± 1.

    That the ball leaves out k does not show it to be above k, since its upper end is rounded up, perhaps to k.
    """
    whole = int(ball.upper().floor().unique_fmpz())
    return whole, bool(ball > whole)


def binary_exponent(point: arb) -> int:
    """The least e with |point| < 2^e, for an exact number; 0 for zero."""
    mantissa, exponent = point.man_exp()
    return int(exponent + mantissa.bit_length())


def ends_of(ball: arb) -> tuple[fmpq, fmpq]:
    if not ball.is_finite():
        raise CannotTell("cannot bound a number that the answer depends on")
    middle, radius = ball.mid(), ball.rad()
    if max(abs(binary_exponent(middle)), abs(binary_exponent(radius))) > _MOST_EXPONENT:
        raise LimitError("a threshold is too large or too small to place; use less extreme parameters")
    return middle.fmpq() - radius.fmpq(), middle.fmpq() + radius.fmpq()


def simple_rational_in(ball: arb) -> fmpq | None:
    """The simplest rational in the ball, unless a ball of this width would hold one so simple by chance."""
    low, high = ends_of(ball)
    candidate = simplest_between(low, high)
    return None if candidate and (high - low) * candidate.q**2 > fmpq(1, 1 << 20) else candidate
