"""Rewriting to few independent atoms, so that what is zero cancels as a polynomial.

Logarithms, roots and powers are taken of irreducible factors and of a coprime base; exponentials are split term by
term; and a function is expressed by an earlier one wherever a reflection or a shift relates their arguments. The
result equals the expression wherever that has a value, under the assumptions in force.
"""

from functools import reduce

from sympy import Add, Expr, Integer, Mul, Rational, S

from exactbayes.symbolic import functions as nodes
from exactbayes.symbolic.algebra.coprime import CoprimeBase
from exactbayes.symbolic.algebra.quotients import TooHard
from exactbayes.symbolic.algebra.rational_functions import Ring, as_power, factor_formula, formal_power
from exactbayes.symbolic.build import rebuilt
from exactbayes.symbolic.nodes import Binder, Node
from exactbayes.symbolic.signs.proved import ball_sign, possible_signs
from exactbayes.symbolic.signs.sign_sets import NONNEGATIVE, NONPOSITIVE, POSITIVE, is_strict

_COMPARISONS = 600  # of one argument with another; after these, functions stay unrelated
_NUMERIC_SHIFT, _SYMBOLIC_SHIFT = 300, 12  # how far apart the arguments of related gamma functions may be


def normal_factors(expression: Expr) -> tuple[Rational, list[tuple[Expr, int]]]:
    """A constant, which is 0 if the expression cancels, and irreducible factors with exponents. Raises TooHard."""
    base = CoprimeBase()
    while True:
        splits = base.splits
        rewritten = _Rewriter(base).rewrite(expression)
        if base.splits == splits:
            constant, factors = factor_formula(rewritten)
            return constant, [(rebuilt(factor), exponent) for factor, exponent in factors]


