"""Rational points spread over the range that the assumptions leave to the symbols."""

from collections.abc import Iterable, Iterator
from itertools import count
from random import Random

from flint import fmpq
from sympy import Expr

from exactbayes.errors import CannotTell, InputError
from exactbayes.symbolic.algebra.quotients import Quotient, TooHard, atoms_of
from exactbayes.symbolic.conditions import Condition
from exactbayes.symbolic.rationals import to_rational
from exactbayes.symbolic.signs.facts import (
    Facts,
    declared_signs,
)
from exactbayes.symbolic.signs.positive_map import PositiveMap
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.signs.sign_sets import ANY, Signs
from exactbayes.symbolic.substitution import holds, substitute

_PATIENCE = 400  # failures in a row
_SIMPLE = 8  # draws from the simplest values; fractions follow, and after four times as many, powers of ten


def samples(facts: Facts, relations: Condition, symbols: Iterable[Expr], seed: int) -> Iterator[dict[Expr, Expr]]:
    """The positive map only proposes the points; each is then checked."""
    everything = sorted(set(symbols).union(*(relation.free_symbols for relation in relations)), key=str)
    free = [symbol for symbol in everything if symbol not in facts.substitution]
    positive_map = PositiveMap()
    for formula, signs in (*((symbol, declared_signs(symbol)) for symbol in free), *facts.signs.items()):
        if all(atom.is_Symbol for atom in atoms_of(formula)):
            positive_map.impose(formula, signs)
    images = {symbol: positive_map.images[symbol] for symbol in free if symbol in positive_map.images}
    counted = [image for symbol, image in images.items() if facts.is_whole(symbol)]
    is_counted = [any(image.numerator.degrees()[i] > 0 for image in counted) for i in range(len(positive_map.ranges))]
    chance, seen, failures = Random(seed), set(), 0
    for draw in count():
        values = [_draw(chance, draw, *kind) for kind in zip(positive_map.ranges, is_counted, strict=True)]
        point = {}
        try:
            for symbol in free:
                is_whole = facts.is_whole(symbol)
                value = _at(images[symbol], values) if symbol in images else _draw(chance, draw, ANY, is_whole)
                point[symbol] = to_rational(value.ceil() if is_whole else value)
            point |= {symbol: substitute(value, point) for symbol, value in facts.substitution.items()}
            is_new = tuple(point.values()) not in seen and _satisfies(point, facts, relations)
        except (CannotTell, InputError):
            is_new = False
        failures = 0 if is_new else failures + 1
        if is_new:
            seen.add(tuple(point.values()))
            yield point
        elif failures == _PATIENCE:
            return


def _draw(chance: Random, draw: int, signs: Signs, is_whole: bool) -> fmpq:
    if 0 in signs and draw and chance.random() < 0.15:
        return fmpq(0)
    if draw < _SIMPLE:
        size = fmpq(chance.randint(1, 1 + min(draw, 3)), 1 if is_whole or draw < 3 else chance.randint(1, 2))
    else:
        size = fmpq(chance.randint(1, 12), 1 if is_whole else chance.randint(1, 12))
    if draw >= 4 * _SIMPLE and chance.random() < 0.4:
        size *= fmpq(10) ** (chance.randint(0, 2) if is_whole else chance.randint(-6, 6))
    return -size if -1 in signs and draw and chance.random() < 0.45 else size


def _at(image: Quotient, values: list[fmpq]) -> fmpq:
    padded = values + [fmpq(0)] * (image.numerator.context().nvars() - len(values))
    if (denominator := image.denominator(*padded)) == 0:
        raise TooHard("the map has no value here")
    return image.numerator(*padded) / denominator


def _satisfies(point: dict[Expr, Expr], facts: Facts, relations: Condition) -> bool:
    return all(
        (value.is_Integer if facts.is_whole(symbol) else value.is_Rational)
        and known_sign(value) in declared_signs(symbol)
        for symbol, value in point.items()
    ) and all(holds(substitute(relation, point)) for relation in relations)
