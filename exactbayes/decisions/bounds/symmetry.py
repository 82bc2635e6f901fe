"""Whether a change of the observation swaps two classes. Then their affinity is the same at s and at 1 - s."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from sympy import Add, Expr, S

from exactbayes.analysis.piecewise import Piece
from exactbayes.analysis.terms import X
from exactbayes.distributions.base import Kind
from exactbayes.distributions.continuous import Cauchy
from exactbayes.symbolic.build import INFINITIES
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.substitution import substitute


def are_exchangeable(features: Sequence[tuple[Any, Any, Expr]]) -> bool:
    """Each feature, with its two distributions and its count, is swapped in itself or with another."""
    counts = Counter(features)
    return all(counts[g, f, n] == counts[f, g, n] or _are_swapped(f, g) for f, g, n in counts)


def _are_swapped(first: Any, second: Any) -> bool:
    if isinstance(first, Cauchy) and isinstance(second, Cauchy):
        return True  # by a Möbius map (Nielsen and Okamura, On f-divergences between Cauchy distributions, theorem 1)
    if first.kind is not second.kind or first.kind not in (Kind.CONTINUOUS, Kind.COUNTS):
        return False
    ours, theirs = first.pieces(), second.pieces()
    edges = [(a, b) for one, other in zip(ours, theirs[::-1], strict=False) for a, b in _facing(one, other)]
    if len(ours) != len(theirs) or any((a in INFINITIES or b in INFINITIES) and a != -b for a, b in edges):
        return False
    sums = [a + b for a, b in edges if a not in INFINITIES]
    if any(known_sign(total - sums[0]) != 0 for total in sums):
        return False
    mirrors = [sums[0] - int(first.kind is Kind.COUNTS)] if sums else _guessed_mirrors(first, second)
    return any(
        all(_is_reflection(one, other, mirror) for one, other in zip(ours, theirs[::-1], strict=True))
        for mirror in mirrors
    )


def _facing(one: Piece, other: Piece) -> tuple[tuple[Expr, Expr], ...]:
    return (one.low, other.high), (one.high, other.low)


def _guessed_mirrors(first: Any, second: Any) -> list[Expr]:
    """Sums of a centre of each."""

    def centres(distribution: Any) -> list[Expr]:
        if hasattr(distribution, "components"):
            return [centre for component in distribution.components for centre in centres(component)]
        named = [getattr(distribution, name) for name in ("mean", "location") if hasattr(distribution, name)]
        return named or [S.Zero, *(side * part for part in distribution.parameters() for side in (-1, 1))]

    return list(dict.fromkeys(ours + theirs for ours in centres(first)[:8] for theirs in centres(second)))[:64]


def _is_reflection(one: Piece, other: Piece, mirror: Expr) -> bool:
    """Whether one(mirror - x) = other(x)."""
    ours, theirs = (Add(*(term.expression for term in piece.terms)) for piece in (one, other))
    return known_sign(substitute(ours, {X: mirror - X}) - theirs) == 0
