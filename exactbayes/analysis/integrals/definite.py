"""Definite integrals: a closed form where the table of integrals has one, and otherwise an unevaluated `Integral`.

An `Integral` is computed by quadrature, as a ball: an interval that is proved to hold its value. `ball_of` is a
function that gives the ball of a symbol or a subexpression.
"""

import sympy
from flint import arb
from sympy import Expr, S, Symbol

from exactbayes.analysis.integrals.antiderivatives import from_table
from exactbayes.analysis.integrals.quadrature import enclose_integral
from exactbayes.analysis.integrals.real_bodies import checked_real
from exactbayes.analysis.integrals.transforms import divergence_signs
from exactbayes.analysis.polynomials import NotPolynomial
from exactbayes.analysis.terms import X
from exactbayes.errors import CannotTell
from exactbayes.symbolic.balls import ends_of
from exactbayes.symbolic.between import Between
from exactbayes.symbolic.nodes import INFINITIES, BallOf, Binder
from exactbayes.symbolic.printing.notation import IntegralSign
from exactbayes.symbolic.rationals import to_rational
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.substitution import substitute


class Integral(IntegralSign):
    """∫ body d(variable) from low to high, which are its four arguments. Make it through `integral`."""

    has_closed_form = False
    spare_bits = 512

    def enclose(self, ball_of: BallOf) -> arb:
        """A ball that holds the integral for every value in the real balls that `ball_of` gives the symbols."""
        numbers = symbols_as_numbers(self, ball_of)
        low, high = (substitute(limit, numbers) for limit in self.args[2:])
        numbers.pop(self.variable, None)
        return enclose_integral(substitute(self.body, numbers), self.variable, low, high)

    def rebuilt(self, *args: Expr) -> Expr:
        """The same with other arguments, checked and simplified anew."""
        return checked_real(integral(*args))

    def to_sympy(self, *args: Expr) -> Expr:
        """The same in SymPy's own functions, given the arguments in those."""
        body, variable, low, high = args
        return sympy.Integral(body, (variable, low, high))


def symbols_as_numbers(node: Binder, ball_of: BallOf) -> dict[Expr, Expr]:
    """A number to substitute for each free symbol of a sum or an integral, so that it can be computed.

    It is a rational if the symbol's ball is one point, and otherwise an unknown between the ends of the ball.
    """
    numbers: dict[Expr, Expr] = {}
    for symbol in node.free_symbols:
        ball = ball_of(symbol)
        if not (isinstance(ball, arb) and ball.is_finite()):
            raise CannotTell(f"a sum or an integral needs a real value for {symbol}")
        least, most = map(to_rational, ends_of(ball))
        numbers[symbol] = Between(least, most) if least != most else least
    return numbers


def integral(body: Expr, variable: Expr, low: Expr, high: Expr, *, seek_formula: bool = True) -> Expr:
    """∫ body d(variable) from low to high. It is ±oo if it is proved to diverge to that at one of its limits.

    The body must be real between the limits, and limits with symbols must be in order. Without `seek_formula` it is
    an `Integral` at once; the caller then vouches that low < high.
    """
    if not seek_formula:
        return Integral(body, variable, low, high)
    direction = _direction(low, high)
    if low == high or direction == 0 or body is S.Zero:
        return S.Zero
    if direction == -1:
        return -integral(body, variable, high, low)
    closed_form = _closed_form(body, variable, low, high)
    if closed_form is not None:
        return closed_form
    node = Integral(body, variable, low, high)
    if variable in node.free_symbols:  # it is in a limit too
        other = _unused_variable(node)
        return Integral(substitute(body, {variable: other}), other, low, high)
    signs = set() if node.free_symbols else divergence_signs(body, variable, low, high)
    if len(signs) > 1:
        raise CannotTell("an integral has no value: it diverges to oo at one limit and to -oo at the other")
    return signs.pop() * S.Infinity if signs else node


def _direction(low: Expr, high: Expr) -> int | None:
    """The sign of high - low, where either may be infinite; None if it is not known."""
    if low not in INFINITIES and high not in INFINITIES:
        return known_sign(high - low)
    return -1 if low is S.Infinity or high is S.NegativeInfinity else 1


def _closed_form(body: Expr, variable: Expr, low: Expr, high: Expr) -> Expr | None:
    """The integral by the table, which works in X. None if no rule fits, or a sign that one needs cannot be told."""
    if variable != X and X in body.free_symbols:
        return None
    try:
        return from_table(body if variable == X else substitute(body, {variable: X}), low, high)
    except (CannotTell, NotPolynomial):
        return None


def _unused_variable(node: Integral) -> Symbol:
    """A new variable of integration: the first of t, u and t__... that is not a free symbol of the integral."""
    taken = {symbol.name for symbol in node.free_symbols}
    names = ("t", "u", "t" + "_" * max(map(len, taken)))
    return Symbol(next(name for name in names if name not in taken))
