"""A long sum of numbers that occurs in many results, such as the evidence in each of a thousand posteriors.

It is wrapped as one *atom*, an expression with no visible parts, so that it is evaluated once for all of them. A *ball*
is an interval that is proved to hold a number.
"""

from flint import arb
from sympy import Add, Expr

from exactbayes.caching import cached_property
from exactbayes.symbolic.exact_evaluation import exact_size_bits, written_out
from exactbayes.symbolic.nodes import BallOf, Node, has_symbols, nodes_in

_LONG = 32  # terms, which is more than fit on two lines
_TERM_BITS = 512  # the size counted for an irrational term, so that a long sum of them is shown only on request


def shared(total: Expr) -> Expr:
    """The same sum, as one atom if it is long and has no symbols, so that each use of it is cheap."""
    if len(Add.make_args(total)) > _LONG and not has_symbols(total):
        return Shared(total)
    return total


class Shared(Node):
    """A long sum of numbers as one atom. It has no `args`, so nothing walks its terms, and its ball is cached."""

    total: Expr

    def __new__(cls, total: Expr) -> "Shared":
        shared_sum = super().__new__(cls)
        nodes = nodes_in(total)
        shared_sum.__dict__.update(
            total=total,
            has_closed_form=all(node.has_closed_form for node in nodes),
            spare_bits=min((node.spare_bits for node in nodes), default=Node.spare_bits),
        )
        return shared_sum

    def __getnewargs__(self) -> tuple[Expr]:
        return (self.total,)

    def _hashable_content(self) -> tuple[Expr]:
        """What SymPy compares and hashes it by."""
        return (self.total,)

    def enclose(self, ball_of: BallOf) -> arb:
        """A ball that holds the value; `ball_of` encloses its parts."""
        ball: arb = ball_of(self.total)
        return ball

    def formula(self) -> Expr:
        """The expression that is printed in its place."""
        return self.total

    def complement_form(self) -> Expr:
        """The sum with each Φ(t) near 1 as 1 - Φ(-t), and the like, so that rationals cancel in a difference."""
        return self.total.xreplace({node: node.complement_form() for node in nodes_in(self.total)})

    def exact_size_bits(self) -> int:
        """About how many bits the sum has once its exact arithmetic is done."""
        return self._bits

    def evaluate_exactly(self) -> Expr:
        """The value, with its exact arithmetic done."""
        return self._written

    @cached_property
    def _bits(self) -> int:
        """About how many bits the sum has when it is written out."""
        irrational_terms = 0
        for term in self.total.args:
            if any(node.exact_size_bits() is None for node in nodes_in(term)):
                irrational_terms += 1
        return max(exact_size_bits(self.total), _TERM_BITS * irrational_terms)

    @cached_property
    def _written(self) -> Expr:
        """The sum with its exact arithmetic done."""
        return written_out(self.total)
