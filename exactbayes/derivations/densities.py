"""Densities and their masses, written as a textbook has them before it does the arithmetic."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from sympy import Add, Expr, Mul, S

from exactbayes.analysis.terms import X
from exactbayes.distributions.base import Kind
from exactbayes.distributions.continuous import Normal
from exactbayes.distributions.mixture import Mixture
from exactbayes.errors import CannotTell
from exactbayes.symbolic.conditions import Condition, Relation
from exactbayes.symbolic.functions import Exp, Log, Phi, Power
from exactbayes.symbolic.ordering import is_less
from exactbayes.symbolic.printing.notation import Named, minus, over, plus, times
from exactbayes.symbolic.printing.order import base_and_exponent
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.substitution import substitute
from exactbayes.typesetting.notation import as_decimal, as_written


def _parts(mixture: Mixture) -> Iterable[tuple[Expr, Any]]:
    weights, components = zip(*mixture.parts, strict=True)
    return zip(as_written(weights), components, strict=True)


def density_on(distribution: Any, x: Expr, low: Expr, high: Expr) -> Expr:
    """The formula on an interval that none of the distribution's edges divides."""
    if isinstance(distribution, Mixture):
        parts = [(weight, density_on(part, x, low, high)) for weight, part in _parts(distribution)]
        return plus(*(times(weight, density) for weight, density in parts if density is not S.Zero))
    pieces = distribution.pieces()
    piece = next((piece for piece in pieces if is_less(piece.low, high) and is_less(low, piece.high)), None)
    if piece is None:
        return S.Zero
    if distribution.kind is Kind.COUNTS and piece.high - piece.low == 1:
        return distribution.likelihood(piece.low)
    if len(pieces) == 1:
        return distribution.density(x)
    return substitute(Add(*(term.expression for term in piece.terms)), {X: x})


def within(x: Expr, low: Expr, high: Expr, is_counted: bool) -> Condition:
    """The condition that x lies in a piece."""
    if is_counted and high - low == 1:
        return (Relation(x, "=", low),)
    below, above = ("<=", ">=") if is_counted else ("<", ">")
    if high is S.Infinity:
        return () if low is S.NegativeInfinity else (Relation(x, above, low),)
    upper = Relation(x, below, high - int(is_counted))
    return (upper,) if low is S.NegativeInfinity else (Relation(low, below, x), upper)


def logarithm_of(ratio: Expr, x: Expr) -> Expr:
    """Of a positive product, factor by factor. The base of a `Power` is positive, so it may be taken out."""
    exponents, bases, varying, constant = [], {}, [], []  # type: ignore[var-annotated]
    for factor in Mul.make_args(ratio):
        base, order = factor.args if factor.is_Pow else (factor, S.One)
        if isinstance(base, Exp):
            exponents.append(order * base.args[0])
        elif not factor.has(x):
            constant.append(factor)
        elif isinstance(base, Power) and abs(order) == 1:
            inner, exponent = base_and_exponent(base)
            bases.setdefault(exponent, {1: [], -1: []})[order].append(inner)
        else:
            varying.append(factor)
    powers = [
        times(exponent, Log(_quotient(Mul(*sides[1]), Mul(*sides[-1]))))
        for exponent, sides in sorted(bases.items(), key=lambda pair: pair[0].is_Add)
    ]
    rest = [Log(product) for product in (Mul(*varying), Mul(*constant)) if product is not S.One]
    return plus(*powers, *(part for each in exponents for part in Add.make_args(each)), *rest)


def _quotient(above: Expr, below: Expr) -> Expr:
    """Left undone, unless that would stack fractions."""
    return above / below if any(each.is_Rational and each.q > 1 for each in (above, below)) else over(above, below)


def mass_between(distribution: Any, low: Expr, high: Expr) -> Expr | None:
    """By the distribution function, where an end may be a name. None if a name hides a sign that the formula needs."""
    if isinstance(distribution, Mixture):
        parts = [(weight, mass_between(part, low, high)) for weight, part in _parts(distribution)]
        if any(mass is None for _, mass in parts):
            return None
        return plus(*(times(weight, mass) for weight, mass in parts if mass is not S.Zero))
    if isinstance(distribution, Normal):
        return _normal_mass(distribution.mean, tidy(distribution.sd), low, high)
    names = [end.meaning for end in (low, high) if isinstance(end, Named) and end.meaning is not None]
    if names and not any(each.free_symbols for each in (*names, *distribution.symbols)):
        with suppress(CannotTell):
            return distribution.mass(low, high)
    return None


def _normal_mass(mean: Expr, sd: Expr, low: Expr, high: Expr) -> Expr:
    def tail(gap: Expr) -> Expr:
        scale = as_decimal(sd)
        return Phi(times(tidy(1 / sd), gap) if scale.as_numer_denom()[1] != 1 else over(gap, scale))

    if high is S.Infinity:
        return S.One if low is S.NegativeInfinity else tail(minus(mean, low))
    return (
        tail(minus(high, mean))
        if low is S.NegativeInfinity
        else minus(*(tail(minus(end, mean)) for end in (high, low)))
    )
