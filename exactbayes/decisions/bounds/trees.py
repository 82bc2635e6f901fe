"""The weight of the heaviest spanning tree of a complete graph, by Prim's algorithm."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import combinations
from math import isqrt

from flint import arb
from sympy import Add, Expr

from exactbayes.errors import CannotTell
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.nodes import BallOf, Node, has_closed_form
from exactbayes.symbolic.signs.proved import known_sign

Edge = tuple[int, int]


def heaviest_tree(weights: Sequence[Expr]) -> Expr:
    """The weights are numbers, in the order of `combinations`. Each choice of an edge is proved."""
    edges = dict(zip(_edges(len(weights)), weights, strict=True))
    balls = {edge: ball_at(weight, 192) for edge, weight in edges.items()}
    try:
        tree = _grown(list(edges), partial(_heaviest, edges, balls))
    except CannotTell:
        return HeaviestTree(*weights)
    return Add(*(edges[edge] for edge in tree))


class HeaviestTree(Node):
    """The same weight, where edges are too close to rank."""

    has_closed_form = False

    def enclose(self, ball_of: BallOf) -> arb:
        """It rises with every weight, so it lies between its values at the lower ends and at the upper ends."""
        balls = [ball_of(weight) for weight in self.args]
        if not all(ball.is_finite() for ball in balls):
            return arb.nan()
        return _exact_weight([ball.lower() for ball in balls]).union(_exact_weight([ball.upper() for ball in balls]))


def _exact_weight(points: Sequence[arb]) -> arb:
    edges = dict(zip(_edges(len(points)), points, strict=True))
    tree = _grown(list(edges), lambda rivals: max(rivals, key=edges.__getitem__))
    return sum((edges[edge] for edge in tree), arb(0))


def _edges(count: int) -> list[Edge]:
    """Those of the graph with so many edges: k vertices have k(k - 1)/2."""
    return list(combinations(range((1 + isqrt(1 + 8 * count)) // 2), 2))


def _grown(edges: Sequence[Edge], heaviest: Callable[[list[Edge]], Edge]) -> list[Edge]:
    reached, tree = {0}, []
    while leaving := [edge for edge in edges if (edge[0] in reached) != (edge[1] in reached)]:
        tree.append(heaviest(leaving))
        reached.update(tree[-1])
    return tree


def _heaviest(weights: Mapping[Edge, Expr], balls: Mapping[Edge, arb], rivals: list[Edge]) -> Edge:
    best = max(rivals, key=lambda edge: balls[edge].mid())  # a guess, which each rival may overturn
    for rival in rivals:
        if weights[rival] == weights[best] or balls[rival] < balls[best]:
            continue
        gap = weights[rival] - weights[best]
        side = known_sign(gap) if has_closed_form(gap) else None
        if side is None:
            raise CannotTell("two edges are too close to rank")
        if side > 0:
            best = rival
    return best
