"""Discrete sample spaces, by brute force over their outcomes."""

from collections import Counter
from functools import partial
from itertools import combinations_with_replacement, count, product
from math import factorial, prod

import mpmath

from exactbayes.caching import cached_property
from tests.comparison.truth.spaces import Part, Summed, best_actions, float_log
from tests.oracles import real


class Outcomes(Summed):
    """`outcomes()` lists them, and `heights(outcome)` is each class's likelihood. `repeats` counts the outcomes that a
    listed one stands for."""

    tolerance = 1e-27

    def __init__(self, outcomes, heights, repeats=lambda outcome: 1):
        self.outcomes, self.heights, self.repeats = outcomes, heights, repeats

    @cached_property
    def masses(self):
        """By outcome, for those that some class can produce."""
        rows = {outcome: self.heights(outcome) for outcome in self.outcomes()}
        return {outcome: [self.repeats(outcome) * each for each in row] for outcome, row in rows.items() if any(row)}

    @cached_property
    def nodes(self):
        return [(0.0, list(map(float_log, masses))) for masses in self.masses.values()]

    def parts(self, gains):
        return [Part(best_actions(gains, masses), masses, outcome) for outcome, masses in self.masses.items()]

    def parts_under(self, rule):
        return [Part((rule.action(outcome),), masses, outcome) for outcome, masses in self.masses.items()]

    def observation(self, chance):
        outcomes = [outcome for outcome, masses in self.masses.items() if max(masses) > 1e-9]
        return chance.choice(outcomes)


class Counts(Outcomes):
    """Whole numbers, as far as any class has mass that matters."""

    def __init__(self, models):
        self.models = models
        super().__init__(self._listed, lambda r: [model.density(real(r)) for model in models])

    def _listed(self):
        ends = [int(edge) for model in self.models for edge in model.edges if edge != mpmath.inf]
        yield from range(min(ends), max(ends) + 2)
        endless = [part for model in self.models for _, part in model.components if part.edges[-1] == mpmath.inf]
        for start in count(max(ends) + 2, 16):
            if all(1e-30 > model.density(start) <= model.density(start - 1) for model in endless):
                return
            yield from range(start, start + 16)


def tables(masses):
    """Each class has a dict from outcomes to probabilities."""
    outcomes = {outcome: None for own in masses for outcome in own}
    return Outcomes(outcomes.keys, lambda outcome: [real(own.get(outcome, 0)) for own in masses])


def _product_heights(spaces, vector):
    rows = [space.masses[outcome] for space, outcome in zip(spaces, vector, strict=True)]
    return [mpmath.fprod(column) for column in zip(*rows, strict=True)]


def vectors(spaces):
    """Independent features, each with a discrete space of its own."""
    return Outcomes(lambda: product(*(space.masses for space in spaces)), partial(_product_heights, spaces))


def draws(space, n):
    """n independent draws. One order of them stands for all."""

    def heights(vector):
        rows = [[mass**times for mass in space.masses[outcome]] for outcome, times in Counter(vector).items()]
        return [mpmath.fprod(column) for column in zip(*rows, strict=True)]

    def orders(vector):
        return factorial(n) // prod(map(factorial, Counter(vector).values()))

    return Outcomes(lambda: combinations_with_replacement(space.masses, n), heights, orders)
