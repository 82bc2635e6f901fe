"""Exact expressions from whatever a Python caller passes."""

import sympy
from flint import fmpz
from sympy import Basic, Expr

from exactbayes import limits
from exactbayes.errors import InputError, LimitError
from exactbayes.parsing.meaning import to_expression
from exactbayes.parsing.reading import parse
from exactbayes.parsing.sympy_input import read_sympy
from exactbayes.symbolic.exact_evaluation import exact_size_bits, written_out
from exactbayes.symbolic.hidden_rationals import unmasked
from exactbayes.symbolic.nodes import INFINITIES
from exactbayes.symbolic.python_numbers import exact_number, is_past_the_input_limit
from exactbayes.symbolic.rationals import bit_size, bits_for
from exactbayes.symbolic.value import Value


def as_expression(given: object) -> Expr:
    """An int, float, Fraction, Decimal, mpf, text, SymPy expression or Value, exactly. The float 0.1 is 1/10."""
    if isinstance(given, str):
        return to_expression(parse(given))
    if isinstance(given, Value):
        return given.with_domain()
    if isinstance(given, Basic):
        return read_sympy(given)
    number = None if isinstance(given, bool) else exact_number(given)
    if number is None:
        shown = " ".join(repr(given).split())  # that of an array has several lines
        raise InputError(f"{shown:.60} is not a number; give a number, or a formula as text")
    return number


def as_parameter(given: object) -> Expr:
    """The exact expression for a parameter: like `as_expression`, but it must be finite and of bounded size.

    A part of it that is proved to be a rational number is written as a plain fraction, in whatever form it was given.
    """
    expression = given if isinstance(given, sympy.Rational) else as_expression(given)
    if expression.is_Rational and bit_size(expression) <= limits.INPUT_DIGITS:
        return expression
    if expression in INFINITIES:
        raise InputError("a parameter cannot be infinite; give a finite number")
    if exact_size_bits(expression) <= 4 * bits_for(limits.INPUT_DIGITS):  # the estimate can be a few times too high
        expression = written_out(expression)
        if not _is_too_large(expression):
            return unmasked(expression)
    raise LimitError(f"a parameter is too large or too small: the limit is {limits.INPUT_DIGITS} digits, written out")


def _is_too_large(expression: Expr) -> bool:
    """Whether a fraction in it has too many digits, or it is a number above 10^limit or below 10^-limit in size."""
    largest = fmpz(10) ** limits.INPUT_DIGITS
    if any(max(abs(number.p), number.q) > largest for number in expression.atoms(sympy.Rational)):
        return True
    if expression.free_symbols or expression.is_Rational:
        return False
    return is_past_the_input_limit(expression)
