"""The decimal text of a number, correctly rounded: "0.125", "0.33333" or "1.2e-545"."""

from functools import lru_cache

from sympy import Expr, S

from exactbayes import limits
from exactbayes.errors import InputError, LimitError
from exactbayes.symbolic.nodes import INFINITIES
from exactbayes.symbolic.rationals import integer_text
from exactbayes.symbolic.rounding import round_value

_MOST_LEADING_ZEROS = 5  # after the point, without an exponent
_MOST_WHOLE_FIGURES = 21  # of an exact number without an exponent, unless more digits are asked for


def check_digits(digits: int | None, places: int | None) -> None:
    """Refuse a count of significant digits or of decimal places that is impossible or past the limit."""
    for name, count, least in (("digits", digits, 1), ("places", places, 0)):
        if count is None:
            continue
        if not isinstance(count, int) or count < least:
            raise InputError(f"{name} is {count}; it must be a whole number, {least} or more")
        if count > limits.DIGITS:
            raise LimitError(f"{count} {name} is past the limit of {limits.DIGITS}; ask for fewer, or for --exact")


def to_decimal(expression: Expr, digits: int = 20, places: int | None = None) -> tuple[str, bool]:
    """The decimal text, and whether it equals the value exactly. Decimal `places`, if given, replace `digits`."""
    check_digits(digits, places)
    if expression.is_Rational:
        return _cached_decimal(expression, digits, places)
    return _decimal(expression, digits, places)


def _decimal(expression: Expr, digits: int, places: int | None) -> tuple[str, bool]:
    """`to_decimal`, once `digits` and `places` have been checked. Only an exact decimal drops its trailing zeros."""
    if expression in INFINITIES:
        return ("inf" if expression is S.Infinity else "-inf"), True
    if places is None:
        rounded = round_value(expression, 10, digits)
    else:
        rounded = round_value(expression, 10, None, -places)
    figures = integer_text(abs(rounded.mantissa))
    exponent = rounded.exponent
    if rounded.is_exact:
        figures, exponent = _without_trailing_zeros(figures, exponent)
    if places is None and _needs_exponent(figures, exponent, rounded.is_exact, digits):
        text = _scientific(figures, exponent)
    else:
        text = _positional(figures, exponent)
    if rounded.mantissa < 0:
        text = "-" + text
    return text, rounded.is_exact


_cached_decimal = lru_cache(maxsize=16)(_decimal)  # a sweep repeats its priors in every row


def _without_trailing_zeros(figures: str, exponent: int) -> tuple[str, int]:
    """The same number figures * 10^exponent, in as few figures as hold it."""
    trimmed = figures.rstrip("0")
    if not trimmed:
        return "0", 0
    return trimmed, exponent + len(figures) - len(trimmed)


def _needs_exponent(figures: str, exponent: int, is_exact: bool, digits: int) -> bool:
    """Whether figures * 10^exponent must be in scientific notation.

    It must if plain notation would need many zeros, or trailing zeros that are not the number's true digits.
    """
    whole_figures = len(figures) + exponent
    if whole_figures < -_MOST_LEADING_ZEROS:
        return True
    if exponent <= 0:
        return False
    return not is_exact or whole_figures > max(digits, _MOST_WHOLE_FIGURES)


def _scientific(figures: str, exponent: int) -> str:
    """figures * 10^exponent as "1.25e+30"."""
    mantissa = f"{figures[0]}.{figures[1:]}".rstrip(".")
    power_of_ten = len(figures) + exponent - 1
    marker = "e+" if power_of_ten >= 0 else "e"
    return mantissa + marker + integer_text(power_of_ten)


def _positional(figures: str, exponent: int) -> str:
    """figures * 10^exponent as "1250" or "0.0125"."""
    if exponent >= 0:
        return figures + "0" * exponent
    padded = figures.rjust(1 - exponent, "0")
    return f"{padded[:exponent]}.{padded[exponent:]}"
