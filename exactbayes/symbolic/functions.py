"""The nodes of the elementary and special functions. Make them through `build`, which simplifies and checks sizes."""

from functools import reduce
from typing import Any, ClassVar
from uuid import uuid4

import sympy
from flint import arb, ctx, fmpq, fmpz
from sympy import Expr, S

from exactbayes.caching import cached_property
from exactbayes.errors import CannotTell
from exactbayes.symbolic.enclosure import ball_at, integer_power
from exactbayes.symbolic.nodes import BallOf, Node
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.rationals import bit_size, to_flint


class Function(Node):
    """A function of its arguments' values. By default `name` is its name in SymPy and its method in flint."""

    name: ClassVar[str]
    has_fixed_rest: ClassVar[bool] = False  # the arguments after the first are numbers, which `apply` encloses itself

    def apply(self, *balls: Any) -> Any:
        return getattr(balls[0], self.name)()

    @cached_property
    def _symbols(self) -> frozenset[Expr]:
        return frozenset().union(*(argument.free_symbols for argument in self.args))

    @property
    def free_symbols(self) -> set[Expr]:
        """Remembered, since SymPy walks the whole tree each time."""
        return set(self._symbols)

    def enclose(self, ball_of: BallOf) -> arb:
        return self.apply(*map(ball_of, self.args))

    def rebuilt(self, *args: Expr) -> Expr:
        from exactbayes.symbolic.build import FUNCTIONS

        return FUNCTIONS[self.name](*args)

    def to_sympy(self, *args: Expr) -> Expr:
        return getattr(sympy, self.name)(*args)


class _Positive(Function):
    def evident_sign(self) -> int:
        return 1


class Exp(_Positive):
    name = "exp"


class Log(Function):
    name = "log"

    def enclose(self, ball_of: BallOf) -> arb:
        argument = self.args[0]
        if argument.is_Add and argument.args[0] is S.One:
            rest = ball_of(argument - 1)
            return rest.log1p() if isinstance(rest, arb) else (1 + rest).log()
        return ball_of(argument).log()


class Power(Function):
    """A power whose exponent is huge, irrational or symbolic. As in a probability mass function, 0^0 is 1."""

    name = "Pow"

    def enclose(self, ball_of: BallOf) -> arb:
        base, exponent = self.args
        if not exponent.is_Integer:
            base_ball, exponent_ball = ball_of(base), ball_of(exponent)
            if isinstance(base_ball, arb) and isinstance(exponent_ball, arb):
                return base_ball**exponent_ball
            return (exponent_ball * base_ball.log()).exp()
        with working_precision(ctx.prec + exponent.p.bit_length()):  # the exponent multiplies the relative error
            ball = ball_of(base)
            return ball**exponent.p if base.is_Rational else integer_power(ball, exponent.p)

    def exact_size_bits(self) -> int | None:
        base, exponent = self.args
        return (bit_size(base) - 1) * abs(exponent.p) if base.is_Rational and exponent.is_Integer else None

    def evaluate_exactly(self) -> fmpq:
        return to_flint(self.args[0]) ** self.args[1].p


class Abs(Function):
    name = "Abs"

    def apply(self, *balls: Any) -> Any:
        return abs(balls[0])


class Min(Function):
    name = "Min"

    def apply(self, *balls: Any) -> Any:
        return reduce(arb.min, balls)


class Max(Function):
    name = "Max"

    def apply(self, *balls: Any) -> Any:
        return reduce(arb.max, balls)


class Floor(Function):
    name = "floor"


class Ceiling(Function):
    name = "ceiling"

    def apply(self, *balls: Any) -> Any:
        return balls[0].ceil()


class Tan(Function):
    name = "tan"


class Atan(Function):
    name = "atan"

    def complement_form(self) -> Expr:
        ball = arb(0) if self.free_symbols else ball_at(self.args[0], 64)  # a bound variable has no value
        if ball > 1 or ball < -1:  # atan t = ±π/2 - atan(1/t)
            return (1 if ball > 1 else -1) * S.Pi / 2 - Atan(1 / self.args[0])
        return self


