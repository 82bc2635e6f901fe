"""Python's containers as entries with their labels. Every list or table from a caller is opened here.

None is iterated blindly: that would give the keys of a dict, the column labels of a DataFrame, and a Series without
its index. NumPy and pandas are never imported; a caller who passes their objects has done so. Such objects are
known only by their attributes, so they are `Any` here. `what` is always the name of the argument, for a message.
"""

import sys
from collections import Counter
from collections.abc import ItemsView, Iterable, Iterator, Mapping, MappingView, Set
from dataclasses import dataclass
from typing import Any

import sympy

from exactbayes.errors import InputError

_LISTED_LENGTH = 80  # characters of labels in a message


@dataclass(frozen=True)
class Entries:
    """The values in a container, with their labels.

    `labels` are the keys of a mapping or a pandas index. They are None where only the order counts.
    """

    values: list[Any]
    labels: list[Any] | None = None
    is_pandas: bool = False  # so that without labels it is still indexed 0, 1, ...

    @property
    def unlabelled(self) -> str:
        """What a message advises the caller to pass instead, so as to drop the labels."""
        return "its .to_numpy()" if self.is_pandas else "a list"


def is_container(given: Any) -> bool:
    """Whether it holds entries. Text does not, and neither does an array of no dimensions."""
    if isinstance(given, list | tuple | sympy.MatrixBase):
        return True
    return isinstance(given, Iterable) and not isinstance(given, str | bytes) and getattr(given, "shape", None) != ()


def entries_of(given: Any, what: str) -> Entries:
    """The entries of a list. A table of one row or one column is a list, and what is no container is a list of one."""
    if _dimensions(given) != 2:
        return rows_of(given, what)
    height, width = given.shape
    if height != 1 and width != 1:
        raise InputError(f"{what} must be one row or one column, not a table of {height} by {width}")
    rows = rows_of(given, what)
    if height == 1 and (width != 1 or rows.labels is None):
        return rows_of(rows.values[0], what)
    return Entries([rows_of(row, what).values[0] for row in rows.values], rows.labels, rows.is_pandas)


def rows_of(given: Any, what: str) -> Entries:
    """The entries along the first axis. Those of a table are its rows, which `entries_of` opens."""
    if isinstance(given, Entries):
        return given
    if type(given) in (list, tuple):  # the usual case, and a covariance has hundreds
        return Entries(list(given))
    if not is_container(given):
        return Entries([given])
    if isinstance(given, Mapping | ItemsView):
        table = dict(given)
        return Entries(list(table.values()), list(table))
    if fields := _field_names(given):
        return Entries(list(given), fields)
    if _is_set(given):
        raise InputError(f"{what} cannot be a set, which has no order; pass a list")
    if _is_pandas(given):
        return _pandas_rows(given, what)
    if _has_other_labels(given):
        raise InputError(f"{what}: the labels of this {type(given).__name__} cannot be read; pass a list or a dict")
    if _dimensions(given) == 2:  # iterating would flatten a SymPy matrix, and `tolist` would widen a float32
        height, width = given.shape
        return Entries([[given[row, column] for column in range(width)] for row in range(height)])
    return Entries(list(given))


def in_order(given: Any, what: str) -> list[Any]:
    """The entries of a list in which only the order counts. A container with labels is refused."""
    entries = entries_of(given, what)
    if entries.labels is not None:
        raise InputError(f"{what} takes no labels, but has {listed(entries.labels)}; pass {entries.unlabelled}")
    return entries.values


def in_any_order(given: Any, what: str) -> list[Any]:
    """The entries of a list whose order does not matter, such as assumptions.

    A set is accepted, and the index of a pandas object is ignored.
    """
    if _is_set(given):
        is_numeric = all(isinstance(value, int | float) for value in given)
        return sorted(given) if is_numeric else sorted(given, key=str)
    return entries_of(given, what).values if _is_pandas(given) else in_order(given, what)


def by_name(given: Any, what: str) -> dict[Any, Any]:
    """The values of parameters as a dict by their names, from a labelled container. None gives an empty dict."""
    entries = Entries([]) if given is None else entries_of(given, what)
    if entries.labels is None and entries.values:
        raise InputError(f'{what} needs a name for each value; pass a dict, such as {{"d": 2}}')
    return dict(zip(entries.labels or (), entries.values, strict=True))


def texts_in(given: object) -> Iterator[str]:
    """Each string in lists, tuples and the values of dicts, however they nest."""
    if isinstance(given, str):
        yield given
    elif isinstance(given, dict):
        yield from texts_in(list(given.values()))
    elif isinstance(given, list | tuple):
        for item in given:
            yield from texts_in(item)


def listed(labels: Iterable[Any]) -> str:
    """The labels with commas between them, cut short if need be, for a message."""
    text = " ".join(", ".join(map(str, labels)).split())
    return text if len(text) <= _LISTED_LENGTH else f"{text[:_LISTED_LENGTH]}..."


def _field_names(given: Any) -> list[str]:
    """The field names of a named tuple; empty for anything else.

    It is empty too if the last name is like the _0, _1, ... that pandas makes up for columns without names.
    """
    fields = list(getattr(given, "_fields", ())) if isinstance(given, tuple) else []
    return fields if fields and not fields[-1].startswith("_") else []


def _pandas_rows(given: Any, what: str) -> Entries:
    """The entries of a Series, or the rows of a DataFrame, with their labels."""
    labels = _labels(given.index, what)
    if given.ndim == 1:
        return Entries(list(given.to_numpy()), labels, is_pandas=True)
    columns = [given.iloc[:, index].to_numpy() for index in range(given.shape[1])]  # each keeps its own type
    column_labels = _labels(given.columns, what)
    rows = ([column[index] for column in columns] for index in range(len(given)))
    return Entries([Entries(row, column_labels, is_pandas=True) for row in rows], labels, is_pandas=True)


def _labels(index: Any, what: str) -> list[Any] | None:
    """The labels in a pandas index; None for the 0, 1, ... that pandas makes up for a plain list."""
    labels = list(index.to_numpy())
    if isinstance(index, sys.modules["pandas"].RangeIndex) and index.name is None and labels == [*range(len(labels))]:
        return None
    if repeated := [label for label, uses in Counter(labels).items() if uses > 1]:
        raise InputError(f"{what} has the label {listed(repeated[:1])} twice; each entry needs its own")
    return labels


def _is_pandas(given: Any) -> bool:
    """Whether it is a Series or a DataFrame."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(given, pandas.Series | pandas.DataFrame)


def _is_set(given: Any) -> bool:
    """Whether it has no order. The keys of a dict are a set too, but in the dict's order."""
    return isinstance(given, Set | sympy.Set) and not isinstance(given, MappingView)


def _has_other_labels(given: Any) -> bool:
    """Whether it is a structured array, or a labelled table of another library."""
    has_fields = getattr(getattr(given, "dtype", None), "names", None) is not None
    return has_fields or any(hasattr(given, labels) for labels in ("keys", "columns", "coords"))


def _dimensions(given: Any) -> int:
    """The number of axes of an array or a table; 0 for anything else."""
    return len(given.shape) if hasattr(given, "shape") and is_container(given) else 0
