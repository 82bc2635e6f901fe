"""A number that is known only to lie between two others, such as the remainder of a series."""

from uuid import uuid4

from flint import arb
from sympy import Expr, Integer

from exactbayes.symbolic.nodes import BallOf, Node


class Between(Node):
    """An unknown number between its first two arguments. The third keeps it from cancelling another unknown."""

    has_closed_form = False

    def __new__(cls, low: Expr, high: Expr, identity: Expr | None = None) -> "Between":
        return super().__new__(cls, low, high, Integer(uuid4().int) if identity is None else identity)

    def enclose(self, ball_of: BallOf) -> arb:
        """A ball that holds the value; `ball_of` encloses its parts."""
        low: arb = ball_of(self.args[0])
        return low.union(ball_of(self.args[1]))
