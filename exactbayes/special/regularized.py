"""Balls of the regularised incomplete beta and gamma functions, with a small relative error in both tails."""

from collections.abc import Callable, Sequence

from flint import arb, ctx, fmpq
from sympy import Expr

from exactbayes.errors import CannotTell
from exactbayes.special.pearson import Pearson
from exactbayes.special.series import Number
from exactbayes.symbolic.balls import binary_exponent
from exactbayes.symbolic.nodes import BallOf
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.rationals import to_flint

_ARB_SHAPE = 100  # Arb's own functions are quick and tight up to here, and slow or wide for huge shapes
_GUARD_BITS = 4


def guarded(function: Callable[..., arb], arguments: Sequence[Expr], ball_of: BallOf) -> arb:
    """Apply a function of numbers that multiplies their relative errors by about the largest of them."""
    numbers = _numbers(arguments, ball_of)
    if all(argument.is_Rational for argument in arguments):
        with working_precision(ctx.prec + _GUARD_BITS + max(abs(each.p) // each.q for each in arguments).bit_length()):
            return function(*numbers)
    balls = [arb(number) if isinstance(number, fmpq) else number for number in numbers]
    if set(map(type, balls)) != {arb}:
        raise CannotTell("a tail probability or incomplete function can be enclosed only at real numbers")
    size = sum(map(abs, balls), arb(0))
    if not size.is_finite():
        return arb.nan()
    with working_precision(ctx.prec + _GUARD_BITS + min(max(binary_exponent(size.mid()), 0), 1 << 17)):
        return function(*_numbers(arguments, ball_of))


def _numbers(arguments: Sequence[Expr], ball_of: BallOf) -> list[Number]:
    return [to_flint(argument) if argument.is_Rational else ball_of(argument) for argument in arguments]


def _is_tight(ball: arb) -> bool:
    return bool(ball.rel_accuracy_bits() > ctx.prec * 3 // 4)


def _is_wide(x: Number) -> bool:
    """Such a ball is better replaced by its ends, as the functions are monotone in x."""
    return isinstance(x, arb) and not _is_tight(x)


def beta_ball(a: Number, b: Number, x: Number, rest: Number | None = None) -> arb:
    """I_x(a, b), for a, b > 0. It is 0 for x <= 0 and 1 for x >= 1. `rest` is 1 - x, where that is known better."""
    rest = 1 - x if rest is None else rest
    if _is_wide(x) or _is_wide(rest):
        return beta_ball(a, b, x.lower()).union(beta_ball(a, b, x.upper()))
    if x <= 0 or x >= 1:
        return arb(int(x >= 1))
    if not (a > 0 and b > 0):
        return arb.nan()
    if x * (a + b + 2) > a + 1:
        return 1 - _beta_tail(b, a, rest, x)
    return _beta_tail(a, b, x, rest)


def _beta_tail(a: Number, b: Number, x: Number, rest: Number) -> arb:
    """With the odds t / (1 - t) = (1 - u) x / (1 - x), the integrand is (1 - u)^(a-1) (1 - x u)^-(a+b)."""
    ends_soon = isinstance(b, fmpq) and b.q == 1 and b < ctx.prec  # the continued fraction has b steps at most
    first, second = arb(a), arb(b)
    if not ends_soon and first < _ARB_SHAPE and second < _ARB_SHAPE:
        ball = arb(x).beta_lower(first, second, regularized=True)
        if _is_tight(ball):
            return ball
    slope = a - (a + b - 1) * x
    if not (slope > -1 and rest > 0):
        return arb.nan()
    front = arb(x) ** first * arb(rest) ** second * (first + second).gamma() / (first.gamma() * second.gamma())
    if not ends_soon and 4 * rest < 1 and 32 * (a + b) * rest < ctx.prec:
        # The fraction is slow here, while the complement's series is short and cancels little.
        ball = 1 - front / second * arb(rest).hypgeom([first + second, 1], [second + 1])
        if _is_tight(ball):
            return ball
    return Pearson(slope, (b - 1) * x, x).integral_times(front)


def gamma_ball(a: Number, x: Number, *, upper: bool) -> arb:
    """Q(a, x) if `upper`, or else P(a, x), for a > 0. For x <= 0 it is the value at 0."""
    if _is_wide(x):
        return gamma_ball(a, x.lower(), upper=upper).union(gamma_ball(a, x.upper(), upper=upper))
    if x <= 0:
        return arb(int(upper))
    if not a > 0:
        return arb.nan()
    shape, point = arb(a), arb(x)
    if shape < _ARB_SHAPE:
        ball = point.gamma_upper(shape, regularized=1) if upper else point.gamma_lower(shape, regularized=1)
        if _is_tight(ball):
            return ball
    front = point**shape * (-point).exp() / shape.gamma()
    if point < shape + 0.5:  # t = x (1 - u)
        tail = Pearson(a - x, x, fmpq(0)).integral_times(front)
        return 1 - tail if upper else tail
    if not point > shape - 1:
        return arb.nan()
    tail = Pearson(x - a + 1, a - 1, fmpq(1)).integral_times(front)  # t = x / (1 - u)
    return tail if upper else 1 - tail
