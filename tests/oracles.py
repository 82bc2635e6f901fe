"""Densities and Bayes errors computed with mpmath alone, and random problems to hold the product against them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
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
    distribution_function: Callable | None = None
    is_valid: Callable = lambda: True

    @property
    def components(self):
        """The weights and the models that it mixes, none of them a mixture."""
        if not self.parts:
            return [(1, self)]
        return [(weight * inner, model) for weight, part in self.parts for inner, model in part.components]

    def density(self, x):
        if self.parts:
            return sum(real(weight) * part.density(x) for weight, part in self.parts)
        low, high = real(self.edges[0]), real(self.edges[-1])
        return self.formula(mpf(x)) if (low <= x <= high if self.is_discrete else low < x < high) else mpf(0)

    def below(self, x):
        """P(X < x), for a continuous model."""
        if self.parts:
            return sum(real(weight) * part.below(x) for weight, part in self.parts)
        if x <= real(self.edges[0]):
            return mpf(0)
        return mpf(1) if x >= real(self.edges[-1]) else self.distribution_function(x)


def real(number):
    """At the working precision."""
    return mpf(number.numerator) / number.denominator if isinstance(number, Fraction) else mpf(number)


@dataclass(frozen=True)
class Family:
    """`drawers` has a function that draws each parameter, or is one that draws them all. `edges` may be a function of
    the parameters. A discrete family has no `distribution_function`. `requires` is what the drawers' ranges omit."""

    template: str
    drawers: Sequence | Callable
    formula: Callable
    edges: tuple | Callable
    distribution_function: Callable | None = None
    requires: Callable = lambda *parameters: True

    def __call__(self, chance):
        return self.of(*self.parameters(chance))

    def parameters(self, chance):
        return self.drawers(chance) if callable(self.drawers) else [drawer(chance) for drawer in self.drawers]

    def of(self, *parameters):
        """With symbols among the parameters, only the model's text has a use."""
        reals = cache(lambda precision: [real(parameter) for parameter in parameters])
        return Model(
            self.template.format(*parameters),
            lambda x: self.formula(x, *reals(mpmath.mp.prec)),
            self.edges(*parameters) if callable(self.edges) else self.edges,
            self.distribution_function is None,
            distribution_function=lambda x: self.distribution_function(x, *reals(mpmath.mp.prec)),
            is_valid=lambda: self.requires(*parameters),
        )


def mixture(*parts):
    """Each part is a weight and a model."""
    text = " + ".join(f"({weight}) {model.text}" for weight, model in parts)
    edges = tuple(edge for _, model in parts for edge in model.edges)
    models = [model for _, model in parts]
    return Model(text, None, edges, models[0].is_discrete, parts, is_valid=lambda: all(m.is_valid() for m in models))


def place(chance):
    return Fraction(chance.randint(-12, 12), 4)


def size(chance):
    return Fraction(chance.randint(2, 14), 4)


def probability(chance):
    return Fraction(chance.randint(2, 18), 20)


def shares(chance, count):
    """Positive fractions that sum to 1."""
    weights = [chance.randint(1, 9) for _ in range(count)]
    return [Fraction(weight, sum(weights)) for weight in weights]


def _ascending(count):
    return lambda chance: tuple(Fraction(point, 4) for point in sorted(chance.sample(range(-12, 13), count)))


def _whole(low, high):
    return lambda chance: chance.randint(low, high)


def _gamma_density(x, shape, rate):
    return rate**shape * x ** (shape - 1) * exp(-rate * x) / gamma(shape)


def _gamma_below(x, shape, rate):
    if rate * x > 1000 + 10 * shape:  # less than 1e-300 is left
        return mpf(1)
    return mpmath.gammainc(shape, 0, rate * x, regularized=True)


def _student(x, df, location, scale):
    return (1 + ((x - location) / scale) ** 2 / df) ** (-(df + 1) / 2) / (sqrt(df) * _beta(df / 2, 0.5) * scale)


def _student_below(x, df, location, scale):
    z = (x - location) / scale
    with mpmath.extraprec(mpmath.mp.prec):
        tail = mpmath.betainc(df / 2, 0.5, 0, df / (df + z**2), regularized=True) / 2
    return tail if z < 0 else 1 - tail


