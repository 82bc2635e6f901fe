"""Definite integrals: a closed form where the table has one, and otherwise a node that encloses itself."""

from contextlib import suppress

import sympy
from flint import arb
from sympy import Expr, S, Symbol

from exactbayes.errors import CannotTell
from exactbayes.values.antiderivatives import from_table
from exactbayes.values.build import INFINITIES
from exactbayes.values.nodes import BallOf, Binder
from exactbayes.values.polynomial_signs import NotPolynomial
from exactbayes.values.quadrature import divergence, enclose_integral
from exactbayes.values.signs import known_sign
from exactbayes.values.substitution import substitute
from exactbayes.values.terms import X


class Integral(Binder):
    """Integral(body, variable, low, high). Make it through `integral`."""

    has_closed_form = False
    spare_bits = 512

    def enclose(self, ball_of: BallOf) -> arb:
        return enclose_integral(*self.args)

    def rebuilt(self, *args: Expr) -> Expr:
        return integral(*args)

    def stock(self, *args: Expr) -> Expr:
        return sympy.Integral(args[0], args[1:])


def integral(body: Expr, variable: Expr, low: Expr, high: Expr) -> Expr:
    """The integral from low to high; ±oo if it is proved to diverge so at a limit. Symbolic limits must be in order."""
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
