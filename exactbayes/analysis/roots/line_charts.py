"""The sign of a sum of terms along an interval: in closed form where there is one, else by proved isolation."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from math import gcd, lcm

from sympy import Add, Expr, Rational, S

from exactbayes.analysis.polynomials import (
    MOST_DEGREE,
    NotPolynomial,
    Polynomial,
    expand_polynomial,
    polynomial_product,
    polynomial_sum,
)
from exactbayes.analysis.roots.charts import SignChart, Working
from exactbayes.analysis.roots.isolation import isolated_chart
from exactbayes.analysis.roots.polynomial_roots import sign_changes
from exactbayes.analysis.terms import Term, X, combined
from exactbayes.errors import NoClosedForm
from exactbayes.symbolic.build import exp, log, power
from exactbayes.symbolic.functions import Exp, Log, Power
from exactbayes.symbolic.ordering import is_less
from exactbayes.symbolic.signs.proved import known_sign, sign
from exactbayes.symbolic.simplify.tidy import tidy


@dataclass(frozen=True)
class _Statistic:
    """A strictly monotone function of X, with its limits at the two ends of the interval."""

    expression: Expr
    at_low: Expr
    at_high: Expr
    inverse: Callable[[Expr], Expr]
    direction: int = 1


def line_chart(terms: Iterable[Term], low: Expr, high: Expr) -> SignChart:
    """The chart on the open interval. With symbols it opens cases, or raises NoClosedForm."""
    terms, sides = by_sign(terms)
    if len(sides) < 2:
        return SignChart((), (next(iter(sides), 0),))
    try:
        if len(terms) == 2:
            return _two_terms(sides[1][0].over(sides[-1][0].times(S.NegativeOne)), low, high)
        first = terms[0].times(S(sign(terms[0].weight)))
        return _cleared([_without_zeros(term.over(first)) for term in terms], low, high)
    except NotPolynomial:
        pass
    parts = [low, high, *(part for term in terms for part in (term.weight, term.exponent))]
    if any(part.free_symbols - {X} for part in parts):
        raise NoClosedForm("the boundary equation has no closed form")
    # Multiples of one sum are put in one form, so that their roots are seen to be the same.
    terms.sort(key=lambda term: (term.exponent - term.constant).sort_key())
    side = sign(terms[0].weight)
    chart = isolated_chart([term.times(1 / terms[0].weight) for term in terms], low, high)
    working = chart.working and replace(chart.working, function=side * chart.working.function)
    return SignChart(chart.points, tuple(found and side * found for found in chart.signs), working)


def by_sign(terms: Iterable[Term]) -> tuple[list[Term], dict[int, list[Term]]]:
    """The terms, with like ones combined and zeros left out; and the same, grouped by their sign."""
    sides: dict[int, list[Term]] = {}
    for term in combined(terms):
        if side := sign(term.weight):
            sides.setdefault(side, []).append(term)
    return [term for side in sides.values() for term in side], sides


def _without_zeros(term: Term) -> Term:
    shape = {statistic: coefficient for statistic, coefficient in term.shape.items() if known_sign(coefficient) != 0}
    return Term(term.weight, term.constant, shape)


def _two_terms(ratio: Term, low: Expr, high: Expr) -> SignChart:
    """The chart of ratio - 1."""
    ratio = _without_zeros(ratio)
    constant = log(ratio.weight) + ratio.constant
    logarithm = Term(S.One, constant, ratio.shape)
    if found := _in_one_statistic(logarithm, low, high):
        return _solved(*found, logarithm.exponent, is_logarithm=True)
    # ratio - 1 has the sign of ratio^(1/scale) - 1 for any positive scale: choose it to make the exponents whole.
    exponents = [coefficient for statistic, coefficient in ratio.shape.items() if isinstance(statistic, Log)]
    if not exponents:
        raise NotPolynomial
    if not (direction := sign(exponents[0])):
        shape = {statistic: value for statistic, value in ratio.shape.items() if value != exponents[0]}
        return _two_terms(Term(S.One, constant, shape), low, high)
    scale = direction * exponents[0] * _common_measure(tidy(other / exponents[0]) for other in exponents)
    root = Term(S.One, constant / scale, {key: tidy(value / scale) for key, value in ratio.shape.items()})
    chart = _cleared([root, Term(S.NegativeOne, S.Zero, {})], low, high)
    return replace(chart, working=chart.working and replace(chart.working, is_rooted=scale != 1))


def _common_measure(numbers: Iterable[Expr]) -> Rational:
    """The largest rational of which all the numbers are whole multiples."""
    numbers = list(numbers)
    if not all(number.is_Rational for number in numbers):
        raise NotPolynomial
    return Rational(gcd(*(number.p for number in numbers)), lcm(*(number.q for number in numbers)))


def _in_one_statistic(logarithm: Term, low: Expr, high: Expr) -> tuple[list[Expr], _Statistic] | None:
    """The exponent as a polynomial of degree two at most in one monotone statistic."""
    shape = logarithm.shape
    for key in (*shape, X):
        if shape.keys() <= {key, power(key, 2)} and (statistic := _monotone(key, low, high)):
            return [logarithm.constant, shape.get(key, S.Zero), shape.get(power(key, 2), S.Zero)], statistic
    return None


def _monotone(key: Expr, low: Expr, high: Expr) -> _Statistic | None:
    if key == X:
        return _Statistic(X, low, high, lambda value: value)
    if (key.is_Pow or isinstance(key, Power)) and key.args[0] == X:
        exponent = key.args[1]
        if known_sign(low) in (0, 1) and not exponent.has(X) and known_sign(exponent) == 1:
            at_low = S.Zero if low == 0 else power(low, exponent)
            at_high = high if high is S.Infinity else power(high, exponent)
            return _Statistic(key, at_low, at_high, lambda value: power(value, 1 / exponent))
    if isinstance(key, Log):
        for direction in (1, -1):
            offset = key.args[0] - direction * X
            if not offset.has(X):
                ends = (end if end.is_Number and end.is_infinite else end + direction * offset for end in (low, high))
                at_low, at_high = (log(direction * end) for end in ends)
                return _Statistic(key, at_low, at_high, lambda u, d=direction, o=offset: d * (exp(u) - o), direction)  # type: ignore[misc]
    return None


def _cleared(terms: Sequence[Term], low: Expr, high: Expr) -> SignChart:
    """Clear the denominators of terms that are rational functions of X, or of one exponential of X."""
    statistic, read_leaf = _variable(terms, low, high)
    factors = {key: expand_polynomial(key.args[0], X, read_leaf) for term in terms for key in term.shape if key != X}
    least = {}
    for key in factors:
        exponents = [term.shape.get(key, S.Zero) for term in terms]
        if not all(exponent.is_Integer and abs(exponent.p) <= MOST_DEGREE for exponent in exponents):
            raise NotPolynomial
        least[key] = min(exponent.p for exponent in exponents)
    # Each factor stands under a logarithm, so it is positive, and multiplying by it keeps the sign.
    polynomial = polynomial_sum(
        polynomial_product(
            [
                Polynomial({0: term.weight * exp(term.constant)}),
                read_leaf(Exp(term.shape[X] * X)) if X in term.shape else Polynomial({0: S.One}),
                *(factors[key] for key in factors for _ in range(int(term.shape.get(key, 0)) - least[key])),
            ]
        )
        for term in terms
    )
    degrees = range(0 if statistic.expression == X else polynomial.lowest_degree, polynomial.degree + 1)
    if degrees.stop - degrees.start > MOST_DEGREE + 1:
        raise NotPolynomial
    coefficients = [tidy(polynomial[degree]) for degree in degrees]
    function = Add(*(value * power(statistic.expression, degree) for degree, value in enumerate(coefficients)))
    return _solved(coefficients, statistic, function, is_logarithm=False)


def _variable(terms: Sequence[Term], low: Expr, high: Expr) -> tuple[_Statistic, Callable[[Expr], Polynomial]]:
    """X, or exp(rate * X) where every exponential is a whole power of that; and how to read a leaf in it."""
    keys = {key for term in terms for key in term.shape if key != X}
    if not all(isinstance(key, Log) for key in keys):
        raise NotPolynomial

    def linear(leaf: Expr) -> Polynomial:
        if leaf != X:
            raise NotPolynomial
        return Polynomial({1: S.One})

    def rate_and_offset(leaf: Expr) -> tuple[Expr, Expr]:
        if not isinstance(leaf, Exp) or (line := expand_polynomial(leaf.args[0], X, linear)).degree != 1:
            raise NotPolynomial
        return line[1], line[0]

    rates = [term.shape[X] for term in terms if X in term.shape]
    rates += [rate_and_offset(leaf)[0] for key in keys for leaf in key.atoms(Exp) if leaf.has(X)]
    if not rates:
        return _Statistic(X, low, high, lambda value: value), linear
    measure = _common_measure(tidy(other / rates[0]) for other in rates)
    if not (direction := sign(rates[0])):
        raise NoClosedForm("the boundary equation has no closed form")
    rate = direction * rates[0] * measure

    def exponential(leaf: Expr) -> Polynomial:
        leaf_rate, offset = rate_and_offset(leaf)
        return Polynomial({int(tidy(leaf_rate / rate)): exp(offset)})

    at_low, at_high = (exp(end if end.is_Number and end.is_infinite else rate * end) for end in (low, high))
    return _Statistic(exp(rate * X), at_low, at_high, lambda value: log(value) / rate), exponential


def _solved(coefficients: Sequence[Expr], statistic: _Statistic, function: Expr, is_logarithm: bool) -> SignChart:
    polynomial = Polynomial.of(coefficients).without_leading_zeros()
    coefficients, roots = polynomial.coefficients, sign_changes(polynomial)
    if roots is None:
        raise NotPolynomial
    least, most = (statistic.at_low, statistic.at_high)[:: statistic.direction]
    below_most = [root for root in roots if is_less(root, most)]
    inside = [root for root in below_most if is_less(least, root)]
    last_sign = sign(coefficients[-1]) * (-1) ** (len(roots) - len(below_most))
    signs = tuple(last_sign * (-1) ** changes for changes in range(len(inside), -1, -1))
    working = Working(function, is_logarithm, statistic.expression, coefficients, tuple(roots))
    return SignChart(
        tuple(map(statistic.inverse, inside))[:: statistic.direction], signs[:: statistic.direction], working
    )
