"""Independent features of any kind, and two normal vectors. Their integrals are in floating point."""

import cmath
import math
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, pairwise, product

import mpmath

from tests.comparison.truth.line import Line
from tests.comparison.truth.spaces import Part, best_actions, snapped_sum
from tests.oracles import CONTINUOUS, real


class Features:
    """Independent features, each with a space of its own. It knows what factorises, which the error does not."""

    tolerance = 1e-9

    def __init__(self, spaces):
        self.spaces = spaces

    def heights(self, vector):
        rows = [space.heights(x) for space, x in zip(self.spaces, vector, strict=True)]
        return [mpmath.fprod(column) for column in zip(*rows, strict=True)]

    def observation(self, chance):
        return tuple(space.observation(chance) for space in self.spaces)

    def parts_under(self, rule):
        """The rule's action is constant on each box between its `cuts`, which are the same for all features."""
        alone = replace(rule, action=lambda x: x)  # so that a part's action is a point in it
        return [
            Part(
                (rule.action([part.actions[0] for part in box]),),
                [mpmath.fprod(column) for column in zip(*(part.masses for part in box), strict=True)],
            )
            for box in product(*(space.parts_under(alone) for space in self.spaces))
        ]

    def affinity(self, i, j):
        factors = [(space.affinity(i, j), times) for space, times in Counter(self.spaces).items()]
        return lambda s: math.prod(factor(s) ** times for factor, times in factors)

    def divergence(self, i, j):
        return sum(times * space.divergence(i, j) for space, times in Counter(self.spaces).items())

    def nearest_neighbor_error(self, priors):
        """For classes of at most two likelihoods. If e is the error between those two, a group of classes with the
        total prior t has ∫ evidence * posterior² = t - e/2. Its classes share that posterior by their priors."""
        groups = {}
        for place, prior in enumerate(priors):
            if prior:
                leader = next((other for other in groups if abs(self.divergence(place, other)) < 1e-12), place)
                groups.setdefault(leader, []).append(float(prior))
        between = self._error_between({leader: sum(own) for leader, own in groups.items()}) if len(groups) > 1 else 0
        return 1 - sum(
            (sum(own) - between / 2) * sum((each / sum(own)) ** 2 for each in own) for own in groups.values()
        )

    def _error_between(self, priors):
        """2ab / (a + b) = ∫ a^s b^(1-s) sech(πt) dt over s = 1/2 + it, by the trapezoid rule."""
        (first, second), affinity = priors.values(), self.affinity(*priors)
        step = 1 / 16

        def integrand(t):
            s = complex(0.5, t)
            return (first**s * second ** (1 - s) * affinity(s)).real / math.cosh(math.pi * t)

        return step * (integrand(0) + 2 * sum(integrand(k * step) for k in range(1, 150)))


class Coordinate:
    """One normal feature, with a mean and a variance in each class."""

    def __init__(self, means, variances):
        self.means, self.variances = means, variances

    def heights(self, x):
        pairs = zip(self.means, self.variances, strict=True)
        return [mpmath.npdf(real(x), real(mean), mpmath.sqrt(real(variance))) for mean, variance in pairs]

    def observation(self, chance):
        return Fraction(chance.randint(-3000, 3000), 1009)

    def _floats(self, i, j):
        return float(self.means[i] - self.means[j]), float(self.variances[i]), float(self.variances[j])

    def affinity(self, i, j):
        gap, own, other = self._floats(i, j)

        def affinity(s):
            mixed = s * other + (1 - s) * own  # its real part is positive, so the principal root is the right one
            return (
                cmath.sqrt(1 / mixed)
                * own ** ((1 - s) / 2)
                * other ** (s / 2)
                * cmath.exp(-s * (1 - s) * gap**2 / (2 * mixed))
            )

        return affinity

    def divergence(self, i, j):
        gap, own, other = self._floats(i, j)
        return (math.log(other / own) + (own + gap**2) / other - 1) / 2

    def log_ratio(self, true_class):
        """(a, b, c) such that log(f₁ / f₂) = a z² + b z + c, where z is standard normal in the given class."""
        gap, own, other = self._floats(true_class, 1 - true_class)
        terms = ((own / other - 1) / 2, gap * math.sqrt(own) / other, (gap**2 / other + math.log(other / own)) / 2)
        return tuple(-term for term in terms) if true_class else terms


