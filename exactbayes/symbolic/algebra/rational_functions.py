"""Expressions as quotients of polynomials in their atoms, and back."""

from functools import cmp_to_key, partial
from math import lcm

from flint import fmpq_mpoly
from sympy import Add, Basic, Expr, Mul, Rational, S

from exactbayes.symbolic.algebra.effort import spend
from exactbayes.symbolic.algebra.quotients import Quotient, TooHard, atoms_of, evaluate, height, variables
from exactbayes.symbolic.functions import Abs, Exp, Power
from exactbayes.symbolic.rationals import bit_size, to_rational

_ATOMS = 400
_WHOLE_POWER = 16  # a larger power of a sum or of a rational is not expanded


def as_power(expression: Expr) -> tuple[Expr, Rational]:
    """The base and the exponent, where that is rational."""
    if (expression.is_Pow or isinstance(expression, Power)) and expression.args[1].is_Rational:
        return expression.args[0], expression.args[1]
    return expression, S.One


def formal_power(base: Expr, exponent: Rational) -> Expr:
    """A power of any size in the form that `Ring` does arithmetic on. `Power(base, 1)` holds a base unexpanded."""
    whole, fraction = divmod(exponent.p, exponent.q)
    is_held = abs(whole) > _WHOLE_POWER and (base.is_Add or base.is_Rational)
    root = Power(base, Rational(fraction, exponent.q)) if fraction else S.One
    return (Power(base, S.One) if is_held else base) ** whole * root


class Ring:
    """The polynomials in the atoms of one expression. All roots of one base are powers of one variable.

    The expressions that come back have those roots as `Power` nodes: pass them through `build.rebuilt` for a reader.
    """

    def __init__(self, expression: Expr) -> None:
        self._root_orders: dict[Expr, int] = {}
        self._others: dict[Expr, None] = {}
        self._collect(expression)
        for base in self._root_orders:
            if isinstance(base, Exp):  # it is a power of its own root, so that 1 - e and 1 - √e share a factor
                del self._others[base]
        roots = [Power(base, Rational(1, order)) for base, order in self._root_orders.items()]
        if len(roots) + len(self._others) > _ATOMS:
            raise TooHard("the formula has too many parts")
        self.atoms: list[Expr] = sorted([*roots, *self._others], key=cmp_to_key(Basic.compare))
        self.context = variables(len(self.atoms))
        self._variables = dict(zip(self.atoms, map(Quotient.of, self.context.gens()), strict=True))

    def _collect(self, expression: Expr) -> None:
        for atom in atoms_of(expression):
            base, exponent = as_power(atom)
            if exponent.q > 1:
                self._root_orders[base] = lcm(self._root_orders.get(base, 1), exponent.q)
                self._collect(base)
            elif atom not in self._others:
                self._others[atom] = None
                if isinstance(atom, Abs) or _is_held(atom):
                    self._collect(atom.args[0])

    def _of_atom(self, atom: Expr) -> Quotient:
        base, exponent = as_power(atom)
        if exponent.q == 1 and atom in self._variables:
            return self._variables[atom]
        order = self._root_orders[base]
        return self._variables[Power(base, Rational(1, order))] ** int(exponent.p * order // exponent.q)

    def _evaluate(self, expression: Expr) -> Quotient:
        return evaluate(expression, self.context, self._of_atom)

    def quotient(self, expression: Expr) -> Quotient:
        """The expression or a part of it, with √b² = b and |b|² = b² applied, outer roots first."""
        quotient = self._evaluate(expression)
        related = [atom for atom in self.atoms if isinstance(atom, Abs) or as_power(atom)[1].q > 1 or _is_held(atom)]
        for atom in sorted(related, key=_depth, reverse=True):
            index, base = self.atoms.index(atom), atom.args[0]
            if _is_held(atom):
                quotient = self._drawn_together(quotient, index, base)
                continue
            if isinstance(base, Exp):
                continue
            order = 2 if isinstance(atom, Abs) else atom.args[1].q
            if max(quotient.numerator.degrees()[index], quotient.denominator.degrees()[index]) >= order:
                value = self._evaluate(base) ** (2 if isinstance(atom, Abs) else 1)
                quotient = quotient.replaced(index, value, partial(_divided, order))
        return quotient

    def _drawn_together(self, quotient: Quotient, index: int, base: Expr) -> Quotient:
        """b^(N + k) = b^k b^N for small k, so that huge powers with near exponents become like terms."""
        reach = (height(quotient.numerator) + 2048) * 2 // bit_size(base) if base.is_Rational else _WHOLE_POWER
        degrees = {int(row[index]) for part in (quotient.numerator, quotient.denominator) for row in part.monoms()}
        splits, anchor = {}, 0
        for degree in sorted(degrees):
            anchor = anchor if degree - anchor <= reach else degree
            splits[degree] = (degree - anchor, anchor)
        return quotient.replaced(index, self._evaluate(base), splits.__getitem__)

    def monomial(self, degrees: tuple[int, ...]) -> Expr:
        return Mul(*(atom ** int(degree) for atom, degree in zip(self.atoms, degrees, strict=True) if degree))

    def expression(self, polynomial: fmpq_mpoly) -> Expr:
        spend(len(polynomial) * 8)
        return Add(*(to_rational(coefficient) * self.monomial(degrees) for degrees, coefficient in polynomial.terms()))

    def factors(self, quotient: Quotient) -> tuple[Rational, list[tuple[Expr, int]]]:
        constant, found = quotient.factors()
        return to_rational(constant), [(self.expression(factor), exponent) for factor, exponent in found]


def factors_of(expression: Expr) -> tuple[Rational, list[tuple[Expr, int]]]:
    """A constant, and factors with their exponents. The constant is 0 if the expression cancels."""
    ring = Ring(expression)
    return ring.factors(ring.quotient(expression))


def collected(expression: Expr, atom: Expr) -> dict[int, Expr]:
    """The coefficients of an expanded sum by the whole power of one atom. Other atoms may hold that atom inside."""
    terms: dict[int, list[Expr]] = {}
    for term in Add.make_args(expression):
        degree, others = 0, []
        for factor in Mul.make_args(term):
            if factor == atom or (factor.is_Pow and factor.base == atom and factor.exp.is_Integer):
                degree += 1 if factor == atom else factor.exp.p
            else:
                others.append(factor)
        terms.setdefault(degree, []).append(Mul(*others))
    return {degree: Add(*parts) for degree, parts in terms.items()}


def as_line(expression: Expr, symbol: Expr) -> tuple[Expr, Expr] | None:
    """The slope and the intercept, if an expanded sum is linear in the symbol."""
    parts = collected(expression, symbol)
    is_linear = 1 in parts and set(parts) <= {0, 1} and not any(part.has(symbol) for part in parts.values())
    return (parts[1], parts.get(0, S.Zero)) if is_linear else None


def _is_held(atom: Expr) -> bool:
    return isinstance(atom, Power) and atom.args[1] is S.One


def _divided(order: int, degree: int) -> tuple[int, int]:
    return divmod(degree, order)


def _depth(expression: Basic) -> int:
    return 1 + max(map(_depth, expression.args), default=0)
