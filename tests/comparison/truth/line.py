"""One continuous feature: crossings from a grid, masses from distribution functions, integrals by tanh-sinh."""

from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise

import mpmath
from mpmath import inf, mpf

from exactbayes.caching import cached_property
from tests.comparison.truth.spaces import TIE, Part, Summed, best_actions, float_log, snapped_sum
from tests.oracles import LINE, real

NEAREST, FARTHEST = mpf(2) ** -70, mpf(2) ** 70  # the grid comes nearer to an edge than this, and goes farther out
_LEVELS = (*range(2, 8), *range(8, 20, 3), *range(20, 90, 16))
_FAR = [4 * 1.15**step for step in range(1, 24)] + [2.0**level for level in (*range(7, 12), *_LEVELS[7:])]
_NEAR = [8.0**-level for level in range(1, 11)]
_GRID = [step / 6 + 0.0123 for step in range(-24, 25)] + [side * x for x in _FAR + _NEAR for side in (1, -1)]
_PANELS = (-12, -5, -2, 0.5, 2, 5, 12, 40)
_STEP = 1 / 16


class Line(Summed):
    tolerance = 1e-12

    def __init__(self, models, panels=_PANELS):
        """Integrals are split at the `panels`, which should lie about as far apart as the densities are wide."""
        self.models, self._panels = models, panels
        self._components = list({part.text: part for model in models for _, part in model.components}.values())
        self._heights_of_components = cache(lambda x: [part.density(x) for part in self._components])
        self._below = cache(lambda x: [model.below(x) for model in models])

    @cached_property
    def edges(self):
        return sorted({real(edge) for model in self.models for edge in model.edges} | {-inf, inf})

    def heights(self, x):
        return [model.density(real(x)) for model in self.models]

    def observation(self, chance):
        """Never an edge, since the denominator is prime."""
        points = [Fraction(step, 29) for step in range(-150, 151) if step % 29]
        chance.shuffle(points)
        return next(x for x in points if any(self.heights(x)))

    def _by_component(self, row):
        """Gains by component and not by class, so that what two classes share cancels."""
        weighted = [
            (gain * real(weight), part.text)
            for gain, model in zip(row, self.models, strict=True)
            for weight, part in model.components
        ]
        return [snapped_sum([gain for gain, text in weighted if text == part.text]) for part in self._components]

    def _margin(self, first, second):
        """The lead of one action over another as a share of its terms' sizes, so from -1 to 1."""
        leads = [snapped_sum([own, -other]) for own, other in zip(first, second, strict=True)]

        def margin(x):
            terms = [lead * height for lead, height in zip(leads, self._heights_of_components(x), strict=True)]
            share = mpmath.fsum(terms) / mpmath.fsum(terms, absolute=True) if any(terms) else 0
            return share if abs(share) > TIE * (1 + abs(x) * 1e-8) else 0  # the error of exp(x) grows with x

        return margin

    def parts(self, gains):
        gains = [self._by_component(row) for row in gains]
        margins = [self._margin(*pair) for pair in combinations(gains, 2)]
        cells = []
        for low, high in pairwise(self.edges):
            grid = _grid(low, high)
            points = sorted(point for margin in margins for point in _crossings(margin, grid))
            for cell in pairwise([low, *points, high]):
                heights = self._heights_of_components(_inside(*cell))
                if any(heights) and cell[1] - cell[0] > 1e-24 * min(abs(cell[0]), abs(cell[1]), 1):
                    cells.append((best_actions(gains, heights), *cell))
        return [self._part(*cell) for cell in joined(cells)]

    def parts_under(self, rule):
        cells = pairwise([-inf, *sorted(set(map(real, rule.cuts))), inf])
        return [self._part((rule.action(_inside(low, high)),), low, high) for low, high in cells]

    def _part(self, actions, low, high):
        masses = [upper - lower for lower, upper in zip(self._below(low), self._below(high), strict=True)]
        return Part(actions, masses, (low, high))

    @cached_property
    def nodes(self):
        quarters = [step / 4 for step in range(-24, 25)]
        peaks = [max(quarters, key=part.density) for part in self._components if part.edges == LINE]
        rule = [
            (x, weight)
            for low, high in pairwise(sorted({*self.edges, *map(mpf, [*self._panels, *peaks])}))
            for x, weight in _tanh_sinh(low, high)
            if min(x - low, high - x) > abs(x) * (1e-34 if low in self.edges or high in self.edges else 1e-12)
        ]
        return [(float_log(weight), list(map(float_log, self.heights(x)))) for x, weight in rule]


