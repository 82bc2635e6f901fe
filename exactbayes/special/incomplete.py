"""The regularised incomplete gamma and beta functions, in elementary form where a textbook has one."""

import sympy
from flint import arb
from sympy import Add, Expr, S

from exactbayes.errors import InputError
from exactbayes.special.regularized import beta_ball, gamma_ball, guarded
from exactbayes.special.series import Number
from exactbayes.special.tails import Probability, binomial_mass, binomial_tail, poisson_tail
from exactbayes.symbolic.build import atan, divide, erf, erfc, exp, gamma, power, sqrt
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.functions import Function, Gamma
from exactbayes.symbolic.nodes import BallOf
from exactbayes.symbolic.printing.forms import quoted
from exactbayes.symbolic.signs.proved import sign

_ELEMENTARY_TERMS = 6
_TINY = 2.0**-30


class _Written(Function):
    """A function under SymPy's name for it. It is only ever printed."""


class LowerGamma(_Written):
    name = "lowergamma"


class UpperGamma(_Written):
    name = "uppergamma"


class BetaBetween(_Written):
    name = "betainc_regularized"


class GammaBelow(Probability, Function):
    """P(a, x)."""

    name = "gamma_below"

    def ball(self, *numbers: Number) -> arb:
        return gamma_ball(*numbers, upper=False)

    def complement(self) -> Expr:
        return GammaAbove(*self.args)

    def rebuilt(self, *args: Expr) -> Expr:
        return gamma_below(*args)

    def formula(self) -> Expr:
        return LowerGamma(*self.args) / Gamma(self.args[0])

    def to_sympy(self, *args: Expr) -> Expr:
        return sympy.lowergamma(*args, evaluate=False) / _stock_gamma(args[0])


class GammaAbove(Probability, Function):
    """Q(a, x)."""

    name = "gamma_above"

    def ball(self, *numbers: Number) -> arb:
        return gamma_ball(*numbers, upper=True)

    def complement(self) -> Expr:
        return GammaBelow(*self.args)

    def rebuilt(self, *args: Expr) -> Expr:
        return gamma_above(*args)

    def formula(self) -> Expr:
        return UpperGamma(*self.args) / Gamma(self.args[0])

    def to_sympy(self, *args: Expr) -> Expr:
        return sympy.uppergamma(*args, evaluate=False) / _stock_gamma(args[0])


class BetaBelow(Probability, Function):
    """I_x(a, b), with the arguments a, b, x."""

    name = "beta_below"

    def ball(self, *numbers: Number) -> arb:
        return beta_ball(*numbers)

    def enclose(self, ball_of: BallOf) -> arb:
        return guarded(self.ball, (*self.args, 1 - self.args[2]), ball_of)

    def complement(self) -> Expr:
        a, b, x = self.args
        return BetaBelow(b, a, 1 - x)

    def rebuilt(self, *args: Expr) -> Expr:
        return beta_below(*args)

    def formula(self) -> Expr:
        return BetaBetween(*self.args[:2], S.Zero, self.args[2])

    def to_sympy(self, *args: Expr) -> Expr:
        return sympy.betainc_regularized(args[0], args[1], S.Zero, args[2])


def _stock_gamma(shape: Expr) -> Expr:
    return sympy.gamma(shape, evaluate=bool(shape.is_Rational and shape.p < 30))


def _sign_of_number(expression: Expr) -> int | None:
    return None if expression.free_symbols else sign(expression)


def _check(function: str, shapes: tuple[Expr, ...], *distances: Expr) -> list[int | None]:
    """The signs of the distances from the point to the ends of its range."""
    for shape in shapes:
        if shape is S.Infinity or _sign_of_number(shape) in (-1, 0):
            raise InputError(f"a shape of the incomplete {function} function is {quoted(shape)}; it must be positive")
    signs = list(map(_sign_of_number, distances))
    if -1 in signs:
        raise InputError(f"the incomplete {function} function has no value at {quoted(distances[0])}")
    return signs


def _is_tiny(x: Expr) -> bool:
    """There an elementary form would cancel. The ball only chooses between two equal forms."""
    return not x.free_symbols and bool(ball_at(x, 64) < _TINY)


def _incomplete_gamma(a: Expr, x: Expr, *, upper: bool) -> Expr:
    if _check("gamma", (a,), x) == [0] or x is S.Infinity:
        return S.Zero if upper == (x is S.Infinity) else S.One
    if a is S.Half:
        return erfc(sqrt(x)) if upper else erf(sqrt(x))
    if a.is_Integer and a.p <= _ELEMENTARY_TERMS and not _is_tiny(x):
        above = Add(*(power(x, k) / gamma(S(k + 1)) for k in range(a.p))) * exp(-x)
        return above if upper else 1 - above
    if a.is_Integer and x.is_Rational:
        return poisson_tail(x, a, upper=not upper)
    return GammaAbove(a, x) if upper else GammaBelow(a, x)


def gamma_below(a: Expr, x: Expr) -> Expr:
    """P(a, x): the mass of Gamma(a, 1) below x, for x >= 0."""
    return _incomplete_gamma(a, x, upper=False)


def gamma_above(a: Expr, x: Expr) -> Expr:
    """Q(a, x): the mass of Gamma(a, 1) above x, for x >= 0."""
    return _incomplete_gamma(a, x, upper=True)


def beta_below(a: Expr, b: Expr, x: Expr) -> Expr:
    """I_x(a, b): the mass of Beta(a, b) below x, for 0 <= x <= 1. The mass above is `beta_below(b, a, 1 - x)`."""
    signs = _check("beta", (a, b), x, 1 - x)
    if 0 in signs:
        return S.Zero if signs[0] == 0 else S.One
    if x is S.Half and a == b:
        return x
    if b is S.One:
        return power(x, a)
    is_whole = a.is_Integer and b.is_Integer
    if is_whole and x.is_Rational:
        return binomial_tail(a + b - 1, x, a)
    if a is S.One and not _is_tiny(x):
        return 1 - power(1 - x, b)
    if is_whole and a.p + b.p <= 2 * _ELEMENTARY_TERMS and not _is_tiny(1 - x):
        return Add(*(binomial_mass(a + b - 1, x, S(r)) for r in range(a.p, a.p + b.p)))
    if a is S.Half and b is S.Half:  # 2 asin(√x) / π, in a form that is finite at x = 1
        if x.free_symbols:
            return 4 * atan(divide(sqrt(x), 1 + sqrt(1 - x))) / S.Pi
        return 2 * atan(sqrt(divide(x, 1 - x))) / S.Pi
    return BetaBelow(a, b, x)


def negative_binomial_tail(successes: Expr, p: Expr, threshold: Expr, *, upper: bool) -> Expr:
    """The probability of `threshold` failures or more if `upper`, or else of fewer."""
    if threshold.p <= 0:
        return S.One if upper else S.Zero
    return beta_below(threshold, successes, 1 - p) if upper else beta_below(successes, threshold, p)
