"""The standard integrals that the table of `antiderivatives` reduces to, each from `low` to `high`.

Each checks its own conditions, and raises NoClosedForm if they fail or if it diverges.
"""

from typing import NamedTuple, NoReturn

from sympy import Add, Expr, S

from exactbayes.analysis.polynomials import Polynomial
from exactbayes.errors import NoClosedForm
from exactbayes.special.incomplete import beta_below, gamma_above, gamma_below
from exactbayes.symbolic.build import absolute, atan, exp, gamma, log, phi, power, sqrt
from exactbayes.symbolic.nodes import INFINITIES
from exactbayes.symbolic.ordering import is_less
from exactbayes.symbolic.signs.proved import is_positive, known_sign, sign
from exactbayes.symbolic.simplify.tidy import tidy

NO_CLOSED_FORM = "the integral has no closed form"


class TwoTerms(NamedTuple):
    """constant + slope * u^degree."""

    constant: Expr
    slope: Expr
    degree: Expr


def give_up() -> NoReturn:
    """Abandon the integration rule that is being tried, by raising NoClosedForm, so that the next is tried."""
    raise NoClosedForm(NO_CLOSED_FORM)


def require(condition: object) -> None:
    """Abandon the integration rule that is being tried, as `give_up` does, unless the condition holds."""
    if not condition:
        give_up()


def shifted(limit: Expr, origin: Expr, direction: int = 1) -> Expr:
    """direction * (limit - origin), where the limit may be infinite."""
    return direction * (limit if limit in INFINITIES else tidy(limit - origin))


def ascending(low: Expr, high: Expr, direction: int) -> tuple[Expr, Expr]:
    """The limits in the order in which their images ascend, under a map that rises (direction 1) or falls (-1)."""
    return (low, high) if direction > 0 else (high, low)


def _monomial_at(limit: Expr, degree: Expr, factor: Expr = S.One) -> Expr:
    """factor * u^degree as u tends to the limit in [0, ∞], for factor > 0 and degree ≠ 0."""
    if limit is S.Infinity or known_sign(limit) == 0:
        return S.Infinity if is_positive(degree) == (limit is S.Infinity) else S.Zero
    return factor * power(limit, degree)


def power_integral(a: Expr, low: Expr, high: Expr) -> Expr:
    """∫ u^(a - 1) du, for u > 0."""
    is_logarithm = not sign(a)
    start, stop = (log(limit) if is_logarithm else _monomial_at(limit, a) for limit in (low, high))
    require(start not in INFINITIES and stop not in INFINITIES)
    return stop - start if is_logarithm else (stop - start) / a


def exponential_integral(multiplier: Polynomial, rate: Expr, offset: Expr, low: Expr, high: Expr) -> Expr:
    """∫ P(x) exp(rate x + offset) dx = [Q(x) exp(rate x + offset)], where Q' + rate Q = P and the rate is not zero."""
    q: dict[int, Expr] = {}
    for degree in range(multiplier.degree, -1, -1):
        q[degree] = (multiplier[degree] - (degree + 1) * q.get(degree + 1, S.Zero)) / rate

    def antiderivative_at(limit: Expr) -> Expr:
        if limit in INFINITIES:
            require(sign(rate) * limit is S.NegativeInfinity)
            return S.Zero
        return tidy(Polynomial(q).at(limit)) * exp(tidy(rate * limit + offset))

    return antiderivative_at(high) - antiderivative_at(low)


def gaussian_integral(multiplier: Polynomial, variance: Expr, peak: Expr, low: Expr, high: Expr) -> Expr:
    """∫ P(y) g(y) dy, where g(y) = exp(peak - y² / (2 variance)).

    By parts, the moments M(k) = ∫ y^k g obey M(k) = variance ((k - 1) M(k - 2) - [y^(k-1) g]).
    """
    sd = sqrt(variance)

    def boundary_term(y: Expr, degree: int) -> Expr:
        """y^degree g(y)."""
        return S.Zero if y in INFINITIES else power(y, degree) * exp(tidy(peak - y**2 / (2 * variance)))

    start, stop = (limit if limit in INFINITIES else limit / sd for limit in (low, high))
    is_upper_tail = high is S.Infinity or known_sign(low) == 1
    mass = phi(-start) - phi(-stop) if is_upper_tail else phi(stop) - phi(start)
    moments = {-1: S.Zero, 0: exp(peak) * sqrt(2 * S.Pi) * sd * mass}
    for k in range(1, multiplier.degree + 1):
        moments[k] = variance * ((k - 1) * moments[k - 2] + boundary_term(low, k - 1) - boundary_term(high, k - 1))
    return Add(*(coefficient * moments[degree] for degree, coefficient in multiplier.items()))


