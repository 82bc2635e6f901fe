"""The functions that an expression may call, and arithmetic that refuses what has no value."""

import math
from collections.abc import Callable, Sequence

from flint import fmpq
from sympy import Add, Expr, Mul, Rational, S

from exactbayes import limits
from exactbayes.errors import InputError, LimitError
from exactbayes.symbolic import build
from exactbayes.symbolic.conditions import Cases, Condition
from exactbayes.symbolic.functions import Exp
from exactbayes.symbolic.rationals import to_flint, to_rational
from exactbayes.symbolic.rounding import to_double
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.substitution import substitute


def add(terms: Sequence[Expr]) -> Expr:
    infinite = {term for term in terms if term in build.INFINITIES}
    if len(infinite) > 1:
        raise InputError("oo - oo has no value")
    if infinite:
        return infinite.pop()
    rational = sum((to_flint(term) for term in terms if term.is_Rational), fmpq(0))
    return Add(to_rational(rational), *(term for term in terms if not term.is_Rational))


def multiply(factors: Sequence[Expr]) -> Expr:
    if any(factor in build.INFINITIES for factor in factors):
        direction = math.prod(known_sign(factor) or 0 for factor in factors)
        if not direction:
            raise InputError("oo times zero, or times a factor of unknown sign, has no value")
        return direction * S.Infinity
    rational = math.prod((to_flint(factor) for factor in factors if factor.is_Rational), start=fmpq(1))
    return Mul(to_rational(rational), *build.without_large_roots([each for each in factors if not each.is_Rational]))


def cases(rows: list[tuple[Expr, Condition]]) -> Expr:
    """Without the conditions that are already decided."""
    return substitute(Cases.of(rows), {})


def bind(kind: str, body: Expr, variable: Expr, low: Expr, high: Expr) -> Expr:
    """A "Sum" or an "Integral". Few inputs hold one, so their modules are loaded here."""
    if kind == "Sum":
        from exactbayes.analysis.sums.summation import Sum, summation

        _check_nested_terms(high - low + 1, [inner.high - inner.low + 1 for inner in body.atoms(Sum)])
        return summation(body, variable, low, high)
    from exactbayes.analysis.integrals.definite import integral

    if low != high and known_sign(add([high, -low])) == -1:
        return -integral(body, variable, high, low)
    return integral(body, variable, low, high)


def _check_nested_terms(outer: Expr, inner: list[Expr]) -> None:
    """An inner sum of unknown length is taken to be as long as the outer one."""
    if outer.is_Integer and outer.p * sum(int(n if n.is_Integer else outer) for n in inner) > limits.NESTED_TERMS:
        raise LimitError(f"sums inside one another have more terms than the limit of {limits.NESTED_TERMS}")


def _gamma_share(shape: Expr, x: Expr, *, upper: bool) -> Expr:
    from exactbayes.special.incomplete import gamma_above, gamma_below

    return gamma_above(shape, x) if upper else gamma_below(shape, x)


def _beta_share(a: Expr, b: Expr, low: Expr, high: Expr) -> Expr:
    from exactbayes.special.incomplete import beta_below

    return beta_below(a, b, high) - beta_below(a, b, low)


def _polygamma(order: Expr, argument: Expr) -> Expr:
    if order is not S.Zero:
        raise InputError("polygamma is known only with the order 0")
    return build.digamma(argument)


def _double(argument: Expr) -> Expr:
    if argument.free_symbols:
        raise InputError("double needs a number, not a formula")
    nearest = to_double(argument)
    if math.isinf(nearest):
        raise InputError("this number is too large for binary64")
    return Rational(*nearest.as_integer_ratio())


def _log(argument: Expr, base: Expr | None = None) -> Expr:
    return build.log(argument) if base is None else multiply([build.log(argument), build.power(build.log(base), -1)])


CONSTANTS = {"pi": S.Pi, "e": Exp(S.One), "oo": S.Infinity, "inf": S.Infinity}
FUNCTIONS: dict[str, Callable[..., Expr]] = build.FUNCTIONS | {
    "double": _double,
    "log": _log,
    "log2": lambda argument: _log(argument, S(2)),
    "log10": lambda argument: _log(argument, S(10)),
    "polygamma": _polygamma,
    "gamma_below": lambda shape, x: _gamma_share(shape, x, upper=False),
    "gamma_above": lambda shape, x: _gamma_share(shape, x, upper=True),
    "lowergamma": lambda shape, x: _gamma_share(shape, x, upper=False) * build.gamma(shape),
    "uppergamma": lambda shape, x: _gamma_share(shape, x, upper=True) * build.gamma(shape),
    "beta_below": lambda a, b, x: _beta_share(a, b, S.Zero, x),
    "betainc_regularized": _beta_share,
    "arctan": build.atan,
    "ceil": build.ceiling,
}
# The others take something else than numbers: a range, a condition or a name.
BUILT_IN = (*FUNCTIONS, "Sum", "Integral", "Piecewise", "Eq", "Ne", "Symbol")
