"""The tree that text and LaTeX are both read into. Places and brackets that only group take no part in equality."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from flint import fmpq, fmpz
from sympy import Expr, Integer

from exactbayes.errors import InputError
from exactbayes.symbolic.build import EAGER_BITS, power
from exactbayes.symbolic.rationals import bits_for, to_rational

_SHOWN = 40  # characters on each side of a place in a message


@dataclass(frozen=True)
class Place:
    """The stretch `source[start:end]` of what the user typed."""

    source: str
    start: int
    end: int
    is_latex: bool = False

    @property
    def text(self) -> str:
        return self.source[self.start : self.end]

    def through(self, last: "Place") -> "Place":
        return Place(self.source, self.start, last.end, self.is_latex)

    def following(self, count: int) -> str:
        """The characters just after it."""
        return self.source[self.end : self.end + count]

    def touches(self, following: "Place") -> bool:
        return self.end >= following.start

    def __str__(self) -> str:
        low, high = max(self.start - _SHOWN, 0), self.start + _SHOWN
        shown = "".join(letter if letter.isprintable() else " " for letter in self.source[low:high])
        return f"column {self.start + 1} of '{'...' * (low > 0)}{shown}{'...' * (high < len(self.source))}'"

    def error(self, message: str) -> InputError:
        return InputError(f"{message} ({self})")

    def two_ways(self, written: str, first: str, second: str) -> InputError:
        """The refusal of what has two readings, with a spelling for each."""
        return self.error(f"{written} is read in two ways; write {first} or {second}")


@dataclass(frozen=True)
class Syntax:
    place: Place = field(compare=False, repr=False)
    is_grouped: bool = field(default=False, compare=False, repr=False, kw_only=True)  # it has brackets of its own


@dataclass(frozen=True)
class Number(Syntax):
    """mantissa * 10^exponent, as printed: 10^exponent is the unit of its last digit.

    -22.30% has mantissa -2230 and exponent -4. `6.15 × 10^-3` is one number, as `6.15e-3` is.
    """

    mantissa: int
    exponent: int = 0
    form: Literal["whole", "decimal", "scientific", "percentage"] = "whole"

    @property
    def value(self) -> Expr:
        if bits_for(abs(self.exponent)) <= self.mantissa.bit_length() + EAGER_BITS:
            return to_rational(fmpz(self.mantissa) * fmpq(10) ** self.exponent)
        return Integer(self.mantissa) * power(Integer(10), self.exponent)


@dataclass(frozen=True)
class Name(Syntax):
    name: str


@dataclass(frozen=True)
class Quoted(Syntax):
    text: str


@dataclass(frozen=True)
class Call(Syntax):
    """`name(arguments, keyword=value)`. `|a|` is a call of `abs`, and `n!` one of `factorial`."""

    name: str
    arguments: tuple[Syntax, ...]
    keywords: tuple[tuple[str, Syntax], ...] = ()


@dataclass(frozen=True)
class Indexed(Syntax):
    """`confusion[2,1]`, or with arguments `posterior[1](r)`."""

    name: str
    indices: tuple[Syntax, ...]
    arguments: tuple[Syntax, ...] = ()


@dataclass(frozen=True)
class Addition(Syntax):
    """Two or more terms. One that is subtracted is a `Negation` or a negative `Number`."""

    terms: tuple[Syntax, ...]


@dataclass(frozen=True)
class Negation(Syntax):
    operand: Syntax


@dataclass(frozen=True)
class Product(Syntax):
    """Two or more factors. A divisor is a `Reciprocal`."""

    factors: tuple[Syntax, ...]


@dataclass(frozen=True)
class Reciprocal(Syntax):
    operand: Syntax


@dataclass(frozen=True)
class Power(Syntax):
    base: Syntax
    exponent: Syntax


@dataclass(frozen=True)
class ListOf(Syntax):
    items: tuple[Syntax, ...]


@dataclass(frozen=True)
class TupleOf(Syntax):
    items: tuple[Syntax, ...]


@dataclass(frozen=True)
class MappingOf(Syntax):
    pairs: tuple[tuple[Syntax, Syntax], ...]


@dataclass(frozen=True)
class Comparison(Syntax):
    """A chain: `operators[i]`, one of < <= = != >= >, stands between `operands[i]` and `operands[i + 1]`."""

    operands: tuple[Syntax, ...]
    operators: tuple[str, ...]


@dataclass(frozen=True)
class Logical(Syntax):
    operator: Literal["and", "or"]
    operands: tuple[Syntax, ...]


def children(node: Syntax) -> Iterator[Syntax]:
    """The nodes directly below this one, in the order of its fields."""
    return _nodes_in(tuple(vars(node).values()))


def _nodes_in(parts: tuple[object, ...]) -> Iterator[Syntax]:
    for part in parts:
        if isinstance(part, Syntax):
            yield part
        elif isinstance(part, tuple):
            yield from _nodes_in(part)


def walk(node: Syntax) -> Iterator[Syntax]:
    """The node and all below it, from left to right."""
    yield node
    for child in children(node):
        yield from walk(child)
