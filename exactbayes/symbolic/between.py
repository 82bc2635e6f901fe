"""A number that is known only to lie between two others, such as the remainder of a series."""

from uuid import uuid4

from flint import arb
from sympy import Expr, Integer

from exactbayes.symbolic.nodes import BallOf, Node


class Between(Node):
    """An unknown number between `low` and `high`.

    The third argument is a random tag, so that two unknowns with the same bounds are not taken as equal and cancelled.
    """

    has_closed_form = False

    def __new__(cls, low: Expr, high: Expr, identity: Expr | None = None) -> "Between":
        return super().__new__(cls, low, high, Integer(uuid4().int) if identity is None else identity)

    def enclose(self, ball_of: BallOf) -> arb:
        """A ball (an interval proved to hold the value) that spans both bounds; `ball_of` gives the ball of each."""
        low: arb = ball_of(self.args[0])
        return low.union(ball_of(self.args[1]))
