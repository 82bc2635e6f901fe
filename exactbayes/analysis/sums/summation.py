"""Sums over a range of integers: a formula while they hold symbols, and a number once they do not.

A ball is an interval that is proved to hold a number. To enclose an expression is to find a ball for its value.
"""

from flint import arb
from sympy import Add, Expr, S, Symbol

from exactbayes import limits
from exactbayes.analysis.integrals.definite import symbols_as_numbers
from exactbayes.analysis.integrals.real_bodies import checked_real
from exactbayes.analysis.sums.remainders import geometric_remainder
from exactbayes.analysis.sums.runs import enclose_sum
from exactbayes.analysis.sums.tail_forms import as_tail_probabilities
from exactbayes.errors import CannotTell, DomainError
from exactbayes.special.sum_notation import SumNotation
from exactbayes.symbolic.hidden_rationals import unmasked
from exactbayes.symbolic.nodes import INFINITIES, BallOf
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.printing.forms import quoted
from exactbayes.symbolic.substitution import substitute

_FEW_TERMS = 4  # so few are written out even if they hold symbols


class Sum(SumNotation):
    """The unevaluated sum `Sum(term, variable, low, high)`, which `summation` works out once its symbols get values."""

    def enclose(self, ball_of: BallOf) -> arb:
        """A ball that holds the value; `ball_of` encloses its parts."""
        if self.low.free_symbols or self.high.free_symbols:
            raise CannotTell("the limits of a sum need values before digits can be given")
        ball: arb = ball_of(self.expanded() if self.free_symbols else summation(*self.args))
        return ball

    def rebuilt(self, *args: Expr) -> Expr:
        """The same with other arguments, checked and simplified anew."""
        return checked_real(summation(*args))


class LongSum(Sum):
    """A sum that is evaluated only numerically, and never written out. It runs from an integer to an integer or ∞."""

    has_closed_form = False
    spare_bits = 512

    def enclose(self, ball_of: BallOf) -> arb:
        """A ball that holds the sum for every value in the balls that `ball_of` gives the symbols."""
        last = None if self.high is S.Infinity else self.high.p
        return enclose_sum(self.body.xreplace(symbols_as_numbers(self, ball_of)), self.variable, self.low.p, last)

    def rebuilt(self, *args: Expr) -> Expr:
        """The same with other arguments, checked and simplified anew."""
        return LongSum(*args)


def summation(term: Expr, variable: Expr, low: Expr, high: Expr, *, seek_formula: bool = True) -> Expr:
    """Σ term, as the variable runs from `low` to `high` inclusive. It is 0 if high < low.

    Without `seek_formula` it is a `LongSum` at once. The caller then vouches that low <= high are whole numbers or ∞,
    and that every term has a value. The range may be of any length if factorials are written as `Exp` of `LogGamma`.
    """
    if not seek_formula:
        return LongSum(term, variable, low, high)
    if low is S.Infinity or high is S.NegativeInfinity or term is S.Zero:
        return S.Zero
    low, high = _checked_limit(low), _checked_limit(high)
    length = high - low + 1
    if length.is_Integer and length.p <= _FEW_TERMS:
        return Add(*(substitute(term, {variable: low + step}) for step in range(length.p)))
    node = Sum(term, variable, low, high)
    if node.free_symbols:
        return node
    if length.is_Integer and not term.has(variable):
        return length * term
    through_tails = as_tail_probabilities(term, variable, low, high)
    if through_tails is not None:
        return through_tails
    return LongSum(*node.args) if _is_convergent_series(node) else node.expanded()


def _checked_limit(limit: Expr) -> Expr:
    """A limit of a sum, with a whole number in disguise written as an integer.

    It raises DomainError unless the limit is a whole number, is infinite, or holds symbols.
    """
    if limit.free_symbols:
        return limit
    limit = unmasked(limit)
    if not (limit.is_Integer or limit in INFINITIES):
        raise DomainError(f"a limit of a sum is {quoted(limit)}; it must be a whole number")
    return limit


def _is_convergent_series(node: Sum) -> bool:
    """Whether the sum runs to ∞, and a geometric series bounds the terms past those that could be written out."""
    if not (node.low.is_Integer and node.high is S.Infinity):
        return False
    with working_precision(64):
        return geometric_remainder(node.body, node.variable, node.low.p + limits.WRITTEN_TERMS) is not None


def index_for(*expressions: Expr) -> Symbol:
    """A variable to sum over that none of the expressions holds: r, j, k or m if one is free, or else rr, rrr, ..."""
    taken = {symbol.name for expression in expressions for symbol in expression.free_symbols}
    name = next((name for name in "rjkm" if name not in taken), "r")
    while name in taken:
        name += "r"
    return Symbol(name)
