"""Whether a reflection of the line swaps two distributions. Then the two errors of a symmetric test are equal."""

from sympy import Add, Expr

from exactbayes.analysis.piecewise import Piece
from exactbayes.analysis.terms import X, combined
from exactbayes.decisions.spaces.steps import on_common_pieces
from exactbayes.distributions.base import OneFeature
from exactbayes.symbolic.cases.identities import is_zero
from exactbayes.symbolic.nodes import INFINITIES
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.substitution import substitute


def are_mirror_images(first: OneFeature, second: OneFeature, centre: Expr) -> bool:
    """Whether it is proved that second(centre + x) = first(centre - x). Both are of counts, or both continuous."""
    firsts, seconds = on_common_pieces([first.pieces(), second.pieces()])
    facing = list(zip(firsts, reversed(seconds), strict=True))
    # A piece of counts leaves out its upper end, so facing ends add up to one more than facing outcomes do.
    sum_of_ends = 2 * centre + 1 if first.is_count else 2 * centre
    for piece, image in facing:
        if not (_add_up_to(sum_of_ends, piece.low, image.high) and _add_up_to(sum_of_ends, piece.high, image.low)):
            return False
    for piece, image in facing:
        reflected = substitute(_formula(piece), {X: 2 * centre - X})
        if not _is_proved_zero(reflected - _formula(image)):
            return False
    return True


def _add_up_to(total: Expr, end: Expr, other: Expr) -> bool:
    """Whether it is proved that end + other = total, or the two ends are opposite infinities."""
    if end in INFINITIES or other in INFINITIES:
        return end == -other
    return _is_proved_zero(end + other - total)


def _formula(piece: Piece) -> Expr:
    """The density on the piece, as a formula in x."""
    return Add(*(term.expression for term in combined(piece.terms)))


def _is_proved_zero(expression: Expr) -> bool:
    """Whether the expression is proved to be 0, by finding its sign or else by cancelling it as an identity.

    Each method finds zeros that the other does not.
    """
    sign = known_sign(expression)
    return is_zero(expression) if sign is None else sign == 0