def _gumbel_depth(x, location, scale):
    """-z. Past 500, where the density is below exp(-10^217), it grows only slowly, so that mpmath can go on."""
    depth = (location - x) / scale
    return depth if depth < 500 else 500 + mpmath.log1p(depth - 500)


def _gumbel_below(x, location, scale):
    return exp(-exp(_gumbel_depth(x, location, scale)))


def _gumbel(x, location, scale):
    return exp(_gumbel_depth(x, location, scale)) * _gumbel_below(x, location, scale) / scale


def _beta(a, b):
    return _beta_at(a, b, mpmath.mp.prec)


@lru_cache
def _beta_at(a, b, precision):
    return mpmath.beta(a, b)


def _triangle(x, low, mode, high):
    return 2 / (high - low) * ((x - low) / (mode - low) if x < mode else (high - x) / (high - mode))


def _triangle_below(x, low, mode, high):
    height = _triangle(x, low, mode, high)
    return height * (x - low) / 2 if x < mode else 1 - height * (high - x) / 2


LINE, HALF_LINE, _SHAPED = (-inf, inf), (0, inf), (place, size)
CONTINUOUS = {
    "Normal": Family("N({}, sd={})", _SHAPED, mpmath.npdf, LINE, mpmath.ncdf),
    "Uniform": Family(
        "Uniform({}, {})",
        _ascending(2),
        lambda x, a, b: 1 / (b - a),
        lambda *ends: ends,
        lambda x, a, b: (x - a) / (b - a),
        lambda a, b: a < b,
    ),
    "Triangular": Family(
        "Triangular({}, {}, {})",
        _ascending(3),
        _triangle,
        lambda *ends: ends,
        _triangle_below,
        lambda low, mode, high: low <= mode <= high and low < high,
    ),
    "Exponential": Family(
        "Exponential(scale={})", [size], lambda x, s: exp(-x / s) / s, HALF_LINE, lambda x, s: 1 - exp(-x / s)
    ),
    "Gamma": Family("Gamma({}, rate={})", [size, size], _gamma_density, HALF_LINE, _gamma_below),
    "ChiSquared": Family(
        "ChiSquared({})",
        [_whole(1, 7)],
        lambda x, k: _gamma_density(x, k / 2, mpf(0.5)),
        HALF_LINE,
        lambda x, k: _gamma_below(x, k / 2, mpf(0.5)),
    ),
    "Beta": Family(
        "Beta({}, {})",
        [size, size],
        lambda x, a, b: x ** (a - 1) * (1 - x) ** (b - 1) / _beta(a, b),
        (0, 1),
        lambda x, a, b: mpmath.betainc(a, b, 0, x, regularized=True),
    ),
    "Laplace": Family(
        "Laplace({}, {})",
        _SHAPED,
        lambda x, m, s: exp(-abs(x - m) / s) / (2 * s),
        lambda m, s: (-inf, m, inf),
        lambda x, m, s: exp((x - m) / s) / 2 if x < m else 1 - exp((m - x) / s) / 2,
    ),
    "Cauchy": Family(
        "Cauchy({}, {})",
        _SHAPED,
        lambda x, m, s: s / (pi * (s**2 + (x - m) ** 2)),
        LINE,
        lambda x, m, s: 0.5 + mpmath.atan((x - m) / s) / pi,
    ),
    "Logistic": Family(
        "Logistic({}, {})",
        _SHAPED,
        lambda x, m, s: mpmath.sech((x - m) / s / 2) ** 2 / 4 / s,
        LINE,
        lambda x, m, s: 1 / (1 + exp((m - x) / s)),
    ),
    "StudentT": Family("StudentT({}, {}, {})", [_whole(2, 9), place, size], _student, LINE, _student_below),
    "Gumbel": Family("Gumbel({}, {})", _SHAPED, _gumbel, LINE, _gumbel_below),
    "Pareto": Family(
        "Pareto({}, {})",
        [lambda chance: 1 + size(chance), size],
        lambda x, a, m: a * m**a / x ** (a + 1),
        lambda a, m: (m, inf),
        lambda x, a, m: 1 - (m / x) ** a,
    ),
    "Rayleigh": Family(
        "Rayleigh({})",
        [size],
        lambda x, s: x / s**2 * exp(-(x**2) / (2 * s**2)),
        HALF_LINE,
        lambda x, s: 1 - exp(-(x**2) / (2 * s**2)),
    ),
    "Weibull": Family(
        "Weibull({}, {})",
        [size, size],
        lambda x, k, s: k / s * (x / s) ** (k - 1) * exp(-((x / s) ** k)),
        HALF_LINE,
        lambda x, k, s: 1 - exp(-((x / s) ** k)),
    ),
    "LogNormal": Family(
        "LogNormal({}, {})",
        [probability, probability],
        lambda x, m, s: mpmath.npdf(log(x), m, s) / x,
        HALF_LINE,
        lambda x, m, s: mpmath.ncdf(log(x), m, s),
    ),
    "Density": Family(
        "Density(3 (1 - (x/({0}))^2) / (4 ({0})), -({0}), {0})",
        [size],
        lambda x, a: 3 * (1 - (x / a) ** 2) / (4 * a),
        lambda a: (-a, a),
        lambda x, a: (2 + 3 * x / a - (x / a) ** 3) / 4,
    ),
}
DISCRETE = {
    "Bernoulli": Family("Bernoulli({})", [probability], lambda r, p: p**r * (1 - p) ** (1 - r), (0, 1)),
    "Binomial": Family(
        "Binomial({}, {})",
        [_whole(1, 40), probability],
        lambda r, n, p: binomial(n, r) * p**r * (1 - p) ** (n - r),
        lambda n, p: (0, n),
    ),
    "Poisson": Family("Poisson({})", [size], lambda r, rate: rate**r * exp(-rate) / gamma(r + 1), HALF_LINE),
    "Geometric": Family(
        "Geometric({}, start={})",
        [lambda c: Fraction(c.randint(6, 18), 20), _whole(0, 1)],
        lambda r, p, start: p * (1 - p) ** (r - start),
        lambda p, start: (start, inf),
    ),
    "NegativeBinomial": Family(
        "NegativeBinomial({}, {})",
        [_whole(1, 6), lambda c: Fraction(c.randint(7, 18), 20)],
        lambda r, k, p: binomial(r + k - 1, r) * p**k * (1 - p) ** r,
        HALF_LINE,
    ),
    "Hypergeometric": Family(
        "Hypergeometric({}, {}, {})",
        [_whole(20, 30), _whole(1, 20), _whole(1, 20)],
        lambda r, total, good, n: binomial(good, r) * binomial(total - good, n - r) / binomial(total, n),
        lambda total, good, n: (max(0, n + good - total), min(good, n)),
        requires=lambda total, good, n: max(good, n) <= total,
    ),
    "BetaBinomial": Family(
        "BetaBinomial({}, {}, {})",
        [_whole(1, 30), size, size],
        lambda r, n, a, b: binomial(n, r) * mpmath.beta(r + a, n - r + b) / _beta(a, b),
        lambda n, a, b: (0, n),
    ),
    "DiscreteUniform": Family(
        "DiscreteUniform({}, {})",
        [_whole(-3, 3), _whole(3, 12)],
        lambda r, a, b: 1 / (b - a + 1),
        lambda *ends: ends,
        requires=lambda a, b: a <= b,
    ),
    "Categorical": Family("Categorical([{}, {}, {}])", lambda c: shares(c, 3), lambda r, *table: table[int(r)], (0, 2)),
}
OUTCOMES = range(-3, 400)  # the discrete models leave less than 1e-55 beyond these


def random_model(chance, families):
    """One of the families or, one time in four, a mixture of two."""
    first, second = (chance.choice(list(families.values()))(chance) for _ in range(2))
    if chance.random() > 0.25:
        return first
    weight = probability(chance)
    return mixture((weight, first), (1 - weight, second))


def random_problem(chance, classes=2, families=None):
    """Priors and models."""
    families = families or chance.choice([CONTINUOUS, CONTINUOUS, DISCRETE])
    return shares(chance, classes), [random_model(chance, families) for _ in range(classes)]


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
