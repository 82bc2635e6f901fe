"""Gauss-Legendre rules on [-1, 1].

Where |f| <= M in the ellipse with foci ±1 whose semi-axes add up to ρ, n points err by at most
(64/15) M ρ^(2 - 2n) / (ρ² - 1) (Trefethen, Approximation Theory and Approximation Practice, theorem 19.3).
"""

from functools import lru_cache
from math import ceil

from flint import arb, ctx

from exactbayes.symbolic.precision import working_precision


def rule_size(points: float) -> int:
    """The number of points, rounded up to an even number with at most four significant bits.

    Rules are cached by size, so this keeps the number of rules that are computed small.
    """
    unit = 1 << max(1, int(points).bit_length() - 4)
    return unit * ceil(points / unit)


def rule(size: int) -> list[tuple[arb, arb]]:
    """The pairs (point, weight) at the working precision, from 1 down to -1, for a size from `rule_size`."""
    return _rule(size, (ctx.prec + 63) // 64 * 64)


@lru_cache(maxsize=256)
def _rule(size: int, bits: int) -> list[tuple[arb, arb]]:
    """The rule to so many bits. Its negative half mirrors its positive half."""
    with working_precision(bits):
        upper = [arb.legendre_p_root(size, index, weight=True) for index in range(size // 2)]
        return upper + [(-point, weight) for point, weight in reversed(upper)]
