"""`Value`: what every question answers with."""

from dataclasses import dataclass

import mpmath
from sympy import Expr

from exactbayes.values.conditions import Condition
from exactbayes.values.rationals import bits_for
from exactbayes.values.rounding import check_digits, to_decimal, to_double, to_mpf


@dataclass(frozen=True)
class Value:
    """An exact number or formula. Digits are proved, and long arithmetic is done, only when asked for."""

    expression: Expr
    conditions: tuple[Condition, ...] = ()  # the value exists where one of these holds; none means everywhere

    @property
    def is_symbolic(self) -> bool:
        return bool(self.expression.free_symbols)

    def decimal(self, digits: int = 20, *, places: int | None = None) -> str:
        """The value correctly rounded, ties to even, to significant `digits` or to decimal `places`."""
        return to_decimal(self.expression, digits, places)[0]

    def mpf(self, digits: int = 20) -> mpmath.mpf:
        """An mpmath number that is right to `digits` digits. mpmath's own precision is neither used nor changed."""
        check_digits(digits, None)
        return to_mpf(self.expression, bits_for(digits) + 4)

    def __float__(self) -> float:
        return to_double(self.expression)
