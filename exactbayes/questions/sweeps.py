"""Sweeps: lists and exact ranges of values, and the grid that several of them make. Nothing is listed in advance."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any, TypeGuard
from unicodedata import normalize

from sympy import Expr, S, Symbol

from exactbayes import limits
from exactbayes.errors import InputError, LimitError
from exactbayes.parsing.containers import in_any_order
from exactbayes.parsing.lists import as_items
from exactbayes.parsing.numbers import as_parameter
from exactbayes.symbolic.build import floor
from exactbayes.symbolic.nodes import has_symbols

_DOTS = r"[.．]{2,3}|…|‥"
_RANGE = re.compile(rf"(?P<first>.+?)(?:{_DOTS})(?P<last>[^:：]+)(?:[:：](?P<step>.+))?")
_COMMA_OUTSIDE_BRACKETS = r"[,，、](?![^(]*\))"
_COMMA_IN_A_NUMBER = r"\d,0\d|^\s*0,\d+\s*$(?<!0,1)"  # as in 1,000 and 0,25; but 0,1 is a list


@dataclass(frozen=True)
class _Progression:
    """first, first + step, ...: `count` values in all."""

    first: Expr
    step: Expr
    count: int

    def __iter__(self) -> Iterator[Expr]:
        return (self.first + index * self.step for index in range(self.count))

    def __len__(self) -> int:
        return self.count


@dataclass(frozen=True)
class Axis:
    """The values that one parameter or option takes in a sweep.

    Each of the `runs` is a range or a list, and they follow one another: `1..9,10..90:10` has two.
    """

    runs: tuple[_Progression | Sequence[Any], ...]

    def __iter__(self) -> Iterator[Any]:
        return (value for run in self.runs for value in run)

    def __len__(self) -> int:
        return sum(map(len, self.runs))

    @property
    def symbols(self) -> list[Symbol]:
        """The symbols in its listed values. A range has none."""
        listed = (value for run in self.runs if isinstance(run, list) for value in run)
        return [symbol for value in listed if has_symbols(value) for symbol in sorted(value.free_symbols, key=str)]


def is_range(text: object) -> TypeGuard[str]:
    """Whether it is text with the dots of a range, such as `1..100`."""
    return isinstance(text, str) and bool(re.search(_DOTS, text))


def read_axis(given: object) -> Axis:
    """The axis of `10`, `10,100`, `1..100`, `0.1..0.9:0.1`, `1..9,10..90:10`, or a Python collection."""
    if is_range(given):
        if re.search(r"[:：]\s*0,\d", given):
            raise InputError(f"the range '{given}' has a decimal comma; write a point, as in 0.1..0.9:0.1")
        parts = re.split(_COMMA_OUTSIDE_BRACKETS, given.rstrip(",，、 "))
        return Axis(tuple(map(_read_run, parts)))
    if isinstance(given, str) and re.search(_COMMA_IN_A_NUMBER, normalize("NFKC", given)):
        raise InputError(
            f"'{given}' may be one number or a list; write a decimal point and no thousands separator, "
            "or put a space after each comma for a list"
        )
    if isinstance(given, range):
        return Axis((given,))
    items = as_items(given) if isinstance(given, str) else in_any_order(given, "a sweep")
    return Axis((list(map(as_parameter, items)),))


def _read_run(text: str) -> _Progression | list[Expr]:
    """The values of one range such as `0.1..0.9:0.1`, or of one number."""
    if not is_range(text):
        return [as_parameter(text)]
    match = _RANGE.fullmatch(text.strip())
    if match is None:
        raise InputError(f"the range '{text}' is incomplete; write it as 1..100 or 0.1..0.9:0.1")
    first, last, step = as_parameter(match["first"]), as_parameter(match["last"]), as_parameter(match["step"] or S.One)
    if first.free_symbols or last.free_symbols or step.free_symbols or step == 0:
        raise InputError(f"the range '{text}' needs numbers for its ends, and a step that is not 0")
    if not match["step"] and not (last - first).is_Integer:
        raise InputError(f"the range '{text}' does not go in whole steps; give its step, as in 0.1..0.9:0.1")
    count = floor((last - first) / step).p + 1
    if count < 1:
        raise InputError(f"the range '{text}' is empty; to go downwards give a negative step, as in 10..1:-1")
    _check_size(count)
    return _Progression(first, step, count)


def _check_size(rows: int) -> None:
    """Refuse a sweep of too many rows."""
    if rows > limits.ROWS:
        raise LimitError(f"the sweep has more than {limits.ROWS:,} rows, the limit; take larger steps or split it")


def grid_size(axes: Iterable[Axis]) -> int:
    """The number of points in the grid, which is refused if it is past the limit."""
    rows = prod(map(len, axes))
    _check_size(rows)
    return rows


def grid(axes: Mapping[str, Axis]) -> Iterator[dict[str, Any]]:
    """Every combination of values, the last name varying fastest."""
    if not axes:
        yield {}
        return
    *outer, last = axes
    for point in grid({name: axes[name] for name in outer}):
        for value in axes[last]:
            yield {**point, last: value}
