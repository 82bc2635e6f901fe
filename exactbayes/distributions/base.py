"""What every distribution offers, and the masses that follow from the two tails of one feature."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, fields
from enum import Enum
from functools import cached_property
from typing import Any, ClassVar, Self

from sympy import Expr, S

from exactbayes.distributions.parameters import Requirement, as_parameter
from exactbayes.values.enclosure import ball_at
from exactbayes.values.signs import compare
from exactbayes.values.substitution import substitute
from exactbayes.values.terms import Term


class Kind(Enum):
    """What an observation is. The value completes the sentence "the class has ..."."""

    COUNTS = "discrete counts"
    TABLE = "a discrete table of outcomes"
    CONTINUOUS = "a continuous density"
    SEVERAL = "several features"
    GIVEN = "a likelihood given as one number"


@dataclass(frozen=True)
class Distribution:
    """A family is a frozen dataclass whose fields are its parameters: expressions, distributions or tuples of them."""

    kind: ClassVar[Kind]

    def __post_init__(self) -> None:
        """Parameters may be given as numbers, as text or as SymPy expressions."""
        for parameter in fields(self):
            object.__setattr__(self, parameter.name, self.read_field(parameter.name, getattr(self, parameter.name)))
        self.check_numbers()

    def read_field(self, name: str, given: Any) -> Any:
        return as_parameter(given)

    def requirements(self) -> Iterator[Requirement]:
        """The ranges of the parameters. Numbers are checked against them, and symbols are assumed to lie in them."""
        yield from ()

    def check_numbers(self) -> None:
        for requirement in self.requirements():
            requirement.check(type(self).__name__)

    def validate(self) -> None:
        """Checks that are costly or that need the problem's assumptions in force."""

    def likelihood(self, observation: Any) -> Expr:
        """The density or probability of an observation; 0 outside the support, in which a symbol is taken to lie."""
        raise NotImplementedError

    def mapped(self, change: Callable[[Expr], Expr]) -> Self:
        """The same family with `change` applied to every parameter."""

        def visit(part: Any) -> Any:
            if isinstance(part, Distribution):
                return part.mapped(change)
            if isinstance(part, tuple):
                return tuple(map(visit, part))
            return change(part) if isinstance(part, Expr) else part

        changed = object.__new__(type(self))
        for parameter in fields(self):
            object.__setattr__(changed, parameter.name, visit(getattr(self, parameter.name)))
        changed.check_numbers()
        return changed

    def substituted(self, values: Mapping[Expr, Expr]) -> Self:
        return self.mapped(lambda part: as_parameter(substitute(part, values)) if part.free_symbols else part)

    def parameters(self) -> Iterator[Expr]:
        """Every expression among the fields, however deep."""
        parts = [getattr(self, parameter.name) for parameter in reversed(fields(self))]
        while parts:
            part = parts.pop()
            if isinstance(part, Distribution):
                yield from part.parameters()
            elif isinstance(part, tuple):
                parts.extend(reversed(part))
            elif isinstance(part, Expr):
                yield part

    @cached_property
    def symbols(self) -> frozenset[Expr]:
        return frozenset().union(*(parameter.free_symbols for parameter in self.parameters()))


@dataclass(frozen=True)
class Piece:
    """From `low` to `high` the density is the sum of the terms. For counts, `low` is included and `high` is not."""

    low: Expr
    high: Expr
    terms: tuple[Term, ...]


@dataclass(frozen=True)
class OneFeature(Distribution):
    """A distribution on the line or on the integers. A family gives `pieces`, `density`, `below` and `above`."""

    def pieces(self) -> tuple[Piece, ...]:
        """The support in ascending order, split at kinks. The density is positive inside each piece."""
        raise NotImplementedError

    def density(self, x: Expr) -> Expr:
        """The textbook's formula, for x in the support, its ends included; `oo` at a pole."""
        raise NotImplementedError

    def below(self, t: Expr) -> Expr:
        """P(X < t) for t strictly between the ends of the support, computed directly and not as 1 - above."""
        raise NotImplementedError

    def above(self, t: Expr) -> Expr:
        """P(X >= t), likewise."""
        raise NotImplementedError

    @cached_property
    def support(self) -> tuple[Expr, Expr]:
        """The ends, in the manner of a `Piece`."""
        pieces = self.pieces()
        return pieces[0].low, pieces[-1].high

    def likelihood(self, observation: Expr) -> Expr:
        if observation.free_symbols:
            return self.density(observation)
        low, high = self.support
        if self.kind is Kind.COUNTS:
            if not observation.is_Integer:
                return S.Zero
            high -= 1
        inside = compare(low, observation) <= 0 and compare(observation, high) <= 0
        return self.density(observation) if inside else S.Zero

    def mass(self, low: Expr, high: Expr) -> Expr:
        """P(low <= X < high), for low <= high. For counts both are integers or infinite."""
        start, stop = self.support
        if compare(high, start) <= 0 or compare(low, stop) >= 0:
            return S.Zero
        from_start, to_stop = compare(low, start) <= 0, compare(high, stop) >= 0
        if from_start:
            return S.One if to_stop else self.below(high)
        return self.above(low) if to_stop else self.between(low, high)

    def between(self, low: Expr, high: Expr) -> Expr:
        """The mass between two inner points. The balls only choose the form that does not cancel."""
        above_low = self.above(low)
        if not (above_low.free_symbols or high.free_symbols) and ball_at(above_low, 64) < 0.5:
            return above_low - self.above(high)
        return self.below(high) - self.below(low)
