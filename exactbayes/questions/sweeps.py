"""Sweeps: lists and exact ranges of values, and the grid that several of them make. Nothing is listed in advance."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any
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


@dataclass(frozen=True)
class Steps:
    first: Expr
    step: Expr
    count: int

    def __iter__(self) -> Iterator[Expr]:
        return (self.first + index * self.step for index in range(self.count))

    def __len__(self) -> int:
        return self.count


@dataclass(frozen=True)
class Axis:
    """The values of one parameter: several stretches, one after the other."""

    stretches: tuple[Steps | Sequence[Any], ...]

    def __iter__(self) -> Iterator[Any]:
        return (value for stretch in self.stretches for value in stretch)

    def __len__(self) -> int:
        return sum(map(len, self.stretches))

    @property
    def symbols(self) -> list[Symbol]:
        """Those in its listed values. A range has none."""
        listed = (value for stretch in self.stretches if isinstance(stretch, list) for value in stretch)
        return [symbol for value in listed if has_symbols(value) for symbol in sorted(value.free_symbols, key=str)]


def is_range(text: Any) -> bool:
    return isinstance(text, str) and bool(re.search(_DOTS, text))


def read_axis(given: Any) -> Axis:
    """From `10`, `10,100`, `1..100`, `0.1..0.9:0.1`, `1..9,10..90:10`, or a Python collection."""
    if is_range(given):
        if re.search(r"[:：]\s*0,\d", given):
            raise InputError(f"the range '{given}' has a decimal comma; write a point, as in 0.1..0.9:0.1")
        return Axis(tuple(_stretch(part) for part in re.split(r"[,，、](?![^(]*\))", given.rstrip(",，、 "))))
    if isinstance(given, str) and re.search(r"\d,0\d|^\s*0,\d+\s*$(?<!0,1)", normalize("NFKC", given)):
        raise InputError(
            f"'{given}' may be one number or a list; write a decimal point and no thousands separator, "
            "or put a space after each comma for a list"
        )
    if isinstance(given, range):
        return Axis((given,))
    items = as_items(given) if isinstance(given, str) else in_any_order(given, "a sweep")
    return Axis((list(map(as_parameter, items)),))


def _stretch(text: str) -> Steps | list[Expr]:
    if not is_range(text):
        return [as_parameter(text)]
    found = _RANGE.fullmatch(text.strip())
    if found is None:
        raise InputError(f"the range '{text}' is incomplete; write it as 1..100 or 0.1..0.9:0.1")
    first, last, step = as_parameter(found["first"]), as_parameter(found["last"]), as_parameter(found["step"] or S.One)
    if first.free_symbols or last.free_symbols or step.free_symbols or step == 0:
        raise InputError(f"the range '{text}' needs numbers for its ends, and a step that is not 0")
    if not found["step"] and not (last - first).is_Integer:
        raise InputError(f"the range '{text}' does not go in whole steps; give its step, as in 0.1..0.9:0.1")
    count = floor((last - first) / step).p + 1
    if count < 1:
        raise InputError(f"the range '{text}' is empty; to go downwards give a negative step, as in 10..1:-1")
    _check_size(count)
    return Steps(first, step, count)


def _check_size(rows: int) -> int:
    if rows > limits.ROWS:
        raise LimitError(f"the sweep has more than {limits.ROWS:,} rows, the limit; take larger steps or split it")
    return rows


def grid_size(axes: Iterable[Axis]) -> int:
    return _check_size(prod(map(len, axes)))


def grid(axes: Mapping[str, Axis]) -> Iterator[dict[str, Any]]:
    """Every combination of values, the last name varying fastest."""
    if not axes:
        yield {}
        return
    *outer, last = axes
    for point in grid({name: axes[name] for name in outer}):
        for value in axes[last]:
            yield {**point, last: value}