class _Rewriter:
    def __init__(self, base: CoprimeBase) -> None:
        self.base = base
        self.done: dict[Expr, Expr] = {}
        self.comparisons = 0
        self.seen: dict[type, list[tuple[tuple[Expr, ...], Expr]]] = {  # rewritten arguments, and the value there
            nodes.Phi: [((S.Zero,), S.Half)],
            nodes.Atan: [((S.Zero,), S.Zero), ((S.One,), S.Pi / 4)],
            nodes.Gamma: [((S.One,), S.One), ((S.Half,), formal_power(S.Pi, S.Half))],
        }

    def rewrite(self, expression: Expr) -> Expr:
        if not expression.args:
            return expression
        if expression not in self.done:
            self.done[expression] = self._rewritten(expression)
        return self.done[expression]

    def _rewritten(self, expression: Expr) -> Expr:
        if isinstance(expression, Binder) or not all(isinstance(argument, Expr) for argument in expression.args):
            return expression
        if isinstance(expression, Node) and not isinstance(expression, nodes.Function) and not expression.free_symbols:
            return expression
        arguments = [self.rewrite(argument) for argument in expression.args]
        first = arguments[0]
        match expression:
            case Add() | Mul():
                return expression.func(*arguments)
            case _ if expression.is_Pow and expression.exp.is_Integer and abs(expression.exp.p) <= 64:
                return first**expression.exp
            case _ if expression.is_Pow or isinstance(expression, nodes.Power):
                return self._power(expression, *arguments)
            case nodes.Exp():
                return self._exp(first)
            case nodes.Log():
                return self._log(first)
            case nodes.Abs():
                return self._absolute_power(first, S.One, is_nonnegative=False)
            case nodes.Min() | nodes.Max() if len(arguments) <= 3:
                return reduce(lambda left, right: self._extreme(expression, left, right), arguments)
            case nodes.Erf() | nodes.Erfc():
                erf = 2 * self.rewrite(nodes.Phi(nodes.Power(S(2), S.Half) * expression.args[0])) - 1
                return erf if isinstance(expression, nodes.Erf) else 1 - erf
            case nodes.LogGamma() if possible_signs(expression.args[0]) == POSITIVE:
                return self._log(self.rewrite(nodes.Gamma(expression.args[0])))
            case nodes.Choose():
                top, bottom = expression.args
                shifted = top + 1, bottom + 1, top - bottom + 1
                if all(possible_signs(argument) == POSITIVE for argument in shifted):
                    whole, part, rest = (self.rewrite(nodes.Gamma(argument)) for argument in shifted)
                    return whole / (part * rest)
        return self._by_earlier(expression, tuple(arguments))

    def _extreme(self, node: Expr, left: Expr, right: Expr) -> Expr:
        distance = self._absolute_power(left - right, S.One, is_nonnegative=False)
        return (left + right + (distance if isinstance(node, nodes.Max) else -distance)) / 2

    def _magnitudes(self, value: Expr, is_nonnegative: bool) -> list[tuple[Expr, Rational]] | None:
        """|value| as a product of rational powers of irreducible parts that are not negative; None if it is 0."""
        constant, factors = factor_formula(value)
        if constant == 0:
            return None
        parts = [(Integer(member), S(count)) for member, count in self.base.exponents(abs(constant.p))]
        parts += [(Integer(member), S(-count)) for member, count in self.base.exponents(constant.q)]
        signs = [possible_signs(rebuilt(factor)) for factor, _ in factors]
        open_places = [place for place, found in enumerate(signs) if not is_strict(found)]
        if is_nonnegative and len(open_places) == 1 and factors[open_places[0]][1] % 2:  # the others fix its sign
            negatives = sum(k for (_, k), found in zip(factors, signs, strict=True) if max(found) < 0)
            signs[open_places[0]] = NONPOSITIVE if (negatives + (constant.p < 0)) % 2 else NONNEGATIVE
        for (factor, count), found in zip(factors, signs, strict=True):
            inner, exponent = as_power(factor)
            if inner is not factor and isinstance(factor, nodes.Power) and (exponent.q > 1 or exponent is S.One):
                parts.append((inner, exponent * count))  # a root, or a held base: it is a magnitude already
            elif found <= NONNEGATIVE or found <= NONPOSITIVE:
                parts.append((factor if found <= NONNEGATIVE else -factor, S(count)))
            else:
                parts.append((nodes.Abs(factor), S(count)))
        return parts

    def _absolute_power(self, value: Expr, exponent: Rational, is_nonnegative: bool) -> Expr:
        parts = self._magnitudes(value, is_nonnegative)
        if parts is None and exponent.p <= 0:
            raise TooHard("division by zero")
        return S.Zero if parts is None else Mul(*(formal_power(part, count * exponent) for part, count in parts))

    def _power(self, power: Expr, base: Expr, exponent: Expr) -> Expr:
        if exponent.is_Rational and exponent.q > 1:
            return self._absolute_power(base, exponent, is_nonnegative=True)
        signs = possible_signs(power.args[0])
        if exponent.is_Integer and is_strict(signs):
            return self._absolute_power(base, exponent, is_nonnegative=False) * (min(signs) if exponent.p % 2 else 1)
        if signs == POSITIVE:
            return self._exp(exponent * self._log(base))
        return self._by_earlier(power, (base, exponent))

    def _log(self, value: Expr) -> Expr:
        parts = self._magnitudes(value, is_nonnegative=True)
        if parts is None:
            raise TooHard("the logarithm of zero")
        logs = (count * (part.args[0] if isinstance(part, nodes.Exp) else nodes.Log(part)) for part, count in parts)
        return Add(*logs)

    def _exp(self, exponent: Expr) -> Expr:
        ring = Ring(exponent)
        quotient = ring.quotient(exponent)
        whole, rest = quotient.numerator * 0, quotient.numerator
        if max(rest.total_degree(), quotient.denominator.total_degree()) <= 12:
            whole, rest = divmod(rest, quotient.denominator)
        denominator = ring.expression(quotient.denominator)
        terms = [*Add.make_args(ring.expression(whole))]
        terms += [term / denominator for term in Add.make_args(ring.expression(rest))]
        return Mul(
            *(
                formal_power(unit.args[0] if isinstance(unit, nodes.Log) else nodes.Exp(unit), multiple)
                for multiple, unit in (term.as_coeff_Mul() for term in terms)
            )
        )

    def _rational(self, value: Expr) -> Rational | None:
        """The value, if it cancels to a rational."""
        if value.is_Rational:
            return value
        self.comparisons += 1
        ring = Ring(value)
        quotient = ring.quotient(value)
        is_constant = quotient.numerator.is_constant() and quotient.denominator.is_constant()
        return ring.factors(quotient)[0] if is_constant else None

    def _cancels(self, value: Expr) -> bool:
        return (bool(value.free_symbols) or not ball_sign(value, 64)) and self._rational(value) is S.Zero

    def _by_earlier(self, node: Expr, arguments: tuple[Expr, ...]) -> Expr:
        seen = self.seen.setdefault(type(node), [])
        for earlier, value in seen:
            if self.comparisons > _COMPARISONS or len(seen) > 50:
                break
            if (
                len(earlier) == len(arguments)
                and (related := self._related(node, arguments, earlier, value)) is not None
            ):
                return related
        seen.append((arguments, node))
        return node

    def _related(self, node: Expr, arguments: tuple[Expr, ...], earlier: tuple[Expr, ...], value: Expr) -> Expr | None:
        """The node in terms of `value`, which is the same function at the `earlier` arguments."""
        new, old = arguments[0], earlier[0]
        if isinstance(node, nodes.Gamma):
            return self._shifted_gamma(new, old, value)
        if all(self._cancels(left - right) for left, right in zip(arguments, earlier, strict=True)):
            return value
        if isinstance(node, nodes.Phi | nodes.Atan) and self._cancels(new + old):
            return 1 - value if isinstance(node, nodes.Phi) else -value
        if isinstance(node, nodes.Atan) and (product := self._rational(new * old)) in (1, -1):
            signs = possible_signs(node.args[0])
            if is_strict(signs):  # atan t = ±π/2 - atan(1/t), with the sign of t
                return min(signs) * S.Pi / 2 - product * value
        return None

    def _shifted_gamma(self, new: Expr, old: Expr, value: Expr) -> Expr | None:
        shift = self._rational(new - old)
        if shift is None or shift.q > 1 or abs(shift.p) > (_NUMERIC_SHIFT if new.is_Rational else _SYMBOLIC_SHIFT):
            return None
        if old.is_Integer and new.p <= 0:
            raise TooHard("a pole of the gamma function")
        rising = Mul(*((old if shift.p > 0 else new) + step for step in range(abs(shift.p))))  # Γ(z + 1) = z Γ(z)
        return value * rising if shift.p > 0 else value / rising
