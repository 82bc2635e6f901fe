"""Integrals of a polynomial times an exponential times waves, such as ∫ x e^(-x) sin²(2x) dx, in closed form.

A *wave* is g(X) = f(aX + b) for a periodic f with f'' = -f, so that g'' = -a² g. A product of waves is first written
as a sum of waves, by `Function.product_as_sum`.
"""

from collections.abc import Mapping

from sympy import Add, Expr, S

from exactbayes.analysis.derivatives import derivative
from exactbayes.analysis.integrals.standard import give_up
from exactbayes.analysis.polynomials import Polynomial, read_line, read_polynomial
from exactbayes.analysis.products import ProductForm, summands, varies
from exactbayes.analysis.terms import X
from exactbayes.symbolic.build import divide, exp, power
from exactbayes.symbolic.functions.base import Function
from exactbayes.symbolic.nodes import INFINITIES
from exactbayes.symbolic.signs.proved import sign
from exactbayes.symbolic.substitution import substitute

_MOST_FACTORS = 24
_MOST_WAVES = 64  # in the sum that a product becomes


def wave_integral(product: ProductForm, low: Expr, high: Expr) -> Expr:
    """∫ P(X) exp(cX + d) Π waves dX from low to high. It raises NoClosedForm for any other product."""
    waves = _as_sum_of_waves(product.powers)
    multiplier, exponent = read_polynomial(product.multiplier), read_polynomial(product.exponent)
    if multiplier is None or exponent is None or exponent.degree > 1:
        give_up()
    rate = exponent[1] if sign(exponent[1]) else S.Zero
    cofactor = Add(*(constant * _cofactor(multiplier, rate, wave) for constant, wave in summands(waves)))

    def antiderivative_at(end: Expr) -> Expr:
        if end not in INFINITIES:
            return exp(exponent.at(end)) * substitute(cofactor, {X: end})
        if sign(rate) * sign(end) >= 0:
            give_up()
        return S.Zero

    return antiderivative_at(high) - antiderivative_at(low)


def _as_sum_of_waves(powers: Mapping[Expr, Expr]) -> Expr:
    """Π base^order, for one or more waves with whole positive orders, as a constant plus multiples of waves."""
    factors: list[Function] = []
    for base, order in powers.items():
        if not isinstance(base, Function) or base.period is None:
            give_up()
        if not (order.is_Integer and 0 < order.p <= _MOST_FACTORS):
            give_up()
        factors += [base] * order.p
    if not 0 < len(factors) <= _MOST_FACTORS:
        give_up()
    total: Expr = factors[0]
    for factor in factors[1:]:
        terms = [constant * _product(factor, wave) for constant, wave in summands(total)]
        total = Add(*terms)
        if len(Add.make_args(total)) > _MOST_WAVES:
            give_up()
    return total


def _product(factor: Function, wave: Expr) -> Expr:
    """factor * wave as a sum of waves, where `wave` may also be 1."""
    if not varies(wave):
        return wave * factor
    total = factor.product_as_sum(wave)
    if total is None:
        give_up()
    return total


def _cofactor(polynomial: Polynomial, rate: Expr, wave: Expr) -> Expr:
    """The F for which e^(cX) F is an antiderivative of P e^(cX) g, where c is the rate and g is a wave or 1.

    e^(cX) H(g) is an antiderivative of e^(cX) g, for H(g) = (c g - g')/(c² + a²).
    By parts, F = Σ (-1)^k P^(k) H^(k+1)(g).
    """
    frequency = _frequency(wave) if varies(wave) else S.Zero
    if rate is S.Zero and frequency is S.Zero:
        return polynomial.antiderivative().at(X) * wave
    slope, squared_frequency = derivative(wave, X), power(frequency, 2)
    scale = divide(S.One, power(rate, 2) + squared_frequency)
    of_wave, of_slope = S.One, S.Zero  # H^k(g) is of_wave g + of_slope g'
    terms = []
    for order in range(polynomial.degree + 1):
        of_wave, of_slope = scale * (rate * of_wave + squared_frequency * of_slope), scale * (rate * of_slope - of_wave)
        terms.append((-1) ** order * polynomial.at(X) * (of_wave * wave + of_slope * slope))
        polynomial = polynomial.derivative()
    return Add(*terms)


def _frequency(wave: Expr) -> Expr:
    """The frequency a of a wave f(aX + b). Raises NoClosedForm unless the expression is a wave, with a ≠ 0."""
    if not isinstance(wave, Function):
        give_up()
    line, alone = read_line(wave.argument), wave.rebuilt(X)
    if line is None or derivative(derivative(alone, X), X) != -alone:
        give_up()
    return line[0]
