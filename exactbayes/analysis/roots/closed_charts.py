"""The signs of a sum of terms in closed form, where the equation is a polynomial in one monotone statistic.

A term is weight * exp(constant + Σ coefficient * statistic), and a statistic is a function of X such as log(X). The
polynomial is the logarithm of the ratio of two terms, or else the sum with its denominators cleared. Its roots are
turned into values of X by undoing the statistic. With symbols, any step may open cases.

A *sign chart* lists the points at which a function changes sign, and its sign between them. To *open a case* is to
assume one sign for a formula in symbols whose sign is not known; the computation is run again for each other sign. A
term's `shape` maps its statistics to their coefficients, and a `key` is one of those statistics. NotPolynomial is
raised wherever the method does not apply.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import gcd, lcm

from sympy import Expr, Rational, S

from exactbayes.analysis.periodic import MonotoneWave, as_monotone_wave
from exactbayes.analysis.polynomials import (
    MOST_DEGREE,
    NotPolynomial,
    Polynomial,
    expand_polynomial,
    polynomial_product,
    polynomial_sum,
)
from exactbayes.analysis.products import split_constant
from exactbayes.analysis.roots.charts import SignChart, Working
from exactbayes.analysis.roots.inversion import inverse_at
from exactbayes.analysis.roots.polynomial_roots import sign_changes
from exactbayes.analysis.terms import Term, X
from exactbayes.errors import NoClosedForm
from exactbayes.symbolic.build import exp, log, power
from exactbayes.symbolic.functions.exponential import Exp, Log
from exactbayes.symbolic.nodes import INFINITIES, is_power
from exactbayes.symbolic.ordering import is_less
from exactbayes.symbolic.signs.proved import known_sign, sign
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.substitution import substitute

_MINUS_ONE = Term(S.NegativeOne, S.Zero, {})


@dataclass(frozen=True)
class _Statistic:
    """A strictly monotone function of X on an interval, with its limits at the two ends."""

    expression: Expr
    at_low: Expr
    at_high: Expr
    rises: bool = True
    wave: MonotoneWave | None = None  # the periodic function, if the statistic is the logarithm of one

    def inverse(self, value: Expr) -> Expr:
        """The X at which the statistic has a value that lies between its limits."""
        if self.wave is None:
            return inverse_at(self.expression, value)
        try:
            return self.wave.inverse(exp(value))
        except NoClosedForm:
            raise NotPolynomial from None


def closed_chart(terms: Sequence[Term], sides: Mapping[int, Sequence[Term]], low: Expr, high: Expr) -> SignChart | None:
    """The sign chart of the sum for low < X < high, if it has a closed form; otherwise None.

    `sides` maps 1 to the positive terms, and -1 to the negative ones.
    """
    try:
        if len(terms) == 2:
            return _ratio_against_one(sides[1][0].over(sides[-1][0].times(S.NegativeOne)), low, high)
        unit = terms[0].times(S(sign(terms[0].weight)))
        return _by_clearing_denominators([_without_zeros(term.over(unit)) for term in terms], low, high)
    except NotPolynomial:
        return None


def _without_zeros(term: Term) -> Term:
    """The term without the statistics whose coefficients are proved to be zero."""
    shape = {statistic: coefficient for statistic, coefficient in term.shape.items() if known_sign(coefficient) != 0}
    return Term(term.weight, term.constant, shape)


def _ratio_against_one(ratio: Term, low: Expr, high: Expr) -> SignChart:
    """The chart of ratio - 1, which is that of log(ratio), for a positive ratio."""
    ratio = _without_zeros(ratio)
    constant, shape = log(ratio.weight) + ratio.constant, ratio.shape
    for key in (*shape, X):
        square = power(key, 2)
        if shape.keys() <= {key, square} and (statistic := _as_monotone(key, low, high)):
            quadratic = Polynomial.of([constant, shape.get(key, S.Zero), shape.get(square, S.Zero)])
            return _solved(quadratic, statistic, Term(S.One, constant, shape).exponent, is_logarithm=True)
    return _with_whole_powers(Term(S.One, constant, shape), low, high)


def _with_whole_powers(ratio: Term, low: Expr, high: Expr) -> SignChart:
    """The chart of ratio - 1, as that of ratio^(1/scale) - 1 for a positive scale that makes the powers whole."""
    powers = [coefficient for statistic, coefficient in ratio.shape.items() if isinstance(statistic, Log)]
    if not powers:
        raise NotPolynomial
    direction = sign(powers[0])
    if not direction:
        shape = {statistic: value for statistic, value in ratio.shape.items() if value != powers[0]}
        return _ratio_against_one(Term(S.One, ratio.constant, shape), low, high)
    scale = direction * powers[0] * _common_measure(tidy(other / powers[0]) for other in powers)
    root = Term(S.One, ratio.constant / scale, {key: tidy(value / scale) for key, value in ratio.shape.items()})
    chart = _by_clearing_denominators([root, _MINUS_ONE], low, high)
    return replace(chart, working=chart.working and replace(chart.working, is_rooted=scale != 1))


def _common_measure(numbers: Iterable[Expr]) -> Rational:
    """The largest rational of which all the numbers are whole multiples. They must be rational."""
    numbers = list(numbers)
    if not all(number.is_Rational for number in numbers):
        raise NotPolynomial
    return Rational(gcd(*(number.p for number in numbers)), lcm(*(number.q for number in numbers)))


def _as_monotone(key: Expr, low: Expr, high: Expr) -> _Statistic | None:
    """The statistic with its limits, if it is of a kind that is proved monotone on the interval and can be undone."""
    if key == X:
        return _Statistic(X, low, high)
    if is_power(key) and key.args[0] == X:
        return _monotone_power(key, low, high)
    if isinstance(key, Log):
        return _monotone_logarithm(key, low, high)
    if isinstance(key, Exp):
        return _monotone_exponential(key, low, high)
    return None


def _monotone_power(key: Expr, low: Expr, high: Expr) -> _Statistic | None:
    """The statistic X^k, if X and k are proved positive."""
    exponent = key.args[1]
    if known_sign(low) not in (0, 1) or exponent.has(X) or known_sign(exponent) != 1:
        return None
    at_low = S.Zero if low == 0 else power(low, exponent)
    at_high = high if high is S.Infinity else power(high, exponent)
    return _Statistic(key, at_low, at_high)


def _monotone_logarithm(key: Log, low: Expr, high: Expr) -> _Statistic | None:
    """The statistic log(c ± X), or the logarithm of a periodic function that is monotone on the interval."""
    for direction in (1, -1):
        offset = key.argument - direction * X
        if not offset.has(X):
            ends = (end if end in INFINITIES else end + direction * offset for end in (low, high))
            at_low, at_high = (log(direction * end) for end in ends)
            return _Statistic(key, at_low, at_high, rises=direction > 0)
    wave = as_monotone_wave(key.argument, low, high)
    if wave is None:
        return None
    at_low, at_high = (substitute(key, {X: end}) for end in (low, high))
    return _Statistic(key, at_low, at_high, is_less(at_low, at_high), wave)


def _monotone_exponential(key: Exp, low: Expr, high: Expr) -> _Statistic | None:
    """The statistic exp(a X), if the sign of a is proved."""
    rate, variable = split_constant(key.argument)
    direction = known_sign(rate) if variable == X else None
    if not direction:
        return None
    at_low, at_high = (exp(direction * end if end in INFINITIES else rate * end) for end in (low, high))
    return _Statistic(key, at_low, at_high, rises=direction > 0)


def _by_clearing_denominators(terms: Sequence[Term], low: Expr, high: Expr) -> SignChart:
    """The chart of a sum of terms that are rational functions of X, or of one exponential of X."""
    logarithms = list(dict.fromkeys(key for term in terms for key in term.shape if key != X))
    if not all(isinstance(key, Log) for key in logarithms):
        raise NotPolynomial
    unknown = _Unknown(_common_rate(terms, logarithms))
    statistic = unknown.on(low, high)
    polynomial = _numerator(terms, logarithms, unknown)
    lowest = 0 if unknown.rate is None else polynomial.lowest_degree  # an exponential is positive, so it divides out
    if polynomial.degree - lowest > MOST_DEGREE:
        raise NotPolynomial
    polynomial = Polynomial.of(tidy(polynomial[degree]) for degree in range(lowest, polynomial.degree + 1))
    return _solved(polynomial, statistic, polynomial.at(statistic.expression), is_logarithm=False)


@dataclass(frozen=True)
class _Unknown:
    """The variable in which the sum is a polynomial: exp(rate * X) for a positive rate, or X if the rate is None."""

    rate: Expr | None

    def on(self, low: Expr, high: Expr) -> _Statistic:
        """The unknown with its limits on an interval."""
        if self.rate is None:
            return _Statistic(X, low, high)
        at_low, at_high = (exp(end if end in INFINITIES else self.rate * end) for end in (low, high))
        return _Statistic(exp(self.rate * X), at_low, at_high)

    def read(self, leaf: Expr) -> Polynomial:
        """The expression `leaf`, which must be X or exp(a X + b), as a multiple of a power of the unknown."""
        if self.rate is None:
            return _read_x(leaf)
        exponent = _linear_exponent(leaf)
        return Polynomial({int(tidy(exponent[1] / self.rate)): exp(exponent[0])})


def _read_x(leaf: Expr) -> Polynomial:
    """The polynomial X, which the leaf must be."""
    if leaf != X:
        raise NotPolynomial
    return Polynomial({1: S.One})


def _linear_exponent(leaf: Expr) -> Polynomial:
    """a X + b, where the leaf must be exp(a X + b)."""
    if not isinstance(leaf, Exp):
        raise NotPolynomial
    exponent = expand_polynomial(leaf.args[0], X, _read_x)
    if exponent.degree != 1:
        raise NotPolynomial
    return exponent


def _common_rate(terms: Sequence[Term], logarithms: Sequence[Expr]) -> Expr | None:
    """The largest r such that each exponential of X in the terms is a whole power of exp(r X), if they have any."""
    rates = [term.shape[X] for term in terms if X in term.shape]
    rates += [_linear_exponent(leaf)[1] for key in logarithms for leaf in key.atoms(Exp) if leaf.has(X)]
    if not rates:
        return None
    measure = _common_measure(tidy(other / rates[0]) for other in rates)
    direction = sign(rates[0])
    if not direction:
        raise NoClosedForm("the boundary equation has no closed form")
    return direction * rates[0] * measure


def _numerator(terms: Sequence[Term], logarithms: Sequence[Expr], unknown: _Unknown) -> Polynomial:
    """The sum as a polynomial in the unknown, with its denominators cleared and its common factors removed.

    A statistic log F with the coefficient k is a factor F^k of its term. The sum is divided by the least power that
    each F has in any term. F stands under a logarithm, so it is positive, and the result has the sign of the sum.
    """
    factors = {key: expand_polynomial(key.args[0], X, unknown.read) for key in logarithms}
    least = {key: _least_power(terms, key) for key in logarithms}
    summands = []
    for term in terms:
        parts = [Polynomial({0: term.weight * exp(term.constant)})]
        if X in term.shape:
            parts.append(unknown.read(Exp(term.shape[X] * X)))
        for key, factor in factors.items():
            parts += [factor] * (term.shape.get(key, S.Zero).p - least[key])
        summands.append(polynomial_product(parts))
    return polynomial_sum(summands)


def _least_power(terms: Sequence[Term], key: Expr) -> int:
    """The least coefficient that the statistic has in any term. All must be whole, and of moderate size."""
    powers = [term.shape.get(key, S.Zero) for term in terms]
    if not all(order.is_Integer and abs(order.p) <= MOST_DEGREE for order in powers):
        raise NotPolynomial
    return min(order.p for order in powers)


def _solved(polynomial: Polynomial, statistic: _Statistic, function: Expr, is_logarithm: bool) -> SignChart:
    """The chart in X of polynomial(statistic). `function` is the same as a formula, for a derivation to show."""
    polynomial = polynomial.without_leading_zeros()
    roots = sign_changes(polynomial)
    if roots is None:
        raise NotPolynomial
    least, most = (statistic.at_low, statistic.at_high) if statistic.rises else (statistic.at_high, statistic.at_low)
    below_most = [root for root in roots if is_less(root, most)]
    inside = [root for root in below_most if is_less(least, root)]
    last_sign = sign(polynomial.leading) * (-1) ** (len(roots) - len(below_most))
    signs = [last_sign * (-1) ** changes for changes in range(len(inside), -1, -1)]
    points = [statistic.inverse(root) for root in inside]
    if not statistic.rises:
        points.reverse()
        signs.reverse()
    working = Working(
        function, is_logarithm, statistic.expression, polynomial.coefficients, tuple(roots), rises=statistic.rises
    )
    return SignChart(tuple(points), tuple(signs), working)
