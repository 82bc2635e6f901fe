"""The weight of the heaviest spanning tree of a complete graph, by Prim's algorithm.

The weights of the edges are numbers, listed in the order of `itertools.combinations` of the vertices.

It gives the best lower bound on the Bayes error from pairs of classes: the vertices are the classes, and the weight of
an edge is the error between two of them alone, or a lower bound on that. A *ball* is a numerical interval that is
proved to contain a value.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import combinations
from math import isqrt

from flint import arb
from sympy import Add, Expr

from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.nodes import BallOf, Node, has_closed_form
from exactbayes.symbolic.signs.proved import known_sign

Edge = tuple[int, int]

_BITS = 192  # of the balls that rank the edges


def heaviest_tree(weights: Sequence[Expr]) -> Expr:
    """The total weight of the heaviest spanning tree.

    It is the exact sum of the tree's edges if each choice of an edge is proved. Otherwise it is a `HeaviestTree`, which
    can still be evaluated numerically.
    """
    edges = dict(zip(_edges(len(weights)), weights, strict=True))
    balls = {edge: ball_at(weight, _BITS) for edge, weight in edges.items()}
    tree = _prim(list(edges), partial(_proved_heaviest, edges, balls))
    if tree is None:
        return HeaviestTree(*weights)
    return Add(*(edges[edge] for edge in tree))


class HeaviestTree(Node):
    """The weight of the heaviest tree as an unevaluated expression, for edges that are too close to rank.

    The arguments are the weights of all the edges.
    """

    has_closed_form = False

    def enclose(self, ball_of: BallOf) -> arb:
        """A ball that contains the tree's weight, where `ball_of` gives a ball for the weight of each edge.

        The tree's weight never falls as an edge's rises, so it lies between its values at the lower ends and at the
        upper ends of those balls.
        """
        balls = [ball_of(weight) for weight in self.args]
        if not all(ball.is_finite() for ball in balls):
            return arb.nan()
        least = _weight_for_points([ball.lower() for ball in balls])
        greatest = _weight_for_points([ball.upper() for ball in balls])
        return least.union(greatest)


def _weight_for_points(points: Sequence[arb]) -> arb:
    """The weight of the heaviest tree, for weights that are balls of radius 0 and so can always be ranked."""
    edges = dict(zip(_edges(len(points)), points, strict=True))
    tree = _prim(list(edges), lambda candidates: max(candidates, key=edges.__getitem__))
    assert tree is not None
    return sum((edges[edge] for edge in tree), arb(0))


def _edges(count: int) -> list[Edge]:
    """The edges of the complete graph that has `count` edges: k vertices have k(k - 1)/2."""
    vertices = (1 + isqrt(1 + 8 * count)) // 2
    return list(combinations(range(vertices), 2))


def _prim(edges: Sequence[Edge], heaviest: Callable[[list[Edge]], Edge | None]) -> list[Edge] | None:
    """The tree grown from vertex 0 by always adding the heaviest edge that leaves it; None if `heaviest` gives None."""
    reached = {0}
    tree: list[Edge] = []
    while leaving := [edge for edge in edges if (edge[0] in reached) != (edge[1] in reached)]:
        best = heaviest(leaving)
        if best is None:
            return None
        tree.append(best)
        reached.update(best)
    return tree


def _proved_heaviest(weights: Mapping[Edge, Expr], balls: Mapping[Edge, arb], candidates: list[Edge]) -> Edge | None:
    """An edge that is proved to weigh at least as much as all the candidates, or None if two are too close to rank."""
    best = max(candidates, key=lambda edge: balls[edge].mid())  # a guess, which each candidate may overturn
    for edge in candidates:
        if weights[edge] == weights[best] or balls[edge] < balls[best]:
            continue
        gap = weights[edge] - weights[best]
        sign = known_sign(gap) if has_closed_form(gap) else None
        if sign is None:
            return None
        if sign > 0:
            best = edge
    return best