class Normals(Features):
    """Normal vectors x = mixing * y, where y has independent coordinates. The mixing matrix has determinant 1, so it
    changes no mass and no density. `parts` needs two classes."""

    def __init__(self, coordinates, mixing=None):
        super().__init__(coordinates)
        self.mixing = mixing or [[int(i == j) for j in range(len(coordinates))] for i in range(len(coordinates))]

    def heights(self, vector):
        """The mixing matrix is lower triangular, with ones on its diagonal."""
        solved = []
        for row, x in zip(self.mixing, vector, strict=True):
            solved.append(x - sum(entry * y for entry, y in zip(row, solved, strict=False) if entry))
        return super().heights(solved)

    def parts(self, gains):
        """Each score is linear in f₁ / f₂, so the best actions change only at the ratios where two scores are equal."""
        if all(len(set(own.means)) == len(set(own.variances)) == 1 for own in self.spaces):
            return [Part(best_actions(gains, [1, 1]), [1, 1])]
        leads = [(snapped_sum([a[0], -b[0]]), snapped_sum([b[1], -a[1]])) for a, b in combinations(gains, 2)]
        levels = sorted({float(mpmath.log(offset / slope)) for slope, offset in leads if slope * offset > 0})
        above = [[1, 1], *([self._above(level, place) for place in (0, 1)] for level in levels), [0, 0]]
        ends = [min(levels, default=0) - 1, *levels, max(levels, default=0) + 1]
        return [
            Part(best_actions(gains, [mpmath.exp((low + high) / 2), 1]), [a - b for a, b in zip(*masses, strict=True)])
            for (low, high), masses in zip(pairwise(ends), pairwise(above), strict=True)
        ]

    def parts_under(self, rule):
        """The rule is on Σ weight * x, for its `weights`. That sum is normal."""
        columns = zip(*self.mixing, strict=True)
        weights = [sum(w * entry for w, entry in zip(rule.weights, column, strict=True)) for column in columns]
        terms = list(zip(weights, self.spaces, strict=True))
        laws = [
            CONTINUOUS["Normal"].of(
                sum(w * own.means[place] for w, own in terms),
                mpmath.sqrt(real(sum(w * w * own.variances[place] for w, own in terms))),
            )
            for place in range(len(self.spaces[0].means))
        ]
        return Line(laws).parts_under(rule)

    def pair(self, i, j):
        own = {each: Coordinate(*([row[i], row[j]] for row in (each.means, each.variances))) for each in self.spaces}
        return Normals([own[each] for each in self.spaces])

    def _above(self, level, true_class):
        return mass_above(level, Counter(own.log_ratio(true_class) for own in self.spaces))


def mass_above(level, terms):
    """P(Σ a z² + b z + c > level) for independent standard normals, where `terms` counts each (a, b, c).

    It is Im ∫ E exp(t (sum - level)) / (π t) dt, from a real t > 0 upwards. The ray leans to the side on which the
    integrand decays, and the trapezoid rule runs over the logarithm of the distance along it.
    """
    rows = [(*term, times) for term, times in terms.items()]
    spread = math.sqrt(sum(times * (2 * a * a + b * b) for a, b, _, times in rows))
    drift = sum(times * (c - b * b / (4 * a) if a else c) for a, b, c, times in rows) - level

    def exponent(t):
        own = (n * (c * t + (b * t) ** 2 / (2 - 4 * a * t) - cmath.log(1 - 2 * a * t) / 2) for a, b, c, n in rows)
        return sum(own) - level * t

    start, step = 0.3 / spread, 0.02
    if exponent(start).real > 3:  # the complement is the small one, and has no cancellation
        return 1 - mass_above(-level, {(-a, -b, -c): times for a, b, c, times in rows})
    direction = cmath.exp(1j * (math.pi / 2 + math.copysign(0.2, drift)))
    total = 0
    for k in range(-1500, 3000):
        offset = start * math.exp(k * step) * direction
        term = cmath.exp(exponent(start + offset)) * offset / (start + offset)
        total += term
        if k > 0 and abs(term) < 1e-15:
            break
    return total.imag * step / math.pi
