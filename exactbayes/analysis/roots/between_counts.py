"""The real point between two neighbouring counts at which a sum of terms changes sign.

A term is weight * exp(constant + Σ coefficient * statistic). The sum is a function of a count X, and is extended
to real X by reading each factorial as a gamma function.
"""

from collections.abc import Iterable

from flint import arb, arb_series, fmpq
from sympy import Add, Expr, Rational

from exactbayes.analysis.power_series import series_of
from exactbayes.analysis.roots.isolated import root_between
from exactbayes.analysis.roots.line_charts import by_sign
from exactbayes.analysis.terms import Term, X
from exactbayes.errors import CannotTell
from exactbayes.symbolic.build import log
from exactbayes.symbolic.functions.exponential import Exp
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.rationals import bit_size
from exactbayes.symbolic.signs.proved import sign
from exactbayes.symbolic.substitution import substitute

_MOST_PARTS = 4_000


def real_crossing(terms: Iterable[Term], count: Expr) -> Expr:
    """The real zero of the sum between count - 1 and count. The sum must have opposite signs at those two integers.

    Raises CannotTell unless it is proved to cross zero just once between them.
    """
    terms, _ = by_sign(terms)
    ratios = [term.over(terms[0]) for term in terms]
    if len(ratios) == 2:  # 1 - r has the sign of -log r, whose slope a wide ball shows better
        body = -log(-ratios[1].weight) - ratios[1].exponent
    else:
        body = Add(*(ratio.weight * Exp(ratio.exponent) for ratio in ratios))
    direction = sign(substitute(body, {X: count}))
    if not _rises_at_every_zero(direction * body, count.p):
        raise CannotTell(f"cannot name one boundary from {count - 1} to {count}: the scores may cross several times")
    return root_between(body, X, count - 1, count)


def _rises_at_every_zero(body: Expr, count: int) -> bool:
    """Whether the body is proved to have a positive slope wherever it is zero, from count - 1 to count.

    Then there is at most one zero, since of two neighbouring simple zeros one falls.
    """
    bits = 96 + 2 * count.bit_length() + 2 * max(map(bit_size, body.atoms(Rational)), default=0)
    parts = [(fmpq(count - 1), fmpq(count))]
    with working_precision(bits, 3):
        for _ in range(_MOST_PARTS):
            if not parts:
                return True
            low, high = parts.pop()
            middle, whole = (low + high) / 2, arb(low).union(arb(high))
            at_middle = series_of(body, arb_series([arb(middle), 1], prec=2))
            bend = series_of(body, arb_series([whole, 1], prec=3))[2]
            # By the mean value theorem, f'(x) is in f'(m) + f''(part) (x - m), and f(x) in f(m) + f'(part) (x - m).
            slope = at_middle[1] + 2 * bend * (whole - middle)
            height = at_middle[0] + slope * (whole - middle)
            if not (height > 0 or height < 0 or slope > 0):
                parts += [(low, middle), (middle, high)]
    return False
