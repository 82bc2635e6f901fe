"""The least value of a convex function of one variable, and the place where its slope is zero."""

from flint import arb, ctx
from sympy import Dummy, Expr, S

from exactbayes.values.build import divide, log
from exactbayes.values.derivatives import derivative
from exactbayes.values.enclosure import ball_at, enclose
from exactbayes.values.functions import Exp
from exactbayes.values.nodes import BallOf, Binder
from exactbayes.values.precision import working_precision
from exactbayes.values.tidy import tidy


class Least(Binder):
    """Least(body, variable, slope, place): the value of a convex body at the place where its slope is zero."""

    has_closed_form = False

    @property
    def free_symbols(self) -> set[Expr]:
        return set()

    def enclose(self, ball_of: BallOf) -> arb:
        """The tangent at any point lies below the body. Its fall is of second order, so half the digits will do."""
        slope, place = self.args[2:]
        half = ctx.prec // 2 + 4
        near = ball_at(place, half)
        point = near.mid()
        value = enclose(self.body, {self.variable: point})
        with working_precision(half):
            fall = (enclose(slope, {self.variable: point}) * (near - point)).abs_upper()
        return value.union(value - fall)


def closed_zero(function: Expr, variable: Expr) -> Expr | None:
    """The zero, which the caller knows to exist and to be the only one, if the equation is linear.

    It may be linear in the variable, in an exponential of it, or in the ratio of two such exponentials.
    """
    exponentials = sorted((node for node in function.atoms(Exp) if node.has(variable)), key=Expr.sort_key)
    if not exponentials:
        return _linear_zero(function, variable)
    if len(exponentials) > 2:
        return None
    unknown, scale = Dummy(), Dummy()
    top = function.xreplace(dict(zip(exponentials, (unknown * scale, scale), strict=False)))
    if len(exponentials) == 2 and (top := tidy(top.as_numer_denom()[0] / scale)).has(scale):
        return None
    ratio = None if top.has(variable) else _linear_zero(top.xreplace({scale: S.One}), unknown)
    exponent = exponentials[0].args[0] - sum(node.args[0] for node in exponentials[1:])
    return None if ratio is None else _linear_zero(exponent - log(tidy(ratio)), variable)


def _linear_zero(function: Expr, variable: Expr) -> Expr | None:
    top = function.as_numer_denom()[0]
    rate = derivative(top, variable) if top.is_polynomial(variable) else None
    if rate is None or (rate := tidy(rate)).has(variable) or rate is S.Zero:
        return None
    return divide(tidy(-top.xreplace({variable: S.Zero})), rate)
