"""Points at which a condition on symbols holds, found by moving along one symbol at a time."""

from contextlib import suppress
from fractions import Fraction
from itertools import combinations, pairwise

import mpmath

from tests.comparison import formulas
from tests.comparison.truth.line import root
from tests.oracles import real

_SIZES = [Fraction(1, 4), Fraction(1, 2), Fraction(3, 4), 1, Fraction(3, 2), 2, 3, 5]
_EXTREME = [Fraction(1, 10**6), Fraction(1, 1000), Fraction(1, 20), 12, 50, 1000, 10**6]
_SMALL = [Fraction(1, 10**40), Fraction(1, 10**12), *_EXTREME[:2]]

# For each kind of symbol: values at which the oracles are accurate, and further ones that only show a case possible.
KINDS = {
    "real": ([0, *_SIZES, *(-size for size in _SIZES)], [*_EXTREME, *(-size for size in _EXTREME)]),
    "positive": (_SIZES, _EXTREME),
    "probability": ([Fraction(k, 12) for k in (1, 2, 3, 4, 6, 8, 9, 10, 11)], [*_SMALL, *(1 - p for p in _SMALL[1:])]),
    "count": ([1, 2, 3, 4, 5, 8, 13], [0, 6, 7, 9, 10, 11, 12, *range(14, 42), 1000]),
    "whole": (list(range(-4, 14)), [-1000, *range(14, 42), 1000]),
}


def requirements(condition):
    """Each relation with the signs that its left side less its right may have."""
    return [(relation, relation.allowed_signs) for relation in condition]


def edges_of(condition):
    """The requirements of each edge of a condition: one of its inequalities is an equality there."""
    whole = requirements(condition)
    for place, (relation, signs) in enumerate(whole):
        if signs != {0}:
            yield [*whole[:place], (relation, {0}), *whole[place + 1 :]]


def _sign(relation, point):
    with suppress(formulas.NoValue, formulas.OutOfReach):
        return mpmath.sign(formulas.lead(relation, point))
    return None


def _simplified(number):
    """A simple fraction, if the number is one but for rounding."""
    fraction = Fraction(float(number)).limit_denominator(10**5)
    return fraction if abs(real(fraction) - number) <= 1e-32 * max(abs(number), fraction == 0) else number


def _solved(relations, names, start):
    """Newton's method for two equalities in two symbols. It is slow but sure where the curves only touch."""

    def leads(*values):
        return [formulas.lead(relation, start | dict(zip(names, values, strict=True))) for relation in relations]

    with suppress(formulas.NoValue, formulas.OutOfReach, ArithmeticError, ValueError):
        found = mpmath.findroot(leads, [real(start[name]) for name in names], maxsteps=80, tol=1e-60)
        return start | dict(zip(names, found, strict=True))
    return None


class Ranges:
    """`kinds` has the kind of each symbol by its name. `is_legal(point)` says what else a point must satisfy.
    The problem's own `numbers` are tried too, since cases often part where a symbol equals one of them."""

    def __init__(self, kinds, is_legal, numbers=()):
        self.kinds, self.is_legal, self.usual, self.all = kinds, is_legal, {}, {}
        for name, kind in kinds.items():
            usual, extreme = KINDS[kind]
            own = [number for number in numbers if min(usual + extreme) < number < max(usual + extreme)]
            self.usual[name] = sorted({*usual, *(n for n in own if n == int(n) or not self._is_whole(name))})
            self.all[name] = sorted({*self.usual[name], *extreme})

    def _is_whole(self, name):
        return self.kinds[name] in ("count", "whole")

    def is_usual(self, point):
        return self._is_in_range(point, self.usual) and not any(0 < abs(float(x)) < 0.04 for x in point.values())

    @staticmethod
    def _is_in_range(point, values):
        return all(float(values[name][0]) <= float(x) <= float(values[name][-1]) for name, x in point.items())

    def find(self, chance, wanted, tries):
        """A legal point that meets the requirements, or None. The later tries start from extreme values too."""
        for attempt in range(tries):
            values = self.usual if attempt < 40 or attempt % 2 else self.all
            point = {name: chance.choice(own) for name, own in values.items()}
            order = chance.sample(wanted, len(wanted)) if attempt % 3 else wanted
            for count in range(1, len(order) + 1):
                point = point and self._meeting(chance, order[:count], point)
            if point and self.is_legal(point):
                return point
        return None

    def find_corner(self, chance, wanted, tries):
        """A legal point at which two of the relations are equalities. A case may hold at such a point alone."""
        pairs = list(combinations([relation for relation, signs in wanted if 0 in signs], 2))
        names = [name for name in self.kinds if not self._is_whole(name)]
        for _ in range(tries if pairs and len(names) > 1 else 0):
            start = {name: chance.choice(own) for name, own in self.usual.items()}
            point = _solved(chance.choice(pairs), chance.sample(names, 2), start)
            is_met = point and all(_sign(relation, point) in signs for relation, signs in wanted)
            if is_met and self._is_in_range(point, self.all) and self.is_legal(point):
                return point
        return None

    def _meeting(self, chance, wanted, point):
        """The point, or one that differs from it in one symbol of the last requirement."""
        relation, signs = wanted[-1]
        if _sign(relation, point) in signs:
            return point
        names = sorted(symbol.name for symbol in relation.free_symbols)
        if not names:
            return None
        name = chance.choice(names)
        moved = [{**point, name: x} for x in chance.sample(self.all[name], len(self.all[name]))]
        moved.sort(key=self.is_usual, reverse=True)
        illegal = None
        for candidates in (moved, self._near_zeros(relation, point, name)):
            for candidate in candidates:
                if all(_sign(own, candidate) in allowed for own, allowed in reversed(wanted)):
                    if self.is_legal(candidate):
                        return candidate
                    illegal = illegal or candidate
        return illegal  # a later move may make it legal

    def _near_zeros(self, relation, point, name):
        """Along one symbol: the zeros of the relation, and points on both sides of each change of its sign."""

        def sign_at(x):
            return _sign(relation, {**point, name: x})

        signs = [] if self._is_whole(name) else [(x, sign_at(x)) for x in self.all[name]]
        for (left, before), (right, after) in pairwise(signs):
            if before == after:
                continue
            if before and after:
                with suppress(formulas.NoValue, formulas.OutOfReach):
                    zero = root(lambda x: formulas.lead(relation, {**point, name: x}), real(left), real(right))
                    yield {**point, name: _simplified(zero)}
            for _ in range(14):  # the relation may also have no value on one side
                middle = Fraction(left + right, 2)
                yield {**point, name: middle}
                left, right = (middle, right) if sign_at(middle) == before else (left, middle)
