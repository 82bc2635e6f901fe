"""Random formulas, and their values by mpmath alone."""

import mpmath
from sympy import Rational, S, symbols

from exactbayes.symbolic import build
from exactbayes.symbolic.cases.assumptions import Assumptions
from exactbayes.symbolic.conditions import Cases, Relation

p, a, b, s, n, d, m = symbols("p a b s n d m")
RANGE = Assumptions.of(
    [
        *(Relation(low, "<", high) for low, high in [(0, p), (p, 1), (0, a), (a, b), (b, 1), (0, s)]),
        Relation(n, ">=", 0),
    ],
    whole=[n],
)
TOLERANCE = 1e-60

_FUNCTIONS = {
    "Add": lambda *terms: mpmath.fsum(terms),
    "Mul": lambda *factors: mpmath.fprod(factors),
    "Pow": mpmath.power,
    "Power": mpmath.power,
    "Exp": mpmath.exp,
    "Log": mpmath.log,
    "Abs": abs,
    "Min": min,
    "Max": max,
    "Phi": mpmath.ncdf,
    "Erf": mpmath.erf,
    "Erfc": mpmath.erfc,
    "Atan": mpmath.atan,
}


def value_at(formula, point):
    """Raises ArithmeticError where the formula has no value, or none that floating point can be trusted with."""
    with mpmath.workdps(200):
        if formula.is_Symbol:
            formula = point[formula]
        if formula.is_Rational:
            return mpmath.mpf(formula.p) / formula.q
        if formula is S.Pi:
            return +mpmath.pi
        if isinstance(formula, Cases):
            return value_at(next(row for row, condition in formula.rows if is_met(condition, point)), point)
        if not formula.args:
            raise ArithmeticError
        value = _FUNCTIONS[type(formula).__name__](*(value_at(part, point) for part in formula.args))
        if not isinstance(value, mpmath.mpf) or not abs(value) < 1e12:
            raise ArithmeticError
        if formula.is_Add and abs(value) < 1e-170:
            return mpmath.mpf(0)
        if 0 < abs(value) < 1e-12:
            raise ArithmeticError
        return value


def sign_at(formula, point):
    return int(mpmath.sign(value_at(formula, point)))


def is_met(condition, point):
    return all(sign_at(relation.difference, point) in relation.allowed_signs for relation in condition)


def random_point(chance):
    low, high = sorted(chance.sample(range(1, 8), 2))
    free = {symbol: Rational(chance.randint(-4, 4), 2) for symbol in (d, m)}
    bounded = {p: Rational(chance.randint(1, 7), 8), a: Rational(low, 8), b: Rational(high, 8)}
    return {**free, **bounded, s: Rational(chance.randint(1, 9), 3), n: S(chance.randint(0, 3))}


def points_with_value(chance, *formulas, count=12):
    for _ in range(count):
        point = random_point(chance)
        try:
            for formula in formulas:
                value_at(formula, point)
        except ArithmeticError:
            continue
        yield point


_LEAVES = [p, a, b, s, n, d, m, d - m, 1 - p, b - a, S(1), S(2), S(-3), S(12), S.Half, S.Pi]
_UNARY = [build.log, build.log, build.exp, build.sqrt, build.absolute, build.phi, build.erf, build.atan]
_BINARY = [
    *(lambda x, y: x + y, lambda x, y: x - y, lambda x, y: x * y) * 3,
    *(build.divide, build.divide, build.power, build.minimum, build.maximum, lambda x, y: x * x - y),
]


def random_formula(chance, depth=3):
    """It is built with nothing assumed. A part that has no value anywhere is replaced by a symbol."""
    if depth == 0 or chance.random() < 0.1:
        return chance.choice(_LEAVES)
    operation = chance.choice(_UNARY if chance.random() < 0.3 else _BINARY)
    parts = [random_formula(chance, depth - 1) for _ in range(1 if operation in _UNARY else 2)]
    try:
        formula = operation(*parts)
    except ValueError:
        return s
    return formula if any(points_with_value(chance, formula, count=4)) else s
