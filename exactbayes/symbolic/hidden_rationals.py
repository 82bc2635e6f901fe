"""Recognising numbers that are rational but not written so, such as log(4) - 2 log(2) = 0.

Once they are rewritten, code that looks for a 0, a 1 or a whole number can see it.
"""

from sympy import Expr, S

from exactbayes.symbolic.balls import simple_rational_in
from exactbayes.symbolic.build import with_arguments
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.exact_evaluation import exact_size_bits
from exactbayes.symbolic.functions.base import Function
from exactbayes.symbolic.nodes import INFINITIES, has_symbols
from exactbayes.symbolic.rationals import to_rational
from exactbayes.symbolic.signs.proved import known_sign

_LEAST_BITS = 192
_MOST_BITS = 1 << 18
_HUGE = 1 << 70_000  # past the limit on a parameter


def unmasked(expression: Expr) -> Expr:
    """The expression, with each number in it that is proved to be a rational written as one.

    A number that is not proved rational stays as it is. A later comparison that hinges on it raises CannotTell.
    """
    if expression.is_Add or expression.is_Mul or expression.is_Pow or isinstance(expression, Function):
        expression = with_arguments(expression, [unmasked(argument) for argument in expression.args])
    if not ((expression.is_Add or expression.is_Mul) and has_symbols(expression)):
        return _rational_or_itself(expression)
    constant = expression.func(*(argument for argument in expression.args if not has_symbols(argument)))
    plain = _rational_or_itself(constant)
    return expression if plain is constant else expression.func(plain, *filter(has_symbols, expression.args))


def _rational_or_itself(expression: Expr) -> Expr:
    """The rational that the expression is proved to equal, or else the expression."""
    if not expression.args or has_symbols(expression) or expression.has(*INFINITIES):
        return expression
    candidate = _candidate(expression)
    return candidate if candidate is not None and known_sign(expression - candidate) == 0 else expression


def _candidate(number: Expr) -> Expr | None:
    """A guess, from its digits, at the rational that the number equals; None if no simple rational is close enough.

    The precision grows with the length of the numbers in the expression, so that an equally long rational is found.
    """
    ball = ball_at(number, min(_LEAST_BITS + 4 * exact_size_bits(number), _MOST_BITS))
    if ball.contains(0):
        return S.Zero
    if not (ball.abs_upper() < _HUGE and ball.abs_lower() * _HUGE > 1):
        return None
    rational = simple_rational_in(ball)
    return None if rational is None else to_rational(rational)
