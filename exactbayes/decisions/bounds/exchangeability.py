"""Whether a change of the observation, such as a reflection, swaps the likelihoods f and g of two classes.

Then ∫ f^s g^(1-s) is the same at s and at 1 - s, so for equal priors Chernoff's best exponent is s = 1/2.
"""

from collections import Counter
from collections.abc import Iterable

from sympy import Expr, S

from exactbayes.decisions.spaces.choice import space_of
from exactbayes.decisions.spaces.ordered import OrderedSpace
from exactbayes.decisions.spaces.symmetry import are_mirror_images
from exactbayes.distributions.base import Distribution, OneFeature
from exactbayes.distributions.continuous import Cauchy
from exactbayes.distributions.mixture import Mixture
from exactbayes.symbolic.nodes import INFINITIES

_MOST_FIRST_CENTRES = 8  # how many guesses at the first class's centre are tried
_MOST_GUESSES = 64  # how many centres of a reflection are tried


def are_exchangeable(features: Iterable[tuple[Distribution, Distribution, Expr]]) -> bool:
    """Whether it is proved that the classes can be swapped.

    Each kind of independent feature is given as (f, g, the number of such features). Either a map of the feature itself
    swaps its f and g, or it changes places with another feature that has (g, f).
    """
    counts = Counter(features)
    return all(counts[g, f, n] == counts[f, g, n] or _can_be_swapped(f, g) for f, g, n in counts)


def _can_be_swapped(first: Distribution, second: Distribution) -> bool:
    """Whether a map of one feature is known that takes each distribution to the other."""
    if isinstance(first, Cauchy) and isinstance(second, Cauchy):
        return True  # by a Möbius map (Nielsen and Okamura, On f-divergences between Cauchy distributions, theorem 1)
    space = space_of((first, second))
    if not isinstance(space, OrderedSpace):
        return False
    f, g = space.likelihoods
    return any(are_mirror_images(f, g, centre) for centre in _possible_centres(f, g))


def _possible_centres(first: OneFeature, second: OneFeature) -> list[Expr]:
    """Candidates for the point about which a reflection takes one distribution to the other.

    An *edge* is an end of the support or a kink. If both have finite edges, the first edge of one must go to the last
    edge of the other, which leaves one candidate. Otherwise the candidates are guesses: halfway between a likely centre
    of each.
    """
    first_edges, second_edges = _finite_edges(first), _finite_edges(second)
    if first_edges and second_edges:
        total = first_edges[0] + second_edges[-1]
        # For counts the upper edge is the largest count plus 1, so that 1 is taken off again.
        return [(total - 1) / 2 if first.is_count else total / 2]
    sums = dict.fromkeys(a + b for a in _centres(first)[:_MOST_FIRST_CENTRES] for b in _centres(second))
    return [total / 2 for total in list(sums)[:_MOST_GUESSES]]


def _finite_edges(distribution: OneFeature) -> list[Expr]:
    """The finite ends of the distribution's support and its kinks, in ascending order."""
    return [edge for piece in distribution.pieces() for edge in (piece.low, piece.high) if edge not in INFINITIES]


def _centres(distribution: OneFeature) -> list[Expr]:
    """Guesses at where the distribution is located, from which to guess the centre of a reflection.

    They are the centre of a symmetric family, or the guesses for each component of a mixture. For any other family they
    are 0, and each parameter with either sign, since one of those may be a location.
    """
    if isinstance(distribution, Mixture):
        return [centre for component in distribution.components for centre in _centres(component)]
    if distribution.centre is not None:
        return [distribution.centre]
    guesses: list[Expr] = [S.Zero]
    for parameter in distribution.parameters():
        guesses += [-parameter, parameter]
    return guesses
