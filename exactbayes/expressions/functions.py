"""The functions that an expression may call, and arithmetic that refuses what has no value."""

import math
from collections.abc import Callable, Sequence

from flint import fmpq
from sympy import Add, Expr, Mul, Rational, S

from exactbayes.errors import InputError
from exactbayes.values import build
from exactbayes.values.rationals import to_flint, to_sympy
from exactbayes.values.rounding import to_double
from exactbayes.values.signs import known_sign


def add(terms: Sequence[Expr]) -> Expr:
    infinite = {term for term in terms if term in build.INFINITIES}
    if len(infinite) > 1:
        raise InputError("oo - oo has no value")
    if infinite:
        return infinite.pop()
    rational = sum((to_flint(term) for term in terms if term.is_Rational), fmpq(0))
    return Add(to_sympy(rational), *(term for term in terms if not term.is_Rational))


def multiply(factors: Sequence[Expr]) -> Expr:
    if any(factor in build.INFINITIES for factor in factors):
        direction = math.prod(known_sign(factor) or 0 for factor in factors)
        if not direction:
            raise InputError("oo times zero, or times a factor of unknown sign, has no value")
        return direction * S.Infinity
    rational = math.prod((to_flint(factor) for factor in factors if factor.is_Rational), start=fmpq(1))
    return Mul(to_sympy(rational), *(factor for factor in factors if not factor.is_Rational))


def _double(argument: Expr) -> Expr:
    if argument.free_symbols:
        raise InputError("double needs a number, not a formula")
    nearest = to_double(argument)
    if math.isinf(nearest):
        raise InputError("this number is too large for binary64")
    return Rational(*nearest.as_integer_ratio())


def _log(argument: Expr, base: Expr | None = None) -> Expr:
    return build.log(argument) if base is None else multiply([build.log(argument), build.power(build.log(base), -1)])


FUNCTIONS: dict[str, Callable[..., Expr]] = build.FUNCTIONS | {
    "double": _double,
    "log": _log,
    "arctan": build.atan,
    "ceil": build.ceiling,
}
# The others take something else than numbers: a range, a condition or a name.
BUILT_IN = (*FUNCTIONS, "Sum", "Integral", "Piecewise", "Eq", "Ne", "Symbol")
