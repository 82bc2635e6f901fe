"""Balls of the regularised incomplete beta and gamma functions, with a small relative error in both tails.

A ball is an interval that is proved to hold a value; they come from the library Arb. I_x(a, b) is the mass of
Beta(a, b) below x. P(a, x) and Q(a, x) are the masses of Gamma(a, 1) below and above x.
"""

from collections.abc import Callable, Sequence

from flint import arb, ctx, fmpq
from sympy import Expr

from exactbayes.errors import CannotTell
from exactbayes.special.pearson import PearsonIntegral
from exactbayes.special.series import ExactOrBall
from exactbayes.symbolic.balls import binary_exponent
from exactbayes.symbolic.nodes import BallOf
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.rationals import to_flint

_ARB_SHAPE = 100  # Arb's own functions are quick and tight up to here, and slow or wide for huge shapes
_GUARD_BITS = 4
_MOST_GUARD_BITS = 1 << 17


def with_guard_bits(function: Callable[..., arb], arguments: Sequence[Expr], ball_of: BallOf) -> arb:
    """A ball for function(arguments), computed with extra bits of precision to make up for those that it loses.

    The function is taken to magnify relative errors by about its largest argument, so the extra bits are about log₂ of
    that. `ball_of` gives a ball for an argument that is not rational.
    """
    numbers = _numbers(arguments, ball_of)
    if all(argument.is_Rational for argument in arguments):
        largest = max(abs(argument.p) // argument.q for argument in arguments)
        with working_precision(ctx.prec + _GUARD_BITS + largest.bit_length()):
            return function(*numbers)
    balls = [arb(number) if isinstance(number, fmpq) else number for number in numbers]
    if set(map(type, balls)) != {arb}:
        raise CannotTell("a tail probability or incomplete function can be enclosed only at real numbers")
    size = sum((abs(ball) for ball in balls), arb(0))
    if not size.is_finite():
        return arb.nan()
    size_bits = min(max(binary_exponent(size.mid()), 0), _MOST_GUARD_BITS)
    with working_precision(ctx.prec + _GUARD_BITS + size_bits):
        return function(*_numbers(arguments, ball_of))


def _numbers(arguments: Sequence[Expr], ball_of: BallOf) -> list[ExactOrBall]:
    """The values of the arguments: exact where they are rational, and otherwise balls."""
    return [to_flint(argument) if argument.is_Rational else ball_of(argument) for argument in arguments]


def _is_tight(ball: arb) -> bool:
    """Whether the ball has three quarters of the working precision."""
    return ball.rel_accuracy_bits() > ctx.prec * 3 // 4


def _is_wide(x: ExactOrBall) -> bool:
    """Whether x is a ball that is better replaced by its two ends, as the functions here are monotone in x."""
    return isinstance(x, arb) and not _is_tight(x)


def beta_ball(a: ExactOrBall, b: ExactOrBall, x: ExactOrBall, rest: ExactOrBall | None = None) -> arb:
    """I_x(a, b), for a, b > 0. It is 0 for x <= 0 and 1 for x >= 1. `rest` is 1 - x, where that is known better."""
    if rest is None:
        rest = 1 - x
    if _is_wide(x) or _is_wide(rest):
        return beta_ball(a, b, arb(x).lower()).union(beta_ball(a, b, arb(x).upper()))
    if x <= 0:
        return arb(0)
    if x >= 1:
        return arb(1)
    if not (a > 0 and b > 0):
        return arb.nan()
    if x * (a + b + 2) > a + 1:  # x is past the bulk, so the upper tail is the small one
        return 1 - _beta_lower_tail(b, a, rest, x)
    return _beta_lower_tail(a, b, x, rest)


def _beta_lower_tail(a: ExactOrBall, b: ExactOrBall, x: ExactOrBall, rest: ExactOrBall) -> arb:
    """I_x(a, b), for x below about the mean, and rest = 1 - x.

    With the odds t / (1 - t) = (1 - u) x / (1 - x), it is x^a (1 - x)^b / B(a, b) times the integral over (0, 1) of
    (1 - u)^(a-1) (1 - x u)^-(a+b).
    """
    ends_soon = isinstance(b, fmpq) and b.q == 1 and b < ctx.prec  # the continued fraction has b steps at most
    a_ball, b_ball = arb(a), arb(b)
    if not ends_soon and a_ball < _ARB_SHAPE and b_ball < _ARB_SHAPE:
        ball = arb(x).beta_lower(a_ball, b_ball, regularized=True)
        if _is_tight(ball):
            return ball
    slope = a - (a + b - 1) * x
    if not (slope > -1 and rest > 0):
        return arb.nan()
    prefactor = arb(x) ** a_ball * arb(rest) ** b_ball * (a_ball + b_ball).gamma() / (a_ball.gamma() * b_ball.gamma())
    if not ends_soon and 4 * rest < 1 and 32 * (a + b) * rest < ctx.prec:
        # The fraction is slow here, while the complement's series is short and cancels little.
        ball = 1 - prefactor / b_ball * arb(rest).hypgeom([a_ball + b_ball, 1], [b_ball + 1])
        if _is_tight(ball):
            return ball
    return PearsonIntegral(slope, (b - 1) * x, x).times(prefactor)


def gamma_ball(a: ExactOrBall, x: ExactOrBall, *, upper: bool) -> arb:
    """Q(a, x) if `upper`, or else P(a, x), for a > 0. For x <= 0 it is the value at 0."""
    if _is_wide(x):
        return gamma_ball(a, arb(x).lower(), upper=upper).union(gamma_ball(a, arb(x).upper(), upper=upper))
    if x <= 0:
        return arb(1 if upper else 0)
    if not a > 0:
        return arb.nan()
    shape, point = arb(a), arb(x)
    if shape < _ARB_SHAPE:
        ball = point.gamma_upper(shape, regularized=1) if upper else point.gamma_lower(shape, regularized=1)
        if _is_tight(ball):
            return ball
    prefactor = point**shape * (-point).exp() / shape.gamma()
    if point < shape + 0.5:
        below = PearsonIntegral(a - x, x, fmpq(0)).times(prefactor)  # by t = x (1 - u)
        return 1 - below if upper else below
    if not point > shape - 1:
        return arb.nan()
    above = PearsonIntegral(x - a + 1, a - 1, fmpq(1)).times(prefactor)  # by t = x / (1 - u)
    return above if upper else 1 - above
