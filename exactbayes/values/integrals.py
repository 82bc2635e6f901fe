"""Definite integrals: a closed form where the table has one, and otherwise a node that encloses itself."""

import sympy
from flint import arb
from sympy import Expr, S

from exactbayes.values.nodes import BallOf, Binder
from exactbayes.values.quadrature import enclose_integral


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
    """The integral from low to high, for low <= high."""
    return S.Zero if low == high or body is S.Zero else Integral(body, variable, low, high)
