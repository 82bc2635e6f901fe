"""Densities and Bayes errors computed with mpmath alone, and random problems to hold the product against them."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

import mpmath
from mpmath import binomial, exp, gamma, inf, log, mpf, pi, sqrt


@dataclass(frozen=True)
class Model:
    """A distribution as the product reads it, and its density. `edges` are the ends of its support and its kinks."""

    text: str
    formula: Callable
    edges: tuple
    is_discrete: bool = False
    parts: tuple = ()

    def density(self, x):
        if self.parts:
            return sum(real(weight) * part.density(x) for weight, part in self.parts)
        low, high = real(self.edges[0]), real(self.edges[-1])
        return self.formula(mpf(x)) if (low <= x <= high if self.is_discrete else low < x < high) else mpf(0)


def real(number):
    """At the working precision."""
    return mpf(number.numerator) / number.denominator if isinstance(number, Fraction) else mpf(number)


def _model(template, parameters, formula, edges, is_discrete=False):
    return Model(template.format(*parameters), lambda x: formula(x, *map(real, parameters)), edges, is_discrete)


def _place(chance):
    return Fraction(chance.randint(-12, 12), 4)


def _size(chance):
    return Fraction(chance.randint(2, 14), 4)


def _probability(chance):
    return Fraction(chance.randint(2, 18), 20)


def _ascending(chance, count):
    return tuple(Fraction(point, 4) for point in sorted(chance.sample(range(-12, 13), count)))


def _whole(low, high):
    return lambda chance: chance.randint(low, high)


def _family(template, drawers, formula, edges, is_discrete=False):
    """`edges` may be a function of the parameters."""

    def draw(chance):
        parameters = drawers(chance) if callable(drawers) else [drawer(chance) for drawer in drawers]
        return _model(template, parameters, formula, edges(*parameters) if callable(edges) else edges, is_discrete)

    return draw


def _gamma_density(x, shape, rate):
    return rate**shape * x ** (shape - 1) * exp(-rate * x) / gamma(shape)


def _student(x, df, location, scale):
    return (1 + ((x - location) / scale) ** 2 / df) ** (-(df + 1) / 2) / (sqrt(df) * mpmath.beta(df / 2, 0.5) * scale)


def _triangle(x, low, mode, high):
    return 2 / (high - low) * min((x - low) / (mode - low), (high - x) / (high - mode))


def _table(chance):
    weights = [chance.randint(1, 9) for _ in range(3)]
    return [Fraction(weight, sum(weights)) for weight in weights]


_LINE, _HALF, _SHAPED = (-inf, inf), (0, inf), (_place, _size)
CONTINUOUS = {
    "Normal": _family("N({}, sd={})", _SHAPED, mpmath.npdf, _LINE),
    "Uniform": _family("Uniform({}, {})", lambda c: _ascending(c, 2), lambda x, a, b: 1 / (b - a), lambda *ends: ends),
    "Triangular": _family("Triangular({}, {}, {})", lambda c: _ascending(c, 3), _triangle, lambda *ends: ends),
    "Exponential": _family("Exponential(scale={})", [_size], lambda x, s: exp(-x / s) / s, _HALF),
    "Gamma": _family("Gamma({}, rate={})", [_size, _size], _gamma_density, _HALF),
    "ChiSquared": _family("ChiSquared({})", [_whole(1, 7)], lambda x, k: _gamma_density(x, k / 2, mpf(0.5)), _HALF),
    "Beta": _family(
        "Beta({}, {})", [_size, _size], lambda x, a, b: x ** (a - 1) * (1 - x) ** (b - 1) / mpmath.beta(a, b), (0, 1)
    ),
    "Laplace": _family(
        "Laplace({}, {})", _SHAPED, lambda x, m, s: exp(-abs(x - m) / s) / (2 * s), lambda m, s: (-inf, m, inf)
    ),
    "Cauchy": _family("Cauchy({}, {})", _SHAPED, lambda x, m, s: _student(x, mpf(1), m, s), _LINE),
    "Logistic": _family("Logistic({}, {})", _SHAPED, lambda x, m, s: mpmath.sech((x - m) / s / 2) ** 2 / 4 / s, _LINE),
    "StudentT": _family("StudentT({}, {}, {})", [_whole(2, 9), _place, _size], _student, _LINE),
    "Rayleigh": _family("Rayleigh({})", [_size], lambda x, s: x / s**2 * exp(-(x**2) / (2 * s**2)), _HALF),
    "Weibull": _family(
        "Weibull({}, {})", [_size, _size], lambda x, k, s: k / s * (x / s) ** (k - 1) * exp(-((x / s) ** k)), _HALF
    ),
    "LogNormal": _family(
        "LogNormal({}, {})", [_probability, _probability], lambda x, m, s: mpmath.npdf(log(x), m, s) / x, _HALF
    ),
    "Density": _family(
        "Density(3 (1 - (x/({0}))^2) / (4 ({0})), -{0}, {0})",
        [_size],
        lambda x, a: 3 * (1 - (x / a) ** 2) / (4 * a),
        lambda a: (-a, a),
    ),
}
DISCRETE = {
    name: _family(*row, is_discrete=True)
    for name, row in {
        "Bernoulli": ("Bernoulli({})", [_probability], lambda r, p: p if r else 1 - p, (0, 1)),
        "Binomial": (
            "Binomial({}, {})",
            [_whole(1, 40), _probability],
            lambda r, n, p: binomial(n, r) * p**r * (1 - p) ** (n - r),
            lambda n, p: (0, n),
        ),
        "Poisson": ("Poisson({})", [_size], lambda r, rate: rate**r * exp(-rate) / gamma(r + 1), _HALF),
        "Geometric": (
            "Geometric({}, start={})",
            [lambda c: Fraction(c.randint(6, 18), 20), _whole(0, 1)],
            lambda r, p, start: p * (1 - p) ** (r - start),
            lambda p, start: (start, inf),
        ),
        "NegativeBinomial": (
            "NegativeBinomial({}, {})",
            [_whole(1, 6), lambda c: Fraction(c.randint(7, 18), 20)],
            lambda r, k, p: binomial(r + k - 1, r) * p**k * (1 - p) ** r,
            _HALF,
        ),
        "Hypergeometric": (
            "Hypergeometric({}, {}, {})",
            [_whole(20, 30), _whole(1, 20), _whole(1, 20)],
            lambda r, size, good, n: binomial(good, r) * binomial(size - good, n - r) / binomial(size, n),
            lambda size, good, n: (max(0, n + good - size), min(good, n)),
        ),
        "BetaBinomial": (
            "BetaBinomial({}, {}, {})",
            [_whole(1, 30), _size, _size],
            lambda r, n, a, b: binomial(n, r) * mpmath.beta(r + a, n - r + b) / mpmath.beta(a, b),
            lambda n, a, b: (0, n),
        ),
        "DiscreteUniform": (
            "DiscreteUniform({}, {})",
            [_whole(-3, 3), _whole(3, 12)],
            lambda r, a, b: 1 / (b - a + 1),
            lambda *ends: ends,
        ),
        "Categorical": ("Categorical([{}, {}, {}])", _table, lambda r, *table: table[int(r)], (0, 2)),
    }.items()
}
OUTCOMES = range(-3, 400)  # the discrete models leave less than 1e-55 beyond these


def random_model(chance, families):
    """One of the families or, one time in four, a mixture of two."""
    first, second = (chance.choice(list(families.values()))(chance) for _ in range(2))
    if chance.random() > 0.25:
        return first
    weight = _probability(chance)
    text, edges = f"({weight}) {first.text} + ({1 - weight}) {second.text}", first.edges + second.edges
    return Model(text, None, edges, first.is_discrete, ((weight, first), (1 - weight, second)))


def random_problem(chance, classes=2, families=None):
    """Priors and models."""
    families = families or chance.choice([CONTINUOUS, CONTINUOUS, DISCRETE])
    weights = [chance.randint(1, 9) for _ in range(classes)]
    return [Fraction(weight, sum(weights)) for weight in weights], [random_model(chance, families) for _ in weights]


def integral(function, low, high):
    """Tanh-sinh quadrature, with x = end ± t² at each end so that a pole like x^(-1/2) does no harm."""
    middle = (low + high) / 2 if low > -inf and high < inf else low + 1 if low > -inf else high - 1 if high < inf else 0
    halves = ((low, 1), (high, -1))
    return sum(
        mpmath.quad(function, sorted([middle, middle - 8 * side, end]))
        if mpmath.isinf(end)
        else mpmath.quad(
            lambda t, end=end, side=side: 2 * t * function(end + side * t * t), [0, sqrt(abs(middle - end))]
        )
        for end, side in halves
    )


def cells(models, least_at):
    """Intervals on which the densities are smooth and `least_at` is constant, found on a fine grid and by bisection."""
    edges = sorted({real(edge) for model in models for edge in model.edges} | {-inf, inf})
    finite = [edge for edge in edges if not mpmath.isinf(edge)]
    grid = [mpf(step) / 32 + pi / 1000 for step in range(-500, 500)]
    grid += [side * mpf(1.04) ** step for side in (1, -1) for step in (*range(70, 150), *range(150, 2000, 8))]
    grid += [edge + side * mpf(2) ** -step for edge in finite for side in (1, -1) for step in range(5, 100)]
    points = []
    for low, high in pairwise(edges):
        inner = [(x, least_at(x)) for x in sorted(x for x in grid if low < x < high)]
        points.append(low)
        for (left, before), (end, after) in pairwise(inner):
            while before != after:  # a narrow region may lie between two points of the grid
                right = end
                for _ in range(mpmath.mp.prec // 2):
                    middle = (left + right) / 2
                    left, right = (middle, right) if least_at(middle) == before else (left, middle)
                points.append(right)
                left, before = right, least_at(right)
    return list(pairwise([*points, inf]))


def least_risk(priors, models, loss=None):
    """The total of the least Σ loss * prior * density: by default the Bayes error. Half the digits hold."""
    loss = loss or [[int(action != true) for true in range(len(models))] for action in range(len(models))]

    def joint(x):
        return [real(prior) * model.density(x) for prior, model in zip(priors, models, strict=True)]

    def risks(x):
        heights = joint(x)
        return [mpmath.fdot(map(real, row), heights) for row in loss]

    def least_at(x):
        each = risks(x)
        best = min(each)
        return next(action for action, risk in enumerate(each) if risk <= best + abs(best) * mpmath.eps * 2**20)

    if models[0].is_discrete:
        return mpmath.fsum(min(risks(r)) for r in OUTCOMES)
    return mpmath.fsum(integral(lambda x: min(risks(x)), low, high) for low, high in cells(models, least_at))
