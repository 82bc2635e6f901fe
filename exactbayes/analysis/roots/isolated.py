"""Roots that have no closed form: a node that holds a bracket, and narrows it to any precision.

A node is a number in a formula that can give a ball, which is an interval that is proved to hold it.

A *bracket* is an interval that holds the root and no other change of sign. The *body* is the formula of the function.
"""

from collections.abc import Callable
from functools import lru_cache

from flint import arb
from sympy import Expr

from exactbayes.analysis.roots.secants import refine_by_secants
from exactbayes.symbolic.balls import ends_of, simple_rational_in
from exactbayes.symbolic.enclosure import ball_at, enclose
from exactbayes.symbolic.nodes import BallOf, Binder
from exactbayes.symbolic.printing.written import Printed, Writer, Written
from exactbayes.symbolic.rationals import to_flint, to_rational
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.substitution import substitute

_FIRST_LOOK_BITS = 96  # of the ball that shows whether a root is a simple rational, or is another root


class Root(Binder, Written):
    """`Root(body, variable, low, high)`: the one point between two rationals at which the body changes sign."""

    has_closed_form = False
    spare_bits = 1 << 15
    # A faster way from one enclosure to the next, given by whoever isolated the root. A pickle does without it.
    narrowed: Callable[[arb], arb] | None = None

    @property
    def free_symbols(self) -> set[Expr]:
        """The symbols of the body, other than the variable."""
        return set(_symbols_of(self.body)) - {self.variable}

    def body_at(self, point: arb) -> arb:
        """A ball that holds the body's value at the point."""
        value: arb = enclose(self.body, {self.variable: point})
        return value

    def enclose(self, ball_of: BallOf) -> arb:
        """A ball around the root, narrowed from the best one so far."""
        if self.narrowed and self.best_ball:
            return self.narrowed(self.best_ball[1])
        low, high = map(to_flint, self.args[2:])
        if self.best_ball:
            known_low, known_high = ends_of(self.best_ball[1])
            low, high = max(low, known_low), min(high, known_high)
        return refine_by_secants(self.body_at, low, high)

    def rebuilt(self, *args: Expr) -> Expr:
        """The root of the body with other numbers in it, which may be a rational."""
        return root_between(*args)

    def in_latex(self, writer: Writer) -> Printed:
        """The root in LaTeX: root(body), with low < variable < high as a subscript."""
        bracket = " < ".join(map(writer.script, (self.args[2], self.variable, self.args[3])))
        return Printed(rf"\operatorname{{root}}_{{{bracket}}}{writer.bracketed(writer.text(self.body))}")


@lru_cache(maxsize=64)
def _symbols_of(body: Expr) -> frozenset[Expr]:
    """The symbols of a body, remembered because hundreds of roots may share one long body."""
    return frozenset(body.free_symbols)


def are_same_root(first: Expr, second: Expr) -> bool:
    """True only if both are `Root`s of one body and are proved equal: the first lies in the bracket of the second."""
    if not (isinstance(first, Root) and isinstance(second, Root) and first.args[:2] == second.args[:2]):
        return False
    low, high = ends_of(ball_at(first, _FIRST_LOOK_BITS))
    return bool(to_flint(second.args[2]) < low and high < to_flint(second.args[3]))


def root_between(body: Expr, variable: Expr, low: Expr, high: Expr) -> Expr:
    """The point where the body changes sign, which the caller knows to happen exactly once between two rationals.

    The body needs no derivative, and no value at the ends. A root that is a simple rational comes back as one.
    """
    root = Root(body, variable, low, high)
    return root if root.free_symbols else rational_if_simple(root, _FIRST_LOOK_BITS)


def rational_if_simple(root: Root, bits: int) -> Expr:
    """The root as a Rational, if it is proved to be one; otherwise the root itself.

    The one candidate is a simple fraction in the root's ball at `bits` bits. The body must be exactly zero there.
    """
    candidate = simple_rational_in(ball_at(root, bits))
    if candidate is None or not to_flint(root.args[2]) < candidate < to_flint(root.args[3]):
        return root
    point = to_rational(candidate)
    return point if known_sign(substitute(root.body, {root.variable: point})) == 0 else root