def joined(cells):
    """Join the neighbours of one decision among cells (decision, low, high)."""
    result = []
    for decision, low, high in cells:
        if result and result[-1][0] == decision and low - result[-1][2] <= 4 * NEAREST * max(1, abs(low)):
            low = result.pop()[1]
        result.append((decision, low, high))
    return result


def _inside(low, high):
    """A point at which no two curves touch, but by a wild chance."""
    if low == -inf:
        return mpmath.euler if high == inf else high - (1 + abs(high)) * mpmath.euler
    reach = min(high - low, 1 + 2 * abs(low))
    return low + reach * mpmath.euler if low > -8 else min(low + (high - low) * mpmath.euler, mpmath.euler)


def _grid(low, high):
    width = min(high - low, 1)
    points = [*map(mpf, _GRID)]
    points += [edge + side * width / 2**level for edge, side in ((low, 1), (high, -1)) for level in _LEVELS]
    if high - low < inf:
        points += [low + (high - low) * (step + mpmath.euler) / 12 for step in range(12)]
    return sorted({x for x in points if low < x < high})


def _crossings(margin, grid):
    """Where the margin changes sign: between two points of the grid, or twice within a dip towards zero."""
    samples = [(x, value) for x in grid if (value := margin(x))]
    for (left, before), (_, value), (right, after) in zip(samples[:], samples[1:], samples[2:], strict=False):
        is_dip = before / value >= 1 and after / value >= 1 and (before + after) / value > 2.05
        if is_dip and (found := _other_sign(margin, left, right, mpmath.sign(value))):
            samples.append((found, margin(found)))
    for (left, before), (right, after) in pairwise(sorted(samples)):
        if before * after < 0:
            yield root(margin, left, right)


def _other_sign(margin, left, right, sign):
    """A point of the opposite sign, sought by ternary search."""
    for _ in range(30):
        inner = [left + (right - left) * share for share in (0.45, 0.55)]
        values = [sign * margin(x) for x in inner]
        if min(values) < 0:
            return inner[values.index(min(values))]
        left, right = (left, inner[1]) if values[0] < values[1] else (inner[0], right)
    return None


def root(function, left, right):
    """A change of sign, by Ridders' method: each step at least halves the bracket."""
    before, after = function(left), function(right)
    for _ in range(200):
        middle = (left + right) / 2
        value = function(middle)
        guess = middle + (middle - left) * mpmath.sign(before) * value / mpmath.sqrt(value**2 - before * after)
        found = function(guess)
        if not found or right - left <= abs(middle) * 1e-36:
            break
        points = sorted([(left, before), (middle, value), (guess, found), (right, after)])
        (left, before), (right, after) = next(pair for pair in pairwise(points) if pair[0][1] * pair[1][1] < 0)
    return guess


@cache
def _abscissae():
    """exp(π sinh t) and its derivative times the step, from 1e-54 to 1e54."""
    steps = [mpf(step) * _STEP for step in range(-70, 71)]
    places = [mpmath.exp(mpmath.pi * mpmath.sinh(t)) for t in steps]
    return [(u, u * mpmath.pi * mpmath.cosh(t) * _STEP) for u, t in zip(places, steps, strict=True)]


def _tanh_sinh(low, high):
    if high == inf:
        return [(low + abs(low) * u, abs(low) * weight) for u, weight in _abscissae()]
    if low == -inf:
        return [(high - abs(high) * u, abs(high) * weight) for u, weight in _abscissae()]
    width = high - low
    return [(low + width * u / (1 + u), width * weight / (1 + u) ** 2) for u, weight in _abscissae()]