def gamma_integral(a: Expr, rate: Expr, degree: Expr, low: Expr, high: Expr) -> Expr:
    """∫ u^(a - 1) exp(-rate u^degree) du, for u > 0. By v = rate u^degree it is an incomplete gamma function."""
    require(is_positive(rate) and sign(degree))
    shape = tidy(a / degree)
    require(is_positive(shape))
    start, stop = (_monomial_at(limit, degree, rate) for limit in ascending(low, high, sign(degree)))
    if start is S.Zero and stop is not S.Infinity:
        mass = gamma_below(shape, stop)
    else:
        mass = _gamma_mass_above(shape, start) - _gamma_mass_above(shape, stop)
    return gamma(shape) * power(rate, -shape) / (sign(degree) * degree) * mass


def _gamma_mass_above(shape: Expr, v: Expr) -> Expr:
    """The regularised upper incomplete gamma function Q(shape, v), for v in [0, ∞]."""
    if v is S.Infinity:
        return S.Zero
    return S.One if v is S.Zero else gamma_above(shape, v)


def binomial_integral(a: Expr, base: TwoTerms, order: Expr, low: Expr, high: Expr) -> Expr:
    """∫ u^(a - 1) (constant + slope u^degree)^order du, for u > 0.

    By v = |slope / constant| u^degree it is a multiple of ∫ v^(shape - 1) (1 ± v)^order dv, with shape = a / degree.
    """
    constant, slope, degree = base
    require(sign(constant) and sign(slope) and sign(degree))
    side = sign(slope)
    if sign(constant) < 0:  # take u^degree out of the base
        require(side > 0)
        return binomial_integral(a + degree * order, TwoTerms(slope, constant, -degree), order, low, high)
    ratio, shape = side * slope / constant, tidy(a / degree)
    start, stop = (_monomial_at(limit, degree, ratio) for limit in ascending(low, high, sign(degree)))
    factor = power(constant, order) * power(ratio, -shape) / (sign(degree) * degree)
    require(side > 0 or not is_less(S.One, stop))
    if shape is S.One:  # by w = 1 ± v
        start, stop = (shifted(v, -S(side), side) for v in ascending(start, stop, side))
        return factor * power_integral(order + 1, start, stop)
    if side > 0:  # by w = v / (1 + v)
        start, stop = (S.One if v is S.Infinity else v / (1 + v) for v in (start, stop))
        return factor * _beta_integral(shape, -order - shape, start, stop)
    return factor * _beta_integral(shape, order + 1, start, stop)


def _beta_integral(a: Expr, b: Expr, low: Expr, high: Expr) -> Expr:
    """∫ w^(a - 1) (1 - w)^(b - 1) dw, for 0 < w < 1."""
    require(is_positive(a) and is_positive(b))
    from_zero, to_one = known_sign(low) == 0, known_sign(1 - high) == 0
    if to_one:
        mass = S.One if from_zero else beta_below(b, a, tidy(1 - low))
    else:
        mass = beta_below(a, b, high) - (0 if from_zero else beta_below(a, b, low))
    return gamma(a) * gamma(b) / gamma(a + b) * mass


def over_power_antiderivative(multiplier: Polynomial, order: int, y: Expr) -> Expr:
    """An antiderivative of P(y) / y^order, at y.

    At ±∞ the powers and logarithms of y are left out: they cancel where the whole integral converges.
    """
    return Add(*(coefficient * _power_antiderivative(k - order, y) for k, coefficient in multiplier.items()))


def over_quadratic_antiderivative(multiplier: Polynomial, square: Expr, order: int, y: Expr) -> Expr:
    """An antiderivative of P(y) / (y² + square)^order, at y, for square > 0. At ±∞ powers and logarithms are left out.

    It fills a table of I(k, n) = ∫ y^k / (y² + square)^n by the textbook's reduction formulas.
    """
    is_infinite = y in INFINITIES
    width = sqrt(square)
    base = S.One if is_infinite else tidy(y**2 + square)
    table = {(k, 0): _power_antiderivative(k, y) for k in range(multiplier.degree + 1)}
    table[0, 1] = atan(y if is_infinite else y / width) / width
    table[1, 1] = log(base) / 2
    for n in range(2, order + 1):
        falling = S.Zero if is_infinite else power(base, 1 - n) / (2 * n - 2)
        boundary_term = S.Zero if is_infinite else y * falling
        table[0, n] = (boundary_term + table[0, n - 1] * (2 * n - 3) / (2 * n - 2)) / square
        table[1, n] = -falling
    for n in range(1, order + 1):
        for k in range(2, multiplier.degree + 1):
            table[k, n] = table[k - 2, n - 1] - square * table[k - 2, n]
    return Add(*(coefficient * table[k, order] for k, coefficient in multiplier.items()))


def _power_antiderivative(degree: int, y: Expr) -> Expr:
    """y^(degree + 1) / (degree + 1), or log |y| for the degree -1. At ±∞ it is left out, as 0."""
    if y in INFINITIES:
        return S.Zero
    return log(absolute(y)) if degree == -1 else power(y, degree + 1) / (degree + 1)
