"""The standard integrals from low to high that the table reduces to. Each raises NoClosedForm where it fails."""

from collections.abc import Callable

from sympy import Add, Expr, S

from exactbayes.analysis.polynomials import Polynomial
from exactbayes.analysis.products import value_at
from exactbayes.errors import NoClosedForm
from exactbayes.special.incomplete import beta_below, gamma_above, gamma_below
from exactbayes.symbolic.build import INFINITIES, absolute, atan, exp, gamma, log, phi, power, sqrt
from exactbayes.symbolic.ordering import is_less
from exactbayes.symbolic.signs.proved import is_positive, known_sign, sign
from exactbayes.symbolic.simplify.tidy import tidy


def require(condition: object) -> None:
    if not condition:
        raise NoClosedForm("the integral has no closed form")


def shifted(end: Expr, origin: Expr, direction: int = 1) -> Expr:
    return direction * (end if end in INFINITIES else tidy(end - origin))


def _monomial(end: Expr, degree: Expr, factor: Expr = S.One) -> Expr:
    """factor * end^degree as a limit, for factor > 0, end in [0, ∞] and degree ≠ 0."""
    if end is S.Infinity or known_sign(end) == 0:
        return S.Infinity if is_positive(degree) == (end is S.Infinity) else S.Zero
    return factor * power(end, degree)


def power_integral(rise: Expr, low: Expr, high: Expr) -> Expr:
    """u^(rise - 1), for u > 0."""
    ends = [_monomial(end, rise) if sign(rise) else log(end) for end in (low, high)]
    require(not any(end in INFINITIES for end in ends))
    return (ends[1] - ends[0]) / (rise if sign(rise) else 1)


def exponential_integral(multiplier: Polynomial, rate: Expr, offset: Expr, low: Expr, high: Expr) -> Expr:
    """P(x) exp(rate x + offset), whose antiderivative is Q(x) exp(rate x + offset), where Q' + rate Q = P."""
    factor: Polynomial = {}
    for degree in range(max(multiplier), -1, -1):
        factor[degree] = (multiplier.get(degree, S.Zero) - (degree + 1) * factor.get(degree + 1, S.Zero)) / rate

    def at(end: Expr) -> Expr:
        if end in INFINITIES:
            require(sign(rate) * end is S.NegativeInfinity)
            return S.Zero
        return tidy(value_at(factor, end)) * exp(tidy(rate * end + offset))

    return at(high) - at(low)


def gaussian_integral(multiplier: Polynomial, variance: Expr, peak: Expr, low: Expr, high: Expr) -> Expr:
    """P(y) exp(peak - y²/(2 variance)). By parts, M(k) = variance ((k - 1) M(k - 2) - [y^(k-1) exp(...)])."""
    sd = sqrt(variance)

    def edge(end: Expr, degree: int) -> Expr:
        return S.Zero if end in INFINITIES else power(end, degree) * exp(tidy(peak - end**2 / (2 * variance)))

    start, stop = (end if end in INFINITIES else end / sd for end in (low, high))
    upper_side = high is S.Infinity or known_sign(low) == 1
    mass = phi(-start) - phi(-stop) if upper_side else phi(stop) - phi(start)
    moments = {-1: S.Zero, 0: exp(peak) * sqrt(2 * S.Pi) * sd * mass}
    for k in range(1, max(multiplier) + 1):
        moments[k] = variance * ((k - 1) * moments[k - 2] + edge(low, k - 1) - edge(high, k - 1))
    return Add(*(value * moments[degree] for degree, value in multiplier.items()))


def gamma_integral(rise: Expr, rate: Expr, degree: Expr, low: Expr, high: Expr) -> Expr:
    """u^(rise - 1) exp(-rate u^degree), for u > 0, by v = rate u^degree."""
    require(is_positive(rate) and sign(degree) and is_positive(shape := tidy(rise / degree)))
    start, stop = (_monomial(end, degree, rate) for end in (low, high)[:: sign(degree)])

    def above(v: Expr) -> Expr:
        return S.Zero if v is S.Infinity else S.One if v is S.Zero else gamma_above(shape, v)

    mass = gamma_below(shape, stop) if start is S.Zero and stop is not S.Infinity else above(start) - above(stop)
    return gamma(shape) * power(rate, -shape) / (sign(degree) * degree) * mass


def binomial_integral(rise: Expr, base: tuple[Expr, Expr, Expr], order: Expr, low: Expr, high: Expr) -> Expr:
    """u^(rise - 1) (constant + slope u^degree)^order for u > 0, where `base` is (constant, slope, degree)."""
    constant, slope, degree = base
    require(sign(constant) and sign(slope) and sign(degree))
    if sign(constant) < 0:
        require(sign(slope) > 0)
        return binomial_integral(rise + degree * order, (slope, constant, -degree), order, low, high)
    ratio, shape = sign(slope) * slope / constant, tidy(rise / degree)
    ends = [_monomial(end, degree, ratio) for end in (low, high)[:: sign(degree)]]  # of v = ratio u^degree
    factor = power(constant, order) * power(ratio, -shape) / (sign(degree) * degree)
    require(sign(slope) > 0 or not is_less(S.One, ends[1]))
    if shape is S.One:
        return factor * power_integral(
            order + 1, *(shifted(v, -S(sign(slope)), sign(slope)) for v in ends[:: sign(slope)])
        )
    if sign(slope) > 0:  # w = v / (1 + v)
        return factor * _beta(shape, -order - shape, *(S.One if v is S.Infinity else v / (1 + v) for v in ends))
    return factor * _beta(shape, order + 1, *ends)


def _beta(first: Expr, second: Expr, low: Expr, high: Expr) -> Expr:
    """w^(first - 1) (1 - w)^(second - 1)."""
    require(is_positive(first) and is_positive(second))
    from_zero, to_one = known_sign(low) == 0, known_sign(1 - high) == 0
    if to_one:
        mass = S.One if from_zero else beta_below(second, first, tidy(1 - low))
    else:
        mass = beta_below(first, second, high) - (0 if from_zero else beta_below(first, second, low))
    return gamma(first) * gamma(second) / gamma(first + second) * mass


def fraction_antiderivative(multiplier: Polynomial, square: Expr | None, order: int) -> Callable[[Expr], Expr]:
    """Of P(y) / (y² + square)^order, or of P(y) / y^order if `square` is None.

    At ±∞ the powers and logarithms of y are left out: they cancel where the whole integral converges.
    """

    def of_power(degree: int, y: Expr) -> Expr:
        return S.Zero if y in INFINITIES else log(absolute(y)) if degree == -1 else power(y, degree + 1) / (degree + 1)

    def at(y: Expr) -> Expr:
        if square is None:
            return Add(*(value * of_power(degree - order, y) for degree, value in multiplier.items()))
        is_far, width = y in INFINITIES, sqrt(square)
        base = S.One if is_far else tidy(y**2 + square)
        table = {(k, 0): of_power(k, y) for k in range(max(multiplier) + 1)}  # of y^k / base^n
        table[0, 1], table[1, 1] = atan(y if is_far else y / width) / width, log(base) / 2
        for n in range(1, order + 1):
            if n > 1:
                falling = S.Zero if is_far else power(base, 1 - n) / (2 * n - 2)
                table[1, n] = -falling
                table[0, n] = ((0 if is_far else y * falling) + table[0, n - 1] * (2 * n - 3) / (2 * n - 2)) / square
            for k in range(2, max(multiplier) + 1):
                table[k, n] = table[k - 2, n - 1] - square * table[k - 2, n]
        return Add(*(value * table[degree, order] for degree, value in multiplier.items()))

    return at
