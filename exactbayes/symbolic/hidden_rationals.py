"""Rationals in disguise, such as log(4) - 2 log(2). Once they are unmasked, a 0, a 1 or a whole number is plain."""

from sympy import Basic, Expr, S

from exactbayes.symbolic.balls import simple_rational_in
from exactbayes.symbolic.build import INFINITIES, with_arguments
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.exact_evaluation import exact_size_bits
from exactbayes.symbolic.functions import Function
from exactbayes.symbolic.nodes import has_symbols
from exactbayes.symbolic.rationals import to_rational
from exactbayes.symbolic.signs.proved import known_sign

_BITS = 192
_MOST_BITS = 1 << 18
_HUGE = 1 << 70_000  # past the limit on a parameter


def unmasked(part: Basic) -> Expr:
    """The same, with each number in it that is proved to be a rational written as one.

    One that is not proved stays. Where its value decides something, the comparison of it raises CannotTell.
    """
    if part.is_Add or part.is_Mul or part.is_Pow or isinstance(part, Function):
        part = with_arguments(part, [unmasked(argument) for argument in part.args])
    if (part.is_Add or part.is_Mul) and has_symbols(part):
        number = part.func(*(argument for argument in part.args if not has_symbols(argument)))
        plain = _rational_or_itself(number)
        return part if plain is number else part.func(plain, *filter(has_symbols, part.args))
    return _rational_or_itself(part)


def _may_be_masked(part: Basic) -> bool:
    return bool(part.args) and not has_symbols(part) and not part.has(*INFINITIES)


def _rational_or_itself(part: Basic) -> Expr:
    candidate = _candidate(part) if _may_be_masked(part) else None
    return candidate if candidate is not None and known_sign(part - candidate) == 0 else part


def _candidate(number: Expr) -> Expr | None:
    """The one simple rational that the number may be. The precision allows for as long a one as it is written with."""
    ball = ball_at(number, min(_BITS + 4 * exact_size_bits(number), _MOST_BITS))
    if ball.contains(0):
        return S.Zero
    found = simple_rational_in(ball) if ball.abs_upper() < _HUGE and ball.abs_lower() * _HUGE > 1 else None
    return None if found is None else to_rational(found)
