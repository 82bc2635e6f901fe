"""Evaluating what a derivation prints, with mpmath, and holding each side of an equation against the next."""

import operator
from dataclasses import dataclass, field, replace
from itertools import pairwise

import mpmath
from mpmath import inf, mpf
from sympy import S, Symbol, Tuple

from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.value import Value
from exactbayes.typesetting.blocks import Equation, Equations, Math, parts_of
from tests import oracles

TOLERANCE = 1e-9
_FAR = 400  # counts past this have no mass in these tests
_DEEPEST = mpf(10) ** 300  # of an exponent; mpmath stalls on exp(-exp(-x)) at the far points of a quadrature
_ORDER = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq, "!=": operator.ne}
_FUNCTIONS = {
    **dict.fromkeys(["Add", "Plus"], lambda *terms: mpmath.fsum(terms)),
    **dict.fromkeys(["Mul", "Times"], lambda *factors: mpmath.fprod(factors)),
    **dict.fromkeys(["Pow", "Power"], mpmath.power),
    "Over": operator.truediv,
    "Abs": abs,
    "Min": min,
    "Max": max,
    "Ceiling": lambda x: mpmath.ceil(x - 1e-14),  # a whole number may be off by its rounding
    "Floor": lambda x: mpmath.floor(x + 1e-14),
    "Phi": mpmath.ncdf,
    "Choose": mpmath.binomial,
    "GammaBelow": lambda shape, x: mpmath.gammainc(shape, 0, x, regularized=True),
    "GammaAbove": lambda shape, x: mpmath.gammainc(shape, x, inf, regularized=True),
    "BetaBelow": lambda a, b, x: mpmath.betainc(a, b, 0, x, regularized=True),
    "Exp": lambda x: mpmath.exp(max(-_DEEPEST, min(x, _DEEPEST))),
    **{
        name: getattr(mpmath, name.lower())
        for name in ("Log", "Sin", "Cos", "Atan", "Erf", "Erfc", "Gamma", "LogGamma")
    },
}


class NoValue(Exception):
    """Notation with a free index, or a formula outside its domain."""


@dataclass(frozen=True)
class Evaluator:
    """`densities` give each class's likelihood, and `edges` are where they are not smooth."""

    densities: list
    edges: tuple = ()
    values: dict = field(default_factory=dict)
    known: dict = field(default_factory=dict)  # parts without symbols that took long

    def at(self, symbol, value):
        return replace(self, values=self.values | {symbol: value})

    def __call__(self, part):
        kind = type(part).__name__
        if part.is_Symbol:
            if part not in self.values:
                raise NoValue
            return self.values[part]
        if part.is_Rational:
            return mpf(part.p) / part.q
        if not part.args and kind != "Named":
            return {S.Pi: +mpmath.pi, S.Infinity: inf, S.NegativeInfinity: -inf}[part]
        if kind in _FUNCTIONS:
            return _FUNCTIONS[kind](*map(self, part.args))
        if hasattr(self, f"_{kind.lower()}"):
            return getattr(self, f"_{kind.lower()}")(part)
        return self.opaque(part)

    def opaque(self, part):
        """A node that only the product can evaluate; its own tests hold it to account."""
        if part.free_symbols:
            raise NoValue
        if part not in self.known:
            self.known[part] = (
                self(part.formula()) if hasattr(part, "term") and _is_brief(part) else Value(part).mpf(25)
            )
        return self.known[part]

    def _named(self, name):
        if name.meaning is None:
            raise NoValue
        return self(name.meaning)

    def _likelihood(self, node):
        place, at = node.args
        return self.densities[place](self._observation(at))

    def _observation(self, at):
        if isinstance(at, Tuple):
            return tuple(map(self._observation, at))
        return at.name if at.is_Symbol and at not in self.values and len(at.name) > 2 else self(at)

    def _cases(self, cases):
        for formula, condition in cases.rows:
            if all(map(self.holds, condition)):
                return self(formula)
        raise NoValue

    def _sum(self, node):
        low, high = int(self(node.args[2])), self(node.args[3])
        if inf > high > low + 5 * _FAR:
            raise NoValue
        counts = range(low, int(high if high < inf else low + _FAR) + 1)
        return mpmath.fsum(self.at(node.variable, mpf(count))(node.body) for count in counts)

    def _sumnotation(self, node):
        return self._sum(node)

    def _integral(self, node):
        low, high = map(self, node.args[2:])

        def body(x):
            try:
                value = self.at(node.variable, x)(node.body)
            except ZeroDivisionError:
                return 0
            return value if mpmath.isfinite(value) else 0

        points = [low, *sorted(edge for edge in {*self.edges} if low < edge < high), high]
        return mpmath.fsum(oracles.integral(body, *ends) for ends in pairwise(points))

    def _root(self, node):
        if node not in self.known:
            low, high = map(self, node.args[2:])
            guess = Value(node).mpf(25)
            step = (abs(guess) or 1) * mpf(10) ** -12
            before, after = (self.at(node.variable, guess + side * step)(node.body) for side in (-1, 1))
            assert low - step <= guess <= high + step
            assert before * after <= 0 or abs(before) < mpmath.eps * 1e4
            self.known[node] = guess
        return self.known[node]

    def holds(self, condition):
        """Of a relation, or of alternatives that each list relations."""
        if isinstance(condition, Tuple):
            return any(all(map(self.holds, each)) for each in condition)
        left, right = self(condition.left), self(condition.right)
        is_tie = left == right or (mpmath.isfinite(left - right) and abs(left - right) <= 1e-14 * abs(left))
        return _ORDER[condition.operator](*((0, 0) if is_tie else (left, right)))


