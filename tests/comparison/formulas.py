"""The product's formulas, evaluated at a point by mpmath. Only a root or an integral gives its own digits."""

from fractions import Fraction
from functools import lru_cache

import mpmath
from sympy import S

import exactbayes as eb
from tests.comparison.truth.spaces import DIGITS, snapped_sum
from tests.oracles import real


class NoValue(AssertionError):
    """The formula has no real value at the point, which is a false answer wherever it is said to hold."""


class OutOfReach(Exception):
    """A part without a closed form is wanted at an irrational point."""


def _log(x):
    return mpmath.log1p(snapped_sum([x, -1])) if 0.5 < x < 2 else mpmath.log(x)


def _nearly_whole(x):
    return mpmath.nint(x) + snapped_sum([x, -mpmath.nint(x)]) if abs(x) > 1e-28 else 0


_FUNCTIONS = {
    "Add": lambda *terms: snapped_sum(terms),
    "Mul": lambda *factors: mpmath.fprod(factors),
    "Pow": mpmath.power,
    "Power": mpmath.power,
    "Shared": lambda x: x,
    "Exp": mpmath.exp,
    "Log": _log,
    "Abs": abs,
    "Min": min,
    "Max": max,
    "Floor": lambda x: mpmath.floor(_nearly_whole(x)),
    "Ceiling": lambda x: mpmath.ceil(_nearly_whole(x)),
    "Tan": mpmath.tan,
    "Atan": mpmath.atan,
    "Phi": mpmath.ncdf,
    "PhiInverse": lambda p: mpmath.sqrt(2) * mpmath.erfinv(2 * p - 1),
    "Erf": mpmath.erf,
    "Erfc": mpmath.erfc,
    "ErfInverse": mpmath.erfinv,
    "Gamma": mpmath.gamma,
    "LogGamma": mpmath.loggamma,
    "Digamma": mpmath.digamma,
    "Choose": mpmath.binomial,
    "GammaBelow": lambda a, x: mpmath.gammainc(a, 0, x, regularized=True),
    "GammaAbove": lambda a, x: mpmath.gammainc(a, x, regularized=True),
    "BetaBelow": lambda a, b, x: mpmath.betainc(a, b, 0, x, regularized=True),
}
_CONSTANTS = {S.Pi: mpmath.pi, S.EulerGamma: mpmath.euler, S.Infinity: mpmath.inf, S.NegativeInfinity: -mpmath.inf}


def value_at(formula, point):
    """`point` has a number for the name of each symbol."""
    name = type(formula).__name__
    if formula.is_Symbol:
        return real(point[formula.name])
    if formula.is_Rational:
        return real(Fraction(formula.p, formula.q))
    if formula in _CONSTANTS:
        return +_CONSTANTS[formula]
    if name == "Cases":
        for row, condition in formula.rows:
            if is_met(condition, point):
                return value_at(row, point)
        raise NoValue(f"no case of {formula} holds")
    if name == "Sum":
        return _sum(formula, point)
    if not formula.args:
        raise NoValue(f"{formula} is not a number")
    if name not in _FUNCTIONS:
        return _by_the_product(formula, point)
    arguments = [value_at(part, point) for part in formula.args]
    try:
        value = _FUNCTIONS[name](*arguments)
    except (ZeroDivisionError, ValueError):
        value = mpmath.nan
    if isinstance(value, mpmath.mpc) or mpmath.isnan(value):
        raise NoValue(f"{formula} has no real value")
    return value


def _by_the_product(part, point):
    given = {symbol.name: point[symbol.name] for symbol in part.free_symbols}
    if not all(isinstance(number, int | Fraction) for number in given.values()):
        raise OutOfReach
    return _digits(part, tuple(given.items()))


@lru_cache
def _digits(part, given):
    return eb.Value(part).subs(dict(given)).mpf(DIGITS - 6)


def _sum(whole, point):
    body, variable, low, high = whole.args
    low, high = value_at(low, point), value_at(high, point)
    if high - low > 300:
        return _by_the_product(whole, point)
    return mpmath.fsum(value_at(body, {**point, variable.name: k}) for k in range(int(low), int(high) + 1))


def lead(relation, point):
    """Its left side less its right."""
    left, right = value_at(relation.left, point), value_at(relation.right, point)
    return 0 if left == right else snapped_sum([left, -right])


def is_met(condition, point):
    """The relations are read in order, since one may have a meaning only where those before it hold."""
    return all(mpmath.sign(lead(relation, point)) in relation.allowed_signs for relation in condition)
