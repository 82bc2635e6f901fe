"""A long sum that many values hold, such as the evidence in each of a thousand posteriors."""

from typing import Any

from flint import arb
from sympy import Add, Expr

from exactbayes.caching import cached_property
from exactbayes.symbolic.exact_evaluation import exact_size_bits, written_out
from exactbayes.symbolic.nodes import BallOf, Node, has_symbols, nodes_in

_LONG = 32  # terms, which is more than fit on two lines
_TERM_BITS = 512  # charged for an irrational term, so that a long sum of them is written out only on request


def shared(total: Expr) -> Expr:
    """The same number, made to cost no more than a short one each time that it is used."""
    return Shared(total) if len(Add.make_args(total)) > _LONG and not has_symbols(total) else total


class Shared(Node):
    """It has no `args`, so that nothing walks its terms, and as a node it keeps its ball."""

    total: Expr

    def __new__(cls, total: Expr) -> "Shared":
        node: Shared = super().__new__(cls)
        nodes = nodes_in(total)
        node.__dict__.update(
            total=total,
            has_closed_form=all(each.has_closed_form for each in nodes),
            spare_bits=min((each.spare_bits for each in nodes), default=Node.spare_bits),
        )
        return node

    def __getnewargs__(self) -> tuple[Any, ...]:
        return (self.total,)

    def _hashable_content(self) -> tuple[Any, ...]:
        return (self.total,)

    def enclose(self, ball_of: BallOf) -> arb:
        return ball_of(self.total)

    def formula(self) -> Expr:
        return self.total

    def complement_form(self) -> Expr:
        return self.total.xreplace({node: node.complement_form() for node in nodes_in(self.total)})

    def exact_size_bits(self) -> int:
        return self._bits

    def evaluate_exactly(self) -> Expr:
        return self._written

    @cached_property
    def _bits(self) -> int:
        irrational = (any(node.exact_size_bits() is None for node in nodes_in(term)) for term in self.total.args)
        return max(exact_size_bits(self.total), _TERM_BITS * sum(irrational))

    @cached_property
    def _written(self) -> Expr:
        return written_out(self.total)
