"""What the sample spaces share."""

import cmath
import math
from dataclasses import dataclass
from typing import Any

import mpmath

DIGITS = 40
TIE = mpmath.mpf(10) ** -28  # numbers that differ by a smaller share of their size count as equal


@dataclass(frozen=True)
class Part:
    """A set on which `actions` are best, and its mass in each class. It is one outcome, or an interval."""

    actions: tuple
    masses: list
    where: Any = None


def snapped_sum(terms):
    """The sum, or 0 if only rounding errors are left of it."""
    total = mpmath.fsum(terms)
    return total if mpmath.isinf(total) or abs(total) > TIE * max(map(abs, terms), default=0) else mpmath.mpf(0)


def best_actions(gains, heights):
    """All the actions with the largest Σ gain * height."""
    best = [0]
    for action in range(1, len(gains)):
        rows = zip(gains[action], gains[best[0]], heights, strict=True)
        lead = snapped_sum([snapped_sum([own, -other]) * height for own, other, height in rows if own != other])
        if lead > 0:
            best = [action]
        elif lead == 0:
            best.append(action)
    return tuple(best)


def float_log(number):
    return float(mpmath.log(number)) if number else -math.inf


class Summed:
    """A space whose integrals are sums in floating point over its `nodes`: log weight, and each class's log height."""

    def _shared(self, i, j):
        return [(weight, logs[i], logs[j]) for weight, logs in self.nodes if min(logs[i], logs[j]) > -math.inf]

    def affinity(self, i, j):
        """The function s -> ∫ fᵢ^s fⱼ^(1-s) over the shared support, for complex s too."""
        shared = self._shared(i, j)
        return lambda s: sum(cmath.exp(weight + s * own + (1 - s) * other) for weight, own, other in shared)

    def divergence(self, i, j):
        """∫ fᵢ log(fᵢ / fⱼ). It is infinite if it still grows at 1e20 or beyond, or where log fⱼ < -1e200."""
        if any(logs[i] > logs[j] == -math.inf for _, logs in self.nodes):
            return math.inf
        terms = []
        for weight, own, other in self._shared(i, j):
            terms.append(math.exp(weight + own) * (own - other))
            if terms[-1] > 1e-4 and (weight > math.log(1e20) or other < -1e200):
                return math.inf
        return math.fsum(terms)

    def nearest_neighbor_error(self, priors):
        """∫ evidence * (1 - Σ posterior²)."""
        total = 0.0
        for weight, logs in self.nodes:
            joint = [float(prior) * math.exp(weight + own) for prior, own in zip(priors, logs, strict=True)]
            if evidence := sum(joint):
                total += 2 * sum(own * sum(joint[:place]) for place, own in enumerate(joint)) / evidence
        return total