def _is_brief(tail):
    return all(abs(argument) < _FAR for argument in tail.args)


def equations(step):
    return (
        step.display.rows
        if isinstance(step.display, Equations)
        else [step.display] * isinstance(step.display, Equation)
    )


def sides_of(equation):
    return [getattr(equation.left, "expression", None), *(link.side.expression for link in equation.links)]


def _attempt(compute):
    try:
        return compute()
    except (NoValue, ZeroDivisionError):
        return None


def is_in_domain(equation, evaluate):
    """Whether the conditions in its note hold."""
    domains = [part.expression for part in parts_of(equation.note) if isinstance(part, Math) and part.expression]
    return all(_attempt(lambda d=domain: evaluate.holds(d)) for domain in domains)


def _check_equation(equation, evaluate, has_varied):
    """`has_varied` says that an equation without the observation has been checked already."""
    sides = sides_of(equation)
    if not is_in_domain(equation, evaluate):
        return 0
    if has_varied and not any(varies(side) for side in sides if side is not None):
        return 0
    numbers = [
        None if side is None or isinstance(side, Relation) else _attempt(lambda s=side: evaluate(s)) for side in sides
    ]
    count, left, relation = 0, numbers[0], "="
    for link, right in zip(equation.links, numbers[1:], strict=True):
        relation = relation if link.relation in "=≈" else link.relation
        if right is None:
            continue
        if left is not None and not mpmath.isnan(left + right):
            is_close = left == right or abs(left - right) <= TOLERANCE * max(abs(left), abs(right)) + 1e-13
            assert is_close or (relation != "=" and _ORDER[relation](left, right)), (equation, left, right)
            count += 1
        left, relation = right, "="
    return count


def varies(side):
    meaning = getattr(side, "meaning", None)
    if meaning is not None:
        return varies(meaning)
    return type(side).__name__ not in ("Integral", "Sum", "Root") and (side.is_Symbol or any(map(varies, side.args)))


def _check_conditions(step, evaluate):
    spelt = [part.expression for part in parts_of(step.sentence) if isinstance(part, Math)]
    spelt += [side for equation in equations(step) for side in sides_of(equation)]
    conditions = [part for part in spelt if isinstance(part, Relation | Tuple)]
    conditions = [part for part in conditions if isinstance(part, Relation) or not set(part[0]) <= set(step.given)]
    if not conditions or step.restates is None or (truth := _attempt(lambda: evaluate.holds(step.restates))) is None:
        return 0
    verdicts = [_attempt(lambda c=condition: evaluate.holds(c)) for condition in conditions]
    assert set(verdicts) <= {truth, None}, (step, evaluate.values)
    return len(conditions) - verdicts.count(None)


def check_step(step, evaluate, points):
    """How many equalities and how many inequalities were found true, at those points where the step applies."""
    equalities, inequalities, has_varied = 0, 0, False
    for point in points:
        here = replace(evaluate, values=dict.fromkeys(map(Symbol, "xrt"), point) | evaluate.values)
        if isinstance(point, tuple):
            here = replace(evaluate, values={Symbol(f"x{i}"): x for i, x in enumerate(point, 1)} | evaluate.values)
        if _attempt(lambda here=here: all(map(here.holds, step.given))):
            equalities += sum(_check_equation(equation, here, has_varied) for equation in equations(step))
            inequalities += _check_conditions(step, here)
            has_varied = True
    return equalities, inequalities


def check(derivation, evaluate, points):
    """The same for all the steps."""
    return tuple(map(sum, zip(*(check_step(step, evaluate, points) for step in derivation.steps), strict=True)))
