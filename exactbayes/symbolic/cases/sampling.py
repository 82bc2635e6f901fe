"""Rational points spread over the range that the assumptions leave to the symbols.

The symbols are written as functions of free variables (a `PositiveMap`), so that random values for the variables tend
to meet the assumptions. The map only proposes the points; each is then checked.
"""

from collections.abc import Iterable, Iterator
from itertools import count
from random import Random

from flint import fmpq
from sympy import Expr

from exactbayes.errors import CannotTell, DomainError
from exactbayes.symbolic.algebra.quotients import PolynomialQuotient, TooHard, atoms_of
from exactbayes.symbolic.conditions import Condition
from exactbayes.symbolic.rationals import to_rational
from exactbayes.symbolic.signs.facts import Facts, declared_signs
from exactbayes.symbolic.signs.positive_map import PositiveMap
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.signs.sign_sets import ANY, Signs
from exactbayes.symbolic.substitution import holds, substitute

_MAX_FAILURES = 400  # in a row
_WHOLE_ATTEMPTS = 3  # the first attempts draw only small whole numbers
_SIMPLE_ATTEMPTS = 8  # these also draw halves, and later ones other fractions
_MODERATE_ATTEMPTS = 32  # later ones also scale by powers of ten
_CHANCE_OF_ZERO = 0.15
_CHANCE_OF_SCALING = 0.4
_CHANCE_OF_MINUS = 0.45


def sample_points(facts: Facts, relations: Condition, symbols: Iterable[Expr], seed: int) -> Iterator[dict[Expr, Expr]]:
    """Distinct points that are proved to satisfy the relations, for these symbols and those of the relations.

    `facts`, what was deduced from the relations, guides the search. It ends after many failures in a row.
    """
    all_symbols = sorted(set(symbols).union(*(relation.free_symbols for relation in relations)), key=str)
    proposer = _Proposer(facts, all_symbols, seed)
    seen: set[tuple[Expr, ...]] = set()
    failures = 0
    for attempt in count():
        try:
            point = proposer.point(attempt)
            is_new = tuple(point.values()) not in seen and _satisfies(point, facts, relations)
        except (CannotTell, DomainError):  # a formula is too large at this point, or has no value there
            is_new = False
        failures = 0 if is_new else failures + 1
        if is_new:
            seen.add(tuple(point.values()))
            yield point
        elif failures == _MAX_FAILURES:
            return


class _Proposer:
    """A source of random points that are likely to meet the facts."""

    def __init__(self, facts: Facts, symbols: list[Expr], seed: int) -> None:
        self._facts = facts
        self._random = Random(seed)
        self._free = [symbol for symbol in symbols if symbol not in facts.substitution]
        positive_map = PositiveMap()
        declared = [(symbol, declared_signs(symbol)) for symbol in self._free]
        for formula, signs in (*declared, *facts.signs.items()):
            if all(atom.is_Symbol for atom in atoms_of(formula)):
                positive_map.impose(formula, signs)
        self._images = {symbol: positive_map.images[symbol] for symbol in self._free if symbol in positive_map.images}
        counts = [image for symbol, image in self._images.items() if facts.is_whole(symbol)]
        self._variables = [  # the range of each, and whether a whole symbol depends on it
            (signs, any(image.numerator.degrees()[index] > 0 for image in counts))
            for index, signs in enumerate(positive_map.ranges)
        ]

    def point(self, attempt: int) -> dict[Expr, Expr]:
        """A value for each symbol. The later the attempt, the less simple the values."""
        variables = [self._draw(attempt, signs, is_whole) for signs, is_whole in self._variables]
        point: dict[Expr, Expr] = {}
        for symbol in self._free:
            is_whole = self._facts.is_whole(symbol)
            image = self._images.get(symbol)
            value = self._draw(attempt, ANY, is_whole) if image is None else _value_at(image, variables)
            point[symbol] = to_rational(value.ceil() if is_whole else value)
        return point | {symbol: substitute(value, point) for symbol, value in self._facts.substitution.items()}

    def _draw(self, attempt: int, signs: Signs, is_whole: bool) -> fmpq:
        """A random rational with one of these signs, which is positive at the first attempt."""
        if 0 in signs and attempt > 0 and self._random.random() < _CHANCE_OF_ZERO:
            return fmpq(0)
        size = self._draw_size(attempt, is_whole)
        if -1 in signs and attempt > 0 and self._random.random() < _CHANCE_OF_MINUS:
            return -size
        return size

    def _draw_size(self, attempt: int, is_whole: bool) -> fmpq:
        """A random positive rational."""
        randint = self._random.randint
        if attempt < _SIMPLE_ATTEMPTS:
            numerator = randint(1, 1 + min(attempt, _WHOLE_ATTEMPTS))
            return fmpq(numerator, 1 if is_whole or attempt < _WHOLE_ATTEMPTS else randint(1, 2))
        size = fmpq(randint(1, 12), 1 if is_whole else randint(1, 12))
        if attempt >= _MODERATE_ATTEMPTS and self._random.random() < _CHANCE_OF_SCALING:
            size *= fmpq(10) ** (randint(0, 2) if is_whole else randint(-6, 6))
        return size


def _value_at(image: PolynomialQuotient, variables: list[fmpq]) -> fmpq:
    """The quotient at these values of its first variables. The others do not occur in it."""
    padded = variables + [fmpq(0)] * (image.numerator.context().nvars() - len(variables))
    denominator = image.denominator(*padded)
    if denominator == 0:
        raise TooHard("the map has no value here")
    return image.numerator(*padded) / denominator


def _satisfies(point: dict[Expr, Expr], facts: Facts, relations: Condition) -> bool:
    """Whether each value is a rational that its symbol may take, and the relations are proved to hold there."""
    for symbol, value in point.items():
        is_of_its_kind = value.is_Integer if facts.is_whole(symbol) else value.is_Rational
        if not is_of_its_kind or known_sign(value) not in declared_signs(symbol):
            return False
    return all(holds(substitute(relation, point)) for relation in relations)
