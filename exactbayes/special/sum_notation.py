"""The expression that stands for the unevaluated sum Σ term(r), r = low, ..., high.

It is here, below the code that works sums out (`analysis.sums`), because a tail probability is written as one.
"""

import sympy
from flint import arb
from sympy import Add, Expr, Integer

from exactbayes import limits
from exactbayes.errors import LimitError
from exactbayes.symbolic.nodes import BallOf
from exactbayes.symbolic.printing.forms import quoted
from exactbayes.symbolic.printing.notation import SumSign
from exactbayes.symbolic.substitution import substitute


class SumNotation(SumSign):
    """A sum as it is written. The arguments are the term, its variable, and the first and last values of that."""

    @property
    def low(self) -> Expr:
        """The first value of the variable."""
        return self.args[2]

    @property
    def high(self) -> Expr:
        """The last value of the variable, which may be ∞."""
        return self.args[3]

    def expanded(self) -> Expr:
        """term(low) + ... + term(high), written out. The limits must be numbers."""
        low, high = self.low, self.high
        if not (low.is_Integer and high.is_Integer) or high.p - low.p >= limits.WRITTEN_TERMS:
            raise LimitError(
                f"the sum from {quoted(low)} to {quoted(high)} is past the limit of {limits.WRITTEN_TERMS} terms"
            )
        return Add(*(substitute(self.body, {self.variable: Integer(r)}) for r in range(low.p, high.p + 1)))

    def enclose(self, ball_of: BallOf) -> arb:
        """An interval that is proved to hold the sum: `ball_of` computes it from the terms written out."""
        ball: arb = ball_of(self.expanded())
        return ball

    def to_sympy(self, *args: Expr) -> Expr:
        """The sum as SymPy's own `Sum`; `args` are the arguments, already converted."""
        term, variable, low, high = args
        return sympy.Sum(term, (variable, low, high))