def _erfc(ball: Any) -> Any:
    """Far out, Arb's bound on the effect of a radius is useless, so the falling function is taken at the ends."""
    return ball.lower().erfc().union(ball.upper().erfc()) if isinstance(ball, arb) and ball > 1024 else ball.erfc()


class Phi(_Positive):
    """The standard normal distribution function."""

    name = "Phi"

    def apply(self, *balls: Any) -> Any:
        return _erfc(-balls[0] / arb(2).sqrt()) / 2

    def complement_form(self) -> Expr:
        return 1 - Phi(-self.args[0]) if not self.free_symbols and ball_at(self.args[0], 64) > 0 else self

    def to_sympy(self, *args: Expr) -> Expr:
        return sympy.erfc(-args[0] / sympy.sqrt(2), evaluate=False) / 2


class PhiInverse(Function):
    """The standard normal quantile."""

    name = "Phi^-1"

    def apply(self, *balls: Any) -> Any:
        if not isinstance(balls[0], arb):
            raise CannotTell("Phi^-1 cannot be summed over a long range or integrated")
        return -arb(2).sqrt() * (2 * balls[0]).erfcinv()

    def to_sympy(self, *args: Expr) -> Expr:
        """SymPy has no digits for erfcinv, and loses those of erfinv near -1."""
        if not self.free_symbols and not ball_at(self.args[0], 64) > 2**-10:
            return self
        return sympy.sqrt(2) * sympy.erfinv(2 * args[0] - 1, evaluate=False)


class ErfInverse(Function):
    """It is only ever printed."""

    name = "erfinv"


class Erf(Function):
    name = "erf"

    def complement_form(self) -> Expr:
        return 1 - 2 * Phi(-sympy.sqrt(2) * self.args[0]).complement_form()


class Erfc(_Positive):
    name = "erfc"

    def apply(self, *balls: Any) -> Any:
        return _erfc(balls[0])

    def complement_form(self) -> Expr:
        return 2 * Phi(-sympy.sqrt(2) * self.args[0]).complement_form()


class _OfGamma(Function):
    spare_bits = 1 << 14  # a ball of the default precision takes many seconds


class Gamma(_OfGamma):
    name = "gamma"

    def exact_size_bits(self) -> int | None:
        argument = self.args[0]
        return int(argument.p * argument.p.bit_length()) if argument.is_Integer else None

    def evaluate_exactly(self) -> fmpq:
        return fmpq(fmpz.fac_ui(self.args[0].p - 1))


class LogGamma(_OfGamma):
    name = "loggamma"

    def apply(self, *balls: Any) -> Any:
        return balls[0].lgamma()


class Digamma(_OfGamma):
    name = "digamma"


class Choose(_OfGamma):
    """The binomial coefficient."""

    name = "binomial"

    def apply(self, *balls: Any) -> Any:
        top, bottom = balls
        return (top + 1).gamma() * (bottom + 1).rgamma() * (top - bottom + 1).rgamma()

    def exact_size_bits(self) -> int | None:
        top, bottom = self.args
        if not (top.is_Integer and bottom.is_Integer):
            return None
        return int(min(top.p, min(bottom.p, top.p - bottom.p) * top.p.bit_length()))  # C(n, k) <= min(2^n, n^k)

    def evaluate_exactly(self) -> fmpq:
        top, bottom = self.args[0].p, self.args[1].p
        return fmpq(fmpz.bin_uiui(top, min(bottom, top - bottom)))


class Between(Node):
    """An unknown number between its first two arguments. The third keeps it from cancelling another unknown."""

    has_closed_form = False

    def __new__(cls, low: Expr, high: Expr, identity: Expr | None = None) -> "Between":
        node: Between = super().__new__(cls, low, high, sympy.Integer(uuid4().int) if identity is None else identity)
        return node

    def enclose(self, ball_of: BallOf) -> arb:
        return ball_of(self.args[0]).union(ball_of(self.args[1]))
