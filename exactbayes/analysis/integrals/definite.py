"""Definite integrals: a closed form where the table has one, and otherwise a node that encloses itself."""

from contextlib import suppress

import sympy
from flint import arb
from sympy import Expr, S, Symbol

from exactbayes.analysis.integrals.antiderivatives import from_table
from exactbayes.analysis.integrals.quadrature import enclose_integral
from exactbayes.analysis.integrals.transforms import divergence
from exactbayes.analysis.polynomials import NotPolynomial
from exactbayes.analysis.terms import X
from exactbayes.errors import CannotTell
from exactbayes.symbolic.balls import ends_of
from exactbayes.symbolic.build import INFINITIES
from exactbayes.symbolic.functions import Between
from exactbayes.symbolic.nodes import BallOf, Binder
from exactbayes.symbolic.rationals import to_rational
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.substitution import substitute


class Integral(Binder):
    """Integral(body, variable, low, high). Make it through `integral`."""

    has_closed_form = False
    spare_bits = 512

    def enclose(self, ball_of: BallOf) -> arb:
        """Where `ball_of` gives symbols real balls, the result holds for every value in them."""
        unknowns = unknowns_of(self, ball_of)
        low, high = (substitute(end, unknowns) for end in self.args[2:])
        unknowns.pop(self.variable, None)
        return enclose_integral(substitute(self.body, unknowns), self.variable, low, high)

    def rebuilt(self, *args: Expr) -> Expr:
        return integral(*args)

    def to_sympy(self, *args: Expr) -> Expr:
        return sympy.Integral(args[0], args[1:])


def unknowns_of(node: Binder, ball_of: BallOf) -> dict[Expr, Expr]:
    """The ball of each free symbol, as a number."""
    unknowns: dict[Expr, Expr] = {}
    for symbol in node.free_symbols:
        ball = ball_of(symbol)
        if not (isinstance(ball, arb) and ball.is_finite()):
            raise CannotTell(f"an integral needs a real value for {symbol}")
        least, most = map(to_rational, ends_of(ball))
        unknowns[symbol] = Between(least, most) if least != most else least
    return unknowns


def integral(body: Expr, variable: Expr, low: Expr, high: Expr) -> Expr:
    """The integral from low to high, or ±oo if it is proved to diverge so at a limit.

    The body must be real between the limits, and limits with symbols must be in order.
    """
    order = -1 if low is S.Infinity or high is S.NegativeInfinity else 1
    if low not in INFINITIES and high not in INFINITIES:
        order = known_sign(high - low)  # type: ignore[assignment]
    if low == high or order == 0 or body is S.Zero:
        return S.Zero
    if order == -1:
        return -integral(body, variable, high, low)
    if variable == X or X not in body.free_symbols:
        with suppress(CannotTell, NotPolynomial):
            return from_table(body if variable == X else substitute(body, {variable: X}), low, high)
    node = Integral(body, variable, low, high)
    if variable in node.free_symbols:  # it is in a limit too
        taken = {symbol.name for symbol in node.free_symbols}
        other = Symbol(next(name for name in ("t", "u", "t" + "_" * max(map(len, taken))) if name not in taken))
        return Integral(substitute(body, {variable: other}), other, low, high)
    signs = set() if node.free_symbols else divergence(*node.args)
    if len(signs) > 1:
        raise CannotTell("an integral has no value: it diverges to oo at one limit and to -oo at the other")
    return signs.pop() * S.Infinity if signs else node
